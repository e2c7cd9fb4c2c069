"""The text that a run ends with."""

import re
import textwrap

from .findings import Findings
from .means import MeansTable, by_n, by_network, ranking, tuning
from .verdicts import verdict_text

_WIDTH = 100
_MOST_COLUMNS = 8


def summary_text(findings: Findings) -> str:
    one_size = findings.summary["n"].nunique() == 1 and len(findings.networks) <= _MOST_COLUMNS
    tables = [(by_network if one_size else by_n)(findings, model) for model in findings.models]
    if ranked := ranking(findings, findings.models[0]):
        tables.insert(1, ranked)
    sentences = (part for table in tables for part in re.split(r"(?<=\.) ", table.note))
    note = textwrap.fill(" ".join(dict.fromkeys(sentences)), _WIDTH)
    note += "".join(f"\n{textwrap.fill(choices, _WIDTH)}" for choices, _ in tuning(findings))
    text = "\n\n".join(map(_table, tables)) + f"\n{note}\n{verdict_text(findings.verdicts)}"
    # A label must not move the cursor or recolour the terminal.
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def _table(table: MeansTable) -> str:
    rows = [["Method", *table.columns, "Failed"]]
    for row in table.rows:
        cells = [" ".join(filter(None, [c.text, c.interval, c.defined])) for c in row.cells]
        rows.append([row.method, *cells, row.failed])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in rows
    ]
    return "\n".join([table.title, *lines])
