"""Finding each variable's neighbours by d-separation, with Fisher-z tests."""

from math import comb
from typing import Literal

import numpy as np
from scipy.special import ndtri

from ..arrays import Floats, Indices, Mask
from ..data import Data
from ..kernels.graphs import neighbour_lists
from ..kernels.jit import inlined, inner, lean_kernel
from ..kernels.regression import TINY, stepwise_for_each
from .progress import tracked

Search = Literal["blanket", "pc"]

# These two bound the work on hubs and dense graphs, where subsets grow exponentially.
MAX_DEPTH = 8
MAX_TESTS = 2_000  # per ordered pair and depth; the most correlated neighbours are tried


def find_skeleton(data: Data, search: Search, alpha: float, progress: bool = False) -> Mask:
    """A symmetric matrix of the pairs that no tested set of neighbours separates.

    "pc" is PC-stable (Colombo and Maathuis 2014). "blanket" finds the Markov blankets first and
    tests a pair on subsets of the smaller one (Margaritis and Thrun 1999), which spares true
    edges many tests.
    """
    correlated = data.correlation**2 > _critical_r2(data.n, alpha, 0)
    np.fill_diagonal(correlated, False)
    linked = correlated if search == "pc" else _blankets(data, alpha, progress)
    starts, neighbours = _strongest_first(linked, data.correlation)
    linked &= correlated
    for depth in tracked(range(1, min(MAX_DEPTH, data.n - 4) + 1), "Separating", progress):
        if search == "pc" and depth > 1:
            starts, neighbours = _strongest_first(linked, data.correlation)
        most = np.diff(starts).max()
        if most <= depth:
            break
        pool = depth
        while pool < most and comb(pool + 1, depth) <= MAX_TESTS:
            pool += 1
        critical = float(_critical_r2(data.n, alpha, depth))
        tables = np.empty((depth, pool + 2, pool + 2))
        _separate(
            data.correlation, linked, starts, neighbours, search == "pc", critical, tables,
            np.empty(pool + 2, np.int64), np.empty(depth, np.int64),
        )  # fmt: skip
    return linked


def _strongest_first(linked: Mask, correlation: Floats) -> tuple[Indices, Indices]:
    starts, neighbours = neighbour_lists(linked)
    owners = np.repeat(np.arange(len(linked)), np.diff(starts))
    return starts, neighbours[np.lexsort((-abs(correlation[owners, neighbours]), owners))]


def _critical_r2(n: int, alpha: float, given: int | Indices) -> Floats:
    """The squared partial correlation at which Fisher's z test rejects independence."""
    critical: Floats = np.tanh(-ndtri(alpha / 2) / np.sqrt(n - given - 3)) ** 2
    return critical


def _blankets(data: Data, alpha: float, progress: bool) -> Mask:
    # Each step picks the best of p variables, so its test is corrected for that choice.
    sizes = np.arange(min(data.n // 3, data.p))
    thresholds = _critical_r2(data.n, alpha / data.p, sizes)
    nodes = tracked(range(data.p), "Finding neighbours", progress)
    anyone = np.ones((data.p, data.p), bool)
    linked = stepwise_for_each(data.correlation, nodes, anyone, thresholds)
    return linked | linked.T


@lean_kernel
def _separate(
    correlation: Floats,
    linked: Mask,
    starts: Indices,
    neighbours: Indices,
    both_ends: bool,
    critical: float,
    tables: Floats,
    members: Indices,
    picks: Indices,
) -> None:
    """Unlink each pair that len(picks) neighbours of an end (or of the smaller end) separate."""
    depth = len(picks)
    for i in range(len(linked)):
        degree = starts[i + 1] - starts[i]
        size = min(degree + 1, len(members))
        for at in range(starts[i], starts[i + 1]):
            j = neighbours[at]
            larger_end = not both_ends and degree > starts[j + 1] - starts[j]
            if not linked[i, j] or larger_end or degree <= depth:
                continue
            members[0], members[1] = i, j
            for a in range(size - 2):  # the strongest last, where the search starts
                other = starts[i] + a
                members[size - 1 - a] = neighbours[other + (other >= at)]
            for a in range(size):
                for b in range(a if depth > 1 else min(a, 2)):
                    tables[0, a, b] = correlation[members[a], members[b]]
                tables[0, a, a] = 1.0
            if _separable(tables, size, picks, critical):
                linked[i, j] = linked[j, i] = False


@inner
def _separable(tables: Floats, size: int, picks: Indices, critical: float) -> bool:
    """Whether some len(picks) of the variables from 2 on separate variables 0 and 1.

    Subsets are visited depth first, with falling picks. tables[level] is the lower triangle of
    the covariance matrix given picks[:level], so that a subset costs only a few operations.
    """
    last, level = len(picks) - 1, 0
    picks[0] = size
    while level >= 0:
        if level == last:
            if _one_separates(tables[level], picks[level], critical):
                return True
            level -= 1
        elif picks[level] - 3 < last - level:
            level -= 1
        else:
            picks[level] = picks[level + 1] = pick = picks[level] - 1
            table, given = tables[level], tables[level + 1]
            inverse = 1 / max(table[pick, pick], TINY)
            level += 1
            for a in range(pick):
                slope = table[pick, a] * inverse
                for b in range(a if level < last else min(a, 2)):
                    given[a, b] = table[a, b] - slope * table[pick, b]
                given[a, a] = table[a, a] - slope * table[pick, a]
    return False


@inlined
def _one_separates(table: Floats, size: int, critical: float) -> bool:
    for a in range(2, size):
        inverse = 1 / max(table[a, a], TINY)
        first = max(table[0, 0] - table[a, 0] ** 2 * inverse, TINY)
        second = max(table[1, 1] - table[a, 1] ** 2 * inverse, TINY)
        if (table[1, 0] - table[a, 0] * table[a, 1] * inverse) ** 2 <= critical * first * second:
            return True
    return False
