"""Hyvärinen's (1998) approximation of the entropy of a standardised variable."""

import numpy as np

from .arrays import Floats, Singles
from .jit import inlined, inner
from .lanes import BLOCK, WIDTH, absolute, exp2, load, log, splat, total

_LOG2_E = float(np.log2(np.e))


@inlined
def _from_moments(log_cosh: float, odd_moment: float) -> float:
    gaussian = (1 + np.log(2 * np.pi)) / 2
    return float(gaussian - 79.047 * (log_cosh - 0.37457) ** 2 - 7.4129 * odd_moment**2)


@inner
def entropy(rows: Singles, n: int, i: int, a: float, j: int, b: float) -> float:
    """The entropy of a·rows[i] + b·rows[j], from padded float32 rows; good to about 1e-6."""
    log_cosh = odd_moment = 0.0
    for block in range(0, rows.shape[1], BLOCK):
        # log cosh u = |u| + log((1 + exp(-2|u|)) / 2), and a product needs one logarithm only.
        sizes, odd, product = splat(0.0), splat(0.0), splat(1.0)
        for start in range(block, min(block + BLOCK, rows.shape[1]), WIDTH):
            u = load(rows, i, start) * a + load(rows, j, start) * b
            sizes += absolute(u)
            product *= exp2(absolute(u) * (-2 * _LOG2_E)) * 0.5 + 0.5
            odd += u * exp2(u * u * (-0.5 * _LOG2_E))
        log_cosh += total(sizes + log(product))
        odd_moment += total(odd)
    return _from_moments(log_cosh / n, odd_moment / n)


@inner
def precise_entropy(rows: Floats, i: int, a: float, j: int, b: float) -> float:
    """The same in float64, for the few decisions that float32 cannot settle."""
    n = rows.shape[1]
    log_cosh = odd_moment = 0.0
    for sample in range(n):
        u = a * rows[i, sample] + b * rows[j, sample]
        log_cosh += abs(u) + np.log(0.5 + 0.5 * np.exp(-2 * abs(u)))
        odd_moment += u * np.exp(-u * u / 2)
    return _from_moments(log_cosh / n, odd_moment / n)
