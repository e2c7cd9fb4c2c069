"""Where the model does not fit, and which of its further parts might mend that."""

import numpy as np
from scipy.special import expit, logit

from ..arrays import Floats, Indices, Singles
from ..dependence import Dependence
from ..kernels.regression import TINY
from ..scaling import standardise
from .model import FittedGraph
from .table import limited

_MOST_ROWS = 5000  # that the tests look at
_ALL_PAIRS = 400  # variables, up to which unlinked pairs are tested too
_BEND_EFFECT = 16.0  # the variance of z's mean for a curve or a spread
_MISFIT_EFFECT = 2.5  # and for a misfit of no particular kind
_MISFIT_PSEUDOCOUNT = 0.5
_TELLING_ROWS = 1000
_PROMISING, _PROMISING_SHARE = 9.0, 0.01  # z² of a product, and its further part for each row
_PRODUCTS = 3  # on trial at once, for each variable
_WEAK = 0.33  # a weight, in units of its child's noise
_LEAST_WEAK, _WEAK_SHARE = 2, 0.04  # edges
_FEW_ROWS, _RATHER_WEAK, _RATHER_WEAK_SHARE = 300, 0.45, 0.18
_STANDS_OUT = 1.15  # times what chance adds to a first principal component
_PLAIN_MISFIT = 0.99
_POWER_STEPS = 30


def bending(fitted: FittedGraph) -> tuple[float, Floats]:
    """The log Bayes factor for curves or spreads in the graph, and each parent's largest z²."""
    tests, (children, parents), p = _tests(fitted), fitted.graph.edges(), fitted.model.p
    squares = tests.on_parents(children, parents) ** 2
    curves, spreads = squares[:, 0, 1:].sum(axis=1), squares[:, 1, :2].sum(axis=1)
    evidence = max(_log_mixture(curves, 2, 0.1), _log_mixture(spreads, 2, 0.1))
    largest = np.zeros(p)
    np.maximum.at(largest, parents, np.maximum(curves, spreads))
    if p <= _ALL_PAIRS:  # a symmetric curve leaves no linear edge behind
        noises, values = fitted.residuals(_rows(fitted)), _values(fitted)
        standardise(noises)
        straight = noises @ values.T
        bends = (tests.of_noise[:, 0] @ tests.of_value[:, 1].T) ** 2 / tests.n
        bends *= straight**2 < 4 * tests.n  # a descendant depends on the noise anyway
        np.fill_diagonal(bends, 0)
        evidence = max(evidence, _log_mixture(bends.ravel(), 1, 0.1 / p))
        largest = np.maximum(largest, bends.max(axis=0))
    return evidence, largest


def promising_products(fitted: FittedGraph) -> Indices:
    """The pairs in use, and those neighbours of a variable whose product its noise follows."""
    children, parents = fitted.graph.edges()
    values, best = limited(_values(fitted)), dict[tuple[int, int], float]()
    for child, noise in enumerate(limited(fitted.residuals(_rows(fitted)))):
        near = np.union1d(parents[children == child], children[parents == child])
        terms = values[near] * noise
        squares = (terms @ values[near].T) ** 2 / (terms**2 @ values[near].T ** 2 + 1e-9)
        for a, b in np.argwhere(np.triu(squares > _PROMISING + _PROMISING_SHARE * len(noise), 1)):
            best[near[a], near[b]] = max(squares[a, b], best.get((near[a], near[b]), 0))
    used = fitted.model.table.products[np.unique(fitted.interactions[1])]
    pairs = dict.fromkeys([*map(tuple, used), *sorted(best, key=best.__getitem__, reverse=True)])
    return np.array([*pairs][: len(used) + _PRODUCTS * len(values)], np.int64).reshape(-1, 2)


