"""Everything but the graph: the table, the constraints, and priors fitted to the graphs so far."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Indices, Mask, Singles
from ..kernels.graphs import topological_order
from ..knowledge import Constraints
from .families import SPREAD_TERMS, FamilyFits, Prices, fit_families
from .graph_space import GraphPrior, ParentLists
from .noise import LOGISTIC, SHAPE_COUNT, SHAPE_NAMES
from .table import WorkingTable

_SHAPE_PSEUDOCOUNT = 0.2  # so that no shape is ever ruled out
_NEARLY_GAUSSIAN = [name.startswith(("Gaussian", "slightly")) for name in SHAPE_NAMES]
_GAUSSIAN_DISCOUNT = 0.7  # a wrong graph's residuals mix noises, and so look Gaussian
_COMMON_SHAPE = 0.15  # of the likeliest shape's share: a rough score tries no rarer ones
# No model is exact, and with enough rows a faint term would make up for that. A curve or a spread
# must explain this partial correlation, and so must an edge where all are curved or spreading.
_FAINT = 0.1
_FREE_SHAPE = 8.0  # nats: the price of a density that a noise takes from its own values
_TRIAL_SHARE = 0.2  # of edges, at which curves and spreads are first offered


class Model:
    def __init__(self, table: WorkingTable, constraints: Constraints, most_parents: int) -> None:
        self.table, self.constraints, self.most_parents = table, constraints, most_parents
        p = table.observed
        self.prior = GraphPrior(table.n, p, min(p, p * (p - 1) / 4))
        self.shape_shares = np.full(SHAPE_COUNT, 1 / SHAPE_COUNT)
        self.curved_share = self.spreading_share = 0.0
        self.has_unseen = self.has_free_shapes = False
        self.refresh()

    @property
    def p(self) -> int:
        """The number of variables, hidden ones included."""
        return len(self.table.values)

    @property
    def correlation(self) -> Floats:
        return np.ascontiguousarray(self.design.gram[: self.p, : self.p])

    def refresh(self) -> None:
        """Take up a change to the table."""
        self.design = self.table.design()
        self.may_have_parents: Mask = np.asarray(self.constraints.allowed.any(axis=1))

    def graph(self, children: Indices, parents: Indices) -> ParentLists:
        return ParentLists.from_edges(children, parents, self.p, self.most_parents)

    def required_graph(self) -> ParentLists:
        return ParentLists.from_matrix(self.constraints.required, self.most_parents)

    def prices(self, rough: bool = False) -> Prices:
        """A rough score tries the common shapes only, and keeps the least-squares weights."""
        log_shapes, term = np.log(self.shape_shares), float(np.log(self.table.n) / 2)
        if rough:
            log_shapes[1:][
                self.shape_shares[1:] < _COMMON_SHAPE * self.shape_shares.max()
            ] = -np.inf
        curve, spread = map(_log_odds_against, (self.curved_share, self.spreading_share / 2))
        misfit = self.table.n * (_FAINT * (1 + self.has_unseen)) ** 2 / 2
        free = _FREE_SHAPE if self.has_free_shapes else np.inf
        return Prices(log_shapes, not rough, curve + misfit, term, spread + term + misfit, free)

    def fit(self, graph: ParentLists) -> FamilyFits:
        return fit_families(self.design, self.prices(), *graph)

    def log_posterior(self, graph: ParentLists) -> Floats:
        """Each variable's part of it. The part for its children is shared out among them."""
        children, parents = graph.edges()
        shares = self.prior.log_bonuses(graph)[parents] / graph.out_degrees()[parents]
        penalties = self.prior.penalties(self.most_parents)[graph.sizes]
        return self.fit(graph).scores - penalties + np.bincount(children, shares, self.p)

    def learn(self, graphs: list[ParentLists]) -> None:
        """Empirical Bayes: what many edges or variables have becomes likelier for the rest."""
        self.prior = self.prior.fitted(graphs)
        fits = [self.fit(graph) for graph in graphs]
        likelihood = (
            np.vstack([fit.shapes[~self.design.discrete] for fit in fits]) / self.shape_shares
        )
        discounts = np.where(_NEARLY_GAUSSIAN, _GAUSSIAN_DISCOUNT, 1)
        for _ in range(20):
            counts = self.shape_shares * (1 / (likelihood @ self.shape_shares) @ likelihood)
            counts = counts * discounts / len(graphs) + _SHAPE_PSEUDOCOUNT
            self.shape_shares = counts / counts.sum()
        edges = 2 * len(graphs) + sum(graph.sizes.sum() for graph in graphs)
        self.curved_share = min(sum(len(self.curved_edges(fit)[0]) for fit in fits) / edges, 0.5)
        self.spreading_share = min(sum(np.count_nonzero(fit.rates) for fit in fits) / edges, 0.5)
        inexact = self.has_unseen or (self.design.discrete & ~self.design.binary).any()
        approximate = max(self.curved_share + self.spreading_share, inexact / 4)
        self.prior = self.prior._replace(faint=_FAINT * np.sqrt(approximate))

    def offer_terms(self, variables: Indices, products: Indices) -> None:
        """Let these variables bend their children's means and spread their noises, and these
        pairs interact."""
        self.table.flexible, self.table.products = np.union1d(variables, products), products
        self.curved_share = max(self.curved_share, _TRIAL_SHARE)
        self.spreading_share = max(self.spreading_share, _TRIAL_SHARE)
        self.refresh()

    def keep_used_terms(self, graph: ParentLists) -> None:
        fits = self.fit(graph)
        spreading = self.owners()[fits.spreads[fits.rates != 0]]
        self.table.flexible = np.union1d(self.curved_edges(fits)[1], spreading)
        self.table.products = self.table.products[np.isin(self.design.products[:, 2], fits.terms)]
        self.refresh()

    def owners(self) -> Indices:
        """The variable to which each regressor belongs."""
        table = self.table
        terms = np.repeat(table.flexible, table.curve_terms + SPREAD_TERMS)
        return np.concatenate([np.arange(self.p), terms, table.products[:, 0]])

    def curved_edges(self, fits: FamilyFits) -> tuple[Indices, Indices]:
        """Their children and parents. Both edges of an interaction are among them."""
        first_terms, (children, pairs, _) = (
            np.isin(fits.terms, self.design.blocks),
            self.interactions(fits),
        )
        keys = np.nonzero(first_terms)[0] * self.p + self.owners()[fits.terms[first_terms]]
        return np.divmod(
            np.union1d(keys, children[:, None] * self.p + self.table.products[pairs]), self.p
        )

    def interactions(self, fits: FamilyFits) -> tuple[Indices, Indices, Floats]:
        """For each product in use: its child, its place among the table's, and its weight."""
        places = fits.terms - (len(self.design.gram) - len(self.table.products))
        used = (places >= 0) & (places < len(self.table.products))
        return np.nonzero(used)[0], places[used], fits.weights[used]

    def add_hidden(self, values: Floats, edges: Mask, acted_on: Mask, fixed: Mask) -> ParentLists:
        """Take up a table with unseen parts, and return its graph.

        Each row of `values` becomes a parentless variable. It may gain and lose children unless it
        is `fixed`.
        """
        self.table.values, p = np.vstack([self.table.values, values]), self.p
        children = np.where(fixed, acted_on, self.may_have_parents[:, None])
        self.constraints = with_hidden(self.constraints, children)
        self.constraints.required[:p, p:] = acted_on & fixed
        self.most_parents += int(acted_on.sum(axis=1).max())
        self.has_unseen = True
        self.refresh()
        graph = self.nearest_graph(np.hstack([edges, acted_on]))
        self.keep_used_terms(graph)
        self.learn([graph])
        return graph

    def nearest_graph(self, parents: Mask) -> ParentLists:
        """A variable that has too many of these parents keeps only those that are required."""
        required = self.constraints.required
        parents = np.pad(parents, ((0, self.p - len(parents)), (0, 0))) | required
        too_many = parents.sum(axis=1, keepdims=True) > self.most_parents
        return ParentLists.from_matrix(np.where(too_many, required, parents), self.most_parents)


