"""Least squares on columns that may have gaps and wild cells."""

import math

import numpy as np
from scipy.special import expit

from ..arrays import Floats, Mask
from ..kernels.regression import stepwise
from ..scaling import standardise
from ..steps.slopes import fit_slopes

_TAIL = 0.05


def standardised(X: Floats) -> tuple[Floats, Floats]:
    """With 0 for a missing cell and throughout a constant column; and the columns' deviations."""
    rows, known = X.T.astype(float), ~np.isnan(X.T)
    scales = standardise(rows, None if known.all() else known, least=0)[1]
    return rows.T, np.where(scales, scales, 1)


def tamed(X: Floats, reach: float = 1) -> Floats:
    """No cell stays further from the middle 90% of its column than `reach` times their width."""
    ordered, columns = np.sort(X, axis=0), np.arange(X.shape[1])
    last = len(X) - 1 - np.isnan(X).sum(axis=0)
    tail = (_TAIL * last).astype(int)
    low, high = ordered[tail, columns], ordered[last - tail, columns]
    margin = np.where(high > low, reach * (high - low), np.inf)
    return np.minimum(np.maximum(X, low - margin), high + margin)  # type: ignore[no-any-return]


def residuals_on(X: Floats, given: Floats) -> Floats:
    """What a constant and `given` leave of each column. One that they determine is kept whole."""
    (Z, scales), given = standardised(X), standardised(given)[0]
    left = Z - given @ (np.linalg.pinv(given.T @ given, 1e-12, hermitian=True) @ (given.T @ Z))
    return np.where(np.isnan(X) | (left.std(axis=0) < 1e-7), X, left * scales)


def price_of(rows: int, candidates: int) -> float:
    """What one of so many predictors must add to twice the log-likelihood: the extended BIC."""
    return math.log(rows) + 2 * math.log(max(candidates, 1))


def chosen(
    correlation: Floats, rows: int, target: int, given: Mask, candidates: Mask, price: float
) -> Mask:
    """The candidates that are worth their price, beside the predictors that are `given`."""
    freedom = max(rows - 1 - int(given.sum()), 1)
    thresholds = np.full(min(rows // 3 + 1, len(given)), -np.expm1(-price / freedom))
    found = np.zeros_like(given)
    found[stepwise(correlation, target, candidates, thresholds, given)] = True
    return found & ~given


def slopes_on(X: Floats, edges: Mask, known: Mask) -> Floats:
    """The weights of `edges` in the data's units, and their standard errors."""
    (Z, scales), slopes = standardised(X), np.zeros((2, *edges.shape))
    children, parents = np.nonzero(edges)
    fitted = fit_slopes(np.ascontiguousarray(Z.T), known.T, children, parents)
    slopes[:, children, parents] = np.array(fitted[:2]) * scales[children] / scales[parents]
    return slopes


def probability_of(weights: Floats, errors: Floats, rows: int, price: float) -> Floats:
    """From the extended BIC's odds for each predictor against leaving it out."""
    t = weights / np.maximum(errors, 1e-12 * abs(weights) + 1e-300)
    return np.where(weights, expit((rows * np.log1p(t**2 / rows) - price) / 2), 0)
