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
    model = getattr(algorithms, name)(knowledge=Knowledge(required, forbidden, tiers))
    found = model.fit(pd.DataFrame(X, columns=names)).to_networkx()
    assert nx.is_directed_acyclic_graph(found)
    assert sorted(model.causal_order_) == list(range(20))
    assert set(required) <= set(found.edges)
    assert not set(forbidden) & set(found.edges)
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
        (Knowledge(forbidden=[("Rian", "wet")]), "Did you mean 'rain'"),
    ],
)
def test_contradictions_and_unknown_names_are_refused(knowledge, message):
    with pytest.raises(DataError, match=message):
        knowledge.constraints(["rain", "wet", "mud"])
