"""How large and how deeply nested a network may be."""

from .errors import NetworkError

MAX_MEGABYTES = 64  # of one file, after unpacking
MAX_NODES = 10_000
MAX_ARCS = 1_000_000
MAX_DEPTH = 32  # of braces or XML elements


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
