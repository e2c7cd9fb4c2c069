"""Checking a table, and the standardised form that every method starts from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg.lapack import dpotrf

from .arrays import Floats

MIN_ROWS = 4
MAX_COLUMNS = 5_000
RIDGE = 0.1
_NO_NOISE = 1e-13  # a share of unexplained variance that rounding alone can leave


class DataError(ValueError):
    """The data, a setting or the prior knowledge cannot be used; the message names the cause."""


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


def checked(X: Any) -> Data:
    """Standardise an n × p array or DataFrame, or say which column makes that pointless."""
    raw, names = _numbers(X)
    rows = np.array(raw.T, order="C")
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
    _refuse_copies(data)
    if (redundant := _redundant_column(data)) is None:
        return data
    data = replace(data, distinct_rows=len(np.unique(raw, axis=0)))
    # Where few rows are distinct, that alone explains it, unless the table is a long one.
    if data.distinct_rows <= data.p + 1 and data.n < 4 * data.distinct_rows:
        return data
    raise DataError(
        f"Column {names[redundant]!r} is an exact linear combination of the columns before it, "
        "so it has no noise of its own. Leave one of them out."
    )


def _numbers(X: Any) -> tuple[Floats, list[Any]]:
    table = np.asarray(X)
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


def _refuse_copies(data: Data) -> None:
    copies = np.abs(data.correlation) > 1 - _NO_NOISE
    if np.count_nonzero(copies) > data.p:
        first, second = (data.names[column] for column in np.argwhere(np.triu(copies, 1))[0])
        raise DataError(f"Column {second!r} duplicates column {first!r}, up to scale and shift.")


def _redundant_column(data: Data) -> int | None:
    if data.n <= data.p:
        return None
    factor, failed_at = dpotrf(data.correlation, lower=True)
    unexplained = factor.diagonal() ** 2
    if failed_at:
        unexplained[failed_at - 1 :] = 0
    return int(np.argmax(unexplained < _NO_NOISE)) if unexplained.min() < _NO_NOISE else None
