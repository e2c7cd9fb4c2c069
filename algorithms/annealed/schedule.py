"""The schedule: cool the chains, sample, and go round again where they disagree."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Mask
from .population import Population
from .walk import TALLY_EVERY

_FIRST_ROUND = 1000  # sweeps
_COOLING = 0.6  # the share of a round that comes before the sampling
_STAGES = 12
_HOTTEST_ROWS = 30  # what the data is worth when cooling starts
_DISPUTED = 0.04  # an edge's variance between chains from which its ends are reheated
_LEAST_STEPS = 40  # in a sweep, so that a few variables get as thorough a search as many


class Posterior(NamedTuple):
    probabilities: Floats
    disagreement: float
    sweeps: int


def sample_posterior(
    population: Population, tolerance: float, max_sweeps: int, tick: Callable[[int], object]
) -> Posterior:
    """Work until the chains agree within `tolerance`, or each has made `max_sweeps` sweeps."""
    p = population.data.p
    everyone = np.ones(p, bool)
    counts = np.zeros((len(population.chains), p, p), np.float32)
    used, tallies = 0, 0.0
    sweeps, unsettled = min(_FIRST_ROUND, max_sweeps), everyone
    while True:
        earlier = population.snapshot() if used else []
        cooling = int(sweeps * _COOLING)
        _cool(population, cooling, unsettled, tick)
        stuck = population.graft(earlier)
        draws = max((sweeps - cooling) // (2 * TALLY_EVERY), 1)
        counts *= 0.5  # later rounds start from better graphs
        for _ in range(2):
            population.advance(1.0, draws * TALLY_EVERY, _visits(everyone), counts)
            tick(draws * TALLY_EVERY)
        used, tallies = used + sweeps, tallies * 0.5 + 2 * draws

        frequencies = counts / np.float32(tallies)
        probabilities = frequencies.mean(axis=0, dtype=float)
        spread = frequencies.var(axis=0, ddof=1)
        disagreement = float(spread.sum() / max(probabilities.sum(), p / 2))
        # Agreement that grafting has brought about is no sign of the best graph.
        if (disagreement <= tolerance and not stuck.any()) or used >= max_sweeps:
            return Posterior(probabilities, disagreement, used)
        # Monte Carlo variance falls in proportion to the work.
        sweeps = min(int(used * max(disagreement / tolerance, 1)), max_sweeps - used)
        if max_sweeps - used - sweeps < used:
            sweeps = max_sweeps - used
        disputed = spread >= min(_DISPUTED, spread.max())
        unsettled = stuck | disputed.any(axis=0) | disputed.any(axis=1)
        unsettled = unsettled | (probabilities[unsettled] > 0.5).any(axis=0)


def _cool(population: Population, sweeps: int, nodes: Mask, tick: Callable[[int], object]) -> None:
    """From a heat at which the data count as a few rows down to the posterior itself."""
    heats = np.geomspace(min(_HOTTEST_ROWS / population.data.n, 1), 1, _STAGES)
    population.use_shape_prior(rough=True)
    for stage, heat in enumerate(heats):
        population.advance(heat, sweeps // _STAGES, _visits(nodes))
        tick(sweeps // _STAGES)
        if stage in (0, 1, 4, 7, 9):
            population.learn_shape_prior(rough=stage < 9)
        if stage >= 4:
            population.learn_edge_prior()


def _visits(nodes: Mask) -> Indices:
    """The chosen nodes, repeated to fill a sweep."""
    chosen = np.flatnonzero(nodes)
    return np.tile(chosen, round(max(len(nodes), _LEAST_STEPS) / len(chosen)))
