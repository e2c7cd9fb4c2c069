import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.stats import kurtosis, skew

from bench.networks import DataModel, NetworkError, load, simulate


def noises(sample):
    return sample.X - sample.X @ sample.adjacency_matrix.T


def test_the_default_is_the_papers_protocol():
    X, matrix, names = simulate("hepar2", 50, seed=3)
    weights = matrix[matrix != 0]
    assert X.shape == (50, 70)
    assert {(names[j], names[i]) for i, j in np.argwhere(matrix)} == set(load("hepar2").edges)
    assert 0.5 <= abs(weights).min() < 0.55 < 0.95 < abs(weights).max() <= 1
    assert 0.35 < (weights > 0).mean() < 0.65
    assert names != simulate("hepar2", 50, seed=4).names


@pytest.mark.parametrize(
    ("noise", "mean_size", "skewness"),
    [
        ("laplace", 0.707, 0),
        ("uniform", 0.866, 0),
        ("exponential", 0.736, 2),
        ("student_t", 0.735, 0),
        ("gaussian", 0.798, 0),
    ],
)
def test_noises_are_independent_with_unit_variance_and_their_shape(noise, mean_size, skewness):
    values = noises(simulate("asia", 50_000, noise=noise))
    assert np.cov(values.T) == pytest.approx(np.eye(8), abs=0.06)
    assert values.mean() == pytest.approx(0, abs=0.01)
    assert abs(values).mean() == pytest.approx(mean_size, abs=0.005)
    assert skew(values.ravel()) == pytest.approx(skewness, abs=0.15)


def test_mixed_noise_differs_by_node_and_is_never_gaussian():
    values = noises(simulate("alarm", 20_000, noise="mixed"))
    assert kurtosis(values).min() < -1 and skew(values).max() > 1.8
    assert abs(kurtosis(values)).min() > 1


def test_scales_and_weights_span_their_ranges():
    sample = simulate("hepar2", 5_000, noise_scales=[0.5, 2], weights=[0.1, 0.3])
    deviations = noises(sample).std(axis=0)
    sizes = abs(sample.adjacency_matrix[sample.adjacency_matrix != 0])
    assert (deviations.min(), deviations.max()) == pytest.approx((0.5, 2), abs=0.1)
    assert (sizes.min(), sizes.max()) == pytest.approx((0.1, 0.3), abs=0.01)


@pytest.mark.parametrize(("scaling", "tolerance"), [("standardised", 1e-12), ("iscm", 0.02)])
def test_scaled_data_has_unit_variance_and_weights_in_its_units(scaling, tolerance):
    X, matrix, _ = simulate("sachs", 50_000, scaling=scaling, noise_scales=(0.5, 2))
    assert X.std(axis=0) == pytest.approx(1, abs=tolerance)
    for node, row in enumerate(matrix):
        fitted = np.linalg.lstsq(X[:, row != 0], X[:, node])[0]
        assert fitted == pytest.approx(row[row != 0], abs=0.03)


def test_iscm_keeps_correlations_from_growing_along_a_chain():
    chain = nx.path_graph(30, nx.DiGraph)
    matrix = simulate(chain, 5, scaling="iscm", weights=(1, 1)).adjacency_matrix
    assert abs(matrix[matrix != 0]) == pytest.approx(0.5**0.5)


def test_a_confounder_ties_the_noises_of_two_nodes():
    sample = simulate("alarm", 20_000, confounders=0.1)
    assert (abs(np.triu(np.corrcoef(noises(sample).T), 1)) > 0.08).sum() == 4
    assert np.array_equal(sample.adjacency_matrix, simulate("alarm", 9).adjacency_matrix)
    X = simulate("alarm", 20_000, confounders=0.5, scaling="iscm").X
    assert X.std(axis=0) == pytest.approx(1, abs=0.03)


def test_outliers_shift_their_share_of_cells_and_no_others():
    clean = simulate("alarm", 2_000).X
    shifts = abs(simulate("alarm", 2_000, outliers=0.05).X - clean) / clean.std(axis=0)
    assert (shifts > 0).mean() == pytest.approx(0.05, abs=0.003)
    assert (shifts[shifts > 0].min(), shifts.max()) == pytest.approx((5, 10), abs=0.05)


def test_measurement_error_is_its_share_of_the_variance():
    clean, noisy = (simulate("asia", 50_000, measurement_error=share).X for share in (0, 0.3))
    assert (noisy - clean).var(axis=0) / noisy.var(axis=0) == pytest.approx(0.3, abs=0.01)


def test_data_does_not_depend_on_the_order_of_nodes_or_arcs():
    graph, backwards = load("alarm"), nx.DiGraph()
    backwards.add_nodes_from(list(graph)[::-1])
    backwards.add_edges_from(list(graph.edges)[::-1])
    model = DataModel(noise="mixed", scaling="iscm", confounders=0.2, outliers=0.1)
    for ours, theirs in zip(*(simulate(g, 20, 5, model) for g in (graph, backwards)), strict=True):
        assert np.array_equal(ours, theirs)


def test_data_does_not_depend_on_the_hash_seed():
    code = "from bench.networks import simulate; print(simulate('sf-20-3', 2).X.tolist())"
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "17"}, text=True
    )
    assert output.strip() == str(simulate("sf-20-3", 2).X.tolist())


def test_an_edited_graph_gives_new_data():
    graph = nx.DiGraph([("a", "b")])
    simulate(graph, 5)
    graph.add_edge("b", "c")
    assert np.count_nonzero(simulate(graph, 5).adjacency_matrix) == 2
    graph.add_edge("c", "a")
    with pytest.raises(NetworkError, match="cycle"):
        simulate(graph, 5)


def test_values_that_swallow_their_noise_are_refused():
    with pytest.raises(NetworkError, match="scaling=iscm"):
        simulate("er-300-299", 10)
    assert abs(simulate("er-300-299", 10, scaling="iscm").X).max() < 10


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"noise": "gauss"}, "Did you mean 'gaussian'"),
        ({"scaling": "standardized"}, "Did you mean 'standardised'"),
        ({"outlier": 0.1}, "Did you mean 'outliers'"),
        ({"weights": (1, 0.5)}, "weights must be"),
        ({"weights": 0.5}, "weights must be"),
        ({"noise_scales": (0, 1)}, "noise_scales must be"),
        ({"measurement_error": 1}, "below 1"),
        ({"confounders": float("nan")}, "confounders must be"),
        ({"n": 1}, "n must be"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_impossible_settings_get_their_reason(settings, message):
    with pytest.raises(NetworkError, match=message):
        simulate("asia", **{"n": 10} | settings)


def test_equal_models_print_alike():
    assert repr(DataModel(noise_scales=[1, 1], outliers=0)) == repr(DataModel())
