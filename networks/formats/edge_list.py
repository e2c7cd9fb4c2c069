"""A table with one arc a row. A row with no target declares a node, and may name
another under `confounded_with`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from unicodedata import normalize

from ..errors import NetworkError, check_size, excerpt
from ..structure import NO_VALUE, WEIGHTS, Arc, Structure, number

_HEADERS = (("source", "target"), ("from", "to"), ("parent", "child"), ("cause", "effect"))


def edge_columns(row: list[str]) -> tuple[int, int] | None:
    """Where source and target stand, if this row is the header of an edge list."""
    titles = [cell.lower().lstrip("# ") for cell in row]
    for source, target in _HEADERS:
        if source in titles and target in titles:
            return titles.index(source), titles.index(target)
    return None


def edge_rows(nodes: Sequence[str], arcs: Collection[Arc]) -> list[Arc]:
    """The (source, target) rows that load as this graph: its arcs, and the declarations needed."""
    joined = {node for arc in arcs for node in arc}
    clear = joined.difference(*_lookalikes(nodes))
    return [*arcs, *((node, "") for node in nodes if node not in clear)]


def read_edge_list(rows: Iterator[tuple[int, list[str]]], text: str) -> Structure:
    """The numbered rows below the header; `text` is the whole file, whose end may show a cut."""
    header, columns = next((row, columns) for _, row in rows if (columns := edge_columns(row)))
    titles = [cell.lower().replace(" ", "_") for cell in header]
    nodes: dict[str, None] = {}
    declared: set[str] = set()
    structure = Structure()
    row = header
    for line, row in rows:
        if row == header:  # as where files were joined
            continue
        source, target = _ends(row, header, columns)
        cells = dict(zip(titles, row, strict=False))
        nodes[source] = None
        if target:
            nodes[target] = None
            try:
                _check_weight(cells)
                structure.add_edge(source, target, cells)
            except NetworkError as error:
                raise NetworkError(f"Line {line}: {error}") from None
        elif cells.get("weight", "").lower() in NO_VALUE:
            declared.add(source)
            if other := cells.get("confounded_with"):
                nodes[other] = None
                structure.add_edge(source, other, {"type": "confounded"})
        else:
            raise NetworkError(f"The row {excerpt(','.join(row))} has a weight but no target.")
        check_size(len(nodes))
    if len(row) < len(header) and not text.endswith("\n"):
        raise NetworkError(f"The file is cut off inside the row {excerpt(','.join(row))}.")
    if len(row) - 1 in columns or titles[len(row) - 1 : len(row)] == ["confounded_with"]:
        check_last_name(text, row[-1], nodes)
    structure.lookalikes = [names for names in _lookalikes(nodes) if not declared.issuperset(names)]
    structure.nodes = list(nodes)
    return structure


def _check_weight(cells: dict[str, str]) -> None:
    text = next((cells[title] for title in WEIGHTS if title in cells), "")
    if number(text) is None and text.lower() not in NO_VALUE:
        raise NetworkError(f"The weight {excerpt(text)} is not a finite number.")


def _ends(row: list[str], header: list[str], columns: tuple[int, int]) -> Arc:
    if any(row[len(header) :]):
        cause = "it has too many cells. Quote names that hold the separator, and omit row names"
    elif len(row) <= max(columns):
        cause = "it is cut off. A node without edges is written as 'name,'"
    elif not row[columns[0]]:
        cause = "it has no source"
    else:
        return row[columns[0]], row[columns[1]]
    raise NetworkError(f"The row {excerpt(','.join(row))} does not fit the header: {cause}.")


def _lookalikes(nodes: Iterable[str]) -> list[list[str]]:
    """Groups of names that differ only in letter case or Unicode form, as slips of typing do."""
    groups = defaultdict(list)
    for node in nodes:
        groups[normalize("NFKC", node).casefold()].append(node)
    return [group for group in groups.values() if len(group) > 1]


def check_last_name(text: str, name: str, nodes: Iterable[str]) -> None:
    """Refuse a list of edges that may have been cut inside its last name: X13 to X1."""
    if text.endswith("\n") or not text.endswith(name):
        return
    if longer := next((node for node in nodes if node != name and node.startswith(name)), None):
        raise NetworkError(
            f"The file may be cut off: it stops at '{name}', which could be the start of "
            f"'{longer}'. If it is whole, end it with a line break."
        )
