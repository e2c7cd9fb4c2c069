"""What a sweep stores, and all that scores, figures and reports are made from."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..networks import Graph

Status = Literal["ok", "error", "timeout", "inapplicable"]


class DataKey(NamedTuple):
    """Names one data set of a sweep; `data` is the label of its data model."""

    network: str
    data: str
    n: int
    repetition: int

    @property
    def place(self) -> str:
        """As messages name it."""
        return f"{self.network} ({self.data}), n = {self.n}, repetition {self.repetition}"


@dataclass(frozen=True, slots=True)
class DataSet:
    """The truth behind one data set, in the column order that the methods saw."""

    names: tuple[str, ...]
    truth: Graph
    weighted: bool  # False for a real table, whose reference graph has no weights
    var_sortability: float
    r2_sortability: float
    digest: str = ""  # the same for the same data, in any run and on any machine
    weights_known: bool = True  # False if a simulator did not say which weights it used

    @property
    def lags_known(self) -> bool:
        """A reference graph without lags says nothing of them. A simulation's has none."""
        return self.weighted or bool(self.truth.without_own_past().lags)


@dataclass(frozen=True, slots=True)
class MethodInfo:
    """How a method is shown and scored."""

    name: str
    label: str
    partly_directed: bool = False
    told: str | None = None  # the part of the truth that a control is given
    base: str | None = None  # the method that it was derived from
    grid_of: str | None = None  # the method whose grid it is a setting of
    params: dict[str, Any] = field(default_factory=dict)  # its values of that grid
    digest: str = ""  # of its settings and its own code
    packages: dict[str, str] = field(default_factory=dict)  # digests of those that it names
    repeats: bool = True  # unless it has given two answers to one data set


@dataclass(frozen=True, slots=True)
class Fit:
    """One method on one data set. A failed fit has an error and no graph."""

    key: DataKey
    algorithm: str
    status: Status
    seconds: float
    graph: Graph | None = None
    order: tuple[int, ...] | None = None
    probabilities: Graph | None = None
    error: str | None = None
    pairs_known: bool = True  # False if it was stored without any confounded pairs that it found
    peak_memory: float | None = None  # in megabytes
    # Of a published fit, whose weights and probabilities are rounded: the scores of the exact ones.
    exact_scores: dict[str, float | None] | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    """How one setting of a tuned method did on the tuning data of one sample size."""

    algorithm: str
    n: int
    params: dict[str, Any]
    f1: float
    fits: int
    failed: int
    chosen: bool


@dataclass(frozen=True, slots=True)
class Results:
    """A sweep: its resolved config, library versions, methods, data sets and fits."""

    config: dict[str, Any]
    versions: dict[str, str]
    methods: dict[str, MethodInfo]
    data_sets: dict[DataKey, DataSet]
    fits: list[Fit]
    tuning: list[Trial] = field(default_factory=list)
    request: dict[str, Any] = field(default_factory=dict)  # the command, as it was typed
