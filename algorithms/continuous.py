"""NOTEARS and LiM, which minimise a loss over all matrices under a smooth test for cycles.

As in their papers, a matrix inside this file has the causes in its rows.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import expm
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from .arrays import Floats
from .data import checked
from .external import NotApplicable

_Loss = Callable[[Floats], tuple[float, Floats]]  # a value and its gradient

# The defaults of the code of Zheng et al.
_ROUNDS = 100
_ACYCLIC = 1e-8
_MOST_WEIGHT = 1e16


def notears(X: Any, lambda1: float = 0.1, w_threshold: float = 0.3) -> Floats:
    """Linear NOTEARS (Zheng et al. 2018). It relies on equal noise scales, of about one.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    lambda1 : float
        The weight of the L1 penalty.
    w_threshold : float
        Smaller weights are dropped.

    Returns
    -------
    ndarray of shape (p, p)
        [i, j] is the weight of j → i, in the data's units.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import notears
    >>> chain = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> notears(chain).round().tolist()
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    """
    data = checked(X)
    covariance, identity = data.correlation * np.outer(data.scales, data.scales), np.eye(data.p)

    def squared_error(weights: Floats) -> tuple[float, Floats]:
        gradient = covariance @ (weights - identity)
        return float(np.vdot(weights - identity, gradient)) / 2, gradient

    return _acyclic_minimum(squared_error, data.p, lambda1, w_threshold).T


def lim(X: Any, lambda1: float = 0.1, w_threshold: float = 0.1) -> Floats:
    """The global phase of LiM (Zeng et al. 2022), for tables with two-valued columns.

    Its local phase is left out, because it lists all 2^edges ways to direct the edges.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p), with a two-valued column
    lambda1 : float
        The weight of the L1 penalty.
    w_threshold : float
        Smaller weights are dropped.

    Returns
    -------
    ndarray of shape (p, p)
        1 at [i, j] for j → i.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import lim
    >>> cause, noise = np.random.default_rng(0).laplace(size=(2, 200))
    >>> lim(np.column_stack([cause, 2 * cause + noise > 0])).tolist()
    [[0.0, 0.0], [1.0, 0.0]]
    """
    data = checked(X)
    binary = np.array([len(np.unique(row)) == 2 for row in data.rows])
    if not binary.any():
        raise NotApplicable("LiM is for mixed data, and no column has just two values.")
    table = np.where(binary, data.rows.T > 0, data.rows.T * data.scales)

    def logistic_or_log_cosh(weights: Floats) -> tuple[float, Floats]:
        # As log cosh r = log(1 + exp 2r) - r - log 2, both losses have one form.
        fitted = table @ weights
        odds = np.where(binary, fitted, 2 * (fitted - table))
        shares = np.where(binary, table, 0.5)
        slopes = (expit(odds) - shares) * np.where(binary, 1, 2)
        loss = np.sum(np.logaddexp(0, odds) - shares * odds)
        return float(loss) / data.n, table.T @ slopes / data.n

    weights = _acyclic_minimum(logistic_or_log_cosh, data.p, lambda1, w_threshold)
    return np.array(weights.T != 0, dtype=float)


def _cyclicity(weights: Floats) -> tuple[float, Floats]:
    """Zero just for an acyclic graph: the weight of all closed walks."""
    walks = expm(weights**2)
    return float(walks.trace()) - len(weights), 2 * walks.T * weights


def _acyclic_minimum(loss: _Loss, p: int, lambda1: float, threshold: float) -> Floats:
    """By an augmented Lagrangian. Positive and negative parts make the L1 penalty smooth."""

    def joined(parts: Floats) -> Floats:
        return (parts[: p * p] - parts[p * p :]).reshape(p, p)

    def objective(parts: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights := joined(parts))
        cycles, away = _cyclicity(weights)
        value += (weight * cycles / 2 + multiplier) * cycles + lambda1 * parts.sum()
        gradient = (gradient + (weight * cycles + multiplier) * away).ravel()
        return value, np.concatenate([gradient, -gradient]) + lambda1

    bounds = Bounds(0, np.tile(np.where(np.eye(p), 0, np.inf).ravel(), 2))
    parts, weight, multiplier, before = np.zeros(2 * p * p), 1.0, 0.0, np.inf
    for _ in range(_ROUNDS):
        while weight < _MOST_WEIGHT:
            with np.errstate(over="ignore", invalid="ignore"):  # a line search may overshoot
                found = minimize(objective, parts, method="L-BFGS-B", jac=True, bounds=bounds).x
            if (left := _cyclicity(joined(found))[0]) <= before / 4:
                break
            weight *= 10
        parts, before, multiplier = found, left, multiplier + weight * left
        if left <= _ACYCLIC or weight >= _MOST_WEIGHT:
            break
    return np.where(abs(joined(parts)) < threshold, 0, joined(parts))
