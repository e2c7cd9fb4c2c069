"""Each kind of family, and the walk over graphs, against naive references."""

import itertools
from functools import cache

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp
from scipy.stats import beta, dgamma, gamma, uniform

from bench.algorithms import Knowledge
from bench.algorithms.annealed import noise
from bench.algorithms.annealed.chains import Chains, search_orders
from bench.algorithms.annealed.families import fit_families
from bench.algorithms.annealed.graph_space import GraphPrior
from bench.algorithms.annealed.model import Model
from bench.algorithms.annealed.table import WorkingTable
from bench.algorithms.annealed.walk import SWEEPS_PER_DRAW
from bench.algorithms.kernels.threads import Threads
from bench.networks import simulate


def student(freedom, tilt):
    return lambda u: (freedom + 1) / 2 * np.log1p((u - tilt * abs(u)) ** 2 / freedom)


def hyperbolic(rounding, tilt):
    return lambda u: np.hypot(u, rounding) - rounding - tilt * u


PENALTIES = [
    lambda u: u**2 / 2, student(3, 0), student(7, 0), hyperbolic(0.2, 0), lambda u: u**4,
    hyperbolic(2.5, 0.6), hyperbolic(2.5, -0.6), lambda u: u**12, hyperbolic(25, 0.45),
    hyperbolic(25, -0.45), hyperbolic(0.5, 0.92), hyperbolic(0.5, -0.92),
    student(3, 0.6), student(3, -0.6),
]  # fmt: skip


@cache
def moments(shape):
    """Mean, deviation, log Z and Fisher information at variance 1, by brute force."""
    u = np.linspace(-500, 500, 200_001)
    rho = PENALTIES[shape](u)
    mass = np.exp(-rho) * (u[1] - u[0])
    mean = np.average(u, weights=mass)
    variance = np.average((u - mean) ** 2, weights=mass)
    information = variance * np.average(np.gradient(rho, u) ** 2, weights=mass)
    return mean, variance**0.5, np.log(mass.sum()), information


def least_squares(y, regressors):
    design = np.column_stack([np.ones(len(y)), *regressors])
    return design, y - design @ np.linalg.lstsq(design, y)[0]


def gaussian_score(y, regressors):
    return -(len(y) - 1) / 2 * np.log(least_squares(y, regressors)[1].var())


def linear_score(y, regressors, shapes=range(14)):
    """The Gaussian score, and what the best fit of each shape adds to it, averaged."""
    design, residual = least_squares(y, regressors)
    residual, n, gains = residual / residual.std(), len(y), []
    for shape in shapes:
        mean, deviation, log_z, information = moments(shape)

        def loss(theta, rho=PENALTIES[shape]):
            return rho(design @ theta[1:] + np.exp(theta[0]) * residual).sum() - n * theta[0]

        start = [np.log(deviation), mean, *[0] * len(regressors)]
        gain = -minimize(loss, start).fun + n * ((1 + np.log(2 * np.pi)) / 2 - log_z)
        gains.append(gain - design.shape[1] / 2 * np.log(information))
    return gaussian_score(y, regressors) + logsumexp(gains) - np.log(14)


def model_of(columns, knowledge=None):
    table = WorkingTable(np.array(columns, float))
    table.values[:], table.set_aside[:] = table.recorded, False
    constraints = (knowledge or Knowledge()).constraints(range(len(columns)))
    return Model(table, constraints, len(columns) - 1)


def fit_last(model, **prices):
    family = np.arange(model.p)[None]
    return fit_families(
        model.design, model.prices()._replace(**prices), family, family[:, -1].copy()
    )


@pytest.mark.parametrize("shape", range(14))
def test_each_density_is_standardised(shape):
    u = np.linspace(-300, 300, 600_001)
    mass = np.exp(noise.log_density(shape, u.clip(-20, 20) if shape == 7 else u)) * (u[1] - u[0])
    assert [mass.sum(), mass @ u, mass @ u**2] == pytest.approx([1, 0, 1], abs=0.02)


@pytest.mark.parametrize("draw", ["laplace", "uniform", "exponential", "normal", "gumbel"])
def test_a_linear_family(draw):
    rng = np.random.default_rng(1)
    a, b = rng.normal(size=(2, 150))
    model = model_of([a, b, a - b + getattr(rng, draw)(size=150)])
    *parents, child = model.table.values
    assert fit_last(model).scores[0] == pytest.approx(linear_score(child, parents), abs=0.7)


@pytest.mark.parametrize("density", [uniform(), gamma(2), beta(2, 5), dgamma(4)])
def test_a_free_shape_comes_near_the_likelihood_of_the_true_one(density):
    rng = np.random.default_rng(5)
    a, error = rng.normal(size=4000), density.rvs(4000, random_state=rng)
    model = model_of([a, a + error])
    *parents, child = model.table.values
    true = density.logpdf(error).sum() + 4000 * (np.log(error.std()) + noise.GAUSSIAN_ENTROPY)
    true += gaussian_score(child, parents)
    assert fit_last(model, free_shape=0.0).scores[0] == pytest.approx(true, abs=60)
    assert fit_last(model).scores[0] < true - 100


def test_repeated_values_are_no_peaks_of_a_free_shape():
    model = model_of([np.random.default_rng(5).normal(0, 3, 1000).round()])
    assert fit_last(model, free_shape=0.0).scores[0] < 5


