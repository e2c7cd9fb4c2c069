from pathlib import Path

import pandas as pd
import pytest

from bench.check import compare

from ..sweep.test_sampling import table_with_a_category

DAMAGED = """
from bench.algorithms import PairwiseLiNGAM

def half_blind(X):
    return PairwiseLiNGAM().fit(X[: len(X) // 2]).adjacency_matrix_
"""


def test_a_damaged_method_trips_the_published_baseline(project, monkeypatch):
    keys = {"networks": ["alarm"], "sample_sizes": [200], "algorithms": ["pairwise"]}
    project.sweep(repetitions=3, **keys).to_csv("scores.csv")
    monkeypatch.setattr("bench.check.PUBLISHED", project.folder)
    narrowed = ["check", "networks=alarm", "sample_sizes=200", "algorithms=pairwise", "jobs=1"]
    assert project.command(*narrowed)[0] == 0
    project.write("damaged.py", DAMAGED)
    status, out, _ = project.command(*narrowed, "methods.pairwise.target=damaged.py:half_blind")
    assert status == 1
    assert "pairwise on alarm, n = 200: F1 fell" in out


@pytest.mark.parametrize(
    ("file", "old", "new", "status", "message"),
    [
        ("mine.py", "import numpy", "# a comment\nimport numpy", 0, "agree"),
        ("mine.py", "X.var(axis=0)", "-X.var(axis=0)", 1, "own on asia, n = 50: F1 fell"),
        ("mine.py", "return matrix", "return None", 1, "2 of 2 fits now fail"),
        ("conf/algorithm/own.yaml", "0.3", "5", 1, "F1 fell"),
    ],
)
def test_a_users_run_is_the_baseline(project, file, old, new, status, message):
    project.write(
        "conf/algorithm/own.yaml", "target: mine.py:by_variance\nparams: {threshold: 0.3}"
    )
    project.sweep(algorithms=["own"], config_dir="conf")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    project.edit(file, old, new)
    result, out, _ = project.command("check", "--baseline", "out", "jobs=1")
    assert result == status
    assert message in out
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before


def test_a_rise_fails_unless_only_drops_count(project):
    project.edit("mine.py", "X.var(axis=0)", "-X.var(axis=0)")
    project.sweep()
    check = ["check", "--baseline", "out", "jobs=1"]
    project.edit("mine.py", "-X.var(axis=0)", "X.var(axis=0)")
    assert "F1 rose" in project.command(*check)[1]
    assert project.command(*check, "--only-drops")[0] == 0
    project.edit("mine.py", "0.3", "99")
    assert project.command(*check, "--only-drops")[0] == 1


def test_a_broken_yaml_file_is_not_replaced_by_the_baselines_settings(project):
    project.write("conf/algorithm/own.yaml", "target: mine.py:by_variance")
    project.sweep(algorithms=["own"], config_dir="conf")
    project.write("conf/algorithm/own.yaml", "target: [")
    assert project.command("check", "--baseline", "out")[0] == 2


def test_fits_that_the_baseline_lacks_are_refused(project):
    project.sweep()
    status, _, err = project.command("check", "--baseline", "out", "repetitions=3")
    assert status == 2
    assert "no fit of by_variance on asia" in err


def test_a_small_loss_everywhere_trips_but_scatter_does_not():
    cell = {"data": "paper", "n": 50, "repetition": 0, "algorithm": "m", "status": "ok"}
    then = pd.DataFrame({"network": list("abcd"), **cell, "f1": 0.5})
    assert compare(then, then.assign(f1=[0.42, 0.58, 0.45, 0.56]), {"m": 0.1})[1] == []
    (fault,) = compare(then, then.assign(f1=[0.44, 0.41, 0.44, 0.44]), {"m": 0.1})[1]
    assert fault.startswith("m overall: F1 fell")
    assert fault.endswith("most on b, n = 50")


def test_changed_data_is_not_blamed_on_the_method(project):
    project.write("sim.py", "def noise(truth, n, rng):\n    return rng.normal(size=(n, 8))")
    project.sweep(simulator="sim.py:noise")
    project.edit("sim.py", "normal", "laplace")
    project.calls()
    status, _, err = project.command("check", "--baseline", "out")
    assert (status, project.calls()) == (2, [])
    assert "is not the baseline's" in err


def test_changed_groups_or_categories_are_not_blamed_on_the_method(project):
    table = table_with_a_category(project) | {"groups": "groups.csv"}
    project.write("groups.csv", "group\n" + "a\nb\n" * 30)
    project.sweep(networks=[], tables={"t": table}, algorithms=["pairwise"])
    check = ["check", "--baseline", "out", "jobs=1"]
    for file, old, new in [("groups.csv", "a\nb", "a\na"), ("t.csv", "north", "south")]:
        before = Path(file).read_text("utf-8")
        project.write(file, before.replace(old, new, 10))
        status, _, err = project.command(*check)
        assert (status, "is not the baseline's" in err) == (2, True)
        project.write(file, before)
    assert project.command(*check)[0] == 0
