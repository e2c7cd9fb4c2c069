"""Has a method's F1 moved from a baseline, on the same data sets?"""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from .analysis.scores import FAILED, score_table
from .config.conf_files import PUBLISHED, Undefined
from .config.data_models import PAPER_DATA
from .config.method_settings import Catalogue, runs_users_code
from .config.request import Request
from .errors import InputError
from .store.formats import SCRATCH
from .store.records import DataKey, DataSet, Results
from .sweep.data_sets import record_of
from .sweep.joining import same_data
from .sweep.plan import Plan, configure, make_plan
from .sweep.running import own_fits
from .sweep.stored_runs import open_run, repeatable_config

_FIT = [*DataKey._fields, "algorithm"]
_ROUNDING = 1e-4  # of scores that were read from CSV
# Every network and method, with n below and above the number of nodes, in about half a minute.
_FIXED_PART = ["experiment=extended", "sample_sizes=[50,200,500]", "repetitions=3"]


def check(
    baseline: str | None,
    overrides: list[str],
    config_dir: str | None,
    tolerance: float | None,
    only_drops: bool,
) -> tuple[str, list[str]]:
    """Fit again from nothing. Returns a table of F1 then and now, and a line for each fault."""
    if baseline:
        stored = open_run(baseline)
        plan = make_plan(_repetition(stored, baseline, overrides, config_dir))
        then, trials = score_table(stored, effects=False), stored.tuning
        whole = not (overrides or stored.config.get("beside"))
    else:
        plan = make_plan(Request([*_FIXED_PART, *overrides], config_dir=config_dir))
        then, trials, whole = pd.read_csv(PUBLISHED / "scores.csv"), [], False
    _refuse_other_fits(plan, then, whole)
    _refuse_other_data(plan, then, stored.data_sets if baseline else {})
    with TemporaryDirectory(prefix=SCRATCH) as scratch:
        now = score_table(own_fits(plan, Path(scratch), trials=trials), effects=False)
    own = {name: method.settings.tolerance for name, method in plan.methods.items()}
    tolerances = {
        name: own[info.grid_of or name] if tolerance is None else tolerance
        for name, info in plan.header().methods.items()
    }
    return compare(then, now, tolerances, only_drops)


def _repetition(
    stored: Results, folder: str, overrides: list[str], config_dir: str | None
) -> Request:
    """The same data as then, with today's code and, where its YAML files are here, settings."""
    origin = str(Path(folder).expanduser())
    config = repeatable_config(stored, Path(origin))
    as_stored = Request(overrides, stored=config, origin=origin, config_dir=config_dir)
    if not stored.request:  # it was joined from others, or published
        return as_stored
    typed = Request(**stored.request)
    typed = replace(typed, config_dir=config_dir or typed.config_dir)
    try:
        today, beside = configure(typed)
        catalogue = Catalogue(typed.conf, today.methods)
        listed = [*today.algorithms, *typed.algorithms]
        listed = [n for n in listed if not beside or n not in beside.config["algorithms"]]
        for name in listed:
            settings = asdict(catalogue.settings(name := catalogue.add(name)))
            if runs_users_code(config["methods"].get(name, {})) and not runs_users_code(settings):
                raise Undefined(f"'{name}' was your own code, and is now a built-in method.")
    except Undefined as error:
        print(f"{error} The baseline's own settings are used.", file=sys.stderr)
        return as_stored
    methods = {"algorithms": listed, "methods": today.methods, "timeout": today.timeout}
    return replace(as_stored, stored=config | methods, config_dir=typed.config_dir)


def _refuse_other_fits(plan: Plan, baseline: pd.DataFrame, whole: bool) -> None:
    """Refuse, before any work, a check that would pass by comparing less than it seems to."""
    planned = {(*fit.key, fit.algorithm) for fit in plan.planned()}
    stored = set(baseline[_FIT].itertuples(index=False, name=None))
    for strays, problem in (
        (planned - stored, "The baseline has no fit of"),
        (stored - planned if whole else set(), "The current config no longer has"),
    ):
        if strays:
            *key, name = min(strays)
            raise InputError(
                f"{problem} {name} on {DataKey(*key).place}. "
                "Narrow the check with key=value, or run the baseline again."
            )


def _refuse_other_data(plan: Plan, baseline: pd.DataFrame, kept: Mapping[DataKey, DataSet]) -> None:
    """On other data, F1 moves through no fault of a method."""
    rows = baseline[[*DataKey._fields, "data_set"]].itertuples(index=False)
    digests = {DataKey(*key): digest for *key, digest in rows}
    for key in dict.fromkeys(fit.key for fit in plan.planned()):
        now = record_of(plan.sampler.draw(key))
        if not same_data(kept.get(key) or replace(now, digest=digests[key]), now):
            raise InputError(
                f"The data of {key.place} is not the baseline's, so no method can be judged. "
                "A table, its groups, a simulator, a network's weights or NumPy's random numbers "
                "must have changed. Undo that, or run the baseline again."
            )


def compare(
    baseline: pd.DataFrame,
    scores: pd.DataFrame,
    tolerances: Mapping[str, float],
    only_drops: bool = False,
) -> tuple[str, list[str]]:
    paired = scores.merge(baseline[[*_FIT, "status", "f1"]], on=_FIT, suffixes=("", "_then"))
    paired["failed"] = paired["status"].isin(FAILED)
    # To decline a data set that was answered before is a failure too.
    paired["newly_failed"] = (paired["status"] != "ok") & (paired["status_then"] == "ok")
    paired = paired[paired["status_then"] != "inapplicable"]
    faults = [
        fault
        for name, tolerance in tolerances.items()
        for fault in _faults(name, paired[paired["algorithm"] == name], tolerance, only_drops)
    ]
    summary = paired.groupby("algorithm", sort=False, as_index=False).agg(
        fits=("f1", "size"), failed=("failed", "sum"), then=("f1_then", "mean"), now=("f1", "mean")
    )
    header = ["method", "fits", "failed", "baseline F1", "F1 now"]
    return summary.to_string(index=False, header=header, float_format="{:.3f}".format), faults


def _faults(name: str, fits: pd.DataFrame, tolerance: float, only_drops: bool) -> Iterator[str]:
    def move(fits: pd.DataFrame, limit: float) -> str | None:
        then, now = fits["f1_then"].mean(), fits["f1"].mean()
        if not (then - now if only_drops else abs(now - then)) > limit + _ROUNDING:
            return None
        direction = "fell" if now < then else "rose"
        return (
            f"F1 {direction} from {then:.3f} to {now:.3f}, more than the tolerance of {limit:.3f}"
        )

    changes = {}
    for (network, data, n), cell in fits.groupby(["network", "data", "n"], sort=False):
        place = f"{network}{'' if data == PAPER_DATA else f' ({data})'}, n = {n}"
        changes[place] = cell["f1"].mean() - cell["f1_then"].mean()
        if count := cell["newly_failed"].sum():
            cause = cell.loc[cell["newly_failed"], "error"].iloc[0]
            yield f"{name} on {place}: {count} of {len(cell)} fits now fail ({cause})"
        elif moved := move(cell, tolerance):
            yield f"{name} on {place}: {moved}"
    # Rounding moves cells at random and so averages out; a small loss everywhere does not.
    if len(changes) > 1 and (moved := move(fits, tolerance / len(changes) ** 0.5)):
        furthest = min if moved.startswith("F1 fell") else max
        yield f"{name} overall: {moved}; most on {furthest(changes, key=changes.__getitem__)}"
