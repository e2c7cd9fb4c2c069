"""From a request to the list of fits, with all input checked."""

import inspect
import platform
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from .. import __version__
from ..analysis.scores import column_of
from ..config.conf_files import find_target
from ..config.data_models import PAPER_DATA, REAL_DATA, data_models, model_name
from ..config.method_settings import Catalogue
from ..config.protocols import Protocols
from ..config.request import Request, compose_config
from ..config.schema import Config, MethodSettings, refuse_repeats
from ..errors import InputError, unknown
from ..methods.inputs import digest, version
from ..methods.loading import installed_code
from ..methods.method import Method, load_method
from ..methods.targets import load_callable
from ..store.records import DataKey, MethodInfo, Results
from ..workers.pool import check_methods
from .joining import part_beside
from .ledger import Planned
from .sampling import Sampler
from .sources import Source, TableSource, load_sources, source_keys
from .stored_runs import open_run, repeatable_config

MAX_FITS = 2_000_000
MAX_CELLS = 500_000_000  # of one data set: 4 GB
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "networkx", "pandas", "gadjid", "matplotlib")


@dataclass(frozen=True)
class Passed:
    """What was given in Python as objects, by the names that stand for them in the config."""

    graphs: dict[str, Any] = field(default_factory=dict)
    methods: dict[str, Any] = field(default_factory=dict)
    simulators: dict[str, Callable[..., Any]] = field(default_factory=dict)


class Setting(NamedTuple):
    """A method, with one combination of its grid's values if it has a grid."""

    method: Method
    values: dict[str, Any]


@dataclass(frozen=True)
class Plan:
    request: Request
    config: Config
    sampler: Sampler
    methods: dict[str, Method]  # as they are listed
    grids: dict[str, list[Setting]]  # of each of those
    beside: Results | None  # fits from another run, to be shown with these
    passed: Passed
    refit: frozenset[str]  # the keys of methods whose stored fits are ignored

    def folder(self, out: str | Path | None) -> Path:
        return Path(out).expanduser() if out else Path("results", self.config.experiment)

    def planned(self, chosen: Mapping[tuple[str, int], Method] | None = None) -> list[Planned]:
        """Every fit that is scored. `chosen` has a tuned method's setting for each n."""
        fits = []
        for name, key, reason in places(self.methods, self.sampler):
            if self.methods[name].settings.tune:
                method = (chosen or {}).get((name, key.n), self.grids[name][0].method)
                fits.append(Planned(key, name, reason or method))
            else:
                fits += [Planned(key, m.name, reason or m) for m, _ in self.grids[name]]
        return fits

    def header(self, tuning: bool = False) -> Results:
        """All that is stored of the sweep, or of its tuning, besides data sets and fits."""
        versions = {"python": platform.python_version(), "lingam-bench": __version__}
        versions |= {library: version(library) for library in _LIBRARIES}
        methods = {}
        for name, listed in self.methods.items():
            grid, settings = self.grids[name], listed.settings
            versions |= grid[0].method.versions
            info = MethodInfo(
                name, listed.label, settings.partly_directed, settings.told, settings.base
            )
            info = replace(info, packages=installed_code(grid[0].method))
            if settings.tune and not tuning:
                methods[name] = replace(info, digest=digest([m.digest for m, _ in grid]))
                continue
            for method, values in grid:
                methods[method.name] = replace(
                    info,
                    name=method.name,
                    label=method.label,
                    grid_of=name if values else None,
                    params=values,
                    digest=method.digest,
                )
        return Results(self._resolved(), versions, methods, {}, [], request=asdict(self.request))

    def _resolved(self) -> dict[str, Any]:
        """A config that runs again without any other YAML file."""
        unset = asdict(MethodSettings())
        methods = {
            name: {k: v for k, v in asdict(method.settings).items() if v != unset[k]}
            for name, method in self.methods.items()
        }
        models = {label: dict(model) for label, model in self.sampler.models.items()}
        for group, key, objects in (
            (methods, "target", self.passed.methods),
            (models, "simulator", self.passed.simulators),
        ):
            for settings in group.values():
                place, _, name = settings.get(key, "").partition(":")
                if place == "python":
                    settings[key] = _importable(objects[name]) or settings[key]
        keys = {"algorithms": list(methods), "methods": methods, "data": {}, "data_models": models}
        return asdict(self.config) | source_keys(self.sampler.sources) | keys


