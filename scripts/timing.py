"""Timing work for scripts/speed.py, and comparing timings as rows of a table.

A timer is a function that does some work once and measures it.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "5cab89e"
MOST_ROUNDS = 7


@dataclass(frozen=True)
class Timing:
    seconds: float
    result: Any = None
    clock: float = 0.0  # the seconds that passed, where `seconds` is CPU time
    megabytes: float = 0.0  # of the largest process
    f1: float | None = None

    def times(self, factor: float) -> "Timing":
        return replace(self, seconds=self.seconds * factor)

    def by_clock(self) -> "Timing":
        return replace(self, seconds=self.clock)

    def __str__(self) -> str:
        value = self.seconds
        shown = f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:,.{int(value < 100)}f} s"
        return shown if self.f1 is None else f"{shown}, F1 {self.f1:.3f}"


Timer = Callable[[], Timing]
Row = tuple[str, str, str, str, str]
Rows = Iterator[Row]
Goal = tuple[str, bool]  # a target, and whether it is met


def interleaved(timers: Sequence[Timer], patience: float) -> list[Timing]:
    """Each timer's median. They take turns, each until it has used `patience` seconds."""
    timings: list[list[Timing]] = [[] for _ in timers]
    for _ in range(MOST_ROUNDS):
        for timer, own in zip(timers, timings, strict=True):
            if not own or sum(timing.clock for timing in own) < patience:
                own.append(timer())
    return [sorted(own, key=lambda timing: timing.seconds)[(len(own) - 1) // 2] for own in timings]


def call(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Timer:
    def timer() -> Timing:
        cpu, clock = time.process_time(), time.perf_counter()
        result = work(*arguments, **keywords)
        return Timing(time.process_time() - cpu, result, time.perf_counter() - clock)

    return timer


# A child starts with its parent's peak memory, so a small process has to do the measuring.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
output = subprocess.check_output(sys.argv[1:], text=True)
used, clock = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
print(json.dumps([used.ru_utime + used.ru_stime, output, clock, used.ru_maxrss / 1024]))
"""


def python(*arguments: object, code: Path = ROOT, **variables: object) -> Timing:
    """What a new Python process and its workers use, on Linux, with `bench` taken from `code`."""
    variables |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": code}
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=code, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Timing(*json.loads(done.stdout))


@cache
def release() -> Path:
    """An earlier release's code, from git. It stays in one place so that it compiles only once."""
    folder = user_cache_path("lingam-bench") / f"release-{RELEASE}"
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def summary(timings: Sequence[Timing], average: Callable[..., float] = geometric_mean) -> Timing:
    scores = [timing.f1 for timing in timings if timing.f1 is not None]
    return Timing(average([t.seconds for t in timings]), f1=mean(scores) if scores else None)


def row(work: str, ours: Timing, *goals: Goal, beside: str = "", ratio: str = "") -> Row:
    targets = ", ".join(text + " **missed**" * (not met) for text, met in goals)
    return work, str(ours), beside, ratio, targets


def faster(work: str, ours: Timing, peer: str, theirs: Timing, least: float, *goals: Goal) -> Row:
    ratio = theirs.seconds / ours.seconds
    shown = f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 10 else 2}f}× faster"
    shown = shown if ratio >= 1 else f"{1 / ratio:.2f}× slower"
    goal = f"≥ {least:,}×", ratio >= least
    return row(work, ours, goal, *goals, beside=f"{peer}: {theirs}", ratio=shown)


def longer(work: str, ours: Timing, base: str, theirs: Timing, most: float, *goals: Goal) -> Row:
    ratio = ours.seconds / theirs.seconds
    goal = f"≤ {most}×", ratio <= most
    return row(work, ours, goal, *goals, beside=f"{base}: {theirs}", ratio=f"{ratio:.2f}× as long")


def as_accurate(ours: Timing, theirs: Timing) -> Goal:
    return "F1 no lower", (ours.f1 or 0) >= (theirs.f1 or 0)
