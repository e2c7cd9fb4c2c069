"""Methods compared with one another, always on the same data sets."""

from collections.abc import Collection, Iterator, Sequence
from math import comb, inf, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from .graph_scores import SCORES
from .paired import LEVEL, Difference, holm, paired_test, ratio_interval
from .scores import DATA_SET, FAILED, distinct_fits, values_of

_COLUMNS = [
    *("data", "n", "first", "second", *Difference._fields, "p_holm"),
    *("first_failed", "second_failed", "first_told", "second_told", "rests_on", "metric"),
]


class Ranking(NamedTuple):
    """Mean ranks, best first, on the data sets that all methods share."""

    ranks: dict[str, float]
    data_sets: int
    critical_difference: float  # NaN where subsamples of a table are among them
    rests_on: str
    scores: pd.DataFrame  # the rows that were ranked


def compare_methods(
    scores: pd.DataFrame, metric: str = "f1", against: Collection[str] | None = None
) -> pd.DataFrame:
    """A paired t test for each pair of methods, on the data sets where both have the score.

    Runs with different seeds share no data set, so nothing of theirs is paired. Subsamples of a
    real table overlap, so they give a difference without an interval or a p-value. There is no
    test if a failed fit lacks the score, as it lacks every distance.

    Parameters
    ----------
    scores : DataFrame
        Rows of scores.csv, from one run or several.
    metric : str
        The column to compare.
    against : collection of str, optional
        Test only the pairs that include one of these methods. ``p_holm`` still allows for all
        pairs, so you may choose the methods by their scores.

    Returns
    -------
    DataFrame
        The rows of comparisons.csv: ``first`` minus ``second`` for each data model, over all
        sample sizes (``n`` is "all") and at each. ``p_holm`` has Holm's correction over the
        pairs with the same ``data`` and ``n``.

    Examples
    --------
    >>> import bench
    >>> from bench.analysis import compare_methods
    >>> scores = bench.run(
    ...     networks=["asia"], sample_sizes=[50], algorithms=["s2", "pairwise"], report=False
    ... )
    >>> compare_methods(scores, "shd")[["n", "first", "second", "data_sets"]]
         n first    second  data_sets
    0  all    s2  pairwise         20
    1   50    s2  pairwise         20
    """
    table = _applied(scores, metric)
    told = dict(zip(table["algorithm"], table["told"], strict=True))
    span = SCORES[metric].most - SCORES[metric].least if metric in SCORES else inf
    rows = []
    for data, of_model in table.groupby("data", sort=False):
        values, failed = _side_by_side(of_model, metric)
        sizes = values.index.get_level_values("n")
        scopes = {"all": sizes > 0} | {str(n): sizes == n for n in sorted(set(sizes))}
        for n, chosen in scopes.items():
            ran = failed.columns[failed[chosen].notna().any()].tolist()
            pairs = _pairs(ran, ran if against is None else against)
            family = list(_tests(pairs, values[chosen], failed[chosen], told, span))
            unseen = comb(len(ran), 2) - len(family)
            for row, p in zip(family, holm([row["p"] for row in family], unseen), strict=True):
                rows.append(row | {"data": data, "n": n, "p_holm": p, "metric": metric})
    return pd.DataFrame(rows, columns=_COLUMNS)


def shared_scores(scores: pd.DataFrame, within: Sequence[str] = ()) -> pd.DataFrame:
    """The rows of those data sets that every method was given and applies to.

    Parameters
    ----------
    scores : DataFrame
        Rows of scores.csv.
    within : sequence of str
        Columns that split the rows into groups. Only the methods that ran in a group need to
        share its data sets.

    Returns
    -------
    DataFrame
        Rows whose means can be ranked, with each fit once.

    Examples
    --------
    >>> import bench
    >>> from bench.analysis import shared_scores
    >>> scores = bench.run(
    ...     networks=["asia"], sample_sizes=[50], algorithms=["s2", "pairwise"],
    ...     methods={"s2": {"repetitions": 3}}, report=False, jobs=1,
    ... )
    >>> len(scores), len(shared_scores(scores))
    (23, 6)
    """
    table = _applied(scores, *scores.columns)
    given = table.groupby(DATA_SET)["algorithm"].transform("size")
    if within:
        return table[given == table.groupby(list(within))["algorithm"].transform("nunique")]
    return table[given == table["algorithm"].nunique()]


