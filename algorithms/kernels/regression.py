"""Least squares on a correlation matrix: through small Cholesky factors, and stepwise."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Mask
from .jit import inlined, inner, lean_kernel

TINY = 1e-14  # unexplained variance is floored here, where rounding takes over


@inlined
def extend_factor(factor: Floats, k: int) -> float:
    """Turn row k of a symmetric matrix into row k of its Cholesky factor; return its pivot²."""
    for a in range(k):
        value = factor[k, a]
        for b in range(a):
            value -= factor[k, b] * factor[a, b]
        factor[k, a] = value / factor[a, a]
    pivot = factor[k, k]
    for a in range(k):
        pivot -= factor[k, a] ** 2
    pivot = max(pivot, TINY)
    factor[k, k] = np.sqrt(pivot)
    return float(pivot)


@inlined
def append_variable(correlation: Floats, members: Indices, k: int, factor: Floats) -> float:
    """Add members[k] to the factor of members[:k]; return its variance given them."""
    for a in range(k + 1):
        factor[k, a] = correlation[members[k], members[a]]
    return extend_factor(factor, k)


@inner
def factorise(correlation: Floats, members: Indices, size: int, factor: Floats) -> float:
    """Factor the correlations of members[:size]; return the last one's variance given the rest."""
    variance = 1.0
    for k in range(size):
        variance = append_variable(correlation, members, k, factor)
    return variance


@inlined
def solve_lower(factor: Floats, size: int, vector: Floats) -> None:
    for a in range(size):
        value = vector[a]
        for b in range(a):
            value -= factor[a, b] * vector[b]
        vector[a] = value / factor[a, a]


@inlined
def solve_upper(factor: Floats, size: int, vector: Floats) -> None:
    for a in range(size - 1, -1, -1):
        value = vector[a] / factor[a, a]
        vector[a] = value
        for b in range(a):
            vector[b] -= factor[a, b] * value


@inner
def coefficients(factor: Floats, k: int, result: Floats) -> None:
    """The regression of the factor's variable k on those before it."""
    for a in range(k):
        result[a] = factor[k, a]
    solve_upper(factor, k, result)


@inner
def inverse_diagonal(factor: Floats, size: int, a: int, scratch: Floats) -> float:
    """Entry [a, a] of the inverse of the factored matrix."""
    result = 0.0
    for row in range(a, size):
        value = 1.0 if row == a else 0.0
        for b in range(a, row):
            value -= factor[row, b] * scratch[b]
        scratch[row] = value / factor[row, row]
        result += scratch[row] ** 2
    return result


def least_squares(correlation: Floats, parents: Mask) -> Floats:
    """Standardised weights of every variable on its parents."""
    p = len(correlation)
    weights = np.zeros((p, p))
    _fit_weights(correlation, parents, weights, np.empty(p, np.int64), np.empty((p + 1, p)))
    return weights


@lean_kernel
def _fit_weights(
    correlation: Floats, parents: Mask, weights: Floats, members: Indices, factor: Floats
) -> None:
    p = len(correlation)
    solution = factor[p]
    for child in range(p):
        k = 0
        for j in range(p):
            if parents[child, j]:
                members[k] = j
                k += 1
        members[k] = child
        factorise(correlation, members, k + 1, factor)
        coefficients(factor, k, solution)
        for a in range(k):
            # An edge stays an edge even where its weight happens to be exactly zero.
            weights[child, members[a]] = solution[a] if solution[a] else TINY


class Regression(NamedTuple):
    """One target on k members, kept so that a member comes or goes in O(kp).

    The first k rows of `basis` stand for an orthonormal basis of the members. Column j < p holds
    their correlations with variable j, and column p + a the weight of member a in each of them.
    `partial` holds each variable's covariance with the target and its variance, given the members.
    From column p on, the same updates leave there minus the members' regression weights, and minus
    the diagonal of their inverse correlation matrix.
    """

    gram: Floats
    members: Indices  # the last entry counts them
    basis: Floats
    partial: Floats  # covariances, variances, and three rows of scratch

    @classmethod
    def create(cls, gram: Floats, most: int) -> "Regression":
        width, members = len(gram) + most + 1, np.empty(most + 1, np.int64)
        return cls(gram, members, np.empty((most, width)), np.empty((5, width)))


def stepwise(
    correlation: Floats,
    target: int,
    candidates: Mask,
    thresholds: Floats,
    given: Mask | None = None,
) -> Indices:
    """Add the best predictor while its partial r² passes, dropping any that no longer does.

    thresholds[k] is the r² asked of a predictor beside k others; its length caps the selection.
    The `given` predictors are members from the start and stay: they count, and are returned.
    """
    most = len(thresholds)
    if given is None:
        given = np.zeros(len(correlation), bool)
    else:
        most = max(most, int(np.count_nonzero(given)))
    fit = Regression.create(correlation, most)
    return fit.members[: _stepwise(*fit, target, candidates, thresholds, given)]


def stepwise_for_each(
    correlation: Floats, targets: Iterable[int], candidates: Mask, thresholds: Floats
) -> Mask:
    """Row t marks what `stepwise` selects for the target t among candidates[t]."""
    fit, chosen = Regression.create(correlation, len(thresholds)), np.zeros_like(candidates)
    none_given = np.zeros(len(correlation), bool)
    for target in targets:
        k = _stepwise(*fit, target, candidates[target], thresholds, none_given)
        chosen[target][fit.members[:k]] = True
    return chosen


