"""DAGMA, from its authors' package."""

from contextlib import redirect_stderr
from io import StringIO
from typing import Any

import numpy as np

from .arrays import Floats
from .data import checked


def dagma(
    X: Any, lambda1: float = 0.03, w_threshold: float = 0.3, standardise: bool = False
) -> Floats:
    """Bello, Aragam and Ravikumar 2022. It relies on equal noise scales, of about one."""
    from dagma.linear import DagmaLinear

    data = checked(X)
    table = np.array(data.rows.T if standardise else data.raw, order="C")
    with redirect_stderr(StringIO()):  # its progress bar has no switch
        weights = DagmaLinear("l2").fit(table, lambda1, w_threshold)
    return np.asarray(weights.T * (data.scales[:, None] / data.scales if standardise else 1))
