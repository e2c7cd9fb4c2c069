"""Sending fits to a Dask scheduler. Each task fits in a child process, as a local run does."""

import logging
import pickle
import time
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from ..errors import InputError
from ..methods.inputs import changed_at
from ..methods.loading import files_to_send
from ..methods.method import FitError
from .pool import Answers, Pool
from .serving import Answer
from .worker import Job, Task, dismiss

# Enough waiting tasks to keep a large cluster busy, without holding all data sets at once.
_MAX_TASKS, _MAX_BYTES = 4000, 2_000_000_000
_LOST = "The Dask scheduler was lost. Finished fits are stored: run the command again."


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "scheduler= needs Dask. Run pip install '.[cluster]' in a clone of lingam-bench."
        ) from error
    # Dask would tell of a lost scheduler in several tracebacks.
    loggers = [logging.getLogger(f"distributed.{name}") for name in ("client", "batched", "core")]
    for logger in loggers:
        logger.addFilter(_nothing)
    try:
        try:
            client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            yield client
        finally:
            with suppress(OSError, CancelledError):
                client.close(timeout=2)
    finally:
        for logger in loggers:
            logger.removeFilter(_nothing)


def run_on_cluster(client: Any, tasks: Iterable[Task]) -> Generator[Answers, None, None]:
    """Yields what has finished, as it does and at least twice a second."""
    from distributed import KilledWorker

    source, held, started = iter(tasks), 0, time.time()
    pending: dict[Any, Task] = {}
    finished: SimpleQueue[Any] = SimpleQueue()
    files: dict[str, dict[str, bytes]] = {"ours": {}}
    methods: dict[tuple[str, ...], Any] = {}
    try:
        while True:
            while len(pending) < _MAX_TASKS and held < _MAX_BYTES and finished.empty():
                if (task := next(source, None)) is None:
                    break
                if task.family not in files:
                    files[task.family] = files_to_send(task.jobs[0].method)
                keys = (task.family, *(job.method.key for job in task.jobs))
                if keys not in methods:
                    # A task's result, unlike scattered data, is made again when its worker dies.
                    sent = [job.method for job in task.jobs], files[task.family], started
                    packed = pickle.dumps(sent)
                    methods[keys] = _submit(client, bytes, packed)
                jobs = [(job.told, job.time_limit) for job in task.jobs]
                future = _submit(
                    client, _fit_all, methods[keys], task.X, task.seed, jobs, task.options
                )
                future.add_done_callback(finished.put)
                pending[future], held = task, held + task.X.nbytes
            if not pending:
                break
            try:
                future = finished.get(timeout=0.5)
            except Empty:
                _check_running(client)
                yield []
                continue
            task = pending.pop(future)
            held -= task.X.nbytes
            try:
                answers = future.result()
            except KilledWorker as error:
                answers = [Answer(0.0, FitError(f"KilledWorker: {error}"))] * len(task.jobs)
            future.release()
            yield list(zip(task.jobs, answers, strict=True))
        client.run(dismiss, set(files), on_error="ignore")
    except (CancelledError, OSError) as error:  # Dask's CommClosedError is an OSError
        raise InputError(_LOST) from error
    except Exception:
        _check_running(client)
        raise


def _check_running(client: Any) -> None:
    if client.status != "running":
        raise InputError(_LOST) from None


def _submit(client: Any, *call: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(*call, pure=False)


def _nothing(_: logging.LogRecord) -> bool:
    return False


def _has_grown(file: str, sent: bytes, since: float) -> bool:
    if changed_at(file) < since:
        return False
    with Path(file).open("rb") as stream:
        return stream.read(len(sent)) == sent and bool(stream.read(1))


def _fit_all(
    packed: bytes, X: Any, seed: int, calls: list[Any], options: dict[str, Any]
) -> list[Answer]:
    from distributed import get_worker

    worker = get_worker()
    dask_task = worker.state.tasks[worker.get_current_task()]
    methods, files, started = pickle.loads(packed)
    # A log that this run is adding to must not make a shared disk look like an outdated copy.
    files = {file: sent for file, sent in files.items() if not _has_grown(file, sent, started)}
    jobs = [Job(method, *call) for method, call in zip(methods, calls, strict=True)]
    answers = []
    with Pool(1) as pool:
        for finished in pool.run([Task(X, seed, jobs, options, files=files)]):
            answers += [answer for _, answer in finished]
            # Dask itself cannot stop a running task.
            if dask_task.state == "cancelled" or worker.status.name == "closing":
                raise InterruptedError("The run has ended.")
    return answers
