"""Many methods side by side, and growth with the number of nodes."""

from ...analysis import summarise
from ..findings import Findings
from .panels import Panel, curve_sheet, dot_sheet
from .sheet import Picture


def field(findings: Findings) -> Picture:
    ranked = findings.of_model(findings.overall).sort_values("f1", ascending=False, kind="stable")
    titles = {"f1": "Directed edges", "skeleton_f1": "Skeleton", "seconds": "Time a fit"}
    return _pooled(findings, "field", titles, list(ranked["algorithm"]), "best F1 first")


def ablation(findings: Findings) -> Picture:
    titles = dict.fromkeys(("recall", "precision", "f1"), "")
    return _pooled(findings, "ablation", titles, list(findings.labels), "in the config's order")


def _pooled(
    findings: Findings, name: str, titles: dict[str, str], order: list[str], how: str
) -> Picture:
    summary = findings.of_model(findings.summary)
    captions = findings.captions(summary)
    panels = [
        Panel(title, metric, findings.of_model(findings.by_n)) for metric, title in titles.items()
    ]
    scope = f"{summary['network'].nunique()} networks{findings.model_suffix(findings.models[0])}"
    figure = dot_sheet(
        panels,
        {method: captions[method] for method in order if method in captions},
        f"Over {scope}. {findings.footnote(summary)}",
    )
    return Picture(name, f"Every method over {scope}, {how}.", figure)


def scaling(findings: Findings) -> Picture:
    by_nodes = summarise(findings.of_model(findings.scores), ["n", "nodes"])
    suffix = findings.model_suffix(findings.models[0])
    panels = [
        Panel(f"n = {n}{suffix}", metric, rows)
        for n, rows in by_nodes.groupby("n")
        for metric in ("f1", "seconds")
    ]
    figure = curve_sheet(findings, panels, findings.of_model(findings.summary), "nodes", "Nodes", 2)
    caption = "F1 and time against the number of nodes. A curve ends where its method was not run."
    return Picture("scaling", caption, figure)
