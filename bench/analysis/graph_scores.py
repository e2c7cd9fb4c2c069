"""The scores of one estimated graph."""

import os
from collections.abc import Sequence
from functools import cache
from math import hypot, nan
from typing import Any, NamedTuple

import gadjid
import numpy as np
from numpy.typing import NDArray

from ..networks import Graph, graph_of_arrays
from .equivalence import Arcs, class_of_dag, class_of_pdag


class Score(NamedTuple):
    """How a column of scores is shown and compared."""

    title: str
    meaning: str = ""
    sign: int = 0  # 1 if more is better, -1 if less is, 0 if neither
    least: float = 0
    most: float = np.inf


SURE = 0.9  # as in algorithms/checks.py, which takes too long to import for a number


def _rate(title: str, meaning: str) -> Score:
    return Score(title, meaning, 1, most=1)


SCORES = {
    "recall": _rate(
        "Recall", "The share of the true edges that were found, with their direction and lag."
    ),
    "precision": _rate("Precision", "The share of the estimated edges that are true."),
    "f1": _rate("F1", "The harmonic mean of recall and precision. 1 is a perfect graph."),
    "seconds": Score("CPU seconds", "The processor time of one fit.", -1),
    "peak_memory": Score("Peak memory (MB)", "The most memory that one fit added.", -1),
    "skeleton_recall": _rate("Skeleton recall", "Recall, when directions are ignored."),
    "skeleton_precision": _rate("Skeleton precision", "Precision, when directions are ignored."),
    "skeleton_f1": _rate("Skeleton F1", "F1, when directions are ignored."),
    "shd": Score("SHD", "Structural Hamming distance: the pairs that are joined wrongly.", -1),
    "sid": Score(
        "SID",
        "Structural intervention distance: the effects that adjusting for the estimated parents "
        "would get wrong.",
        -1,
    ),
    "aid": Score(
        "AID",
        "Adjustment identification distance: the effects that adjusting for the estimated "
        "ancestors would get wrong.",
        -1,
    ),
    "order_errors": Score("Order errors", "True edges that go against the method's order.", -1),
    "weight_error": Score("Weight error", "The weights' error, relative to their size.", -1),
    "absolute_weight_error": Score(
        "Absolute weight error", "The distance between the true and the estimated weights.", -1
    ),
    "cpdag_f1": _rate("CPDAG F1", "F1 between the two graphs' equivalence classes."),
    "cpdag_shd": Score("CPDAG SHD", "SHD between the two graphs' equivalence classes.", -1),
    "summary_f1": _rate("Summary F1", "F1, when lags are ignored."),
    "confounded_f1": _rate("Confounded F1", "F1 of the pairs that share a hidden cause."),
    "auroc": _rate(
        "AUROC",
        "Area under the ROC curve: the chance that a true edge is ranked above an absent one, by "
        "its probability or else by the size of its weight.",
    ),
    "auprc": _rate("AUPRC", "Area under the curve of precision and recall, for the same ranking."),
    "sure_errors": Score(
        "Wrong sure edges",
        f"The share of the edges with a probability of {SURE} or more that are wrong.",
        -1,
        most=1,
    ),
}
# These read the values of weights or probabilities, and not only which edges there are.
OF_VALUES = ("weight_error", "absolute_weight_error", "auroc", "auprc")
RATES = ("recall", "precision", "f1", "skeleton_recall", "skeleton_precision", "skeleton_f1")
GRAPH_SCORES = [name for name in SCORES if name not in ("seconds", "peak_memory")]
_DIRECTION = "from column to row"


