"""Effects along all paths: the response to one push, lag by lag, and its sum."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from ..methods.estimates import Matrix
from .draws import TAIL, Flags, Indices, interval

Marks = NDArray[np.uint8]

# What an edge passes on to every effect that runs through it.
PATH, UNSURE, OPEN, CURVED, TURNING, LASTING = (np.uint8(1 << bit) for bit in range(6))

_FADED = 0.01  # of a response's peak
_MOST_LAGS, _LAGS_OF_LASTING, _MOST_ENTRIES = 200, 20, 50_000  # that are listed; sums are whole
_SOURCES_AT_ONCE = 16
_SUMMED_CELLS = 20_000_000  # of all draws; a very large graph gets fewer
_SOLVED_AT_ONCE = 50_000  # cells; setting up a small sparse matrix takes longer than solving it
_UNIT_ROOT = 3.41 / 1.96  # Dickey and Fuller's 5% point with a trend, in half intervals


class Effects(NamedTuple):
    """An entry for each source, target and lag that a path joins."""

    sources: Indices
    targets: Indices
    lags: Indices  # of a sum: the last before the response has faded, or -1 if that is not known
    marks: Marks
    values: Matrix
    low: Matrix
    high: Matrix


@dataclass(frozen=True)
class System:
    """Edges between nodes. A runner-up has draws, but neither a weight nor marks."""

    order: Indices  # of all nodes, causes first within a row
    scales: Matrix  # their standard deviations
    pushed: int  # the effects are those of the first so many nodes
    sources: Indices
    targets: Indices
    lags: Indices
    marks: Marks
    weights: Matrix
    draws: Matrix  # edges × draws; NaN if no confidence was measured

    def responses(self) -> Effects:
        """Each until it has faded."""
        sources, targets, lags, marks, values = self._listed[0]
        ends = np.full((2, len(values)), np.nan)
        by_source, batches = np.argsort(sources, kind="stable"), self._batches()
        cuts = np.searchsorted(sources[by_source], [batch[0] for batch in batches[1:]])
        for batch, entries in zip(batches, np.split(by_source, cuts), strict=True):
            entries = entries[np.lexsort((targets[entries], lags[entries]))]
            keys, firsts = np.unique(lags[entries] + 1j * targets[entries], return_index=True)
            wanted = dict(zip(keys.tolist(), np.split(entries, firsts)[1:], strict=True))
            for lag, node, totals in self._drawn(batch, lags[entries].max(initial=-1)):
                if (asked := wanted.get(complex(lag, node))) is not None:
                    ends[:, asked] = interval(totals[sources[asked] - batch[0]])
        return Effects(sources, targets, lags, marks, values, *ends)

    def sums(self) -> Effects:
        """Over all lags, however many. The value of one that is marked LASTING means nothing."""
        at = targets, sources = np.nonzero(self._ever)
        size, used = len(self.order), ~self._lasting
        pushes = np.eye(size, self.pushed)

        def summed(weights: Matrix) -> Matrix:
            """For each column of `weights`, as one block of a matrix that is solved at once."""
            blocks = weights.shape[1]
            shape, starts = (blocks * size,) * 2, size * np.arange(blocks)
            cells = (
                np.add.outer(end[used], starts).ravel() for end in (self.targets, self.sources)
            )
            steps = csc_array((weights[used].ravel(), tuple(cells)), shape)
            # Without swaps of rows, a draw that has no path gives exactly 0.
            solver = splu(eye_array(shape[0], format="csc") - steps, diag_pivot_thresh=0)
            totals: Matrix = solver.solve(np.tile(pushes, (blocks, 1)))
            return totals[np.add.outer(targets, starts), sources[:, None]]

        ends = np.full((2, len(sources)), np.nan)
        if not np.isnan(self.draws).any():
            draws = self.draws[:, : round(max(_SUMMED_CELLS * TAIL // pushes.size, 1) / TAIL)]
            step = max(_SOLVED_AT_ONCE // pushes.size, 1)
            parts = np.hsplit(draws, range(step, draws.shape[1], step))
            ends = interval(np.hstack([summed(part) for part in parts]))
        values = summed(self.weights[:, None])[:, 0]
        return Effects(sources, targets, self._listed[1][at], self._ever[at], values, *ends)

    @cached_property
    def _listed(self) -> tuple[tuple[Indices, Indices, Indices, Marks, Matrix], Indices]:
        """The entries of the responses; and for each pair, the last lag before it has faded."""
        depth, lasting = self._depth, self._ever & LASTING > 0
        peaks, last = np.zeros(lasting.shape), np.full(lasting.shape, -1)
        parts, entries = [], 0
        for lag, (marks, values) in enumerate(self._walk()):
            peaks = np.maximum(peaks, abs(values))
            alive = np.where(lasting, lag <= _LAGS_OF_LASTING, abs(values) > _FADED * peaks)
            last[(marks > 0) & (alive | (last < 0))] = lag
            at = targets, sources = np.nonzero(marks)
            parts.append((sources, targets, np.full(len(sources), lag), marks[at], values[at]))
            entries += int(np.count_nonzero(last == lag))
            is_cut = lag >= depth and (lag >= _MOST_LAGS or entries > _MOST_ENTRIES)
            if is_cut or lag >= last.max() + depth:
                break
        sources, targets, lags, marks, values = map(np.concatenate, zip(*parts, strict=True))
        kept = lags <= np.maximum(last[targets, sources], depth)
        listed = sources[kept], targets[kept], lags[kept], marks[kept], values[kept]
        return listed, np.where(lasting | (last > lag - depth), -1, last)

    @property
    def _depth(self) -> int:
        return int(self.lags.max(initial=0))

    @cached_property
    def _ever(self) -> Marks:
        """The marks of all paths between each pair, whatever their lags."""
        marks = self.marks | LASTING * self._lasting
        at_once = replace(self, lags=np.zeros_like(self.lags), marks=marks)
        return next(at_once._walk(returns=self._depth > 0))[0]

    def _walk(self, returns: bool = False) -> Iterator[tuple[Marks, Matrix]]:
        """Nodes × pushed nodes, by lag. With `returns`, a path may pass its start again."""
        span, rank = self._depth + 1, np.argsort(self.order)
        values = np.zeros((span, len(rank), self.pushed))
        marks, real = np.zeros(values.shape, np.uint8), self.marks > 0
        np.fill_diagonal(marks[0], PATH)
        has_loops = (real & (self.lags == 0) & (rank[self.sources] >= rank[self.targets])).any()
        families = self._families(real)
        for lag in count():
            now = lag % span
            values[now] = np.eye(*values.shape[1:]) if lag == 0 else 0
            marks[now] *= lag == 0
            for node, edges in families:
                at = (lag - self.lags[edges]) % span, self.sources[edges]
                values[now, node] += self.weights[edges] @ values[at]
            while True:
                before = marks[now].copy()
                for node, edges in families:
                    came = marks[(lag - self.lags[edges]) % span, self.sources[edges]]
                    passed = (came | self.marks[edges, None]) * (came > 0)
                    marks[now, node] |= np.bitwise_or.reduce(passed)
                    if lag == 0 and node < self.pushed and not returns:
                        marks[now, node, node] = PATH
                if not has_loops or np.array_equal(before, marks[now]):
                    break
            yield marks[now], values[now]

    def _families(self, chosen: Flags) -> list[tuple[int, Indices]]:
        """Each node that has some of the chosen edges, with them; causes first."""
        edges = np.flatnonzero(chosen)
        edges = edges[np.argsort(np.argsort(self.order)[self.targets[edges]], kind="stable")]
        firsts = np.flatnonzero(np.diff(self.targets[edges], prepend=-1))
        return [(int(self.targets[some[0]]), some) for some in np.split(edges, firsts)[1:]]

    def _batches(self) -> list[Indices]:
        return np.split(np.arange(self.pushed), range(0, self.pushed, _SOURCES_AT_ONCE)[1:])

    def _drawn(self, batch: Indices, last: int) -> Iterator[tuple[int, int, Matrix]]:
        """Each lag and node that the batch reaches, with the responses as batch × draws."""
        reached = np.any(self._ever[:, batch], axis=1)
        families = [
            (node, np.column_stack([edges, self.lags[edges], self.sources[edges]]).tolist())
            for node, edges in self._families(reached[self.targets] & reached[self.sources])
        ]
        totals = {0: dict(zip(batch.tolist(), np.eye(len(batch))[:, :, None], strict=True))}
        for lag in range(last + 1):
            totals.pop(lag - self._depth - 1, None)
            now = totals.setdefault(lag, {})
            for node, edges in families:
                terms = [
                    self.draws[edge] * totals[lag - back][source]
                    for edge, back, source in edges
                    if source in totals.get(lag - back, ())
                ]
                if terms:
                    now[node] = sum(terms, now.get(node, 0.0))
                    yield lag, node, now[node]

    @cached_property
    def _lasting(self) -> Flags:
        """The edges of each loop in which a push does not clearly die out."""
        real, lasting = self.marks > 0, np.zeros(len(self.marks), bool)
        ends = self.targets[real], self.sources[real]
        graph = csc_array((np.ones(real.sum()), ends), (len(self.order),) * 2)
        loop = connected_components(graph, connection="strong")[1]
        inside = real & (loop[self.targets] == loop[self.sources])
        for number in np.unique(loop[self.targets[inside & (self.lags > 0)]]):
            edges = np.flatnonzero(inside & (loop[self.targets] == number))
            lasting[edges] = self._lasts(np.flatnonzero(loop == number), edges)
        return lasting

    def _lasts(self, nodes: Indices, edges: Indices) -> bool:
        """Whether the loop grows, or the data cannot tell it from one that keeps its level."""
        targets, sources = np.searchsorted(nodes, [self.targets[edges], self.sources[edges]])
        size, lags = len(nodes), self.lags[edges]
        units = self.scales[nodes[sources]] / self.scales[nodes[targets]]
        steps = np.zeros((lags.max() + 1, size, size))
        steps[lags, targets, sources] = self.weights[edges] * units
        companion = np.eye(size * lags.max(), k=-size)
        companion[:size] = np.linalg.solve(np.eye(size) - steps[0], np.hstack([*steps[1:]]))
        # The least singular value is how much of a level leaks away at each step.
        left, leaks, right = np.linalg.svd(np.eye(size) - steps.sum(axis=0))
        pulls = left[targets, -1] * right[-1, sources] * units
        doubt = np.quantile(pulls @ (self.draws[edges] - self.weights[edges, None]), 1 - TAIL)
        grows = abs(np.linalg.eigvals(companion)).max() > 1 - 1e-9
        return bool(grows or leaks[-1] < _UNIT_ROOT * doubt)
