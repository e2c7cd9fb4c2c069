"""The handle of one worker process, which can be stopped with everything that it has started."""

import atexit
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..methods.inputs import Inputs
from ..methods.method import FitError, Loaded, Method
from . import processes
from .forking import ONE_THREAD, fork
from .memory import SAMPLE_SECONDS, Samples
from .serving import Answer, Fits, Load, serve

# Under a time limit, an import may take this long at least: libraries take longer than small fits.
IMPORT_SECONDS = 30.0

_START = """
import multiprocessing.connection, os, pathlib
from bench.workers.serving import serve
serve(multiprocessing.connection.{kind}({handle}), pathlib.Path({scratch!a}))
os._exit(0)
"""


class Job(NamedTuple):
    """One fit. `tag` is for the caller to know its answer by."""

    method: Method
    told: Any = None
    time_limit: float | None = None
    tag: Any = None


@dataclass
class Task:
    """Fits of one family of methods to one data set."""

    X: Any
    seed: int
    jobs: list[Job]
    options: dict[str, Any] = field(default_factory=dict)  # for Method.estimate
    with_model: bool = False
    files: dict[str, bytes] | None = None  # see Load

    @property
    def family(self) -> str:
        return self.jobs[0].method.family


class Worker:
    def __init__(self, family: str, is_a_copy: bool, one_thread: bool) -> None:
        self.kind = family, one_thread
        self.task: Task | None = None  # with the fits that are not yet answered
        self.loading: list[Method] = []
        self.has_rested = False  # and so may have ended, through nobody's fault
        self._inputs: dict[str, Inputs] = {}  # by the key of each method that is loaded
        self._started = 0.0
        self._limit: float | None = None  # of the import or fit that began then
        self._is_clock_stopped = False
        self._exit_code = 0
        self._scratch = tempfile.mkdtemp(prefix="lingam-bench-")
        self._guard = processes.guard()
        self.pipe, theirs = multiprocessing.Pipe()
        _alive.add(self)  # first, so that a copy closes our end of its own pipe
        try:
            with theirs:
                self._process = self._fork(theirs) if is_a_copy else self._spawn(theirs, one_thread)
        except BaseException:
            _alive.discard(self)
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise
        processes.tell(self._guard, self._process.pid, self._scratch)
        self._samples, self._sampled = Samples(self._process.pid), 0.0

    def load(self, request: Load, time_limit: float | None) -> None:
        """`time_limit` is that of a fit. Our own methods import nothing that could hang."""
        self.loading = request.methods
        is_timed = time_limit and not request.methods[0].ours
        self._start_clock(max(time_limit or 0, IMPORT_SECONDS) if is_timed else None)
        self._send(request._replace(is_timed=bool(is_timed)))

    def start(self, task: Task) -> None:
        """Begin the fits, or first the loading of their methods."""
        self.task = task
        methods = {job.method.key: job.method for job in task.jobs}
        if new := [method for key, method in methods.items() if key not in self._inputs]:
            return self.load(Load(new, files=task.files), task.jobs[0].time_limit)
        calls = [(job.method.key, job.told) for job in task.jobs]
        self._send(Fits(task.X, task.seed, calls, task.options, task.with_model))
        self._start_clock(task.jobs[0].time_limit)

    def receive(self) -> tuple[Job, Answer] | None:
        """Take one message. Raises EOFError or OSError if the process has ended."""
        message = self.pipe.recv()
        self.has_rested = False
        if isinstance(message, Exception):
            raise message
        if isinstance(message, bool):
            self._is_clock_stopped = message
            self._start_clock(self._limit)
            return None
        if isinstance(message, Answer):
            assert self.task
            if message.inputs is not None:
                self._inputs = dict.fromkeys(self._inputs, message.inputs)
            message.inputs = self._inputs[self.task.jobs[0].method.key]
            return self._finish(message)
        for method, loaded in zip(self.loading, message, strict=True):
            method.loaded = method.loaded or loaded
            _check_same(method.loaded, loaded)
            self._inputs[method.key] = loaded.inputs
        self.loading = []
        if self.task:
            self.start(self.task)
        return None

    def has_news(self, seconds: float = 0) -> bool:
        """Whether a message or the process's end has come. On Windows, `poll` raises at the end."""
        return bool(wait([self.pipe], max(0, seconds)))

    def seconds_left(self) -> float:
        if self._limit and not self._is_clock_stopped:
            return self._started + self._limit - time.monotonic()
        return float("inf")

    def watch_memory(self) -> float:
        """Take a sample if one is due. Returns the seconds until the next."""
        assert self.task
        method = self.task.jobs[0].method
        if self.loading or self._is_clock_stopped or (method.ours and sys.platform == "linux"):
            return float("inf")
        if (left := max(self._started, self._sampled) + SAMPLE_SECONDS - time.monotonic()) > 0:
            return left
        sample = self._samples.take(bool(method.settings.command))
        if not self.has_news():  # or the sample may be of the next fit
            self._samples.add(sample)
        self._sampled = time.monotonic()
        return SAMPLE_SECONDS

    def give_up(self, timed_out: bool) -> tuple[Job, Answer]:
        """End the process, and fail the fit that is under way. `task` keeps the other fits."""
        assert self.task
        seconds, ending = time.monotonic() - self._started, self.stop()
        reason = self.overdue if timed_out else f"The method's process died with {ending}."
        message = f"{self.task.jobs[0].method.label} failed. {reason}"
        failure = FitError(message, "timeout" if timed_out else "error", reason)
        return self._finish(Answer(seconds, failure))

    @property
    def overdue(self) -> str:
        if self.loading:
            return f"Its import was stopped after {self._limit:g} s. A longer timeout allows more."
        return f"Stopped at the time limit of {self._limit:g} s."

    def rest(self) -> None:
        """Keep the process for a while, to spare the next fits of its family the imports."""
        self._inputs, self.loading, self.has_rested = {}, [], True
        self._send(None)
        _resting.append(self)

    def stop(self) -> str:
        """End the process and all that it has started. Returns how it ended, such as EXIT(7)."""
        if self in _alive:  # later, its process id may be another's
            _alive.discard(self)
            self._exit_code = self._kill()
            processes.tell(self._guard, self._process.pid, self._scratch)
            self.pipe.close()
        code = self._exit_code
        with suppress(ValueError):
            return f"{signal.Signals(-code).name}({code})"
        return f"EXIT({code})"

    def _kill(self) -> int:
        process = self._process
        if isinstance(process, subprocess.Popen):
            processes.end(process.pid, self._scratch)
            return process.wait()
        process.kill()  # a copy fits only our methods, which start no programs
        process.join()
        shutil.rmtree(self._scratch, ignore_errors=True)
        return int(process.exitcode)

    def _finish(self, answer: Answer) -> tuple[Job, Answer]:
        assert self.task
        job, *others = self.task.jobs
        is_a_program = bool(job.method.settings.command)
        answer.peak_memory = self._samples.megabytes(answer.memory, is_a_program)
        self.task = replace(self.task, jobs=others) if others else None
        self._start_clock(others[0].time_limit if others else None)
        return job, answer

    def _start_clock(self, limit: float | None) -> None:
        self._started, self._limit = time.monotonic(), limit

    def _send(self, request: Load | Fits | None) -> None:
        with suppress(OSError):  # it has died, which `receive` will find
            self.pipe.send(request)

    def _spawn(self, end: Any, one_thread: bool) -> Any:
        # The order of a set of strings can decide a method's answer.
        variables = {"PYTHONHASHSEED": "0", processes.mark(self._scratch): "1"}
        return processes.start_python(
            _START.format(kind=type(end).__name__, handle=end.fileno(), scratch=self._scratch),
            "-u",
            end.fileno(),
            stdin=subprocess.DEVNULL,  # a method that asks for input must fail, not wait
            env=os.environ | variables | (ONE_THREAD if one_thread else {}),
        )

    def _fork(self, end: Any) -> Any:
        process = fork(serve, end, Path(self._scratch))
        assert process.pid
        os.setpgid(process.pid, 0)
        return process


