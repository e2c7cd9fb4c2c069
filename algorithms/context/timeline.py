"""Which row follows which."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Indices, Mask

_DISTINCT_TIMES = 0.9  # with more ties within a unit, the times do not order its rows
_MOST_EMPTY = 10  # steps of time for each row, beyond which the rows themselves are the steps


@dataclass(frozen=True)
class Timeline:
    """`order` lists the rows as time runs, unit after unit. The others have an entry for each."""

    order: Indices
    units: Indices
    runs: Indices  # only neighbours with equal entries follow on
    steps: Indices  # the time, in usual steps between rows
    dated: bool

    def following(self, lags: int, within: int | None = None) -> Indices:
        """The places, of the first `within`, that have `lags` rows of their own run before them."""
        runs = self.runs[:within]
        return lags + np.flatnonzero(runs[lags:] == runs[: max(len(runs) - lags, 0)])


def timeline(present: Mask, groups: Any, time: Any, categories: list[Indices]) -> Timeline:
    """Of the `present` rows. Without groups, a category whose rows are together ends the runs."""
    n = len(present)
    order, units = np.arange(n), np.zeros(n, np.int64)
    if groups is not None:
        units = np.unique_inverse(np.asarray(groups)).inverse_indices
        order = np.argsort(units, kind="stable")
    if dated := time is not None:
        time = np.asarray(time)
        time = (time - time.min()).astype(float)
        if groups is None and not _distinct(
            units[present], time[present]
        ):  # series that lie one after another
            moves = np.sign(np.diff(time, prepend=time[0]))
            restarts = np.cumsum(moves * np.sign(moves.sum()) < 0)
            units = restarts if restarts[-1] < n / 5 else units
        if dated := _distinct(units[present], time[present]):
            order = np.lexsort((time, units))
    units = units[order]
    breaks = ~present[order]
    breaks[1:] |= units[1:] != units[:-1]
    for codes in () if dated else categories:
        changes = np.diff(codes[order], prepend=-2) != 0
        breaks |= changes & (changes.sum() == len(np.unique(codes)))
    steps = _steps(time[order]) if dated else None
    if steps is None or steps.max() > _MOST_EMPTY * n:
        steps = np.arange(n) - np.searchsorted(units, units)
    kept = present[order]
    return Timeline(
        order[kept], units[kept], np.cumsum(breaks, dtype=np.int64)[kept], steps[kept], dated
    )


def unit_means(X: Floats, units: Indices) -> Floats:
    """For each row, its unit's mean of the known cells. The rows of a unit are together."""
    starts = np.flatnonzero(np.diff(units, prepend=-1))
    sums, counts = (np.add.reduceat(x, starts) for x in (np.nan_to_num(X), 1.0 * ~np.isnan(X)))
    return np.repeat(sums / np.maximum(counts, 1), np.diff(starts, append=len(X)), axis=0)


def _distinct(units: Indices, time: Floats) -> bool:
    return len(np.unique(units + 1j * time)) > _DISTINCT_TIMES * len(time)


def _steps(time: Floats) -> Indices | None:
    """Whole steps, so that months of unequal length count alike and a weekend leaves a gap."""
    moments, which = np.unique_inverse(time)
    if not len(gaps := np.diff(moments)):
        return None
    whole = np.clip(np.round(gaps / np.median(gaps)), 1, 1e9).astype(np.int64)
    return np.append(0, whole.cumsum())[which]
