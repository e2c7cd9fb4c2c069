"""The pictures of a result, and the page that shows all of it."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from ..report.drawing import Drawing, Edge, Node, draw, draw_difference, labelled
from ..report.figures.graph import save_drawing
from ..report.templating import TEMPLATES
from ..store.files import Outputs
from ..tables.wording import quoted
from . import prose
from .result import Discovery

PICTURES = ("png", "pdf", "svg")
_MOST_ROWS = 10_000  # of a table: a browser is slow beyond this


def write_page(found: Discovery, outputs: Outputs) -> None:
    """Write the pictures and report.html, whose notes also say what a picture cannot show."""
    edges = found.edges.assign(kind=[_kind(edge) for edge in found.edges.itertuples()])
    nodes, arrows = _picture(found.names, edges)
    drawings = {"graph": draw(nodes, arrows)}
    if found.truth is not None and found.scored is not None:
        partly = found.method.partly_directed
        drawings["difference"] = draw_difference(
            found.truth, found.scored, found.names, partly_directed=partly
        )
    svg = {name: drawing.svg() for name, drawing in drawings.items()}
    for name, drawing in drawings.items():
        outputs.write_text(f"{name}.svg", svg[name])
        lacking = save_drawing(drawing, [outputs.path(f"{name}.{end}") for end in ("png", "pdf")])
    notes = list(found.notes)
    if lacking:
        notes.append(
            f"The font of the PNG and PDF pictures lacks letters of {quoted(lacking)}. "
            "Use the SVG picture or the page, or install a font for that script."
        )
    if not all(drawing.layout.avoids_boxes for drawing in drawings.values()):
        notes.append(
            "The graph is too dense for the picture's edges to go round the boxes. "
            "Choose a variable on the page to see its edges."
        )

    tables = {
        "edge": edges,
        "alternative": found.alternatives,
        "effect": found.total_effects.sort_values("sure", ascending=False, kind="stable"),
    }
    page = TEMPLATES.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    html = page.render(
        found=found,
        notes=notes,
        summary=_with_labels(found.summary, found.names),
        prose=prose,
        drawings=drawings,
        svg=svg,
        most=_MOST_ROWS,
        tables=tables,
        position={name: index for index, name in enumerate(found.names)},
        data={
            "names": found.names,
            "closeUps": [
                {"nodes": shown, "svg": drawing.svg()}
                for shown, drawing in _close_ups(nodes, arrows)
            ],
            "rows": {key: _rows_by_name(table, found.names) for key, table in tables.items()},
        },
    )
    outputs.write_text("report.html", html)


def _with_labels(sentences: list[str], names: list[str]) -> list[str]:
    """Long names are shortened as in the picture, so that the answer can be read at a glance."""
    labels = {name: "".join(node.lines) for name, node in zip(names, labelled(names), strict=True)}
    for name in sorted(names, key=len, reverse=True):
        if "…" in labels[name]:
            sentences = [sentence.replace(name, labels[name]) for sentence in sentences]
    return sentences


def _kind(edge: Any) -> str:
    """The first reason not to trust an edge, as the picture's legend words it."""
    if edge.failed_checks:
        return "failed check"
    if edge.direction == "directed":
        return "sure" if edge.sure else "not sure"
    named = {"undirected": "undirected", "assumed": "direction assumed"}
    return named.get(edge.direction, "direction uncertain")


def _picture(names: list[str], edges: pd.DataFrame) -> tuple[list[Node], list[Edge]]:
    """Like edges at several lags share an arrow, and a column's own past is written in its box."""
    position = {name: index for index, name in enumerate(names)}
    lags: dict[tuple[Edge, bool], list[int]] = defaultdict(list)
    for row in edges.sort_values("lag", kind="stable").to_dict("records"):
        source, target = position[row["source"]], position[row["target"]]
        directed = row["direction"] != "undirected"
        if directed or source < target:
            kind = "edge" if source == target else row["kind"]
            lags[Edge(source, target, kind, directed), row["lag"] > 0].append(row["lag"])
    nodes, arrows = labelled(names), []
    for (edge, lagged), steps in lags.items():
        tag = "lag " + ", ".join(map(str, steps)) if lagged else ""
        if edge.source == edge.target:
            nodes[edge.source].lines.append(f"↻ {tag}")
        else:
            arrows.append(edge._replace(tag=tag))
    return nodes, arrows


def _close_ups(nodes: list[Node], edges: list[Edge]) -> list[tuple[list[int], Drawing]]:
    """For each variable, the nodes that its edges join, and a drawing of those edges alone."""
    touching: list[list[Edge]] = [[] for _ in nodes]
    for edge in edges:
        touching[edge.source].append(edge)
        touching[edge.target].append(edge)
    pictures = []
    for node, own in enumerate(touching):
        shown = sorted({node, *(end for edge in own for end in edge[:2])})
        place = {old: new for new, old in enumerate(shown)}
        moved = [
            edge._replace(source=place[edge.source], target=place[edge.target]) for edge in own
        ]
        pictures.append((shown, draw([nodes[index] for index in shown], moved)))
    return pictures


def _rows_by_name(table: pd.DataFrame, names: list[str]) -> dict[str, Any]:
    """How many rows the whole table has, and how many of them name each variable."""
    ends = pd.concat([table["source"], table["target"][table["target"] != table["source"]]])
    return {"all": len(table), "each": ends.value_counts().reindex(names, fill_value=0).tolist()}
