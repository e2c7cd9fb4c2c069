"""Each world shows in the data's statistics, and its truth is the model that made the data."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from bench.networks import DataModel, NetworkError, simulate
from bench.networks.data_model import DEPARTURES

SCALINGS = ["raw", "standardised", "iscm"]
PAIR = nx.DiGraph([("a", "b")])


def with_past(X, lags):
    """Each row from `lags` on, followed by the rows before it."""
    return np.hstack([X[lags - lag : len(X) - lag] for lag in range(lags + 1)])


def noises(sample, rows=slice(None)):
    X, lags = sample.X[rows], sample.truth.lags
    return X[lags:] - with_past(X, lags) @ np.hstack(sample.truth.matrices()).T


def dependent(values, above):
    return {*map(tuple, np.argwhere(np.triu(abs(np.corrcoef(values.T)), 1) > above).tolist())}


def loops(sample):
    graph = nx.DiGraph(sample.truth.matrices().any(axis=0))
    return [nodes for nodes in nx.strongly_connected_components(graph) if len(nodes) > 1]


@pytest.mark.parametrize("scaling", SCALINGS)
def test_regression_recovers_the_lagged_weights(scaling):
    sample = simulate("child", 20_000, lagged=0.5, scaling=scaling, noise_scales=(0.7, 1.4))
    edges = sample.truth.edges
    own = edges["source"] == edges["target"]
    assert (~own).sum() == 25 and 10 < own.sum() < 20
    assert set(edges["lag"][own]) == {1} and set(edges["lag"][~own]) == {0, 1, 2}
    table = with_past(sample.X, 2)
    for node, weights in enumerate(np.hstack(sample.truth.matrices())):
        offered = (weights != 0) | (np.arange(60) == 20 + node)
        fitted = np.linalg.lstsq(table[:, offered], table[:, node])[0]
        assert fitted == pytest.approx(weights[offered], abs=0.03)


@pytest.mark.parametrize(
    "world", [{"lagged": 1}, {"feedback": 0.2}, {"lagged": 0.5, "feedback": 0.2}]
)
def test_the_truth_gives_back_the_very_noises_of_the_plain_table(world):
    sample = simulate("insurance", 50, noise="mixed", **world)
    plain = noises(simulate("insurance", 50, noise="mixed"))
    assert noises(sample) == pytest.approx(plain[sample.truth.lags :], abs=1e-9)


def test_each_units_series_is_stationary_from_its_first_row_and_apart_from_the_last_unit():
    chain = nx.path_graph(12, nx.DiGraph)
    sample = simulate(chain, 10_000, lagged=1, units=1000, serial=0.5, feedback=0.1)
    panel = sample.X.reshape(1000, 10, 12)
    assert np.array_equal(sample.groups, np.repeat(np.arange(1000), 10))
    assert panel[:, 0].std(axis=0) == pytest.approx(panel[:, -1].std(axis=0), rel=0.1)
    assert abs(np.corrcoef(panel[1:, 0].T, panel[:-1, -1].T)[:12, 12:]).max() < 0.12


def test_units_have_levels_of_their_own():
    sample = simulate("child", 1003, units=50)
    assert set(np.bincount(sample.groups)) == {20, 21} and sample.targets is None
    levels = noises(sample) - noises(simulate("child", 1003))
    firsts = levels[np.searchsorted(sample.groups, np.arange(50))]
    assert levels == pytest.approx(firsts[sample.groups])
    assert firsts.std() == pytest.approx(1, abs=0.1)


def test_serial_noise_starts_anew_in_each_unit():
    sample, plain = (simulate(PAIR, 40, units=10, serial=serial) for serial in (0.9, 0))
    assert np.array_equal(sample.X[::4], plain.X[::4])
    assert (sample.X[1::4] != plain.X[1::4]).all()


def test_a_season_repeats_with_its_period():
    waves = noises(simulate("child", 120, season=12)) - noises(simulate("child", 120))
    assert waves[12:] == pytest.approx(waves[:-12])
    assert abs(waves[6:] - waves[:-6]).mean() > 0.5


@pytest.mark.parametrize("world", [{"factors": 3}, {"confounders": 0.3}, {"common_cause": 0.4}])
def test_the_confounded_pairs_are_those_with_dependent_noises(world):
    sample = simulate("child", 40_000, **world)
    found, listed = dependent(noises(sample), 0.025), set(sample.truth.confounded)
    assert found <= listed
    assert len(found) >= 0.9 * len(listed) > 0  # two factors can cancel


def test_factors_are_as_many_as_asked_for():
    values = noises(simulate("alarm", 20_000, factors=3))
    assert (np.linalg.eigvalsh(np.cov(values.T)) > 1.3).sum() == 3


def test_a_hidden_series_is_felt_at_several_lags():
    sample, plain = (simulate("alarm", 2000, lagged=0.5, factors=count) for count in (1, 0))
    felt = (noises(sample) - noises(plain))[:, np.unique(sample.truth.confounded)]
    alike = abs(np.corrcoef(felt.T)[0])
    assert 0.02 < alike.min() < 0.75 and len(set(alike.round(1))) > 1


@pytest.mark.parametrize("weights", [(0.5, 1), (2, 3)])
def test_feedback_closes_stable_loops(weights):
    sample = simulate("alarm", 50, feedback=0.1, weights=weights)
    assert len(loops(sample)) == 4 and len(sample.truth.edges) == 46 + 4
    assert abs(np.linalg.eigvals(abs(sample.adjacency_matrix))).max() < 0.9


@pytest.mark.parametrize("scaling", ["standardised", "iscm"])
def test_scaled_loops_have_weights_in_the_datas_units(scaling):
    sample = simulate("child", 20_000, feedback=0.2, lagged=0.3, scaling=scaling)
    assert sample.X.std(axis=0) == pytest.approx(1, abs=0.01)
    assert loops(sample) and not dependent(noises(sample), 0.03)


def test_an_interaction_adds_the_product_of_two_parents():
    collider = nx.DiGraph([("a", "c"), ("b", "c")])
    sample, plain = (simulate(collider, 5000, interactions=chance) for chance in (1, 0))
    a, b, c = map(sample.names.index, "abc")
    added = (sample.X - plain.X)[:, c]
    assert abs(np.corrcoef(added, sample.X[:, a] * sample.X[:, b])[0, 1]) > 0.9
    assert 0.45 < added.std() < 1.05 and sample.truth == plain.truth


def test_counts_are_poisson_and_their_children_follow_them():
    sample, plain = (simulate(PAIR, 20_000, counts=chance) for chance in (1, 0))
    counts, beneath = (each.X[:, sample.names.index("a")] for each in (sample, plain))
    typical = counts[abs(beneath) < 0.1]
    assert typical.var() == pytest.approx(typical.mean(), rel=0.1)
    assert counts[abs(beneath - 1) < 0.1].mean() == pytest.approx(2 * typical.mean(), rel=0.1)

    sample = simulate("alarm", 100, counts=0.5, lagged=0.5)
    whole = ((sample.X % 1 == 0) & (sample.X >= 0)).all(axis=0)
    assert 10 < whole.sum() < 27 and not sample.truth.matrix(1).diagonal()[whole].any()
    shifts = noises(sample) - noises(simulate("alarm", 100))[2:]
    assert shifts[:, ~whole].std(axis=0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("world", [{}, {"lagged": 0.5}, {"feedback": 0.3}])
def test_an_intervention_cuts_its_target_from_its_causes_and_changes_no_other_equation(world):
    sample = simulate("asia", 27_000, interventions=8, **world)
    plain, lags = simulate("asia", 27_000), sample.truth.lags
    assert sample.targets[0] == () and sorted(sample.targets.values())[1:] == [*zip(range(8))]
    for group, targets in sample.targets.items():
        rows, free = sample.groups == group, ~np.isin(np.arange(8), targets)
        expected = noises(plain, rows)[lags:]
        np.testing.assert_allclose(noises(sample, rows)[:, free], expected[:, free], atol=1e-9)
        for target in targets:
            values, table = sample.X[rows, target], with_past(sample.X[rows], lags)
            causes = table[:, np.hstack(sample.truth.matrices())[target] != 0]
            assert abs(values.mean()) > 0.9 and values.std() == pytest.approx(1, abs=0.1)
            if not loops(sample):  # in a loop, its causes are also its effects
                assert all(abs(np.corrcoef(values[lags:], x)[0, 1]) < 0.07 for x in causes.T)


def test_every_pair_of_settings_combines_or_is_refused():
    sizes = {"factors": 2, "season": 7, "units": 3, "interventions": 2}
    settings = [{each.name: sizes.get(each.name, 0.3)} for each in DEPARTURES]
    settings += [{"noise": "mixed"}, {"noise_scales": (0.1, 5)}, {"weights": "given"}]
    settings += [{"scaling": "standardised"}, {"scaling": "iscm"}]
    graph, refused = nx.DiGraph(), []
    arcs = nx.gnm_random_graph(8, 12, seed=0).edges
    graph.add_edges_from(((f"x{a}", f"x{b}") for a, b in arcs), weight=-1.5)
    for seed, (first, second) in enumerate(combinations(settings, 2)):
        try:
            model = DataModel(**first | second)
        except NetworkError:
            refused.append({*first, *second})
            continue
        for n in (6, 40):
            sample = simulate(graph, n, seed, model)
            edges = sample.truth.edges
            assert sample.X.shape == (n, 8) and np.isfinite(edges["weight"]).all()
            assert np.isfinite(sample.X).all() or model.missing
            found = {(sample.names[a], sample.names[b]) for a, b, *_ in edges.tolist() if a != b}
            assert found >= set(graph.edges) and len(found) == 12 + len(loops(sample))
    assert refused == [{"units", "interventions"}]


@pytest.mark.parametrize("graph", [nx.empty_graph(1, nx.DiGraph), PAIR, "alarm"])
@pytest.mark.parametrize("scaling", SCALINGS)
def test_all_settings_combine_at_once(graph, scaling):
    settings = {each.name: 0.3 for each in DEPARTURES} | {"missing": 0, "interventions": 0}
    settings |= {"factors": 2, "season": 7, "units": 1}
    for n in (2, 50):
        assert np.isfinite(simulate(graph, n, scaling=scaling, **settings).X).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"factors": 0.5}, "factors must be a whole number"),
        ({"season": 0.5}, "period of at least 2 rows"),
        ({"units": 6}, "6 units need two rows each"),
        ({"interventions": 5}, "6 conditions need two rows each"),
        ({"units": 2, "interventions": 1}, "one group for each row"),
    ],
)
def test_impossible_worlds_get_their_reason(settings, message):
    with pytest.raises(NetworkError, match=message):
        simulate("asia", 10, **settings)
