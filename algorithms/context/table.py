"""The variables, extended by what they are only conditioned on: categories and earlier rows."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..data import MAX_COLUMNS, MIN_ROWS, DataError, numbers_in
from ..knowledge import Constraints
from ..layout import Layout
from ..redundancy import redundant_columns
from .categories import beside_baseline
from .levels import without_levels
from .memory import OwnPast, links_are_slow, reach, whitened
from .order import TESTED_ROWS, has_memory, undated_order
from .regression import residuals_on, standardised
from .seasons import without_seasons
from .timeline import Timeline, timeline

Lags = int | Literal["auto"] | None

MAX_AUTO_LAGS = 5
MAX_CELLS = 60_000_000  # with the earlier rows
_SEPARATE = (
    "Neighbouring rows are alike, but as sorted rows or samples entered together are, so they "
    "were read as separate samples. If they are in time order, give the number of lags."
)
_PRESUMED = (
    "The rows have no dates and read the same backwards, so no edge with a lag is sure. If they "
    "are in time order, set lags to {}."
)
_SHORT = (
    "The units have few rows, which can feign a weight at a lag of {:.1g} in standard deviations. "
    "No weaker edge with a lag is sure."
)
_WHITENED = "Only its own past foretells each column, so the graph links what is new in each row."
_SLOW = (
    "The columns share their slow changes most clearly, so the graph links the rows as they are, "
    "and not what is new in each."
)


@dataclass(frozen=True)
class ExtendedTable:
    """The first `variables` columns of `values` are the variables, and the rest their context."""

    values: Floats
    names: list[Any]
    variables: int
    sources: list[Any]  # the names of the columns as they were given
    owners: Indices  # by column: the given one that it comes from, or -1 for a condition
    lags: Indices
    line: Timeline  # its `order` has the given row that each row comes from
    depth: int = 0  # how many earlier rows count
    presumed: bool = False  # whether nothing shows which way time runs
    bias: float = 0  # about the most that taking out levels moves a standardised weight at a lag
    own_past: tuple[OwnPast, ...] = ()
    notes: tuple[str, ...] = ()
    untouched: bool = False  # whether this is the table as it was given

    @property
    def is_category(self) -> Mask:
        return (np.arange(len(self.names)) >= self.variables) & (self.lags == 0)  # type: ignore[no-any-return]

    @property
    def variable_of(self) -> Indices:
        """By column: the variable whose value it holds, now or earlier; else -1."""
        places = np.searchsorted(self.owners[: self.variables], self.owners)
        return np.where(self.is_category, -1, places)

    def reading(self) -> str:
        """'series', 'presumed' or 'separate'; or 'independent' if no row tells about the next."""
        X, indicators = np.hsplit(self.values[:TESTED_ROWS], [self.variables])
        if indicators.size and not self.line.dated:  # conditions that were stacked are no memory
            X = residuals_on(X, indicators)
        if not has_memory(X, self.line):
            return "independent"
        return "series" if self.line.dated else undated_order(self.values, self.line)

    def layout(self, known: Constraints) -> Layout:
        """What is forbidden is so at every lag, and what is required is so within a row."""
        m, owners = self.variables, self.owners
        grid, is_variable = np.ix_(owners, owners), np.arange(len(owners)) < m
        allowed = known.allowed[grid] | (owners[:, None] == owners) & (self.lags > 0)
        allowed = (allowed | (owners < 0)) & is_variable[:, None]
        required = known.required[grid] & allowed & (self.lags == 0) & (owners >= 0)
        precedes = known.precedes[grid] & np.outer(is_variable, is_variable)
        rules = Constraints(allowed, required, precedes | required)
        return Layout(m, self.variable_of, self.lags, rules, self.line.runs if self.depth else None)

    def by_lag(self, matrix: Floats, own: Literal["weight", "probability"]) -> Floats:
        """From variables × columns to lags × given columns × given columns.

        `own` names what is entered for the edges from a column's own past.
        """
        m, p = self.variables, len(self.sources)
        matrices, targets = np.zeros((self.depth + 1, p, p)), self.owners[:m, None]
        if len(self.names) == m == p:
            matrices[0] = matrix
        else:
            plain, shown = ~self.is_category, self.is_category & (self.owners >= 0)
            matrices[self.lags[plain], targets, self.owners[plain]] = matrix[:, plain]
            np.maximum.at(matrices[0], (targets, self.owners[shown]), abs(matrix[:, shown]))
        for edge in self.own_past:
            column = self.owners[edge.variable]
            matrices[edge.lag, column, column] = getattr(edge, own)
        return matrices

    def with_earlier_rows(self, depth: int) -> "ExtendedTable":
        m, now = self.variables, self.line.following(depth)
        lags = np.repeat(np.arange(1, depth + 1), m)
        names = [f"{name} (lag {k})" for k in range(1, depth + 1) for name in self.names[:m]]
        earlier = [self.values[now - lag, :m] for lag in range(1, depth + 1)]
        return replace(
            self._of_rows(now),
            values=np.hstack([self.values[now], *earlier]),
            names=self.names + names,
            owners=np.append(self.owners, np.tile(self.owners[:m], depth)),
            lags=np.append(self.lags, lags),
            depth=depth,
        )

    def _of_rows(self, rows: Indices) -> "ExtendedTable":
        line = self.line
        breaks = (np.diff(line.runs[rows], prepend=-1) != 0) | (np.diff(rows, prepend=-2) != 1)
        parts = line.order[rows], line.units[rows], np.cumsum(breaks), line.steps[rows]
        line = Timeline(*parts, line.dated)
        return replace(self, values=self.values[rows], line=line, untouched=False)

    def noted(self, *notes: str) -> "ExtendedTable":
        return replace(self, notes=(*self.notes, *notes))

    def _with_variables(self, X: Floats) -> "ExtendedTable":
        values = np.hstack([X, self.values[:, self.variables :]])
        return replace(self, values=values, untouched=False)


def extended(
    X: Any, lags: Lags, units: Any, conditions: Any, time: Any, allow_nan: bool
) -> ExtendedTable:
    table = _as_given(X, units, conditions, time)
    if lags:
        table = _in_time(table, None if lags == "auto" else lags)
    if not allow_nan and (gaps := np.isnan(table.values).any(axis=1)).any():
        reason = "The method cannot use rows with missing cells"
        if (count := np.sum(~gaps)) < MIN_ROWS:
            raise DataError(
                f"{reason}, and {count} are complete. Use Annealed-LiNGAM, or leave out the "
                "emptiest columns."
            )
        note = f"{reason}, so {gaps.sum():,} of {len(table.values):,} rows were dropped."
        table = table._of_rows(np.flatnonzero(~gaps)).noted(note)
    return _without_spare(table) if len(table.names) > table.variables else table


def time_order(X: Any, groups: Any, time: Any) -> Indices | None:
    """All rows as time runs, unit after unit, if they are a series."""
    if _as_given(X, groups, None, time).reading() not in ("series", "presumed"):
        return None
    return timeline(np.ones(len(X), bool), groups, time, []).order


def _as_given(X: Any, units: Any, conditions: Any, time: Any) -> ExtendedTable:
    """In the order of time, with an indicator for each value of a category but its baseline."""
    kinds = [str(kind) for kind in getattr(X, "dtypes", ())]
    at = [column for column, kind in enumerate(kinds) if kind == "category"]
    if at and len(at) == len(kinds):
        raise DataError("All columns are categories. One must be a number, or have two values.")
    values, names = numbers_in(X.select_dtypes(exclude="category") if at else X)
    for name, labels in (("groups", units), ("groups", conditions), ("time", time)):
        if labels is not None and (np.shape(labels) != (len(values),) or np.any(labels != labels)):
            raise DataError(f"{name} must have one value for each of the {len(values):,} rows.")
    m, sources = len(names), list(X.columns) if at else names
    owners = np.delete(np.arange(len(sources)), at) if at else np.arange(m)
    categories = {k: np.asarray(X.iloc[:, k].cat.codes, np.int64) for k in at}
    levels = {k: [*X.iloc[:, k].cat.categories, "missing"] for k in at}
    if conditions is not None:
        levels[-1], categories[-1] = np.unique_inverse(np.asarray(conditions))  # type: ignore[assignment]
    present, columns = np.asarray(~np.isnan(values).all(axis=1)), [values]
    for owner, codes in categories.items():
        seen = beside_baseline(codes[present], values[present])
        columns.append(codes[:, None] == seen)
        name = sources[owner] if owner >= 0 else "(condition)"
        names = names + [f"{name} = {levels[owner][code]}" for code in seen]
        owners = np.append(owners, np.full(len(seen), owner))
    line = timeline(present, units, time, list(categories.values()))
    untouched = not categories and np.array_equal(line.order, np.arange(len(values)))
    values = values if untouched else np.hstack(columns)[line.order]
    lags = np.zeros_like(owners)
    return ExtendedTable(values, names, m, sources, owners, lags, line, untouched=untouched)


def _in_time(table: ExtendedTable, depth: int | None) -> ExtendedTable:
    order = "series" if depth else table.reading()
    if order == "independent" and not (table.line.dated or table.line.units.any()):
        return table
    m, line, notes = table.variables, table.line, []
    X, indicators = table.values[:, :m], table.values[:, m:]
    if line.dated or order in ("series", "presumed"):
        seasons = without_seasons(X, line)
        periods = ", ".join(f"{period:.4g}" for period in seasons.periods)
        notes += ["A steady trend was taken out."] * seasons.has_trend
        notes += [f"Waves that repeat every {periods} steps of time were taken out."] * bool(
            periods
        )
        X, order = seasons.values, "series" if line.dated and notes else order
    if line.units.any() and (level := without_levels(X, indicators, line.units)) is not X:
        # Less its mean, a short unit's past seems to foretell its future (Nickell 1981).
        X, table = level, replace(table, bias=2 * len(np.unique(line.units)) / len(X))
        notes.append("Each unit's own levels were taken out.")
    if notes or order in ("series", "presumed"):
        table = table._with_variables(X)
    if order not in ("series", "presumed"):
        return table.noted(*[_SEPARATE] * (order == "separate"), *notes)

    n, size = table.values.shape
    most = min(MAX_COLUMNS - size, MAX_CELLS // n - size) // m
    if (least := depth or 1) > most or len(line.following(least)) < MIN_ROWS + least:
        limit = f"would pass the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
        reason = limit if least > most else "leaves too few rows"
        raise DataError(f"Looking back to lag {least} {reason}. Give fewer lags.")
    enough = len(line.following(1)) * 2 / 3
    tried = [
        k
        for k in range(2, MAX_AUTO_LAGS + 1)
        if len(line.following(k)) > max(enough, k * max(m, 10))
    ]
    needed, crossed = reach(X, indicators, line, depth or min(most, max(tried, default=1)))
    depth = depth or needed
    opening = f"The rows were read as a time series, looking back to lag {depth}"
    opening += ", in the order of their dates" * bool(line.dated and any(np.diff(line.order) != 1))
    notes = [f"{opening}. If they are not in time order, set lags to 0.", *notes]
    notes += [_SHORT.format(table.bias)] * (table.bias > 0.1)
    notes += [_PRESUMED.format(depth)] * (order == "presumed")
    table, now = replace(table.noted(*notes), presumed=order == "presumed"), line.following(depth)
    if crossed or not (white := whitened(X, indicators, now, depth)):
        return table.with_earlier_rows(depth)
    if links_are_slow(X[now], white[0]):
        table = table._of_rows(now).noted(_SLOW)
    else:
        table = table._of_rows(now)._with_variables(white[0]).noted(_WHITENED)
    return replace(table, depth=depth, own_past=tuple(white[1]))


def _without_spare(table: ExtendedTable) -> ExtendedTable:
    """Context that repeats other columns, as when a table has its own lagged copy, adds nothing."""
    known = ~np.isnan(table.values)
    complete = known.all(axis=1)
    Z = standardised(table.values[complete] if complete.sum() > known.shape[1] else table.values)[0]
    kept = Z.any(axis=0) & (known.sum(axis=0) >= MIN_ROWS)
    kept[list(redundant_columns(Z.T @ Z / len(Z), len(Z), 1e-10))] = False
    kept[: table.variables] = True
    if kept.all():
        return table
    names = [name for name, keep in zip(table.names, kept, strict=True) if keep]
    owners, lags = table.owners[kept], table.lags[kept]
    return replace(table, values=table.values[:, kept], names=names, owners=owners, lags=lags)
