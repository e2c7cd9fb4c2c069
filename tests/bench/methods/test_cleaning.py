"""Cleaning steps, alone and as the parameter `clean` of any method."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from bench.algorithms import Cleaner
from bench.discover import discover
from bench.methods.method import resolve_method
from bench.networks import simulate

CHAIN = np.random.default_rng(0).uniform(-1, 1, (300, 3)).cumsum(axis=1)
STEPS = ["standardise", "normal_scores", "winsorise", "blank_outliers", "impute"]


def test_normal_scores_share_ties_and_skip_gaps():
    scores = Cleaner("normal_scores").fit_transform([[9], [np.nan], [1], [1], [500]])
    np.testing.assert_allclose(scores.ravel(), norm.ppf([0.6, np.nan, 0.3, 0.3, 0.8]))


def test_only_outliers_are_touched_and_a_rare_value_is_none():
    X = np.column_stack([CHAIN, np.arange(300) < 5])
    X[7, 1] = 1000
    assert np.argwhere(Cleaner("winsorise").fit_transform(X) != X).tolist() == [[7, 1]]
    assert np.argwhere(Cleaner("blank_outliers").fit_transform(X) != X).tolist() == [[7, 1]]


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_imputing_beats_the_mean_in_any_units(unit):
    X = CHAIN * unit
    X[:60, 1] = np.nan
    filled, means = (Cleaner(s).fit_transform(X, allow_nan=False) / unit for s in ("impute", []))
    np.testing.assert_allclose(filled[60:], CHAIN[60:])
    assert np.sum((filled - CHAIN) ** 2) < np.sum((means - CHAIN) ** 2) / 2


@pytest.mark.parametrize("step", STEPS)
def test_a_step_leaves_its_input_alone_and_knows_whether_it_keeps_the_units(step):
    table = pd.DataFrame(100 * CHAIN, columns=[*"abc"]).mask(np.eye(300, 3, dtype=bool))
    before, cleaner = table.copy(), Cleaner(step)
    cleaned = cleaner.fit_transform(table)
    assert table.equals(before) and [*cleaned] == [*"abc"]
    assert cleaner.keeps_units == np.allclose(cleaned.std(), table.std(), rtol=0.1)


def test_a_grid_of_steps_gives_fits_of_their_own_and_no_weights_in_other_units(project):
    grid = {"grid": {"clean": [None, "winsorise", "normal_scores"]}}
    scores = project.sweep(
        algorithms=["pairwise", "mine.py:by_variance"],
        methods={"pairwise": grid, "by_variance": grid},
        sample_sizes=[300],
        data={"outliers": 0.01},
    )
    means = scores.groupby("algorithm")[["f1", "weight_error"]].mean()
    for name in "pairwise", "by_variance":
        plain, clipped, ranked = (means.loc[f"{name}[clean={s}]"] for s in grid["grid"]["clean"])
        assert 0 < clipped["weight_error"] != plain["weight_error"]
        assert np.isnan(ranked["weight_error"]) and ranked["f1"] > 0


def test_the_step_sees_the_missing_cells_before_a_program_gets_the_table(project):
    project.write("copy.py", "import shutil, sys; shutil.copy(sys.argv[1], 'seen.csv')\n")
    command = [sys.executable, "-P", "copy.py", "{data}", "{graph}"]
    project.sweep(
        algorithms=["own"],
        methods={"own": {"command": command, "params": {"clean": "impute"}}},
        data={"missing": 0.2},
        repetitions=1,
    )
    assert (pd.read_csv("seen.csv").nunique() == 50).all()  # means would repeat


def test_a_method_with_a_parameter_of_that_name_gets_it(project):
    project.write("own.py", "import mine\ndef f(X, clean):\n    return mine.by_variance(X, clean)")
    scores = project.sweep(algorithms=["own.py:f"], methods={"f": {"params": {"clean": 99}}})
    assert scores["edges"].tolist() == [0, 0]


def test_an_unknown_step_is_refused_before_any_fit(project):
    with pytest.raises(ValueError, match=r"by_variance.*among standardise, .* not 'ranks'"):
        project.sweep(methods={"by_variance": {"params": {"clean": "ranks"}}})
    assert not project.calls()


def test_a_series_keeps_its_lags():
    sample = simulate("cancer", 1000, lagged=1)
    method = resolve_method("pairwise", overrides={"clean": "winsorise"})
    found = method.estimate(sample.X, 0).graph
    np.testing.assert_array_equal(found.summary(), sample.truth.summary())
    assert found.lags == sample.truth.lags


def test_discover_gives_weights_in_the_tables_units():
    table = pd.DataFrame(CHAIN * [1, 100, 100], columns=[*"abc"])
    found = discover(table, algorithm="pairwise", params={"clean": "standardise"})
    assert found.weights[1, 0] == pytest.approx(100, rel=0.1)
