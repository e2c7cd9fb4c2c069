"""Importing methods into the process that will fit them, so that no fit is charged for it."""

import importlib
import inspect
import re
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path
from shutil import which

from .. import algorithms
from ..errors import InputError
from .in_context import wrapper_digest
from .inputs import ABSENT, LIBRARIES, digest, imported_names, is_own, named_files, version
from .method import Loaded, Method
from .programs import warm_up_reader
from .recorder import Recorder

_NUMERICAL_LIBRARIES = ("scipy", "scikit-learn", "numba")
_INSTALLED_SOURCE = re.compile(r"installed:(\w+).*\.py")
_MAX_SENT_BYTES = 10_000_000  # of one file that a method names

_distributions = cache(metadata.packages_distributions)
_warm: set[str] = set()  # the keys of methods that this process has compiled


def load_ours(method: Method, progress: bool, every_path: bool = True) -> Loaded:
    loaded = method.describe()
    _warm_up(method, progress, every_path)
    versions = {name: version(name) for name in _NUMERICAL_LIBRARIES}
    inputs = {f"library:{name}": found for name, found in versions.items()}
    own = algorithms.source_digest(Path(inspect.getfile(method.target.code)))
    inputs["built-in"] = digest([own, wrapper_digest()])[: len(own)] if method.lags else own
    return replace(loaded, inputs=inputs, versions={"numpy": version("numpy"), **versions})


def load_watched(methods: list[Method], recorder: Recorder, progress: bool) -> list[Loaded]:
    """Settings of one method that is not ours, in a process of its own."""
    target, settings = methods[0].target, methods[0].settings
    if settings.command:
        warm_up_reader()
    recorder.start(only_programs=bool(settings.command))
    described = [method.describe() for method in methods]
    if not target.built_in and sys.path[: len(target.roots)] != target.roots:
        sys.path[:0] = target.roots  # as when Python runs the file itself
    recorder.search_path = recorder.search_path or [str(Path(p).absolute()) for p in sys.path]
    for method in methods:
        recorder.give([*method.settings.params.values()])
        _warm_up(method, progress)
    if command := settings.command:
        recorder.give([*command, which(command[0])], keep=True)

    modules = {name for source in recorder.sources.values() for name in imported_names(source)}
    modules |= {settings.requires.module} if settings.requires else set()
    modules |= {target.module} if target.module in sys.modules else set()
    installed = [name for name in sorted(modules) if _is_installed(name.partition(".")[0])]
    for name in installed:
        with suppress(Exception):  # if a fit does need it, that fit reports the fault
            importlib.import_module(name)
    if any(name.partition(".")[0] == "bench" for name in modules):
        _warm_up_named(b"\n".join(recorder.sources.values()), progress)
    versions = {name: version(name) for module in installed for name in _provided_by(module)}
    recorder.news()
    found = dict(recorder.found), versions, dict(recorder.sources), recorder.search_path
    return [Loaded(each.parameters, each.allows_nan, each.asks, *found) for each in described]


def installed_code(method: Method) -> dict[str, str]:
    """A digest of each installed package that the method names, without the large libraries."""
    assert method.loaded
    settings, files = method.settings, defaultdict[str, dict[str, str]](dict)
    names = {name for source in method.loaded.sources.values() for name in imported_names(source)}
    names |= {method.target.module, settings.requires.module if settings.requires else ""}
    tops = {name.partition(".")[0] for name in (*names, *(settings.command or ()))}
    for name, found in method.loaded.inputs.items():
        if (match := _INSTALLED_SOURCE.fullmatch(name)) and match[1] in tops:
            files[match[1]][name.replace("\\", "/")] = found
    return {top: digest(found) for top, found in files.items()}


def files_to_send(method: Method) -> dict[str, bytes]:
    """By path, the user's files that a machine without this disk is likely to need."""
    assert method.loaded
    folder = method.target.folder
    labels = (name.partition(":") for name in method.loaded.inputs)
    known = [path for kind, _, path in labels if kind in ("file", "named")]
    roots = [Path(place) for place in method.loaded.search_path if is_own(f"{place}/x")]
    return {
        str(file): file.read_bytes()
        for file in named_files(known, [folder, *roots])
        if is_own(str(file)) and file.stat().st_size < _MAX_SENT_BYTES
    }


def _warm_up(method: Method, progress: bool, every_path: bool = True) -> None:
    """Compile one of our estimators. It is also where it refuses an impossible parameter."""
    if method.key in _warm:
        return
    if method.target.built_in and inspect.isclass(code := method.target.code):
        try:
            algorithms.prepare(code(**method.params), progress, every_path)
        except algorithms.DataError as error:
            raise InputError(f"Method '{method.name}': {error}") from error
    _warm.add(method.key)


def _warm_up_named(source: bytes, progress: bool) -> None:
    """Compile those of our estimators that the user's code names."""
    for name in set(re.findall(r"\w+", source.decode(errors="replace"))) & {*dir(algorithms)}:
        if hasattr(code := getattr(algorithms, name), "fit"):
            algorithms.prepare(code(), progress)


def _is_installed(top: str) -> bool:
    if top == "bench" or top in sys.stdlib_module_names:
        return False
    spec = PathFinder.find_spec(top)
    return bool(spec and spec.origin and not is_own(spec.origin))


def _provided_by(module: str) -> list[str]:
    top = module.partition(".")[0]
    name = LIBRARIES.get(top, top)
    # The full index takes a second to build.
    return [name] if version(name) != ABSENT else list(_distributions().get(top, []))
