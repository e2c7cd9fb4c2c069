from math import isnan

import gadjid
import numpy as np
import pytest

from bench.analysis import score_graph
from bench.analysis.graph_scores import RATES
from bench.networks import Graph

from .synthetic import matrix

CHAIN = matrix(4, (0, 1), (1, 2), (2, 3))


def part(scores, *names):
    return [scores[name] for name in names]


def test_a_reversed_edge_is_one_false_positive_and_one_false_negative():
    scores = score_graph(CHAIN, matrix(4, (0, 1), (2, 1), (0, 3), (0, 2)))
    assert part(scores, "right", "reversed", "missing", "extra", "shd") == [1, 1, 1, 2, 4]
    assert part(scores, *RATES) == pytest.approx([1 / 3, 1 / 4, 2 / 7, 2 / 3, 2 / 4, 4 / 7])


def test_an_undirected_edge_counts_half_and_a_two_way_edge_twice():
    estimate = matrix(4, (0, 1), (1, 0), (2, 3), (0, 3), (3, 0))
    names = "recall", "precision", "edges", "shd", "skeleton_precision"
    undirected = score_graph(CHAIN, estimate, partly_directed=True)
    assert part(undirected, *names) == pytest.approx([1.5 / 3, 1.5 / 3, 3, 3, 2 / 3])
    assert part(score_graph(CHAIN, estimate), *names) == pytest.approx([2 / 3, 2 / 5, 5, 3, 2 / 3])


@pytest.mark.parametrize(
    ("truth", "estimate", "rates"),
    [
        (CHAIN, 0 * CHAIN, [0, 0, 0]),
        (0 * CHAIN, CHAIN, [1, 0, 0]),
        (0 * CHAIN, 0 * CHAIN, [1, 1, 1]),
        (matrix(1), matrix(1), [1, 1, 1]),
    ],
)
def test_empty_graphs(truth, estimate, rates):
    assert part(score_graph(truth, estimate), *RATES) == rates * 2


@pytest.mark.parametrize("partly_directed", [False, True])
def test_rates_agree_with_counting_pair_by_pair(partly_directed):
    rng = np.random.default_rng(0)
    for _ in range(100):
        truth = np.tril(rng.random((6, 6)) < 0.5, -1) | (matrix(6, (0, 1)) != 0)
        estimate = (rng.random((6, 6)) < rng.random()) & ~np.eye(6, dtype=bool)
        shares = [
            (i, j, 0.5 if partly_directed and estimate[j, i] else 1)
            for i, j in np.argwhere(estimate)
        ]
        hits, claimed = sum(s for i, j, s in shares if truth[i, j]), sum(s for *_, s in shares)
        scores = score_graph(truth, estimate, partly_directed=partly_directed)
        assert scores["recall"] == pytest.approx(hits / truth.sum())
        assert scores["precision"] == pytest.approx(hits / max(claimed, 1))
        assert all(0 <= scores[rate] <= 1 for rate in RATES)


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
def test_distances_agree_with_gadjid_in_its_own_direction(layout):
    rng = np.random.default_rng(1)
    for _ in range(20):
        shuffle = rng.permutation(8)
        truth, estimate = np.tril(rng.random((2, 8, 8)) < 0.3, -1)
        estimate = estimate[np.ix_(shuffle, shuffle)]
        theirs = [np.ascontiguousarray(graph.T, np.int8) for graph in (truth, estimate)]
        assert part(score_graph(layout(truth), layout(estimate)), "shd", "sid", "aid") == [
            gadjid.shd(*theirs)[1],
            gadjid.sid(*theirs, edge_direction="from row to column")[1],
            gadjid.ancestor_aid(*theirs, edge_direction="from row to column")[1],
        ]


def test_sid_of_a_missed_confounder():
    # Without the common cause, only the effects of 1 on 0 and 2, and of 2 on 0 and 1, are wrong.
    assert score_graph(matrix(3, (0, 1), (0, 2)), matrix(3))["sid"] == 4


@pytest.mark.parametrize(
    ("edges", "partly_directed", "has_aid"),
    [
        ([(0, 1), (1, 2), (2, 0)], False, False),
        ([(0, 1), (1, 0)], False, False),
        ([(0, 1), (1, 0), (1, 2), (2, 1)], True, True),
        ([(0, 1), (1, 2), (2, 1)], True, False),
        ([(i, (i + step) % 4) for i in range(4) for step in (1, 3)], True, False),
    ],
)
def test_intervention_distances_need_a_dag_or_an_equivalence_class(edges, partly_directed, has_aid):
    scores = score_graph(CHAIN, matrix(4, *edges), partly_directed=partly_directed)
    assert isnan(scores["sid"])
    assert isnan(scores["aid"]) != has_aid


def test_order_errors_count_true_edges_that_point_backwards():
    errors = [
        score_graph(CHAIN, CHAIN, order=o)["order_errors"]
        for o in ([0, 1, 2, 3], [1, 2, 3, 0], [3, 2, 1, 0])
    ]
    assert errors == [0, 1, 3]
    assert isnan(score_graph(CHAIN, CHAIN)["order_errors"])


