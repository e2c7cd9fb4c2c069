"""ETPIA, reconstructed."""

from typing import Any, Self

import numpy as np

from .arrays import Mask
from .base import CausalEstimator
from .knowledge import Knowledge
from .steps.order import Residuals, causal_order
from .steps.prune import Pruner, check_pruner, prune


class ETPIA(CausalEstimator):
    """Takes the variable of least entropy, in the data's units, regresses it out and repeats.

    This is a reconstruction of the first phase of Xie, Cai, Zeng, Gao and Hao, IEEE TNNLS 31(5),
    2020. It assumes identically distributed noises, so rescaling a column changes its answer.

    Parameters
    ----------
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

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import ETPIA
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = ETPIA().fit(np.column_stack([cause, 2 * cause + noise]))
    >>> model.adjacency_matrix_.round(1)
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(
        self,
        *,
        pruner: Pruner = "lasso",
        knowledge: Knowledge | None = None,
        progress: bool = False,
    ) -> None:
        self.pruner = pruner
        self.knowledge = knowledge
        self.progress = progress

    def fit(self, X: Any, y: None = None) -> Self:
        check_pruner(self.pruner)
        data, constraints = self._start(X)

        def least_entropy(residuals: Residuals, candidates: Mask) -> int:
            entropies = residuals.entropies + np.log(residuals.spreads * data.scales)
            return int(np.where(candidates, entropies, np.inf).argmin())

        order = causal_order(data, least_entropy, constraints.precedes, progress=self.progress)
        parents = prune(data, order, self.pruner, constraints, self.progress)
        return self._finish(data, order, parents)
