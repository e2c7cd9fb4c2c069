"""Pictures of a graph, and of its differences from the truth. matrix[i, j] is j → i."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..analysis.graph_scores import mark_edges
from ..networks import Graph
from .layout import MARGIN, Box, Layout, Point, lay_out
from .templating import render

FONT_SIZE, TAG_SIZE, LINE_HEIGHT, KEY_LENGTH = 12, 10, 14, 28
_ARROW_ROOM = 12
_LONGEST_LABEL, _HEAD = 44, 20
# Up to 24 letters, ending at a cut or between words where it can.
_LINE = re.compile(r".{1,24}$|.{8,23}…|.{8,24}(?<=[ _./:-])|.{24}")


class Stroke(NamedTuple):
    """Kinds of edge that share a picture differ in dashes or weight, and not in colour alone."""

    colour: str
    dashes: tuple[float, ...] = ()
    width: float = 1.3


STROKES = {
    "edge": Stroke("#444444"),
    "sure": Stroke("#222222", (), 2),
    "not sure": Stroke("#808080", (), 1),
    "direction uncertain": Stroke("#0072b2", (6, 3)),
    "direction assumed": Stroke("#a8508a", (12, 3)),
    "failed check": Stroke("#d55e00", (2, 2), 1.8),
    "right": Stroke("#444444"),
    "undirected": Stroke("#009e73", (9, 2, 2, 2), 1.6),
    "reversed": Stroke("#e69f00", (), 3),
    "missing": Stroke("#0072b2", (2, 3), 1.6),
    "extra": Stroke("#d55e00", (7, 3), 1.6),
    "hidden cause": Stroke("#a8508a", (1, 3), 1.2),
}


class Edge(NamedTuple):
    source: int
    target: int
    kind: str = "edge"
    directed: bool = True
    tag: str = ""  # a short text before the arrowhead


class Node(NamedTuple):
    name: str
    lines: list[str]  # as shown
    hidden: bool = False  # a cause that is no column


@dataclass(frozen=True)
class Drawing:
    """A graph that has been laid out, in pixels, with its legend underneath."""

    nodes: list[Node]
    edges: list[Edge]
    layout: Layout
    keys: dict[str, Point]  # where each kind of edge starts in the legend
    width: float
    height: float

    def curve(self, index: int) -> list[Point]:
        """The start of an edge, then three points for each of its cubic Bézier segments."""
        route = self.layout.routes[index]
        points = route[:1]
        for (x0, y0), (x1, y1) in pairwise(route):
            # A steep edge arrives at an angle, so that its arrowhead follows it.
            slant = 0.3 * (y0 - y1) if (x1, y1) == route[-1] else 0
            middle = (x0 + x1) / 2
            points += [(middle, y0), (middle, y1 + max(-14, min(14, slant))), (x1, y1)]
        return points

    def baselines(self, index: int) -> Iterator[tuple[str, float, float]]:
        """Each line of a node's label, and the middle of its baseline."""
        lines, box = self.nodes[index].lines, self.layout.boxes[index]
        for row, line in enumerate(lines):
            yield line, box.x, box.y + 4 + LINE_HEIGHT * (row - (len(lines) - 1) / 2)

    def tags(self) -> Iterator[tuple[str, Box]]:
        """Each tag, and the stretch of its edge that it covers."""
        for edge, route in zip(self.edges, self.layout.routes, strict=True):
            if edge.tag:
                (before, _), (x, y) = route[-2:]
                width = _width(edge.tag, TAG_SIZE) + 2
                back = _ARROW_ROOM + width / 2
                yield edge.tag, Box(x - back if before < x else x + back, y, width, TAG_SIZE)

    def svg(self) -> str:
        """An <svg> element, for a file or inside HTML. Names in any script show as they are."""
        sizes = {"font": FONT_SIZE, "tag": TAG_SIZE, "key": KEY_LENGTH}
        return render("graph.svg", drawing=self, strokes=STROKES, sizes=sizes)


