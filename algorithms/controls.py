"""Controls: what can be had without causal discovery, or with part of the truth given away."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from sklearn.utils import check_random_state

from .base import CausalEstimator
from .data import DataError
from .steps.prune import Pruner, check_pruner, prune

Key = Literal["variance", "r2"]


class SortAndPrune(CausalEstimator):
    """A control that sorts the variables by a simple statistic, then prunes.

    Parameters
    ----------
    key : {"variance", "r2"}
        Sort by rising variance (Reisach et al. 2021), or by rising R² on all the other variables
        (Reisach et al. 2023).
    pruner : {"lasso", "ebic", "wald", "none"} or float
        How each variable's parents are chosen among the variables before it in the order. A
        number is the price of a parent in stepwise selection, as a multiple of BIC's.
    progress : bool
        Whether to show progress bars on standard error.

    Attributes
    ----------
    adjacency_matrix_ : array of shape (p, p)
        Entry [i, j] is the weight of j → i, in the data's units.
    causal_order_ : list of int
        The columns' positions, causes first.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import SortAndPrune
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = SortAndPrune().fit(np.column_stack([cause, 2 * cause + noise]))
    >>> model.adjacency_matrix_.round(1)
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(
        self, *, key: Key = "variance", pruner: Pruner = "lasso", progress: bool = False
    ) -> None:
        self.key = key
        self.pruner = pruner
        self.progress = progress

    def fit(self, X: Any, y: None = None) -> Self:
        check_pruner(self.pruner)
        self._check_choices(key=Key)
        data, constraints = self._start(X)
        if self.key == "variance":
            order = np.argsort(data.scales)
        else:  # R² on all the others rises with the precision matrix's diagonal
            order = np.argsort(np.linalg.inv(data.regularised_correlation).diagonal())
        parents = prune(data, order, self.pruner, constraints, self.progress)
        return self._finish(data, order, parents)


class GivenOrder(CausalEstimator):
    """A control that prunes along an order given as `fit(X, order=positions)`.

    Parameters
    ----------
    pruner : {"lasso", "ebic", "wald", "none"} or float
        How each variable's parents are chosen among the variables before it in the order. A
        number is the price of a parent in stepwise selection, as a multiple of BIC's.
    progress : bool
        Whether to show progress bars on standard error.

    Attributes
    ----------
    adjacency_matrix_ : array of shape (p, p)
        Entry [i, j] is the weight of j → i, in the data's units.
    causal_order_ : list of int
        The columns' positions, causes first.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import GivenOrder
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = GivenOrder().fit(np.column_stack([cause, 2 * cause + noise]), order=[0, 1])
    >>> model.adjacency_matrix_.round(1)
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(self, *, pruner: Pruner = "lasso", progress: bool = False) -> None:
        self.pruner = pruner
        self.progress = progress

    def fit(self, X: Any, y: None = None, *, order: Sequence[int]) -> Self:
        check_pruner(self.pruner)
        data, constraints = self._start(X)
        if sorted(order) != list(range(data.p)):
            raise DataError(f"The order must list each of the {data.p} column positions once.")
        given = np.array(order, np.int64)
        parents = prune(data, given, self.pruner, constraints, self.progress)
        return self._finish(data, given, parents)


class EmptyGraph(CausalEstimator):
    """A control that finds no edge. Its SHD is the number of true edges.

    Attributes
    ----------
    adjacency_matrix_ : array of shape (p, p)
        All zeros.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import EmptyGraph
    >>> X = np.random.default_rng(0).uniform(size=(100, 5))
    >>> len(EmptyGraph().fit(X).to_networkx().edges)
    0
    """

    def fit(self, X: Any, y: None = None) -> Self:
        data, _ = self._start(X)
        self._finish(data, np.arange(data.p), np.zeros((data.p, data.p), bool))
        del self.causal_order_  # it claims none
        return self


class RandomGraph(CausalEstimator):
    """A control that draws an acyclic graph of the size given as `fit(X, edge_count=count)`.

    Parameters
    ----------
    random_state : int, optional
        The seed.

    Attributes
    ----------
    adjacency_matrix_ : array of shape (p, p)
        Entry [i, j] is the weight of j → i, in the data's units.
    causal_order_ : list of int
        The columns' positions, causes first.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import RandomGraph
    >>> X = np.random.default_rng(0).uniform(size=(100, 5))
    >>> len(RandomGraph(random_state=0).fit(X, edge_count=3).to_networkx().edges)
    3
    """

    def __init__(self, *, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: None = None, *, edge_count: int) -> Self:
        data, _ = self._start(X)
        random = check_random_state(self.random_state)
        order = random.permutation(data.p)
        later, earlier = np.tril_indices(data.p, -1)
        chosen = random.choice(len(later), edge_count, replace=False)
        parents = np.zeros((data.p, data.p), bool)
        parents[order[later[chosen]], order[earlier[chosen]]] = True
        return self._finish(data, order, parents)
