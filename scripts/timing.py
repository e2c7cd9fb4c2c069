"""Clocks for scripts/speed.py."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Usage(NamedTuple):
    wall: float
    cpu: float  # with that of its workers
    megabytes: float  # of its largest process


def seconds(work, *arguments, clock=time.process_time):
    """The median of up to five calls; work that takes over a second is timed once."""
    times = []
    while len(times) < 5 and sum(times) < 1:
        start = clock()
        work(*arguments)
        times.append(clock() - start)
    return sorted(times)[len(times) // 2]


# A child starts with its parent's peak memory, so a small process has to do the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def python(*arguments, **variables):
    """What a new Python process uses, on Linux."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **variables}
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return Usage(*map(float, done.stdout.split()))


def bench(*arguments, **variables):
    return python("-m", "bench", *arguments, **variables)


def duration(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:,.{1 if value < 100 else 0}f} s"
