"""Use the installed package as a researcher would, and check every answer.

It runs on any system: GitHub runs it on three, and scripts/wine on Python for Windows.
Arguments name the steps to take; the default is all.
"""

import csv
import os
import random
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

SMALL = ["networks=[asia]", "sample_sizes=[50,60]", "repetitions=1", "algorithms=[]"]
OWN = """
import os, pathlib, subprocess, sys
import numpy as np

def by_hash(X):
    order = [int(name) for name in {str(column) for column in range(X.shape[1])}]
    return np.tril(np.corrcoef(X.T), -1)[np.ix_(order, order)]

def crashes(X):
    return os._exit(7) if len(X) == 60 else by_hash(X)

def stalls(X):
    if len(X) == 60 and pathlib.Path("stall").exists():
        subprocess.run([sys.executable, "orphan.py", str(os.getpid())])
        sum(range(10**15))  # holds the interpreter's lock
    return by_hash(X)
"""
ORPHAN = """
import os, pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"],
                         start_new_session=True)
pathlib.Path("pids.tmp").write_text(f"{sys.argv[1]} {child.pid}")
os.replace("pids.tmp", "pids")
"""
PROGRAM = """
import sys, psutil  # which only our own environment has
open(sys.argv[2], "w").write("from,to\\n{}")
"""


def paper() -> None:
    bench("run", "networks=[alarm]", "sample_sizes=[50,500]", "repetitions=2", "jobs=2")
    assert statuses("results/paper") == ["ok"] * 16
    assert Path("results/paper/figures/overview.png").stat().st_size
    assert "ALARM" in Path("results/paper/report.html").read_text(encoding="utf-8").upper()


def published() -> None:
    bench("check", "networks=[alarm]", "sample_sizes=[500]")


def own_method() -> None:
    bench("run", "--algorithm", "mine.py:by_hash", "--out", "own", *SMALL)
    assert statuses("own") == ["ok", "ok"]
    bench("check", "--baseline", "own", "--tolerance", "0")


def crash() -> None:
    bench("run", "--algorithm", "mine.py:crashes", "--out", "crash", *SMALL, status=1)
    assert statuses("crash") == ["ok", "error"]
    assert "EXIT(7)" in column("crash/scores.csv", "error")[1]


def command() -> None:
    words = "methods.tool.command=[python,tool.py,'{data}','{graph}']"
    for edges, stored in ("X1,X2\\n", 2), ("X1,X2\\n", 2), ("X1,X2\\nX1,X3\\n", 4):
        Path("tool.py").write_text(PROGRAM.format(edges))
        bench("run", "--out", "command", *SMALL[:-1], "algorithms=[tool]", words)
        assert [*map(float, column("command/scores.csv", "edges"))] == [edges.count(",")] * 2
        assert fits_in("command") == stored
    assert min(map(float, column("command/scores.csv", "seconds"))) > 0


def timeout() -> None:
    stall()
    bench("run", "--algorithm", "mine.py:stalls", "--out", "late", *SMALL, "timeout=10", status=1)
    assert statuses("late") == ["ok", "timeout"]
    wait_until(nothing_is_left)


def resume() -> None:
    stall()
    arguments = "run", "--algorithm", "mine.py:stalls", "--out", "killed", *SMALL, "jobs=1"
    with subprocess.Popen([sys.executable, "-m", "bench", *arguments]) as run:
        try:
            wait_until(lambda: Path("pids").exists() and fits_in("killed") == 1)
        finally:
            run.kill()
    wait_until(nothing_is_left)
    Path("stall").unlink()
    bench(*arguments)
    assert (statuses("killed"), fits_in("killed")) == (["ok", "ok"], 2)


def discover() -> None:
    noise, names = random.Random(0).expovariate, ["Größe", "体重", "Δ"]
    with Path("täble.csv").open("w", encoding="utf-8-sig", newline="") as file:
        rows = ([x := noise(1), y := x + noise(1), y + noise(1)] for _ in range(500))
        csv.writer(file).writerows([names, *rows])
    bench("discover", "täble.csv", "--out", "found")
    edges = zip(*(column("found/edges.csv", end) for end in ("source", "target")), strict=True)
    assert set(edges) == {("Größe", "体重"), ("体重", "Δ")}
    assert "体重" in Path("found/report.html").read_text(encoding="utf-8")


def bench(*arguments: str, status: int = 0) -> None:
    done = subprocess.run([sys.executable, "-m", "bench", *arguments], timeout=1800)
    assert done.returncode == status, f"{arguments} ended with status {done.returncode}"


def column(file: str, name: str) -> list[str]:
    with Path(file).open(encoding="utf-8-sig", newline="") as rows:
        return [row[name] for row in csv.DictReader(rows)]


def statuses(folder: str) -> list[str]:
    return column(f"{folder}/scores.csv", "status")


def fits_in(folder: str) -> int:
    with closing(sqlite3.connect(f"{folder}/results.sqlite")) as db:
        return int(db.execute("SELECT count(*) FROM fits").fetchone()[0])


def stall() -> None:
    Path("pids").unlink(missing_ok=True)
    Path("stall").touch()


def nothing_is_left() -> bool:
    """Neither the stalled worker, nor its orphan, nor a temporary folder."""
    for pid in Path("pids").read_text().split():
        try:
            if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            pass
    return not any(Path(os.environ["TMPDIR"]).glob("lingam-bench-*"))


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)


def main(names: list[str]) -> None:
    steps = paper, published, own_method, crash, command, timeout, resume, discover
    by_name = {step.__name__: step for step in steps}
    # As after activating the environment.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory(prefix="my résults ") as folder, chdir(folder):
        Path("mine.py").write_text(OWN)
        Path("orphan.py").write_text(ORPHAN)
        # Inside the system's own, so that on macOS it is behind a link.
        (temporary := Path(folder, "temporary")).mkdir()
        os.environ["TMPDIR"] = str(temporary)
        for name in names or by_name:
            print(f"=== {name}", flush=True)
            by_name[name]()
    print(f"All is well on {sys.platform}, with Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main(sys.argv[1:])
