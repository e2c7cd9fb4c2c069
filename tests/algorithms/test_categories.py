"""A category is a cause or an outcome by its data, and not by its name or labels."""

import numpy as np
import pandas as pd
import pytest

from bench.algorithms import InContext, Knowledge, PairwiseLiNGAM
from bench.algorithms.context.categories import roles_in
from bench.discover import discover

N = 600


def noise(kind, seed=0):
    X = getattr(np.random.default_rng(seed), kind)(size=(4, N))
    return (X.T - X.mean(axis=1)).T / X.std()


def graded(score, labels="qrp"):
    return pd.qcut(score, 3, labels=list(labels)).as_unordered()


def role(frame, units=None):
    found = roles_in(frame, None, units).by_column.get(frame.shape[1] - 1)
    return found and found.kind


def arrows(frame, **options):
    edges = discover(frame, jobs=1, **options).edges
    return {(edge.source, edge.target): edge.sure for edge in edges.itertuples()}


@pytest.mark.parametrize("kind", ["laplace", "uniform", "exponential"])
def test_an_outcome_of_two_columns_keeps_its_edges_and_does_not_link_them(kind):
    a, b, c, e = noise(kind)
    frame = pd.DataFrame({"a": a, "b": b, "c": c + a, "grade": graded(a + b + 0.7 * e)})
    assert role(frame) == "outcome"
    if kind == "laplace":
        found = arrows(frame)
        assert set(found) == {("a", "c"), ("a", "grade"), ("b", "grade")}
        assert not found["a", "grade"] and not found["b", "grade"]


def test_an_edge_that_a_possible_outcome_could_reverse_is_not_sure():
    a, b, _, e = noise("exponential")
    found = arrows(pd.DataFrame({"a": a, "b": a + b, "grade": graded(a + b + 0.7 * e)}))
    assert found and not any(found.values())


def test_labels_do_not_change_an_outcome_s_numbers():
    a, b, _, e = noise("laplace")
    for labels in "pqr", "rpq":
        frame = pd.DataFrame({"a": a, "b": a + b, "c": list(graded(a + b + 0.7 * e, labels))})
        found = roles_in(frame.astype({"c": "category"}), None, None)
        assert list(found.X.c) == list(frame.c.map(labels.index))


@pytest.mark.parametrize("seed", range(5))
def test_a_cause_is_no_outcome_even_of_skewed_columns(seed):
    a, b, c, _ = noise("uniform", seed)
    site = np.arange(N) % 3
    frame = pd.DataFrame({"a": a + 2 * site, "b": b + a + 2 * (site == 1), "c": c})
    assert role(frame.assign(site=pd.Categorical(site))) == "cause"
    income = np.exp(0.7 * noise("normal", seed)[0] + 0.4 * site)
    assert role(pd.DataFrame({"income": income, "site": pd.Categorical(site)})) == "unclear"


def test_a_trait_of_the_units_stays_a_cause():
    a, b, _, e = noise("laplace")
    frame = pd.DataFrame({"a": a, "b": b, "grade": graded(a + b + 0.7 * e)})
    assert role(frame, units=frame.grade.cat.codes) is None


def test_where_the_data_cannot_tell_only_knowledge_makes_an_edge_sure():
    a, b, _, _ = noise("uniform")
    site = np.arange(N) % 3
    frame = pd.DataFrame({"a": a + site, "site": pd.Categorical(site)})
    frame["a"] = frame.a.round()  # ties hide its shape
    frame["b"] = (frame.a + b + 2 * (site == 1)).clip(lower=1)
    assert role(frame[["a", "b", "site"]]) == "unclear"
    for knowledge, doubts in (None, 1), (Knowledge(exogenous=["site"]), 0):
        model = InContext(PairwiseLiNGAM(knowledge=knowledge)).fit(frame)
        assert len(model.fit_.said.get("undecided_edges_", [])) == doubts
        assert sum("cannot tell" in note for note in model.notes_) == doubts


@pytest.mark.parametrize("known", [{"required": [("a", "c")]}, {"sinks": ["c"]}])
def test_knowledge_makes_a_category_an_outcome(known):
    a, b, _, e = noise("normal")
    frame = pd.DataFrame({"a": a, "b": b, "c": graded(a + 2 * e)})
    model = InContext(PairwiseLiNGAM(knowledge=Knowledge(**known))).fit(frame)
    assert np.argwhere(model.adjacency_matrix_).tolist() == [[2, 0]]


@pytest.mark.parametrize(("shifts", "baseline"), [([0, 1, 1], "control"), ([0, 1, 0], "b")])
def test_the_baseline_is_the_commonest_level_unless_that_stands_apart(shifts, baseline):
    arms, X = np.repeat([0, 1, 2], [180, 190, 230]), noise("laplace")
    for arm, shift in enumerate(shifts):
        X[arm] += 2 * shift * (arms == arm)
    frame = pd.DataFrame(X.T).assign(arm=np.array(["control", "a", "b"])[arms])
    levels = discover(frame, algorithm="pairwise", lags=0, resamples=0, jobs=1).levels
    assert set(levels["baseline"]) == {baseline}
