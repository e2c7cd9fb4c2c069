"""Annealed on flawed tables: the graph, what the fitted model says it did, and how sure it is."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from bench.algorithms import AnnealedLiNGAM, DataError, InContext, Knowledge
from bench.algorithms.annealed import estimator, rows
from bench.algorithms.annealed.surfaces import _Process
from bench.algorithms.annealed.transforms import Asinh, Logit, Power
from bench.analysis import score_graph
from bench.networks import load, simulate

CHAIN = np.eye(4, k=-1, dtype=bool)


def noises(seed, p=4, n=500):
    return np.random.default_rng(seed).laplace(scale=0.5**0.5, size=(n, p))


def chain(seed, n=500):
    return noises(seed, n=n).cumsum(axis=1)


def fitted(X, edges=CHAIN):
    model = AnnealedLiNGAM().fit(X)
    np.testing.assert_array_equal(model.adjacency_matrix_ != 0, edges)
    return model


@pytest.mark.parametrize(
    "flaw",
    [
        {"outliers": 0.01}, {"typos": 0.002}, {"missing": 0.1}, {"skewed": 0.5}, {"curved": 0.5},
        {"binary": 0.25}, {"spreading": 0.5}, {"censored": 0.5}, {"common_cause": 0.5},
    ],
    ids=lambda flaw: next(iter(flaw)),
)  # fmt: skip
def test_finds_the_graph_and_is_seldom_sure_and_wrong(flaw):
    X, truth, _ = simulate(load("alarm"), 500, seed=21, noise="mixed", scaling="iscm", **flaw)
    model = AnnealedLiNGAM().fit(X)
    sure = model.edge_probabilities_ >= 0.9
    assert score_graph(truth, model.adjacency_matrix_)["f1"] > 0.93
    assert sure.sum() > 35 and (truth[sure] == 0).mean() <= 0.05


def test_a_clean_table_is_left_as_it_is():
    X = chain(1)
    model = fitted(X)
    assert not (model.set_aside_.any() or model.transforms_ or model.curved_edges_)
    assert not model.hidden_causes_ and not model.undecided_edges_
    np.testing.assert_array_equal(model.completed_, X)
    assert model.adjacency_matrix_[1, 0] == pytest.approx(np.polyfit(X[:, 0], X[:, 1], 1)[0])
    assert model.weight_errors_[1, 0] == pytest.approx(500**-0.5, rel=0.25)
    assert np.corrcoef(model.residuals_[:, 2], noises(1)[:, 2])[0, 1] > 0.99
    with warnings.catch_warnings(action="error", category=UserWarning):
        model.to_pgmpy()


def test_errors_and_codes_are_set_aside_and_a_real_extreme_is_kept():
    X, wrong = chain(2), np.zeros((500, 4), bool)
    X[0] += 12  # an extreme noise of the first column, which its descendants confirm
    clean = X.copy()
    X[1, 1], X[2, 2], X[10:60, 3] = 15, 400, -999
    wrong[1, 1] = wrong[2, 2] = wrong[10:60, 3] = True
    model = fitted(X)
    np.testing.assert_array_equal(model.set_aside_, wrong)
    assert abs(model.completed_ - clean).max() < 8
    np.testing.assert_allclose(model.adjacency_matrix_, CHAIN, atol=0.12)


def test_cells_missing_where_another_column_is_high_do_not_bias_the_fit():
    X = chain(3, n=1000)
    table = pd.DataFrame(X).astype("Float64")
    table.loc[(X[:, 0] > 0) & (np.arange(1000) % 3 > 0), 1] = pd.NA
    model = fitted(table)
    assert model.completed_[:, 1].mean() == pytest.approx(X[:, 1].mean(), abs=0.05)
    np.testing.assert_allclose(model.adjacency_matrix_, CHAIN, atol=0.1)
    np.testing.assert_array_equal(np.isnan(model.residuals_), table.isna())


@pytest.mark.parametrize(
    "recorded", [lambda x: 50 + np.exp(0.7 * x), lambda x: 3 - np.exp(-0.7 * x), np.sinh]
)
def test_a_transform_is_named_by_a_formula_that_undoes_the_skew(recorded):
    X = chain(4)
    linear, X[:, 1] = X[:, 1].copy(), recorded(X[:, 1])
    [(column, formula)] = fitted(X).transforms_.items()
    undone = eval(formula.replace("^", "**"), {"x": X[:, 1], "log": np.log, "asinh": np.arcsinh})
    assert column == 1 and np.corrcoef(undone, linear)[0, 1] > 0.99


def test_a_column_and_its_earlier_values_share_one_transform():
    X = np.random.default_rng(0).laplace(size=(600, 3))
    X[2:, 1] += X[:-2, 0]
    X[1:, 2] += X[:-1, 1]
    X[:, 1] = np.exp(X[:, 1] / 2)
    model = InContext(AnnealedLiNGAM()).fit(X)
    assert np.argwhere(model.adjacency_matrices_).tolist() == [[1, 2, 1], [2, 1, 0]]
    transforms = model.estimator_.transforms_
    assert sorted(transforms) == [*range(1, model.estimator_.n_features_in_, 3)]
    assert len(set(transforms.values())) == 1


@pytest.mark.parametrize(
    "scale", [Power(1, -2, 0), Power(-1, 2, 0.5), Asinh(0.2, 0.3), Logit(-1.5, 2)], ids=repr
)
def test_a_scale_has_its_inverse_and_its_slope(scale):
    x = np.linspace(-1, 1, 2001)
    np.testing.assert_allclose(scale.inverse(scale(x)), x, atol=1e-12)
    np.testing.assert_allclose(np.exp(scale.log_slope(x)), np.gradient(scale(x), x), rtol=2e-3)


def test_a_censored_column_is_named():
    X = chain(5)
    X[:, 1] = X[:, 1].clip(-0.5)
    assert fitted(X).transforms_ == {1: "censored below -0.5"}


def test_curved_edges_are_named_and_weigh_their_average_slope():
    a, b, c, d = noises(6).T
    a = np.random.default_rng(6).normal(size=500)
    b = 2 * np.tanh(a) + b / 2
    c = 2 * abs(b) + c  # which has no linear trace
    model = fitted(np.transpose([a, 1000 * b, c, c + d]))
    assert model.curved_edges_ == [(0, 1), (1, 2)]
    assert model.adjacency_matrix_[1, 0] == pytest.approx(2000 * np.mean(np.cosh(a) ** -2), rel=0.1)
    with pytest.warns(UserWarning, match="approximation: the fitted model has curved edges"):
        model.to_pgmpy()


def test_a_binary_outcome_is_no_sure_cause():
    rng = np.random.default_rng(7)
    age = rng.uniform(20, 80, 500)
    model = fitted(np.transpose([age, age / 8 - 6 + rng.logistic(size=500) > 0]), CHAIN[:2, :2])
    assert model.noise_shapes_[1] == "binary"


def test_two_binary_columns_are_surely_linked_in_no_sure_direction():
    rng = np.random.default_rng(8)
    drug = rng.random(500) < 0.5
    model = AnnealedLiNGAM().fit(np.transpose([drug, rng.random(500) < 0.2 + 0.6 * drug]))
    assert model.link_probabilities_[0, 1] > 0.99 and model.edge_probabilities_.max() < 0.6
    assert len(model.undecided_edges_) == 1


def test_a_hidden_cause_of_many_columns_is_named_and_makes_no_edges():
    X = noises(9, p=13)
    X = X[:, :12] + 0.8 * X[:, [12]] * (np.arange(12) < 8)
    X[:, 9] += X[:, 0]
    edges = np.zeros((12, 12), bool)
    edges[9, 0] = True
    assert fitted(X, edges).hidden_causes_ == [list(range(8))]


@pytest.mark.parametrize("seed", range(25))
def test_odd_columns_give_finite_answers(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([5, 8, 20, 60, 300]))
    X = rng.standard_t(rng.choice([1, 3]), (n, 7)).cumsum(axis=1)
    quirks = [
        np.round, np.sign, lambda x: x.clip(0), lambda x: x.clip(np.quantile(x, 0.9)),
        lambda x: x**3,
        lambda x: np.where(rng.random(n) < 0.2, 1e12, x), lambda x: np.digitize(x, [-1, 1]) ** 5,
        lambda x: np.where(np.arange(n) > max(n // 2, 5), np.nan, x), lambda x: x,
    ]  # fmt: skip
    X = np.transpose([quirks[rng.integers(len(quirks))](column) for column in X.T]).astype(float)
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            warnings.filterwarnings("ignore", ".*as many parents")
            model = AnnealedLiNGAM(max_sweeps=50).fit(X)
    except DataError as refusal:
        assert n <= 20, refusal  # a few rows of such columns can be constant, or copies
        return
    for answer in ("adjacency_matrix_", "weight_errors_", "completed_", "noise_scales_"):
        assert np.isfinite(getattr(model, answer)).all()
    assert sorted(model.causal_order_) == list(range(7))
    assert ((model.edge_probabilities_ >= 0) & (model.link_probabilities_ <= 1)).all()


def test_a_table_too_long_to_search_whole_is_mended_in_every_row(monkeypatch):
    for module in (estimator, rows):
        monkeypatch.setattr(module, "MOST_ROWS", 600)
    X = noises(10, p=13, n=3000)
    X = X[:, :12] + 0.8 * X[:, [12]] * (np.arange(12) < 8)
    X[:, 9] = np.exp((X[:, 9] + X[:, 0]) / 2)
    X[:, 11], X[::50, 0], X[1::300, 9] = np.arange(3000) == 5, np.nan, -40
    with pytest.warns(UserWarning, match="searched for on 600 of the rows"):
        model = AnnealedLiNGAM().fit(X)
    assert np.argwhere(model.adjacency_matrix_).tolist() == [[9, 0]]
    assert model.set_aside_[1::300, 9].all() and model.set_aside_.sum() < 15
    assert np.isfinite(model.completed_).all() and model.completed_[:, 9].min() > -1
    assert abs(np.corrcoef(model.residuals_[:, 1], model.residuals_[:, 2])[0, 1]) < 0.1


@pytest.mark.parametrize("world", [{"interactions": 1}, {"counts": 0.5}], ids=str)
def test_interactions_and_counts(world):
    X, truth, _ = simulate("child", 1000, seed=22, noise="mixed", scaling="iscm", **world)
    model = AnnealedLiNGAM().fit(X)
    sure = model.edge_probabilities_ >= 0.9
    assert score_graph(truth, model.adjacency_matrix_)["f1"] > 0.9
    assert sure.sum() > 12 and (truth[sure] == 0).mean() <= 0.05


def test_a_cause_that_shows_only_in_a_surface_of_several_is_found():
    a, b, c, noise = np.random.default_rng(16).uniform(-2, 2, (4, 500))
    b = np.cos(2 * a) + b
    d = 2 * abs(a) + b**2 + 2 * np.sin(2 * c + 2 * a) + noise / 4
    model = AnnealedLiNGAM(knowledge=Knowledge(sinks=[3])).fit(np.transpose([a, b, c, d]))
    assert model.curved_edges_ == [(0, 1), (0, 3), (1, 3), (2, 3)]
    assert np.count_nonzero(model.adjacency_matrix_) == 4


def test_the_slopes_of_a_gaussian_process_are_those_of_its_likelihood():
    points = noises(17, p=3, n=80).T.astype(np.float32)
    process, settings = _Process(points[:2], points[2]), np.array([0.2, -1, 0.5, 1.1])

    def naive(each):
        kernel = ConstantKernel(np.exp(each[0])) * RBF(1 / each[2:]) + WhiteKernel(np.exp(each[1]))
        return -multivariate_normal(cov=kernel(points[:2].T.astype(float))).logpdf(points[2]) / 8

    loss, slopes = process._loss_and_slopes(settings)
    assert loss == pytest.approx(naive(settings) - 5 * np.log(2 * np.pi), rel=1e-4)
    np.testing.assert_allclose(slopes, approx_fprime(settings, naive), rtol=0.01)


def test_a_missing_cause_is_drawn_with_its_interaction():
    a, b, noise = noises(11, p=3, n=1000).clip(-2.4, 2.4).T
    X = np.transpose([a, b, (a + b) / 2 + 2 * a * b + noise / 4])
    X[:60, 0] = np.nan
    model = AnnealedLiNGAM().fit(X)
    assert model.curved_edges_ == [(0, 2), (1, 2)]
    assert np.corrcoef(model.completed_[:60, 0], a[:60])[0, 1] > 0.7


def test_real_zeros_and_what_follows_the_rare_other_values_are_kept():
    rng = np.random.default_rng(12)
    rain = np.where(np.arange(200) % 25, 0, rng.uniform(7, 12, 200))
    model = AnnealedLiNGAM().fit(np.transpose([rain, rain + rng.exponential(0.5, 200)]))
    assert model.link_probabilities_[0, 1] > 0.99 and not model.set_aside_.any()


def test_true_knowledge_keeps_a_link_that_needs_a_transform():
    rng = np.random.default_rng(13)
    age = rng.uniform(18, 75, 600)
    X = np.transpose([age, np.exp(5 + 0.03 * age + 0.8 * rng.normal(size=600))])
    assert (
        AnnealedLiNGAM(knowledge=Knowledge(exogenous=[0])).fit(X).edge_probabilities_[1, 0] > 0.99
    )


def test_edges_too_faint_to_be_drawn_are_still_ranked():
    X = noises(15, p=12, n=2000)
    X[:, 1] += X[:, 0]
    X[:, 2] += X[:, 1] + 0.06 * X[:, 3]
    links = AnnealedLiNGAM().fit(X).link_probabilities_
    assert 0 < links[2, 3] < 0.5 and np.count_nonzero(links > links[2, 3]) <= 12
