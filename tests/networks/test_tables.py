from contextlib import suppress

import networkx as nx
import numpy as np
import pytest

from bench.cli import main
from bench.discover import discover
from bench.networks import NetworkError, edge_rows, read_graph, split_lines, split_text

ABC = {"a", "b", "c"}, {("a", "b")}


@pytest.mark.parametrize(
    "text",
    [
        "source,target\na,b\nc,\n",
        "Target;Source\nb;a\n;c\n",
        "parent\tchild\na\tb\nc\t\n",
        '"","from","to"\n"1","a","b"\n"2","c",""\n',
        '"from" "to"\n"a" "b"\n"c" ""\n',
        "My network, drawn in May\n\n,,\n source , target \n a , b \n,\nc,\n",
        "sep=;\nsource;target;weight;confidence\na;b;0,5;0,9\nc;;;\n",
        "source,target\na,b\na,b\nsource,target\nc,\n",
        ",a,b,c\na,0,1,0\nb,0,0,0\nc,0,0,0\n",
        "node,a,b,c\nc,0,0,0\na,0,1,0\nb,0,0,0\n",
        "a,b,c\n0,1,0\n0,0,0\n0,0,0\n",
        "a,0,1,0\nb,0,0,0\nc,0,0,0\n",
        ",a,b,c\n0,0,1,0\n1,0,0,0\n2,0,0,0\n",
        '"a" "b" "c"\n"a" 0 1 0\n"b" 0 0 0\n"c" 0 0 0\n',
        "True graph;;;;\n\n;a;b;c;\na;0;-0,5;0;\nb;0;0;0;\nc;0;0;0;\n",
        "a\tb\tc\nFALSE\tTRUE\tFALSE\nFALSE\tFALSE\tFALSE\nFALSE\tFALSE\tFALSE\n",
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text) == ABC


@pytest.mark.parametrize("twin", ["Été", "e\u0301te\u0301"])
def test_names_that_look_alike_must_be_declared(read, twin):
    with pytest.raises(NetworkError, match="one node or two"):
        read(f"source,target\nété,b\n{twin},b\n")
    nodes, arcs = ["été", twin, "b"], [("été", "b"), (twin, "b")]
    rows = [("source", "target"), *edge_rows(nodes, arcs)]
    assert read("".join(f"{a},{b}\n" for a, b in rows)) == (set(nodes), set(arcs))


def test_names_stay_text(read):
    text = "source,target\nNA,007\n'=x,\"a, b\"\n'tis,1.0\n"
    assert read(text)[1] == {("NA", "007"), ("=x", "a, b"), ("'tis", "1.0")}


@pytest.mark.parametrize("ending", ["type\na,b,Undirected\n", "directed\na,b,False\n"])
def test_a_row_marked_undirected_is_refused(read, ending):
    with pytest.raises(NetworkError, match="a -- b"):
        read("source,target," + ending)


@pytest.mark.parametrize(("nodes", "index"), [([2, 0, 1], True), ([0, 1, 2], False)])
def test_a_matrix_points_the_way_that_networkx_writes_it(read, nodes, index):
    table = nx.to_pandas_adjacency(nx.DiGraph([(2, 0), (0, 1)]), nodes)
    assert read(table.to_csv(index=index))[1] == {("2", "0"), ("0", "1")}


def test_a_bare_matrix_gets_numbered_names(read, tmp_path):
    np.savetxt(tmp_path / "matrix", [[0, 0], [0.5, 0]])
    assert read((tmp_path / "matrix").read_text())[1] == {("X2", "X1")}


@pytest.mark.parametrize("header", ["", "a,b,c\n", "0,1,2\n", "1,2,3\n"])
@pytest.mark.parametrize("rows", ["0,0,1\n1,0,0\n0,0,0\n", "0,0,0\n0,0,0\n1,1,0\n"])
def test_no_cut_of_a_matrix_without_row_names_gives_a_smaller_graph(read, header, rows):
    text = header + rows
    whole = read(text)
    for length in range(len(text)):
        with suppress(NetworkError):
            assert read(text[:length]) == whole, text[:length]


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("name", ["'+dose", "'=x", "'tis", '"a, b"', "plain"])
def test_tables_and_graph_files_spell_a_name_alike(read, separator, name):
    text = "from,to\n{},b\n1'234,2\n".replace(",", separator).format(name)
    rows = [row for _, batch in split_text(text, separator) for row in batch.to_pylist()]
    assert rows[:3] == [row for _, row in split_lines(text.split("\n"), separator)][:3]
    assert rows[1][0] == {"'+dose": "+dose", "'=x": "=x", '"a, b"': "a, b"}.get(name, name)
    assert read(text)[1] == {tuple(rows[1]), ("1'234", "2")}


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("", []),
        ('"","from","to"\n', []),
        ("X2 X1", [("X2", "X1", None)]),
        ("X1,X2,0.5\nX2,X1,2\n", [("X1", "X2", 0.5), ("X2", "X1", 2)]),
        ("0,3\n0,0\n", [("X2", "X1", 3)]),
        ("X1,X2\n0,3\n0,0\n", [("X1", "X2", 3)]),
        ("graph { X1 -- X2 }", [("X1", "X2", None), ("X2", "X1", None)]),
    ],
)
def test_a_programs_estimate_is_read_as_it_stands(tmp_path, text, edges):
    (path := tmp_path / "graph").write_text(text)
    names = ["X2", "X1"]
    found = {(names[a], names[b], w) for a, b, _, w in read_graph(path, names).edges.tolist()}
    assert found == {(a, b, weight or 1) for a, b, weight in edges}


