"""Forward-backward selection of predictors."""

import numpy as np

from .arrays import Floats, Indices, Mask
from .jit import kernel
from .regression import coefficients, factorise, inverse_diagonal, partial_r2


@kernel
def stepwise(correlation: Floats, target: int, candidates: Mask, thresholds: Floats) -> Indices:
    """Add the best predictor while its partial r² passes, dropping any that no longer does.

    thresholds[k] is the r² asked of a predictor beside k others; its length caps the selection.
    """
    most = len(thresholds)
    members = np.empty(most + 1, np.int64)
    factor, weights, scratch = np.empty((most + 1, most + 1)), np.empty(most), np.empty(most)
    k = 0
    for _ in range(4 * most):  # thresholds that vary with k could otherwise let it cycle
        gains = partial_r2(correlation, target, members[:k])
        best, best_gain = -1, thresholds[k] if k < most else 1.0
        for j in range(len(gains)):
            if candidates[j] and gains[j] > best_gain:
                best, best_gain = j, gains[j]
        if best < 0:
            break
        members[k] = best
        k += 1
        while k > 1:
            members[k] = target
            variance = factorise(correlation, members, k + 1, factor)
            coefficients(factor, k, weights)
            worst, worst_loss = -1, thresholds[k - 1]
            for a in range(k):
                explained = weights[a] ** 2 / inverse_diagonal(factor, k, a, scratch)
                if explained / (explained + variance) < worst_loss:
                    worst, worst_loss = a, explained / (explained + variance)
            if worst < 0:
                break
            k -= 1
            members[worst] = members[k]
    return members[:k]
