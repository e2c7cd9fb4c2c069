"""From a table to edge probabilities: the posterior, lowered where the model does not fit."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..kernels.threads import Threads
from ..knowledge import Constraints
from ..scaling import standardise
from .chains import Chains
from .doubts import UNSETTLED, doubted_directions
from .graph_space import ParentLists, closure, components
from .misfit import misfit_probabilities
from .model import FittedGraph, Model
from .pilot import mend, starting_graphs
from .schedule import Posterior, Progress, sample_posterior
from .surfaces import better_families
from .table import Series, WorkingTable
from .unseen.completion import Unseen, explain_unseen

_MISFIT_SHARE = 0.15  # of the edges, from which the whole table's posterior is not believed
_BAG_SHARE, _BAG_ROWS, _BAG_SWEEPS = 0.7, 3000, 200
_BAG_WEIGHT = 1 / 3  # enough to cast doubt on an edge, but not to overturn a sure one
_UNDRAWN = 1e-3  # the most that an edge gets which no chain drew
_RANKED = 5  # such edges for each variable


class Edges(NamedTuple):
    children: Indices
    parents: Indices
    probabilities: Floats

    def times(self, factors: Floats | float) -> "Edges":
        return self._replace(probabilities=self.probabilities * factors)


class Searched(NamedTuple):
    model: Model
    edges: Edges
    posterior: Posterior  # the chains' own account
    unseen: Unseen | None


@dataclass(frozen=True)
class GraphSearch:
    """How hard to look."""

    chains: int
    tolerance: float
    max_sweeps: int | None
    most_parents: int
    rng: np.random.Generator
    threads: Threads
    progress: Progress
    series: Series | None
    seeks_unseen: bool = True

    def run(self, recorded: Floats, constraints: Constraints) -> Searched:
        required = int(constraints.required.sum(axis=1).max())
        most = max(min(self.most_parents, recorded.shape[1] // 2 - 1), required, 1)
        model = Model(WorkingTable(recorded, series=self.series), constraints, most)
        pilot, unseen = mend(model, self.rng, self.threads, self.progress), None
        self.progress.begin("Looking for hidden causes")
        if self.seeks_unseen and (unseen := explain_unseen(FittedGraph(model, pilot), self.rng)):
            pilot = unseen.graph or pilot
        starts = starting_graphs(model, pilot, self.chains, self.rng)
        chains = Chains(model, starts, self.rng, self.threads)
        posterior = sample_posterior(
            chains, self.tolerance, self.max_sweeps, self.rng, self.progress
        )
        edges = Edges(*np.divmod(posterior.keys, model.p), posterior.probabilities)
        return Searched(
            model, _supported(edges, unseen, model.p) if unseen else edges, posterior, unseen
        )


@dataclass(frozen=True)
class Links:
    """The pairs that were ever linked, each both ways round, with the probability of each way."""

    children: Indices
    parents: Indices
    forward: Floats
    backward: Floats

    @classmethod
    def of(cls, edges: Edges, p: int) -> "Links":
        """The probabilities of an edge that is given several times add up."""
        children, parents, probabilities = edges
        keys = np.append(children * p + parents, parents * p + children)
        keys, places = np.unique(keys, return_inverse=True)
        forward, backward = (
            np.bincount(way, probabilities, len(keys)) for way in places.reshape(2, -1)
        )
        children, parents = np.divmod(keys, p)
        return cls(children, parents, forward.astype(float), backward.astype(float))


def infer(
    search: GraphSearch, recorded: Floats, constraints: Constraints
) -> tuple[FittedGraph, Links, Searched]:
    """The likeliest graph, fitted; the links behind it; and the search's own account."""
    first = search.run(recorded, constraints)
    model, links = first.model, Links.of(first.edges, first.model.p)
    fitted = FittedGraph(model, likeliest_graph(model, links))
    misfits = misfit_probabilities(fitted)
    if model.has_unseen:  # whose Gaussian draws leave the noises a little dependent
        doubtful = first.posterior.disagreement > search.tolerance
    else:
        doubtful = misfits.sum() > _MISFIT_SHARE * (len(misfits) + 1)
    # Bagging (Huggins and Miller 2023): what a wrong model is sure of changes with the rows.
    if doubtful and (bag := _of_some_rows(search, model, constraints)):
        shares = np.where(first.edges.parents < model.table.observed, 1 - _BAG_WEIGHT, 1)
        links = Links.of(_joined(first.edges.times(shares), bag.times(_BAG_WEIGHT)), model.p)
        fitted = FittedGraph(model, likeliest_graph(model, links))
        misfits = misfit_probabilities(fitted)
    search.progress.begin("Checking the fit")
    if surfaces := list(better_families(fitted, fitted.order())):
        links = _with_families(links, surfaces, model.p)
        fitted = FittedGraph(model, likeliest_graph(model, links))
        fitted.surfaces[[child for child, _, _ in surfaces]] = True
        misfits = misfit_probabilities(fitted)
    discord = first.posterior.disagreement - search.tolerance
    return fitted, _with_doubts(links, fitted, doubted_directions(fitted, misfits, discord)), first


