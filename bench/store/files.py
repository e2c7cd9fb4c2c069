"""Writing into a user's folder without destroying anything in it."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock, Timeout

from ..errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

_FORMULA = re.compile(r"\s*[=+\-@]|\t")


class Outputs:
    """Stages files, and moves them into `folder` when the `with` block succeeds.

    A manifest keeps the digest of each file written. Only a file that still matches it is ever
    replaced, or removed because it is no longer among the outputs. Sets of files that are
    written at different times into one folder each need their own `kind`.
    """

    def __init__(self, folder: str | Path, kind: str = "outputs") -> None:
        self.folder = Path(folder)
        self._manifest = self.folder / f".{kind}.json"

    def __enter__(self) -> Self:
        self.check([])
        # Not tempfile's folder: on Windows its files would stay private after they are moved out.
        self._stage = self.folder / f".staged-{os.urandom(4).hex()}"
        try:
            self._stage.mkdir(parents=True)
        except OSError as error:
            raise InputError(f"Cannot write in {self.folder}: {error.strerror}.") from error
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._move_in()
        except PermissionError as error:  # Windows keeps a file as it is while a program shows it
            raise InputError(
                f"Cannot replace {error.filename2 or error.filename}: {error.strerror}. "
                "Close it if it is open in another program, and run the command again."
            ) from error
        finally:
            shutil.rmtree(self._stage, ignore_errors=True)

    def path(self, name: str) -> Path:
        """Where to write, inside the `with` block, the file that will become folder/name."""
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"'{name}' is not inside the output folder")
        staged = self._stage / name
        staged.parent.mkdir(parents=True, exist_ok=True)
        return staged

    def write_text(self, name: str, text: str) -> None:
        self.path(name).write_text(text, encoding="utf-8", newline="\n")

    def check(self, names: Iterable[str]) -> None:
        """Raise InputError if writing these names would destroy a file that is not ours."""
        written = self._written()
        for name in [self._manifest.name, *names]:
            path = self.folder / name
            for parent in path.parents:
                if parent.exists() and not parent.is_dir():
                    raise InputError(f"{parent} is a file, but a folder is needed there.")
            if path == self._manifest or not (path.exists() or path.is_symlink()):
                continue
            if _digest(path) not in written.get(name, []):
                reason = "was changed since it was" if name in written else "was not"
                raise InputError(
                    f"{path} {reason} written by this command, so it is not overwritten. "
                    "Move it, or choose another output folder."
                )

    def _written(self) -> dict[str, list[str]]:
        if not self._manifest.exists():
            return {}
        try:
            return {
                name: list(digests)
                for name, digests in json.loads(self._manifest.read_bytes())["files"].items()
                # A results folder may come from someone else: its list reaches nothing outside.
                if (self.folder / name).resolve().is_relative_to(self.folder.resolve())
            }
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{self._manifest} is not a list of this command's files. "
                "Move it, or choose another output folder."
            ) from error

    def _move_in(self) -> None:
        staged = [path for path in sorted(self._stage.rglob("*")) if path.is_file()]
        new = {path.relative_to(self._stage).as_posix(): [_digest(path)] for path in staged}
        self.check(new)
        old = self._written()
        # Both versions count as ours while files move, so a kill here blocks no later run.
        self._record({name: old.get(name, []) + new.get(name, []) for name in old | new})
        for name in old.keys() - new.keys():
            if _digest(self.folder / name) in old[name]:
                (self.folder / name).unlink()
        for name in new:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._stage / name).replace(self.folder / name)
        self._record(new)

    def _record(self, files: dict[str, list[str]]) -> None:
        self.write_text(self._manifest.name, json.dumps({"files": files}) + "\n")
        self.path(self._manifest.name).replace(self._manifest)


def _digest(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def spreadsheet_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    text = cell.replace("\r", "\n")  # the csv module leaves a lone CR unquoted, which starts a row
    return f"'{text}" if _FORMULA.match(text) else text


def write_csv(path: str | Path, table: DataFrame) -> None:
    """Write a table as UTF-8 CSV in which no cell or column name is a formula."""
    safe = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        safe[column] = table[column].map(spreadsheet_text)
    safe.columns = table.columns.map(spreadsheet_text)
    safe.to_csv(path, index=False, lineterminator="\n")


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
        for stage in folder.glob(".staged-????????"):  # what a killed run was writing
            shutil.rmtree(stage, ignore_errors=True)
        yield
    finally:
        lock.release()
