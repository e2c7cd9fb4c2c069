"""Draws of the graph and of its weights, and the intervals that they give.

A draw keeps each edge with its probability, adds runners-up with theirs, and fits each variable to
the parents that it then has. A reversed edge is one that is absent from its own direction.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path
from scipy.special import ndtri, stdtrit

from ..algorithms import settled, standardised
from ..methods.estimates import Matrix

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

RUNNER_UP = 0.05  # the least confidence of an edge that is shown or drawn beside the graph
TAIL = 0.025
_DRAWS = 400
_MAX_CELLS = 10_000_000  # of all edges' draws; a very dense graph gets fewer
_CERTAIN = 0.995
_MAX_REFITTED = 40  # possible parents, beyond which a draw only drops edges


class Draws(NamedTuple):
    targets: Indices
    sources: Indices
    weights: Matrix  # edges × draws


def draw_weights(weights: Matrix, probabilities: Matrix, errors: Matrix, X: Matrix) -> Draws:
    """Around the method's `weights`, and with their standard `errors`."""
    (Z, scales), (rows, size) = standardised(X), X.shape
    m, edges = len(weights), weights != 0
    order = np.argsort(causes_first(edges))
    earlier = np.pad(order[:, None] > order, ((0, 0), (0, size - m)), constant_values=True)
    possible = (edges | earlier & (probabilities >= RUNNER_UP)) & settled(edges)[:, None]
    possible[np.isnan(probabilities).any(axis=1)] = False
    crowded = possible.sum(axis=1) > _MAX_REFITTED
    possible[crowded] &= edges[crowded]
    targets, sources = np.nonzero(possible)
    count = int(np.clip(_MAX_CELLS * TAIL // max(len(targets), 1), 2, _DRAWS * TAIL) / TAIL)
    # Evenly spread shares, shuffled, make an interval far steadier than independent ones.
    rng, shares = np.random.default_rng(0), (np.arange(count) + 0.5) / count
    normal, correlation = ndtri(shares), Z.T @ Z / rows
    drawn = np.empty((len(targets), count))
    for node in np.unique(targets):
        parents = np.flatnonzero(possible[node])
        chances = probabilities[node, parents]
        shuffles = rng.permuted(np.tile(np.arange(count), (2, len(parents), 1)), axis=2)
        present = np.where(chances > _CERTAIN, 1, chances) > shares[shuffles[0]].T
        kept, units = edges[node, parents], scales[node] / scales[parents]
        sets, which = _parent_sets(kept, present)
        slopes, roots = _regressions(correlation, rows, node, parents, sets)
        noise = normal[shuffles[1]].T
        noise = noise @ roots[0].T if len(sets) == 1 else (roots[which] @ noise[..., None])[..., 0]
        ratio = errors[node, parents] / units / np.linalg.norm(roots[0], axis=1)
        noise *= np.where(kept & np.isfinite(ratio), ratio, 1)
        shifts = slopes[which] - slopes[0] + noise
        drawn[targets == node] = (present * (weights[node, parents] + shifts * units)).T
    return Draws(targets, sources, drawn)


def draw_alone(weights: Matrix, errors: Matrix, probabilities: Matrix, count: int) -> Matrix:
    """Draws of weights that do not depend on each other, or on the rest of the graph."""
    shares = np.tile((np.arange(count) + 0.5) / count, (2, len(weights), 1))
    noise, presence = np.random.default_rng(0).permuted(shares, axis=2)
    drawn = weights[:, None] + errors[:, None] * ndtri(noise)
    return np.where(presence < probabilities[:, None], drawn, 0)


def causes_first(edges: Flags) -> Indices:
    """The variables, by their number of ancestors within a row."""
    steps = shortest_path(edges[:, : len(edges)], method="D", unweighted=True)
    return np.argsort(np.isfinite(steps).sum(axis=1), kind="stable")


def interval(draws: Matrix) -> Matrix:
    """The lower and the upper end for each row.

    The tails are equal, unless cutting just one halves the interval. It then leaves out the few
    draws that lack an edge, which lie far off at zero.
    """
    draws, tail = np.sort(draws, axis=1), round(TAIL * draws.shape[1])
    ends = (draws[:, [tail - 1, -tail]] + draws[:, [tail, -tail - 1]]).T / 2
    for other in draws[:, [2 * tail, -1]].T, draws[:, [0, -2 * tail - 1]].T:
        ends = np.where(2 * (other[1] - other[0]) < ends[1] - ends[0], other, ends)
    return np.asarray(ends + 0.0)  # never -0.0


def _parent_sets(kept: Flags, present: Flags) -> tuple[Flags, Indices]:
    """The graph's own parents, then each set that was drawn; and the set of each draw."""
    if len(kept) > _MAX_REFITTED or (present == kept).all():
        return kept[None], np.zeros(len(present), np.intp)
    keys = present @ 2 ** np.arange(len(kept))
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return np.vstack([kept, present[first]]), which + 1


def _regressions(
    correlation: Matrix, rows: int, node: int, parents: Indices, sets: Flags
) -> tuple[Matrix, Matrix]:
    """For each set of parents, the slopes and a square root of their covariance."""
    identity = np.eye(len(parents))
    both = sets[:, :, None] & sets[:, None]
    grams = np.where(both, correlation[np.ix_(parents, parents)], identity) + 1e-10 * identity
    roots = np.linalg.inv(np.linalg.cholesky(grams)).transpose(0, 2, 1)
    explained = np.einsum("sji,sj->si", roots, correlation[node, parents] * sets)
    freedom = np.maximum(rows - 1 - sets.sum(axis=1), 1)
    spread = np.sqrt(np.maximum(1 - np.square(explained).sum(axis=1), 1e-16) / freedom)
    spread *= stdtrit(freedom, TAIL) / ndtri(TAIL)
    return np.einsum("sij,sj->si", roots, explained), roots * spread[:, None, None]
