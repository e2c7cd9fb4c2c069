"""What hidden causes gain under the chains' own score, which knows the noises' shapes.

A true cause leaves the noises further from Gaussian than the edges that stood in for it did. A
false one mixes them. With few rows that tells more than the correlations do.
"""

import numpy as np

from ...kernels.threads import Threads
from ..cells import draw_hidden
from ..chains import Chains
from ..graph_space import ParentLists
from ..model import Model

_BETAS, _COOLING_SWEEPS = (0.3, 0.45, 0.7), 30  # inverse temperatures; at each
_DRAWS, _SWEEPS = 14, 16  # of the causes, and between two of those


def typical_score(model: Model, graph: ParentLists, rng: np.random.Generator) -> float:
    """The mean log posterior along a short chain, with any hidden causes integrated out.

    That is the score with one draw of them, less the draw's log density (Chib 1995).
    """
    scores = []
    with Threads(1) as threads:
        chain = Chains(model, [graph], rng, threads)
        for beta in _BETAS * model.has_unseen:  # whose graph the Gaussian score chose
            chain.advance(beta, _COOLING_SWEEPS, rough=beta < _BETAS[-1])
        for _ in range(_DRAWS if model.has_unseen else _DRAWS // 2):
            chain.advance(1.0, _SWEEPS)
            density = draw_hidden(model, chain.graphs[0], rng) if model.has_unseen else 0
            scores.append(model.log_posterior(chain.graphs[0]).sum() - density)
    return float(np.mean(scores[-(_DRAWS // 2) :]))
