"""GPL, reconstructed."""

from typing import Any, Self

import numpy as np

from .arrays import Floats
from .base import CausalEstimator
from .knowledge import Knowledge
from .steps.progress import tracked
from .steps.prune import Pruner, check_pruner, prune


class GPL(CausalEstimator):
    """Builds the order from its end, taking leaves first and never updating the data.

    This is a reconstruction of Zeng et al., Neural Networks 124, 2020, whose leaf criterion was
    not found. Here a leaf is a variable whose residual on all the others is independent of them.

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
    >>> from bench.algorithms import GPL
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = GPL().fit(np.column_stack([cause, 2 * cause + noise]))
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
        precision = np.linalg.inv(data.regularised_correlation)
        features = _standardised(np.stack([data.rows, np.abs(data.rows)]))
        remaining, order = np.arange(data.p), np.empty(data.p, np.int64)
        for position in tracked(range(data.p)[::-1], "Ordering", self.progress):
            residuals = _standardised(precision @ data.rows[remaining])
            dependence = _dependence(residuals, features[:, remaining])
            dependence[constraints.precedes[np.ix_(remaining, remaining)].any(axis=0)] = np.inf
            leaf = dependence.argmin()
            order[position] = remaining[leaf]
            precision -= np.outer(precision[leaf], precision[leaf] / precision[leaf, leaf])
            keep = remaining != remaining[leaf]
            remaining, precision = remaining[keep], precision[np.ix_(keep, keep)]
        parents = prune(data, order, self.pruner, constraints, self.progress)
        return self._finish(data, order, parents)


def _standardised(rows: Floats) -> Floats:
    centred: Floats = rows - rows.mean(axis=-1, keepdims=True)
    lengths = np.sqrt(np.einsum("...i,...i", centred, centred) / rows.shape[-1])
    centred /= np.maximum(lengths, 1e-9)[..., None]
    return centred


def _dependence(residuals: Floats, features: Floats) -> Floats:
    """Per residual, the fourth powers of its nonlinear correlations with the other variables."""
    n = residuals.shape[1]
    bent = np.tanh(residuals)
    bent -= residuals * np.einsum("ij,ij->i", bent, residuals)[:, None] / n
    odd, even = _standardised(bent), _standardised(np.abs(residuals))
    values, sizes = features
    squares = np.square([odd @ values.T, even @ values.T, even @ sizes.T])
    evidence = np.einsum("kij,kij->ij", squares, squares)
    np.fill_diagonal(evidence, 0)
    total: Floats = evidence.sum(axis=1)
    return total
