import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import bench
from bench import cli

ROOT = Path(bench.__file__).parents[1]

OWN_METHODS = '''
import os, pathlib, subprocess, time
import numpy as np

def log(text):
    with open("calls.log", "a") as file:
        file.write(f"{text}\\n")

def by_variance(X, threshold=0.3):
    log("by_variance")
    order = np.argsort(X.var(axis=0))
    matrix = np.zeros((len(order), len(order)))
    for place, node in enumerate(order[1:], start=1):
        weights = np.linalg.lstsq(X[:, order[:place]], X[:, node])[0]
        matrix[node, order[:place]] = np.where(abs(weights) > threshold, weights, 0)
    return matrix

def stalls(X):
    """At n = 60 and while the file `stall` exists, it starts a program and holds the GIL."""
    if len(X) == 60 and pathlib.Path("stall").exists():
        program = subprocess.Popen(["sleep", "600"])
        pathlib.Path("pids.tmp").write_text(f"{os.getpid()} {program.pid}")
        os.rename("pids.tmp", "pids")
        sum(range(10**15))
    return by_variance(X)
'''


METHOD = """
import glob, importlib, json, multiprocessing, os, pathlib, random, subprocess, sys
import mine, numpy as np
{top}
def f(X):
    mine.log("f")
    {inside}
    return np.tril(np.full((8, 8), W), -1)
"""


# The command in a process of its own. Figures would take most of its time.
WITHOUT_FIGURES = """
import sys
from bench import cli
cli.use_one_thread()
import bench.report.outputs
bench.report.outputs.pictures_of = lambda _: []
sys.exit(cli.main())
"""


class Project:
    """A user's working folder, with mine.py in it."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys, self.started = folder, capsys, []
        self.write("mine.py", OWN_METHODS)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def write_method(self, name, top, inside):
        """A function `f` whose edges have the weight `W`, which `top` or `inside` must set."""
        return self.write(name, METHOD.format(top=top, inside=inside))

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def sweep(self, out="out", **keys):
        small = {"networks": ["asia"], "sample_sizes": [50], "repetitions": 2, "jobs": 1}
        keys = small | {"algorithms": ["mine.py:by_variance"]} | keys
        return bench.run(out, report=False, progress=False, **keys)

    def calls(self):
        """The fits since the last time of asking. A run that uses stored fits repeats one."""
        log = self.folder / "calls.log"
        lines = log.read_text().split() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines

    def command(self, *args):
        self._capsys.readouterr()
        return cli.main(args), *self._capsys.readouterr()

    def start(self, *args, **options):
        process = subprocess.Popen([sys.executable, *args], text=True, **options)
        self.started.append(process)
        return process

    def start_without_figures(self, *args, **options):
        return self.start("-c", WITHOUT_FIGURES, *args, **options)

    def wait_for(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def wait_for_stall(self):
        self.wait_for((self.folder / "pids").exists)

    def wait_for_stall_to_end(self):
        pids = [int(pid) for pid in (self.folder / "pids").read_text().split()]
        self.wait_for(lambda: not any(map(_is_alive, pids)))


def _is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield (project := Project(tmp_path, capsys))
    for process in project.started:
        process.kill()
        process.wait()


@pytest.fixture
def no_figures(monkeypatch):
    """They take most of a small run's time."""
    monkeypatch.setattr("bench.report.outputs.pictures_of", lambda _: [])


@pytest.fixture(scope="session")
def browser():
    from selenium import webdriver

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and (driver := shutil.which("chromedriver"))):
        pytest.skip("chromium is not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --window-size=1400,1000"
    )
    for flag in flags.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as window:
        yield window
