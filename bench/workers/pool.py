"""Sharing fits among local workers, and replacing those that hang or die."""

import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from multiprocessing.connection import wait
from typing import Self

from ..errors import InputError
from ..methods.loading import load_ours
from ..methods.method import Method
from ..methods.targets import Target
from .forking import can_fork, is_a_command
from .serving import Answer, Load
from .worker import Job, Task, Worker, claim

Answers = list[tuple[Job, Answer]]

_MAX_WAITING = 4  # processes that keep a checked method in memory until its turn
_MAX_SIZE = 60 if sys.platform == "win32" else sys.maxsize  # Windows waits for no more pipes


class Pool:
    """At most `size` processes, each of which only ever serves one family of methods."""

    def __init__(self, size: int, one_thread: bool = True) -> None:
        self._size, self._one_thread = min(size, _MAX_SIZE), one_thread
        self._workers: list[Worker] = []
        self._queue: deque[Task] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        while self._workers:
            worker = self._workers.pop()
            if failure or worker.task or worker.loading or is_a_command():
                worker.stop()
            else:
                worker.rest()

    def run(self, tasks: Iterable[Task]) -> Generator[Answers, None, None]:
        """Yields what has finished, as it does and at least twice a second."""
        source = iter(tasks)
        while True:
            self._hand_out(source)
            if not (busy := [worker for worker in self._workers if worker.task]):
                return
            patience = min(0.5, *(min(w.watch_memory(), w.seconds_left()) for w in busy))
            ready = wait([worker.pipe for worker in busy], max(0, patience))
            answers = (self._attend(worker, worker.pipe in ready) for worker in busy)
            yield [answer for answer in answers if answer]

    def _hand_out(self, source: Iterator[Task]) -> None:
        queue = self._queue
        while True:
            idle = [worker for worker in self._workers if not worker.task]
            has_room = idle or len(self._workers) < self._size
            if not (queue and has_room):
                # Ahead of need, so that data is drawn while the workers fit.
                queue += islice(source, max(0, self._size - len(queue)))
                if not (queue and has_room):
                    return
            task = queue.popleft()
            queue += islice(source, 0 if queue else 1)
            if not queue and self._size > 1 and len(task.jobs) > 1:  # so that all end together
                queue.append(replace(task, jobs=task.jobs[1:]))
                task = replace(task, jobs=task.jobs[:1])
            self._worker_for(task.family, idle).start(task)

    def _worker_for(self, family: str, idle: list[Worker]) -> Worker:
        for worker in idle:
            if worker.kind[0] == family:
                return worker
        if idle:
            self._workers.remove(idle[0])
            idle[0].stop()
        self._workers.append(worker := _worker(family, self._one_thread))
        return worker

    def _attend(self, worker: Worker, has_news: bool) -> tuple[Job, Answer] | None:
        if not has_news and (worker.seconds_left() > 0 or worker.has_news()):
            return None
        outcome = None
        if not has_news:
            outcome = worker.give_up(timed_out=True)
        else:
            try:
                outcome = worker.receive()
            except (EOFError, OSError):
                if worker.loading:
                    _bury_loading(worker)
                else:
                    outcome = worker.give_up(timed_out=False)
            else:
                failure = outcome and outcome[1].failure
                if not (failure and "MemoryError" in failure.details):
                    return outcome
                worker.stop()  # what it has leaked would fail the next fits too
        self._workers.remove(worker)
        self._queue.extendleft([worker.task] if worker.task else [])
        return outcome


def check_methods(
    methods: Iterable[Method],
    progress: bool = True,
    one_thread: bool = True,
    timeout: float | None = None,
) -> None:
    """Import each method in a process of its own, refuse bad settings, and set its `loaded`.

    `timeout` is the run's.
    """
    by_code: dict[object, list[Method]] = {}
    for method in methods:
        target, settings = method.target, method.settings
        is_alone = method.ours or settings.command or target.packed
        code = target.file, target.module, target.name, str(settings.requires)
        by_code.setdefault(method.family if is_alone else code, []).append(method)
    for count, members in enumerate(by_code.values()):
        if members[0].ours and _is_untouched():  # once, for all the workers that are forked
            for method in members:
                method.loaded = load_ours(method, progress)
        elif count < _MAX_WAITING or members[0].ours:
            _loaded_worker(members, progress, one_thread, timeout).rest()
        else:
            _loaded_worker(members, progress, one_thread, timeout).stop()


def _loaded_worker(
    methods: list[Method], progress: bool, one_thread: bool, timeout: float | None
) -> Worker:
    while True:
        worker = _worker(methods[0].family, one_thread)
        worker.load(Load(methods, progress), methods[0].time_limit(timeout))
        try:
            while worker.loading:
                # In short waits, as Ctrl-C does not interrupt one on Windows.
                if worker.has_news(min(0.5, worker.seconds_left())):
                    worker.receive()
                elif worker.seconds_left() <= 0:
                    raise InputError(f"Cannot use {methods[0].name}. {worker.overdue}")
        except (EOFError, OSError):
            _bury_loading(worker)
        except BaseException as error:
            if methods[0].ours and isinstance(error, InputError):
                worker.rest()
            else:
                worker.stop()
            raise
        else:
            return worker


def _worker(family: str, one_thread: bool) -> Worker:
    is_a_copy = family == "ours" and _is_untouched()
    return claim(family, one_thread) or Worker(family, is_a_copy, one_thread)


def _is_untouched() -> bool:
    """Only then may a copy of this process fit our methods: other code could have patched them."""
    return is_a_command() and not Target.users_code_ran and can_fork()


def _bury_loading(worker: Worker) -> None:
    ending = worker.stop()
    if not worker.has_rested:
        raise InputError(f"Cannot import {worker.loading[0].name}: its process died with {ending}.")
