"""Reading what a method returned as a graph over the data's columns."""

import inspect
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..config.schema import MethodSettings
from ..errors import InputError
from ..networks import Graph, NetworkError, lag_of

Matrix = NDArray[np.float64]

# causal-learn's marks. The last two are a tail and a head where a hidden cause acts as well.
_TAIL, _HEAD, _CIRCLE, _TAIL_AND_HEAD, _TWO_HEADS = -1, 1, 2, 4, 5
_LINK = re.compile(r"[-<ox+][-?!][->ox+]")  # tigramite's, such as --> or o-o


class OutputError(InputError):
    """A method returned something that is no graph over the data's columns."""


@dataclass(frozen=True)
class Estimate:
    """What a method found. `model` is None for a plain function."""

    graph: Graph
    order: tuple[int, ...] | None = None
    probabilities: Graph | None = None  # each edge's weight is its probability
    model: Any = None
    partly_directed: bool = False  # within a row, an edge in both directions is undirected
    in_context: Any = None  # the wrapper's ExtendedFit, if the method was wrapped

    def without_weights(self) -> "Estimate":
        """With 1 for each edge, which no score or report takes for a weight."""
        return replace(
            self, graph=Graph.from_matrix(self.graph.matrices() != 0, self.graph.confounded)
        )


def read_estimate(answer: Any, names: Sequence[Any], settings: MethodSettings) -> Estimate:
    """From a matrix, a graph object or a fitted model. `names` are those of the columns."""
    if (value := getattr(answer, what := "adjacency_matrices_", None)) is not None:
        refuse_several_tables(answer)
        if isinstance(value, tuple):  # VARMALiNGAM's second part holds the effects of past noise
            value = value[0] if value and np.ndim(value[0]) == 3 else list(value)
    elif hasattr(answer, what := "adjacency_matrix_"):
        value = answer.adjacency_matrix_
    elif hasattr(answer, "fit"):
        raise OutputError(f"{type(answer).__name__}.fit() did not set adjacency_matrix_.")
    else:
        return _graph(answer, names, settings, "The estimated matrix")
    found = _graph(value, names, settings, what)
    graph = _with_pairs(found.graph, getattr(answer, "confounded_pairs_", None))
    order, chances = _order(answer, len(names)), _probabilities(answer, names, settings)
    return Estimate(graph, order, chances, answer, found.partly_directed)


def refuse_several_tables(model: Any) -> None:
    """lingam's models of several tables have a matrix for each, which would pass for lags."""
    fit = getattr(model, "fit", None)
    if inspect.isfunction(fit := getattr(fit, "__func__", fit)) and (
        "X_list" in inspect.signature(fit).parameters
    ):
        raise OutputError(
            f"{getattr(model, '__name__', type(model).__name__)} fits a list of tables. Call it "
            "from a function f(X, groups) that splits the rows and returns one graph."
        )


def _graph(value: Any, names: Sequence[Any], settings: MethodSettings, what: str) -> Estimate:
    if (marks := _causal_learn_marks(value)) is not None:
        return _from_marks(_numbers(marks, names, what), what)
    if (links := _tigramite_links(value)) is not None:
        return _from_links(links, len(names))
    if isinstance(value, Graph):
        graph = _checked(value, len(names))
    elif hasattr(value, "is_directed") and hasattr(value, "edges"):
        graph = _checked(_from_networkx(value, names), len(names))
        if not value.is_directed():
            return Estimate(graph, partly_directed=True)
    elif settings.direction == "marks":
        return _from_marks(_numbers(value, names, what), what)
    else:
        matrices = _numbers(value, names, what)
        pairs = []
        if (gaps := np.isnan(matrices[0])).any():
            np.fill_diagonal(hidden := gaps & gaps.T, False)
            matrices[0, hidden], pairs = 0, np.argwhere(hidden).tolist()
        _check_entries(matrices, what)
        graph = Graph.from_matrix(_turned(matrices, settings), pairs)
    _refuse_other_conventions(graph.matrix(), settings.partly_directed)
    return Estimate(graph, partly_directed=settings.partly_directed)


def _turned(matrices: Matrix, settings: MethodSettings) -> Matrix:
    return matrices.swapaxes(1, 2) if settings.direction == "row_to_column" else matrices


def _with_pairs(graph: Graph, pairs: Any) -> Graph:
    if pairs is None:
        return graph
    columns = range(graph.size)
    try:
        if not all(a != b and a in columns and b in columns for a, b in pairs):
            raise ValueError
    except (TypeError, ValueError):
        raise OutputError(
            f"confounded_pairs_ must list pairs of the columns 0 to {graph.size - 1}, "
            f"not {repr(pairs)[:80]}."
        ) from None
    return replace(
        Graph.from_edges(graph.size, [], [*graph.confounded, *pairs]), packed=graph.packed
    )


