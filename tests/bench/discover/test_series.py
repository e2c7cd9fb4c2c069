"""Time series, sorted tables and categories: all that a method is only conditioned on."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from bench.algorithms import InContext, Knowledge, PairwiseLiNGAM, time_order
from bench.cli import main
from bench.discover import discover
from bench.networks import load, simulate

LAGGED = Path(__file__).with_name("inputs") / "lagged_series.csv"
both_routes = pytest.mark.parametrize("algorithm", ["annealed", "pairwise"])


def run(data, algorithm="pairwise", **options):
    return discover(data, algorithm=algorithm, resamples=5, jobs=1, **options)


def arrows(found):
    return set(found.edges[["source", "target", "lag"]].itertuples(index=False, name=None))


def is_series(frame):
    return time_order(frame, None, None) is not None


def noise(rows=500, seed=0):
    values = np.random.default_rng(seed).laplace(size=(rows, 3))
    return pd.DataFrame(values, columns=list("abc"))


@both_routes
def test_earlier_rows_become_causes(algorithm):
    found = run(LAGGED, algorithm)
    assert arrows(found) == {("ads", "sales", 1), ("ads", "ads", 1), ("sales", "sales", 1)}
    assert found.edges.sure.all()
    assert "time series" in found.summary[0]


@both_routes
def test_effects_within_a_row_and_at_two_lags(algorithm):
    frame = noise(1000)
    frame.b += 0.8 * frame.a.shift(2, fill_value=0)
    frame.c += 0.7 * frame.b - 0.5 * frame.a.shift(1, fill_value=0)
    found = run(frame, algorithm)
    assert arrows(found) == {("a", "b", 2), ("b", "c", 0), ("a", "c", 1)}
    effects = found.total_effects.set_index(["source", "target", "lag"])
    assert effects.effect["a", "c", 2] == pytest.approx(0.56, abs=0.08)
    assert (effects.effect_low < effects.effect).all()
    assert (effects.effect < effects.effect_high).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("drift", [0, 0.3])
def test_independent_random_walks_get_no_edges_between_them(seed, drift):
    found = run((noise(300, seed) + drift).cumsum(), "annealed")
    assert arrows(found) == {(name, name, 1) for name in "abc"}


def test_a_memory_in_the_noise_leaves_the_graph_within_a_row():
    frame = noise(300).ewm(alpha=0.1).mean()[50:]
    frame.b += frame.a
    frame.loc[::25, "c"] = np.nan
    found = run(frame, "annealed")
    assert arrows(found) == {("a", "b", 0), *((name, name, 1) for name in "abc")}


def test_a_series_that_swings_from_row_to_row_is_one():
    frame = noise(200)
    assert is_series(frame.assign(a=lfilter([1], [1, 0.95], frame.a)))


def test_newest_first_gives_the_same_edges():
    frame = pd.read_csv(LAGGED).set_axis(pd.date_range("2020-01-01", periods=500))
    assert run(frame[::-1]).edges.equals(run(frame).edges)


@pytest.mark.parametrize("days", [pd.date_range("2020-01-01", periods=100), range(100)])
def test_a_panel_in_long_form_is_followed_unit_by_unit(days):
    frame = pd.read_csv(LAGGED).assign(day=np.tile(days, 5), shop=np.repeat(list("pqrst"), 100))
    assert arrows(run(frame.sort_values(["day", "shop"]))) == arrows(run(LAGGED))


def test_a_shared_trend_is_no_link():
    frame = noise(200) + np.arange(200)[:, None] / 20
    assert run(frame.assign(day=range(200))).edges.empty
    undated = run(frame)
    assert "Independent rows" in undated.edges.failed_checks[0]
    assert not undated.edges.sure.any()


def test_lags_can_be_set(tmp_path, capsys):
    found = run(LAGGED, lags=0)
    assert found.lags == 0
    assert not found.edges.sure.any()
    assert run(noise(), lags=2).lags == 2
    command = ["discover", str(LAGGED), "--algorithm", "s2", "--out", str(tmp_path), "--lags"]
    assert main([*command, "2", "--resamples", "2"]) == 0
    assert "ads -> sales  (lag 1)" in capsys.readouterr().out
    assert list(pd.read_csv(tmp_path / "edges.csv").lag) == [1, 1, 1]
    assert main([*command, "499"]) == 2
    assert "leaves too few rows" in capsys.readouterr().err


def test_a_column_that_its_past_determines_is_fitted():
    found = run(noise().cumsum().assign(steady=np.arange(500) / 7), "annealed")
    assert {(name, name, 1) for name in "abc"} <= arrows(found)


def test_a_table_that_holds_its_own_lagged_copy_is_fitted():
    frame = pd.read_csv(LAGGED).assign(before=lambda frame: frame.ads.shift())[1:]
    assert ("before", "sales", 0) in arrows(run(frame, "annealed"))


@pytest.mark.parametrize(
    "flaw", [{}, {"binary": 0.5}, {"ratings": 0.5}, {"curved": 0.5}, {"missing": 0.1}], ids=str
)
@pytest.mark.parametrize("rows", [60, 1500])
def test_sorted_rows_are_no_series(flaw, rows):
    frame = pd.DataFrame(simulate(load("er-8-2", 1), rows, 1, **flaw).X)
    frame["group"] = pd.cut(frame[0].rank(method="first"), 3, labels=list("pqr"), ordered=False)
    for keys in [[], *([k] for k in frame), ["group", 3]]:
        assert not is_series(frame.sort_values(keys)), keys


@both_routes
def test_sorting_changes_no_edge(algorithm):
    frame = pd.DataFrame(simulate(load("er-8-2", 2), 500, 2).X)
    found = run(frame.sort_values(3), algorithm)
    assert arrows(found) == arrows(run(frame, algorithm))
    assert not any(check.findings for check in found.checks)


def entered(kind):
    """Separate samples in which a → b → c, in the order in which someone would enter them."""
    frame, rows = noise(600), np.arange(600)
    if kind == "settings":
        frame.a = frame.a.to_numpy()[rows // 3]
    else:
        frame = frame.iloc[np.lexsort((frame.a, rows // 5))]
    return frame.cumsum(axis=1).reset_index(drop=True)


@pytest.mark.parametrize("kind", ["settings", "sorted in batches"])
def test_rows_entered_in_runs_give_the_graph_of_shuffled_rows(kind):
    frame = entered(kind)
    found = run(frame, "annealed")
    assert arrows(found) == arrows(run(frame.sample(frac=1, random_state=0), "annealed"))
    assert arrows(found) == {("a", "b", 0), ("b", "c", 0)}
    assert "read as separate samples" in " ".join(found.notes)
    assert run(frame.set_axis(pd.date_range("2020-01-01", periods=600))).lags


def test_a_counter_a_rating_or_a_skewed_noise_leaves_a_series_one():
    frame = noise().ewm(alpha=0.1).mean()
    assert is_series(frame.assign(b=np.arange(500) % 12 + 1))
    assert is_series(frame.assign(b=pd.qcut(frame.b, 3, labels=False)))
    assert is_series(np.exp(noise()).ewm(alpha=0.1).mean())


@both_routes
def test_no_lag_is_sure_where_the_rows_read_the_same_backwards(algorithm):
    frame = noise().ewm(alpha=0.2).mean().cumsum(axis=1)
    found = run(frame, algorithm)
    lagged = found.edges[found.edges.lag > 0]
    assert set(lagged.direction) == {"uncertain"}
    assert not lagged.sure.any()
    assert lagged.direction_confidence.isna().all()
    assert f"set lags to {found.lags}" in " ".join(found.notes)
    assert run(frame, algorithm, lags=found.lags).edges.query("lag > 0").sure.any()


def test_a_faint_likeness_makes_a_series_only_with_dates_or_a_lead():
    frame = noise(2000)
    faint = frame.assign(a=lfilter([1], [1, -0.2], frame.a))
    assert not is_series(faint)
    assert run(faint.set_axis(pd.date_range("2020-01-01", periods=2000))).lags
    assert is_series(frame.assign(b=frame.b + 0.2 * frame.a.shift(fill_value=0)))


def test_a_series_is_resampled_in_blocks():
    def successive(frame):
        rows = next(InContext(PairwiseLiNGAM()).fit(frame).fit_.resamples(1, seed=0))
        return np.mean(np.diff(rows) == 1)

    assert successive(noise().cumsum()) > 0.8
    assert successive(noise()) < 0.02


@pytest.fixture
def sites():
    frame = noise(600).assign(site=np.repeat(["north", "south", "west"], 200))
    frame[["a", "b"]] += frame.site.map({"north": 0, "south": 3, "west": -2}).to_numpy()[:, None]
    frame.c += frame.b
    return frame


@both_routes
def test_a_category_confounds_nothing_and_its_edges_are_assumed(sites, algorithm):
    found = run(sites, algorithm)
    edges = found.edges.set_index(["source", "target"])
    assert edges.direction.to_dict() == {
        ("site", "a"): "assumed",
        ("site", "b"): "assumed",
        ("b", "c"): "directed",
    }
    assert list(edges.index[edges.sure]) == [("b", "c")]


@both_routes
def test_knowledge_reaches_categories_and_lags(sites, algorithm):
    known = Knowledge(exogenous=["s*"], required=[("site", "c")], forbidden=[("site", "a")])
    edges = run(sites, algorithm, knowledge=known).edges
    from_site = edges[edges.source == "site"]
    assert set(from_site.target) == {"b", "c"}
    assert "assumed" not in set(from_site.direction)
    found = run(LAGGED, algorithm, knowledge=Knowledge(sinks=["ads"]))
    assert ("ads", "sales", 1) not in arrows(found)
    assert ("ads", "ads", 1) in arrows(found)


def test_scores_take_an_edge_at_any_lag_and_pass_over_an_unnamed_category(sites, tmp_path):
    (tmp_path / "ads.csv").write_text("source,target\nads,sales\n")
    (tmp_path / "sites.csv").write_text("source,target\nb,c\n")
    for data, truth in (LAGGED, "ads.csv"), (sites, "sites.csv"):
        found = run(data, truth=tmp_path / truth)
        assert found.scores["f1"] == 1
        assert sorted(found.edges.verdict) == ["", "", "right"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("season", set()),
        ("quarters", set()),
        ("replicates", {("feed", "gain", 1)}),
        ("hourly", {("temp", "smog", 1)}),
        ("sawtooth", {("ads", "sales", 1)}),
    ],
)
def test_series_as_people_save_them(name, expected):
    found = run(LAGGED.with_name(f"{name}.csv"), "annealed")
    assert found.lags
    between = found.edges.query("source != target").set_index(["source", "target", "lag"])
    assert set(between.index[between.sure]) == expected
    assert expected or between.empty


def test_households_are_no_series():
    assert not run(LAGGED.with_name("couples.csv"), "annealed").lags
    homes = np.cumsum(np.random.default_rng(1).random(1000) < 0.35)
    assert not is_series(noise(1000) + noise(1000, 1).to_numpy()[homes])


def test_wild_cells_leave_a_series_one():
    frame = noise().ewm(alpha=0.1).mean()
    assert is_series(frame.mask(np.random.default_rng(1).random(frame.shape) < 0.02, 30))


def test_short_units_make_no_weak_lag_sure():
    frame = noise(2000) + np.repeat(noise(400, 1).to_numpy(), 5, axis=0)
    frame.b += frame.a.shift(fill_value=0)
    found = run(frame.assign(day=np.tile(range(5), 400), who=np.repeat(range(400), 5)), "annealed")
    assert ("a", "a", 1) in arrows(found)
    assert found.edges[found.edges.sure][["source", "target"]].to_numpy().tolist() == [["a", "b"]]
