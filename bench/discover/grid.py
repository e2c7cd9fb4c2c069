"""The cells of a file, before anything is known about their meaning."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .limits import MAX_HEADING_LINES, check_size

_BATCH_ROWS = 256  # few enough that the cells never all exist as Python strings


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, as trimmed text. Rows may differ in length."""

    cells: pa.Array  # row after row
    starts: NDArray[np.int64]  # each row's first cell
    widths: NDArray[np.int64]
    lines: NDArray[np.int64]  # each row's number in the file

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[int, list[str]]]) -> "Grid":
        """From pairs of a line number and that line's cells."""
        filled = ((line, row) for line, row in rows if any(map(str.strip, row)))
        chunks, widths, lines, widest = [pa.array([], pa.large_string())], [], [], 0
        while batch := list(islice(filled, _BATCH_ROWS)):
            lines += [line for line, _ in batch]
            widths += [len(row) for _, row in batch]
            widest = max(widest, *widths[-len(batch) :])
            # The exact limits are applied once titles and row labels are out of the way.
            check_size(max(len(lines) - MAX_HEADING_LINES, 0), widest - 1)
            nested = pa.array([row for _, row in batch], pa.list_(pa.large_string()))
            chunks.append(pc.utf8_trim_whitespace(nested.flatten()))
        lengths = np.array(widths, np.int64)
        return cls(pa.concat_arrays(chunks), lengths.cumsum() - lengths, lengths, np.array(lines))

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        cells: list[str] = self.cells.slice(self.starts[index], self.widths[index]).to_pylist()
        return cells

    def column(self, index: int, first_row: int) -> pa.Array:
        """From `first_row` down; a row that ends before this column gives an empty cell."""
        absent = self.widths[first_row:] <= index
        return self.cells.take(pa.array(self.starts[first_row:] + index, mask=absent)).fill_null("")
