"""How many earlier rows matter, and whether only a column's own past does."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from .order import TESTED_ROWS
from .regression import chosen, price_of, probability_of, slopes_on, standardised, tamed
from .timeline import Timeline

_MEMORY_LAGS = 5


class OwnPast(NamedTuple):
    """A variable's effect on itself `lag` rows later, which was taken out before the fit."""

    variable: int
    lag: int
    weight: float
    error: float
    probability: float


def reach(X: Floats, indicators: Floats, line: Timeline, most: int) -> tuple[int, bool]:
    """The longest lag that foretells any column, and whether another column's past is needed."""
    m, now = X.shape[1], line.following(most)[:TESTED_ROWS]
    X = tamed(X[: now[-1] + 1])
    window = np.hstack([X[now - lag] for lag in range(most + 1)])
    Z, gaps = standardised(np.hstack([window, indicators[now]]))[0], np.isnan(window)
    lags, owners = np.divmod(np.arange(Z.shape[1]), m)
    gram, depth, crossed = Z.T @ Z, 1, False
    correlation = gram / len(now)
    for variable in range(m):
        # Where its own past is missing, that of the others would stand in for it.
        lacking, products = Z[gaps[:, variable::m].any(axis=1)], correlation
        if (rows := len(now) - len(lacking)) < 10:
            continue
        if len(lacking):
            products = gram - lacking.T @ lacking
            scales = np.sqrt(products.diagonal().clip(1e-9))
            products /= np.outer(scales, scales)
        given = (lags > most) | (lags == 1) & (owners == variable)
        found = chosen(products, rows, variable, given, lags > 0, price_of(rows, most * m * m))
        depth = max(depth, int(lags[found].max(initial=0)))
        crossed |= bool((owners[found] != variable).any())
    return depth, crossed


def whitened(
    X: Floats, indicators: Floats, now: Indices, depth: int
) -> tuple[Floats, list[OwnPast]] | None:
    """The rows `now`, each column less its own past; None if that would spoil a column.

    With earlier rows as causes, a memory that lies in the noise would need a second edge, at a
    lag, to cancel each true one. This form is then the same model with half the parameters.
    """
    values, own_past, context = X[now], [], indicators[now]
    places = np.arange(depth + 1 + context.shape[1])
    for variable, column in enumerate(X.T):
        window = column[now[:, None] - places[: depth + 1]]
        full = np.hstack([window, context])[~np.isnan(window).any(axis=1)]
        if (rows := len(full)) < 2 * len(places) + 6:
            return None
        Z, price = standardised(full)[0], price_of(rows, depth)
        lags = np.flatnonzero(chosen(Z.T @ Z / rows, rows, 0, places > depth, places > 0, price))
        if not len(lags):
            continue
        edges = np.isin(places, lags) | (places > depth)
        weights, errors = slopes_on(full, edges[None], full == full)[:, 0, lags]
        values[:, variable] -= window[:, lags] @ weights
        is_determined = np.nanstd(values[:, variable]) <= 1e-7 * full[:, 0].std()
        if is_determined or len(np.unique(full[:, 0])) == 2:
            return None
        found = zip(
            lags.tolist(),
            weights,
            errors,
            probability_of(weights, errors, rows, price),
            strict=True,
        )
        own_past += [OwnPast(variable, *edge) for edge in found]
    return values, own_past


def links_are_slow(X: Floats, white: Floats) -> bool:
    """Whether the columns tell more about each other as they are than without their own past.

    That is so where a smooth signal is recorded with noise, which is most of what is new in a row.
    """

    def evidence(columns: Floats) -> tuple[float, float]:
        """The sum of the pairs' z², and how much memory adds to their variance (Bartlett 1935)."""
        Z = standardised(columns[:TESTED_ROWS])[0]
        memories = np.array([(Z[k:] * Z[:-k]).mean(axis=0) for k in range(1, _MEMORY_LAGS + 1)])
        inflations = 1 + 2 * memories.T @ memories
        return float(((Z.T @ Z) ** 2 / inflations)[pairs].sum() / len(Z)), float(inflations.max())

    pairs = np.triu(np.ones((X.shape[1],) * 2, bool), 1)
    (as_they_are, inflation), chance = evidence(X), np.sqrt(2 * pairs.sum())
    # With a longer memory, columns would go together by chance.
    return bool(inflation < 2 and as_they_are > evidence(white)[0] + 2 * chance)
