"""A shaded table of F1 for each n: a row for each data model, a column for each method."""

import numpy as np

from ..findings import Findings
from .sheet import Picture, sheet, shorten, text_width


def robustness(findings: Findings) -> Picture:
    captions = findings.captions(findings.summary)
    methods = [shorten(caption) for caption in captions.values()]
    models = [shorten(model, 40) for model in findings.models]
    sizes = findings.by_n.groupby("n")
    columns = min(len(sizes), 2 if len(methods) <= 8 else 1)
    low, mean, high = (findings.by_n[name] for name in ("f1_low", "f1", "f1_high"))
    margin = np.fmax(high - mean, mean - low).max()
    note = "Mean F1 over the networks."
    note += (
        f" No 95% interval is wider than ±{np.ceil(margin * 100) / 100:.2f}." if margin > 0 else ""
    )
    note += " * Some fits failed." if findings.summary["failed"].any() else ""
    figure, axes = sheet(
        len(sizes),
        columns,
        0.2 * len(models),
        note=f"{note} {findings.footnote(findings.summary)}",
        left=max(text_width(models, 7) + 0.2, 0.71 * text_width(methods, 7)),
        gap=0.15,
        below=0.71 * text_width(methods, 7) + 0.2,
    )
    for index, (panel, (n, rows)) in enumerate(zip(axes, sizes, strict=True)):
        f1, failed = (
            rows.pivot(index="data", columns="algorithm", values=name)
            .reindex(index=findings.models, columns=list(captions))
            .to_numpy(float)
            for name in ("f1", "failed")
        )
        panel.pcolormesh(f1, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.8)
        for (row, column), value in np.ndenumerate(f1):
            text = "–" if np.isnan(value) else f"{value:.2f}" + "*" * bool(failed[row, column])
            colour = "white" if value > 0.62 else "black"
            panel.text(
                column + 0.5, row + 0.53, text, ha="center", va="center", size=6.5, color=colour
            )
        panel.set(title=f"n = {n}", ylim=(len(models), 0), frame_on=False)
        panel.set_xticks(
            np.arange(len(methods)) + 0.5, methods, rotation=45, ha="right", rotation_mode="anchor"
        )
        shown = [] if index % columns else models
        panel.set_yticks(np.arange(len(shown)) + 0.5, shown)
        panel.tick_params(length=0)
    return Picture("robustness", "F1 of each method under each data model.", figure)
