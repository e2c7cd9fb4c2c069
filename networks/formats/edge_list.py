"""A table with one arc a row. A row with no target declares a node."""

from collections.abc import Iterator

from ..errors import NetworkError, excerpt
from ..limits import check_size
from ..structure import Arc, Structure, dag
from .names import check_last_name

_HEADERS = (("source", "target"), ("from", "to"), ("parent", "child"), ("cause", "effect"))
# Columns and values by which a row says that its edge has no direction.
_UNDIRECTED = {("type", "undirected"), ("directed", "false"), ("directed", "no"), ("directed", "0")}


def edge_columns(row: list[str]) -> tuple[int, int] | None:
    """Where source and target stand, if this row is the header of an edge list."""
    titles = [cell.lower().lstrip("# ") for cell in row]
    for source, target in _HEADERS:
        if source in titles and target in titles:
            return titles.index(source), titles.index(target)
    return None


def read_edge_list(rows: Iterator[list[str]], text: str) -> Structure:
    """The rows below the header; `text` is the whole file, whose end may show a cut."""
    header, columns = next((row, columns) for row in rows if (columns := edge_columns(row)))
    titles = [cell.lower() for cell in header]
    nodes: dict[str, None] = {}
    arcs: list[Arc] = []
    undirected: list[Arc] = []
    row = header
    for row in rows:
        if row == header:  # as where files were joined
            continue
        source, target = _ends(row, header, columns)
        nodes[source] = None
        if target:
            nodes[target] = None
            directed = _UNDIRECTED.isdisjoint(zip(titles, map(str.lower, row), strict=False))
            (arcs if directed else undirected).append((source, target))
        check_size(len(nodes), len(arcs) + len(undirected))
    if len(row) < len(header) and not text.endswith("\n"):
        raise NetworkError(f"The file is cut off inside the row {excerpt(','.join(row))}.")
    if len(row) - 1 in columns:
        check_last_name(text, row[-1], nodes)
    return dag(nodes, arcs, undirected)


def _ends(row: list[str], header: list[str], columns: tuple[int, int]) -> Arc:
    if len(row) <= max(columns) or any(row[len(header) :]) or not row[columns[0]]:
        raise NetworkError(
            f"The row {excerpt(','.join(row))} does not fit {excerpt(','.join(header))}: the file "
            "is damaged or cut off. A node without edges is written as 'name,'."
        )
    return row[columns[0]], row[columns[1]]
