"""Compiling and loading kernels before any fit is timed or handed to a worker."""

import inspect
import warnings
from contextlib import closing, suppress
from typing import Any

import numpy as np
from numba.core import event
from sklearn.base import clone

from .annealed.noise_order import improved_order
from .base import CausalEstimator
from .context.estimator import InContext
from .data import DataError
from .pairwise import PairwiseLiNGAM
from .steps.progress import Bar


class _CompilingBar(event.Listener):  # type: ignore[misc]
    """Counts the compiled functions. It stays unseen if all of them come from the cache."""

    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._bar: Bar | None = None

    def on_start(self, _: object) -> None:
        if self._shown and self._bar is None:
            self._bar = Bar(
                desc="Compiling numerical code, on first use only",
                bar_format="{desc}: {n} functions [{elapsed}]",
            )

    def on_end(self, _: object) -> None:
        if self._bar is not None:
            self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def prepare(estimator: object, progress: bool = False, every_path: bool = True) -> None:
    """Fit a copy of one of our estimators to toy data, which compiles or loads its kernels.

    A parameter that the estimator refuses raises DataError here, before any real work.
    Without `every_path`, the kernels that only unusual tables need are left until one comes.
    """
    if not isinstance(estimator, CausalEstimator):
        return
    toy = clone(estimator)
    quiet: dict[str, Any] = {"knowledge": None, "progress": False}
    if isinstance(sweeps := toy.get_params().get("max_sweeps"), int | None):
        quiet["max_sweeps"] = 20 if sweeps is None else min(sweeps, 20)
    toy.set_params(**{name: quiet[name] for name in quiet.keys() & toy.get_params()})
    told = {"order": range(6), "edge_count": 3}
    told = {name: told[name] for name in told.keys() & inspect.signature(toy.fit).parameters}
    X = np.random.default_rng(0).laplace(size=(40, 6)).cumsum(axis=1)
    with (
        closing(_CompilingBar(progress)) as bar,
        event.install_listener("numba:compile", bar),
        warnings.catch_warnings(action="ignore"),  # they would be about the toy data
    ):
        toy.fit(X, **told)
        if every_path:
            InContext(PairwiseLiNGAM(), lags=1).fit(X)
            with suppress(DataError):  # n ≤ p takes other paths, which not every method has
                toy.fit(X[:6], **told)
            if "max_sweeps" in toy.get_params():  # Annealed starts from these on dense graphs
                PairwiseLiNGAM(pruner="ebic").fit(X)
                improved_order(X.T, np.arange(6), np.zeros((6, 6), bool))
