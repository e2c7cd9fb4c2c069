import networkx as nx
import numpy as np
import pandas as pd
import pytest

from bench import algorithms
from bench.algorithms import DataError, Knowledge
from bench.networks import load, simulate


@pytest.mark.parametrize(
    "name", ["S2LiNGAM", "PairwiseLiNGAM", "ETPIA", "AnnealedLiNGAM", "DirectLiNGAM", "GPL"]
)
@pytest.mark.parametrize("seed", range(6))
def test_knowledge_holds_even_against_the_data(name, seed):
    graph, random = load("child"), np.random.default_rng(seed)
    X, _, names = simulate(graph, 15 if seed % 2 else 200, seed=seed)
    order = random.permutation(names).tolist()
    required = [(order[i], order[i + 5]) for i in random.choice(15, 4, replace=False)]
    forbidden = [edge for edge in list(graph.edges)[::2] if edge not in required]
    tiers = [order[:4], order[8:12], order[16:]]
    exogenous, sinks = order[1:5], order[15:17]
    knowledge = Knowledge(required, forbidden, tiers, exogenous, sinks, unlinked_tiers=[1])
    model = getattr(algorithms, name)(knowledge=knowledge)
    found = model.fit(pd.DataFrame(X, columns=names)).to_networkx()
    assert nx.is_directed_acyclic_graph(found)
    assert sorted(model.causal_order_) == list(range(20))
    assert set(required) <= set(found.edges)
    assert not set(forbidden) & set(found.edges)
    assert not found.in_edges(exogenous)
    assert not found.out_edges(sinks)
    assert not found.subgraph(tiers[1]).edges
    for later, earlier in [(2, 1), (2, 0), (1, 0)]:
        assert not any(nx.descendants(found, node) & set(tiers[earlier]) for node in tiers[later])


@pytest.mark.parametrize(
    ("knowledge", "message"),
    [
        (Knowledge([("rain", "wet")], [("rain", "wet")]), "'rain' → 'wet' is also forbidden"),
        (Knowledge([("wet", "wet")]), "to itself"),
        (Knowledge([("wet", "rain"), ("rain", "wet")]), "cycle among 'rain', 'wet'"),
        (Knowledge([("wet", "rain")], tiers=[["rain"], ["wet"]]), "later tier"),
        (Knowledge([("wet", "mud"), ("mud", "rain")], tiers=[["rain"], ["wet"]]), "cycle"),
        (Knowledge(tiers=[["rain"], ["rain"]]), "'rain' is in two tiers"),
        (Knowledge(tiers=["rain"]), "list of names"),
        (Knowledge(tiers=[["*"], ["*"]]), "in two tiers"),
        (Knowledge(tiers=[["r*"], ["*n"]]), "'rain' is in two tiers"),
        (Knowledge([("rain", "wet")], exogenous=["wet"]), "ends at an exogenous"),
        (Knowledge([("rain", "wet")], sinks=["r*"]), "starts at a sink"),
        (Knowledge([("rain", "wet")], tiers=[["*"]], unlinked_tiers=[0]), "no edges inside"),
        (Knowledge(tiers=[["*"]], unlinked_tiers=[1]), "not a tier's position"),
        (Knowledge(sinks="rain"), "list of names"),
        (Knowledge(sinks=[["rain"]]), "one column's name"),
        (Knowledge(sinks=["snow*"]), "matches no column"),
        (Knowledge(forbidden=[("Rian", "wet")]), "Did you mean 'rain'"),
        (Knowledge(forbidden=[("snow", "wet")]), "The columns are .*'rain'"),
    ],
)
def test_contradictions_and_unknown_names_are_refused(knowledge, message):
    with pytest.raises(DataError, match=message):
        knowledge.constraints(["rain", "wet", "mud"])


def pairs(matrix, names):
    return {(names[source], names[target]) for target, source in np.argwhere(matrix)}


def test_only_a_star_is_wild_and_a_columns_own_name_comes_first():
    names = ["a*b", "axb", "dose [mg]?", "dose mx", "y"]
    known = Knowledge(required=[("a*b", "y"), ("* [mg]?", "y"), ("dose*", "dose mx")])
    assert pairs(known.constraints(names).required, names) == {
        ("a*b", "y"),
        ("dose [mg]?", "y"),
        ("dose [mg]?", "dose mx"),
    }


def test_a_lone_star_is_the_tier_of_all_the_others():
    allowed = Knowledge(tiers=[["a"], ["*"], ["d"]], unlinked_tiers=[1]).constraints("abcd").allowed
    assert pairs(allowed, "abcd") == set(map(tuple, ["ab", "ac", "ad", "bd", "cd"]))


@pytest.mark.parametrize("seed", range(20))
def test_some_order_admits_each_graph_that_the_knowledge_admits_and_no_other(seed):
    random = np.random.default_rng(seed)
    tier = random.integers(3, size=4)  # 2 is no tier
    exogenous, sinks = random.random((2, 4)) < 0.3
    rules = Knowledge(
        tiers=[np.flatnonzero(tier == 0), np.flatnonzero(tier == 1)],
        exogenous=np.flatnonzero(exogenous),
        sinks=np.flatnonzero(sinks),
    ).constraints(range(4))
    for _ in range(50):
        rank = random.permutation(4)
        edges = (rank[:, None] > rank) & (random.random((4, 4)) < 0.4)
        reaches = np.linalg.matrix_power(edges | np.eye(4, dtype=bool), 3)
        obeys = not (
            edges[exogenous].any()
            or edges[:, sinks].any()
            or reaches[tier == 0][:, tier == 1].any()
        )
        ordered = nx.is_directed_acyclic_graph(nx.DiGraph(edges | rules.precedes))
        assert obeys == (ordered and not (edges & ~rules.allowed).any())
