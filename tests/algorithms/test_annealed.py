import _thread
import itertools
import threading

import networkx as nx
import numpy as np
import pytest

from bench.algorithms import AnnealedLiNGAM, Knowledge
from bench.algorithms.annealed import estimator, population
from bench.algorithms.annealed.local_score import Scorer, score_families
from bench.analysis import score_graph
from bench.networks import load, simulate

DIAMOND = nx.DiGraph([("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")])


def enumerated_probabilities(chains):
    """Edge probabilities from all 543 acyclic graphs on four variables."""
    scorer = Scorer.create(chains.data, 3)
    scorer.set_shape_prior(chains.shape_prior, rough=False)

    def family_score(child, parents):
        scores, size = np.zeros((1, 2)), len(parents)
        score_families(scorer, np.array([[*parents, child]]), np.array([size]), scores)
        return scores.sum() - chains.penalties()[size]

    graphs, scores = [], []
    for entries in itertools.product([False, True], repeat=12):
        graph = np.zeros((4, 4), bool)
        graph[~np.eye(4, dtype=bool)] = entries
        if not np.linalg.matrix_power(graph, 4).any():
            graphs.append(graph)
            scores.append(sum(family_score(i, np.flatnonzero(graph[i])) for i in range(4)))
    assert len(graphs) == 543
    return np.array(graphs), np.exp(np.array(scores) - max(scores))


@pytest.mark.parametrize("knowledge", [None, Knowledge([(0, 1)], [(2, 3), (1, 2)])])
@pytest.mark.parametrize(("n", "noise"), [(15, "laplace"), (40, "mixed"), (200, "gaussian")])
def test_probabilities_agree_with_enumeration(monkeypatch, n, noise, knowledge):
    runs = []

    def recorded(chains, *settings):
        runs.append((chains, sample(chains, *settings)))
        return runs[-1][1]

    sample = estimator.sample_posterior
    monkeypatch.setattr(estimator, "sample_posterior", recorded)
    X = simulate(DIAMOND, n, seed=n, noise=noise).X
    AnnealedLiNGAM(tolerance=1e-9, max_sweeps=40_000, knowledge=knowledge).fit(X)
    [(chains, posterior)] = runs
    graphs, weights = enumerated_probabilities(chains)
    rules = chains.constraints
    weights *= ((graphs <= rules.allowed) & (graphs >= rules.required)).all(axis=(1, 2))
    exact = np.average(graphs, axis=0, weights=weights)
    assert ((exact > 0.1) & (exact < 0.9)).any()
    np.testing.assert_allclose(posterior.probabilities, exact, atol=0.025)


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
    short, long = (AnnealedLiNGAM(max_sweeps=budget).fit(hard) for budget in (1000, 6000))
    assert (short.n_sweeps_, long.n_sweeps_) == (1000, 6000)
    assert short.disagreement_ > long.disagreement_ > 0
    assert AnnealedLiNGAM(max_sweeps=10**6).fit(easy).n_sweeps_ < 10**5


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_a_fit_that_would_take_hours(monkeypatch, jobs):
    walk, calls = population.walk, itertools.count()

    def interrupted(*arguments):
        if arguments[3] > 1000 and next(calls) == 0:
            threading.Thread(target=_thread.interrupt_main).start()
        walk(*arguments)

    monkeypatch.setattr(population, "walk", interrupted)
    model = AnnealedLiNGAM(tolerance=1e-12, max_sweeps=10**9, n_jobs=jobs)
    with pytest.raises(KeyboardInterrupt):
        model.fit(simulate(load("alarm"), 50).X)
    assert next(calls) < 20
