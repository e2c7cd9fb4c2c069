"""A table for each protocol and network, in which published numbers have rows among ours."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ..analysis.paired import interval_text
from .findings import Findings, network_title
from .means import Cell, MeansTable, Row, decimals_for


def protocol_tables(findings: Findings) -> list[list[MeansTable]]:
    """Those of each protocol. Its last table says where it comes from."""
    protocols, groups = findings.protocols.named, []
    for name, own in findings.published.groupby("protocol", sort=False):
        parts = own.groupby(["network", "data"], sort=False)
        *tables, last = (_table(findings, rows, protocols[str(name)].data) for _, rows in parts)
        note = f"{last.note} {protocols[str(name)].note}".strip()
        groups.append([*tables, replace(last, note=note)])
    return groups


def _table(findings: Findings, rows: pd.DataFrame, usual_data: str) -> MeansTable:
    first, sizes = rows.iloc[0], sorted(set(rows["n"]))
    columns = [(n, score) for n in sizes for score in rows["score"].unique()]
    largest = rows.groupby("score")["ours"].max()
    sources = rows["source"].dropna().unique().tolist()
    failed = rows.drop_duplicates(["algorithm", "n"]).groupby("algorithm")[["failed", "fits"]].sum()
    counts = {name: f"{row['failed']}/{row['fits']}" for name, row in failed.iterrows()}

    # By the method of ours that a row is or follows, and by the row's name.
    cells: dict[tuple[Any, str], dict[tuple[int, str], Cell]] = {}
    for row in rows.astype(object).where(rows.notna(), None).to_dict("records"):
        name, column = row["algorithm"], (row["n"], row["score"])
        if name:
            cell = _cell(findings, row, largest[row["score"]])
            cells.setdefault((name, ""), {})[column] = cell
        if row["published"]:
            label = f"{row['published_method']}, as published [{sources.index(row['source']) + 1}]"
            cells.setdefault((name, label), {})[column] = Cell(row["published"])
    order = [*findings.labels, None]
    lines = [
        Row(
            label or findings.labels[name],
            [own.get(column, Cell("–")) for column in columns],
            "" if label else counts[name],
        )
        for (name, label), own in sorted(cells.items(), key=lambda item: order.index(item[0][0]))
    ]

    title = f"{first['protocol']} on {network_title(first['network'])}"
    title += f", data: {first['data']}" * (first["data"] != usual_data)
    title += f", n = {sizes[0]:,}" * (len(sizes) == 1)
    headings = [findings.kinds[s].title + f", n = {n:,}" * (len(sizes) > 1) for n, s in columns]
    notes = [f"Ours are {first['average']}s, with 95% intervals."] * bool(rows["low"].notna().any())
    if not notes and (failed["fits"] > len(sizes)).any():
        notes.append(f"Ours are {first['average']}s.")
    if failed["failed"].any():
        notes.append("A failed fit counts as 0 in a rate, and leaves no average of a distance.")
    notes += [f"[{number}] {text.rstrip('.')}." for number, text in enumerate(sources, 1)]
    return MeansTable(title, headings, lines, " ".join(notes))


def _cell(findings: Findings, row: dict[Any, Any], largest: float) -> Cell:
    if (value := row["ours"]) is None:
        return Cell("–" if row["fits"] else "n/a")
    score, low, high = findings.kinds[row["score"]], row["low"], row["high"]
    decimals = decimals_for(row["score"], score, largest)
    if low is None:
        interval = ""
    elif row["average"] == "median":
        interval = f"[{low:.{decimals}f}, {high:.{decimals}f}]"
    else:
        interval = interval_text(value, low, high, score, decimals)
    return Cell(f"{value:.{decimals}f}", interval)
