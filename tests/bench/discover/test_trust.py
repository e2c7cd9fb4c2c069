"""What a result says about itself: sure edges, intervals, and what the model did."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bench.discover import discover
from bench.discover.draws import interval
from bench.networks import load, simulate

INPUTS = Path(__file__).with_name("inputs")


@pytest.fixture
def chain():
    noise = np.random.default_rng(0).laplace(size=(2000, 4))
    return pd.DataFrame(10 + noise.cumsum(axis=1), columns=list("abcd"))


def test_a_failed_check_unsettles_its_own_edge_and_the_effects_through_it(chain):
    chain.d += 0.06 * (chain.c - 10) ** 2
    found = discover(chain, algorithm="pairwise", resamples=20, jobs=1)
    edges = found.edges.set_index("target")
    assert edges.sure.to_dict() == {"b": True, "c": True, "d": False}
    assert edges.direction["d"] == "uncertain"
    failed = [check.title for check in found.checks if check.findings]
    assert "Residuals independent of their parents" in edges.failed_checks["d"]
    assert all(title in found.summary[-1] for title in failed)
    total = found.total_effects
    assert list(total.sure) == list(total.target != "d") == list(total.effect_low > 0)
    assert found.summary[1:3] == [
        "Well supported, in both link and direction (2 of 3): a → b, b → c.",
        "Clearly linked, but in which direction is not settled (1 of 3): c – d.",
    ]
    assert "What to do: Plot each pair" in str(found)


def test_intervals_cover_the_true_weights_and_effects():
    held = {"weight": [], "effect": []}
    for seed in range(20):
        X, weights, _ = simulate(load("er-10-2", seed), 100, seed)
        found = discover(X, jobs=1)
        total = np.linalg.inv(np.eye(10) - weights)
        for kind, rows, true in (
            ("weight", found.edges, weights),
            ("effect", found.total_effects, total),
        ):
            values = true[rows.target.astype(int), rows.source.astype(int)].round(12)
            held[kind] += list((rows[f"{kind}_low"] <= values) & (values <= rows[f"{kind}_high"]))
    assert 0.9 < np.mean(held["weight"]) < 0.99
    assert 0.9 < np.mean(held["effect"]) < 0.99


def test_without_confidence_nothing_is_sure(chain):
    found = discover(chain, algorithm="pairwise", resamples=0)
    assert not found.edges.sure.any()
    assert found.edges.weight_low.isna().all()
    assert "No confidence was measured" in found.summary[1]


def test_a_method_that_needs_complete_rows_says_what_it_dropped(chain):
    chain.loc[:9, "b"] = np.nan
    found = discover(chain, algorithm="pairwise", resamples=0)
    assert "10 of 2,000 rows were dropped" in " ".join(found.notes)
    chain.loc[10:, "a"] = np.nan
    with pytest.raises(ValueError, match=r"0 are complete\. Use Annealed"):
        discover(chain, algorithm="pairwise")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("correlation_matrix", "is a correlation or covariance matrix"),
    ],
)
def test_tables_that_are_no_samples_are_refused(name, message):
    with pytest.raises(ValueError, match=message):
        discover(INPUTS / f"{name}.csv")


def test_a_reference_graph_may_have_a_filled_diagonal(chain):
    table = chain.iloc[:, :3].set_axis(["X1", "X2", "X3"], axis=1)
    found = discover(table, algorithm="s2", resamples=0, truth=INPUTS / "self_loop_diagonal.csv")
    assert list(found.edges.verdict) == ["right", "right"]
    assert "diagonal" in " ".join(found.notes)


def test_a_binary_outcome_is_no_sure_cause():
    edges = discover(INPUTS / "binary_outcome.csv", jobs=1).edges
    assert len(edges) == 1
    assert edges.source[0] == "age" or edges.direction[0] == "uncertain"


@pytest.mark.parametrize("name", ["binary_pair_no_edge", "hidden_cause"])
def test_a_clear_link_whose_direction_the_data_cannot_show(name):
    edges = discover(INPUTS / f"{name}.csv", jobs=1).edges
    assert edges.link_confidence.item() > 0.9
    assert not edges.sure.item()


def test_what_the_model_mended_is_shown_and_fails_no_check(chain, tmp_path):
    table = chain.assign(d=abs(chain.c - 10) + chain.d - chain.c, a=np.exp(chain.a / 2))
    table.loc[[3, 50, 70], "b"] = 775, 776, 777
    table.loc[[4, 51, 71], "c"] = 777
    table.loc[10:30, "c"] = np.nan
    table.to_csv(tmp_path / "t.csv", index=False)
    found = discover(tmp_path / "t.csv", tmp_path / "out", jobs=1)
    assert dict(zip(found.edges.source + found.edges.target, found.edges.form, strict=True)) == {
        "ab": "linear",
        "bc": "linear",
        "cd": "curved",
    }
    assert found.edges.sure.all()
    cells = pd.read_csv(tmp_path / "out/set_aside.csv").query("column == 'b'")
    assert cells.to_numpy().tolist() == [[5, "b", 775], [52, "b", 776], [72, "b", 777]]
    notes = " ".join(found.notes)
    assert "'c' (777 = missing in 3 cells)" in notes
    assert "'a' as log(" in notes


def test_a_censored_column_fails_no_check(chain):
    found = discover(chain.assign(d=chain.d.clip(upper=11.5)), jobs=1)
    assert "censored above 11.5" in " ".join(found.notes)
    assert list(found.edges.sure) == [True] * 3
    assert {check.verdict for check in found.checks} == {"passed"}


@pytest.mark.parametrize("seed", [5, 17])
def test_what_a_fitted_curve_misses_fails_no_check(seed):
    found = discover(simulate(load("er-10-2", seed), 1000, seed, curved=0.5).X, jobs=1)
    assert "curved" in set(found.edges.form)
    assert not any(check.findings for check in found.checks)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("absent", "reaches_zero"), [(0, False), (16, False), (24, True)])
def test_an_interval_reaches_zero_if_over_a_twentieth_of_the_draws_do(sign, absent, reaches_zero):
    draws = sign * np.random.default_rng(0).normal(1, 0.05, 400) * (np.arange(400) >= absent)
    low, high = interval(draws[None])[:, 0]
    assert (low <= 0 <= high) == reaches_zero
    assert np.mean((low <= draws) & (draws <= high)) >= 0.95


def test_a_function_is_a_method_and_other_objects_get_one_message(chain):
    def first_causes_second(X, weight=1.0):
        return np.pad([[0, 0], [weight, 0]], (0, X.shape[1] - 2))

    found = discover(chain, algorithm=first_causes_second, params={"weight": 3}, resamples=0)
    assert found.edges[["source", "target", "weight"]].to_numpy().tolist() == [["a", "b", 3]]
    with pytest.raises(ValueError, match="by its name"):
        discover(chain, algorithm=3)


def test_an_unconverged_search_and_a_limit_are_reported():
    X = simulate(load("er-30-6"), 40, 0).X
    found = discover(X, params={"max_sweeps": 20, "max_parents": 1}, jobs=1)
    assert "did not converge" in " ".join(found.summary)
    assert "as many parents as the limit" in " ".join(found.summary)
