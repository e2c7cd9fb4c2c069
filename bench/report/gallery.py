"""The graphs in the report: each truth is drawn once, and the page marks estimates on copies."""

from typing import Any

import numpy as np

from ..analysis.equivalence import Arcs
from ..analysis.graph_scores import mark_edges, mark_lagged, undirected_edges, without_lags
from ..analysis.scores import first_line, ordered_fits
from ..networks import Graph
from ..store.records import Fit
from .drawing import STROKES, draw_graph
from .findings import Findings, network_title

_KINDS = ("right", "undirected", "reversed", "missing", "extra")
_MOST_EXTRA_EDGES = 1000  # more than this is a blot, and only makes the page heavy


def gallery(findings: Findings) -> dict[str, Any]:
    """The first repetition of each setting, so that nobody has picked a flattering one."""
    results = findings.results
    settings: dict[tuple[str, str, int], list[Fit]] = {}
    for fit in ordered_fits(results):
        fits = settings.setdefault(fit.key[:3], [])
        if not fits or fits[0].key == fit.key:
            fits.append(fit)
    drawn: dict[tuple[object, ...], int] = {}
    pictures: list[dict[str, Any]] = []
    shown = []
    for fits in settings.values():
        key = fits[0].key
        data_set = results.data_sets[key]
        # Columns are shuffled anew for each data set; sorted by name, one drawing serves them all.
        order = np.argsort(data_set.names, kind="stable")
        names = tuple(data_set.names[column] for column in order)
        truth = data_set.truth.without_own_past().reordered(order)
        edges = tuple(truth.edges[["source", "target", "lag"]].tolist())  # as they are drawn
        index = drawn.setdefault((names, edges), len(drawn))
        if index == len(pictures):
            pictures.append({"svg": draw_graph(truth, names).svg(), "names": names, "edges": edges})
        estimates = {}
        for fit in fits:
            if fit.graph is None:
                outcome = "does not apply" if fit.status == "inapplicable" else "failed"
                estimates[fit.algorithm] = {"failure": f"{outcome}. {first_line(fit)}"}
            else:
                estimate, method = fit.graph.reordered(order), results.methods[fit.algorithm]
                undirected = undirected_edges(estimate, method.partly_directed)
                estimate = estimate if data_set.lags_known else without_lags(estimate)
                estimates[fit.algorithm] = _marks(truth, estimate, undirected)
        labelled = [(text, estimates[m]) for m, text in findings.labels.items() if m in estimates]
        about = {"network": network_title(key.network), "data": key.data, "n": str(key.n)}
        graphs = {"picture": index, "pairs": _pairs(truth), "estimates": labelled}
        shown.append(about | {"repetition": key.repetition} | graphs)
    strokes = {kind: stroke._asdict() for kind, stroke in STROKES.items()}
    graphs_with_pairs = (
        graph and graph.confounded
        for fits in settings.values()
        for fit in fits
        for graph in (fit.graph, results.data_sets[fit.key].truth)
    )
    keys = [*_KINDS, *["hidden cause"] * any(graphs_with_pairs)]
    return {"pictures": pictures, "settings": shown, "strokes": strokes, "kinds": keys}


def _marks(truth: Graph, estimate: Graph, undirected: Arcs) -> dict[str, Any]:
    """A letter for each true edge, in the order drawn, and the extra edges in a flat list.

    There each has its ends, and then 0 if it is undirected or else its lag plus 1.
    """
    true, found = truth.matrix() != 0, estimate.matrix() != 0
    marks, lagged = mark_edges(true, found, undirected), mark_lagged(truth, estimate)
    kinds = [marks[kind][true] for kind in ("right", "undirected", "missing")]
    letters = np.select(kinds, list(".um"), "r").tolist()
    for edge in truth.edges.tolist()[len(letters) :]:
        letters.append("." if edge[:3] in lagged["right"] else "m")
    targets, sources = (ends[:_MOST_EXTRA_EDGES] for ends in np.nonzero(marks["extra"]))
    extra = np.column_stack([sources, targets, ~undirected[targets, sources]]).tolist()
    extra += [[source, target, lag + 1] for source, target, lag in sorted(lagged["extra"])]
    counts = {kind: int(mask.sum()) + len(lagged.get(kind, ())) for kind, mask in marks.items()}
    return {
        "marks": "".join(letters),
        "extra": [number for edge in extra[:_MOST_EXTRA_EDGES] for number in edge],
        "counts": counts,
        "pairs": _pairs(estimate, truth) if truth.confounded or estimate.confounded else None,
    }


def _pairs(graph: Graph, truth: Graph | None = None) -> dict[str, Any]:
    """A graph's confounded pairs, each with whether it is true, and their counts."""
    true, found = set((truth or graph).confounded), set(graph.confounded)
    return {
        "drawn": [[*pair, pair in true] for pair in graph.confounded[:_MOST_EXTRA_EDGES]],
        "right": len(found & true),
        "missing": len(true - found),
        "extra": len(found - true),
    }
