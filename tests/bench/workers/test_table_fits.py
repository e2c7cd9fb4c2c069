import numpy as np
import pandas as pd
import pytest

from bench.algorithms import PairwiseLiNGAM
from bench.methods.method import FitError, resolve_method
from bench.workers.table_fits import fit_table, fit_tables, prepare

TABLE = pd.DataFrame(np.random.default_rng(0).laplace(size=(50, 3)).cumsum(1), columns=list("cab"))

MODEL = """
import os, sys, threading, time
import numpy as np

class Model:
    def __init__(self, act="pass"):
        self.act = act

    def fit(self, X):
        exec(self.act)
        self.adjacency_matrix_ = np.tril(np.random.random((3, 3)), -1)
        self.kind_ = type(X).__name__
"""


def method_that(project, act):
    project.write("model.py", MODEL)
    prepare(method := resolve_method("model.py:Model", None, {"act": act}), progress=False)
    return method


def test_our_method_gets_the_very_table_unless_it_has_a_time_limit(monkeypatch):
    prepare(method := resolve_method("pairwise"), progress=False)
    seen, fit = [], PairwiseLiNGAM.fit
    monkeypatch.setattr(PairwiseLiNGAM, "fit", lambda self, X: seen.append(X) or fit(self, X))
    here = fit_table(method, TABLE, 0)
    method.settings.timeout = 100
    there = fit_table(method, TABLE, 0)
    assert [id(table) for table in seen] == [id(TABLE)]
    assert there.model.feature_names_in_.tolist() == list("cab")
    np.testing.assert_allclose(there.model.adjacency_matrix_, here.graph.matrix())


@pytest.mark.parametrize("act", ["pass", "self.lock = threading.Lock()"])
def test_another_method_is_seeded_and_comes_back_fitted(project, act):
    method = method_that(project, act)
    estimate = fit_table(method, TABLE, 7)
    assert estimate.model.kind_ == "ndarray"
    assert estimate.graph.matrix()[1, 0] == np.random.RandomState(7).random(4)[3]
    again = [
        outcome.graph.matrix().tolist() for outcome in fit_tables(method, [TABLE] * 2, 7, jobs=1)
    ]
    assert again == [estimate.graph.matrix().tolist()] * 2


def test_the_workers_of_a_bootstrap_are_spared_pandas(project):
    method = method_that(project, "assert 'pandas' not in sys.modules")
    (outcome,) = fit_tables(method, [TABLE], 0, jobs=1)
    assert outcome.graph.matrix().any()


@pytest.mark.parametrize(
    ("act", "message"),
    [("sys.exit(0)", "SystemExit"), ("os._exit(0)", "died"), ("time.sleep(600)", "time limit")],
)
def test_a_method_that_ends_or_hangs_is_a_failure(project, act, message):
    method = method_that(project, act)
    method.settings.timeout = 0.5 if "sleep" in act else None
    with pytest.raises(FitError, match=message):
        fit_table(method, TABLE, 0)
