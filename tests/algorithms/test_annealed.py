import _thread
import itertools
import re
import threading

import networkx as nx
import numpy as np
import pytest

from bench.algorithms import AnnealedLiNGAM, Knowledge
from bench.algorithms.annealed import chains
from bench.algorithms.annealed.noise_order import improved_order
from bench.analysis import score_graph
from bench.networks import load, simulate


@pytest.mark.parametrize(
    ("noise", "shape"),
    [
        ("laplace", "Laplace-like"),
        ("uniform", "uniform-like"),
        ("exponential", "exponential-like"),
        ("student_t", "slightly heavy-tailed"),
    ],
)
def test_learns_the_noise_and_the_graph(noise, shape):
    X, truth, _ = simulate(load("insurance"), 500, seed=11, noise=noise, noise_scales=(0.5, 2))
    model = AnnealedLiNGAM().fit(X)
    assert score_graph(truth, model.adjacency_matrix_)["f1"] > 0.95
    assert max(model.noise_shapes_, key=model.noise_shapes_.count) == shape


def test_an_edge_that_outliers_dominate_is_still_found():
    noises = np.random.default_rng(0).standard_cauchy((500, 3))
    model = AnnealedLiNGAM().fit(noises.cumsum(axis=1))
    np.testing.assert_array_equal(model.adjacency_matrix_ != 0, np.eye(3, k=-1))


def test_with_gaussian_noise_only_identifiable_directions_are_decided():
    graph = nx.DiGraph([("a", "c"), ("b", "c"), *((f"x{i}", f"y{i}") for i in range(8))])
    X, truth, names = simulate(graph, 1000, seed=12, noise="gaussian")
    model = AnnealedLiNGAM().fit(X)
    edges = model.adjacency_matrix_ != 0
    assert (edges | edges.T)[truth != 0].all()
    undecided = [{names[source], names[target]} for source, target in model.undecided_edges_]
    assert sum({f"x{i}", f"y{i}"} in undecided for i in range(8)) >= 7
    assert {"a", "c"} not in undecided


@pytest.mark.parametrize("shape", [(50, 50), (500, 20)])
def test_independent_columns_get_next_to_no_edges(shape):
    X = np.random.default_rng(13).laplace(size=shape)
    assert np.count_nonzero(AnnealedLiNGAM().fit(X).adjacency_matrix_) <= 1


def test_the_seed_alone_decides_the_result():
    X = simulate(load("child"), 50, seed=14).X
    one, two, other = (
        AnnealedLiNGAM(random_state=seed, n_jobs=jobs).fit(X).edge_probabilities_
        for seed, jobs in [(1, 1), (1, 2), (2, 1)]
    )
    assert np.array_equal(one, two)
    assert not np.array_equal(one, other)


def test_works_longer_while_chains_disagree_but_within_its_budget():
    hard, easy = (simulate(load("barley"), n, seed=15).X for n in (40, 5000))
    short, long = (
        AnnealedLiNGAM(max_sweeps=budget, tolerance=1e-3).fit(hard) for budget in (300, 3000)
    )
    assert (short.n_sweeps_, long.n_sweeps_) == (300, 3000)
    assert short.disagreement_ > long.disagreement_ > 0
    assert AnnealedLiNGAM(max_sweeps=10**6).fit(easy).n_sweeps_ < 10**5


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_a_fit_that_would_take_minutes(monkeypatch, jobs):
    walk, calls = chains.walk, itertools.count()

    def interrupted(*arguments):
        if next(calls) == 500:
            threading.Thread(target=_thread.interrupt_main).start()
        return walk(*arguments)

    monkeypatch.setattr(chains, "walk", interrupted)
    model = AnnealedLiNGAM(tolerance=1e-12, max_sweeps=10**6, n_jobs=jobs)
    with pytest.raises(KeyboardInterrupt):
        model.fit(simulate(load("alarm"), 50).X)
    assert 500 < next(calls) < 1500


def test_every_one_of_thirty_causes_is_found():
    X, truth, _ = simulate(nx.DiGraph((f"c{i}", "effect") for i in range(30)), 2000, seed=16)
    model = AnnealedLiNGAM().fit(X)
    np.testing.assert_array_equal(model.adjacency_matrix_ != 0, truth != 0)
    assert model.converged_ and not model.limits_reached_
    with pytest.warns(UserWarning, match="as many parents as the limit, 10"):
        assert AnnealedLiNGAM(max_parents=10, max_sweeps=20).fit(X).limits_reached_


@pytest.mark.parametrize(
    ("graph", "n", "scaling"),
    [("er-20-19", 2000, "iscm"), ("er-20-19", 500, "raw"), ("er-50-8", 100, "raw")],
)
def test_dense_graphs(graph, n, scaling):
    X, truth, _ = simulate(graph, n, seed=17, scaling=scaling)
    assert score_graph(truth, AnnealedLiNGAM().fit(X).adjacency_matrix_)["f1"] > 0.93


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_that_knowledge_allows_improves_the_order_of_the_noises(seed):
    X = simulate("er-7-6", 200, seed).X
    values, precedes = ((X - X.mean(axis=0)) / X.std(axis=0)).T, np.zeros((7, 7), bool)
    precedes[5, 1] = precedes[3, 2] = True

    def entropy(order):
        u = np.linalg.qr(values[order].T)[0] * 200**0.5
        even, odd = np.log(np.cosh(u)).mean(axis=0) - 0.37457, (u * np.exp(-u * u / 2)).mean(axis=0)
        allowed = not np.triu(precedes[np.ix_(order, order)]).any()
        return -np.sum(79.047 * even**2 + 7.4129 * odd**2) if allowed else np.inf

    order = improved_order(values, np.arange(7), precedes)
    moved = [np.insert(np.delete(order, a), b, order[a]) for a, b in np.ndindex(7, 7)]
    assert entropy(order) < min(map(entropy, moved)) + 1e-4 < entropy(np.arange(7))


def test_progress_counts_each_stage_towards_the_most_that_it_may_take(capsys):
    X = simulate("child", 40, seed=3).X
    AnnealedLiNGAM(progress=True, tolerance=1e-6, max_sweeps=500).fit(X)
    shown = capsys.readouterr().err
    assert re.search(r"(?s)Mending.*Sampling graphs: +0%.*at most .* left.*Checking", shown)
    AnnealedLiNGAM().fit(X)
    assert not capsys.readouterr().err


def test_the_order_of_the_rows_is_no_cue():
    X = simulate(load("child"), 60, seed=18).X
    X[::7, 3] = np.nan
    one, other = (AnnealedLiNGAM().fit(rows) for rows in (X, X[::-1]))
    np.testing.assert_array_equal(one.edge_probabilities_, other.edge_probabilities_)
    np.testing.assert_allclose(one.completed_, other.completed_[::-1])


def test_knowledge_settles_a_direction_that_the_data_cannot():
    X = np.random.default_rng(19).normal(size=(300, 2)).cumsum(axis=1)
    open_, told = (AnnealedLiNGAM(knowledge=k).fit(X) for k in (None, Knowledge(exogenous=[1])))
    assert open_.link_probabilities_[0, 1] == 1 and open_.edge_probabilities_.max() < 0.9
    assert told.edge_probabilities_[0, 1] == 1
