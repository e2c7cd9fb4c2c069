"""What a method is, the key of its stored fits, and the one guarded way to call it."""

import inspect
import os
import random
import sys
import traceback
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .. import algorithms
from ..config.method_settings import Catalogue
from ..config.schema import MethodSettings
from ..errors import InputError, unknown
from .estimates import Estimate, read_estimate, refuse_several_tables
from .groups import ABOUT_ROWS, Targets
from .in_context import AsEstimator, TableRows, fit_in_context, wrapper_digest
from .inputs import Inputs, digest, label, state
from .programs import ProgramError, check_command, run_program
from .targets import Target

_MAX_TRACEBACK = 20_000  # characters
_CLEANING = Path(algorithms.__file__).with_name("cleaning.py")


class FitError(RuntimeError):
    """A fit without a graph. `details` hold the traceback, and `refused` says that the method
    rejected its input or gave a bad answer, and did not just break."""

    def __init__(
        self,
        message: str,
        status: Literal["error", "timeout", "inapplicable"] = "error",
        details: str = "",
        refused: bool = False,
    ) -> None:
        super().__init__(message)
        self.status, self.details, self.refused = status, details or message, refused


@dataclass
class Loaded:
    """What a process found when it imported a method."""

    parameters: tuple[str, ...] = ()
    allows_nan: bool = False
    asks: tuple[str, ...] = ()  # which of ABOUT_ROWS it takes with the data
    inputs: Inputs = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    sources: dict[str, bytes] = field(default_factory=dict)  # the user's files, by label
    search_path: list[str] = field(default_factory=list)


