"""Deciding whether a table has unseen parts, and giving the chains one in which they are seen.

Hidden causes become further variables, and the variables lose their errors and their feedback.
"""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit

from ...arrays import Floats, Indices, Mask
from ..doubts import UNSETTLED
from ..families import fit_families
from ..graph_space import ParentLists, components
from ..misfit import is_strained, may_be_strained
from ..model import FittedGraph, Model
from .background import Background, separate
from .evidence import exact_gain
from .factors import Factors, find_factors, price_of
from .likelihood import Likelihood, Terms, pair_loadings
from .linear import Linear
from .search import Found, is_rival, search

MOST_SEARCHED, MOST_WIDE = 120, 1000  # variables, for the full search and for the quick one
_MOST_WIDE_CAUSES = 20
_VARIABLES_A_CAUSE = 3  # with fewer, the causes can mimic almost any edge
_DENSE = 4  # edges a variable
_ENTRY = 8.0  # nats: the log prior odds against anything unseen
_CLOSE, _CLOSE_A_ROW = 20.0, 0.2  # nats of Gaussian score, which the noises' shapes can overturn
_COPY = 0.9  # a correlation with a variable, from which a cause's draws overfit that variable
_ROUGHNESS = 5.0  # nats, by which two searches' scores for one kind of model can differ


@dataclass(frozen=True)
class Unseen:
    """Matrices are over the observed variables. Without a graph, the model stayed as it was."""

    support: Floats  # for each link, the probability that nothing unseen explains it away
    graph: ParentLists | None = None
    causes: Indices = field(default_factory=lambda: np.zeros(0, np.int64))  # of each hidden column
    alternatives: Floats | None = None  # for each edge, that it is there in place of a hidden cause
    feedback: list[tuple[int, int]] = field(default_factory=list)  # (child, parent)
    blur: float = 0.0
    crowded: bool = False  # whether there are too many causes to tell from edges


