"""The settings that say how data is drawn from a graph."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, fields
from math import isfinite
from numbers import Real
from typing import Any, Literal

from numpy.random import Generator

from . import flaws, worlds
from .draft import Draft
from .errors import NetworkError, suggestion
from .noises import shapes_of

# The graph, all noises, one node's inputs, one node's value, or the finished table.
Stage = Literal["arcs", "noises", "inputs", "value", "table"]

PAPER_WEIGHTS = (0.5, 1.0)
_SCALINGS = ("raw", "standardised", "iscm")


def _departure(
    stage: Stage, change: Callable[[Draft, Any, Generator], None], below: float | None = None
) -> Any:
    """A setting that is off at 0, and lies `below` a bound or else goes up to 1."""
    return field(default=0, metadata={"stage": stage, "change": change, "below": below})


@dataclass(frozen=True, slots=True)
class DataModel:
    """A linear model's noise, weights, scaling and departures. The defaults are the paper's.

    Parameters
    ----------
    noise : str
        `laplace`, `uniform`, `exponential`, `student_t`, `gumbel`, `gaussian`, `mixed` or
        `bach_jordan`; or several joined by +, from which each node draws one.
    noise_scales : (low, high)
        The range of the noises' standard deviations.
    weights : (low, high), "given" or "onion"
        The range of the weights' sizes; the network's own weights and noise scales; or those of a
        correlation matrix that is drawn uniformly.
    scaling : str
        `raw`, `standardised` or `iscm`.
    confounders : float
        Hidden causes of two nodes each, per node.
    outliers, typos, missing : float
        The chance that a cell is far off, has a slipped decimal mark, or is NaN.
    measurement_error : float
        The share of each column's variance that is Gaussian error.
    serial : float
        Each noise's correlation with the row before.
    common_cause, spreading, binary : float
        The chance that a node is under one shared hidden cause, has a noise whose size follows
        a parent, or has two values.
    curved : float
        The chance that an arc is not linear.
    ratings, skewed, censored : float
        The chance that a column is rounded to five points, is linear only in its logarithm, or
        is cut off at a limit.
    lagged : float
        The chance that an arc takes one or two rows. Above 0, the rows are a time series.
    season : float
        The period, in rows, of a pattern that the variables follow.
    units, interventions : int
        The number of units with levels of their own, or of conditions that each set a variable.
    factors : int
        The number of hidden causes of many nodes each.
    feedback : float
        Loops per node.
    interactions, counts : float
        The chance that a node also follows the product of two parents, or is a Poisson count.

    Examples
    --------
    >>> DataModel(noise="uniform", weights=[0.1, 2], typos=0.01).weights
    (0.1, 2.0)
    """

    noise: str = "laplace"
    noise_scales: tuple[float, float] = (1.0, 1.0)
    weights: tuple[float, float] | Literal["given", "onion"] = PAPER_WEIGHTS
    scaling: str = "raw"
    # These act in this order, so that errors befall what was recorded.
    _: KW_ONLY
    feedback: float = _departure("arcs", worlds.feedback, below=0.5)
    lagged: float = _departure("arcs", worlds.lagged)
    serial: float = _departure("noises", flaws.serial, below=1)
    confounders: float = _departure("noises", flaws.confounders, below=10)
    common_cause: float = _departure("noises", flaws.common_cause)
    factors: int = _departure("noises", worlds.factors, below=100)
    season: float = _departure("noises", worlds.season, below=1_000_000)
    units: int = _departure("noises", worlds.units, below=1_000_000)
    interventions: int = _departure("noises", worlds.interventions, below=10_000)
    spreading: float = _departure("inputs", flaws.spreading)
    interactions: float = _departure("inputs", worlds.interactions)
    curved: float = _departure("inputs", flaws.curved)
    binary: float = _departure("value", flaws.binary)
    counts: float = _departure("value", worlds.counts)
    measurement_error: float = _departure("table", flaws.measurement_error, below=1)
    ratings: float = _departure("table", flaws.ratings)
    skewed: float = _departure("table", flaws.skewed)
    censored: float = _departure("table", flaws.censored)
    outliers: float = _departure("table", flaws.outliers, below=1)
    typos: float = _departure("table", flaws.typos, below=1)
    missing: float = _departure("table", flaws.missing, below=1)

    def __post_init__(self) -> None:
        shapes_of(self.noise)
        if (value := self.scaling) not in _SCALINGS:
            raise NetworkError(f"Unknown scaling '{value}'. {suggestion(str(value), _SCALINGS)}")
        # Stored as floats, so that equal models hash and print alike.
        object.__setattr__(self, "noise_scales", _range("noise_scales", self.noise_scales))
        if not (isinstance(self.weights, str) and self.weights in ("given", "onion")):
            object.__setattr__(self, "weights", _range("weights", self.weights))
        for setting in DEPARTURES:
            name, value, below = (
                setting.name,
                getattr(self, setting.name),
                setting.metadata["below"],
            )
            if not (_is_number(value) and value >= 0 and (value < below if below else value <= 1)):
                bound = f"below {below:,}" if below else "at most 1"
                raise NetworkError(f"{name} must be at least 0 and {bound}, not {value!r}.")
            if setting.type is int and value % 1:
                raise NetworkError(f"{name} must be a whole number, not {value!r}.")
            object.__setattr__(self, name, int(value) if setting.type is int else float(value))
        if 0 < self.season < 2:
            raise NetworkError(f"season is a period of at least 2 rows, not {self.season:g}.")
        if self.units and self.interventions:
            raise NetworkError(
                "units and interventions cannot be combined: a method is told one group for each "
                "row, which is either its unit or its condition."
            )

    @property
    def weight_sizes(self) -> tuple[float, float]:
        """The range of every weight that the network does not give."""
        return PAPER_WEIGHTS if isinstance(self.weights, str) else self.weights


DEPARTURES = [setting for setting in fields(DataModel) if setting.metadata]


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)


def _range(name: str, value: Any) -> tuple[float, float]:
    ends = list(value) if hasattr(value, "__iter__") else []
    is_range = len(ends) == 2 and all(map(_is_number, ends)) and 0 <= ends[0] <= ends[1]
    if not (is_range and ends[name == "weights"] > 0):
        rule = "0 < low <= high"
        if name == "weights":
            rule = "0 <= low <= high and high > 0, or 'given' or 'onion'"
        raise NetworkError(f"{name} must be [low, high] with {rule}, not {value!r}.")
    return float(ends[0]), float(ends[1])
