"""Other packages' methods are called so that they can do their best."""

from copy import deepcopy
from itertools import combinations, permutations

import andrey
import networkx as nx
import numpy as np
import pytest
from dagma.linear import DagmaLinear

from bench.algorithms import (
    NotApplicable,
    boss,
    dagma,
    flop,
    high_dim,
    lim,
    notears,
    pcmci,
    resit,
    var_lingam,
)
from bench.algorithms.data import checked
from bench.algorithms.steps.orientation import oriented
from bench.methods.method import resolve_method
from bench.networks import load, simulate


def colliders(edges):
    linked = edges | edges.T
    return {
        (a, child, b)
        for child, row in enumerate(edges)
        for a, b in combinations(np.flatnonzero(row), 2)
        if not linked[a, b]
    }


def members(edges):
    """The equivalence class, by trying every order."""
    orders = map(np.array, permutations(range(len(edges))))
    graphs = ((edges | edges.T) & (place[:, None] > place) for place in orders)
    return [graph for graph in graphs if colliders(graph) == colliders(edges)]


def total_entropy(X, edges):
    total, X = 0, X - X.mean(axis=0)
    for x, parents in zip(X.T, edges, strict=True):
        residual = x - X[:, parents] @ np.linalg.lstsq(X[:, parents], x)[0]
        u = residual / residual.std()
        even, odd = np.log(np.cosh(u)).mean() - 0.37457, (u * np.exp(-(u**2) / 2)).mean()
        total += np.log(residual.std()) - 79.047 * even**2 - 7.4129 * odd**2
    return total


@pytest.mark.parametrize("seed", range(8))
def test_orientation_finds_the_likeliest_member_of_the_class(seed):
    X, truth, _ = simulate(load(["er-6-2", "er-5-3"][seed % 2]), 40, seed=seed)
    graphs = members(truth != 0)
    expected = min(graphs, key=lambda graph: total_entropy(X, graph))
    np.testing.assert_array_equal(oriented(checked(X), np.any(graphs, axis=0)), expected)


def test_a_class_too_large_to_list_is_oriented_too():
    X, truth, _ = simulate(load("er-9-8"), 5000, seed=0, noise="exponential")
    np.testing.assert_array_equal(oriented(checked(X), ~np.eye(9, dtype=bool)), truth != 0)


@pytest.mark.parametrize("search", [flop, boss])
def test_orienting_recovers_what_the_class_leaves_open(search):
    X, truth, _ = simulate(load("asia"), 3000, seed=1)
    marks = search(X)
    assert (marks * marks.T).any()
    np.testing.assert_allclose(search(X, orient=True), truth, atol=0.07)


def test_flop_does_not_apply_without_more_rows_than_columns():
    with pytest.raises(NotApplicable, match="more distinct rows than columns, not 20 and 20"):
        flop(simulate(load("child"), 20).X)


def test_boss_restarts_from_other_orders(monkeypatch):
    runs, search = [], andrey.boss

    def recorded(table, **settings):
        runs.append(search(table, **settings))
        return runs[-1]

    monkeypatch.setattr(andrey, "boss", recorded)
    marks = boss(simulate(load("insurance"), 200, seed=0).X)
    scores = [round(run.metadata["score"], 3) for run in runs]
    assert len(set(scores)) >= 3
    assert min(scores) < scores[0]
    assert marks.sum() == (runs[np.argmin(scores)].structure.to_numpy() == 1).sum()
    assert andrey.config.tie_break == "rank"


def test_a_dagma_fit_leaves_nothing_behind_for_the_next(monkeypatch):
    def strays_once(self, W, mu, iterations, s, **_):
        return W, s > 1  # on which DAGMA widens its list of domains, in place

    defaults = deepcopy(DagmaLinear.fit.__defaults__)
    monkeypatch.setattr(DagmaLinear, "minimize", strays_once)
    dagma(simulate(load("cancer"), 50).X)
    assert DagmaLinear.fit.__defaults__ == defaults


def test_dagma_gives_an_acyclic_graph_in_large_units():
    X, truth, _ = simulate(load("er-3-2"), 300, seed=3)
    weights = dagma(1000 * X)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(weights))
    np.testing.assert_array_equal(weights != 0, truth != 0)


