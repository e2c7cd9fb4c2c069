"""What the other columns tell about a column: that it was computed, or that it holds codes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import NO_NOISE, redundant_columns, standardised
from .kinds import MAX_CATEGORIES, ROWS_PER_CATEGORY, Floats

_SAMPLE_ROWS = 2_000
_ROUNDING = 1e-3  # the most of a computed column's variance that rounding is taken to explain
_MAX_DECIMALS = 8
_SINGLE_PRECISION = 1e-11  # the same for numbers that were stored with seven digits
_LEAST_ROWS = 20  # in fewer, a curve may fit by chance
_COMPARED = 100  # columns


def is_covariance(X: Floats) -> bool:
    """Whether the numbers are a correlation or covariance matrix, or one triangle of it."""
    if len(X) != X.shape[1] or len(X) < 2 or not (X.diagonal() > 0).all():
        return False
    full = np.where(np.isnan(X), X.T, X)
    correlation = full / np.sqrt(np.outer(X.diagonal(), X.diagonal()))
    return np.allclose(correlation, correlation.T, atol=0.011) and np.abs(correlation).max() < 1.01


def holding_codes(X: Floats) -> list[int]:
    """The columns of a few whole numbers whose size means nothing, such as the numbers of sites.

    Along an amount or a rating, other columns' means follow a line or a parabola. Along codes they
    jump about, so that each further degree explains about as much as the first two.
    """
    found, most = [], min(MAX_CATEGORIES, len(X) // ROWS_PER_CATEGORY)
    X = X[:: -(-len(X) // _SAMPLE_ROWS)]
    whole = np.flatnonzero(~(X[:_LEAST_ROWS] % 1 > 0).any(axis=0))
    ranks = pd.DataFrame(X[:, : _COMPARED * bool(len(whole))]).rank()
    Z = ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy()
    for column in whole.tolist():
        values, counts = np.unique_counts(X[~np.isnan(X[:, column]), column])
        if not 2 < len(values) <= most or (values % 1).any() or counts.min() < ROWS_PER_CATEGORY:
            continue
        members, root = X[:, column] == values[:, None], np.sqrt(counts)[:, None]
        means = (members @ Z)[:, np.arange(Z.shape[1]) != column] / root
        degree = min(2, len(values) - 2)
        curves = np.linalg.qr(root * np.vander(np.arange(len(values)), degree + 1, True))[0]
        parts, further = np.square(curves.T @ means), len(values) - 1 - degree
        jumps, smooth = np.square(means).sum(axis=0) - parts.sum(axis=0), parts[1:].sum(axis=0)
        is_clear = (jumps > further * np.log(len(X)) + 3 * np.log(X.shape[1] ** 2)).any()
        if is_clear and (jumps / further - 1).sum() > (smooth / degree - 1).sum() / 3:
            found.append(column)
    return found


def exactly_derived(X: Floats) -> dict[int, list[int]]:
    """The sums, products, ratios, powers and logarithms of other columns, with their terms."""
    sample, same = _sample(X), np.positive
    rows = len(np.unique(sample, axis=0))
    forms: list[tuple[dict[int, list[int]], Any, Any]] = [
        (_redundant(sample, NO_NOISE, rows), same, same)
    ]
    if rows >= _LEAST_ROWS:
        forms += [(_images(sample, curve), curve, same) for curve in (_logs, np.square)]
        forms += [(_redundant(_logs(sample), _SINGLE_PRECISION, rows), _logs, _logs)]
    found: dict[int, list[int]] = {}
    for relations, of_terms, of_result in forms:
        for column, terms in relations.items():
            if column in found or not terms or found.keys() & terms:
                continue
            # It must hold in all rows that have these columns, not only in the complete ones.
            cells = X[:, [*terms, column]]
            cells = cells[~np.isnan(cells).any(axis=1)]
            cells = np.column_stack([of_terms(cells[:, :-1]), of_result(cells[:, -1])])
            if len(cells) and len(terms) in _redundant(cells, _SINGLE_PRECISION):
                found[column] = terms
    return found


def _logs(X: Floats) -> Floats:
    """Zero throughout a column that is not positive."""
    return np.log(np.where(np.fmin.reduce(X) > 0, X, 1))


def _images(X: Floats, curve: Callable[[Floats], Floats]) -> dict[int, list[int]]:
    """The columns that are this curve of one other, but for their unit."""
    X = X[:: max(len(X) // 200, 1)]
    Z, curved = (standardised(part)[0] for part in (X, curve(X / np.fmax.reduce(abs(X) + 1e-300))))
    fits = np.square(Z.T @ curved / len(X)) > 1 - _SINGLE_PRECISION
    return {column: [term] for column, term in np.argwhere(fits).tolist() if column != term}


def nearly_derived(X: Floats) -> dict[int, list[int]]:
    """The same for sums, products, ratios and powers that are exact but for rounding."""
    X = _sample(X)
    if len(X) < 2 * X.shape[1] + 10 or np.isnan(X).any():
        return {}
    found: dict[int, list[int]] = {}
    positive = np.flatnonzero(X.min(axis=0) > 0)
    for columns, logged in ((np.arange(X.shape[1]), False), (positive, True)):
        values = np.log(X[:, columns]) if logged else X
        for column, sources in _redundant(values, _ROUNDING).items():
            involved = [*sources, column]
            raw = X[:, columns[involved]]
            errors = _half_steps(raw) / (raw if logged else 1)
            if sources and _within_rounding(values[:, involved], errors):
                found.setdefault(int(columns[column]), columns[sources].tolist())
    return found


def _sample(X: Floats) -> Floats:
    X = _complete(X)
    return X[:: max(len(X) // max(_SAMPLE_ROWS, 3 * X.shape[1]), 1)]


def _complete(X: Floats) -> Floats:
    """The complete rows, unless they are too few to tell a relation from chance."""
    complete = ~np.isnan(X).any(axis=1)
    return X if complete.all() or complete.sum() < X.shape[1] + 20 else X[complete]


def _redundant(X: Floats, tolerance: float, rows: int | None = None) -> dict[int, list[int]]:
    if X.shape[1] < 2:
        return {}
    centred = np.nan_to_num(X - np.nanmean(X, axis=0), copy=False)
    gram = centred.T @ centred
    varying = np.flatnonzero(np.fmax.reduce(X) > np.fmin.reduce(X))
    scales = np.sqrt(gram.diagonal()[varying])
    correlation = gram[np.ix_(varying, varying)] / scales / scales[:, None]
    found = redundant_columns(correlation, rows or len(X), tolerance) if len(varying) > 1 else {}
    return {int(varying[column]): varying[sources].tolist() for column, sources in found.items()}


def _half_steps(X: Floats) -> Floats:
    """The most that rounding to each column's last decimal place can have moved its values."""
    halves = np.zeros(X.shape[1])
    for decimals in range(_MAX_DECIMALS, -1, -1):
        rounded = (np.abs(X.round(decimals) - X) <= 1e-12 * np.abs(X)).all(axis=0)
        halves[rounded] = 0.5 / 10**decimals
    return halves


def _within_rounding(X: Floats, errors: Floats) -> bool:
    """Whether the last column is a linear function of the others, given their cells' errors."""
    scales = X.std(axis=0)
    X = (X - X.mean(axis=0)) / scales
    slopes = np.append(np.linalg.lstsq(X[:, :-1], X[:, -1])[0], -1)
    allowed = (errors / scales) @ np.abs(slopes) + 1e-5  # single precision is rounding too
    return bool(np.mean(np.abs(X @ slopes) <= 1.2 * allowed) > 0.99)
