"""The one graph: what a simulator drew, what a method found, and what is stored and scored."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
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
        # Many times quicker than np.nonzero on numbers in three dimensions.
        cells = np.flatnonzero(matrices != 0)
        at = lags, targets, sources = np.unravel_index(cells, matrices.shape)
        packed = _packed(sources, targets, lags, matrices[at])
        return cls(matrices.shape[1], packed, _in_order(confounded))

    @classmethod
    def from_edges(
        cls, size: int, edges: Iterable[Iterable[float]], confounded: Iterable[Iterable[int]] = ()
    ) -> "Graph":
        """From (source, target, lag, weight) for each edge. A weight of 0 is no edge."""
        weights = {(lag, target, source): weight for source, target, lag, weight in edges}
        records = np.array([(j, i, k, w) for (k, i, j), w in sorted(weights.items()) if w], _EDGE)
        return cls(size, records.tobytes(), _in_order(confounded))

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

    def summary(self) -> NDArray[np.bool_]:
        """Entry [i, j] says whether j → i at any lag. A column's own past is left out."""
        arcs, edges = np.zeros((self.size, self.size), bool), self.edges
        arcs[edges["target"], edges["source"]] = edges["target"] != edges["source"]
        return arcs

    def without_own_past(self) -> "Graph":
        """The part that is scored: the edges between different columns, and the pairs."""
        edges = self.edges
        return replace(self, packed=edges[edges["source"] != edges["target"]].tobytes())

    def reordered(self, columns: Any) -> "Graph":
        """The same graph for the table `X[:, columns]`, which has each column once."""
        place = np.argsort(columns).tolist()
        edges = (
            (place[source], place[target], *more) for source, target, *more in self.edges.tolist()
        )
        pairs = ((place[a], place[b]) for a, b in self.confounded)
        return Graph.from_edges(self.size, edges, pairs)


def graph_of_arrays(
    size: int, sources: Any, targets: Any, lags: Any, weights: Any, pairs: Iterable[Iterable[int]]
) -> Graph:
    """As `Graph.from_edges`, but quicker, for edges of which none is listed twice."""
    order = ((lags * size + targets) * size + sources).argsort()
    order = order[weights[order] != 0]
    packed = _packed(sources[order], targets[order], lags[order], weights[order])
    return Graph(size, packed, _in_order(pairs))


def _packed(sources: Any, targets: Any, lags: Any, weights: Any) -> bytes:
    edges = np.empty(len(lags), _EDGE)
    edges["source"], edges["target"], edges["lag"] = sources, targets, lags
    edges["weight"] = weights
    return edges.tobytes()


def _in_order(pairs: Iterable[Iterable[int]]) -> tuple[tuple[int, int], ...]:
    return tuple(sorted({(int(min(a, b)), int(max(a, b))) for a, b in pairs}))
