"""The schedule: cool the chains, sample, and go round again where they disagree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices, Mask
from ..steps.progress import Bar
from .cells import draw_cells
from .chains import Chains
from .model import FittedGraph, Model
from .walk import SWEEPS_PER_DRAW

_FIRST_ROUND = 240  # sweeps
_STEPS, _LEAST_BUDGET, _MOST_BUDGET = 600_000, 1000, 7000  # of a chain by default; in sweeps
_SPARSE = 1.75  # edges a variable
_COOLING = 0.45  # the share of a round that comes before the sampling
_STAGES, _ROUGH_STAGES = 6, 3
_HOTTEST_ROWS = 30  # what the data is worth when cooling starts
_FLEXIBLE_EFFORT = 3
_MOST_GROWTH = 10  # of a round, over all those before it
_DISPUTED = 0.04  # an edge's variance between chains from which its ends are reheated
_IMPUTATIONS = 6  # tables in a round, where cells are drawn


class Progress(Bar):
    """Counts each stage's sweeps towards the most that it may take, so the time left is a bound."""

    def __init__(self, shown: bool) -> None:
        super().__init__(bar_format="{desc}", leave=False, disable=not shown)
        self.part = ""  # of the table, where it is not the whole

    def begin(self, stage: str, most: int | None = None) -> None:
        self.desc, self.total = stage + self.part, most
        self.bar_format = (
            "{l_bar}{bar}| [{elapsed}, at most {remaining} left]" if most else "{desc}"
        )
        self.reset()


class Posterior(NamedTuple):
    """The edges that were ever drawn, as child · p + parent and rising, with their frequencies."""

    keys: Indices
    probabilities: Floats
    disagreement: float
    sweeps: int
    most_parents: Indices  # that each variable had in any chain, when it was looked at


def sample_posterior(
    chains: Chains,
    tolerance: float,
    max_sweeps: int | None,
    rng: np.random.Generator,
    progress: Progress,
) -> Posterior:
    """Work until the chains agree within `tolerance`, or each has made `max_sweeps` sweeps."""
    model, p, count = chains.model, chains.model.p, len(chains.graphs)
    max_sweeps = max_sweeps or _budget(model)
    progress.begin("Sampling graphs", max_sweeps)
    drawing = model.table.unknown.any()
    blocks = _IMPUTATIONS if drawing else 2
    keys, counts = np.zeros(0, np.int64), np.zeros((count, 0))
    used, draws, sizes = 0, 0.0, chains.graphs[0].sizes.copy()
    # Curves and spreads can hold a wrong direction in place, and are often the sign of one.
    first_round = _FIRST_ROUND * (_FLEXIBLE_EFFORT if len(model.table.flexible) else 1)
    sweeps, unsettled = min(first_round, max_sweeps), np.ones(p, bool)
    while True:
        earlier = [chains.graphs[0].copy()]
        cooling = int(sweeps * _COOLING)
        anneal(chains, cooling, unsettled, _HOTTEST_ROWS)
        progress.update(cooling)
        improved = chains.recombine(earlier)
        each = max((sweeps - cooling) // (blocks * SWEEPS_PER_DRAW), 1)
        # Earlier rounds count less, as they started from worse graphs.
        counts, draws = counts / 2, draws / 2 + blocks * each
        for block in range(blocks):
            if drawing:
                draw_cells(FittedGraph(model, chains.graphs[block % count]), rng)
                model.refresh()
            drawn = chains.advance(1.0, each * SWEEPS_PER_DRAW, draw=True)
            keys, counts = _tally(keys, counts, drawn)
            sizes = np.max([sizes, *(graph.sizes for graph in chains.graphs)], axis=0)
            progress.update(each * SWEEPS_PER_DRAW)
        used += sweeps

        probabilities, spread = counts.mean(axis=0) / draws, (counts / draws).var(axis=0, ddof=1)
        disagreement = float(spread.sum() / max(probabilities.sum(), p / 2))
        # While rounds still find far better graphs, agreement is no sign of the best one.
        if (disagreement <= tolerance and not improved.any()) or used >= max_sweeps:
            return Posterior(keys, probabilities, disagreement, used, sizes)
        # Monte Carlo variance falls in proportion to the work.
        sweeps = min(
            int(used * np.clip(disagreement / tolerance, 1, _MOST_GROWTH)), max_sweeps - used
        )
        if max_sweeps - used - sweeps < used:
            sweeps = max_sweeps - used
        children, parents = np.divmod(keys, p)
        disputed, unsettled = spread >= spread.max(initial=0).clip(max=_DISPUTED), improved
        unsettled[children[disputed]] = unsettled[parents[disputed]] = True
        unsettled[parents[unsettled[children] & (probabilities > 0.5)]] = True


def _budget(model: Model) -> int:
    """Fewer sweeps where each costs more: with many variables, or many parents each."""
    sweeps = np.clip(_STEPS / model.prior.observed, _LEAST_BUDGET, _MOST_BUDGET)
    parents = model.prior.edges / max(model.may_have_parents.sum(), 1)
    return max(int(sweeps / max(parents / _SPARSE, 1) ** 2), 2 * _FIRST_ROUND)


def anneal(chains: Chains, sweeps: int, nodes: Mask, hottest_rows: float) -> None:
    """From a temperature at which the data count as a few rows down to the posterior itself."""
    betas = np.geomspace(min(hottest_rows / chains.model.table.n, 1), 1, _STAGES)
    each = sweeps // _STAGES * len(nodes) // max(nodes.sum(), len(nodes) // 4, 1)
    for stage, beta in enumerate(betas):
        chains.advance(beta, each, nodes, rough=stage < _ROUGH_STAGES)
        if stage == _ROUGH_STAGES - 1 and sweeps > _FIRST_ROUND:
            model, before = chains.model, chains.model.curved_share
            model.learn(chains.graphs)
            # With many rows, chains that are still warm can lack all curves. 0 would rule them out.
            model.curved_share = model.curved_share or before
    chains.model.learn(chains.graphs)


def _tally(keys: Indices, counts: Floats, drawn: list[NDArray[np.int32]]) -> tuple[Indices, Floats]:
    found = [np.unique(edges, return_counts=True) for edges in drawn]
    merged = np.unique(np.concatenate([keys, *(edges for edges, _ in found)]))
    totals = np.zeros((len(counts), len(merged)))
    totals[:, np.searchsorted(merged, keys)] = counts
    for total, (edges, times) in zip(totals, found, strict=True):
        total[np.searchsorted(merged, edges)] += times
    return merged, totals
