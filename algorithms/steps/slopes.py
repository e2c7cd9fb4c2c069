"""A graph's least-squares weights and their standard errors."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..kernels.regression import TINY

_NUMBERS_AT_ONCE = 2_000_000


class Slopes(NamedTuple):
    weights: Floats  # by edge
    errors: Floats
    noise_scales: Floats  # by variable, with the part of any hidden cause


def fit_slopes(rows: Floats, kept: Mask, children: Indices, parents: Indices) -> Slopes:
    """`rows` are standardised variables; those past the rows of `kept` are hidden causes.

    Where a relation is curved, its least-squares weight is an average of its slopes. The errors
    allow for uneven noise (White 1980), and count only the rows in which every cell was kept.
    """
    observed, n = kept.shape
    sizes, by_child = np.bincount(children, minlength=observed), np.argsort(children, kind="stable")
    firsts = np.cumsum(sizes) - sizes
    weights, errors = np.zeros((2, len(children)))
    scales = np.full(observed, np.sqrt(n / (n - 1)))
    for k in np.unique(sizes[sizes > 0]).tolist():
        alike = np.flatnonzero(sizes == k)
        batches = min(len(alike) * k * n // _NUMBERS_AT_ONCE + 1, len(alike))
        for some in np.array_split(alike, batches):
            places = by_child[firsts[some, None] + np.arange(k)]
            causes, hidden = rows[parents[places]], parents[places] >= observed
            inverse = np.linalg.inv(causes @ causes.mT + n * TINY * np.eye(k))
            fitted = (inverse @ (causes @ rows[some, :, None])).mT
            squares = (rows[some, None] - fitted @ causes) ** 2
            freedom = max(n - 1 - k, 1)
            variances = squares.sum(axis=2) / freedom
            even = variances * inverse.diagonal(axis1=1, axis2=2)
            uneven = ((inverse @ causes) ** 2 * squares).sum(axis=2) * n / freedom
            whole = kept[np.where(hidden, some[:, None], parents[places])].all(axis=1) & kept[some]
            share = whole.mean(axis=1).clip(1 / n)
            errors[places] = np.sqrt(np.maximum(even, uneven) / share[:, None])
            # An edge stays an edge even where its weight happens to be exactly zero.
            weights[places] = np.where(fitted[:, 0] == 0, TINY, fitted[:, 0])
            scales[some] = np.sqrt(variances[:, 0] + (fitted[:, 0] ** 2 * hidden).sum(axis=1))
    return Slopes(weights, errors, scales)
