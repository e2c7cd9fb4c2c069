"""A found graph beside the true one."""

from typing import Any

import numpy as np
import pandas as pd

from .. import networks
from ..analysis.graph_scores import mark_edges, mark_lagged, score_graph, undirected_edges
from .draws import Flags
from .edges import FoundGraph


def against(
    reference: networks.Graph, graph: FoundGraph, order: Any
) -> tuple[pd.DataFrame, Flags, dict[str, float]]:
    """The edges with their verdicts, those that were scored, and the scores.

    If the true graph has no lags, an edge counts once whatever its lags. A column's own past does
    not count, and neither does a category that the true graph leaves out.
    """
    edges, truth, partly = graph.edges, reference.summary(), graph.fitted.partly_directed
    at = graph.positions(edges)
    left_out = (edges["form"] == "category") & ~(truth | truth.T)[at[1]].any(axis=1)
    counts = (at[0] != at[1]) & ~left_out
    scored = graph.matrix(edges[counts], 1) != 0
    reference = reference.without_own_past()
    lags_known = bool(reference.lags)
    lags = edges["lag"].to_numpy() * lags_known
    arcs = list(zip(at[1].tolist(), at[0].tolist(), edges["lag"].tolist(), strict=True))
    chosen = ((*arc, 1) for arc, counted in zip(arcs, counts, strict=True) if counted)
    pairs = graph.fitted.table.owners[np.array(graph.fitted.confounded, int)].tolist()
    estimate = networks.Graph.from_edges(len(truth), chosen, pairs)
    within = estimate.matrix() if lags_known else scored
    kinds = mark_edges(reference.matrix(), within, undirected_edges(estimate, partly))
    undirected = (kinds["undirected"] | kinds["undirected"].T)[at]
    later = mark_lagged(reference, estimate)["right"]
    right = np.where(lags > 0, [arc in later for arc in arcs], kinds["right"][at]).astype(bool)
    verdicts = np.select(
        [~counts, right, lags > 0, undirected, reference.matrix().T[at] != 0],
        ["", "right", "extra", "undirected", "reversed"],
        "extra",
    )
    order = order if graph.fitted.table.names == graph.names else None
    chances = None
    if not np.isnan(graph.fitted.probabilities).any():
        chances = graph.fitted.table.by_lag(graph.fitted.probabilities, "probability")
        chances[:, :, at[1][left_out]] = 0
        chances *= ~np.eye(len(truth), dtype=bool)
    scores = score_graph(
        reference,
        estimate,
        partly_directed=partly,
        order=order,
        probabilities=chances,
        lags_known=lags_known,
    )
    return edges.assign(verdict=verdicts), scored, scores
