"""The error of this package, and the phrases that its messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_LISTED = 8


class NetworkError(ValueError):
    """A network, a file or a data model cannot be used; the message names the cause."""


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
