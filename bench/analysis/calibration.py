"""Are edges that are given probability q right about q of the time?"""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..store.records import Results
from .graph_scores import SURE, judge_probabilities, without_lags
from .scores import ordered_fits

FLOOR = 0.05  # the many pairs near zero would hide any error among the rest
_BINS = 10
_COLUMNS = [
    *("algorithm", "data", "n", "told", "fits", "failed", "ece", "sure", "sure_wrong"),
    *("bin_low", "bin_high", "pairs", "probability", "share_right"),
]


def calibration_table(results: Results) -> pd.DataFrame:
    """The bins of a reliability plot, for each method with probabilities and each data model.

    `n` is "all" or one sample size. `ece`, the expected calibration error, is that of all the
    bins with the same algorithm, data and n. So are `sure`, the number of edges with a probability
    of 0.9 or more, and `sure_wrong`, the number of those that are wrong.
    """
    methods = {fit.algorithm for fit in results.fits if fit.probabilities is not None}
    # For each bin: the number of pairs, their summed probability, and how many are true edges.
    totals: dict[tuple[str, str, str], NDArray[np.float64]] = defaultdict(
        lambda: np.zeros((3, _BINS))
    )
    fits: Counter[tuple[str, str, str]] = Counter()
    failed: Counter[tuple[str, str, str]] = Counter()
    for fit in ordered_fits(results) if methods else []:
        if fit.algorithm not in methods or fit.status == "inapplicable":
            continue
        sums = np.zeros((3, _BINS))
        if fit.probabilities is not None:
            data_set, above = results.data_sets[fit.key], np.nextafter(FLOOR, 1)
            given = fit.probabilities if data_set.lags_known else without_lags(fit.probabilities)
            chances, is_true = judge_probabilities(data_set.truth, given, above)
            bins = np.minimum((chances * _BINS).astype(int), _BINS - 1)
            sums += [np.bincount(bins, weights, _BINS) for weights in (None, chances, is_true)]
        for n in ("all", str(fit.key.n)):
            group = fit.algorithm, fit.key.data, n
            totals[group] += sums
            fits[group] += 1
            failed[group] += fit.status != "ok"
    rows = []
    for group, (pairs, claimed, right) in totals.items():
        about = *group, results.methods[group[0]].told or "", fits[group], failed[group]
        top = round(SURE * _BINS)
        sure = int(pairs[top:].sum()), int((pairs - right)[top:].sum())
        if not pairs.any():
            rows.append([*about, np.nan, *sure, FLOOR, 1.0, 0, np.nan, np.nan])
        for i in np.flatnonzero(pairs):
            ece = np.abs(claimed - right).sum() / pairs.sum()
            limits = max(i / _BINS, FLOOR), (i + 1) / _BINS
            shares = claimed[i] / pairs[i], right[i] / pairs[i]
            rows.append([*about, ece, *sure, *limits, int(pairs[i]), *shares])
    return pd.DataFrame(rows, columns=_COLUMNS)
