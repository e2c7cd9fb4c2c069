"""A stored fit is used only while the method still gives it, and a sweep has one version."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import bench
from bench.errors import InputError
from bench.methods.method import resolve_method
from bench.store.database import read_results
from bench.store.records import DataKey
from bench.sweep.joining import join
from bench.sweep.reuse import Stored, _few

TOOL = """
import sys
open("calls.log", "a").write("tool\\n")
rows = len(open(sys.argv[1]).readlines()) - 1
open(sys.argv[2], "w").write("from,to\\n" + "X1,X2\\n" * bool({}))
"""


def method(project, inside, top=""):
    project.write_method("m.py", top=top, inside=inside)


def edges(project, **keys):
    scores = project.sweep(**{"algorithms": ["m.py:f"], "repetitions": 3} | keys)
    assert set(scores["status"]) == {"ok"}
    return scores["edges"].tolist()


def program(*words):
    command = [sys.executable, "-B", *words, "{data}", "{graph}"]
    return {"algorithms": ["tool"], "methods": {"tool": {"command": command}}}


def in_parquet(weight):
    pd.DataFrame({"w": [weight]}).to_parquet("w.parquet")


def in_file(weight):
    Path("w.txt").write_text(str(weight))


@pytest.mark.parametrize(
    ("inside", "change"),
    [
        ("import pandas; W = pandas.read_parquet('w.parquet')['w'][0]", in_parquet),
        (
            "import joblib; W = joblib.Parallel(2)([joblib.delayed(np.loadtxt)('w.txt')])[0]",
            in_file,
        ),
        ("W = int(open('w.txt').read()[0]); open('w.txt', 'a').write('.')", in_file),
        (
            "W = int(open(max(glob.glob('*.w'))).read())",
            lambda w: Path(f"{w}.w").write_text(f"{w}"),
        ),
        ("W = int(os.environ['W'])", lambda weight: os.environ.update(W=str(weight))),
    ],
    ids=["parquet", "joblib", "written back", "newest file", "environment"],
)
def test_a_change_that_no_file_shows_is_found_by_one_fit(project, monkeypatch, inside, change):
    monkeypatch.setenv("W", "")
    method(project, inside)
    change(0)
    assert edges(project) == [0] * 3
    change(1)
    project.calls()
    assert edges(project) == [28] * 3
    assert len(project.calls()) <= 3 + 1
    assert bench.load_results("out", sweep=1)["edges"].tolist() == [0] * 3


def test_stale_fits_of_other_data_and_of_tuning_are_not_used_either(project, monkeypatch):
    project.write(
        "m.py",
        "import mine, os\ndef f(X, k):\n"
        "    return mine.by_variance(X, 0.3 if k == int(os.environ['K']) else 99)",
    )
    keys = {"methods": {"f": {"grid": {"k": [0, 1]}, "tune": True}}, "tuning_repetitions": 1}
    monkeypatch.setenv("K", "0")
    first = edges(project, sample_sizes=[50, 60], **keys)
    monkeypatch.setenv("K", "1")
    assert edges(project, **keys) == first[:3]
    assert edges(project, sample_sizes=[50, 60], **keys) == first
    assert {t.params["k"] for t in read_results(Path("out")).tuning if t.chosen} == {1}


def test_a_method_that_is_broken_for_a_while_keeps_its_fits(project, monkeypatch):
    method(project, "W = int(os.environ['W'])")
    monkeypatch.setenv("W", "1")
    first = project.sweep(algorithms=["m.py:f"])
    monkeypatch.delenv("W")
    assert set(project.sweep(algorithms=["m.py:f"])["status"]) == {"error"}
    monkeypatch.setenv("W", "1")
    assert project.sweep(algorithms=["m.py:f"]).equals(first)


@pytest.mark.parametrize("where", ["", "site-packages/"])
def test_a_module_that_a_command_runs_counts_even_if_few_answers_change(
    project, monkeypatch, where
):
    monkeypatch.syspath_prepend(project.folder / where)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([os.environ["PYTHONPATH"], sys.path[0]]))
    project.write(f"{where}tool/__init__.py", "")
    project.write(f"{where}tool/__main__.py", TOOL.format("rows == 50"))
    keys = program("-m", "tool") | {"sample_sizes": [50, 60], "repetitions": 1}
    assert edges(project, **keys) == [1, 0]
    project.write(f"{where}tool/__main__.py", TOOL.format("rows >= 50"))
    assert edges(project, **keys) == [1, 1]


def test_a_program_is_checked_by_its_answers_too(project, monkeypatch):
    project.write("tool.py", TOOL.format("__import__('os').environ['W']"))
    for weight in "", "1":
        monkeypatch.setenv("W", weight)
        assert edges(project, **program("tool.py")) == [len(weight)] * 3


def test_a_file_that_changes_few_answers_counts(project):
    method(project, "W = json.load(open(f'{len(X)}.json'))")
    project.write("50.json", "1")
    for weight in 0, 1:
        project.write("60.json", str(weight))
        assert edges(project, sample_sizes=[50, 60], repetitions=1) == [28, 28 * weight]


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        ("", "W = random.SystemRandom().random()"),
        ("W = random.SystemRandom().random()", ""),
        ("rng = np.random.default_rng(0)", "W = rng.random() * (len(X) > 50)"),
    ],
    ids=["in each fit", "in each process", "from fit to fit"],
)
def test_a_method_that_cannot_repeat_itself_is_named_and_resumes(project, capsys, top, inside):
    method(project, inside, top)
    keys = {"algorithms": ["m.py:f"], "sample_sizes": [50, 60]}
    first = project.sweep(**keys)
    project.calls()
    for repeats in 3, 0:
        assert project.sweep(**keys).equals(first)
        assert "f cannot repeat itself" in capsys.readouterr().err
        assert len(project.calls()) == repeats


@pytest.mark.parametrize(("count", "repeats"), [(1, 1), (99, 1), (250, 5), (5000, 10)])
def test_the_repeats_cost_one_fit_or_two_percent(count, repeats):
    ours = resolve_method("s2")
    keys = [DataKey("asia", "paper", k % 10, k // 10) for k in range(count)]
    chosen = list(_few([Stored(k, key, ours, 1, k, 1.0) for k, key in enumerate(keys)]))
    assert len({one.key.n for one in chosen}) == len(chosen) == repeats
    assert chosen[0].size == count - 1


def test_our_own_methods_resume_without_a_fit(project, monkeypatch):
    first = project.sweep(algorithms=["s2"])
    monkeypatch.setattr("bench.sweep.ledger.Task", None)
    assert project.sweep(algorithms=["s2"]).equals(first)


def test_refit_replaces_the_fits_of_one_method(project):
    method(project, "W = 1")
    both = {"algorithms": ["m.py:f", "s2"], "repetitions": 1}
    first = project.sweep(**both)
    second = project.sweep(refit="f", **both)
    assert (first["seconds"] == second["seconds"]).tolist() == [False, True]
    project.calls()
    assert project.sweep(**both).equals(second)
    keys = ["networks=asia", "sample_sizes=50", "repetitions=1", "algorithms=s2", "--out", "out"]
    assert "1 of 1 fits" in project.command("run", "--dry-run", "--refit", "s2", *keys)[1]
    status, _, err = project.command("run", "--refit", "s3", *keys)
    assert (status, "method to refit" in err) == (2, True)


def test_a_fit_whose_lags_an_earlier_release_ignored_is_made_again(project):
    code = "import networkx\ndef f(X):\n    return networkx.DiGraph([(0, 1, {'lag': 1})])"
    project.write("m.py", code)
    edges(project)
    with closing(sqlite3.connect("out/results.sqlite")) as db, db:
        db.execute(
            "UPDATE fits SET graph = ?", [bench.networks.Graph.from_edges(8, [(0, 1, 0, 1)]).packed]
        )
    edges(project)
    assert [fit.estimated_graph.lags for fit in bench.load_graphs("out")] == [1] * 3


def test_a_command_resumes_with_a_temporary_folder_behind_a_link(project, monkeypatch):
    Path("private").mkdir()
    Path("linked").symlink_to("private")
    monkeypatch.setenv("TMPDIR", str(project.folder / "linked"))
    monkeypatch.setattr("tempfile.tempdir", None)
    project.write("tool.py", TOOL.format(True))
    for calls in 3, 1:
        edges(project, **program("tool.py"))
        assert len(project.calls()) == calls
    with closing(sqlite3.connect("out/results.sqlite")) as db:
        ((inputs,),) = db.execute("SELECT inputs FROM inputs")
    assert "private" not in inputs


def test_a_script_edited_during_a_run_stops_it(project):
    project.write("tool.py", TOOL.format(True) + "if rows == 60: open(__file__, 'w').write(NEXT)")
    project.edit("tool.py", "NEXT", repr(TOOL.format(False)))
    keys = program("tool.py") | {"sample_sizes": [50, 60, 70], "repetitions": 1}
    with pytest.raises(InputError, match=r"tool\.py changed during the run"):
        project.sweep(**keys)
    assert bench.load_results("out")["edges"].tolist() == [1]
    assert edges(project, **keys) == [0, 0, 0]


def test_settings_edited_during_a_run_stop_it(project):
    editor = "pyarrow.OSFile('w.txt', 'w').write(b'1')"  # unseen, as an editor's writing is
    method(
        project, f"W = int(open('w.txt').read())\n    if len(X) == 60: {editor}", "import pyarrow"
    )
    in_file(0)
    keys = {"sample_sizes": [50, 60, 70], "repetitions": 1}
    with pytest.raises(InputError, match=r"w\.txt changed during the run"):
        edges(project, **keys)
    assert bench.load_results("out")["edges"].tolist() == [0]
    assert edges(project, **keys) == [28] * 3


def test_a_cache_that_another_worker_writes_does_not_stop_the_run(project):
    inside = "W = 1; open('memo').read()\n    if len(X) == 60: open('memo', 'a').write('x')"
    method(project, inside)
    project.write("memo", "")
    assert edges(project, sample_sizes=[50, 60, 70], jobs=2) == [28] * 9
    assert len(bench.load_results("out")) == 9


def test_other_installed_code_under_one_name_is_not_joined(project, monkeypatch):
    monkeypatch.syspath_prepend(project.folder / "site-packages")
    for weight, out in enumerate("ab"):
        project.write_method("site-packages/theirs.py", top="", inside=f"W = {weight}")
        edges(project, out=out, algorithms=["theirs:f"], sample_sizes=[50 + weight])
    status, _, err = project.command("plot", "a", "b", "--out", "c")
    assert (status, "The package theirs, which 'f' uses," in err) == (2, True)


def test_other_answers_under_one_name_are_not_joined(project, monkeypatch):
    method(project, "W = int(os.environ['W'])")
    for weight in "01":
        monkeypatch.setenv("W", weight)
        edges(project, out=weight)
    with pytest.raises(InputError, match="'f' found different graphs in 0 and in 1"):
        join({out: read_results(Path(out)) for out in "01"})


def test_runs_of_a_method_that_cannot_repeat_itself_are_joined(project):
    method(project, "W = np.random.default_rng().integers(2, size=(8, 8))")
    for out in "aab":
        edges(project, out=out)
    assert len(join({out: read_results(Path(out)) for out in "ab"}).fits) == 3
