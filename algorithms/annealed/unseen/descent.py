"""From a rough guess to a sparse model: descent under a penalty that sharpens, then pruning."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from ...kernels.jit import lean_kernel
from .likelihood import Likelihood

_STEPS_A_VARIABLE, _STEPS = 9, (45, 180)  # the least and the most
_STEP, _MOMENTUM = 0.25, 0.85
_SHAPES_EVERY = 3  # steps; their gradient costs the most, and changes slowly
_COOLED, _WIDTHS = 0.8, (0.17, 0.08)  # a share of the steps; the penalty's widths then and at last
_MOST_BLUR = 0.6
_TRACE = 2.0  # z², at best, of a parameter that is dropped unseen
_ROUNDS, _NEWTON_STEPS = 8, 12
_FAR = 30.0  # nats of refitting, after which the curvature is no longer that of the place


class Leaning(NamedTuple):
    """What one descent favours. Only the score decides between their results."""

    slope: float  # of the penalty at zero, in standard errors, at first
    last_slope: float
    width: float  # the size of a parameter at which that slope has halved, at first
    loadings: float  # their penalty, beside a weight's
    shared: float
    blur: float = 0.0  # the least. It is held during a descent, as the penalty would shrink it


@dataclass(frozen=True, eq=False)
class Solution:
    score: float
    vector: Floats
    evidence: Floats  # by parameter in use: the log odds for keeping it, given the others


@lean_kernel
def _shrink_rows(weights: Floats, slopes: Floats, gram: Floats, thresholds: Floats) -> None:
    """Two sweeps of coordinate descent on a lasso for each row, with these slopes at the start."""
    for i in range(len(weights)):
        slope = slopes[i]
        for _ in range(2):
            for j in range(len(slope)):
                free = weights[i, j] - slope[j]
                change = np.sign(free) * max(abs(free) - thresholds[i, j], 0.0) - weights[i, j]
                if change != 0:
                    weights[i, j] += change
                    for k in range(len(slope)):
                        slope[k] += change * gram[j, k]


@lean_kernel
def eliminate(values: Floats, covariance: Floats, prices: Floats, odds: Floats) -> None:
    """Set Gaussian estimates to 0, the least evident first, while one is not worth its price.

    The others follow, in place. Each one's log odds of being needed are left in `odds`.
    """
    while True:
        worst, least = -1, 0.0
        for a in range(len(values)):
            odds[a] = np.inf if values[a] else -np.inf
            if values[a] and prices[a]:
                odds[a] = values[a] ** 2 / (2 * covariance[a, a]) - prices[a]
                if odds[a] < least:
                    worst, least = a, odds[a]
        if worst < 0:
            return
        for a in range(len(values)):
            if a != worst and values[a]:
                along = covariance[a, worst] / covariance[worst, worst]
                values[a] -= along * values[worst]
                for b in range(len(values)):
                    covariance[a, b] -= along * covariance[worst, b]
        values[worst] = 0.0


@dataclass(frozen=True)
class Descent:
    likelihood: Likelihood
    rows: int
    prices: Floats  # by parameter, in nats: 0 if it is always there, and infinite if never
    cause_price: float  # of each hidden cause of many variables

    def causes(self, vector: Floats) -> Indices:
        """Those of many variables that are in use."""
        return np.flatnonzero(self.likelihood.terms(vector).loadings.any(axis=(0, 1)))

    def score(self, vector: Floats, shapes: bool = True) -> float:
        price = self.prices[vector != 0].sum() + len(self.causes(vector)) * self.cause_price
        return float(-self.rows * self.likelihood.loss(vector, shapes) - price)

    def descend(self, start: Solution, leaning: Leaning, rng: np.random.Generator) -> Solution:
        """The better of the start and where it leads, with any spare causes seeded at random."""
        terms = self.likelihood.terms(vector := start.vector.copy())
        spare = ~terms.loadings.any(axis=(0, 1))
        terms.loadings[..., spare] = rng.normal(0, 0.1, terms.loadings[..., spare].shape)
        terms.blur[:] = max(terms.blur[0], leaning.blur)
        try:
            with np.errstate(all="raise", under="ignore"):
                found = self.prune(self._cool(vector, leaning))
        except (FloatingPointError, np.linalg.LinAlgError):  # it overshot, and did not come back
            return start
        return found if found.score > start.score else start

    def _cool(self, start: Floats, leaning: Leaning) -> Floats:
        """The penalty starts as a mild lasso, and ends as nearly a price for each parameter."""
        likelihood, vector, before = self.likelihood, start, start
        steps = _STEPS_A_VARIABLE * likelihood.variables * (likelihood.lags + 1)
        progress = np.linspace(0, 1, np.clip(steps, *_STEPS))
        slopes, widths = (
            np.exp(np.interp(progress, (0, _COOLED, 1), np.log(ends)))
            for ends in (
                (leaning.slope, leaning.last_slope / 2, leaning.last_slope),
                (leaning.width, *_WIDTHS),
            )
        )
        strengths = (
            np.where(np.isinf(self.prices), np.inf, self.prices > 0) * _STEP / self.rows**0.5
        )
        likelihood.terms(strengths).loadings[:] *= leaning.loadings
        likelihood.terms(strengths).shared[:] *= leaning.shared
        for step, (slope, width) in enumerate(zip(slopes, widths, strict=True)):
            ahead = vector + _MOMENTUM * (vector - before)
            if step % _SHAPES_EVERY == 0:
                of_shapes = likelihood.shapes_gradient(ahead)
            gradient = _STEP * (likelihood.gradient(ahead) + of_shapes)
            thresholds = strengths * (slope * width) / (width + abs(vector))
            weights, pulls, limits = (
                likelihood.terms(each).weights for each in (ahead, gradient, thresholds)
            )
            _shrink_rows(weights, pulls, likelihood.gram, limits)
            rest = slice(weights.size, -1)
            free = ahead[rest] - gradient[rest]
            ahead[rest] = np.copysign(np.maximum(abs(free) - thresholds[rest], 0), free)
            before, vector = vector, ahead
        return vector

    def prune(self, vector: Floats) -> Solution:
        """Refit without a penalty, and drop each parameter that is not worth its price."""
        loss = self.likelihood.loss
        vector = np.where((self.rows * vector**2 > _TRACE) | (self.prices == 0), vector, 0)
        for round_ in range(_ROUNDS):
            used = np.flatnonzero(vector)
            sizes, axes = np.linalg.eigh(self.rows * self.likelihood.curvature(vector, used))
            covariance = axes / (abs(sizes) + 1) @ axes.T  # with a prior of variance 1
            vector, gain = self._refit(vector, used, covariance)
            if gain > _FAR and round_ < _ROUNDS // 2:
                continue
            values, odds = vector[used], np.empty(len(used))
            eliminate(values, covariance, self.prices[used], odds)
            if values.all():
                break
            followed, unmoved = vector.copy(), vector.copy()
            followed[used], unmoved[used[values == 0]] = values, 0
            vector = min(_with_valid_blur(followed), unmoved, key=loss)
        evidence = np.full(len(vector), -np.inf)
        evidence[used] = odds
        return Solution(self.score(vector), vector, evidence)

    def _refit(self, vector: Floats, used: Indices, covariance: Floats) -> tuple[Floats, float]:
        """Newton's method with one curvature; also returns the nats gained."""
        likelihood, length = self.likelihood, 1.0
        loss = first = likelihood.loss(vector)
        for _ in range(_NEWTON_STEPS):
            slope = self.rows * likelihood.gradient(vector)[used]
            step = length * covariance @ slope
            if step @ slope < 0.1:
                break
            trial = vector.copy()
            trial[used] -= step
            if (new := likelihood.loss(_with_valid_blur(trial))) < loss:
                vector, loss, length = trial, new, min(2 * length, 1)
            else:
                length /= 4
        return vector, self.rows * (first - loss)


def _with_valid_blur(vector: Floats) -> Floats:
    vector[-1] = min(max(vector[-1], 0), _MOST_BLUR)
    return vector
