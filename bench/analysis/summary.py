"""Means with 95% intervals, for one setting or pooled over several."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import bdtr, stdtrit

from .graph_scores import SCORES, Score
from .scores import COLUMNS, COUNTS, DATA_SET, FAILED, SETTING, distinct_fits, values_of

_UNBOUNDED = Score("", least=-np.inf)


def summarise(
    scores: pd.DataFrame,
    by: Sequence[str] = SETTING,
    metrics: Sequence[str] | None = None,
    *,
    median: bool = False,
) -> pd.DataFrame:
    """Each method's mean scores, with their 95% intervals.

    Settings that are pooled weigh the same however many repetitions they have, and are taken as
    fixed: the interval (Student's t, Welch's degrees of freedom) is for new data sets of theirs.
    Subsamples of a real table overlap, so a mean that includes them has no interval. A row that
    is repeated counts once.

    Parameters
    ----------
    scores : DataFrame
        Rows of scores.csv, from one run or several.
    by : sequence of str
        The columns to keep apart. All other settings are pooled.
    metrics : sequence of str, optional
        The columns to average. By default these are the scores, your own included.
    median : bool
        Whether to give the median of each row's fits in place of the mean. Its interval lies
        between two of their scores, and needs six or more fits of a single setting.

    Returns
    -------
    DataFrame
        A row for each method and value of `by`. Each score has four columns, such as ``aid``,
        ``aid_low``, ``aid_high`` and ``aid_fits``, the number of fits that the mean rests on.
        ``fits``, ``failed`` and ``inapplicable`` count the method's fits, and ``data_sets``
        counts the data sets that any method was scored on.

    Examples
    --------
    >>> import bench
    >>> from bench.analysis import summarise
    >>> scores = bench.run(networks=["asia"], algorithms=["pairwise"], report=False, jobs=1)
    >>> summarise(scores, by=["n"])[["n", "fits", "failed"]]
         n  fits  failed
    0   50    20       0
    1  100    20       0
    2  200    20       0
    3  500    20       0
    """
    if metrics is None:
        own = scores.select_dtypes("number").columns.difference([*COLUMNS, *by], sort=False)
        metrics = [*(name for name in SCORES if name in scores), *own]
    metrics = list(dict.fromkeys(metrics))
    table = distinct_fits(scores, [*by, *metrics])
    kept = [*by, "algorithm"]
    ran, failed = table["status"] != "inapplicable", table["status"].isin(FAILED)
    values = pd.DataFrame(
        {name: values_of(table, name).where(ran) for name in metrics}, table.index
    )
    # Leaving out a failed fit that lacks a score could only flatter, so there is then no mean.
    spoilt = values.isna().where(failed, False, axis=0)
    if "seconds" in metrics:  # a time is that of the fits that did not crash
        spoilt["seconds"] = False

    def numbered(rows: pd.DataFrame, columns: Sequence[str]) -> "pd.Series[int]":
        return rows.groupby(list(dict.fromkeys(columns)), sort=False, dropna=False).ngroup()

    cell, pool = numbered(table, [*kept, *SETTING]), numbered(table, kept)
    pool_of_cell = pool.groupby(cell).first()

    def total(of_cells: pd.DataFrame) -> pd.DataFrame:
        return of_cells.groupby(pool_of_cell).sum()

    cells = values.groupby(cell)
    counts = cells.count()
    shares = cells.var() / counts
    settings, variance = total(counts > 0), total(shares)
    mean = (total(cells.mean()) / settings).mask(spoilt.groupby(pool).any())
    freedom = (variance**2 / total(shares**2 / (counts - 1))).fillna(1)
    margin = stdtrit(freedom.to_numpy(), 0.975) * variance**0.5 / settings
    margin = margin.mask(total(counts == 1) > 0).mask(
        table["subsample"].groupby(pool).any(), axis=0
    )

    low, high = mean - margin, mean + margin
    if median:
        pools, has_interval = values.groupby(pool), margin.notna() & (settings == 1)
        mean = pools.median().where(mean.notna())
        low = pools.agg(_below_median).where(has_interval & mean.notna())
        high = -(-values).groupby(pool).agg(_below_median).where(low.notna())

    fits = ran.groupby(cell).sum()
    distinct = ran & ~table[[*dict.fromkeys([*by, *DATA_SET])]].assign(ran=ran).duplicated()
    data_sets = distinct.groupby(numbered(table, by) if by else cell * 0).transform("sum")
    columns = {
        "settings": (fits > 0).groupby(pool_of_cell).sum(),
        "repetitions": fits[fits > 0].groupby(pool_of_cell).min().reindex(mean.index, fill_value=0),
        "fits": ran.groupby(pool).sum(),
        "failed": failed.groupby(pool).sum(),
        "inapplicable": (~ran).groupby(pool).sum(),
        "data_sets": data_sets.groupby(pool).first(),
    }
    rests_on = total(counts)
    for name in metrics:
        score = (SCORES | COUNTS).get(name, _UNBOUNDED)
        ends = low[name].clip(lower=score.least), high[name].clip(upper=score.most)
        columns.update(zip(score_columns(name), (mean[name], *ends, rests_on[name]), strict=True))
    about = table.loc[~pool.duplicated(), [*dict.fromkeys([*kept, "told"])]]
    return pd.concat(
        [about.reset_index(drop=True), pd.DataFrame(columns).reset_index(drop=True)], axis=1
    )


def score_columns(metric: str) -> list[str]:
    """In a summary: its mean, the ends of its interval, and the number of fits that have it."""
    return [metric + end for end in ("", "_low", "_high", "_fits")]


def _below_median(values: "pd.Series[float]") -> float:
    """The highest of the values that is above the true median with a chance of 2.5% at most."""
    rising = np.sort(values.dropna().to_numpy())
    safe = rising[bdtr(np.arange(len(rising)), len(rising), 0.5) <= 0.025]
    return float(safe[-1]) if len(safe) else np.nan
