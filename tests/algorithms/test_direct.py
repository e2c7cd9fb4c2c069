"""DirectLiNGAM against its definition, with whole n × n Gram matrices."""

import numpy as np
import pytest

from bench.algorithms import DirectLiNGAM
from bench.algorithms.data import checked
from bench.algorithms.steps.kernel_information import mean_information
from bench.networks import simulate


def generalised_variance(x, y):
    """Bach and Jordan's, with the settings of the code of Shimizu et al."""
    n = len(x)
    kappa, width = (2e-2, 1) if n < 1000 else (2e-3, 0.5)
    shrunk = []
    for values in x, y:
        gram = np.exp(-(np.subtract.outer(values, values) ** 2) / (2 * width**2))
        gram += gram.mean() - gram.mean(axis=0) - gram.mean(axis=1, keepdims=True)
        shrunk.append(np.linalg.solve(gram + n * kappa * np.eye(n), gram))
    product = shrunk[0] @ shrunk[1]
    return -np.linalg.slogdet(np.eye(n) - product @ product.T)[1] / 2


def residual(x, on):
    return x - on * (x @ on) / (on @ on)


def naive_order(X, standardise):
    left, order = dict(enumerate((X - X.mean(axis=0)).T)), []

    def dependence(j):
        pairs = ((left[j], residual(x, left[j])) for i, x in left.items() if i != j)
        return sum(
            generalised_variance(*(x / x.std() if standardise else x for x in pair))
            for pair in pairs
        )

    while left:
        order.append(min(left, key=dependence))
        first = left.pop(order[-1])
        left = {i: residual(x, first) for i, x in left.items()}
    return order


@pytest.mark.parametrize(
    ("n", "noise", "outlier"),
    [(150, "laplace", 0), (150, "uniform", 0), (400, "laplace", 100), (1000, "exponential", 0)],
)
def test_the_low_rank_measure_is_the_kernel_generalised_variance(n, noise, outlier):
    X = simulate("cancer", n, noise=noise).X.copy()
    X[0, 1] += outlier
    data, columns = checked(X), (X - X.mean(axis=0)).T
    for i in range(1, 5 if n < 1000 else 2):
        expected = generalised_variance(columns[0], residual(columns[i], columns[0]))
        found = mean_information(data.rows, data.scales, 0, np.array([i]), 9.0, False, np.zeros(5))
        assert found == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("noise", ["laplace", "uniform", "exponential"])
def test_it_gives_the_naive_order(noise, standardise):
    X = simulate("asia", 80, seed=5, noise=noise).X
    assert DirectLiNGAM(standardise=standardise).fit(X).causal_order_ == naive_order(X, standardise)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_that_the_kernel_cannot_see_are_changed(unit):
    X = simulate("child", 200, seed=1).X
    expected = DirectLiNGAM().fit(X / X.std(axis=0).min()).causal_order_
    assert DirectLiNGAM().fit(unit * X).causal_order_ == expected


def test_one_column_in_huge_units_still_gets_its_place():
    chain = np.random.default_rng(0).uniform(-2, 2, (500, 3)).cumsum(axis=1)
    assert DirectLiNGAM().fit(chain * [1, 1, 1e12]).causal_order_ == [0, 1, 2]
