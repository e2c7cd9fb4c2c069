"""Methods for time series from other packages. Rows are in the order of time."""

from typing import Any

import numpy as np

from .arrays import Floats
from .data import DataError, checked
from .external import NotApplicable

_MISSING = 1e9  # tigramite wants a number for it, and no standardised value is this large


def var_lingam(X: Any, groups: Any = None, lags: int = 3, criterion: str | None = "bic") -> Floats:
    """VARLiNGAM (Hyvärinen et al. 2010), from `lingam`, on centred data as its model assumes.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
    groups : array of shape (n,), optional
        Each row's unit. The units are centred apart, and then joined into one series.
    lags : int
        The longest lag to try, as far as the rows allow.
    criterion : str or None
        `bic`, `aic`, `hqic` or `fpe` chooses the number of lags. With None, all are fitted.

    Returns
    -------
    ndarray of shape (chosen lags + 1, p, p)
        [k, i, j] is the weight of j → i at lag k.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import var_lingam
    >>> cause, noise = np.random.default_rng(0).laplace(size=(2, 500))
    >>> abs(var_lingam(np.column_stack([cause, np.roll(cause, 1) + noise]))[1]).round().tolist()
    [[0.0, 0.0], [1.0, 0.0]]
    """
    from lingam import VARLiNGAM

    if lags < 1:
        raise DataError(f"lags must be a whole number from 1 up, not {lags!r}.")
    data = checked(X)
    # With more lags, the autoregression would leave fewer independent residuals than columns.
    if (most := (data.n - data.p - 1) // (data.p + 1)) < 1:
        raise NotApplicable(
            f"VARLiNGAM needs {2 * data.p + 2} rows for {data.p} columns, not {data.n}."
        )
    series = np.vstack(_centred_units(data.raw, groups))
    return np.asarray(VARLiNGAM(min(lags, most), criterion).fit(series).adjacency_matrices_)


def pcmci(X: Any, groups: Any = None, lags: int = 3, alpha: float = 0.01) -> Any:
    """PCMCI+ (Runge 2020) with partial correlations, from `tigramite`.

    Parameters
    ----------
    X : array or DataFrame of shape (n, p)
        NaN marks a missing cell. Each test leaves out the rows in which it meets one.
    groups : array of shape (n,), optional
        Each row's unit. The units are centred apart, and passed as several data sets.
    lags : int
        The longest lag to test.
    alpha : float
        The level of the tests. A lower one leaves fewer edges.

    Returns
    -------
    ndarray of str, of shape (p, p, lags + 1)
        tigramite's graph: `-->` at [i, j, k] for i → j at lag k.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import pcmci
    >>> cause, noise = np.random.default_rng(0).laplace(size=(2, 500))
    >>> pcmci(np.column_stack([cause, np.roll(cause, 1) + noise]))[0, 1].tolist()
    ['', '-->', '', '']
    """
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    data = checked(X, allow_nan=True)
    units = _centred_units(data.raw / data.scales, groups)
    # It drops twice the longest lag from the start of every series.
    if not (usable := [unit for unit in units if len(unit) > 2 * lags]):
        raise NotApplicable(f"PCMCI+ with {lags} lags needs a series of over {2 * lags} rows.")
    frame = DataFrame(
        {number: np.nan_to_num(unit, nan=_MISSING) for number, unit in enumerate(usable)},
        missing_flag=_MISSING if np.isnan(data.raw).any() else None,
        analysis_mode="multiple" if len(usable) > 1 else "single",
    )
    return PCMCI(frame, ParCorr()).run_pcmciplus(tau_max=lags, pc_alpha=alpha)["graph"]


pcmci.allow_nan = True  # type: ignore[attr-defined]


def _centred_units(table: Floats, groups: Any) -> list[Floats]:
    """Both methods take the units to share one process, which a level of its own would break."""
    labels = np.zeros(len(table)) if groups is None else np.asarray(groups)
    units = (table[labels == label] for label in np.unique(labels))
    return [unit - np.ma.masked_invalid(unit).mean(axis=0).filled(0) for unit in units]
