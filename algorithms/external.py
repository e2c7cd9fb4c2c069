"""Methods from other packages, as functions from a table to a graph.

Those that find an equivalence class return an edge that it leaves undirected both ways.
"""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import Any

import numpy as np

from .arrays import Floats, Mask
from .data import Data, DataError, checked
from .kernels.graphs import topological_order
from .kernels.regression import least_squares
from .steps.orientation import oriented

_BIC = "local_score_BIC_from_cov"
# DAGMA's default number of rounds, then more, as its docs advise when the result has a cycle.
_DAGMA_ROUNDS = (5, 8, 12)


class NotApplicable(DataError):
    """A method, by its own account, is not meant for this table.

    A sweep leaves the method out of that setting, where any other error would count as 0.

    Examples
    --------
    >>> from bench.algorithms import NotApplicable
    >>> def mine(X):
    ...     if len(X) <= X.shape[1]:
    ...         raise NotApplicable("It needs more rows than columns.")
    """


def pc(X: Any, alpha: float = 0.05) -> Floats:
    """PC (Spirtes and Glymour 1991) with Fisher-z tests, from `andrey-core`.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    alpha : float
        The level of the tests. A lower one leaves fewer edges.

    Returns
    -------
    ndarray of shape (p, p)
        1 at [i, j] for j → i, and at both [i, j] and [j, i] for an undirected edge.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import pc
    >>> chain = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> pc(chain).astype(int).tolist()
    [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    """
    import andrey

    return _marks(andrey.pc(checked(X).rows.T, alpha=alpha)).astype(float)


def fci(X: Any, alpha: float = 0.05) -> Any:
    """FCI (Spirtes, Meek and Richardson 1995) with Fisher-z tests, from `causal-learn`.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
        NaN marks a missing cell. Each test leaves out the rows in which it meets one.
    alpha : float
        The level of the tests. A lower one leaves fewer edges.

    Returns
    -------
    causallearn.graph.GeneralGraph.GeneralGraph
        A partial ancestral graph.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import fci
    >>> chain = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> [str(edge) for edge in fci(chain).get_graph_edges()]
    ['X1 o-o X2', 'X2 o-o X3']
    """
    from causallearn.search.ConstraintBased import FCI

    data = checked(X, allow_nan=True)
    test = "mv_fisherz" if np.isnan(data.raw).any() else "fisherz"
    with redirect_stdout(StringIO()):  # it prints some of its edges
        return FCI.fci(data.raw / data.scales, test, alpha, show_progress=False)[0]


fci.allow_nan = True  # type: ignore[attr-defined]


def ges(X: Any, penalty: float = 2.0) -> Floats:
    """Greedy equivalence search (Chickering 2002), from `andrey-core`.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    penalty : float
        Multiplies BIC's price of an edge.

    Returns
    -------
    ndarray of shape (p, p)
        As for `pc`.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import ges
    >>> chain = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> ges(chain).astype(int).tolist()
    [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    """
    import andrey

    run = andrey.ges(checked(X).rows.T, score_func=_BIC, lambda_value=penalty)
    return _marks(run).astype(float)


def boss(
    X: Any, penalty: float = 2.0, starts: int = 5, random_state: int = 0, orient: bool = False
) -> Floats:
    """Best order score search (Andrews et al. 2023), from `andrey-core`.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    penalty : float
        Multiplies BIC's price of an edge.
    starts : int
        The package's own starting order, then random ones. The best-scoring result is kept.
    random_state : int
    orient : bool
        Direct the undirected edges by non-Gaussianity.

    Returns
    -------
    ndarray of shape (p, p)
        As for `pc`. With `orient`, [i, j] is the weight of j → i.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import boss
    >>> chain = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> boss(chain, orient=True).round().tolist()
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    """
    import andrey

    if starts < 1:
        raise DataError(f"starts must be a whole number from 1 up, not {starts!r}.")
    data, random = checked(X), np.random.default_rng(random_state)
    runs = []
    for start in range(starts):
        # By default the data fix the starting order, whatever the seed and the columns' order.
        order = random.permutation(data.p)
        with andrey.config(tie_break="position" if start else "rank"):
            run = andrey.boss(
                data.rows[order].T, score_func=_BIC, lambda_value=penalty, seed=random_state
            )
        back = np.argsort(order)
        runs.append((run.metadata["score"], start, _marks(run)[np.ix_(back, back)]))
    return _class_or_member(data, min(runs)[2], orient)


