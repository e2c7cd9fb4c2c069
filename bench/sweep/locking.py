"""One writer at a time in a results folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from ..files import Outputs


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock however its holder ends; a killed run's workers need a moment."""
    Outputs(folder).check([])
    lock = FileLock(folder / ".lingam-bench.lock", timeout=0.5)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder} is busy: another run is using it.") from None
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
