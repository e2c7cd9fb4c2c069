"""Panels of means with intervals: curves for a few methods, a row each for many."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike, NDArray

from ...analysis.graph_scores import SCORES, Score
from ...analysis.summary import score_columns
from ..axes import Along, in_order, value_text
from ..findings import Findings
from .canvas import WIDTH, Style, ink, set_off_label, sheet, shorten, style, text_width

MOST_CURVES = 7
LEAST_SECONDS = 1e-6  # zero has no place on a logarithmic axis
_RATE_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
_PALE = 0.35


class Panel(NamedTuple):
    title: str
    metric: str
    rows: pd.DataFrame  # of a summary: one for each method and value of x


def against_n(
    findings: Findings, panels: Sequence[Panel], summary: pd.DataFrame, note: str = ""
) -> Figure:
    """`summary` holds the settings that the panels are made from."""
    captions = findings.captions(summary)
    note = f"{note} {findings.footnote(summary, [panel.metric for panel in panels])}"
    if len(captions) > MOST_CURVES or summary["n"].nunique() == 1:
        return dot_sheet(findings, panels, captions, note)
    panels = [
        p._replace(rows=p.rows.assign(x=p.rows["n"], series=p.rows["algorithm"])) for p in panels
    ]
    return curve_sheet(findings, panels, Along("Sample size n", summary, captions, note))


def series_styles(findings: Findings, series: Iterable[str]) -> dict[str, Style]:
    """A method looks the same in every figure of a sweep, unless a grid is drawn as one series."""
    names = list(series)
    order = findings.labels if findings.labels.keys() >= set(names) else names
    return {name: style(index) for index, name in enumerate(order) if name in names}


def columns_for(panels: int) -> int:
    return 2 if panels == 4 else min(3, panels)


def curve_sheet(
    findings: Findings, panels: Sequence[Panel], axis: Along, columns: int | None = None
) -> Figure:
    styles, columns = series_styles(findings, axis.captions), columns or columns_for(len(panels))
    figure, axes = sheet(
        [panel.title for panel in panels],
        columns,
        1.55 if columns > 2 else 2.2,
        legend={caption: styles[name] for name, caption in axis.captions.items()},
        note=f"{_means_note(panels, 'x')} {star_note(findings, axis.rows)} {axis.note}",
        left=0.65,
        gap=0.65 if columns > 2 else 0.75,
    )
    for panel, (_, metric, rows) in zip(axes, panels, strict=True):
        series, xs = rows["series"].to_numpy(), _place(panel, rows["x"])
        values, whole = _values(rows, metric), _whole(rows, metric, "x")
        starred = is_starred(findings, rows)
        named = not _numeric(in_order(rows["x"]))  # names have no order, so no line joins them
        for rank, (name, key) in enumerate(styles.items()):
            shift = 0.6 * ((rank + 0.5) / len(styles) - 0.5) * named
            own = np.flatnonzero(series == name)
            own = own[np.argsort(xs[own])]
            _draw(
                panel,
                xs[own] + shift,
                values[own],
                whole[own],
                key | {"linestyle": ""} if named else key,
            )
            best = own[starred[own]]
            star(panel, xs[best] + shift, values[best, 0], key)
        panel.set(xlabel=shorten(axis.label, 30), ylabel=shorten(findings.kinds[metric].title, 26))
        scale(panel.yaxis, findings.kinds[metric])
    return figure


def is_starred(findings: Findings, rows: pd.DataFrame) -> NDArray[np.bool_]:
    """A grid's best setting, where it is only a point of a series and no label can name it."""
    in_series = rows.get("series", rows["algorithm"]) != rows["algorithm"]
    return (in_series & rows["algorithm"].isin(findings.best_settings)).to_numpy()


def star_note(findings: Findings, rows: pd.DataFrame) -> str:
    return "A star marks each grid's best setting." if is_starred(findings, rows).any() else ""


def star(panel: Axes, x: ArrayLike, y: ArrayLike, key: Style) -> None:
    if np.size(x):
        look = {"color": panel.get_facecolor(), "edgecolors": key["color"], "linewidths": 1}
        panel.scatter(x, y, 130, marker="*", zorder=4, clip_on=False, **look)


