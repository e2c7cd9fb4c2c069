from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from bench.networks import Graph, simulate
from bench.report.drawing import Edge, draw, draw_difference, draw_graph, labelled
from bench.report.figures.graph import save_drawing

from ..analysis.synthetic import matrix


def assert_clear(drawing):
    """No box overlaps another, and edges touch boxes only at their two ends."""
    boxes = np.array(drawing.layout.boxes)
    for a, b in combinations(boxes, 2):
        assert (abs(a[:2] - b[:2]) > (a[2:] + b[2:]) / 2).any()
    assert (boxes[:, :2] > boxes[:, 2:] / 2).all()
    assert (boxes[:, :2] + boxes[:, 2:] / 2 < (drawing.width, drawing.height)).all()
    t = np.linspace(0, 1, 9)[:, None, None]
    for index, edge in enumerate(drawing.edges):
        c = np.array(drawing.curve(index))
        points = (1 - t) ** 3 * c[:-1:3] + t**3 * c[3::3]
        points += 3 * t * (1 - t) * ((1 - t) * c[1::3] + t * c[2::3])
        offsets = abs(points.reshape(-1, 1, 2) - boxes[:, :2]) - boxes[:, 2:] / 2
        touched = (offsets < 0.5).all(axis=2).any(axis=0)
        assert set(np.flatnonzero(touched)) == {edge.source, edge.target}


@pytest.mark.parametrize("network", ["barley", "hepar2", "er-70-12"])
def test_edges_point_right_and_run_behind_no_box(network):
    _, weights, names = simulate(network, 5)
    drawing = draw_graph(
        Graph.from_matrix(weights), [name * (1 + k % 5) for k, name in enumerate(names)]
    )
    assert [[edge.target, edge.source] for edge in drawing.edges] == np.argwhere(weights).tolist()
    assert all(route == sorted(route) for route in drawing.layout.routes)
    assert_clear(drawing)


@pytest.mark.parametrize("seed", range(5))
def test_cycles_parallel_edges_and_tags_stay_apart(seed):
    rng = np.random.default_rng(seed)
    ends = [rng.choice(8, 2, replace=False).tolist() for _ in range(20)]
    edges = [Edge(*pair, tag="lag 1" * (k % 2)) for k, pair in enumerate(ends)]
    drawing = draw(labelled("abcdefgh"), edges)
    assert_clear(drawing)
    assert len({route[-1] for route in drawing.layout.routes}) == 20
    for (_, a), (_, b) in combinations(drawing.tags(), 2):
        assert abs(a.x - b.x) > a.width or abs(a.y - b.y) > a.height


def test_a_very_dense_graph_keeps_its_drawing_small_and_says_so():
    drawing = draw_graph(Graph.from_matrix(np.tri(80, k=-1)), list(map(str, range(80))))
    assert {len(route) for route in drawing.layout.routes} == {2}
    assert not drawing.layout.avoids_boxes


def test_labels_differ_and_show_where_their_names_do():
    names = [f"{'How often ' * 6}{word}{' in the last year' * 4}" for word in ("tea", "coffee")]
    names += [f"{'x' * 50}{a}{'y' * 50}{b}{'z' * 50}" for a in "ab" for b in "ab"]
    names += ["a b", "a  b", "a b #7", "é", "e\u0301"]
    labels = ["".join(node.lines) for node in labelled(names)]
    assert len(set(labels)) == len(names)
    assert "tea" in labels[0] and "coffee" in labels[1]
    assert max(map(len, labels)) < 50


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


@pytest.mark.parametrize("edges", [[], [(0, 1), (1, 2), (2, 0)]])
def test_names_stay_text_in_every_format(tmp_path, edges):
    drawing = draw_graph(
        Graph.from_matrix(matrix(3, *edges)), ["<b>&$x^$", "温度\x00", "long" * 20]
    )
    save_drawing(drawing, [tmp_path / "graph.png", tmp_path / "graph.pdf"])
    lines = [line.text for line in ElementTree.fromstring(drawing.svg()).findall(".//{*}tspan")]
    assert lines[:3] == ["<b>&$x^$", "温度", "long" * 5 + "…"]
    with Image.open(tmp_path / "graph.png") as image:
        darkest, lightest = image.convert("L").getextrema()
    assert darkest < 30 and lightest == 255
    assert (tmp_path / "graph.pdf").read_bytes().startswith(b"%PDF")


def test_a_picture_says_when_its_font_lacks_letters(tmp_path):
    warned = []
    for names in (["Größe", "Вес"], ["Größe", "\U00013000"]):  # an Egyptian hieroglyph
        drawing = draw_graph(Graph.from_matrix(matrix(2, (0, 1))), names)
        lacking = save_drawing(drawing, [tmp_path / "graph.png"])
        with Image.open(tmp_path / "graph.png") as image:
            red, _, blue = np.moveaxis(np.array(image.convert("RGB"), int), 2, 0)
        warned.append((lacking, bool((red - blue > 100).any())))
    assert warned == [([], False), (["\U00013000"], True)]
