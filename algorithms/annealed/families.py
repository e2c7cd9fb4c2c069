"""The score of a family, which is a variable with its parents: its log marginal likelihood.

A family is linear, curved in some parents or in their products, or binary, and its noise may spread
with its parents. The score is that of the best kind, less the kind's price.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Mask, Singles
from ..kernels.jit import inlined, inner, lean_kernel
from ..kernels.lanes import WIDTH, absolute, dot, exp2, load, store, with_sign
from ..kernels.regression import TINY, append_variable, coefficients
from .noise import (
    LOG2_E,
    LOGISTIC,
    SHAPE_COUNT,
    Newton,
    fit_density,
    fit_free_shape,
    weigh_shapes,
    weighted_factor,
)
from .order_search import among

SPREAD_TERMS = 2  # they follow the curve terms in a variable's block of rows
MAX_SPREADS = 4  # terms in one family's log scale
_MAX_RATE = 1.5  # of a log scale per unit of a term; tied values would take it to infinity
_PLAINLY_CURVED = 15.0  # nats of Gaussian score, beyond which the straight fit is not tried
_SPREAD_SCREEN = 1.2  # times its price: the z² from which a spread is fitted


class Regressors(NamedTuple):
    """The standardised regressors: variables, each flexible variable's terms, products, ones."""

    n: int
    rows: Singles
    gram: Floats  # the rows' correlations
    blocks: Indices  # each variable's first term, or -1
    curve_terms: int
    products: Indices  # for each: two variables, and the row of their product
    discrete: Mask  # the variables whose values repeat, so that their noises have no density
    binary: Mask
    untied: Mask  # those whose values hardly repeat, so that their noises may have any shape


class Prices(NamedTuple):
    """The prior on a family's kind, in nats. An infinite price rules a kind out."""

    log_shapes: Floats
    refine: bool  # whether each shape refits the least-squares weights
    curve: float  # for each curved parent
    term: float  # for each of its terms
    spread: float
    free_shape: float


class FamilyFits(NamedTuple):
    """Fitted families, one a row.

    The mean, or the log odds, is Σ weights · rows[terms], and the noise's deviation is
    scales · exp(Σ rates · rows[spreads]). Unused places have weight or rate 0.
    """

    scores: Floats
    terms: Indices
    weights: Floats
    scales: Floats
    spreads: Indices
    rates: Floats
    shapes: Floats  # each noise shape's posterior probability

    @classmethod
    def create(cls, count: int, max_regressors: int) -> "FamilyFits":
        terms, spreads = (count, max_regressors + 1), (count, MAX_SPREADS)
        return cls(
            np.zeros(count), np.zeros(terms, np.int64), np.zeros(terms), np.ones(count),
            np.zeros(spreads, np.int64), np.zeros(spreads), np.zeros((count, SHAPE_COUNT)),
        )  # fmt: skip


class Workspace(NamedTuple):
    """Memory for one family at a time."""

    terms: Indices  # the regressors, then the child; which parents are curved; the spreads
    values: Floats  # their weights; a correction to those; the spreads' rates; the shapes
    factor: Floats
    newton: Newton

    @classmethod
    def create(cls, n: int, max_regressors: int) -> "Workspace":
        size = max(max_regressors + 2, SHAPE_COUNT)
        return cls(
            np.zeros((3, size), np.int64), np.zeros((4, size)), np.empty((size, size)),
            Newton.create(n, max_regressors),
        )  # fmt: skip


