"""The shape of a curved edge, as straight pieces between quantiles of its cause."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..methods.estimates import Matrix
from .draws import Flags

_MOST_ROWS = 20_000
_KNOTS = (0, 0.08, 0.25, 0.42, 0.58, 0.75, 0.92, 1)
_ROWS_A_PIECE = 8
_CLEAR = 3  # standard errors
_SLIGHT = 0.1  # of the curve's whole height; straight pieces overshoot a bend by about so much


class Curve(NamedTuple):
    knots: Matrix
    heights: Matrix
    moves: tuple[str, ...] = ()  # "rises" and "falls", in their order

    def at(self, x: Matrix) -> Matrix:
        return np.interp(x, self.knots, self.heights)

    @property
    def shape(self) -> str:
        return ", then ".join(self.moves) or "no steady direction"


def fit_curves(y: Matrix, X: Matrix, bent: Flags) -> list[Curve]:
    """One for each column of X, fitted together. Those that are not `bent` are straight."""
    ranges = np.transpose([np.nanmin(X, axis=0), np.nanmax(X, axis=0)])
    rows = np.flatnonzero(~np.isnan(y + X.sum(axis=1)))
    rows = np.random.default_rng(0).permutation(rows)[:_MOST_ROWS]
    y, X, knots = y[rows], X[rows], []
    shares = _KNOTS[1:-1] if len(rows) > _ROWS_A_PIECE * len(_KNOTS) * bent.sum() else [0.5]
    for x, ends, bends in zip(X.T, ranges, bent, strict=True):
        inner = np.quantile(x, shares, method="nearest") if bends and len(x) else ends
        knots.append(np.unique([*ends, *inner]))
    # Each ramp goes from 0 to 1 over one piece, so its coefficient is that piece's rise.
    ramps = [
        ((x[:, None] - k[:-1]) / np.diff(k)).clip(0, 1) for x, k in zip(X.T, knots, strict=True)
    ]
    design = np.column_stack([*ramps, np.ones(len(y))])
    solver = np.linalg.pinv(design)
    rises = solver @ y
    scatter = solver * (y - design @ rises)  # allows for uneven noise
    curves, first = [], 0
    for own in knots:
        pieces = slice(first, first := first + len(own) - 1)
        heights = np.append(0, rises[pieces].cumsum())
        curves.append(Curve(own, heights, _moves(heights, scatter[pieces])))
    return curves


def _moves(heights: Matrix, scatter: Matrix) -> tuple[str, ...]:
    """The stretches in one direction that are neither noise nor slight."""
    rises, moves = np.diff(heights), []
    for _, group in groupby(range(len(rises)), lambda piece: rises[piece] > 0):
        stretch = list(group)
        errors = np.linalg.norm(scatter[stretch], axis=1)
        rise, error = rises[stretch].sum(), np.linalg.norm(scatter[stretch].sum(axis=0))
        is_clear = abs(rise) > _CLEAR * error or (abs(rises[stretch]) > _CLEAR * errors).any()
        if is_clear and abs(rise) > _SLIGHT * np.ptp(heights):
            moves.append("rises" if rise > 0 else "falls")
    return tuple(move for move, _ in groupby(moves))