def is_strained(fitted: FittedGraph) -> bool:
    """Whether the graph seems to stand in for something unseen.

    Such edges are plainly there, and yet weak. What they do not absorb is left as a first
    component of the noises that chance would not give (Marchenko and Pastur 1967). Curves
    can hide both signs, and then leave a noise that plainly depends on its cause.
    """
    model, table, weights = fitted.model, fitted.model.table, _strengths(fitted)
    evident = table.n * weights**2 / 2 > model.prior.penalties(1)[1]
    if np.sum(evident & (weights < _WEAK)) >= max(_LEAST_WEAK, _WEAK_SHARE * len(weights)):
        return True
    # With few rows they call only for the quick search, which knows no causes that act later.
    if _many_rather_weak(weights) and (table.n >= _FEW_ROWS or table.lags.any()):
        return True
    if len(table.flexible) and misfit_probabilities(fitted).max(initial=0) > _PLAIN_MISFIT:
        return True
    noises = fitted.residuals(_rows(fitted))[model.may_have_parents]
    standardise(noises)
    (p, n), component = noises.shape, noises.sum(axis=0)
    for _ in range(_POWER_STEPS):
        component = (noises @ component) @ noises / n
        component /= (size := np.sqrt(component @ component / n) + TINY)
    return bool(size - 1 > _STANDS_OUT * ((1 + np.sqrt(p / n)) ** 2 - 1))


def may_be_strained(fitted: FittedGraph) -> bool:
    """With few rows, the edges that stand in for a cause look less weak, or not weak at all."""
    n, many = fitted.model.table.n, _many_rather_weak(_strengths(fitted))
    return n < _FEW_ROWS and (many or n <= 2 * fitted.model.p)


def misfit_probabilities(fitted: FittedGraph) -> Floats:
    """For each edge, the probability that its child's noise depends on its parent.

    The share of such edges is estimated. Beyond `_TELLING_ROWS`, more rows find no more fault.
    """
    tests, edges = _tests(fitted), fitted.graph.edges()
    freedom = tests.freedom(*edges)
    excess = (tests.on_parents(*edges) ** 2).sum(axis=(1, 2)) - freedom
    excess *= min(_TELLING_ROWS / tests.n, 1)
    log_factors, share = _log_factors(freedom + excess, freedom, _MISFIT_EFFECT), 0.1
    for _ in range(20):
        found = expit(log_factors + logit(share))
        share = (found.sum() + _MISFIT_PSEUDOCOUNT) / (len(found) + 1)
    # Where many edges do not fit, those that seem to are not to be trusted either.
    return np.maximum(found, found.sum() / (len(found) + 1))  # type: ignore[no-any-return]


def _many_rather_weak(strengths: Floats) -> bool:
    share = _RATHER_WEAK_SHARE * len(strengths)
    return bool(np.sum(strengths < _RATHER_WEAK) > max(_LEAST_WEAK, share))


def _strengths(fitted: FittedGraph) -> Floats:
    """The edges' weights in units of their children's noises. A curve's is infinite.

    A column may remember its last value ever so slightly, so those edges are left out.
    """
    model, children, parents = fitted.model, fitted.edge_children, fitted.edge_parents
    strengths = abs(fitted.edge_weights[:, 0]) / fitted.fits.scales[children]
    curved_children, curved_parents = model.curved_edges(fitted.fits)
    keys = curved_children * model.p + curved_parents
    strengths[np.isin(children * model.p + parents, keys)] = np.inf
    telling = (model.table.originals[parents] != children) | (model.table.lags[parents] != 1)
    return strengths[telling]  # type: ignore[no-any-return]


def _rows(fitted: FittedGraph) -> slice:
    return slice(None, fitted.model.table.n, -(-fitted.model.table.n // _MOST_ROWS))


def _values(fitted: FittedGraph) -> Singles:
    return fitted.model.design.rows[: fitted.model.p, _rows(fitted)]


def _tests(fitted: FittedGraph) -> Dependence:
    return Dependence(fitted.residuals(_rows(fitted)), _values(fitted), fitted.discrete)


def _log_factors(squares: Floats, freedom: Indices | int, effect: float) -> Floats:
    """The log Bayes factors of χ² statistics, for z's whose means have the variance `effect`."""
    return squares * effect / (2 + 2 * effect) - freedom / 2 * np.log1p(effect)  # type: ignore[no-any-return]


def _log_mixture(squares: Floats, freedom: int, share: float) -> float:
    """The log Bayes factor for a share of these χ² statistics being real, against none."""
    log_factors = _log_factors(squares, freedom, _BEND_EFFECT)
    return float(np.logaddexp(np.log1p(-share), np.log(share) + log_factors).sum())
