import pytest

from bench import algorithms
from bench.analysis.calibration import calibration_table
from bench.analysis.graph_scores import SURE
from bench.networks import Graph
from bench.store.records import DataKey, DataSet, Fit, MethodInfo, Results

from .synthetic import matrix


def test_error_is_weighted_by_pairs_above_the_floor():
    truth = matrix(3, (0, 1), (1, 2))
    probabilities = matrix(3)
    probabilities[[1, 2, 2, 0], [0, 1, 0, 2]] = 1.0, 0.92, 0.25, 0.05
    graph, keys = Graph.from_matrix(truth), [DataKey("x", "paper", 50, i) for i in range(2)]
    fits = [
        Fit(keys[0], "a", "ok", 1, graph, probabilities=Graph.from_matrix(probabilities)),
        Fit(keys[1], "a", "timeout", 1),
        Fit(keys[0], "b", "ok", 1, graph),
    ]
    data_sets = dict.fromkeys(keys, DataSet(("a", "b", "c"), graph, True, 1, 1))
    methods = {name: MethodInfo(name, name) for name in "ab"}
    table = calibration_table(Results({}, {}, methods, data_sets, fits)).query("n == 'all'")
    columns = ["algorithm", "pairs", "share_right", "fits", "failed"]
    assert table[columns].to_numpy().tolist() == [["a", 1, 0, 2, 1], ["a", 2, 1, 2, 1]]
    assert table["ece"].tolist() == pytest.approx([(0.25 + 0.08) / 3] * 2)
    assert table[["sure", "sure_wrong"]].to_numpy().tolist() == [[2, 0]] * 2


def test_wrong_sure_edges_are_counted_for_each_data_model():
    chances = Graph.from_edges(3, [(0, 1, 0, 0.9), (1, 2, 0, 1), (0, 2, 0, 0.8)])
    truths = {"paper": matrix(3, (0, 1), (1, 2)), "flawed": matrix(3, (0, 1))}
    data_sets = {
        DataKey("x", data, 50, 0): DataSet(tuple("abc"), Graph.from_matrix(truth), True, 0, 0)
        for data, truth in truths.items()
    }
    fits = [Fit(key, "a", "ok", 1, chances, probabilities=chances) for key in data_sets]
    table = calibration_table(Results({}, {}, {"a": MethodInfo("a", "A")}, data_sets, fits))
    counts = table[["data", "sure", "sure_wrong"]].drop_duplicates()
    assert counts.values.tolist() == [["paper", 2, 0], ["flawed", 2, 1]]


def test_a_probability_is_of_an_edge_at_its_lag():
    truth, key = Graph.from_edges(2, [(0, 1, 1, 2)]), DataKey("x", "paper", 50, 0)
    chances = Graph.from_edges(2, [(0, 1, 0, 0.25), (0, 1, 1, 0.75), (0, 0, 1, 1)])
    data_sets = {key: DataSet(("a", "b"), truth, True, 0, 0)}
    fits = [Fit(key, "a", "ok", 1, truth, probabilities=chances)]
    table = calibration_table(Results({}, {}, {"a": MethodInfo("a", "A")}, data_sets, fits))
    bins = table.loc[table["n"] == "all", ["probability", "share_right"]]
    assert bins.values.tolist() == [[0.25, 0], [0.75, 1]]


def test_scores_and_discover_call_the_same_edges_sure():
    assert SURE == algorithms.SURE