def row_sheet(
    titles: Sequence[str], captions: Iterable[str], legend: dict[str, Style], note: str, row: float
) -> tuple[Figure, list[Axes]]:
    """Panels with a striped row of this height for each method, named at the left."""
    labels = [shorten(caption, 54) for caption in captions]
    columns = (
        len(titles) if len(titles) <= 4 and text_width(labels) < 2.5 else columns_for(len(titles))
    )
    figure, axes = sheet(
        titles,
        columns,
        max(0.7, row * len(labels)),
        legend=legend,
        note=note,
        left=text_width(labels) + 0.2,
        right=0.2,
        gap=0.25,
    )
    stripes = [
        [(0, y - 0.5), (1, y - 0.5), (1, y + 0.5), (0, y + 0.5)] for y in range(0, len(labels), 2)
    ]
    for index, panel in enumerate(axes):
        shade = PolyCollection(stripes, facecolors=ink(), alpha=0.07, linewidths=0, zorder=0)
        shade.set_transform(panel.get_yaxis_transform())
        panel.add_collection(shade, autolim=False)
        shown = [] if index % columns else labels
        panel.set_yticks(range(len(shown)), shown)
        panel.tick_params(axis="y", length=0)
        panel.grid(False, axis="y")
        panel.set_ylim(len(labels) - 0.5, -0.5)
    return figure, axes


def dot_sheet(
    findings: Findings, panels: Sequence[Panel], captions: dict[str, str], note: str
) -> Figure:
    """A row for each method, in the order of `captions`, and a marker for each sample size."""
    sizes = sorted({n for panel in panels for n in panel.rows["n"]})
    dot: Style = {"linestyle": "", "markersize": 3.5}
    keys = {n: style(index) | dot for index, n in enumerate(sizes)}
    place = {name: index for index, name in enumerate(captions)}
    figure, axes = row_sheet(
        [panel.title for panel in panels],
        captions.values(),
        {f"n = {n}": key for n, key in keys.items()},
        f"{_means_note(panels, 'n')} {note}",
        0.2,
    )
    for panel, (_, metric, rows) in zip(axes, panels, strict=True):
        places, ns = rows["algorithm"].map(place).to_numpy(), rows["n"].to_numpy()
        values, whole = _values(rows, metric), _whole(rows, metric, "n")
        for rank, (n, key) in enumerate(keys.items()):
            # Each size has its own height in the row, so that intervals do not hide one another.
            y = places[ns == n] + 0.7 * ((rank + 0.5) / len(sizes) - 0.5)
            _draw(panel, y, values[ns == n], whole[ns == n], key, way=-1)
        panel.set_xlabel(shorten(findings.kinds[metric].title, 26))
        scale(panel.xaxis, findings.kinds[metric])
    return figure


