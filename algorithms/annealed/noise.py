"""The noise densities that Annealed-LiNGAM chooses among, and how well each fits a residual.

A shape is a density exp(-ρ(u)) / Z. Its fit refines the weights, location and scale of the
least-squares fit by Newton steps on u = θ·(regressors, 1, residual). A logistic regression is
the same fit with another ρ and no residual. A free shape is a kernel density of the residual.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Singles
from ..kernels.jit import inlined, inner, lean_kernel
from ..kernels.lanes import (
    BLOCK,
    WIDTH,
    Lanes,
    absolute,
    dot,
    exp2,
    larger,
    load,
    log,
    padded,
    root,
    splat,
    store,
    total,
    with_sign,
)
from ..kernels.regression import extend_factor, solve_lower, solve_upper

_GAUSSIAN, _STUDENT, _HYPERBOLIC, _POWER, _LOGISTIC = range(5)

# kind, width (degrees of freedom, rounding of the peak, or power), tilt
_SHAPES = {
    "Gaussian": (_GAUSSIAN, 0, 0),
    "very heavy-tailed": (_STUDENT, 3, 0),
    "slightly heavy-tailed": (_STUDENT, 7, 0),
    "Laplace-like": (_HYPERBOLIC, 0.2, 0),
    "light-tailed": (_POWER, 4, 0),
    "right-skewed": (_HYPERBOLIC, 2.5, 0.6),
    "left-skewed": (_HYPERBOLIC, 2.5, -0.6),
    "uniform-like": (_POWER, 12, 0),
    "slightly right-skewed": (_HYPERBOLIC, 25, 0.45),
    "slightly left-skewed": (_HYPERBOLIC, 25, -0.45),
    "exponential-like": (_HYPERBOLIC, 0.5, 0.92),
    "mirrored exponential-like": (_HYPERBOLIC, 0.5, -0.92),
    "lognormal-like": (_STUDENT, 3, 0.6),
    "mirrored lognormal-like": (_STUDENT, 3, -0.6),
}
# A shape cannot be the best, and is not tried, where the first of these fits worse than the second.
_HOPELESS_IF = {
    "uniform-like": ("light-tailed", "slightly heavy-tailed"),
    "slightly right-skewed": ("Gaussian", "Laplace-like"),
    "slightly left-skewed": ("Gaussian", "Laplace-like"),
    "exponential-like": ("right-skewed", "left-skewed"),
    "lognormal-like": ("right-skewed", "left-skewed"),
    "mirrored exponential-like": ("left-skewed", "right-skewed"),
    "mirrored lognormal-like": ("left-skewed", "right-skewed"),
}
SHAPE_NAMES = tuple(_SHAPES)
SHAPE_COUNT = len(_SHAPES)
HEAVY_TAILED = SHAPE_NAMES.index("very heavy-tailed")
LOGISTIC = SHAPE_COUNT  # not a shape, but the row of the table that follows them
_DEFINITIONS = np.array([*_SHAPES.values(), (_LOGISTIC, 0, 0)], float)
_JUDGES = np.array(
    [[*map(SHAPE_NAMES.index, _HOPELESS_IF.get(name, ["Gaussian"] * 2))] for name in SHAPE_NAMES]
)
_MEAN, _DEVIATION, _LOG_Z, _LOG_INFORMATION = range(4)  # the columns of `moments`

LOG2_E = float(np.log2(np.e))
LOGISTIC_PRECISION = 1 / 4**2  # of a standardised weight's prior; it keeps separation finite
GAUSSIAN_ENTROPY = float((1 + np.log(2 * np.pi)) / 2)
_MAX_NEWTON_STEPS = 12
_CONVERGED = 0.25  # nats still to gain
_BANDWIDTH = 1.5  # of a free shape's triangular kernel, in deviations, times the rows' fifth root
_REACH, _MOST_BINS = 4, 256  # bins in that width, and in all
_LONELY = 0.02  # rows that each bin has beforehand


class Newton(NamedTuple):
    """Memory for one fit at a time."""

    moments: Floats
    matrix: Singles  # rows: the regressors, ones, the residual; the last three are for scratch
    hessian: Floats
    vectors: Floats  # θ and the step
    bins: Indices

    @classmethod
    def create(cls, n: int, max_regressors: int) -> "Newton":
        size = max_regressors + 2
        matrix = padded(np.broadcast_to(0.0, (size + 3, n)))
        bins = np.empty(_MOST_BINS + 2 * _REACH, np.int64)
        return cls(moments(), matrix, np.empty((size, size)), np.empty((2, size)), bins)


@inlined
def _penalty(kind: int, width: float, tilt: float, u: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """ρ(u), with ρ(0) = 0; its slope; and its curvature, raised where Newton would overshoot."""
    square = u * u
    if kind == _STUDENT:
        side = 1 - with_sign(tilt, u) * np.sign(tilt)
        shrink = width / (square * (side * side) + width)
        weight = shrink * (side * side) * ((width + 1) / width)
        return log(shrink) * (-(width + 1) / 2), weight * u, weight * larger(2 * shrink - 1, 0.1)
    if kind == _HYPERBOLIC:
        length = root(square + width * width)
        inverse = 1 / length
        curvature = inverse * (inverse * inverse * (0.9 * width * width) + 0.1)
        return length - width - u * tilt, u * inverse - tilt, curvature
    if kind == _LOGISTIC:
        half_sum = exp2(absolute(u) * -LOG2_E) * 0.5 + 0.5
        lead = 0.5 / half_sum - 0.5
        return log(half_sum) + (absolute(u) - u) * 0.5, with_sign(lead, u) - 0.5, 0.25 - lead * lead
    if kind == _GAUSSIAN:
        return square * 0.5, u, splat(1.0)
    square = larger(square, 1e-5)  # keeps high powers clear of slow subnormal numbers
    lower = square if width == 4 else square * (square * square) * (square * square)
    return lower * square, lower * u * width, lower * (width * (width - 1))


@lean_kernel
def _tabulate(shape: int, rows: Singles) -> None:
    """Replace u in rows[0] by ρ(u), and put its slope in rows[1]."""
    kind, width, tilt = int(_DEFINITIONS[shape, 0]), _DEFINITIONS[shape, 1], _DEFINITIONS[shape, 2]
    for start in range(0, rows.shape[1], WIDTH):
        rho, slope, _ = _penalty(kind, width, tilt, load(rows, 0, start))
        store(rows, 0, start, rho)
        store(rows, 1, start, slope)


def _penalty_and_slope(shape: int, u: Floats) -> Floats:
    rows = padded(np.broadcast_to(u.ravel(), (2, u.size)))
    _tabulate(shape, rows)
    return rows[:, : u.size].reshape(2, *u.shape).astype(float)


@cache
def moments() -> Floats:
    """Each shape's mean, deviation, log Z and log Fisher information at variance 1."""
    u = np.sinh(np.linspace(-7, 7, 2001))
    table = np.zeros((SHAPE_COUNT + 1, 4))
    for shape in range(SHAPE_COUNT):
        rho, slope = _penalty_and_slope(shape, u)
        mass = np.exp(-rho) * np.gradient(u)
        mean = np.average(u, weights=mass)
        variance = np.average((u - mean) ** 2, weights=mass)
        information = variance * np.average(slope**2, weights=mass)
        table[shape] = mean, np.sqrt(variance), np.log(mass.sum()), np.log(information)
    return table


