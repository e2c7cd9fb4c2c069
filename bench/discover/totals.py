"""A graph's effects along all paths, as tables in the user's terms."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..algorithms import settled, standardised
from ..tables.kinds import YEARS
from ..tables.time import SECONDS
from . import prose
from .draws import causes_first
from .edges import FoundGraph
from .effects import CURVED, LASTING, OPEN, PATH, TURNING, UNSURE, Effects, System

_SLACK = 2 * SECONDS["day"]  # of a month or more, since months differ in length


class Step(NamedTuple):
    """The time from one row to the next."""

    size: float
    unit: str

    def times(self, lags: int) -> str:
        return prose.duration(lags * self.size, self.unit)


def step_of(graph: FoundGraph) -> Step:
    line, time, seconds = graph.fitted.table.line, graph.given.time, graph.given.seconds
    if time is None or not line.dated or not len(now := line.following(1)):
        return Step(1, "row")

    def usual(moments: np.ndarray) -> float:
        return float(np.nanquantile(np.diff(moments[line.order])[now - 1], 0.5, method="lower"))

    if seconds is not None and (size := usual(seconds)) > 0:
        for unit, length in SECONDS.items():
            slack = _SLACK if length > SECONDS["week"] else 1e-6 * length
            if (count := round(size / length)) and abs(size - count * length) <= slack:
                return Step(count, unit)
    is_years = YEARS[0] < time.min() and time.max() < YEARS[1]
    return Step(float(f"{usual(time):.6g}"), "year" if is_years else "time unit")


@dataclass(frozen=True)
class Totals:
    graph: FoundGraph

    @cached_property
    def step(self) -> Step:
        return step_of(self.graph)

    @cached_property
    def by_lag(self) -> pd.DataFrame:
        table = self._table(self._system.responses())
        table = table[(table["source"] != table["target"]) | (table["lag"] > 0)]
        table = table.assign(after=table["lag"] * self.step.size, unit=self.step.unit)
        return table.drop(columns="dies_out").reset_index(drop=True)

    @cached_property
    def summed(self) -> pd.DataFrame:
        if self.graph.fitted.table.depth:
            table = self._table(self._system.sums())
        else:
            table = self.by_lag.drop(columns=["after", "unit"]).assign(dies_out=True)
        table = table[table["source"] != table["target"]].reset_index(drop=True)
        lags = table.pop("lag")
        return table.assign(lasts=lags.where(lags >= 0) * self.step.size, unit=self.step.unit)

    def _table(self, found: Effects) -> pd.DataFrame:
        graph, table = self.graph, self.graph.fitted.table
        first = len(self._system.order) - table.variables if table.own_past else 0
        kept = np.flatnonzero((first <= found.targets) & (found.targets < first + table.variables))
        kept = kept[np.lexsort((found.targets[kept], found.lags[kept], found.sources[kept]))]
        sources, marks = self._columns[found.sources[kept]], found.marks[kept]
        numbers = [part[kept] for part in (found.values, found.low, found.high)]
        effect, low, high = np.where(marks & (OPEN | TURNING | LASTING), np.nan, numbers)
        names, forms = (
            np.array(graph.names, object),
            np.array(["linear", "curved", "turning"], object),
        )
        return pd.DataFrame(
            {
                "source": names[table.owners[sources]],
                "target": names[table.owners[found.targets[kept] - first]],
                "effect": effect,
                "lag": found.lags[kept],
                "effect_low": low,
                "effect_high": high,
                "sure": (marks & UNSURE == 0) & ((low > 0) | (high < 0)),
                "form": forms[np.where(marks & TURNING, 2, marks & CURVED > 0)],
                "level": graph.level_names[0][sources],
                "baseline": graph.level_names[1][sources],
                "dies_out": marks & LASTING == 0,
            }
        )

    @cached_property
    def _columns(self) -> np.ndarray:
        """Those that are nodes: the variables, and then the levels of the categories."""
        table = self.graph.fitted.table
        return np.flatnonzero((table.lags == 0) & (table.owners >= 0))

    @cached_property
    def _system(self) -> System:
        graph, fitted, table = self.graph, self.graph.fitted, self.graph.fitted.table
        m, pushed, draws = table.variables, len(self._columns), graph.draws
        edges, is_open = graph.terms.weights != 0, ~settled(fitted.edges)
        weights = np.where(is_open[:, None], 0, graph.terms.weights)
        shifts = graph.shifts[0] * ~edges  # a trait's, on a column that it reaches only indirectly
        drawn = np.full(edges.shape, -1, np.int32)
        drawn[draws.targets, draws.sources] = np.arange(len(draws.targets))
        at = targets, columns = np.nonzero(
            (edges | (drawn >= 0) | (shifts != 0)) & (table.owners >= 0)
        )
        nodes = np.where(table.lags > 0, table.variable_of, np.cumsum(table.owners >= 0) - 1)
        values, has_draws = np.zeros((len(targets), draws.weights.shape[1])), drawn[at] >= 0
        values[has_draws] = draws.weights[drawn[at][has_draws]]
        values[edges[at] & ~has_draws & ~is_open[targets]] = np.nan
        values += shifts[at][:, None]
        marks = np.where(edges[at], self._marks(is_open)[at], PATH * (shifts[at] != 0))
        system = System(
            np.append(np.arange(m, pushed), causes_first(fitted.edges)),
            standardised(fitted.values[:, self._columns])[1] if table.depth else np.ones(pushed),
            pushed,
            nodes[columns],
            targets,
            table.lags[columns],
            marks,
            (weights + shifts)[at],
            values,
        )
        return self._with_own_past(system) if table.own_past else system

    def _marks(self, is_open: np.ndarray) -> np.ndarray:
        graph, fitted = self.graph, self.graph.fitted
        marks = PATH | UNSURE * ~graph.terms.sure | OPEN * is_open[:, None]
        for (target, source), curve in graph.curved.items():
            marks[target, source] |= CURVED if len(curve.moves) == 1 else TURNING
        if feedback := fitted.said.get("feedback_edges_"):  # which the weights leave out
            looped = fitted.edges
            looped[*np.transpose(feedback)[::-1]] = True
            marks[~settled(looped)] |= UNSURE
        return marks  # type: ignore[no-any-return]

    def _with_own_past(self, news: System) -> System:
        """The graph joins what is new in each column. A further node adds up that and its past."""
        graph, table = self.graph, self.graph.fitted.table
        variables, lags, *_ = map(np.array, zip(*table.own_past, strict=True))
        every, wholes = np.arange(table.variables), news.pushed + np.arange(table.variables)
        own = graph.own_past_draws
        marks = PATH | UNSURE * ~graph.assessment.own_past_sure
        return replace(
            news,
            order=np.append(news.order, wholes),
            scales=np.append(news.scales, news.scales[every]),
            sources=np.r_[news.sources, every, wholes[variables]],
            targets=np.r_[news.targets, wholes, wholes[variables]],
            lags=np.r_[news.lags, 0 * every, lags],
            marks=np.r_[news.marks, np.full(len(every), PATH), marks],
            weights=np.r_[news.weights, np.ones(len(every)), graph.own_past_weights],
            draws=np.vstack([news.draws, np.ones((len(every), own.shape[1])), own]),
        )
