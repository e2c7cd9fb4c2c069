"""Every file in samples/ describes the same graph."""

import gzip
from contextlib import suppress
from pathlib import Path

import networkx as nx
import pytest

from bench.networks import NetworkError, load

SAMPLES = Path(__file__).parent / "samples"
NAMES = sorted(path.name for path in SAMPLES.iterdir())
GARDEN = {"rain", "hose", "wet", "moon"}, {("rain", "hose"), ("rain", "wet"), ("hose", "wet")}
# These formats have no end mark, so a cut between two entries leaves a whole file.
ENTRY_ENDS = {
    "edges.csv": ("\n", ",", ".", "-", *"0157"),
    "tetrad.txt": ("\n", "hose", "wet", " ", "d", "n", "l"),
    "model_string.txt": ("]",),
}
SAVED_AS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last line break": str.rstrip,
}


def sample(name):
    return (SAMPLES / name).read_text()


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", NAMES)
def test_every_format_gives_the_graph(read, name, saved_as):
    assert read(SAVED_AS[saved_as](sample(name))) == GARDEN


@pytest.mark.parametrize("name", NAMES)
def test_no_cut_gives_a_smaller_graph(read, name):
    text = sample(name)
    for length in range(len(text)):
        with suppress(NetworkError):
            nodes, arcs = read(text[:length])
            if text[:length].endswith(ENTRY_ENDS.get(name, ())):
                assert nodes <= GARDEN[0] and arcs <= GARDEN[1]
            else:
                assert (nodes, arcs) == GARDEN, text[:length]


@pytest.mark.parametrize("name", NAMES)
def test_every_cut_of_a_gzipped_file_is_refused(read, name):
    packed = gzip.compress(sample(name).encode())
    for length in range(len(packed)):
        with pytest.raises(NetworkError):
            read(packed[:length])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("bnlearn.bif", "wet | rain, hose", "wet | rain", "table of wet is damaged"),
        ("bnlearn.bif", "hose | rain", "hose | snow", "undeclared nodes: 'snow' in snow -> hose"),
        ("bnlearn.bif", "( rain )", "( rain | wet )", "rain <-> wet"),
        ("bnlearn.bif", "probability ( hose", "probabilty ( hose", "Unexpected 'probabilty"),
        ("bnlearn.bif", "( moon )", "( rain )", "No probability table for moon"),
        ("bnlearn.bif", "garden {", "garden {}}{", "Unmatched '}' on line 1"),
        ("garden.dsc", "node moon", "node moon {} node moon", "more than once: moon"),
        ("garden.net", "(moon |)", "(moon) {} potential (moon)", "More than one .* for moon"),
        ("garden.net", "(moon |)", "(moon) {} potential (sun)", "undeclared nodes: sun"),
        ("garden.net", "wet | rain hose", "wet rain | hose", "one variable before the bar"),
        ("garden.xml", "<GIVEN>hose", "<GIVEN>snow", "'snow' in snow -> wet"),
        ("garden.xml", "<FOR>moon</FOR>", "", "one <for> element, found 0"),
        ("garden.xdsl", "rain hose", "rain snow", "'snow' in snow -> wet"),
        ("garden.xdsl", "<extensions>", "<dynamic/><extensions>", "dynamic network"),
        ("garden.graphml", 'source="n1"', 'source="n9"', "'n9' in n9 -> wet"),
        ("garden.graphml", 'source="n1"', 'directed="false" source="n1"', "hose -- wet"),
        ("garden.graphml", '"directed"', '"undirected"', "rain -- hose, rain -- wet"),
        ("garden.dot", "dir=back", "dir=none", "wet -- hose"),
        ("garden.dot", "dir=back", "dir=both", "wet -- hose"),
        ("garden.dot", "dir=back", "dir=both arrowtail=odot", "wet -- hose"),
        ("garden.dot", "digraph", "graph", "rain -- hose"),
        ("garden.dot", "rankdir", "wet -> moon -> rain rankdir", "cycle .*moon -> rain"),
        ("garden.dot", "}\n}", "}\n} wet -> moon", "damaged .* 'wet -> moon', line 7"),
        ("garden.dot", "rankdir", "wet -- moon rankdir", "wet -- moon"),
        ("garden.dot", "rankdir", "wet -- moon [dir=forward] rankdir", "wet -- moon"),
        ("garden.dagitty", "wet <- hose", "wet <-> hose", "wet <-> hose"),
        ("garden.dagitty", "wet <- hose", "wet -- hose", "wet -- hose"),
        ("garden.dagitty", "wet <- hose", "wet @-> hose", "wet -- hose"),
        ("garden.gml", "directed 1", "", "rain -- hose"),
        ("garden.gml", "targetArrow", 'sourceArrow "delta" targetArrow', "hose -- wet"),
        ("garden.gml", "source 1", "source 9", "undefined source 9"),
        ("garden.gml", "id 3", "id [ a 1 ]", "GML is damaged"),
        ("garden.json", '"variance": [4], ', "", "lacks 'variance'"),
        ("tetrad.txt", "rain --> hose", "rain --- hose", "rain -- hose"),
        ("tetrad.txt", "rain --> hose", "rain o-> hose", "rain -- hose"),
        ("tetrad.txt", "rain --> hose", "snow --> hose", "'snow' in snow -> hose"),
        ("tetrad.txt", "1. rain --> hose\n", "", "edge is lost"),
        ("model_string.txt", "[rain]", "", "'rain' in rain -> hose"),
        ("edges.csv", "moon,,", "moon,moon,1", "cycle moon -> moon"),
        ("edges.csv", "moon,,", ",moon,1", "',moon,1' does not fit"),
        ("edges.csv", "moon,,", "moon,new,wet,1", "does not fit"),
        ("matrix.csv", "wet,0,0", "wet,0,1", "hose <-> wet"),
        ("matrix.csv", "wet,0,0", "wet,0,nan", "Row 'wet', column 'hose' holds 'nan'"),
        ("edges.csv", "moon,,", "Total,,1.75", "weight but no target"),
        ("edges.csv", "moon,,", "moon,sun,1.7.5", "weight '1.7.5' is not a finite number"),
        ("garden.dot", "rankdir", "new-moon rankdir", "damaged .* '-moon"),
        ("edges.csv", "rain,hose", "rain\0,hose", "null characters"),
        ("matrix.csv", "moon,0", "sun,0", "differ in moon, sun"),
    ],
)
def test_faults_are_refused_with_the_names_involved(read, name, old, new, message):
    with pytest.raises(NetworkError, match=message):
        read(sample(name).replace(old, new))


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Dear colleague,\nhere is the graph.\n",
        "<html><body/></html>",
        '{"nodes": ["a"]}',
        '["a", "b"]',
        "[settings]\nsize = 3\n",
        "x,y\n1.5,2.5\n0.5,0\n3,4\n",
        "a,b\nb,c\n",
        "network empty {}",
        bytes(range(256)),
    ],
)
def test_what_is_no_network_is_refused_by_file_name(read, tmp_path, content):
    with pytest.raises(NetworkError) as error:
        read(content)
    assert str(tmp_path) in str(error.value)