def log_density(shape: int, residuals: Floats) -> Floats:
    """Of the shape with mean 0 and variance 1; for LOGISTIC, of an outcome with these log odds."""
    if shape == LOGISTIC:
        return -_penalty_and_slope(shape, residuals)[0] - np.log(2)  # type: ignore[no-any-return]
    mean, deviation, log_z, _ = moments()[shape]
    rho = _penalty_and_slope(shape, mean + deviation * residuals)[0]
    return np.log(deviation) - log_z - rho  # type: ignore[no-any-return]


@inner
def _total_penalty(shape: int, matrix: Singles, theta: Floats, first: int, size: int) -> float:
    """Σ ρ(u) over the rows, for the terms of θ from `first` on. ρ' and ρ'' go to scratch."""
    kind, width, tilt = int(_DEFINITIONS[shape, 0]), _DEFINITIONS[shape, 1], _DEFINITIONS[shape, 2]
    last, penalty = len(matrix) - 1, 0.0
    for block in range(0, matrix.shape[1], BLOCK):
        penalties = splat(0.0)
        for start in range(block, min(block + BLOCK, matrix.shape[1]), WIDTH):
            u = splat(0.0)
            for a in range(first, size):
                u += load(matrix, a, start) * theta[a]
            rho, slope, curvature = _penalty(kind, width, tilt, u)
            penalties += rho
            store(matrix, last, start, slope)
            store(matrix, last - 1, start, curvature)
        penalty += total(penalties)
    return penalty


@inner
def weighted_factor(
    matrix: Singles, size: int, ridge: float, corner: float, factor: Floats
) -> None:
    """Cholesky factor of the first rows' products, weighted by the last row but one.

    `ridge` is added to the diagonal, and `corner` to its last entry.
    """
    last = len(matrix) - 1
    for a in range(size):
        for start in range(0, matrix.shape[1], WIDTH):
            store(matrix, last - 2, start, load(matrix, a, start) * load(matrix, last - 1, start))
        for b in range(a + 1):
            factor[a, b] = dot(matrix, b, matrix, last - 2)
        # The factor keeps float32 sums from making it singular.
        factor[a, a] = factor[a, a] * (1 + 1e-5) + ridge + corner * (a == size - 1)
        extend_factor(factor, a)


