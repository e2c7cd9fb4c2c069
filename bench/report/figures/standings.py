"""Where methods stand over a whole sweep: accuracy against time, and mean ranks."""

from matplotlib.figure import Figure

from ...analysis import summarise
from ...analysis.comparisons import describe_rows, rank_methods
from ...analysis.scores import SETTING
from ..findings import Findings
from .canvas import LINE, Style, ink, sheet, shorten, text_width
from .panels import LEAST_SECONDS, scale, series_styles


def accuracy_against_time(findings: Findings) -> Figure | None:
    metric = "f1" if findings.metric == "seconds" else findings.metric
    shared = findings.shared(findings.models[0], [])
    if shared.empty:
        return None
    summary = summarise(shared, SETTING, [])
    captions = findings.captions(summary)
    dot: Style = {"linestyle": "", "markersize": 6}
    keys = {name: key | dot for name, key in series_styles(findings, captions).items()}
    data_sets = describe_rows(shared)
    figure, (panel,) = sheet(
        [""],
        1,
        2.6,
        legend={captions[name]: key for name, key in keys.items()},
        note=f"Means, with any 95% intervals, on the data sets that all methods share "
        f"({shorten(data_sets, 200)}){findings.model_suffix()}. "
        + findings.footnote(summary, [metric, "seconds"]),
        left=0.65,
        above=0.12,
    )
    for row in summarise(shared, [], [metric, "seconds"]).to_dict("records"):
        key, seconds = keys[row["algorithm"]], max(row["seconds"], LEAST_SECONDS)
        interval = [row[f"{metric}_low"], row[f"{metric}_high"]]
        panel.plot([seconds] * 2, interval, "-", color=key["color"], linewidth=0.7)
        panel.plot(seconds, row[metric], zorder=3, clip_on=False, **key)
    panel.set(xlabel="CPU seconds per fit", ylabel=findings.kinds[metric].title)
    scale(panel.xaxis, findings.kinds["seconds"])
    scale(panel.yaxis, findings.kinds[metric])
    return figure


def critical_difference(findings: Findings) -> Figure | None:
    sign = findings.kinds[findings.metric].sign
    ranking = rank_methods(findings.shared(findings.models[0], []), findings.metric, sign)
    if ranking is None or not sign:
        return None
    summary = summarise(ranking.scores, SETTING, [])
    captions = findings.captions(summary)
    ranks, count = list(ranking.ranks.values()), len(ranking.ranks)
    labels = [f"{shorten(captions[name], 48)}  {rank:.2f}" for name, rank in ranking.ranks.items()]
    groups = _groups(ranks, ranking.critical_difference)
    half = (count + 1) // 2
    first_label = 0.4 * len(groups) + 1  # in lines of text below the axis
    depth = first_label + half - 0.4
    test = (
        "A bar joins methods within the critical difference (CD) of "
        f"{ranking.critical_difference:.2f} (Nemenyi, 5% level). "
        if ranking.critical_difference > 0
        else "There is no test. "
    )
    figure, (panel,) = sheet(
        [""],
        1,
        LINE * depth,
        note=f"Mean rank by {findings.title} on the {ranking.data_sets} data sets that all methods "
        f"share ({shorten(ranking.rests_on, 200)}){findings.model_suffix()}. {test}"
        + findings.footnote(summary),
        left=text_width(labels[:half]) + 0.2,
        right=text_width(labels[half:]) + 0.2,
        above=0.5,
        below=0.05,
    )
    for index, (rank, label) in enumerate(zip(ranks, labels, strict=True)):
        side, y = (
            (-1, first_label + index) if index < half else (1, first_label + count - 1 - index)
        )
        end = (count + 1) / 2 + side * 0.52 * (count - 1)
        panel.plot(
            [rank, rank, end], [0, y, y], color=ink(), alpha=0.65, linewidth=0.7, clip_on=False
        )
        panel.text(
            end, y, f" {label} ", ha="left" if side > 0 else "right", va="center", size="small"
        )
    for index, group in enumerate(groups):
        panel.plot(group, [0.5 + 0.4 * index] * 2, color=ink(), linewidth=2.5, clip_on=False)
    ruler = 1, min(1 + ranking.critical_difference, count)
    if ruler[1] < count:
        panel.plot(ruler, [-1.8] * 2, color=ink(), marker="|", clip_on=False)
        panel.text(sum(ruler) / 2, -2.1, "CD", ha="center", size="small")
    panel.set(
        xlim=(1, count), ylim=(depth, 0), xticks=range(1, count + 1, 1 + count // 10), yticks=[]
    )
    panel.xaxis.tick_top()
    panel.grid(False)
    panel.spines[["left", "bottom"]].set_visible(False)
    panel.spines["top"].set_visible(True)
    return figure


def _groups(ranks: list[float], difference: float) -> list[tuple[float, float]]:
    """The longest runs of sorted ranks whose ends do not differ significantly."""
    groups, reached = [], 0
    for first, rank in enumerate(ranks):
        last = sum(other - rank < difference for other in ranks) - 1
        if last > max(first, reached):
            groups.append((rank, ranks[last]))
            reached = last
    return groups