_alive: set[Worker] = set()
_resting: list[Worker] = []


def claim(family: str, one_thread: bool) -> Worker | None:
    """A resting worker of this kind. Those that have ended by now are cleared away."""
    for worker in list(_resting):
        with suppress(ValueError, OSError):  # another thread has taken it
            if (has_ended := worker.has_news()) or worker.kind == (family, one_thread):
                _resting.remove(worker)
                if not has_ended:
                    return worker
                worker.stop()
    return None


def dismiss(families: set[str]) -> None:
    """End the resting workers of methods that are not ours: no later run could use them."""
    for family in families - {"ours"}:
        while worker := claim(family, True) or claim(family, False):
            worker.stop()


def _check_same(first: Loaded, now: Loaded) -> None:
    for name in first.versions.keys() & now.versions.keys():
        if first.versions[name] != now.versions[name]:
            raise InputError(
                f"{name} is {first.versions[name]} here but {now.versions[name]} on a worker."
            )
    for name in first.inputs.keys() & now.inputs.keys():
        is_users = name.startswith(("file:", "named:", "module:"))  # the sweep watches these
        if first.inputs[name] != now.inputs[name] and not is_users:
            raise InputError(f"A worker finds other code ({name}) than this run began with.")


def _stop_all() -> None:
    for worker in list(_alive):
        worker.stop()


def _disown_all() -> None:
    """A forked copy must neither use its parent's workers nor keep them alive."""
    for worker in _alive:
        worker.pipe.close()
    _alive.clear()
    _resting.clear()


atexit.register(_stop_all)
if os.name == "posix":
    os.register_at_fork(after_in_child=_disown_all)
