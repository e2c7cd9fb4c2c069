"""DAGMA, from its authors' package."""

from contextlib import redirect_stderr
from io import StringIO
from typing import Any

import numpy as np

from .arrays import Floats
from .data import checked


def dagma(X: Any, lambda1: float = 0.03, w_threshold: float = 0.3) -> Floats:
    """Bello, Aragam and Ravikumar 2022, on the data as given: it relies on equal noise scales."""
    from dagma.linear import DagmaLinear

    with redirect_stderr(StringIO()):  # its progress bar has no switch
        weights = DagmaLinear("l2").fit(checked(X).raw.copy(), lambda1, w_threshold)
    return np.asarray(weights.T)
