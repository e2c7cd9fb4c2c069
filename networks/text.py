"""A user's file as text."""

import gzip
import os
import zlib
from pathlib import Path

from .errors import NetworkError

_GZIP_MAGIC = b"\x1f\x8b"


def read_text(
    path: str | os.PathLike[str], *, max_megabytes: int = 1024, encoding: str | None = None
) -> str:
    """The text of a file, gzipped or not, with Unix line ends and no byte order mark.

    The size limit applies after unpacking. The encoding is detected unless it is given.
    """
    data = _read_bytes(Path(path), max_megabytes)
    if encoding is None:
        from charset_normalizer import from_bytes

        match = from_bytes(data).best()
        if match is None:
            raise NetworkError(f"{path} is not a text file.")
        encoding = match.encoding
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise NetworkError(f"{path} cannot be read as {encoding}: {error}.") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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
