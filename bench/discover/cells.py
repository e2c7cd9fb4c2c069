"""From the cells of a text file or a sheet to named columns of numbers."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..errors import InputError
from .grid import Grid
from .header import Layout
from .numbers import parse_column, shown
from .wording import counted, listed

# What the row labels' header has become once pandas or readr has read and saved the file again.
_ROW_LABELS = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{1,2}:\d\d|\d{1,2}[- ][A-Za-z]{3}[- ]\d\d")


def named_columns(grid: Grid, layout: Layout) -> tuple[list[tuple[str, pa.Array]], list[str]]:
    """Each variable's name and cells, and notes on the columns that are no variables."""
    width = len(layout.names)
    for row in (
        layout.first_row + np.flatnonzero(grid.widths[layout.first_row :] > width)
    ).tolist():
        if any(grid.row(row)[width:]):
            raise InputError(_wrong_length(grid, row, width))
    columns: list[tuple[str, pa.Array]] = []
    notes = []
    for index, name in enumerate(layout.names):
        cells = grid.column(index, layout.first_row)
        if not name and pc.all(pc.equal(cells, "")).as_py():
            continue
        if not columns and _ROW_LABELS.fullmatch(name) and _are_labels(cells):
            notes.append(f"Left out column {index + 1}, which has no name and labels the rows.")
        else:
            columns.append((name, cells))
    return columns, notes


def _are_labels(cells: pa.Array) -> bool:
    values, _ = parse_column(cells, ".")
    return not (values[np.isfinite(values)] % 1).any() and len(cells.unique()) == len(cells)


def short_rows(grid: Grid, layout: Layout, drop_incomplete: bool) -> NDArray[np.bool_]:
    """Rows that lack cells: nothing says which ones, so none of their values can be trusted."""
    width = max(index + 1 for index, name in enumerate(layout.names) if name)
    short = grid.widths[layout.first_row :] < width
    if short.any() and not drop_incomplete:
        reason = _wrong_length(grid, layout.first_row + int(short.argmax()), width)
        raise InputError(f"{reason} Drop such rows with --drop-incomplete.")
    return short


def _wrong_length(grid: Grid, row: int, width: int) -> str:
    cells = listed((repr(shown(cell)[:40]) for cell in grid.row(row)), most=4)
    length = counted(grid.widths[row], "cell")
    return f"Line {grid.lines[row]} has {length} instead of {width}: {cells}."


def parse_columns(
    columns: dict[str, pa.Array], places: pd.Index, mark: str, short: NDArray[np.bool_]
) -> tuple[pd.DataFrame, list[str]]:
    """The numeric columns, and a description of each of the others."""
    numeric, others = {}, []
    for name, cells in columns.items():
        values, text = parse_column(cells, mark)
        if (text := text & ~short).any():
            row = int(text.argmax())
            cell = cells[row].as_py()
            kind = "dates or times" if _DATE.match(cell) else "text"
            others.append(f"{name!r} holds {kind} ({cell[:40]!r} on {places.name} {places[row]})")
        else:
            numeric[name] = np.where(short, np.nan, values)
    return pd.DataFrame(numeric, places), others
