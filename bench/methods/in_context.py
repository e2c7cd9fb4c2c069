"""Any method as an estimator that `InContext` can wrap, and the wrapper's result as an estimate."""

from collections.abc import Callable
from typing import Any

from ..networks import Graph
from .estimates import Estimate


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


def estimate_of(wrapper: Any) -> Estimate:
    inner, order, chances = wrapper.estimator_, wrapper.causal_order_, wrapper.edge_probabilities_
    return Estimate(
        Graph.from_matrix(wrapper.adjacency_matrices_, wrapper.confounded_pairs_),
        None if order is None else tuple(order),
        None if chances is None else Graph.from_matrix(chances),
        inner.model if isinstance(inner, AsEstimator) else inner,
        wrapper.fit_.partly_directed,
    )
