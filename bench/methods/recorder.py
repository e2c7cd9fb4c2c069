"""Noting the files that a method imports, opens and hands to programs.

It need not find them all: `sweep.reuse` also repeats stored fits before it trusts them.
"""

import json
import os
import sys
import threading
import traceback
from math import inf
from pathlib import Path
from shutil import which
from typing import Any

from . import inputs
from .inputs import WRITTEN, file_digest, is_own, is_script
from .targets import import_from_source

# Python's audit events, and which of their arguments is the path or command.
_FILE_EVENTS = {"open": 0, "import": 1, "ctypes.dlopen": 0, "sqlite3.connect": 0, "os.rename": 1}
_LAUNCHES = {"subprocess.Popen": 1, "os.system": 0}


class Recorder:
    """Watches a process that serves one method, for the rest of its life.

    `sources` are the user's modules as the run first found them, which are imported in place of
    what is on the disk. `mirror` is where the user's files lie on a machine that lacked them.
    """

    def __init__(self, sources: dict[str, bytes], log: Path, mirror: str = "") -> None:
        self.found: inputs.Inputs = {}
        self.sources: dict[str, bytes] = {}
        self.search_path: list[str] = []
        self._earlier, self._mirror, self._folder = sources, mirror, str(Path.cwd())
        self._seen: set[tuple[str, str]] = set()
        self._watched: dict[str, str] = {}  # by label, the user's files that may yet change
        self._steady: set[str] = set()  # those that have come through a fit
        self._modules: set[str] = set()
        self._events: dict[str, int] = {}
        self._began, self._busy = inf, threading.local()
        self._log, self._reader = log, log.open("a+b")  # a file, so that forked children are heard

    def start(self, only_programs: bool) -> None:
        if not self._events:
            self._events = _LAUNCHES if only_programs else _LAUNCHES | _FILE_EVENTS
            sys.addaudithook(self._audit)
            if not only_programs:
                import_from_source(self._source)

    def give(self, words: list[Any], keep: bool = False) -> None:
        """Note the files that `words` name. With `keep`, scripts count as the method's sources."""
        for path in map(str, inputs.named_files(words, [Path.cwd()])):
            is_program = Path(path).suffix in ("", ".exe") and which(path)
            self._see(path, "file" if is_script(path) or is_program else "named")
            if keep and is_script(path) and is_own(path):
                self.sources[self._label(path)] = Path(path).read_bytes()

    def begin_fit(self) -> None:
        self._log.touch()
        self._began = self._log.stat().st_mtime  # file times lag behind the clock

    def news(self) -> inputs.Inputs | None:
        """All inputs so far, if they differ from the last answer. Call it after each fit."""
        self._busy.now, before = True, self.found
        self.found = found = {name: state for name, state in before.items() if state != WRITTEN}
        for name, path, state in map(json.loads, self._reader.readlines()):
            if name not in found and state != WRITTEN:
                found[name] = state
                self._watched |= {name: path} if is_own(path) else {}
            self._seen.add((path, state))
        for name, path in list(self._watched.items()):
            if file_digest(Path(path)) != found[name]:
                is_log = name not in self._steady and self._is_new(path)
                is_output = (is_log or (path, WRITTEN) in self._seen) and not is_script(path)
                # The process may still hold what it read first, so no state explains its fits.
                found[name] = WRITTEN if is_output else "changed"
                del self._watched[name]
        self._steady = set(self._watched) if self._began < inf else set()
        for name in {f"module:{name}" for name in self._modules - sys.stdlib_module_names}:
            found.setdefault(name, inputs.state(name, self._folder, self.search_path))
        self._busy.now, self._modules = False, set()
        return None if found == before else dict(found)

    def _source(self, module: str, path: str) -> bytes | None:
        if not is_own(path) or (path, WRITTEN) in self._seen:
            self._see(path, "file")
            return None
        name = self._label(path)
        self.sources[name] = source = self._earlier.get(name) or Path(path).read_bytes()
        self.found[name] = inputs.digest(source)
        self._modules |= {n.partition(".")[0] for n in (module, *inputs.imported_names(source))}
        return source

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in self._events or getattr(self._busy, "now", False):
            return
        given = args[self._events[event]]
        is_text = isinstance(given, str | bytes | os.PathLike)
        if event in _LAUNCHES:
            words = [os.fsdecode(word) for word in ([given] if is_text else given)]
            shell_words = [word.strip("'\"") for text in words for word in text.split()]
            self.give([] if _is_incidental() else [*words, *shell_words, *map(which, words[:1])])
        elif is_text:
            path = os.path.abspath(os.fsdecode(given))  # noqa: PTH100 - also removes ".."
            if event == "os.rename" or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
                self._see(path, WRITTEN)
            elif not _is_incidental() if is_own(path) else event in ("open", "import"):
                self._see(path, "named" if event == "sqlite3.connect" else "file")

    def _see(self, path: str, use: str) -> None:
        if {(path, use), (path, WRITTEN)} & self._seen or not (name := self._label(path)):
            return
        self._busy.now = True
        try:
            is_output = use == WRITTEN or self._is_new(path)
            state = WRITTEN if is_output else inputs.state_of_file(name, path)
            name = name.replace("file:", "named:", use == "named" and name.startswith("file:"))
            self._seen.add((path, WRITTEN if is_output else use))
            with self._log.open("a", encoding="utf-8") as log:
                log.write(json.dumps([name, path, state]) + "\n")
        finally:
            self._busy.now = False

    def _is_new(self, path: str) -> bool:
        return inputs.changed_at(path) >= self._began

    def _label(self, path: str) -> str:
        is_outside = not path.startswith(self._mirror)
        return inputs.label(path, self._folder.removeprefix(self._mirror * is_outside)) or ""


def _is_incidental() -> bool:
    """Whether a traceback is being shown, or a large library is starting and listing fonts."""
    frames = [frame.f_code for frame, _ in traceback.walk_stack(sys._getframe())]
    importing = next((code.co_filename for code in frames if code.co_name == "<module>"), "")
    is_library = (inputs.label(importing, "") or "").startswith("library:")
    return is_library or any(code.co_filename.endswith("linecache.py") for code in frames)
