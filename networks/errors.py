"""What this package refuses: its error, its limits, and the phrases that its messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import chain

MAX_MEGABYTES = 64  # of one file, after unpacking
MAX_NODES = 10_000
MAX_ARCS = 1_000_000
MAX_LAG = 1_000  # rows
MAX_DEPTH = 32  # of braces or XML elements
_LISTED = 8
_CHOICES = 60  # room for every method, score or key
_CLOSE = 0.75  # the share of letters that must match; difflib's 0.6 takes 'cam' for 'ica'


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


def close_name(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that this one is probably a slip for. Case and punctuation do not count."""
    by_letters = {_letters(option): option for option in valid}
    typed = _letters(name)
    # Two swapped letters leave too little of a short name for difflib.
    swapped = (letters for letters in by_letters if sorted(letters) == sorted(typed))
    found = next(chain(get_close_matches(typed, by_letters, 1, _CLOSE), swapped), None)
    return None if found is None else by_letters[found]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A sentence for an unknown name: a valid one if it is close, and otherwise the choices."""
    choices = list(dict.fromkeys(valid))
    if close := close_name(name, choices):
        return f"Did you mean '{close}'?"
    if not choices:
        return "There is none to choose from."
    return " ".join(f"The choices are {listing(choices, most=_CHOICES)}.".split())


def listing(items: Sequence[str], separator: str = ", ", most: int = _LISTED) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more


def excerpt(text: str) -> str:
    """The start of some text from a file, quoted on one line."""
    return repr(" ".join(text.lstrip()[:60].split()))
