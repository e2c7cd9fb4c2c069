"""The cells of a file, before anything is known about their meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..errors import InputError
from ..networks import SEPARATORS, NetworkError, split_lines, split_text
from .numbers import is_number, is_text

TEXT = pa.large_string()
_SAMPLE_LINES = 50  # the last ones with digits: the end of a file shows what its data looks like
_END_LENGTH = 3_000_000
_SAMPLE_LENGTH = 50_000  # characters, beyond which long lines are sampled more sparingly
_DIGIT = re.compile("[0-9]")
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
MAX_MEGABYTES = 500  # unpacked
MAX_HEADING_LINES = 1_000


def check_size(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than {limit:,} {unit}, which is the limit.")


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, as trimmed text. Rows may differ in length."""

    cells: pa.Array  # row after row
    starts: NDArray[np.int64]  # each row's first cell
    widths: NDArray[np.int64]
    lines: NDArray[np.int64]  # each row's number in the file

    @classmethod
    def from_batches(cls, batches: Iterable[tuple[Sequence[int], pa.ListArray]]) -> "Grid":
        nothing = np.zeros(0, np.int64)
        parts = [(pa.array([], TEXT), nothing, nothing)]
        count = widest = 0
        for numbers, rows in batches:
            cells = pc.utf8_trim_whitespace(rows.flatten())
            widths = rows.value_lengths().to_numpy()
            row_of = np.repeat(np.arange(len(rows)), widths)
            filled = np.bincount(row_of, pc.binary_length(cells).to_numpy(), len(rows)) > 0
            count, widest = count + filled.sum(), widths[filled].max(initial=widest)
            # The exact limits are applied once titles and row labels are out of the way.
            check_size(max(count - MAX_HEADING_LINES, 0), widest - 1)
            parts.append((cells.filter(filled[row_of]), widths[filled], np.array(numbers)[filled]))
        chunks, lengths, lines = zip(*parts, strict=True)
        widths = np.concatenate(lengths)
        return cls(
            pa.concat_arrays(chunks), widths.cumsum() - widths, widths, np.concatenate(lines)
        )

    def __len__(self) -> int:
        return len(self.lines)

    def head(self, rows: int) -> "Grid":
        return Grid(self.cells, self.starts[:rows], self.widths[:rows], self.lines[:rows])

    def row(self, index: int) -> list[str]:
        cells: list[str] = self.cells.slice(self.starts[index], self.widths[index]).to_pylist()
        return cells

    def has_number(self, row: int) -> bool:
        distinct = self.cells.slice(self.starts[row], self.widths[row]).unique()
        return any(map(is_number, distinct.to_pylist()))

    def column(self, index: int, first_row: int) -> pa.Array:
        """From `first_row` down; a row that ends before this column gives an empty cell."""
        absent = self.widths[first_row:] <= index
        return self.cells.take(pa.array(self.starts[first_row:] + index, mask=absent)).fill_null("")


def text_grid(text: str, separator: str | None) -> tuple[Grid, str]:
    """The cells, and the separator that was given or found."""
    check_size(text.count("\n") // 3, 0)  # leaves room for empty lines between the rows
    if separator is None:
        lines = text[-_END_LENGTH:].split("\n")[::-1]
        sample = (list(filter(_DIGIT.search, lines)) or list(filter(None, lines)))[:_SAMPLE_LINES]
        del sample[max(_SAMPLE_LENGTH // max(map(len, sample), default=1), 5) :]
        separator = max(SEPARATORS, key=lambda name: _fit(sample, SEPARATORS[name]))
    try:
        return Grid.from_batches(split_text(text, SEPARATORS[separator])), separator
    except NetworkError as error:
        raise InputError(str(error)) from error


def is_triangle(text: str) -> bool:
    """Whether each line is a number longer than the last, as in a covariance file of Tetrad's."""
    lines = text[-_END_LENGTH:].rstrip().rsplit("\n", _SAMPLE_LINES)[1:]
    rows = [line.replace(",", " ").replace(";", " ").split() or [""] for line in lines]
    rows = rows[-max(len(rows[-1]) - 1, 3) :] if rows else []
    steps = np.diff([len(row) for row in rows])
    return len(steps) > 1 and bool((steps == 1).all()) and all(is_number(row[-1]) for row in rows)


def _fit(sample: list[str], separator: str) -> tuple[bool, int, bool]:
    """Whether it splits the usual line, how many lines become numbers, and whether any cell does.

    The second part tells "1,5 2,5" from "1, 5, 2". A tie goes to the earlier of SEPARATORS.
    """
    rows = []
    for line in sample:
        with suppress(NetworkError):  # a wrong separator can make one oversized cell
            rows.append(next(split_lines([line], separator))[1])
    widths = Counter(len(row) for row in rows)
    usual = max(widths, key=widths.__getitem__, default=0)
    cells = {cell: cell.strip() for row in rows for cell in row}  # ratings repeat a few
    words = {cell for cell, bare in cells.items() if is_text(bare)}
    numeric = sum(len(row) == usual and words.isdisjoint(row) for row in rows)
    return usual > 1, numeric, any(map(is_number, cells.values()))
