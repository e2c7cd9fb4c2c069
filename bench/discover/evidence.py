"""The data behind an edge: its effect against its cause, with the other causes allowed for."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..methods.estimates import Matrix
from .curves import Curve
from .draws import Indices
from .edges import FoundGraph

_ASIDE_SHARE = 0.1  # of the sample, that is kept for rows with a cell set aside


class Cause(NamedTuple):
    """A column at one lag, or a category with its levels numbered from 0."""

    label: str
    values: Matrix  # NaN where missing; what the model put in place of a cell set aside
    aside: Matrix  # the recorded value of such a cell, and NaN for any other
    levels: list[str]


class Effect(NamedTuple):
    label: str
    residuals: Matrix
    fits: dict[tuple[int, int], Curve]  # by each cause's position among the names, and its lag


@dataclass(frozen=True)
class Evidence:
    """On at most `most` rows. A point's height is its residual plus the fit at its cause."""

    graph: FoundGraph
    most: int
    _effects: dict[int, Effect] = field(default_factory=dict)

    @cached_property
    def rows(self) -> Indices:
        """A random sample, in which cells that were set aside do not go unseen."""
        rows = np.random.default_rng(0).permutation(len(self._aside))
        first = rows[np.any(self._aside, axis=1)[rows]][: int(_ASIDE_SHARE * self.most)]
        return np.sort(np.append(first, rows[~np.isin(rows, first)])[: self.most])

    def lags(self, source: int, target: int) -> list[int]:
        """Those at which the pair has an edge that was fitted to the data shown."""
        table = self.graph.fitted.table
        edges = self.graph.fitted.edges[table.owners[: table.variables] == target].any(axis=0)
        return sorted({*table.lags[edges & (table.owners == source)].tolist()})

    def cause(self, position: int, lag: int) -> Cause:
        columns, table = self._columns(position, lag), self.graph.fitted.table
        label = self._label(position) + f" (lag {lag})" * bool(lag)
        if table.is_category[columns[0]]:
            levels, baselines = self.graph.level_names
            codes = self._values[:, columns] @ (1.0 + np.arange(len(columns)))
            return Cause(label, codes, codes * np.nan, [baselines[columns[0]], *levels[columns]])
        recorded = table.values[self.rows, columns[0]]
        values = np.where(np.isnan(recorded), np.nan, self._values[:, columns[0]])
        aside = np.where(self._aside[self.rows, columns[0]], recorded, np.nan)
        return Cause(label, values, aside, [])

    def effect(self, position: int) -> Effect:
        if position not in self._effects:
            self._effects[position] = self._effect(position)
        return self._effects[position]

    def _effect(self, position: int) -> Effect:
        table, X, (node,) = self.graph.fitted.table, self._values, self._columns(position, 0)
        curves = self.graph.curves(node)
        parts = {column: curve.at(X[:, column]) for column, curve in curves.items()}
        residuals, fits = X[:, node] - sum(parts.values()), {}
        for column, curve in curves.items():
            key = int(table.owners[column]), int(table.lags[column])
            if table.is_category[column]:
                columns = self._columns(*key)
                rises = [np.diff(curves[k].heights).sum() if k in curves else 0 for k in columns]
                curve = Curve(np.arange(len(columns) + 1.0), np.append(0.0, rises))
                parts[column] = X[:, columns] @ rises
            # The other causes are held at their means.
            level = _mean(X[:, node]) - _mean(parts[column])
            fits[key] = curve._replace(heights=curve.heights + level)
        label = self._label(position) + ", other causes allowed for" * (len(fits) > 1)
        missing = np.isnan(table.values[self.rows, node])
        return Effect(label, np.where(missing, np.nan, residuals - _mean(residuals)), fits)

    def _label(self, position: int) -> str:
        table = self.graph.fitted.table
        is_news = any(table.owners[past.variable] == position for past in table.own_past)
        return self.graph.names[position] + ", less its own past" * is_news

    def _columns(self, position: int, lag: int) -> Indices:
        table = self.graph.fitted.table
        return np.flatnonzero((table.owners == position) & (table.lags == lag))

    @cached_property
    def _values(self) -> Matrix:
        return self.graph.fitted.values[self.rows]

    @cached_property
    def _aside(self) -> np.ndarray:
        fitted = self.graph.fitted
        return np.asarray(
            fitted.said.get("set_aside_", np.broadcast_to(False, fitted.values.shape))
        )


def _mean(values: Matrix) -> float:
    known = values[~np.isnan(values)]
    return float(known.sum() / max(len(known), 1))
