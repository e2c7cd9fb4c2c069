"""`bench.run` fits the very object that it was given."""

import importlib
from functools import partial, update_wrapper

import pytest

import bench

MODULE = """
import multiprocessing
import mine, numpy as np

WEIGHT = 0

def graph(weight):
    mine.log("fit")
    return np.tril(np.full((8, 8), weight), -1)

def by_global(X):
    return graph(WEIGHT)

def pooled(X):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(graph, [1])

class Plain:
    def __init__(self, **options):
        self.options = options

    def fit(self, X):
        self.adjacency_matrix_ = graph(self.options.get("weight", 0))

class WithParams(Plain):
    def get_params(self, deep=True):
        return {}
"""


@pytest.fixture
def module(project, monkeypatch):
    project.write("given.py", MODULE)
    monkeypatch.syspath_prepend(project.folder)
    return importlib.import_module("given")


def edges(project, method):
    scores = project.sweep(algorithms={"given": method}, repetitions=1)
    assert scores["status"].tolist() == ["ok"]
    return scores["edges"][0]


def test_a_global_that_was_changed_in_memory_counts(project, module):
    assert edges(project, module.by_global) == 0
    module.WEIGHT = 1
    assert edges(project, module.by_global) == 28
    module.WEIGHT = 0
    assert edges(project, module.by_global) == 0
    assert len(project.calls()) == 2 + 1
    assert bench.load_results("out").equals(bench.load_results("out", sweep=1))


def test_an_edit_counts_once_it_is_imported(project, module):
    project.edit("given.py", "WEIGHT = 0", "WEIGHT = 0.5")
    assert edges(project, module.by_global) == 0
    assert edges(project, importlib.reload(module).by_global) == 28


@pytest.mark.parametrize("kind", ["Plain", "WithParams"])
def test_an_estimator_keeps_all_its_settings(project, module, kind):
    assert edges(project, getattr(module, kind)()) == 0
    for _ in range(2):
        assert edges(project, getattr(importlib.reload(module), kind)(weight=1)) == 28
    assert len(project.calls()) == 2 + 1


def test_an_imported_function_can_use_a_process_pool(project, module):
    assert edges(project, module.pooled) == 28


def test_wrappers_that_take_one_functions_name_keep_their_own_fits(project, module):
    def weighted(X, weight):
        return module.graph(weight)

    wrappers = {f"w{w}": update_wrapper(partial(weighted, weight=w), weighted) for w in (0, 1)}
    assert project.sweep(algorithms=wrappers, repetitions=1)["edges"].tolist() == [0, 28]
