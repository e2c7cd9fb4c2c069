"""A drawing of a graph as PNG or PDF."""

from pathlib import Path

import numpy as np
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import BoxStyle
from matplotlib.path import Path as Curve

from ..drawing import FONT_SIZE, STROKES, Drawing
from ..layout import NODE_HEIGHT
from .canvas import house_style, save

_MOST_PIXELS, _LONGEST_SIDE = 30e6, 30_000
_ARROWHEAD = np.array([1, -8 + 4j, -8 - 4j])  # in the complex plane, pointing right


def save_drawing(drawing: Drawing, path: Path) -> None:
    """One unit of the layout is one point."""
    width = max(drawing.layout.width, 120 * len(drawing.legend))
    height = drawing.layout.height + 30 * bool(drawing.legend)
    zoom = min(2, (_MOST_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height))
    with house_style():
        figure = Figure((width / 72, height / 72), dpi=72 * zoom)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        curves, heads = [], []
        for index, edge in enumerate(drawing.edges):
            points = drawing.curve(index)
            curves.append(Curve(points, [Curve.MOVETO] + [Curve.CURVE4] * (len(points) - 1)))
            tip, before = complex(*points[-1]), complex(*points[-2])
            head = tip + _ARROWHEAD * edge.directed * (tip - before) / abs(tip - before)
            heads.append(np.column_stack([head.real, head.imag]))
        strokes = [STROKES[edge.kind] for edge in drawing.edges]
        colours = [stroke.colour for stroke in strokes]
        if curves:
            lines = PathCollection(curves, facecolors="none", edgecolors=colours)
            lines.set_linewidth([edge.width for edge in drawing.edges])
            lines.set_linestyle(
                [(0, stroke.dashes) if stroke.dashes else "-" for stroke in strokes]
            )
            axes.add_collection(lines)
            axes.add_collection(PolyCollection(heads, facecolors=colours, linewidths=0))
        rounded, boxes = BoxStyle.Round(pad=0, rounding_size=4), []
        for (x, y), label, box in zip(
            drawing.layout.centres, drawing.labels, drawing.widths, strict=True
        ):
            boxes.append(rounded(x - box / 2, y - NODE_HEIGHT / 2, box, NODE_HEIGHT, 1))
            axes.text(x, y + 4, label, size=FONT_SIZE, ha="center")
        axes.add_collection(PathCollection(boxes, facecolors="#e6edf4", edgecolors="#8a939c"))
        if drawing.legend:
            keys = [
                Line2D([], [], color=colour, dashes=dashes or (None, None), linewidth=weight)
                for colour, dashes, weight in (STROKES[kind] for kind in drawing.legend)
            ]
            figure.legend(keys, drawing.legend, loc="lower left", ncols=5, fontsize=FONT_SIZE)
        save(figure, path)