def places(
    methods: Mapping[str, Method], sampler: Sampler
) -> Iterator[tuple[str, DataKey, str | None]]:
    """Each method with each data set that it is given, and why it does not apply there, if so."""
    for key in sampler.data_keys():
        nodes, names = sampler.sources[key.network].nodes, {key.data, model_name(key.data)}
        for name, method in methods.items():
            settings, reason = method.settings, None
            too_late = key.repetition >= (settings.repetitions or sampler.repetitions)
            if too_late or nodes > (settings.max_nodes or nodes):
                continue
            if not sampler.protocols.allow(*key[:3], name):
                continue
            if settings.only_data and names.isdisjoint(settings.only_data):
                reason = f"It is meant only for the data: {', '.join(settings.only_data)}."
            elif settings.needs_more_rows and key.n <= nodes:
                reason = "It needs more rows than variables."
            yield name, key, reason


def plan_data(request: Request) -> Sampler:
    """The data sets of a sweep, whatever its methods."""
    return _sampler(configure(request)[0], request, Passed())


def make_plan(request: Request, passed: Passed | None = None, refit: Sequence[str] = ()) -> Plan:
    passed = passed or Passed()
    config, other = configure(request)
    sampler = _sampler(config, request, passed)
    catalogue = Catalogue(request.conf, config.methods, passed.methods, request.near)
    names = [catalogue.add(text) for text in [*config.algorithms, *request.algorithms]]
    refuse_repeats("algorithms", names)
    adjusted = _adjusted_now(request)
    if other:
        own = {name for name in names if name in adjusted or catalogue.is_users(name)}
        other = part_beside(other, str(config.beside), names, own, sampler)
        names = [name for name in names if name not in other.config["algorithms"]]
    if not names:
        empty = f"Every method is in {config.beside} already" if other else "algorithms is empty"
        raise InputError(f"{empty}: name at least one to fit, or add --algorithm FILE.py:Name.")

    methods = {name: load_method(name, catalogue) for name in names}
    refuse_repeats("the methods' labels", [method.label for method in methods.values()])
    # An experiment may define methods that are left out, but settings typed now must be used.
    for name in sorted(config.methods.keys() - catalogue.consulted):
        catalogue.as_written(name)
        if name in adjusted:
            raise InputError(f"methods.{name} is set, but algorithms does not list '{name}'.")
    grids = {name: _grid(method) for name, method in methods.items()}
    settings = [method for grid in grids.values() for method, _ in grid]
    tried = sum(len(grids[name]) for name, method in methods.items() if method.settings.tune)
    scored = len(settings) - tried + sum(method.settings.tune for method in methods.values())
    _refuse_too_many(sampler, scored * config.repetitions + tried * config.tuning_repetitions)
    if not any(places(methods, sampler)):
        cause = (
            "outside the methods' protocols" if config.protocols else "above the methods' max_nodes"
        )
        raise InputError(f"There is nothing to fit: every network is {cause}.")
    keys = {method.name: [method.key] for method in settings}
    keys |= {name: [method.key for method, _ in grid] for name, grid in grids.items()}
    for name in sorted({*refit} - keys.keys()):
        raise unknown("method to refit:", name, keys)
    check_methods(settings, timeout=config.timeout)
    ignored = frozenset(key for name in refit for key in keys[name])
    return Plan(request, config, sampler, methods, grids, other, passed, ignored)


def configure(request: Request) -> tuple[Config, Results | None]:
    """The config, and the run that it names under `beside`, whose data sets it starts from."""
    config = compose_config(request)
    if not config.beside:
        return config, None
    other = open_run(config.beside)
    start = repeatable_config(other, Path(config.beside).expanduser())
    start |= {"experiment": f"beside-{start['experiment']}", "algorithms": [], "methods": {}}
    return compose_config(replace(request, stored=start | request.stored)), other