@pytest.mark.parametrize(
    "text",
    [
        "from,to,lag,type\na,b,2,\nb,b,1.0,\nb,c,,\nc,a,,confounded\n",
        "Source;Target;Lag;Direction\nb;c;0;directed\na;c;NA;bidirected\nb;b;1;\na;b;2;\n",
    ],
)
def test_an_edge_list_has_lags_and_confounded_pairs(tmp_path, text):
    (path := tmp_path / "graph").write_text(text)
    graph = read_graph(path, ["a", "b", "c"])
    assert graph.edges.tolist() == [(1, 2, 0, 1), (1, 1, 1, 1), (0, 1, 2, 1)]
    assert graph.confounded == ((0, 2),)


@pytest.mark.parametrize(
    ("column", "cell"),
    [("weight", "(0.5)"), ("beta", "inf"), ("lag", "-1"), ("lag", "0.5"), ("lag", "1e9")],
)
def test_a_weight_or_lag_that_is_no_number_is_refused_with_its_line(tmp_path, column, cell):
    (path := tmp_path / "graph").write_text(f"source,target,{column}\na,b,1\n\nb,c,{cell}\n")
    with pytest.raises(NetworkError, match=r"Line 4: The (weight|lag) '"):
        read_graph(path, ["a", "b", "c"])


def test_an_estimate_must_name_the_datas_columns(tmp_path):
    (path := tmp_path / "graph").write_text("from,to\na,b.1\n")
    with pytest.raises(NetworkError, match=r"not columns: b\.1"):
        read_graph(path, ["a", "b 1"])


def test_exported_names_that_look_like_formulas_come_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net.csv").write_text("source,target\n+dose,=b\n=b,c\n")
    keys = "networks=[] sample_sizes=[500] repetitions=1 --network net.csv --out data"
    assert main(["export", *keys.split()]) == 0
    data, truth = sorted(tmp_path.glob("data/net/*/*.csv"))
    found = discover(data, truth=truth, algorithm="pairwise", resamples=0, jobs=1)
    assert (sorted(found.names), found.scores["f1"]) == (["+dose", "=b", "c"], 1)
