"""A data set with its truth."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .graph import Graph


@dataclass(frozen=True, eq=False)
class Sample:
    """A data set with its truth. It unpacks as `X, adjacency_matrix, names`.

    Attributes
    ----------
    X : array of shape (n, p)
        Where the truth has lags, the rows of each unit are together and in the order of time.
    truth : Graph
    names : tuple of p str
    groups : array of n ints, or None
        Each row's unit or condition, counted from 0.
    targets : dict of int to tuple of int, or None
        For each condition, the columns that it sets. It is None where the groups are units, or
        where that is not known.
    adjacency_matrix : array of shape (p, p)
        `[i, j]` is the true weight of j → i within a row.

    Examples
    --------
    >>> from bench.networks import simulate
    >>> X, adjacency_matrix, names = simulate("asia", n=50)
    >>> adjacency_matrix.shape
    (8, 8)
    """

    X: NDArray[np.float64]
    truth: Graph
    names: tuple[str, ...]
    groups: NDArray[np.intp] | None = None
    targets: Mapping[int, tuple[int, ...]] | None = None

    @cached_property
    def adjacency_matrix(self) -> NDArray[np.float64]:
        return self.truth.matrix()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.adjacency_matrix, self.names))

    def __getitem__(self, index: int | slice) -> Any:
        return tuple(self)[index]