def score_graph(
    truth: Graph | NDArray[Any],
    estimate: Graph | NDArray[Any],
    *,
    partly_directed: bool = False,
    order: Sequence[int] | None = None,
    probabilities: Graph | NDArray[Any] | None = None,
    lags_known: bool = True,
) -> dict[str, float]:
    """Score an estimated graph against the true one.

    Parameters
    ----------
    truth, estimate : Graph, or ndarray of shape (p, p) or (lags + 1, p, p)
        Entry ``[i, j]`` is the weight of j → i, and 0 where there is no edge; ``[k, i, j]`` is its
        weight at lag k. A column's effect on its own future is not scored.
    partly_directed : bool
        Whether an edge that the estimate lists both ways is one undirected edge.
    order : sequence of p ints, optional
        The method's causal order of the columns, causes first. It gives ``order_errors``.
    probabilities : Graph or ndarray, optional
        Each edge's probability. It gives ``sure_errors``, and the ranking for ``auroc`` and
        ``auprc``.
    lags_known : bool
        Whether the truth gives the lags. If not, an estimated edge counts once whatever its lags.

    Returns
    -------
    dict
        The scores of scores.csv, NaN where undefined, and the numbers of edges that are
        ``right``, ``undirected``, ``reversed``, ``missing`` and ``extra``.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.analysis import score_graph
    >>> chain = np.eye(3, k=-1)
    >>> scores = score_graph(chain, chain.T)
    >>> scores["f1"], scores["reversed"], scores["cpdag_f1"]
    (0.0, 2, 1.0)
    """
    truth, estimate = _as_graph(truth), _as_graph(estimate)
    chances = None if probabilities is None else _as_graph(probabilities)
    for size in {estimate.size, (chances or truth).size} - {truth.size}:
        raise ValueError(f"Need square matrices of one size, not {truth.size} and {size}.")
    scored = estimate if lags_known else without_lags(estimate)
    marks = mark_edges(truth.matrix(), scored.matrix(), undirected_edges(estimate, partly_directed))
    counts = {kind: _count(mask) for kind, mask in marks.items()}
    for kind, edges in mark_lagged(truth, scored).items():
        counts[kind] += len(edges)
    scorer = Scorer(truth, lags_known=lags_known)
    return scorer.score(estimate, partly_directed, order, chances) | counts


def _as_graph(value: Graph | NDArray[Any]) -> Graph:
    if not isinstance(value, Graph):
        if len(shape := np.shape(value)) not in (2, 3) or shape[-1] != shape[-2]:
            raise ValueError(f"Need square matrices of one size, not the shape {shape}.")
        value = Graph.from_matrix(value)
    if value.matrix().diagonal().any() or not np.isfinite(value.edges["weight"]).all():
        raise ValueError("A graph with a self-loop, NaN or infinity cannot be scored.")
    return value


