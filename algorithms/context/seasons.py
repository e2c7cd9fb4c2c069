"""A trend and waves that the calendar drives. They would link any two columns that follow them."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import next_fast_len, rfft
from scipy.ndimage import uniform_filter1d
from scipy.optimize import minimize_scalar

from ..arrays import Floats, Indices, Mask
from .regression import standardised, tamed
from .timeline import Timeline, unit_means

_OWN_LAGS = 2  # a wave must add to what a column's own past foretells
_TREND_GAIN = 10.0  # above what random walks reach by chance
_ODDS = 5.0  # the log odds against a season
_MOST_WAVES = 24
_MOST_HARMONICS = 12
_SEARCHED_CELLS = 500_000
_BACKGROUND = 101  # frequencies over which the spectrum of a mere memory is level


@dataclass(frozen=True)
class Seasons:
    values: Floats  # the columns without them
    periods: list[float]  # in steps of time
    has_trend: bool


def without_seasons(X: Floats, line: Timeline) -> Seasons:
    """A column that follows none of them stays as it is, with its scale and its ties."""
    n, m = X.shape
    if len(now := line.following(_OWN_LAGS)) < 10:
        return Seasons(X, [], False)
    tame = tamed(X)
    tame -= unit_means(tame, line.units)
    now = np.sort(np.random.default_rng(0).permutation(now)[: max(_SEARCHED_CELLS // m, 500)])
    search = _Search(standardised(tame)[0], now, line)
    has_trend = search.take(0, _TREND_GAIN)
    periods, most = [], min(_MOST_WAVES, n // 20)
    while len(search.frequencies) < most:
        frequency, background = search.peak()
        if not search.take(frequency, background * (np.log(len(now) * m) + _ODDS)):
            break
        periods.append(1 / frequency)
        # Once a period is known, the finer shape of its wave needs less evidence.
        for harmonic in range(2, min(int(0.501 / frequency), _MOST_HARMONICS) + 1):
            if len(search.frequencies) < most:
                search.take(harmonic * frequency, np.log(20 * m * _MOST_HARMONICS))
        has_trend = has_trend or search.take(0, _TREND_GAIN)
    if not search.frequencies:
        return Seasons(X, [], False)

    terms = np.hstack([_terms(frequency, line.steps) for frequency in search.frequencies])
    terms -= terms.mean(axis=0)
    within = terms - unit_means(terms, line.units)
    X, whole = X.copy(), within.T @ within
    for column in np.flatnonzero(search.followers):
        gaps = np.isnan(X[:, column])
        products = within.T @ np.nan_to_num(tame[:, column])
        weights = np.linalg.lstsq(whole - within[gaps].T @ within[gaps], products, 1e-9)[0]
        left = X[:, column] - terms @ weights
        if np.nanstd(left) > 1e-3 * np.nanstd(X[:, column]):  # or nothing of its own would be left
            X[:, column] = left
    return Seasons(X, [period for period in periods if 2 * period < line.steps.max()], has_trend)


def _terms(frequency: float, steps: Indices) -> Floats:
    """The frequency 0 stands for the trend."""
    if not frequency:
        return steps[:, None] / (steps.max() + 1)  # type: ignore[no-any-return]
    angles = 2 * np.pi * frequency * steps
    return np.column_stack([np.sin(angles), np.cos(angles)])


class _Search:
    """Each column's regression on its own past and on the terms that were taken so far."""

    def __init__(self, Z: Floats, now: Indices, line: Timeline) -> None:
        self.steps, self.units = line.steps[now], line.units[now]
        windows = [Z[now - lag] for lag in range(_OWN_LAGS, -1, -1)]
        self.left = np.stack([(x - unit_means(x, self.units)).T for x in windows], axis=1)
        self.grams = self.left @ self.left.mT + 1e-9 * len(now) * np.eye(_OWN_LAGS + 1)
        self.basis = np.empty((len(now), 0))
        self.frequencies: list[float] = []
        self.followers: Mask = np.zeros(Z.shape[1], bool)

    def take(self, frequency: float, price: float) -> bool:
        """Add a wave if it raises the log-likelihood of any column by `price`."""
        gains, terms, parts = self._tried(frequency)
        if taken := bool(gains.max() > price):
            self.left -= parts @ terms.T
            self.grams -= parts @ parts.mT
            self.basis = np.hstack([self.basis, terms])
            self.frequencies.append(frequency)
            self.followers |= gains > terms.shape[1] * np.log(len(terms)) / 4
        return taken

    def peak(self) -> tuple[float, float]:
        """The frequency that stands out most, and by how much the spectrum around it is raised."""
        noises = (np.linalg.inv(np.linalg.cholesky(self.grams))[:, -1:] @ self.left)[:, 0]
        size = next_fast_len(2 * int(self.steps.max()) + 2, real=True)
        best = (0.0, 2, 1.0)
        for noise in noises:
            power = abs(rfft(np.bincount(self.steps, noise, size))) ** 2
            around = uniform_filter1d(np.minimum(power, 6), _BACKGROUND).clip(1)
            at = 2 + int((power / around)[2:].argmax()) if len(power) > 2 else 1
            best = max(best, (power[at] / around[at], at, around[at]))
        found = minimize_scalar(
            lambda at: -self._tried(at / size)[0].sum(),
            bounds=(best[1] - 1, min(best[1] + 1, size / 2)),
            options={"xatol": 2e-3},
        )
        # A period of whole steps is likelier than one beside it.
        whole = 1 / max(round(size / found.x), 2)
        is_whole = self._tried(whole)[0].sum() > -0.98 * found.fun - 3
        return whole if is_whole else found.x / size, best[2]

    def _tried(self, frequency: float) -> tuple[Floats, Floats, Floats]:
        terms = _terms(frequency, self.steps)
        terms -= unit_means(terms, self.units)
        terms -= self.basis @ (self.basis.T @ terms)
        squares, vectors = np.linalg.eigh(terms.T @ terms)
        kept = squares > 1e-8 * len(terms)
        terms = terms @ (vectors[:, kept] / np.sqrt(squares[kept]))
        parts = self.left @ terms
        before, after = np.linalg.cholesky([self.grams, self.grams - parts @ parts.mT])[..., -1, -1]
        return len(terms) * np.log(before / after), terms, parts
