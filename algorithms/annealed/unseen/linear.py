"""The chains' model as a linear one: its columns, the prices of its parameters, and its starts."""

from typing import Any

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...scaling import standardise
from ..graph_space import closure, occam_factor
from ..model import FittedGraph
from .descent import Descent
from .factors import Factors, cause_price, noises_of
from .likelihood import Likelihood

_MOST_CAUSES = 8  # of many variables each
_TELLING_ROWS = 4000  # further ones sharpen the estimates, but must not make a slight misfit count
_FEW_CURVES = 0.2  # of the variables
_STRONG_BEND = 0.3  # times the noise's scale; something unseen can bend a relation less


class Linear:
    """The columns are the variables that can have causes, then those that cannot, and then what
    curves add to the straight part of each family that has strong ones."""

    def __init__(self, fitted: FittedGraph) -> None:
        model, edges = fitted.model, fitted.graph.matrix()
        self.explained: Indices = np.flatnonzero(model.may_have_parents)
        self._order = np.append(self.explained, np.flatnonzero(~model.may_have_parents))
        p, lags, rules = len(self.explained), model.table.hidden_lags, model.constraints
        curved, bends = _strong_bends(fitted)
        self.curves = len(curved)
        columns = np.vstack([model.table.values[self._order], *bends])
        standardise(columns)
        continuous = ~fitted.discrete[self.explained]
        self.likelihood = Likelihood(columns, continuous, min(_MOST_CAUSES, p // 2), lags)
        grid, curves = np.ix_(self.explained, self._order), self.explained[:, None] == curved
        self._parents: Mask = np.hstack([edges[grid], curves])

        rows = min(model.table.n, _TELLING_ROWS)
        weight = occam_factor(rows) + model.prior._replace(n=rows).faint_price
        edge = max(weight + model.prior.log_odds_against(), weight)

        def descent(allowed: Mask, curves: Mask) -> Descent:
            prices = self.likelihood.terms(vector := self.likelihood.zeros())
            prices.weights[:] = np.where(np.hstack([allowed[grid], curves]), edge, np.inf)
            prices.weights[:, : model.p][rules.required[grid]] = 0
            np.fill_diagonal(prices.weights, 0)
            prices.loadings[:] = weight + np.log(lags + 1)
            # Only the noises' shapes tell a cause of two from an edge; a discrete noise has none.
            pairs = np.triu(np.outer(continuous, continuous), 1)
            prices.shared[:] = np.where(pairs, weight + np.log(p), np.inf)
            # An earlier row's errors are in its copy too, which the likelihood knows nothing of.
            prices.blur[:] = np.inf if lags or not continuous.any() else weight
            return Descent(self.likelihood, rows, vector, cause_price(p))

        # A curve's column is a fair regressor only while nothing leads from its child back to it.
        reaches = closure(edges)
        before = reaches[curved] & (curved[:, None] != np.arange(model.p))
        self.descent = descent(rules.allowed & ~(before.T @ reaches[:, curved].T), curves)
        # But a loop can be what bent a few edges, and what set them that way round.
        few = 0 < self.curves <= _FEW_CURVES * p
        self.straight = descent(rules.allowed, np.zeros_like(curves)) if few else None

    def plain(self) -> Floats:
        gram, vector = self.likelihood.gram, self.likelihood.zeros()
        parents = np.pad(self._parents, ((0, len(gram) - len(self._parents)), (0, 0)))
        self.likelihood.terms(vector).weights[:] = noises_of(gram, parents)[: len(self._parents)]
        return vector

    def with_factors(self, factors: Factors) -> Floats:
        terms = self.likelihood.terms(vector := self.likelihood.zeros())
        terms.weights[:, : len(self._order)] = factors.weights[np.ix_(self.explained, self._order)]
        terms.loadings[0, :, : factors.loadings.shape[1]] = factors.loadings[self.explained]
        vector[np.isinf(self.descent.prices)] = 0
        return vector

    def in_model(self, entries: Any, otherwise: float) -> Any:
        """A matrix over the model's variables, from one that is laid out like the weights."""
        size = len(self._order)
        matrix, entries = np.full((size, size), otherwise, entries.dtype), entries[:, :size]
        matrix[np.ix_(self.explained, self._order[: entries.shape[1]])] = entries
        return matrix


def _strong_bends(fitted: FittedGraph) -> tuple[Indices, list[Floats]]:
    model, fits = fitted.model, fitted.fits
    bends = {}
    for child in np.unique(model.curved_edges(fits)[0]).tolist():
        weights = fits.weights[child] * (fits.terms[child] >= model.p)
        bend = weights @ model.design.rows[fits.terms[child], : model.table.n]
        parents = model.table.values[fitted.graph.parents(child)]
        bend -= np.linalg.lstsq(parents @ parents.T, parents @ bend)[0] @ parents
        if bend.std() > _STRONG_BEND * fits.scales[child]:
            bends[child] = bend
    return np.array(list(bends), np.int64), list(bends.values())
