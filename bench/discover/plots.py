"""The evidence for a pair of columns as a matplotlib figure. The page draws the same."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..report.figures.canvas import house_style
from .evidence import Evidence

_POINTS, _FIT, _ASIDE = "#0072b2", "#000000", "#d55e00"


def plot_pair(
    evidence: Evidence, source: int, target: int, response: pd.DataFrame | None
) -> Figure:
    """A panel for the edge at each lag, and one for each level's `response`."""
    lags = evidence.lags(source, target)
    responses = (
        [] if response is None else [rows for _, rows in response.groupby("level", sort=False)]
    )
    count = len(lags) + len(responses)
    across = min(count, 2)
    with house_style():
        figure = Figure((3.6 * across, 3 * -(-count // across)), layout="constrained")
        panels = [figure.add_subplot(-(-count // across), across, k + 1) for k in range(count)]
        for axes, lag in zip(panels, lags, strict=False):
            _draw_data(axes, evidence, source, target, lag)
        for axes, rows in zip(panels[len(lags) :], responses, strict=True):
            _draw_response(axes, rows)
    return figure


def _draw_data(axes: Axes, evidence: Evidence, source: int, target: int, lag: int) -> None:
    cause, own, effect = (
        evidence.cause(source, lag),
        evidence.cause(target, 0),
        evidence.effect(target),
    )
    fit = effect.fits[source, lag]
    x, y = cause.values, effect.residuals + fit.at(cause.values)
    if cause.levels:
        x = x + np.random.default_rng(0).uniform(-0.25, 0.25, len(x))
    aside = ~np.isnan(cause.aside) | ~np.isnan(own.aside)
    axes.scatter(x[~aside], y[~aside], 6, _POINTS, alpha=0.4, linewidths=0)
    if cause.levels:
        axes.hlines(fit.heights, fit.knots - 0.4, fit.knots + 0.4, _FIT)
        axes.set_xticks(fit.knots, cause.levels, rotation=90 * (len("".join(cause.levels)) > 40))
    else:
        axes.autoscale_view()
        axes.set_xlim(axes.get_xlim())
        axes.plot(fit.knots, fit.heights, color=_FIT)
    if aside.any():  # at the border if they lie beyond it, so that the rest stays legible
        x = np.where(np.isnan(cause.aside), x, cause.aside).clip(*axes.set_xlim(axes.get_xlim()))
        y = (y + np.nan_to_num(own.aside - own.values)).clip(*axes.set_ylim(axes.get_ylim()))
        axes.scatter(x[aside], y[aside], 20, _ASIDE, marker="x", clip_on=False)
        axes.set_title("× has a cell that was set aside", loc="right", color=_ASIDE)
    _label(axes, cause.label, effect.label)


def _draw_response(axes: Axes, rows: pd.DataFrame) -> None:
    first = rows.iloc[0]
    axes.axhline(0, color="#808080", linewidth=0.6)
    axes.vlines(rows["after"], rows["effect_low"], rows["effect_high"], _POINTS)
    axes.plot(rows["after"], rows["effect"], "o", color=_FIT, markersize=3)
    axes.update_datalim([(0, 0)])
    axes.locator_params("x", integer=True)
    push = f"{first['level']} against {first['baseline']}" if first["level"] else "one unit"
    _label(
        axes,
        f"{first['unit']}s later",
        f"Response of {first['target']} to {push} of {first['source']}",
    )


def _label(axes: Axes, x: str, y: str) -> None:
    axes.set_xlabel(textwrap.fill(x, 50, max_lines=3))
    axes.set_ylabel(textwrap.fill(y, 40, max_lines=3))
