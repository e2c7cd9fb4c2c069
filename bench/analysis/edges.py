"""Sorting an estimate's edges into right and wrong, for scores and drawings alike."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def mark_edges(
    truth: NDArray[Any], estimate: NDArray[Any], partly_directed: bool = False
) -> dict[str, NDArray[np.bool_]]:
    """A p × p mask for each kind of edge; every edge is in exactly one of them.

    An edge listed both ways is one undirected edge in a partly directed estimate, and otherwise
    two directed edges, of which at least one is extra. `undirected` holds those that join the
    right pair, in the true direction; `reversed` holds edges as they were estimated.
    """
    true, found = truth != 0, estimate != 0
    both_ways = found & found.T
    one_way = found ^ both_ways
    backwards = one_way & true.T & ~true
    extra = found & ~true & ~backwards
    if partly_directed:
        extra = (extra & one_way) | np.tril(extra & both_ways & ~true.T)
    right = (one_way if partly_directed else found) & true
    return {
        "right": right,
        "undirected": found & true & ~right,
        "reversed": backwards,
        "missing": true & ~(found | found.T),
        "extra": extra,
    }
