"""Sharing scoring and drawing among copies of this process, which need import nothing again."""

import multiprocessing
from collections.abc import Callable, Sequence

Task = Callable[[], None]


def run_tasks(tasks: Sequence[Task], jobs: int) -> None:
    """Do every task. With more than one job the caller must know that forking is safe."""
    count = max(1, min(jobs, len(tasks) // 2))
    own, *shares = (tasks[first::count] for first in range(count))
    copies = [multiprocessing.get_context("fork").Process(target=_work, args=[s]) for s in shares]
    try:
        for copy in copies:
            copy.start()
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


def _work(tasks: Sequence[Task]) -> None:
    parent = multiprocessing.parent_process()
    try:
        for task in tasks:
            if parent and parent.is_alive():  # a killed run leaves nothing behind
                task()
    except BaseException:
        raise SystemExit(1) from None
