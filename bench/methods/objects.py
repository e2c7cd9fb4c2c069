"""Functions, classes and estimators that are passed in Python, and so may exist only in memory."""

import pickle
import sys
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import cloudpickle

from ..errors import InputError
from .inputs import LIBRARIES, digest, is_own

# Python's own notes on a class or module, which differ between processes.
_NOTES = {
    *("__builtins__", "__cached__", "__dict__", "__doc__", "__file__", "__loader__", "__path__"),
    *("__package__", "__slotnames__", "__spec__", "__warningregistry__", "__weakref__"),
    *("__annotations__", "__dataclass_fields__", "__module__", "__name__", "_abc_impl"),
}


@dataclass(frozen=True)
class Packed:
    """An object on its way to a worker. `digest` covers its code and all the values it uses."""

    digest: str
    by_reference: bytes | str  # a pickle, or why there is none
    by_value: bytes | str

    def unpack(self) -> Any:
        """Imported from its files if that gives the same object, since its own workers can then
        import it too. Otherwise rebuilt as it was in the caller's memory."""
        if isinstance(self.by_reference, bytes):
            with suppress(Exception):
                if _Contents(found := pickle.loads(self.by_reference)).digest == self.digest:
                    return found
        if isinstance(self.by_value, str):
            raise InputError(f"It cannot be sent to a worker process: {self.by_value}")
        return pickle.loads(self.by_value)


def pack_object(given: Any) -> Packed:
    contents = _Contents(given)
    by_reference = _pickled(given)
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in (contents.modules & sys.modules.keys()) - registered]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        by_value = _pickled(given)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return Packed(contents.digest, by_reference, by_value)


def _pickled(given: Any) -> bytes | str:
    try:
        return bytes(cloudpickle.dumps(given))
    except Exception as error:
        return str(error)


class _Contents:
    """Unlike a pickle's bytes, this digest is the same in every session."""

    def __init__(self, root: Any) -> None:
        self.modules: set[str] = set()  # the user's, as far as the object reaches them
        self._package = str(getattr(root, "__module__", "")).partition(".")[0]
        self._seen: dict[int, tuple[int, Any]] = {}  # held, so that no id is used again
        parts, pending = [], [root]
        while pending:
            text, inner = self._open(pending.pop())
            parts.append(f"{text}/{len(inner)}")
            pending += inner
        self.digest = digest(parts)

    def _open(self, item: Any) -> tuple[str, list[Any]]:
        """A word for the item itself, and what it holds."""
        kind = type(item)
        if item is None or kind in (bool, int, float, complex, str):
            return repr(item), []
        if kind is bytes:
            return digest(item), []
        if kind is tuple:
            return "tuple", list(item)
        if kind in (set, frozenset) and all(isinstance(member, str | int) for member in item):
            return repr(sorted(map(repr, item))), []
        if id(item) in self._seen:
            return f"as {self._seen[id(item)][0]}", []
        self._seen[id(item)] = len(self._seen), item
        name = getattr(item, "__qualname__", "") if callable(item) else ""
        return f"{kind.__name__} {name}", self._inside(item)

    def _inside(self, item: Any) -> list[Any]:
        if type(item) is list:
            return list(item)
        if type(item) in (dict, MappingProxyType):
            return list(item.items())
        if isinstance(item, CodeType):
            return [item.co_code, item.co_consts, item.co_names, item.co_varnames]
        if isinstance(item, ModuleType):
            return _attributes(item) if self._is_users(item.__name__) else [item.__name__]
        if isinstance(item, type):
            is_users = self._is_users(item.__module__)
            return [item.__bases__, *_attributes(item)] if is_users else [item.__module__]
        if isinstance(item, FunctionType):
            return self._inside_function(item)
        if isinstance(item, property):
            return [item.fget, item.fset]
        # A cache, or a library's compiler. Any other wrapper may hold settings of its own.
        maker = type(item).__module__.partition(".")[0]
        if (maker in LIBRARIES or hasattr(type(item), "cache_info")) and hasattr(
            item, "__wrapped__"
        ):
            return [item.__wrapped__]
        if isinstance(item, classmethod):
            return [item.__func__]
        try:
            recipe = item.__reduce_ex__(4)
        except Exception:  # a lock or an open file holds no setting
            recipe = ""
        if isinstance(recipe, str):
            return [getattr(item, "__wrapped__", recipe)] if recipe or callable(item) else []
        return [*recipe[:3], *(list(items or []) for items in recipe[3:5])]

    def _inside_function(self, function: FunctionType) -> list[Any]:
        captured = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                captured.append(cell.cell_contents)
        known = function.__globals__
        if not self._is_users(known.get("__name__", "__main__")):
            return [function.__module__, *captured]
        names = sorted(_names(function.__code__) & known.keys() - _NOTES)
        defaults = function.__defaults__, function.__kwdefaults__
        used = [(name, known[name]) for name in names]
        return [function.__code__, *defaults, *captured, *_attributes(function), *used]

    def _is_users(self, module: str) -> bool:
        top = module.partition(".")[0]
        if top == "bench" or top in LIBRARIES or top in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(module), "__file__", None)
        if found := top == self._package or module not in sys.modules or is_own(file):
            self.modules.add(module)
        return found or module == "__main__"


def _attributes(item: Any) -> list[Any]:
    return [(name, vars(item)[name]) for name in sorted(vars(item).keys() - _NOTES)]


def _names(code: CodeType) -> set[str]:
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)
