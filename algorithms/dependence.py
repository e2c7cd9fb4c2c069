"""Tests of whether a model's noises depend on their parents or on each other, in linear time.

Each is a correlation between polynomials of the two, after both are squashed to (−1, 1), so that no
outlier counts for much. Where the two are independent, each is a standard normal z.
"""

import numpy as np

from .arrays import Floats, Indices, Mask, Singles
from .scaling import inverse_or_zero, standardise

DEGREE = 3
_EDGES_AT_ONCE = 256


class Dependence:
    """Of variables × rows: centred `noises` and `values`, which have NaN for an unknown cell.

    A `discrete` variable's noise has mean 0 whatever its parents, and no more can be asked of it.
    """

    def __init__(self, noises: Singles, values: Singles, discrete: Mask) -> None:
        self.n = noises.shape[1]
        (self.of_noise, slopes), (self.of_value, _) = map(_polynomials, (noises, values))
        noises = np.nan_to_num(noises)
        outcomes = noises[discrete]
        outcomes *= abs(outcomes) / (1 + outcomes**2)
        self.of_noise[discrete], slopes[discrete] = 0, 0
        standardise(outcomes, outcomes != 0)
        self.of_noise[discrete, 0] = outcomes
        # An error in the weights shifts a noise along its parents, and that moves z too.
        shared = np.einsum("idt,it->id", self.of_noise, noises) / self.n
        variances = 1 + slopes * (slopes * noises.var(axis=1)[:, None] - 2 * shared)
        self._deviations = np.sqrt(variances.clip(1))

    def on_parents(self, children: Indices, parents: Indices, wary: bool = False) -> Floats:
        """z by edge, degree of the noise and degree of the parent.

        If `wary`, one that rests on a few rows is discounted, which keeps false alarms at their
        level where both are skewed.
        """
        z = np.zeros((len(children), DEGREE, DEGREE))
        for part in np.array_split(np.arange(len(z)), len(z) // _EDGES_AT_ONCE + 1):
            noises, values = self.of_noise[children[part]], self.of_value[parents[part]].mT
            variances = np.maximum(noises**2 @ values**2, self.n) if wary else self.n
            z[part] = noises @ values / np.sqrt(variances)
        z[:, :, 0] /= self._deviations[children]
        return z

    def freedom(self, children: Indices, parents: Indices) -> Indices:
        """How many of each edge's z there are: a variable of few values has fewer polynomials."""
        noises, values = (each.any(axis=2).sum(axis=1) for each in (self.of_noise, self.of_value))
        return noises[children] * values[parents]  # type: ignore[no-any-return]

    def on_each_other(self) -> tuple[Floats, Floats]:
        """χ² and its freedom for each pair of noises, without the z that the weights would move."""
        terms, present = self.of_noise, np.asarray(self.of_noise.any(axis=2))
        degrees = [(0, 0)] + [(a, b) for a in range(1, DEGREE) for b in range(1, DEGREE)]
        squares, freedom = np.zeros((2, len(terms), len(terms)))
        for a, b in degrees:
            squares += np.square(terms[:, a] @ terms[:, b].T) / self.n
            freedom += np.outer(present[:, a], present[:, b])
        return squares, freedom


def centred_ranks(columns: Floats) -> Floats:
    """Between -1/2 and 1/2, so that no outlier counts for much; 0 for a missing cell."""
    ranks = np.zeros(columns.shape[::-1])
    for ranked, column, known in zip(ranks, columns.T, ~np.isnan(columns.T), strict=True):
        _, which, counts = np.unique(column[known], return_inverse=True, return_counts=True)
        ranked[known] = (counts.cumsum() - counts / 2)[which] / len(which) - 0.5
    return ranks.T


def _polynomials(rows: Singles) -> tuple[Singles, Singles]:
    """variables × degrees × rows, orthonormal for each variable; and their mean slopes."""
    known = rows == rows
    rows, some = np.where(known, rows, 0), None if known.all() else known
    stretch = 1 / (2 * abs(rows).mean(axis=1, keepdims=True) + 1e-20)
    shrink = 1 / np.sqrt(1 + (rows * stretch) ** 2)
    squashed, slope = rows * stretch * shrink, stretch * shrink * shrink * shrink
    result = np.empty((len(rows), DEGREE, rows.shape[1]), np.float32)
    slopes = np.empty((len(rows), DEGREE), np.float32)
    for degree in range(DEGREE):
        result[:, degree] = squashed * result[:, degree - 1] if degree else squashed
        slopes[:, degree], slope = (degree + 1) * slope.mean(axis=1), slope * squashed
    for degree in range(DEGREE):
        for lower in range(degree):
            overlap = np.einsum("ij,ij->i", result[:, degree], result[:, lower]) / rows.shape[1]
            result[:, degree] -= overlap[:, None] * result[:, lower]
            slopes[:, degree] -= overlap * slopes[:, lower]
        slopes[:, degree] *= inverse_or_zero(standardise(result[:, degree], some)[1])
    return result, slopes