@lean_kernel
def _stepwise(
    correlation: Floats,
    members: Indices,
    basis: Floats,
    partial: Floats,
    target: int,
    candidates: Mask,
    thresholds: Floats,
    given: Mask,
) -> int:
    fit, k = Regression(correlation, members, basis, partial), 0
    bonuses, penalties = partial[3], partial[4]
    for j in range(len(correlation)):
        bonuses[j] = 0.0 if candidates[j] else -np.inf
        if given[j]:
            members[k] = j
            k += 1
    bonuses[target], penalties[0] = -np.inf, 0.0
    for a in range(len(thresholds)):  # each threshold as the gain of one row
        penalties[a + 1] = penalties[a] + thresholds[a] / (2 - thresholds[a])
    regress(fit, target, members, k)
    return select(fit, target, 1, penalties, len(thresholds), bonuses, given, True)


@inner
def regress(fit: Regression, target: int, members: Indices, k: int) -> None:
    """Start anew, with members[:k]."""
    fit.members[-1] = 0
    for j in range(len(fit.gram)):
        fit.partial[0, j], fit.partial[1, j] = fit.gram[target, j], 1.0
    for a in range(k):
        _add(fit, target, members[a])


@inlined
def gain_of(covariance: float, variance: float, left: float, n: int) -> float:
    """Just under the log-likelihood that a variable would add to a regression: nr² / (2 - r²)."""
    square = covariance * covariance
    return n * square / max(2 * variance * left - square, TINY**2) * (variance > 100 * TINY)


@inner
def select(
    fit: Regression,
    target: int,
    n: int,
    penalties: Floats,
    most: int,
    bonuses: Floats,
    given: Mask,
    drops_first: bool,
) -> int:
    """Add and drop members until no single change pays; return their number, `most` at most.

    k members cost penalties[k], and member j earns bonuses[j], which is -inf if it is barred.
    A `given` member stays. Unless `drops_first`, a weak one stays while another can be added.
    """
    p, members = len(fit.gram), fit.members
    covariances, variances, gains = fit.partial[0], fit.partial[1], fit.partial[2]
    for _ in range(8 * most):  # rounding could otherwise let it cycle
        k, left = members[-1], max(variances[target], TINY)
        worst, least = -1, 0.0
        for a in range(k):
            if not given[members[a]]:
                explained = covariances[p + a] ** 2 / -variances[p + a]
                worth = n * explained / (2 * left + explained) + bonuses[members[a]]
                worth -= penalties[k] - penalties[k - 1]
                if worth < least:
                    worst, least = a, worth
        best = -1
        if k < most and least > -np.inf and not (drops_first and worst >= 0):
            for j in range(p):
                gains[j] = gain_of(covariances[j], variances[j], left, n) + bonuses[j]
            for a in range(k):  # rounding may leave a member some gain
                gains[members[a]] = -np.inf
            to_beat = penalties[k + 1] - penalties[k] + 1e-9 * n  # a tie is not added again
            for j in range(p):
                if gains[j] > to_beat:
                    best, to_beat = j, gains[j]
        if best >= 0:
            _add(fit, target, best)
        elif worst >= 0:
            _drop(fit, target, worst)
        else:
            break
    return members[-1]  # type: ignore[no-any-return]


@inner
def _add(fit: Regression, target: int, new: int) -> None:
    gram, members, basis, partial = fit
    p, k = len(gram), members[-1]
    row = basis[k]
    for j in range(p):
        row[j] = gram[new, j]
    for a in range(k):
        row[p + a] = basis[a, p + k] = 0.0
    row[p + k], partial[0, p + k], partial[1, p + k] = 1.0, 0.0, 0.0
    for pair in range((k + 1) // 2):  # two rows a pass, which halves the stores
        one, other = basis[2 * pair], basis[min(2 * pair + 1, k - 1)]
        of_one, of_other = one[new], other[new] * (2 * pair + 1 < k)
        for j in range(p + k):
            row[j] -= of_one * one[j] + of_other * other[j]
    norm = 1 / np.sqrt(max(row[new], TINY))
    for j in range(p + k + 1):
        row[j] *= norm
    _account_for(partial, row, p + k + 1, target, -1.0)
    members[k], members[-1] = new, k + 1


@inlined
def _drop(fit: Regression, target: int, place: int) -> None:
    gram, members, basis, partial = fit
    k = members[-1] - 1
    column, last = len(gram) + place, len(gram) + k
    for b in range(k):  # Givens rotations, after which only row k draws on this member
        if basis[b, column] != 0:
            length = np.sqrt(basis[b, column] ** 2 + basis[k, column] ** 2)
            sine, cosine = basis[b, column] / length, basis[k, column] / length
            for j in range(last + 1):
                one, other = basis[b, j], basis[k, j]
                basis[b, j] = cosine * one - sine * other
                basis[k, j] = sine * one + cosine * other
        basis[b, column] = basis[b, last]
    _account_for(partial, basis[k], last + 1, target, 1.0)
    partial[0, column], partial[1, column] = partial[0, last], partial[1, last]
    members[place], members[-1] = members[k], k


@inlined
def _account_for(partial: Floats, row: Floats, width: int, target: int, sign: float) -> None:
    """Take what a basis row explains out of the covariances and variances, or put it back."""
    along = sign * row[target]
    for j in range(width):
        partial[0, j] += along * row[j]
        partial[1, j] += sign * row[j] ** 2
