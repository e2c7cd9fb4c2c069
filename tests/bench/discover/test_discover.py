import re
import shutil
import subprocess
import threading
from itertools import pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from bench.algorithms import Knowledge
from bench.cli import main
from bench.discover import discover
from bench.networks import load

METHODS = """
import sys, time
import numpy as np

def quits(X):
    sys.exit(0)

def slow(X, seconds=60):
    time.sleep(seconds)
    return chain(X)

def lucky(X):
    return chain(X, np.random.random())

def chain(X, weight=2.0):
    return weight * np.eye(X.shape[1], k=-1)

def broken(X, knowledge=None):
    raise RuntimeError("the fit started")

def deaf(X, knowledge=None):
    return chain(X)

def fragile(X):
    if len(np.unique(X[:, 0])) < len(X) and X[0, 0] > 0:
        raise ValueError
    return chain(X)

def partly(X):
    return np.array([[0, 1, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]])

class Bayesian:
    def fit(self, X):
        self.adjacency_matrix_ = chain(X)
        self.edge_probabilities_ = 0.6 * np.eye(4, k=-1) + 0.3 * np.eye(4, k=1)
        self.undecided_edges_ = [(0, 1)]
"""


@pytest.fixture
def table(tmp_path, monkeypatch):
    """a → b → c → d with weights 2, -0.5 and 1000, saved in the working folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(METHODS)
    a, b, c, d = np.random.default_rng(1).laplace(size=(4, 1000))
    b += 2 * a
    c -= 0.5 * b
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "d": 1000 * (c + d)})
    frame.to_csv("data.csv", index=False)
    return frame


def by_pair(frame, column):
    return dict(zip(frame.source + frame.target, frame[column], strict=True))


def test_the_command_writes_weights_effects_and_scores(table, tmp_path, capsys):
    (tmp_path / "truth.csv").write_text("source,target\nA,B\nC,B\nA,D\n")
    options = "--algorithm pairwise --resamples 20 --truth truth.csv --out out"
    assert main(["discover", "data.csv", *options.split()]) == 0
    edges = pd.read_csv("out/edges.csv")
    assert by_pair(edges, "weight") == pytest.approx({"ab": 2, "bc": -0.5, "cd": 1000}, rel=0.1)
    assert edges.confidence.min() > 0.9
    effects = by_pair(pd.read_csv("out/total_effects.csv"), "effect")
    assert len(effects) == 6
    assert effects["ad"] == pytest.approx(edges.weight.prod())
    assert pd.read_csv("out/scores.csv").f1[0] == pytest.approx(1 / 3)
    assert (tmp_path / "out/difference.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "out/graph.pdf").read_bytes().startswith(b"%PDF")
    printed, progress = capsys.readouterr()
    assert not progress  # as it is no terminal
    assert "1.00       1.00  a -> b  [right]" in printed
    assert by_pair(edges, "verdict") == {"ab": "right", "bc": "reversed", "cd": "extra"}
    assert "1 right, 1 reversed, 1 missing, 1 extra" in printed


def test_sachs_needs_no_file_and_no_folder(table, capsys):
    assert (
        main(["discover", "sachs", "--algorithm", "mine.py:chain", "--param", "weight=1e-3"]) == 0
    )
    printed = capsys.readouterr().out
    assert "11 columns in 853 rows" in printed
    assert "Science 308" in printed
    assert list(pd.read_csv("results/discover/sachs/edges.csv").weight) == [0.001] * 10


def test_names_stay_text_in_every_file(table, tmp_path):
    names = ["=1+1", '<script>"x"&amp;', r"$\frac$ a:b\N", "温度 node"]
    found = discover(table.set_axis(names, axis=1), "out", algorithm="mine.py:chain", resamples=0)
    expected = set(pairwise(names))
    assert set(found.to_networkx().edges) == set(nx.read_graphml("out/graph.graphml").edges)
    for name in "graph.graphml", "graph.dot", "edges.csv":
        assert set(load(tmp_path / "out" / name).edges) == expected
    for name in "edges.csv", "total_effects.csv":
        assert pd.read_csv(f"out/{name}").source[0] == "'=1+1"
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert page.count("<script>") == 1
    assert "&lt;script&gt;" in page
    if shutil.which("dot"):
        svg = subprocess.run(["dot", "-Tsvg", "out/graph.dot"], capture_output=True, check=True)
        texts = {text.text for text in ElementTree.fromstring(svg.stdout).iterfind(".//{*}text")}
        assert texts == {*names, "2"}


def test_the_default_method_gives_probabilities_and_a_named_model(table):
    found = discover(table, jobs=1)
    assert by_pair(found.edges, "confidence") == pytest.approx(
        {"ab": 1, "bc": 1, "cd": 1}, abs=0.05
    )
    assert "posterior" not in str(found)
    assert set(found.model.to_networkx().edges) == set(pairwise("abcd"))


def test_probabilities_take_the_place_of_the_bootstrap(table):
    found = discover(table, algorithm="mine.py:Bayesian")
    assert list(found.edges.confidence) == [0.6] * 3
    assert by_pair(found.alternatives, "confidence") == {"ba": 0.3, "cb": 0.3, "dc": 0.3}
    assert "a -> b  (direction uncertain)" in str(found)


def test_failed_resamples_are_counted_whatever_the_jobs(table):
    found = discover(table, algorithm="mine.py:fragile", resamples=20, jobs=1)
    failures = found.confidence.failures
    assert 0 < failures < 20
    assert list(found.edges.confidence) == [(20 - failures) / 20] * 3
    assert f"{failures} of them failed" in str(found)
    assert discover(table, algorithm="mine.py:fragile", resamples=20, jobs=2).edges.equals(
        found.edges
    )


def test_a_method_is_seeded_timed_and_may_not_quit(table, tmp_path, capsys):
    first, second = (discover(table, algorithm="mine.py:lucky", resamples=0) for _ in range(2))
    assert first.edges.equals(second.edges)
    assert main(["discover", "data.csv", "--algorithm", "mine.py:quits"]) == 1
    assert "SystemExit" in capsys.readouterr().err
    (tmp_path / "conf/algorithm").mkdir(parents=True)
    (tmp_path / "conf/algorithm/slow.yaml").write_text(
        f"target: {tmp_path}/mine.py:slow\ntimeout: 2"
    )
    assert main(["discover", "data.csv", "--algorithm", "slow", "--config-dir", "conf"]) == 1
    assert "time limit of 2 s" in capsys.readouterr().err


def test_progress_names_each_step_and_its_clock_runs_while_nothing_counts(
    table, capsys, monkeypatch
):
    monkeypatch.setattr("bench.discover.progress._TICK", 0.01)
    threads = threading.active_count()
    slow = {"algorithm": "mine.py:slow", "params": {"seconds": 0.1}, "jobs": 1}
    discover(table, "out", resamples=2, progress=True, **slow)
    shown = capsys.readouterr().err
    assert list(dict.fromkeys(re.findall(r"Step (\d) of 5: (\w+)", shown))) == list(
        zip("12345", ["reading", "fitting", "judging", "adding", "drawing"], strict=True)
    )
    assert shown.count("fitting slow [") > 3
    assert re.search(r"Bootstrap:.* 1/2 \[\d\d:\d\d<\d\d:\d\d", shown)
    assert shown.endswith(" \r")  # the line is wiped

    with pytest.raises(ValueError, match="Did you mean"):
        discover(table, algorithm="pairwize", progress=True)
    assert "Step 1 of 3" in capsys.readouterr().err
    assert threading.active_count() == threads
    discover(table, algorithm="pairwise", resamples=2)
    assert not capsys.readouterr().err


def test_a_partly_directed_graph_claims_only_what_it_settles(table, tmp_path):
    (tmp_path / "conf/algorithm").mkdir(parents=True)
    settings = f"target: {tmp_path}/mine.py:partly\npartly_directed: true"
    (tmp_path / "conf/algorithm/partly.yaml").write_text(settings)
    found = discover(table, "out", algorithm="partly", config_dir="conf", resamples=2)
    weights = {"ab": np.nan, "ba": np.nan, "bc": -0.5, "cd": 1000}
    assert by_pair(found.edges, "weight") == pytest.approx(weights, rel=0.1, nan_ok=True)
    effects = weights | {"ac": np.nan, "ad": np.nan, "bd": -500}
    assert by_pair(found.total_effects, "effect") == pytest.approx(effects, rel=0.1, nan_ok=True)
    assert "found 3 edges" in str(found)
    assert str(found).count(" -- ") == 1
    assert (tmp_path / "out/graph.dot").read_text().count('dir="none"') == 1


def test_knowledge_holds_in_the_graph_and_in_every_resample(table):
    knowledge = Knowledge(required=[("a", "d")], forbidden=[("b", "c")])
    found = discover(table, algorithm="pairwise", knowledge=knowledge, resamples=10)
    assert by_pair(found.edges, "confidence")["ad"] == 1
    assert found.weights[2, 1] == 0
    assert found.confidences.query("source == 'b' and target == 'c'").empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--knowledge typo.yaml", "Did you mean 'b'"),
        ("--knowledge clash.yaml", "also forbidden"),
        ("--knowledge fine.yaml --algorithm mine.py:chain", "cannot honour"),
        ("--knowledge fine.yaml --algorithm mine.py:deaf", "did not honour the knowledge about a"),
        ("--truth sachs", "not among the columns: 'Erk'"),
        ("--algorithm pairwize", "Did you mean 'pairwise'"),
        ("--param knowlege=1", "Did you mean 'knowledge'"),
        ("--param alpha", "NAME=VALUE"),
        ("--jobs 0", "jobs must be"),
        ("--seed -1", "seed must lie"),
        ("--resamples -1", "resamples must be"),
        ("--out data.csv", "is a file"),
        ("--out .", "edges.csv was not written by this command"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(table, tmp_path, capsys, options, message):
    (tmp_path / "typo.yaml").write_text("required: [a -> B]")
    (tmp_path / "clash.yaml").write_text("required: [a -> b]\nforbidden: [a -> b]")
    (tmp_path / "fine.yaml").write_text("forbidden: [a -> b]")
    (tmp_path / "edges.csv").write_text("mine")
    assert main(["discover", "data.csv", "--algorithm", "mine.py:broken", *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.rglob("edges.csv")] == ["mine"]


def test_earlier_output_survives_a_failed_run_and_being_an_input(table, tmp_path, capsys):
    def files():
        return {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    command = ["discover", "data.csv", "--out", "out", "--algorithm"]
    assert main([*command, "mine.py:chain"]) == 0
    before = files()
    assert main([*command, "mine.py:broken"]) == 1
    assert "RuntimeError: the fit started" in capsys.readouterr().err
    assert main([*command, "mine.py:partly", "--truth", "out/graph.dot"]) == 2
    assert "is an input" in capsys.readouterr().err
    assert files() == before
