import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from bench.errors import InputError
from bench.methods.method import resolve_method
from bench.workers import worker
from bench.workers.pool import check_methods

# Each child can be found in only one way: by its ancestry, by its group, or by its environment.
SCATTERS = """
import os, pathlib, subprocess, time

def orphan(**options):
    shell = ["/bin/sh", "-c", "sleep 600 > /dev/null & echo $!"]
    return int(subprocess.check_output(shell, **options))

def f(X):
    child = subprocess.Popen(["sleep", "600"], start_new_session=True, env={})
    pids = os.getpid(), child.pid, orphan(env={}), orphan(start_new_session=True)
    pathlib.Path("pids.tmp").write_text(" ".join(map(str, pids)))
    os.rename("pids.tmp", "pids")
    sum(range(10**15))
"""
ONE_FIT = ["algorithms=[]", "networks=[asia]", "sample_sizes=[50]", "repetitions=1", "jobs=1"]


def test_a_timeout_ends_children_that_left_and_no_other_process(project):
    project.write("scatters.py", SCATTERS)
    bystander = project.start("-c", "import time; time.sleep(600)")
    scores = project.sweep(algorithms=["scatters.py:f"], repetitions=1, timeout=1)
    assert scores["status"].tolist() == ["timeout"]
    project.wait_for_stall_to_end()
    assert bystander.poll() is None


def test_a_killed_run_leaves_no_process_and_no_temporary_file(project):
    project.write("scatters.py", SCATTERS)
    (temporary := project.folder / "tëmp orary").mkdir()
    command = ["-m", "bench", "run", "--algorithm", "scatters.py:f", *ONE_FIT]
    environment = os.environ | {"TMPDIR": str(temporary)}
    run = project.start(*command, env=environment, stderr=subprocess.DEVNULL)
    project.wait_for_stall()
    family = psutil.Process(run.pid).children(recursive=True)
    project.write("pids", Path("pids").read_text() + "".join(f" {each.pid}" for each in family))
    run.send_signal(signal.SIGKILL)
    project.wait_for_stall_to_end()
    assert not list(temporary.iterdir())


def test_a_worker_starts_through_a_launcher(project, monkeypatch):
    """As in a virtual environment on Windows, the process that is started is not the worker."""
    project.write("launcher", f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    (project.folder / "launcher").chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(project.folder / "launcher"))
    project.write("stall", "")
    scores = project.sweep(algorithms=["mine.py:stalls"], sample_sizes=[50, 60], timeout=0.5)
    assert scores["status"].tolist() == ["ok", "ok", "timeout", "timeout"]
    project.wait_for_stall_to_end()


def test_a_worker_has_no_thread_and_no_input_while_it_imports(project):
    """On Windows, NumPy's import waits for ever if another thread is reading the input."""
    code = "import sys, threading\nassert threading.active_count() == 1 and not sys.stdin.read()\n"
    project.write("alone.py", f"{code}from mine import by_variance")
    assert project.sweep(algorithms=["alone.py:by_variance"])["status"].tolist() == ["ok", "ok"]


def test_strings_hash_alike_in_every_worker(project, monkeypatch):
    project.write("hashes.py", "def f(X):\n    raise ValueError(hash('X1'))\n")
    errors = set()
    for seed in "random", "7":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        errors |= set(project.sweep(algorithms=["hashes.py:f"])["error"])
    (error,) = errors
    assert "ValueError" in error


HANGS = """
import os, pathlib, time
from mine import by_variance

if pathlib.Path("stall").exists():
    pathlib.Path("pids").write_text(str(os.getpid()))
    time.sleep(600)

def f(X):
    if len(X) == 60:
        pathlib.Path("stall").touch()
        os._exit(1)
    return by_variance(X)
"""


@pytest.mark.parametrize("whose", ["run", "method"])
def test_a_timeout_stops_an_import_that_hangs(project, monkeypatch, whose):
    monkeypatch.setattr(worker, "IMPORT_SECONDS", 1)
    project.write("hangs.py", HANGS)
    project.write("stall", "")
    with pytest.raises(InputError, match="import was stopped after 1 s"):
        if whose == "run":
            check_methods([resolve_method("hangs.py:f")], timeout=0.1)
        else:
            project.sweep(algorithms=["hangs.py:f"], methods={"f": {"timeout": 0.1}})


def test_an_import_that_hangs_in_the_middle_of_a_run_costs_one_fit(project, monkeypatch):
    def hurried(self, timed_out, give_up=worker.Worker.give_up):
        monkeypatch.setattr(worker, "IMPORT_SECONDS", 1)
        return give_up(self, timed_out)

    monkeypatch.setattr(worker.Worker, "give_up", hurried)
    project.write("hangs.py", HANGS)
    keys = {"sample_sizes": [50, 60, 70], "repetitions": 1, "timeout": 1}
    scores = project.sweep(algorithms=["hangs.py:f"], **keys)
    assert scores["status"].tolist() == ["ok", "error", "timeout"]
    assert "import was stopped" in scores["error"][2]


COMPILES = """
import pathlib, time, numba.extending
from bench.algorithms.kernels.jit import kernel
from mine import by_variance

def slow(): pass

@numba.extending.overload(slow)
def _():
    time.sleep(0.2)
    pathlib.Path("compiling").touch()
    time.sleep(1)
    return lambda: None

kernel(lambda: slow())()
"""


def test_compiling_does_not_count_as_importing(project, monkeypatch):
    """The clock leaps by an hour while the kernel compiles."""
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 3600 * Path("compiling").exists())
    monkeypatch.setattr(worker, "time", clock)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(project.folder / "cache"))
    project.write("compiles.py", COMPILES)
    check_methods([method := resolve_method("compiles.py:by_variance")], timeout=60)
    assert method.loaded
    assert Path("compiling").exists()
    worker.dismiss({method.family})


def test_loading_our_wrapper_does_not_count_as_fitting(project):
    """Its imports take several times this limit."""
    project.write("blank.py", "def f(X):\n    return 0 * X.T @ X\n")
    keys = {"methods": {"f": {"lags": 1}}, "repetitions": 1, "timeout": 0.5}
    assert project.sweep(algorithms=["blank.py:f"], **keys)["status"].tolist() == ["ok"]
