"""Several chains over graphs that share one model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices, Mask
from ..kernels.graphs import topological_order
from ..kernels.regression import Regression
from ..kernels.threads import Threads
from ..knowledge import Constraints
from .families import FamilyFits, Workspace, most_regressors
from .graph_space import GraphPrior, ParentLists, components
from .model import Model
from .order_search import Orders, reinsert_all
from .proposals import CANDIDATES, REVERSAL, Chain, Memory, Tempered, list_candidates, log_chances
from .walk import SCORE, SWEEPS_PER_DRAW, walk

_WORK_PER_CALL = 2e7  # steps × rows between returns to Python, where Ctrl-C is noticed
_SWEEPS_PER_LIST = 32  # of candidate parents; more among many variables, where listing is dear
_MOST_ENTRIES = 2**20  # in a table of scores; a thread's memory is then 44 MB in all
_LEAST_PENALTY = 0.8  # penalties that melted with the likelihood would fill a hot graph with edges
_MOST_MELTED = 2.2  # nats of an edge's penalty
_LEAST_STEPS = 40  # in a sweep, so that a few variables get as thorough a search as many
# The lead that one draw from a posterior can have over another, in nats for each square root of
# a region's size. It is larger with few rows, where the posterior is broad.
_CHANCE_LEAD_ROWS, _CHANCE_LEADS = (50, 200), (9.0, 4.0)
_FAR_AHEAD = 1.3  # times the lead that chance can give


def search_orders(
    correlation: Floats,
    prior: GraphPrior,
    constraints: Constraints,
    start: ParentLists,
    temperatures: Sequence[float],
    rng: np.random.Generator,
) -> tuple[ParentLists, float]:
    """The graph after one pass at each temperature, in edge penalties, and its Gaussian score."""
    p, most = len(correlation), start.families.shape[1] - 1
    edges, shuffle = constraints.precedes.copy(), rng.permutation(p)
    edges[start.edges()] = True
    order = shuffle[topological_order(edges[np.ix_(shuffle, shuffle)])]
    if len(order) < p:  # a path through variables in no tier runs against the tiers
        order = topological_order(constraints.precedes)
    graph, penalties = start.copy(), prior.penalties(most)
    bonuses = np.where(np.arange(p) < prior.observed, 0, prior.bonuses(0)[1])
    search = Orders(
        prior.n, penalties, bonuses, constraints.allowed, constraints.required,
        constraints.precedes, order, np.argsort(order).astype(float), graph.families, graph.sizes,
        np.zeros(p), np.zeros(p), edges,
    )  # fmt: skip
    fits = Regression.create(correlation, most), Regression.create(correlation, most)
    state = rng.integers(2**63, size=1, dtype=np.uint64)
    for temperature in temperatures:
        reinsert_all(*fits, search, temperature * max(penalties[1], 1), state)
    return ParentLists.from_edges(*graph.edges(), p, most), float(search.scores.sum())


class Chains:
    def __init__(
        self, model: Model, starts: list[ParentLists], rng: np.random.Generator, threads: Threads
    ) -> None:
        self.model, self._threads, p = model, threads, model.p
        self._chains = [
            Chain(
                *start.copy(), start.out_degrees(), np.zeros((p + 2, 2)),
                rng.integers(2**63, size=1, dtype=np.uint64),
                np.zeros((3, model.most_parents + 2), np.int64), np.zeros(2, np.int64),
                np.zeros((p, CANDIDATES), np.int16), np.zeros(p, np.int64),
            )
            for start in starts
        ]  # fmt: skip
        self.graphs = [ParentLists(chain.families, chain.sizes) for chain in self._chains]
        entries = min(1 << (256 * p).bit_length(), _MOST_ENTRIES)
        codes = np.random.default_rng(0).integers(1, 2**63, (4, p))
        most = most_regressors(model.design, model.most_parents) + 1
        self._memories = [
            (
                Memory(
                    codes, np.zeros((2, entries), SCORE), np.zeros(entries // 2, REVERSAL),
                    np.zeros((2, p + 1), np.int64),
                ),
                Workspace.create(model.table.n, most),
            )
            for _ in range(min(threads.count, len(starts)))
        ]  # fmt: skip
        self._design, self._prices = model.design, model.prices()
        self._unlisted = [np.inf] * len(starts)  # sweeps since a chain's candidates were listed

    def advance(
        self, beta: float, sweeps: int, nodes: Mask | None = None, *, rough: bool = False,
        draw: bool = False,
    ) -> list[NDArray[np.int32]]:  # fmt: skip
        """Walk every chain, changing the parents of `nodes` only; returns the edges each drew."""
        model, p = self.model, self.model.p
        self._forget_stale_scores(rough)
        design, prices, constraints = self._design, self._prices, model.constraints
        # A variable that can have no parents has nothing to decide.
        chosen = np.flatnonzero(
            model.may_have_parents if nodes is None else nodes & model.may_have_parents
        )
        visits = np.tile(chosen, max(round(_LEAST_STEPS / max(len(chosen), 1)), 1))
        with np.errstate(divide="ignore"):
            log_visits = np.log(np.bincount(visits, minlength=p))
        # The price of faint edges grows with the rows, so it melts as the likelihood does.
        warm = model.prior._replace(faint=model.prior.faint * beta**0.5)
        penalties = warm.penalties(model.most_parents)
        melt = max(beta, _LEAST_PENALTY, 1 - _MOST_MELTED / max(penalties[1], 1))
        target = Tempered(
            beta, penalties * melt, model.prior.bonuses(p) * melt,
            model.table.observed, constraints.allowed, constraints.required, log_chances(p),
            visits, log_visits,
        )  # fmt: skip
        # A call must end on a draw, or its last sweeps would go uncounted.
        draws = int(_WORK_PER_CALL / SWEEPS_PER_DRAW / max(p, _LEAST_STEPS) / max(design.n, 200))
        per_call = min(SWEEPS_PER_DRAW * max(draws, 1), _SWEEPS_PER_LIST)
        room = draw * per_call // SWEEPS_PER_DRAW * p * model.most_parents
        drawn: list[list[NDArray[np.int32]]] = [[np.zeros(0, np.int32)] for _ in self._chains]
        owners, no_fits = model.owners(), FamilyFits.create(0, 0)

        def advance_share(part: int, parts: int) -> None:
            # A chain keeps to one thread, whose memory then holds its neighbourhood.
            edges = np.empty(room, np.int32)
            fit = Regression.create(design.gram, model.most_parents)
            for index in range(part, len(self._chains), parts):
                chain, (memory, space) = self._chains[index], self._memories[part]
                for done in range(0, sweeps, per_call):
                    if self._unlisted[index] >= max(_SWEEPS_PER_LIST, p / 50):
                        list_candidates(chain, target, memory.codes, fit, owners, design.n)
                        self._unlisted[index] = 0
                    if self._threads.stopping:
                        return
                    now = min(per_call, sweeps - done)
                    count = walk(chain, target, memory, design, prices, space, no_fits, now, edges)
                    self._unlisted[index] += now
                    drawn[index].append(edges[:count].copy())

        self._threads.share(advance_share)
        return [np.concatenate(parts) for parts in drawn]

    def _forget_stale_scores(self, rough: bool) -> None:
        design, prices, old = self.model.design, self.model.prices(rough), self._prices
        other_table = design is not self._design
        if other_table or prices[1:] != old[1:] or (prices.log_shapes != old.log_shapes).any():
            for memory, _ in self._memories:
                memory.scores[0 if other_table or prices.curve != old.curve else 1 :].view(
                    np.uint8
                ).fill(0)
                if other_table:
                    memory.reversals.view(np.uint8).fill(0)
        self._design, self._prices = design, prices

    def recombine(self, earlier: list[ParentLists]) -> Mask:
        """Where a chain lies far below another graph in some region, give it those families.

        Returns the variables of the regions in which the first chain has come far ahead of the
        first of the `earlier` graphs.
        """
        chance = float(np.interp(self.model.table.n, _CHANCE_LEAD_ROWS, _CHANCE_LEADS))
        donors = [graph.copy() for graph in self.graphs] + earlier
        offers = [
            _Scored(_keys(donor), self.model.log_posterior(donor), chance) for donor in donors
        ]
        for index, (chain, graph) in enumerate(zip(self._chains, self.graphs, strict=True)):
            own = offers[index]
            for donor, offer in zip(donors, offers, strict=True):
                if (offer.scores - own.scores).clip(0).sum() <= 3 * chance:
                    continue  # not even a region of one variable could be ahead
                region, leads = offer.leads(own)
                if (
                    taken := _acyclic_regions(own.keys, offer.keys, region, leads > 1)[region]
                ).any():
                    graph.families[taken] = donor.families[taken]
                    graph.sizes[taken] = donor.sizes[taken]
                    own = _Scored(_keys(graph), np.where(taken, offer.scores, own.scores), chance)
            chain.out_degrees[:] = graph.out_degrees()
            if index == 0:
                region, leads = own.leads(offers[len(self.graphs)])
                progress = leads[region] > _FAR_AHEAD
        return progress


class _Scored(NamedTuple):
    keys: Indices  # the edges, as child · p + parent
    scores: Floats  # each family's
    chance: float

    def leads(self, other: "_Scored") -> tuple[Indices, Floats]:
        """Each variable's region of difference, and this graph's lead in each region.

        The unit is the lead that one draw from a posterior can have over another by chance.
        """
        p = len(self.scores)
        region = components(*np.divmod(np.setxor1d(self.keys, other.keys, True), p), p, "weak")
        chance = self.chance * (2 + np.sqrt(np.bincount(region)))
        return region, np.bincount(region, self.scores - other.scores) / chance


def _keys(graph: ParentLists) -> Indices:
    children, parents = graph.edges()
    return children * len(graph.sizes) + parents


def _acyclic_regions(own: Indices, offered: Indices, region: Indices, wanted: Mask) -> Mask:
    """Those of the wanted regions that can take the offered edges without closing a cycle."""
    p = len(region)
    while wanted.any():
        taken = wanted[region]
        children, parents = np.divmod(
            np.append(own[~taken[own // p]], offered[taken[offered // p]]), p
        )
        component = components(children, parents, p, "strong")
        if not len(looped := children[component[children] == component[parents]]):
            break
        wanted[region[looped]] = False
    return wanted
