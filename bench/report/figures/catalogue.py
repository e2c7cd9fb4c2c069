"""Which figures a sweep gets."""

from collections.abc import Iterator

from ...errors import unknown
from ...files import Outputs
from ..findings import Findings
from ..folder import figure_names
from .accuracy import network_figure, overview
from .canvas import house_style, save
from .experiments import ablation, field, scaling
from .reliability import reliability
from .robustness import robustness
from .sheet import Picture
from .standings import accuracy_against_time, critical_difference

_EXPERIMENTS = {draw.__name__: draw for draw in (field, ablation, robustness, scaling)}


def write_figures(findings: Findings, outputs: Outputs) -> list[tuple[str, bytes]]:
    """Write each figure as PNG and PDF; return the captions and PNG files for the report."""
    written = []
    with house_style():
        for name, caption, figure in filter(None, _pictures(findings)):
            png = outputs.path(f"figures/{name}.png")
            save(figure, png)
            save(figure, outputs.path(f"figures/{name}.pdf"))
            written.append((caption, png.read_bytes()))
    return written


def _pictures(findings: Findings) -> Iterator[Picture | None]:
    if chosen := findings.results.config.get("figure"):
        if chosen not in _EXPERIMENTS:
            raise unknown("figure", chosen, _EXPERIMENTS)
        yield _EXPERIMENTS[chosen](findings)
    if len(findings.models) > 1 and chosen != "robustness":
        yield robustness(findings)
    for draw in (overview, accuracy_against_time, critical_difference, reliability):
        yield draw(findings)
    for network, name in figure_names(findings.networks).items():
        yield network_figure(findings, network, name)
