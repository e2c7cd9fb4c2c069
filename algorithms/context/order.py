"""Why rows resemble their neighbours: one comparison of three models, column by column.

A column may have been *sorted*, wholly or batch by batch. Its rows may be separate samples in
*blocks* of unknown length, such as households, that share a level. Or it is a *series*, which its
last few rows foretell. Each gain below is a log-likelihood ratio against independent rows.
"""

from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import ndtri

from ..arrays import Floats, Indices, Mask
from ..dependence import centred_ranks
from .regression import price_of, residuals_on, standardised, tamed
from .timeline import Timeline

TESTED_ROWS = 2_000
_LAGS = 3
_LEAST_ROWS = 12
# The log odds against a series, before the rows are seen.
_ODDS_DATED, _ODDS_UNDATED = 2.0, 7.0
# The chance that a level ends at a row, its share of the variance, and how much of it lasts a row.
_BLOCKS = list(product((0.5, 0.25, 0.08, 0.01), (0.1, 0.3, 0.6, 0.85, 0.97, 0.998), [1]))
_JUMPY_SERIES = list(product((0.02, 0.1), [0.999], (0.5, 0.7, 0.85, 0.93, 0.98, 0.995)))
_JUMPY_DISCOUNT = 0.9  # of its gain: roughly sorted runs also creep and then jump
_MOST_COMPARED = 20  # columns; those with the strongest memory
_SURELY_SORTED = 2.0  # a gain for each row; a sorted column is also very easy to foretell
_LONG_JUMP = 0.85  # of the way between any two rows; a series turns back in smaller steps
_MAX_DEGREE = 8
_LEAST_DRIFT = 0.3  # a weaker correlation with the row before misleads little


def has_memory(X: Floats, line: Timeline) -> bool:
    """Whether any column tells about any column's next rows. This is quick, and mostly false."""
    if len(line.following(1, TESTED_ROWS)) < _LEAST_ROWS:
        return False
    Z = standardised(tamed(X[:TESTED_ROWS], 0))[0].astype(np.float32)
    m, odds = Z.shape[1], _ODDS_DATED if line.dated else _ODDS_UNDATED
    for lag in range(1, _LAGS + 1):
        if n := len(now := line.following(lag, TESTED_ROWS)):
            gains = np.square(Z[now].T @ Z[now - lag]) / n
            own = gains.diagonal().max() - price_of(n, _LAGS * m)
            if max(own, gains.max() - price_of(n, _LAGS * m * m)) > 2 * odds:
                return True
    return False


def undated_order(X: Floats, line: Timeline) -> Literal["separate", "presumed", "series"]:
    """For rows with a memory. A series is only `presumed` if it reads the same backwards."""
    X = X[:TESTED_ROWS]
    scores = np.where(np.isnan(X), np.nan, ndtri(centred_ranks(X) + 0.5))
    keys, labels, settings = _keys(X, line)
    scores = scores[:, ~keys]
    if not scores.size:
        return "separate"
    plain = _left(scores, labels)
    unsorted = _left(scores, np.hstack([labels, settings]))
    if _lead(unsorted, line) > _ODDS_UNDATED:
        return "series"
    as_series, counted = _as_series(plain, line)
    as_series[np.isnan(unsorted).all(axis=0)] = -np.inf
    best = np.argsort(-as_series)[:_MOST_COMPARED]
    as_series, counted = as_series[best], counted[:, best]
    plain, unsorted = plain[:, best], unsorted[:, best]
    rows, before, after = counted.sum(axis=0), standardised(plain)[1], standardised(unsorted)[1]
    by_settings = rows * np.log(before / after) - settings.shape[1] * np.log(rows + 1) / 2
    in_blocks = _by_levels(np.hstack([plain, unsorted]), np.tile(counted, 2), line, _BLOCKS)
    as_separate = np.maximum(in_blocks[: len(best)], in_blocks[len(best) :] + by_settings)
    with_jumps = _by_levels(plain, counted, line, _JUMPY_SERIES) * np.isfinite(as_series)
    evidence = np.maximum(
        np.maximum(as_series, with_jumps * _JUMPY_DISCOUNT) - as_separate, 0
    ).sum()
    return "presumed" if evidence > _ODDS_UNDATED else "separate"


def drifting(columns: Floats, table: Floats, line: Timeline) -> Mask:
    """Which `columns` resemble their previous row by more than a sorting of `table` explains."""

    def remembers(ranks: Floats) -> Mask:
        Z = standardised(ranks)[0]
        products = Z[1:] * Z[:-1]
        chance = np.sqrt(np.maximum(len(Z), np.square(products).sum(axis=0)))
        needed = np.maximum(-ndtri(1e-3 / Z.shape[1]) * chance, _LEAST_DRIFT * len(Z))
        return products.sum(axis=0) > needed  # type: ignore[no-any-return]

    found = remembers(ranks := centred_ranks(columns[:TESTED_ROWS]))
    if found.any():
        found &= remembers(_left(ranks, np.hstack(_keys(table[:TESTED_ROWS], line)[1:])))
    return found


