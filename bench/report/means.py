"""Tables of means, for the terminal, LaTeX and HTML to lay out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import floor, isnan, log10
from typing import Any, NamedTuple

import pandas as pd

from ..analysis import summarise
from ..analysis.comparisons import describe_rows
from ..analysis.graph_scores import SCORES, Score
from ..analysis.paired import interval_text
from ..analysis.summary import score_columns
from .axes import along, in_order, params_text, value_text
from .findings import Findings, network_title, networks_text, pooled_text, sizes_text


class Cell(NamedTuple):
    text: str
    interval: str = ""
    best: bool = False
    defined: str = ""  # how many fits have the score, if some lack it
    finding: str = ""  # of a test, as is the next
    p: str = ""

    @property
    def detail(self) -> str:
        """What follows the number on one line, which has no room for a whole test."""
        return self.finding if self.p else f"{self.interval} {self.defined}".strip()


class Row(NamedTuple):
    method: str
    cells: list[Cell]
    failed: str


@dataclass(frozen=True)
class MeansTable:
    title: str
    columns: list[str]
    rows: list[Row]
    note: str
    stub: str = "Method"  # the heading of the rows' names

    def parts(self, most: int) -> Iterator["MeansTable"]:
        """Itself, in tables of at most this many columns, so that each fits on a page."""
        step = -(-len(self.columns) // -(-len(self.columns) // most))
        for start in range(0, len(self.columns), step):
            cut = slice(start, start + step)
            yield replace(
                self,
                title=self.title + (" (continued)" if start else ""),
                columns=self.columns[cut],
                rows=[row._replace(cells=row.cells[cut]) for row in self.rows],
            )


# A column's heading, its metric, and the rows of a summary that fill it, one for each method.
_Column = tuple[str, str, pd.DataFrame]


def by_n(findings: Findings, model: str) -> MeansTable:
    summary = findings.of_model(findings.summary, model)
    columns = _per_size(findings, findings.of_model(findings.by_n, model))
    if len(columns) > 1:
        columns.append(("All", findings.metric, findings.of_model(findings.overall, model)))
    return _table(
        findings, f"{findings.title} on {networks_text(summary)}", model, summary, columns
    )


def by_network(findings: Findings, model: str) -> MeansTable:
    summary = findings.of_model(findings.summary, model)
    networks = findings.of_model(findings.by_network, model).groupby("network", sort=False)
    columns = [(network_title(str(name)), findings.metric, rows) for name, rows in networks]
    title = f"{findings.title} by network at {sizes_text(summary)}"
    return _table(findings, title, model, summary, columns)


def by_setting(findings: Findings) -> Iterator[MeansTable]:
    for (network, model), rows in findings.shown.groupby(["network", "data"], sort=False):
        title = f"{findings.title} on {network_title(str(network))}"
        yield _table(findings, title, str(model), rows, _per_size(findings, rows))


def all_scores(findings: Findings, model: str) -> MeansTable:
    summary = findings.of_model(findings.summary, model)
    overall = findings.of_model(findings.overall, model)
    says_nothing = {
        "summary_f1": overall["summary_f1"].equals(overall["f1"]),
        "confounded_f1": overall["confounded_f1"].isna().all(),
        **{name: overall[name].isna().all() for name in ("sure_errors", "peak_memory")},
    }
    shown = [m for m in findings.metrics if m == findings.metric or not says_nothing.get(m)]
    columns = [(findings.kinds[metric].title, metric, overall) for metric in shown]
    return _table(findings, f"Scores on {pooled_text(summary)}", model, summary, columns)


def ranking(findings: Findings, model: str) -> MeansTable | None:
    """Where methods were scored on different data sets: all of them on those that they share."""
    overall = findings.of_model(findings.overall, model)
    even = ((overall["fits"] == overall["data_sets"]) | (overall["fits"] == 0)).all()
    if even or (shared := findings.shared(model, [])).empty:
        return None
    metrics = [findings.metric]
    overall = summarise(shared, ["data"], metrics)
    columns = _per_size(findings, summarise(findings.shared(model, ["n"]), ["n"], metrics))
    if len(columns) > 1:
        columns.append(("All", findings.metric, overall))
    ranked = set(overall["algorithm"])
    captions = {m: findings.labels[m] for m in findings.merits(overall).index if m in ranked}
    title = f"{findings.title} on the same data sets for every method, in order"
    table = _table(findings, title, model, overall, columns, captions)
    data_sets = describe_rows(shared)
    return replace(table, note=f"{table.note} The order rests on {data_sets}.")


def by_axis(findings: Findings, x: str) -> Iterator[MeansTable]:
    _, summary, captions, note = along(findings, x)
    values = in_order(summary["x"])
    for title, rows in summary.assign(algorithm=summary["series"]).groupby("panel", sort=False):
        columns = [
            (f"{x} = {value_text(value)}", findings.metric, rows[rows["x"] == value])
            for value in values
            if (rows["x"] == value).any()
        ]
        present = {name: text for name, text in captions.items() if name in set(rows["series"])}
        yield _laid_out(findings, f"{findings.title} by {x}: {title}", rows, columns, present, note)


def tuning(findings: Findings) -> Iterator[tuple[str, MeansTable]]:
    """For each tuned method, a sentence on what was chosen, and a table of what was tried."""
    for name, label in findings.labels.items():
        if not (trials := [t for t in findings.results.tuning if t.algorithm == name]):
            continue
        sizes = sorted({trial.n for trial in trials})
        rows = []
        for setting in dict.fromkeys(params_text(trial.params) for trial in trials):
            own = [trial for trial in trials if params_text(trial.params) == setting]
            cells = {t.n: Cell("n/a" if isnan(t.f1) else f"{t.f1:.3f}", best=t.chosen) for t in own}
            failed = f"{sum(t.failed for t in own)}/{sum(t.fits for t in own)}"
            rows.append(Row(setting, [cells.get(n, Cell("–")) for n in sizes], failed))
        chosen: dict[str, list[int]] = {}
        for trial in trials:
            if trial.chosen:
                chosen.setdefault(params_text(trial.params), []).append(trial.n)
        choices = "; ".join(
            f"{text} at n = {', '.join(map(str, ns))}" for text, ns in chosen.items()
        )
        title, note = f"{label}: F1 on the data sets for tuning", "The chosen setting is in bold."
        sentence = f"{label} ran with {choices}, chosen from {len(rows)} settings."
        yield sentence, MeansTable(title, [f"n = {n}" for n in sizes], rows, note, "Setting")


def decimals_for(metric: str, score: Score, largest: float) -> int:
    """For all of a table's means of one score, given the largest of them."""
    if score.least < 0 and largest > 0:  # a user's score can be of any size
        return min(12, max(2 - floor(log10(largest)), 3 * (largest < 10)))
    return 3 if score.most == 1 or metric.endswith("weight_error") or largest < 1 else 1


