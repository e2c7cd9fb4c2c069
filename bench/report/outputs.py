"""Every output of a run, from its stored results."""

import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import yaml

from ..analysis.scores import column_of
from ..errors import InputError
from ..store.files import Outputs, write_csv
from ..store.records import Results
from ..workers.forking import can_fork, run_tasks
from . import earlier, means
from .axes import axes_of, check_axis
from .csv_files import CSV_FILES, csv_files
from .figures.canvas import house_style
from .figures.selection import Picture, pictures_of
from .findings import Findings
from .latex import latex
from .page import report_page
from .protocols import protocol_tables
from .standing import Standing, standings
from .terminal import summary_text
from .view import FIGURES, View, figure_names, file_stem

_FILES = (*CSV_FILES, "config.yaml", "versions.yaml", "report.html", "summary.txt", earlier.MARK)
_PLAIN_TABLES = ("protocols", "scores", "ranking")  # the files of the others name their score
_TABLES = (*_PLAIN_TABLES, "standing", "by-n", "by-network", "by-setting")


def check_outputs(
    folder: str | Path,
    networks: Iterable[str],
    view: View | None = None,
    sweep: Results | None = None,
) -> None:
    """Refuse a view that cannot be shown, or a user's file in an output's place, before any fit.

    `sweep` needs only its config and methods.
    """
    view = view or View()
    with house_style(view.style):
        metric = column_of(view.metric)
    if sweep:
        check_axis(view.x, sweep, sweep.config.get("data_models") or ())
    prefix = earlier.prefix_of(Path(folder), metric, earlier.scores_in(Path(folder)))
    tables = [_table_file(name, metric, prefix) for name in _TABLES]
    stems = [*FIGURES, *figure_names(networks)]
    figures = [f"figures/{prefix}{stem}.{suffix}" for stem in stems for suffix in view.suffixes]
    Outputs(folder).check([*_FILES, *tables, *figures])


def write_outputs(
    results: Results, folder: str | Path, jobs: int = 1, view: View | None = None
) -> str:
    """Write scores, tables, figures and the report, and return the terminal's closing text."""
    if not results.fits:
        raise InputError(f"There is no finished fit in {folder} to report on.")
    folder = Path(folder)
    # Asked before scoring, which leaves an idle thread of gadjid's that no writer will wait for.
    jobs = jobs if jobs > 1 and can_fork() else 1
    findings = Findings(results, jobs, view)
    ranks = list(standings(findings))
    text, tables = summary_text(findings, ranks), _tables(findings, ranks)
    settings = {
        "config.yaml": yaml.safe_dump(results.config, sort_keys=False, allow_unicode=True),
        "versions.yaml": yaml.safe_dump(results.versions),
    }
    mark, marked = earlier.mark_of(findings), folder / earlier.MARK
    same_fits = marked.is_file() and marked.read_bytes() == mark.encode()
    held = earlier.scores_in(folder)
    # A user's function is not stored, so its files cannot follow the fits.
    lost = [] if same_fits else sorted({*held} - {*findings.kinds, file_stem(findings.metric)})
    held = [metric for metric in held if metric not in lost]
    prefix = earlier.prefix_of(folder, findings.metric, held)
    pictures = _pictures(findings, prefix)
    with Outputs(folder) as outputs:
        tasks = [
            partial(
                picture.write,
                findings,
                [outputs.path(f"{stem}.{end}") for end in findings.view.suffixes],
            )
            for stem, picture in pictures.items()
        ]
        # Tables first, so that figures can reuse the memory that they needed.
        run_tasks([partial(_write_tables, findings, tables, prefix, outputs), *tasks], jobs)
        pngs = [
            (picture.caption, outputs.path(f"{stem}.png")) for stem, picture in pictures.items()
        ]
        drawn = [(caption, png.read_bytes()) for caption, png in pngs if png.exists()]
        page = report_page(findings, tables, ranks, drawn, settings)
        texts = settings | {"report.html": page, "summary.txt": text, earlier.MARK: mark}
        for name, content in texts.items():
            outputs.write_text(name, content)
        left = earlier.left_over(outputs)
        if same_fits:
            for name in left:
                shutil.copy2(folder / name, outputs.path(name))
        elif left:
            _renew(findings, held, left, outputs, jobs)
    return (
        f"{text}\nReport:  {folder / 'report.html'}"
        f"\nScores:  {folder / 'scores.csv'} (means and intervals in summary.csv)"
        f"\nFigures: {folder / 'figures'} (LaTeX tables in {folder / 'tables'})"
        + f"\n         Those of this score have names that start with {prefix}" * bool(prefix)
        + "".join(
            f"\n         Those of {metric} showed other fits: make them again with --metric."
            for metric in lost
        )
    )


def _renew(
    findings: Findings, held: list[str], left: list[str], outputs: Outputs, jobs: int
) -> None:
    """Make these earlier files again from the present fits, if they can still be made."""
    waiting, tasks = set(left), []
    metrics = [metric for metric in findings.kinds if file_stem(metric) in held]
    for other in earlier.views_of(findings, metrics, left):
        prefix = earlier.prefix_of(outputs.folder, other.metric, held)
        for name, group in _tables(other, list(standings(other))).items():
            if group and (file := _table_file(name, other.metric, prefix)) in waiting:
                waiting.remove(file)
                outputs.write_text(file, latex(group))
        for stem, picture in _pictures(other, prefix).items():
            if files := waiting & {f"{stem}.{end}" for end in View(svg=True).suffixes}:
                waiting -= files
                tasks.append(partial(picture.write, other, [*map(outputs.path, sorted(files))]))
    run_tasks(tasks, jobs)


def _pictures(findings: Findings, prefix: str) -> dict[str, Picture]:
    """By their files' names, without the ending."""
    pictures = {}
    for picture in pictures_of(findings):
        names_score = picture.name.startswith(f"{prefix}by-")
        pictures[f"figures/{'' if names_score else prefix}{picture.name}"] = picture
    return pictures


def _table_file(name: str, metric: str, prefix: str) -> str:
    stem = prefix + name if name in _PLAIN_TABLES else file_stem(f"{metric}-{name}")
    return f"tables/{stem}.tex"


def _tables(findings: Findings, ranks: list[Standing]) -> dict[str, list[means.MeansTable]]:
    """By what they show. An axis that is called n has its table already."""
    makers = {"n": means.by_n, "network": means.by_network}
    return {
        "ranking": [
            table for model in findings.models if (table := means.ranking(findings, model))
        ],
        "protocols": [table for group in protocol_tables(findings) for table in group],
        "standing": [standing.table for standing in ranks],
        "scores": [means.all_scores(findings, model) for model in findings.models],
        **{f"by-{x}": list(means.by_axis(findings, x)) for x in axes_of(findings) if x != "n"},
        **{f"by-{x}": [make(findings, m) for m in findings.models] for x, make in makers.items()},
        "by-setting": list(means.by_setting(findings)),
    }


def _write_tables(
    findings: Findings, tables: dict[str, list[means.MeansTable]], prefix: str, outputs: Outputs
) -> None:
    for name, table in csv_files(findings).items():
        write_csv(outputs.path(name), table)
    for name, group in tables.items():
        if group:
            outputs.write_text(_table_file(name, findings.metric, prefix), latex(group))
