"""Every output of a run, from its stored results."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import yaml

from ..analysis.claim_tests import Test
from ..errors import InputError
from ..files import Outputs, write_csv
from ..records import Results
from . import tables
from .figures.catalogue import write_figures
from .findings import Findings
from .folder import SUMMARY_TEXT, closing_text
from .latex import latex
from .page import report_page
from .terminal import summary_text


def write_outputs(results: Results, folder: str | Path) -> str:
    """Write scores, tables, figures and the report, and return the terminal's closing text."""
    if not results.fits:
        raise InputError(f"There is no finished fit in {folder} to report on.")
    findings = Findings(results)
    settings = {
        "config.yaml": yaml.safe_dump(results.config, sort_keys=False, allow_unicode=True),
        "versions.yaml": yaml.safe_dump(results.versions),
    }
    means = {
        "f1-by-n": [tables.f1_by_n(findings, model) for model in findings.models],
        "f1-by-network": [tables.f1_by_network(findings, model) for model in findings.models],
        "scores": [tables.all_scores(findings, model) for model in findings.models],
    }
    by_setting = [
        tables.f1_by_setting(findings, model, network)
        for network in findings.networks
        for model in findings.models_shown(network)
    ]
    with Outputs(folder) as outputs:
        for name, table in _csv_files(findings).items():
            write_csv(outputs.path(name), table)
        for name, text in settings.items():
            outputs.write_text(name, text)
        for name, group in (means | {"f1-by-setting": by_setting}).items():
            outputs.write_text(f"tables/{name}.tex", latex(group))
        pictures = write_figures(findings, outputs)
        by_model = dict(zip(findings.models, zip(*means.values(), strict=True), strict=True))
        outputs.write_text("report.html", report_page(findings, by_model, pictures, settings))
        outputs.write_text(SUMMARY_TEXT, summary_text(findings))
    return closing_text(folder)


def _csv_files(findings: Findings) -> dict[str, pd.DataFrame]:
    verdicts = [(v.claim, v.statement, v.outcome, v.evidence) for v in findings.verdicts]
    tests = [(verdict.claim, *test) for verdict in findings.verdicts for test in verdict.tests]
    files = {
        "scores.csv": _rounded(findings.scores, exact=["recall", "precision", "f1"]),
        "summary.csv": _rounded(findings.summary.drop(columns=["settings", "repetitions"])),
        "comparisons.csv": _rounded(findings.comparisons),
        "verdicts.csv": pd.DataFrame(
            verdicts, columns=["claim", "statement", "verdict", "evidence"]
        ),
        "verdict_tests.csv": _rounded(pd.DataFrame(tests, columns=["claim", *Test._fields])),
        "calibration.csv": _rounded(findings.calibration),
    }
    return {name: table for name, table in files.items() if len(table)}


def _rounded(table: pd.DataFrame, exact: Iterable[str] = ("p", "p_holm")) -> pd.DataFrame:
    return table.round({column: 6 for column in table.columns.difference(list(exact))})
