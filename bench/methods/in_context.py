"""Fitting any method through `InContext`, and reading the wrapper's result as an estimate."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import algorithms
from ..networks import Graph
from .estimates import Estimate


class TableRows(NamedTuple):
    """What a real table says of its rows, beside X. Each part has an entry for every row."""

    present: Any  # whether X has the row; a series breaks at one that it lacks
    categories: dict[str, Any]  # the codes of columns that are conditioned on and not scored
    time: Any = None
    groups: Any = None  # in place of those of X's rows
    are_conditions: bool = False  # also without targets

    def take(self, rows: Any) -> "TableRows":
        time, groups = (None if part is None else part[rows] for part in (self.time, self.groups))
        categories = {name: codes[rows] for name, codes in self.categories.items()}
        return TableRows(self.present[rows], categories, time, groups, self.are_conditions)


class AsEstimator:
    """`call(X, **options)` fits the method. `asks` are what it takes with the data."""

    def __init__(
        self, call: Callable[..., Estimate], asks: tuple[str, ...], allow_nan: bool, knowledge: Any
    ) -> None:
        self.call, self.fit_parameters = call, ("X", *asks)
        self.allow_nan, self.knowledge = allow_nan, knowledge

    def fit(self, X: Any, **hints: Any) -> None:
        known = {} if self.knowledge is None else {"knowledge": self.knowledge}
        found = self.call(X, **hints, **known)
        self.model, self.partly_directed = found.model, found.partly_directed
        self.adjacency_matrices_, self.causal_order_ = found.graph.matrices(), found.order
        self.edge_probabilities_ = found.probabilities and found.probabilities.matrices()
        self.confounded_pairs_ = list(found.graph.confounded)
        self.confounded_probabilities_ = getattr(found.model, "confounded_probabilities_", None)
        self.undecided_edges_ = getattr(found.model, "undecided_edges_", [])


def fit_in_context(
    inner: Any,
    lags: Any,
    X: Any,
    names: Any,
    groups: Any,
    targets: Any,
    rows: TableRows | None,
) -> Estimate:
    """The estimate is over the columns of X."""
    p, time = X.shape[1], None
    if rows:
        import pandas as pd

        groups, time = rows.groups, rows.time
        targets = targets or ({} if rows.are_conditions else None)
        X = X if hasattr(X, "columns") else pd.DataFrame(X, columns=names, copy=False)
        if not rows.present.all():
            X = X.set_axis(np.flatnonzero(rows.present)).reindex(range(len(rows.present)))
        if rows.categories:
            X = pd.concat([X, pd.DataFrame(rows.categories, dtype="category")], axis=1)
    wrapper = algorithms.InContext(inner, lags).fit(X, groups, targets, time)
    inner, order, chances = wrapper.estimator_, wrapper.causal_order_, wrapper.edge_probabilities_
    pairs = (pair for pair in wrapper.confounded_pairs_ if max(pair) < p)
    return Estimate(
        Graph.from_matrix(wrapper.adjacency_matrices_[:, :p, :p], pairs),
        None if order is None else tuple(column for column in order if column < p),
        None if chances is None else Graph.from_matrix(chances[:, :p, :p]),
        inner.model if isinstance(inner, AsEstimator) else inner,
        wrapper.fit_.partly_directed,
        wrapper.fit_,
    )


@cache
def wrapper_digest() -> str:
    return algorithms.source_digest(Path(inspect.getfile(algorithms.InContext)))


@cache
def load_wrapper() -> None:
    """So that no fit is charged for its imports and its kernel."""
    X = np.random.default_rng(0).laplace(size=(40, 2))
    empty = AsEstimator(lambda X: Estimate(Graph(2, b"")), (), False, None)
    fit_in_context(empty, 1, X, None, None, None, TableRows(np.ones(40, bool), {}))
