"""The paper's Figures 2-7 for any network, and the overview."""

import pandas as pd
from matplotlib.figure import Figure

from ..findings import Findings, network_title
from .panels import Panel, against_n


def network_figure(findings: Findings, network: str) -> Figure:
    parts = _parts(findings, network)
    panels = [
        Panel(title, metric, rows)
        for title, rows in parts.items()
        for metric in ("recall", "precision", "f1")
    ]
    return against_n(findings, panels, pd.concat(parts.values()))


def overview(findings: Findings) -> Figure:
    firsts = [next(iter(_parts(findings, network).items())) for network in findings.networks]
    panels = [Panel(title, "f1", rows) for title, rows in firsts]
    return against_n(findings, panels, pd.concat(rows for _, rows in firsts))


def _parts(findings: Findings, network: str) -> dict[str, pd.DataFrame]:
    """A title and the summary's rows for each data model that is shown for this network."""
    rows = findings.summary[findings.summary["network"] == network]
    return {
        network_title(network) + findings.model_suffix(model): rows[rows["data"] == model]
        for model in findings.models_shown(network)
    }
