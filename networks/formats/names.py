"""Rules about node names that several formats share."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..errors import NetworkError
from ..structure import Arc, Structure, dag

_SERIAL_NUMBER = re.compile(r"n?\d+")


def labelled_dag(
    nodes: Sequence[str], labels: Mapping[str, str], arcs: Sequence[Arc], undirected: Sequence[Arc]
) -> Structure:
    """Name nodes by their labels where the ids are mere serial numbers and the labels differ."""
    distinct = {labels.get(node, "") for node in nodes} - {""}
    if len(distinct) < len(nodes) or not all(map(_SERIAL_NUMBER.fullmatch, nodes)):
        return dag(nodes, arcs, undirected)

    def renamed(pairs: Sequence[Arc]) -> list[Arc]:
        return [(labels.get(a, a), labels.get(b, b)) for a, b in pairs]

    return dag([labels[node] for node in nodes], renamed(arcs), renamed(undirected))


def check_last_name(text: str, name: str, nodes: Iterable[str]) -> None:
    """Refuse a list of edges that may have been cut inside its last name: X13 to X1."""
    if text.endswith("\n") or not text.endswith(name):
        return
    if longer := next((node for node in nodes if node != name and node.startswith(name)), None):
        raise NetworkError(
            f"The file may be cut off: it stops at '{name}', which could be the start of "
            f"'{longer}'. If it is whole, end it with a line break."
        )
