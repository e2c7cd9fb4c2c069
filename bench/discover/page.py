"""The pictures of a result, and the page that shows all of it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import escape

from ..report.drawing import Edge, Node, draw, draw_difference, labelled
from ..report.figures.graph import save_drawing
from ..report.templating import TEMPLATES
from ..store.files import Outputs
from ..tables.wording import quoted
from . import prose
from .page_evidence import packed_evidence
from .result import Discovery

PICTURES = ("png", "pdf", "svg")
# What each part may take of the page, which so stays under 10 MB.
_BYTES = {"graph": 1_500_000, "difference": 500_000, "close-ups": 1_200_000}
_BYTES |= {"edge": 1_800_000, "effect": 900_000, "level": 200_000, "alternative": 200_000}
_BYTES_A_ROW = 500  # of a table, without its names


def write_page(found: Discovery, outputs: Outputs) -> None:
    """Write the pictures and report.html, whose notes also say what a picture cannot show."""
    edges = found.edges.assign(kind=[_kind(edge) for edge in found.edges.itertuples()])
    nodes, arrows = _picture(found.names, edges, found._graph.hidden_causes)
    drawings = {"graph": draw(nodes, arrows)}
    if found.truth is not None and found.scored is not None:
        within = found._graph.matrix(edges[edges["lag"] == 0], 1) != 0
        partly = within & within.T & found.method.partly_directed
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

    whole = drawings["graph"]
    while len(svg["graph"].encode()) > _BYTES["graph"] and whole.edges:
        kept = len(whole.edges) * _BYTES["graph"] // len(svg["graph"].encode()) * 9 // 10
        svg["graph"] = (whole := draw(nodes, arrows[:kept])).svg()
    if len(svg.get("difference", "").encode()) > _BYTES["difference"]:
        del svg["difference"]
    tables = {
        "edge": edges,
        "level": found.levels,
        "alternative": found.alternatives,
        "effect": found.summed_effects.sort_values("sure", ascending=False, kind="stable"),
    }
    shown = {key: _first_rows(table, _BYTES[key]) for key, table in tables.items()}
    folder = Path(__file__).parent
    html = TEMPLATES.from_string((folder / "page.html").read_text("utf-8")).render(
        found=found,
        notes=notes,
        summary=_with_labels(found.summary, found.names),
        prose=prose,
        drawings=drawings,
        svg=svg,
        arrows_left_out=len(arrows) - len(whole.edges),
        has_hidden=len(nodes) > len(found.names),
        tables=tables,
        shown=shown,
        position={name: index for index, name in enumerate(found.names)},
        scripts=[(folder / name).read_text("utf-8") for name in ("evidence.js", "focus.js")],
        data={
            "names": found.names,
            "ends": [edge[:2] for edge in whole.edges],
            "closeUps": dict(_close_ups(nodes, arrows, len(found.names))),
            "rows": {key: _rows_by_name(table, found.names) for key, table in tables.items()},
            "evidence": packed_evidence(found, shown["edge"], shown["effect"]),
        },
    )
    outputs.write_text("report.html", html)


def _first_rows(table: pd.DataFrame, room: int) -> pd.DataFrame:
    texts = table.head(room // _BYTES_A_ROW).filter(["source", "target", "level", "baseline"])
    sizes = (_BYTES_A_ROW + len(escape("".join(row)).encode()) for row in texts.to_numpy())
    return table.head(sum(size <= room for size in accumulate(sizes)))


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


def _picture(
    names: list[str], edges: pd.DataFrame, hidden: list[list[int]]
) -> tuple[list[Node], list[Edge]]:
    """Like edges at several lags share an arrow, and a column's own past is written in its box."""
    position = {name: index for index, name in enumerate(names)}
    lags: dict[tuple[Edge, bool], list[int]] = defaultdict(list)
    for row in edges.to_dict("records"):
        source, target = position[row["source"]], position[row["target"]]
        directed = row["direction"] != "undirected"
        if directed or source < target:
            kind = "edge" if source == target else row["kind"]
            lags[Edge(source, target, kind, directed), row["lag"] > 0].append(row["lag"])
    nodes, arrows = labelled(names), []
    for number, columns in enumerate(hidden, 1):
        arrows += [Edge(len(nodes), column, "hidden cause") for column in columns]
        name = "hidden cause" + f" {number}" * (len(hidden) > 1)
        nodes.append(Node(name, [name], hidden=True))
    for (edge, lagged), steps in lags.items():
        tag = "lag " + ", ".join(map(str, sorted(steps))) if lagged else ""
        if edge.source == edge.target:
            nodes[edge.source].lines.append(f"↻ {tag}")
        else:
            arrows.append(edge._replace(tag=tag))
    return nodes, arrows


def _close_ups(nodes: list[Node], edges: list[Edge], count: int) -> Iterator[tuple[int, Any]]:
    """A drawing of each variable's edges alone; the busiest first, while there is room."""
    touching: list[list[Edge]] = [[] for _ in nodes]
    for edge in edges:
        touching[edge.source].append(edge)
        touching[edge.target].append(edge)
    room = _BYTES["close-ups"]
    for node in np.argsort([-len(own) for own in touching[:count]], kind="stable").tolist():
        own = touching[node]
        shown = sorted({node, *(end for edge in own for end in edge[:2])})
        place = {old: new for new, old in enumerate(shown)}
        moved = [
            edge._replace(source=place[edge.source], target=place[edge.target]) for edge in own
        ]
        svg = draw([nodes[index] for index in shown], moved).svg()
        if (room := room - len(htmlsafe_json_dumps([svg, shown, [e[:2] for e in own]]))) < 0:
            return
        yield node, {"nodes": shown, "ends": [edge[:2] for edge in own], "svg": svg}


def _rows_by_name(table: pd.DataFrame, names: list[str]) -> dict[str, Any]:
    """How many rows the whole table has, and how many of them name each variable."""
    ends = pd.concat([table["source"], table["target"][table["target"] != table["source"]]])
    return {"all": len(table), "each": ends.value_counts().reindex(names, fill_value=0).tolist()}