class Scorer:
    """Scores estimates of one true graph, whose own properties are worked out once.

    Unless its lags are known, an estimated edge counts once, whatever its lags.
    """

    def __init__(
        self, truth: Graph, effects: bool = True, weighted: bool = True, lags_known: bool = True
    ) -> None:
        self._truth, self._lags_known = truth, lags_known
        self._effects = effects  # whether SID and AID are wanted
        self._weights, self._lagged = truth.matrix(), _lagged(truth)
        self._arcs, self._summary = self._weights != 0, truth.summary()
        self._skeleton = self._summary | self._summary.T
        self._edges, self._pairs = _count(self._arcs) + len(self._lagged), _pairs(self._skeleton)
        self._confounded = set(truth.confounded)
        self._cpdag = None if self._lagged else class_of_dag(self._arcs)
        self._weighted = weighted and bool((truth.without_own_past().edges["weight"] != 1).any())

    def of_failure(self) -> dict[str, float]:
        """A failed fit has rates of 0 and no distances."""
        return dict.fromkeys((*RATES, "summary_f1"), 0.0) | {
            "cpdag_f1": nan if self._cpdag is None else 0.0,
            "confounded_f1": 0.0 if self._confounded else nan,
            **dict.fromkeys(("auroc", "auprc"), 0.0 if self._pairs else nan),
        }

    def score(
        self,
        estimate: Graph,
        partly_directed: bool,
        order: Sequence[int] | None,
        probabilities: Graph | None = None,
    ) -> dict[str, float]:
        # An undirected edge counts once, and each of its directions as half a hit.
        halves = undirected_edges(estimate, partly_directed)
        if not self._lags_known:
            estimate = without_lags(estimate)
            probabilities = probabilities and without_lags(probabilities)
        weights, lagged = estimate.matrix(), _lagged(estimate)
        true, found = self._arcs, weights != 0
        summary = estimate.summary() if lagged else found
        skeleton = summary | summary.T
        pairs = _pairs(skeleton)
        undirected = _pairs(halves)
        edges = _count(found) - undirected + len(lagged)
        hits = _count(found & true) - _count(halves & true) / 2 + len(lagged.keys() & self._lagged)
        rates = (
            *_rates(hits, self._edges, edges),
            *_rates(_pairs(self._skeleton & skeleton), self._pairs, pairs),
        )
        scores = dict.fromkeys(GRAPH_SCORES, nan) | dict(zip(RATES, rates, strict=True))
        shd = _pairs(_differing(true, found)) + len(lagged.keys() ^ self._lagged.keys())
        scores |= {"shd": shd, "edges": edges, "summary_f1": scores["f1"]}
        if lagged or self._lagged:
            shares = found - halves / 2
            for source, target, _ in lagged:
                shares[target, source] = 1
            right = shares[self._summary]
            scores["summary_f1"] = _rates(float(right.sum()), len(right), float(shares.sum()))[2]
        if hidden := self._confounded:
            claimed = estimate.confounded
            scores["confounded_f1"] = _rates(len(hidden & {*claimed}), len(hidden), len(claimed))[2]
        if order is not None:
            place = np.argsort(order)
            scores["order_errors"] = _count(true & (place[:, None] < place))
        scores["auroc"], scores["auprc"] = self._areas(probabilities or estimate, halves)
        if probabilities:
            chances, is_true = judge_probabilities(self._truth, probabilities, SURE)
            scores["sure_errors"] = 1 - is_true.mean() if len(chances) else nan
        # A matrix of zeros and ones carries no weights.
        ones = _count(weights == 1) + sum(weight == 1 for weight in lagged.values())
        if self._weighted and not partly_directed and not 0 < edges == ones:
            gaps = (lagged.get(e, 0) - self._lagged.get(e, 0) for e in lagged | self._lagged)
            error = hypot(np.linalg.norm(weights - self._weights), *gaps)
            size = hypot(np.linalg.norm(self._weights), *self._lagged.values())
            scores |= {"weight_error": error / size, "absolute_weight_error": error}
        if self._cpdag is None:
            return scores
        is_pdag = undirected and undirected == _pairs(found & found.T)
        cpdag = class_of_pdag(found) if is_pdag else class_of_dag(found)
        # A graph that belongs to no class is compared as it stands.
        differing = _differing(self._cpdag, found if cpdag is None else cpdag)
        scores["cpdag_shd"] = _pairs(differing) + len(lagged)
        claims = _pairs(found | found.T) + len(lagged) if lagged else pairs
        scores["cpdag_f1"] = _rates(_pairs(self._skeleton & ~differing), self._pairs, claims)[2]
        if lagged or not self._effects:
            return scores
        if undirected:
            if cpdag is not None and np.array_equal(cpdag, found):  # gadjid does not check this
                scores["aid"] = self._distance(gadjid.ancestor_aid, found)
        elif cpdag is not None:
            complete = hits == self._edges  # a DAG that has every true edge gets every effect right
            scores["aid"] = 0 if complete else self._distance(gadjid.ancestor_aid, found)
            if not partly_directed:
                scores["sid"] = 0 if complete else self._distance(gadjid.sid, found)
        return scores

    def _areas(self, ranked: Graph, undirected: Arcs) -> tuple[float, float]:
        """AUROC and average precision over the ordered pairs, each at its strongest lag."""
        p, edges = ranked.size, without_lags(ranked).edges
        true = _count(self._summary)
        if not 0 < true < p * (p - 1):
            return nan, nan
        cells = edges["target"].astype(np.intp) * p + edges["source"]
        sizes = np.abs(edges["weight"]) / (1 + undirected.take(cells))
        order = np.argsort(-sizes)
        # The curves have a point after each run of ties. The pairs without an edge are the last.
        ends = np.flatnonzero(np.diff(sizes[order], append=0))
        hits = np.concatenate([[0], self._summary.take(cells[order]).cumsum()[ends], [true]])
        claims = np.concatenate([[0], ends + 1, [p * (p - 1)]])
        misses = claims - hits
        auroc = (misses[1:] - misses[:-1]) @ (hits[1:] + hits[:-1]) / (2 * true * misses[-1])
        return float(auroc), float((hits[1:] - hits[:-1]) @ (hits[1:] / claims[1:]) / true)

    def _distance(self, distance: Any, found: Arcs) -> float:
        """One of gadjid's counts of wrongly inferred effects. It codes an undirected edge as 2."""
        _use_one_thread()
        estimate = found.view(np.int8) + (found & found.T)
        return int(distance(self._arcs.view(np.int8), estimate, _DIRECTION)[1])


