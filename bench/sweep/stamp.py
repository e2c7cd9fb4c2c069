"""Recognising a finished run without loading any library: nothing it read or wrote has changed.

Whenever there is doubt the answer is no, and the run takes the ordinary way through the store.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from .request import Request

_PACKAGE = Path(__file__).parents[1]
_PACKAGES = ("algorithms", "conf", "networks")  # in a checkout, they lie beside this package


class Stamp:
    def __init__(self, request: Request, folder: Path) -> None:
        self._file = folder / ".lingam-bench.finished"
        self._request = request
        self._start = time.time_ns()
        self._search_path = [entry or "." for entry in sys.path]
        self._command = json.dumps(
            [asdict(request), str(folder), str(Path.cwd()), sys.executable, sys.version, sys.path]
        )
        self._files: list[str] = []
        self._folders: list[str] = []
        self._inputs: list[object] | None = None

    def closing_text(self) -> str | None:
        """What the run printed at its end, if it is still true."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            saved = json.loads(self._file.read_bytes())
            if (
                saved["command"] == self._command
                and saved["inputs"] == self._state(saved["files"], saved["folders"])
                and saved["outputs"] == self._outputs()
            ):
                return str(saved["text"])
        return None

    def watch(self, files: Iterable[Path]) -> None:
        """Note the state of all inputs. Call it once they are read, before the long work."""
        self._files = sorted({str(file) for file in files})
        beside = {str(Path(file).parent) for file in self._files if file.endswith(".py")}
        self._folders = sorted({*self._search_path, ".", *beside})
        watched = [*self._files, *self._trees()]
        # What an interpolation such as ${oc.env:N} gives cannot be seen in any file.
        texts = [Path(file).read_bytes() for file in watched if file.endswith(".yaml")]
        interpolates = "${" in self._command or any(b"${" in text for text in texts)
        edited_meanwhile = any(state and state[0] >= self._start for state in map(_stat, watched))
        if not (interpolates or edited_meanwhile):
            self._inputs = self._state(self._files, self._folders)

    def save(self, text: str) -> None:
        if self._inputs:
            saved = {"command": self._command, "files": self._files, "folders": self._folders}
            states = {"inputs": self._inputs, "outputs": self._outputs(), "text": text}
            self._file.unlink(missing_ok=True)
            self._file.write_text(json.dumps(saved | states))

    def _state(self, files: list[str], folders: list[str]) -> list[object]:
        states = {file: _stat(file) for file in [*files, *self._trees()]}
        return [states, [_importable(folder) for folder in folders]]

    def _trees(self) -> list[str]:
        """All of our own files, and the user's YAML and Python files under the config folder."""
        beside = [] if (_PACKAGE / "conf").is_dir() else [_PACKAGE.parent / p for p in _PACKAGES]
        files = [file for tree in [_PACKAGE, *beside] for file in _walk(tree)]
        theirs = _walk(self._request.conf) if self._request.conf else []
        output = (self._file.parent / "config.yaml").resolve()  # may lie under `--config-dir .`
        theirs = [file for file in theirs if file.endswith((".yaml", ".yml", ".py"))]
        return files + [file for file in theirs if Path(file).resolve() != output]

    def _outputs(self) -> dict[str, list[int] | None]:
        """The store, and the files that the folder's manifest lists."""
        folder = self._file.parent
        names = json.loads((folder / ".outputs.json").read_bytes())["files"]
        ours = [*names, ".outputs.json", "results.sqlite", "results.sqlite-wal"]
        return {name: _stat(str(folder / name)) for name in ours}


def _stat(file: str) -> list[int] | None:
    """No program can set a file's change time back, as it can the modification time."""
    try:
        state = os.stat(file)  # noqa: PTH116 - pathlib would double the time
    except OSError:
        return None
    return [state.st_ctime_ns, state.st_mtime_ns, state.st_size, state.st_ino]


def _walk(tree: Path) -> list[str]:
    return [
        f"{folder}/{name}"
        for folder, _, names in os.walk(tree, followlinks=True)
        if not folder.endswith("__pycache__")
        for name in names
    ]


def _importable(folder: str) -> dict[str, list[int] | None]:
    """What can be imported from a folder, and the records of the libraries installed in it."""
    found = {}
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208
            if name.endswith((".dist-info", ".egg-info", ".pth")):
                found[name] = _stat(f"{folder}/{name}")
            elif name.endswith((".py", ".so", ".pyd")) or _stat(f"{folder}/{name}/__init__.py"):
                found[name] = None
    return found
