"""A quick search for hidden causes of many variables, by structural EM under the Gaussian score.

It gives the full search a start, and stands in for it where rows are few or variables many.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from ...arrays import Floats, Mask
from ...kernels.regression import TINY, least_squares
from ..chains import search_orders
from ..graph_space import ParentLists
from ..model import Model, with_hidden
from .search import is_rival

_STRONG = (0.45, 0.7)  # partial correlations: such edges alone leave the causes in the noises
_FREE_ROUNDS, _SPARSE_ROUNDS = 4, 3  # with every variable as their child; with a choice
_EM_STEPS, _ROTATIONS = 3, 30
_TEMPERATURES = (0.3, 0.05)
_LEAST_CHILDREN, _FURTHER_STARTS = 4, 6
_NEARLY = 0.7  # of the graph's score: several causes are tried where their components reach it
# A cause that is much like one variable may be only that variable without its measurement error.
_LIKENESS, _LIKENESS_PRICE = 0.8, 150.0  # a correlation; nats for each unit beyond it


class Factors(NamedTuple):
    """weights · variables = loadings · causes + standardised noises"""

    score: float
    weights: Floats
    loadings: Floats
    correlations: Floats  # causes × variables
    firm: Mask  # the links that are needed even if every cause acts on every variable

    @property
    def edges(self) -> Mask:
        return (self.weights != 0) & ~np.eye(len(self.weights), dtype=bool)  # type: ignore[no-any-return]


def find_factors(
    model: Model,
    graph: ParentLists,
    most: int,
    rng: np.random.Generator,
    is_close: Callable[[Factors], bool] = lambda _: False,
) -> list[Factors]:
    """With one cause, or as many as stand out; the best first.

    A score is the gain over the best graph without any. If the best `is_close` to a decision,
    further lone causes start as the likeness of a variable each.
    """
    correlation, explained, n = model.correlation, model.may_have_parents, model.table.n
    graph, plain = search_orders(
        correlation, model.prior, model.constraints, graph, _TEMPERATURES, rng
    )
    starts, p, found = [model.required_graph()], int(explained.sum()), []
    for faint in _STRONG:
        setting = correlation, model.prior._replace(faint=faint), model.constraints
        starts.append(search_orders(*setting, starts[0], _TEMPERATURES, rng)[0])
    for start in starts:
        noises = noises_of(correlation, start.matrix())
        own, noises = n * np.log(noises.diagonal()).sum(), noises[explained]
        sizes, axes = eigh(noises @ correlation @ noises.T, subset_by_index=(p - most, p - 1))
        sizes, axes = sizes[::-1].clip(TINY), axes[:, ::-1]
        guesses = (0.9 * axes / np.sqrt(sizes)).T @ noises @ correlation
        found.append(_expect_and_maximise(model, guesses[:1], rng))
        # The score if these components were all that linked the noises (Tipping and Bishop 1999).
        counts = np.arange(1, most + 1)
        rests = (p - counts) * np.log((p - sizes.cumsum()).clip(TINY) / (p - counts))
        fits = own - n / 2 * (np.log(sizes).cumsum() + rests) - 2 * counts * cause_price(p)
        fits -= model.prior.penalties(model.most_parents)[start.sizes].sum()
        if (count := fits.argmax() + 1) > 1 and fits.max() > _NEARLY * plain:
            found.append(_without_spare(model, _sparsest(guesses[:count]), plain, rng))

    def scored(each: Factors) -> Factors:
        return each._replace(score=each.score - plain - _hubs_lead(model, graph, each))

    found = [*map(scored, found)]
    if is_close(max(found, key=lambda each: each.score)):
        for variable in rng.permutation(np.flatnonzero(explained))[:_FURTHER_STARTS]:
            alike = _LIKENESS * correlation[[variable]]
            found.append(scored(_expect_and_maximise(model, alike, rng)))
    return sorted(found, key=lambda each: -each.score)


def _hubs_lead(model: Model, graph: ParentLists, factors: Factors) -> float:
    """What the prior's liking for hubs adds to the graph, since a lone cause may be just a hub.

    Against several causes it would only reward the variables that stand in for them.
    """
    if len(factors.correlations) > 1:
        return 0.0
    other = model.nearest_graph(factors.edges)
    return float(model.prior.log_bonuses(graph).sum() - model.prior.log_bonuses(other).sum())


def _without_spare(
    model: Model, correlations: Floats, plain: float, rng: np.random.Generator
) -> Factors:
    """Drop the weakest cause for as long as that pays, and not just by edges in its place.

    It gives up where the spare causes' prices would not make up the way to the `plain` score.
    """
    best = _expect_and_maximise(model, correlations, rng)
    price = cause_price(int(model.may_have_parents.sum()))
    while (spare := len(best.correlations) - 1) > 0 and best.score + spare * price > plain:
        weakest = np.square(best.loadings).sum(axis=0).argmin()
        fewer = _expect_and_maximise(model, np.delete(best.correlations, weakest, 0), rng)
        lead = fewer.score - best.score
        if lead <= 0 or is_rival(lead, fewer.weights, best.weights):
            break
        best = fewer
    return best


def cause_price(variables: int) -> float:
    """Minus the log prior of a choice of children, when each variable has even odds."""
    return variables * float(np.log(2))


def price_of(model: Model, correlations: Floats) -> float:
    """Of the causes that have these correlations with the variables, beside their edges."""
    alike = (abs(correlations).max(axis=1) - _LIKENESS).clip(0).sum()
    each = cause_price(int(model.may_have_parents.sum()))
    return float(len(correlations) * each + _LIKENESS_PRICE * alike)


def noises_of(correlation: Floats, parents: Mask) -> Floats:
    """The matrix that takes the variables to their standardised noises."""
    weights = least_squares(correlation, parents)
    deviations = np.sqrt((1 - np.einsum("ij,ij->i", weights, correlation)).clip(TINY))
    return (np.eye(len(weights)) - weights) / deviations[:, None]  # type: ignore[no-any-return]


def _sparsest(correlations: Floats) -> Floats:
    """The rotation of the causes in which each acts on few variables (Kaiser's varimax)."""
    rotated = correlations
    for _ in range(_ROTATIONS):
        pull = rotated * (rotated**2 - np.mean(rotated**2, axis=1, keepdims=True))
        left, _, right = np.linalg.svd(pull @ correlations.T)
        rotated = left @ right @ correlations
    return rotated


def _expect_and_maximise(model: Model, correlations: Floats, rng: np.random.Generator) -> Factors:
    """Search for a graph given the causes' correlations, and refit those given the graph."""
    observed, prior, p, count = model.correlation, model.prior, model.p, len(correlations)
    sparse = with_hidden(model.constraints, np.tile(model.may_have_parents[:, None], count))
    free = replace(sparse, required=sparse.required.copy())
    free.required[:, p:], most = sparse.allowed[:, p:], model.most_parents + count
    graph, joint = ParentLists.from_matrix(free.required, most), np.eye(p + count)
    joint[:p, :p], joint[p:, :p], joint[:p, p:] = observed, correlations, correlations.T
    for rules in [free] * _FREE_ROUNDS + [sparse] * _SPARSE_ROUNDS:
        graph = search_orders(joint, prior, rules, graph, _TEMPERATURES, rng)[0]
        if rules is free:
            firm = graph.matrix()[:p, :p]
        for _ in range(_EM_STEPS):
            noises = noises_of(joint, graph.matrix())[:p]
            weights, loadings = noises[:, :p], -noises[:, p:]
            doubt = np.linalg.inv(np.eye(count) + loadings.T @ loadings)
            estimates = doubt @ loadings.T @ weights
            shared = estimates @ observed
            explained = shared @ estimates.T
            whitening = np.linalg.cholesky(explained + doubt + TINY * np.eye(count))
            joint[p:, :p] = np.linalg.solve(whitening, shared)
            joint[:p, p:] = joint[p:, :p].T

    misfit = np.vdot(weights @ observed, weights) - p - np.trace(np.linalg.solve(doubt, explained))
    fit = 2 * np.log(weights.diagonal()).sum() + np.linalg.slogdet(doubt)[1] - misfit
    children = np.count_nonzero(loadings, axis=0)
    score = prior.n / 2 * fit - prior.penalties(most)[graph.sizes].sum()
    score += children.sum() * prior.log_odds_against()
    used = children > 0
    score -= price_of(model, joint[p:, :p][used])
    score = score if children.max() >= _LEAST_CHILDREN else -np.inf
    return Factors(score, weights, loadings[:, used], joint[p:, :p][used], firm | firm.T)
