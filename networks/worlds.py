"""What makes data more than one acyclic, additive graph over independent rows.

Each function is named by its field of `DataModel`, and changes a `Draft`.
"""

from math import copysign, pi, sqrt

import networkx as nx
import numpy as np
from numpy.random import Generator

from .draft import MEMORIES, Arc, Draft, draw_lags, signed_uniform, standardised

_LARGEST_LOOP = 4  # nodes
# The most of a change that returns after one lap. It bounds the sum of the paths' sizes, so a loop
# is stable whatever its signs and lags, and whichever of its nodes an intervention sets.
LOOP_GAIN = 0.6


def feedback(draft: Draft, per_node: float, rng: Generator) -> None:
    """Add arcs from effects back to their causes. No two loops share a node."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(draft.arcs)))
    graph.add_edges_from((arc.source, node) for node, arcs in enumerate(draft.arcs) for arc in arcs)
    ends = sorted(
        (first, last)
        for first in graph
        for last in nx.single_source_shortest_path_length(graph, first, _LARGEST_LOOP - 1)
        if last != first
    )
    wanted, taken = max(1, round(per_node * len(graph))), set[int]()
    for first, last in rng.permutation(ends).tolist():
        if taken & {first, last}:
            continue
        loop = sorted({first, last} | (nx.descendants(graph, first) & nx.ancestors(graph, last)))
        if len(loop) > _LARGEST_LOOP or taken.intersection(loop):
            continue
        gains = {first: 1.0}
        for node in loop[1:]:
            gains[node] = sum(abs(a.weight) * gains.get(a.source, 0) for a in draft.arcs[node])
        weight = signed_uniform(draft.model.weight_sizes, 1, rng).item()
        size = min(abs(weight), LOOP_GAIN / gains[last])
        draft.arcs[first].append(Arc(last, copysign(size, weight)))
        graph.add_edge(last, first)
        taken.update(loop)
        if not (wanted := wanted - 1):
            break
    blocks = nx.condensation(graph)
    members = {block: sorted(blocks.nodes[block]["members"]) for block in blocks}
    order = nx.lexicographical_topological_sort(blocks, key=lambda block: members[block][0])
    draft.blocks = [members[block] for block in order]


def lagged(draft: Draft, chance: float, rng: Generator) -> None:
    p = len(draft.arcs)
    draft.memories = rng.uniform(*MEMORIES, p) * (rng.random(p) < 0.75)
    arcs = [arc for family in draft.arcs for arc in family]
    for arc, lag in zip(arcs, draw_lags(chance, len(arcs), rng).tolist(), strict=True):
        arc.lag = lag


def factors(draft: Draft, count: int, rng: Generator) -> None:
    p = len(draft.rows)
    for _ in range(count):
        reach = min(p, max(3, round(rng.uniform(0.25, 0.5) * p)))
        draft.add_hidden_cause(rng.choice(p, reach, replace=False), rng)


def season(draft: Draft, period: float, rng: Generator) -> None:
    angles, p = 2 * pi * draft.timeline.times / period, len(draft.rows)
    sizes = rng.uniform(0, 2, p) * draft.scales
    for overtone in (1, 2):  # so that a season is no pure wave
        phases = rng.uniform(0, 2 * pi, (p, 1))
        draft.rows += sizes[:, None] / overtone * np.sin(overtone * angles + phases)


def units(draft: Draft, count: int, rng: Generator) -> None:
    levels = draft.scales[:, None] * rng.standard_normal((len(draft.rows), count))
    draft.rows += levels[:, draft.timeline.groups]


def interventions(draft: Draft, count: int, rng: Generator) -> None:
    """The first run is left alone. Each other has a target, and all nodes get a turn."""
    draft.targets = np.resize(rng.permutation(len(draft.rows)), count).tolist()
    values = draft.draw_noise(1, rng)[0]
    shifts = signed_uniform((1, 3), count, rng)
    for node, run, shift in zip(draft.targets, draft.timeline.runs[1:], shifts, strict=True):
        draft.held.setdefault(node, []).append((run, draft.scales[node] * (shift + values[run])))


def interactions(draft: Draft, chance: float, rng: Generator) -> None:
    if len(draft.causes) > 1 and rng.random() < chance:
        first, second = (draft.causes[k] for k in rng.choice(len(draft.causes), 2, replace=False))
        # Bounded, or products of products would leave a few rows with all the variance.
        product = np.tanh(standardised(first) / 2) * np.tanh(standardised(second) / 2)
        size = signed_uniform(draft.model.weight_sizes, 1, rng) * sqrt(first.std() * second.std())
        draft.rows[draft.node] += size * standardised(product)


def counts(draft: Draft, chance: float, rng: Generator) -> None:
    if rng.random() < chance and draft.continuous[draft.node]:
        # The limit keeps one far value from a count that dwarfs all others.
        rates = 2 ** np.minimum(standardised(draft.rows[draft.node]), 4)
        draft.make_discrete(rng.poisson(rng.uniform(1, 8) * rates))
