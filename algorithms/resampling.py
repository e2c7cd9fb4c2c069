"""How often each edge comes back when the rows are resampled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from .arrays import Floats, Mask
from .data import DataError


@dataclass(frozen=True)
class Bootstrap:
    """`frequencies[i, j]` is the share of all resamples with j → i; a failed one has no edges."""

    frequencies: Floats
    failures: int


def bootstrap(
    fit: Callable[[Any], Floats],
    X: Any,
    resamples: int = 100,
    jobs: int = 1,
    seed: int = 0,
    progress: bool = False,
) -> Bootstrap:
    """Apply `fit`, a function from a table to a matrix, to resamples of the rows of X."""
    if resamples < 1:
        raise DataError(f"A bootstrap needs at least one resample, not {resamples}.")
    counts, failures = np.zeros((np.shape(X)[1],) * 2), 0
    tasks = (delayed(_edges_of_resample)(fit, X, (seed, index)) for index in range(resamples))
    with threadpool_limits(1):
        outcomes = Parallel(jobs, return_as="generator")(tasks)
        for edges in tqdm(outcomes, "Bootstrap", resamples, leave=False, disable=not progress):
            if edges is None:
                failures += 1
            else:
                counts += edges
    return Bootstrap(counts / resamples, failures)


def _edges_of_resample(fit: Callable[[Any], Floats], X: Any, seed: tuple[int, int]) -> Mask | None:
    resample = X.take(np.random.default_rng(seed).integers(len(X), size=len(X)), axis=0)
    try:
        return np.asarray(fit(resample), bool)
    except Exception:  # any method may fail on a resample; the caller is told how many did
        return None
