import numpy as np
import pandas as pd
import pytest

from bench.algorithms import DataError, PairwiseLiNGAM, bootstrap, total_effects
from bench.networks import load, simulate


@pytest.fixture
def table():
    noise = np.random.default_rng(0).laplace(scale=0.5**0.5, size=(3, 5000))
    rain = 10 + noise[0]
    return pd.DataFrame({"wet": 5 + 2 * rain + 3 * noise[1], "rain": rain, "alone": noise[2]})


def edges(X):
    return PairwiseLiNGAM().fit(X).adjacency_matrix_


def test_to_networkx(table):
    graph = PairwiseLiNGAM().fit(table).to_networkx()
    assert list(graph) == ["wet", "rain", "alone"]
    assert list(graph.edges(data="weight")) == [("rain", "wet", pytest.approx(2, abs=0.1))]


def test_the_pgmpy_network_has_the_datas_moments(table):
    network = PairwiseLiNGAM().fit(table).to_pgmpy()
    assert network.check_model()
    drawn = network.simulate(20_000, seed=0)[table.columns]
    np.testing.assert_allclose(drawn.mean(), table.mean(), atol=0.1)
    np.testing.assert_allclose(drawn.cov(), table.cov(), rtol=0.05, atol=0.15)


def test_total_effects_sum_over_paths():
    matrix = np.array([[0, 3, 1], [0, 0, 2], [0, 0, 0.0]])
    np.testing.assert_array_equal(total_effects(matrix), [[0, 3, 7], [0, 0, 2], [0, 0, 0]])
    with pytest.raises(DataError, match="cycles"):
        total_effects(matrix + matrix.T)


def test_bootstrap_does_not_depend_on_jobs(table):
    def fit(X):
        return PairwiseLiNGAM().fit(X).adjacency_matrix_

    one, two = (bootstrap(fit, table[:60], 20, jobs).frequencies for jobs in (1, 2))
    np.testing.assert_array_equal(one, two)
    assert 0 < one[0, 1] < 1


def test_failed_resamples_are_counted_and_support_no_edge(table):
    table = table[:500].assign(alone=np.arange(500) == 0)  # constant wherever row 0 is left out
    result = bootstrap(edges, table.astype(float), 30)
    assert 0 < result.failures < 30
    assert result.frequencies.max() <= 1 - result.failures / 30 + 1e-12


def test_resamples_with_fewer_distinct_rows_than_columns_are_fitted():
    X, truth, _ = simulate(load("alarm"), 50, seed=1)
    result = bootstrap(edges, X, 20)
    assert result.failures == 0
    assert result.frequencies[truth != 0].mean() > 3 * result.frequencies[truth == 0].mean()
