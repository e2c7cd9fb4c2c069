"""A result in plain sentences, and as the terminal shows it."""

import math
import textwrap
from typing import Any

import pandas as pd

from ..algorithms import SURE
from ..tables.wording import counted, listed
from .assumptions import Check

_MOST_EDGES = 150
_MOST_NAMED = 6
_RATES = {"recall": "recall", "precision": "precision", "f1": "F1", "skeleton_f1": "skeleton F1"}
_DISTANCES = {"shd": "SHD", "sid": "SID", "aid": "adjustment distance"}


def links(edges: pd.DataFrame) -> pd.DataFrame:
    """One row for each edge: an undirected one has two in `edges`."""
    return edges[(edges["direction"] != "undirected") | (edges["source"] < edges["target"])]


def support(edges: pd.DataFrame) -> list[str]:
    """Which links are well supported, which directions are, and what was not settled."""
    own_past = edges["source"] == edges["target"]
    between = links(edges[~own_past])
    strong = between["link_confidence"] >= SURE
    assumed = strong & (between["direction"] == "assumed")
    groups = [
        (between["sure"], "Well supported, in both link and direction", "→"),
        (
            strong & ~between["sure"] & ~assumed,
            "Clearly linked, but in which direction is not settled",
            "–",
        ),
        (assumed, "Clearly linked, with a category assumed to be the cause", "→"),
        (between["link_confidence"] < SURE, "Doubtful even as links", "–"),
    ]
    sentences = []
    for chosen, opening, joint in groups:
        if chosen.any():
            pairs = listed(
                (_pair(edge, joint) for edge in between[chosen].itertuples()), _MOST_NAMED
            )
            sentences.append(f"{opening} ({chosen.sum():,} of {len(between):,}): {pairs}.")
    if between.empty:
        sentences.append("The data shows no link between two columns.")
    elif between["link_confidence"].isna().all():
        sentences.append("No confidence was measured, so no edge counts as sure.")
    elif not between["sure"].any():
        sentences.insert(0, "No edge is well supported in both link and direction.")
    if own_past.any():
        columns = listed(edges["source"][own_past].unique(), _MOST_NAMED)
        verb = "depend" if edges["sure"][own_past].any() else "may depend"
        sentences.append(f"These {verb} on their own past: {columns}.")
    return sentences


def failures(checks: list[Check], edges: pd.DataFrame) -> list[str]:
    if not (failed := [f"“{check.title}”" for check in checks if check.findings]):
        return []
    marked = int((links(edges)["failed_checks"] != "").sum())
    cost = f" The {counted(marked, 'edge')} marked with them cannot count as sure." * bool(marked)
    return [f"{len(failed)} of the {len(checks)} checks failed: {listed(failed)}.{cost}"]


def number(value: float, form: str) -> str:
    return "n/a" if math.isnan(value) else format(value, form)


def score_lines(scores: dict[str, float]) -> list[str]:
    measures = [f"{label} {scores[key]:.3f}" for key, label in _RATES.items()]
    measures += [f"{label} {number(scores[key], '.0f')}" for key, label in _DISTANCES.items()]
    kinds = ["right", *["undirected"] * bool(scores["undirected"]), "reversed", "missing", "extra"]
    return [", ".join(measures), "edges: " + ", ".join(f"{scores[k]:.0f} {k}" for k in kinds)]


def edge_lines(edges: pd.DataFrame, meaning: str) -> list[str]:
    if (edges := links(edges)).empty:
        return []
    # Numbers come first, so that the columns line up whatever the script of the names.
    lines = [f"{'weight':>10}  {'95% interval':>21}  link  direction  edge"]
    for edge in edges.head(_MOST_EDGES).to_dict("records"):
        low, high = edge["weight_low"], edge["weight_high"]
        ends = "n/a" if math.isnan(low) else f"{low + 0:.3g} to {high + 0:.3g}"
        direction = edge["direction"]
        remarks = [
            f"lag {edge['lag']}" * bool(edge["lag"]),
            "curved" * (edge["form"] == "curved"),
            f"direction {direction}" * (direction in ("uncertain", "assumed")),
            f"failed check: {edge['failed_checks']}" * bool(edge["failed_checks"]),
        ]
        said = ", ".join(filter(None, remarks))
        lines.append(
            f"{number(edge['weight'], '.4g'):>10}  {ends:>21}  "
            f"{number(edge['link_confidence'], '.2f'):>4}  "
            f"{number(edge['direction_confidence'], '.2f'):>9}  "
            f"{edge['source']} {'--' if direction == 'undirected' else '->'} {edge['target']}"
            + f"  ({said})" * bool(said)
            + f"  [{edge.get('verdict')}]" * bool(edge.get("verdict"))
        )
    if len(edges) > _MOST_EDGES:
        lines.append(f"and {len(edges) - _MOST_EDGES:,} more, which edges.csv lists")
    legend = "'link' is the confidence that the two are joined, and 'direction' that the arrow then"
    return [*lines, wrapped(f"{legend} points this way. Confidence is {meaning}.")]


def check_lines(checks: list[Check]) -> list[str]:
    lines = ["Do the assumptions hold?"]
    for check in checks:
        lines.append(f"  {check.title}: {check.verdict}")
        if check.findings != ():
            lines.append(wrapped(check.message, indent=4))
        if check.advice:
            lines.append(wrapped(f"What to do: {check.advice}", indent=4))
    return lines


def wrapped(text: str, indent: int = 0) -> str:
    lines = textwrap.wrap(text, 100 - indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(" " * indent + line for line in lines)


def _pair(edge: Any, joint: str) -> str:
    return f"{edge.source} {joint} {edge.target}" + f" (lag {edge.lag})" * bool(edge.lag)