def with_hidden(constraints: Constraints, children: Mask) -> Constraints:
    """With a parentless variable for each column of `children`, which it may cause."""
    p, count = children.shape
    allowed, required, precedes = (np.pad(rule, (0, count)) for rule in vars(constraints).values())
    allowed[:p, p:] = precedes[:p, p:] = children
    return Constraints(allowed, required, precedes)


def _log_odds_against(share: float) -> float:
    return float(np.log(1 / share - 1)) if share else np.inf


class FittedGraph:
    """A graph's families as functions: what each predicts for every row."""

    def __init__(self, model: Model, graph: ParentLists) -> None:
        self.model, self.graph, self.fits = model, graph, model.fit(graph)
        fits, rows, n = self.fits, model.design.rows, model.table.n
        self.binary: Mask = model.design.binary
        self.discrete: Mask = model.design.discrete
        self.shapes: Indices = np.where(
            self.binary, LOGISTIC, fits.shapes.argmax(axis=1) * ~self.discrete
        )
        self.interactions = model.interactions(fits)
        self.surfaces: Mask = np.zeros(model.p, bool)  # the families that are only roughly these
        weights = _sparse(fits.terms, fits.weights, len(rows))
        rates = _sparse(fits.spreads, fits.rates, len(rows))
        self.means: Singles = (weights @ rows)[:, :n]
        self.log_scales: Singles = (rates @ rows)[:, :n]
        self.log_scales += np.log(fits.scales)[:, None]

        # The edges by parent, each with the child's weights and rates on the parent and its terms.
        children, parents = graph.edges()
        by_parent, self.out_degrees = np.argsort(parents, kind="stable"), graph.out_degrees()
        self.first_edges: Indices = self.out_degrees.cumsum() - self.out_degrees
        self.edge_children = children[by_parent]
        self.edge_parents = parents = parents[by_parent]
        blocks, width = model.design.blocks[parents, None], model.table.curve_terms + SPREAD_TERMS
        terms = np.hstack([parents[:, None], np.where(blocks < 0, -1, blocks + np.arange(width))])
        self.edge_weights, self.edge_rates = (
            np.einsum(
                "etk,ek->et",
                terms[..., None] == used[self.edge_children, None],
                sizes[self.edge_children],
            )
            for used, sizes in ((fits.terms, fits.weights), (fits.spreads, fits.rates))
        )

    def order(self) -> Indices:
        return topological_order(self.model.constraints.precedes | self.graph.matrix())

    def curved_edges(self) -> tuple[Indices, Indices]:
        curved = self.graph.matrix() & self.surfaces[:, None]
        curved[self.model.curved_edges(self.fits)] = True
        return np.nonzero(curved[:, : self.model.table.observed])  # type: ignore[return-value]

    def residuals(self, rows: slice = slice(None)) -> Singles:
        """Each variable's noise in units of its scale; a binary one's is Pearson's residual."""
        values, means = self.model.design.rows[:-1, : self.model.table.n], self.means[:, rows]
        residuals = (values[: len(means), rows] - means) * np.exp(-self.log_scales[:, rows])
        signs = np.sign(values[: len(means)][self.binary, rows])
        residuals[self.binary] = signs * np.exp(-(signs * means[self.binary]).clip(-20, 20) / 2)
        return residuals  # type: ignore[no-any-return]


def _sparse(columns: Indices, entries: Floats, width: int) -> csr_array:
    used = entries != 0
    starts = np.append(0, np.cumsum(used.sum(axis=1)))
    return csr_array((entries[used].astype(np.float32), columns[used], starts), (len(used), width))
