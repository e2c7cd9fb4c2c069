"""Making the fits that a store lacks, here or on a cluster, with a progress bar."""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import repack_fields
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..analysis.scores import FAILED
from ..errors import InputError
from ..methods.inputs import digest
from ..methods.method import FitError, Method
from ..store.database import Member, Store, reading, writing
from ..store.records import DataKey, DataSet, Fit, Results, Status
from ..workers.cluster import connect, run_on_cluster
from ..workers.pool import Answers, Pool
from ..workers.serving import Answer
from ..workers.worker import Job, Task, dismiss
from .sampling import Drawn

_MAX_KEPT_BYTES = 200_000_000  # of data sets that a later method needs; the rest are drawn again

Draw = Callable[[DataKey], Drawn]
Place = tuple[DataKey, str]  # a data set, and the key of a method


class Planned(NamedTuple):
    """One fit of a sweep. In place of a method there may be the reason why it does not apply."""

    key: DataKey
    algorithm: str
    method: Method | str

    @property
    def method_key(self) -> str:
        return digest(self.method) if isinstance(self.method, str) else self.method.key


def count_missing(planned: list[Planned], draw: Draw, folder: Path) -> Counter[str]:
    """How many fits of each method `make_fits` would compute."""
    with threadpool_limits(1), reading(folder) as store:
        missing = _Run(planned, draw, store).missing.values()
    firsts = (planned[positions[0]] for positions in missing)
    return Counter(fit.algorithm for fit in firsts if isinstance(fit.method, Method))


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
            run = _Run(planned, draw, store)
            if not (shown or run.missing):
                return store.filled(sweep, sorted(run.members))
        for name, changed in run.outdated.items():
            _say(f"{name} is fitted again, because {changed} has changed.")
        client = stack.enter_context(connect(scheduler)) if scheduler and run.missing else None
        if client and not client.nthreads():
            _say("Waiting for the scheduler to get workers.")
        store = stack.enter_context(writing(folder))
        number = store.begin(sweep, len(planned), run.members) if shown else None
        tasks = run.tasks(store, timeout)
        batches = run_on_cluster(client, tasks) if client else _run_here(tasks, jobs)
        left = len(planned) - len(run.members)
        bar = stack.enter_context(_Bar(len(planned), left, progress))

        def keep(place: Place, answer: Answer) -> None:
            fit, members = run.keep(store, place, answer)
            if number:
                store.place(number, members)
            bar.count(fit, len(members))

        for place, answer in run.inapplicable(store):
            keep(place, answer)
        for answers in stack.enter_context(closing(batches)):
            for job, answer in answers:
                keep(job.tag, answer)
            bar.update(0)
            store.commit_now_and_then()
        return store.filled(sweep, sorted(run.members))


def _run_here(tasks: Iterator[Task], jobs: int) -> Generator[Answers, None, None]:
    with Pool(jobs) as pool:
        yield from pool.run(tasks)