def flop(X: Any, penalty: float = 2.0, restarts: int = 50, orient: bool = False) -> Floats:
    """FLOP (Wienöbst, Henckel and Weichwald 2025). It takes no seed, so its runs can differ.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p), with n > p
    penalty : float
        Multiplies BIC's price of an edge.
    restarts : int
    orient : bool
        Direct the undirected edges by non-Gaussianity.

    Returns
    -------
    ndarray of shape (p, p)
        As for `pc`. With `orient`, [i, j] is the weight of j → i.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import flop
    >>> chain = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> flop(chain, orient=True).round().tolist()
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    """
    import flopsearch

    data = checked(X)
    if data.wide:
        raise NotApplicable(
            f"FLOP needs more distinct rows than columns, not {data.distinct_rows} and {data.p}."
        )
    marks = flopsearch.flop(np.ascontiguousarray(data.rows.T), penalty, restarts=restarts)
    return _class_or_member(data, marks.T != 0, orient)


def dagma(
    X: Any, lambda1: float = 0.03, w_threshold: float = 0.3, standardise: bool = False
) -> Floats:
    """DAGMA (Bello, Aragam and Ravikumar 2022). It relies on equal noise scales, of about one.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    lambda1 : float
        The weight of the L1 penalty.
    w_threshold : float
        Smaller weights are dropped.
    standardise : bool
        Give it columns of variance 1.

    Returns
    -------
    ndarray of shape (p, p)
        [i, j] is the weight of j → i, in the data's units.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import dagma
    >>> chain = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=1)
    >>> dagma(chain).round().tolist()
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    """
    from dagma.linear import DagmaLinear

    data = checked(X)
    table = np.array(data.rows.T if standardise else data.raw, order="C")
    loops = tuple((node, node) for node in range(data.p))
    for rounds in _DAGMA_ROUNDS:
        domains = [1.0, 0.9, 0.8, 0.7, 0.6]  # its default, which a fit changes in place
        with redirect_stderr(StringIO()):  # its progress bar has no switch
            weights = DagmaLinear("l2").fit(
                table, lambda1, w_threshold, T=rounds, s=domains, exclude_edges=loops
            )
        if len(topological_order(weights != 0)) == data.p:
            break
    return _in_units(data, weights.T) if standardise else np.asarray(weights.T)


def resit(X: Any, alpha: float = 0.01, knots: int = 4) -> Floats:
    """RESIT (Peters et al. 2014) for curved effects, from `lingam`, with additive cubic splines.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    alpha : float
        The level of the independence tests that keep an edge.
    knots : int
        Of each cause's spline.

    Returns
    -------
    ndarray of shape (p, p)
        1 at [i, j] for j → i.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import resit
    >>> cause, noise = np.random.default_rng(0).uniform(-1, 1, (2, 200))
    >>> resit(np.column_stack([cause, 4 * cause**2 + noise])).tolist()
    [[0.0, 0.0], [1.0, 0.0]]
    """
    from lingam import RESIT
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import SplineTransformer

    regressor = make_pipeline(SplineTransformer(knots), Ridge(0.1))
    return np.asarray(RESIT(regressor, alpha=alpha).fit(checked(X).rows.T).adjacency_matrix_)


def high_dim(X: Any, J: int = 3, K: int = 4, alpha: float = 0.5) -> Any:
    """Wang and Drton's (2020) method, from `lingam`, on the centred data that its moments assume.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    J : int
        The most parents that a variable is assumed to have.
    K : int
        The degree of the moment that is not Gaussian.
    alpha : float
        A higher one rules out more parents while the order is sought.

    Returns
    -------
    lingam.HighDimDirectLiNGAM
        The fitted model.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import high_dim
    >>> pair = np.random.default_rng(0).uniform(size=(2000, 2)).cumsum(axis=1)
    >>> high_dim(pair).causal_order_
    [0, 1]
    """
    from lingam import HighDimDirectLiNGAM

    data = checked(X)
    return HighDimDirectLiNGAM(J, K, alpha).fit(data.rows.T * data.scales)


def _marks(result: Any) -> Mask:
    return np.asarray(result.structure.to_numpy().T == 1)  # its [j, i] is 1 for a tail at j


def _class_or_member(data: Data, marks: Mask, orient: bool) -> Floats:
    if not orient:
        return marks.astype(float)
    parents = np.ascontiguousarray(oriented(data, marks))
    return _in_units(data, least_squares(data.correlation, parents))


def _in_units(data: Data, weights: Floats) -> Floats:
    return weights * data.scales[:, None] / data.scales
