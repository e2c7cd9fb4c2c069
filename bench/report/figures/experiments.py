"""Many methods side by side, and growth with the number of nodes."""

from matplotlib.figure import Figure

from ...analysis import summarise
from ..findings import Findings, networks_text
from .panels import Panel, curve_sheet, dot_sheet


def field(findings: Findings) -> Figure:
    ranked = findings.of_model(findings.overall).sort_values("f1", ascending=False, kind="stable")
    titles = {"f1": "Directed edges", "skeleton_f1": "Skeleton", "seconds": "Time per fit"}
    return _pooled(findings, titles, list(ranked["algorithm"]))


def ablation(findings: Findings) -> Figure:
    """In the config's order, which keeps settings that differ in one choice together."""
    return _pooled(
        findings, dict.fromkeys(("recall", "precision", "f1"), ""), list(findings.labels)
    )


def _pooled(findings: Findings, titles: dict[str, str], order: list[str]) -> Figure:
    summary, by_n = findings.of_model(findings.summary), findings.of_model(findings.by_n)
    captions = findings.captions(summary)
    return dot_sheet(
        [Panel(title, metric, by_n) for metric, title in titles.items()],
        {method: captions[method] for method in order if method in captions},
        f"Over {networks_text(summary)}{findings.model_suffix()}. {findings.footnote(summary)}",
    )


def scaling(findings: Findings) -> Figure:
    """Networks of one size are pooled. A curve ends where its method was not run."""
    by_nodes = summarise(findings.of_model(findings.scores), ["n", "nodes"])
    panels = [
        Panel(f"n = {n}{findings.model_suffix()}", metric, rows)
        for n, rows in by_nodes.groupby("n")
        for metric in ("f1", "seconds")
    ]
    return curve_sheet(findings, panels, findings.of_model(findings.summary), "nodes", "Nodes", 2)
