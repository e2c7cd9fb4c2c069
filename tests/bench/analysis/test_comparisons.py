import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bench.analysis import compare_methods, error_ratios, shared_scores, summarise
from bench.analysis.comparisons import rank_methods
from bench.analysis.graph_scores import SCORES
from bench.analysis.paired import holm, interval_text, paired_test, ratio_interval
from bench.analysis.scores import score_table
from bench.errors import InputError
from bench.store.records import MethodInfo

from .synthetic import sweep


@pytest.fixture(scope="module")
def scores():
    def quality(method, key):
        if method == "slow" and (key.repetition > 2 or key.network == "big"):
            return None
        return (
            "error" if (method, key.repetition) == ("poor", 0) else {"poor": 0.2}.get(method, 0.8)
        )

    methods = [MethodInfo("told", "", told="order"), MethodInfo("slow", ""), MethodInfo("poor", "")]
    return score_table(sweep(quality, methods, ["small", "big"], [50, 100], repetitions=5))


def test_paired_test_is_scipys():
    a, b = np.random.default_rng(0).random((2, 9))
    theirs = stats.ttest_rel(a, b)
    expected = 9, np.mean(a - b), *theirs.confidence_interval(), theirs.pvalue
    assert paired_test(np.append(a - b, np.nan)) == pytest.approx(expected)


def test_equal_differences_are_no_certainty():
    assert [paired_test(np.array(d)).p for d in ([0.1, 0.1], [0.0] * 9, [0.3], [0.1] * 6)] == [
        0.5,
        1,
        1,
        1 / 32,
    ]


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


def test_pairs_rest_on_the_data_sets_that_both_were_given(scores):
    table = compare_methods(scores)
    rows = table[table["n"] == "all"].set_index(["first", "second"])
    shared = scores.query("network == 'small' and repetition < 3").groupby("algorithm")["f1"].mean()
    row = rows.loc["slow", "poor"]
    assert row["difference"] == pytest.approx(shared["slow"] - shared["poor"])
    assert row[["data_sets", "first_failed", "second_failed"]].tolist() == [6, 0, 2]
    assert row["rests_on"] == "small at n = 50, 100, repetitions 0-2"
    assert rows.loc["told", "poor"][["data_sets", "rests_on", "first_told"]].tolist() == [
        20,
        "all",
        "order",
    ]
    assert rows["p_holm"].tolist() == pytest.approx(holm(rows["p"]))


def test_ranks_use_shared_data_sets_and_nemenyis_difference(scores):
    ranking = rank_methods(scores)
    assert list(ranking.ranks.items())[-1] == ("poor", 3)
    assert ranking.data_sets == 6
    q = stats.studentized_range.ppf(0.95, 3, np.inf) / 2**0.5
    assert ranking.critical_difference == pytest.approx(q * (3 * 4 / (6 * 6)) ** 0.5, rel=1e-4)
    assert rank_methods(scores[scores["algorithm"] == "poor"]) is None


def run_of(qualities, **settings):
    methods = [MethodInfo(name, name) for name in qualities]
    quality = lambda method, key: qualities[method](key)  # noqa: E731
    return score_table(sweep(quality, methods, **{"networks": ["x"], "sizes": [50]} | settings))


def test_only_the_very_same_data_sets_are_paired():
    first, same, other = (
        run_of({name: lambda _: 0.5}, seed=seed, repetitions=1)
        for name, seed in [("a", 0), ("b", 0), ("c", 1)]
    )
    table = compare_methods(pd.concat([first, same, other])).query("n == 'all'")
    assert table["data_sets"].tolist() == [1, 0, 0]
    assert table["p"].isna().tolist() == [False, True, True]


def test_a_repeated_row_counts_once_and_another_seeds_counts_too():
    one, two = (run_of({"a": lambda _: 0.5, "b": lambda _: 0.7}, seed=seed) for seed in (0, 1))
    for analyse, count in (summarise, "fits"), (compare_methods, "data_sets"):
        pd.testing.assert_frame_equal(analyse(pd.concat([one, one])), analyse(one))
        assert set(analyse(pd.concat([one, two]))[count]) == {8}
        with pytest.raises(InputError, match="'a' has two different scores on x"):
            analyse(pd.concat([one, one.assign(f1=0.01)]))


@pytest.mark.parametrize("lacking", [[], ["data_set", "subsample", "params", "cpdag_f1"]])
def test_subsamples_of_a_table_get_no_test(lacking):
    scores = run_of({"a": lambda _: 0.9, "b": lambda _: 0.2}, models=["real"]).drop(columns=lacking)
    table, summary = compare_methods(scores), summarise(scores)
    assert (table["difference"] > 0.3).all() and summary["f1"].notna().all()
    assert table[["low", "high", "p", "p_holm"]].isna().all(axis=None)
    assert summary[["f1_low", "f1_high"]].isna().all(axis=None)
    assert np.isnan(rank_methods(scores).critical_difference)


