"""From text to numbers, with either decimal mark and with grouped thousands."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..errors import InputError

# Ends a number that a workbook stores as a number: its point is decimal whatever the text uses.
STORED = "\x00"
MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", ".", "?", "-", "*")
DECIMAL_MARKS = {"point": ".", "comma": ","}
_OTHER = {".": ",", ",": "."}
_SPACES = " \u00a0\u2009\u202f'’"


def _pattern(mark: str) -> str:
    whole = f"([0-9]+|[1-9][0-9]{{0,2}}([{_OTHER[mark]}{_SPACES}][0-9]{{3}})+)"
    digits = f"({whole}([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][-+−]?[0-9]+)?"
    return f"^[-+−]?({digits}|(?i:inf|infinity))$"


_NUMBER = {mark: _pattern(mark) for mark in _OTHER}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()))


def is_number(cell: str) -> bool:
    return cell.endswith(STORED) or _ANY_NUMBER.match(cell) is not None


def is_text(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in MISSING


def decimal_mark(
    columns: dict[str, pa.Array], places: pd.Index, points_may_group: bool
) -> tuple[str, list[str]]:
    """The decimal mark that fits the table, and notes. 1,234 alone fits both, and is refused."""
    columns = {name: cells for name, cells in columns.items() if not _all_stored(cells)}
    if not points_may_group and not any(_holds(cells, ",") for cells in columns.values()):
        return ".", []
    holding = {mark: [name for name in columns if _holds(columns[name], mark)] for mark in _OTHER}

    def example(marks: str, point: bool, comma: bool) -> str | None:
        """The first cell with one of `marks` that is a number under just the readings asked for."""
        for name in (name for mark in marks for name in holding[mark]):
            cells = columns[name]
            found = pc.match_substring_regex(cells, f"[{marks}]")
            for mark, wanted in ((".", point), (",", comma)):
                fits = pc.match_substring_regex(cells, _NUMBER[mark])
                found = pc.and_(found, pc.equal(fits, wanted))
            if (row := pc.index(found, True).as_py()) >= 0:
                return f"{cells[row].as_py()!r} ({places.name} {places[row]}, column {name!r})"
        return None

    point, comma = example(".", point=True, comma=False), example(",", point=False, comma=True)
    if point and comma:
        raise InputError(f"It mixes decimal points, as in {point}, and commas, as in {comma}.")
    unclear = example("," if point else "." if comma else ",.", point=True, comma=True)
    if unclear and not (point or comma):
        raise InputError(
            f"The mark in {unclear} could be a decimal mark or separate thousands. "
            "Say which is the decimal mark with --decimal point or --decimal comma."
        )
    notes = ["Read commas as decimal marks."] if comma else []
    if unclear:
        notes.append(f"Read the mark in {unclear} as separating thousands, given {point or comma}.")
    return "," if comma else ".", notes


def parse_column(cells: pa.Array, mark: str) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The values, NaN where a cell is missing or text, and which cells are text."""
    if mark == "." or _all_stored(cells):
        with suppress(pa.ArrowInvalid):  # plain numbers, the usual case, need no patterns
            values = pc.utf8_rtrim(cells, STORED).cast(pa.float64()).to_numpy()
            return values, np.zeros(len(cells), bool)
    encoded = pc.dictionary_encode(cells)  # patterns are slow, and words and ratings repeat
    cells, which = encoded.dictionary, encoded.indices.to_numpy()
    stored = pc.ends_with(cells, STORED)
    valid = pc.or_(stored, pc.match_substring_regex(cells, _NUMBER[mark]))
    plain = pc.replace_substring_regex(cells, f"[{_OTHER[mark]}{_SPACES}]", "")
    plain = pc.replace_substring(pc.replace_substring(plain, "−", "-"), mark, ".")
    plain = pc.if_else(stored, pc.utf8_rtrim(cells, STORED), plain)
    values = pc.if_else(valid, plain, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    missing = pc.is_in(pc.utf8_lower(cells), pa.array(MISSING, cells.type))
    return values[which], ~pc.or_(valid, missing).to_numpy(zero_copy_only=False)[which]


def are_whole(values: NDArray[np.float64]) -> bool:
    """False if any is NaN."""
    return bool((np.floor(values) == values).all())  # many times as fast as % 1


def shown(cell: str) -> str:
    """A cell as its author sees it."""
    return cell.removesuffix(f".0{STORED}").removesuffix(STORED)


def _holds(cells: pa.Array, mark: str) -> bool:
    return mark.encode() in bytes(cells.buffers()[-1])  # all cells' text, end to end


def _all_stored(cells: pa.Array) -> bool:
    return bool(pc.all(pc.ends_with(cells, STORED)).as_py())
