import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import bench
from bench import networks
from bench.errors import InputError
from bench.store.database import list_sweeps, read_results, save_results, writing
from bench.store.files import locked
from bench.store.records import Trial
from bench.sweep.joining import join

OUT = Path("out")
VERSION_1 = Path(__file__).with_name("store_version_1.sql")


def execute(script, folder="out"):
    Path(folder).mkdir(exist_ok=True)
    with closing(sqlite3.connect(f"{folder}/results.sqlite")) as db:
        db.executescript(script)


def test_a_larger_sweep_reuses_what_is_there(project):
    project.sweep()
    assert len(project.calls()) == 2
    assert len(project.sweep(repetitions=3, sample_sizes=[50, 70])) == 6
    assert len(project.calls()) == 4 + 1
    assert len(project.sweep(repetitions=1)) == len(bench.load_results("out")) == 1
    assert len(project.calls()) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"data": {"noise": "uniform"}},
        {"methods": {"by_variance": {"params": {"threshold": 0.9}}}},
        {"methods": {"by_variance": {"direction": "row_to_column"}}},
    ],
)
def test_a_changed_setting_is_refitted_and_old_fits_are_kept(project, change):
    first = project.sweep()
    project.sweep(**change)
    assert len(project.calls()) == 4
    assert project.sweep().equals(first)
    assert len(project.calls()) == 1


def test_editing_a_file_invalidates_that_method_only(project):
    project.write(
        "other.py", "def f(X):\n    open('calls.log', 'a').write('f\\n')\n    return 0 * X.T @ X"
    )
    methods = ["mine.py:by_variance", "other.py:f"]
    project.sweep(algorithms=methods)
    project.calls()
    project.edit("mine.py", "0.3", "0.4")
    project.sweep(algorithms=methods)
    assert project.calls() == ["f", "by_variance", "by_variance"]


def test_a_data_set_is_keyed_by_what_it_holds(project, monkeypatch):
    project.write("net.csv", "source,target\na,b\nb,c\n")
    project.sweep(networks=["net.csv"])
    project.edit("net.csv", "b,c", "c,b")
    project.sweep(networks=["net.csv"])
    assert len(project.calls()) == 4

    def simulate(*args, scale, real=networks.simulate, **options):
        sample = real(*args, **options)
        sample.X[:] *= scale
        return sample

    digests = []
    for scale, fits in (1, 1), (1 + 2e-16, 2), (1.001, 2):
        monkeypatch.setattr(networks, "simulate", partial(simulate, scale=scale))
        project.sweep(networks=["net.csv"])
        assert len(project.calls()) == fits
        digests.append([data.digest for data in read_results(OUT).data_sets.values()])
    assert digests[0] == digests[1]
    assert len({*digests[1], *digests[2]}) == 4


def test_every_sweep_stays_readable(project):
    project.sweep()
    first = read_results(OUT)
    before = (OUT / "results.sqlite").read_bytes()
    project.sweep()
    assert (OUT / "results.sqlite").read_bytes() == before
    project.edit("mine.py", "0.3", "99")
    project.sweep()
    second = read_results(OUT)
    with writing(OUT) as store:  # as a run that was stopped before its first fit
        store.begin(replace(second, versions={"numpy": "9"}), 2, [])
    assert [(sweep.fits, sweep.planned) for sweep in list_sweeps(OUT)] == [(2, 2), (2, 2), (0, 2)]
    assert read_results(OUT) == second != first == read_results(OUT, 1)
    with pytest.raises(InputError, match="Choose from 1, 2"):
        read_results(OUT, 3)


def test_any_results_can_be_saved(project):
    project.sweep(repetitions=3)
    whole = read_results(OUT)
    fits = whole.fits[::2]
    data_sets = {fit.key: whole.data_sets[fit.key] for fit in fits}
    trial = Trial("by_variance", 50, {"threshold": 0.1}, 0.5, 2, 0, True)
    part = replace(whole, fits=fits, data_sets=data_sets, tuning=[trial])
    Path("part").mkdir()
    save_results(Path("part"), part)
    assert read_results(Path("part")) == part
    before = Path("part/results.sqlite").read_bytes()
    save_results(Path("part"), part)
    assert Path("part/results.sqlite").read_bytes() == before


