"""Mean ranks and Nemenyi's critical difference (Demšar 2006)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from .comparisons import describe, side_by_side
from .paired import LEVEL
from .scores import DATA_SET


class Ranking(NamedTuple):
    """Mean ranks, best first, on the data sets that every method was given."""

    ranks: dict[str, float]
    data_sets: int
    critical_difference: float
    rests_on: str
    scores: pd.DataFrame  # the rows that were ranked


def rank_methods(scores: pd.DataFrame, metric: str = "f1") -> Ranking | None:
    """Rank by a metric of which more is better. None unless two methods share two data sets."""
    given = scores.groupby(DATA_SET)["algorithm"].transform("size")
    ranked = scores[given == scores["algorithm"].nunique()]
    shared = side_by_side(ranked, metric)
    count, methods = shared.shape
    if methods < 2 or count < 2:
        return None
    ranks = shared.round(12).rank(axis=1, ascending=False).mean().sort_values(kind="stable")
    spread = (methods * (methods + 1) / (12 * count)) ** 0.5
    by_name = {str(name): rank for name, rank in ranks.items()}
    return Ranking(by_name, count, _range_quantile(methods) * spread, describe(shared), ranked)


def _range_quantile(count: int) -> float:
    """The upper 5% point of the range of normal variables. scipy.stats takes a second to load."""
    z, step = np.linspace(-8, 8, 161, retstep=True)
    widths = np.linspace(2, 8, 601)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    within = count * step * ((ndtr(z + widths[:, None]) - ndtr(z)) ** (count - 1) * density).sum(1)
    return float(np.interp(1 - LEVEL, within, widths))
