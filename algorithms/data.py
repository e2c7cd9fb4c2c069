"""Checking a table, and the standardised form that every method starts from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import issparse

from .arrays import Floats
from .redundancy import redundant_columns

MIN_ROWS = 4
MAX_COLUMNS = 5_000
RIDGE = 0.1


class DataError(ValueError):
    """The data, a setting or the prior knowledge cannot be used; the message names the cause.

    Examples
    --------
    >>> from bench.algorithms import DataError, PairwiseLiNGAM
    >>> try:
    ...     PairwiseLiNGAM().fit([[1, 5], [2, 5], [4, 5], [3, 5]])
    ... except DataError as error:
    ...     print(error)
    Column 1 is constant.
    """


@dataclass(frozen=True)
class Data:
    """A checked table. `rows` is p × n: each variable, standardised, lies contiguous in memory."""

    raw: Floats
    rows: Floats
    scales: Floats
    correlation: Floats
    names: list[Any]
    distinct_rows: int  # n, unless repeated rows (as in a bootstrap) make the correlation singular

    @property
    def n(self) -> int:
        return int(self.rows.shape[1])

    @property
    def p(self) -> int:
        return len(self.rows)

    @property
    def wide(self) -> bool:
        """Whether n ≤ p, so that a regression on all other columns leaves no residual."""
        return self.distinct_rows <= self.p

    @property
    def regularised_correlation(self) -> Floats:
        """Invertible where n ≤ p too, thanks to a ridge that is added only there."""
        return self.correlation + self.wide * RIDGE * np.eye(self.p)


def checked(X: Any, allow_nan: bool = False) -> Data:
    """Standardise an n × p array or DataFrame, or say which column makes that pointless.

    Where NaN is allowed, it stays in `raw`, and `rows` has the column's mean in its place.
    """
    raw, names = numbers_in(X)
    rows = np.array(raw.T, order="C")
    for column in np.flatnonzero(np.isnan(rows).any(axis=1) & allow_nan):
        missing = np.isnan(row := rows[column])
        if (count := len(row) - missing.sum()) < MIN_ROWS:
            raise DataError(
                f"Column {names[column]!r} has {count} values, and {MIN_ROWS} are needed."
            )
        row[missing] = np.sum(row[~missing] / count)
    highest, lowest = rows.max(axis=1), rows.min(axis=1)
    for column in np.flatnonzero(~(np.isfinite(highest) & np.isfinite(lowest))):
        row = int(np.argmin(np.isfinite(rows[column])))
        what = "NaN" if np.isnan(rows[column, row]) else "infinity"
        raise DataError(f"Column {names[column]!r} holds {what}, first in row {row}.")
    sizes = np.maximum(highest, -lowest)
    for column in np.flatnonzero(highest - lowest <= 4 * np.finfo(float).eps * sizes):
        raise DataError(f"Column {names[column]!r} is constant.")
    rows /= sizes[:, None]  # so that squares neither overflow nor vanish
    rows -= rows.mean(axis=1, keepdims=True)
    spreads = np.sqrt(np.einsum("ij,ij->i", rows, rows) / len(raw))
    rows /= spreads[:, None]
    data = Data(raw, rows, sizes * spreads, rows @ rows.T / len(raw), names, len(raw))
    if not (redundant := redundant_columns(data.correlation, data.n)):
        return data
    data = replace(data, distinct_rows=len(np.unique(rows, axis=1).T))
    # Where few rows are distinct, that alone explains it, unless the table is a long one.
    if data.distinct_rows <= data.p + 1 and data.n < 4 * data.distinct_rows:
        redundant = redundant_columns(data.correlation, data.p)
    if redundant:
        findings = (_redundancy(names[k], [names[j] for j in on]) for k, on in redundant.items())
        raise DataError(f"{' '.join(findings)} Leave out what has no noise of its own.")
    return data


def _redundancy(name: Any, sources: list[Any]) -> str:
    if len(sources) == 1:
        return f"Column {name!r} duplicates column {sources[0]!r}, up to scale and shift."
    return f"Column {name!r} is an exact linear combination of {', '.join(map(repr, sources))}."


def numbers_in(X: Any) -> tuple[Floats, list[Any]]:
    if issparse(X):
        raise DataError("Sparse matrices are not supported. Pass X.toarray().")
    table = np.asarray(X)
    if np.ma.is_masked(X) or (table.dtype == object and hasattr(X, "isna")):
        table = np.where(X.mask if np.ma.isMaskedArray(X) else X.isna(), np.nan, table)
    if table.ndim != 2 or not table.shape[1]:
        raise DataError(f"Expected a table of rows and columns, not shape {table.shape}.")
    n, p = table.shape
    names = list(getattr(X, "columns", range(p)))
    if p > MAX_COLUMNS:
        raise DataError(f"The table has {p:,} columns; the limit is {MAX_COLUMNS:,}.")
    if n < MIN_ROWS:
        raise DataError(f"Too few rows: column {names[0]!r} has {n}, and {MIN_ROWS} are needed.")
    if len(set(names)) < p:
        twice = next(name for name in names if names.count(name) > 1)
        raise DataError(f"Two columns are named {twice!r}.")
    if table.dtype.kind in "cmM":
        raise DataError(f"Column {names[0]!r} holds {table.dtype} values, not real numbers.")
    if table.dtype.kind not in "biuf":
        for name, column in zip(names, table.T, strict=True):
            try:
                column.astype(float)
            except (TypeError, ValueError) as error:
                raise DataError(f"Column {name!r} is not all numbers: {error}.") from None
    return table.astype(float, copy=False), names