def error_ratios(
    scores: pd.DataFrame,
    subject: str,
    by: Sequence[str] = ("data", "n"),
    rivals: Sequence[str] | None = None,
) -> pd.DataFrame:
    """A method's error, 1 − F1, as a share of its best rival's on the data sets that both have.

    Parameters
    ----------
    scores : DataFrame
        Rows of scores.csv.
    subject : str
        The method's name.
    by : sequence of str
        The columns to keep apart, at least one.
    rivals : sequence of str, optional
        By default, every other method that is told nothing of the truth.

    Returns
    -------
    DataFrame
        For each value of `by`: the ``rival`` against which the subject does worst, their
        ``data_sets``, ``f1``, ``rival_f1`` and ``error_ratio``. Below 1, the subject is ahead.
        The ratio is infinite if only the rival is perfect, and 1 if both are. ``low`` and ``high``
        are Fieller's 95% interval, which a perfect rival and subsamples of a real table lack.
        ``high`` is infinite if the rival's mean error could be 0.

    Examples
    --------
    >>> import bench
    >>> from bench.analysis import error_ratios
    >>> scores = bench.run(
    ...     networks=["asia"], sample_sizes=[50], algorithms=["s2", "pairwise"], report=False
    ... )
    >>> error_ratios(scores, "s2")[["n", "rival", "data_sets"]]
        n     rival  data_sets
    0  50  pairwise         20
    """
    table = _applied(scores, *by)
    own = table["algorithm"] == subject
    others = table["told"] == "" if rivals is None else table["algorithm"].isin(rivals)
    paired = table[others & ~own].rename(columns={"algorithm": "rival", "f1": "rival_f1"})
    groups = paired.merge(table.loc[own, [*DATA_SET, "f1"]], on=DATA_SET).groupby(
        [*by, "rival"], sort=False, as_index=False
    )
    means = groups.agg(data_sets=("f1", "size"), f1=("f1", "mean"), rival_f1=("rival_f1", "mean"))
    means["error_ratio"] = ((1 - means["f1"]) / (1 - means["rival_f1"])).fillna(1)
    ends = [
        (nan, nan)
        if rows["subsample"].any()
        else ratio_interval(*(1 - rows[["f1", "rival_f1"]].to_numpy().T))
        for _, rows in groups
    ]
    means[["low", "high"]] = np.reshape(ends, (-1, 2))
    worst = means.sort_values(["error_ratio", "rival_f1"], kind="stable")
    return worst.drop_duplicates(list(by), keep="last").sort_index().reset_index(drop=True)


def rank_methods(scores: pd.DataFrame, metric: str = "f1", sign: int = 1) -> Ranking | None:
    """Mean ranks and Nemenyi's critical difference (Demšar 2006). `sign` is -1 if less is better.

    A fit without the score ranks last, but a method that never has it is left out. None unless
    two methods share two data sets.
    """
    table = _applied(scores, metric)
    defined = (table[metric].notna() | table["status"].isin(FAILED)).groupby(table["algorithm"])
    ranked = shared_scores(table[defined.transform("any")])
    values, _ = _side_by_side(ranked, metric)
    count, methods = values.shape
    if methods < 2 or count < 2:
        return None
    ranks = (-sign * values).round(12).rank(axis=1, na_option="bottom").mean()
    spread = nan if ranked["subsample"].any() else (methods * (methods + 1) / (12 * count)) ** 0.5
    by_name = {str(name): rank for name, rank in ranks.sort_values(kind="stable").items()}
    return Ranking(
        by_name, count, _range_quantile(methods) * spread, _describe(values.index), ranked
    )


def _applied(scores: pd.DataFrame, *columns: str) -> pd.DataFrame:
    table = distinct_fits(scores, columns)
    return table[table["status"] != "inapplicable"]


