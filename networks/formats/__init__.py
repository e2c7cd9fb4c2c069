"""Network file formats, told apart by their content and not by their names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from ..errors import NetworkError, excerpt
from ..structure import Structure
from ..text import SEPARATORS, split_lines
from .adjacency import is_matrix_row, read_adjacency
from .blocks import read_bif, read_net
from .dot import read_dagitty, read_dot
from .edge_list import edge_columns, read_edge_list
from .markup import read_xml
from .nested import read_gaussian_json, read_gml
from .printed import read_model_string, read_tetrad

_HEADER_ROWS = 20  # room for titles above the header
_GAP = r"(?:\s++|(?://|[%#])[^\n]*+|/\*.*?\*/)*+"
_NAMED_BLOCK = rf'\b{_GAP}(?:"(?:[^"\\]++|\\.)*+"|[^{{"\n]*+){_GAP}\{{'
# How each format starts, after any comments.
_STARTS = (
    (rf"(?:network|variable){_NAMED_BLOCK}|belief\s+network\b", read_bif),
    (rf"net{_GAP}\{{", read_net),
    (rf'(?:(?:creator|version)\s++(?:"[^"]*+"|\S++){_GAP})*+graph{_GAP}\[', read_gml),
    (rf"(?:p?dag|[mp]ag){_NAMED_BLOCK}", read_dagitty),
    (r'\{\s*+"', read_gaussian_json),
    (rf"(?:strict\s+)?(?:di)?graph{_NAMED_BLOCK}", read_dot),
    (r"<[?!a-z]", read_xml),
    (r"graph nodes:", read_tetrad),
    (r"""(?:\[1\]\s+)?["']?\[""", read_model_string),
)


def parse(text: str, columns: Sequence[str] = ()) -> Structure:
    """The graph that a network file describes, not yet checked.

    Given the `columns` of the data that the graph is about, a table needs no header.
    """
    if not text or text.isspace():
        raise NetworkError("The file is empty.")
    for start, reader in _STARTS:
        if re.match(f"{_GAP}(?:{start})", text, re.IGNORECASE | re.DOTALL):
            return reader(text)
    return _read_table(text, columns)


def _read_table(text: str, columns: Sequence[str]) -> Structure:
    """An edge list if some separator reveals its header, or else an adjacency matrix."""
    tops = {separator: _top(text, separator) for separator in SEPARATORS.values()}
    for separator, top in tops.items():
        if any(map(edge_columns, top)):
            return read_edge_list(_rows(text, separator), text)
    for separator, top in tops.items():
        if top and all(len(row) in (2, 3) and set(row[:2]).issubset(columns) for row in top):
            header = ["source", "target", "weight"][: len(top[0])]
            return read_edge_list(chain([(0, header)], _rows(text, separator)), text + "\n")
    for separator, top in tops.items():
        if top and is_matrix_row(top[-1]):
            return read_adjacency((row for _, row in _rows(text, separator)), columns)
    raise NetworkError(
        f"Not a whole network file: it starts with {excerpt(text)}. Expected BIF, NET, DSC, "
        "XMLBIF, XDSL, DOT, DAGitty, GraphML, GML, Tetrad text, a model string, a square adjacency "
        "matrix, or an edge list under the header 'source,target'."
    )


def _top(text: str, separator: str) -> list[list[str]]:
    """The first rows, as far as they can be split: this separator may be the wrong one."""
    top = []
    with suppress(NetworkError):
        for _, row in islice(_rows(text, separator), _HEADER_ROWS):
            top.append(row)
    return top


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, with their line numbers."""
    for line, row in split_lines(text.split("\n"), separator):
        if any(cells := [cell.strip() for cell in row]):
            yield line, cells
