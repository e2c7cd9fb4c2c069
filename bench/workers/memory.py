"""The peak memory of one fit: how far the resident memory rises above its level at the start.

A worker reads the system's high-water mark, which is exact. But only Linux can lower it again, and
it leaves out the programs that a method starts, so the worker's parent also takes samples.
"""

import ctypes
import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

SAMPLE_SECONDS = 0.02
_SEARCH_SHARE = 0.01  # of the time, for finding programs, which takes a list of all processes
_SLACK = 2e6  # bytes that earlier fits may leave for the next to use unseen
_STATUS = re.compile(rb"^(VmRSS|VmHWM|RssFile):\s*(\d+)", re.MULTILINE)


class Use(NamedTuple):
    """In bytes, what a worker saw of its own memory."""

    pid: int
    before: int
    peak: int


class _Level(NamedTuple):
    resident: int
    highest: int
    code: int = 0  # pages of libraries, which the first fit to use them must not be charged for


class Meter:
    """In the worker, round each fit."""

    def __init__(self) -> None:
        self._settled = 0
        self._start = _Level(0, 0)

    def start(self) -> None:
        self._start = _lowered_level()
        # Not always, as getting the memory back from the system would slow down quick fits.
        if self._start.resident > self._settled + _SLACK:
            _return_freed_memory()
            self._start = _lowered_level()
            self._settled = self._start.resident
        self._settled = min(self._settled, self._start.resident)

    def stop(self) -> Use:
        start, now = self._start, _level()
        peak = now.highest if now.highest > start.highest else now.resident
        return Use(os.getpid(), start.resident + now.code - start.code, peak)


class Samples:
    """In the worker's parent, which compiled code in the worker cannot hold up."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._processes: list[Any] = []
        self._next_search = 0.0
        self._largest: dict[int, int] = {}

    def take(self, is_a_program: bool) -> dict[int, int]:
        """By process id, the resident memory of the worker and all that it has started."""
        import psutil

        sample, now = {}, time.perf_counter()
        if now >= self._next_search or (is_a_program and len(self._largest) < 2):
            with suppress(psutil.Error):
                worker = psutil.Process(self._pid)
                self._processes = [worker, *worker.children(recursive=True)]
            self._next_search = now + (time.perf_counter() - now) / _SEARCH_SHARE
        for process in self._processes:
            with suppress(psutil.Error):
                sample[process.pid] = process.memory_info().rss
        return sample

    def add(self, sample: dict[int, int]) -> None:
        self._largest = max(self._largest, sample, key=lambda sizes: sum(sizes.values()))

    def megabytes(self, use: Use | None, is_a_program: bool) -> float | None:
        """The peak of the fit that has just ended. None for a program that no sample caught."""
        sample, self._largest = self._largest, {}
        if use is None:
            return None
        if use.pid != self._pid:  # that is the launcher of a virtual environment on Windows
            sample.pop(self._pid, None)
        if is_a_program and len(sample) < 2:
            return None
        return round(max(0, use.peak - use.before, sum(sample.values()) - use.before) / 1e6, 1)


if sys.platform == "linux":

    def _level() -> _Level:
        sizes = dict(_STATUS.findall(Path("/proc/self/status").read_bytes()))
        return _Level(*(1024 * int(sizes.get(key, 0)) for key in (b"VmRSS", b"VmHWM", b"RssFile")))

    def _lowered_level() -> _Level:
        if (level := _level()).highest < level.resident + _SLACK / 10:
            return level
        with suppress(OSError):  # some containers forbid it
            Path("/proc/self/clear_refs").write_bytes(b"5")
        return _level()

    def _return_freed_memory() -> None:
        with suppress(AttributeError):  # musl lacks it, and keeps little
            ctypes.CDLL(None).malloc_trim(ctypes.c_size_t(0))

else:
    import psutil

    def _level() -> _Level:
        memory = psutil.Process().memory_info()
        if sys.platform == "win32":
            return _Level(memory.rss, memory.peak_wset)
        import resource

        return _Level(memory.rss, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)

    _lowered_level = _level

    def _return_freed_memory() -> None:
        if sys.platform == "darwin":  # Windows does it unasked
            ctypes.CDLL(None).malloc_zone_pressure_relief(None, ctypes.c_size_t(0))