@dataclass
class Method:
    name: str
    settings: MethodSettings
    target: Target
    loaded: Loaded | None = None  # set by workers.pool.check_methods

    @property
    def label(self) -> str:
        return self.settings.label or self.name

    @property
    def ours(self) -> bool:
        """Our own estimators keep no state and change nothing, so they may share a process."""
        return self.target.built_in and not self.settings.requires

    @property
    def family(self) -> str:
        """Only methods of one family ever share a process."""
        return "ours" if self.ours else self.target.token

    @cached_property
    def key(self) -> str:
        """Covers the settings that shape the answers. `changed_input` covers the code."""
        target = self.target
        place = label(str(target.file), str(target.folder)) if target.file else target.module
        return digest([place, *self._shaping()])

    @property
    def digest(self) -> str:
        """Of the settings and the method's own code, wherever that lies."""
        found = self._found
        code = sorted(map(digest, found.sources.values()))
        return digest([*self._shaping(), code, found.inputs.get("built-in")])

    @property
    def versions(self) -> dict[str, str]:
        return self._found.versions

    @property
    def allows_nan(self) -> bool:
        return self._found.allows_nan or bool(self.cleaner)

    @property
    def lags(self) -> Any:
        """None for a control, and for a method from elsewhere, which may model time itself."""
        if self.settings.lags is not None or not self.ours or self.settings.told:
            return self.settings.lags
        return None if self.target.code.__module__.endswith(".controls") else "auto"

    @property
    def params(self) -> dict[str, Any]:
        return _for_the_code(self.settings.params, self._found.parameters)

    @property
    def cleaner(self) -> Any:
        return _cleaner(self.settings.params, self._found.parameters)

    def time_limit(self, of_run: float | None) -> float | None:
        return min(filter(None, (of_run, self.settings.timeout)), default=None)

    def with_lags(self, lags: Any) -> "Method":
        return replace(self, settings=replace(self.settings, lags=lags))

    def accepts(self, parameter: str) -> bool:
        return parameter in self._found.parameters

    def with_params(
        self, params: Mapping[str, Any], name: str, label: str | None = None
    ) -> "Method":
        """Another setting of the same code, with `params` on top of these."""
        settings = replace(self.settings, params={**self.settings.params, **params}, label=label)
        return replace(self, name=name, settings=settings)

    def changed_input(self, inputs: Inputs) -> str | None:
        """The label of an input of an earlier fit that is not the same now, if there is one."""
        now, folder = self._found, str(self.target.folder)
        for name, then in inputs.items():
            if then != (now.inputs.get(name) or state(name, folder, now.search_path)):
                return name
        return min(now.sources.keys() - inputs.keys(), default=None)

    def fit(self, X: Any, seed: int, **options: Any) -> Estimate | FitError:
        """As `estimate`, but whatever the method raises is returned, sys.exit() included."""
        pid = os.getpid()
        outcome: Estimate | BaseException
        try:
            outcome = self.estimate(X, seed, **options)
        except BaseException as error:
            if self.ours and isinstance(error, KeyboardInterrupt):
                raise
            outcome = error
        end_stray_child(pid, outcome)
        return outcome if isinstance(outcome, Estimate) else self._failure(outcome)

    def estimate(
        self,
        X: Any,
        seed: int,
        *,
        told: object = None,
        names: Sequence[Any] | None = None,
        groups: Any = None,
        targets: Targets | None = None,
        table_rows: TableRows | None = None,
        remote: Callable[..., Estimate] | None = None,
        **extra_params: Any,
    ) -> Estimate:
        """Fit X in this process. `told` is the part of the truth that a control is given.

        `groups` and `targets` are as in a Sample, and go only to a method that asks for them.
        A method with lags is fitted through `InContext`, and so is any that has `table_rows`.
        `remote` then makes the fit itself, so that the wrapper can stay in this process.
        """
        params = {"random_state": seed} if self.accepts("random_state") else {}
        params |= deepcopy(self.params) | extra_params

        def call(X: Any, **given: Any) -> Estimate:
            columns = [*X.columns] if hasattr(X, "columns") else names
            if not (self.target.built_in or "knowledge" in params):  # which needs the names
                X = np.ascontiguousarray(X)  # before it is sent, or a worker would import pandas
            if remote:
                return remote(X, names=columns, **given)
            if not (cleaner := self.cleaner):
                return self._call(X, seed, told, columns, params, **given)
            X = cleaner.fit_transform(X, allow_nan=self._found.allows_nan)
            found = self._call(X, seed, told, columns, params, **given)
            return found if cleaner.keeps_units else found.without_weights()

        if not (self.lags or table_rows):
            return call(X, groups=groups, targets=targets)
        if (
            self.ours
            and not (self.settings.told or self.cleaner)
            and inspect.isclass(self.target.code)
        ):
            inner = self.target.code(**params)
        else:
            inner = AsEstimator(call, self._found.asks, self.allows_nan, params.get("knowledge"))
        return fit_in_context(inner, self.lags, X, names, groups, targets, table_rows)

    def _call(
        self, X: Any, seed: int, told: object, names: Any, params: dict[str, Any], **given: Any
    ) -> Estimate:
        settings, numbers = self.settings, range(X.shape[1])
        names = numbers if names is None or [*names] == [*numbers] else [*names]
        params = params | {name: given[name] for name in given.keys() - ABOUT_ROWS}
        if settings.command:
            about_rows = map(given.get, ABOUT_ROWS)
            graph = run_program(settings.command, self.params, X, names, seed, *about_rows)
            return read_estimate(graph, names, settings)
        code = self.target.code
        hints = {settings.told: told} if settings.told else {}
        hints |= {name: given.get(name) for name in self._found.asks}
        if not self.ours:
            X, hints = X.copy(), deepcopy(hints)
            random.seed(seed)
            np.random.seed(seed)
        if not hasattr(code, "fit") and not inspect.isclass(code):
            return read_estimate(code(X, **hints | params), names, settings)
        model: Any = code(**params) if inspect.isclass(code) else self._adjusted(code, params)
        model.fit(X, **hints)
        return read_estimate(model, names, settings)

    def describe(self) -> Loaded:
        """Import the method into this process, and refuse settings that it cannot take."""
        settings = self.settings
        if settings.command:
            words = " ".join(settings.command)
            own = ("clean",) * ("{clean}" in words)
            check_command(self.name, settings.command, self._checked_params(own))
            return Loaded(own, asks=tuple(name for name in ABOUT_ROWS if f"{{{name}}}" in words))
        code = self.target.code
        if not hasattr(code, "fit") and (inspect.isclass(code) or not callable(code)):
            raise InputError(f"{settings.target} is a class without a fit(X) method.")
        refuse_several_tables(code)
        if told := settings.told:
            try:
                inspect.signature(getattr(code, "fit", code)).bind_partial(**{told: None})
            except TypeError:
                raise InputError(f"{settings.target} takes no '{told}' to be told.") from None
        parameters = _parameters(code)
        with_data = _parameters(code.fit) if hasattr(code, "fit") else parameters
        asks = tuple(name for name in ABOUT_ROWS if name in with_data)
        params = self._checked_params(parameters)
        given = (*params, "random_state", told, *(() if hasattr(code, "fit") else asks))
        takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        for name in params:
            if not takes_any and name not in parameters:
                raise unknown(f"parameter of {self.name}:", str(name), parameters)
        for name, parameter in parameters.items():
            needed = (
                parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD
            )
            if needed and name not in given:
                raise InputError(
                    f"{settings.target} needs a value for '{name}': "
                    f"add methods.{self.name}.params.{name}=VALUE."
                )
        return Loaded(tuple(parameters), _allows_nan(code, params), asks)

    def _checked_params(self, own: Container[str]) -> dict[str, Any]:
        """Making the cleaner also imports it, so that no fit is charged for that."""
        try:
            _cleaner(self.settings.params, own)
        except algorithms.DataError as error:
            raise InputError(f"Method '{self.name}': {error}") from error
        return _for_the_code(self.settings.params, own)

    @property
    def _found(self) -> Loaded:
        self.loaded = self.loaded or self.describe()
        return self.loaded

    def _shaping(self) -> list[Any]:
        settings, target = self.settings, self.target
        reading = [settings.direction, settings.partly_directed, settings.told]
        code = target.packed.digest if target.packed else target.name
        lags = [] if settings.lags is None else [settings.lags, settings.lags and wrapper_digest()]
        cleaning = [algorithms.source_digest(_CLEANING)] if settings.params.get("clean") else []
        return [code, settings.command, settings.params, *reading, *lags, *cleaning]

    def _adjusted(self, given: Any, params: dict[str, Any]) -> Any:
        """A copy of an estimator that was passed ready-made. It keeps a seed of its own."""
        model = deepcopy(given)
        has_seed = getattr(given, "random_state", None) is not None
        for name, value in params.items():
            if name != "random_state" or name in self.settings.params or not has_seed:
                setattr(model, name, value)
        return model

    def _failure(self, error: BaseException) -> FitError:
        # By name, as importing these classes would bring scikit-learn into every worker.
        kinds = {c.__name__ for c in type(error).__mro__ if c.__module__.startswith("bench.")}
        if "NotApplicable" in kinds:
            return FitError(str(error), "inapplicable", refused=True)
        frames = error.__traceback__
        while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
            frames = frames.tb_next
        if isinstance(error, ProgramError):
            cause = str(error).partition("\n")[0]
            return FitError(f"{self.label} failed. {cause}", details=str(error))
        text = "".join(traceback.format_exception(type(error), error, frames)).strip()
        details = text.encode(errors="backslashreplace").decode()[-_MAX_TRACEBACK:]
        if kinds & {"DataError", "InputError"}:
            return FitError(str(error), details=details, refused=True)
        last = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} ({last.filename}, line {last.lineno})"
        return FitError(f"{self.label} failed with {cause}.", details=details)


