"""Which figures a sweep gets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from ...errors import unknown
from ..axes import axes_of, grid_parameters
from ..findings import Findings, network_title, pooled_text
from ..view import figure_names
from . import accuracy, shaded
from .boxes import box_plots
from .canvas import house_style, save
from .reliability import reliability
from .standings import accuracy_against_time, critical_difference


class Picture(NamedTuple):
    """A figure's file stem, its caption in the report, and how to draw it if the sweep allows."""

    name: str
    caption: str
    draw: Callable[[Findings], Figure | None]
    joins_grids: bool = False  # into curves, so that it has room for all their settings

    def write(self, findings: Findings, files: list[Path]) -> None:
        with house_style(findings.view.style):
            if figure := self.draw(findings if self.joins_grids else findings.drawn):
                for file in files:
                    save(figure, file)


def pictures_of(findings: Findings) -> list[Picture]:
    """What the user asked for comes first."""
    score = findings.title
    where = f"on {pooled_text(findings.of_model(findings.summary))}{findings.model_suffix()}"
    experiments = {
        "field": (f"Every method {where}.", accuracy.field),
        "ablation": (f"Every setting of the methods {where}.", accuracy.ablation),
        "readings": (f"{score} under each reading of the paper's data.", accuracy.readings),
        "robustness": (f"{score} of each method under each data model.", shaded.robustness),
        "series": (f"{score} of each method on each kind of series.", shaded.series),
        "hidden": (f"{score} of each method under hidden causes.", shaded.hidden),
        "real": (f"{score} of each method on each real table.", shaded.real),
        "scaling": (f"{score} and time against the number of nodes.", accuracy.scaling),
    }
    general = [
        Picture("overview", f"{score} on each network.", accuracy.overview),
        Picture(
            "precision-recall",
            "Each grid's path. Top right is best.",
            accuracy.precision_recall,
            True,
        ),
        Picture("box", f"The spread of {score} {where}.", box_plots),
        Picture("accuracy-time", f"Accuracy against time {where}.", accuracy_against_time),
        Picture("critical-difference", f"Mean ranks {where}. 1 is best.", critical_difference),
        Picture(
            "reliability", "Calibration of edge probabilities. The diagonal is best.", reliability
        ),
    ]
    chosen = findings.results.config.get("figure")
    if chosen and chosen not in experiments:
        raise unknown("figure", chosen, experiments)
    # The figures of series and hidden causes have a row for each data model already.
    by_model = len(findings.models) > 1 and chosen not in ("series", "hidden")
    wanted = dict.fromkeys(filter(None, [chosen, "robustness" * by_model]))
    axes, grids = axes_of(findings), grid_parameters(findings.results)
    stems = figure_names([*findings.networks, *(f"{findings.metric}-by-{x}" for x in axes)])
    of_networks = [
        Picture(
            stem,
            f"Scores at each sample size on {network_title(network)}.",
            partial(accuracy.network_figure, network=network),
        )
        for network, stem in zip(findings.networks, stems, strict=False)
    ]
    of_axes = [
        Picture(stem, f"{score} against {x}.", partial(accuracy.against, x=x), x in grids)
        for x, stem in zip(axes, stems[len(of_networks) :], strict=True)
    ]
    asked = 1 if findings.view.x else 0
    return [
        *of_axes[:asked],
        *(Picture(name, *experiments[name]) for name in wanted),
        *general[:2],
        *of_axes[asked:],
        *general[2:],
        *of_networks,
    ]