def without_lags(graph: Graph) -> Graph:
    """The summary graph: each edge between two columns once, with its strongest lag's weight."""
    if not graph.lags:
        return graph
    edges = graph.without_own_past().edges
    edges = edges[np.argsort(-np.abs(edges["weight"]), kind="stable")]
    cells = edges["target"].astype(np.intp) * graph.size + edges["source"]
    cells, firsts = np.unique(cells, return_index=True)
    targets, sources = np.divmod(cells, graph.size)
    weights = edges["weight"][firsts]
    return graph_of_arrays(graph.size, sources, targets, 0 * cells, weights, graph.confounded)


def undirected_edges(estimate: Graph, partly_directed: bool) -> Arcs:
    """Both directions of each. Only within a row can an edge be undirected."""
    if not partly_directed:
        return np.zeros((estimate.size, estimate.size), bool)
    found: Arcs = estimate.matrix() != 0
    return found & found.T


def judge_probabilities(
    truth: Graph, probabilities: Graph, least: float
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The probabilities from `least` upwards, and whether each is of a true edge at its lag."""
    edges, place = probabilities.without_own_past().edges, ["source", "target", "lag"]
    edges, true = edges[edges["weight"] >= least], set(truth.edges[place].tolist())
    return edges["weight"], np.array([edge in true for edge in edges[place].tolist()], bool)


def mark_edges(
    truth: NDArray[Any], estimate: NDArray[Any], partly_directed: bool | Arcs = False
) -> dict[str, NDArray[np.bool_]]:
    """A p × p mask for each kind of edge; every edge is in exactly one of them.

    An edge listed both ways is one undirected edge where the estimate is partly directed, which a
    mask may say of each pair, and otherwise two directed edges. `undirected` holds those that join
    the right pair, in the true direction; `reversed` holds edges as they were estimated.
    """
    true, found = truth != 0, estimate != 0
    undirected = found & found.T & partly_directed
    directed = found & ~undirected
    backwards = found & ~found.T & true.T & ~true
    return {
        "right": directed & true,
        "undirected": undirected & true,
        "reversed": backwards,
        "missing": true & ~(found | backwards.T),
        "extra": (directed & ~true & ~backwards) | np.tril(undirected & ~true & ~true.T),
    }


def mark_lagged(truth: Graph, estimate: Graph) -> dict[str, set[tuple[int, int, int]]]:
    """As `mark_edges`, each (source, target, lag) with a lag. Time leaves none of them reversed."""
    true, found = _lagged(truth).keys(), _lagged(estimate).keys()
    return {"right": found & true, "missing": true - found, "extra": found - true}


def _lagged(graph: Graph) -> dict[tuple[int, int, int], float]:
    """The weights of the lagged edges that are scored."""
    edges = graph.edges
    lagged = edges[edges["lag"] > 0].tolist()
    return {(a, b, lag): weight for a, b, lag, weight in lagged if a != b}


def _count(mask: Arcs) -> int:
    return int(np.count_nonzero(mask))


def _differing(first: Arcs, second: Arcs) -> Arcs:
    """The pairs that two graphs do not join in the same way."""
    differs = first ^ second
    return differs | differs.T


def _pairs(symmetric: Arcs) -> int:
    return _count(symmetric) // 2


def _rates(hits: float, true: int, found: float) -> tuple[float, float, float]:
    """Recall, precision and F1. Claiming nothing earns nothing, unless nothing is there."""
    if not true:
        return 1.0, float(not found), float(not found)
    return hits / true, hits / found if found else 0.0, 2 * hits / (true + found)


@cache
def _use_one_thread() -> None:
    """On sparse graphs, threads cost more than they save. gadjid's first call starts them."""
    if "RAYON_NUM_THREADS" not in os.environ:
        os.environ["RAYON_NUM_THREADS"] = "1"
        gadjid.sid(*np.zeros((2, 2, 2), np.int8), _DIRECTION)
        del os.environ["RAYON_NUM_THREADS"]  # other libraries read it too
