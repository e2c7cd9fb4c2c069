"""Giving variables mean 0 and variance 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Mask

_CONSTANT = 1e-5  # a deviation that is rounding, for values of about 1 in single precision


def standardise(
    rows: NDArray[Any], known: Mask | None = None, least: float = _CONSTANT
) -> tuple[Floats, Floats]:
    """In place, along the last axis; returns the means and deviations.

    A cell that is not `known` becomes 0. So does a row whose deviation is below `least` or is lost
    in rounding, and that deviation is given as 0.
    """
    if known is None:
        rows -= (means := rows.sum(axis=-1) / max(rows.shape[-1], 1))[..., None]
    else:
        rows[~known] = 0
        means = rows.sum(axis=-1) / known.sum(axis=-1, dtype=rows.dtype).clip(1)
        rows -= known * means[..., None]
    deviations = np.sqrt(np.einsum("...j,...j->...", rows, rows) / rows.shape[-1])
    deviations = deviations * (deviations > np.maximum(least, 1e-13 * abs(means)))
    rows *= inverse_or_zero(deviations)[..., None]
    return means, deviations


def inverse_or_zero(deviations: Floats) -> Floats:
    return 1 / np.where(deviations, deviations, np.inf)
