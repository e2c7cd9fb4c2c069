"""A drawing of a graph as PNG or PDF."""

from collections.abc import Iterable
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import BoxStyle
from matplotlib.path import Path as Curve

from ..drawing import FONT_SIZE, KEY_LENGTH, STROKES, TAG_SIZE, Drawing
from ..layout import MARGIN
from .canvas import house_style, save

_MOST_PIXELS, _LONGEST_SIDE = 30e6, 30_000
_ARROWHEAD = np.array([1, -8 + 4j, -8 - 4j])  # in the complex plane, pointing right
_LACKING = "The font lacks some letters. The SVG picture has them."


def save_drawing(drawing: Drawing, paths: Iterable[Path]) -> list[str]:
    """Write the files, and return the names with letters that no font here has."""
    with house_style():
        fonts = [
            get_font(findfont(FontProperties(family=[name])))
            for name in mpl.rcParams["font.family"]
        ]
        letters = {letter for node in drawing.nodes for letter in "".join(node.lines)}
        lacking = {c for c in letters if not any(font.get_char_index(ord(c)) for font in fonts)}
        # One unit of the layout is one point.
        width = max(drawing.width, 350 * bool(lacking))
        height = drawing.height + 20 * bool(lacking)
        zoom = min(2, (_MOST_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height))
        figure = Figure((width / 72, height / 72), dpi=72 * zoom)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        _draw_edges(axes, drawing)
        _draw_nodes(axes, drawing)
        if lacking:
            axes.text(MARGIN, height - 6, _LACKING, size=FONT_SIZE, color="#b34700")
        for path in paths:
            save(figure, path)
    return [node.name for node in drawing.nodes if lacking.intersection("".join(node.lines))]


def _draw_edges(axes: Axes, drawing: Drawing) -> None:
    curves, heads = [], []
    for index, edge in enumerate(drawing.edges):
        points = drawing.curve(index)
        curves.append(Curve(points, [Curve.MOVETO] + [Curve.CURVE4] * (len(points) - 1)))
        tip, before = complex(*points[-1]), complex(*points[-2])
        head = tip + _ARROWHEAD * edge.directed * (tip - before) / abs(tip - before)
        heads.append(np.column_stack([head.real, head.imag]))
    for tag, box in drawing.tags():
        ground = {"color": "white", "pad": 0}
        axes.text(box.x, box.y + 3, tag, size=TAG_SIZE, ha="center", bbox=ground)
    for kind, (x, y) in drawing.keys.items():
        curves.append(Curve([(x, y), (x + KEY_LENGTH, y)]))
        axes.text(x + KEY_LENGTH + 6, y + 4, kind, size=FONT_SIZE)
    if not curves:
        return
    strokes = [STROKES[kind] for kind in (*(edge.kind for edge in drawing.edges), *drawing.keys)]
    colours = [stroke.colour for stroke in strokes]
    lines = PathCollection(curves, facecolors="none", edgecolors=colours)
    lines.set_linewidth([stroke.width for stroke in strokes])
    # matplotlib measures dashes in line widths.
    lines.set_linestyle(
        [(0, [dash / width for dash in dashes]) if dashes else "-" for _, dashes, width in strokes]
    )
    axes.add_collection(lines)
    axes.add_collection(PolyCollection(heads, facecolors=colours, linewidths=0))


def _draw_nodes(axes: Axes, drawing: Drawing) -> None:
    rounded, outlines = BoxStyle.Round(pad=0, rounding_size=4), []
    for index, (x, y, width, height) in enumerate(drawing.layout.boxes):
        outlines.append(rounded(x - width / 2, y - height / 2, width, height, 1))
        for line, middle, baseline in drawing.baselines(index):
            axes.text(middle, baseline, line, size=FONT_SIZE, ha="center")
    plain, hidden = ("#e6edf4", "#8a939c", "-"), ("white", STROKES["hidden cause"].colour, "--")
    faces, rims, dashes = zip(*(hidden if n.hidden else plain for n in drawing.nodes), strict=True)
    boxes = PathCollection(outlines, facecolors=faces, edgecolors=rims, linestyles=list(dashes))
    axes.add_collection(boxes)
