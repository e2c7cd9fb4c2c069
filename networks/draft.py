"""A data set in the making, and the random draws that it is made from."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import sqrt
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .noises import shapes_of

Array = NDArray[np.float64]

_LONGEST_LAG = 2
MEMORIES = (0.2, 0.7)  # the range of a series' weight on its own last value


def stream(seed: int, name: str) -> Generator:
    """A setting's own random numbers, so that turning it on changes nothing else."""
    return np.random.default_rng([seed, *name.encode()])


def signed_uniform(sizes: tuple[float, float], count: int, rng: Generator) -> Array:
    """Values uniform on [-high, -low] ∪ [low, high]."""
    low, high = sizes
    draws = rng.uniform(-1, 1, count)
    return np.copysign(low + (high - low) * np.abs(draws), draws)


def standardised(values: Array) -> Array:
    return (values - float(values.mean())) / float(values.std() or 1)


def draw_lags(chance: float, count: int, rng: Generator) -> NDArray[np.int64]:
    return rng.integers(1, _LONGEST_LAG + 1, count) * (rng.random(count) < chance)


def remembering(values: Array, memory: float) -> Array:
    """Each value plus `memory` times the result before it."""
    from scipy.signal import lfilter

    return np.asarray(lfilter([1], [1, -memory], values))


@dataclass(slots=True)
class Arc:
    source: int
    weight: float
    lag: int = 0


class Timeline:
    """n cases as runs of nearly equal length, one for each group, laid end to end.

    Each run opens with `burn_in` cases that are dropped, in which it forgets the run before it.
    """

    def __init__(self, n: int, groups: int, burn_in: int) -> None:
        self.n, self.burn_in = n, burn_in
        self.lengths = [burn_in + n // groups + (group < n % groups) for group in range(groups)]

    @property
    def runs(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(accumulate(self.lengths, initial=0))]

    @property
    def groups(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @property
    def times(self) -> NDArray[np.intp]:
        """Negative during a burn-in."""
        return np.concatenate([np.arange(length) - self.burn_in for length in self.lengths])


class Settings(Protocol):
    """What a draft reads of its `DataModel`."""

    @property
    def noise(self) -> str: ...
    @property
    def noise_scales(self) -> tuple[float, float]: ...
    @property
    def weight_sizes(self) -> tuple[float, float]: ...
    @property
    def lagged(self) -> float: ...


class Draft:
    """Variables are rows, in a causal order. They hold noises first and then values."""

    def __init__(
        self, model: Settings, arcs: list[list[Arc]], timeline: Timeline, seed: int
    ) -> None:
        p = len(arcs)
        self.model, self.timeline = model, timeline
        self.arcs = arcs  # into each node
        self.blocks = [[node] for node in range(p)]  # in a causal order; a loop is one block
        self.memories = np.zeros(p)  # each node's weight on its own last value
        self.scales = np.ones(p)  # of the noises
        self.rows: Array = np.empty((p, 0))
        self.loadings: list[Array] = []  # each hidden cause's weight on every node
        self.held: dict[int, list[tuple[slice, Array]]] = {}  # what interventions set, and where
        self.targets: list[int] = []  # the node that each intervention sets
        self.node = 0  # the one being made
        self.causes: list[Array] = []  # its parents, as they act on it
        self.codes: dict[int, NDArray[Any]] = {}  # how a discrete variable will be written down
        self.deviations = np.ones(p)  # of the values, without errors of recording
        self.units = np.ones(p)  # by which recoding has stretched each variable
        self.continuous = np.ones(p, bool)
        self.missing: NDArray[np.bool_] | None = None
        # All that only a series needs is drawn apart, which leaves it the noises of a plain table.
        self._past = stream(seed, "past") if timeline.burn_in else None

    def draw_noise(self, count: int, rng: Generator) -> Array:
        """`count` rows. With a mixture, each row draws its own shape."""
        shapes, n = shapes_of(self.model.noise), self.timeline.n
        choices = rng.integers(len(shapes), size=count) if len(shapes) > 1 else None

        def draw(cases: int, rng: Generator) -> Array:
            if choices is None:
                return shapes[0](rng, (count, cases))
            noise = np.empty((count, cases))
            for choice, shape in enumerate(shapes):
                rows = np.flatnonzero(choices == choice)
                noise[rows] = shape(rng, (len(rows), cases))
            return noise

        if not self._past:
            return draw(n, rng)
        kept = self.timeline.times >= 0
        noise = np.empty((count, len(kept)))
        noise[:, kept], noise[:, ~kept] = draw(n, rng), draw(len(kept) - n, self._past)
        return noise

    def add_hidden_cause(self, nodes: NDArray[np.intp], rng: Generator) -> None:
        effects = signed_uniform(self.model.weight_sizes, len(nodes), rng)
        effects *= rng.uniform(*self.model.noise_scales)
        self.loadings.append(np.zeros(len(self.rows)))
        self.loadings[-1][nodes] = effects
        cause = self.draw_noise(1, rng)
        if self._past:
            memory = self._past.uniform(*MEMORIES)
            series = remembering(cause[0] * sqrt(1 - memory**2), memory)
            delayed = np.stack([np.roll(series, lag) for lag in range(_LONGEST_LAG + 1)])
            cause = delayed[draw_lags(self.model.lagged, len(nodes), self._past)]
        self.rows[nodes] += effects[:, None] * cause

    def hold(self, node: int) -> None:
        """Undo all that has acted on a node where an intervention sets it."""
        for run, values in self.held.get(node, ()):
            self.rows[node, run] = values

    def make_discrete(self, codes: NDArray[Any]) -> None:
        """Replace the node being made, which stays as strong a cause as it was."""
        values = self.rows[self.node]
        values[:] = values.std() * standardised(1.0 * codes)
        self.codes[self.node], self.continuous[self.node] = codes, False

    def pick(self, chance: float, rng: Generator) -> list[int]:
        """Some of the continuous variables."""
        return np.flatnonzero((rng.random(len(self.rows)) < chance) & self.continuous).tolist()

    def pick_cells(self, chance: float, rng: Generator) -> tuple[NDArray[np.intp], ...]:
        """Some cells of the continuous variables."""
        return np.nonzero((rng.random(self.rows.shape) < chance) & self.continuous[:, None])

    def recode(self, node: int, values: NDArray[Any]) -> None:
        """Put a variable on another scale, which its weights will follow."""
        stretch = values.std() / spread if (spread := self.rows[node].std()) else 1.0
        self.units[node] *= stretch
        self.deviations[node] *= stretch
        self.rows[node] = values
