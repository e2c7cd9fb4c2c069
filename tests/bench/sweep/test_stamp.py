import os
import sys
import time
from pathlib import Path

import pytest

from bench.sweep import stamp
from bench.sweep.request import Request
from bench.sweep.stamp import Stamp

OUT = Path("out")
REQUEST = Request(["repetitions=2"], config_dir="conf")


@pytest.fixture(autouse=True)
def files(project, monkeypatch):
    for name in "out/scores.csv", "out/results.sqlite", "net.csv", "package/conf/paper.yaml":
        project.write(name, "1")
    project.write("conf/algorithm/a.yaml", "label: A")
    project.write("site/numpy-1.dist-info/RECORD", "")
    project.write("out/.outputs.json", '{"files": {"scores.csv": []}}')
    monkeypatch.setattr(stamp, "_PACKAGE", Path("package"))
    sys.path.append("site")
    time.sleep(0.02)  # file times tick coarsely


def finish(request=REQUEST, meanwhile=lambda: None):
    first = Stamp(request, OUT)
    first.watch([Path("mine.py"), Path("net.csv")])
    meanwhile()
    first.save("the table")


def rewrite(name):
    """With the same size and modification time."""
    before = Path(name).stat()
    Path(name).write_bytes(Path(name).read_bytes()[:-1] + b"2")
    os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_only_the_same_command_is_answered(project):
    finish()
    project.write("notes.txt", "unrelated")
    assert Stamp(REQUEST, OUT).closing_text() == "the table"
    assert Stamp(Request(["repetitions=3"], config_dir="conf"), OUT).closing_text() is None


@pytest.mark.parametrize(
    "name",
    [
        *("mine.py", "net.csv", "conf/algorithm/a.yaml", "package/conf/paper.yaml"),
        *("out/scores.csv", "out/results.sqlite"),
    ],
)
def test_any_edit_is_seen(name):
    finish()
    rewrite(name)
    assert Stamp(REQUEST, OUT).closing_text() is None


@pytest.mark.parametrize(
    "name",
    [
        "conf/algorithm/s2.yaml",
        "site/numpy-2.dist-info/RECORD",
        "helper.py",
        "out/results.sqlite-wal",
    ],
)
def test_any_new_file_that_matters_is_seen(project, name):
    finish()
    project.write(name, "")
    assert Stamp(REQUEST, OUT).closing_text() is None


def test_an_edit_during_the_run_is_seen():
    finish(meanwhile=lambda: rewrite("mine.py"))
    assert Stamp(REQUEST, OUT).closing_text() is None


def test_an_edit_while_inputs_are_read_is_seen():
    first = Stamp(REQUEST, OUT)
    time.sleep(0.02)
    rewrite("mine.py")
    first.watch([Path("mine.py")])
    first.save("the table")
    assert Stamp(REQUEST, OUT).closing_text() is None


def test_a_config_that_reads_the_environment_is_never_stamped():
    finish(request := Request(["seed=${oc.env:SEED}"]))
    assert Stamp(request, OUT).closing_text() is None
