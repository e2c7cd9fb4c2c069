"""Annealed where the table does not show everything, and its linear model against naive ones."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import multivariate_normal

from bench.algorithms import AnnealedLiNGAM, InContext, Knowledge
from bench.algorithms.annealed.unseen import completion
from bench.algorithms.annealed.unseen.descent import eliminate
from bench.algorithms.annealed.unseen.likelihood import Likelihood
from bench.algorithms.annealed.unseen.negentropy import Negentropy
from bench.analysis import score_graph
from bench.networks import simulate


def found(network="child", n=2000, seed=31, least=0.9, **world):
    sample = simulate(network, n, seed, noise="mixed", scaling="iscm", **world)
    model = AnnealedLiNGAM().fit(sample.X)
    truth, sure = sample.adjacency_matrix, model.edge_probabilities_ >= 0.9
    assert score_graph(truth, model.adjacency_matrix_)["f1"] > least
    assert sure.sum() >= np.count_nonzero(truth) / 2 and (truth[sure] == 0).mean() <= 0.05
    return model, sample


def under_causes(n, p, causes, seed):
    rng = np.random.default_rng(seed)
    acts = rng.uniform(0.6, 1, (causes, p)) * rng.choice([-1, 1], (causes, p))
    acts *= rng.random((causes, p)) < 0.4
    return rng.laplace(size=(n, p)) + rng.laplace(size=(n, causes)) @ acts, acts != 0


def test_several_hidden_causes_make_no_edges():
    X, acts = under_causes(3000, 16, 3, seed=1)
    model = AnnealedLiNGAM().fit(X)
    assert not model.adjacency_matrix_.any()
    assert sorted(model.hidden_causes_) == sorted(np.flatnonzero(row).tolist() for row in acts)


@pytest.mark.parametrize("seed", [1, 2])
def test_nor_do_they_in_a_table_with_more_columns_than_rows(seed):
    rng = np.random.default_rng(seed)
    acts = rng.normal(size=(6, 80)) * (rng.random((6, 80)) < 0.4)
    model = AnnealedLiNGAM().fit(rng.laplace(size=(50, 6)) @ acts + rng.laplace(0, 0.5, (50, 80)))
    # Among 3,160 pairs of 50 rows, one or two noises go together by chance.
    assert len(model.hidden_causes_) == 6 and (model.edge_probabilities_ >= 0.9).sum() <= 2


def test_edges_are_found_among_hidden_causes():
    found(factors=3)


def test_a_cause_of_two_is_told_from_an_edge():
    model, sample = found(confounders=0.25, seed=22)
    linked, pairs = sample.adjacency_matrix + sample.adjacency_matrix.T, {*sample.truth.confounded}
    assert not any(linked[pair] for pair in pairs)  # a pair that has both is a known limit
    assert len(pairs ^ set(model.confounded_pairs_)) <= 1 < len(pairs)
    assert all(model.confounded_probabilities_[pair] > 0.5 for pair in model.confounded_pairs_)


def test_errors_of_measurement_are_estimated_and_do_not_shrink_the_weights():
    model, sample = found(measurement_error=0.25)
    assert model.measurement_error_ == pytest.approx(0.25, abs=0.03)
    both = (model.adjacency_matrix_ != 0) & (sample.adjacency_matrix != 0)
    ratios = model.adjacency_matrix_[both] / sample.adjacency_matrix[both]
    assert np.median(ratios) == pytest.approx(1, abs=0.05)


def test_feedback_is_named_and_leaves_the_other_edges_right():
    model, sample = found(feedback=0.2, least=0.87)  # without the closing edges, 0.93 at best
    assert model.feedback_edges_
    assert all(sample.adjacency_matrix[to, source] for source, to in model.feedback_edges_)


def test_a_loop_is_not_left_to_the_curves_that_it_feigns():
    model, _ = found(feedback=0.15, seed=5)
    assert model.feedback_edges_ and not model.curved_edges_


def test_an_edge_that_plainly_misfits_is_a_sign_of_a_loop():
    assert found("sachs", seed=6, feedback=0.2)[0].feedback_edges_


def test_many_rather_weak_edges_are_a_sign_of_confounded_pairs():
    X = simulate("sachs", 500, 11, noise="mixed", scaling="iscm", confounders=0.25).X
    assert AnnealedLiNGAM().fit(X).confounded_pairs_


def test_only_edges_that_close_a_loop_are_left_out():
    # The faint edges 0 → 1 → 2 lie on a loop only through 3 → 0, which a shorter loop leaves out.
    evidence = np.zeros((4, 4))
    evidence[[1, 2, 3, 3, 0], [0, 1, 2, 0, 3]] = 1, 2, 8, 9, 5
    assert np.argwhere(completion._feedback(evidence > 0, evidence)).tolist() == [[0, 3]]


def test_no_hidden_cause_patches_a_poor_start_among_interactions():
    assert not found("insurance", 1500, 11, least=0.97, interactions=1)[0].hidden_causes_


@pytest.mark.parametrize("seed", [5, 9])  # one needs the noises' shapes, and one further starts
def test_a_hidden_cause_is_found_in_a_hundred_rows(seed):
    assert len(found(n=100, seed=seed, common_cause=0.5)[0].hidden_causes_) == 1


def test_no_loop_is_taken_out_of_two_valued_columns():
    X = simulate("sachs", 1000, 1, noise="mixed", scaling="iscm", feedback=0.3).X
    X[:, ::2] = X[:, ::2] > X[:, ::2].mean(axis=0)
    assert not (np.array(AnnealedLiNGAM().fit(X).feedback_edges_) % 2 == 0).any()


def test_no_further_hidden_cause_stands_in_for_a_column():
    X, truth, _ = simulate("insurance", 500, 0, noise="mixed", scaling="iscm", common_cause=0.5)
    model = AnnealedLiNGAM().fit(X)
    assert [len(columns) > 2 for columns in model.hidden_causes_].count(True) == 1
    assert score_graph(truth, model.adjacency_matrix_)["f1"] > 0.95


def test_a_slight_memory_is_no_sign_of_anything_unseen(monkeypatch):
    monkeypatch.delattr(completion, "search")
    X = np.random.default_rng(0).laplace(size=(1000, 6))
    X[1:, 1] += X[:-1, 0]
    model = InContext(AnnealedLiNGAM()).fit(lfilter([1], [1, -0.2], X, axis=0))
    assert (model.adjacency_matrices_[1] != 0).sum() == 7


def test_a_hidden_series_that_acts_at_several_lags_makes_no_edges():
    rng = np.random.default_rng(2)
    market, X = rng.laplace(size=1500), rng.laplace(size=(1500, 9))
    for column in range(8):
        X[:, column] += np.roll(market, column % 3)
    X[1:, 8] += X[:-1, 0]
    model = InContext(AnnealedLiNGAM()).fit(X)
    between = model.adjacency_matrices_ * ~np.eye(9, dtype=bool)
    assert np.argwhere(between).tolist() == [[1, 8, 0]]
    assert model.estimator_.hidden_causes_ == [list(range(8))]


@pytest.mark.parametrize("seed", [1, 7])  # with one the causes are found, and with one not
def test_edges_stand_out_from_more_hidden_series_than_can_be_told_apart(seed):
    rng = np.random.default_rng(seed)
    shocks = rng.laplace(size=(1500, 16)) @ np.vstack([np.eye(12), rng.normal(0, 0.4, (4, 12))])
    X = shocks + rng.laplace(size=(1500, 1)) * rng.uniform(3, 4, 12)
    # Only a shock is passed on, so a regression has 0 act on 2, to undo its effect on 1.
    edges = [[1, 1, 0], [1, 2, 1], [1, 7, 5], [2, 9, 8]]
    for lag, effect, cause in edges:
        X[lag:, effect] += shocks[:-lag, cause]
    with pytest.warns(UserWarning, match="too many hidden causes"):
        model = InContext(AnnealedLiNGAM(), lags=3).fit(X)
    assert np.argwhere(model.adjacency_matrices_ * ~np.eye(12, dtype=bool)).tolist() == edges
    assert model.edge_probabilities_.max() < 0.9 and model.estimator_.hidden_causes_


def test_knowledge_holds_among_hidden_causes():
    X, _ = under_causes(2000, 12, 2, seed=3)
    X[:, 1] += X[:, 0]
    known = Knowledge(required=[(2, 3)], forbidden=[(0, 1)], tiers=[[4], [5]], exogenous=[6])
    model = AnnealedLiNGAM(knowledge=known).fit(pd.DataFrame(X))
    edges = model.adjacency_matrix_ != 0
    assert model.hidden_causes_ and edges[3, 2] and not (edges[1, 0] or edges[6].any())
    assert model.causal_order_.index(4) < model.causal_order_.index(5)


def linear_model(lags, n, blur=0.2):
    """Data from a model with every kind of parameter, and the model's own vector."""
    rng, p = np.random.default_rng(4), 5
    likelihood = Likelihood(np.eye(p, 20), np.ones(p, bool), 2, lags)
    terms = likelihood.terms(vector := likelihood.zeros())
    terms.weights[:] = np.eye(p) - 0.6 * np.eye(p, k=-1) - 0.3 * np.eye(p, k=2)
    terms.loadings[:] = rng.normal(0, 0.6, terms.loadings.shape)
    terms.shared[0, 3], terms.blur[:] = -0.4, blur
    hidden = rng.normal(size=(2, n))
    sums = np.linalg.cholesky(likelihood.within_row(terms)) @ rng.normal(size=(p, n))
    sums += sum(each @ np.roll(hidden, lag, 1) for lag, each in enumerate(terms.loadings))
    columns = np.linalg.solve(terms.weights, sums) + blur**0.5 * rng.normal(size=(p, n))
    return Likelihood(columns, np.ones(p, bool), 2, lags), vector


