"""S2-LiNGAM, the paper's method."""

from typing import Any, Literal, Self

import numpy as np

from .arrays import Mask
from .base import CausalEstimator
from .data import DataError
from .knowledge import Knowledge
from .steps.kernel_information import MostIndependent
from .steps.likelihood_ratio import LeastOpposed
from .steps.order import causal_order
from .steps.prune import Pruner, check_pruner, prune
from .steps.skeleton import Search, find_skeleton

Measure = Literal["pairwise", "kernel"]
Scope = Literal["local", "global"]


class S2LiNGAM(CausalEstimator):
    """Finds each variable's neighbours, orders the variables by looking at those alone, prunes.

    This is the method of Zeng, Hao, Cai and Xie, "A robust causal discovery algorithm based on
    LiNGAM". The paper's formulas are lost, so the search, the measure and the pruner are
    reconstructed.

    Parameters
    ----------
    alpha : float
        The level of the tests that decide which variables are neighbours.
    search : {"blanket", "pc"}
        Whether to start from each variable's Markov blanket, or to use PC-stable.
    measure : {"pairwise", "kernel"}
        Whether independence is measured by likelihood ratios or by DirectLiNGAM's kernel measure.
    ordering : {"local", "global"}
        Whether a variable is compared with its neighbours only, or with all variables.
    mask : bool
        Whether only neighbours can be parents.
    pruner : {"lasso", "ebic", "wald", "none"} or float
        How each variable's parents are chosen among the variables before it in the order. A
        number is the price of a parent in stepwise selection, as a multiple of BIC's.
    knowledge : Knowledge, optional
        What is known about the graph beforehand.
    progress : bool
        Whether to show progress bars on standard error.

    Attributes
    ----------
    adjacency_matrix_ : array of shape (p, p)
        Entry [i, j] is the weight of j → i, in the data's units.
    causal_order_ : list of int
        The columns' positions, causes first.
    skeleton_ : boolean array of shape (p, p)
        Which variables are neighbours.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import S2LiNGAM
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = S2LiNGAM().fit(np.column_stack([cause, 2 * cause + noise]))
    >>> model.adjacency_matrix_.round(1)
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(
        self,
        *,
        alpha: float = 0.05,
        search: Search = "blanket",
        measure: Measure = "pairwise",
        ordering: Scope = "local",
        mask: bool = True,
        pruner: Pruner = "lasso",
        knowledge: Knowledge | None = None,
        progress: bool = False,
    ) -> None:
        self.alpha = alpha
        self.search = search
        self.measure = measure
        self.ordering = ordering
        self.mask = mask
        self.pruner = pruner
        self.knowledge = knowledge
        self.progress = progress

    def fit(self, X: Any, y: None = None, *, skeleton: Mask | None = None) -> Self:
        """A `skeleton`, a p × p matrix of neighbours, replaces the search for one."""
        self._check_share("alpha")
        check_pruner(self.pruner)
        self._check_choices(
            search=Search, measure=Measure, ordering=Scope, mask=Literal[True, False]
        )
        data, constraints = self._start(X)

        if skeleton is None:
            skeleton = find_skeleton(data, self.search, self.alpha, self.progress)
        elif np.shape(skeleton) != (data.p, data.p):
            raise DataError(f"The skeleton must be {data.p} × {data.p}, not {np.shape(skeleton)}.")
        skeleton = np.asarray(skeleton, bool)
        possible = constraints.within(skeleton | skeleton.T).allowed
        self.skeleton_ = possible | possible.T

        compared = self.skeleton_ if self.ordering == "local" else ~np.eye(data.p, dtype=bool)
        by_kernel = self.measure == "kernel"
        chooser = MostIndependent(compared, data.scales) if by_kernel else LeastOpposed(compared)
        order = causal_order(data, chooser, constraints.precedes, progress=self.progress)

        if self.mask:
            constraints = constraints.within(self.skeleton_)
        parents = prune(data, order, self.pruner, constraints, self.progress)
        return self._finish(data, order, parents)
