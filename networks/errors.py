"""What this package refuses: its error, its limits, and the phrases that its messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

MAX_MEGABYTES = 64  # of one file, after unpacking
MAX_NODES = 10_000
MAX_ARCS = 1_000_000
MAX_LAG = 1_000  # rows
MAX_DEPTH = 32  # of braces or XML elements
_LISTED = 8


class NetworkError(ValueError):
    """A network, a file or a data model cannot be used; the message names the cause.

    Examples
    --------
    >>> issubclass(NetworkError, ValueError)
    True
    """


def check_size(nodes: int = 0, arcs: int = 0) -> None:
    """Refuse a graph past the limits. Readers call this as they go, to stop early."""
    if nodes > MAX_NODES:
        raise NetworkError(f"The network has more than the limit of {MAX_NODES:,} nodes.")
    if arcs > MAX_ARCS:
        raise NetworkError(f"The network has more than the limit of {MAX_ARCS:,} arcs.")


def check_depth(depth: int) -> None:
    """Refuse a file that is nested past the limit."""
    if depth > MAX_DEPTH:
        raise NetworkError(f"The file is nested deeper than the limit of {MAX_DEPTH} levels.")


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A question that offers the valid name nearest to a mistyped one."""
    return f"Did you mean '{get_close_matches(name.lower(), list(valid), n=1, cutoff=0)[0]}'?"


def listing(items: Sequence[str], separator: str = ", ") -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return separator.join(items[:_LISTED]) + more


def excerpt(text: str) -> str:
    """The start of some text from a file, quoted on one line."""
    return repr(" ".join(text.lstrip()[:60].split()))
