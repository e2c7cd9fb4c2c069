import pytest

from bench.errors import unknown

VALID = ["s2", "ica", "gpl", "var_lingam", "shd", "sid", "sample_sizes", "jobs=…", "Weight"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("SHD", "shd"),
        ("sdh", "shd"),
        ("VarLiNGAM", "var_lingam"),
        ("samples", "sample_sizes"),
        ("--jobs", "jobs=…"),
        ("wieght", "Weight"),
    ],
)
def test_a_slip_gets_the_name_that_was_meant(typed, meant):
    assert str(unknown("key", typed, VALID)) == f"Unknown key '{typed}'. Did you mean '{meant}'?"


@pytest.mark.parametrize("typed", ["golem", "cam", "direct_lingam", "accuracy", "foo", ""])
def test_another_word_gets_the_choices(typed):
    assert str(unknown("key", typed, VALID)).endswith(f"'. The choices are {', '.join(VALID)}.")


def test_the_choices_are_one_line_of_a_bounded_length():
    text = str(unknown("column", "age", (f"gene\n{number}" for number in range(5000))))
    assert text.endswith("gene 59 and 4,940 more.") and "\n" not in text
    assert str(unknown("parameter", "alpha", [])).endswith("There is none to choose from.")