def _cell(row: dict[Any, Any], metric: str, score: Score, decimals: int) -> Cell:
    """The mean and interval of a metric in one row of a summary."""
    mean, count = row[metric], row[f"{metric}_fits"]
    if isnan(mean):
        return Cell("–" if row["fits"] else "n/a")
    if metric == "seconds":  # times lie orders of magnitude apart
        decimals = 4 if mean < 0.1 else 3 if mean < 1 else 1
    return Cell(
        f"{mean:.{decimals}f}",
        interval_text(mean, row[f"{metric}_low"], row[f"{metric}_high"], score, decimals),
        defined=f"[{count}/{row['fits']}]" if count < row["fits"] and metric != "seconds" else "",
    )


def comparable(summary: pd.DataFrame, score: Score, column: str) -> "pd.Series[bool]":
    """The rows that may be called best: told nothing, and with the score on every data set."""
    whole = (summary[f"{column}_fits"] == summary["data_sets"]) & (summary["told"] == "")
    whole &= summary["fits"] > 0
    return whole & (summary["failed"] == 0) if score == SCORES["seconds"] else whole


def _per_size(findings: Findings, summary: pd.DataFrame) -> list[_Column]:
    return [(f"n = {n}", findings.metric, rows) for n, rows in summary.groupby("n")]


def _table(
    findings: Findings,
    title: str,
    model: str,
    summary: pd.DataFrame,
    columns: list[_Column],
    captions: dict[str, str] | None = None,
) -> MeansTable:
    return _laid_out(
        findings,
        title + findings.model_suffix(model),
        summary,
        columns,
        captions or findings.captions(summary, failures=False),
        findings.footnote(summary, [metric for _, metric, _ in columns]),
    )


def _laid_out(
    findings: Findings,
    title: str,
    summary: pd.DataFrame,
    columns: list[_Column],
    captions: dict[str, str],
    footnote: str,
) -> MeansTable:
    largest = pd.Series([rows[m].abs().max() for _, m, rows in columns], [m for _, m, _ in columns])
    largest = largest.groupby(level=0).max()
    cells = [_column(m, findings.kinds[m], rows, largest[m]) for _, m, rows in columns]
    counts = summary.groupby("algorithm")[["failed", "fits"]].sum().to_dict("index")
    rows = [
        Row(
            caption,
            [column.get(name, Cell("–")) for column in cells],
            f"{counts[name]['failed']}/{counts[name]['fits']}",
        )
        for name, caption in captions.items()
    ]
    entries = [entry for row in rows for entry in row.cells]
    intervals = {entry.interval[:1] for entry in entries}
    notes = {
        "Mean ± half-width of the 95% interval.": "±" in intervals,
        "[a, b] The 95% interval, where it reaches the end of the score's range.": "[" in intervals,
        footnote: footnote,
        "A mean in brackets lacks some of its column's data sets, and cannot be ranked.": any(
            entry.text.startswith("(") for entry in entries
        ),
        "[a/b] The score is defined for a of the b fits.": any(entry.defined for entry in entries),
        "n/a: The method does not apply.": Cell("n/a") in entries,
        "– Not run, or not defined.": Cell("–") in entries,
    }
    note = " ".join(text for text, needed in notes.items() if needed)
    return MeansTable(title, [heading for heading, _, _ in columns], rows, note)


def _column(metric: str, score: Score, summary: pd.DataFrame, largest: float) -> dict[str, Cell]:
    rows = summary[["algorithm", "fits", "data_sets", *score_columns(metric)]].to_dict("records")
    cells = [_cell(row, metric, score, decimals_for(metric, score, largest)) for row in rows]
    merits = {
        index: score.sign * float(cells[index].text)
        for index, may in enumerate(comparable(summary, score, metric))
        if may and score.sign
    }
    best = max(merits.values(), default=0)
    return {
        row["algorithm"]: entry._replace(
            text=entry.text
            if isnan(row[metric]) or row["fits"] == row["data_sets"]
            else f"({entry.text})",
            best=merits.get(index) == best,
        )
        for index, (row, entry) in enumerate(zip(rows, cells, strict=True))
    }