def test_weight_error_is_relative_and_needs_weights():
    assert score_graph(CHAIN, 1.2 * CHAIN)["weight_error"] == pytest.approx(0.2)
    assert score_graph(CHAIN, 0 * CHAIN)["weight_error"] == 1
    assert isnan(score_graph(CHAIN, CHAIN != 0)["weight_error"])
    assert isnan(score_graph(CHAIN != 0, CHAIN)["weight_error"])


@pytest.mark.parametrize("estimate", [np.eye(4), matrix(3), np.where(CHAIN, np.nan, 0)])
def test_refuses_what_is_no_graph(estimate):
    with pytest.raises(ValueError, match=r"square|self-loop"):
        score_graph(CHAIN, estimate)


def test_each_arc_of_a_two_way_true_edge_is_right_or_missing():
    scores = score_graph(matrix(2, (0, 1), (1, 0)), matrix(2, (0, 1)))
    assert part(scores, "right", "missing", "reversed", "recall", "precision") == [1, 1, 0, 0.5, 1]


SERIES = Graph.from_edges(4, [(0, 1, 0, 3), (1, 2, 1, 4), (2, 3, 2, 12), (0, 0, 1, 9)], [(0, 3)])


def test_an_edge_counts_with_its_lag_and_a_columns_own_past_does_not():
    edges = [(0, 1, 0, 3), (1, 2, 1, 4), (2, 3, 1, 5), (3, 3, 1, 7)]
    scores = score_graph(SERIES, Graph.from_edges(4, edges, [(3, 0), (1, 2)]), order=[0, 1, 2, 3])
    expected = {"f1": 2 / 3, "summary_f1": 1, "skeleton_f1": 1, "confounded_f1": 2 / 3, "shd": 2}
    expected |= {"weight_error": 1, "edges": 3, "right": 2, "missing": 1, "extra": 1}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert all(isnan(scores[name]) for name in ("sid", "aid", "cpdag_f1", "cpdag_shd"))
    assert score_graph(SERIES, SERIES.matrices())["f1"] == 1


def test_a_method_that_knows_no_lags_is_scored_against_the_same_truth():
    scores = score_graph(SERIES, SERIES.summary())
    assert (scores["f1"], scores["summary_f1"], scores["confounded_f1"]) == (1 / 3, 1, 0)
    both_ways = SERIES.summary() | SERIES.summary().T
    assert score_graph(SERIES, both_ways, partly_directed=True)["summary_f1"] == 0.5


def test_a_lagged_edge_where_there_is_none_is_an_error():
    scores = score_graph(matrix(2, (0, 1)), np.stack([matrix(2, (0, 1))] * 2))
    assert (scores["f1"], scores["cpdag_f1"], scores["cpdag_shd"]) == (2 / 3, 2 / 3, 1)
    assert isnan(scores["sid"]) and isnan(scores["confounded_f1"])


@pytest.mark.parametrize("seed", range(20))
def test_the_areas_are_those_of_scikit_learn(seed):
    from sklearn.metrics import average_precision_score, roc_auc_score

    rng, pairs = np.random.default_rng(seed), ~np.eye(6, dtype=bool)
    truth = np.tril(rng.random((6, 6)) < 0.5, -1) * 2.0
    shape = (1 + seed % 2, 6, 6)  # every other has a lag
    estimate = rng.integers(-2, 3, shape) * (rng.random(shape) < seed / 15) * pairs
    chances = rng.random(shape).round(1) * pairs
    for given, sizes in (None, abs(estimate)), (chances, chances):
        scores = score_graph(truth, estimate, probabilities=given)
        ranking = truth[pairs] != 0, sizes.max(axis=0)[pairs]
        assert scores["auroc"] == pytest.approx(roc_auc_score(*ranking))
        assert scores["auprc"] == pytest.approx(average_precision_score(*ranking))


def test_an_undirected_edge_ranks_below_a_directed_one():
    truth, estimate = matrix(3, (0, 1), (1, 2)), matrix(3, (0, 1), (1, 2), (2, 1)) != 0
    scores = score_graph(truth, estimate, partly_directed=True)
    assert (scores["auroc"], scores["auprc"]) == pytest.approx((15 / 16, 5 / 6))


def test_sure_errors_are_among_the_edges_from_a_probability_of_nine_tenths():
    truth, chances = matrix(3, (0, 1), (1, 2)), np.zeros((3, 3))
    chances[[1, 2, 2], [0, 0, 1]] = 1, 0.9, 0.89
    assert score_graph(truth, truth, probabilities=chances)["sure_errors"] == 0.5
    assert np.isnan(score_graph(truth, truth, probabilities=chances / 2)["sure_errors"])
    assert np.isnan(score_graph(truth, truth)["sure_errors"])


def test_absolute_weight_error_is_the_frobenius_distance():
    truth = np.array([[0, 0], [3.0, 0]])
    scores = score_graph(truth, np.array([[0, 4.0], [0, 0]]))
    assert (scores["absolute_weight_error"], scores["weight_error"]) == (5, pytest.approx(5 / 3))
