"""The helpers that write the docs' tables."""

import re
import runpy
from math import inf, nan
from pathlib import Path

import pytest

SCRIPT = runpy.run_path(Path(__file__).parents[1] / "scripts" / "tables.py")


@pytest.mark.parametrize(
    ("ratio", "text"),
    [
        ((0.9, 0.6, 0.25, 0.1, 0.5), "0.25 [0.10, 0.50]"),
        ((0.95, 0.99, 5, 0.8, inf), "5.00 [0.80, no limit]"),
        ((0.9, 0.6, 0.25, nan, nan), "0.25"),
        ((0.9, 1, inf, nan, nan), "the rival never errs"),
        ((1, 1, 1, nan, nan), "neither errs"),
    ],
)
def test_a_ratio_has_its_interval_or_says_why_not(ratio, text):
    row = dict(zip(["f1", "rival_f1", "error_ratio", "low", "high"], ratio, strict=True))
    assert SCRIPT["ratio_text"](row) == text


def test_no_cell_of_the_robustness_table_leaves_the_range():
    table = SCRIPT["TABLES"]["robustness"]()
    cells = [map(float, pair) for pair in re.findall(r"([\d.]+) ±([\d.]+)", table)]
    assert cells and all(margin <= min(mean, round(1 - mean, 3)) for mean, margin in cells)
    assert not re.search(r"\b(inf|nan)\b", table)
