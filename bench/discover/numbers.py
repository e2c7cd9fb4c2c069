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
MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", ".", "?", "-")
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


def decimal_mark(columns: dict[str, pa.Array], places: pd.Index, points_may_group: bool) -> str:
    """The one decimal mark that fits the table. 1,234 alone fits both, and is refused."""
    with_commas = {name: cells for name, cells in columns.items() if _holds(cells, ",")}
    if not with_commas and not points_may_group:
        return "."

    def example(among: dict[str, pa.Array], point: bool, comma: bool) -> str | None:
        """The first cell with a mark that is a number under just the readings asked for."""
        for name, cells in among.items():
            found = pc.match_substring_regex(cells, "[.,]")
            for mark, wanted in ((".", point), (",", comma)):
                fits = pc.match_substring_regex(cells, _NUMBER[mark])
                found = pc.and_(found, pc.equal(fits, wanted))
            if (row := pc.index(found, True).as_py()) >= 0:
                return f"{cells[row].as_py()!r} ({places.name} {places[row]}, column {name!r})"
        return None

    point = example(columns, point=True, comma=False)
    comma = example(with_commas if point else columns, point=False, comma=True)
    if point and comma:
        raise InputError(f"It mixes decimal points, as in {point}, and commas, as in {comma}.")
    if not point and not comma and (unclear := example(columns, point=True, comma=True)):
        raise InputError(
            f"The mark in {unclear} could be a decimal mark or separate thousands. "
            "Say which is the decimal mark with --decimal point or --decimal comma."
        )
    return "," if comma else "."


def parse_column(cells: pa.Array, mark: str) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The values, NaN where a cell is missing or text, and which cells are text."""
    stored = pc.ends_with(cells, STORED)
    if mark == "." or pc.all(stored).as_py():
        with suppress(pa.ArrowInvalid):  # plain numbers, the usual case, need no patterns
            values = pc.utf8_rtrim(cells, STORED).cast(pa.float64()).to_numpy()
            return values, np.zeros(len(cells), bool)
    valid = pc.or_(stored, pc.match_substring_regex(cells, _NUMBER[mark]))
    plain = pc.replace_substring_regex(cells, f"[{_OTHER[mark]}{_SPACES}]", "")
    plain = pc.replace_substring(pc.replace_substring(plain, "−", "-"), mark, ".")
    plain = pc.if_else(stored, pc.utf8_rtrim(cells, STORED), plain)
    values = pc.if_else(valid, plain, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    missing = pc.is_in(pc.utf8_lower(cells), pa.array(MISSING, cells.type))
    return values, ~pc.or_(valid, missing).to_numpy(zero_copy_only=False)


def shown(cell: str) -> str:
    """A cell as its author sees it."""
    return cell.removesuffix(f".0{STORED}").removesuffix(STORED)


def _holds(cells: pa.Array, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())
