"""The one graph: what a simulator drew, what a method found, and what is stored and scored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_EDGE = np.dtype([("source", "<u4"), ("target", "<u4"), ("lag", "<u2"), ("weight", "<f8")])


@dataclass(frozen=True, slots=True)
class Graph:
    """A weighted graph over the columns 0 to size - 1, with lags, cycles and hidden causes.

    Attributes
    ----------
    size : int
    edges : record array
        With the fields `source`, `target`, `lag` and `weight`. An undirected edge is listed both
        ways, and a column's effect on its own future has the same source and target.
    confounded : tuple of (int, int)
        The pairs of columns that share a hidden cause, each in rising order.

    Examples
    --------
    >>> graph = Graph.from_matrix([[[0, 0], [2, 0]], [[0, 3], [0, 0]]], confounded=[(1, 0)])
    >>> graph.edges.tolist(), graph.lags, graph.confounded
    ([(0, 1, 0, 2.0), (1, 0, 1, 3.0)], 1, ((0, 1),))
    """

    size: int
    packed: bytes
    confounded: tuple[tuple[int, int], ...] = ()

    @classmethod
    def from_matrix(cls, weights: Any, confounded: Iterable[Iterable[int]] = ()) -> "Graph":
        """From [i, j], the weight of j → i; or from [k, i, j], its weight at lag k."""
        weights = np.asarray(weights)
        matrices = weights if weights.ndim == 3 else weights[None]
        at = lags, targets, sources = np.nonzero(matrices)
        edges = np.empty(len(lags), _EDGE)
        edges["source"], edges["target"], edges["lag"] = sources, targets, lags
        edges["weight"] = matrices[at]
        pairs = {(int(min(a, b)), int(max(a, b))) for a, b in confounded}
        return cls(matrices.shape[1], edges.tobytes(), tuple(sorted(pairs)))

    @property
    def edges(self) -> NDArray[np.void]:
        return np.frombuffer(self.packed, _EDGE)

    @property
    def lags(self) -> int:
        """The longest lag of any edge."""
        return int(self.edges["lag"].max(initial=0))

    def matrix(self, lag: int = 0) -> NDArray[np.float64]:
        """Entry [i, j] is the weight of j → i at this lag, by default within a row."""
        matrix, edges = np.zeros((self.size, self.size)), self.edges
        edges = edges[edges["lag"] == lag]
        matrix[edges["target"], edges["source"]] = edges["weight"]
        return matrix

    def matrices(self) -> NDArray[np.float64]:
        """Entry [k, i, j] is the weight of j → i at lag k."""
        return np.stack([self.matrix(lag) for lag in range(self.lags + 1)])
