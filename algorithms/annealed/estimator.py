"""Annealed-LiNGAM, this project's own method."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from ..arrays import Floats, Indices
from ..base import CausalEstimator
from ..data import Data, DataError
from ..kernels.threads import Threads
from ..knowledge import Constraints, Knowledge
from ..layout import Layout
from ..scaling import standardise
from ..steps.slopes import fit_slopes
from .model import FittedGraph, Model
from .noise import SHAPE_NAMES
from .pilot import MOST_FLEXIBLE
from .posterior import GraphSearch, Links, infer, undrawn_edges
from .proposals import MAX_PARENTS
from .rows import MOST_ROWS, Cells, cells_of_part, searched_rows
from .schedule import Progress
from .table import Series
from .unseen.completion import Unseen

_DECIDED = 0.9  # the share of a link's probability that one direction needs


class AnnealedLiNGAM(CausalEstimator):
    """Samples whole graphs from their posterior, and mends the table's flaws on the way.

    This is the project's method, not the paper's. It learns each variable's noise shape, and takes
    missing and wrong cells, skewed, censored, counted and two-valued columns, curves, interactions,
    uneven noise, hidden causes, errors of measurement and feedback. Units and the order of rows
    and columns are no cue.

    Parameters
    ----------
    chains : int, default 4
        Independent walks over graphs; at least 2.
    tolerance : float, default 0.02
        The search goes on while `disagreement_` is above this.
    max_sweeps : int, optional
        The most sweeps, of one step per variable, that each chain makes; at least 20. The
        default is 7,000, and falls to about 500 as the graph grows large or dense.
    max_parents : int, optional
        The most parents of one variable. There are never more than 200, or half the rows.
    knowledge : Knowledge, optional
        What is known about the graph beforehand.
    random_state : int or None, default 0
        The same seed gives the same result.
    n_jobs : int, default 1
        Threads that share the chains; -1 is one a core. The result does not depend on it.
    progress : bool, default False
        Whether to show a progress bar.

    Attributes
    ----------
    adjacency_matrix_ : array of shape (p, p)
        Entry [i, j] is the least-squares weight of j → i in the data's units, which is an average
        slope where the relation is curved. It holds the pairs more likely linked than not.
    weight_errors_ : array of shape (p, p)
        The weights' standard errors, given the graph.
    edge_probabilities_ : array of shape (p, p)
        Entry [i, j] is the probability of j → i.
    link_probabilities_ : array of shape (p, p)
        The probability that two columns are linked, whichever the direction.
    undecided_edges_, curved_edges_ : list of (source, target)
        The edges whose direction has under 90% of their link's probability, and those that are
        curved on the model's scales or interact. Columns go by position.
    causal_order_ : list of int
        The columns, causes first.
    set_aside_ : bool array of shape (n, p)
        The cells that were treated as errors.
    completed_ : array of shape (n, p)
        The data, with one plausible value in each missing or set-aside cell.
    residuals_ : array of shape (n, p)
        The model's noises in units of their scale; NaN for two-valued columns and unknown cells.
    transforms_ : dict of int to str
        How columns were transformed, such as `"log(x + 3)"` or `"censored below 0"`.
    hidden_causes_ : list of lists of int
        For each hidden cause, the columns that it acts on.
    confounded_pairs_ : list of (int, int)
        The pairs of columns that share a hidden cause and have no edge.
    confounded_probabilities_ : array of shape (p, p)
        The probability that two columns share a hidden cause.
    measurement_error_ : float
        The share of each continuous column's variance that is error. The weights allow for it.
    feedback_edges_ : list of (source, target)
        The edges that close a loop. They are allowed for, and left out of the matrices.
    discrete_columns_ : list of int
        The columns that have two values, or whose values pile up near one end as counts do.
    noise_shapes_ : list of str
        Each variable's likeliest noise shape, or `"binary"`.
    disagreement_ : float
        The variance of the edges' frequencies between chains, summed, per expected edge.
    converged_ : bool
        Whether `disagreement_` came within `tolerance`.
    n_sweeps_ : int
        The sweeps that each chain made.
    limits_reached_ : list of str
        A sentence for each limit that may have cut the answer short. Each is also a warning.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import AnnealedLiNGAM
    >>> X = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> X[0, 1], X[1, 1] = np.nan, -999
    >>> model = AnnealedLiNGAM().fit(X)
    >>> model.adjacency_matrix_.round()
    array([[0., 0., 0.],
           [1., 0., 0.],
           [0., 1., 0.]])
    >>> np.argwhere(model.set_aside_).tolist()
    [[1, 1]]
    """

    def __init__(
        self,
        *,
        chains: int = 4,
        tolerance: float = 0.02,
        max_sweeps: int | None = None,
        max_parents: int | None = None,
        knowledge: Knowledge | None = None,
        random_state: int | None = 0,
        n_jobs: int = 1,
        progress: bool = False,
    ) -> None:
        self.chains = chains
        self.tolerance = tolerance
        self.max_sweeps = max_sweeps
        self.max_parents = max_parents
        self.knowledge = knowledge
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: None = None, *, layout: Layout | None = None) -> Self:
        """Find the graph in an n × p array or DataFrame, in which NaN marks a missing cell."""
        self._check_counts(chains=2)
        if self.max_sweeps is not None:
            self._check_counts(max_sweeps=20)
        if self.max_parents is not None:
            self._check_counts(max_parents=1)
        self._check_share("tolerance")
        data, constraints = self._start(X)
        constraints = layout.constraints if layout else constraints
        if (required := constraints.required.sum(axis=1).max()) > MAX_PARENTS:
            raise DataError(f"A variable can have at most {MAX_PARENTS} parents, not {required}.")
        raw, (columns, rows) = data.raw, _own_order(data)
        most = min(self.max_parents or MAX_PARENTS, MAX_PARENTS, data.p)
        del data  # large, and no longer needed
        if layout and layout.runs is not None:
            lags, rows = layout.lags[columns], np.arange(len(rows))
            originals = np.argsort(columns)[np.where(lags, layout.owners[columns], columns)]
            series = Series(originals, lags)
            searched = searched_rows(raw, rows, rows[:MOST_ROWS])
        else:
            spaced = np.linspace(0, len(rows) - 1, min(len(rows), MOST_ROWS)).round().astype(int)
            series, searched = None, searched_rows(raw, rows, rows[spaced])

        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        rules = Constraints(
            *(rule[columns].take(columns, 1) for rule in vars(constraints).values())
        )
        with Threads(self.n_jobs) as threads, Progress(self.progress) as bar:
            search = GraphSearch(
                self.chains, self.tolerance, self.max_sweeps, most, rng, threads, bar, series
            )
            fitted, links, (_, _, posterior, unseen) = infer(
                search, _variables(raw, columns, searched), rules
            )

        self.disagreement_, self.n_sweeps_ = posterior.disagreement, posterior.sweeps
        self.converged_ = posterior.disagreement <= self.tolerance
        self._describe_variables(fitted, columns)
        cells = self._describe_cells(fitted, raw, columns, rows, searched, rng)
        self._describe_edges(fitted, links, columns, cells)
        self._describe_unseen(unseen or Unseen(np.ones((1, 1))), links, columns)
        self._describe_limits(fitted.model, posterior.most_parents, columns, unseen)
        return self

    def _describe_variables(self, fitted: FittedGraph, columns: Indices) -> None:
        table, places = fitted.model.table, np.argsort(columns).tolist()
        self.noise_shapes_ = [(*SHAPE_NAMES, "binary")[shape] for shape in fitted.shapes[places]]
        self.discrete_columns_ = np.flatnonzero(fitted.discrete[places]).tolist()
        formulas = {column: table.formula(place) for column, place in enumerate(places)}
        self.transforms_ = {column: formula for column, formula in formulas.items() if formula}

    def _describe_unseen(self, unseen: Unseen, links: Links, columns: Indices) -> None:
        p, places, hidden = len(columns), np.argsort(columns), links.parents >= len(columns)
        acts = np.zeros((unseen.causes.max(initial=-1) + 1, p))
        at = unseen.causes[links.parents[hidden] - p], columns[links.children[hidden]]
        np.maximum.at(acts, at, links.forward[hidden])
        self.hidden_causes_ = [np.flatnonzero(k).tolist() for k in acts > 0.5 if k.sum() > 1]
        self.confounded_probabilities_ = shared = np.zeros((p, p))
        self.confounded_pairs_: list[tuple[int, int]] = []
        if len(acts):
            for chances in acts:
                np.maximum(shared, np.outer(chances, chances), out=shared)
            shared *= unseen.support[np.ix_(places, places)] * ~np.eye(p, dtype=bool)
            linked = (self.adjacency_matrix_ != 0) | (self.adjacency_matrix_.T != 0)
            pairs = np.argwhere(np.triu(shared > 0.5) & ~linked).tolist()
            self.confounded_pairs_ = [(first, second) for first, second in pairs]
        self.feedback_edges_ = sorted(
            (int(columns[j]), int(columns[i])) for i, j in unseen.feedback
        )
        self.measurement_error_ = unseen.blur

    def _describe_limits(
        self, model: Model, sizes: Indices, columns: Indices, unseen: Unseen | None
    ) -> None:
        full = sizes >= model.most_parents
        full &= model.constraints.allowed.sum(axis=1) > model.most_parents
        self.limits_reached_ = [
            f"{self._names[column]!r} reached as many parents as the limit, {model.most_parents}, "
            "so some may be missing or reversed. The limit is the least of max_parents, "
            f"{MAX_PARENTS} and just under half the rows."
            for column in sorted(columns[np.flatnonzero(full)].tolist())
        ]
        if len(self.completed_) > MOST_ROWS:
            self.limits_reached_.append(
                f"The graph was searched for on {MOST_ROWS:,} of the rows, so edges with a partial "
                "correlation under about 0.02 may be missing."
            )
        if unseen and unseen.crowded:
            self.limits_reached_.append(
                "It found too many hidden causes to tell them from edges. "
                "Any edge may stand in for a further one, so none is sure."
            )
        if len(model.table.flexible) == MOST_FLEXIBLE < len(columns) and self.curved_edges_:
            self.limits_reached_.append(
                f"Only the {MOST_FLEXIBLE} columns with the clearest signs of it could have curved "
                "effects. The effects of the others were taken to be straight."
            )
        for sentence in self.limits_reached_:
            warnings.warn(sentence, stacklevel=3)

    def _describe_cells(
        self,
        fitted: FittedGraph,
        raw: Floats,
        columns: Indices,
        rows: Indices,
        searched: Indices,
        rng: np.random.Generator,
    ) -> Cells:
        """Returns the cells that the weights are fitted to: all, unless the unseen parts are known
        only for the rows that were searched."""
        places, parts, found = np.argsort(columns), -(-len(rows) // MOST_ROWS), []
        self.set_aside_ = np.empty(raw.shape, bool)
        self.residuals_, self.completed_ = np.empty(raw.shape, np.float32), raw.copy()
        own = Cells.of(fitted)
        anchors = _variables(raw, columns, searched) if parts > 1 else raw
        for first in range(parts):
            part, cells = rows[first::parts], own
            if parts > 1:
                cells = cells_of_part(fitted, anchors, _variables(raw, columns, part), rng)
                found.append(cells._replace(residuals=cells.residuals[:, :0]))
            self.set_aside_[part] = cells.set_aside[places].T
            self.residuals_[part] = cells.residuals[places].T
            self.completed_[part] = np.where(
                cells.known[places].T, raw[part], cells.completed[places].T
            )
        if parts == 1 or fitted.model.has_unseen:
            return own
        return Cells._make(map(np.hstack, zip(*found, strict=True)))

    def _describe_edges(
        self, fitted: FittedGraph, links: Links, columns: Indices, cells: Cells
    ) -> None:
        model, table, p = fitted.model, fitted.model.table, len(columns)

        def matrix(children: Indices, parents: Indices, entries: Any) -> Any:
            result, seen = np.zeros((p, p), entries.dtype), np.maximum(children, parents) < p
            result[columns[children[seen]], columns[parents[seen]]] = entries[seen]
            return result

        def pairs(children: Indices, parents: Indices) -> list[tuple[int, int]]:
            return sorted(zip(columns[parents].tolist(), columns[children].tolist(), strict=True))

        self.edge_probabilities_ = matrix(
            links.children, links.parents, np.minimum(links.forward, 1)
        )
        self.curved_edges_ = pairs(*fitted.curved_edges())

        records, known = cells.completed, cells.known
        records[:p] -= table.centres[:, None]
        records[:p] /= table.units[:, None]
        if table.corrections is not None:
            straight = ~np.isin(np.arange(p), list(table.transforms))
            records[:p][straight] += table.corrections[straight]
        means, deviations = standardise(records)
        units = deviations * np.pad(table.units, (0, model.p - p), constant_values=1)
        slopes = fit_slopes(records, known, *fitted.graph.edges())
        children, parents = fitted.graph.edges()
        self.adjacency_matrix_, self.weight_errors_ = (
            matrix(children, parents, entries * units[children] / units[parents])
            for entries in (slopes.weights, slopes.errors)
        )
        places = np.argsort(columns)
        means = (table.centres + table.units * means[:p])[places]
        self.intercepts_ = means - self.adjacency_matrix_ @ means
        self.noise_scales_ = (slopes.noise_scales * units[:p])[places]

        children, parents = children[parents < p], parents[parents < p]
        at = columns[children], columns[parents]
        forward, backward = self.edge_probabilities_[at], self.edge_probabilities_.T[at]
        unsure = forward < _DECIDED * (forward + backward)
        self.undecided_edges_ = pairs(children[unsure], parents[unsure])
        order = fitted.order()
        order = order[order < p]
        self.causal_order_: list[int] = columns[order].tolist()
        children, parents, chances = undrawn_edges(fitted, order)
        at = columns[children], columns[parents]
        self.edge_probabilities_[at] += chances * (
            self.edge_probabilities_[at] + self.edge_probabilities_.T[at] == 0
        )
        self._approximations = [
            what
            for what, found in (
                ("curved edges", self.curved_edges_),
                ("transformed columns", self.transforms_),
                ("two-valued columns", fitted.binary.any()),
                ("noises that spread with their parents", fitted.fits.rates.any()),
                ("hidden causes, errors of measurement or feedback", model.has_unseen),
            )
            if found
        ]

    @property
    def link_probabilities_(self) -> Floats:
        return np.minimum(self.edge_probabilities_ + self.edge_probabilities_.T, 1)  # type: ignore[no-any-return]

    def to_pgmpy(self) -> Any:
        """A linear Gaussian pgmpy network; it warns where the fitted model is not linear."""
        network = super().to_pgmpy()
        if self._approximations:
            warnings.warn(
                "This linear Gaussian network is an approximation: the fitted model has "
                f"{', '.join(self._approximations)}.",
                stacklevel=2,
            )
        return network


def _variables(raw: Floats, columns: Indices, rows: Indices) -> Floats:
    return raw.take(rows, axis=0).T.take(columns, axis=0)


def _own_order(data: Data) -> tuple[Indices, Indices]:
    """An order of the columns and of the rows that depends on their standardised values alone."""
    sizes = np.array([abs(row).mean() for row in data.rows])
    columns = np.argsort(sizes + np.einsum("ij,ij,j->i", data.correlation, data.correlation, sizes))
    return columns, np.argsort(np.sin(1 + np.argsort(columns)) @ data.rows)