def explain_unseen(fitted: FittedGraph, rng: np.random.Generator) -> Unseen | None:
    """Look for unseen parts if there are signs of any, and change the model if they pay."""
    model, n, p = fitted.model, fitted.model.table.n, int(fitted.model.may_have_parents.sum())
    if not 3 <= p <= MOST_WIDE:
        return None
    if not ((strained := is_strained(fitted)) or may_be_strained(fitted)):
        return None
    if not strained or p > MOST_SEARCHED or n <= 2 * p:
        return _with_factors(fitted, rng)
    linear = Linear(fitted)
    factors = find_factors(model, fitted.graph, linear.likelihood.causes, rng)[0]
    guess = linear.with_factors(factors) if factors.score > -_ENTRY else None
    found = search(linear.descent, linear.straight, linear.plain(), guess, rng)
    # The linear model has no spreads, which explain some of what a hidden cause would.
    even = fit_families(model.design, model.prices()._replace(spread=np.inf), *fitted.graph)
    spreads = float(fitted.fits.scores.sum() - even.scores.sum()) * linear.descent.rows / n
    # Each lag is another chance to fit a flaw, and so is each curve, whose form is held fixed.
    entry = _ENTRY * (linear.likelihood.lags + 1) + model.prices().term * linear.curves
    gain = min(found.gain - spreads - entry, found.wary_gain)
    causes = len(linear.descent.causes(found.best.vector))
    crowded = gain > 0 and (causes == linear.likelihood.causes or causes > p // _VARIABLES_A_CAUSE)
    # Edges can mimic so many causes so well that none is found.
    unlisted = crowded or (gain <= 0 and fitted.graph.sizes.sum() > _DENSE * p)
    if unlisted and model.table.lags.any() and (background := separate(model)).dominates:
        return _with_background(model, background, rng)
    unseen = _with_linear(model, linear, found, gain, rng)
    if unseen and crowded:
        return replace(unseen, support=unseen.support.clip(max=UNSETTLED), crowded=True)
    return unseen


def _with_background(model: Model, background: Background, rng: np.random.Generator) -> Unseen:
    """The chains choose among the links that stand out, beside one cause of all the variables."""
    explained, rules = np.flatnonzero(model.may_have_parents), model.constraints
    support = np.ones((model.p, model.p))
    support[explained] = background.support
    support[rules.required] = 1
    model.table.correct(explained, -background.foretold * ~model.design.discrete[explained, None])
    model.constraints = replace(rules, allowed=rules.allowed & (support > 0.5))
    hidden = _draw_hidden(background.loadings[None], background.innovations, rng)
    edges = model.constraints.allowed & (model.table.lags > 0)
    graph = model.add_hidden(hidden, edges, model.may_have_parents[:, None], np.zeros(1, bool))
    return Unseen(support.clip(max=UNSETTLED), graph, np.arange(1), crowded=True)


def _with_factors(fitted: FittedGraph, rng: np.random.Generator) -> Unseen:
    model, p = fitted.model, int(fitted.model.may_have_parents.sum())
    room = max(min(_MOST_WIDE_CAUSES, p // _VARIABLES_A_CAUSE, model.table.n // 3), 1)

    def is_close(factors: Factors) -> bool:
        return abs(factors.score - _ENTRY) < min(_CLOSE, _CLOSE_A_ROW * model.table.n)

    best, *rivals = find_factors(model, fitted.graph, room, rng, is_close)
    edges, support = best.edges, np.ones((model.p, model.p))
    for rival in rivals:
        if is_rival(best.score - rival.score, best.weights, rival.weights):
            support[(rival.weights == 0) & (rival.weights.T == 0)] = UNSETTLED

    def add_to(model: Model) -> ParentLists:
        hidden = _draw_hidden(best.loadings[None], best.weights @ model.table.values, rng)
        return model.add_hidden(hidden, edges, best.loadings != 0, np.zeros(len(hidden), bool))

    gain = best.score - _ENTRY
    if is_close(best) and abs(best.correlations).max(initial=0) < _COPY:
        graph = add_to(trial := deepcopy(model))
        gain = exact_gain(fitted, trial, graph, rng) - price_of(model, best.correlations) - _ENTRY
    if gain <= 0:
        return Unseen(np.minimum(support, _doubting(edges, gain).support))
    support = np.where(best.firm, support, UNSETTLED)
    return Unseen(support, add_to(model), np.arange(len(best.correlations)))


def _doubting(edges: Mask, gain: float) -> Unseen:
    """A model that lost narrowly still casts doubt on the links that it does without."""
    return Unseen(np.where(edges | edges.T, 1, expit(-gain / _ROUGHNESS)))


def _with_linear(
    model: Model, linear: Linear, found: Found, gain: float, rng: np.random.Generator
) -> Unseen | None:
    likelihood, p, explained = linear.likelihood, len(linear.explained), linear.explained
    terms, evidence = map(likelihood.terms, (found.best.vector, found.best.evidence))
    edges = linear.in_model(terms.weights != 0, False) & ~np.eye(model.p, dtype=bool)
    feedback = _feedback(edges, linear.in_model(evidence.weights, 0))
    # A loop cannot be taken out of a discrete variable, where a misfit is the likelier reason.
    loop = _loops(edges)
    unreal = feedback & np.isin(loop, loop[model.design.discrete])
    edges, feedback = edges & ~unreal, feedback & ~unreal
    pairs = np.pad(pair_loadings(terms.shared)[None], ((0, likelihood.lags), (0, 0), (0, 0)))
    loadings = np.concatenate([terms.loadings, pairs], axis=2)
    if not (loadings.any() or terms.blur[0] or feedback.any()):
        return None
    if gain <= 0:
        rival = likelihood.terms((found.rival or found.best).vector)
        return _doubting(edges & linear.in_model(rival.weights != 0, False), gain)

    residuals = recorded = terms.weights @ likelihood.columns
    if terms.blur[0] or feedback.any():
        residuals = _without_errors(likelihood, terms) @ recorded
        square = terms.weights[:, :p]
        looping = square * feedback[np.ix_(explained, explained)]
        changes = residuals - recorded + looping @ likelihood.columns[:p]
        changes = np.linalg.solve(square - looping, changes)
        model.table.correct(explained, changes * likelihood.continuous[:, None])
    hidden = _draw_hidden(loadings, residuals, rng)
    causes, lags = np.nonzero(loadings.any(axis=1).T)
    acted_on, columns = np.zeros((model.p, len(causes)), bool), hidden[causes]
    acted_on[explained] = loadings[lags, :, causes].T != 0
    for column, lag in zip(columns, lags, strict=True):
        column[:] = np.roll(column, lag)
    graph = model.add_hidden(columns, edges & ~feedback, acted_on, causes >= likelihood.causes)

    support, alternatives = _weigh_links(likelihood, found)
    return Unseen(
        linear.in_model(support, 1),
        graph,
        causes,
        linear.in_model(alternatives, 0),
        [(child, parent) for child, parent in np.argwhere(feedback).tolist()],
        float(terms.blur[0]),
    )


def _loops(edges: Mask) -> Indices:
    children, parents = np.nonzero(edges)
    return components(children, parents, len(edges), "strong")


def _feedback(edges: Mask, evidence: Floats) -> Mask:
    """The edges that close a loop when the more evident ones are laid first."""
    loop, reaches, feedback = _loops(edges), np.eye(len(edges), dtype=bool), np.zeros_like(edges)
    looped = edges & (loop[:, None] == loop)
    for child, parent in np.argwhere(looped)[np.argsort(-evidence[looped], kind="stable")]:
        feedback[child, parent] = reaches[parent, child]
        if not feedback[child, parent]:
            reaches[reaches[:, child]] |= reaches[parent]
    return feedback


def _without_errors(likelihood: Likelihood, terms: Terms) -> Floats:
    """The map that gives the residuals the covariance which they would have without errors."""

    def power(covariance: Floats, exponent: float) -> Floats:
        sizes, axes = np.linalg.eigh(covariance)
        return axes * sizes**exponent @ axes.T  # type: ignore[no-any-return]

    wanted = likelihood.within_row(terms) + terms.loadings[0] @ terms.loadings[0].T
    return power(wanted, 0.5) @ power(wanted + likelihood.of_errors(terms), -0.5)


def _draw_hidden(loadings: Floats, residuals: Floats, rng: np.random.Generator) -> Floats:
    """From their Gaussian posterior, in which each frequency stands by itself."""
    n, count = residuals.shape[1], loadings.shape[2]
    noisy = residuals + rng.standard_normal(residuals.shape)
    sums = rng.standard_normal((count, n))
    for lag, each in enumerate(loadings):
        sums += each.T @ np.roll(noisy, -lag, axis=1)
    waves = np.fft.rfft(loadings, n, axis=0) if len(loadings) > 1 else loadings
    covariances = np.linalg.inv(np.eye(count) + waves.conj().mT @ waves)
    return np.fft.irfft((covariances @ np.fft.rfft(sums).T[..., None])[..., 0].T, n)


def _weigh_links(likelihood: Likelihood, found: Found) -> tuple[Floats, Floats]:
    """The chains see one draw of what is unseen, and so cannot weigh a link against it.

    Returns the support of each edge and shared cause, and the probability of an edge in the place
    of each such cause.
    """
    p, evidence = likelihood.variables, likelihood.terms(found.best.evidence)
    against, shared = (
        np.where(odds > -np.inf, np.exp(-odds.clip(-30)), 0)
        for odds in (evidence.weights, evidence.shared)
    )
    against[:, :p] += against[:, :p].T + shared + shared.T
    as_edges = np.zeros((p, p))
    for effect, cause, becomes, gain, _ in found.alternatives:
        if becomes != "reversed":  # which the chains weigh better
            against[[effect, cause], [cause, effect]] += (odds := np.exp(min(gain, 0)))
            as_edges[effect, cause] += odds * (becomes == "edge")
    support = 1 / (1 + against)
    if found.rival:
        lacking = likelihood.terms((found.best.vector != 0) & (found.rival.vector == 0)).weights
        lacking[:, :p] |= lacking[:, :p].T.copy()
        support[lacking] = support[lacking].clip(max=UNSETTLED)
    return support, as_edges * support[:, :p]
