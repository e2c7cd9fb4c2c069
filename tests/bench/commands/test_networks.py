from argparse import Namespace

import networkx as nx
import pytest

from bench.commands.networks import main
from bench.errors import InputError
from bench.networks import load


def test_the_default_is_table_1(capsys):
    assert main(Namespace(sources=[], edges=False)) == 0
    assert capsys.readouterr().out.splitlines()[:7] == [
        "Network     Nodes  Arcs  Mean degree  Most parents",
        "alarm          37    46         2.49             4",
        "mildew         35    46         2.63             3",
        "barley         48    84         3.50             4",
        "hepar2         70   123         3.51             6",
        "win95pts       76   112         2.95             7",
        "hailfinder     56    66         2.36             4",
    ]


def test_the_real_tables_are_listed_with_their_terms_and_not_downloaded(capsys, upstream):
    main(Namespace(sources=[], edges=False))
    lines = capsys.readouterr().out.splitlines()
    assert "CC BY-NC 3.0" in lines[lines.index("finance-20, finance-40") + 1]
    assert "grandag-1 to grandag-50" in lines
    assert not upstream.asked


def test_printed_edges_hold_no_formula_and_load_as_the_same_graph(capsys, tmp_path):
    source, copy = tmp_path / "graph.dot", tmp_path / "edges.csv"
    source.write_text('digraph { "=1+1" -> "a, b"; alone }')
    main(Namespace(sources=[str(source)], edges=True))
    copy.write_text(capsys.readouterr().out)
    assert copy.read_text() == 'source,target\n\'=1+1,"a, b"\nalone,\n'
    assert nx.utils.graphs_equal(load(copy), load(source))


@pytest.mark.parametrize("sources", [[], ["asia", "alarm"]])
def test_edges_need_exactly_one_network(sources):
    with pytest.raises(InputError, match="one network"):
        main(Namespace(sources=sources, edges=True))
