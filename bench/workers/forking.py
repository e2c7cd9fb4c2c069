"""Working in copies of this process, which spares them seconds of imports."""

import multiprocessing
import os
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "BLIS_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMBA_NUM_THREADS",
        "NUMEXPR_NUM_THREADS",
        "RAYON_NUM_THREADS",
    ),
    "1",
)
_is_a_command = False


def use_one_thread() -> None:
    """For a command that works in processes. Libraries read this once, as they are imported."""
    global _is_a_command
    if "numpy" not in sys.modules:
        os.environ.update(ONE_THREAD)
        _is_a_command = True


def is_a_command() -> bool:
    """Whether this process was started for one of our commands, and not by a user's program."""
    return _is_a_command


def can_fork() -> bool:
    """Only on Linux, and only while no library has threads that a copy would wait for in vain."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return False
    if multiprocessing.current_process().daemon:  # as in a user's pool: it may have no copies
        return False
    if _native_threads() > 1:  # OpenBLAS retires its threads at any fork, until it needs them
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            fork(os._exit, 0).join()
    return _native_threads() == 1


def fork(function: Callable[..., object], *arguments: object) -> BaseProcess:
    copy = multiprocessing.get_context("fork").Process(target=function, args=arguments)
    copy.start()
    return copy


def _native_threads() -> int:
    names = []
    for thread in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):  # it has just ended
            names.append(thread.read_text())
    # pandas brings Arrow's allocator, whose thread is made to be forked.
    return sum(not name.startswith("jemalloc") for name in names)


def run_tasks(tasks: Sequence[Callable[[], None]], jobs: int) -> None:
    """Do every task. With more than one job the caller must know that forking is safe."""
    count = max(1, min(jobs, len(tasks) // 2))
    own, *shares = (tasks[first::count] for first in range(count))
    copies = []
    try:
        for share in shares:
            copies.append(fork(_work, share))
        for task in own:
            task()
        for copy, share in zip(copies, shares, strict=True):
            copy.join()
            for task in share if copy.exitcode else []:  # again, so that the error is raised here
                task()
    finally:
        for copy in copies:
            if copy.is_alive():
                copy.kill()
                copy.join()


def _work(tasks: Sequence[Callable[[], None]]) -> None:
    parent = multiprocessing.parent_process()
    try:
        for task in tasks:
            if parent and parent.is_alive():  # a killed run leaves nothing behind
                task()
    except BaseException:
        raise SystemExit(1) from None
