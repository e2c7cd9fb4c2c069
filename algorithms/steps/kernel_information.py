"""Choosing the next variable by Bach and Jordan's (2002) kernel generalised variance, in low rank.

A Gaussian kernel is the overlap of two Gaussian bumps, so bumps on a grid are features whose
inner products give the kernel matrix to 1e-3. Some 20 of them replace n × n matrices.
"""

import math

import numpy as np

from ..arrays import Floats, Indices, Mask, Singles
from ..kernels.graphs import neighbour_lists
from ..kernels.jit import inner, kernel
from ..kernels.lanes import WIDTH, dot, exp2, load, splat, store, total
from ..kernels.regression import TINY, extend_factor, solve_lower, solve_upper
from .order import Residuals, correlation_of

_SPACING = 0.8  # of the grid, in kernel widths
_REACH = 2  # the bumps that count on each side of the two around a value
_HEIGHT = float(np.sqrt(_SPACING * np.sqrt(2 / np.pi)))
# The product of two bumps is a bump at their midpoint, whose height falls with their distance.
_OVERLAPS = np.exp(-((_SPACING * np.arange(7)) ** 2 - _SPACING**2 * (np.arange(7) % 2)) / 2)
_FAR = 1e9  # padding lies out here, where every bump is zero
_MOST_SPREAD = 8.0  # a standard deviation, in kernel widths; it bounds the number of bumps


class MostIndependent:
    """Picks the variable that shares the least information with its neighbours' residuals.

    It works in the units of `scales`, the columns' standard deviations, unless `standardise` gives
    every residual variance one.
    """

    def __init__(self, linked: Mask, scales: Floats, standardise: bool = False) -> None:
        self._standardise = standardise
        # The kernel's width is fixed, so in other units it would see all values as alike, or none.
        self._scales = scales if 1 / 4 < scales.min() < 4 else scales / scales.min()
        self._starts, self._neighbours = neighbour_lists(linked)
        self._last = np.zeros(linked.shape)  # each pair's information, when it was last measured

    def __call__(self, residuals: Residuals, candidates: Mask) -> int:
        rows, spreads, best = residuals.rows, residuals.spreads * self._scales, np.inf
        means = np.full(len(rows), np.inf)
        # The likeliest winner first, and each one's worst neighbour first, to meet the bound early.
        for j in (self._last @ residuals.remaining).argsort():
            if candidates[j]:
                around = self._neighbours[self._starts[j] : self._starts[j + 1]]
                around = around[residuals.remaining[around]]
                around = around[np.argsort(-self._last[j, around])]
                means[j] = mean_information(
                    rows, spreads, j, around, best, self._standardise, self._last[j]
                )
                best = min(best, means[j])
        tied = candidates & (means == best)
        return int(np.where(tied, residuals.entropies, np.inf).argmin())


