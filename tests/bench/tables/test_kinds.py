import numpy as np
import pandas as pd
import pytest

from bench.errors import InputError
from bench.tables import from_file, from_frame

N = 60
RNG = np.random.default_rng(0)
BASE = pd.DataFrame(RNG.laplace(size=(N, 3)).round(2), columns=list("abc"))
DAYS = pd.date_range("2024-01-01", periods=N)


@pytest.fixture(params=["frame", "file"])
def read(request, tmp_path):
    def read_frame(frame, **options):
        if request.param == "frame":
            return from_frame(frame, **options)
        frame.to_csv(tmp_path / "t.csv", index=False)
        return from_file(tmp_path / "t.csv", **options)

    return read_frame


def cycle(*values):
    return [values[k % len(values)] for k in range(N)]


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["yes.", "no", "Yes ", "N"], [1, 0, 1, 0], "'yes.' = 1"),
        ([True, False], [1, 0], "'True' = 1"),
        (["m", "f", None], [1, 0, np.nan], "'f' = 0, 'm' = 1"),
        (["+", "-"], [0, 1], "'+' = 0"),
        (["high", "low"], [1, 0], "'low' = 0, 'high' = 1"),
        (["treated", "untreated"], [1, 0], "'untreated' = 0"),
        ([1, 2], [1, 2], "two values: 'd'"),
    ],
)
def test_two_valued_columns_are_variables(read, cells, values, note):
    table = read(BASE.assign(d=cycle(*cells)))
    np.testing.assert_array_equal(table.frame.d, cycle(*values))
    assert note in table.notes[0]


def test_a_table_may_hold_only_words(read):
    table = read(pd.DataFrame({"drug": cycle("yes", "no"), "cured": cycle("no", "no", "yes")}))
    assert table.frame.sum().to_dict() == {"drug": 30, "cured": 20}


@pytest.mark.parametrize(
    ("name", "cells", "options"),
    [
        ("d", ["drug a", "none", "drug b"], {}),
        ("d", ["AA", "Aa", "aa"], {}),
        ("d", ["batch 1", "batch 2", "batch 3"], {}),
        ("d", ["low", "medium", "high"], {"categories": ["d"]}),
        ("site_id", [11, 12, 13], {}),
        ("d", [1, 2, 3], {"categories": ["d"]}),
    ],
)
def test_categories(read, name, cells, options):
    table = read(BASE.assign(**{name: cycle(*cells)}), **options)
    assert list(table.frame[name]) == cycle(*map(str, cells))
    assert table.notes == [f"Read as categories: '{name}' (3 values)."]


def test_ratings_and_sorted_measurements_stay_numbers(read):
    frame = BASE.assign(d=cycle(1.0, 2, 3, 4, 5), time=np.sort(RNG.exponential(size=N)))
    assert read(frame).frame.equals(frame)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("when", DAYS),
        ("when", DAYS.strftime("%d.%m.%Y")),
        ("when", DAYS.strftime("%b %d, %Y")),
        ("year", range(1950, 1950 + N)),
        ("t", np.arange(N) / 10),
        ("k", range(1, N + 1)),
        ("k", RNG.permutation(N)),
        ("PatientID", RNG.permutation(10**6)[:N]),
        ("pidnum", RNG.permutation(10**4)[:N]),
        ("SEQN", RNG.permutation(10**4)[:N]),
        ("rownames", np.sort(RNG.permutation(200)[:N])),
        ("ticket", [f"AB {k}" if k % 4 == 0 else str(9000 + 13 * k) for k in range(N)]),
        ("family", ["7A" if k // 2 == 8 else str(k // 2) for k in range(N)]),
        ("remark", ["late", "ill", "moved away", "left", *[None] * (N - 4)]),
        ("code", [f"S{k:03}" for k in range(N)]),
        ("who", [f"person {k // 2}" for k in range(N)]),
    ],
)
def test_labels_of_the_rows_are_no_variables(read, name, cells):
    table = read(BASE.assign(**{name: cells}))
    assert table.frame.equals(BASE)
    assert f"rows: '{name}'" in table.notes[0]


def test_a_counter_is_a_variable_when_it_is_asked_for_or_needed(read):
    frame = BASE.assign(k=range(N))
    assert list(read(frame, columns=["a", "b", "k"]).frame) == ["a", "b", "k"]
    assert list(read(frame[["a", "k"]]).frame) == ["a", "k"]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y"])
