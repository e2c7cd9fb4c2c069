"""Layered layout from left to right (Sugiyama, Tagawa and Toda 1981)."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import accumulate, pairwise
from typing import NamedTuple

Point = tuple[float, float]
Pair = tuple[int, int]

NODE_HEIGHT = 20
_NODE_ROOM, _LANE_ROOM, _COLUMN_GAP, _MARGIN = 28, 9, 44, 8
_SWEEPS = 6
_MOST_LANES = 20_000  # beyond this, long edges go straight instead of around nodes
_LONE_NODES_PER_COLUMN = 12


class Layout(NamedTuple):
    """Node centres, and for each edge the points that it passes level. y grows downwards."""

    centres: list[Point]
    routes: list[list[Point]]
    width: float
    height: float


def lay_out(widths: Sequence[float], edges: Sequence[Pair]) -> Layout:
    """Place nodes of these widths so that edges point right, unless they close a cycle."""
    size = len(widths)
    column = _columns(size, edges)
    chains = [sorted(edge, key=column.__getitem__) for edge in edges]
    if sum(column[last] - column[first] - 1 for first, last in chains) <= _MOST_LANES:
        for chain in chains:  # a long edge reserves a lane in each column that it crosses
            crossed = range(column[chain[0]] + 1, column[chain[1]])
            chain[1:1] = range(len(column), len(column) + len(crossed))
            column.extend(crossed)

    column_widths = [0.0] * (max(column, default=0) + 1)
    for node, width in enumerate(widths):
        column_widths[column[node]] = max(column_widths[column[node]], width)
    lefts = list(
        accumulate((width + _COLUMN_GAP for width in column_widths), initial=_MARGIN + 0.0)
    )
    x = [lefts[index] + column_widths[index] / 2 for index in column]
    y = _heights(column, chains, size)
    stretch = min(2, max(1, lefts[-1] / (3 * max(y, default=0) + 1)))  # opens up a flat graph
    y = [height * stretch + NODE_HEIGHT / 2 + _MARGIN for height in y]

    def side(item: int, sign: int) -> Point:
        width = widths[item] if item < size else column_widths[column[item]]
        return x[item] + sign * width / 2, y[item]

    routes = []
    for (source, _), chain in zip(edges, chains, strict=True):
        route = [point for a, b in pairwise(chain) for point in (side(a, 1), side(b, -1))]
        routes.append(route if chain[0] == source else route[::-1])
    height = max(y, default=0) + NODE_HEIGHT / 2 + _MARGIN
    centres = list(zip(x[:size], y[:size], strict=True))
    return Layout(centres, routes, lefts[-1] - _COLUMN_GAP + _MARGIN, height)


def _columns(size: int, edges: Sequence[Pair]) -> list[int]:
    """Longest-path layers; a cycle is entered at the node with the fewest unplaced parents."""
    children: list[list[int]] = [[] for _ in range(size)]
    neighbours: list[list[int]] = [[] for _ in range(size)]
    waiting = [0] * size
    for source, target in edges:
        children[source].append(target)
        neighbours[source].append(target)
        neighbours[target].append(source)
        waiting[target] += 1
    queue = [(count, node) for node, count in enumerate(waiting)]
    heapify(queue)
    column: dict[int, int] = {}
    while queue:
        _, node = heappop(queue)
        if node not in column:
            column[node] = 1 + max(
                (column.get(other, -1) for other in neighbours[node]), default=-1
            )
            for child in children[node]:
                waiting[child] -= 1
                heappush(queue, (waiting[child], child))
    for node in reversed(column):  # move a node right where that shortens more edges than not
        later = [column[other] for other in neighbours[node] if column[other] > column[node]]
        if 2 * len(later) > len(neighbours[node]):
            column[node] = min(later) - 1
    lone = [node for node in range(size) if not neighbours[node]]
    spread = max(max(column.values(), default=0) + 1, len(lone) // _LONE_NODES_PER_COLUMN)
    column.update({node: index % spread for index, node in enumerate(lone)})
    return [column[node] for node in range(size)]


def _heights(column: list[int], chains: list[list[int]], size: int) -> list[float]:
    """Sweep to and fro, moving each node or lane towards the mean height of its neighbours."""
    before: list[list[int]] = [[] for _ in column]
    after: list[list[int]] = [[] for _ in column]
    for chain in chains:
        for left, right in pairwise(chain):
            after[left].append(right)
            before[right].append(left)
    around = [left + right for left, right in zip(before, after, strict=True)]
    layers: list[list[int]] = [[] for _ in range(max(column, default=0) + 1)]
    for item, index in enumerate(column):
        layers[index].append(item)
    y = [0.0] * len(column)
    for pulls, step in [(before, 1), (after, -1)] * _SWEEPS + [(around, 1), (around, -1)] * 2:
        for layer in layers[::step]:
            wish = {
                i: sum(y[j] for j in pulls[i]) / len(pulls[i]) if pulls[i] else y[i] for i in layer
            }
            layer.sort(key=wish.__getitem__)
            rooms = [_NODE_ROOM if item < size else _LANE_ROOM for item in layer]
            for item, height in zip(layer, _apart([wish[i] for i in layer], rooms), strict=True):
                y[item] = height
    top = min(y, default=0)
    return [height - top for height in y]


def _apart(wishes: list[float], rooms: list[int]) -> list[float]:
    """The heights nearest to the wishes at which nothing overlaps (pool adjacent violators)."""
    offsets = [end - room / 2 for end, room in zip(accumulate(rooms), rooms, strict=True)]
    pools: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, count = wish - offset, 1
        while pools and pools[-1][0] * count > total * pools[-1][1]:
            earlier = pools.pop()
            total, count = total + earlier[0], count + earlier[1]
        pools.append((total, count))
    shifts = [total / count for total, count in pools for _ in range(count)]
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
