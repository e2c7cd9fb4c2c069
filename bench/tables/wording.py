"""Lists and counts in messages."""

from collections.abc import Iterable

from ..networks import listing


def listed(items: Iterable[object], most: int = 12) -> str:
    return listing([str(item) for item in items], most=most)


def quoted(names: Iterable[str]) -> str:
    return listed(repr(name) for name in names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
