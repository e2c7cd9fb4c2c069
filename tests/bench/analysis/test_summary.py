import traceback
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats

from bench.analysis import summarise
from bench.analysis.scores import message, own_score, score_table
from bench.errors import InputError
from bench.store.records import Fit, MethodInfo

from .synthetic import sweep


def scores_of(quality, **settings):
    small = {"methods": [MethodInfo("a", "A")], "networks": ["x"], "sizes": [50], "repetitions": 8}
    return score_table(sweep(quality, **small | settings))


def test_rows_do_not_depend_on_the_order_in_which_fits_finished():
    results = sweep(lambda *_: 0.7, networks=["x", "a"], repetitions=2)
    assert_frame_equal(score_table(results), score_table(replace(results, fits=results.fits[::-1])))


def test_one_setting_has_students_interval():
    scores = scores_of(lambda *_: 0.6)
    expected = stats.ttest_1samp(scores["f1"], 0).confidence_interval()
    assert summarise(scores).loc[0, ["f1_low", "f1_high"]].tolist() == pytest.approx(expected)


def test_pooled_settings_weigh_the_same_and_have_welchs_interval():
    qualities = {"x": [0.3] * 8, "y": [0.8] * 4 + [None] * 4}
    scores = scores_of(lambda _, key: qualities[key.network][key.repetition], networks=["x", "y"])
    x, y = (rows["f1"] for _, rows in scores.groupby("network"))
    expected = stats.ttest_ind(x / 2, -y / 2, equal_var=False).confidence_interval()
    row = summarise(scores, ["n"]).iloc[0]
    assert [row["f1_low"], row["f1_high"]] == pytest.approx(expected)
    assert [row["settings"], row["fits"]] == [2, 12]


def test_failing_cannot_improve_a_mean():
    scores = scores_of(lambda _, key: {0: "error", 1: "timeout"}.get(key.repetition, 1.0))
    scores["seconds"] = [0, 15, 1, 1, 1, 1, 1, 1]
    assert scores["error"].tolist()[1:3] == ["ValueError: n <= p", ""]
    row = summarise(scores).iloc[0]
    assert row[["fits", "failed", "f1", "seconds", "f1_high"]].tolist() == [8, 2, 0.75, 3, 1]
    assert row[["shd", "sid", "weight_error"]].isna().all()


def test_one_repetition_has_no_interval():
    row = summarise(scores_of(lambda *_: 1.0, repetitions=1, sizes=[50, 100]), ["data"]).iloc[0]
    assert row["f1"] == 1
    assert np.isnan(row["f1_low"])


def test_a_method_is_left_out_where_it_does_not_apply():
    scores = scores_of(lambda _, key: "inapplicable" if key.n == 50 else 1.0, sizes=[50, 100])
    assert scores.loc[scores["n"] == 50, ["f1", "seconds"]].isna().all(axis=None)
    row = summarise(scores, ["data"]).iloc[0]
    assert row[["f1", "fits", "failed", "inapplicable", "settings"]].tolist() == [1, 8, 0, 8, 1]


def test_an_undefined_distance_leaves_a_mean_with_its_count():
    scores = scores_of(lambda *_: 1.0).assign(aid=[np.nan, 1, 2, 3, 4, 5, 6, 7])
    assert summarise(scores).loc[0, ["aid", "aid_fits", "fits"]].tolist() == [4, 7, 8]


def test_a_users_metric_joins_the_scores_and_their_summary():
    def deficit(truth, estimate):
        gap = np.count_nonzero(estimate) - np.count_nonzero(truth) - 20
        truth[:] = 0  # must not reach any other score
        return gap

    results = sweep(lambda *_: 0.6, networks=["x"], sizes=[50])
    scores = score_table(results, metric=deficit)
    assert_frame_equal(scores.drop(columns="deficit"), score_table(results))
    assert scores["deficit"].equals(scores["edges"] - scores["true_edges"] - 20)
    assert (summarise(scores)["deficit_low"] < -15).all()


@pytest.mark.parametrize(
    ("metric", "complaint"),
    [
        (lambda *_: 1 / 0, "For a on x .* raised ZeroDivisionError"),
        (lambda *_: "good", "returned 'good'"),
        (lambda *_: np.inf, "returned inf"),
        (type("f1", (), {}), "already have a column 'f1'"),
    ],
)
def test_a_bad_metric_gets_one_message(metric, complaint):
    with pytest.raises(InputError, match=complaint):
        score_table(sweep(lambda *_: 1.0, [MethodInfo("a", "A")], ["x"], [50]), metric=metric)


@pytest.mark.parametrize(
    ("metric", "sign"),
    [
        (lambda truth, estimate: np.abs(truth - estimate).max(), -1),
        (lambda truth, estimate: np.mean(truth == estimate), 1),
        (lambda _, estimate: estimate.sum(), 0),
    ],
)
def test_a_users_metric_is_best_where_the_truth_lies(metric, sign):
    assert own_score(metric, sweep(lambda *_: 0.8, networks=["x"])).sign == sign


def test_the_message_is_the_last_exceptions_whole_text():
    try:
        try:
            raise KeyError("inner")
        except KeyError as error:
            raise ValueError("NaN in X.\n  Impute it.") from error
    except ValueError:
        text = traceback.format_exc()
    for kept in text, text[text.rindex("Traceback") + 5 :]:  # a long one loses its start
        fit = Fit(None, "a", "error", 0, error=kept)
        assert message(fit) == "ValueError: NaN in X.\n  Impute it."


def test_scoring_without_effects_leaves_gadjid_alone(monkeypatch):
    results = sweep(lambda *_: 0.8, networks=["x"], sizes=[50])
    expected = score_table(results).assign(sid=np.nan, aid=np.nan)
    monkeypatch.setattr("bench.analysis.graph_scores.gadjid", None)
    assert_frame_equal(score_table(results, effects=False), expected)


def test_a_median_has_an_interval_of_order_statistics_and_counts_failures():
    shd = [1, 2, 3, 4, 5, 6, 7, 8, 9, 1000]
    about = {"network": "x", "data": "paper", "n": 50, "algorithm": "a", "status": "ok", "f1": 0}
    scores = pd.DataFrame({**about, "repetition": range(10), "shd": shd})

    def median(rows):
        row = summarise(rows, metrics=["shd"], median=True).iloc[0]
        return row[["shd", "shd_low", "shd_high"]].astype(float).fillna(-1).tolist()

    assert median(scores) == [5.5, 2, 9]
    assert median(scores[:5]) == [3, -1, -1]
    scores.loc[9, ["status", "shd"]] = "timeout", None
    assert median(scores) == [-1, -1, -1]