def _order(model: Any, columns: int) -> tuple[int, ...] | None:
    """None also where a nested list holds columns whose order is left open."""
    if (given := getattr(model, "causal_order_", None)) is None:
        return None
    given = list(given)
    order = [i for part in given for i in (part if isinstance(part, list) else [part])]
    if len(order) != columns or not all(i in order for i in range(columns)):
        raise OutputError(f"causal_order_ must hold each of 0 to {columns - 1} once: {given}")
    return tuple(map(int, order)) if len(given) == columns else None


def _probabilities(model: Any, names: Sequence[Any], settings: MethodSettings) -> Graph | None:
    if (chances := getattr(model, what := "edge_probabilities_", None)) is None:
        return None
    _check_entries(matrices := _numbers(chances, names, what), what)
    if matrices.min() < 0 or matrices.max() > 1 + 1e-6:
        raise OutputError(f"{what} must lie between 0 and 1.")
    return Graph.from_matrix(_turned(matrices, settings))


def _numbers(value: Any, names: Sequence[Any], what: str) -> Matrix:
    """A matrix for each lag, from one matrix or several, in the order of the columns."""
    if isinstance(value, list) and value and all(getattr(m, "ndim", 0) == 2 for m in value):
        return np.concatenate([_numbers(matrix, names, what) for matrix in value])
    columns = len(names)
    expected = f"{what} must be a {columns} × {columns} array of real numbers, or one for each lag"
    try:
        dense = value.toarray() if hasattr(value, "toarray") else value
        dense = np.asarray(dense.filled(0) if hasattr(dense, "filled") else dense)
        # A function that returns two matrices seldom means the second as a lag.
        is_several_answers = isinstance(value, tuple) and dense.ndim == 3
        if value is None or dense.dtype.kind not in "biufO" or is_several_answers:
            raise TypeError
        matrix = dense.astype(np.float64)
    except (TypeError, ValueError):
        raise OutputError(f"{expected}, not {repr(value)[:80]}.") from None
    if matrix.shape[-2:] != (columns, columns) or matrix.ndim > 3 or not matrix.size:
        raise OutputError(f"{expected}, but its shape is {matrix.shape}.")
    if hasattr(value, "iloc"):
        across = _places(value.columns, names)
        is_numbered = type(value.index).__name__ == "RangeIndex" and value.index.step == 1
        down = across if is_numbered else _places(value.index, names)
        matrix = matrix[np.ix_(np.argsort(down), np.argsort(across))]
    return matrix.reshape(-1, columns, columns)


def _check_entries(matrices: Matrix, what: str) -> None:
    if not np.isfinite(matrices).all():
        place = np.argwhere(~np.isfinite(matrices))[0].tolist()
        raise OutputError(f"{what} holds NaN or infinity at {place[len(matrices) == 1 :]}.")
    if matrices[0].diagonal().any():
        node = np.flatnonzero(matrices[0].diagonal())[0]
        raise OutputError(f"{what} has a self-loop: [{node}, {node}] is not zero.")


def _checked(graph: Graph, columns: int) -> Graph:
    edges = graph.edges
    ends = [*edges["source"], *edges["target"], *(end for pair in graph.confounded for end in pair)]
    if graph.size != columns or not all(0 <= end < columns for end in ends):
        raise OutputError(f"The estimated graph must be over the columns 0 to {columns - 1}.")
    if not np.isfinite(edges["weight"]).all():
        raise OutputError("The estimated graph has a weight that is NaN or infinity.")
    _check_entries(graph.matrix()[None], "The estimated graph")
    return replace(graph, confounded=tuple((a, b) for a, b in graph.confounded if a != b))


def _places(labels: Iterable[Any], names: Sequence[Any]) -> list[int]:
    """The column that each label means: by name, or by a number as in 0, x0 or X1."""
    labels, columns = list(labels), len(names)
    known = {name: place for place, name in enumerate(names)}
    if len(set(labels)) == len(labels):
        if all(label in known for label in labels):
            return [known[label] for label in labels]
        found = [re.fullmatch(r"(\D*)(\d+)", str(label)) for label in labels]
        if all(found) and len({match[1] for match in found if match}) == 1:
            numbers = [int(match[2]) for match in found if match]
            if max(numbers) < columns and (0 in numbers or not isinstance(labels[0], str)):
                return numbers
            if max(numbers) == columns and 0 not in numbers:
                return [number - 1 for number in numbers]
        elif len(labels) == columns and labels == sorted(map(str, labels)):
            return list(range(columns))  # a, b, c
    raise OutputError(
        f"The estimate's labels {repr(labels)[:80]} do not say which columns they mean. "
        f"Number them from 0 to {columns - 1}, as the data's columns are."
    )


