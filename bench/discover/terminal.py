"""A result as plain text."""

import math
import textwrap
from typing import TYPE_CHECKING

from .wording import counted

if TYPE_CHECKING:
    from .result import Discovery

_MOST_EDGES = 150
_RATES = {"recall": "recall", "precision": "precision", "f1": "F1", "skeleton_f1": "skeleton F1"}
_DISTANCES = {"shd": "SHD", "sid": "SID", "aid": "adjustment distance"}


def summary(found: "Discovery") -> str:
    parts = [[headline(found), *map(_wrapped, found.notes)], _edge_list(found), _checks(found)]
    if found.scores:
        parts.append(["Against the true graph:", *(f"  {s}" for s in score_lines(found.scores))])
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def headline(found: "Discovery") -> str:
    count = len(found.edges) - (found.edges.direction == "undirected").sum() // 2
    return (
        f"{found.method.label} found {counted(count, 'edge')} among "
        f"{counted(len(found.names), 'column')} in {counted(found.rows, 'row')}."
    )


def number(value: float, form: str) -> str:
    return "n/a" if math.isnan(value) else format(value, form)


def score_lines(scores: dict[str, float]) -> list[str]:
    measures = [f"{label} {scores[key]:.3f}" for key, label in _RATES.items()]
    measures += [f"{label} {number(scores[key], '.0f')}" for key, label in _DISTANCES.items()]
    kinds = ["right", *["undirected"] * bool(scores["undirected"]), "reversed", "missing", "extra"]
    return [", ".join(measures), "edges: " + ", ".join(f"{scores[k]:.0f} {k}" for k in kinds)]


def _edge_list(found: "Discovery") -> list[str]:
    edges = found.edges
    edges = edges[(edges.direction != "undirected") | (edges.source < edges.target)]
    if edges.empty:
        return []
    # Numbers come first, so that the columns line up whatever the script of the names.
    lines = ["    weight  confidence  edge"]
    for source, target, weight, confidence, direction in edges.head(_MOST_EDGES).to_numpy():
        remark = "  (direction uncertain)" if direction == "uncertain" else ""
        edge = f"{source} {'--' if direction == 'undirected' else '->'} {target}{remark}"
        lines.append(f"{number(weight, '.4g'):>10}  {number(confidence, '.2f'):>10}  {edge}")
    if len(edges) > _MOST_EDGES:
        lines.append(f"and {len(edges) - _MOST_EDGES:,} more, which edges.csv lists")
    return [*lines, _wrapped(f"Confidence is {found.confidence.meaning}.")]


def _checks(found: "Discovery") -> list[str]:
    lines = ["Do the assumptions hold?"]
    for check in found.checks:
        lines.append(f"  {check.title}: {check.verdict}")
        if check.findings != ():
            lines.append(_wrapped(check.message, indent=4))
    return lines


def _wrapped(text: str, indent: int = 0) -> str:
    lines = textwrap.wrap(text, 100 - indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(" " * indent + line for line in lines)