def test_the_gaussian_loss_is_that_of_the_covariance_which_the_model_implies():
    likelihood, vector = linear_model(0, 200)
    terms = likelihood.terms(vector)
    loadings = np.column_stack([terms.loadings[0], np.sqrt(0.4) * np.array([1, 0, 0, -1, 0])])
    mixing = np.linalg.solve(terms.weights, np.hstack([np.eye(5), loadings]))
    density = multivariate_normal(cov=mixing @ mixing.T + 0.2 * np.eye(5))
    expected = -density.logpdf(likelihood.columns.T).mean() - 2.5 * np.log(2 * np.pi)
    assert likelihood.loss(vector) == pytest.approx(expected)


@pytest.mark.parametrize("blur", [0, 0.2])
@pytest.mark.parametrize("lags", [0, 2])
def test_the_gradient_and_the_curvature_are_the_losss_and_the_truth_is_its_least(lags, blur):
    likelihood, vector = linear_model(lags, 200_000, blur)
    used = np.flatnonzero(vector)
    steps = 1e-5 * np.eye(len(vector))[used]

    def slopes(function):
        return np.array([function(vector + h) - function(vector - h) for h in steps]) / 2e-5

    gradient = likelihood.gradient(vector)[used]
    np.testing.assert_allclose(gradient, slopes(likelihood.loss), atol=1e-7)
    assert abs(gradient).max() < (0.04 if lags else 0.01)  # bands of frequency blur a little
    hessian = slopes(likelihood.gradient)[:, used]
    np.testing.assert_allclose(likelihood.curvature(vector, used), hessian, atol=0.03)


