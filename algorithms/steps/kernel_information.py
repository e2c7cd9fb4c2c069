"""Choosing the next variable by kernel mutual information (Bach and Jordan 2002), in low rank.

A Gaussian kernel is the overlap of two Gaussian bumps, so bumps on a grid are features whose
inner products give the kernel matrix to 1e-4. Some 15 of them replace n × n matrices.
"""

import math

import numpy as np

from ..arrays import Floats, Indices, Mask, Singles
from ..kernels.graphs import neighbour_lists
from ..kernels.jit import inner, kernel
from ..kernels.lanes import WIDTH, dot, exp2, load, store
from ..kernels.regression import TINY, extend_factor, solve_lower, solve_upper
from .order import Residuals, correlation_of

_SPACING = 0.7  # of the grid, in kernel widths
_REACH = 2.1  # of a bump, beyond which its square no longer counts
_HEIGHT = float(np.sqrt(_SPACING * np.sqrt(2 / np.pi)))
_FAR = 1e6  # padding lies out here, where every bump is zero


class MostIndependent:
    """Picks the variable that shares the least information with its neighbours' residuals.

    Unless `standardise` is set, a residual with little variance left looks independent of all.
    """

    def __init__(self, linked: Mask, standardise: bool = True) -> None:
        self._standardise = standardise
        self._starts, self._neighbours = neighbour_lists(linked)
        self._means = np.zeros(len(linked))

    def __call__(self, residuals: Residuals, candidates: Mask) -> int:
        best = np.inf
        for j in self._means.argsort():  # last round's best first, to lower the bound early
            if candidates[j]:
                around = self._neighbours[self._starts[j] : self._starts[j + 1]]
                around = around[residuals.remaining[around]]
                self._means[j] = mean_information(
                    residuals.rows, residuals.spreads, j, around, best, self._standardise
                )
                best = min(best, self._means[j])
        tied = candidates & (self._means == best)
        return int(np.where(tied, residuals.entropies, np.inf).argmin())


@kernel
def mean_information(
    rows: Floats, spreads: Floats, j: int, around: Indices, bound: float, standardise: bool
) -> float:
    """The mean information between j and the residuals on it; infinite once it must pass bound."""
    n = rows.shape[1]
    kappa, width = (2e-3, 0.5) if n > 1000 else (2e-2, 1.0)  # as in Shimizu et al. 2011
    ridge = n * kappa / 2
    values = np.full((1, -(-n // WIDTH) * WIDTH), _FAR, np.float32)
    for sample in range(n):
        values[0, sample] = rows[j, sample] * (1 if standardise else spreads[j]) / width
    own = _smoother(_features(values, n), ridge)
    information = 0.0
    for i in around:
        r = correlation_of(rows, i, j)
        scale = (1 / np.sqrt(max(1 - r * r, TINY)) if standardise else spreads[i]) / width
        for sample in range(n):
            values[0, sample] = (rows[i, sample] - r * rows[j, sample]) * scale
        information += _information(own, _features(values, n), ridge) / len(around)
        if information > bound:
            return np.inf
    return information


@kernel
def _features(values: Singles, n: int) -> Singles:
    lowest = highest = values[0, 0]
    for sample in range(n):
        lowest, highest = min(lowest, values[0, sample]), max(highest, values[0, sample])
    first = lowest - _REACH
    count = int((highest - first + _REACH) / _SPACING) + 1
    features = np.empty((count, values.shape[1]), np.float32)
    for bump in range(count):
        for start in range(0, values.shape[1], WIDTH):
            distance = load(values, 0, start) - (first + bump * _SPACING)
            store(features, bump, start, exp2(distance * distance * -np.log2(math.e)) * _HEIGHT)
    return features


@inner
def _fill_gram(features: Singles, gram: Floats) -> None:
    for a in range(len(features)):
        for b in range(max(a - 7, 0), a + 1):  # bumps further apart do not overlap
            gram[a, b] = gram[b, a] = dot(features, a, features, b)


@kernel
def _smoother(features: Singles, ridge: float) -> Singles:
    """Rows F with FᵀF = (K / (K + ridge))², less the directions that the ridge silences."""
    gram = np.zeros((len(features), len(features)))
    _fill_gram(features, gram)
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    first = 0
    while eigenvalues[first] < 3e-3 * ridge:
        first += 1
    smoother = np.zeros((len(gram) - first, features.shape[1]), np.float32)
    for a in range(first, len(gram)):
        for b in range(len(gram)):
            weight = eigenvectors[b, a] * np.sqrt(eigenvalues[a]) / (eigenvalues[a] + ridge)
            for start in range(0, features.shape[1], WIDTH):
                term = load(features, b, start) * weight
                store(smoother, a - first, start, load(smoother, a - first, start) + term)
    return smoother


@kernel
def _information(own: Singles, features: Singles, ridge: float) -> float:
    """-½ log det(I - C (T⁻¹ - ridge·T⁻²) Cᵀ), with C = own·featuresᵀ and T = Gram + ridge."""
    rank, count = len(own), len(features)
    factor = np.zeros((count, count))
    _fill_gram(features, factor)
    for a in range(count):
        factor[a, a] += ridge
        extend_factor(factor, a)
    half, whole, rest = np.empty((rank, count)), np.empty((rank, count)), np.empty((rank, rank))
    determinant = 1.0
    for a in range(rank):
        for b in range(count):
            half[a, b] = dot(own, a, features, b)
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
