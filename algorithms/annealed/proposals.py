"""Proposals for the walk over graphs, each with the Hastings ratio that balances it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices, Mask
from ..kernels.jit import inlined, inner, lean_kernel
from ..kernels.regression import TINY, Regression, factorise, gain_of, inverse_diagonal, regress
from .order_search import among, uniform

IMPOSSIBLE = -np.inf
MAX_PARENTS = 200
CANDIDATES = 128  # places in a variable's list of likely parents
_BLIND = 0.125  # the share of new parents drawn without regard to that list
_USEFUL = 0.6  # the list's share for what would improve the fit; the rest resembles the variable

_ADD, _SWAP, _DROP, _REVERSE = 0.3, 0.2, 0.22, 0.28  # the moves' shares
# By number of parents: the chance of dropping a given one, over the chance of trying to add.
_LOG_DROPS = np.log(_DROP / _ADD / np.arange(MAX_PARENTS + 1).clip(1))
REVERSAL = np.dtype(
    [("key", np.int64)]
    + [(name, np.float32) for name in ("was_cause", "was_effect", "to_cause", "to_effect")]
)


class Chain(NamedTuple):
    """One graph on its walk, laid out as a `ParentLists`."""

    families: Indices
    sizes: Indices
    out_degrees: Indices
    scores: Floats  # each family's Gaussian and exact score, then the two proposed families'
    random: NDArray[np.uint64]
    proposed: Indices  # two families, and a spare row
    proposed_sizes: Indices
    candidates: NDArray[np.int16]  # [i] names likely parents of i, each as often as it deserves
    listed_for: Indices  # the key of the family for which each list was made


class Tempered(NamedTuple):
    """The distribution that a chain aims at, and where it looks."""

    beta: float  # the inverse temperature, which multiplies the log-likelihood
    penalties: Floats  # by number of parents; its length caps them
    bonuses: Floats  # [hidden, number of children], for one more child
    observed: int  # the variables that are not hidden
    allowed: Mask
    required: Mask
    log_chances: Floats  # of drawing a parent, by how often it is listed
    nodes: Indices  # the children to draw from, some more than once
    log_visits: Floats  # how often each is among them


class Memory(NamedTuple):
    """What one thread remembers. A newer entry replaces an older one."""

    codes: Indices  # random bits for each variable in each role that it can play in a key
    scores: NDArray[Any]  # a table of Gaussian scores, and one of exact scores
    reversals: NDArray[Any]
    marks: Indices  # for the search for cycles


def log_chances(p: int) -> Floats:
    return np.log(_BLIND / p + (1 - _BLIND) * np.arange(CANDIDATES + 1) / CANDIDATES)


@inlined
def family_key(codes: Indices, family: Indices, k: int) -> int:
    """A family is k parents in rising order, then their child."""
    key = codes[1, family[k]]
    for a in range(k):
        key ^= codes[0, family[a]]
    return key  # type: ignore[no-any-return]


@lean_kernel
def list_candidates(
    chain: Chain, target: Tempered, codes: Indices, fit: Regression, owners: Indices, n: int
) -> None:
    """Renew the lists of the families that have changed. owners[t] is the variable of term t."""
    p, full = len(chain.sizes), 1 / (target.penalties[1] + 2)
    covariances, variances, useful = fit.partial[0], fit.partial[1], fit.partial[2]
    for child in range(p):
        if target.log_visits[child] == -np.inf:
            continue
        family, k, allowed = chain.families[child], chain.sizes[child], target.allowed[child]
        key = family_key(codes, family, k)
        if chain.listed_for[child] == key:
            continue
        chain.listed_for[child] = key
        regress(fit, child, family, k)
        left, alike = max(variances[child], TINY), variances
        for j in range(len(fit.gram)):
            useful[j] = min(gain_of(covariances[j], variances[j], left, n) * full, 1.0) ** 4
        for term in range(p, len(fit.gram)):
            useful[owners[term]] = max(useful[owners[term]], useful[term])
        for a in range(k):  # so that a parent, once dropped, can come back
            useful[family[a]] = 0.3
        useful_total = alike_total = 1e-300
        for j in range(p):
            useful[j] *= allowed[j]
            alike[j] = fit.gram[child, j] ** 6 * allowed[j]
            useful_total += useful[j]
            alike_total += alike[j]
        to_useful, to_alike = _USEFUL / useful_total, (1 - _USEFUL) / alike_total
        filled, share, next_place = 0, 0.0, uniform(chain.random) / CANDIDATES
        for j in range(p):
            share += useful[j] * to_useful + alike[j] * to_alike
            while filled < CANDIDATES and (share > next_place or j == p - 1):
                chain.candidates[child, filled] = j
                filled, next_place = filled + 1, next_place + 1 / CANDIDATES


@inlined
def _log_chance(chain: Chain, target: Tempered, child: int, parent: int) -> float:
    listed, count, wanted = chain.candidates[child], np.int16(0), np.int16(parent)
    for place in range(CANDIDATES):
        count = np.int16(count + np.int16(listed[place] == wanted))
    return float(target.log_chances[count])


@inlined
def _bonus(chain: Chain, target: Tempered, parent: int, change: int) -> float:
    """The change in the log prior when a parent gains a child, loses one, or neither."""
    degree = chain.out_degrees[parent] - (change < 0)
    return float(change * target.bonuses[int(parent >= target.observed), degree])


@inlined
def propose(
    chain: Chain, target: Tempered, memory: Memory, gram: Floats, n: int, factor: Floats
) -> tuple[int, float]:
    """Write new families to chain.proposed; return how many, and a log ratio.

    That is the Hastings ratio times the change in the prior on numbers of children.
    """
    child = target.nodes[int(uniform(chain.random) * len(target.nodes))]
    k, kind = chain.sizes[child], uniform(chain.random)
    old = new = -1
    if kind >= _ADD:
        if k == 0:
            return 0, IMPOSSIBLE
        old = chain.families[child, int(uniform(chain.random) * k)]
        if target.required[child, old]:
            return 0, IMPOSSIBLE
        if kind >= 1 - _REVERSE:
            return 2, _reverse(chain, target, memory, gram, n, factor, old, child)
    if kind < _ADD + _SWAP:
        if uniform(chain.random) < _BLIND:
            new = int(uniform(chain.random) * len(chain.sizes))
        else:
            new = chain.candidates[child, int(uniform(chain.random) * CANDIDATES)]
        if not target.allowed[child, new] or (old < 0 and k + 1 == len(target.penalties)):
            return 0, IMPOSSIBLE

    size, waiting = 0, new
    for a in range(k):
        parent = chain.families[child, a]
        if parent == new:
            return 0, IMPOSSIBLE
        if 0 <= waiting < parent:
            chain.proposed[0, size], waiting = waiting, -1
            size += 1
        if parent != old:
            chain.proposed[0, size] = parent
            size += 1
    if waiting >= 0:
        chain.proposed[0, size] = waiting
        size += 1
    chain.proposed[0, size], chain.proposed_sizes[0] = child, size

    log_ratio = _LOG_DROPS[size] if old < 0 else -_LOG_DROPS[k] if new < 0 else 0.0
    for parent, change in ((new, 1), (old, -1)):
        if parent >= 0:
            log_ratio += _bonus(chain, target, parent, change)
            log_ratio -= change * _log_chance(chain, target, child, parent)
    return 1, log_ratio


@inlined
def _odds(evidence: float, sharpness: float) -> float:
    """Rough odds of an edge: even where its evidence meets the penalty, and never extreme."""
    return max(0.5, min(2.0, evidence * sharpness)) ** 5


@inner
def _weigh_parent(factor: Floats, count: int, a: int, n: int, entry: Any) -> None:
    scratch = factor[len(factor) - 1]
    # Entries of the inverse, which give partial correlations too:
    # u is the parent, c the cause and e the effect.
    uu = inverse_diagonal(factor, count + 2, a, scratch)
    ee = 1 / factor[count + 1, count + 1] ** 2
    slope = factor[count + 1, count] / factor[count, count]
    cc_alone = 1 / factor[count, count] ** 2
    cc, ce = cc_alone + slope * slope * ee, -slope * ee
    ue = scratch[count + 1] / factor[count + 1, count + 1]
    uc_alone = scratch[count] / factor[count, count]
    uc = uc_alone - slope * ue
    entry["was_cause"] = gain_of(uc_alone, uu - ue * ue / ee, cc_alone, n)
    entry["was_effect"] = gain_of(ue, uu, ee, n)
    entry["to_cause"] = gain_of(uc, uu, cc, n)
    entry["to_effect"] = gain_of(ue - uc * ce / cc, uu - uc * uc / cc, ee - ce * ce / cc, n)


@inlined
def _reverse(
    chain: Chain,
    target: Tempered,
    memory: Memory,
    gram: Floats,
    n: int,
    factor: Floats,
    cause: int,
    effect: int,
) -> float:
    """Turn cause → effect round, and deal the other parents of both ends out again.

    Each goes to one end or to both, with the odds that partial correlations give it.
    """
    pool, most = chain.proposed[2], len(target.penalties) - 1
    if not target.allowed[cause, effect]:
        return IMPOSSIBLE
    count = a = b = 0
    p = len(chain.sizes)
    while a < chain.sizes[cause] or b < chain.sizes[effect]:
        left = chain.families[cause, a] if a < chain.sizes[cause] else p
        right = chain.families[effect, b] if b < chain.sizes[effect] else p
        a, b = a + (left <= right), b + (right <= left)
        if min(left, right) != cause:
            if count == most:
                return IMPOSSIBLE
            pool[count] = min(left, right)
            count += 1

    pool[count], pool[count + 1] = cause, effect
    sharpness, factored = target.beta / target.penalties[1], False
    key = family_key(memory.codes, pool, count + 1)
    ratio, causes, effects, placed = 1.0, 0, 0, False
    bonus = _bonus(chain, target, effect, 1) + _bonus(chain, target, cause, -1)
    for a in range(count):
        parent = pool[a]
        own_key = key ^ memory.codes[2, parent] ^ memory.codes[3, cause]
        entry = memory.reversals[own_key & (len(memory.reversals) - 1)]
        if entry["key"] != own_key:
            if not factored:
                factorise(gram, pool, count + 2, factor)
            _weigh_parent(factor, count, a, n, entry)
            entry["key"], factored = own_key, True
        was_cause = _odds(entry["was_cause"], sharpness)
        was_effect = _odds(entry["was_effect"], sharpness)
        to_cause = _odds(entry["to_cause"], sharpness)
        to_effect = _odds(entry["to_effect"], sharpness)

        ratio /= was_cause + was_effect + was_cause * was_effect
        of_cause = among(chain.families[cause], chain.sizes[cause], parent)
        of_effect = among(chain.families[effect], chain.sizes[effect], parent)
        ratio *= (was_cause if of_cause else 1.0) * (was_effect if of_effect else 1.0)
        odds = to_cause + to_effect + to_cause * to_effect
        ratio *= odds
        draw = uniform(chain.random) * odds
        for_cause, for_effect = draw >= to_effect, not to_effect <= draw < to_effect + to_cause
        for end, gets in ((cause, for_cause), (effect, for_effect)):
            if not target.allowed[end, parent] if gets else target.required[end, parent]:
                return IMPOSSIBLE
        bonus += _bonus(chain, target, parent, for_cause + for_effect - of_cause - of_effect)
        if not placed and effect < parent:
            chain.proposed[0, causes], placed = effect, True
            causes += 1
        if for_cause:
            chain.proposed[0, causes] = parent
            causes += 1
            ratio /= to_cause
        if for_effect:
            chain.proposed[1, effects] = parent
            effects += 1
            ratio /= to_effect
    if not placed:
        chain.proposed[0, causes] = effect
        causes += 1
    if causes > most:
        return IMPOSSIBLE
    chain.proposed[0, causes], chain.proposed[1, effects] = cause, effect
    chain.proposed_sizes[0], chain.proposed_sizes[1] = causes, effects
    visits = target.log_visits[cause] - target.log_visits[effect]
    return float(np.log(ratio * chain.sizes[effect] / causes) + visits + bonus)
