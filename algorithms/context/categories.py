"""How a category enters: as a cause, with indicators, or as an outcome.

A cause shifts a column, which keeps its shape at every level. An outcome is drawn from the column
by a logistic model. Conditioning on one would reverse its edges and link its causes falsely.
"""

from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats, Indices
from ..data import numbers_in
from ..knowledge import Knowledge
from .order import TESTED_ROWS
from .regression import standardised, tamed

_MOST_COMPARED = 6  # columns; those that differ most between the levels
_CLEAR = 2.5  # standard errors, by which one model must beat the other
_CLEAR_IF_LINKING = -1.0  # a cause links unrelated columns only where two effects cancel
_MOST_TIED = 0.2  # of the rows; a column with a commoner value has no shape to compare
_SKEWED = 0.5
_DIFFERENT = 3.0  # standard errors between two levels' means
_OUTCOME = (
    "{!r} seems to be an outcome, so it is a variable, numbered from 0 in the order {}. No edge at "
    "it is sure. If nothing here causes it, call it exogenous in your knowledge."
)


class Role(NamedTuple):
    kind: Literal["cause", "outcome", "unclear"]
    causes: Indices  # the columns that seem to cause it


class Roles(NamedTuple):
    X: Any  # with numbers for each outcome
    by_column: dict[int, Role]
    notes: list[str]


def roles_in(X: Any, knowledge: Knowledge | None, units: Any) -> Roles:
    """Knowledge overrides the data, and a trait of the units is a cause."""
    at = [k for k, kind in enumerate(getattr(X, "dtypes", ())) if str(kind) == "category"]
    if not at or len(at) == X.shape[1]:
        return Roles(X, {}, [])
    known = (knowledge or Knowledge()).constraints(list(X.columns))
    roles, has_units = Roles(X.copy(deep=False), {}, []), np.shape(units) == (len(X),)
    rows = np.sort(np.random.default_rng(0).permutation(len(X))[:TESTED_ROWS])
    numbers = X.select_dtypes(exclude="category")
    Z = standardised(tamed(numbers_in(numbers)[0][rows]))[0]
    for k in at:
        column, stated = X.iloc[:, k], known.required[k].any() or not known.allowed[:, k].any()
        seen, codes = np.unique_inverse(column.cat.codes.to_numpy()[rows])
        is_trait = has_units and column.groupby(np.asarray(units)).nunique().max() < 2
        if not known.allowed[k].any() or np.sum(seen >= 0) < 2 or (is_trait and not stated):
            continue
        top = np.argsort((Z - _means(Z, codes)).var(axis=0) + ~Z.any(axis=0))[:_MOST_COMPARED]
        kind, causes = Role("outcome", top[:0]) if stated else _role(Z[:, top], codes)
        roles.by_column[k] = Role(kind, np.delete(np.arange(X.shape[1]), at)[top[causes]])
        if kind == "outcome":
            order = _in_order(numbers.iloc[:, top], column)
            ranks = column.cat.set_categories(order).cat.codes
            roles.X.isetitem(k, ranks.where(ranks >= 0).astype(float))
            roles.notes.append(_OUTCOME.format(column.name, ", ".join(map(repr, order))))
    return roles


def beside_baseline(codes: Indices, values: Floats) -> Indices:
    """The levels that get an indicator, commonest first. The labels decide nothing.

    The baseline is the commonest level, unless another common one differs from the rest in far
    fewer columns, as a trial's control does. Each such difference costs an edge.
    """
    levels, first, _, counts = np.unique_all(codes)
    ranks, baseline = np.lexsort((first, -counts)), 0
    levels, counts = levels[ranks], counts[ranks]
    if len(levels) > 2 and (common := np.count_nonzero(2 * counts > counts[0])) > 1:
        Z = standardised(values)[0]
        means = np.array([Z[codes == level].mean(axis=0) for level in levels])
        chance = _DIFFERENT * np.sqrt(1 / counts + 1 / counts[0])[:, None]
        edges = np.array([np.sum(abs(means - mean) > chance) for mean in means[:common]])
        if edges[0] - edges.min() >= len(levels) - 2:  # what one column would save
            baseline = int(edges.argmin())
    return np.delete(levels, baseline)


