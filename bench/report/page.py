"""report.html: one file that needs nothing else."""

import re
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence

from ..analysis.calibration import FLOOR
from ..analysis.scores import FAILED, first_line, message, ordered_fits
from ..networks import TABLES, load_table
from ..store.records import Fit
from .findings import Findings
from .gallery import gallery
from .means import MeansTable, tuning
from .standing import Standing
from .templating import render

_TERMS = {
    "n": "The sample size: the number of rows in a data set.",
    "Setting": "A network, data model and n. Its data sets are repetitions (rep.).",
    "Data": "The data model: how the rows were drawn. 'paper' is the S2-LiNGAM paper's, and 'real' "
    "stands for subsamples of a real table.",
    "Failed": "The fits that crashed or ran out of time, out of all fits.",
    "p (Holm)": "A p-value with Holm's correction for the number of tests.",
    "†": "A control that is told part of the true graph.",
    "CPDAG": "Completed partially directed acyclic graph. It stands for an equivalence class: the "
    "graphs that imply the same conditional independences.",
}
# These are explained only if a method, network or data model has them in its name.
_IN_NAMES = {
    "LiNGAM": "Linear non-Gaussian acyclic model.",
    "S2": "The paper's method for small samples, as reconstructed here.",
    "ETPIA": "The paper's baseline that orders variables by entropy, as reconstructed here.",
    "GPL": "A method that orders the variables leaves first, as reconstructed here.",
    "ICA": "Independent component analysis.",
    "PC": "The Peter-Clark algorithm, which tests conditional independences.",
    "GES": "Greedy equivalence search.",
    "BOSS": "Best order score search.",
    "FLOP": "Fast learning of order and parents.",
    "DAGMA": "Directed acyclic graphs via M-matrices for acyclicity, a continuous optimiser.",
    "RESIT": "Regression with subsequent independence test, for curved relations.",
    "LiM": "Linear mixed model, for continuous and two-valued columns.",
    "EBIC": "Extended Bayesian information criterion, used to prune edges.",
    "iSCM": "Internally standardised model: each variable gets variance 1 as it is drawn.",
    "er": "er-100-3 is an Erdős–Rényi random graph with 100 nodes and a mean degree of 3.",
    "sf": "sf-100-3 is a scale-free random graph with 100 nodes and a mean degree of 3.",
}
_NUMBER = re.compile(r"0x[\da-fA-F]+|[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?")


def report_page(
    findings: Findings,
    tables: Mapping[str, Sequence[MeansTable]],
    standings: list[Standing],
    pictures: list[tuple[str, bytes]],
    settings: dict[str, str],
) -> str:
    """`pictures` are captions with PNG files, and `settings` are YAML files."""
    fits = [fit for fit in ordered_fits(findings.results) if fit.status != "ok"]
    comparisons = findings.comparisons
    bins = findings.calibration.groupby(["algorithm", "data", "n"], sort=False)
    return render(
        "report.html",
        findings=findings,
        config=findings.results.config,
        tables=tables,
        standings=standings,
        pictures=[(caption, b64encode(png).decode()) for caption, png in pictures],
        tuning=list(tuning(findings)),
        comparisons=comparisons[comparisons["n"] == "all"].to_dict("records"),
        calibration=bins.first().assign(pairs=bins["pairs"].sum()).reset_index().to_dict("records"),
        floor=FLOOR,
        failures=_by_message(findings, fits, FAILED),
        inapplicable=_by_message(findings, fits, ["inapplicable"]),
        gallery=gallery(findings.drawn),
        terms=_terms(findings),
        credits=_credits(findings),
        settings=settings,
        first_line=first_line,
        message=message,
    )


def _by_message(
    findings: Findings, fits: list[Fit], statuses: Collection[str]
) -> dict[str, list[list[Fit]]]:
    """For each method's label, the fits of each of its messages, the commonest first.

    Messages that differ only in their numbers are one, and so are the settings of a grid.
    """
    groups: dict[str, dict[str, list[Fit]]] = {}
    for fit in fits:
        if fit.status in statuses:
            grid = findings.results.methods[fit.algorithm].grid_of
            own = groups.setdefault(
                f"The grid of {grid}" if grid else findings.labels[fit.algorithm], {}
            )
            own.setdefault(_pattern(fit), []).append(fit)
    return {name: sorted(own.values(), key=len, reverse=True) for name, own in groups.items()}


def _pattern(fit: Fit) -> str:
    """Its message without numbers, and without the spaces that line them up."""
    return "".join(_NUMBER.sub("#", message(fit)).split())


def _credits(findings: Findings) -> dict[str, list[str]]:
    """The names of others' tables by their credit. A user's own file may have such a name too."""
    settings, credits = findings.results.config.get("tables") or {}, dict[str, list[str]]()
    for name in findings.scores.loc[findings.scores["subsample"], "network"].unique():
        if name in TABLES and name in settings and not settings[name]:
            credits.setdefault(load_table(name).credit, []).append(name)
    return credits


def _terms(findings: Findings) -> dict[str, str]:
    names = " ".join([*findings.labels.values(), *findings.networks, *findings.models])
    words = set(re.findall(r"[a-z\d]+", names.lower()))
    scores = (findings.kinds[metric] for metric in findings.metrics)
    return (
        {score.title: score.meaning for score in scores if score.meaning}
        | _TERMS
        | {term: meaning for term, meaning in _IN_NAMES.items() if term.lower() in words}
    )
