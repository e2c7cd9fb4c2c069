"""From a causal order to a sparse graph.

The adaptive lasso (Zou 2006) follows the LARS path (Efron et al. 2004) and is chosen by BIC.
"""

from numbers import Real
from typing import Literal, get_args

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats, Indices, Mask
from ..data import Data, DataError
from ..kernels.jit import inner, lean_kernel
from ..kernels.regression import (
    append_variable,
    coefficients,
    factorise,
    solve_lower,
    solve_upper,
    stepwise_for_each,
)
from ..knowledge import Constraints
from .progress import tracked

_Named = Literal["lasso", "ebic", "wald", "none"]
Pruner = _Named | float

_WALD_LEVEL = 0.05
_CHILDREN_A_CALL = 32  # between calls of a kernel, Python can show progress and notice Ctrl-C
# scikit-learn's limits, so that the path ends where `lingam`'s does.
_MAX_STEPS = 500
_LEAST_PENALTY = float(np.finfo(np.float32).eps)
# The path is left once a model would need this many fewer predictors to win with a perfect fit.
_HOPELESS = 6


def check_pruner(pruner: object) -> None:
    is_price = isinstance(pruner, Real) and not isinstance(pruner, bool) and float(pruner) > 0
    if not (is_price or pruner in get_args(_Named)):
        names = ", ".join(map(repr, get_args(_Named)))
        raise DataError(f"pruner must be one of {names} or a positive number, not {pruner!r}.")


def prune(
    data: Data, order: Indices, pruner: Pruner, constraints: Constraints, progress: bool = False
) -> Mask:
    """Each variable's parents among the allowed variables that precede it."""
    position = np.argsort(order)
    candidates = (position[:, None] > position) & constraints.allowed
    most = data.distinct_rows // 2
    crowded = (candidates.sum(axis=1) > most) & data.wide  # too few rows for a full regression
    ebic = np.log(data.n * data.p**2)  # extended BIC's price (Chen and Chen 2008, γ = 1)
    if not isinstance(pruner, str):
        parents = _stepwise(data, candidates, pruner * np.log(data.n), progress)
    elif pruner == "ebic":
        parents = _stepwise(data, candidates, ebic, progress)
    elif pruner == "lasso":
        parents = _by_lasso(data, order, candidates & ~crowded[:, None], progress)
        if data.wide:
            parents |= _stepwise(data, candidates & crowded[:, None], ebic, progress)
    else:
        for child in np.flatnonzero(crowded):
            weakest_first = np.argsort(abs(data.correlation[child]) * candidates[child])
            candidates[child, weakest_first[:-most]] = False
        parents = _by_wald(data, candidates, progress) if pruner == "wald" else candidates
    return parents | constraints.required


