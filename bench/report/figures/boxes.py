"""Box plots: how a score varies between data sets."""

import numpy as np
from matplotlib.cbook import boxplot_stats
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ...analysis.scores import values_of
from ..findings import Findings, network_title, networks_text
from .canvas import style
from .panels import LEAST_SECONDS, MOST_CURVES, row_sheet, scale

_MOST_NETWORKS = 12


def box_plots(findings: Findings) -> Figure:
    """A panel for each network, or, where that would be too tall, for each n."""
    metric, summary = findings.metric, findings.of_model(findings.summary)
    scores = findings.of_model(findings.plotted_scores)
    scores = scores[scores["status"] != "inapplicable"] if summary["fits"].any() else scores
    if metric == "seconds":
        scores = scores.assign(seconds=values_of(scores, metric).clip(lower=LEAST_SECONDS))
    captions, sizes = findings.captions(summary), sorted(set(scores["n"]))
    pooled = len(captions) > 2 * MOST_CURVES or summary["network"].nunique() > _MOST_NETWORKS
    parts = scores.groupby("n" if pooled else "network", sort=pooled)
    titles = [
        (f"{networks_text(rows)}, n = {key}" if pooled else network_title(str(key)))
        + findings.model_suffix()
        for key, rows in parts
    ]
    colours = {n: style(index)["color"] for index, n in enumerate(sizes)}
    lanes = 1 if pooled else len(sizes)
    figure, axes = row_sheet(
        titles,
        captions.values(),
        {
            f"n = {n}": {"color": colour, "linewidth": 5, "alpha": 0.5}
            for n, colour in colours.items()
        },
        "A box spans the middle half of the fits that have the score, with a line at the median. "
        "Whiskers reach the last fit within 1.5 box lengths, and dots are the rest. "
        + findings.footnote(summary, [metric]),
        0.07 + 0.08 * lanes,
    )
    place, half = {name: index for index, name in enumerate(captions)}, 0.32 / lanes
    for panel, (_, rows) in zip(axes, parts, strict=True):
        for n, of_size in rows.dropna(subset=metric).groupby("n"):
            shift = 0 if pooled else 0.84 * ((sizes.index(n) + 0.5) / lanes - 0.5)
            boxes, strokes, dots = [], [], []
            for name, values in of_size.groupby("algorithm")[metric]:
                (box,), y = boxplot_stats(values.to_numpy(float)), place[str(name)] + shift
                low, q1, median, q3, high = (
                    box[k] for k in ("whislo", "q1", "med", "q3", "whishi")
                )
                boxes.append([(q1, y - half), (q3, y - half), (q3, y + half), (q1, y + half)])
                for line in (
                    [(low, y), (q1, y)],
                    [(q3, y), (high, y)],
                    [(median, y - half), (median, y + half)],
                ):
                    strokes += [*line, (np.nan, np.nan)]
                dots += [(value, y) for value in np.unique(box["fliers"])]
            colour = colours[n]
            panel.add_collection(
                PolyCollection(boxes, color=colour, alpha=0.4, linewidths=0.5), autolim=False
            )
            panel.plot(*zip(*strokes, strict=True), "-", color=colour, linewidth=0.8, clip_on=False)
            if dots:
                panel.plot(*zip(*dots, strict=True), ".", color=colour, markersize=2, clip_on=False)
        panel.set_xlabel(findings.title)
        scale(panel.xaxis, findings.kinds[metric])
    return figure