def test_a_method_that_does_not_apply_is_stored_as_such(project):
    project.write(
        "picky.py",
        "import mine\nfrom bench.algorithms import NotApplicable\n"
        "def f(X):\n    mine.log('f')\n    raise NotApplicable('Too few rows.')",
    )
    for _ in range(2):
        project.sweep(algorithms=["picky.py:f"])
    fits = read_results(OUT).fits
    assert [(fit.status, fit.error) for fit in fits] == [("inapplicable", "Too few rows.")] * 2
    assert len(project.calls()) == 2 + 1


def test_an_undirected_graph_marks_its_method_as_partly_directed(project):
    project.write("plain.py", "import networkx\ndef f(X):\n    return networkx.Graph([(0, 1)])")
    project.sweep(algorithms=["plain.py:f"])
    assert read_results(OUT).methods["f"].partly_directed


def test_a_resumed_run_clears_staged_files(project):
    project.write("out/.staged-a1b2c3d4/scores.csv", "half")
    project.sweep()
    assert not list(OUT.glob(".staged*"))


def test_two_names_for_one_setting_share_fits(project):
    scores = project.sweep(algorithms={"a": "mine.py:by_variance", "b": "mine.py:by_variance"})
    assert scores["algorithm"].tolist() == ["a", "b", "a", "b"]
    assert len(project.calls()) == 2


def test_results_load_without_the_methods_file(project):
    scores = project.sweep()
    Path("mine.py").unlink()
    assert bench.load_results("out").equals(scores)


def test_a_busy_folder_is_refused(project):
    with locked(Path("out")), pytest.raises(InputError, match="busy"):
        project.sweep()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE patients (name)", "another program's database"),
        ("PRAGMA application_id = 0x4C4E474D; PRAGMA user_version = 5", "later release"),
        (None, "not a database"),
    ],
)
def test_a_file_that_is_not_our_store_is_left_alone(project, script, message):
    execute(script) if script else project.write("out/results.sqlite", "my notes")
    before = Path("out/results.sqlite").read_bytes()
    with pytest.raises(InputError, match=message):
        project.sweep()
    assert Path("out/results.sqlite").read_bytes() == before


@pytest.fixture(params=["closed", "killed"])
def old_store(request, project):
    script = VERSION_1.read_text(encoding="utf-8")
    if request.param == "closed":
        return execute(script)
    OUT.mkdir()
    with closing(sqlite3.connect("running.sqlite")) as db:  # all its rows are in the log
        db.executescript(f"PRAGMA journal_mode = WAL; {script}")
        for suffix in "", "-wal":
            shutil.copy(f"running.sqlite{suffix}", OUT / f"results.sqlite{suffix}")


def test_a_store_of_version_1_opens_whole_and_stays_as_it_is(old_store):
    before = {file: file.read_bytes() for file in OUT.iterdir()}
    scores = bench.load_results("out")
    assert scores["status"].tolist() == ["ok", "error"]
    assert scores["f1"].tolist() == [pytest.approx(2 / 3), 0]
    results = read_results(OUT)
    assert results.config["networks"] == ["chain"]
    assert results.request["values"]["networks"] == ["chain.csv"]
    assert results.fits[0].order == (2, 1, 0)
    assert results.fits[0].probabilities.edges["weight"].tolist() == [0.75]
    assert "no answer" in results.fits[1].error
    assert {file: file.read_bytes() for file in OUT.iterdir()} == before


def test_a_run_migrates_a_store_of_version_1(project, old_store):
    old = read_results(OUT)
    project.sweep()
    assert [file.name for file in OUT.glob("results*")] == ["results.sqlite"]
    assert read_results(OUT, 1) == old
    assert list(read_results(OUT).methods) == ["by_variance"]


METHODS_OF_VERSION_2 = r"""import numpy as np


class Half:
    def fit(self, X):
        open("calls.log", "a").write("Half\n")
        self.adjacency_matrix_ = np.tri(4, k=-1) / 2
        self.edge_probabilities_ = np.tri(4, k=-1) * 0.75
        self.causal_order_ = [0, 1, 2, 3]


def both_ways(X):
    open("calls.log", "a").write("both_ways\n")
    return np.eye(4, k=1) + np.eye(4, k=-1)
"""


