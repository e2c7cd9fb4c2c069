"""Steps that clean a table before a method sees it. Each keeps the table's shape."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

from .arrays import Floats
from .data import DataError, checked


def _standardise(X: Floats) -> Floats:
    return np.asarray((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0))


def _normal_scores(X: Floats) -> Floats:
    ranks = rankdata(X, axis=0, nan_policy="omit")
    return np.asarray(ndtri(ranks / (np.count_nonzero(~np.isnan(X), axis=0) + 1)))


def _fences(X: Floats) -> tuple[Floats, Floats]:
    """Tukey's outer fences. A column that is mostly one value has none."""
    low, high = np.nanquantile(X, [0.25, 0.75], axis=0, method="nearest")
    reach = np.where(high > low, 3 * (high - low), np.inf)
    return low - reach, high + reach


def _winsorise(X: Floats) -> Floats:
    return np.clip(X, *_fences(X))


def _blank_outliers(X: Floats) -> Floats:
    return np.where(_winsorise(X) == X, X, np.nan)


def _impute(X: Floats) -> Floats:
    if not np.isnan(X).any():
        return X
    # Its priors suit a spread of one. Its rounds need not settle to beat the mean by far.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        filled = IterativeImputer(skip_complete=True).fit_transform(_standardise(X))
    return np.where(np.isnan(X), filled * np.nanstd(X, axis=0) + np.nanmean(X, axis=0), X)


class _Step(NamedTuple):
    apply: Callable[[Floats], Floats]
    keeps_units: bool


_STEPS = {
    "standardise": _Step(_standardise, False),
    "normal_scores": _Step(_normal_scores, False),
    "winsorise": _Step(_winsorise, True),
    "blank_outliers": _Step(_blank_outliers, True),
    "impute": _Step(_impute, True),
}


class Cleaner:
    """Cleans a table, as a method's parameter `clean` does.

    Parameters
    ----------
    steps : str or list of str
        Any of "standardise", "normal_scores", "winsorise", "blank_outliers" and "impute", in the
        order in which they are taken.

    Attributes
    ----------
    keeps_units : bool
        Whether weights that are fitted to the cleaned table are in the data's units.

    Examples
    --------
    >>> from bench.algorithms import Cleaner
    >>> Cleaner("winsorise").fit_transform([[1], [2], [3], [4], [500]]).ravel().tolist()
    [1.0, 2.0, 3.0, 4.0, 10.0]
    """

    def __init__(self, steps: str | Sequence[str]) -> None:
        self.steps: list[Any] = list(steps) if isinstance(steps, list | tuple) else [steps]
        for step in self.steps:
            if not (isinstance(step, str) and step in _STEPS):
                raise DataError(f"clean must name steps among {', '.join(_STEPS)}, not {step!r}.")
        self.keeps_units = all(_STEPS[step].keeps_units for step in self.steps)

    def fit_transform(self, X: Any, y: None = None, *, allow_nan: bool = True) -> Any:
        """An array, or a DataFrame like X. Without `allow_nan`, gaps get their column's mean."""
        table = checked(X, allow_nan=True).raw
        for step in self.steps:
            table = _STEPS[step].apply(table)
        if not allow_nan:
            table = np.where(np.isnan(table), np.nanmean(table, axis=0), table)
        return type(X)(table, X.index, X.columns) if hasattr(X, "columns") else table
