"""Match a reference graph to a table's columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from .. import networks
from ..errors import InputError
from .wording import listed, quoted

# What other copies of the Sachs data and of its graph call the same molecules.
_OTHER_NAMES = {
    "praf": "raf",
    "pmek": "mek",
    "plc": "plcg",
    "p44/42": "erk",
    "p44.42": "erk",
    "pakts473": "akt",
    "pjnk": "jnk",
}
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.casefold,
    lambda name: _OTHER_NAMES.get(name.casefold(), name.casefold()),
)


def true_graph(source: Any, names: Sequence[str], notes: list[str]) -> networks.Graph:
    """A reference graph over the columns `names`, with its lags and confounded pairs.

    `source` is as for `load_reference`, and what there is to say about it is added to `notes`.

    Letter case matters only where it tells two names apart. A column that the graph does not
    name has no edges, as an edge list cannot say so itself; a node that is no column is refused.
    """
    graph = networks.load_reference(source)
    column_of: dict[str, int] = {}
    nodes, free = list(graph), dict(enumerate(names))
    for spelling in _SPELLINGS:
        uses = Counter(map(spelling, [*nodes, *free.values()]))
        candidates = {spelling(name): column for column, name in free.items()}
        for node in nodes:
            if uses[spelling(node)] == 2 and spelling(node) in candidates:
                column_of[node] = candidates[spelling(node)]
                del free[column_of[node]]
        nodes = [node for node in nodes if node not in column_of]
    if nodes:
        spare = f" Columns that it does not name: {quoted(free.values())}." if free else ""
        absent = listed(_with_nearest(node, list(free.values())) for node in nodes)
        why = "".join(f" {note}" for note in notes if any(repr(node) in note for node in nodes))
        raise InputError(
            f"The true graph has nodes that are not among the columns: {absent}.{spare}{why}"
        )
    notes += graph.graph["notes"]
    if free:
        notes.append(f"The true graph has no edges at {quoted(free.values())}.")
    edges = [
        (column_of[cause], column_of[effect], lag, 1)
        for cause, effect, lags in graph.edges(data="lags", default=[0])
        for lag in lags
    ]
    pairs = ([column_of[node] for node in pair] for pair in graph.graph["confounded"])
    return networks.Graph.from_edges(len(names), edges, pairs)


def _with_nearest(node: str, names: list[str]) -> str:
    close = networks.close_name(node, names)
    return f"{node!r} (is it {close!r}?)" if close else repr(node)
