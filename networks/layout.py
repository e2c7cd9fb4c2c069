"""A graph numbered in a way that depends on its names and arcs alone, not on their order."""

from functools import lru_cache
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .loading import Source, load


class Layout(NamedTuple):
    """Nodes in a causal order, and arcs sorted by target, then source."""

    names: tuple[str, ...]
    sources: NDArray[np.intp]
    targets: NDArray[np.intp]


def layout_of(source: Source, seed: int) -> Layout:
    """The layout of anything that `load` takes."""
    graph = source if type(source) is nx.DiGraph else load(source, seed)
    return _layout(tuple((node, *children) for node, children in graph.adjacency()))


# Keyed by content, because a sweep asks many times and a graph may be edited in between.
@lru_cache(maxsize=32)
def _layout(adjacency: tuple[tuple[Any, ...], ...]) -> Layout:
    graph = load(nx.DiGraph({node: children for node, *children in adjacency}))
    names = tuple(nx.lexicographical_topological_sort(graph))
    number = {name: index for index, name in enumerate(names)}
    arcs = sorted((number[target], number[source]) for source, target in graph.edges)
    targets, sources = np.array(arcs, dtype=np.intp).reshape(-1, 2).T
    return Layout(names, sources, targets)
