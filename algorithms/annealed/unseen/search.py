"""The search for the best linear model with unseen parts: several descents, judged by one score."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .descent import Descent, Leaning, Solution
from .moves import Alternative, improve, with_fewer_causes

# Hidden causes of many variables must all enter at once, before edges take their place.
_CAUSES_FIRST = Leaning(slope=2.5, last_slope=3, width=0.6, loadings=0.12, shared=3)
# A slope is in standard errors, so with few rows that one keeps out the true edges too.
_MILD = Leaning(slope=1.2, last_slope=3, width=1.2, loadings=0.4, shared=3)
_MILD_ROWS = (500, 4000)  # for each lag: up to which it is used, and from which it is not
_CAUSES = Leaning(slope=1, last_slope=3, width=1.3, loadings=0.1, shared=3)
_EVEN = Leaning(slope=1, last_slope=3, width=0.4, loadings=0.4, shared=1.5)
_EDGES = Leaning(slope=0.4, last_slope=3, width=1.3, loadings=0.6, shared=0.6)
_PAIRS = _EDGES._replace(loadings=5)
_BLURRED = Leaning(slope=0.4, last_slope=1.5, width=0.4, loadings=5, shared=5, blur=0.2)
_MOST_ROUNDS = 3
_PROGRESS = 3.0  # nats, for which another round is made
_OUT_OF_REACH = 100.0  # nats, which moves of single links do not make up
_SHAPES_SHARE = 0.25  # further sources always add some negentropy, so only this much of it counts


class Found(NamedTuple):
    best: Solution
    alternatives: list[Alternative]
    rival: Solution | None  # what another start led to, if that casts doubt on the best
    gain: float  # over the graph without anything unseen
    wary_gain: float  # mainly by the second moments


def search(
    descent: Descent,
    straight: Descent | None,
    plain: Floats,
    guess: Floats | None,
    rng: np.random.Generator,
) -> Found:
    """From the `plain` graph, from a `guess` with hidden causes, and from nothing.

    If the graph has a few curves, `straight` does without them.
    """
    likelihood = descent.likelihood
    only_edges = np.full_like(descent.prices, np.inf)
    likelihood.terms(only_edges).weights[:] = likelihood.terms(descent.prices).weights
    without = replace(descent, prices=only_edges).prune(plain)

    def wary(solution: Solution) -> float:
        shapes = likelihood.loss(solution.vector) - likelihood.loss(solution.vector, True)
        return solution.score - (1 - _SHAPES_SHARE) * descent.rows * shapes

    def lead(first: Solution, second: Solution) -> float:
        return wary(first) - wary(second)

    def is_loose(solution: Solution) -> bool:
        """Causes of many, and errors, leave many models nearly as good. Pairs and loops do not."""
        terms = likelihood.terms(solution.vector)
        return bool(terms.loadings.any() or terms.blur[0])

    empty = likelihood.zeros()
    np.fill_diagonal(likelihood.terms(empty).weights, 1)
    found = [descent.descend(without, _PAIRS, rng)]
    if guess is not None:
        found.append(descent.descend(descent.prune(guess), _CAUSES, rng))
    if likelihood.terms(descent.prices).blur[0] < np.inf:
        found.append(blurred := _with_blur(descent, without.vector, rng))
        if likelihood.terms(blurred.vector).blur[0] and blurred is _best(found):
            found.append(_with_blur(descent, empty, rng))
    rows, both = descent.rows / (likelihood.lags + 1), zip(_MILD, _CAUSES_FIRST, strict=True)
    first = Leaning._make(float(np.interp(rows, _MILD_ROWS, ends)) for ends in both)
    afresh = _with_causes(descent, empty, first, _best(found).score, rng)
    if first != _CAUSES_FIRST and not len(descent.causes(afresh.vector)):
        found.append(afresh)
        afresh = _with_causes(descent, empty, first := _CAUSES_FIRST, _best(found).score, rng)
    found.append(afresh)
    unfounded = [each for each in found[1:] if lead(each, without) <= 0]
    found = [each for each in found if each not in unfounded]
    if lead(_best(found), found[0]) < _OUT_OF_REACH:
        found[0] = _with_pairs(descent, found[0], rng)
    if random_start := afresh is _best(found):
        found.append(_with_causes(descent, empty, first, found[0].score, rng))
    found.remove(best := _best(found))
    baseline = without
    if straight:
        starts = [straight.prune(np.isfinite(straight.prices) * s.vector) for s in (without, best)]
        others = [straight.descend(start, _PAIRS, rng) for start in starts]
        other = _best(others)
        if other.score > best.score - _OUT_OF_REACH:
            other = _with_pairs(straight, other, rng)
        if other.score > best.score:
            found.append(best)
            descent, best, baseline, random_start = straight, other, starts[0], False
    best, alternatives = with_fewer_causes(
        descent, descent.descend(best, _EDGES, rng) if random_start else best
    )
    found += [each for each in unfounded if len(descent.causes(each.vector))]
    second = _best(found or [best])
    close = (is_loose(best) or is_loose(second)) and second.score > best.score - _OUT_OF_REACH
    rival = second if close or random_start else None
    for each in found:
        weights = (likelihood.terms(one.vector).weights for one in (best, each))
        if not rival and is_loose(each) and is_rival(best.score - each.score, *weights):
            rival = each
    return Found(best, alternatives, rival, best.score - without.score, lead(best, baseline))


def is_rival(lead: float, weights: Floats, others: Floats) -> bool:
    """Whether the edges that the better model has beyond another's each gain it little."""
    return bool(lead < _PROGRESS * (np.count_nonzero(weights) - np.count_nonzero(others)))


def _best(solutions: list[Solution]) -> Solution:
    return max(solutions, key=lambda each: each.score)


def _with_pairs(descent: Descent, start: Solution, rng: np.random.Generator) -> Solution:
    found = improve(descent, start)[0]
    for _ in range(_MOST_ROUNDS * int(descent.likelihood.terms(found.vector).shared.any())):
        again = descent.descend(Solution(-np.inf, found.vector, found.evidence), _PAIRS, rng)
        if (again := improve(descent, again)[0]).score < found.score + _PROGRESS:
            break
        found = again
    return found


def _with_blur(descent: Descent, start: Floats, rng: np.random.Generator) -> Solution:
    found = Solution(-np.inf, start, start)
    for _ in range(_MOST_ROUNDS):
        before, found = found, descent.descend(found, _BLURRED, rng)
        if found is before or not descent.likelihood.terms(found.vector).blur[0]:
            break
        if (found := improve(descent, found)[0]).score < before.score + _PROGRESS:
            break
    return found


def _with_causes(
    descent: Descent, start: Floats, first: Leaning, rival: float, rng: np.random.Generator
) -> Solution:
    found = descent.descend(Solution(-np.inf, start, start), first, rng)
    idle = 0
    for leaning in (_EVEN, _CAUSES) * _MOST_ROUNDS:
        before, found = found, descent.descend(found, leaning, rng)
        idle = 0 if found.score > before.score + _PROGRESS else idle + 1
        if found.score < rival - _OUT_OF_REACH * (not idle) or idle == 2:
            break
    return found
