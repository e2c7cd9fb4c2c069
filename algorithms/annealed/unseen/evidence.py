"""What hidden causes gain under the chains' own score, which knows the noises' shapes.

A true cause leaves the noises further from Gaussian than the edges that stood in for it did. A
false one mixes them. With few rows, that tells more than the correlations do.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...kernels.threads import Threads
from ..cells import redraw_hidden
from ..chains import Chains
from ..graph_space import ParentLists
from ..model import FittedGraph, Model

_BETAS, _COOLING_SWEEPS = (0.3, 0.45, 0.7), 30  # inverse temperatures, and the sweeps at each
_SWEEPS = 16  # between two scores
_FIRST, _SETTLING, _COUNTED = 3, 4, 7  # scores
_HOPELESS = 35.0  # nats behind after the first scores


def exact_gain(
    plain: FittedGraph, hidden: Model, graph: ParentLists, rng: np.random.Generator
) -> float:
    """How much higher the log posterior is along a short chain in the model with `hidden` causes.

    That model is changed. Its `graph` comes from the Gaussian score, so the chain starts warm.
    """
    hidden.prior = plain.model.prior
    with Threads(1) as threads:
        chain = Chains(plain.model, [plain.graph], rng, threads)
        without = float(np.mean([*islice(_scores(chain, rng), _COUNTED)]))
        chain = Chains(hidden, [graph], rng, threads)
        for beta in _BETAS:
            chain.advance(beta, _COOLING_SWEEPS, rough=beta < _BETAS[-1])
        scores = _scores(chain, rng)
        if (gain := max(islice(scores, _FIRST)) - without) < -_HOPELESS:
            return gain
        return float(np.mean([*islice(scores, _SETTLING, _SETTLING + _COUNTED)]) - without)


def _scores(chain: Chains, rng: np.random.Generator) -> Iterator[float]:
    """A hidden cause is integrated out by taking off its draw's log density (Chib 1995)."""
    model, (graph,) = chain.model, chain.graphs
    while True:
        chain.advance(1.0, _SWEEPS)
        density = redraw_hidden(model, graph, rng) if model.has_unseen else 0
        yield float(model.log_posterior(graph).sum() - density)
