"""Markov equivalence classes as CPDAGs. [i, j] is j → i; an undirected edge is set both ways."""

import numpy as np
from numpy.typing import NDArray

Arcs = NDArray[np.bool_]


def class_of_dag(arcs: Arcs) -> Arcs | None:
    """The CPDAG of a directed graph (Chickering 1995), or None if it has a cycle."""
    size = len(arcs)
    places = np.flatnonzero(arcs)
    edges = [divmod(place, size) for place in places.tolist()]
    parents, compelled = [0] * size, [0] * size  # sets of nodes, as bits
    children: list[list[int]] = [[] for _ in range(size)]
    for child, parent in edges:
        parents[child] |= 1 << parent
        children[parent].append(child)
    waiting = parents.copy()
    order = [node for node in range(size) if not parents[node]]
    for last in order:
        for node in children[last]:
            waiting[node] ^= 1 << last
            if not waiting[node]:  # `last` is its latest parent in the causal order
                order.append(node)
                others = parents[node] ^ (1 << last)
                forced = others & ~parents[last] or compelled[last] & ~others
                compelled[node] = parents[node] if forced else compelled[last]
    if len(order) < size:
        return None
    cpdag = arcs.copy()
    cpdag.put([j * size + i for i, j in edges if not compelled[i] >> j & 1], True)
    return cpdag


def class_of_pdag(arcs: Arcs) -> Arcs | None:
    """The CPDAG of a partly directed graph's extension (Dor and Tarsi 1992), if it has one."""
    adjacent: list[set[int]] = [set() for _ in arcs]
    children: list[set[int]] = [set() for _ in arcs]
    for child, parent in np.argwhere(arcs).tolist():
        adjacent[child].add(parent)
        adjacent[parent].add(child)
        children[parent].add(child)
    dag = np.zeros_like(arcs)
    left, candidates = len(arcs), set(range(len(arcs)))
    while candidates:
        sink = candidates.pop()
        around = adjacent[sink]
        # It has no child but by an undirected edge, and directing those makes no new collider.
        if all(
            sink in children[other] and around - adjacent[other] == {other}
            for other in children[sink]
        ):
            for other in around:
                dag[sink, other] = True
                adjacent[other].remove(sink)
                children[other].discard(sink)
            candidates |= around
            left -= 1
    return None if left else class_of_dag(dag)
