"""Equivalence classes against enumeration: the DAGs with one skeleton and the same colliders."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from bench.analysis import score_graph
from bench.analysis.equivalence import class_of_dag, class_of_pdag

from .synthetic import matrix

PAIRS = list(combinations(range(4), 2))


def is_acyclic(arcs):
    return not np.linalg.matrix_power(arcs.astype(int), len(arcs)).any()


def pattern(arcs):
    skeleton, directed = arcs | arcs.T, arcs & ~arcs.T
    colliders = [
        (a, child, b)
        for child, row in enumerate(directed)
        for a, b in combinations(np.flatnonzero(row), 2)
        if not skeleton[a, b]
    ]
    return skeleton.tobytes(), tuple(colliders)


@cache
def graphs():
    """Every partly directed graph on four nodes."""
    marks = [[[], [(a, b)], [(b, a)], [(a, b), (b, a)]] for a, b in PAIRS]
    return [matrix(4, *(arc for pair in row for arc in pair)) != 0 for row in product(*marks)]


@cache
def classes():
    members = defaultdict(list)
    for dag in filter(is_acyclic, graphs()):
        members[pattern(dag)].append(dag)
    return dict(members)


def cpdag(dag):
    return np.any(classes()[pattern(dag)], axis=0)


def test_every_graph_on_four_nodes():
    assert (sum(map(len, classes().values())), len(classes())) == (543, 185)  # the known counts
    for graph in graphs():
        extensions = [dag for dag in classes().get(pattern(graph), []) if (dag <= graph).all()]
        expected = cpdag(extensions[0]) if extensions else None
        assert np.array_equal(class_of_pdag(graph), expected)
        assert np.array_equal(class_of_dag(graph), expected if is_acyclic(graph) else None)


def test_larger_dags_against_every_way_to_direct_their_skeleton():
    rng = np.random.default_rng(0)
    for _ in range(10):
        order = rng.permutation(7)
        dag = matrix(7, *order[np.sort(rng.permutation(list(combinations(range(7), 2)))[:8])]) != 0
        ways = product(*([(a, b), (b, a)] for a, b in np.argwhere(dag)))
        others = [matrix(7, *arcs) != 0 for arcs in ways]
        members = [g for g in others if is_acyclic(g) and pattern(g) == pattern(dag)]
        assert np.array_equal(class_of_dag(dag), np.any(members, axis=0))


def test_scores_compare_the_classes_pair_by_pair():
    dags = [dag for members in classes().values() for dag in members if dag.any()]
    for first, second in np.random.default_rng(0).choice(len(dags), (150, 2)):
        truth, estimate = dags[first], dags[second]
        true, found = (
            [(g[pair], g.T[pair]) for pair in PAIRS] for g in map(cpdag, (truth, estimate))
        )
        shd = sum(a != b for a, b in zip(true, found, strict=True))
        same = sum(a == b and any(a) for a, b in zip(true, found, strict=True))
        f1 = 2 * same / (truth.sum() + estimate.sum())
        for graph, partly in (estimate, False), (cpdag(estimate), True):
            scores = score_graph(truth, graph, partly_directed=partly)
            assert (scores["cpdag_shd"], scores["cpdag_f1"]) == (shd, pytest.approx(f1))


def test_only_a_class_gets_an_adjustment_distance():
    truth = matrix(4, (0, 1), (1, 2))
    valid = {cpdag(members[0]).tobytes() for members in classes().values()}
    for graph in graphs()[::3]:
        if (graph & graph.T).any():
            aid = score_graph(truth, graph, partly_directed=True)["aid"]
            assert np.isnan(aid) != (graph.tobytes() in valid)


def test_a_cyclic_estimate_is_compared_as_it_stands_and_a_cyclic_truth_has_no_class():
    chain, cycle = matrix(3, (0, 1), (1, 2)), matrix(3, (0, 1), (1, 2), (2, 0))
    assert score_graph(chain, cycle)["cpdag_shd"] == 3
    scores = score_graph(cycle, chain)
    assert np.isnan([scores["cpdag_shd"], scores["cpdag_f1"]]).all() and scores["f1"] == 0.8
