"""Importing the class or function that `file.py:Name` or `package.module:Name` points to."""

import importlib
import sys
import traceback
import uuid
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import cache_from_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from ..errors import InputError, unknown
from .inputs import changed_at, digest, is_own, label
from .objects import Packed, pack_object


@dataclass
class Target:
    module: str  # a dotted name, or the file's path as the user wrote it
    name: str
    file: Path | None = None
    packed: Packed | None = None
    folder: Path = field(default_factory=Path.cwd)
    token: str = field(default_factory=lambda: uuid.uuid4().hex)  # shared by its copies

    users_code_ran: ClassVar[bool] = False  # in this process, which it may have changed in any way

    @classmethod
    def of_object(cls, given: Any) -> "Target":
        name = getattr(given, "__name__", type(given).__name__)
        module = str(getattr(given, "__module__", ""))
        if module.startswith("bench.") and getattr(sys.modules[module], name, None) is given:
            return cls(module, name)
        return cls("python", name, packed=pack_object(given))

    @classmethod
    def locate(cls, text: str, config_dir: Path | None) -> "Target":
        module, _, name = text.rpartition(":")
        is_file = module.endswith(".py")
        if not (name.isidentifier() and (is_file or all(map(str.isidentifier, module.split("."))))):
            raise InputError(f"'{text}' is not of the form file.py:Name or package.module:Name.")
        if not is_file:
            return cls(module, name)
        folders = [Path(), *([config_dir / "algorithm", config_dir] if config_dir else [])]
        for folder in folders:
            if (file := (folder / Path(module).expanduser()).resolve()).is_file():
                return cls(module, name, file)
        raise InputError(f"There is no file {module} (for {text}) in {Path.cwd()}.")

    @property
    def built_in(self) -> bool:
        return self.file is None and self.module.partition(".")[0] == "bench"

    @property
    def roots(self) -> list[str]:
        """Where its own imports are looked for first."""
        return [str(root) for root in (self.file and self.file.parent, self.folder) if root]

    @cached_property
    def code(self) -> Any:
        """Imported on first use."""
        try:
            if self.built_in:
                module = importlib.import_module(self.module)
            else:
                Target.users_code_ran = True
                with _importing_from(self.roots):
                    if self.packed:
                        return self.packed.unpack()
                    module = _run(self.file) if self.file else importlib.import_module(self.module)
            # A package may load the name only now, and that may fail.
            is_there = self.name in dir(module) or hasattr(module, self.name)
            found = getattr(module, self.name) if is_there else None
        except (Exception, SystemExit) as error:
            what = self.name if self.packed else self.module
            raise InputError(f"Cannot import {what}: {_describe(error)}") from error
        if not (callable(found) or hasattr(found, "fit")):
            names = (name for name in dir(module) if name[0] != "_" and name != self.name)
            raise unknown(f"class or function in {self.module}:", self.name, names)
        return found

    def __getstate__(self) -> dict[str, Any]:
        """Another process imports the code for itself."""
        return {name: value for name, value in vars(self).items() if name != "code"}


def load_callable(text: str, config_dir: Path | None = None) -> Any:
    """Import `file.py:name` into this process, reading the user's files as they are now."""
    target = Target.locate(text, config_dir)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        top = name.partition(".")[0]
        if top != "__main__" and is_own(file) and PathFinder.find_spec(top, target.roots):
            del sys.modules[name]
    with from_source():
        return target.code


@contextmanager
def from_source() -> Iterator[None]:
    """For running a user's code in this process. The working folder is put back afterwards."""
    cached = SourceFileLoader.get_code
    import_from_source(lambda _, path: Path(path).read_bytes() if is_own(path) else None)
    try:
        with chdir(Path.cwd()):
            yield
    finally:
        SourceFileLoader.get_code = cached  # type: ignore[method-assign]


def import_from_source(source_of: Callable[[str, str], bytes | None]) -> None:
    """From now on, compile what `source_of(module, path)` gives, and any file newer than its .pyc.

    Python itself trusts a .pyc after an edit of the same size and time.
    """
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        source = source_of(name, path := str(Path(loader.path).absolute()))
        counts = not (label(path, "") or "library:").startswith("library:")
        if (
            source is None
            and counts
            and 0 < changed_at(cache_from_source(path)) <= changed_at(path)
        ):
            source = loader.get_data(path)
        return cached(loader, name) if source is None else loader.source_to_code(source, path)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


@contextmanager
def _importing_from(folders: list[str]) -> Iterator[None]:
    """Afterwards the folders stay, but last, so that a user's file cannot shadow our libraries."""
    sys.path[:0] = folders
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for folder in folders:
            if folder in sys.path:
                sys.path.remove(folder)
        sys.path += [folder for folder in dict.fromkeys(folders) if folder not in sys.path]


def _run(file: Path) -> ModuleType:
    """Run a file as a module that can import its neighbours both relatively and by name."""
    package = ModuleType(f"_folder_{digest(bytes(file.parent))}")
    for name in [name for name in sys.modules if name.startswith(package.__name__)]:
        del sys.modules[name]
    package.__path__ = [str(file.parent)]
    sys.modules[package.__name__] = package
    # Under its plain name, processes that the method starts can import it too.
    other = PathFinder.find_spec(
        file.stem, [f for f in sys.path if Path(f).resolve() != file.parent]
    )
    loaded = getattr(sys.modules.get(file.stem), "__file__", None)
    taken = other is not None or (file.stem in sys.modules and loaded != str(file))
    module = ModuleType(f"{package.__name__}.{file.stem}" if taken else file.stem)
    module.__file__, module.__package__ = str(file), package.__name__
    sys.modules[module.__name__] = module
    SourceFileLoader(module.__name__, str(file)).exec_module(module)
    return module


def _describe(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if f.name == "<module>"]
    place = f" ({Path(theirs[0].filename).name}, line {theirs[0].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"
