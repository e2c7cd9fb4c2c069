import networkx as nx
import numpy as np
import pytest

from bench.algorithms import PairwiseLiNGAM, S2LiNGAM
from bench.networks import load, simulate


@pytest.mark.parametrize(
    ("network", "measure", "n"),
    [("alarm", "pairwise", 20_000), ("barley", "pairwise", 20_000), ("child", "kernel", 5_000)],
)
def test_true_skeleton_and_many_rows_give_the_graph(network, measure, n):
    X, truth, _ = simulate(load(network), n, seed=7)
    model = S2LiNGAM(measure=measure).fit(X, skeleton=truth + truth.T != 0)
    np.testing.assert_array_equal(model.adjacency_matrix_ != 0, truth != 0)
    np.testing.assert_allclose(model.adjacency_matrix_, truth, atol=0.06)


@pytest.mark.parametrize("search", ["blanket", "pc"])
def test_the_skeleton_separates_spouses_and_distant_relatives(search):
    X, truth, _ = simulate(load("asia"), 20_000, seed=8)
    skeleton = S2LiNGAM(search=search, alpha=0.001).fit(X).skeleton_
    np.testing.assert_array_equal(skeleton, truth + truth.T != 0)


@pytest.mark.parametrize("search", ["blanket", "pc"])
def test_a_hub_with_hundreds_of_neighbours_is_searched_to_the_end(search):
    star = nx.DiGraph(("hub", f"leaf{index}") for index in range(200))
    X, truth, _ = simulate(star, 3000, seed=9)
    assert S2LiNGAM(search=search).fit(X).skeleton_[truth != 0].mean() > 0.95


def test_without_its_skeleton_it_is_pairwise():
    X = simulate(load("alarm"), 100, seed=10).X
    bare = S2LiNGAM(ordering="global", mask=False).fit(X)
    np.testing.assert_array_equal(bare.adjacency_matrix_, PairwiseLiNGAM().fit(X).adjacency_matrix_)
