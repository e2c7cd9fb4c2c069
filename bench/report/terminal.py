"""The text that a run ends with."""

import re
import textwrap

from .findings import Findings
from .means import MeansTable, by_n, by_network, ranking, tuning
from .protocols import protocol_tables
from .standing import Standing
from .verdicts import verdict_text

_WIDTH = 100
_MOST_COLUMNS = 8


def summary_text(findings: Findings, standings: list[Standing]) -> str:
    one_size = findings.summary["n"].nunique() == 1 and len(findings.networks) <= _MOST_COLUMNS
    tables = [(by_network if one_size else by_n)(findings, model) for model in findings.models]
    if ranked := ranking(findings, findings.models[0]):
        tables.insert(1, ranked)
    choices = [choices for choices, _ in tuning(findings)]
    text = f"{_with_notes(tables, choices)}\n{verdict_text(findings.verdicts)}"
    if protocols := protocol_tables(findings):  # a mean over several of them says little
        text = "".join(f"{_with_notes(group, [])}\n\n" for group in protocols)[:-1]
    if standings:  # last, where a long text leaves it in sight
        first = [own.table for own in standings if own.model == standings[0].model]
        text += f"\n{_with_notes(first, [own.sentence for own in standings])}\n"
    # A label must not move the cursor or recolour the terminal.
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def _with_notes(tables: list[MeansTable], paragraphs: list[str]) -> str:
    sentences = (part for table in tables for part in re.split(r"(?<=\.) ", table.note))
    paragraphs = [" ".join(dict.fromkeys(sentences)), *paragraphs]
    below = "\n".join(textwrap.fill(paragraph, _WIDTH) for paragraph in paragraphs)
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