def _from_networkx(graph: Any, names: Sequence[Any]) -> Graph:
    place = dict(zip(graph.nodes, _places(graph.nodes, names), strict=True))
    edges = []
    for source, target, attributes in graph.edges(data=True):
        try:
            lag = lag_of(attributes.get("lag"))
        except NetworkError as error:
            raise OutputError(f"The estimated graph, at {source} → {target}: {error}") from None
        if lag and not graph.is_directed():
            raise OutputError("The estimated graph has lags, so it must be a directed one.")
        edges.append((place[source], place[target], lag, weight := attributes.get("weight") or 1))
        if not graph.is_directed():
            edges.append((place[target], place[source], lag, weight))
    return Graph.from_edges(len(names), edges)


def _causal_learn_marks(value: Any) -> Any:
    """causal-learn returns its graph alone, first in a pair, or under the name G."""
    if isinstance(value, tuple) and value:
        value = value[0]
    graph = value.get("G") if isinstance(value, dict) else value
    if type(graph).__module__.startswith("causallearn."):
        return getattr(getattr(graph, "G", graph), "graph", None)
    return None


def _from_marks(marks: Matrix, what: str) -> Estimate:
    """[0, i, j] is the mark at i of the edge i – j. A circle counts as a tail."""
    _check_entries(marks, what)
    if len(marks) > 1 or ((marks != 0) != (marks.swapaxes(1, 2) != 0)).any():
        raise OutputError("With 'direction: marks', an edge needs a mark at each of its ends.")
    ends = marks[0]
    only_hidden = (ends == _HEAD) & (ends.T == _HEAD)
    head = np.isin(ends, (_HEAD, _TWO_HEADS))
    arcs = (ends != 0) & (head | ~head.T) & ~only_hidden
    pairs = np.argwhere(only_hidden | np.isin(ends, (_TAIL_AND_HEAD, _TWO_HEADS)))
    return Estimate(Graph.from_matrix(arcs, pairs), partly_directed=True)


def _tigramite_links(value: Any) -> NDArray[np.str_] | None:
    """tigramite returns its graph under the name `graph`."""
    links = value.get("graph") if isinstance(value, dict) else value
    return links if isinstance(links, np.ndarray) and links.dtype.kind == "U" else None


def _from_links(links: NDArray[np.str_], columns: int) -> Estimate:
    """[i, j, k] is the link from i, k rows earlier, to j. Only < and > are arrowheads."""
    if links.shape[:2] != (columns, columns) or links.ndim > 3:
        raise OutputError(
            f"A graph of links such as '-->' must have the shape ({columns}, {columns}, lags + 1), "
            f"not {links.shape}."
        )
    links, edges, pairs = np.atleast_3d(links), [], []
    for i, j, lag in np.argwhere(links != "").tolist():
        link = str(links[i, j, lag])
        forward, backward = link.endswith(">"), link.startswith("<")
        if not _LINK.fullmatch(link) or (lag and backward and not forward):
            raise OutputError(f"The graph holds {link!r} at {[i, j, lag]}, which is no link.")
        if (forward and backward) or "+" in link:
            pairs.append((i, j))
        if not backward:
            edges.append((i, j, lag, 1))
        if not (forward or lag):
            edges.append((j, i, lag, 1))
    graph = _checked(Graph.from_edges(columns, edges, pairs), columns)
    return Estimate(graph, partly_directed=True)


def _refuse_other_conventions(matrix: Matrix, partly_directed: bool) -> None:
    arcs = matrix != 0
    both = arcs & arcs.T
    if not both.any():
        return
    values = set(np.unique(matrix[arcs]))
    if _TAIL in values and values <= {_TAIL, _HEAD, _CIRCLE} and (both == arcs).all():
        raise OutputError(
            "The estimate looks like causal-learn's matrix of marks, with -1 for an edge's tail. "
            "Return the graph object itself, or give the method the setting 'direction: marks'."
        )
    if partly_directed:
        return
    pairs, single = int(both.sum()) // 2, arcs & ~both
    mostly = pairs > max(1, single.sum())
    if mostly or (values == {1} and single.any() and _is_equivalence_class(single, both)):
        raise OutputError(
            "The estimate has edges that point both ways, as undirected edges are often written. "
            "If they are undirected, give the method the setting 'partly_directed: true'. "
            "Otherwise keep one direction of each."
        )


def _is_equivalence_class(directed: NDArray[np.bool_], undirected: NDArray[np.bool_]) -> bool:
    """Two marks of PC's output and its kin, which a graph with chance cycles seldom has."""
    parents = directed.sum(axis=1)
    targets, sources = np.nonzero(directed)
    compelled = (parents[targets] > 1) | (parents[sources] > 0)
    joined = directed | directed.T | undirected
    # Meek's first rule leaves no a → b – c in which a and c are apart.
    reached = undirected.astype(np.float32) @ directed.astype(np.float32) > 0
    return bool(compelled.all() and not (reached & ~joined).any())
