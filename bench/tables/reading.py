"""Read a user's table from a file or a DataFrame."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype, is_numeric_dtype

from ..errors import InputError, unknown
from ..networks import SEPARATORS, read_text
from .binary import read_sheet, read_typed
from .columns import NOT_DATA, Names, Table, checked, choose, known
from .grid import MAX_MEGABYTES, TEXT, check_size, is_triangle, text_grid
from .header import Header, find_layout, named_columns, short_rows
from .kinds import Column, Floats, from_cells, from_numbers, times_in
from .numbers import DECIMAL_MARKS, decimal_mark
from .totals import COLUMNS_SEEN, rows_before_totals
from .wording import listed

_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}


def read_table(
    path: str | Path, columns: Names = None, drop_incomplete: bool = False, **options: Any
) -> pd.DataFrame:
    """Read the variables in a file as `discover` does.

    Parameters
    ----------
    path : str or Path
        A CSV, TSV, whitespace-separated, xlsx, Parquet, Stata, SPSS, SAS or npy file.
    columns : list of str, optional
        The columns to use. By default all but those that label the rows.
    drop_incomplete : bool, default False
        Drop the rows with missing cells. Otherwise such a cell is NaN.
    **options
        `exclude` and `categories` are lists of names, `header` is a line number or "none",
        `separator` is "tab", "semicolon", "bar", "comma" or "space", `decimal` is "point" or
        "comma", and `encoding` and `sheet` are names. Those not given are found from the file.

    Returns
    -------
    DataFrame of shape (rows, variables)
        Floats, and the dtype `category` for columns of three or more categories.
        `attrs["notes"]` says how the columns were read and what was skipped.

    Examples
    --------
    >>> from pathlib import Path
    >>> from bench.discover import read_table
    >>> _ = Path("trial.csv").write_text("dose;cured\\n1,5;no\\n2,5;yes\\n0,5;no\\n4;yes\\n")
    >>> read_table("trial.csv").to_dict("list")
    {'dose': [1.5, 2.5, 0.5, 4.0], 'cured': [0.0, 1.0, 0.0, 1.0]}
    """
    table = from_file(path, columns=columns, drop_incomplete=drop_incomplete, **options)
    table.frame.attrs["notes"] = table.notes
    return table.frame


def from_file(
    path: str | Path,
    *,
    columns: Names = None,
    exclude: Names = None,
    categories: Names = None,
    drop_incomplete: bool = False,
    header: Header = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    path = Path(path).expanduser()
    if separator is not None and separator not in SEPARATORS:
        raise unknown("separator", separator, SEPARATORS)
    if decimal is not None and decimal not in DECIMAL_MARKS:
        raise unknown("decimal mark", decimal, DECIMAL_MARKS)
    if not path.is_file():
        raise InputError(f"There is no file '{path}'.")
    try:
        if (frame := read_typed(path)) is not None:
            return from_frame(frame, columns, exclude, categories, drop_incomplete)
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            grid, notes = read_sheet(path, sheet)
        else:
            text, notes = read_text(path, max_megabytes=MAX_MEGABYTES, encoding=encoding)
            if is_triangle(text):
                raise InputError(NOT_DATA)
            grid, separator = text_grid(text, separator)
            del text
        if not len(grid):
            raise InputError("It is empty.")

        layout = find_layout(grid, header, separator)
        first, seen = layout.first_row, range(min(len(layout.names), COLUMNS_SEEN))
        end = first + rows_before_totals([grid.column(k, first) for k in seen])
        notes += layout.notes + _on_totals(pd.Index(grid.lines[end:], name="line"))
        grid = grid.head(end)
        named, labels = named_columns(grid, layout)
        notes += [
            f"Left out column {k + 1}, which has no name and labels the rows."
            for k in range(len(labels))
        ]
        names = [name for name, _ in named]
        if "" in names and columns is None:
            raise InputError(
                f"Column {names.index('') + 1 + len(labels)} has values but no name. Name it, "
                "choose others with --columns, or use --header none if the header is a title."
            )
        cells = {name: named[names.index(name)][1] for name in choose(names, columns, exclude)}
        short = short_rows(grid, layout, drop_incomplete)
        places = pd.Index(grid.lines[first:], name="line")
        del grid
        check_size(len(places), len(cells))
        if short.any():
            cells = {name: pc.if_else(short, "", column) for name, column in cells.items()}
            notes.append(f"Read as empty, for lacking cells: line {listed(places[short])}.")
        # Only spreadsheets group thousands with points, and they never separate cells like this.
        points_may_group = separator not in ("comma", "space")
        if decimal:
            mark = DECIMAL_MARKS[decimal]
        else:
            mark, on_marks = decimal_mark(cells, places, points_may_group)
            notes += on_marks
        nominal = known(categories or [], names)

        def read(name: str, is_variable: bool) -> Column:
            return from_cells(name, cells[name], mark, places, name in nominal, is_variable)

        dates = _dates(labels + [column for name, column in named if name not in cells])
        table = checked(
            list(cells), read, columns is not None, places, dates, drop_incomplete, notes
        )
        del named[:], labels[:]
        cells.clear()
        pa.default_memory_pool().release_unused()  # or Arrow keeps it all through the fit
        return table
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {error}") from error


def from_frame(
    frame: pd.DataFrame,
    columns: Names = None,
    exclude: Names = None,
    categories: Names = None,
    drop_incomplete: bool = False,
) -> Table:
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    names = [str(name) for name in [*levels, *frame.columns]]
    asked = {name for some in (columns, categories, exclude) for name in known(some or [], names)}
    if wanted := [name for name in levels if str(name) in asked]:
        frame = frame.reset_index(wanted)
    names = [str(name) for name in frame.columns]
    chosen, nominal = choose(names, columns, exclude), known(categories or [], names)
    check_size(len(frame), len(chosen))
    series = {str(name): column for name, column in frame.items()}
    cells = {name: _as_cells(name, series[name]) for name in chosen}
    spare = [pd.Series(frame.index.get_level_values(k)) for k in range(frame.index.nlevels)]
    spare += [series[name] for name in names if name not in chosen]
    labels = []
    for column in spare:
        with suppress(InputError):
            labels += [] if is_numeric_dtype(column) else [_as_cells("", column)]
    labels = [column for column in labels if isinstance(column, pa.Array)]
    seen = [*labels[:1], *cells.values()][:COLUMNS_SEEN]
    end = rows_before_totals(seen) if seen else 0
    places = pd.RangeIndex(1, len(frame) + 1, name="row")

    def read(name: str, is_variable: bool) -> Column:
        column, kind, is_category = cells[name][:end], series[name].dtype, name in nominal
        if isinstance(column, pa.Array):
            return from_cells(name, column, ".", places[:end], is_category, is_variable)
        if isinstance(kind, pd.CategoricalDtype) and not kind.ordered:
            is_category = True
        return from_numbers(name, column, is_category, is_variable)

    notes = [f"Left out the index {name!r}." for name in frame.index.names if name is not None]
    notes += _on_totals(places[end:])
    dates = _dates(column[:end] for column in labels)
    return checked(chosen, read, columns is not None, places[:end], dates, drop_incomplete, notes)


def _as_cells(name: str, column: "pd.Series[Any]") -> pa.Array | Floats:
    """Numbers as floats, and anything else as text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if is_numeric_dtype(column.cat.categories):
            column = column.astype(float)
        elif column.cat.ordered:  # a scale, such as low, middle and high
            column = column.cat.codes.where(column.notna())
    kind = infer_dtype(column)
    if kind.startswith("timedelta"):
        column, kind = pd.to_timedelta(column).dt.total_seconds(), "floating"
    if kind in _NUMERIC:
        return column.to_numpy(float, na_value=np.nan)
    problem = "complex numbers"
    if kind != "complex":
        with suppress(UnicodeError):
            column = column.str.decode("utf-8") if kind == "bytes" else column
            words = np.where(pd.isna(column), "", column.astype(str).to_numpy(object))
            return pc.utf8_trim_whitespace(pa.array(words, TEXT))
        problem = "bytes that are not UTF-8 text"
    raise InputError(f"Column {name!r} holds {problem}. Leave it out with --exclude.")


def _on_totals(places: pd.Index) -> list[str]:
    return [f"Skipped as totals: {places.name} {listed(places)}."] * bool(len(places))


def _dates(unused: Iterable[pa.Array]) -> Floats | None:
    """Dates that are no part of the table still say which way time runs."""
    return next((times for times in map(times_in, unused) if times is not None), None)