def _keys(X: Floats, line: Timeline) -> tuple[Mask, Floats, Floats]:
    """The columns that say how rows were entered, and not when: two-valued or sorted ones.

    Also terms for the effects of each of the two kinds, where the rows do follow such a column.
    """
    n, ranks = len(X), centred_ranks(X)
    gapped = np.where(np.isnan(X), np.nan, ranks)
    moves = np.diff(gapped, axis=0)
    back = np.fmax(np.where((moves < 0).sum(axis=0) < (moves > 0).sum(axis=0), -moves, moves), 0)
    chance = np.fmax(abs(np.diff(np.random.default_rng(0).permutation(gapped), axis=0)), 0)
    resets, changes = np.count_nonzero(back, axis=0), np.count_nonzero(chance, axis=0)
    # In batches that are sorted, ranks rise by exponential steps, and wrap round in a long jump.
    as_sorted = changes * (np.log((changes + 2) / (resets + 1)) - 1)
    wraps = back.sum(axis=0) * changes >= _LONG_JUMP * chance.sum(axis=0) * resets
    as_series = _as_series(gapped, line)[0]
    to_beat = np.minimum(np.where(wraps, as_series, np.inf), _SURELY_SORTED * changes)
    to_beat[(moves == 0).mean(axis=0) > 0.5] = 0  # ties flatter any model of measurements
    is_sorted = as_sorted > np.maximum(to_beat, _ODDS_UNDATED)
    two = ((np.fmin.reduce(X) == X) | (np.fmax.reduce(X) == X) | np.isnan(X)).all(axis=0)
    settings = [np.empty((n, 0))]
    for key in ranks.T[is_sorted & ~two]:
        degree = min(_MAX_DEGREE, max(n // 20, 2), len(np.unique(key)) - 1)
        settings.append(legvander(2 * key, degree)[:, 1:])
    labels = ranks[:, two & (is_sorted | (as_series > _ODDS_UNDATED))]
    return two | is_sorted, labels[:, : n // 4], np.hstack(settings)[:, : n // 4]


def _left(X: Floats, terms: Floats) -> Floats:
    """What is left of a column that the terms all but determine is only their misfit."""
    left = residuals_on(X, terms)
    kept = standardised(left)[1] > 0.15 * standardised(X)[1]
    return np.where(kept & (left != X).any(axis=0) | (not terms.size), left, np.nan)


def _as_series(X: Floats, line: Timeline) -> tuple[Floats, Mask]:
    """Each column's gain from its last rows and its unit's mean so far; and the cells used."""
    Z, now = standardised(X)[0], line.following(_LAGS, len(X))
    window = now - np.arange(_LAGS + 1)[:, None]
    counted = np.zeros(X.shape, bool)
    counted[now] = ~np.isnan(X)[window].any(axis=0)
    sums, starts = Z.cumsum(axis=0) - Z, np.searchsorted(line.units, line.units[now])
    so_far = (sums[now] - sums[starts]) / (now - starts)[:, None] * (line.units[-1] > line.units[0])
    stack = (np.vstack([so_far[None], Z[window[::-1]]]) * counted[now]).transpose(2, 0, 1)
    grams = stack @ stack.mT + 1e-6 * np.eye(_LAGS + 2)
    left, rows = np.linalg.cholesky(grams)[:, -1, -1] ** 2, counted.sum(axis=0)
    return rows / 2 * np.log(grams[:, -1, -1] / left) - np.log(rows + 1), counted


def _by_levels(X: Floats, counted: Mask, line: Timeline, grid: list[Any]) -> Floats:
    """The best gain in a grid of models in which a level lasts until it is drawn anew.

    A filter follows the present level as one Gaussian (Harrison and Stevens 1976).
    """
    ending, share, lasting = np.transpose(grid)[..., None]
    level, doubt, gains = np.zeros((3, len(share), X.shape[1]))
    starts: Indices = np.diff(line.runs[: len(X)], prepend=-1)
    rows = zip(standardised(X)[0], ~np.isnan(X), counted, starts, strict=True)
    for z, known, counts, is_start in rows:
        spread, miss = doubt + (1 - share), z - level
        going_on = (1 - ending) * (not is_start) * np.exp((z * z - miss * miss / spread) / 2)
        going_on /= np.sqrt(spread)
        odds = going_on + (1 if is_start else ending)
        gains += counts * np.log(odds)
        same, pull = going_on / odds, doubt / spread
        apart = level + pull * miss - share * z
        level = np.where(known, share * z + same * apart, level)
        doubt = (share + same * (pull - share)) * (1 - share) + same * (1 - same) * apart**2
        level, doubt = lasting * level, share + lasting**2 * (doubt - share)
    return gains.max(axis=0, initial=0)  # type: ignore[no-any-return]


def _lead(X: Floats, line: Timeline) -> float:
    """The log odds that one column foretells another better down the table than up it."""
    Z, best = centred_ranks(X), -np.inf
    for lag in range(1, _LAGS + 1):
        now = line.following(lag, len(X))
        later, earlier = Z[now], Z[now - lag]
        sums, squares = later.T @ earlier, np.square(later).T @ np.square(earlier)
        own = later * earlier
        variances = np.maximum(squares + squares.T - 2 * own.T @ own, 1e-12)
        best = max(best, (np.square(sums - sums.T) / variances).max())
    return float(best - price_of(len(X), _LAGS * X.shape[1] ** 2 // 2)) / 2
