"""How large a table may be."""

from ..errors import InputError

MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
MAX_MEGABYTES = 500  # unpacked
MAX_LINE_LENGTH = 1_000_000
MAX_HEADING_LINES = 1_000
MIN_ROWS = 4
MAX_MAGNITUDE = 1e100  # squares of values, and ratios of units, must still be floats


def check_size(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than {limit:,} {unit}, which is the limit.")
