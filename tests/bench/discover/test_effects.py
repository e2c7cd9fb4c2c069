"""Effects along all paths: over time, for each level of a category, and through curves."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from bench.discover import discover
from bench.discover.curves import fit_curves
from bench.discover.draws import interval
from bench.discover.effects import PATH, System

CHAIN = Path(__file__).with_name("inputs") / "lagged_chain.csv"


def run(data, **options):
    return discover(data, algorithm="pairwise", resamples=5, jobs=1, **options)


def pair(table, source, target):
    return table[(table.source == source) & (table.target == target)]


def series(rows, lag, memory=0.7, seed=0):
    """A push of a moves b by 0.5 after `lag` rows, and b keeps `memory` of it in each row."""
    a, noise = np.random.default_rng(seed).laplace(size=(2, rows + 50))
    b = lfilter([1], [1, -memory], 0.5 * np.roll(a, lag) + noise)
    return pd.DataFrame({"a": a[50:], "b": b[50:]})


@pytest.mark.parametrize("seed", range(3))
def test_responses_and_sums_agree_with_inverting_the_unrolled_graph(seed):
    rng, m, steps = np.random.default_rng(seed), 20, 100
    edges = rng.random((3, m, m)) < 0.06
    edges[0] = np.tril(edges[0], -1)
    at = lags, targets, sources = np.nonzero(edges)
    weights = rng.uniform(-0.6, 0.6, len(lags))
    draws, marks = rng.normal(weights, 0.01, (40, len(lags))).T, np.full(len(lags), PATH)
    system = System(np.arange(m), np.ones(m), m, sources, targets, lags, marks, weights, draws)

    def naive(values):
        B = np.zeros(edges.shape)
        B[at] = values
        spread = np.linalg.inv(np.eye(m) - B[0])
        responses = [0 * spread, spread]
        for _ in range(steps):
            responses.append(spread @ (B[1] @ responses[-1] + B[2] @ responses[-2]))
        return np.array(responses[1:])

    every = np.stack([naive(values) for values in (weights, *draws.T)], axis=-1)
    by_lag, sums = system.responses(), system.sums()
    for found, expected in (
        (by_lag, every[by_lag.lags, by_lag.targets, by_lag.sources]),
        (sums, every.sum(axis=0)[sums.targets, sums.sources]),
    ):
        later = (found.sources != found.targets) | (found.lags > 0)
        ours = np.array([found.values, found.low, found.high])
        theirs = np.array([expected[:, 0], *interval(expected[:, 1:])])
        np.testing.assert_allclose(ours[:, later], theirs[:, later], atol=1e-8)
    sizes = abs(every[..., 0])
    sizes[by_lag.lags, by_lag.targets, by_lag.sources] = 0
    assert (sizes <= 0.0101 * abs(every[..., 0]).max(axis=0) + 1e-12).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_interval_of_a_sum_that_needs_a_doubtful_edge_ends_at_exactly_zero(seed):
    """Half of the draws lack the edges from the first part to the second. Both reach a third."""
    rng, m = np.random.default_rng(seed), 12
    part, scales = rng.permutation(m) % 3, 10 ** rng.uniform(-1, 1, m)
    targets, sources = np.nonzero((part[:, None] >= part) & (rng.random((m, m)) < 0.5))
    weights = rng.uniform(0.05, 0.15, len(targets)) * scales[targets] / scales[sources]
    draws = np.outer(weights, rng.normal(1, 0.01, 40))
    draws[(part[sources] == 0) & (part[targets] == 1), ::2] = 0
    lags, marks = np.ones_like(targets), np.full(len(targets), PATH)
    sums = System(np.arange(m), scales, m, sources, targets, lags, marks, weights, draws).sums()
    assert set(sums.low[(part[sums.sources] == 0) & (part[sums.targets] == 1)]) == {0}


def test_a_chain_of_two_lagged_edges_has_an_effect(tmp_path):
    found = discover(CHAIN, tmp_path, jobs=1)
    (row,) = pair(pd.read_csv(tmp_path / "total_effects.csv"), "ads", "orders").itertuples()
    assert (row.lag, row.after, row.unit, row.sure) == (2, 2, "day", found.edges.sure.all())
    assert row.effect == pytest.approx(0.8, abs=0.05)
    assert row.effect_low < 0.8 < row.effect_high
    (whole,) = pair(pd.read_csv(tmp_path / "summed_effects.csv"), "ads", "orders").itertuples()
    assert (whole.effect, whole.lasts) == (pytest.approx(row.effect), 2)


@pytest.mark.parametrize("lag", [0, 1])
def test_a_response_is_followed_until_it_dies_out(lag):
    found = run(series(2000, lag))
    assert any("Only its own past" in note for note in found.notes) == (lag == 0)
    response, (whole,) = pair(found.total_effects, "a", "b"), found.summed_effects.itertuples()
    np.testing.assert_allclose(response.effect, 0.5 * 0.7 ** (response.lag - lag), atol=0.04)
    assert whole.effect_low < 0.5 / 0.3 < whole.effect_high < 2
    assert response.effect.sum() == pytest.approx(whole.effect, rel=0.011)
    assert (whole.sure, whole.lasts) == (True, response.lag.max())


@pytest.mark.parametrize("lag", [0, 1])
def test_a_response_that_does_not_die_out_has_no_sum(lag):
    found = run(series(400, lag, memory=1))
    (whole,) = found.summed_effects.itertuples()
    assert not (whole.dies_out or whole.sure)
    assert np.isnan([whole.effect, whole.effect_low, whole.lasts]).all()
    assert pair(found.total_effects, "a", "b").effect.iloc[-1] > 0.25


@pytest.mark.parametrize("lag", [0, 1])
def test_short_units_shrink_no_weight_and_shorten_no_response(lag):
    rng, parts = np.random.default_rng(0), []
    for unit in range(400):
        part, arm = series(10, lag, seed=unit) + rng.normal(size=2), "xyz"[unit % 3]
        parts.append(part.assign(b=part.b + 4 * (arm == "z"), id=unit, week=range(10), arm=arm))
    found = run(pd.concat(parts, ignore_index=True), lags=1)
    own, sums = pair(found.edges, "b", "b").iloc[0], found.summed_effects
    assert own.weight_low < 0.7 < own.weight_high and own.weight == pytest.approx(0.7, abs=0.03)
    assert pair(sums, "a", "b").effect.item() == pytest.approx(0.5 / 0.3, rel=0.12)
    assert sums.effect[(sums.level == "z") & (sums.target == "b")].item() == pytest.approx(
        4, rel=0.15
    )


@pytest.mark.parametrize(
    ("time", "step"),
    [
        (pd.date_range("2000-01-01", periods=200, freq="QS"), (1, "quarter")),
        (pd.date_range("2000-01-01", periods=200, freq="2MS"), (2, "month")),
        (pd.date_range("2000-01-01", periods=200, freq="min"), (1, "minute")),
        (pd.date_range("2000-01-01", periods=200, freq="B")[::-1], (1, "day")),
        (pd.date_range("2000-01-01", periods=200, freq="15min"), (15, "minute")),
        (pd.date_range("2000-01-01", periods=200, freq="28D"), (4, "week")),
        (np.arange(1820, 2020), (1, "year")),
        (np.arange(200) * 0.5, (0.5, "time unit")),
    ],
)
def test_time_is_in_the_tables_own_unit(time, step):
    assert run(series(200, 1).assign(time=time)).step == step


@pytest.mark.parametrize(
    ("every", "parts", "step"),
    [
        ("QS", "year quarter", (1, "quarter")),
        ("QS", "year quarter month", (1, "quarter")),
        ("ME", "year month day", (1, "month")),
        ("h", "day hour", (1, "hour")),
        ("18h", "month day hour", (18, "hour")),
        ("12h", "date hour", (12, "hour")),
        ("90min", "day hour minute", (90, "minute")),
    ],
)
def test_calendar_columns_give_their_unit(every, parts, step):
    dates = pd.date_range("2000-01-01", periods=200, freq=every)
    table = series(200, 1).assign(**{part: getattr(dates, part) for part in parts.split()})
    assert run(table).step == step


def test_a_name_gives_a_unit_to_numbers_and_not_to_dates():
    for days in np.arange(200), pd.date_range("2000-01-01", periods=200):
        assert run(series(200, 1).assign(day=days)).step == (1, "day")


@pytest.mark.parametrize("algorithm", ["annealed", "pairwise"])
def test_each_level_of_a_category_has_its_difference(algorithm):
    rng = np.random.default_rng(0)
    site, (a, b) = rng.choice(["n", "s", "w"], 900, p=[0.3, 0.4, 0.3]), rng.laplace(size=(2, 900))
    a += 3 * (site == "w")
    table = pd.DataFrame({"site": site, "a": a, "b": b - 2 * a})
    found = discover(table, algorithm=algorithm, resamples=5, jobs=1)
    levels = found.levels.sort_values("level", ignore_index=True)
    assert levels[["level", "baseline"]].to_numpy().tolist() == [["n", "s"], ["w", "s"]]
    assert levels.weight[1] == pytest.approx(a[site == "w"].mean() - a[site == "s"].mean())
    whole = pair(found.total_effects, "site", "b").sort_values("level")
    assert ((whole.effect_low < [0, -6]) & (whole.effect_high > [0, -6])).all()
    assert "(w against s)" in str(found)


def test_a_u_shaped_effect_is_named_and_has_no_single_number():
    x, y, z = np.random.default_rng(0).uniform(-2, 2, (3, 800))
    found = discover(pd.DataFrame({"x": x, "y": x**2 + y / 2, "z": x**2 + y / 2 + z}), jobs=1)
    assert pair(found.edges, "x", "y")["shape"].item() == "falls, then rises"
    assert "varies" in str(found)
    whole = found.total_effects.set_index(["source", "target"])
    assert whole.form.to_dict() == {
        ("x", "y"): "turning",
        ("x", "z"): "turning",
        ("y", "z"): "linear",
    }
    assert list(whole.effect.isna()) == list(~whole.sure) == [True, True, False]


@pytest.mark.parametrize(
    ("curve", "shape"),
    [
        (np.tanh, "rises"),
        (lambda x: -np.maximum(x, 0), "falls"),
        (np.cos, "rises, then falls"),
        (np.sin, "falls, then rises, then falls"),
        (np.zeros_like, "no steady direction"),
    ],
)
def test_a_curves_shape(curve, shape):
    x, noise = np.random.default_rng(0).uniform(-3, 3, (2, 1000))
    assert fit_curves(curve(x) + noise / 5, x[:, None], np.ones(1, bool))[0].shape == shape


def told(weights, probabilities):
    class Told:  # inside, so that its worker need not import this file
        def fit(self, X):
            self.adjacency_matrix_ = np.array(weights, float)
            self.edge_probabilities_ = np.array(probabilities, float)
            return self

    return Told()


def test_paths_that_cancel_give_no_sure_effect():
    a, b, c = np.random.default_rng(1).laplace(size=(3, 1000))
    method = told([[0, 0, 0], [1, 0, 0], [-1, 1.01, 0]], np.tri(3, k=-1))
    found = discover(np.transpose([a, a + b, b + c]), algorithm=method, jobs=1)
    assert list(found.edges.sure) == [True] * 3
    assert list(found.total_effects.sure) == [True, False, True]


def test_a_sure_edges_interval_excludes_zero():
    """The runner-up is a near copy of the cause, and would make the edge needless."""
    a, b, c = np.random.default_rng(1).laplace(size=(3, 400))
    method = told([[0, 0, 0], [1, 0, 0], [0, 0.99, 0]], [[0, 0, 0], [1, 0, 0], [0.5, 0.91, 0]])
    edges = discover(np.transpose([a, a + b / 30, a + b / 30 + c]), algorithm=method, jobs=1).edges
    assert edges.sure.all()
    assert (edges.weight_low > 0).all()
