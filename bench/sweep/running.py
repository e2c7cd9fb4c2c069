"""A whole sweep: tune, fit what is missing, and put the fits beside another run's."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import yaml
from joblib import cpu_count

from ..store.database import save_results
from ..store.records import Results, Trial
from . import tuning
from .execution import count_missing, make_fits
from .joining import join
from .ledger import Planned
from .plan import Plan
from .reuse import Trust
from .sampling import Sampler


def run_plan(plan: Plan, folder: Path, progress: bool = True) -> Results:
    """Make the plan the folder's newest sweep. The caller holds the folder's lock."""
    results = own_fits(plan, folder, progress)
    if plan.beside:
        joined = join({"this run": results, str(plan.config.beside): plan.beside})
        config = results.config | {key: joined.config[key] for key in ("algorithms", "methods")}
        results = replace(joined, config=config, request=results.request)
        save_results(folder, results)
    return results


def own_fits(
    plan: Plan, folder: Path, progress: bool = True, trials: Sequence[Trial] = ()
) -> Results:
    """Without those of the run beside it. `trials` of the same grids are not made again."""
    trials = tuning.still_valid(plan, trials)
    sampler, planned = tuning.fits_to_make(plan, trials)
    fit = _fitter(plan, folder, progress, Trust(set(plan.refit)))
    if planned:
        if progress:
            print("Tuning, on data sets of its own.", file=sys.stderr)
        trials += _tune(plan, sampler, planned, fit)
    planned = plan.planned(tuning.chosen_methods(plan, trials))
    return fit(
        replace(plan.header(), tuning=trials), planned, plan.sampler.draw, shown=not plan.beside
    )


def preview(plan: Plan, folder: Path) -> str:
    """The resolved config, and how many fits a run would compute."""
    sampler, trying = tuning.fits_to_make(plan, [])
    untried = count_missing(trying, sampler.draw, folder, plan.refit)
    trials = []
    if trying and not untried:
        unchecked = Trust(checked={fit.method_key for fit in trying})
        trials = _tune(plan, sampler, trying, _fitter(plan, folder, False, unchecked))
    planned = plan.planned(tuning.chosen_methods(plan, trials))
    missing = count_missing(planned, plan.sampler.draw, folder, plan.refit)
    fits = Counter(fit.algorithm for fit in planned if not isinstance(fit.method, str))
    if trying:
        fits["(tuning)"], missing["(tuning)"] = len(trying), untried.total()
    width = max(map(len, [*fits, "method"]))
    lines = [f"{'method':{width}}  {'fits':>9}  {'to compute':>10}"]
    lines += [f"{name:{width}}  {count:9}  {missing[name]:10}" for name, count in fits.items()]
    config = yaml.safe_dump(
        plan.header().config, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    total = f"{missing.total()} of {fits.total()} fits would be computed, into {folder}."
    return "\n".join([config, *lines, "", total])


def worker_count(jobs: int | None) -> int:
    return int(cpu_count()) if jobs is None or jobs == -1 else jobs


def _tune(
    plan: Plan, sampler: Sampler, planned: list[Planned], fit: partial[Results]
) -> list[Trial]:
    return tuning.judge(plan, fit(plan.header(tuning=True), planned, sampler.draw, shown=False))


def _fitter(plan: Plan, folder: Path, progress: bool, trust: Trust) -> partial[Results]:
    config = plan.config
    return partial(
        make_fits,
        folder=folder,
        jobs=worker_count(config.jobs),
        timeout=config.timeout,
        scheduler=config.scheduler,
        progress=progress,
        trust=trust,
    )
