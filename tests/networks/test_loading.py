import gzip
import re
import subprocess
import sys
from importlib.resources import files

import networkx as nx
import numpy as np
import pytest

from bench.networks import (
    BNLEARN,
    PAPER_NETWORKS,
    NetworkError,
    is_random,
    load,
    load_reference,
    load_table,
    simulate,
)

GAUSSIAN = {"ecoli70": 46, "magic-niab": 44, "magic-irri": 64, "arth150": 107}


def shipped(name):
    return gzip.decompress((files("bench.networks") / f"bnlearn/{name}.bif.gz").read_bytes())


def test_all_networks_load_and_are_credited():
    notice = (files("bench.networks") / "bnlearn/NOTICE").read_text()
    assert len(set(BNLEARN)) == 28
    for name in BNLEARN:
        size = GAUSSIAN[name] if name in GAUSSIAN else shipped(name).count(b"\nvariable ")
        assert len(load(name)) == size
        assert name in notice


@pytest.mark.parametrize("name", PAPER_NETWORKS)
def test_the_papers_networks_agree_with_pgmpy(name):
    from pgmpy.readwrite import BIFReader

    # pgmpy takes many seconds over the rows of probabilities, which say nothing of the graph.
    text = re.sub(r"(?m)^ +\(.*;\n", "", shipped(name).decode())
    reader = BIFReader(string=text)
    graph = load(name)
    assert list(graph) == reader.variable_names
    assert set(graph.edges) == set(map(tuple, reader.variable_edges))


def test_editing_a_loaded_graph_does_not_reach_the_next_load():
    load("asia").clear()
    assert len(load("ASIA")) == 8


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("alram", "Did you mean 'alarm'"),
        ("Hepar", "Did you mean 'hepar2'"),
        ("er50-4", "Did you mean 'er-50-4'"),
        ("missing.bif", "Cannot read missing.bif"),
        ("petshop", "is a real table"),
        ("er-5-5", "impossible"),
        ("sf-1-0", "impossible"),
        ("er-20000-2", "limit of 10,000 nodes"),
        (nx.Graph([("a", "b")]), "a -- b"),
        (nx.DiGraph([(1, 2), (2, 3), (3, 1)]), "cycle 1 -> 2 -> 3 -> 1"),
        (nx.DiGraph([(1, "1")]), "more than once: 1"),
        (nx.DiGraph(), "no nodes"),
        (3, "not int"),
    ],
)
def test_bad_sources_get_their_reason(source, message):
    with pytest.raises(NetworkError, match=re.escape(message)):
        load(source)


def test_pgmpy_graphs():
    from pgmpy.base import ADMG, PDAG
    from pgmpy.models import DiscreteBayesianNetwork

    model = DiscreteBayesianNetwork([("a", "b")])
    model.add_node("c")
    assert nx.to_dict_of_lists(load(model)) == {"a": ["b"], "b": [], "c": []}
    for partly_directed in (PDAG([("a", "b")], [("b", "c")]), ADMG([("a", "b")], [("b", "c")])):
        with pytest.raises(NetworkError, match=r"b (--|<->) c"):
            load(partly_directed)


@pytest.mark.parametrize("kind", ["er", "sf"])
@pytest.mark.parametrize(
    ("p", "degree", "arcs"), [(50, 4, 100), (40, 1.5, 30), (9, 8, 36), (5, 0, 0)]
)
def test_random_graphs_have_the_size_asked_for(kind, p, degree, arcs):
    name = f"{kind}-{p}-{degree}"
    assert is_random(name)
    assert (len(load(name)), load(name).size()) == (p, arcs)


@pytest.mark.parametrize("name", ["er-50-4", "sf-50-4"])
def test_random_graphs_follow_the_seed_and_hide_their_order(name):
    assert list(load(name, 1).edges) == list(load(name, 1).edges) != list(load(name, 2).edges)
    by_name = by_column = 0
    for seed in range(20):
        by_name += sum(int(a[1:]) < int(b[1:]) for a, b in load(name, seed).edges)
        targets, sources = simulate(name, 2, seed).adjacency_matrix.nonzero()
        by_column += (sources < targets).sum()
    assert 850 < by_name < 1150
    assert 850 < by_column < 1150


def test_only_scale_free_graphs_have_hubs():
    er, sf = (max(degree for _, degree in load(f"{k}-1000-4").degree) for k in ("er", "sf"))
    assert er < 20 < 40 < sf


def test_structures_need_no_heavy_import():
    code = (
        "import sys; from bench.networks import load_structure; load_structure('asia');"
        "print({'numpy', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_sachs_table_fits_the_network_of_that_name():
    assert set(load_reference("sachs").edges) == set(load("sachs").edges)
    assert np.array_equal(load_table("sachs-pooled").X[:853], load_table("Sachs").X)
    with pytest.raises(NetworkError, match="Did you mean 'light-tunnel'"):
        load_table("light-tunel")


@pytest.mark.parametrize(
    ("text", "arcs", "note"),
    [
        ("1 1 0\n0 1 1\n0 0 1\n", "X1>X2 X2>X3", "diagonal (self-loops): X1, X2, X3"),
        ("from,to\na,b\nb,a\nb,c\n", "a>b b>a b>c", "feedback in the true graph"),
        ("digraph { a -> b -> c -> a -> a }", "a>b b>c c>a", "self-loops): a."),
    ],
)
def test_a_reference_graph_may_have_cycles(tmp_path, text, arcs, note):
    (path := tmp_path / "truth").write_text(text)
    graph = load_reference(path)
    assert {f"{a}>{b}" for a, b in graph.edges} == set(arcs.split())
    assert [note in found for found in graph.graph["notes"]] == [True]
    with pytest.raises(NetworkError, match="Not a DAG"):
        load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1 0\n1 1 1\n0 1 1\n", "Every edge runs both ways"),
        ("source,target,direction\na,b,undirected\nb,a,undirected\nb,c,directed\n", "a -- b"),
        ("digraph { a -> b [dir=both] }", "a -- b"),
    ],
)
def test_an_edge_without_direction_does_not_pass_for_feedback(tmp_path, text, message):
    (path := tmp_path / "truth").write_text(text)
    with pytest.raises(NetworkError, match=message):
        load_reference(path)


def test_a_reference_keeps_its_lags_and_confounded_pairs_but_a_network_has_none(tmp_path):
    rows = "a,b,0,\na,b,2,\nb,a,1,\nb,b,1,\na,,,c\n"
    (path := tmp_path / "truth").write_text(f"source,target,lag,confounded_with\n{rows}")
    for graph in load_reference(path), load_reference(load_reference(path)):
        assert list(graph.edges(data="lags")) == [("a", "b", (0, 2)), ("b", "a", (1,))]
        assert graph.graph["confounded"] == [("a", "c")]
    with pytest.raises(NetworkError, match="has no lags"):
        load(path)