@inner
def fit_density(shape: int, n: int, size: int, refine: bool, space: Newton) -> float:
    """A shape's log-likelihood above the Gaussian's, or a logistic fit's above a coin's.

    The matrix holds `size` rows: standardised least-squares residuals come last, except for a
    logistic fit, whose rows carry the outcome's sign. θ is left in space.vectors[0].
    """
    moments, matrix, hessian, vectors, _ = space
    theta, step, scale, last = vectors[0], vectors[1], size - 1, len(matrix) - 1
    logistic = shape == LOGISTIC
    ridge = LOGISTIC_PRECISION if logistic else 0.0
    for a in range(size):
        theta[a] = 0.0
    constant = 0.0
    if not logistic:
        theta[scale - 1], theta[scale] = moments[shape, _MEAN], moments[shape, _DEVIATION]
        # A sharper density pins the weights down more, and pays for it in the marginal likelihood.
        constant = n * (GAUSSIAN_ENTROPY - moments[shape, _LOG_Z])
        constant -= scale / 2 * moments[shape, _LOG_INFORMATION]
    best, first = -np.inf, max(size - 2, 0)
    for _ in range(_MAX_NEWTON_STEPS):
        gain = constant - _total_penalty(shape, matrix, theta, first, size)
        if not logistic:
            gain += n * np.log(theta[scale])
        if not refine:
            return float(gain)
        for a in range(size):
            gain -= ridge / 2 * theta[a] ** 2
        if not gain > best:
            for a in range(size):
                theta[a] -= 0.7 * step[a]
                step[a] *= 0.3
            continue
        best, first = gain, 0
        pull = 0.0 if logistic else n / theta[scale]
        for a in range(size):
            step[a] = pull * (a == scale) - dot(matrix, a, matrix, last) - ridge * theta[a]
        weighted_factor(matrix, size, ridge, pull * pull / n, hessian)
        solve_lower(hessian, size, step)
        expected = 0.0
        for a in range(size):
            expected += step[a] ** 2 / 2
        if expected < _CONVERGED:
            return float(best + expected)
        solve_upper(hessian, size, step)
        for a in range(size):
            theta[a] += step[a]
    return float(best)


@inlined
def weigh_shapes(
    n: int, size: int, log_prior: Floats, refine: bool, space: Newton, posterior: Floats
) -> float:
    """Fill in each shape's probability; return the log evidence above the Gaussian fit's."""
    best = posterior[0] = log_prior[0]
    for refining in range(1 + refine):
        for shape in range(1, SHAPE_COUNT):
            if refining:  # which would not bring a shape level that starts far behind
                reach = 3 + (size - 1) * np.expm1(space.moments[shape, _LOG_INFORMATION] / 2) * 2
                if not posterior[shape] > best - reach:
                    continue
            else:
                like, unlike = _JUDGES[shape, 0], _JUDGES[shape, 1]
                if -np.inf < posterior[like] and (
                    posterior[like] - log_prior[like] < posterior[unlike] - log_prior[unlike]
                ):
                    posterior[shape] = -np.inf
                    continue
            posterior[shape] = log_prior[shape]
            if log_prior[shape] > -np.inf:
                posterior[shape] += fit_density(shape, n, size, refining == 1, space)
            best = max(best, posterior[shape])
    evidence = 0.0
    for shape in range(SHAPE_COUNT):
        behind = posterior[shape] - best
        posterior[shape] = np.exp(behind) if behind > -20 else 0.0
        evidence += posterior[shape]
    for shape in range(SHAPE_COUNT):
        posterior[shape] /= evidence
    return float(best + np.log(evidence))


@inner
def fit_free_shape(matrix: Singles, row: int, n: int, bins: Indices) -> float:
    """The log-likelihood of a standardised row above the Gaussian's, by a kernel density.

    Each value is predicted from the others. The kernel is mirrored at the least and the greatest
    value, so that a density may end sharply.
    """
    low = high = matrix[row, 0]
    for i in range(n):
        low, high = min(low, matrix[row, i]), max(high, matrix[row, i])
    span = max(high - low, 1.0)
    count = max(min(int(span * n**0.2 * (_REACH / _BANDWIDTH)), _MOST_BINS), _REACH)
    for k in range(count + 2 * _REACH):
        bins[k] = 0
    stretch = np.float32(count / span)
    for i in range(n):
        bins[_REACH + max(min(int((matrix[row, i] - low) * stretch), count - 1), 0)] += 1
    for k in range(_REACH):
        bins[_REACH - 1 - k] = bins[_REACH + k]
        bins[_REACH + count + k] = bins[_REACH + count - 1 - k]
    score = n * (GAUSSIAN_ENTROPY + np.log(stretch / (n - 1 + _LONELY * count)))
    for k in range(_REACH, _REACH + count):
        if bins[k]:
            near = -_REACH
            for step in range(1 - _REACH, _REACH):
                near += (_REACH - abs(step)) * bins[k + step]
            score += bins[k] * np.log(near / _REACH**2 + _LONELY)
    return float(score)