def _sampler(config: Config, request: Request, passed: Passed) -> Sampler:
    if not config.sample_sizes:
        raise InputError("sample_sizes is empty: give at least one.")
    if config.beside and not request.near:
        request = replace(request, origin=str(Path(config.beside).expanduser()))
    models, sources = data_models(config), load_sources(config, request, passed.graphs)
    protocols = Protocols(config.protocols)
    for protocol in protocols.named.values():
        for score in protocol.scores:
            column_of(score)
        if protocol.data not in (labels := [*(config.data_models or [PAPER_DATA]), REAL_DATA]):
            raise unknown("data model of a protocol:", protocol.data, labels)
    _check_sizes(config.sample_sizes, sources, protocols)
    simulators = {}
    for model in models.values():
        if text := model.get("simulator"):
            text = model["simulator"] = find_target(text, request.near)
            if text not in simulators:
                given = passed.simulators.get(text.removeprefix("python:"))
                simulators[text] = given or load_callable(text, request.conf)
    if simulators and all(isinstance(source, TableSource) for source in sources.values()):
        raise InputError("A simulator needs a network to draw from, and there are only tables.")
    sizes, repetitions = config.sample_sizes, config.repetitions
    sampler = Sampler(config.seed, sources, models, simulators, sizes, repetitions, protocols)
    _refuse_too_many(sampler, repetitions)
    if protocols.named and not sampler.data_keys():
        raise InputError("No protocol has one of these networks at one of these sample sizes.")
    # A network without weights of its own is refused before any fit.
    own = {label: {"weights": "given"} for label, m in models.items() if m["weights"] == "given"}
    for key in (trial := replace(sampler, models=own, sizes=[3], repetitions=1)).data_keys():
        trial.draw(key)
    return sampler


def _check_sizes(sizes: list[int], sources: Mapping[str, Source], protocols: Protocols) -> None:
    tables = [source for source in sources.values() if isinstance(source, TableSource)]
    nothing_left = sum(table.rows < min(sizes) for table in tables) == len(sources)
    for source in sources.values():
        if not isinstance(source, TableSource):
            if max(sizes) * source.nodes > MAX_CELLS:
                raise InputError(
                    f"n = {max(sizes)} on {source.name} is past the limit of {MAX_CELLS:,} values."
                )
        elif short := [
            n for n in sizes if n > source.rows and protocols.allow(source.name, REAL_DATA, n)
        ]:
            problem = f"{source.name} has {source.rows} rows, too few for n = {min(short)}"
            if source.settings or nothing_left:
                raise InputError(f"{problem}.")
            print(f"{problem}, so it is left out there.", file=sys.stderr)


def _refuse_too_many(sampler: Sampler, fits_a_setting: int) -> None:
    fits = len(sampler.sources) * len(sampler.models) * len(sampler.sizes) * fits_a_setting
    if fits > MAX_FITS:
        raise InputError(f"{fits:,} fits would pass the limit of {MAX_FITS:,} in a sweep.")


def _adjusted_now(request: Request) -> set[str]:
    """The methods that the command's own keys define or adjust."""
    names = set()
    for key, value in request.keys:
        top, *path = key.split(".")
        if top == "methods":
            names |= {*path[:1]} or {*value}
    return names


def _grid(method: Method) -> list[Setting]:
    grid = method.settings.grid
    if not grid:
        return [Setting(method, {})]
    settings = []
    for combination in product(*grid.values()):
        values = dict(zip(grid, combination, strict=True))
        words = [f"{key}={value}" for key, value in values.items()]
        name, label = f"{method.name}[{','.join(words)}]", f"{method.label} ({', '.join(words)})"
        settings.append(Setting(method.with_params(values, name, label), values))
    return settings


def _importable(function: Any) -> str | None:
    """`file.py:Name` or `module:Name`, unless only this process knows the function or class."""
    name, module = getattr(function, "__qualname__", ""), inspect.getmodule(function)
    if (
        module is None
        or module.__name__ == "__main__"
        or getattr(module, name, None) is not function
    ):
        return None
    file = Path(module.__file__ or "")
    if file.is_relative_to(Path.cwd()) and "." not in module.__name__ and file.stem != "__init__":
        return f"{file.relative_to(Path.cwd())}:{name}"
    return f"{module.__name__}:{name}"
