import json
import os
import re
import socket
import subprocess
from itertools import count
from pathlib import Path

import pytest

from bench.errors import InputError
from bench.workers import cluster

dask = pytest.importorskip("dask")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

METHODS = """
import os, pathlib, time

def by_variance(*args):
    import mine
    return mine.by_variance(*args)

def kills_a_dask_worker(X):
    if len(X) == 60 and (mark := os.environ.get("KILL_MARK")):
        try:
            os.close(os.open(mark, os.O_CREAT | os.O_EXCL))
        except FileExistsError:
            pass
        else:
            os.kill(os.getppid(), 9)
            time.sleep(600)
    return by_variance(X)

def unreliable(X, groups):
    assert set(groups) == {0, 1}
    if len(X) == 70:
        os._exit(1)
    if len(X) == 80:
        time.sleep(600)
    return by_variance(X, 0.1)
"""


def start_dask(project, *args, **options):
    Path("elsewhere").mkdir(exist_ok=True)
    quiet = {"stderr": subprocess.DEVNULL, "cwd": "elsewhere"}
    return project.start("-m", "dask", *args, *LOOPBACK, **quiet, **options)


def start_scheduler(project):
    card = Path("scheduler.json").absolute()
    scheduler = start_dask(project, "scheduler", "--port", "0", "--scheduler-file", card)
    project.wait_for(lambda: card.exists() and card.read_text().strip().endswith("}"))
    return scheduler, json.loads(card.read_text())["address"]


def start_worker(project, address, **options):
    return start_dask(project, "worker", address, "--nthreads", "1", "--no-nanny", **options)


def test_a_cluster_that_loses_a_worker_gives_the_local_scores(project, monkeypatch):
    project.write("remote.py", METHODS)
    keys = {
        "algorithms": ["remote.py:kills_a_dask_worker", "remote.py:unreliable"],
        "sample_sizes": [50, 60, 70, 80],
        "networks": ["asia"],
        "repetitions": 1,
        "data": {"units": 2},
        "methods": {"unreliable": {"timeout": 1}},
    }
    files = {name: Path(name).read_text() for name in ("remote.py", "mine.py")}
    local = project.sweep("local", **keys)

    _, address = start_scheduler(project)
    environment = os.environ | {"KILL_MARK": str(Path("killed").absolute())}
    workers = []

    def start_workers():
        workers.extend(start_worker(project, address, env=environment) for _ in range(2))

    # As on machines without a shared disk: the user's files are gone when the workers look.
    def submit_without_files(*call, submit=cluster._submit):
        if call[1] is cluster._fit_all and call[3].shape[0] == 50 and next(families) == 2:
            Path("remote.py").unlink()
            Path("mine.py").unlink()
            start_workers()
        return submit(*call)

    families = count(1)
    monkeypatch.setattr(cluster, "_submit", submit_without_files)
    remote = project.sweep("remote", scheduler=address, **keys)

    assert sorted(str(worker.poll()) for worker in workers) == ["-9", "None"]
    assert remote["status"].tolist() == ["ok"] * 5 + ["error", "ok", "timeout"]
    assert remote.drop(columns=["seconds", "peak_memory"]).equals(
        local.drop(columns=["seconds", "peak_memory"])
    )

    for name, text in files.items():
        project.write(name, text)
    keys["sample_sizes"] = [50, 60]
    project.calls()
    project.sweep("remote", **keys)
    assert len(project.calls()) == 2  # a repeat for each method


def test_a_worker_does_not_use_its_own_outdated_copy_of_a_file(project, monkeypatch):
    project.write("copy.sh", 'cp graph.txt "$2"')
    project.write("graph.txt", "from,to\nX1,X2\n")
    _, address = start_scheduler(project)
    start_worker(project, address)

    def send_and_outdate(method, send=cluster.files_to_send):
        files = send(method)
        project.write("graph.txt", "from,to\nX1,X3\nX1,X4\n")
        return files

    monkeypatch.setattr(cluster, "files_to_send", send_and_outdate)
    methods = {"copy": {"command": ["sh", "copy.sh", "{data}", "{graph}"]}}
    scores = project.sweep(algorithms=["copy"], methods=methods, scheduler=address)
    assert scores["edges"].tolist() == [1, 1]


def test_a_lost_scheduler_gives_one_message(project):
    project.write("stall", "")
    scheduler, address = start_scheduler(project)
    start_worker(project, address)
    keys = ["algorithms=[]", "networks=[asia]", "sample_sizes=[50,60]", "repetitions=1"]
    command = ["run", "--out", "out", "--algorithm", "mine.py:stalls", f"scheduler={address}"]
    run = project.start("-m", "bench", *command, *keys, stderr=subprocess.PIPE)
    project.wait_for_stall()
    scheduler.kill()
    said = run.communicate()[1]
    assert run.returncode == 2
    (line,) = [
        line for line in said.splitlines() if line and not re.search("fit/s|s/fit|Wait", line)
    ]
    assert "scheduler was lost" in line
    project.wait_for_stall_to_end()


def test_an_absent_scheduler_is_bad_input(project):
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Cannot reach"):
            project.sweep(scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
