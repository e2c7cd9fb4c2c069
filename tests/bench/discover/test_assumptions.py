import numpy as np
import pandas as pd
import pytest

from bench.algorithms import InContext, Knowledge, assess
from bench.discover import discover
from bench.discover.assumptions import CHECKS, checks_of
from bench.networks import load, simulate
from bench.tables import from_frame

CHAIN = np.eye(4, k=-1, dtype=bool)  # a → b → c → d


def chain(noise):
    return noise.cumsum(axis=1)


def laplace(seed, rows=2000):
    return np.random.default_rng(seed).laplace(size=(rows, 4))


class Told:
    def __init__(self, edges):
        self.adjacency_matrix_ = 1.0 * edges

    def fit(self, X):
        return self


def checked(X, edges=CHAIN):
    table = from_frame(pd.DataFrame(X, columns=list("abcdefghijklmnopqrst"[: len(edges)])))
    fitted = InContext(Told(edges), lags=0).fit(table.frame).fit_
    judged = assess(fitted, table.derived, Knowledge().constraints(range(len(edges))))
    failed = {name: outcome for name, outcome in judged.outcomes.items() if outcome.findings}
    return checks_of(judged), {CHECKS[name].title: failed[name].touched for name in failed}


def findings(X, edges=CHAIN):
    return {check.name: check.findings for check in checked(X, edges)[0]}


def touched(X):
    marks = checked(X)[1].items()
    return {mark: ["abcd"[j] + "abcd"[i] for i, j in np.argwhere(edges)] for mark, edges in marks}


@pytest.mark.parametrize("noise", ["laplace", "uniform", "exponential", "student_t"])
def test_checks_seldom_fire_on_the_model_however_many_pairs_there_are(noise):
    alarms = 0
    for seed in range(15):
        X, truth, _ = simulate(load("er-20-2", seed), 500, seed, noise=noise)
        checks, _ = checked(X, truth != 0)
        assert all(check.findings is not None for check in checks)
        alarms += any(check.findings for check in checks)
    assert alarms <= 2


@pytest.mark.parametrize("seed", range(3))
class TestEachCheckNamesThePlace:
    def test_gaussian_residuals_at_both_ends(self, seed):
        noise = laplace(seed)
        noise[:, :2] = np.random.default_rng(seed).normal(size=(2000, 2))
        assert findings(chain(noise))["gaussian"] == ("a → b",)

    def test_a_curved_relation(self, seed):
        X = chain(laplace(seed))
        X[:, 3] += 0.1 * X[:, 2] ** 2
        assert findings(X)["parents"] == ("c → d",)

    def test_noise_that_grows_with_the_parent(self, seed):
        noise = laplace(seed)
        noise[:, 1] *= 0.5 + abs(noise[:, 0])
        assert findings(chain(noise))["parents"] == ("a → b",)

    def test_a_reversed_edge(self, seed):
        X = laplace(seed)
        X[:, 0] += X[:, 1]
        assert findings(X, CHAIN & (np.arange(4) == 0))["parents"] == ("a → b",)

    def test_a_hidden_cause(self, seed):
        noise = laplace(seed)
        noise[:, [0, 3]] += laplace(seed + 100)[:, :1]
        assert findings(chain(noise))["residuals"][0] == "a with d"


def test_a_rounded_sum_touches_the_edges_among_its_terms():
    X = chain(laplace(0)).round(2)
    X[:, 3] = ((X[:, 1] + X[:, 2]) / 3).round(2)
    assert findings(X)["derived"] == ("'d' is computed from 'b', 'c'",)
    assert touched(X)["No computed columns"] == ["bc", "cd"]


def test_few_values():
    X = chain(laplace(0))
    X[:, 0] = X[:, 0] > 0
    X[:1500, 3] = 0
    assert findings(X)["values"] == ("a (2 values)", "d (one value in 75% of rows)")


def test_few_rows_are_named_and_what_they_cannot_test_does_not_pass():
    assert findings(chain(laplace(0, rows=100)))["rows"] == ()
    found = findings(chain(laplace(0, rows=8)))
    assert found.pop("rows") == ("8 rows for 4 columns",)
    assert (found.pop("values"), found.pop("derived")) == ((), ())
    assert set(found.values()) == {None}
    assert touched(chain(laplace(0, rows=8))) == {"Enough rows": ["ab", "bc", "cd"]}


def test_undirected_edges_have_no_residuals_to_test():
    assert findings(chain(laplace(0)), CHAIN | CHAIN.T)["residuals"] is None


def test_units_change_nothing():
    X = chain(laplace(0))
    X[:, 3] += 0.1 * X[:, 2] ** 2
    assert findings(X * [1e-9, 1, 1e9, 5] + [0, 1e6, 0, 0]) == findings(X)


def test_a_pass_says_how_many_columns_had_no_residual():
    edges = CHAIN.copy()
    edges[0, 1] = True  # a - b is undirected
    verdicts = [check.verdict for check in checked(chain(laplace(0)), edges)[0]]
    assert verdicts == ["passed"] * 2 + ["passed, but 2 of the columns went untested"] * 4 + [
        "passed"
    ]


def test_shares_of_one_total_are_named_although_one_is_left_out():
    amounts = np.random.default_rng(0).lognormal([3, 2, 1.5, 1, 0], size=(300, 5))
    shares = 100 * amounts[:, :4] / amounts.sum(axis=1, keepdims=True)
    into_first = np.outer(np.arange(4) == 0, np.arange(4) > 0)
    assert findings(shares, into_first)["shares"] == ("'a', 'b', 'c', 'd'",)
    assert "shares" not in findings(shares * 1.7, into_first)


@pytest.mark.parametrize("parts", [4, 7])
def test_no_edge_between_shares_is_sure_although_the_part_left_out_is_large(parts):
    rng = np.random.default_rng(parts - 4)
    amounts = rng.gamma(rng.uniform(1, 5, parts), size=(1000, parts))
    edges = discover(100 * amounts[:, 1:] / amounts.sum(axis=1, keepdims=True), jobs=1).edges
    assert len(edges) and not edges["sure"].any()


def test_a_curve_directs_an_edge_although_the_noise_is_gaussian():
    cause, noise, other, more = np.random.default_rng(1).normal(size=(4, 1000))
    effect = 2 * np.tanh(2 * cause) + noise / 2
    table = pd.DataFrame({"a": cause, "b": effect, "c": other, "d": np.abs(other) * 2 + more / 2})
    edges = discover(table, jobs=1).edges
    assert sorted(edges["source"] + edges["target"]) == ["ab", "cd"] and edges["sure"].all()


def test_knowledge_directs_an_edge_although_the_noise_is_gaussian():
    table = pd.DataFrame(chain(np.random.default_rng(2).normal(size=(500, 2))), columns=["a", "b"])
    assert not discover(table, jobs=1).edges["sure"].any()
    assert discover(table, knowledge=Knowledge(tiers=[["a"], ["b"]]), jobs=1).edges["sure"].all()
