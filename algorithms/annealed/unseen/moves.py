"""Other explanations of one link or hidden cause, which a descent cannot reach by small steps.

Each mixes some variables' rows so that the Gaussian likelihood stays nearly the same.
What differs is the number of parameters, and how far from Gaussian the sources are.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from .descent import Descent, Solution, eliminate


class Alternative(NamedTuple):
    effect: int
    cause: int
    becomes: str  # "reversed" or "shared", of an edge; "edge", of what two variables share
    gain: float  # in nats, over the solution
    change: Floats


def improve(descent: Descent, solution: Solution) -> tuple[Solution, list[Alternative]]:
    """Take the better explanations until none is left; also returns those of the result."""
    while True:
        alternatives = sorted(_alternatives(descent, solution), key=lambda each: -each.gain)
        vector, moved = solution.vector.copy(), set[int]()
        for *pair, _, gain, change in alternatives:
            if gain > 0 and moved.isdisjoint(pair):
                vector += change
                moved.update(pair)
        if not moved or (better := descent.prune(vector)).score < solution.score + 0.5:
            return solution, alternatives
        solution = better


def with_fewer_causes(descent: Descent, solution: Solution) -> tuple[Solution, list[Alternative]]:
    """As `improve`, and without any hidden cause that only stands in for one of the variables."""
    best = improve(descent, solution)
    # No variable can stand in for a cause that acts later too.
    while len(causes := descent.causes(best[0].vector)) and not descent.likelihood.lags:
        trials = (descent.prune(_absorbed(descent, best[0], cause)) for cause in causes)
        fewer = improve(descent, max(trials, key=lambda each: each.score))
        if fewer[0].score <= best[0].score:
            break
        best = fewer
    return best


def _alternatives(descent: Descent, solution: Solution) -> Iterator[Alternative]:
    likelihood, p = descent.likelihood, descent.likelihood.variables
    terms, prices = likelihood.terms(solution.vector), likelihood.terms(descent.prices)
    edges = (terms.weights[:, :p] != 0) & (prices.weights[:, :p] > 0)
    for effect, cause in np.argwhere(edges | (terms.shared + terms.shared.T != 0)).tolist():
        moves = {"reversed": _turn, "shared": _share} if edges[effect, cause] else {"edge": _join}
        for becomes, move in moves.items():
            vector = solution.vector.copy()
            move(descent, vector, cause, effect)
            _thin(descent, vector, (cause, effect))
            gain = descent.score(vector) - solution.score
            if gain > -np.inf:
                yield Alternative(effect, cause, becomes, gain, vector - solution.vector)


def _absorbed(descent: Descent, solution: Solution, cause: int) -> Floats:
    """The others take the residual of the variable on which a cause acts most, in its place."""
    terms = descent.likelihood.terms(vector := solution.vector.copy())
    loadings = terms.loadings[0, :, cause].copy()
    size = loadings[heir := abs(loadings).argmax()]
    mixing = np.eye(len(loadings))
    mixing[:, heir] -= loadings * size / (1 + size**2)
    mixing[heir, heir] = 1
    left = np.where(np.arange(len(loadings)) == heir, size**2, loadings**2 / (1 + size**2))
    _mix(descent, vector, list(range(len(loadings))), mixing / np.sqrt(1 + left[:, None]))
    terms.loadings[..., cause] = 0
    vector[np.isinf(descent.prices)] = 0
    return vector


def _mix(descent: Descent, vector: Floats, rows: list[int], mixing: Floats) -> None:
    terms = descent.likelihood.terms(vector)
    terms.weights[rows] = mixing @ terms.weights[rows]
    terms.loadings[:, rows] = mixing @ terms.loadings[:, rows]


def _turn(descent: Descent, vector: Floats, cause: int, effect: int) -> None:
    """A rotation of the two rows, after which the effect's lacks the cause."""
    weights = descent.likelihood.terms(vector).weights
    own, other = weights[[cause, effect], cause]
    rotation = np.array([[own, other], [-other, own]]) / np.hypot(own, other)
    _mix(descent, vector, [cause, effect], rotation)
    weights[effect, cause] = 0


def _share(descent: Descent, vector: Floats, cause: int, effect: int) -> None:
    """The effect takes the cause's noise in place of the cause."""
    terms = descent.likelihood.terms(vector)
    ratio = -terms.weights[effect, cause] / terms.weights[cause, cause]
    _remix(descent, vector, cause, effect, ratio)
    terms.weights[effect, cause] = 0


def _join(descent: Descent, vector: Floats, cause: int, effect: int) -> None:
    """The effect takes the cause in place of what they share."""
    terms = descent.likelihood.terms(vector)
    covariance = descent.likelihood.within_row(terms)
    _remix(descent, vector, cause, effect, -covariance[cause, effect] / covariance[cause, cause])
    terms.shared[min(cause, effect), max(cause, effect)] = 0


def _remix(descent: Descent, vector: Floats, cause: int, effect: int, ratio: float) -> None:
    """Add a multiple of the cause's row to the effect's, and give both noises variance 1 again."""
    terms, rows = descent.likelihood.terms(vector), [cause, effect]
    mixing = np.array([[1, 0], [ratio, 1]])
    covariance = mixing @ descent.likelihood.within_row(terms)[np.ix_(rows, rows)] @ mixing.T
    deviations, pair = np.sqrt(covariance.diagonal()), (min(rows), max(rows))
    correlation = covariance[0, 1] / deviations.prod()
    terms.shared[pair] = correlation / (1 - abs(correlation))
    wanted = np.sqrt(descent.likelihood.within_row(terms).diagonal()[rows])
    _mix(descent, vector, rows, mixing * (wanted / deviations)[:, None])


def _thin(descent: Descent, vector: Floats, rows: tuple[int, int]) -> None:
    """Drop from these rows what is plainly not worth its price."""
    likelihood = descent.likelihood
    terms, prices = likelihood.terms(vector), likelihood.terms(descent.prices)
    for row in rows:
        loadings, weights = terms.loadings[:, row], terms.weights[row]
        loadings[descent.rows * loadings**2 / 4 < prices.loadings[:, row]] = 0
        used = np.flatnonzero(weights)
        values, gram = weights[used], likelihood.gram[used[:, None], used]
        covariance: Any = np.linalg.inv(descent.rows * gram + 1e-6 * np.eye(len(used)))
        eliminate(values, covariance, prices.weights[row, used], np.empty(len(used)))
        weights[used] = values
