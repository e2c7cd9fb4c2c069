"""The CSV files of a run."""

from collections.abc import Iterable

import pandas as pd

from ..analysis.claim_tests import Test
from ..analysis.readings import FACTORS, PAPER, RECONSTRUCTED, ReadingVerdict
from ..analysis.summary import score_columns
from .findings import Findings

CSV_FILES = (
    *("scores.csv", "summary.csv", "comparisons.csv", "tuning.csv"),
    *("verdicts.csv", "verdict_tests.csv", "calibration.csv", "published.csv"),
)
_VERDICT_COLUMNS = [
    *("claim", "statement", "verdict", "evidence", "reading", "other_readings"),
    *("data", *FACTORS, "paper", "reconstructed"),
]


def csv_files(findings: Findings) -> dict[str, pd.DataFrame]:
    """By name, those that have any rows."""
    own = [findings.metric] if callable(findings.view.metric) else []  # it can be of any size
    summary = findings.summary.drop(columns=["settings", "repetitions", "data_sets"])
    params = findings.scores[["algorithm", "n", "params"]].drop_duplicates(["algorithm", "n"])
    summary = summary.merge(params, how="left")
    files = {
        "scores.csv": _rounded(findings.scores, exact=["recall", "precision", "f1", *own]),
        "summary.csv": _rounded(
            summary, exact=[part for name in own for part in score_columns(name)]
        ),
        "comparisons.csv": findings.comparisons if own else _rounded(findings.comparisons),
        "tuning.csv": _rounded(findings.tuning),
        **{name: _rounded(table) for name, table in verdict_files(findings.verdicts).items()},
        "calibration.csv": _rounded(findings.calibration),
        "published.csv": _rounded(findings.published),
    }
    return {name: table for name, table in files.items() if len(table)}


def verdict_files(verdicts: list[ReadingVerdict]) -> dict[str, pd.DataFrame]:
    rows = [
        (
            *(v.claim, v.statement, v.outcome, v.evidence, str(v.reading), v.other_readings),
            *(getattr(v.reading, part) for part in ("data", *FACTORS)),
            *(PAPER, RECONSTRUCTED),
        )
        for v in verdicts
    ]
    tests = [(v.claim, *test, str(v.reading)) for v in verdicts for test in v.tests]
    return {
        "verdicts.csv": pd.DataFrame(rows, columns=_VERDICT_COLUMNS),
        "verdict_tests.csv": pd.DataFrame(tests, columns=["claim", *Test._fields, "reading"]),
    }


def _rounded(table: pd.DataFrame, exact: Iterable[str] = ("p", "p_holm")) -> pd.DataFrame:
    return table.round(dict.fromkeys(table.columns.difference(list(exact)), 6))
