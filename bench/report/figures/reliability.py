"""How often edges are right, against the probability that they were given."""

import pandas as pd
from matplotlib.figure import Figure

from ...analysis.calibration import FLOOR
from ...analysis.graph_scores import SCORES
from ..findings import Findings, pooled_text
from .canvas import WIDTH, Style, ink, sheet, style
from .panels import scale, series_styles

_ALL: Style = {"linewidth": 1.6, "marker": "o", "markersize": 4, "zorder": 3}


def reliability(findings: Findings) -> Figure | None:
    """A panel for each data model, with a curve for each method that gives probabilities.

    If there is only one data model, each method has a panel, with a curve for each n.
    """
    table = findings.calibration
    if not table["pairs"].any():
        return None
    methods = table["algorithm"].unique().tolist()
    summary = findings.summary[findings.summary["algorithm"].isin(methods)]
    captions = findings.captions(summary)
    models = [model for model in findings.models if model in set(table["data"])]
    pooled = table["n"] == "all"
    if len(models) > 1:
        panels = {model: findings.of_model(table, model) for model in models}
        curves = {
            captions[name]: (pooled & (table["algorithm"] == name), key)
            for name, key in series_styles(findings, methods).items()
        }
    else:
        panels = {captions[name]: table[table["algorithm"] == name] for name in methods}
        curves = {"all n": (pooled, _ALL | {"color": ink()})}
        sizes = sorted(set(table["n"]) - {"all"}, key=int)
        for index, n in enumerate(sizes if len(sizes) > 1 else []):
            thin = style(index + 4) | {"linewidth": 0.7, "markersize": 3}
            curves[f"n = {n}"] = table["n"] == n, thin
    about = pooled_text(summary) + findings.model_suffix(models[0]) * (len(models) == 1)
    columns = min(2, len(panels)) if len(panels) <= 4 else 3 if len(panels) <= 9 else 5
    width = WIDTH if columns > 1 else WIDTH / 2
    figure, axes = sheet(
        list(panels),
        columns,
        (width - 0.4) / columns - 0.25,
        legend={label: key for label, (_, key) in curves.items()},
        note=f"Ordered pairs with a probability above {FLOOR}, in ten bins, on {about}. "
        f"ECE: expected calibration error. {findings.footnote(table.assign(failed=0, data=''))}",
        gap=0.25,
        width=width,
    )
    for index, (panel, bins) in enumerate(zip(axes, panels.values(), strict=True)):
        panel.plot([0, 1], [0, 1], color="#999999", linewidth=0.7)
        for rows, key in curves.values():
            own = bins[rows[bins.index]]
            panel.plot(own["probability"], own["share_right"], clip_on=False, **key)
        panel.text(0.04, 0.98, _error_text(bins[pooled[bins.index]]), va="top", size="small")
        panel.set_xlabel("Probability given")
        scale(panel.xaxis, SCORES["precision"])
        scale(panel.yaxis, SCORES["precision"])
        if index % columns:
            panel.tick_params(labelleft=False)
        else:
            panel.set_ylabel("Share that are true")
    return figure


def _error_text(bins: pd.DataFrame) -> str:
    """Of several methods, the range of their errors."""
    errors = bins["ece"].dropna()
    if errors.empty:
        return "No pairs"
    if bins["algorithm"].nunique() > 1:
        return f"ECE {errors.min():.3f} to {errors.max():.3f}"
    return f"ECE {errors.iloc[0]:.3f}\n{bins['pairs'].sum():,} pairs"
