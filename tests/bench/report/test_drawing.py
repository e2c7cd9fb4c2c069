from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from bench.networks import load, simulate
from bench.report.drawing import draw_difference, draw_graph
from bench.report.layout import NODE_HEIGHT

from ..analysis.synthetic import matrix


@pytest.mark.parametrize("network", ["barley", "win95pts", "andes"])
def test_edges_point_right_and_boxes_do_not_overlap(network):
    sample = simulate(load(network), 5)
    drawing = draw_graph(sample.adjacency_matrix, sample.names)
    layout = drawing.layout
    assert len(drawing.edges) == load(network).number_of_edges()
    for edge, route in zip(drawing.edges, layout.routes, strict=True):
        assert route == sorted(route)
        assert [route[0][1], route[-1][1]] == [layout.centres[end][1] for end in edge[:2]]
    for (a, a_width), (b, b_width) in combinations(
        zip(layout.centres, drawing.widths, strict=True), 2
    ):
        assert abs(a[0] - b[0]) > (a_width + b_width) / 2 or abs(a[1] - b[1]) > NODE_HEIGHT
    assert all(0 < x < layout.width and 0 < y < layout.height for x, y in layout.centres)


def test_a_dense_graph_keeps_its_drawing_small():
    drawing = draw_graph(np.tri(80, k=-1), list(map(str, range(80))))
    assert {len(route) for route in drawing.layout.routes} == {2}


def test_differences_are_marked():
    truth = matrix(5, (0, 1), (1, 2), (2, 3), (3, 4))
    estimate = matrix(5, (0, 1), (2, 1), (3, 4), (4, 3), (4, 0))
    drawing = draw_difference(truth, estimate, "abcde", partly_directed=True)
    assert {edge.kind: (edge.source, edge.target, edge.directed) for edge in drawing.edges} == {
        "right": (0, 1, True),
        "reversed": (2, 1, True),
        "missing": (2, 3, True),
        "undirected": (3, 4, False),
        "extra": (4, 0, True),
    }


def test_confidence_and_doubt_show():
    graph = matrix(3, (0, 1), (1, 2))
    sure, unsure = draw_graph(graph, "abc", confidence=graph * [2, 1, 0], undecided=[(2, 1)]).edges
    assert sure.width > unsure.width
    assert (sure.kind, unsure.kind) == ("edge", "direction uncertain")


@pytest.mark.parametrize("edges", [[], [(0, 1), (1, 2), (2, 0)]])
def test_names_stay_text_in_every_format(tmp_path, edges):
    drawing = draw_graph(matrix(3, *edges), ["<b>&$x^$", "温度\x00", "long" * 20])
    for suffix in ("svg", "png", "pdf"):
        drawing.save(tmp_path / f"graph.{suffix}")
    labels = [text.text for text in ElementTree.parse(tmp_path / "graph.svg").findall(".//{*}text")]
    assert labels == ["<b>&$x^$", "温度 ", "long" * 4 + "…" + ("long" * 4)[1:]]
    with Image.open(tmp_path / "graph.png") as image:
        darkest, lightest = image.convert("L").getextrema()
    assert darkest < 30 and lightest == 255
    assert (tmp_path / "graph.pdf").read_bytes().startswith(b"%PDF")
