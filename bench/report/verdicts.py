"""The verdicts on the paper's claims, for the terminal and for CSV files."""

import textwrap
from itertools import groupby
from operator import attrgetter

import pandas as pd

from ..analysis.claim_tests import Test
from ..analysis.readings import FACTORS, PAPER, RECONSTRUCTED, ReadingVerdict

_WIDTH = 100
_COLUMNS = [
    *("claim", "statement", "verdict", "evidence", "reading", "other_readings"),
    *("data", *FACTORS, "paper", "reconstructed"),
]


def verdict_text(verdicts: list[ReadingVerdict]) -> str:
    """Each claim's published conclusion, then what this run found; empty if it tests none."""
    if not any(verdict.tests for verdict in verdicts):
        return ""
    readings = [(key, list(group)) for key, group in groupby(verdicts, attrgetter("reading"))]
    lines = ["", "The S2-LiNGAM paper's claims", _wrapped(ReadingVerdict.preface), ""]
    for verdict in readings[0][1]:
        published = verdict.published
        heading = f"{verdict.claim}. {published.tally.upper()}: {verdict.statement}"
        lines.append(_wrapped(heading, later=3))
        if published.where:
            lines.append(_wrapped(published.where, 3, 3))
        if len(readings) == 1:
            own = f"In this run: {verdict.outcome}. {verdict.evidence} {verdict.stance}"
            lines.append(_wrapped(own, 3, 3))
    if len(readings) == 1:
        return "\n".join([*lines, "", _wrapped(f"This run's reading: {readings[0][0]}."), ""])
    lines += ["", "In this run (verdicts.csv has the evidence):"]
    for reading, group in readings:
        lines.append(_wrapped(f"Reading: {reading}"))
        lines.append("".join(f"   {v.claim}. {v.outcome.upper():12}" for v in group).rstrip())
    return "\n".join([*lines, ""])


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
        "verdicts.csv": pd.DataFrame(rows, columns=_COLUMNS),
        "verdict_tests.csv": pd.DataFrame(tests, columns=["claim", *Test._fields, "reading"]),
    }


def _wrapped(text: str, first: int = 0, later: int = 0) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=" " * first, subsequent_indent=" " * later)
