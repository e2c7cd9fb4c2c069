"""The checks of the model's assumptions in words: what failed, and what to do about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..algorithms import Assessment
from ..tables.wording import listed, quoted


class _Wording(NamedTuple):
    title: str  # wherever the check is named
    finding: Callable[..., str]
    message: str
    advice: str


CHECKS = {
    "rows": _Wording(
        "Enough rows",
        "{} rows for {} columns".format,
        "There are only {}. Expect missing and reversed edges; the other checks see little too.",
        "Collect more rows, or choose fewer columns with --columns.",
    ),
    "values": _Wording(
        "Continuous values",
        lambda name, k: f"{name} ({f'{k} values' if k >= 1 else f'one value in {k:.0%} of rows'})",
        "These columns take few values: {}. The model is for continuous measurements, so edges "
        "at these columns may point the wrong way.",
        "Name a column of group codes in --categories, or say what comes first with --knowledge. "
        "The default method has its own model for columns with two values.",
    ),
    "gaussian": _Wording(
        "Non-Gaussian residuals",
        "{} → {}".format,
        "The residuals at both ends of these edges are too near Gaussian to tell cause from "
        "effect: {}.",
        "Trust the links but not their directions. More rows or --knowledge may settle them.",
    ),
    "parents": _Wording(
        "Residuals independent of their parents",
        "{} → {}".format,
        "What the parents leave unexplained still depends on them at: {}. The relation may have "
        "another shape, its noise may change in size, the edge may be reversed, or a cause is "
        "hidden.",
        "Plot each pair. Transform a column if the plot bends or fans out, or add the cause that "
        "is missing.",
    ),
    "residuals": _Wording(
        "Residuals independent of each other",
        "{} with {}".format,
        "The residuals of these columns depend on each other: {}. They may share a hidden cause, "
        "or an edge between them is missing, reversed or not linear.",
        "Look for what could drive both, such as a site or a batch, and add it as a column.",
    ),
    "order": _Wording(
        "Independent rows",
        str,
        "The residuals of these columns resemble those of the row before: {}. Columns that drift "
        "together look linked when they are not.",
        "If the rows are in time order, raise --lags. If they come in groups, add a column that "
        "names the group.",
    ),
    "series": _Wording(
        "Independent rows",
        lambda: "the method was given no earlier rows",
        "The rows are a time series, and {}. Columns that drift together look linked when they "
        "are not.",
        "Give --lags auto, or choose a method that models time.",
    ),
    "derived": _Wording(
        "No computed columns",
        lambda name, sources: f"{name!r} is computed from {quoted(sources)}",
        "But for rounding, {}. Such a column has no noise of its own, so the data cannot say "
        "which of them is the effect.",
        "Leave the computed columns out with --exclude.",
    ),
    "shares": _Wording(
        "No parts of one whole",
        quoted,
        "These columns look like shares of one total: {}. When one share grows the others shrink, "
        "although none need act on another.",
        "Give the amounts that the shares were computed from.",
    ),
}


@dataclass(frozen=True)
class Check:
    """One assumption. `findings` names where it fails, worst first; None if it was not tested."""

    name: str
    findings: tuple[str, ...] | None
    left_out: int = 0  # columns that have no residual to test

    @property
    def title(self) -> str:
        return CHECKS[self.name].title

    @property
    def verdict(self) -> str:
        if self.findings != ():
            return "FAILED" if self.findings else "not tested"
        return (
            f"passed, but {self.left_out} of the columns went untested"
            if self.left_out
            else "passed"
        )

    @property
    def message(self) -> str:
        if self.findings is None:
            return "There are too few rows, or too few columns with a residual to test."
        if not self.findings:
            return "Nothing in the data speaks against it."
        return CHECKS[self.name].message.format(listed(self.findings, most=8))

    @property
    def advice(self) -> str:
        return CHECKS[self.name].advice if self.findings else ""


def checks_of(assessment: Assessment) -> list[Check]:
    """That the rows are a series is said in place of what their residuals show."""
    outcomes, checks = assessment.outcomes, []
    for name, wording in CHECKS.items():
        if name == ("order" if "series" in outcomes else "series"):
            continue
        if name == "shares" and name not in outcomes:  # few tables have any
            continue
        if name in outcomes:
            findings = tuple(wording.finding(*found) for found in outcomes[name].findings)
            checks.append(Check(name, findings, outcomes[name].untested))
        else:
            checks.append(Check(name, None))
    return checks
