"""ICA-LiNGAM."""

import warnings
from bisect import bisect_left
from typing import Any, Self

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import FastICA
from sklearn.exceptions import ConvergenceWarning

from .arrays import Floats, Indices
from .base import CausalEstimator
from .data import RIDGE, Data
from .kernels.graphs import topological_order
from .steps.progress import tracked
from .steps.prune import Pruner, check_pruner, prune


class ICALiNGAM(CausalEstimator):
    """Unmixes the noises by ICA, reads an order from the unmixing matrix, then prunes.

    This is the method of Shimizu, Hoyer, Hyvärinen and Kerminen, JMLR 7, 2006. With more rows
    than columns it gives the result of `lingam.ICALiNGAM` for the same seed.

    Parameters
    ----------
    random_state : int, optional
        The seed.
    max_iter : int
        The most rounds that FastICA may take.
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
    converged_ : bool
        Whether FastICA converged.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import ICALiNGAM
    >>> cause, noise = np.random.default_rng(0).uniform(size=(2, 1000))
    >>> model = ICALiNGAM(random_state=0).fit(np.column_stack([cause, 2 * cause + noise]))
    >>> model.adjacency_matrix_.round(1)
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(
        self,
        *,
        random_state: int | None = None,
        max_iter: int = 1000,
        pruner: Pruner = "lasso",
        progress: bool = False,
    ) -> None:
        self.random_state = random_state
        self.max_iter = max_iter
        self.pruner = pruner
        self.progress = progress

    def fit(self, X: Any, y: None = None) -> Self:
        check_pruner(self.pruner)
        self._check_counts(max_iter=1)
        data, constraints = self._start(X)
        self.converged_ = False
        unmixing = _penalised_ica(data, self.progress) if data.wide else self._fast_ica(data)
        order = _nearest_order(unmixing)
        parents = prune(data, order, self.pruner, constraints, self.progress)
        return self._finish(data, order, parents)

    def _fast_ica(self, data: Data) -> Floats:
        rounds = iter(tracked(range(self.max_iter), "Unmixing", self.progress))

        def contrast(sources: Floats) -> tuple[Floats, Floats]:
            next(rounds, None)  # FastICA has no hook, but calls this once a round
            return _log_cosh(sources)

        ica = FastICA(fun=contrast, max_iter=self.max_iter, random_state=self.random_state)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            unmixing: Floats = ica.fit(data.raw).components_
        self.converged_ = ica.n_iter_ < self.max_iter
        return unmixing


def _log_cosh(sources: Floats) -> tuple[Floats, Floats]:
    """scikit-learn's default contrast, bit for bit, without its Python loop over the rows."""
    slopes = np.square(np.tanh(sources, out=sources))
    return sources, np.subtract(1, slopes, out=slopes).sum(axis=1) / sources.shape[1]


def _penalised_ica(data: Data, progress: bool, steps: int = 100, rate: float = 0.2) -> Floats:
    """Unmixing where n ≤ p: the data cannot be whitened, but a ridge keeps the likelihood bounded.

    Natural-gradient ascent on the log cosh likelihood, from the regularised whitening matrix.
    """
    identity = np.eye(data.p)
    eigenvalues, eigenvectors = np.linalg.eigh(data.regularised_correlation)
    unmixing: Floats = (eigenvectors / np.sqrt(eigenvalues)) @ eigenvectors.T
    for _ in tracked(range(steps), "Unmixing", progress):
        sources = unmixing @ data.rows
        pull = np.tanh(sources) @ sources.T / data.n + RIDGE * unmixing @ unmixing.T
        unmixing += rate * (identity - pull) @ unmixing
    return unmixing / data.scales


def _nearest_order(unmixing: Floats) -> Indices:
    """Put the heaviest entries on the diagonal, then drop the lightest until no cycle is left."""
    p = len(unmixing)
    with np.errstate(divide="ignore"):
        _, columns = linear_sum_assignment(1 / np.abs(unmixing))
    matched = unmixing[np.argsort(columns)]
    sizes = np.abs(np.eye(p) - matched / matched.diagonal()[:, None])
    ranks = np.empty(p * p, np.int64)
    ranks[sizes.argsort(axis=None)] = np.arange(p * p)

    def order_without(lightest: int) -> Indices:
        return topological_order(ranks.reshape(p, p) >= lightest)

    enough = bisect_left(range(p * p), p, lo=p * (p + 1) // 2, key=lambda k: len(order_without(k)))
    return order_without(enough)