def test_crashing_wins_no_test_and_no_rank_by_a_distance():
    scores = run_of({"a": lambda key: "error" if key.repetition else 1.0, "b": lambda _: 0.2})
    row = compare_methods(scores, "shd").iloc[0]
    assert np.isnan(row["difference"]) and row["first_failed"] == 3
    assert rank_methods(scores, "shd", -1).ranks == {"b": 1.25, "a": 1.75}


def test_shared_scores_leave_out_where_a_method_does_not_apply():
    picky = {"a": lambda key: "inapplicable" if key.n == 50 else 0.5, "b": lambda _: 0.5}
    scores = run_of(picky, sizes=[50, 100])
    assert set(shared_scores(scores)["n"]) == {100}
    assert len(shared_scores(scores, ["n"])) == 12


def test_the_error_ratio_is_against_the_best_rival_on_shared_data_sets():
    scores = run_of(
        dict.fromkeys(["ours", "weak", "slow", "control"], lambda _: 0.5), repetitions=2
    )
    scores["f1"] = [0.9, 0.5, 0.8, 1.0, 0.5, 0.5, np.nan, 1.0]
    scores.loc[scores["algorithm"] == "control", "told"] = "order"
    (row,) = error_ratios(scores.dropna(subset="f1"), "ours").to_dict("records")
    assert (row["rival"], row["data_sets"], row["error_ratio"]) == ("weak", 2, pytest.approx(0.6))


def test_a_ratios_interval_ends_where_the_paired_test_turns():
    above, below = np.random.default_rng(0).uniform(0.1, [[0.3], [0.6]], (2, 10))
    low, high = ratio_interval(above, below)
    assert low < above.mean() / below.mean() < high
    for end in low, high:
        assert stats.ttest_rel(above, end * below).pvalue == pytest.approx(0.05)


def test_a_rival_whose_error_could_be_nothing_leaves_the_ratio_no_upper_end():
    above, below = np.array([0.2, 0.21, 0.22, 0.2]), np.array([0, 0, 0, 0.1])
    low, high = ratio_interval(above, below)
    assert high == np.inf
    assert stats.ttest_rel(above, low * below).pvalue == pytest.approx(0.05)
    assert ratio_interval(below, above)[0] == 0
    assert np.isnan(ratio_interval(above, 0 * below)).all()


@pytest.mark.parametrize("model", ["paper", "real"])
def test_each_error_ratio_has_its_own_interval_unless_it_is_of_subsamples(model):
    qualities = {"ours": lambda key: 0.3 + key.n / 200, "rival": lambda _: 0.5}
    scores = run_of(qualities, sizes=[50, 100], models=[model], repetitions=8)
    for row in error_ratios(scores, "ours").itertuples():
        errors = 1 - scores[scores["n"] == row.n]["f1"].to_numpy().reshape(-1, 2).T
        expected = ratio_interval(*errors) if model == "paper" else (np.nan, np.nan)
        assert (row.low, row.high) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("mean", "low", "high", "metric", "text"),
    [
        (0.5, 0.4, 0.6, "f1", "±0.10"),
        (0.94, 0.5, 1, "f1", "[0.50, 1.00]"),
        (0.996, 0.99, 1, "f1", "[0.99, 1.00]"),
        (0.999, 0.997, 1, "f1", "±0.00"),
        (2, 0, 7, "shd", "[0.00, 7.00]"),
        (0.5, np.nan, np.nan, "f1", ""),
    ],
)
def test_an_interval_is_written_within_the_scores_range(mean, low, high, metric, text):
    assert interval_text(mean, low, high, SCORES[metric], 2) == text


def test_a_difference_of_rates_has_an_interval_within_one():
    scores = run_of({"a": lambda key: float(key.repetition), "b": lambda _: 0.0}, repetitions=2)
    assert compare_methods(scores).loc[0, ["low", "high"]].tolist() == [-1, 1]


def test_pairs_with_chosen_methods_are_corrected_as_if_all_were_tested(scores):
    every, some = compare_methods(scores), compare_methods(scores, against=["slow"])
    every = every.query("'slow' in first or 'slow' in second").reset_index(drop=True)
    pd.testing.assert_frame_equal(some.drop(columns="p_holm"), every.drop(columns="p_holm"))
    assert len(some) == 6 and (some["p_holm"] >= every["p_holm"]).all()
    assert some["p_holm"][:2].min() == pytest.approx(3 * some["p"][:2].min())


def test_a_mistyped_metric(scores):
    with pytest.raises(InputError, match="Did you mean 'shd'"):
        compare_methods(scores, "SHD")
