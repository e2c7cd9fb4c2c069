"""Find the column names, and where the data starts, among titles and other lines."""

import re
from collections import Counter
from itertools import islice, pairwise
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..errors import InputError
from .grid import MAX_HEADING_LINES, Grid
from .kinds import MIN_COUNTED_ROWS
from .numbers import are_whole, is_number, is_text, parse_column, shown
from .wording import counted, listed

Header = int | Literal["none"] | None  # a line number, no header, or to be found
_SAMPLE_ROWS = 50
_SAMPLE_CELLS = 10_000
# What the row labels' header has become once pandas or readr has read and saved the file again.
_ROW_LABELS = re.compile(r"|Unnamed: 0(\.\d+)?|\.\.\.1")


class HeaderLayout(NamedTuple):
    names: list[str]  # empty where a column has none
    first_row: int
    notes: list[str]


def find_layout(grid: Grid, header: Header, separator: str | None) -> HeaderLayout:
    # The end of a file shows what its data looks like, however long the titles are.
    from_end = range(len(grid))[:-MAX_HEADING_LINES:-1]
    sample = [*islice(filter(grid.has_number, from_end), _SAMPLE_ROWS)] or [
        *from_end[:_SAMPLE_ROWS]
    ]
    width = Counter(grid.widths[sample].tolist()).most_common(1)[0][0]
    full = [k for k in sample if grid.widths[k] == width][: max(_SAMPLE_CELLS // width, 5)]
    numeric = [
        k
        for k, cells in enumerate(zip(*map(grid.row, full), strict=True))
        if sum(map(is_number, cells)) >= max(sum(map(is_text, cells)), 1)
    ]

    above: list[list[str]] = []  # the numeric columns' cells in the rows before the first clean one
    for index in range(min(len(grid), MAX_HEADING_LINES) if numeric else 0):
        row = grid.row(index)
        cells = [row[k] for k in numeric if k < len(row)]
        if 2 * sum(map(is_number, cells)) > len(numeric) and not any(map(is_text, cells)):
            break
        above.append(cells)
    words = {index: sum(map(is_text, cells)) for index, cells in enumerate(above)}
    words = {index: count for index, count in words.items() if count}

    if header == "none":
        at = None
    elif header is not None:
        if header not in grid.lines:
            raise InputError(f"Line {header}, given as the header, is empty or past the end.")
        at = grid.lines.tolist().index(header)
    elif not numeric:  # names look like any other words, so the first full row holds them
        rows = map(grid.row, range(min(len(grid), MAX_HEADING_LINES)))
        at = next((k for k, row in enumerate(rows) if len(row) >= width and all(row[1:width])), 0)
    elif words:
        at = _wordiest_row(grid, words, width, len(numeric))
    else:
        at = 0 if _numbers_are_names(grid, numeric) else None

    first = 0 if at is None else at + 1
    while first in words and (at is None or not any(map(is_number, above[first]))):
        first += 1  # units, or a title where there is no header
    if first == len(grid):
        raise InputError("It has no rows below the header.")
    skipped = [grid.lines[index] for index in range(first) if index != at]
    notes = [f"Skipped as titles or units: line {listed(skipped)}."] if skipped else []
    if at is None:
        names = [f"x{k}" for k in range(1, width + 1)]
        notes.append(f"No header: the columns are named x1 to x{width}, from the left.")
        return HeaderLayout(names, first, notes)
    return HeaderLayout(_names(grid, at, first, width, separator), first, notes)


def _wordiest_row(grid: Grid, words: dict[int, int], width: int, numeric: int) -> int:
    def merit(index: int) -> tuple[bool, int]:
        return abs(grid.widths[index] - width) <= 1, words.get(index, 0)

    at = max(reversed(words), key=merit)
    line = grid.lines[at]
    if at and grid.lines[at - 1] == line - 1 and merit(at - 1) == merit(at):
        raise InputError(
            f"Lines {line - 1} and {line} could both be the header. "
            f"Say which with --header {line - 1} or --header {line}."
        )
    if 2 * sum(map(is_number, grid.row(at))) > numeric:
        raise _header_or_data(line)
    return at


def _numbers_are_names(grid: Grid, numeric: list[int]) -> bool:
    """pandas names columns 0, 1, 2; years or wavelengths cannot be told from data."""
    first = [shown(cell) for cell in grid.row(0)]
    names = [first[k] for k in numeric if k < len(first) and first[k]]
    if not all(name.isdecimal() for name in names):
        return False
    counts_up = names == [str(k) for k in range(len(names))]
    below = [grid.row(index) for index in range(1, min(len(grid), _SAMPLE_ROWS))]
    whole = all(shown(cell).lstrip("-").isdecimal() for r in below for cell in r if is_number(cell))
    if counts_up and (not whole or not first[0]):
        return True
    if counts_up or (not whole and all(float(a) < float(b) for a, b in pairwise(names))):
        raise _header_or_data(grid.lines[0])
    return False


def _header_or_data(line: int) -> InputError:
    return InputError(
        f"Line {line} could be the header or data. Say which with --header {line} or --header none."
    )


def _names(grid: Grid, at: int, first: int, width: int, separator: str | None) -> list[str]:
    names = [" ".join(shown(cell).split()) for cell in grid.row(at)]
    if names[0] == "#" and len(names) > width:  # numpy.savetxt writes the header as a comment
        del names[0]
    names[0] = names[0].removeprefix("# ")
    # R gives row names no header. Between commas, an unquoted 1,5 leaves the header short too.
    is_short = len(names) == width - 1 and grid.row(first)[-1]
    if is_short and (separator != "comma" or _has_row_names(grid, first)):
        names.insert(0, "")
    if any(names[width:]) or any(grid.row(first)[len(names) : width]):
        raise InputError(
            f"The header on line {grid.lines[at]} has {counted(len(names), 'cell')}, but the rows "
            f"have {width}. Quote any cell that holds the separator, or use --header none if that "
            "line is a title."
        )
    return (names + [""] * width)[:width]


def _has_row_names(grid: Grid, first: int) -> bool:
    """Whether the first cells differ, and are not the start of numbers such as 1,5 or 1,234."""
    rows = [[*grid.row(k), ""] for k in range(first, min(first + _SAMPLE_ROWS, len(grid)))]
    if len({row[0] for row in rows}) < len(rows):
        return False
    has_points = any("." in cell for row in rows for cell in row)
    rest = r"\d{3}(\.\d*)?" if has_points else r"\d+"
    if not all(re.fullmatch(rf"-?\d+,{rest}", ",".join(row[:2])) for row in rows):
        return True
    steps = np.diff([float(row[0]) for row in rows])
    return bool((steps == 1).all() or (len(rows) >= MIN_COUNTED_ROWS and (steps > 0).all()))


def named_columns(
    grid: Grid, layout: HeaderLayout
) -> tuple[list[tuple[str, pa.Array]], list[pa.Array]]:
    """Each column's name and cells, and the cells of the unnamed row labels before them."""
    width = len(layout.names)
    for row in (
        layout.first_row + np.flatnonzero(grid.widths[layout.first_row :] > width)
    ).tolist():
        if any(grid.row(row)[width:]):
            raise InputError(_wrong_length(grid, row, width))
    columns: list[tuple[str, pa.Array]] = []
    labels = []
    for index, name in enumerate(layout.names):
        cells = grid.column(index, layout.first_row)
        if not name and pc.all(pc.equal(cells, "")).as_py():
            continue
        if not columns and _ROW_LABELS.fullmatch(name) and _are_labels(cells):
            labels.append(cells)
        else:
            columns.append((name, cells))
    return columns, labels


def _are_labels(cells: pa.Array) -> bool:
    values, _ = parse_column(cells, ".")
    return are_whole(values[np.isfinite(values)]) and len(cells.unique()) == len(cells)


def short_rows(grid: Grid, layout: HeaderLayout, drop_incomplete: bool) -> NDArray[np.bool_]:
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
