"""Pairwise-LiNGAM."""

from typing import Any, Self

from .base import CausalEstimator
from .knowledge import Knowledge
from .steps.likelihood_ratio import pairwise_order
from .steps.prune import Pruner, check_pruner, prune


class PairwiseLiNGAM(CausalEstimator):
    """Orders the variables by likelihood ratios of all pairs, then prunes.

    This is the method of Hyvärinen and Smith, JMLR 14, 2013. With more rows than columns it gives
    the result of `lingam.DirectLiNGAM`.

    Parameters
    ----------
    pruner : {"lasso", "ebic", "wald", "none"} or float
        How each variable's parents are chosen among the variables before it in the order. A
        number is the price of a parent in stepwise selection, as a multiple of BIC's.
    knowledge : Knowledge, optional
        What is known about the graph beforehand.
    n_jobs : int
        The number of threads, or -1 for one on each core. It does not change the result.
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
    >>> from bench.algorithms import PairwiseLiNGAM
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = PairwiseLiNGAM().fit(np.column_stack([cause, 2 * cause + noise]))
    >>> model.adjacency_matrix_.round(1)
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(
        self,
        *,
        pruner: Pruner = "lasso",
        knowledge: Knowledge | None = None,
        n_jobs: int = 1,
        progress: bool = False,
    ) -> None:
        self.pruner = pruner
        self.knowledge = knowledge
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: None = None) -> Self:
        check_pruner(self.pruner)
        data, constraints = self._start(X)
        order = pairwise_order(data, constraints.precedes, self.n_jobs, self.progress)
        parents = prune(data, order, self.pruner, constraints, self.progress)
        return self._finish(data, order, parents)
