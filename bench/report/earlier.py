"""The figures and tables that a folder has already. A paper may use them, so they stay."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..analysis.scores import COLUMNS
from ..errors import InputError
from ..store.files import Outputs
from .axes import check_axis
from .findings import Findings
from .view import file_stem

MARK = ".shown-fits"  # a digest of the fits that the folder shows


def mark_of(findings: Findings) -> str:
    rows = pd.util.hash_pandas_object(findings.scores[COLUMNS]).to_numpy().tobytes()
    return hashlib.sha256(rows + repr(findings.results.methods).encode()).hexdigest()


def scores_in(folder: Path) -> list[str]:
    ending = "-by-setting.tex"
    return sorted(path.name.removesuffix(ending) for path in folder.glob(f"tables/*{ending}"))


def prefix_of(folder: Path, metric: str, held: Iterable[str]) -> str:
    """The folder's first score has the plain file names, so no file changes the score it shows."""

    def has_prefix(score: str) -> bool:
        return (folder / "tables" / f"{score}-scores.tex").exists()

    stem = file_stem(metric)
    is_first = all(has_prefix(score) for score in held if score != stem) and not has_prefix(stem)
    return "" if is_first else f"{stem}-"


def left_over(outputs: Outputs) -> list[str]:
    """Earlier figures and tables that have no successor yet, and that the user has not changed."""

    def unchanged(names: list[str]) -> list[str]:
        try:
            outputs.check(names)
        except InputError:
            half = len(names) // 2
            return unchanged(names[:half]) + unchanged(names[half:]) if half else []
        return names

    paths = (path for part in ("figures", "tables") for path in outputs.folder.glob(f"{part}/*"))
    names = sorted(path.relative_to(outputs.folder).as_posix() for path in paths)
    return unchanged([name for name in names if not outputs.path(name).exists()])


def views_of(findings: Findings, metrics: Iterable[str], names: list[str]) -> Iterator[Findings]:
    """The same fits under each of these scores, and each axis, that the files may have shown."""
    stems = sorted({Path(name).stem for name in names if name.startswith("figures/")})
    for metric in metrics:
        view = findings.view if metric == findings.metric else replace(findings.view, metric=metric)
        start = f"{file_stem(metric)}-by-"
        for x in [None, *(stem.removeprefix(start) for stem in stems if stem.startswith(start))]:
            with suppress(InputError):  # these fits have no such axis
                check_axis(x, findings.results, findings.models)
                yield Findings(findings.results, 1, replace(view, x=x), findings.scores)
