import gzip
import re
import subprocess
import sys
from importlib.resources import files

import networkx as nx
import pytest

from bench.networks import BNLEARN, PAPER_NETWORKS, NetworkError, is_random, load, simulate


def shipped(name):
    return gzip.decompress((files("bench.networks") / f"bnlearn/{name}.bif.gz").read_bytes())


def test_all_24_networks_load_and_are_credited():
    notice = (files("bench.networks") / "bnlearn/NOTICE").read_text()
    assert len(set(BNLEARN)) == 24
    for name in BNLEARN:
        assert len(load(name)) == shipped(name).count(b"\nvariable ")
        assert name in notice


@pytest.mark.parametrize("name", PAPER_NETWORKS)
def test_the_papers_networks_agree_with_pgmpy(name):
    from pgmpy.readwrite import BIFReader

    reader = BIFReader(string=shipped(name).decode())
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
        with pytest.raises(NetworkError, match="b <-> c"):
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


def test_names_settings_and_structures_need_no_heavy_import():
    code = (
        "import sys; from bench.networks import DataModel, load_structure; load_structure('asia');"
        "print({'numpy', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
