"""Other people's files: downloaded once, checked at every use, and cached."""

import gzip
import hashlib
import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from .errors import NetworkError

ADDRESS = "https://raw.githubusercontent.com/"
CACHE = user_cache_path("lingam-bench") / "tables"
# By OWNER/REPOSITORY/COMMIT/PATH, which is a file's place under the address and in a folder.
CHECKSUMS = {
    path: checksum
    for line in (Path(__file__).with_name("real") / "SHA256SUMS").read_text("utf-8").splitlines()
    for checksum, path in [line.split()]
}


def fetch(*endings: str) -> list[bytes]:
    """The contents of the files whose paths in `CHECKSUMS` end so."""
    paths = [next(path for path in CHECKSUMS if path.endswith(f"/{end}")) for end in endings]
    own = os.environ.get("LINGAM_BENCH_DATA")
    folder = Path(own).expanduser() if own else CACHE
    if lacking := _lacking(paths, folder):
        if own:
            raise _refusal("LINGAM_BENCH_DATA is set, so nothing is downloaded", lacking, folder)
        _download(lacking)
    return [(folder / path).read_bytes() for path in paths]


def as_file(name: str, text: str) -> Path:
    """A gzipped file in the cache. Its folder is named after the text, so it is never stale."""
    packed = gzip.compress(text.encode(), compresslevel=1, mtime=0)
    checksum = hashlib.sha256(packed).hexdigest()
    file = CACHE / "converted" / checksum[:16] / name
    try:
        if not _is_whole(file, checksum):
            file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(file.with_name("lock")):
                if not _is_whole(file, checksum):
                    file.with_name("part").write_bytes(packed)
                    file.with_name("part").replace(file)
    except OSError as error:
        raise NetworkError(f"Cannot write {file}: {error.strerror}.") from error
    return file


def _is_whole(file: Path, checksum: str) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == checksum


def _lacking(paths: Sequence[str], folder: Path) -> list[str]:
    return [path for path in paths if not _is_whole(folder / path, CHECKSUMS[path])]


def _download(paths: Sequence[str]) -> None:
    import pooch
    from requests import RequestException

    try:
        CACHE.mkdir(parents=True, exist_ok=True)
        with FileLock(CACHE / "lock"):  # a process that waits here then finds the files
            for path in paths:
                file = CACHE / path
                pooch.retrieve(ADDRESS + path, CHECKSUMS[path], file.name, file.parent)
    except RequestException as error:
        cause = f"The connection failed or was cut ({type(error).__name__})"
        if error.response is not None:
            cause = f"The server answered {error.response.status_code}"
        raise _refusal(cause, _lacking(paths, CACHE), CACHE) from error
    except ValueError as error:
        cause = "A download did not match its checksum, and was deleted"
        raise _refusal(cause, _lacking(paths, CACHE), CACHE) from error
    except OSError as error:
        raise NetworkError(f"Cannot download into {CACHE}: {error}") from error


def _refusal(cause: str, paths: Sequence[str], folder: Path) -> NetworkError:
    lines = [f"{cause}. To use this table, download these files yourself."]
    for place, group in groupby(paths, lambda path: (folder / path).parent):
        lines.append(f"Put in {place}:")
        for path in group:
            altered = " (the copy there does not match its checksum)" * (folder / path).exists()
            lines.append(f"  {ADDRESS}{path}{altered}")
    return NetworkError("\n".join(lines))
