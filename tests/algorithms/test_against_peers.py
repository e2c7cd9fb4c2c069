"""Our methods give what the packages that they replace give."""

import lingam
import numpy as np
import pandas as pd
import pytest
from lingam.utils import predict_adaptive_lasso
from pgmpy.causal_discovery import GES, PC

from bench.algorithms import GivenOrder, ICALiNGAM, PairwiseLiNGAM, S2LiNGAM, ges, pc
from bench.networks import load, simulate

pytestmark = pytest.mark.filterwarnings("ignore")

CASES = [
    ("child", 21, "laplace"),
    ("child", 200, "student_t"),
    ("alarm", 50, "laplace"),
    ("insurance", 100, "exponential"),
    ("er-15-6", 3000, "uniform"),
    ("sachs", 500, "gaussian"),
]


def assert_same(ours, theirs):
    assert ours.causal_order_ == list(theirs.causal_order_)
    np.testing.assert_array_equal(ours.adjacency_matrix_ != 0, theirs.adjacency_matrix_ != 0)
    np.testing.assert_allclose(ours.adjacency_matrix_, theirs.adjacency_matrix_, atol=1e-6)


@pytest.mark.parametrize(("network", "n", "noise"), CASES)
def test_pairwise_is_lingams_direct(network, n, noise):
    X = simulate(load(network), n, seed=n, noise=noise).X
    assert_same(PairwiseLiNGAM().fit(X), lingam.DirectLiNGAM().fit(X))


@pytest.mark.parametrize("seed", range(4))
def test_pairwise_with_outliers_and_near_copies(seed):
    random = np.random.default_rng(seed)
    X = random.standard_cauchy((300, 8)) @ np.triu(random.uniform(0.5, 1, (8, 8)))
    X[:, 7] = X[:, 6] + 1e-3 * X[:, 6].std() * random.laplace(size=300)
    assert PairwiseLiNGAM().fit(X).causal_order_ == lingam.DirectLiNGAM().fit(X).causal_order_


@pytest.mark.parametrize("seed", range(6))
def test_a_tie_too_close_for_float32_is_settled_as_lingam_settles_it(seed):
    random = np.random.default_rng(seed)
    pair = random.laplace(size=(100, 2)) @ [[1, 0.5], [0, 1]]
    X = np.vstack([pair, pair[:, ::-1]]) + 1e-8 * random.normal(size=(200, 2))
    assert PairwiseLiNGAM().fit(X).causal_order_ == lingam.DirectLiNGAM().fit(X).causal_order_


@pytest.mark.parametrize(("network", "n", "noise"), CASES)
def test_ica_is_lingams(network, n, noise):
    X = simulate(load(network), n, seed=n, noise=noise).X
    assert_same(ICALiNGAM(random_state=n).fit(X), lingam.ICALiNGAM(random_state=n).fit(X))


@pytest.mark.parametrize("n", [40, 60, 500])
def test_the_lasso_is_lingams_along_a_wrong_order(n):
    X = simulate(load("mildew"), n, seed=n).X
    matrix = GivenOrder().fit(X, order=range(35)).adjacency_matrix_
    for child in range(1, 35):
        expected = predict_adaptive_lasso(X, list(range(child)), child)
        np.testing.assert_allclose(matrix[child, :child], expected, atol=1e-7)


def pgmpy_matrix(search, X):
    names = [f"x{column}" for column in range(X.shape[1])]
    search.fit(pd.DataFrame(X, columns=names))
    return search.adjacency_matrix_.loc[names, names].to_numpy().T != 0


@pytest.mark.parametrize("seed", range(3))
def test_pc_is_pgmpys(seed):
    X = simulate(load("survey"), 2000, seed=seed).X
    search = PC(variant="stable", ci_test="pearsonr", significance_level=0.05, show_progress=False)
    expected = pgmpy_matrix(search, X)
    np.testing.assert_array_equal(pc(X) != 0, expected)
    np.testing.assert_array_equal(S2LiNGAM(search="pc").fit(X).skeleton_, expected | expected.T)


@pytest.mark.parametrize("seed", range(3))
def test_ges_is_pgmpys(seed):
    X = simulate(load("cancer"), 2000, seed=seed).X
    expected = pgmpy_matrix(GES(scoring_method="bic-g"), X)
    np.testing.assert_array_equal(ges(X, penalty=1) != 0, expected)