def draw(nodes: Sequence[Node], edges: list[Edge], legend: Sequence[str] | None = None) -> Drawing:
    """Lay out edges between different nodes. By default the legend has the kinds that occur."""
    sizes = [
        (12 + max(map(_width, node.lines)), 6 + LINE_HEIGHT * len(node.lines)) for node in nodes
    ]
    tags = [_width(edge.tag, TAG_SIZE) + _ARROW_ROOM + 2 if edge.tag else 0 for edge in edges]
    layout = lay_out(sizes, [edge[:2] for edge in edges], tags)
    if legend is None:
        legend = sorted({edge.kind for edge in edges}, key=list(STROKES).index)
    keys, width, height, x = {}, layout.width, layout.height, np.inf
    for kind in legend:
        room = KEY_LENGTH + 6 + _width(kind) + 2 * MARGIN
        if x + room > max(width, 360):
            x, height = MARGIN, height + 20
        keys[kind] = x, height - 10
        x += room
        width = max(width, x - MARGIN)
    return Drawing(list(nodes), edges, layout, keys, width, height)


def draw_graph(graph: Graph, names: Sequence[str]) -> Drawing:
    """Every edge between two columns alike, in the order of `Graph.edges`, with any lag."""
    edges = [
        Edge(source, target, tag=f"lag {lag}" if lag else "")
        for source, target, lag, _ in graph.without_own_past().edges.tolist()
    ]
    return draw(labelled(names), edges, legend=())


def draw_difference(
    truth: NDArray[Any],
    estimate: NDArray[Any],
    names: Sequence[str],
    *,
    partly_directed: bool | NDArray[np.bool_] = False,
) -> Drawing:
    """The estimate with right, reversed, missing and extra edges marked, as by `mark_edges`."""
    marks = mark_edges(truth, estimate, partly_directed)
    no_arrow = (estimate != 0) & (estimate.T != 0) & partly_directed
    edges = [
        Edge(source, target, kind, not no_arrow[target, source])
        for kind, mask in marks.items()
        for target, source in np.argwhere(mask).tolist()
    ]
    legend = [kind for kind in marks if np.any(partly_directed) or kind != "undirected"]
    return draw(labelled(names), edges, legend)


def labelled(names: Sequence[str]) -> list[Node]:
    """Nodes with short labels, of which no two are alike."""
    # Control characters have no glyph, and XML forbids most of them.
    shown = ["".join(c if c.isprintable() else " " for c in str(name)) for name in names]
    plain = [" ".join(unicodedata.normalize("NFC", name).split()) for name in shown]
    shared: Counter[str] = Counter()  # how much of its start a name has in common with another
    for pair in pairwise(sorted(plain)):
        for name in pair:
            shared[name] = max(shared[name], len(commonprefix(pair)))  # noqa: RUF071 - not paths
    labels = [_shortened(name, shared[name]) for name in plain]
    while len(uses := Counter(labels)) < len(labels):
        labels = [f"{text} #{k}" if uses[text] > 1 else text for k, text in enumerate(labels, 1)]
    return [
        Node(name, _LINE.findall(label) or [""]) for name, label in zip(shown, labels, strict=True)
    ]


def _shortened(name: str, shared: int) -> str:
    """The start of a long name, and then its end or else the part that sets it apart."""
    if len(name) <= _LONGEST_LABEL:
        return name
    rest = _LONGEST_LABEL - _HEAD - 2
    start = len(name) - rest
    if _HEAD <= shared < start:
        earliest = max(_HEAD, shared - rest // 2)
        start = max(earliest, *(name.rfind(mark, earliest, shared) + 1 for mark in " _"))
    gap, end = "…" * (start > _HEAD), "…" * (start + rest < len(name))
    return f"{name[:_HEAD]}{gap}{name[start : start + rest]}{end}"


def _width(text: str, size: float = FONT_SIZE) -> float:
    """Roughly, because the font that shows an SVG is not known here."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in "mwMW@%…#↻" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.38 if letter in "fijlrtI .,:;()" else 0.74 if letter.isupper() else 0.63
