"""From a causal order to a sparse graph."""

from typing import Literal

import numpy as np

from .arrays import Indices, Mask
from .data import Data
from .knowledge import Constraints
from .lasso import adaptive_lasso
from .stepwise import stepwise

Pruner = Literal["lasso", "ebic"]


def prune(data: Data, order: Indices, pruner: Pruner, constraints: Constraints) -> Mask:
    """Each variable's parents among the allowed variables that precede it."""
    position = np.argsort(order)
    candidates = (position[:, None] > position) & constraints.allowed
    if pruner == "ebic":
        by_ebic = np.ones(data.p, bool)
    else:
        # The lasso's weights and noise estimate come from a full regression, which needs rows.
        by_ebic = (candidates.sum(axis=1) > data.distinct_rows // 2) & data.wide
    parents = adaptive_lasso(data.correlation, data.n, order, candidates & ~by_ebic[:, None])
    # Extended BIC (Chen and Chen 2008, γ = 1): a parent must lower n log RSS by log n + 2 log p.
    least_r2 = -np.expm1(-np.log(data.n * data.p**2) / data.n)
    thresholds = np.full(min(data.distinct_rows // 2, data.p), least_r2)
    for child in np.flatnonzero(by_ebic).tolist():
        parents[child, stepwise(data.correlation, child, candidates[child], thresholds)] = True
    return parents | constraints.required