@pytest.mark.parametrize(
    "text", ["Graph Nodes:\nX1;X2;X13\n\nGraph Edges:\n1. X2 --> X1", "from,to\nX13,X2\nX2,X1"]
)
def test_a_last_name_that_may_be_cut_needs_its_line_break(read, text):
    assert ("X2", "X1") in read(text + "\n")[1]
    with pytest.raises(NetworkError, match="start of 'X13'"):
        read(text)


@pytest.mark.parametrize(
    ("body", "arcs"),
    [
        ("a, b -> c -> d", "a>c b>c c>d"),
        ("{a b} -> subgraph s {c d}", "a>c a>d b>c b>d"),
        ("subgraph\xa0s {a} c -> subgraph s {b}", "c>a c>b"),
        ("{edge [dir=back] a -> b} c -> d", "b>a c>d"),
        ("a -> b [dir=both arrowhead=none]; c -> d [style=invis]", "b>a"),
        (r'"x" + "y" -> "q\"\\":p:n', 'xy>q"\\'),
        ('"node" -> "a:b" -> größe->-1.5', "node>a:b a:b>größe größe>-1.5"),
        ("0 [label=a] 1 [label=b] 0 -> 1 [label=c]", "a>b"),
        ("a -> b [label=<-5>]", "a>b"),
        ("0 [label=a] 1 [label=a] 0 -> 1", "0>1"),
    ],
)
def test_dot_language(read, body, arcs):
    assert read(f"strict digraph {{ {body} }}")[1] == {tuple(a.split(">")) for a in arcs.split()}


def test_graphml_written_by_networkx(tmp_path):
    graph = load("alarm")
    graph.add_edge("<é & '>", "CVP", weight=2.0)
    nx.write_graphml(graph, tmp_path / "alarm.graphml.gz")
    assert set(load(tmp_path / "alarm.graphml.gz").edges) == set(graph.edges)


@pytest.mark.parametrize(
    ("ends", "arc"),
    [
        ('<data key="s">tail</data><data key="t">arrow</data>', ("a", "b")),
        ('<data key="s">ARROW</data><data key="t">TAIL</data>', ("b", "a")),
        ('<data key="s">arrow</data><data key="t">arrow</data>', None),
        ('<data key="s">circle</data><data key="t">arrow</data>', None),
        ('<data key="g"><Arrows source="none" target="standard"/></data>', ("a", "b")),
        ('<data key="g"><Arrows source="standard" target="standard"/></data>', None),
    ],
)
def test_a_graphml_edge_points_as_its_ends_say(read, ends, arc):
    text = f"""<graphml><key id="s" attr.name="sourceEndpoint"/>
        <key id="t" attr.name="targetEndpoint"/><graph edgedefault="directed">
        <node id="a"/><node id="b"/><edge source="a" target="b">{ends}</edge></graph></graphml>"""
    if arc:
        assert read(text)[1] == {arc}
    else:
        with pytest.raises(NetworkError, match="both ends: a -- b"):
            read(text)


def test_gml_with_text_for_ids(read):
    text = 'graph[directed 1 node[id "A"] node[id "é"] edge[source "A" target "é"]]'
    assert read(text)[1] == {("A", "é")}


def test_dagitty_has_no_keywords(read):
    assert read('dag{ node->"blood pressure"<-graph }')[0] == {"node", "blood pressure", "graph"}


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml])
def test_weights_written_by_networkx_come_back(tmp_path, write):
    write(graph := load("ecoli70"), tmp_path / "file")
    assert set(load(tmp_path / "file").edges(data="weight")) == set(graph.edges(data="weight"))
