"""A result in plain sentences, and as the terminal shows it."""

import math
import textwrap
from typing import Any, cast

import pandas as pd

from ..algorithms import SURE
from ..tables.wording import counted, listed, quoted
from .assumptions import Check
from .edges import FoundGraph
from .questions import Question
from .short_units import NEGLIGIBLE

INTERVAL_AT_ZERO = (
    "A clear link can have an interval that reaches zero: if the arrow points the other way, "
    "changing the supposed cause does nothing."
)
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
    sentence = f"{len(failed)} of the {len(checks)} checks failed: {listed(failed)}."
    cost = f" The {counted(marked, 'edge')} marked with them cannot be well supported."
    return [sentence + cost * bool(marked)]


def model_notes(graph: FoundGraph) -> list[str]:
    """What the model did to the data, beyond fitting straight lines."""
    fitted, cells, place = graph.fitted, graph.set_aside, graph.given.places.name
    names, notes = fitted.table.names, list(fitted.table.notes)
    if fitted.is_unweighted:
        notes.append("The method gives no weights, so they are fitted by least squares.")
    if len(cells):
        shown = (f"{c!r} on {place} {r} ({cell(v)})" for r, c, v in cells.itertuples(index=False))
        notes.append(f"Set aside {counted(len(cells), 'cell')} as errors: {listed(shown, 6)}.")
    transforms = fitted.said.get("transforms_", {})
    if transforms := {k: form for k, form in transforms.items() if k < fitted.table.variables}:
        forms = listed(f"{names[column]!r} as {form}" for column, form in transforms.items())
        notes.append(f"The model takes {forms}. Their weights are average slopes.")
    if curved := fitted.said.get("curved_edges_"):
        pairs = listed(f"{names[source]} → {names[target]}" for source, target in curved)
        notes.append(f"These edges are curved, and their weights are average slopes: {pairs}.")
    if feedback := fitted.said.get("feedback_edges_"):
        pairs = listed(f"{names[source]} → {names[target]}" for source, target in feedback)
        notes.append(
            f"These seem to close a feedback loop, and are not among the edges: {pairs}. "
            "Total effects leave them out, so none that enters such a loop is sure."
        )
    if share := fitted.said.get("measurement_error_"):
        notes.append(
            f"About {share:.0%} of each column's variance seems to be measurement error, and the "
            "weights are corrected for it."
        )
    if fitted.table.depth and fitted.table.bias >= NEGLIGIBLE:
        notes.append("The weights are corrected for the bias from taking out each unit's levels.")
    return notes + [
        f"These columns seem to share a hidden cause: {quoted(names[k] for k in columns)}."
        for columns in fitted.said.get("hidden_causes_", [])
        if tuple(sorted(columns)) not in fitted.confounded  # which the summary names
    ]


def cell(value: float | str) -> str:
    return value if isinstance(value, str) else number(value, ".6g")


def number(value: float, form: str) -> str:
    return "n/a" if math.isnan(value) else format(value, form)


def span(low: float, high: float) -> str:
    return "n/a" if math.isnan(low) else f"{low:z.3g} to {high:z.3g}"


def duration(count: float, unit: str) -> str:
    return f"{count:,g} {unit}{'s' * (count != 1)}"


def score_lines(scores: dict[str, float]) -> list[str]:
    measures = [f"{label} {scores[key]:.3f}" for key, label in _RATES.items()]
    if scores["summary_f1"] != scores["f1"]:
        measures.insert(3, f"F1 ignoring lags {scores['summary_f1']:.3f}")
    measures += [f"{label} {number(scores[key], '.0f')}" for key, label in _DISTANCES.items()]
    kinds = ["right", *["undirected"] * bool(scores["undirected"]), "reversed", "missing", "extra"]
    return [", ".join(measures), "edges: " + ", ".join(f"{scores[k]:.0f} {k}" for k in kinds)]


def edge_lines(edges: pd.DataFrame, meaning: str) -> list[str]:
    if (edges := links(edges)).empty:
        return []
    # Numbers come first, so that the columns line up whatever the script of the names.
    lines = [f"{'weight':>10}  {'95% interval':>21}  link  direction  edge"]
    for edge in edges.head(_MOST_EDGES).to_dict("records"):
        weight, ends = number(edge["weight"], ".4g"), span(edge["weight_low"], edge["weight_high"])
        if turns(edge["shape"]):
            weight, ends = "varies", "n/a"
        direction = edge["direction"]
        remarks = [
            f"lag {edge['lag']}" * bool(edge["lag"]),
            f"curved: {edge['shape']}" * (edge["form"] == "curved"),
            f"direction {direction}" * (direction in ("uncertain", "assumed")),
            f"failed check: {edge['failed_checks']}" * bool(edge["failed_checks"]),
        ]
        said = ", ".join(filter(None, remarks))
        lines.append(
            f"{weight:>10}  {ends:>21}  "
            f"{number(edge['link_confidence'], '.2f'):>4}  "
            f"{number(edge['direction_confidence'], '.2f'):>9}  "
            f"{edge['source']} {'--' if direction == 'undirected' else '->'} {edge['target']}"
            + f"  ({said})" * bool(said)
            + f"  [{edge.get('verdict')}]" * bool(edge.get("verdict"))
        )
    if len(edges) > _MOST_EDGES:
        lines.append(f"and {len(edges) - _MOST_EDGES:,} more, which edges.csv lists")
    legend = (
        "'weight' is the change in the effect per unit of the cause. 'link' is the "
        "confidence, from 0 to 1, that the two are joined, and 'direction' that the arrow then "
        f"points this way. Confidence is {meaning}."
    )
    legend += " 'lag' counts the rows until the effect comes." * bool(edges["lag"].any())
    at_zero = (edges["weight_low"] * edges["weight_high"] <= 0) & (edges["link_confidence"] >= SURE)
    return [*lines, wrapped(legend + f" {INTERVAL_AT_ZERO}" * bool(at_zero.any()))]


def turns(shape: str) -> bool:
    """Whether a curve's average slope would hide its effect."""
    return shape not in ("", "rises", "falls")


def level_lines(levels: pd.DataFrame) -> list[str]:
    lines = [
        f"{number(row.weight, '.4g'):>10}  {span(row.weight_low, row.weight_high):>21}  "
        f"{row.source} -> {row.target}  ({row.level} against {row.baseline})"
        for row in cast(Any, levels.head(_MOST_EDGES).itertuples())
    ]
    if len(levels) > _MOST_EDGES:
        lines.append(f"and {len(levels) - _MOST_EDGES:,} more, which levels.csv lists")
    return [f"{'difference':>10}  {'95% interval':>21}  category", *lines] if lines else []


def question_lines(questions: list[Question]) -> list[str]:
    lines = [wrapped(str(question), indent=2) for question in questions]
    opening = "What to do next: answer what you can in knowledge.yaml, and give it to --knowledge."
    return [opening, *lines] if lines else []


def check_lines(checks: list[Check]) -> list[str]:
    lines = [
        "Do the assumptions hold? A residual is what a column's causes, or parents, leave over."
    ]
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
