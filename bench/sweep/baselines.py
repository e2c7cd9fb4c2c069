"""What `check` compares with, and the request that repeats it."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..analysis import score_table
from ..errors import InputError
from ..records import DataKey
from .layout import Layout
from .request import Request
from .store import read_results

FIT = [*DataKey._fields, "algorithm"]

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the checkout's published scores as bench/published/.
_PUBLISHED = (_PACKAGE / "published", _PACKAGE.parent / "results" / "published")
# Every network and method, with n below and above the number of nodes, in about half a minute.
_FIXED_PART = ["experiment=extended", "sample_sizes=[50,200,500]", "repetitions=3"]


@dataclass
class Baseline:
    request: Request
    scores: pd.DataFrame

    def check_matches(self, layout: Layout, whole: bool) -> None:
        """Refuse, before any work, a check that would pass by comparing less than it seems to."""
        planned = {(*key, name) for key, _, names in layout.data_sets() for name in names}
        stored = set(self.scores[FIT].itertuples(index=False, name=None))
        for strays, problem in (
            (planned - stored, "The baseline has no fit of"),
            (stored - planned if whole else set(), "The current config no longer has"),
        ):
            if strays:
                network, data, n, repetition, name = min(strays)
                raise InputError(
                    f"{problem} {name} on {network} ({data}), n = {n}, repetition {repetition}. "
                    "Narrow the check with key=value, or run the baseline again."
                )


def published_baseline() -> Baseline:
    for folder in _PUBLISHED:
        if (file := folder / "scores.csv").is_file():
            return Baseline(Request(list(_FIXED_PART)), pd.read_csv(file))
    raise InputError("This copy has no published results. Give a stored run with --baseline DIR.")


def stored_baseline(folder: Path) -> Baseline:
    """The same data as then, with today's code and method settings."""
    layout, results = read_results(folder.expanduser())
    request = Request(**layout.request)
    pinned = [f"{key}={layout.config[key]}" for key in ("sample_sizes", "repetitions", "seed")]
    request.overrides += [*pinned, "jobs=null", "scheduler=null"]
    return Baseline(request, score_table(results))
