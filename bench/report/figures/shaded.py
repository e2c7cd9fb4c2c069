"""Shaded tables of means, with a column for each method and a panel for each sample size."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ...analysis.graph_scores import Score
from ...analysis.summary import score_columns
from ..findings import Findings, network_title
from ..means import comparable
from .canvas import WIDTH, ink, sheet, shorten, text_width

_SLANT = 0.72  # of a label's length, across and down, at 45 degrees
_NARROWEST = 0.27  # inches for a cell
_WIDEST = 8.3  # inches for panels side by side


def robustness(findings: Findings) -> Figure:
    """A row for each data model, then one for each network, since graphs differ in density."""
    blocks = [_by_model(findings, findings.metric)]
    note = f"Mean {findings.title} over the networks."
    first = findings.of_model(findings.summary)
    if first["network"].nunique() > 1:
        blocks.append(_block(first, findings.metric, first["network"].map(network_title)))
        note += f" Below the line, each network{findings.model_suffix()}."
    return _shaded(findings, blocks, note)


def series(findings: Findings) -> Figure:
    return _beside(findings, "summary_f1", "Summary F1 ignores the lags.")


def hidden(findings: Findings) -> Figure:
    note = "Confounded F1 scores the pairs that share a hidden cause, where there are any."
    return _beside(findings, "confounded_f1", note)


def _beside(findings: Findings, other: str, meaning: str) -> Figure:
    """A row for each data model, with a panel of another score wherever one shading fits both."""
    rows, metric = _by_model(findings, findings.metric), findings.metric
    if metric == other or findings.kinds[metric].most != 1:
        return _shaded(findings, [rows], f"Mean {findings.title} over the networks.")
    second = _by_model(findings, other)
    both = [rows.assign(score=findings.title), second.assign(score=findings.kinds[other].title)]
    return _shaded(findings, [pd.concat(both)], f"Means over the networks. {meaning}")


def _by_model(findings: Findings, metric: str) -> pd.DataFrame:
    rows = _block(findings.by_n, metric, findings.by_n["data"])
    return rows.sort_values("data", key=lambda s: s.map(findings.models.index), kind="stable")


def real(findings: Findings) -> Figure:
    """A row for each table, then their mean."""
    model = next((name for name in findings.models if name in findings.real), None)
    tables = findings.of_model(findings.summary, model)
    blocks = [_block(tables, findings.metric, tables["network"].map(network_title))]
    if tables["network"].nunique() > 1:
        means = findings.of_model(findings.by_n, model)
        blocks.append(_block(means, findings.metric, "Mean of the above"))
    return _shaded(findings, blocks, f"Mean {findings.title}{findings.model_suffix(model)}.")


def _block(summary: pd.DataFrame, metric: str, row: "pd.Series[str] | str") -> pd.DataFrame:
    """The score is renamed `mean`, as a user's may have the name of any column that is added."""
    means = summary[score_columns(metric)].set_axis(score_columns("mean"), axis=1)
    about = summary[["algorithm", "data", "n", "told", "fits", "failed", "data_sets"]]
    return pd.concat([about, means], axis=1).assign(row=row)


