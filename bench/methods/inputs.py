"""What a fit really loaded and opened, and whether all of that is still the same.

Inputs map a label to a state:

- `file:PATH`, relative to the working folder: a digest of the contents
- `named:PATH`: the same, for a file that other code is handed, and may as well write
- `installed:PATH`, inside site-packages, and `bench:PATH`, inside this package: the same
- `library:NAME`: the version of one of the large libraries
- `module:NAME`: the label of the file that `import NAME` finds
- `built-in`: a digest of the source of one of our estimators
"""

import hashlib
import json
import os
import re
import sys
import sysconfig
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from itertools import pairwise
from pathlib import Path

Inputs = dict[str, str]

ABSENT = "absent"
WRITTEN = "written"  # told once of a file that is no input after all
# Too large to read at every start, and nobody edits them: their versions stand for them.
LIBRARIES = {"sklearn": "scikit-learn"} | {
    name: name
    for name in (
        *("jax", "jaxlib", "llvmlite", "matplotlib", "networkx", "numba", "numpy", "pandas"),
        *("pyarrow", "scipy", "statsmodels", "sympy", "tensorflow", "torch"),
    )
}
_CODE_SUFFIXES = {".jar", ".jl", ".js", ".m", ".pl", ".py", ".r", ".rb", ".sh"}
_MAX_SCRIPT_BYTES = 1_000_000

_PACKAGE = Path(__file__).parents[1]
# In a checkout, these three lie beside the package.
_OURS = [_PACKAGE, *(_PACKAGE.parent / name for name in ("algorithms", "conf", "networks"))]
_SYSTEM = ("/proc/", "/sys/", sysconfig.get_path("stdlib") + os.sep)
_BOOKKEEPING = re.compile(r"__pycache__|\.(dist|egg)-info|(\.nbc|\.nbi|\.pyc|python\d+\.zip)$")
_SITE = re.compile(r".*[\\/](?:site|dist)-packages[\\/](.+)")
_IMPORT = re.compile(rb"(?:^|[:;])[ \t]*(?:from +(\w[\w.]*) +import|import +([\w., ]+))", re.M)


def digest(value: object) -> str:
    if not isinstance(value, bytes):
        value = json.dumps(value, sort_keys=True, default=repr).encode()
    return hashlib.sha256(value).hexdigest()[:24]


@cache
def version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return ABSENT


def label(path: str, folder: str) -> str | None:
    """The label of an absolute path, or None if the file says nothing about a method."""
    if _BOOKKEEPING.search(path):
        return None
    for place in _OURS:
        if path.startswith(f"{place}{os.sep}"):
            return f"bench:{Path(path).relative_to(_PACKAGE.parent).as_posix()}"
    if installed := _SITE.match(path):
        top = re.split(r"[\\/.]", installed[1])[0]
        if top == "numpy":  # it would cost every fit, though the data's bytes are in the key
            return None
        return f"library:{LIBRARIES[top]}" if top in LIBRARIES else f"installed:{installed[1]}"
    if path.startswith(_SYSTEM):
        return None
    with suppress(ValueError):  # another drive
        path = os.path.relpath(path, folder)
    return f"file:{path}"


def is_own(path: str | None) -> bool:
    """Whether a file is the user's, and neither installed nor ours."""
    return bool(path) and (label(str(path), os.sep) or "").startswith("file:")


def is_script(path: str | Path) -> bool:
    return Path(path).suffix.lower() in _CODE_SUFFIXES


def state_of_file(name: str, path: str) -> str:
    kind, _, rest = name.partition(":")
    return version(rest) if kind == "library" else file_digest(Path(path))


def state(name: str, folder: str, search_path: Sequence[str]) -> str:
    """What a label stands for now."""
    kind, _, rest = name.partition(":")
    if kind == "library":
        return version(rest)
    if kind == "module":
        spec = PathFinder.find_spec(rest, search_path)
        return (label(spec.origin, folder) or "") if spec and spec.origin else ABSENT
    places = {"file": [folder], "named": [folder], "bench": [str(_PACKAGE.parent)]}.get(
        kind, search_path
    )
    digests = (file_digest(Path(place, rest)) for place in places)
    return next((found for found in digests if found != ABSENT), ABSENT)


def imported_names(source: bytes) -> set[str]:
    """A hint at what a file may import later. No stored answer rests on it being complete."""
    lists = ((first or second).decode() for first, second in _IMPORT.findall(source))
    return {
        word
        for names in lists
        for name in names.split(",")
        for word in name.split()[:1]
        if word[0] != "."
    }


def named_files(given: Iterable[object], folders: Sequence[Path]) -> set[Path]:
    """The files among the given words, and those that the user's scripts among them name."""
    words = [os.fsdecode(word) for word in given if isinstance(word, str | bytes | os.PathLike)]
    found: set[Path] = set()
    pending = [(name, "", folders) for word in words for name in (word, word.rpartition("=")[2])]
    importable = [*folders, *map(Path, sys.path)]
    pending += [(word, ".py", importable) for flag, word in pairwise(words) if flag == "-m"]
    while pending:
        word, suffix, places = pending.pop()
        for file in _files_called(word, suffix, places):
            if file not in found:
                found.add(file)
                if (
                    is_script(file)
                    and is_own(str(file))
                    and file.stat().st_size < _MAX_SCRIPT_BYTES
                ):
                    near = [file.parent, *folders]
                    pending += [(word, file.suffix, near) for word in _words(file)]
    return found


def _words(script: Path) -> set[str]:
    text = script.read_text(encoding="utf-8", errors="replace")
    return {*re.findall(r"[\w./~-]+", text), *re.findall(r"""["']([^"'\n]+)(?=["'])""", text)}


def _files_called(word: str, suffix: str, folders: Sequence[Path]) -> Iterator[Path]:
    """A script may name another of its language as a module, or a whole package of them."""
    module = word.strip(".").replace(".", "/")
    for folder in folders:
        files = [folder / word]
        if suffix and module.replace("/", "_").isidentifier():
            files.append(folder / f"{module}{suffix}")
            package = folder / module.partition("/")[0]
            files += package.rglob("*.py") if _is_file(package / "__init__.py") else []
        yield from (file.resolve() for file in files if _is_file(file))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - never raises, whatever the name


def changed_at(path: str | Path) -> float:
    """No program can set a file's change time back, but Windows has the creation time there."""
    if not _is_file(Path(path)):
        return 0.0
    found = Path(path).stat()
    return found.st_mtime if os.name == "nt" else found.st_ctime


def file_digest(file: Path) -> str:
    if not _is_file(file):
        return ABSENT
    try:
        found = file.stat()
        # File times are coarse, so a file that has just been written is read each time.
        read = _read_digest if time.time() - found.st_ctime > 2 else _read_digest.__wrapped__
        return read(file, found.st_ctime_ns, found.st_mtime_ns, found.st_size)
    except OSError:
        return ABSENT


@cache
def _read_digest(file: Path, *_: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:24]