def _with_families(links: Links, families: list[tuple[int, Indices, Floats]], p: int) -> Links:
    """Each is a child, its candidates, and the probabilities that replace those of their links."""
    new = _joined(*(Edges(np.full(len(some), child), some, each) for child, some, each in families))
    replaced = np.zeros((p, p), bool)
    replaced[new.children, new.parents] = replaced[new.parents, new.children] = True
    kept = ~replaced[links.children, links.parents]
    old = Edges(links.children[kept], links.parents[kept], links.forward[kept])
    return Links.of(_joined(old, new), p)


def undrawn_edges(fitted: FittedGraph, order: Indices) -> Edges:
    """The likeliest of the edges that follow this causal order and are not in the graph.

    Chains never draw most edges. These tiny probabilities rank them by what their ends' noises
    still share.
    """
    model, p = fitted.model, fitted.model.table.observed
    noises = fitted.residuals()[:p]
    standardise(noises)
    places = np.argsort(order)
    open_ = (places[:, None] > places) & model.constraints.allowed[:p, :p]
    squares = np.square(noises @ noises.T).ravel() / model.table.n * open_.ravel()
    best = np.flatnonzero(squares > np.partition(squares, kth := max(p * (p - _RANKED), 0))[kth])
    return Edges(*np.divmod(best, p), _UNDRAWN * squares[best] / (squares[best] + 10.0))


def _of_some_rows(search: GraphSearch, model: Model, rules: Constraints) -> Edges | None:
    """The edges among the observed variables, by a brief search that mends the rows anew."""
    table = model.table
    size, rng = min(int(_BAG_SHARE * table.n), _BAG_ROWS), search.rng
    if table.hidden_lags:
        rows = rng.integers(table.n - size + 1) + np.arange(size)
    else:
        rows = np.sort(rng.choice(table.n, size, replace=False))
    recorded = table.recorded.take(rows, 1)
    if not (np.fmax.reduce(recorded, axis=1) > np.fmin.reduce(recorded, axis=1)).all():
        return None  # a variable is constant in these rows
    sweeps = min(search.max_sweeps or _BAG_SWEEPS, _BAG_SWEEPS)
    brief = replace(search, chains=2, max_sweeps=sweeps, seeks_unseen=model.has_unseen)
    search.progress.part = ", on some rows again"
    edges = brief.run(recorded, rules).edges
    search.progress.part = ""
    return Edges._make(part[edges.parents < table.observed] for part in edges)


def _joined(*parts: Edges) -> Edges:
    return Edges._make(map(np.concatenate, zip(*parts, strict=True)))


def _supported(edges: Edges, unseen: Unseen, p: int) -> Edges:
    """No link is likelier than it is with the unseen parts integrated out."""
    children, parents, probabilities = edges
    pairs = np.minimum(children, parents) * p + np.maximum(children, parents)
    _, link = np.unique(pairs, return_inverse=True)
    support = np.pad(unseen.support, (0, p - len(unseen.support)), constant_values=1)
    shares = support[children, parents] / np.bincount(link, probabilities)[link]
    edges = edges.times(np.minimum(shares, 1))
    if unseen.alternatives is None:
        return edges
    children, parents = np.nonzero(unseen.alternatives > _UNDRAWN)
    return _joined(edges, Edges(children, parents, unseen.alternatives[children, parents]))


def _with_doubts(links: Links, fitted: FittedGraph, doubts: Floats) -> Links:
    """Where an edge does not fit, neither direction may be right: a hidden cause can link them."""
    p, (children, parents) = fitted.model.p, fitted.graph.edges()
    keys, by_link = links.children * p + links.parents, np.zeros(len(links.children))
    for way in (children * p + parents, parents * p + children):
        by_link[np.searchsorted(keys, way)] = doubts
    moved = by_link * (1 - UNSETTLED) * (links.forward - links.backward)
    return replace(links, forward=links.forward - moved, backward=links.backward + moved)


def likeliest_graph(model: Model, links: Links) -> ParentLists:
    """The likely pairs, each in its likelier direction unless that closes a cycle."""
    ahead = (links.forward > links.backward) | (links.forward == links.backward) & (
        links.children > links.parents
    )
    likely = np.flatnonzero((links.forward + links.backward > 0.5) & ahead)
    likely = likely[np.argsort(-links.forward[likely], kind="stable")]
    children, parents, rules = links.children[likely], links.parents[likely], model.constraints
    later, earlier = np.divmod(np.flatnonzero(rules.precedes), model.p)
    component = components(
        np.append(children, later), np.append(parents, earlier), model.p, "strong"
    )
    keep = np.ones(len(likely), bool)
    for looped in np.unique(component[children][component[children] == component[parents]]):
        members = np.flatnonzero(component == looped)
        reaches = closure(rules.precedes[np.ix_(members, members)])
        for edge in np.flatnonzero(
            (component[children] == looped) & (component[parents] == looped)
        ):
            child, parent = np.searchsorted(members, [children[edge], parents[edge]])
            if reaches[parent, child]:
                child, parent = parent, child
            children[edge], parents[edge] = members[child], members[parent]
            keep[edge] = rules.allowed[children[edge], parents[edge]]
            if keep[edge]:
                reaches[reaches[:, child]] |= reaches[parent]
    # Averaging can give a variable more parents than any one graph had room for.
    for child in np.flatnonzero(np.bincount(children[keep]) > model.most_parents):
        keep[np.flatnonzero(keep & (children == child))[model.most_parents :]] = False
    return model.graph(children[keep], parents[keep])