def _stepwise(data: Data, candidates: Mask, price: float, progress: bool) -> Mask:
    """Forward-backward selection, in which a parent must lower n log RSS by the price."""
    least_r2 = -np.expm1(-price / data.n)
    thresholds = np.full(min(data.distinct_rows // 2, data.p), least_r2)
    children = tracked(np.flatnonzero(candidates.any(axis=1)).tolist(), "Pruning", progress)
    return stepwise_for_each(data.correlation, children, candidates, thresholds)


def _by_wald(data: Data, candidates: Mask, progress: bool) -> Mask:
    """The candidates whose weights pass a t test in the regression on all of them."""
    parents = np.zeros_like(candidates)
    for child in tracked(range(data.p), "Pruning", progress):
        members = np.append(np.flatnonzero(candidates[child]), child)
        precision = np.linalg.inv(data.correlation[np.ix_(members, members)])
        partial_r2 = precision[-1, :-1] ** 2 / (precision.diagonal()[:-1] * precision[-1, -1])
        freedom = data.n - len(members)
        critical = stdtrit(freedom, _WALD_LEVEL / 2) ** 2
        parents[child, members[:-1]] = partial_r2 > critical / (critical + freedom)
    return parents


def _by_lasso(data: Data, order: Indices, candidates: Mask, progress: bool) -> Mask:
    p, factored = data.p, 0
    parents, members = np.zeros_like(candidates), np.full(p, -1)
    scratch = np.empty((p, p)), np.empty((p, p)), np.empty((6, p)), np.empty((3, p), np.int64)
    for start in tracked(range(0, p, _CHILDREN_A_CALL), "Pruning", progress):
        children = order[start : start + _CHILDREN_A_CALL]
        factored = _adaptive_lasso(
            data.correlation, data.n, order, children, candidates, parents, members, factored,
            *scratch,
        )  # fmt: skip
    return parents


@lean_kernel
def _adaptive_lasso(
    correlation: Floats,
    n: int,
    order: Indices,
    children: Indices,
    candidates: Mask,
    parents: Mask,
    members: Indices,
    factored: int,
    factor: Floats,
    path_factor: Floats,
    work: Floats,
    active: Indices,
) -> int:
    """Mark the children's parents. `factor` is that of members[:factored]; return that count."""
    for child in children:
        # Successive variables mostly share their first predictors, and so the factor's first rows.
        k = 0
        for j in order:
            if candidates[child, j]:
                if members[k] != j:
                    factored = min(factored, k)
                    members[k] = j
                k += 1
        if k == 0:
            continue
        members[k] = child
        unexplained = 1.0
        for row in range(min(factored, k), k + 1):
            unexplained = append_variable(correlation, members, row, factor)
        factored = k + 1
        coefficients(factor, k, work[0])
        _walk_path(correlation, n, members, k, unexplained, path_factor, work, active, parents)
    return factored


@inner
def _walk_path(
    correlation: Floats,
    n: int,
    members: Indices,
    k: int,
    unexplained: float,
    factor: Floats,
    work: Floats,
    indices: Indices,
    parents: Mask,
) -> None:
    """Mark the predictors of members[k] at the path's best knot. work[0] holds the OLS fit."""
    weight, covariance, drift = work[0], work[1], work[2]
    beta, sign, direction = work[3], work[4], work[5]  # of the active predictors
    active, columns, is_active = indices[0], indices[1], indices[2]
    child = members[k]
    for a in range(k):
        weight[a] = abs(weight[a])
        covariance[a] = weight[a] * correlation[child, members[a]]
        is_active[a] = 0
    fit_scale = (n - k - 1) / unexplained  # turns a share of variance into RSS / σ²
    rss, best, size, dropped = 1.0, fit_scale, 0, -1
    for _ in range(_MAX_STEPS):
        entering, level = -1, 0.0
        for a in range(k):
            if not is_active[a] and abs(covariance[a]) > level:
                entering, level = a, abs(covariance[a])
        if level <= _LEAST_PENALTY or n - k - 1 + (size - _HOPELESS) * np.log(n) > best:
            break
        if dropped < 0:
            active[size], columns[size], is_active[entering] = entering, members[entering], 1
            beta[size], sign[size] = 0.0, np.sign(covariance[entering])
            append_variable(correlation, columns, size, factor)
            size += 1

        # Along this direction every active covariance falls at rate one.
        for b in range(size):
            direction[b] = sign[b] / weight[active[b]]
        solve_lower(factor, size, direction)
        curvature = 0.0
        for b in range(size):
            curvature += direction[b] ** 2
        solve_upper(factor, size, direction)

        step = level
        for a in range(k):
            if not is_active[a]:
                rate = 0.0
                for b in range(size):
                    rate += correlation[members[a], columns[b]] * direction[b]
                drift[a] = rate = rate * weight[a]
                for side in (1.0, -1.0):
                    meets = (level - side * covariance[a]) / (1 - side * rate)
                    if 0 < meets < step:
                        step = meets
        dropped = -1
        for b in range(size):
            if 0 < -beta[b] / direction[b] < step:
                step, dropped = -beta[b] / direction[b], b

        for b in range(size):
            beta[b] += step * direction[b]
        for a in range(k):
            if not is_active[a]:
                covariance[a] -= step * drift[a]
        rss -= step * curvature * (2 * level - step)
        if dropped >= 0:
            covariance[active[dropped]] = sign[dropped] * (level - step)
            is_active[active[dropped]] = 0
            size -= 1
            active[dropped], columns[dropped] = active[size], columns[size]
            beta[dropped], sign[dropped] = beta[size], sign[size]
            factorise(correlation, columns, size, factor)
        if rss * fit_scale + size * np.log(n) < best:
            best = rss * fit_scale + size * np.log(n)
            for a in range(k):
                parents[child, members[a]] = is_active[a]
