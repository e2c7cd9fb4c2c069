"""Making the fits that a store lacks, here or on a cluster, with a progress bar."""

import sys
from collections import Counter
from collections.abc import Generator, Iterator, Set
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..analysis.scores import FAILED
from ..methods.method import Method
from ..store.database import Member, reading, writing
from ..store.records import Fit, Results
from ..workers.cluster import connect, run_on_cluster
from ..workers.pool import Answers, Pool
from ..workers.serving import Answer
from ..workers.worker import Task, dismiss
from .data_sets import Draw
from .ledger import Ledger, Place, Planned
from .reuse import Trust


def count_missing(
    planned: list[Planned], draw: Draw, folder: Path, refit: Set[str]
) -> Counter[str]:
    """How many fits of each method `make_fits` would compute, if the stored ones repeat."""
    with threadpool_limits(1), reading(folder) as store:
        missing = Ledger(planned, draw, store, Trust(set(refit))).missing.values()
    firsts = (planned[positions[0]] for positions in missing)
    return Counter(fit.algorithm for fit in firsts if isinstance(fit.method, Method))


def stored_fits(planned: list[Planned], draw: Draw, folder: Path) -> list[int]:
    """The ids of the planned fits that the folder has."""
    with threadpool_limits(1), reading(folder) as store:
        return [member.fit for member in Ledger(planned, draw, store, Trust()).members]


def make_fits(
    sweep: Results,
    planned: list[Planned],
    draw: Draw,
    folder: Path,
    *,
    jobs: int,
    timeout: float | None,
    scheduler: str | None,
    progress: bool,
    trust: Trust,
    shown: bool = True,
) -> Results:
    """`sweep` with the planned fits, in their order. The caller holds the folder's lock.

    Unless it is `shown`, the fits are stored but the sweep is not listed in the folder.
    """
    families = {fit.method.family for fit in planned if isinstance(fit.method, Method)}
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))  # the data's last bits may depend on the threads
        stack.callback(dismiss, families)
        with reading(folder) as store:
            ledger = Ledger(planned, draw, store, trust)
            if not (shown or ledger.missing or ledger.unchecked):
                return store.filled(sweep, sorted(ledger.members))
        has_work = ledger.missing or ledger.unchecked
        client = stack.enter_context(connect(scheduler)) if scheduler and has_work else None
        if client and not client.nthreads():
            _say("Waiting for the scheduler to get workers.")

        def execute(tasks: Iterator[Task], jobs: int) -> closing[Generator[Answers, None, None]]:
            return closing(run_on_cluster(client, tasks) if client else _run_here(tasks, jobs))

        def answer_anew(tasks: Iterator[Task]) -> dict[Place, Answer]:
            with execute(tasks, 1) as batches:
                return {job.tag: answer for answers in batches for job, answer in answers}

        store = stack.enter_context(writing(folder))
        made = ledger.check(store, timeout, answer_anew)
        for note in ledger.notes:
            _say(note)
        varying = {fit.algorithm for fit in planned if fit.method_key in trust.unrepeatable}
        marked = {name: replace(sweep.methods[name], repeats=False) for name in varying}
        sweep = replace(sweep, methods=sweep.methods | marked)
        number = store.begin(sweep, len(planned), ledger.members) if shown else None
        left = len(planned) - len(ledger.members)
        bar = stack.enter_context(_Bar(len(planned), left, progress))
        held: list[Member] = []

        def keep(place: Place, answer: Answer) -> None:
            fit, members, agrees = ledger.keep(store, place, answer)
            if not agrees:
                held.extend(members)
            elif number:
                store.place(number, members)
            bar.count(fit, len(members))

        for place, answer in [*made.items(), *ledger.inapplicable(store)]:
            keep(place, answer)
        for answers in stack.enter_context(execute(ledger.tasks(store, timeout, made), jobs)):
            for job, answer in answers:
                keep(job.tag, answer)
            bar.update(0)
            store.commit_now_and_then()
        trust.edits.close()
        if number:
            store.place(number, held)
        return store.filled(sweep, sorted(ledger.members))


def _run_here(tasks: Iterator[Task], jobs: int) -> Generator[Answers, None, None]:
    with Pool(jobs) as pool:
        yield from pool.run(tasks)


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # no thread, as workers are forked while it runs

    def __init__(self, total: int, missing: int, progress: bool) -> None:
        self._failures: Counter[str] = Counter()
        super().__init__(
            total=total,
            initial=total - missing,
            unit="fit",
            disable=not (progress and missing),
            mininterval=0.2 if sys.stderr.isatty() else 10,  # a log file keeps every redraw
            miniters=0,
            smoothing=0,
        )

    def count(self, fit: Fit, places: int) -> None:
        if fit.status in FAILED:
            if fit.algorithm not in self._failures:
                where = f"{fit.algorithm} failed on {fit.key.place}"
                _say(f"{where}. The run goes on, and counts it.\n{fit.error}")
            self._failures[fit.algorithm] += places
            self.set_postfix(failed=self._failures.total(), refresh=False)
        self.update(places)


def _say(text: str) -> None:
    tqdm.write(text, file=sys.stderr)
