"""Tetrad's text format, which causal-learn writes too."""

import re

from ..errors import NetworkError, excerpt
from ..limits import check_size
from ..structure import Arc, Structure, dag
from .names import check_last_name

_NODES = re.compile(r"graph nodes:", re.IGNORECASE)
_EDGES = re.compile(r"graph edges:[ \t]*+\n", re.IGNORECASE)
_EDGE = re.compile(r"(?:(\d{1,9})\.\s++)?(\S++)\s++([-<o]-[->o])\s++(\S++)(\s.*)?")
# Scores and the like follow the edges.
_NEXT_SECTION = re.compile(r"(?:graph [a-z ]++|[a-z ]{,30}triples[^:]*+):", re.IGNORECASE)


def read_tetrad(text: str) -> Structure:
    """The sections `Graph Nodes:` and `Graph Edges:`."""
    start, head = _NODES.search(text), _EDGES.search(text)
    if not (start and head):
        raise NetworkError("The file is damaged or cut off: it has no line 'Graph Edges:'.")
    nodes = [
        name[1:-1] if name[0] + name[-1] == "()" else name  # brackets mark a latent node
        for name in re.findall(r"[^\s;,]+", text[start.end() : head.start()])
    ]
    arcs: list[Arc] = []
    undirected: list[Arc] = []
    lines = filter(None, map(str.strip, text[head.end() :].split("\n")))
    last = ""
    for count, line in enumerate(lines, 1):
        if _NEXT_SECTION.fullmatch(line):
            break
        if not (edge := _EDGE.fullmatch(line)):
            raise NetworkError(f"The file is damaged or cut off: {excerpt(line)} is not an edge.")
        number, first, mark, last, _ = edge.groups()
        if number and int(number) != count:
            raise NetworkError(f"An edge is lost or misnumbered: edge {count} is {excerpt(line)}.")
        pair = (last, first) if mark == "<--" else (first, last)
        (arcs if mark in ("-->", "<--") else undirected).append(pair)
        check_size(len(nodes), count)
    check_last_name(text, last, nodes)
    return dag(nodes, arcs, undirected)