def test_resit_finds_curved_effects():
    a, b, c = np.random.default_rng(0).uniform(-1, 1, (3, 200))
    b += 4 * a**2
    edges = resit(np.column_stack([b, a, c + 3 * np.sin(b)]))
    assert np.argwhere(edges).tolist() == [[0, 1], [2, 0]]


def test_lim_is_read_in_our_direction_and_needs_a_two_valued_column():
    random = np.random.default_rng(0)
    cause, noise = random.laplace(size=(2, 500))
    table = np.column_stack([cause, 0.9 * cause + noise, random.choice([3, 7], 500)])
    assert lim(table)[:2, :2].tolist() == [[0, 0], [1, 0]]
    with pytest.raises(NotApplicable, match="two values"):
        lim(table[:, :2])


def found(name, X, **more):
    """The edges between different columns, as (source, target, lag), and the confounded pairs."""
    graph = resolve_method(name).estimate(X, 0, **more).graph
    return edges_of(graph), graph.confounded


def edges_of(graph):
    return {edge[:3] for edge in graph.without_own_past().edges.tolist()}


@pytest.mark.parametrize("name", ["var_lingam", "pcmci"])
def test_series_methods_find_each_edge_at_its_lag_whatever_the_units_levels(name):
    sample = simulate("asia", 1500, lagged=1, units=5)
    X = sample.X + 100 * sample.groups[:, None]
    edges, truth = found(name, X, groups=sample.groups)[0], edges_of(sample.truth)
    assert {lag for *_, lag in truth} == {1, 2}
    assert edges >= truth and len(edges - truth) <= 2


def test_series_methods_say_when_a_series_is_too_short():
    X = simulate("asia", 18).X
    assert var_lingam(X).shape == (2, 8, 8)
    with pytest.raises(NotApplicable, match="needs 18 rows"):
        var_lingam(X[1:])
    with pytest.raises(NotApplicable, match="over 6 rows"):
        pcmci(X, groups=np.arange(18) // 6)


@pytest.mark.parametrize(("name", "lagged"), [("pcmci", 1), ("fci", 0)])
def test_missing_cells_are_left_out_of_the_tests(name, lagged):
    sample = simulate("cancer", 2000, lagged=lagged, missing=0.15)
    assert resolve_method(name).allows_nan
    assert found(name, sample.X)[0] == edges_of(sample.truth)


@pytest.mark.parametrize("name", ["rcd", "parce"])
def test_a_hidden_cause_is_told_from_an_edge(name):
    hidden, a, b = np.random.default_rng(0).uniform(-1, 1, (3, 400)) ** 3
    assert found(name, np.column_stack([a, a + b])) == ({(0, 1, 0)}, ())
    assert found(name, np.column_stack([a + hidden, b + hidden])) == (set(), ((0, 1),))


def test_fci_reports_a_hidden_cause_between_two_colliders():
    hidden, a, b, c, d = np.random.default_rng(0).normal(size=(5, 1000))
    X = np.column_stack([a, a + hidden + b, d + hidden + c, d])
    assert found("fci", X) == ({(0, 1, 0), (3, 2, 0)}, ((1, 2),))


def test_notears_finds_the_graph_with_the_lassos_shrunken_weights():
    X, truth, _ = simulate("asia", 2000, seed=3, noise="gaussian", weights=(0.5, 2))
    weights = notears(X + 100)
    np.testing.assert_array_equal(weights != 0, truth != 0)
    pair = np.random.default_rng(0).normal(size=(2000, 2)) @ [[1, 1.5], [0, 1]]
    (variance, covariance), _ = np.cov(pair.T, bias=True)
    assert notears(pair)[1, 0] == pytest.approx((covariance - 0.1) / variance, abs=1e-3)


def test_lim_finds_the_causes_of_a_two_valued_column():
    random = np.random.default_rng(0)
    a, b, c = random.laplace(size=(3, 1000))
    table = np.column_stack([a, b, c, 2 * a - 2 * b + random.logistic(size=1000) > 0])
    assert lim(table)[3].tolist() == [1, 1, 0, 0]


def test_high_dim_does_not_depend_on_the_columns_means():
    X = simulate("asia", 300, seed=1).X
    assert high_dim(X + 50).causal_order_ == high_dim(X).causal_order_