def test_a_binary_family():
    rng = np.random.default_rng(2)
    a, b = rng.normal(size=(2, 200))
    model = model_of([a, b, 3.0 + (a - 2 * b + rng.logistic(size=200) > 0.5)])
    *parents, child = model.table.values
    signed = np.column_stack([*parents, np.ones(200)]) * np.sign(child)[:, None]
    best = minimize(lambda w: np.logaddexp(0, -signed @ w).sum() + w @ w / 32, np.zeros(3))
    fits = fit_last(model)
    assert fits.scores[0] == pytest.approx(200 * np.log(2) - best.fun, abs=0.1)
    np.testing.assert_allclose(fits.weights[0, :3], best.x, atol=0.25)


def test_a_curved_family():
    rng = np.random.default_rng(3)
    a, b, error = rng.normal(size=(3, 200))
    model = model_of([a, b, 2 * np.sin(1.5 * a) + b + error / 2])
    model.offer_terms(np.arange(3), model.table.products)
    a, b, child = model.table.values
    bends = [np.hypot(a - knot, 0.3) for knot in np.sort(a)[[100, 30, 170]]]
    price = (2 + 3 * 2.5) * 199 / 195
    fits = fit_last(model, curve=2.0, term=2.5, spread=np.inf)
    assert np.transpose(model.curved_edges(fits)).tolist() == [[0, 0]]
    assert fits.scores[0] == pytest.approx(linear_score(child, [a, b, *bends]) - price, abs=0.7)


def test_a_spreading_family():
    rng = np.random.default_rng(4)
    a, error = rng.uniform(-2, 2, 400), rng.normal(size=400)
    model = model_of([a, a + np.exp(0.6 * a) * error])
    model.offer_terms(np.arange(2), model.table.products)
    a, child = model.table.values

    def loss(rate):
        weighted = np.column_stack([a, np.ones(400), child]) * np.exp(-rate * a)[:, None]
        return 399 / 2 * np.log(np.linalg.lstsq(weighted[:, :2], weighted[:, 2])[1][0] / 400)

    only_gaussian = np.where(np.arange(14) == 0, 0, -np.inf)
    fits, best = (
        fit_last(model, log_shapes=only_gaussian, curve=np.inf, spread=5.0),
        minimize(loss, 0),
    )
    assert fits.rates[0].tolist() == pytest.approx([best.x[0], 0, 0, 0], abs=0.05)
    assert fits.scores[0] == pytest.approx(-best.fun - 5, abs=1)


@cache
def acyclic_graphs():
    """All 543 on four variables."""
    graphs = np.zeros((4096, 4, 4), bool)
    graphs[:, ~np.eye(4, dtype=bool)] = list(itertools.product([False, True], repeat=12))
    return graphs[~np.linalg.matrix_power(graphs, 4).any(axis=(1, 2))]


@pytest.mark.parametrize("knowledge", [None, Knowledge([(0, 1)], [(2, 3), (1, 2)])])
@pytest.mark.parametrize(("n", "draw"), [(25, "laplace"), (60, "mixed"), (200, "gaussian")])
def test_probabilities_agree_with_enumeration(n, draw, knowledge):
    diamond = nx.DiGraph([("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")])
    model = model_of(simulate(diamond, n, seed=n, noise=draw).X.T, knowledge)
    model.prior = prior = GraphPrior(n, 4, 3.0, in_concentration=2.0, out_concentration=0.5)
    model.shape_shares = np.where(np.isin(range(14), shapes := (0, 3, 5)), 1 / 14, 1e-30)
    values, rules = model.table.values, model.constraints

    @cache
    def family(child, *parents):
        score = linear_score(values[child], values[list(parents)], shapes)
        return score - prior.penalties(3)[len(parents)]

    def log_posterior(graph):
        hubs = sum(prior.bonuses(4)[0, :children].sum() for children in graph.sum(axis=0))
        return hubs + sum(family(i, *np.flatnonzero(graph[i])) for i in range(4))

    graphs = acyclic_graphs()
    assert len(graphs) == 543
    graphs = graphs[((graphs <= rules.allowed) & (graphs >= rules.required)).all(axis=(1, 2))]
    scores = np.array([log_posterior(graph) for graph in graphs])
    exact = np.average(graphs, axis=0, weights=np.exp(scores - scores.max()))
    assert ((exact > 0.1) & (exact < 0.9)).any()
    chains = Chains(model, [model.required_graph()] * 4, np.random.default_rng(0), Threads())
    chains.advance(0.2, 200)
    chains.advance(1.0, 200)
    chains.recombine([model.required_graph()])
    drawn = np.concatenate(chains.advance(1.0, 2000 * SWEEPS_PER_DRAW, draw=True))
    np.testing.assert_allclose(
        np.bincount(drawn, minlength=16).reshape(4, 4) / 8000, exact, atol=0.03
    )


def test_the_search_of_orders_scores_its_graph_and_reaches_the_truths_score():
    X, truth, _ = simulate("er-15-6", 400, seed=5)
    model = model_of(X.T)
    values, penalties = model.table.values, model.prior.penalties(14)

    def score(parents):
        fits = (gaussian_score(y, values[row]) for y, row in zip(values, parents, strict=True))
        return sum(fits) * 400 / 399 - penalties[parents.sum(axis=1)].sum()

    start = model.correlation, model.prior, model.constraints, model.required_graph()
    runs = (search_orders(*start, [1, 0.3, 0.1, 0.01], np.random.default_rng(s)) for s in range(20))
    graph, claimed = max(runs, key=lambda run: run[1])
    found = np.zeros((15, 15), bool)
    found[graph.edges()] = True
    assert nx.is_directed_acyclic_graph(nx.DiGraph(found))
    assert claimed == pytest.approx(score(found), abs=1e-4)
    assert claimed > score(truth != 0) - 1e-4
