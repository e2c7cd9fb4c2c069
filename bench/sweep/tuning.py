"""Choosing a method's setting for each sample size, on data sets that are never scored."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..analysis.scores import DATA_SET, FAILED, score_table
from ..errors import InputError
from ..methods.inputs import digest
from ..methods.method import Method
from ..networks import PAPER_NETWORKS
from ..store.records import Results, Trial
from .ledger import Planned
from .plan import Plan, places
from .sampling import Sampler
from .sources import NetworkSource, Source, load_network


def fits_to_make(plan: Plan, done: Sequence[Trial]) -> tuple[Sampler, list[Planned]]:
    """The tuning data, and each setting's fits of it."""
    tuned = {name: method for name, method in plan.methods.items() if method.settings.tune}
    wanted = {(name, key.n) for name, key, reason in places(tuned, plan.sampler) if not reason}
    wanted -= {(trial.algorithm, trial.n) for trial in done}
    if not wanted:
        return plan.sampler, []
    # A real table has no second truth to tune on, so simulated networks stand in for it.
    sources: dict[str, Source] = {
        name: source
        for name, source in plan.sampler.sources.items()
        if isinstance(source, NetworkSource)
    }
    sampler = replace(
        plan.sampler,
        seed=("tuning", plan.config.seed),
        sources=sources or {name: load_network(name, name) for name in PAPER_NETWORKS},
        repetitions=plan.config.tuning_repetitions,
    )
    usable = [
        (name, key)
        for name, key, reason in places(tuned, sampler)
        if not reason and (name, key.n) in wanted
    ]
    for name, n in wanted - {(name, key.n) for name, key in usable}:
        raise InputError(
            f"'{name}' cannot be tuned at n = {n}: it takes none of the simulated networks, "
            "and real tables are never tuned on. Add a network that it takes."
        )
    return sampler, [Planned(key, m.name, m) for name, key in usable for m, _ in plan.grids[name]]


def judge(plan: Plan, results: Results) -> list[Trial]:
    """The highest mean F1 wins, and among equals the setting that is listed first."""
    # The scores of effects would leave a thread behind, after which no worker can be forked.
    scores, trials = score_table(results, effects=False), []
    scores["failed"] = scores["status"].isin(FAILED)
    for name, grid in plan.grids.items():
        values = {method.name: values for method, values in grid}
        of_grid = scores[scores["algorithm"].isin(list(values))]
        for n in of_grid["n"].unique().tolist():
            fits = of_grid[of_grid["n"] == n]
            # A setting gains nothing by declining a data set that another attempts.
            count = len(fits.dropna(subset="f1").drop_duplicates(DATA_SET))
            sums = fits.groupby("algorithm")[["f1", "failed"]].sum().loc[list(values)]
            best = sums["f1"].round(9).idxmax()
            trials += [
                Trial(name, n, values[own], f1 / count, count, failed, own == best)
                for own, f1, failed in sums.itertuples()
                if count
            ]
        for edge, sizes in _edges_chosen([t for t in trials if t.algorithm == name]).items():
            print(
                f"{name} did best with {edge} value of its grid, at n = {', '.join(sizes)}. "
                "A wider grid may suit it better.",
                file=sys.stderr,
            )
    return trials


def _edges_chosen(trials: Sequence[Trial]) -> dict[str, list[str]]:
    """The sizes at which a grid's least or greatest number beat all its other values.

    Nothing lies beyond 0 for a penalty, a level or a threshold, so 0 is no edge.
    """
    sizes = defaultdict(list)
    for best in (trial for trial in trials if trial.chosen):
        for key, value in best.params.items():
            others = [t for t in trials if t.n == best.n and t.params[key] != value]
            numbers = [t.params[key] for t in others if _is_number(t.params[key])]
            if not (value and _is_number(value) and numbers):
                continue
            is_edge = not min(numbers) < value < max(numbers)
            if is_edge and best.f1 > max(t.f1 for t in others) + 1e-9:
                end = "least" if value < min(numbers) else "greatest"
                sizes[f"{key}={value}, the {end}"].append(str(best.n))
    return sizes


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def still_valid(plan: Plan, trials: Sequence[Trial]) -> list[Trial]:
    """Those of an earlier run that tried just the settings of the plan's grids."""
    tried = defaultdict(list)
    for trial in trials:
        tried[trial.algorithm, trial.n].append(trial.params)
    grids = {
        name: [values for _, values in plan.grids[name]]
        for name, method in plan.methods.items()
        if method.settings.tune
    }
    valid = {key for key, params in tried.items() if digest(params) == digest(grids.get(key[0]))}
    return [trial for trial in trials if (trial.algorithm, trial.n) in valid]


def chosen_methods(plan: Plan, trials: Iterable[Trial]) -> dict[tuple[str, int], Method]:
    return {
        (trial.algorithm, trial.n): method
        for trial in trials
        if trial.chosen
        for method, values in plan.grids[trial.algorithm]
        if digest(values) == digest(trial.params)  # as 1 equals 1.0 and True
    }
