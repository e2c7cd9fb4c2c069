"""Joining runs, putting a method beside one, and repeating one somewhere else."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
import yaml

import bench
from bench.algorithms import S2LiNGAM
from bench.analysis.scores import score_table
from bench.store.database import read_results
from bench.sweep.joining import join
from bench.sweep.stored_runs import pack

SAME = ["network", "data", "n", "repetition", "algorithm", "f1", "data_set"]
SIMULATOR = """
import numpy as np

def uniform(truth, n, rng):
    return rng.uniform(-1, 1, (n, len(truth))) @ np.linalg.inv(np.eye(len(truth)) - truth).T
"""


def joined(*folders):
    results = join({folder: read_results(Path(folder)) for folder in folders})
    return score_table(results)


@pytest.mark.usefixtures("no_figures")
def test_plot_joins_runs_into_a_folder_that_stands_alone(project):
    project.sweep("a", algorithms=["s2", "pairwise"])
    project.sweep("b", algorithms=["s2", "mine.py:by_variance"], repetitions=3)
    assert project.command("plot", "a", "b")[0] == 2
    assert project.command("plot", "a", "b", "--out", "c")[0] == 0
    shutil.rmtree("a"), shutil.rmtree("b")
    scores = bench.load_results("c")
    assert scores.groupby("algorithm").size().to_dict() == {
        "by_variance": 3,
        "pairwise": 2,
        "s2": 3,
    }
    assert scores["data_set"].nunique() == 3
    assert len(pd.read_csv("c/scores.csv")) == 8
    again = bench.run("d", config="c/config.yaml", report=False, progress=False)
    assert set(again["data_set"]) == set(scores["data_set"])


def test_runs_with_other_seeds_add_repetitions_and_are_not_paired(project):
    project.sweep("a", algorithms=["s2"])
    project.sweep("b", algorithms=["pairwise"], seed=1)
    project.sweep("c", algorithms=["etpia"], seed=1, repetitions=3)
    repetitions = joined("a", "b", "c").groupby("algorithm")["repetition"].agg(list).to_dict()
    assert repetitions == {"s2": [0, 1], "pairwise": [2, 3], "etpia": [2, 3, 4]}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("mine.py", "0.3", "0.4", "The method 'by_variance'"),
        ("net.csv", "b,c", "c,b", "The network 'net'"),
        ("sim.py", "-1, 1", "-2, 2", "same seed but different data"),
    ],
)
def test_two_things_under_one_name_are_not_joined(project, file, old, new, message):
    project.write("net.csv", "source,target\na,b\nb,c\n")
    project.write("sim.py", SIMULATOR)
    project.sweep("a", networks=["net.csv"], simulator="sim.py:uniform")
    project.edit(file, old, new)
    project.sweep("b", networks=["net.csv"], simulator="sim.py:uniform")
    status, _, err = project.command("plot", "a", "b", "--out", "c")
    assert (status, Path("c").exists()) == (2, False)
    assert message in err


def test_two_data_models_under_one_label_are_not_joined(project):
    project.sweep("a", data_models={"odd": {"noise": "uniform"}})
    project.sweep("b", data_models={"odd": {"noise": "gaussian"}}, sample_sizes=[60])
    with pytest.raises(ValueError, match="The data model 'odd'"):
        joined("a", "b")


def test_a_run_of_the_first_release_joins_a_new_one_on_the_same_data(project):
    Path("old").mkdir()
    with closing(sqlite3.connect("old/results.sqlite")) as db:
        db.executescript((Path(__file__).parents[1] / "store/store_version_1.sql").read_text())
    bench.run("new", beside="old", algorithms=["pairwise"], report=False, progress=False)
    scores = bench.load_results("new")
    assert scores["algorithm"].tolist() == ["pairwise", "Half", "fails"]
    assert scores["data_set"].nunique() == 1
    assert project.command("plot", "old")[0] == 0


@pytest.mark.usefixtures("no_figures")
def test_runs_whose_truths_add_to_the_network_join_and_repeat(project):
    project.write("net.csv", "source,target\na,b\nb,c\nc,d\nb,d\n")
    worlds = {"a": {"lagged": 0.5, "units": 2}, "b": {"feedback": 0.25}, "c": {}}
    for out, data in worlds.items():
        project.sweep(out, networks=["net.csv"], algorithms=["pairwise"], data=data)
    assert joined(*worlds)["data_set"].nunique() == 6
    keys = {"algorithms": ["s2"], "report": False, "progress": False}
    assert bench.run("d", beside="b", **keys)["data_set"].nunique() == 2
    Path("net.csv").unlink()
    assert project.command("check", "--baseline", "a", "jobs=1")[0] == 0
    assert "feedback has added" in project.command("check", "--baseline", "b", "jobs=1")[2]


@pytest.fixture
def field(project, monkeypatch):
    keys = {"networks": ["asia", "er-6-2"], "sample_sizes": [50, 80], "seed": 3}
    scores = project.sweep("work", algorithms=["s2", "pairwise"], **keys)
    pack(Path("work"), Path("published/field"))
    monkeypatch.setattr("bench.sweep.stored_runs.PUBLISHED", project.folder / "published")
    return scores


@pytest.mark.usefixtures("no_figures")
def test_a_method_goes_beside_the_published_field_and_only_it_is_fitted(project, field):
    own = ["--algorithm", "mine.py:by_variance", "jobs=1"]
    assert project.command("run", "--beside", "field", *own)[0] == 0
    assert len(project.calls()) == 8
    scores = bench.load_results("results/beside-paper")
    theirs = scores[scores["algorithm"] != "by_variance"].reset_index(drop=True)
    assert theirs[[*SAME, "peak_memory", "sid"]].equals(field[[*SAME, "peak_memory", "sid"]])
    assert theirs["seconds"].to_numpy() == pytest.approx(field["seconds"], rel=0.005)
    assert theirs["weight_error"].to_numpy() == pytest.approx(field["weight_error"], abs=1e-3)
    assert (scores.groupby("data_set").size() == 3).all()

    quiet = {"report": False, "progress": False}
    again = bench.run("again", config="results/beside-paper/config.yaml", **quiet)
    assert again[SAME].equals(scores[SAME])
    assert project.command("check", "--baseline", "results/beside-paper", "jobs=1")[0] == 0


def test_keys_choose_among_the_fields_methods_and_data_sets(project, field):
    scores = project.sweep(beside="field", algorithms=["s2", "mine.py:by_variance"], repetitions=1)
    assert scores["algorithm"].tolist() == ["by_variance", "s2"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sample_sizes": [60]}, "no data set of asia"),
        ({"seed": 0}, "seed=3"),
        ({"algorithms": {"s2": "mine.py:by_variance"}}, "another name"),
        ({"algorithms": ["s2"]}, "name at least one"),
        ({"beside": "feld"}, "The published runs are: field"),
    ],
)
def test_what_cannot_go_beside_the_field_is_refused_before_any_fit(project, field, keys, message):
    with pytest.raises(ValueError, match=message):
        project.sweep(**{"beside": "field"} | keys)
    assert project.calls() == []


@pytest.fixture
def colleague(project, monkeypatch):
    """A run in theirs/results/study, from files of every kind in theirs/."""
    project.write("theirs/conf/algorithm/own.py", (project.folder / "mine.py").read_text())
    project.write("theirs/conf/algorithm/loose.yaml", "target: own.py:by_variance")
    project.write("theirs/conf/algorithm/strict.yaml", "base: loose\ngrid: {threshold: [0.4, 0.5]}")
    project.write("theirs/net.csv", "source,target\na,b\nb,c\n")
    project.write("theirs/sim.py", SIMULATOR)
    rows = [f"{i % 7},{i * i % 11},{i**3 % 13}" for i in range(60)]
    project.write("theirs/cells.csv", "\n".join(["a,b,c", *rows]))
    monkeypatch.chdir("theirs")
    scores = project.sweep(
        "results/study",
        config_dir="conf",
        networks={"asia": "asia", "net": Path("net.csv").absolute(), "pair": nx.DiGraph(["xy"])},
        tables={"cells": {"file": "cells.csv", "truth": "net.csv"}},
        algorithms={"strict": "strict", "wary": S2LiNGAM(alpha=0.01), "few": "s2"},
        data={"weights": [[0.5, 1], [0.2, 1]]},
        data_models={"paper": {}, "own": {"simulator": "sim.py:uniform"}},
    )
    config = read_results(Path("results/study")).config
    Path("results/study/config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    monkeypatch.chdir("..")
    Path("theirs").rename("copy")
    return scores


def test_a_config_yaml_reruns_as_it_is_from_anywhere(project, colleague, monkeypatch):
    quiet = {"report": False, "progress": False}
    again = bench.run("again", config="copy/results/study/config.yaml", **quiet)
    assert again[SAME].equals(colleague[SAME])
    monkeypatch.chdir("again")
    config = read_results(Path()).config
    project.write("conf/experiment/again.yaml", yaml.safe_dump(config, sort_keys=False))
    monkeypatch.chdir("..")
    named = bench.run("again", config_dir="conf", experiment="again", **quiet)
    assert named[SAME].equals(colleague[SAME])


def test_a_colleagues_folder_is_a_baseline(project, colleague):
    check = ["check", "--baseline", "copy/results/study", "jobs=1"]
    assert project.command(*check)[0] == 0
    project.edit("copy/conf/algorithm/own.py", "X.var(axis=0)", "-X.var(axis=0)")
    status, out, _ = project.command(*check)
    assert status == 1
    assert "strict[threshold=0.4] on asia, n = 50: F1 fell" in out


def test_a_method_goes_beside_a_colleagues_run(project, colleague):
    keys = {"algorithms": ["pairwise"], "report": False, "progress": False}
    scores = bench.run("out", beside="copy/results/study", **keys).query("algorithm == 'pairwise'")
    assert set(scores["data_set"]) == set(colleague["data_set"])


def test_a_notebooks_function_is_named_as_what_cannot_run_again(project):
    def empty(X):
        return 0 * X.T @ X

    project.sweep(algorithms=[empty])
    status, _, err = project.command("check", "--baseline", "out")
    assert status == 2
    assert "add methods.empty.target=FILE.py:Name" in err
    project.write("config.yaml", yaml.safe_dump(read_results(Path("out")).config))
    assert len(project.sweep(config="config.yaml", algorithms=["s2"])) == 2


def test_a_baseline_needs_no_network_file(project):
    project.write("alarm.csv", "source,target\na,b\nb,c\n")
    project.sweep(networks=["alarm.csv"])
    Path("alarm.csv").unlink()
    assert project.command("check", "--baseline", "out", "jobs=1")[0] == 0


@pytest.mark.usefixtures("no_figures")
def test_every_stored_sweep_is_listed_and_can_be_plotted(project):
    project.sweep(algorithms=["s2"])
    project.sweep(algorithms=["pairwise"], repetitions=3)
    out = project.command("plot", "out", "--list")[1]
    assert "1. paper: 2 fits\n   algorithms: s2" in out
    assert "2. paper: 3 fits\n   algorithms: pairwise" in out
    assert project.command("plot", "out", "--sweep", "1", "--out", "first")[0] == 0
    assert pd.read_csv("first/scores.csv")["algorithm"].tolist() == ["s2", "s2"]
    assert len(bench.load_results("out", sweep=1)) == len(bench.load_results("first")) == 2
