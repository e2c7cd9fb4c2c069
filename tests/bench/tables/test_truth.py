import networkx as nx
import numpy as np
import pytest

from bench.errors import InputError
from bench.tables import true_graph


def truth_matrix(source, names):
    return true_graph(source, names, []).summary()


def test_lags_are_kept(tmp_path):
    (tmp_path / "truth.csv").write_text("source,target,lag\na,b,0\na,b,2\nb,a,1\n")
    graph = true_graph(tmp_path / "truth.csv", ["B", "A"], [])
    assert graph.edges.tolist() == [(1, 0, 0, 1), (0, 1, 1, 1), (1, 0, 2, 1)]


def test_sachs_matches_under_each_set_of_names():
    ours = ["Raf", "Mek", "Plcg", "PIP2", "PIP3", "Erk", "Akt", "PKA", "PKC", "P38", "Jnk"]
    cdt = ["praf", "pmek", "plcg", *ours[3:5], "p44/42", "pakts473", *ours[7:10], "pjnk"]
    matrix = truth_matrix("sachs", ours)
    assert matrix.sum() == 17
    assert matrix[1, 0]
    assert np.array_equal(truth_matrix("sachs", cdt), matrix)
    assert np.array_equal(truth_matrix("sachs", [name.lower() for name in ours]), matrix)


def test_case_counts_where_it_tells_names_apart():
    graph = nx.DiGraph([("t", "T"), ("T", "P")])
    assert np.argwhere(truth_matrix(graph, ["T", "t", "p", "z"])).tolist() == [[0, 1], [2, 0]]
    with pytest.raises(InputError, match="not among the columns: 'AB'"):
        truth_matrix(nx.DiGraph([("AB", "c")]), ["Ab", "aB", "c"])


def test_mismatches_are_named_on_both_sides():
    with pytest.raises(InputError, match=r"'presure' \(is it 'pressure'\?\).*'pressure', 'z'"):
        truth_matrix(nx.DiGraph([("heat", "presure")]), ["heat", "pressure", "z"])