def _shaded(findings: Findings, blocks: list[pd.DataFrame], note: str) -> Figure:
    """In each block, the column `row` names the rows of the figure. A line parts the blocks.

    If there is a column `score`, each of its values has a panel at each sample size.
    """
    score, cells = findings.kinds[findings.metric], _placed(findings, blocks)
    lines = cells.drop_duplicates("line").sort_values("line")
    labels = [
        shorten(f"↳ {variant}" if variant else row, 36)
        for row, variant in zip(lines["row"], lines["variant"], strict=True)
    ]
    names = [name for name in findings.labels if name in set(cells["base"])]
    methods = [shorten(findings.labels[name], 40) for name in names]
    merit = (
        (score.sign * cells["mean"])
        .round(2 if score.most == 1 else 9)
        .where(comparable(cells, score, "mean"))
    )
    cells = cells.assign(
        column=cells["base"].map(names.index),
        best=(merit == merit.groupby([cells["panel"], cells["rank"]]).transform("max"))
        & bool(score.sign),
        partial=(cells["mean_fits"] < cells["data_sets"]) & cells["mean"].notna(),
    )
    margin = (cells["mean_high"] - cells["mean_low"]).median() / 2
    notes = {
        f"The median 95% interval is ±{margin:.2g}.": margin > 0,
        "↳ marks variants of the columns' methods on the data above.": any(lines["variant"]),
        "The best of a row is in bold.": cells["best"].any(),
        "A mean in brackets lacks some of its row's data sets.": cells["partial"].any(),
        "n/a: The method does not apply.": (cells["fits"] == 0).any(),
        "Blank: not run.": len(cells) < len(cells.drop_duplicates(["panel", "line"])) * len(names),
        "* Some fits failed.": cells["failed"].any(),
    }
    note = " ".join([note, *(text for text, needed in notes.items() if needed)])
    panels = cells.groupby("panel", sort=False)
    left = max(text_width(labels) + 0.2, _SLANT * text_width(methods[:2]))
    across = len(methods) * _NARROWEST * (1 if score.most == 1 else 1.5) + 0.15
    columns = max(1, min(len(panels), int((_WIDEST - left) / across)))
    figure, axes = sheet(
        [str(title) for title, _ in panels],
        columns,
        0.17 * len(labels),
        note=f"{note} {findings.footnote(cells)}",
        left=left,
        gap=0.15,
        below=_SLANT * text_width(methods) + 0.2,
        width=max(WIDTH, left + columns * across),
    )
    shades = (
        Normalize(0, 1) if score.most == 1 else Normalize(cells["mean"].min(), cells["mean"].max())
    )
    for index, (panel, (_, rows)) in enumerate(zip(axes, panels, strict=True)):
        darkness = np.full((len(labels), len(methods)), np.nan)
        darkness[rows["line"], rows["column"]] = np.ma.filled(
            shades(rows["mean"].to_numpy()), np.nan
        )
        _fill(panel, 1 - darkness if score.sign < 0 else darkness, rows, score)
        for start in lines.drop_duplicates("block")["line"].iloc[1:]:
            panel.axhline(start, color=ink(), linewidth=0.9)
        panel.set(ylim=(len(labels), 0), frame_on=False)
        places = np.arange(len(methods)) + 0.5
        panel.set_xticks(places, methods, rotation=45, ha="right", rotation_mode="anchor")
        shown = [] if index % columns else labels
        panel.set_yticks(np.arange(len(shown)) + 0.5, shown)
        for label, variant in zip(panel.get_yticklabels(), lines["variant"], strict=False):
            label.set(style="italic" if variant else "normal", alpha=0.7 if variant else 1)
        panel.tick_params(length=0)
        panel.grid(False)
    return figure


def _placed(findings: Findings, blocks: list[pd.DataFrame]) -> pd.DataFrame:
    """The cells, each with its `panel`, its `line`, and the method whose column it is in, `base`.

    A variant that few data models have stands in its base's column, on a line under its row.
    """
    cells = pd.concat([rows.assign(block=k) for k, rows in enumerate(blocks)], ignore_index=True)
    cells["rank"] = cells.groupby(["block", "row"], sort=False).ngroup()
    bases = _bases_of_rare_variants(findings, cells)
    cells = cells[(cells["fits"] > 0) | ~cells["algorithm"].isin(bases)]
    additions = {
        name: findings.labels[name].removeprefix(f"{findings.labels[base]}, ")
        for name, base in bases.items()
    }
    cells = cells.assign(
        base=[bases.get(name, name) for name in cells["algorithm"]],
        variant=[additions.get(name, "") for name in cells["algorithm"]],
        panel=(cells["score"] + ", " if "score" in cells else "") + cells["n"].map("n = {}".format),
    )
    cells["line"] = cells.groupby(["rank", "variant"]).ngroup()
    return cells.sort_values("n", kind="stable")


def _bases_of_rare_variants(findings: Findings, cells: pd.DataFrame) -> dict[str, str]:
    """For each method that ran on at most half of the data models of the one it is based on."""
    models = cells[cells["fits"] > 0].groupby("algorithm")["data"].nunique().to_dict()
    bases = {
        name: base
        for name, method in findings.results.methods.items()
        if (base := method.base) and 0 < 2 * models.get(name, 0) <= models.get(base, 0)
    }
    return {name: base for name, base in bases.items() if base not in bases}


def _fill(panel: Axes, darkness: NDArray[np.float64], rows: pd.DataFrame, score: Score) -> None:
    panel.pcolormesh(
        darkness, cmap="Blues", vmin=0, vmax=1, edgecolors=panel.get_facecolor(), linewidth=0.6
    )
    for cell in rows.to_dict("records"):
        row, column, value = cell["line"], cell["column"], cell["mean"]
        text = (
            f"{value:.2f}".removeprefix("0")
            if score.most == 1
            else f"{value:.{3 if abs(value) < 1000 else 6}g}"
        )
        text = ("–" if cell["fits"] else "n/a") if np.isnan(value) else text
        text = (f"({text})" if cell["partial"] else text) + ("*" if cell["failed"] else "")
        panel.text(
            column + 0.5,
            row + 0.55,
            text,
            ha="center",
            va="center",
            size="x-small" if cell["partial"] or len(text) > 4 else "small",
            alpha=1 if cell["fits"] else 0.35,
            weight="bold" if cell["best"] else None,
            color=ink() if np.isnan(value) else "white" if darkness[row, column] > 0.6 else "black",
        )
