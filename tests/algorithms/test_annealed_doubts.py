"""Each way in which Annealed departs from the plain posterior, on a table that needs it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bench.algorithms import AnnealedLiNGAM, Knowledge
from bench.algorithms.annealed import posterior
from bench.algorithms.annealed.cells import draw_cells
from bench.algorithms.annealed.chains import Chains
from bench.algorithms.annealed.model import FittedGraph, Model
from bench.algorithms.annealed.noise import SHAPE_NAMES
from bench.algorithms.annealed.schedule import anneal
from bench.algorithms.annealed.table import WorkingTable
from bench.algorithms.kernels.threads import Threads
from bench.analysis import score_graph
from bench.networks import simulate


def fit(X, truth):
    """The model, and the numbers of right and of wrong edges at 0.9 or more."""
    model = AnnealedLiNGAM().fit(X)
    sure = model.edge_probabilities_ >= 0.9
    return model, (sure & (truth != 0)).sum(), (sure & (truth == 0)).sum()


def flawed(n, seed, **flaws):
    return simulate("child", n, seed, noise="mixed", scaling="iscm", **flaws)[:2]


@pytest.mark.parametrize("seed", range(2))
def test_a_pair_under_one_hidden_cause_has_no_sure_direction(seed):
    cause, a, b = np.random.default_rng(seed).exponential(size=(3, 1000))
    model = AnnealedLiNGAM().fit(np.transpose([cause + a / 2, cause + b]))
    assert model.link_probabilities_[0, 1] > 0.99 and model.edge_probabilities_.max() < 0.9


def test_where_many_edges_do_not_fit_those_that_seem_to_are_not_sure_either():
    rng = np.random.default_rng(1)
    cause, a, b = rng.exponential(size=(3, 4, 1000))
    X = np.transpose([*(cause + a / 2), *(cause + b), *rng.laplace(size=(2, 1000)).cumsum(axis=0)])
    model = AnnealedLiNGAM().fit(X)
    assert model.link_probabilities_[9, 8] > 0.99 and 0.7 < model.edge_probabilities_[9, 8] < 0.9


def test_only_where_the_model_misfits_must_a_subsample_confirm_a_link(monkeypatch):
    nothing = posterior.Edges(*np.zeros((2, 0), int), np.zeros(0))
    monkeypatch.setattr(posterior, "_of_some_rows", lambda *_: nothing)
    cause, a, b = np.random.default_rng(0).exponential(size=(3, 1000))
    for second, expected in ((cause + b, 2 / 3), (cause + a / 2 + b, 1)):
        model = AnnealedLiNGAM().fit(np.transpose([cause + a / 2, second]))
        assert model.link_probabilities_[0, 1] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("seed", range(2))
def test_a_lone_direction_that_rests_on_a_transform_is_not_sure(seed):
    X = np.random.default_rng(seed).laplace(scale=0.5**0.5, size=(1000, 4)).cumsum(axis=1)[:, :2]
    assert AnnealedLiNGAM().fit(X).edge_probabilities_[1, 0] > 0.97
    X[:, 1] = np.exp(X[:, 1])
    assert 0.5 < AnnealedLiNGAM().fit(X).edge_probabilities_[1, 0] < 0.9


def test_no_edge_into_two_values_is_sure_unless_two_unrelated_causes_meet_there():
    rng = np.random.default_rng(14)
    a, b = rng.uniform(-2, 2, (2, 2000))
    alone = AnnealedLiNGAM().fit(np.transpose([a, 2 * a + rng.logistic(size=2000) > 0]))
    assert alone.link_probabilities_[0, 1] > 0.99 and alone.edge_probabilities_.max() < 0.9
    met = AnnealedLiNGAM().fit(np.transpose([a, b, 2 * (a + b) + rng.logistic(size=2000) > 0]))
    assert met.edge_probabilities_[2, :2].min() > 0.9


def test_nor_is_a_direction_between_two_of_its_neighbours():
    table = pd.read_csv(Path(__file__).with_name("sex.csv"))
    model = AnnealedLiNGAM().fit(table.assign(sex=table["sex"] == "M"))
    assert model.link_probabilities_[1, 2] > 0.99 and model.edge_probabilities_[:, 2].max() < 0.9


def test_nor_is_an_edge_into_counts():
    _, right, wrong = fit(*flawed(1000, 23, counts=0.5))
    assert right > 12 and not wrong


def test_edges_that_many_hidden_causes_could_explain_are_doubted():
    _, right, wrong = fit(*flawed(300, 46, factors=6))
    assert right > 5 and wrong <= 8  # 13 if only the best model counted


def test_a_noisy_record_of_a_hub_is_not_taken_for_a_hidden_cause():
    for seed in range(42, 45):
        assert not fit(*flawed(100, seed, measurement_error=0.1))[0].hidden_causes_


def test_nor_is_a_hub_itself():
    for seed in (1003, 1005):
        assert not fit(*simulate("hailfinder", 100, seed)[:2])[0].hidden_causes_


def test_what_chains_far_apart_happen_to_share_is_not_sure():
    for seed in range(3):
        model, _, wrong = fit(*simulate("er-20-10", 100, seed)[:2])
        assert not model.converged_ and wrong <= 1


def test_no_faint_edge_makes_up_for_an_interaction_that_is_not_quite_a_product():
    X, truth, _ = simulate("sachs", 4000, 0, noise="mixed", scaling="iscm", interactions=1)
    assert not AnnealedLiNGAM().fit(X).adjacency_matrix_[truth == 0].any()


def test_a_slight_skew_that_all_noises_share_directs_the_edges():
    for seed in range(4):
        weights, noises = (
            flawed(10, seed)[1],
            np.random.default_rng(seed).gamma(30, size=(20, 1000)),
        )
        model = AnnealedLiNGAM().fit(np.linalg.solve(np.eye(20) - weights, noises).T)
        assert score_graph(weights, model.adjacency_matrix_)["f1"] > 0.95


def unlinked_model(rows):
    return Model(WorkingTable(rows), Knowledge().constraints(range(len(rows))), 3)


def test_gaussian_noise_is_taken_to_be_rarer_than_it_looks():
    rng = np.random.default_rng(2)
    model = unlinked_model(np.vstack([rng.normal(size=(6, 5000)), rng.uniform(size=(6, 5000))]))
    model.learn([model.required_graph()])
    shares = dict(zip(SHAPE_NAMES, model.shape_shares, strict=True))
    assert 0.6 < shares["Gaussian"] / shares["uniform-like"] < 0.8


def test_warm_chains_that_lack_curves_do_not_rule_them_out(monkeypatch):
    model = unlinked_model(np.random.default_rng(4).laplace(size=(3, 100)))
    model.offer_terms(np.arange(3), model.table.products)
    chains, shares = (
        Chains(model, [model.required_graph()], np.random.default_rng(0), Threads()),
        [],
    )
    monkeypatch.setattr(chains, "advance", lambda *_, rough: shares.append(model.curved_share))
    anneal(chains, 1000, np.ones(3, bool), 30)
    assert min(shares) > 0 == model.curved_share


def test_with_few_rows_a_hidden_cause_is_drawn_again_from_its_effects():
    rng = np.random.default_rng(3)
    cause = rng.laplace(size=200)
    model = unlinked_model(cause + rng.laplace(size=(6, 200)))
    rough = cause + 2 * rng.laplace(size=(1, 200))
    graph = model.add_hidden(rough, np.zeros((6, 6), bool), np.ones((6, 1), bool), np.ones(1, bool))
    for _ in range(5):
        draw_cells(FittedGraph(model, graph), rng)
        model.refresh()
    assert np.corrcoef(model.table.values[6], cause)[0, 1] > 0.6 > np.corrcoef(rough, cause)[0, 1]


def test_no_curve_makes_up_for_a_noise_with_two_peaks():
    X, truth, _ = simulate("child", 3000, 0, noise="bach_jordan_g", scaling="iscm", interactions=1)
    assert score_graph(truth, AnnealedLiNGAM().fit(X).adjacency_matrix_)["f1"] > 0.97


def test_with_many_rows_a_hot_chain_still_has_the_strong_edges():
    rng = np.random.default_rng(0)
    table = WorkingTable(rng.laplace(size=(4, 20_000)).cumsum(axis=0))
    model = Model(table, Knowledge().constraints(range(4)), 3)
    model.prior = model.prior._replace(faint=0.1)
    with Threads(1) as threads:
        chains = Chains(model, [model.required_graph()], rng, threads)
        chains.advance(100 / table.n, 20)
    assert chains.graphs[0].sizes.sum() >= 3
