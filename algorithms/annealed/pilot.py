"""A short search by one chain, in turns with mending the table, before the real search starts."""

import numpy as np

from ..data import Data
from ..kernels.threads import Threads
from ..steps.likelihood_ratio import pairwise_order
from ..steps.prune import prune
from .cells import mend_cells
from .chains import Chains, search_orders
from .graph_space import ParentLists
from .misfit import bending, is_strained, misfit_probabilities, promising_products
from .model import FittedGraph, Model
from .noise_order import improved_order
from .schedule import Progress, anneal
from .transform_choice import choose_transforms, skewed_variables

_MOST_ROUNDS = 8
_SWEEPS = 120
_HOTTEST_ROWS = 100
_FRESH_CHAINS, _FRESH_SWEEPS, _FRESH_HOTTEST_ROWS = 3, 240, 30
_BENDING = 3.0  # log Bayes factor, from which curves and spreads are offered
_BENT_VARIABLE = 16.0  # z², from which a variable is tried on other scales
_FEW_CHANGES = 2
_MANY_ERRORS = 0.1  # cells a variable, newly set aside, that call for another round
_RARE = 0.03  # of the edges: with fewer curves and spreads, other variables are offered none
MOST_FLEXIBLE = 200  # variables that get terms for them
_PASSES, _DENSE_PASSES = 4, 24  # of the search of orders
_HOTTEST_ORDER, _COLDEST_ORDER = 1.0, 0.1  # its temperatures, in edge penalties
_QUICK_PAIRWISE = 2e7  # rows × variables², up to which Pairwise-LiNGAM costs little
_DENSE = 2.5  # edges a variable
_LENIENT = 0.3  # times BIC's price of a parent
_MANY_PAIRS = 0.25  # the share that is linked, from which the noises' order is worth improving
_MOST_ORDERED = 600  # variables, beyond which a sparse graph is not worth a search of orders


def mend(
    model: Model, rng: np.random.Generator, threads: Threads, progress: Progress
) -> ParentLists:
    """Find the table's flaws and fit the priors; returns a good graph to start from."""
    progress.begin("Mending the table", _MOST_ROUNDS * _SWEEPS)
    table, tried = model.table, set[tuple[int, ...]]()
    graph = gaussian_graph(model, model.required_graph(), rng)
    model.learn([graph])
    mend_cells(model, graph, rng)
    gaussian = graph
    for round_ in range(_MOST_ROUNDS):
        graph = _improve(model, graph, rng, threads)
        progress.update(_SWEEPS)
        if round_ == _MOST_ROUNDS - 1:
            break
        changes = _mend_columns(model, graph, tried)
        # A skewed variable can fit better alone than with a cause, until it is transformed.
        cut_off = np.setdiff1d(gaussian.edges(), graph.edges()) if round_ == 0 else np.zeros(0, int)
        if len(cut_off := cut_off[skewed_variables(model)[cut_off]]):
            changes += choose_transforms(model, gaussian, cut_off)
        changes += mend_cells(model, graph, rng) > _MANY_ERRORS * table.observed
        changes += round_ == 0 and table.missing.any()  # the first draws rested on a rough graph
        if not changes:
            if not (better := _unstuck(model, graph, rng, threads)):
                break
            graph = better
    return graph


def _unstuck(
    model: Model, graph: ParentLists, rng: np.random.Generator, threads: Threads
) -> ParentLists | None:
    """A far better graph from fresh starts, if this one looks as if something were unseen.

    Among curves one short chain can end in such a graph, and hidden causes would then patch it.
    """
    if not (model.curved_share and is_strained(FittedGraph(model, graph))):
        return None
    chains = Chains(model, starting_graphs(model, graph, _FRESH_CHAINS, rng), rng, threads)
    anneal(chains, _FRESH_SWEEPS, np.ones(model.p, bool), _FRESH_HOTTEST_ROWS)
    return chains.graphs[0] if chains.recombine([graph]).any() else None


