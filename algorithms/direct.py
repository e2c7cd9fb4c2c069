"""DirectLiNGAM with its original measure of independence."""

from typing import Any, Literal, Self

import numpy as np

from .base import CausalEstimator
from .knowledge import Knowledge
from .steps.kernel_information import MostIndependent
from .steps.order import causal_order
from .steps.prune import Pruner, check_pruner, prune


class DirectLiNGAM(CausalEstimator):
    """Takes the variable most independent of its residuals, by kernel mutual information.

    This is the method of Shimizu et al., JMLR 12, 2011, with the measure and the settings of
    their code: the kernel generalised variance of centred Gram matrices, in the data's units.
    Unless the least of the columns' standard deviations lies between 1/4 and 4, the table is
    divided by it first.

    Parameters
    ----------
    standardise : bool
        Whether to scale every residual to variance one. The authors do not, so their answer
        depends on the columns' units.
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
    >>> from bench.algorithms import DirectLiNGAM
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = DirectLiNGAM().fit(np.column_stack([cause, 2 * cause + noise]))
    >>> model.adjacency_matrix_.round(1)
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(
        self,
        *,
        standardise: bool = False,
        pruner: Pruner = "lasso",
        knowledge: Knowledge | None = None,
        progress: bool = False,
    ) -> None:
        self.standardise = standardise
        self.pruner = pruner
        self.knowledge = knowledge
        self.progress = progress

    def fit(self, X: Any, y: None = None) -> Self:
        check_pruner(self.pruner)
        self._check_choices(standardise=Literal[True, False])
        data, constraints = self._start(X)
        chooser = MostIndependent(~np.eye(data.p, dtype=bool), data.scales, self.standardise)
        order = causal_order(data, chooser, constraints.precedes, progress=self.progress)
        parents = prune(data, order, self.pruner, constraints, self.progress)
        return self._finish(data, order, parents)
