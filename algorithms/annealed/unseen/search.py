"""The search for the best linear model with unseen parts: several descents, judged by one score."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .descent import Descent, Leaning, Solution
from .moves import Alternative, improve

# Hidden causes of many variables must all enter at once, before edges take their place.
_CAUSES_FIRST = Leaning(slope=2.5, last_slope=3, width=0.6, loadings=0.12, shared=3)
_CAUSES = Leaning(slope=1, last_slope=3, width=1.3, loadings=0.1, shared=3)
_EVEN = Leaning(slope=1, last_slope=3, width=0.4, loadings=0.4, shared=1.5)
_PAIRS = Leaning(slope=0.4, last_slope=3, width=1.3, loadings=0.6, shared=0.6)
_BLURRED = Leaning(slope=0.5, last_slope=1.5, width=0.35, loadings=5, shared=5, blur=0.15)
_MOST_ROUNDS = 3
_PROGRESS = 3.0  # nats, for which another round is made
_OUT_OF_REACH = 100.0  # nats of Gaussian score, which moves of single links do not make up


class Found(NamedTuple):
    best: Solution
    alternatives: list[Alternative]
    repeat: Solution | None  # what another random start led to, if the best came from one
    gain: float  # over the graph without anything unseen
    gaussian_gain: float  # by the second moments alone


def search(
    descent: Descent, plain: Floats, guess: Floats | None, rng: np.random.Generator
) -> Found:
    """From the `plain` graph, from a `guess` with hidden causes, and from nothing."""
    likelihood = descent.likelihood
    only_edges = np.full_like(descent.prices, np.inf)
    likelihood.terms(only_edges).weights[:] = likelihood.terms(descent.prices).weights
    without = replace(descent, prices=only_edges).prune(plain)

    def lead(first: Solution, second: Solution) -> float:
        return descent.score(first.vector, False) - descent.score(second.vector, False)

    near = descent.descend(without, _PAIRS, rng)
    for _ in range(_MOST_ROUNDS * np.isfinite(likelihood.terms(descent.prices).blur[0])):
        before, near = near, descent.descend(near, _BLURRED, rng)
        if near.score < before.score + _PROGRESS or not likelihood.terms(near.vector).blur[0]:
            break
    afresh, repeat = _from_nothing(descent, near.score, rng), None
    if guess is not None:
        guessed = descent.descend(descent.prune(guess), _CAUSES, rng)
        near = max(near, guessed, key=lambda each: each.score)
    if afresh.score <= near.score or lead(afresh, near) < _OUT_OF_REACH:
        near, alternatives = improve(descent, near)
    best = near
    if afresh.score > near.score:
        again = _from_nothing(descent, near.score, rng)
        best, repeat = sorted((afresh, again), key=lambda each: -each.score)
        best, alternatives = improve(descent, descent.descend(best, _PAIRS, rng))
    return Found(best, alternatives, repeat, best.score - without.score, lead(best, without))


def _from_nothing(descent: Descent, rival: float, rng: np.random.Generator) -> Solution:
    empty = descent.likelihood.zeros()
    np.fill_diagonal(descent.likelihood.terms(empty).weights, 1)
    found = descent.descend(Solution(-np.inf, empty, empty), _CAUSES_FIRST, rng)
    for _ in range(_MOST_ROUNDS):
        before, found = found, descent.descend(found, _EVEN, rng)
        if found.score < rival:
            break
        found = descent.descend(found, _CAUSES, rng)
        if found.score < before.score + _PROGRESS:
            break
    return found