@pytest.mark.parametrize("options", [{}, {"exclude": ["when"]}])
def test_dates_put_the_rows_in_order(read, form, options):
    table = read(BASE.assign(when=DAYS.strftime(form))[::-1], **options)
    assert list(table.frame.a[np.argsort(table.time, kind="stable")]) == list(BASE.a)


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y"])
@pytest.mark.parametrize("units", [1, 2])
def test_firsts_of_months_are_not_taken_for_days_of_january(read, form, units):
    months = pd.date_range("2020-01-01", periods=N // units, freq="MS").tolist() * units
    table = read(BASE.assign(when=[month.strftime(form) for month in months]))
    assert table.seconds.tolist() == [(month - months[0]).total_seconds() for month in months]


def test_a_missing_month_does_not_turn_months_into_days(read):
    months = pd.date_range("2020-01-01", periods=N + 1, freq="MS").delete(7)
    table = read(BASE.assign(when=months.strftime("%m/%d/%Y")))
    assert table.seconds.tolist() == (months - months[0]).total_seconds().tolist()


@pytest.mark.parametrize("form", ["({})", "{}-"])
def test_losses_as_accountants_write_them_are_not_left_out_as_free_text(read, form):
    profits = [form.format(k + 0.5) if k % 4 else str(k + 0.5) for k in range(N)]
    with pytest.raises(InputError, match="'profit' holds text"):
        read(BASE.assign(profit=profits))


def test_a_missing_date_does_not_lose_the_order(read):
    table = read(BASE.assign(when=DAYS.where(np.arange(N) != 5))[::-1])
    assert (np.diff(table.time) <= 0).all()


def test_a_last_row_named_mean_is_no_sample(read):
    frame = pd.concat([BASE, BASE.mean().to_frame().T]).assign(k=[*range(N), "Mean"])
    assert read(frame[["k", *BASE]]).frame.equals(BASE)


def test_a_last_row_of_sums_is_no_sample(read):
    table = read(pd.concat([BASE, BASE.sum().to_frame().T]))
    assert table.frame.equals(BASE)
    assert "Skipped as totals" in table.notes[0]


@pytest.mark.parametrize(
    ("when", "times", "units"),
    [
        ("when", DAYS[:10], list("pqrstu")),
        ("Time", [0, 1, 2, 4, 8, 12, 24, 36, 48, 96], range(6)),
        ("v1", range(1990, 2000), [7, 8, 9, 10, 11, 12]),
        ("v1", range(0, 20, 2), list("pqrstu")),
    ],
)
@pytest.mark.parametrize("by", ["unit", "time"])
def test_a_unit_and_a_time_are_a_panel_whatever_their_names(read, when, times, units, by):
    frame = BASE.assign(**{when: np.tile(times, 6), "v2": np.repeat(units, 10)})
    if by == "time":
        frame = frame.sort_values([when, "v2"], ignore_index=True)
    table = read(frame)
    assert list(table.frame) == list("abc")
    assert list(table.groups) == list(pd.factorize(frame.v2)[0])
    assert list(pd.Series(table.time).rank()) == list(frame[when].rank())


def test_an_empty_row_hides_no_calendar(read):
    frame = BASE.assign(year=np.repeat(range(1990, 2005), 4), quarter=cycle(1, 2, 3, 4))
    table = read(frame.astype(object).mask(frame.a == frame.a[7], "-", axis=0))
    assert list(table.frame) == list("abc")
    assert np.diff(table.time[table.kept]).max() == 2


def test_the_settings_of_an_experiment_are_no_panel(read):
    frame = BASE.assign(dose=np.repeat(range(0, 60, 10), 10), heat=np.tile(range(20, 70, 5), 6))
    assert list(read(frame).frame) == list(frame)


@pytest.mark.parametrize(
    ("step", "parts"),
    [
        ("QS", "year quarter"),
        ("MS", "year month_name"),
        ("D", "year month day"),
        ("D", "month day"),
        ("6h", "day hour"),
        ("6h", "date hour"),
    ],
)
def test_the_parts_of_a_calendar_are_one_time(read, step, parts):
    moments = pd.date_range("2001-03-01", periods=N, freq=step)
    values = {part: getattr(moments, part) for part in parts.split()}
    frame = BASE.assign(**{k.split("_")[0]: v() if callable(v) else v for k, v in values.items()})
    table = read(frame)
    assert list(table.frame) == list("abc")
    np.testing.assert_allclose(np.diff(table.time), 1)


def test_a_slip_among_ratings_is_not_a_category(read):
    with pytest.raises(InputError, match=r"'d' holds text \('x'"):
        read(BASE.assign(d=[*cycle(1, 2, 3, 4, 5)[1:], "x"]))


def test_a_code_for_missing_is_named_but_a_plausible_value_stays(read):
    frame = BASE.assign(age=[99, 99, *RNG.integers(20, 95, N - 2)])
    frame.loc[[3, 7], "a"] = -999
    table = read(frame)
    assert table.frame.isna().sum().to_dict() == {"a": 2, "b": 0, "c": 0, "age": 0}
    assert "'a' (-999 = missing in 2 cells)" in table.notes[0]


def test_columns_that_add_nothing_are_left_out_with_a_note(read):
    frame = BASE.assign(h=np.exp(BASE.a / 9 + RNG.random(N)), w=RNG.uniform(50, 99, N))
    frame = frame.assign(site=cycle(*"pqr"))
    idle = {
        "flag": (1, "is constant"),
        "word": ("same", "is constant"),
        "blank": (np.nan, "is empty"),
        "total": (frame.a + frame.b, "follows exactly from 'a', 'b'"),
        "copy": (-3 * frame.c, "follows exactly from 'c'"),
        "square": (frame.b**2, "follows exactly from 'b'"),
        "log": (np.log10(frame.w).astype("float32"), "follows exactly from 'w'"),
        "bmi": (frame.w / frame.h**2, "follows exactly from 'h', 'w'"),
        "town": (cycle(*"xyz"), "follows exactly from 'site'"),
    }
    table = read(frame.assign(**{k: cells for k, (cells, _) in idle.items()}), drop_incomplete=True)
    assert list(table.frame) == list(frame)
    assert len(table.frame) == N
    assert not table.derived
    for name, (_, reason) in idle.items():
        assert f"'{name}' {reason}" in table.notes[-1]


def test_columns_that_agree_only_in_the_complete_rows_both_stay(read):
    frame = BASE.assign(c=BASE.c[:30], d=BASE.a.where(BASE.index < 30, BASE.b))
    assert list(read(frame).frame) == list("abcd")


@pytest.mark.parametrize(
    "words",
    [
        ["Low", "Medium", "High"],
        ["none", "low dose", "high dose"],
        ["Stage I", "Stage II", "Stage IV", "Stage IX"],
        ["strongly disagree", "disagree", "neutral", "agree", "strongly agree"],
        ["poor", "good", "very good"],
        ["<5", "5-9", "10-19", "20+"],
        ["1", "2", "3+"],
    ],
)
def test_ordered_words_keep_their_order(read, words):
    table = read(BASE.assign(d=cycle(*words[::-1])))
    assert list(table.frame.d) == cycle(*range(len(words), 0, -1))
    assert f"'{words[0]}' = 1, '{words[1]}' = 2" in table.notes[0]


@pytest.mark.parametrize("name", ["grade", "group", "batch"])
def test_the_other_columns_and_not_its_name_tell_codes_from_amounts(read, name):
    codes = np.array(cycle(1, 2, 3, 4, 5))
    for means, kind in ([0, 0, 6, -3, 5, 0], "category"), ([0, 0, 4, 7, 8, 8], "float64"):
        frame = BASE.assign(a=BASE.a + np.take(means, codes), **{name: codes})
        assert read(frame).frame[name].dtype == kind
        assert read(frame, columns=list(frame)).frame[name].dtype == float


@pytest.mark.parametrize("slips", [["12kg"], ["1O5"], ["lost", "ill"], [f"<{k}" for k in range(9)]])
def test_stray_words_among_whole_numbers_are_refused(read, slips):
    with pytest.raises(InputError, match="'d' holds text"):
        read(BASE.assign(d=[*slips, *map(str, RNG.permutation(999)[len(slips) : N])]))


def test_a_rounded_ratio_is_noticed_but_a_close_measurement_is_not(read):
    height, weight = RNG.uniform(1.5, 2, N).round(2), RNG.uniform(50, 100, N).round(1)
    scale = (weight + RNG.normal(0, 0.3, N)).round(1)
    frame = BASE.assign(h=height, w=weight, scale=scale, bmi=(weight / height**2).round(1))
    assert read(frame).derived == {"bmi": ["h", "w"]}


@pytest.mark.parametrize("form", ["corr", "cov"])
@pytest.mark.parametrize("half", [False, True])
def test_a_matrix_of_correlations_is_refused_as_such(read, form, half):
    matrix = getattr(BASE.assign(d=BASE.a**2), form)().round(3)
    matrix = matrix.where(np.tri(4, dtype=bool)) if half else matrix
    with pytest.raises(InputError, match="correlation or covariance matrix"):
        read(matrix.reset_index(names="name"))


def test_a_covariance_file_of_tetrad_is_refused_as_such(tmp_path):
    (tmp_path / "cov.txt").write_text("100\nX Y Z\n1.0\n0.3 1.0\n0.2 0.1 1.0\n")
    with pytest.raises(InputError, match="correlation or covariance matrix"):
        from_file(tmp_path / "cov.txt")
