"""What the user asked for, and the config that Hydra composes from it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.singleton import Singleton
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from ..errors import InputError
from .conf_files import BUILT_IN, Undefined, conf_files, read_yaml, unknown_name
from .protocols import Protocols
from .schema import LISTS, Config, check_keys, checked, explain

_LISTS = (*LISTS, "tables")


@dataclass(frozen=True)
class Request:
    """Paths stay as they were typed, so that a stored request can be repeated in another clone."""

    overrides: list[str] = field(default_factory=list)  # key=value, in Hydra's grammar
    algorithms: list[str] = field(default_factory=list)
    networks: list[str] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)  # see TableSettings
    config_dir: str | None = None
    values: dict[str, Any] = field(default_factory=dict)  # keys given in Python or by a flag
    config_file: str | None = None  # in place of a named experiment
    stored: dict[str, Any] = field(default_factory=dict)  # a run's config, to start from
    origin: str | None = None  # the folder of the run that is repeated

    @cached_property
    def keys(self) -> list[tuple[str, Any]]:
        """Each dotted key that was set, with its value. Later ones win."""
        check_keys(Config, self.values)
        return [*self.values.items(), *map(_parse, self.overrides)]

    @property
    def conf(self) -> Path | None:
        return Path(self.config_dir).expanduser() if self.config_dir else None

    @property
    def near(self) -> Path | None:
        """Where to look for a file that is not in the working folder."""
        if self.origin:
            return Path(self.origin)
        return Path(self.config_file).expanduser().parent if self.config_file else None


def compose_config(request: Request) -> Config:
    """Later places win: the paper's experiment, a stored run, the experiment, the keys."""
    name, experiment = _experiment(request)
    paper = read_yaml(BUILT_IN / "experiment" / "paper.yaml")
    try:
        start = vars(Config()) | paper | dict.fromkeys(LISTS) | request.stored
        values = OmegaConf.to_container(_with_defaults(request, start, experiment))
        assert isinstance(values, dict)
        protocols = Protocols(values["protocols"])
        values |= {key: protocols.listed(key) or paper[key] for key in LISTS if values[key] is None}
        config = OmegaConf.create(values | {"tables": _by_name(values["tables"])})
        for key, value in request.keys:
            _set(config, key, value)
        resolved = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    except (HydraException, OmegaConfBaseException, YAMLError, RecursionError) as error:
        raise InputError(f"Configuration: {explain(error)}") from error
    assert isinstance(resolved, dict)
    return checked(Config, resolved | {"experiment": name, "joined": []}, "Configuration")


def _set(config: DictConfig, key: str, value: Any) -> None:
    """A list replaces what was there, and pairs are added to it."""
    try:
        named = _by_name(value) if key == "tables" else value
        OmegaConf.update(config, key, named, merge=isinstance(value, dict))
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"{key} cannot be set to {value!r}.") from error


def _experiment(request: Request) -> tuple[str, dict[str, Any] | str | None]:
    """The run's name, and the keys of its file or the name under which Hydra finds that."""
    named = dict(request.keys).get("experiment")
    if request.config_file:
        if named:
            raise InputError("Give --config FILE or experiment=NAME, not both.")
        if not (file := Path(request.config_file).expanduser()).is_file():
            raise Undefined(f"There is no config file {file}.")
        values = _read_experiment(file)
        return Path(str(values.get("experiment", file.stem))).name, values
    if request.stored and not named:
        return Path(request.stored["experiment"]).name, None
    name = str(named or "paper")
    if not (files := conf_files("experiment", name, request.conf)):
        raise unknown_name("experiment", name, request.conf)
    _read_experiment(files[-1])
    return name, name


def _read_experiment(file: Path) -> dict[str, Any]:
    values = read_yaml(file)
    try:
        check_keys(Config, values.keys() - {"defaults"})
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    return values


def _with_defaults(
    request: Request, start: dict[str, Any], experiment: dict[str, Any] | str | None
) -> DictConfig:
    start["tables"] = start["tables"] or None  # so that a list may take its place
    with _hydra_of_our_own(request.conf or BUILT_IN):
        store = ConfigStore.instance()
        store.store("lingam_bench_start", start)
        if isinstance(experiment, dict):
            store.store("lingam_bench_file", experiment, group="experiment")
            experiment = "lingam_bench_file"
        defaults = ["lingam_bench_start", {"experiment@_global_": experiment}, "_self_"]
        search = {"searchpath": [f"file://{BUILT_IN}"]}
        store.store("lingam_bench", {"defaults": defaults, "hydra": search})
        return compose("lingam_bench")


@contextmanager
def _hydra_of_our_own(folder: Path) -> Iterator[None]:
    """Hydra's state is global, and the caller may be a Hydra app itself."""
    theirs = Singleton.get_state()
    GlobalHydra.instance().clear()
    try:
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            initialize_config_dir(str(folder.absolute()), version_base="1.3"),
        ):
            yield
    finally:
        Singleton.set_state(theirs)


def _by_name(tables: Any) -> Any:
    """The tables of `networks.TABLES` need no settings, so they may simply be listed."""
    return {str(name): {} for name in tables} if isinstance(tables, list) else tables or {}


def _parse(override: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in override.lstrip("+").partition("="))
    if not equals:
        raise InputError(
            f"'{override}' is not key=value. Write lists without spaces, or quote them: "
            "'sample_sizes=[50, 100]'."
        )
    path = key.split(".")
    check_keys(Config, path[:1])
    if not value:
        raise InputError(f"{key}= has no value.")
    takes_several = path[0] == "data" or path[2:3] == ["grid"]
    if (key in _LISTS or (takes_several and "," in value)) and not set(value) & set("[{("):
        value = f"[{value}]"
    try:
        parsed = OverridesParser.create().parse_override(f"{key}={value}")
    except (HydraException, RecursionError) as error:
        hint = " Give files with --network or --algorithm." if key in _LISTS else ""
        raise InputError(
            f"Cannot read '{override}': check its brackets, and put quotes around text "
            f"with special characters.{hint}"
        ) from error
    if parsed.is_sweep_override():
        is_parameter = path[0] == "methods" and path[2:3] == ["params"]
        grid = f" To try several, write {key.replace('.params.', '.grid.')}=[…]."
        raise InputError(f"{key} takes one value or one [list], not {value}.{grid * is_parameter}")
    return key, parsed.value()
