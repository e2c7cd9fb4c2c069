"""Compiling with Numba: as briefly as possible, and once per user.

By itself Numba optimises each function and turns it into machine code, then does so again inside
each of its callers, and once more for each constant argument. Here only kernels are optimised.
That rests on Numba's internals, which is why its version is capped.
"""

import ast
import gc
import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, codegen, compiler, registry, types
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which vectorises them; NaN and infinity keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    return cast(Function, _Kernel(function))


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, which spares it the counting of references to arrays."""
    return cast(Function, _Kernel(function, _nrt=False))


def inner(function: Function) -> Function:
    """Compile a function that allocates nothing, as a part of each kernel that calls it."""
    return cast(Function, _Part(function))


def inlined(function: Function) -> Function:
    """An inner function so small or so hot that a call would cost more than its work."""
    return cast(Function, _Part(function, forceinline=True))


class _Compiled(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], pipeline: type, **options: bool) -> None:
        settings = {"nopython": True, "no_cfunc_wrapper": True, **_OPTIONS, **options}
        super().__init__(function, targetoptions=settings, pipeline_class=pipeline)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """One version serves a constant argument and a variable one."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _Kernel(_Compiled):
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        super().__init__(function, _KernelCompiler, **options)
        with suppress(RuntimeError):  # with nowhere to write, each start compiles anew
            self._cache = _Cache(function)


class _Part(_Compiled):
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        super().__init__(function, _PartCompiler, _nrt=False, no_cpython_wrapper=True, **options)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result

    def __call__(self, *arguments: Any) -> Any:
        """A part has no machine code of its own, so a call from Python needs a kernel."""
        return self._alone(*arguments)

    @cached_property
    def _alone(self) -> _Kernel:
        return _Kernel(self.py_func, _nrt=False)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Leaves all optimising to the passes over a whole kernel."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _PartLibrary(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()  # the compiler makes millions of objects, and keeps most of them
        sys.audit("bench.compiling", True)  # so that no time limit counts it as an import
        try:
            return super().compile_extra(function)
        finally:
            sys.audit("bench.compiling", False)
            if collecting:
                gc.enable()


class _PartCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context = self.state.targetctx
        self.state.library = library = _PartLibrary(context.codegen(), function.__name__)
        self.state.flags.no_compile = True
        result = super().compile_extra(function)._replace(entry_point=object())
        context.insert_user_function(result.entry_point, result.fndesc, [library])
        return result


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    """The only place for a kernel's code: a folder named after all that it was compiled from.

    Numba's own places notice edits to a kernel's file, but not to the functions that it calls.
    """

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        root = Path(numba.config.CACHE_DIR or user_cache_path("lingam-bench"))
        folder = root / source_digest(Path(file)) / self.get_suitable_cache_subpath(file)
        self._cache_path = str(folder)


class _CacheFiles(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """A damaged file counts as absent, so its kernel is compiled and saved again.

    Altered machine code would load and run, so it has a checksum. It also has its key, since a
    new index gives out the old one's file names.
    """

    def save(self, key: Any, data: Any) -> None:
        packed = self._dump((key, data))
        super().save(key, (zlib.crc32(packed), packed))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # damaged pickles raise errors of every kind
            checksum, packed = super().load(key)
            if checksum == zlib.crc32(packed):
                saved_key, data = pickle.loads(packed)
                return data if saved_key == key else None
        return None

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheFiles

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # a full disk costs the next start its time, not this fit
            super().save_overload(signature, result)


@cache  # a process keeps running the code that it imported
def source_digest(file: Path) -> str:
    """Hash of a Python file and of every file it reaches through relative imports."""
    reached, pending = set(), [file]
    while pending:
        if (current := pending.pop()) not in reached:
            reached.add(current)
            pending += _relative_imports(current.parent, current.read_bytes())
    contents = sorted(path.read_bytes() for path in reached)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


@cache
def _relative_imports(folder: Path, source: bytes) -> list[Path]:
    files = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            package = [folder, *folder.parents][node.level - 1]
            module = package.joinpath(*(node.module or "").split("."))
            files += [module.with_suffix(".py")] if node.module else []
            files += [module / f"{alias.name}.py" for alias in node.names]
    return [file for file in files if file.is_file()]
