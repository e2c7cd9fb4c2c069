"""What a user does with a result: look at an edge, add knowledge, rank pairs, score lags."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from bench.algorithms import AnnealedLiNGAM, Knowledge
from bench.discover import discover, read_knowledge

CHAIN = Path(__file__).with_name("inputs") / "lagged_chain.csv"
HUB = 'no: "#1"'


@pytest.fixture(scope="module")
def star():
    """With Gaussian noise, no direction can be told."""
    X = np.random.default_rng(1).normal(size=(500, 6))
    X[:, 1:4] += X[:, :1]
    X[:, 5] += X[:, 4]
    return pd.DataFrame(X, columns=[HUB, "=a", "b", "c", "x", "y"])


def test_the_knowledge_file_need_only_be_edited_and_is_then_left_alone(star, tmp_path):
    known = Knowledge(forbidden=[("b", "y")], tiers=[["b", "c"], ["x*"]], unlinked_tiers=[0])
    found, file = discover(star, tmp_path, knowledge=known, jobs=1), tmp_path / "knowledge.yaml"
    assert (found.questions[0].column, len(found.questions[0].others)) == (HUB, 3)
    assert {found.questions[1].column, *found.questions[1].others} == {"x", "y"}
    assert vars(read_knowledge(file)) == {key: list(value) for key, value in vars(known).items()}

    edited = file.read_text("utf-8").replace("#  - ", "  - ", 1).replace('#  - ["y"', '  - ["y"')
    file.write_text(edited, "utf-8")
    again = discover(star, tmp_path, knowledge=file, jobs=1)
    assert set(again.edges.source) == {HUB, "y"}
    assert again.edges.direction_confidence.min() == 1
    assert again.questions == []
    assert file.read_text("utf-8") == edited


def test_every_confidence_but_zero_is_written(star, tmp_path):
    found = discover(star, tmp_path, knowledge=Knowledge(sinks=["c"]), jobs=1)
    table = pd.read_csv(tmp_path / "confidences.csv")
    assert len(table) == np.count_nonzero(found.model.edge_probabilities_) <= 25
    assert table.confidence.is_monotonic_decreasing
    at = [star.columns.get_indexer(table[end].str.lstrip("'")) for end in ("target", "source")]
    np.testing.assert_allclose(table.confidence, found.model.edge_probabilities_[*at])
    assert "'=a" in set(table.source)


def test_a_plot_allows_for_the_other_causes():
    a, b, noise = np.random.default_rng(0).laplace(size=(3, 400))
    table = pd.DataFrame({"a": a, "b": b, "c": 2 * a + 9 * b + noise})
    found = discover(table, algorithm="pairwise", resamples=0)
    (axes,) = found.plot("a", "c").axes
    x, y = np.array(axes.collections[0].get_offsets()).T
    assert np.std(y - 2 * x) == pytest.approx(noise.std(), rel=0.02)
    np.testing.assert_allclose(np.polyfit(*axes.lines[0].get_data(), 1), np.polyfit(x, y, 1))
    for source, message in ("b", "has no edge 'b' → 'a'"), ("B", "Did you mean 'b'"):
        with pytest.raises(ValueError, match=message):
            found.plot(source, "a")


def test_a_lagged_edge_is_plotted_with_its_response():
    data, response = discover(CHAIN, jobs=1).plot("ads", "visits").axes
    assert (data.get_xlabel(), response.get_xlabel()) == ("ads (lag 1)", "days later")


def test_lags_are_scored_if_the_truth_has_any(tmp_path):
    (tmp_path / "truth.csv").write_text("source,target,lag\nads,visits,1\nvisits,orders,2\n")
    found = discover(CHAIN, truth=tmp_path / "truth.csv", jobs=1)
    assert dict(zip(found.edges.source, found.edges.verdict, strict=True)) == {
        "ads": "right",
        "visits": "extra",
    }
    assert "F1 0.500, F1 ignoring lags 1.000" in str(found)


def test_lagged_edges_both_ways_are_no_undirected_edge():
    X = np.random.default_rng(0).laplace(size=(500, 2))
    for row in range(1, 500):
        X[row] += 0.6 * X[row - 1, ::-1]
    truth = nx.DiGraph([("a", "b"), ("b", "a")])
    found = discover(pd.DataFrame(X, columns=[*"ab"]), algorithm="pcmci", truth=truth, resamples=0)
    assert found.scores["f1"] == 1 and {*found.edges.verdict} - {""} == {"right"}


def test_feedback_and_measurement_error_are_noted(monkeypatch):
    def fit(self, X, layout=None, plain=AnnealedLiNGAM.fit):
        plain(self, X, layout=layout)
        self.feedback_edges_, self.measurement_error_ = [(3, 2)], 0.2
        return self

    monkeypatch.setattr(AnnealedLiNGAM, "fit", fit)
    found = discover(np.random.default_rng(0).laplace(size=(900, 4)).cumsum(axis=1), jobs=1)
    assert "not among the edges: 3 → 2." in " ".join(found.notes)
    assert "About 20% of" in " ".join(found.notes)
    assert list(found.total_effects.sure) == list(found.total_effects.target == "1")


def test_the_scores_of_a_ranking_use_the_probabilities(star):
    truth = nx.DiGraph([(HUB, "=a"), (HUB, "b"), (HUB, "c"), ("x", "y"), ("y", "x")])
    scores = discover(star, truth=truth, jobs=1).scores
    assert scores["recall"] < 1 and scores["auroc"] > 0.97
