"""A real table's reference graph may say nothing of lags. A simulation's truth always does."""

import pytest

from bench.analysis.calibration import calibration_table
from bench.analysis.scores import score_table
from bench.networks import Graph
from bench.report.findings import Findings
from bench.report.gallery import gallery
from bench.store.records import DataKey, DataSet, Fit, MethodInfo, Results

CHAIN = [(0, 1, 0, 1), (1, 2, 0, 1)]
# 0 → 1 at two lags, 1 → 2 only with a lag, the wrong 0 → 3 at two lags, and a column's own past.
FOUND = [(0, 1, 0, 0.5), (0, 1, 1, 1), (1, 2, 2, 1), (0, 3, 1, 0.95), (0, 3, 2, 0.3), (3, 3, 1, 1)]


def results_of(truth, found, real=True, partly_directed=False):
    key, graph = DataKey("x", "real" if real else "paper", 50, 0), Graph.from_edges(4, found)
    data_set = DataSet(tuple("abcd"), Graph.from_edges(4, truth), not real, 0, 0)
    methods = {"a": MethodInfo("a", "A", partly_directed)}
    return Results({}, {}, methods, {key: data_set}, [Fit(key, "a", "ok", 1, graph, None, graph)])


def marked(results):
    ((_, marks),) = gallery(Findings(results))["settings"][0]["estimates"]
    return {kind: count for kind, count in marks["counts"].items() if count}


@pytest.mark.parametrize("truth", [CHAIN, [*CHAIN, (0, 0, 1, 1)]])
def test_every_score_is_of_the_summary_graph(truth):
    def total(truth, estimate):
        return estimate.sum()

    results = results_of(truth, FOUND)
    (scores,) = score_table(results, metric=total).to_dict("records")
    expected = {"recall": 1, "precision": 2 / 3, "f1": 0.8, "summary_f1": 0.8, "cpdag_f1": 0.8}
    expected |= {"shd": 1, "cpdag_shd": 1, "sid": 0, "aid": 0, "edges": 3, "total": 2.95}
    expected |= {"sure_errors": 1 / 3, "auroc": 1}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    bins = calibration_table(results).query("n == 'all'")
    assert bins[["pairs", "sure", "sure_wrong"]].to_numpy().tolist() == [[3, 3, 1]]
    assert marked(results) == {"right": 2, "extra": 1}


@pytest.mark.parametrize(("truth", "real"), [(CHAIN, False), ([CHAIN[0], (1, 2, 1, 1)], True)])
def test_a_wrong_lag_is_wrong_in_a_simulation_and_if_the_reference_has_lags(truth, real):
    results = results_of(truth, FOUND, real)
    scores = score_table(results).loc[0, ["f1", "summary_f1", "shd", "sure_errors"]]
    assert scores.tolist() == pytest.approx([2 / 7, 0.8, 5, 1])
    assert calibration_table(results)["sure_wrong"].max() == 3
    assert marked(results) == {"right": 1, "missing": 1, "extra": 4}


def test_lagged_edges_both_ways_are_no_undirected_edge():
    found = [(0, 1, 1, 1), (1, 0, 1, 1), (1, 2, 0, 1), (2, 1, 0, 1)]
    results = results_of(CHAIN, found, partly_directed=True)
    scores = score_table(results).loc[0]
    assert (scores["recall"], scores["precision"]) == (1.5 / 2, 1.5 / 3)
    assert scores.isna()["aid"]  # the summary graph has a cycle
    assert marked(results) == {"right": 1, "undirected": 1, "extra": 1}
