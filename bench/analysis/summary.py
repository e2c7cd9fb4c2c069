"""Means with 95% intervals, for one setting or pooled over several."""

from collections.abc import Sequence

import pandas as pd
from scipy.special import stdtrit

from .graph_scores import RATES
from .scores import METRICS, told

SETTING = ("network", "data", "n")


def summarise(scores: pd.DataFrame, by: Sequence[str] = SETTING) -> pd.DataFrame:
    """A row for each method and value of `by`, with `f1`, `f1_low`, `f1_high` and so on.

    Settings that are pooled weigh the same however many repetitions they have, and are taken as
    fixed: the interval (Student's t, Welch's degrees of freedom) is for new data sets of theirs.
    """
    kept = [*by, "algorithm"]
    cell = list(dict.fromkeys([*kept, *SETTING]))
    table = scores.assign(
        seconds=scores["seconds"].mask(scores["status"] == "error"),  # a crash would look fast
        failed=scores["status"] != "ok",
        told=told(scores),
    )
    cells = table.groupby(cell, sort=False)
    fits, counts = cells.size(), cells[METRICS].count()
    # A distance that some fit lacks has no mean: leaving that fit out could only flatter.
    whole = counts.eq(fits, axis=0).assign(seconds=True)
    shares = cells[METRICS].var() / counts

    def total(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.groupby(kept, sort=False).sum()

    settings = total(counts > 0)
    mean = (total(cells[METRICS].mean()) / settings).where(total(~whole) == 0)
    variance = total(shares).where(total(counts == 1) == 0)
    freedom = (variance**2 / total(shares**2 / (counts - 1))).fillna(1)
    margin = stdtrit(freedom.to_numpy(), 0.975) * variance**0.5 / settings

    pools = fits.groupby(kept, sort=False)
    columns = {
        "told": cells["told"].first().groupby(kept, sort=False).first(),
        "settings": pools.size(),
        "repetitions": pools.min(),
        "fits": pools.sum(),
        "failed": cells["failed"].sum().groupby(kept, sort=False).sum(),
    }
    low, high = (mean - margin).clip(lower=0), mean + margin
    high[list(RATES)] = high[list(RATES)].clip(upper=1)
    for name in METRICS:
        columns |= {name: mean[name], f"{name}_low": low[name], f"{name}_high": high[name]}
    return pd.DataFrame(columns).reset_index()
