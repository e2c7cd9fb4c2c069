"""Edge lists and adjacency matrices in CSV and its relatives."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from ..errors import NetworkError, excerpt
from ..structure import Structure
from .adjacency import is_matrix_row, read_adjacency
from .edge_list import edge_columns, read_edge_list

_SEPARATORS = ("\t", ";", ",", "|", " ")
_HEADER_ROWS = 20  # room for titles above the header
# Undoes the apostrophe that keeps spreadsheets from running a name as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


def read_table(text: str) -> Structure:
    """An edge list if some separator reveals its header, or else an adjacency matrix."""
    tops = {separator: _top(text, separator) for separator in _SEPARATORS}
    try:
        for separator, top in tops.items():
            if any(map(edge_columns, top)):
                return read_edge_list(_rows(text, separator), text)
        for separator, top in tops.items():
            if top and is_matrix_row(top[-1]):
                return read_adjacency(_rows(text, separator))
    except csv.Error as error:
        raise NetworkError(f"The table is damaged or cut off: {error}.") from None
    raise NetworkError(
        f"Not a whole network file: it starts with {excerpt(text)}. Expected BIF, NET, DSC, "
        "XMLBIF, XDSL, DOT, GraphML, Tetrad text, a model string, a square adjacency matrix, or an "
        "edge list under the header 'source,target'."
    )


def _top(text: str, separator: str) -> list[list[str]]:
    """The first rows, leniently, since this separator may be the wrong one."""
    try:
        return list(islice(_rows(text, separator, strict=False), _HEADER_ROWS))
    except csv.Error:
        return []


def _rows(text: str, separator: str, *, strict: bool = True) -> Iterator[list[str]]:
    """The rows that hold anything."""
    for row in csv.reader(
        StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    ):
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield [_GUARD.sub("", cell) if cell.startswith("'") else cell for cell in cells]
