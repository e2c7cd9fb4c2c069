"""Each fast routine against a naive one."""

from itertools import combinations

import lingam
import numpy as np
import pytest
from scipy import stats

from bench.algorithms import GivenOrder, PairwiseLiNGAM
from bench.algorithms.data import checked
from bench.algorithms.kernels.regression import stepwise
from bench.algorithms.kernels.threads import Threads
from bench.algorithms.steps.likelihood_ratio import _ratio
from bench.algorithms.steps.order import Residuals
from bench.algorithms.steps.skeleton import find_skeleton
from bench.networks import load, simulate


@pytest.mark.parametrize("n", [5, 50, 1025, 50_000])
@pytest.mark.parametrize("freedom", [1.5, 5, 100])
def test_float32_entropy(n, freedom):
    data = checked(np.random.default_rng(n).standard_t(freedom, (n, 3)))
    expected = [lingam.DirectLiNGAM()._entropy(row) for row in data.rows]
    np.testing.assert_allclose(Residuals(data, Threads()).entropies, expected, atol=1e-5)


@pytest.mark.parametrize("n", [100, 3000, 100_000])
@pytest.mark.parametrize("noise", ["laplace", "exponential", "uniform", "logseries"])
def test_float32_ratios_stay_within_the_margin_that_float64_settles(n, noise):
    X = getattr(np.random.default_rng(n), noise)(0.3, size=(n, 5))
    residuals = Residuals(checked(X), Threads())
    rows, peer = residuals.rows, lingam.DirectLiNGAM()
    for i, j in combinations(range(5), 2):
        on_j, on_i = (rows[a] - np.mean(rows[a] * rows[b]) * rows[b] for a, b in ((i, j), (j, i)))
        expected = peer._diff_mutual_info(rows[j], rows[i], on_i, on_j)
        found = _ratio(rows, residuals.singles, residuals.entropies, j, i)
        assert found == pytest.approx(expected, abs=4 * residuals.rounding)


def partial_r2(correlation, i, j, given):
    inverse = np.linalg.inv(correlation[np.ix_([i, j, *given], [i, j, *given])])
    return inverse[0, 1] ** 2 / inverse[0, 0] / inverse[1, 1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("held", [0, 2])
def test_stepwise_adds_and_drops_as_the_naive_search_does(seed, held):
    correlation = checked(simulate(load("er-14-6", seed), 150, seed).X).correlation
    drops = 0
    for target in range(14):
        given = {(target + step + 1) % 14 for step in range(held)}
        members = set(given)
        while True:
            others = set(range(14)) - members - {target}
            gains = {j: partial_r2(correlation, target, j, members) for j in others}
            if max(gains.values(), default=0) <= 0.05:
                break
            members.add(max(gains, key=gains.get))
            while True:
                losses = {
                    j: partial_r2(correlation, target, j, members - {j}) for j in members - given
                }
                if min(losses.values()) >= 0.05:
                    break
                members.remove(min(losses, key=losses.get))
                drops += 1
        mask = np.isin(np.arange(14), list(given))
        found = stepwise(correlation, target, np.ones(14, bool), np.full(14, 0.05), mask)
        assert sorted(found) == sorted(members)
    assert drops


def test_given_predictors_stay_even_past_the_cap():
    given = np.array([False, True, True, True, False])
    assert list(stepwise(np.eye(5), 0, ~given, np.full(2, 0.05), given)) == [1, 2, 3]


@pytest.mark.parametrize("noise", [0, 1e-8, 1e-6, 1e-4])
def test_stepwise_takes_one_of_each_set_of_near_copies(noise):
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(4, 500))
    copies = np.repeat(causes, 3, axis=0) + noise * rng.normal(size=(12, 500))
    correlation = np.corrcoef([*copies, causes.sum(axis=0) + rng.normal(size=500)])
    found = stepwise(correlation, 12, np.ones(13, bool), np.full(13, 0.03))
    assert sorted(found // 3) == [0, 1, 2, 3]


@pytest.mark.parametrize("seed", range(3))
def test_the_skeleton_is_that_of_naive_pc_stable(seed):
    data = checked(simulate(load("er-10-6", seed), 3000, seed, scaling="iscm").X)
    linked = ~np.eye(10, dtype=bool)
    for depth in range(9):
        critical, before = (
            np.tanh(stats.norm.isf(0.025) / np.sqrt(2997 - depth)) ** 2,
            linked.copy(),
        )
        for i, j in np.argwhere(before):
            subsets = combinations(set(np.flatnonzero(before[i])) - {j}, depth)
            if any(partial_r2(data.correlation, i, j, given) <= critical for given in subsets):
                linked[i, j] = linked[j, i] = False
    np.testing.assert_array_equal(find_skeleton(data, "pc", 0.05), linked)


def test_wald_keeps_the_weights_that_pass_a_t_test():
    X = simulate(load("child"), 40, seed=1).X
    matrix = GivenOrder(pruner="wald").fit(X, order=range(20)).adjacency_matrix_
    for child in range(1, 20):
        design = np.column_stack([X[:, :child], np.ones(40)])
        weights, (rss,), *_ = np.linalg.lstsq(design, X[:, child])
        errors = np.sqrt(rss / (39 - child) * np.linalg.inv(design.T @ design).diagonal())
        passed = 2 * stats.t.sf(abs(weights / errors), 39 - child) < 0.05
        np.testing.assert_array_equal(matrix[child, :child] != 0, passed[:-1])


@pytest.mark.parametrize(("n", "most"), [(40, 19), (12, 6)])
def test_no_pruning_keeps_all_that_the_rows_can_bear(n, most):
    model = GivenOrder(pruner="none").fit(simulate(load("child"), n).X, order=range(20))
    counts = np.count_nonzero(model.adjacency_matrix_, axis=1)
    np.testing.assert_array_equal(counts, np.minimum(range(20), most))


def test_no_single_change_improves_the_stepwise_ebic():
    X = simulate(load("child"), 80, seed=1).X
    X -= X.mean(axis=0)
    matrix = GivenOrder(pruner="ebic").fit(X, order=range(20)).adjacency_matrix_

    def ebic(child, parents):
        design = X[:, sorted(parents)]
        residual = X[:, child] - design @ np.linalg.lstsq(design, X[:, child])[0]
        return 80 * np.log(residual @ residual) + len(parents) * np.log(80 * 20**2)

    for child in range(20):
        parents = set(np.flatnonzero(matrix[child]))
        assert all(ebic(child, parents ^ {j}) > ebic(child, parents) for j in range(child))


def test_threads_change_nothing():
    X = simulate(load("hepar2"), 200, seed=2).X
    assert PairwiseLiNGAM(n_jobs=3).fit(X).causal_order_ == PairwiseLiNGAM().fit(X).causal_order_
