"""A quick search for a graph under the Gaussian score, by moving one variable at a time.

As in BOSS (Andrews et al. 2023) and FLOP (Wienöbst et al. 2025), each variable regresses stepwise
on those before it in an order, starting from the parents it had. Here the new place is drawn at
a temperature that falls from pass to pass. It finds dense graphs that single edge moves do not.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices, Mask
from ..kernels.jit import inlined, inner, lean_kernel
from ..kernels.regression import TINY, Regression, gain_of, regress, select

_HOPELESS = (
    12.0  # times an edge's penalty: a variable this far below its best place goes no further
)


class Orders(NamedTuple):
    """An order of the variables, and the graph that it leads to."""

    n: int
    penalties: Floats  # by number of parents; its length caps them
    bonuses: Floats  # by parent
    allowed: Mask
    required: Mask
    precedes: Mask
    order: Indices
    ranks: Floats  # each variable's place; the one that is moving lies between places
    families: Indices
    sizes: Indices
    scores: Floats
    totals: Floats  # by place: how the score would change with the moving variable there
    wanted: Mask  # [i, j]: whether i would take j as a parent if it could


@inlined
def uniform(state: NDArray[np.uint64]) -> float:
    """SplitMix64 (Steele et al. 2014): each chain has its own stream, whatever its thread."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53)


@inner
def _refit(fit: Regression, search: Orders, target: int, keep: bool) -> float:
    """Select the target's parents among the variables before it; returns its score."""
    p, n, penalties, ranks = len(search.ranks), search.n, search.penalties, search.ranks
    covariances, variances, bonuses = fit.partial[0], fit.partial[1], fit.partial[3]
    rank, allowed, most = ranks[target], search.allowed[target], len(penalties) - 1
    for j in range(p):
        bonus = search.bonuses[j]
        bonuses[j] = bonus if allowed[j] & (ranks[j] < rank) else -np.inf
    k = select(fit, target, n, penalties, most, bonuses, search.required[target], False)
    left = max(variances[target], TINY)
    score = -n / 2 * np.log(left) - penalties[k]
    for a in range(k):
        score += search.bonuses[fit.members[a]]
    if keep:
        search.scores[target], search.sizes[target] = score, k
        for a in range(k):
            search.families[target, a] = fit.members[a]
        price = penalties[k + 1] - penalties[k] if k < most else np.inf
        for j in range(p):
            gain = gain_of(covariances[j], variances[j], left, n) + search.bonuses[j]
            search.wanted[target, j] = (gain > price) & allowed[j]
    return float(score)


@inlined
def among(members: Indices, k: int, node: int) -> bool:
    found = False
    for a in range(k):
        found |= members[a] == node
    return found


@inner
def _slide(
    own: Regression, other: Regression, search: Orders, node: int, end: int, keep: bool
) -> int:
    """Move a node towards the place `end`, noting each place's total; returns the last place."""
    families, sizes, ranks, penalties = (
        search.families,
        search.sizes,
        search.ranks,
        search.penalties,
    )
    start = place = int(ranks[node])
    way, others, score, best = 1 if end > start else -1, 0.0, search.scores[node], 0.0
    regress(own, node, families[node], sizes[node])
    while place != end:
        passed = search.order[place + way]
        if search.precedes[passed, node] if way > 0 else search.precedes[node, passed]:
            break
        place += way
        ranks[node], k = place + way / 2, own.members[-1]
        if way > 0:
            affected = among(families[passed], sizes[passed], node)
            left = own.partial[1, node]
            gain = gain_of(own.partial[0, passed], own.partial[1, passed], left, search.n)
            changes = k + 1 < len(penalties) and (
                gain + search.bonuses[passed] > penalties[k + 1] - penalties[k]
            )
        else:
            affected, changes = search.wanted[passed, node], among(own.members, k, passed)
        if affected:
            regress(other, passed, families[passed], sizes[passed])
            others -= search.scores[passed]
            others += _refit(other, search, passed, keep)
        if changes:
            score = _refit(own, search, node, False)
        search.totals[place] = total = others + score - search.scores[node]
        best = max(best, total)
        if total < best - _HOPELESS * penalties[1] and not keep:
            break
    if keep:
        _refit(own, search, node, True)
        for moved in range(start, place, way):
            search.order[moved] = search.order[moved + way]
            ranks[search.order[moved]] = moved
        search.order[place], start = node, place
    ranks[node] = start
    return place


@lean_kernel
def reinsert_all(
    own: Regression,
    other: Regression,
    search: Orders,
    temperature: float,
    state: NDArray[np.uint64],
) -> None:
    """One pass: bring every family up to date, then draw a new place for each variable."""
    p, totals = len(search.order), search.totals
    for node in range(p):
        regress(own, node, search.families[node], search.sizes[node])
        _refit(own, search, node, True)
    for node in range(p):
        start = int(search.ranks[node])
        totals[start] = 0.0
        first = _slide(own, other, search, node, 0, False)
        last = _slide(own, other, search, node, p - 1, False)
        best, mass, chosen, level, weight = 0.0, 0.0, start, np.inf, 0.0
        for place in range(first, last + 1):
            best = max(best, totals[place])
        for place in range(first, last + 1):
            if totals[place] != level:
                level, weight = totals[place], np.exp((totals[place] - best) / temperature)
            mass += weight
            if uniform(state) * mass < weight:
                chosen = place
        if chosen != start:
            _slide(own, other, search, node, chosen, True)
