"""What the user knows about the graph before seeing the data."""

from collections.abc import Hashable, Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from textwrap import shorten

import numpy as np

from .arrays import Floats, Mask
from .data import DataError
from .kernels.graphs import topological_order

Edge = tuple[Hashable, Hashable]
Group = Sequence[Hashable]


@dataclass(frozen=True)
class Constraints:
    """Knowledge by column: entry [i, j] speaks of j → i, or of j coming before i."""

    allowed: Mask
    required: Mask
    precedes: Mask

    def within(self, skeleton: Mask) -> "Constraints":
        return replace(self, allowed=self.allowed & skeleton | self.required)


@dataclass(frozen=True)
class Knowledge:
    """What is known about the graph before the data is seen.

    Variables go by column name, or by position where the data is an array. In a name that is
    not itself a column, `*` stands for any text, so `"gene_*"` names several columns.

    Parameters
    ----------
    required : list of (source, target)
        Edges that the graph has.
    forbidden : list of (source, target)
        Edges that the graph does not have.
    tiers : list of lists of names
        Groups from earliest to latest. Nothing in a later tier causes anything in an earlier
        one, directly or through other variables. A column in no tier is free. A lone `"*"`
        stands for the columns that no tier names otherwise.
    exogenous : list of names
        Variables that nothing in the table causes.
    sinks : list of names
        Variables that cause nothing in the table.
    unlinked_tiers : list of int
        The positions in `tiers`, counted from 0, of the tiers that have no edges inside.

    Examples
    --------
    >>> from bench.algorithms import Knowledge
    >>> known = Knowledge(tiers=[["age"], ["test_*"]], unlinked_tiers=[1])
    >>> known.constraints(["age", "test_1", "test_2"]).allowed.astype(int)
    array([[0, 0, 0],
           [1, 0, 0],
           [1, 0, 0]])
    """

    required: Sequence[Edge] = ()
    forbidden: Sequence[Edge] = ()
    tiers: Sequence[Group] = ()
    exogenous: Group = ()
    sinks: Group = ()
    unlinked_tiers: Sequence[int] = ()

    def constraints(self, names: Sequence[Hashable]) -> Constraints:
        """Match the knowledge to the columns, refusing unknown names and contradictions.

        The result has the p × p boolean arrays `allowed` and `required`, whose entry [i, j]
        speaks of j → i, and `precedes`, whose entry [i, j] says that j comes before i.
        """
        columns, itself = _Columns(names), np.eye(len(names), dtype=bool)
        if not any(map(len, vars(self).values())):
            return Constraints(~itself, np.zeros_like(itself), np.zeros_like(itself))
        required = columns.edges(self.required)
        exogenous, sinks = columns.group(self.exogenous), columns.group(self.sinks)
        tiers = columns.tiers(self.tiers)
        earlier, unlinked = tiers[:, None] > tiers, np.zeros_like(itself)
        for number in self.unlinked_tiers:
            if number not in range(len(self.tiers)):
                raise DataError(f"unlinked_tiers names {number!r}, not a tier's position from 0.")
            unlinked |= np.outer(tiers == number, tiers == number)
        allowed = np.ones_like(itself)
        for excluded, reason in (
            (itself, "joins a variable to itself"),
            (columns.edges(self.forbidden), "is also forbidden"),
            (earlier.T, "runs from a later tier to an earlier one"),
            (exogenous[:, None], "ends at an exogenous variable"),
            (sinks, "starts at a sink"),
            (unlinked, "lies in a tier that has no edges inside"),
        ):
            for target, source in np.argwhere(required & excluded):
                raise DataError(
                    f"The required edge {names[source]!r} → {names[target]!r} {reason}."
                )
            allowed &= ~excluded
        precedes = required | earlier
        if len(order := topological_order(precedes)) < len(names):
            outside = {*order, *topological_order(precedes.T)}
            cycle = ", ".join(repr(name) for at, name in enumerate(names) if at not in outside)
            raise DataError(f"The required edges and tiers form a cycle among {cycle}.")
        # Exogenous variables go first and sinks last, unless a tier puts others beyond them.
        first = exogenous & ~precedes[:, ~exogenous].any(axis=1)
        last = sinks & ~first & ~precedes[~sinks].any(axis=0)
        precedes |= np.outer(~first, first) | np.outer(last, ~last)
        return Constraints(allowed, required, precedes)


class _Columns:
    """Finds the columns that names and wildcards stand for."""

    def __init__(self, names: Sequence[Hashable]) -> None:
        self.names = names
        self.positions = {name: position for position, name in enumerate(names)}

    def is_wildcard(self, name: Hashable) -> bool:
        return isinstance(name, str) and "*" in name and name not in self.positions

    def matches(self, name: Hashable) -> list[int]:
        if not isinstance(name, Hashable):
            raise DataError(f"The knowledge has {name!r} where one column's name belongs.")
        if name in self.positions:
            return [self.positions[name]]
        if self.is_wildcard(name):
            pattern = str(name).replace("[", "[[]").replace("?", "[?]")  # common in names
            found = [at for known, at in self.positions.items() if fnmatchcase(str(known), pattern)]
            if not found:
                raise DataError(f"The knowledge names {name!r}, which matches no column.")
            return found
        by_text = {str(known).lower(): known for known in self.names}
        close = get_close_matches(str(name).lower(), by_text, n=1, cutoff=0.75)
        columns = shorten(", ".join(map(repr, self.names)), 400, placeholder=" …")
        hint = f"Did you mean {by_text[close[0]]!r}?" if close else f"The columns are {columns}."
        raise DataError(f"The knowledge names {name!r}, not a column. {hint}")

    def group(self, names: Group) -> Mask:
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise DataError(f"The knowledge has {names!r} where a list of names belongs.")
        members = np.zeros(len(self.names), bool)
        for name in names:
            members[self.matches(name)] = True
        return members

    def edges(self, edges: Sequence[Edge]) -> Mask:
        matrix = np.zeros((len(self.names),) * 2, bool)
        for edge in edges:
            if isinstance(edge, str) or not isinstance(edge, Sized) or len(edge) != 2:
                raise DataError(f"An edge is a pair (source, target), not {edge!r}.")
            sources, targets = map(self.matches, edge)
            before = matrix[sources, sources]
            matrix[np.ix_(targets, sources)] = True
            if any(map(self.is_wildcard, edge)):  # a wildcard means the other variables
                matrix[sources, sources] = before
        return matrix

    def tiers(self, tiers: Sequence[Group]) -> Floats:
        """Each column's tier, or NaN."""
        numbers, rest = np.full(len(self.names), np.nan), []
        for number, tier in enumerate(tiers):
            members = self.group(tier)
            if "*" in tier and self.is_wildcard("*"):
                rest.append(number)
                members = self.group([name for name in tier if name != "*"])
            for position in np.flatnonzero(members & (numbers < number)).tolist():
                raise DataError(f"{self.names[position]!r} is in two tiers.")
            numbers[members] = number
        if len(rest) > 1:
            raise DataError("'*' is in two tiers.")
        if rest:
            numbers[np.isnan(numbers)] = rest[0]
        return numbers
