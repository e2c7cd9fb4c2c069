"""The keys of an experiment, a method and a real table, with their types and valid values."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, cast

from ..errors import InputError, unknown

LISTS = ("networks", "sample_sizes", "algorithms")  # the keys whose items a sweep crosses
DIRECTIONS = ("column_to_row", "row_to_column", "marks")
TOLD = ("skeleton", "order", "edge_count")
EXPERIMENT_FIGURES = (
    *("field", "ablation", "robustness", "scaling", "real", "readings", "series", "hidden"),
)
MAX_GRID = 1_000

Schema = TypeVar("Schema")


@dataclass
class Config:
    experiment: str = "paper"
    networks: list[str] = field(default_factory=list)
    sample_sizes: list[int] = field(default_factory=list)
    repetitions: int = 1
    tuning_repetitions: int = 5
    algorithms: list[str] = field(default_factory=list)
    seed: int = 0
    jobs: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    figure: str | None = None
    beside: str | None = None
    joined: list[str] = field(default_factory=list)  # only a record, which `plot` writes
    data: dict[str, Any] = field(default_factory=dict)
    data_models: dict[str, Any] = field(default_factory=dict)
    methods: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Any] = field(default_factory=dict)
    graphs: dict[str, Any] = field(default_factory=dict)
    protocols: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key in LISTS:
            if not all(isinstance(item, str | int) for item in getattr(self, key)):
                raise InputError(f"{key} must be a plain list, such as [a, b].")
            refuse_repeats(key, getattr(self, key))
        for n in self.sample_sizes:
            _at_least("A sample size", n, 3)
        _at_least("repetitions", self.repetitions, 1)
        _at_least("tuning_repetitions", self.tuning_repetitions, 1)
        _at_least("seed", self.seed, 0)
        if self.jobs != -1:  # joblib's way to ask for all cores
            _at_least("jobs", self.jobs, 1)
        _check_timeout(self.timeout)
        _one_of("figure", self.figure, EXPERIMENT_FIGURES)


@dataclass
class Requirement:
    module: str
    extra: str | None = None


@dataclass
class MethodSettings:
    target: str | None = None
    command: list[str] | None = None
    base: str | None = None
    label: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, Any] = field(default_factory=dict)
    tune: bool = False
    direction: str = "column_to_row"
    partly_directed: bool = False
    lags: Any = None  # 'auto' or a number; by default 'auto' for our estimators, and else none
    told: str | None = None
    requires: Requirement | None = None
    repetitions: int | None = None
    max_nodes: int | None = None
    needs_more_rows: bool = False
    only_data: list[str] | None = None
    timeout: float | None = None
    tolerance: float = 0.02

    def __post_init__(self) -> None:
        _one_of("direction", self.direction, DIRECTIONS)
        _one_of("value of told", self.told, TOLD)
        if self.lags not in ("auto", None) and not (type(self.lags) is int and self.lags >= 0):
            raise InputError(f"The number of lags must be 0 or more, or 'auto', not {self.lags!r}.")
        _at_least("repetitions", self.repetitions, 1)
        _at_least("max_nodes", self.max_nodes, 1)
        for parameter, values in self.grid.items():
            if not (isinstance(values, list) and values):
                raise InputError(f"grid.{parameter} must list values, such as [0.01, 0.05].")
            refuse_repeats(f"grid.{parameter}", map(str, values))
        if math.prod(map(len, self.grid.values())) > MAX_GRID:
            raise InputError(f"The grid is past the limit of {MAX_GRID:,} settings.")
        _at_least("tolerance", self.tolerance, 0)
        _check_timeout(self.timeout)


@dataclass
class TableSettings:
    file: str
    truth: str
    series: bool | None = None  # by default it is found out from the rows
    groups: str | None = None  # these two are files, as `export` writes them
    targets: str | None = None
    # The rest go to read_table, which checks them.
    columns: Any = None
    exclude: Any = None
    categories: Any = None
    drop_incomplete: bool = False
    header: Any = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None


def checked(schema: type[Schema], values: object, where: str) -> Schema:
    """An instance of one of the dataclasses above, from a user's values."""
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    try:
        if not isinstance(values, Mapping):
            raise InputError(f"Expected 'key: value' pairs, not {values!r}.")
        check_keys(schema, values)
        merged = OmegaConf.structured(schema)
        for key, value in values.items():
            nested = key == "requires" and value is not None
            merged[key] = checked(Requirement, value, key) if nested else value
        return cast(Schema, OmegaConf.to_object(merged))
    except OmegaConfBaseException as error:
        raise InputError(f"{where}: {explain(error)}") from error
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


def check_keys(schema: Any, keys: Iterable[object]) -> None:
    valid = [key.name for key in fields(schema)]
    for key in keys:
        _one_of("key", str(key), valid)


def explain(error: BaseException) -> str:
    """One line from an error of Hydra or OmegaConf, which bury the cause under their internals."""
    while not getattr(error, "full_key", None) and error.__cause__:
        error = error.__cause__
    if key := getattr(error, "full_key", None):
        return f"Bad value for {key}: {str(error).splitlines()[0].rstrip('.')}."
    text = re.sub(
        r"\w+ raised while composing config:|Config search path.*", "", str(error), flags=re.S
    )
    text = re.sub(
        r"\s*full_key: ?(\S*).*", lambda key: key[1] and f" (at {key[1]})", text, flags=re.S
    )
    return " ".join(text.split())


def refuse_repeats(key: str, values: Iterable[object]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise InputError(f"'{value}' is in {key} more than once.")


def _at_least(key: str, value: float | None, least: int) -> None:
    if value is not None and not value >= least:
        raise InputError(f"{key} must be at least {least}, not {value}.")


def _check_timeout(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"timeout must be a positive number of seconds or null, not {seconds:g}.")


def _one_of(kind: str, value: str | None, valid: Iterable[str]) -> None:
    if value is not None and value not in valid:
        raise unknown(kind, value, valid)
