"""Undo the bias that taking out each unit's mean gives the weights of a panel (Nickell 1981).

Panels are simulated and treated as the real one was, until they give the weights that it gave
(Everaert and Pozzi 2007).
"""

import numpy as np

from ..algorithms import ExtendedFit, standardised
from ..methods.estimates import Matrix

NEGLIGIBLE = 0.01  # as `ExtendedTable.bias`
_ROUNDS, _WARM_UP = 6, 30
_CELLS, _LEAST_UNITS = 100_000, 100


def corrections(fitted: ExtendedFit, weights: Matrix) -> tuple[Matrix, Matrix]:
    """What to add to the `weights`, and to those of the table's `own_past`."""
    table, m = fitted.table, fitted.table.variables
    shifts = np.zeros(weights.shape)
    if table.bias < NEGLIGIBLE or not table.depth:
        return shifts, np.zeros(len(table.own_past))
    steps, rows = np.zeros((table.depth + 1, m, m)), round(2 / table.bias)
    if table.own_past:
        variables, lags, own, *_ = map(np.array, zip(*table.own_past, strict=True))
        steps[lags, variables, variables] = own
        more = _correction(steps, np.ones(m), rows)
        # A category that is a trait of the units keeps the lasting difference that it made.
        firsts = np.searchsorted(table.line.units, table.line.units)
        traits = table.is_category & (table.values == table.values[firsts]).all(axis=0)
        gain = more.sum(axis=(0, 2)) / (1 - steps.sum(axis=(0, 2)))
        direct = np.eye(m) - weights[:, :m]
        totals = np.linalg.solve(direct, weights[:, traits])
        shifts[:, traits] = -direct @ (gain[:, None] * totals)
        return shifts, more[lags, variables, variables]

    Z, scales = standardised(fitted.values)
    units, plain = scales / scales[:m, None], ~table.is_category
    at = table.lags[plain], slice(None), table.variable_of[plain]
    steps[at] = (weights * units)[:, plain].T
    noises = (Z[:, :m] - Z @ (weights * units).T).std(axis=0)
    shifts[:, plain] = _correction(steps, noises, rows)[at].T * (table.lags[plain] > 0)
    for node in np.flatnonzero(shifts.any(axis=1)):  # the other causes take up the difference
        others = (weights[node] != 0) & (table.lags == 0)
        shifts[node, others] = -np.linalg.lstsq(Z[:, others], Z @ shifts[node])[0]
    return shifts / units, np.zeros(0)


def _correction(found: Matrix, noises: Matrix, rows: int) -> Matrix:
    """`found[k, i, j]` is the weight of j → i at lag k."""
    span, m = found.shape[:2]
    units = max(_CELLS // (rows * m), _LEAST_UNITS)
    shocks = noises * np.random.default_rng(0).normal(size=(_WARM_UP + span + rows, units, m))
    found = np.hstack([*found])
    guess = found.copy()
    for _ in range(_ROUNDS):
        spread = np.linalg.inv(np.eye(m) - guess[:, :m])
        X, carried = shocks @ spread.T, (spread @ guess[:, m:]).T
        for now in range(span, len(X)):
            X[now] += np.hstack([X[now - lag] for lag in range(1, span)]) @ carried
        X = X[-rows:] - X[-rows:].mean(axis=0)
        window = np.dstack([X[span - 1 - lag : rows - lag] for lag in range(span)])
        window = window.reshape(-1, span * m)
        gram = window.T @ window
        for node, parents in enumerate(found != 0):
            slopes = np.linalg.lstsq(gram[np.ix_(parents, parents)], gram[parents, node])[0]
            guess[node, parents] += found[node, parents] - slopes
    return np.stack(np.hsplit(guess - found, span))
