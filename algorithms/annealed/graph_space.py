"""A sparse graph in the form that the kernels change in place, and the prior on graphs."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import gammaln

from ..arrays import Floats, Indices, Mask
from ..kernels.graphs import topological_order

_CONCENTRATIONS = 2.0 ** np.arange(-4, 6)  # of the degrees: small where a few hubs have most
_FAINT_ROWS = 100  # a weight that so many rows cannot tell from zero is seldom real


class ParentLists(NamedTuple):
    """families[i, :sizes[i]] are i's parents, rising, and i follows them."""

    families: Indices
    sizes: Indices

    @classmethod
    def from_edges(cls, children: Indices, parents: Indices, p: int, most: int) -> "ParentLists":
        order, sizes = np.lexsort((parents, children)), np.bincount(children, minlength=p)
        families = np.zeros((p, most + 1), np.int64)
        families[np.arange(most + 1) < sizes[:, None]] = parents[order]
        families[np.arange(p), sizes] = np.arange(p)
        return cls(families, sizes)

    @classmethod
    def from_matrix(cls, parents: Mask, most: int) -> "ParentLists":
        children, sources = np.divmod(np.flatnonzero(parents), len(parents))
        return cls.from_edges(children, sources, len(parents), most)

    def edges(self) -> tuple[Indices, Indices]:
        """Each edge's child and parent, by child."""
        used = self.families[:, : self.sizes.max()]
        children, places = np.nonzero(np.arange(used.shape[1]) < self.sizes[:, None])
        return children, used[children, places]

    def matrix(self) -> Mask:
        parents = np.zeros((len(self.sizes),) * 2, bool)
        parents[self.edges()] = True
        return parents

    def parents(self, child: int) -> Indices:
        return self.families[child, : self.sizes[child]]

    def out_degrees(self) -> Indices:
        return np.bincount(self.edges()[1], minlength=len(self.sizes))

    def copy(self) -> "ParentLists":
        return ParentLists(self.families.copy(), self.sizes.copy())


def components(children: Indices, parents: Indices, p: int, connection: str) -> Indices:
    """Each node's component under these edges, connected "weak"ly or "strong"ly."""
    if not len(children):
        return np.arange(p)
    starts = np.append(0, np.bincount(children, minlength=p).cumsum())
    matrix = csr_array((np.ones(len(children)), parents[children.argsort()], starts), (p, p))
    matrix.sum_duplicates()
    return connected_components(matrix, connection=connection)[1]  # type: ignore[no-any-return]


def closure(edges: Mask) -> Mask:
    """[i, j]: whether j is i or leads to it."""
    reaches = np.eye(len(edges), dtype=bool)
    for child in topological_order(edges):
        reaches[child] |= reaches[edges[child]].any(axis=0)
    return reaches


def occam_factor(n: int) -> float:
    """What a weight costs in nats: BIC's price at `_FAINT_ROWS`, and rising twice as fast."""
    return float(max(np.log(n) - np.log(_FAINT_ROWS) / 2, 1))


class GraphPrior(NamedTuple):
    """Edges are drawn as from a Pólya urn: a node with many parents or children attracts more.

    The nodes from `observed` on are hidden causes, whose edges have even odds.
    """

    n: int
    observed: int
    edges: float  # expected
    in_concentration: float = _CONCENTRATIONS[-1]
    out_concentration: float = _CONCENTRATIONS[-1]
    faint: float = 0.0  # the partial correlation below which an edge is put down to misfit

    @property
    def faint_price(self) -> float:
        return self.n * self.faint**2 / 2

    def penalties(self, most: int) -> Floats:
        """Minus the log prior and Occam factor of a family, by its number of parents."""
        k = np.arange(most)
        # A chance correlation gains more as the parents use up the rows.
        inflation = (self.n - 2) / np.maximum(self.n - 2 - k, 1)
        cost = (occam_factor(self.n) + self.faint_price + self.log_odds_against()) * inflation
        return np.append(0, np.cumsum(cost - self._attraction(self.in_concentration, k)))

    def bonuses(self, p: int) -> Floats:
        """[hidden, d]: what a node with d children adds to the log prior by gaining another."""
        hubs = self._attraction(self.out_concentration, np.arange(p + 1))
        return np.stack([hubs, np.full(p + 1, self.log_odds_against())])

    def log_bonuses(self, graph: ParentLists) -> Floats:
        """Each node's total for its children."""
        p = len(graph.sizes)
        totals = np.cumsum(np.pad(self.bonuses(p), ((0, 0), (1, 0))), axis=1)
        return totals[(np.arange(p) >= self.observed).astype(int), graph.out_degrees()]  # type: ignore[no-any-return]

    def fitted(self, graphs: list[ParentLists]) -> "GraphPrior":
        """Empirical Bayes: the prior under which these graphs are likeliest."""
        p, ins, outs = self.observed, [], []
        for graph in graphs:
            children, parents = graph.edges()
            ins.append(np.bincount(children[parents < p], minlength=p))
            outs.append(np.bincount(parents[parents < p], minlength=p))
        edges = float(np.sum(ins)) / len(graphs)
        return GraphPrior(self.n, p, edges, _concentration(ins), _concentration(outs))

    def log_odds_against(self) -> float:
        pairs = self.observed * (self.observed - 1)
        return float(np.log((pairs - self.edges + 1) / (self.edges + 1)))

    def _attraction(self, concentration: float, degrees: Indices) -> Floats:
        pull = np.log((concentration + degrees) / (concentration + self.edges / self.observed))
        return np.minimum(pull, max(self.log_odds_against(), 0))


def _concentration(degrees: list[Indices]) -> float:
    """The posterior's geometric mean, for a negative binomial distribution of the degrees."""
    counts = np.bincount(np.concatenate(degrees)) / len(degrees)
    k, alpha = np.arange(len(counts)), _CONCENTRATIONS[:, None]
    mean = np.average(k, weights=counts) + 1e-9
    log_mass = gammaln(alpha + k) - gammaln(alpha) + alpha * np.log(alpha)
    log_likelihood = (log_mass - (alpha + k) * np.log(alpha + mean)) @ counts
    weights = np.exp(log_likelihood - log_likelihood.max())
    return float(np.exp(np.average(np.log(_CONCENTRATIONS), weights=weights)))
