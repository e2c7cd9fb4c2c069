"""Text files: find the separator and split the lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .grid import BATCH_ROWS, TEXT, Batch, Grid, batched
from .limits import MAX_LINE_LENGTH, check_size
from .numbers import STORED, is_number, is_text

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SAMPLE_LINES = 50  # the last ones with digits: the end of a file shows what its data looks like
_DIGIT = re.compile("[0-9]")


def split_text(text: str, separator: str | None) -> tuple[Grid, str]:
    """The cells, and the separator that was given or found."""
    if STORED in text:
        raise InputError("It holds null characters, so it is damaged or not text.")
    check_size(text.count("\n") // 3, 0)  # leaves room for empty lines between the rows
    lines = text.split("\n")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise InputError(
            f"A line has more than {MAX_LINE_LENGTH:,} characters, which is the limit."
        )
    if separator is None:
        sample = list(islice(filter(_DIGIT.search, reversed(lines)), _SAMPLE_LINES))
        separator = max(SEPARATORS, key=lambda name: _fit(sample, SEPARATORS[name]))
    return Grid.from_batches(_batches(lines, SEPARATORS[separator])), separator


def _batches(lines: list[str], separator: str) -> Iterator[Batch]:
    """Below the last quotation mark a plain split is right, and several times as fast."""
    quoted = max((number for number, line in enumerate(lines, 1) if '"' in line), default=0)
    yield from batched(_rows(lines[:quoted], separator))
    for start in range(quoted, len(lines), BATCH_ROWS):
        batch = pa.array(lines[start : start + BATCH_ROWS], TEXT)
        if separator == " ":
            rows = pc.ascii_split_whitespace(pc.utf8_trim_whitespace(batch))
        else:
            rows = pc.split_pattern(batch, separator)
        yield range(start + 1, start + 1 + len(batch)), rows


def _rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    ended = (line + "\n" for line in [*lines, ""])
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if line <= len(lines) < reader.line_num:
                raise csv.Error("a quotation mark is never closed")
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {line} cannot be split into cells: {error}.") from error


def _fit(sample: list[str], separator: str) -> tuple[bool, int, bool]:
    """Whether it splits the usual line, how many lines become numbers, and whether any cell does.

    The second part tells "1,5 2,5" from "1, 5, 2". A tie goes to the earlier of SEPARATORS.
    """
    rows = []
    for line in sample:
        with suppress(InputError):  # a very long line is one oversized cell for a wrong separator
            rows.append(next(_rows([line], separator))[1])
    widths = Counter(len(row) for row in rows)
    usual = max(widths, key=widths.__getitem__, default=0)
    numeric = sum(len(row) == usual and not any(is_text(c.strip()) for c in row) for row in rows)
    return usual > 1, numeric, any(is_number(cell.strip()) for row in rows for cell in row)