@pytest.fixture
def version_2(project):
    """Repeats the run that the store holds."""
    execute(VERSION_1.with_name("store_version_2.sql").read_text(encoding="utf-8"))
    project.write("chain.csv", "source,target\na,b\nb,c\nc,d\n")
    Path("old.py").write_bytes(METHODS_OF_VERSION_2.encode())
    return partial(project.sweep, **read_results(OUT).request["values"])


@pytest.mark.usefixtures("no_figures", "version_2")
def test_a_store_of_version_2_opens_whole_and_stays_as_it_is(project):
    before = (OUT / "results.sqlite").read_bytes()
    assert project.command("plot", "out")[0] == 0
    scores = bench.load_results("out")
    assert scores["f1"].tolist() == pytest.approx([4 / 9, 1 / 3] * 2)
    assert scores["confounded_f1"].isna().all()
    first = bench.load_graphs("out")[0]
    assert first.truth[0, 3] == pytest.approx(0.99867, abs=1e-5)
    assert (first.estimate[3, 2], first.probabilities[3, 2], first.order) == (
        0.5,
        0.75,
        (0, 1, 2, 3),
    )
    assert (OUT / "results.sqlite").read_bytes() == before


def test_a_run_migrates_a_store_of_version_2_and_reuses_what_still_holds(project, version_2):
    old = read_results(OUT)
    scores = version_2()
    assert sorted(project.calls()) == ["Half", "Half", "both_ways", "both_ways"]
    assert read_results(OUT).fits[0] == old.fits[0]
    assert read_results(OUT, 1) == old
    joined = join({"old": old, "new": read_results(OUT)})
    assert len(joined.fits) == 4
    assert [len(data.truth.confounded) for data in joined.data_sets.values()] == [0, 2]
    Path("joined").mkdir()
    save_results(Path("joined"), joined)
    assert bench.load_results("joined")["confounded_f1"].isna().all()
    assert scores["confounded_f1"].fillna(-1).tolist() == [-1, -1, 0, 0]


def test_a_store_of_version_3_opens_whole_and_a_run_reuses_its_fits(project):
    execute(VERSION_1.with_name("store_version_3.sql").read_text(encoding="utf-8"))
    project.write("chain.csv", "source,target\na,b\nb,c\nc,d\n")
    Path("old.py").write_bytes(METHODS_OF_VERSION_2.encode())
    before, old = (OUT / "results.sqlite").read_bytes(), read_results(OUT)
    scores = bench.load_results("out").loc[0, ["f1", "weight_error", "confounded_f1"]]
    assert scores.tolist() == pytest.approx([4 / 9, 1.328988, 0])
    assert (OUT / "results.sqlite").read_bytes() == before
    scores = project.sweep(**old.request["values"] | {"repetitions": 2})
    assert scores["peak_memory"].notna().tolist() == [False, True]
    assert read_results(OUT).fits[0] == old.fits[0]
    assert read_results(OUT, 1) == old


def test_lags_and_confounded_pairs_are_stored(project):
    code = "def f(X):\n    return Graph.from_edges(8, [(0, 1, 300, 0.5)], [(2, 3)])"
    project.write("timed.py", f"from bench.networks import Graph\n{code}")
    project.sweep(algorithms=["timed.py:f"], data={"lagged": 0.5, "factors": 1}, repetitions=1)
    (fit,) = bench.load_graphs("out")
    assert fit.estimated_graph == networks.Graph.from_edges(8, [(0, 1, 300, 0.5)], [(2, 3)])
    assert fit.true_graph.lags and fit.true_graph.confounded


def test_a_commit_cut_short_is_undone(project):
    project.sweep()
    whole = read_results(OUT)
    Path("killed").mkdir()
    with closing(sqlite3.connect(OUT / "results.sqlite")) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("UPDATE fits SET error = zeroblob(1000000), status = 'error'")
        for file in OUT.glob("results*"):
            shutil.copy(file, "killed")
    assert Path("killed/results.sqlite-journal").exists()
    assert read_results(Path("killed")) == whole