@inner
def gaussian_fit(
    design: Regressors,
    family: Indices,
    k: int,
    curve: float,
    term: float,
    terms: Indices,
    factor: Floats,
) -> tuple[int, float, float]:
    """Least squares on k parents, with the curve terms and products that earn their price.

    family[k] is the child. Returns the number of regressors, which are left in terms[0] with
    their factor, the residual variance and the Gaussian score.
    """
    chosen, curved, child = terms[0], terms[1], family[k]
    n, width = design.n, design.curve_terms
    for a in range(k):
        chosen[a], curved[a] = family[a], 0
    size, factored, price = k, 0, 0.0
    while True:
        variance = _factor_from(design.gram, chosen, factored, size, child, factor)
        if curve == np.inf or size + width + 2 > min(len(factor), n // 2):
            break
        best, best_count, best_gain = -1, 0, 0.0
        for a in range(k):
            if curved[a] or design.blocks[family[a]] < 0:
                continue
            for d in range(width):
                chosen[size + d] = design.blocks[family[a]] + d
            _factor_from(design.gram, chosen, size, size + width, child, factor)
            left = variance
            for d in range(width):
                left = max(left - factor[size + width, size + d] ** 2, TINY)
                gain = (n - 1 - size - d) / 2 * np.log(variance / left) - curve - (d + 1) * term
                if gain > best_gain:
                    best, best_count, best_gain = a, d + 1, gain
        factored = size
        for a in range(len(design.products)):
            first, second, row = design.products[a, 0], design.products[a, 1], design.products[a, 2]
            if (
                among(family, k, first)
                and among(family, k, second)
                and not among(chosen, size, row)
            ):
                chosen[size] = row
                left = _factor_from(design.gram, chosen, size, size + 1, child, factor)
                gain = (n - 1 - size) / 2 * np.log(variance / left) - curve - term
                if gain > best_gain:
                    best, best_count, best_gain = k + a, 1, gain
        if best < 0:
            curve = np.inf
            continue
        if best < k:
            curved[best], first = 1, design.blocks[family[best]]
        else:
            first = design.products[best - k, 2]
        for d in range(best_count):
            chosen[size + d] = first + d
        # A chance fit gains more as the regressors use up the rows.
        price += (curve + best_count * term) * (n - 1) / (n - size - best_count)
        size += best_count
    return size, variance, -(n - 1) / 2 * np.log(variance) - price


@inner
def _factor_from(
    gram: Floats, chosen: Indices, first: int, size: int, child: int, factor: Floats
) -> float:
    chosen[size], variance = child, 1.0
    for a in range(first, size + 1):
        variance = append_variable(gram, chosen, a, factor)
    return variance


@inner
def _subtract(matrix: Singles, size: int, weights: Floats, stretch: float) -> None:
    """Turn the row after the first `size` into its residual on them, times `stretch`."""
    for start in range(0, matrix.shape[1], WIDTH):
        residual = load(matrix, size, start)
        for a in range(size):
            residual -= load(matrix, a, start) * weights[a]
        store(matrix, size, start, residual * stretch)


@inner
def _multiply(left: Singles, i: int, right: Singles, j: int, result: Singles, row: int) -> None:
    for start in range(0, left.shape[1], WIDTH):
        store(result, row, start, load(left, i, start) * load(right, j, start))


@inner
def _fit_spread(
    design: Regressors, family: Indices, k: int, size: int, price: float, space: Workspace
) -> int:
    """Let the log of the residual's size follow terms of the parents; return how many do.

    The rates minimise Σ |residual| / scale, as for Laplace noise. 1 / scale is left in the
    matrix's last row.
    """
    rows, matrix, n = design.rows, space.newton.matrix, design.n
    spreads, rates, ones = space.terms[2], space.values[2], len(rows) - 1
    weight, sizes, product, count = len(matrix) - 1, len(matrix) - 2, len(matrix) - 3, 0
    for start in range(0, rows.shape[1], WIDTH):
        store(matrix, weight, start, load(rows, ones, start))
        store(matrix, sizes, start, absolute(load(matrix, size + 1, start)))
    for _ in range(MAX_SPREADS):
        mean = dot(matrix, sizes, rows, ones) / n
        squares = dot(matrix, sizes, matrix, sizes) - n * mean * mean
        best, most = -1, _SPREAD_SCREEN * price * squares
        for a in range(k):
            for d in range(SPREAD_TERMS * (design.blocks[family[a]] >= 0)):
                term = design.blocks[family[a]] + design.curve_terms + d
                evidence = dot(matrix, sizes, rows, term) ** 2
                if evidence > most:
                    best, most = term, evidence
        if best < 0:
            break
        rate = 0.0
        for _ in range(2):
            _multiply(matrix, sizes, rows, best, matrix, product)
            step = dot(matrix, product, rows, ones) / (dot(matrix, product, rows, best) + TINY)
            step = max(-_MAX_RATE, min(_MAX_RATE, rate + step)) - rate
            rate += step
            for start in range(0, rows.shape[1], WIDTH):
                shrink = exp2(load(rows, best, start) * (-step * LOG2_E))
                store(matrix, sizes, start, load(matrix, sizes, start) * shrink)
                store(matrix, weight, start, load(matrix, weight, start) * shrink)
        spreads[count], rates[count] = best, rate
        count += 1
    return count


@inlined
def _reweigh(n: int, size: int, deviation: float, space: Workspace) -> float:
    """Refit the weights with each row divided by its scale; return the variance that is left.

    The scales' logarithms sum to 0, so they add nothing to the likelihood.
    """
    matrix, factor, change = space.newton.matrix, space.newton.hessian, space.values[1]
    weight = len(matrix) - 1
    _multiply(matrix, weight, matrix, weight, matrix, weight - 1)
    weighted_factor(matrix, size + 2, 0.0, 0.0, factor)
    coefficients(factor, size + 1, change)
    variance = factor[size + 1, size + 1] ** 2 / n
    _subtract(matrix, size + 1, change, 1 / np.sqrt(variance))
    for a in range(size + 2):
        if a != size:  # the ones stay, because a skewed shape's offset grows with the scale
            _multiply(matrix, a, matrix, weight, matrix, a)
        space.values[0, a] += change[a] * deviation
    return float(variance)


@inlined
def _fit_binary(n: int, size: int, space: Workspace) -> float:
    """A logistic regression's log-likelihood. The child's row is positive for one outcome."""
    matrix = space.newton.matrix
    for a in range(size + 1):
        for start in range(0, matrix.shape[1], WIDTH):
            sign = with_sign(1.0, load(matrix, size + 1, start))
            store(matrix, a, start, load(matrix, a, start) * sign)
    score = fit_density(LOGISTIC, n, size + 1, True, space.newton)
    for a in range(size + 1):
        space.values[0, a] = space.newton.vectors[0, a]
    return score


@inlined
def _fit_linear(size: int, deviation: float, space: Workspace) -> None:
    """Keep the least-squares weights, and turn the child's row into its standardised residual."""
    weights = space.values[0]
    coefficients(space.factor, size, weights)
    weights[size] = 0.0
    _subtract(space.newton.matrix, size + 1, weights, 1 / deviation)


@inlined
def _describe(space: Workspace, size: int, spreads: int, fits: FamilyFits, f: int) -> None:
    ones = space.terms[0, size]
    for a in range(fits.terms.shape[1]):
        fits.terms[f, a] = space.terms[0, a] if a <= size else ones
        fits.weights[f, a] = space.values[0, a] if a <= size else 0.0
    for a in range(MAX_SPREADS):
        fits.spreads[f, a] = space.terms[2, a] if a < spreads else ones
        fits.rates[f, a] = space.values[2, a] if a < spreads else 0.0
    for a in range(SHAPE_COUNT):
        fits.shapes[f, a] = space.values[3, a]


@inner
def score_family(
    design: Regressors,
    prices: Prices,
    space: Workspace,
    family: Indices,
    k: int,
    fits: FamilyFits,
    f: int,
) -> float:
    """Fit the child family[k] to the k parents before it, and describe it in fits[f], if any."""
    n, rows, terms, ones = design.n, design.rows, space.terms[0], len(design.rows) - 1
    binary, discrete = design.binary[family[k]], design.discrete[family[k]]
    best, curve, curved_score = -np.inf, prices.curve, -np.inf
    while True:  # with the curves that least squares wants, then without
        size, variance, gaussian = gaussian_fit(
            design, family, k, curve, prices.term, space.terms, space.factor
        )
        if gaussian < curved_score - _PLAINLY_CURVED and not binary:
            return best
        terms[size], terms[size + 1], deviation, spreads = ones, family[k], np.sqrt(variance), 0
        for a in range(size + 2):
            _multiply(rows, terms[a], rows, ones, space.newton.matrix, a)
        for spreading in range(1 if discrete or prices.spread == np.inf else 2):
            score = gaussian
            if binary:
                score += (n - 1) * np.log(deviation) + _fit_binary(n, size, space)
            elif spreading:
                spreads = _fit_spread(design, family, k, size, prices.spread, space)
                if not spreads:
                    break
                left = _reweigh(n, size, deviation, space)
                score -= (n - 1) / 2 * np.log(left) + spreads * prices.spread
                deviation *= np.sqrt(left)
            else:
                _fit_linear(size, deviation, space)
            if not discrete:
                shaped = weigh_shapes(
                    n, size + 2, prices.log_shapes, prices.refine, space.newton, space.values[3]
                )
                if design.untied[family[k]] and prices.free_shape < np.inf:
                    free = fit_free_shape(space.newton.matrix, size + 1, n, space.newton.bins)
                    shaped = max(shaped, free - prices.free_shape)
                score += shaped
            if score > best:
                best = score
                if f >= 0:
                    fits.scores[f], fits.scales[f] = score, deviation
                    _describe(space, size, spreads, fits, f)
        if size == k:
            return best
        curve, curved_score = np.inf, gaussian


@lean_kernel
def _score_each(
    design: Regressors,
    prices: Prices,
    space: Workspace,
    families: Indices,
    sizes: Indices,
    fits: FamilyFits,
) -> None:
    for f in range(len(sizes)):
        score_family(design, prices, space, families[f], sizes[f], fits, f)


def most_regressors(design: Regressors, parents: int) -> int:
    """Room for this many parents and their curves, beside the trial of one more curve."""
    return parents + min(parents + 1, 12) * design.curve_terms


def fit_families(
    design: Regressors, prices: Prices, families: Indices, sizes: Indices
) -> FamilyFits:
    """Fit each families[f, : sizes[f] + 1]: some parents, then their child."""
    most = most_regressors(design, int(sizes.max()))
    fits = FamilyFits.create(len(sizes), most)
    _score_each(design, prices, Workspace.create(design.n, most), families, sizes, fits)
    return fits