def _mend_columns(model: Model, graph: ParentLists, tried: set[tuple[int, ...]]) -> int:
    """Offer curves, spreads and products, and choose transforms; returns the number of changes."""
    table, fitted, changes = model.table, FittedGraph(model, graph), 0
    evidence, bends = bending(fitted)
    bent = evidence > _BENDING
    several_transformed = len(set(table.originals[[*table.transforms]])) > 1
    suspects = skewed_variables(model) | table.discrete | several_transformed
    suspects |= bent & (bends > _BENT_VARIABLE)
    suspects[list(table.transforms)] = True
    # A curve or a transform can earn what a fixed shape loses on a noise. But where most noises
    # depend on their causes, a free shape would only reward a variable for having none.
    if bent or len(table.flexible) or suspects.any():
        misfits = misfit_probabilities(fitted)
        model.has_free_shapes = bool(misfits.sum() <= len(misfits) / 2)
    products = promising_products(fitted) if bent or len(table.flexible) else table.products
    # Further products are worth a round as long as the last ones found a use.
    untried = {*map(tuple, products.tolist())} - tried
    wanted = untried and (not tried or len(fitted.interactions[1]))
    if (bent and not len(table.flexible)) or wanted:
        model.offer_terms(np.sort(np.argsort(-bends)[:MOST_FLEXIBLE]), products)
        tried |= untried
        changes += 1
    elif len(table.flexible) and model.curved_share + model.spreading_share < _RARE:
        model.keep_used_terms(graph)
    if suspects.any():
        changes += choose_transforms(model, graph, np.flatnonzero(suspects))
    if changes > _FEW_CHANGES:  # each variable's best scale depends on its neighbours'
        changes += choose_transforms(model, graph, np.arange(table.observed))
    return changes


def _improve(
    model: Model, graph: ParentLists, rng: np.random.Generator, threads: Threads
) -> ParentLists:
    others = [graph]
    if not model.curved_share:
        graph = gaussian_graph(model, graph, rng)
    # Curves can be the sign of a wrong direction that the Gaussian score favours.
    doubtful = len(model.table.flexible) and model.table.n * model.p**2 < _QUICK_PAIRWISE
    if (_dense(model) or doubtful) and model.p < model.table.n:
        others.append(_pairwise_graph(model, rng, threads))
    chains = Chains(model, [graph], rng, threads)
    anneal(chains, _SWEEPS, np.ones(model.p, bool), _HOTTEST_ROWS)
    chains.recombine([graph, *others])
    return chains.graphs[0]


def gaussian_graph(model: Model, start: ParentLists, rng: np.random.Generator) -> ParentLists:
    passes = _DENSE_PASSES if _dense(model) else _PASSES
    temperatures = np.geomspace(_COLDEST_ORDER, _HOTTEST_ORDER, passes)[::-1].tolist()
    if model.p > _MOST_ORDERED and not _dense(model):
        return start
    return search_orders(
        model.correlation, model.prior, model.constraints, start, temperatures, rng
    )[0]


def _dense(model: Model) -> bool:
    return model.prior.edges > _DENSE * model.prior.observed


def _pairwise_graph(model: Model, rng: np.random.Generator, threads: Threads) -> ParentLists:
    """A graph whose order comes from the noises alone, as it must where most pairs are linked."""
    values, p, n, rules = model.table.values, model.p, model.table.n, model.constraints
    data = Data(values.T, values, np.ones(p), model.correlation, list(range(p)), n)
    order = pairwise_order(data, rules.precedes, threads.count)
    if not _dense(model) or model.prior.edges < _MANY_PAIRS * p * (p - 1) / 2:
        return model.nearest_graph(prune(data, order, "ebic", rules))
    # At the full price, adding parents one by one stops too soon. A cold chain drops the spare.
    full = prune(data, improved_order(values, order, rules.precedes), _LENIENT, rules)
    chain = Chains(model, [model.nearest_graph(full)], rng, threads)
    chain.advance(1.0, _SWEEPS)
    return chain.graphs[0]


def starting_graphs(
    model: Model, pilot: ParentLists, count: int, rng: np.random.Generator
) -> list[ParentLists]:
    """The pilot's graph, and others found afresh, so that agreement means something."""
    if model.has_unseen:  # the drawn causes suit that graph alone
        return [pilot] * count
    empty = model.required_graph()
    return [pilot, *(gaussian_graph(model, empty, rng) for _ in range(count - 1))]
