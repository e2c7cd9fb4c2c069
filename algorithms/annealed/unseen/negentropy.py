"""How far from Gaussian the best estimates of a linear model's sources are, in nats a row.

Where there are as many sources as variables, their sum is what the log-likelihood has beyond its
Gaussian part. With more sources, it is the first term of that.
"""

import numpy as np

from ...arrays import Floats, Mask, Singles
from ...kernels.jit import lean_kernel
from ...kernels.lanes import WIDTH, load, padded, root, splat, store, total

_MOST_ROWS = 5000  # that are looked at
_FAR = 5.0  # deviations. The approximation overrates a spike, so rows with such a cell are left out


def _contrasts() -> tuple[float, float, float]:
    """For Gaussian y: the mean of √(1 + y²), and the nats in the square of a departure from it
    and from that of y / √(1 + y²) (Hyvärinen 1998)."""
    y, mass = np.polynomial.hermite_e.hermegauss(60)
    mass, even = mass / mass.sum(), np.sqrt(1 + y * y)
    basis = np.array([y**0, y, (y * y - 1) / np.sqrt(2)])
    first, second = (mass @ g**2 - np.sum((basis @ (mass * g)) ** 2) for g in (even, y / even))
    return float(mass @ even), 0.5 / first, 0.5 / second


_EVEN_MEAN, _EVEN_NATS, _ODD_NATS = _contrasts()


@lean_kernel
def _negentropies(rows: Singles, n: int, result: Floats, differentiate: bool) -> None:
    """Of standardised rows, which may give way to the slopes in each of their values."""
    for row in range(len(rows)):
        evens, odds = splat(0.0), splat(0.0)
        for start in range(0, rows.shape[1], WIDTH):
            y = load(rows, row, start)
            length = root(y * y + 1)
            evens += length - 1
            odds += y / length
        even, odd = total(evens) / n + 1 - _EVEN_MEAN, total(odds) / n
        result[row] = _EVEN_NATS * even * even + _ODD_NATS * odd * odd
        even, odd = 2 * _EVEN_NATS * even / n, 2 * _ODD_NATS * odd / n
        for start in range(0, rows.shape[1] * differentiate, WIDTH):
            y = load(rows, row, start)
            inverse = 1 / root(y * y + 1)
            store(rows, row, start, inverse * (y * even + inverse * inverse * odd))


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
        sources, _, shares = self._sources(noises, loadings[:, loadings.any(axis=0)], counted)
        nats = np.empty(len(sources))
        _negentropies(sources.astype(np.float32) @ self._rows, self._n, nats, False)
        return float(shares @ nats)

    def slopes(self, noises: Floats, loadings: Floats, counted: Mask) -> tuple[Floats, Floats]:
        """In `noises` and in `loadings`, with each source's share held as it is."""
        sources, scales, shares = self._sources(noises, loadings, counted)
        estimates = sources.astype(np.float32) @ self._rows
        _negentropies(estimates, self._n, np.empty(len(sources)), True)
        slopes = (estimates @ self._rows.T).astype(float)
        slopes -= sources @ self._gram * (slopes * sources).sum(axis=1, keepdims=True)
        slopes *= (scales * shares)[:, None]
        of_causes = slopes[len(noises) :]
        return slopes[: len(noises)] + loadings @ of_causes, noises @ of_causes.T

    def _sources(
        self, noises: Floats, loadings: Floats, counted: Mask
    ) -> tuple[Floats, Floats, Floats]:
        """Each source's weights for a variance of 1, the factor to those, and its share."""
        sources, p = np.concatenate([noises, loadings.T @ noises]), len(noises)
        covariance = sources @ self._gram @ sources.T
        scales = 1 / np.sqrt(abs(covariance.diagonal()) + 1e-12)
        # A cause that is hardly there tells nothing, and estimates that are alike tell the same.
        present = np.minimum(3 * covariance.diagonal(), 1)
        present[:p] = 1
        alike = np.square(np.square(covariance * scales * scales[:, None]))
        shares = present / (alike @ present + 1e-12)
        shares[:p] *= counted
        shares[p:] *= (counted @ loadings**2 / (np.square(loadings).sum(axis=0) + 1e-12)) ** 4
        return sources * scales[:, None], scales, shares
