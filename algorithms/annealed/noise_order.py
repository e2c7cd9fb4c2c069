"""A causal order from the noises' shapes alone, for graphs in which most pairs are linked.

Every order of such a graph has about the same Gaussian score, and one wrong step of
Pairwise-LiNGAM spoils all later ones. So each variable is moved to wherever the residuals of the
complete graph have the least entropy.
"""

import numpy as np
from scipy.linalg import qr

from ..arrays import Floats, Indices, Mask, Singles
from ..kernels.entropy import entropy
from ..kernels.jit import inner, lean_kernel
from ..kernels.lanes import padded
from ..kernels.regression import TINY

_MOST_PASSES = 6
_MOST_ROWS = 5000


def improved_order(values: Floats, start: Indices, precedes: Mask) -> Indices:
    """Of standardised variables × rows, with more rows than variables."""
    order, rows = start.copy(), values[:, :: -(-values.shape[1] // _MOST_ROWS)]
    n = rows.shape[1]
    for _ in range(_MOST_PASSES):
        before = order.copy()
        noises, mixing = qr(rows[order].T, mode="economic")
        _reinsert_each(
            padded(noises.T * n**0.5), n, np.ascontiguousarray(mixing), order, before, precedes
        )
        if np.array_equal(order, before):
            break
    return order


@lean_kernel
def _reinsert_each(
    noises: Singles, n: int, mixing: Floats, order: Indices, variables: Indices, precedes: Mask
) -> None:
    """The variable at place k of the order is Σ mixing[j, k] · noises[j]."""
    for variable in variables:
        place = 0
        while order[place] != variable:
            place += 1
        while place > 0 and not precedes[variable, order[place - 1]]:
            place -= 1
            _swap(noises, mixing, order, place)
        best, least, others = place, np.inf, 0.0
        while True:
            total = others + entropy(noises, n, place, 1.0, place, 0.0)
            if total < least:
                best, least = place, total
            if place == len(order) - 1 or precedes[order[place + 1], variable]:
                break
            others -= entropy(noises, n, place + 1, 1.0, place, 0.0)
            _swap(noises, mixing, order, place)
            others += entropy(noises, n, place, 1.0, place, 0.0)
            place += 1
        while place > best:
            place -= 1
            _swap(noises, mixing, order, place)


@inner
def _swap(noises: Singles, mixing: Floats, order: Indices, k: int) -> None:
    """Exchange the variables at k and k + 1, which rotates their two noises and no other."""
    order[k], order[k + 1] = order[k + 1], order[k]
    for j in range(k + 2):
        mixing[j, k], mixing[j, k + 1] = mixing[j, k + 1], mixing[j, k]
    length = np.sqrt(mixing[k, k] ** 2 + mixing[k + 1, k] ** 2)
    if length > TINY:
        cosine, sine = mixing[k, k] / length, mixing[k + 1, k] / length
        _rotate(mixing, k, cosine, sine)
        _rotate(noises, k, cosine, sine)


@inner
def _rotate(rows: Floats | Singles, k: int, cosine: float, sine: float) -> None:
    for j in range(rows.shape[1]):
        first, second = rows[k, j], rows[k + 1, j]
        rows[k, j], rows[k + 1, j] = cosine * first + sine * second, cosine * second - sine * first
