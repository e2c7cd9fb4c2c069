"""A graph as plain names, and the checks that it passes whatever its source."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any, Self

from .errors import MAX_LAG, NetworkError, check_size, excerpt, listing

Arc = tuple[str, str]

_SERIAL_NUMBER = re.compile(r"n?\d+")
# What tools call an edge's attributes and their values, in lower case.
WEIGHTS = ("weight", "coefficient", "beta")
_WITHOUT_DIRECTION = {
    *(("directed", value) for value in ("false", "no", "0")),
    *((key, "undirected") for key in ("type", "direction")),
}
_CONFOUNDED = {
    (key, value) for key in ("type", "direction") for value in ("confounded", "bidirected")
}
NO_VALUE = ("", "na", "nan", "n/a", "none", "null")
_PLAIN_ENDS = ("none", "tail", "null", "-")
_UNDECIDED_ENDS = ("circle", "transparent_circle", "odot", "o", "@")


@dataclass
class Structure:
    """Nodes and edges as a source gives them. An arc's weight is None where it is not known."""

    nodes: list[str] = field(default_factory=list)
    arcs: dict[Arc, float | None] = field(default_factory=dict)
    undirected: list[Arc] = field(default_factory=list)
    lagged: dict[tuple[str, str, int], float | None] = field(default_factory=dict)
    confounded: list[Arc] = field(default_factory=list)
    noise_scales: dict[str, float] = field(default_factory=dict)
    lookalikes: list[list[str]] = field(default_factory=list)  # may be one node, mistyped
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_families(cls, nodes: list[str], families: Sequence[Sequence[str]]) -> Self:
        """A Bayesian network, from one family (child, *parents) for each variable."""
        children = [family[0] for family in families]
        if missing := sorted(set(nodes).difference(children)):
            raise NetworkError(
                f"No probability table for {listing(missing)}: the file is damaged or cut off."
            )
        if strays := sorted(set(children).difference(nodes)):
            raise NetworkError(f"Probability tables of undeclared nodes: {listing(strays)}.")
        _check_names(nodes)
        if twice := repeated(children):
            raise NetworkError(f"More than one probability table for {listing(twice)}.")
        arcs = ((parent, child) for child, *parents in families for parent in parents)
        return cls(nodes, dict.fromkeys(arcs))

    def add_arc(self, source: str, target: str, weight: float | None = None, lag: int = 0) -> None:
        """An arc that is listed twice counts once, and has a weight only if both agree."""
        arcs: dict[Any, float | None] = self.lagged if lag else self.arcs
        arc = (source, target, lag) if lag else (source, target)
        if arcs.setdefault(arc, weight) != weight:
            arcs[arc] = None
        check_size(arcs=len(arcs))

    def add_edge(self, source: str, target: str, attributes: Mapping[Any, Any]) -> None:
        """An edge whose attributes may give a weight or a lag, turn it round, deny it a direction
        or put it down to a hidden cause."""
        known = {str(key).lower(): str(value).lower() for key, value in attributes.items()}
        start = known.get("sourceendpoint") or known.get("sourcearrow") or "none"
        end = known.get("targetendpoint") or known.get("targetarrow") or "arrow"
        if (start, end) == ("<", ">") or not _CONFOUNDED.isdisjoint(known.items()):
            self.confounded += [(source, target)] if source != target else []
        elif (
            (start in _PLAIN_ENDS) == (end in _PLAIN_ENDS)
            or start in _UNDECIDED_ENDS
            or end in _UNDECIDED_ENDS
            or not _WITHOUT_DIRECTION.isdisjoint(known.items())
        ):
            self.undirected.append((source, target))
        else:
            weight = next((number(known[key]) for key in WEIGHTS if key in known), None)
            arc = (source, target) if start in _PLAIN_ENDS else (target, source)
            self.add_arc(*arc, weight, lag_of(known.get("lag")))
        check_size(arcs=len(self.undirected) + len(self.confounded))

    def edges(self) -> dict[tuple[str, str, int], float | None]:
        """The weight of each (source, target, lag). One without a direction is listed both ways."""
        both_ways = dict.fromkeys(e for a, b in self.undirected for e in ((a, b, 0), (b, a, 0)))
        return both_ways | {(*arc, 0): weight for arc, weight in self.arcs.items()} | self.lagged

    def labelled(self, labels: Mapping[str, str]) -> "Structure":
        """Name nodes by their labels where the ids are serial numbers and the labels differ."""
        distinct = {labels.get(node, "") for node in self.nodes} - {""}
        if len(distinct) < len(self.nodes) or not all(map(_SERIAL_NUMBER.fullmatch, self.nodes)):
            return self

        def renamed(arc: Arc) -> Arc:
            return labels.get(arc[0], arc[0]), labels.get(arc[1], arc[1])

        arcs = {renamed(arc): weight for arc, weight in self.arcs.items()}
        lagged = {(*renamed((a, b)), lag): weight for (a, b, lag), weight in self.lagged.items()}
        undirected, confounded = [*map(renamed, self.undirected)], [*map(renamed, self.confounded)]
        return Structure([labels[n] for n in self.nodes], arcs, undirected, lagged, confounded)

    def check_dag(self) -> None:
        """Refuse anything but a whole DAG."""
        self._check_directed()
        if lagged := [f"{a} -> {b}" for a, b, _ in self.lagged]:
            raise NetworkError(
                f"A network to simulate from has no lags, but these edges do: {listing(lagged)}. "
                "Remove their lags, and draw some with the setting 'lagged'."
            )
        if pairs := [f"{a} <-> {b}" for a, b in self.confounded]:
            raise NetworkError(
                f"Each edge needs one direction, but these stand for a hidden cause: "
                f"{listing(pairs)}. Remove them, and draw some with the setting 'confounders'."
            )
        if self.lookalikes:  # in a reference graph, the table's columns settle this
            first, second, *_ = self.lookalikes[0]
            raise NetworkError(
                f"Are '{first}' and '{second}' one node or two? Spell them alike, or declare each "
                "in a row with an empty target."
            )
        if two_way := self._two_way():
            raise NetworkError(
                f"Not a DAG: undirected edges or two-node cycles {listing(two_way)}."
            )
        parents: dict[str, list[str]] = {node: [] for node in self.nodes}
        for source, target in self.arcs:
            parents[target].append(source)
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            raise NetworkError(f"Not a DAG: cycle {listing(error.args[1], ' -> ')}.") from None

    def make_reference(self) -> None:
        """Keep cycles, and drop self-loops, which no method is scored on."""
        self._check_directed()
        if loops := [source for source, target in self.arcs if source == target]:
            self.notes.append(f"Ignored the true graph's diagonal (self-loops): {listing(loops)}.")
            self.arcs = {arc: weight for arc, weight in self.arcs.items() if arc[0] != arc[1]}
        if pairs := [f"{a} <-> {b}" for a, b in self.confounded]:
            self.notes.append(f"Read as sharing a hidden cause, not as edges: {listing(pairs)}.")
        if two_way := self._two_way():
            if 2 * len(two_way) == len(self.arcs) > 2:
                raise NetworkError(
                    f"Every edge runs both ways, so none has a direction: {listing(two_way)}."
                )
            self.notes.append(f"Read as feedback in the true graph, two arcs: {listing(two_way)}.")

    def _check_directed(self) -> None:
        check_size(len(self.nodes), len(self.arcs))
        _check_names(self.nodes)
        declared = set(self.nodes)
        if strays := [
            f"'{end}' in {arc[0]} -> {arc[1]}"
            for arc in (*self.arcs, *self.lagged, *self.confounded)
            for end in arc[:2]
            if end not in declared
        ]:
            raise NetworkError(f"Arcs name undeclared nodes: {listing(strays)}.")
        if edges := [f"{a} -- {b}" for a, b in self.undirected]:
            raise NetworkError(
                f"Each edge needs one direction, but these are undirected or have an arrow at both "
                f"ends: {listing(edges)}."
            )

    def _two_way(self) -> list[str]:
        return [f"{a} <-> {b}" for a, b in self.arcs if a < b and (b, a) in self.arcs]


def number(text: str) -> float | None:
    """The finite number in a cell or an attribute, with either decimal mark."""
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def lag_of(value: object) -> int:
    """The lag in a cell or an attribute, which is 0 if that is empty."""
    if (text := str(value)).lower() in NO_VALUE:
        return 0
    if (lag := number(text)) is None or lag % 1 or not 0 <= lag <= MAX_LAG:
        raise NetworkError(f"The lag {excerpt(text)} is not a whole number from 0 to {MAX_LAG:,}.")
    return int(lag)


def repeated(names: Iterable[str]) -> list[str]:
    """The names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


def _check_names(nodes: Sequence[str]) -> None:
    if not nodes:
        raise NetworkError("The network has no nodes.")
    if "" in nodes:
        raise NetworkError(f"Node number {nodes.index('') + 1} has no name.")
    if twice := repeated(nodes):
        raise NetworkError(f"Nodes declared more than once: {listing(twice)}.")