def _role(Z: Floats, codes: Indices) -> Role:
    n, price = len(Z), codes.max() * np.log(len(Z))
    linked = np.flatnonzero(n * _means(Z, codes).var(axis=0) > price)
    Z, leads = Z[:, linked], np.zeros((len(linked), 2))
    shaped = [k for k, x in enumerate(Z.T) if np.unique_counts(x).counts.max() < _MOST_TIED * n]
    if not shaped:
        return Role("unclear", linked[:0])
    leads[shaped] = [_leads(x, codes) for x in Z.T[shaped]]
    strict, lenient = leads.sum(axis=0) / np.sqrt(len(shaped))
    whole, inside = (
        np.cov(part.T, bias=True) + 1e-9 * np.eye(Z.shape[1]) for part in (Z, Z - _means(Z, codes))
    )
    direct = n * np.log(np.linalg.inv(inside).diagonal() / np.linalg.inv(whole).diagonal()) > price
    apart, together = (_links(part[np.ix_(direct, direct)], n) for part in (whole, inside))
    if together.max(initial=0) > 2 and apart[together > 1].max() < 1:  # it links its causes
        causes = linked[direct][(together + together.T > 1).any(axis=0)]
        return Role("outcome" if strict > _CLEAR_IF_LINKING else "unclear", causes)
    # One number can stand for the levels only if they lie along one line.
    off_line = n * np.log(eigh(whole, inside, eigvals_only=True)[:-1]).sum()
    if lenient > _CLEAR and off_line <= (len(whole) - 1) * (price - np.log(n)) + 1e-6:
        return Role("outcome", linked[leads[:, 0] > 0])
    return Role("cause" if strict < -_CLEAR else "unclear", linked[leads[:, 0] > _CLEAR])


def _leads(x: Floats, codes: Indices) -> tuple[float, float]:
    """By how many standard errors the outcome's model fits better (Vuong 1989).

    The second figure lets a cause scale a skewed column too, as it does an income.
    """
    from sklearn.linear_model import LogisticRegression  # slow to import, and seldom needed

    n, counts, left = len(x), np.bincount(codes), x - _means(x, codes)
    if left.var() < 1e-9:  # a property of the levels
        return 0, 0
    model = LogisticRegression(C=100, max_iter=1000).fit(x[:, None], codes)
    as_outcome = _log_density(x) + np.log(model.predict_proba(x[:, None])[np.arange(n), codes])
    spreads = np.sqrt((np.bincount(codes, left**2) + 5 * left.var()) / (counts + 5))[codes]

    def lead(scale: Any) -> float:
        gains = as_outcome - _log_density(left / scale) - np.log(counts[codes] / n / scale)
        # Summed in blocks, since neighbouring rows may be alike.
        blocks = np.bincount(np.arange(n) // round(n ** (1 / 3)), gains - _means(gains, codes))
        return float(gains.sum() / np.sqrt(blocks @ blocks + 4))

    is_skewed = abs(np.mean(left**3)) > _SKEWED * left.std() ** 3
    return (strict := lead(1)), lead(spreads) if is_skewed else strict


def _log_density(x: Floats) -> Floats:
    """At each value, by a Gaussian kernel on bins a quarter as wide."""
    width = 0.8 * x.std() * len(x) ** -0.2
    bins = np.round(4 * (x - x.min()) / width).astype(int)
    smooth: Floats = gaussian_filter1d(1.0 * np.bincount(bins), 4, mode="constant")
    return np.log(smooth[bins] / width)  # type: ignore[no-any-return]


def _links(covariance: Floats, rows: int) -> Floats:
    """Each pair's squared correlation, in units of the least that is worth its price."""
    squares = np.square(covariance) / np.outer(covariance.diagonal(), covariance.diagonal())
    return np.triu(rows * squares / np.log(rows), 1)  # type: ignore[no-any-return]


def _means(Z: Floats, codes: Indices) -> Floats:
    """For each row, the means of its level."""
    sums = np.zeros((codes.max() + 1, *Z.shape[1:]))
    np.add.at(sums, codes, Z)
    return (sums.T / np.bincount(codes)).T[codes]


def _in_order(numbers: Any, column: Any) -> list[Any]:
    """The levels along Fisher's discriminant, rising with the first of the `numbers`."""
    codes, levels = column.dropna().factorize()
    Z = standardised(tamed(numbers_in(numbers[column.notna().to_numpy()])[0]))[0]
    means = _means(Z, codes)
    scores = means @ eigh(means.T @ means, Z.T @ Z + 1e-6 * np.eye(Z.shape[1]))[1][:, -1]
    scores = np.bincount(codes, scores * np.sign(scores @ Z[:, 0])) / np.bincount(codes)
    return list(levels[np.argsort(scores, kind="stable")])
