"""Each unit's own levels, which would link any two columns that differ between the units."""

import numpy as np

from ..arrays import Floats, Indices
from .regression import chosen, price_of, slopes_on, standardised, tamed
from .timeline import unit_means

_LEAST_ROWS = 3  # of an average unit


def without_levels(X: Floats, indicators: Floats, units: Indices) -> Floats:
    """What a trait explains stays: a trait is a column that is constant within each unit."""
    n, starts = len(X), np.flatnonzero(np.diff(units, prepend=-1))
    if not 1 < (count := len(starts)) <= n / _LEAST_ROWS:
        return X
    Z, scales = standardised(both := np.hstack([tamed(X), indicators]))
    Z[np.isnan(both)] = np.nan
    means = unit_means(Z, units)
    within = np.nanvar(Z - means, axis=0)
    is_trait, m = within < 1e-12, X.shape[1]
    differs = means.var(axis=0) / (count - 1) > (1 + 3 * np.sqrt(2 / count)) * within / (n - count)
    moved = np.flatnonzero((differs & ~is_trait)[:m])
    traits, sizes = standardised(means[starts][:, is_trait])[0], np.diff(starts, append=n)
    if not len(moved) or (traits.size and np.linalg.matrix_rank(traits) >= count - 1):
        return X

    levels = means[starts][:, moved]
    by_unit = np.hstack([levels, traits])
    scores, free = standardised(by_unit)[0], np.arange(by_unit.shape[1]) >= len(moved)
    correlation, price = scores.T @ scores / count, price_of(count, len(moved) * traits.shape[1])
    edges = [chosen(correlation, count, k, free & ~free, free, price) for k in range(len(moved))]
    explained = by_unit @ slopes_on(by_unit, np.array(edges), by_unit == by_unit)[0].T
    X = X.copy()
    X[:, moved] -= np.repeat((levels - explained) * scales[moved], sizes, axis=0)
    return X
