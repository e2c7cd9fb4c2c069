"""A series with more hidden causes than can be listed, in which everything foretells everything.

All earlier values together stand in for those causes. That gives every pair a small weight, and an
edge is a weight that stands out from this background (Efron's two groups, 2004).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import expit, logit
from scipy.stats import expon, halfnorm

from ...arrays import Floats
from ...kernels.regression import TINY
from ...scaling import standardise
from ..model import Model

_EM_STEPS = 30


class Background(NamedTuple):
    """Each has a row for each variable that can have causes."""

    support: Floats  # by column: the probability that its weight stands out
    foretold: Floats  # by row: what the weights that do not stand out add up to
    innovations: Floats  # by row: what no earlier value foretells, in units of its own part
    loadings: Floats  # of their first principal component

    @property
    def dominates(self) -> bool:
        """Whether that outweighs the variables' own parts, as any error in a model of it will."""
        return bool(np.mean(self.loadings**2) > 1)


def separate(model: Model) -> Background:
    values, lags, explained = model.table.values, model.table.lags, model.may_have_parents
    # The earliest come first, so that the start of the factor is that of a regression on them.
    given = np.flatnonzero(~explained)
    given = given[np.argsort(np.where(lags[given], -lags[given], -np.inf), kind="stable")]
    gram, n = model.correlation, model.table.n
    factor = np.linalg.cholesky(gram[np.ix_(given, given)] + TINY * np.eye(len(given)))
    inverse = solve_triangular(factor, np.eye(len(given)), lower=True)
    parts = gram[np.ix_(explained, given)] @ inverse.T

    def z_given_first(count: int) -> Floats:
        some, left = inverse[:count, :count], 1 - np.square(parts[:, :count]).sum(axis=1)
        variances = np.outer(left.clip(TINY), np.square(some).sum(axis=0)) / n
        return abs(parts[:, :count] @ some) / np.sqrt(variances)  # type: ignore[no-any-return]

    # A weight that only undoes a path through later rows leaves no effect, and is no edge.
    z, earlier = z_given_first(len(given)), lags[given] > 0
    for lag in np.unique(lags[given[earlier]]):
        block = np.flatnonzero(lags[given] == lag)
        z[:, block] = np.minimum(z[:, block], z_given_first(block[-1] + 1)[:, block])
    support, weights = np.ones((len(z), model.p)), parts @ inverse
    support[:, given[earlier]] = _standing_out(z[:, earlier])

    innovations = values[explained] - weights @ values[given]
    standardise(innovations)
    sizes, axes = np.linalg.eigh(innovations @ innovations.T / n)
    precision, own = axes / sizes.clip(TINY) @ axes.T, sizes[:-1].mean() + TINY
    partial = abs(precision) / np.sqrt(np.outer(*[precision.diagonal()] * 2))
    within, pairs = np.zeros_like(partial), ~np.eye(len(partial), dtype=bool)
    within[pairs] = _standing_out(partial[pairs] * n**0.5)
    support[:, explained] = within
    foretold = weights * (support[:, given] < 0.5) @ values[given]
    loadings = axes[:, -1:] * np.sqrt(sizes[-1] / own - 1)
    return Background(support, foretold, innovations / np.sqrt(own), loadings)


def _standing_out(z: Floats) -> Floats:
    """The probability that each is from a wide group, and not from the heavy-tailed many."""
    many = expon(scale=np.median(z) / np.log(2) + TINY)
    share, width = 0.5 / z.size, (start := 10 * many.mean())
    against = many.logpdf(z)
    for _ in range(_EM_STEPS):
        found = expit(logit(share) + halfnorm.logpdf(z, scale=width) - against)
        share = (found.sum() + 0.5) / (z.size + 1)
        width = np.sqrt((np.vdot(found, z * z) + start**2) / (found.sum() + 1))
    return found  # type: ignore[no-any-return]