class _Run:
    """Which of the planned fits are stored, and what is needed to make the others."""

    def __init__(self, planned: list[Planned], draw: Draw, store: Store) -> None:
        self.members: list[Member] = []
        self.outdated: dict[str, str] = {}  # by method, an input that has changed
        # Two names for one setting share a fit, so each missing fit has a list of positions.
        self.missing: dict[Place, list[int]] = {}
        self._planned, self._data = planned, _DataSets(draw)
        self._ids: dict[DataKey, int] = {}
        self._inputs: tuple[object, str] = None, ""
        valid: dict[str, set[int]] = {}
        for key, group in groupby(enumerate(planned), lambda entry: entry[1].key):
            drawn, before = None, len(self.missing)
            for position, fit in group:
                if (method := fit.method_key) not in valid:
                    valid[method] = self._valid_inputs(fit, store)
                found = None
                if valid[method]:  # otherwise the data need not be drawn yet
                    drawn = drawn or self._data.take(key)
                    found = store.settled_fit(self._data.keys[key], method, valid[method])
                if found:
                    self.members.append(Member(position, key, fit.algorithm, found))
                else:
                    self.missing.setdefault((key, method), []).append(position)
            if drawn and len(self.missing) > before:
                self._data.keep(key, drawn)

    def inapplicable(self, store: Store) -> Iterator[tuple[Place, Answer]]:
        for place, positions in self.missing.items():
            if isinstance(reason := self._planned[positions[0]].method, str):
                if place[0] not in self._ids:
                    self._data.keep(place[0], self._draw(store, place[0]))
                yield place, Answer(0.0, FitError(reason, "inapplicable"), inputs={})

    def tasks(self, store: Store, timeout: float | None) -> Iterator[Task]:
        """One family after another, as each has processes of its own. Within one by repetition,
        so that the bar's estimate holds and a run cut short is balanced."""
        families: dict[str, dict[DataKey, list[Method]]] = {}
        for (key, _), positions in self.missing.items():
            if isinstance(method := self._planned[positions[0]].method, Method):
                families.setdefault(method.family, {}).setdefault(key, []).append(method)
        uses = Counter(key for family in families.values() for key in family)
        for family in families.values():
            for key in sorted(family, key=lambda key: key.repetition):
                drawn = self._draw(store, key)
                uses[key] -= 1
                if uses[key]:
                    self._data.keep(key, drawn)
                jobs = []
                for method in family[key]:
                    limit = min(filter(None, (timeout, method.settings.timeout)), default=None)
                    jobs.append(
                        Job(method, drawn.tell(method.settings.told), limit, (key, method.key))
                    )
                yield Task(drawn.sample.X, drawn.method_seed, jobs, drawn.about_rows)

    def keep(self, store: Store, place: Place, answer: Answer) -> tuple[Fit, list[Member]]:
        key, method = place
        names = {position: self._planned[position].algorithm for position in self.missing[place]}
        estimate = answer.graph, answer.order, answer.probabilities
        status: Status = answer.failure.status if answer.failure else "ok"
        error = answer.failure.details if answer.failure else None
        fit = Fit(key, names[min(names)], status, answer.seconds, *estimate, error)
        if answer.inputs is not self._inputs[0]:  # most fits have the very same ones
            self._inputs = answer.inputs, json.dumps(answer.inputs, sort_keys=True)
        inputs = self._inputs[1] if status in ("ok", "inapplicable") else None
        number = store.add_fit(self._ids[key], method, inputs, fit, answer.partly_directed)
        members = [Member(position, key, name, number) for position, name in names.items()]
        self.members += members
        return fit, members

    def _draw(self, store: Store, key: DataKey) -> Drawn:
        drawn = self._data.take(key)
        if key not in self._ids:
            contents = self._data.keys[key]
            found = store.data_set_id(contents)
            self._ids[key] = found or store.add_data_set(contents, _record(drawn))
        return drawn

    def _valid_inputs(self, fit: Planned, store: Store) -> set[int]:
        stored = store.inputs_of(fit.method_key)
        if isinstance(method := fit.method, str):
            return set(stored)
        changes = {number: method.changed_input(inputs) for number, inputs in stored.items()}
        if changes and all(changes.values()):
            self.outdated[method.label] = str(changes[max(changes)]).rpartition(":")[2]
        return {number for number, changed in changes.items() if not changed}


class _DataSets:
    """Draws data sets, and keys each by all that a fit of it can depend on."""

    def __init__(self, draw: Draw) -> None:
        self.keys: dict[DataKey, str] = {}
        self._draw = draw
        self._kept: dict[DataKey, Drawn] = {}
        self._kept_bytes = 0

    def take(self, key: DataKey) -> Drawn:
        if drawn := self._kept.pop(key, None):
            self._kept_bytes -= _size(drawn)
            return drawn
        drawn = self._draw(key)
        sample = drawn.sample
        contents = hashlib.sha256(repr((sample.names, drawn.method_seed, drawn.weighted)).encode())
        contents.update(np.ascontiguousarray(sample.X).data)
        contents.update(repack_fields(sample.truth.edges[["source", "target", "weight"]]).tobytes())
        if sample.truth.lags or sample.truth.confounded or drawn.about_rows:
            lags = sample.truth.edges["lag"].tolist()
            contents.update(digest([lags, sample.truth.confounded, _conditions(drawn)]).encode())
        if self.keys.setdefault(key, found := contents.hexdigest()[:24]) != found:
            raise InputError(
                f"The data for {key.place} came out differently when drawn again. "
                "A simulator must take all its random numbers from the generator that it is given."
            )
        return drawn

    def keep(self, key: DataKey, drawn: Drawn) -> None:
        if self._kept_bytes + _size(drawn) <= _MAX_KEPT_BYTES:
            self._kept[key] = drawn
            self._kept_bytes += _size(drawn)


def _size(drawn: Drawn) -> int:
    return int(drawn.sample.X.nbytes + len(drawn.sample.truth.packed))


def _conditions(drawn: Drawn) -> list[object]:
    """The groups and the targets as plain values, where the data has them."""
    groups, targets = drawn.sample.groups, drawn.sample.targets
    found: list[object] = [] if groups is None else [groups.tolist()]
    if rows := drawn.table_rows:
        parts = rows.present, rows.time, *rows.categories.values()
        found.append([np.asarray(part).tolist() for part in parts])
    if targets is not None:
        found.append(sorted([int(group), *map(int, columns)] for group, columns in targets.items()))
    return found


def _record(drawn: Drawn) -> DataSet:
    """Its digest is of a few rounded sums, because machines differ in the last bits of the data."""
    record, X = drawn.record(), drawn.sample.X
    rows = np.linspace(1, 2, len(X))
    sums = np.array([rows @ np.fmax(X, 0), rows @ np.fmin(X, 0)])
    mantissas, exponents = np.frexp(sums)
    truth = record.truth.without_own_past()
    arcs = truth.edges[["source", "target", "lag"] if truth.lags else ["source", "target"]].tolist()
    rounded = np.round(mantissas * 2**20).astype(int).tolist(), exponents.tolist()
    return replace(record, digest=digest([record.names, arcs, len(X), rounded])[:16])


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
