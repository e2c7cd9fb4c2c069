"""Lags, hidden causes and groups, as other packages write them."""

import sys
from dataclasses import replace
from types import SimpleNamespace as Fitted

import networkx as nx
import numpy as np
import pytest

from bench import networks
from bench.config.schema import MethodSettings
from bench.errors import InputError
from bench.methods.estimates import read_estimate
from bench.methods.method import resolve_method
from bench.networks import Graph

LAGGED = Graph.from_edges(3, [(0, 1, 0, 0.5), (1, 1, 1, 0.3), (1, 2, 2, -2)])
NAN = np.nan


def read(answer, columns=3, **settings):
    return read_estimate(answer, range(columns), MethodSettings(**settings))


def places(graph):
    return set(graph.without_own_past().edges[["source", "target", "lag"]].tolist())


def series():
    X = np.random.default_rng(0).uniform(-1, 1, size=(600, 3))
    X[:, 1] += X[:, 0]
    X[1:, 2] += X[:-1, 1]
    return X


@pytest.mark.parametrize(
    "answer",
    [
        LAGGED,
        LAGGED.matrices(),
        list(LAGGED.matrices()),
        Fitted(adjacency_matrices_=LAGGED.matrices(), adjacency_matrix_=LAGGED.matrix()),
        Fitted(adjacency_matrices_=(list(LAGGED.matrices()), [np.ones((3, 3))])),
        nx.MultiDiGraph([(a, b, {"lag": k, "weight": w}) for a, b, k, w in LAGGED.edges.tolist()]),
    ],
)
def test_lags_are_read(answer):
    assert read(answer).graph == LAGGED


def test_each_lag_is_turned_round_and_has_probabilities():
    turned = LAGGED.matrices().swapaxes(1, 2)
    model = Fitted(adjacency_matrices_=turned, edge_probabilities_=abs(turned) / 2)
    estimate = read(model, direction="row_to_column")
    assert estimate.graph == LAGGED
    assert estimate.probabilities.matrix(2)[2, 1] == 1


@pytest.mark.parametrize(
    "answer",
    [
        [[0, 0, NAN], [2, 0, 0], [NAN, 0, 0]],
        Fitted(adjacency_matrix_=np.diag([2, 0], -1), confounded_pairs_=[(2, 0)]),
        Fitted(adjacency_matrix_=[[0, 0, NAN], [2, 0, 0], [NAN, 0, 0]], causal_order_=[[0, 2], 1]),
    ],
)
def test_confounded_pairs_are_read(answer):
    estimate = read(answer)
    assert estimate.graph == Graph.from_edges(3, [(0, 1, 0, 2)], [(0, 2)])
    assert estimate.order is None


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (np.diag([NAN, 0], 1), r"NaN or infinity at \[0, 1\]"),
        (np.diag([np.inf, 0], 1) + np.diag([np.inf, 0], -1), "NaN or infinity"),
        (np.stack([np.zeros((3, 3)), np.full((3, 3), NAN)]), r"at \[1, 0, 0\]"),
        (np.stack([np.eye(3)] * 2), "self-loop"),
        ((np.zeros((3, 3)), np.zeros((3, 3))), "real numbers"),
        (np.zeros((2, 2, 3, 3)), "shape"),
        (Fitted(adjacency_matrix_=np.zeros((3, 3)), confounded_pairs_=[(0, 3)]), "pairs of"),
        (nx.DiGraph([(0, 1, {"lag": -1})]), "lag '-1'"),
        (np.full((3, 3, 1), "yes"), "no link"),
        (Graph.from_edges(3, [(0, 5, 1, 1)]), "columns 0 to 2"),
    ],
)
def test_what_is_no_graph_is_refused(answer, message):
    with pytest.raises(InputError, match=message):
        read(answer)


def test_marks_and_links_of_one_partial_ancestral_graph_agree():
    marks, links = np.zeros((5, 5)), np.full((5, 5, 1), "", "<U3")
    for i, j, link, mirrored in (0, 1, "o->", "<-o"), (1, 2, "<->", "<->"), (3, 4, "o-o", "o-o"):
        marks[i, j], marks[j, i] = (2 if end == "o" else 1 for end in link[::2])
        links[i, j], links[j, i] = link, mirrored
    expected = Graph.from_edges(5, [(0, 1, 0, 1), (3, 4, 0, 1), (4, 3, 0, 1)], [(1, 2)])
    for estimate in read(marks, 5, direction="marks"), read(links, 5):
        assert (estimate.graph, estimate.partly_directed) == (expected, True)


def test_tigramites_results_need_no_adapter():
    pytest.importorskip("tigramite")
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    results = PCMCI(DataFrame(series()), ParCorr()).run_pcmciplus(tau_max=1, pc_alpha=0.001)
    assert places(read(results).graph) == {(0, 1, 0), (1, 0, 0), (1, 2, 1)}


def test_lingams_models_of_time_need_no_adapter_and_those_of_several_tables_are_refused():
    lingam = pytest.importorskip("lingam")
    assert places(read(lingam.VARLiNGAM().fit(series())).graph) == {(0, 1, 0), (1, 2, 1)}
    with pytest.raises(InputError, match="list of tables"):
        read(lingam.MultiGroupDirectLiNGAM().fit([series(), series()]))
    with pytest.raises(InputError, match="list of tables"):
        resolve_method("lingam:MultiGroupRCD").describe()


ASKING = """
import sys, numpy as np
from mine import log
def function(X, groups):
    log(None if groups is None else groups.sum())
    return np.zeros((8, 8))
class Model:
    def fit(self, X, y=None, targets="unset", **others):
        log(f"{targets and targets[1][0]}{others}")
        self.adjacency_matrix_ = np.zeros((8, 8))
if __name__ == "__main__":
    rows, targets, graph = sys.argv[2:]
    log(f"{rows and open(rows).read().count('1')}|{targets and open(targets).read().split()[1]}")
    open(graph, "w")
"""


def test_a_method_that_asks_is_told_groups_and_targets(project, monkeypatch):
    def with_groups(*args, real=networks.simulate):
        return replace(real(*args), groups=np.arange(50) // 30, targets={0: (), 1: (4,)})

    project.write("asks.py", ASKING)
    command = [sys.executable, "asks.py", "{data}", "{groups}", "{targets}", "{graph}"]
    keys = {
        "algorithms": ["asks.py:function", "asks.py:Model", "program", "mine.py:by_variance"],
        "methods": {"program": {"command": command}},
        "repetitions": 1,
    }
    plain = project.sweep(**keys)
    assert project.calls() == ["None", "None{}", "|", "by_variance"]
    monkeypatch.setattr(networks, "simulate", with_groups)
    grouped = project.sweep(**keys)
    assert project.calls() == ["20", "4{}", "20|1,X5", "by_variance"]
    assert grouped["f1"].equals(plain["f1"])
    assert grouped["data_set"][0] != plain["data_set"][0]
