"""What an estimator found, laid over the extended table; and the bootstrap's count of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Indices, Mask
from ..knowledge import Constraints
from .categories import Role
from .regression import chosen, price_of, probability_of, slopes_on, standardised
from .table import ExtendedTable

Pairs = list[tuple[int, int]]

_UNCLEAR = (
    "The data cannot tell whether {!r} is a cause or an outcome, so the edges that rest on this "
    "are not sure. If nothing here causes it, call it exogenous in your knowledge."
)


@dataclass(frozen=True)
class ExtendedFit:
    """Each matrix has a row for each variable, and a column for each of the table's columns.

    A probability is NaN where none was measured.
    """

    table: ExtendedTable
    given: Any  # the table as the estimator got it
    knowledge: Any  # and its knowledge
    found: Floats  # the estimator's weights, or ones
    probabilities: Floats
    confounded: Pairs  # of variables
    confounded_probabilities: Floats
    partly_directed: bool
    said: dict[str, Any]  # the estimator's own account of cells, curves and the like
    counted_links: Floats | None = None  # by a bootstrap, in which an edge may point both ways

    @property
    def edges(self) -> Mask:
        return self.found != 0  # type: ignore[no-any-return]

    @cached_property
    def curved(self) -> Mask:
        curved = np.zeros_like(self.edges)
        for source, target in self.said.get("curved_edges_", []):
            curved[target, source] = True
        return curved

    @property
    def links(self) -> Floats:
        """The probability that two columns are joined, whichever way."""
        links, m = self.probabilities.copy(), len(self.found)
        both = np.minimum(links[:, :m] + links[:, :m].T, 1)
        links[:, :m] = both if self.counted_links is None else self.counted_links
        return links

    @property
    def values(self) -> Floats:
        """The table's, with any gaps that the estimator filled."""
        return self.said.get("completed_", self.table.values)  # type: ignore[no-any-return]

    @cached_property
    def slopes(self) -> Floats:
        """The edges' least-squares weights, and their standard errors."""
        return slopes_on(self.values, self.edges, ~np.isnan(self.table.values))

    @property
    def is_unweighted(self) -> bool:
        within = self.found[:, : len(self.found)]
        return bool(within.any()) and (self.partly_directed or np.array_equal(within, within != 0))

    @cached_property
    def weights(self) -> Floats:
        """By least squares if the estimator gives none, and then NaN where a direction is open."""
        if not self.is_unweighted:
            return self.found
        return np.where(settled(self.edges)[:, None] | ~self.edges, self.slopes[0], np.nan)

    @property
    def errors(self) -> Floats:
        own = self.said.get("weight_errors_")
        return self.slopes[1] if own is None else own[: len(self.found)]  # type: ignore[no-any-return]

    def with_context(self, rules: Constraints) -> "ExtendedFit":
        """Choose each variable's causes in the context, beside the parents that it has."""
        m, (n, size), known = len(self.found), self.values.shape, len(rules.allowed)
        context, Z = np.arange(m, known), standardised(self.values)[0]
        edges, free, correlation = self.edges, np.zeros((m, size), bool), Z.T @ Z / n
        edges[:, context] = required = rules.required[:m, context]
        free[:, context], price = rules.allowed[:m, context], price_of(n, len(context))
        for node in range(m):
            edges[node] |= chosen(correlation, n, node, edges[node], free[node], price)
        weights, errors = replace(self, found=edges.astype(float)).slopes[..., context]
        found, probabilities = self.found.copy(), self.probabilities.copy()
        found[:, context] = weights
        probabilities[:, context] = np.maximum(probability_of(weights, errors, n, price), required)
        return replace(self, found=found, probabilities=probabilities)

    def with_doubts(self, roles: dict[int, Role]) -> "ExtendedFit":
        """Leave undecided the edges that rest on the role which a category was given."""
        fit, m = self, len(self.found)
        for owner, (kind, causes) in roles.items():
            table, edges, own = fit.table, fit.edges, fit.table.owners == owner
            tied = edges[:, own].any(axis=1) | edges[own[:m], :m].any(axis=0)
            at = own[:m] if kind == "outcome" else np.isin(table.owners[:m], causes)
            doubted = edges[:, :m] & (np.outer(tied, tied) | at | at[:, None])
            if kind != "cause" and doubted.any():
                pairs = [*fit.said.get("undecided_edges_", []), *np.argwhere(doubted.T).tolist()]
                table = table.noted(*[_UNCLEAR.format(table.sources[owner])] * (kind == "unclear"))
                fit = replace(fit, table=table, said=fit.said | {"undecided_edges_": pairs})
        return fit

    def resamples(self, count: int, seed: int) -> Iterator[Indices]:
        """Rows of `given`. A series is drawn in blocks that keep their order."""
        n, depth = len(self.given), self.table.depth
        length = max(round(n ** (1 / 3)), 2 * depth) if depth else 1
        for index in range(count):
            starts = np.random.default_rng((seed, index)).integers(n, size=-(-n // length))
            yield (starts[:, None] + np.arange(length)).ravel()[:n] % n

    def with_counts(self, fits: Iterable[tuple[Floats, Pairs]], count: int) -> "ExtendedFit":
        """From the resamples' matrices by lag and confounded pairs. A failed fit has no edges."""
        m, lags = len(self.found), self.table.lags
        edges, (links, shared) = np.zeros((lags.max() + 1, m, m)), np.zeros((2, m, m))
        for matrices, pairs in fits:
            arcs = matrices[: len(edges)] != 0
            edges[: len(arcs)] += arcs
            links += arcs[0] | arcs[0].T
            for pair in pairs:
                shared[pair, pair[::-1]] += 1
        shares = edges[lags, :, self.table.variable_of].T / count
        return replace(
            self,
            probabilities=np.where(np.isnan(self.probabilities), shares, self.probabilities),
            confounded_probabilities=shared / count,
            counted_links=links / count,
        )


def settled(edges: Mask) -> Mask:
    """The nodes whose parents are known: those on no undirected edge and no cycle."""
    _, component = connected_components(edges[:, : len(edges)], connection="strong")
    return np.bincount(component)[component] == 1  # type: ignore[no-any-return]