def _side_by_side(table: pd.DataFrame, metric: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The score, and 1 for a failure, by data set and method. NaN where it did not run."""
    pair = table.assign(score=values_of(table, metric), failed=table["status"].isin(FAILED) * 1.0)
    wide = pair.pivot(
        index=[*DATA_SET, "subsample"], columns="algorithm", values=["score", "failed"]
    )
    methods = table["algorithm"].unique()
    wide = wide.reindex(columns=pd.MultiIndex.from_product([["score", "failed"], methods]))
    sides = np.hsplit(wide.to_numpy(float), 2)
    return pd.DataFrame(sides[0], wide.index, methods), pd.DataFrame(sides[1], wide.index, methods)


def _pairs(methods: list[str], against: Collection[str]) -> list[tuple[str, str]]:
    """Those that include a method of `against`, in the order of `methods`."""
    chosen = [place for place, name in enumerate(methods) if name in against]
    places = {(min(a, b), max(a, b)) for a in chosen for b in range(len(methods)) if a != b}
    return [(methods[a], methods[b]) for a, b in sorted(places)]


def _tests(
    pairs: list[tuple[str, str]],
    values: pd.DataFrame,
    failed: pd.DataFrame,
    told: dict[str, str],
    span: float,
) -> Iterator[dict[str, Any]]:
    score = dict(zip(values.columns, values.to_numpy().T, strict=True))
    failures = dict(zip(failed.columns, failed.to_numpy().T, strict=True))
    ran = {name: ~np.isnan(column) for name, column in failures.items()}
    subsample = values.index.get_level_values("subsample").to_numpy(bool)
    described: dict[bytes, str] = {}
    for first, second in pairs:
        differences = score[first] - score[second]
        given, shared = ran[first] & ran[second], ~np.isnan(differences)
        if shared.tobytes() not in described:
            described[shared.tobytes()] = "all" if shared.all() else _describe(values.index[shared])
        test = paired_test(differences, span)
        failed_fits = [int(failures[name][given].sum()) for name in (first, second)]
        # Leaving out a failed fit that lacks the score could only flatter.
        if any(
            np.isnan(score[name][given & (failures[name] == 1)]).any() for name in (first, second)
        ):
            test = Difference(test.data_sets, nan, nan, nan, nan)
        if not shared.any() or subsample[shared].any():
            test = test._replace(low=nan, high=nan, p=nan)
        yield test._asdict() | {
            "first": first,
            "second": second,
            "first_failed": failed_fits[0],
            "second_failed": failed_fits[1],
            "first_told": told[first],
            "second_told": told[second],
            "rests_on": described[shared.tobytes()],
        }


def describe_rows(scores: pd.DataFrame) -> str:
    return _describe(pd.MultiIndex.from_frame(scores[DATA_SET].drop_duplicates()))


def _describe(data_sets: "pd.Index[Any]") -> str:
    """Names data sets exactly, as in 'alarm, barley at n = 50, 100, repetitions 0-4'."""
    repetitions: dict[tuple[str, int], set[int]] = {}
    for network, _, n, repetition, *_ in data_sets:
        repetitions.setdefault((network, n), set()).add(repetition)
    sizes: dict[tuple[str, str], list[str]] = {}
    for (network, n), numbers in repetitions.items():
        sizes.setdefault((network, _ranges(sorted(numbers))), []).append(str(n))
    networks: dict[str, list[str]] = {}
    for (network, ranges), ns in sizes.items():
        networks.setdefault(f"n = {', '.join(ns)}, repetitions {ranges}", []).append(network)
    text = "; ".join(f"{', '.join(names)} at {where}" for where, names in networks.items())
    return text or "no shared data set"


def _ranges(numbers: list[int]) -> str:
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _range_quantile(count: int) -> float:
    """The upper 5% point of the range of normal variables. scipy.stats takes a second to load."""
    z, step = np.linspace(-8, 8, 161, retstep=True)
    widths = np.linspace(2, 8, 601)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    within = count * step * ((ndtr(z + widths[:, None]) - ndtr(z)) ** (count - 1) * density).sum(1)
    return float(np.interp(1 - LEVEL, within, widths))
