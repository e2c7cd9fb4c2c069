from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bench.errors import InputError
from bench.methods.in_context import TableRows
from bench.methods.method import resolve_method
from bench.workers.pool import check_methods

X = np.random.default_rng(0).laplace(size=(30, 3))


def returning(project, expression, **settings):
    imports = "import networkx as nx, numpy as np, pandas as pd"
    project.write("m.py", f"{imports}\ndef f(X):\n    return {expression}\n")
    method = resolve_method("m.py:f")
    method.settings = replace(method.settings, **settings)
    return method


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("np.zeros((2, 3))", r"shape is \(2, 3\)"),
        ("np.full((3, 3), np.nan)", "NaN"),
        ("np.eye(3)", "self-loop"),
        ("None", "not None"),
        ("np.zeros((3, 3), complex)", "real numbers"),
        ("(np.zeros((3, 3)), [0, 1])", "real numbers"),
        ("pd.DataFrame(np.zeros((3, 3)), list('cab'), list('cab'))", "which columns"),
        ("nx.DiGraph([('x1', 'x2')])", "which columns"),
        ("nx.DiGraph([(0, 7)])", "which columns"),
        ("[[0, -1, 0], [1, 0, -1], [0, 1, 0]]", "direction: marks"),
        ("[[0, 0.3, 0], [0.3, 0, 0.2], [0, 0.2, 0]]", "partly_directed: true"),
    ],
)
def test_output_is_validated(project, expression, message):
    with pytest.raises(InputError, match=message):
        returning(project, expression).estimate(X, 0)


def test_a_method_cannot_alter_the_data(project):
    data = X.copy()
    returning(project, "X.fill(0) or np.zeros((3, 3))").estimate(data, 0)
    assert (data == X).all()


def test_yaml_gives_parameters_direction_and_label(project):
    project.write(
        "conf/algorithm/code.py",
        "import numpy as np\n"
        "class Edge:\n"
        "    def __init__(self, weight, random_state=None): self.weight = weight + random_state\n"
        "    def fit(self, X): self.adjacency_matrix_ = np.diag([self.weight, 0], 1)\n",
    )
    project.write(
        "conf/algorithm/edge.yaml",
        "target: code.py:Edge\nlabel: One\nparams: {weight: 2}\ndirection: row_to_column",
    )
    method = resolve_method("edge", "conf")
    assert method.label == "One"
    assert method.estimate(X, seed=5).graph.matrix()[1, 0] == 7
    assert (
        resolve_method("edge", "conf", {"random_state": 1}).estimate(X, 5).graph.matrix()[1, 0] == 3
    )


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("mine.py:by_varience", "Did you mean 'by_variance'"),
        ("mine.py", "mine.py:Name"),
        ("absent.py:f", "no file absent.py"),
        ("absent_module:f", "No module named"),
        ("broken.py:f", r"ZeroDivisionError.*broken.py, line 1"),
        ("dies.py:f", r"died with EXIT\(3\)"),
        ("pathlib:Path", "without a fit"),
        ("numpy:add.reduce", "not of the form"),
    ],
)
def test_a_bad_target_is_refused(project, target, message):
    project.write("broken.py", "1 / 0")
    project.write("dies.py", "import os; os._exit(3)")
    with pytest.raises(InputError, match=message):
        check_methods([resolve_method(target)])


@pytest.mark.parametrize(
    "expression",
    [
        "pd.DataFrame([[0, 0.5, 0], [0, 0, 0], [0, 0, 0]], [2, 0, 1], [2, 0, 1])",
        "pd.DataFrame(np.diag([0, 0, 0.5]), ['X1', 'X2', 'X3'], ['X3', 'X2', 'X1'])",
        "pd.DataFrame([[0, 0, 0], [0, 0, 0], [0.5, 0, 0]], list('abc'), list('abc'))",
        "np.ma.masked_less([[0, 0.1, 0], [0.2, 0, 0], [0.5, 0, 0]], 0.3)",
        "nx.DiGraph([(0, 2, {'weight': 0.5})])",
    ],
)
def test_labels_masks_and_graphs_are_honoured(project, expression):
    matrix = returning(project, expression).estimate(X, 0).graph.matrix()
    assert matrix.tolist() == [[0, 0, 0], [0, 0, 0], [0.5, 0, 0]]


def test_a_graphs_arrows_do_not_depend_on_the_direction_of_matrices(project):
    method = returning(project, "nx.DiGraph([('b', 'a')])", direction="row_to_column")
    assert np.argwhere(method.estimate(X, 0, names=["a", "b", "c"]).graph.matrix()).tolist() == [
        [0, 1]
    ]
    assert returning(project, "nx.Graph([(0, 1)])").estimate(X, 0).partly_directed


def test_an_equivalence_class_needs_partly_directed_but_a_cycle_does_not(project):
    def matrix(arcs):
        return f"nx.to_numpy_array(nx.DiGraph({arcs}), range(6)).T"

    wide, collider = np.zeros((9, 6)), [(0, 2), (1, 2), (2, 3)]
    cpdag = matrix([*collider, (4, 5), (5, 4)])
    with pytest.raises(InputError, match="partly_directed: true"):
        returning(project, cpdag).estimate(wide, 0)
    assert (
        returning(project, cpdag, partly_directed=True).estimate(wide, 0).graph.matrix().sum() == 5
    )
    cyclic = matrix([*collider, (3, 4), (4, 3), (4, 5)])
    assert returning(project, cyclic).estimate(wide, 0).graph.matrix().sum() == 6


@pytest.mark.parametrize(
    ("call", "settings"),
    [
        ("pc(X, show_progress=False)", {}),
        ("pc(X, show_progress=False).G", {}),
        ("ges(X)", {}),
        ("fci(X, show_progress=False)", {}),
        ("pc(X, show_progress=False).G.graph", {"direction": "marks"}),
    ],
)
def test_causal_learns_graphs_need_no_adapter(project, call, settings):
    data = np.random.default_rng(0).normal(size=(500, 5))
    data[:, 2] += data[:, 0] + data[:, 1]
    data[:, 4] += data[:, 3]
    method = returning(project, call, **settings)
    modules = {"pc": "ConstraintBased.PC", "fci": "ConstraintBased.FCI", "ges": "ScoreBased.GES"}
    name = call.partition("(")[0]
    project.edit("m.py", "def f", f"from causallearn.search.{modules[name]} import {name}\ndef f")
    estimate = method.estimate(data, 0)
    assert np.argwhere(estimate.graph.matrix().T).tolist() == [[0, 2], [1, 2], [3, 4], [4, 3]]
    assert estimate.partly_directed


def test_a_worker_is_sent_a_users_table_as_an_array_with_names(project):
    method = resolve_method("mine.py:by_variance")
    table = pd.DataFrame(np.random.default_rng(0).laplace(size=(30, 2)), columns=["a", "b"])
    sent = []

    def remote(X, names):
        sent.append((type(X), names))
        return method.estimate(X, 0, names=names)

    method.estimate(table, 0, table_rows=TableRows(np.ones(30, bool), {}), remote=remote)
    assert sent == [(np.ndarray, ["a", "b"])]
