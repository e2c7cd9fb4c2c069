"""Doing the fits that a store lacks, here or on a cluster, with a progress bar."""

import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager

from joblib import cpu_count
from tqdm import tqdm

from ..records import Fit
from .cluster import connect, run_on_cluster
from .fitting import Bench, Job, Outcome
from .forking import can_fork
from .layout import Layout
from .plan import Plan
from .pool import Pool
from .sources import sampler_digest
from .store import Store


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # no thread, as workers are forked while it runs


def missing_jobs(layout: Layout, store: Store | None) -> list[Job]:
    """By repetition, so that the bar's estimate holds and a run cut short is balanced."""
    done = {cell.key: store.succeeded(cell.key) if store else set() for cell in layout.cells}
    jobs = []
    for key, cell, names in layout.data_sets():
        for name in names:
            if (place := (layout.method_keys[name], key.repetition)) not in done[cell]:
                done[cell].add(place)  # another name for the same fit shares it
                jobs.append(Job(key, name))
    return sorted(jobs, key=lambda job: job.key.repetition)


def worker_count(plan: Plan) -> int:
    jobs = plan.config.jobs
    return int(cpu_count()) if jobs is None or jobs == -1 else jobs


@contextmanager
def fitting(plan: Plan, jobs: list[Job], progress: bool) -> Iterator[Iterator[list[Outcome]]]:
    """Gets ready, which may still refuse the input; the fits are made as they are iterated over."""
    used = {name: plan.methods[name] for name in dict.fromkeys(job.algorithm for job in jobs)}
    bench = Bench(plan.sampler, sampler_digest(), used, plan.config.timeout)
    with ExitStack() as stack:
        if jobs and plan.config.scheduler:
            client = stack.enter_context(connect(plan.config.scheduler))
            if not client.nthreads():
                _say("Waiting for the scheduler to get workers.")
            batches = run_on_cluster(client, bench, jobs)
        else:
            pool = stack.enter_context(closing(Pool(bench, worker_count(plan), can_fork())))
            batches = pool.run(jobs)
        stack.enter_context(closing(batches))
        total = plan.layout.size
        yield stack.enter_context(closing(_shown(batches, total, len(jobs), progress)))


def _shown(
    batches: Iterator[list[Outcome]], total: int, missing: int, progress: bool
) -> Generator[list[Outcome], None, None]:
    failed: set[str] = set()
    failures = 0
    with _Bar(
        total=total,
        initial=total - missing,
        unit="fit",
        disable=not (progress and missing),
        mininterval=0.2 if sys.stderr.isatty() else 10,  # a log file keeps every redraw
        miniters=0,
        smoothing=0,
    ) as bar:
        for outcomes in batches:
            if outcomes:
                yield outcomes
            for fit in (outcome.fit for outcome in outcomes if outcome.fit.status != "ok"):
                failures += 1
                bar.set_postfix(failed=failures, refresh=False)
                if fit.algorithm not in failed:
                    failed.add(fit.algorithm)
                    _say(_first_failure(fit))
            bar.update(len(outcomes))


def _first_failure(fit: Fit) -> str:
    network, data, n, repetition = fit.key
    place = f"{network} ({data}), n = {n}, repetition {repetition}"
    return f"{fit.algorithm} failed on {place}. The run goes on, and counts it.\n{fit.error}"


def _say(text: str) -> None:
    _Bar.write(text, file=sys.stderr)
