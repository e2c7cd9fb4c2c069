"""Where a user's method ranks, and its test against each rival."""

from collections.abc import Iterator
from math import isnan
from typing import Any, NamedTuple

import pandas as pd

from ..analysis.paired import LEVEL, p_text
from .findings import Findings
from .means import Cell, MeansTable, Row, decimals_for

_NOTE = (
    "A difference is on the data sets that both methods have, and the rank counts the rivals "
    "with a better mean there, significant or not."
)
_TESTS = (
    "Where a cell says better or worse, the difference is significant at the 5% level, by a "
    "paired t test with Holm's correction over all pairs of methods."
)


class Standing(NamedTuple):
    model: str
    sentence: str
    table: MeansTable


def standings(findings: Findings) -> Iterator[Standing]:
    """For each of the user's methods and each data model, if it has a rival there."""
    if not findings.kinds[findings.metric].sign:
        return
    for subject in findings.subjects:
        tests = _against_rivals(findings, subject)
        for model in findings.models:
            if (own := findings.of_model(tests, model))["data_sets"].any():
                yield _standing(findings, subject, model, own)


def _against_rivals(findings: Findings, subject: str) -> pd.DataFrame:
    """Rows of the comparisons, as the subject minus `rival`. A grid is its best setting."""
    table = findings.comparisons
    later = table[table["second"] == subject]
    turned = later.assign(
        second=later["first"],
        second_told=later["first_told"],
        difference=0 - later["difference"],  # a plain minus would make -0
        low=0 - later["high"],
        high=0 - later["low"],
    )
    table = pd.concat([table[table["first"] == subject], turned])
    table = table[table["second"].isin(findings.leading(1))].rename(columns={"second": "rival"})
    return table.assign(lead=findings.kinds[findings.metric].sign * table["difference"])


def _standing(findings: Findings, subject: str, model: str, tests: pd.DataFrame) -> Standing:
    sizes = sorted(set(tests["n"]) - {"all"}, key=int)
    headings = {n: f"n = {n}" for n in sizes} | ({"all": "All"} if len(sizes) > 1 else {})
    ranks = {n: _rank(tests[tests["n"] == n]) for n in headings}
    decimals = decimals_for(
        findings.metric, findings.kinds[findings.metric], tests["difference"].abs().max()
    )
    cells = {(test["rival"], test["n"]): _cell(test, decimals) for test in tests.to_dict("records")}
    overall = findings.of_model(findings.overall, model).set_index("algorithm")
    failed = overall["failed"].astype(str) + "/" + overall["fits"].astype(str)
    label = findings.labels[subject]
    rows = [Row("Its rank", [Cell(rank or "–") for rank in ranks.values()], failed[subject])]
    rivals = tests[tests["n"] == "all"].sort_values("lead", kind="stable")["rival"]
    rows += [
        Row(findings.labels[m], [cells.get((m, n), Cell("–")) for n in headings], failed[m])
        for m in rivals
    ]
    notes = {
        _NOTE: True,
        _TESTS: tests["p"].notna().any(),
        "A control is not ranked.": tests["second_told"].any(),
        findings.footnote(overall.loc[[subject, *rivals]].reset_index()): True,
        "– Not run, or not defined.": any(Cell("–") in row.cells for row in rows),
    }
    suffix = findings.model_suffix(model)
    places = [f"{ranks[n]} at n = {n}" for n in sizes if ranks[n]]
    if ranks.get("all"):
        places.append(f"{ranks['all']} over all n")
    return Standing(
        model,
        f"Rank of {label} by {findings.title}{suffix}: {', '.join(places) or 'not defined'}.",
        MeansTable(
            f"{findings.title} of {label} minus each rival's{suffix}",
            list(headings.values()),
            rows,
            " ".join(text for text, needed in notes.items() if needed and text),
        ),
    )


def _rank(tests: pd.DataFrame) -> str:
    leads = tests.loc[tests["second_told"] == "", "lead"].dropna().round(12)
    if leads.empty:
        return ""
    return f"{'joint ' * bool((leads == 0).any())}{1 + (leads < 0).sum()} of {1 + len(leads)}"


def _cell(test: dict[Any, Any], decimals: int) -> Cell:
    if isnan(test["difference"]):
        return Cell("–")
    difference, low, high = (f"{test[key]:+.{decimals}f}" for key in ("difference", "low", "high"))
    if isnan(test["low"]):
        return Cell(difference)
    finding = ("better" if test["lead"] > 0 else "worse") if test["p_holm"] < LEVEL else ""
    return Cell(difference, f"[{low}, {high}]", finding=finding, p=p_text(test["p_holm"]))
