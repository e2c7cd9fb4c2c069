import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.stats import kurtosis, skew

from bench.networks import DataModel, NetworkError, load, r2_sortability, simulate, var_sortability
from bench.networks import flaws as flaw_functions
from bench.networks.data_model import DEPARTURES

SUMS = {"raw": 936.791310824168, "standardised": 257.2793353327472, "iscm": 591.38071897439}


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
        ("gumbel", 0.767, 1.14),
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
        ({"curved": 1.5}, "at most 1"),
        ({"weights": "own"}, "or 'given'"),
        ({"weights": "given"}, "none for asia -> tub"),
        ({"n": 1}, "n must be"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_impossible_settings_get_their_reason(settings, message):
    with pytest.raises(NetworkError, match=message):
        simulate("asia", **{"n": 10} | settings)


def test_equal_models_print_alike():
    assert repr(DataModel(noise_scales=[1, 1], outliers=0)) == repr(DataModel())


@pytest.mark.parametrize("scaling", ["raw", "standardised", "iscm"])
def test_published_data_sets_stay_as_they_were(scaling):
    flaws = {"confounders": 0.2, "outliers": 0.1, "measurement_error": 0.1}
    X = simulate("child", 20, 3, noise="mixed", scaling=scaling, **flaws).X
    assert abs(X).sum() == pytest.approx(SUMS[scaling], rel=1e-12)


def test_a_gaussian_network_gives_its_own_weights_and_noise_scales():
    sample = simulate("ecoli70", 20_000, weights="given")
    aceB, icdA = map(sample.names.index, ("aceB", "icdA"))
    assert sample.adjacency_matrix[aceB, icdA] == 1.0464
    assert noises(sample)[:, aceB].var() == pytest.approx(0.0853, rel=0.05)


def pgmpy_network():
    from pgmpy.factors.continuous import LinearGaussianCPD
    from pgmpy.models import LinearGaussianBayesianNetwork

    model = LinearGaussianBayesianNetwork([("a", "c"), ("b", "c")])
    model.add_cpds(LinearGaussianCPD("a", [0], 1), LinearGaussianCPD("b", [0], 1))
    model.add_cpds(LinearGaussianCPD("c", [7, 2.5, -0.25], 3, ["b", "a"]))
    return model


@pytest.mark.parametrize(
    ("source", "scale"),
    [
        ("source;target;Weight\na;c;-0,25\nb;c;2,5\n", 1),
        (",a,b,c\na,0,0,-0.25\nb,0,0,2.5\nc,0,0,0\n", 1),
        ("dag { a -> c [beta=-.25] c <- b [beta=2.5] }", 1),
        (pgmpy_network, 3),
    ],
)
def test_given_weights_come_from_files_and_pgmpy(tmp_path, source, scale):
    if isinstance(source, str):
        (tmp_path / "file").write_text(source)
    sample = simulate(source() if callable(source) else tmp_path / "file", 9_000, weights="given")
    a, b, c = map(sample.names.index, "abc")
    assert list(sample.adjacency_matrix[c, [a, b]]) == [-0.25, 2.5]
    assert noises(sample)[:, c].std() == pytest.approx(scale, rel=0.05)


@pytest.mark.parametrize(
    "text", ["from,to,weight\na,b,0\n", "from,to,weight\na,b,1\na,b,2\n", ",a,b\na,0,1\nb,0,0\n"]
)
def test_an_arc_without_one_weight_cannot_be_given(tmp_path, text):
    (tmp_path / "file").write_text(text)
    with pytest.raises(NetworkError, match="none for a -> b"):
        simulate(tmp_path / "file", 9, weights="given")


@pytest.mark.parametrize("scaling", ["raw", "standardised", "iscm"])
@pytest.mark.parametrize("n", [2, 200])
def test_flaws_combine_and_keep_the_graph(scaling, n):
    flaws = {each.name: 0.3 for each in DEPARTURES if hasattr(flaw_functions, each.name)}
    clean, flawed = simulate("alarm", n), simulate("alarm", n, scaling=scaling, **flaws)
    assert np.array_equal(np.sign(flawed.adjacency_matrix), np.sign(clean.adjacency_matrix))
    assert not np.isinf(flawed.X).any()
    assert np.isnan(flawed.X).mean() == pytest.approx(0.3, abs=0.15)


def pair(**flaws):
    """A cause, its effect and the weight between them."""
    X, matrix, names = simulate(nx.DiGraph([("a", "b")]), 20_000, **flaws)
    a, b = map(names.index, "ab")
    return X[:, a], X[:, b], matrix[b, a]


def test_serial_noise_remembers_the_row_before():
    values = noises(simulate("asia", 20_000, serial=0.8))
    assert (values[1:] * values[:-1]).mean() == pytest.approx(0.8, abs=0.03)
    assert values.var() == pytest.approx(1, abs=0.03)


def test_a_common_cause_is_one_factor_in_the_noises_of_many():
    values = noises(simulate("alarm", 20_000, common_cause=0.5))
    assert 10 < (values.var(axis=0) > 1.15).sum() < 27
    assert (np.linalg.eigvalsh(np.cov(values.T)) > 1.3).sum() == 1


def test_a_spreading_noise_grows_with_its_parent():
    a, b, weight = pair(spreading=1)
    noise = b - weight * a
    assert noise[a > 0].std() > 2 * noise[a < 0].std()
    assert noise.std() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_a_curved_arc_is_as_strong_as_a_straight_one(seed):
    (a, straight, weight), (_, curved, _) = pair(seed=seed), pair(seed=seed, curved=1)
    effect = curved - (straight - weight * a)
    assert effect.std() == pytest.approx(abs(weight) * a.std())
    assert abs(np.corrcoef(a, effect)[0, 1]) < 0.96
    assert abs(np.diff(effect[np.argsort(a)])).mean() < 0.01  # a function of the parent alone


def test_children_follow_a_binary_parent_and_errors_spare_it():
    X, matrix, _ = simulate("alarm", 20_000, binary=0.3)
    binary = np.isin(X, [0, 1]).all(axis=0)
    assert 5 < binary.sum() < 18
    for node in np.flatnonzero(~binary & matrix[:, binary].any(axis=1)):
        parents = matrix[node] != 0
        fitted = np.linalg.lstsq(X[:, parents] - X[:, parents].mean(axis=0), X[:, node])[0]
        assert fitted == pytest.approx(matrix[node, parents], rel=0.1)
    errors = {"outliers": 0.1, "typos": 0.1, "measurement_error": 0.1, "skewed": 1, "censored": 1}
    assert np.array_equal(
        simulate("alarm", 20_000, binary=0.3, **errors).X[:, binary], X[:, binary]
    )


def test_ratings_skew_and_censoring_change_how_a_column_is_recorded():
    clean = pair()[0]
    ratings, skewed, censored = (pair(**{flaw: 1})[0] for flaw in ("ratings", "skewed", "censored"))
    assert set(ratings) == {1, 2, 3, 4, 5}
    assert (np.diff(ratings[np.argsort(clean)]) >= 0).all()
    assert np.corrcoef(np.log(skewed), clean)[0, 1] == pytest.approx(1)
    assert 0.1 < (censored != clean).mean() < 0.3
    assert len(set(censored[censored != clean])) == 1


def test_typos_slip_the_decimal_mark():
    clean, typed = pair()[0], pair(typos=0.02)[0]
    factors = np.round(typed / (clean + np.median(typed - clean)), 6)
    assert set(factors) == {0.1, 1, 10, 100}
    assert (factors != 1).mean() == pytest.approx(0.02, abs=0.004)


def test_missing_cells_leave_the_others_and_the_sortabilities():
    (clean, matrix, _), X = simulate("alarm", 5_000), simulate("alarm", 5_000, missing=0.02).X
    assert np.isnan(X).mean() == pytest.approx(0.02, abs=0.002)
    assert np.array_equal(X[~np.isnan(X)], clean[~np.isnan(X)])
    for sortability in (var_sortability, r2_sortability):
        assert sortability(X, matrix) == pytest.approx(sortability(clean, matrix), abs=0.05)


def test_a_sample_builds_its_matrix_once():
    sample = simulate("asia", 10)
    assert sample.adjacency_matrix is sample[1]
