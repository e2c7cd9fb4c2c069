"""The cells of a file, before anything is known about their meaning."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .limits import MAX_HEADING_LINES, check_size

TEXT = pa.large_string()
BATCH_ROWS = 1024  # few enough that the cells never all exist as Python strings
Batch = tuple[Sequence[int], pa.ListArray]  # line numbers, and each line's cells


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, as trimmed text. Rows may differ in length."""

    cells: pa.Array  # row after row
    starts: NDArray[np.int64]  # each row's first cell
    widths: NDArray[np.int64]
    lines: NDArray[np.int64]  # each row's number in the file

    @classmethod
    def from_batches(cls, batches: Iterable[Batch]) -> "Grid":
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

    def row(self, index: int) -> list[str]:
        cells: list[str] = self.cells.slice(self.starts[index], self.widths[index]).to_pylist()
        return cells

    def column(self, index: int, first_row: int) -> pa.Array:
        """From `first_row` down; a row that ends before this column gives an empty cell."""
        absent = self.widths[first_row:] <= index
        return self.cells.take(pa.array(self.starts[first_row:] + index, mask=absent)).fill_null("")


def batched(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Batch]:
    """From pairs of a line number and that line's cells."""
    while batch := list(islice(rows, BATCH_ROWS)):
        numbers, cells = zip(*batch, strict=True)
        yield numbers, pa.array(cells, pa.list_(TEXT))
