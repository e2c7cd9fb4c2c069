"""A user's file as text."""

import gzip
import os
import re
import zlib
from pathlib import Path

from .errors import NetworkError

_GZIP_MAGIC = b"\x1f\x8b"
# A few names among many numbers are too little to tell one Windows code page from another.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_GARBLED = re.compile(r"[^\x00-\x7f]{3,20}")  # Western words have no such runs


def read_text(
    path: str | os.PathLike[str], *, max_megabytes: int = 1024, encoding: str | None = None
) -> str:
    """The text of a file, gzipped or not, with Unix line ends and no byte order mark.

    The size limit applies after unpacking. Unless an encoding is given, the file must be Unicode
    or Western Windows text.
    """
    data = _read_bytes(Path(path), max_megabytes)
    found = encoding or _encoding_of(data)
    if found is None:
        raise NetworkError(f"{path} is not a text file.")
    try:
        text = data.decode(found)
    except (LookupError, UnicodeError) as error:
        raise NetworkError(f"{path} is not in the encoding {found}: save it as UTF-8.") from error
    if not encoding and found == "cp1252" and (run := _GARBLED.search(text)):
        raise NetworkError(f"{path} has text in an unknown encoding ({run[0]}): save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> str | None:
    import chardet

    return chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )["encoding"]


def _read_bytes(path: Path, max_megabytes: int) -> bytes:
    limit = max_megabytes * 2**20
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(_GZIP_MAGIC)
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(limit + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise NetworkError(f"{path} is a damaged or cut-off gzip file: {error}.") from None
    except OSError as error:
        raise NetworkError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise NetworkError(f"{path} holds more than the limit of {max_megabytes:,} MB.")
    return data