def scale(axis: Axis, score: Score) -> None:
    """Rates run from 0 to 1, and time is logarithmic. Call it after plotting."""
    name = axis.axis_name  # type: ignore[attr-defined]
    if score == SCORES["seconds"]:
        if not 0 < axis.get_data_interval()[1] < np.inf:
            axis.axes.set(**{f"{name}lim": (0.001, 1)})
        axis.axes.set(**{f"{name}scale": "log"})
        low, high = axis.get_view_interval()
        locator = LogLocator(subs=(1,) if high > 30 * low else (1, 2, 5), numticks=20)
        ticks = [at for at in locator.tick_values(low, high) if low <= at <= high]
        room = max(2, int(axis.axes.get_position().width * WIDTH / 0.33)) if name == "x" else 8
        axis.set_ticks(
            ticks[:: max(1, -(-len(ticks) // room))] or [float(f"{(low * high) ** 0.5:.2g}")]
        )
        axis.set_minor_locator(NullLocator())
    elif score.most == 1:
        narrow = name == "x" and axis.axes.get_position().width < 0.17
        axis.set_ticks((0, 0.5, 1) if narrow else _RATE_TICKS)
        axis.axes.set(**{f"{name}lim": (0, 1)})
    else:
        axis.set_major_locator(MaxNLocator(3 if name == "x" else 5))
        if score.least == 0:
            axis.axes.set(**{f"{name}lim": (0, None)})
    axis.set_major_formatter(FormatStrFormatter("%g"))
    axis.grid(True)
    if name == "y":
        low, high = axis.get_view_interval()
        set_off_label(axis, [f"{at:g}" for at in axis.get_majorticklocs() if low <= at <= high])


def _means_note(panels: Sequence[Panel], x: str) -> str:
    intervals = any(rows[f"{metric}_low"].notna().any() for _, metric, rows in panels)
    pale = not all(_whole(rows, metric, x).all() for _, metric, rows in panels)
    return ("Means with 95% intervals." if intervals else "Means.") + pale * (
        " A pale mark lacks some of the others' settings, or its score is undefined for some fits."
    )


def _whole(rows: pd.DataFrame, metric: str, x: str) -> NDArray[np.bool_]:
    whole = rows["settings"] == rows.groupby(x, sort=False)["settings"].transform("max")
    if metric != "seconds":
        whole &= rows[f"{metric}_fits"] == rows["fits"]
    return (whole | rows[metric].isna()).to_numpy()


def _values(rows: pd.DataFrame, metric: str) -> NDArray[np.float64]:
    """Columns of mean, low and high."""
    values = rows[score_columns(metric)[:3]].to_numpy(float, copy=True)
    if metric == "seconds":
        values[:, 1] = np.maximum(values[:, 1], values[:, 0] / 10)
        values = np.maximum(values, LEAST_SECONDS)
    return values


def _draw(
    panel: Axes,
    at: NDArray[Any],
    values: NDArray[np.float64],
    whole: NDArray[np.bool_],
    key: Style,
    way: int = 1,
) -> None:
    """Means and intervals, upright or, with `way` -1, lying down."""
    for chosen, alpha in (whole, 1), (~whole, _PALE):
        if alpha == 1 or chosen.any():
            own = np.where(chosen[:, None], values, np.nan)
            # All the intervals as one broken line, which draws far faster than errorbar does.
            bars = np.repeat(at, 3), (own[:, [1, 2, 0]] * [1, 1, np.nan]).ravel()
            panel.plot(
                *bars[::way],
                color=key["color"],
                linewidth=0.7,
                linestyle="-",
                marker="",
                alpha=alpha,
            )
            means = at, own[:, 0] if alpha == 1 else values[:, 0]
            panel.plot(*means[::way], zorder=2 + alpha, clip_on=False, alpha=alpha, **key)


def _numeric(values: list[Any]) -> bool:
    return all(isinstance(value, Real) and np.isfinite(float(value)) for value in values)


def _place(panel: Axes, xs: "pd.Series[Any]") -> NDArray[np.float64]:
    """Sets up the x axis for these numbers or names, and returns their places on it."""
    values = in_order(xs)
    numeric = _numeric(values)
    places = np.array(values if numeric else range(len(values)), float)
    spread = places
    if numeric and 0 < 8 * places[0] <= places[-1]:
        panel.set_xscale("log")
        panel.xaxis.set_minor_locator(NullLocator())
        spread = np.log(places)
    labels = [shorten(value_text(value), 16) for value in values]
    room = panel.get_position().width * WIDTH * 0.9  # inches between the first and the last
    if numeric:  # leave out labels that would collide
        kept = [len(values) - 1]
        for index in reversed(range(len(values) - 1)):
            inches = room * (spread[kept[-1]] - spread[index]) / np.ptp(spread)
            if inches > 0.032 * (len(labels[index]) + len(labels[kept[-1]])) + 0.04:
                kept.append(index)
        panel.set_xticks(places[kept], [labels[index] for index in kept])
    else:
        fit = min(1, room / (len(labels) * text_width(labels) + 1e-9))
        panel.set_xticks(
            places,
            labels,
            size=float(panel.xaxis.get_ticklabels()[0].get_fontsize()) * max(fit, 0.5),
        )
        panel.set_xlim(-0.5, len(values) - 0.5)
    return xs.map(dict(zip(values, places, strict=True))).to_numpy(float)
