"""Compiling and loading kernels before any fit is timed or handed to a worker."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numba.core import event
from sklearn.base import clone

from .base import CausalEstimator
from .data import DataError


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[], object]) -> None:
        self._pending = [announce]

    def on_start(self, _: object) -> None:
        if self._pending:
            self._pending.pop()()

    def on_end(self, _: object) -> None:
        pass


def prepare(estimator: object, announce: Callable[[], object] = lambda: None) -> None:
    """Fit a copy of one of our estimators to toy data, calling `announce` if that compiles.

    A parameter that the estimator refuses raises DataError here, before any real work.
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
    with event.install_listener("numba:compile", _FirstCompilation(announce)):
        toy.fit(X, **told)
        with suppress(DataError):  # n ≤ p takes other paths, which not every method has
            toy.fit(X[:6], **told)