@kernel
def mean_information(
    rows: Floats,
    spreads: Floats,
    j: int,
    around: Indices,
    bound: float,
    standardise: bool,
    each: Floats,
) -> float:
    """The mean information between j and the residuals on it; infinite once it must pass bound."""
    n = rows.shape[1]
    kappa, width = (2e-2, 1.0) if n < 1000 else (2e-3, 0.5)  # as in the code of Shimizu et al.
    ridge = n * kappa
    values = np.full((1, -(-n // WIDTH) * WIDTH), _FAR, np.float32)
    scale = min((1.0 if standardise else spreads[j]) / width, _MOST_SPREAD)
    for sample in range(n):
        values[0, sample] = rows[j, sample] * scale
    own = _smoother(_features(values, n), n, ridge)
    information = 0.0
    for i in around:
        r = correlation_of(rows, i, j)
        left = np.sqrt(max(1 - r * r, TINY))
        scale = min((1.0 if standardise else spreads[i] * left) / width, _MOST_SPREAD) / left
        for sample in range(n):
            values[0, sample] = (rows[i, sample] - r * rows[j, sample]) * scale
        each[i] = _information(own, _features(values, n), n, ridge)
        information += each[i] / len(around)
        if information > bound:
            return np.inf
    return information


@kernel
def _features(values: Singles, n: int) -> Singles:
    """A row for each bump near a value. The gap before an outlier gets none."""
    half = int(_MOST_SPREAD * np.sqrt(n) / _SPACING) + 1  # no value is √n deviations from the mean
    first = -(half + _REACH) * _SPACING
    needed = np.zeros(2 * (half + _REACH + 1), np.bool_)
    for sample in range(n):
        needed[min(max(int(values[0, sample] * (1 / _SPACING) + half), 0), 2 * half)] = True
    count, centres, until = 0, np.empty(len(needed)), -1
    for bump in range(len(needed)):
        if needed[bump]:
            until = bump + 2 * _REACH + 1
        if bump <= until:
            centres[count] = first + bump * _SPACING
            count += 1
    features = np.empty((count, values.shape[1]), np.float32)
    for bump in range(count):
        for start in range(0, values.shape[1], WIDTH):
            distance = load(values, 0, start) - centres[bump]
            store(features, bump, start, exp2(distance * distance * -np.log2(math.e)) * _HEIGHT)
    return features


@inner
def _fill_gram(features: Singles, n: int, means: Floats, gram: Floats) -> None:
    """The features' means, and their inner products once those are subtracted."""
    for a in range(len(features)):
        sums = splat(0.0)
        for start in range(0, features.shape[1], WIDTH):
            sums += load(features, a, start)
        means[a] = total(sums) / n
        for b in range(a, -1, -1):
            overlap = 0.0
            if a - b < 2:
                overlap = dot(features, a, features, b)
            elif a - b < len(_OVERLAPS):
                high, low = (a + b + 1) // 2, (a + b) // 2
                overlap = (gram[high, low] + n * means[high] * means[low]) * _OVERLAPS[a - b]
            gram[a, b] = gram[b, a] = overlap - n * means[a] * means[b]


@kernel
def _smoother(features: Singles, n: int, ridge: float) -> Singles:
    """Rows F with FᵀF = (K / (K + ridge))² for the centred K, less what the ridge silences."""
    means, gram = np.empty(len(features)), np.empty((len(features), len(features)))
    _fill_gram(features, n, means, gram)
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    first = 0
    while first < len(gram) - 1 and eigenvalues[first] < 1e-2 * ridge:  # the authors' cut
        first += 1
    smoother = np.zeros((len(gram) - first, features.shape[1]), np.float32)
    for a in range(first, len(gram)):
        for b in range(len(gram)):
            weight = eigenvectors[b, a] * np.sqrt(abs(eigenvalues[a])) / (eigenvalues[a] + ridge)
            for start in range(0, features.shape[1], WIDTH):
                term = (load(features, b, start) - means[b]) * weight
                store(smoother, a - first, start, load(smoother, a - first, start) + term)
    return smoother


@kernel
def _information(own: Singles, features: Singles, n: int, ridge: float) -> float:
    """-½ log det(I - C (T⁻¹ - ridge·T⁻²) Cᵀ), with C = own·featuresᵀ and T = Gram + ridge."""
    rank, count = len(own), len(features)
    factor = np.empty((count, count))
    _fill_gram(features, n, np.empty(count), factor)
    for a in range(count):
        factor[a, a] += ridge
        extend_factor(factor, a)
    half, whole, rest = np.empty((rank, count)), np.empty((rank, count)), np.empty((rank, rank))
    determinant = 1.0
    for a in range(rank):
        for b in range(count):
            half[a, b] = dot(own, a, features, b)  # own is centred, so features need not be
        solve_lower(factor, count, half[a])
        for b in range(count):
            whole[a, b] = half[a, b]
        solve_upper(factor, count, whole[a])
        for c in range(a + 1):
            value = 1.0 if a == c else 0.0
            for b in range(count):
                value -= half[a, b] * half[c, b] - ridge * whole[a, b] * whole[c, b]
            rest[a, c] = value
        determinant *= extend_factor(rest, a)
    return float(-0.5 * np.log(determinant))