def test_negentropy_is_near_that_of_known_densities_and_ignores_a_spike():
    rng = np.random.default_rng(5)
    rows = np.array([rng.normal(size=5000), rng.laplace(size=5000), rng.normal(size=5000)])
    rows[2, 0] = 100
    measure = Negentropy(rows / rows.std(axis=1, keepdims=True))
    nats = [measure.of(np.eye(3), np.zeros((3, 0)), np.arange(3) == k) for k in range(3)]
    assert nats == pytest.approx([0, 0.072, 0], abs=0.02)


def test_a_source_that_repeats_another_adds_no_negentropy():
    rng = np.random.default_rng(8)
    rows = np.array([rng.exponential(size=5000), rng.uniform(size=5000)])
    measure, counted = Negentropy(rows / rows.std(axis=1, keepdims=True)), np.ones(2, bool)
    alone = measure.of(np.eye(2), np.zeros((2, 0)), counted)
    for mixture in ([1, 0], [0.8, 0.6], [0.6, -0.8]):
        with_cause = measure.of(np.eye(2), np.array(mixture, float)[:, None], counted)
        assert with_cause == pytest.approx(alone, rel=0.03)


def test_elimination_ends_at_the_regression_on_what_is_kept():
    rng = np.random.default_rng(6)
    X = rng.normal(size=(300, 6)).cumsum(axis=1)
    y = X[:, 1] - X[:, 4] + rng.normal(size=300)
    values, odds = np.linalg.lstsq(X, y)[0], np.empty(6)
    eliminate(values, np.linalg.inv(X.T @ X), np.array([0.0, 4, 4, 4, 4, 4]), odds)
    np.testing.assert_allclose(values[[0, 1, 4]], np.linalg.lstsq(X[:, [0, 1, 4]], y)[0])
    assert (odds > 0).tolist() == (values != 0).tolist() == [k in (0, 1, 4) for k in range(6)]
