"""Tests of independence for regression residuals, in time linear in the rows.

Each variable is expanded into Legendre polynomials of its ranks. If two variables are independent,
n times the sum of squared correlations between their expansions is chi-squared. Estimating the
residuals would upset that law, so the terms that a change of weights could move are projected out.
"""

from itertools import product

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import chdtrc

from .arrays import Floats, Mask

_DEGREE = 3
# A dependence with a smaller sum of squared correlations, which only many rows can show, is found
# at true edges of real tables as often as at wrong ones.
_LEAST_STRENGTH = 0.01
_LEAST_STRENGTH_CURVED = 0.05  # a fitted curve is never quite the true one


def centred_ranks(columns: Floats) -> Floats:
    """Between -1/2 and 1/2, so that no outlier counts for much; 0 for a missing cell."""
    ranks = np.zeros(columns.shape[::-1])
    for ranked, column, known in zip(ranks, columns.T, ~np.isnan(columns.T), strict=True):
        _, which, counts = np.unique(column[known], return_inverse=True, return_counts=True)
        ranked[known] = (counts.cumsum() - counts / 2)[which] / len(which) - 0.5
    return ranks.T


def expand(columns: Floats) -> Floats:
    """From rows × columns to columns × rows × polynomials, centred; zeros for a missing cell."""
    features = legvander(2 * centred_ranks(columns).T, _DEGREE)[..., 1:]
    known = ~np.isnan(columns.T[..., None])
    features *= known
    features -= features.sum(axis=1, keepdims=True) / np.maximum(known.sum(1, keepdims=True), 1)
    return np.asarray(np.multiply(features, known, out=features))


def _basis(features: Floats, without: Floats | None = None) -> Floats:
    """Of each stack of centred features: orthonormal, and orthogonal to `without`.

    A lost dimension is a column of zeros.
    """
    if without is not None:
        features = features - without @ (without.mT @ features)
    squares, vectors = np.linalg.eigh(features.mT @ features)
    kept = squares > 1e-10 * features.shape[-2]
    return np.asarray(features @ (vectors / np.sqrt(np.where(kept, squares, np.inf))[..., None, :]))


def _dimension(basis: Floats) -> Floats:
    return np.asarray(basis.any(axis=-2).sum(axis=-1))


def on_parents(residual: Floats, parents: Floats, expanded_parents: Floats, curved: Mask) -> Floats:
    """A p-value for each of the expanded parents, given all parents, standardised."""
    own, bends = _basis(residual), _basis(expanded_parents, _basis(parents))
    rows = max(len(parents) - 1 - parents.shape[1], 0)
    statistics = rows * np.square(own.T @ bends).sum(axis=(1, 2))
    least = np.where(curved, _LEAST_STRENGTH_CURVED, _LEAST_STRENGTH) * rows
    return _p_values(statistics, np.maximum(_dimension(own) * _dimension(bends), 1), least)


def on_each_other(residuals: Floats, expanded: Floats) -> Floats:
    """A p-value for each pair of standardised residuals."""
    rows = len(residuals)
    monotone = _basis(expanded[..., :1])[..., 0]
    curved = _basis(expanded[..., 1:], _basis(residuals.T[..., None]))
    statistics = np.square(monotone @ monotone.T)
    for first, second in product(np.moveaxis(curved, -1, 0).copy(), repeat=2):
        statistics += np.square(first @ second.T)
    statistics *= rows - 1
    freedom = 1 + np.outer(_dimension(curved), _dimension(curved))
    return _p_values(statistics, freedom, _LEAST_STRENGTH * rows)


def _p_values(statistics: Floats, freedom: Floats, least: Floats | float) -> Floats:
    strong = statistics - freedom > least
    p_values = np.ones_like(statistics)
    p_values[strong] = chdtrc(freedom[strong], statistics[strong])
    return p_values
