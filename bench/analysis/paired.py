"""The paired test behind comparisons and verdicts, Holm's correction, and how both are written."""

from collections.abc import Collection
from math import inf, isnan, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

from .graph_scores import Score

LEVEL = 0.05


class Difference(NamedTuple):
    """A mean difference, its 95% interval and its two-sided p-value."""

    data_sets: int
    difference: float
    low: float
    high: float
    p: float


def paired_test(differences: NDArray[np.float64], span: float = inf) -> Difference:
    """Student's t test. NaN stands for a data set that one side lacks.

    `span` is the width of the score's range, which no difference can exceed.
    """
    shared = differences[~np.isnan(differences)]
    count = len(shared)
    mean = float(shared.mean()) if count else nan
    if count < 2:
        return Difference(count, mean, nan, nan, 1.0)
    error = float(shared.std(ddof=1)) / count**0.5
    if error < 1e-12:  # t would be infinite on as few as two pairs: use the sign test
        return Difference(count, mean, mean, mean, 1.0 if abs(mean) < 1e-12 else 0.5 ** (count - 1))
    margin = error * float(stdtrit(count - 1, 0.975))
    p = 2 * float(stdtr(count - 1, -abs(mean) / error))
    return Difference(count, mean, max(mean - margin, -span), min(mean + margin, span), p)


def ratio_interval(above: NDArray[np.float64], below: NDArray[np.float64]) -> tuple[float, float]:
    """Fieller's 95% interval for the ratio of the means of paired values that are not negative.

    It holds each r for which the paired t test cannot tell `above` from r times `below`. It has
    no upper end if the mean of `below` could be 0.
    """
    count = len(above)
    if count < 2 or not below.any():
        return nan, nan
    means = np.array([above.mean(), below.mean()])
    squares = np.outer(means, means) - stdtrit(count - 1, 0.975) ** 2 * np.cov(above, below) / count
    (top, mixed), (_, bottom) = squares  # the ends solve bottom r² - 2 mixed r + top = 0
    reach = mixed + max(mixed**2 - top * bottom, 0) ** 0.5
    return top / reach if top > 0 else 0.0, reach / bottom if bottom > 0 else inf


def holm(p_values: ArrayLike, unseen: int = 0) -> NDArray[np.float64]:
    """P-values adjusted so that the chance of any false finding among them is at most the level.

    The family may have further, `unseen` tests, which count as if they found nothing.
    """
    p = np.asarray(p_values, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]  # NaN is no test, and sorts last
    adjusted = p.copy()
    remaining = np.arange(len(order), 0, -1) + unseen
    adjusted[order] = np.maximum.accumulate(p[order] * remaining).clip(max=1)
    return adjusted


def interval_text(mean: float, low: float, high: float, score: Score, decimals: int) -> str:
    """What follows a mean: its margin, or the interval's ends if a margin would leave the range."""
    if isnan(low):
        return ""
    shown, margin = round(mean, decimals), round(max(high - mean, mean - low), decimals)
    if (
        score.least <= round(shown - margin, decimals)
        and round(shown + margin, decimals) <= score.most
    ):
        return f"±{margin:.{decimals}f}"
    return f"[{low:.{decimals}f}, {high:.{decimals}f}]"


def span_text(counts: Collection[int], joint: str = " to ") -> str:
    return joint.join(map(str, sorted({min(counts), max(counts)})))


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
