"""The directions that the chains may be sure of, although they rest on a doubtful model."""

import numpy as np

from ..arrays import Floats, Mask
from .model import FittedGraph

UNSETTLED = 0.7  # the most that a link or a direction gets if it is wholly in doubt
_MENDED_DOUBT = 0.8  # shared out among the edges
# Two effects of a variable would correlate; that must exceed chance, and what is found, so often.
_COLLIDER_Z, _COLLIDER_RATIO = 4.0, 3.0


def doubted_directions(fitted: FittedGraph, misfits: Floats, discord: float) -> Floats:
    """For each edge, the probability that the model says nothing about its direction.

    `discord` is the chains' disagreement beyond the tolerance. Chains that have not met are each
    in a mode of their own, and about that share of what they all happen to have is wrong.
    """
    (children, parents), rules = fitted.graph.edges(), fitted.model.constraints
    # A surface got its direction from a family that fits worse.
    reasons = misfits, _mended(fitted), _at_discrete(fitted), fitted.surfaces[children]
    reversible = rules.allowed[parents, children] & ~rules.precedes[children, parents]
    doubts: Floats = np.max(reasons, axis=0).clip(min(discord / (1 - UNSETTLED), 1)) * reversible
    return doubts * ~_colliding(fitted, doubts > 0.05)  # a slighter doubt decides nothing


def _mended(fitted: FittedGraph) -> Floats:
    """With curves or transforms either direction may fit, unless other edges vouch for them."""
    model, (children, parents) = fitted.model, fitted.graph.edges()
    mended = np.isin(np.arange(model.p), list(model.table.transforms))
    mended[model.curved_edges(fitted.fits)[0]] = True
    mended |= fitted.fits.rates.any(axis=1)
    return (mended[children] | mended[parents]) * _MENDED_DOUBT / (len(children) + 1)


def _at_discrete(fitted: FittedGraph) -> Mask:
    """A discrete effect has no density, so it fits about as well as a cause.

    If a two-valued one is a cause, that also changes what its neighbours tell about each other.
    """
    edges = fitted.graph.matrix()
    doubted = edges & fitted.discrete[:, None]
    for outcome in np.flatnonzero(fitted.binary):
        causes, near = edges[outcome], edges[outcome] | edges[:, outcome]
        doubted[np.ix_(causes, near)] = doubted[np.ix_(near, causes)] = True
    return doubted[fitted.graph.edges()]


def _colliding(fitted: FittedGraph, asked: Mask) -> Mask:
    """Which of the edges asked about have a direction that needs no model of the noise.

    Two parents that each go with their child but not with each other cannot be its effects.
    """
    model, (children, _) = fitted.model, fitted.graph.edges()
    gram, colliding = model.design.gram, np.zeros(len(children), bool)
    for child in np.unique(children[asked]):
        parents = fitted.graph.parents(child)
        if_effect = abs(np.outer(gram[child, parents], gram[child, parents]))
        found, chance = abs(gram[np.ix_(parents, parents)]), model.table.n**-0.5
        apart = (if_effect > _COLLIDER_Z * chance) & (found < _COLLIDER_RATIO * chance)
        apart &= if_effect > _COLLIDER_RATIO * found
        colliding[children == child] = apart[:, parents < model.table.observed].any(axis=1)
    return colliding
