"""What every built-in method promises, whoever wrote it."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import bench.conf
from bench import algorithms
from bench.algorithms import DataError
from bench.analysis import score_graph
from bench.methods.method import resolve_method
from bench.networks import load, simulate

FILES = sorted(Path(bench.conf.__file__).parent.glob("algorithm/*.yaml"))
# test_rivals.py has the slow ones.
SLOW = ("lingam_lim", "lingam_resit", "parce", "rcd")
NAMES = [file.stem for file in FILES if file.stem not in SLOW]
NEED_MORE_ROWS = {"lingam_direct", "lingam_ica", "flop", "flop_oriented", "var_lingam"}
ESTIMATORS = [
    "S2LiNGAM", "ICALiNGAM", "PairwiseLiNGAM", "ETPIA", "AnnealedLiNGAM", "DirectLiNGAM", "GPL",
    "SortAndPrune",
]  # fmt: skip


def fit_by_name(name, sample):
    method = resolve_method(name)
    truth = nx.DiGraph(sample.adjacency_matrix.T)
    told = {"order": list(nx.topological_sort(truth)), "edge_count": len(truth.edges)}
    return method.estimate(sample.X, 0, told=told.get(method.settings.told))


def make(name):
    estimator = getattr(algorithms, name)()
    return estimator.set_params(random_state=0) if name == "ICALiNGAM" else estimator


@pytest.mark.parametrize("name", NAMES)
def test_returns_a_graph_in_our_direction(name):
    sample = simulate(load("asia"), 2000, seed=1)
    estimate = fit_by_name(name, sample)
    edges = estimate.graph.matrix() != 0
    directed = edges & ~edges.T if estimate.partly_directed else edges
    assert nx.is_directed_acyclic_graph(nx.DiGraph(directed))
    if estimate.order:
        assert not np.triu(edges[np.ix_(estimate.order, estimate.order)]).any()
    if name == "random":
        assert edges.sum() == 8
    elif name == "empty":
        assert not edges.any() and estimate.order is None
    elif name != "r2_sort":
        right, backwards = (
            score_graph(sample.adjacency_matrix, m, partly_directed=estimate.partly_directed)
            for m in (estimate.graph.matrix(), estimate.graph.matrix().T)
        )
        assert right["f1"] > backwards["f1"]


@pytest.mark.parametrize("name", sorted(set(NAMES) - NEED_MORE_ROWS - {"empty", "notears"}))
def test_runs_with_fewer_rows_than_columns(name):
    estimate = fit_by_name(name, simulate(load("child"), 19, seed=2))
    assert 0 < np.count_nonzero(estimate.graph.matrix()) < 20 * 19 / 2


@pytest.mark.parametrize("name", ESTIMATORS)
def test_few_rows_do_not_rest_on_rounding(name):
    X = simulate(load("hailfinder"), 40, seed=3).X
    nudged = X * (1 + 1e-13 * np.random.default_rng(0).normal(size=X.shape))
    first, second = make(name).fit(X), make(name).fit(nudged)
    assert first.causal_order_ == second.causal_order_
    np.testing.assert_allclose(first.adjacency_matrix_, second.adjacency_matrix_, atol=1e-8)


OWN_WORDING = "It is refused, but in other words than scikit-learn's."
EXCEPTIONS = {
    "check_complex_data": OWN_WORDING,
    "check_estimators_empty_data_messages": OWN_WORDING,
    "check_fit2d_1sample": OWN_WORDING,
    "check_dtype_object": "A cell that is no number raises DataError, which is no TypeError.",
}


# GivenOrder and RandomGraph are left out: the checks cannot pass `fit` what those are told.
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", ESTIMATORS)
def test_passes_scikit_learns_checks_but_those_listed(name):
    results = check_estimator(make(name), on_fail=None)
    failed = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    assert failed.keys() == EXCEPTIONS.keys(), failed


@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.parametrize("n", [15, 100])
def test_progress_is_shown_on_request_and_changes_nothing(name, n, capsys):
    X = simulate(load("child"), n, seed=4).X
    quiet = make(name).fit(X).adjacency_matrix_
    assert not capsys.readouterr().err
    shown = make(name).set_params(progress=True).fit(X).adjacency_matrix_
    assert "[00:00" in capsys.readouterr().err
    np.testing.assert_array_equal(shown, quiet)


def test_a_number_as_pruner_is_the_price_of_a_parent_in_multiples_of_bics():
    X = simulate("child", 100, seed=4, weights=(0.1, 1)).X

    def edges(pruner):
        return algorithms.PairwiseLiNGAM(pruner=pruner).fit(X).adjacency_matrix_ != 0

    np.testing.assert_array_equal(edges(1 + 2 * np.log(20) / np.log(100)), edges("ebic"))
    assert edges(1).sum() > edges("ebic").sum() > edges(6).sum() > 0


@pytest.mark.parametrize("name", ESTIMATORS)
def test_follows_scikit_learn(name):
    X, _, names = simulate(load("asia"), 200, seed=4)
    table = pd.DataFrame(X, columns=names)
    model = clone(make(name)).fit(table)
    assert list(model.feature_names_in_) == list(names)
    np.testing.assert_array_equal(table, X)
    matrix = model.adjacency_matrix_
    np.testing.assert_allclose(model.fit(X).adjacency_matrix_, matrix)
    assert not hasattr(model, "feature_names_in_")
    assert make(name).fit(X[:, :1]).causal_order_ == [0]


@pytest.mark.parametrize("name", sorted(set(ESTIMATORS) - {"ICALiNGAM"}))
@pytest.mark.parametrize("n", [30, 100])
def test_permuting_columns_permutes_the_answer(name, n):
    X = simulate(load("alarm"), n, seed=n).X
    shuffle = np.random.default_rng(n).permutation(37)
    expected = make(name).fit(X).adjacency_matrix_[np.ix_(shuffle, shuffle)]
    np.testing.assert_allclose(make(name).fit(X[:, shuffle]).adjacency_matrix_, expected, atol=1e-8)


@pytest.mark.parametrize("name", ["S2LiNGAM", "PairwiseLiNGAM", "AnnealedLiNGAM", "GPL"])
@pytest.mark.parametrize("n", [30, 100])
def test_rescaling_columns_changes_no_edge(name, n):
    X = simulate(load("alarm"), n, seed=n).X
    scales = 10 ** np.random.default_rng(n).uniform(-100, 100, 37)
    rescaled = make(name).fit((X + 7) * scales).adjacency_matrix_ * scales / scales[:, None]
    np.testing.assert_allclose(rescaled, make(name).fit(X).adjacency_matrix_, atol=1e-8)


@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(c=t.c.mask(t.index == 3)), "'c' holds NaN, first in row 3"),
        (lambda t: t.assign(c=t.c.mask(t.index == 3, -np.inf)), "'c' holds infinity"),
        (lambda t: t.assign(c=0.1), "'c' is constant"),
        (lambda t: t.assign(c=3 - 2 * t.a), "'c' duplicates column 'a'"),
        (lambda t: t.assign(c=t.a + t.b), "'c' is an exact linear combination"),
        (lambda t: t.assign(c="x"), "'c' is not all numbers"),
        (lambda t: t.rename(columns={"a": "c"}), "Two columns are named 'c'"),
        (lambda t: t[:3], "Too few rows: column 'a' has 3"),
    ],
)
def test_bad_data_names_the_column(name, spoil, message):
    table = pd.DataFrame(np.random.default_rng(0).laplace(size=(30, 4)), columns=list("abcd"))
    if name == "AnnealedLiNGAM" and "NaN" in message:
        table, message = table.assign(c=table.c.mask(table.index > 2)), "'c' has 3 values"
    with pytest.raises(DataError, match=message):
        make(name).fit(spoil(table))


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("S2LiNGAM", {"alpha": 2}),
        ("S2LiNGAM", {"measure": "kernal"}),
        ("PairwiseLiNGAM", {"pruner": "bic"}),
        ("ETPIA", {"pruner": 0}),
        ("GPL", {"pruner": True}),
        ("PairwiseLiNGAM", {"n_jobs": 0}),
        ("DirectLiNGAM", {"standardise": "no"}),
        ("AnnealedLiNGAM", {"chains": 1}),
    ],
)
def test_an_impossible_setting_is_named(name, setting):
    with pytest.raises(DataError, match=next(iter(setting))):
        make(name).set_params(**setting).fit(simulate(load("asia"), 30).X)
