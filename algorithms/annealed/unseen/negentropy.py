"""How far from Gaussian the best estimates of a linear model's sources are, in nats a row.

It is what the log-likelihood has beyond its Gaussian part, to second order in the means of an even
and an odd contrast (Hyvärinen 1998). With more sources than variables the estimates overlap, and
what they share counts once.
"""

from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss, hermevander
from scipy.special import factorial

from ...arrays import Floats, Mask, Singles
from ...kernels.jit import lean_kernel
from ...kernels.lanes import WIDTH, load, padded, root, splat, store, total

_MOST_ROWS = 5000  # that are looked at
_FAR = 5.0  # deviations. The approximation overrates a spike, so rows with such a cell are left out
_RIDGE = 0.05  # the second order is too rough to tell much from two estimates that are alike


def _contrasts() -> tuple[float, Floats]:
    """For Gaussian y: the mean of √(1 + y²); and for that and y / √(1 + y²), the variance in the
    Hermite polynomials of degrees 4, 6, 8 and 3, 5, 7."""
    y, mass = hermegauss(60)
    mass, even = mass / mass.sum(), np.sqrt(1 + y * y)
    variances = (mass * (even + y / even) @ hermevander(y, 8)) ** 2 / factorial(np.arange(9))
    return float(mass @ even), np.array([variances[4::2], variances[3::2]])


_EVEN_MEAN, _VARIANCES = _contrasts()


@lean_kernel
def _departures(rows: Singles, n: int, result: Floats) -> None:
    """Of both contrasts' means in standardised rows, from those of a Gaussian."""
    for row in range(len(rows)):
        evens, odds = splat(0.0), splat(0.0)
        for start in range(0, rows.shape[1], WIDTH):
            y = load(rows, row, start)
            length = root(y * y + 1)
            evens += length - 1
            odds += y / length
        # The mean is at most √2, unless rounding spoilt the row's scale.
        result[0, row] = min(total(evens) / n + 1, 2**0.5) - _EVEN_MEAN
        result[1, row] = total(odds) / n


@lean_kernel
def _differentiate(rows: Singles, weights: Floats) -> None:
    """Replace each value by the weighted sum of both contrasts' slopes at it."""
    for row in range(len(rows)):
        even, odd = weights[0, row], weights[1, row]
        for start in range(0, rows.shape[1], WIDTH):
            y = load(rows, row, start)
            inverse = 1 / root(y * y + 1)
            store(rows, row, start, inverse * (y * even + inverse * inverse * odd))


class _Sources(NamedTuple):
    weights: Floats  # on the columns, for a variance of 1
    scales: Floats  # the factors to those
    estimates: Singles
    departures: Floats  # contrasts × sources
    pulls: Floats  # the negentropy's slopes in those


class Negentropy:
    """`noises` takes the columns to the noises' estimates, and `loadings.T` those to the causes'.
    Only the noises that are `counted` add to the sum."""

    def __init__(self, columns: Floats) -> None:
        rows = columns[:, :: -(-columns.shape[1] // _MOST_ROWS)]
        sizes = abs(rows).max(axis=0)
        rows = rows[:, sizes <= max(_FAR, np.median(sizes))]
        rows = rows - rows.mean(axis=1, keepdims=True)
        self._rows, self._n = padded(rows), rows.shape[1]
        self._gram = rows @ rows.T / self._n

    def of(self, noises: Floats, loadings: Floats, counted: Mask) -> float:
        sources = self._sources(noises, loadings[:, loadings.any(axis=0)], counted)
        return float(np.vdot(sources.departures, sources.pulls) / 2)

    def slopes(self, noises: Floats, loadings: Floats, counted: Mask) -> tuple[Floats, Floats]:
        """In `noises` and in `loadings`, with the sources' overlaps held as they are."""
        weights, scales, estimates, _, pulls = self._sources(noises, loadings, counted)
        _differentiate(estimates, pulls / self._n)
        slopes = (estimates @ self._rows.T).astype(float)
        slopes -= weights @ self._gram * (slopes * weights).sum(axis=1, keepdims=True)
        slopes *= scales[:, None]
        of_causes = slopes[len(noises) :]
        return slopes[: len(noises)] + loadings @ of_causes, noises @ of_causes.T

    def _sources(self, noises: Floats, loadings: Floats, counted: Mask) -> _Sources:
        weights, p = np.concatenate([noises, loadings.T @ noises]), len(noises)
        covariance = weights @ self._gram @ weights.T
        scales = 1 / np.sqrt(abs(covariance.diagonal()) + 1e-12)
        weights *= scales[:, None]
        estimates, departures = weights.astype(np.float32) @ self._rows, np.empty((2, len(weights)))
        _departures(estimates, self._n, departures)

        # A cause tells nothing if it is hardly there, or acts on noises that are not counted.
        present = (3 * covariance.diagonal()).clip(0, 1)
        present[:p] = counted
        present[p:] *= (counted @ loadings**2 / (np.square(loadings).sum(axis=0) + 1e-12)) ** 4
        # The contrasts' covariances, by Mehler's formula.
        alike = (covariance * scales * scales[:, None]).clip(-1, 1)
        square, (low, middle, high) = alike * alike, _VARIANCES.T[..., None, None]
        overlaps = np.array([square, alike]) * square * (low + square * (middle + square * high))
        own = np.arange(len(weights))
        overlaps[:, own, own] = (low + middle + high)[:, 0] * (1 + _RIDGE) / (present + 1e-9)
        pulls = np.linalg.solve(overlaps, departures[..., None])[..., 0] * (1 + _RIDGE)
        return _Sources(weights, scales, estimates, departures, pulls)
