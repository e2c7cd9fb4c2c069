"""Figures of mean scores: against n or any other axis, side by side, and along a grid."""

import pandas as pd
from matplotlib.figure import Figure

from ...analysis import summarise
from ...analysis.comparisons import describe_rows
from ...analysis.graph_scores import SCORES
from ...analysis.paired import span_text
from ...analysis.scores import SETTING
from ..axes import along, grid_parameters, in_order, value_text
from ..findings import Findings, network_title, networks_text
from .canvas import WIDTH, sheet, shorten
from .panels import (
    Panel,
    against_n,
    columns_for,
    curve_sheet,
    dot_sheet,
    is_starred,
    scale,
    series_styles,
    star,
    star_note,
)


def network_figure(findings: Findings, network: str) -> Figure:
    """The paper's Figures 2-7, for any network."""
    parts = _parts(findings, network)
    panels = [
        Panel(title, metric, rows) for title, rows in parts.items() for metric in _trio(findings)
    ]
    return against_n(findings, panels, pd.concat(parts.values()))


def overview(findings: Findings) -> Figure:
    firsts = [next(iter(_parts(findings, network).items())) for network in findings.networks]
    panels = [Panel(title, findings.metric, rows) for title, rows in firsts]
    return against_n(findings, panels, pd.concat(rows for _, rows in firsts))


def readings(findings: Findings) -> Figure:
    by_model = {model: findings.of_model(findings.by_n, model) for model in findings.models}
    panels = [Panel(model, findings.metric, rows) for model, rows in by_model.items()]
    return against_n(findings, panels, findings.summary, f"Over {networks_text(findings.summary)}.")


def field(findings: Findings) -> Figure:
    """Where some methods lack settings, a first panel shows all of them on the same data sets."""
    shared, metric = findings.shared(findings.models[0], []), findings.metric
    merits = findings.merits(summarise(shared, ["data"], [metric]))
    defaults = list(dict.fromkeys(merits.index.map(findings.default_of)))
    order = sorted(findings.labels, key=lambda name: defaults.index(findings.default_of[name]))
    panels, note = _pooled_panels(findings, list(dict.fromkeys([metric, "skeleton_f1", "seconds"])))
    if not shared.empty:
        note += " The order is that on the data sets that all methods share"
        if len(shared) < panels[0].rows["fits"].sum():
            panels.insert(0, Panel("Shared data sets", metric, summarise(shared, ["n"], [metric])))
            note += f" ({shorten(describe_rows(shared), 200)})"
        note += ", with each tuned method below its default." if findings.results.tuning else "."
    return dot_sheet(findings, panels, _row_captions(findings, order), note)


def ablation(findings: Findings) -> Figure:
    """In the config's order, which keeps settings that differ in one choice together."""
    panels, note = _pooled_panels(findings, _trio(findings))
    return dot_sheet(findings, panels, _row_captions(findings, list(findings.labels)), note)


def against(findings: Findings, x: str) -> Figure:
    axis = along(findings, x)
    parts = axis.rows.groupby("panel", sort=False)
    return curve_sheet(findings, [Panel(str(t), findings.metric, rows) for t, rows in parts], axis)


def scaling(findings: Findings) -> Figure:
    """A curve ends where its method was not run."""
    axis = along(findings, "nodes")
    metrics = ["f1" if findings.metric == "seconds" else findings.metric, "seconds"]
    parts = axis.rows.groupby("panel", sort=False)
    panels = [Panel(str(title), metric, rows) for title, rows in parts for metric in metrics]
    note = f"{axis.note} {findings.times_note}"
    return curve_sheet(findings, panels, axis._replace(note=note), columns=2)


def precision_recall(findings: Findings) -> Figure | None:
    """A grid's settings are joined into a path, and every other method is a point."""
    if not grid_parameters(findings.results):
        return None
    _, summary, captions, note = along(findings, None)
    styles, parts = series_styles(findings, captions), summary.groupby("panel", sort=False)
    steps = {str(name): in_order(rows["x"]) for name, rows in summary.groupby("series")}
    for name, rows in summary.groupby("series"):
        method = findings.results.methods[rows["algorithm"].iloc[0]]
        if method.grid_of:
            values = ", ".join(map(value_text, steps[str(name)]))
            captions[str(name)] += f": {next(iter(method.params))} = {values}"
        else:
            styles[str(name)]["linestyle"] = ""
    columns = columns_for(len(parts))
    figure, axes = sheet(
        [str(title) for title, _ in parts],
        columns,
        1.8 if columns > 2 else 2.8,
        legend={captions[name]: key for name, key in styles.items()},
        note="Means. A line joins a grid's settings in the legend's order, and the first is "
        f"ringed. {star_note(findings, summary)} {note}",
        left=0.55,
        gap=0.6,
        width=WIDTH if columns > 1 else 0.6 * WIDTH,
    )
    for panel, (_, rows) in zip(axes, parts, strict=True):
        for name, path in rows.groupby("series"):
            points = (
                path.set_index("x").reindex(steps[str(name)])[["recall", "precision"]].to_numpy()
            )
            key = styles[str(name)]
            panel.plot(*points.T, clip_on=False, **key)
            best = path[is_starred(findings, path)]
            star(panel, best["recall"], best["precision"], key)
            if key["linestyle"]:
                ring = {"markersize": 9, "fillstyle": "none", "color": key["color"]}
                panel.plot(*points[0], "o", clip_on=False, **ring)
        panel.set(xlabel="Recall", ylabel="Precision")
        scale(panel.xaxis, SCORES["recall"])
        scale(panel.yaxis, SCORES["precision"])
    return figure


def _trio(findings: Findings) -> list[str]:
    last = "f1" if findings.metric in ("recall", "precision") else findings.metric
    return ["recall", "precision", last]


def _parts(findings: Findings, network: str) -> dict[str, pd.DataFrame]:
    """A title and the summary's rows for each data model that is shown for this network."""
    rows = findings.shown[findings.shown["network"] == network]
    return {
        network_title(network) + findings.model_suffix(model): rows[rows["data"] == model]
        for model in findings.models
        if model in set(rows["data"])
    }


def _pooled_panels(findings: Findings, metrics: list[str]) -> tuple[list[Panel], str]:
    """With their note. Within a setting, every method that ran is shown on the same repetitions."""
    summary = findings.of_model(findings.summary)
    shared = findings.shared(findings.models[0], list(SETTING))
    counts = shared.groupby([*SETTING, "algorithm"]).size()
    span = span_text(counts.tolist() or [0])
    by_n = summarise(shared, ["n"], metrics)
    note = (
        f"Over {networks_text(summary)}{findings.model_suffix()}, on the {span} repetitions of "
        f"each setting that its methods share. {findings.footnote(summary, metrics)}"
    )
    return [Panel("", metric, by_n) for metric in metrics], note


def _row_captions(findings: Findings, order: list[str]) -> dict[str, str]:
    """Short, because pale marks and the note tell of missing settings and repetitions."""
    overall = findings.of_model(findings.overall).set_index("algorithm")
    remarks = {
        name: f" ({failed} failed)" * bool(failed) for name, failed in overall["failed"].items()
    }
    remarks |= dict.fromkeys(overall.index[overall["fits"] == 0], " (does not apply)")
    return {name: findings.labels[name] + remarks[name] for name in order if name in remarks}
