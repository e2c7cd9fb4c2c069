"""The text that a run ends with."""

import re
import textwrap
from itertools import groupby
from operator import attrgetter

from ..analysis.readings import ReadingVerdict
from .findings import Findings
from .means import MeansTable, by_n, by_network, ranking, tuning
from .protocols import protocol_tables
from .standing import Standing

_WIDTH = 100
_MOST_COLUMNS = 8


def summary_text(findings: Findings, standings: list[Standing]) -> str:
    if protocols := protocol_tables(findings):  # a mean over several of them says little
        text = "".join(f"{_with_notes(group, [])}\n\n" for group in protocols)[:-1]
    else:
        text = f"{_means_text(findings)}\n{verdict_text(findings.verdicts)}"
    if standings:  # last, where a long text leaves it in sight
        first = [own.table for own in standings if own.model == standings[0].model]
        text += f"\n{_with_notes(first, [own.sentence for own in standings])}\n"
    # A label must not move the cursor or recolour the terminal.
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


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


def _means_text(findings: Findings) -> str:
    one_size = findings.summary["n"].nunique() == 1 and len(findings.networks) <= _MOST_COLUMNS
    tables = [(by_network if one_size else by_n)(findings, model) for model in findings.models]
    if ranked := ranking(findings, findings.models[0]):
        tables.insert(1, ranked)
    return _with_notes(tables, [choices for choices, _ in tuning(findings)])


def _with_notes(tables: list[MeansTable], paragraphs: list[str]) -> str:
    sentences = (part for table in tables for part in re.split(r"(?<=\.) ", table.note))
    paragraphs = [" ".join(dict.fromkeys(sentences)), *paragraphs]
    below = "\n".join(map(_wrapped, paragraphs))
    return "\n\n".join(map(_table, tables)) + f"\n{below}"


def _table(table: MeansTable) -> str:
    rows = [["Method", *table.columns, "Failed"]]
    for row in table.rows:
        # Numbers are aligned at the right, so a test's finding goes before them.
        cells = (f"{c.detail} {c.text}" if c.p else f"{c.text} {c.detail}" for c in row.cells)
        rows.append([row.method, *map(str.strip, cells), row.failed])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in rows
    ]
    return "\n".join([table.title, *lines])


def _wrapped(text: str, first: int = 0, later: int = 0) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=" " * first, subsequent_indent=" " * later)