def end_stray_child(pid: int, outcome: object) -> None:
    """A copy that the user's code forked must not return into ours, where it would serve on."""
    if os.getpid() != pid:
        sys.stdout.flush()
        code = outcome.code if isinstance(outcome, SystemExit) else isinstance(outcome, Exception)
        os._exit(code if isinstance(code, int) else bool(code))


def resolve_method(
    name_or_target: str,
    config_dir: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Method:
    """A method by name, `file.py:Name` or `package.module:Name`; `overrides` are parameters."""
    if not config_dir and ":" not in name_or_target:
        method = _built_in(name_or_target)
        method = replace(method, target=Target(method.target.module, method.target.name))
        return method.with_params(overrides or {}, method.name, method.settings.label)
    catalogue = Catalogue(Path(config_dir).expanduser() if config_dir else None)
    name = catalogue.add(name_or_target)
    catalogue.inline = {name: {"params": dict(overrides)}} if overrides else {}
    return load_method(name, catalogue)


@cache
def _built_in(name: str) -> Method:
    """Reading its settings takes as long as a small fit."""
    catalogue = Catalogue()
    return load_method(catalogue.add(name), catalogue)


def load_method(name: str, catalogue: Catalogue) -> Method:
    """Find a method's settings and its file. None of its code runs yet."""
    settings = catalogue.settings(name)
    if (needs := settings.requires) and not find_spec(needs.module.partition(".")[0]):
        command = (
            f"pip install '.[{needs.extra}]' in a clone of lingam-bench" if needs.extra else ""
        )
        raise InputError(
            f"Method '{name}' needs the package {needs.module}, which is not installed. "
            f"Run {command or f'pip install {needs.module}'}."
        )
    place, _, passed = str(settings.target).partition(":")
    if settings.command:
        target = Target("command", "")
    elif place == "python" and passed in catalogue.objects:
        target = Target.of_object(catalogue.objects[passed])
    else:
        target = Target.locate(str(settings.target), catalogue.config_dir)
    return Method(name, settings, target)


def _for_the_code(params: Mapping[str, Any], own: Container[str]) -> dict[str, Any]:
    """Any method takes `clean`, which reaches its code only if that has such a parameter."""
    return {name: value for name, value in params.items() if name != "clean" or name in own}


def _cleaner(params: Mapping[str, Any], own: Container[str]) -> Any:
    steps = None if "clean" in own else params.get("clean")
    return None if steps is None else algorithms.Cleaner(steps)


def _parameters(code: Any) -> dict[str, inspect.Parameter]:
    if hasattr(code, "fit") and not inspect.isclass(code):
        keyword = inspect.Parameter.KEYWORD_ONLY
        names = filter(str.isidentifier, getattr(code, "__dict__", ()))
        return {name: inspect.Parameter(name, keyword, default=None) for name in names}
    try:
        # A partial may be named after its function, but has fixed some of its parameters.
        plain = partial(code.func, *code.args, **code.keywords) if type(code) is partial else code
        parameters = list(inspect.signature(plain).parameters.values())
    except ValueError:  # compiled code may not say what it takes
        return {"kwargs": inspect.Parameter("kwargs", inspect.Parameter.VAR_KEYWORD)}
    after_data = parameters if inspect.isclass(code) else parameters[1:]
    return {p.name: p for p in after_data if p.kind is not p.VAR_POSITIONAL}


def _allows_nan(code: Any, params: Mapping[str, Any]) -> bool:
    if hasattr(code, "__sklearn_tags__") and callable(code):
        with suppress(Exception):  # the fit reports bad parameters
            code = code(**params)
    return bool(algorithms.allows_nan(code))
