import subprocess
from pathlib import Path

import pandas as pd
import pytest

SMALL = ["networks=[]", "sample_sizes=[50]", "repetitions=2", "algorithms=[]", "jobs=1"]
OWN = ["--algorithm", "mine.py:by_variance", *SMALL, "--network", "réseau (1).csv", "--out", "out"]
NETWORK = "source,target\na,b\nb,c\n"


@pytest.mark.usefixtures("no_figures")
def test_a_run_its_repetition_and_plot(project):
    project.write("réseau (1).csv", NETWORK)
    project.write("algorithms/__init__.py", "raise RuntimeError('not ours')")

    def run(start, *python):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = start(*python, "run", *OWN, **pipes)
        return *process.communicate(), process.returncode

    out, err, status = run(project.start, "-m", "bench")
    assert status == 0
    assert "2/2" in err
    assert "by_variance" in out
    assert set(pd.read_csv("out/scores.csv")["network"]) == {"réseau (1)"}

    again, _, status = run(project.start_without_figures)
    assert (status, len(project.calls())) == (0, 2 + 1)
    assert again == out

    scores = Path("out/scores.csv").read_bytes()
    Path("out/scores.csv").unlink()
    Path("mine.py").unlink()
    assert project.command("plot", "out")[0] == 0
    assert Path("out/scores.csv").read_bytes() == scores


def test_failed_fits_give_status_1(project, monkeypatch):
    monkeypatch.setattr("bench.report.write_outputs", lambda *_, **__: "the table")
    project.write("réseau (1).csv", NETWORK)
    project.edit("mine.py", "return matrix", "raise RuntimeError('no answer')")
    for _ in range(2):
        status, _, err = project.command("run", *OWN)
        assert (status, len(project.calls())) == (1, 2)
        assert 'mine.py", line' in err


def test_a_users_file_in_the_way_is_refused_before_any_fit(project):
    project.write("réseau (1).csv", NETWORK)
    project.write("out/scores.csv", "mine")
    assert project.command("run", *OWN)[0] == 2
    assert project.calls() == []
    assert Path("out/scores.csv").read_text() == "mine"


def test_a_dry_run_counts_what_is_missing_and_writes_nothing(project):
    project.sweep()
    project.calls()
    before = {file: file.read_bytes() for file in Path("out").iterdir()}
    keys = ["networks=asia", "sample_sizes=50", "repetitions=5", "algorithms=mine.py:by_variance"]
    status, out, _ = project.command("run", "--dry-run", *keys, "--out", "out")
    assert status == 0
    assert "repetitions: 5" in out
    assert "3 of 5 fits would be computed" in out
    assert project.calls() == []
    assert {file: file.read_bytes() for file in Path("out").iterdir()} == before
