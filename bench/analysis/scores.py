"""The table of scores, with one row for each fit of a sweep, and how its rows are read."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from math import isinf, nan
from mmap import mmap
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..config.data_models import REAL_DATA
from ..errors import InputError, unknown
from ..networks import Graph
from ..store.records import DataKey, DataSet, Fit, Results
from ..workers.forking import run_tasks
from .graph_scores import GRAPH_SCORES, SCORES, Score, Scorer, without_lags

Metric = Callable[[NDArray[np.float64], NDArray[np.float64]], float]

FAILED = ("error", "timeout")
SETTING = ("network", "data", "n")
DATA_SET = [*DataKey._fields, "data_set"]
# Columns that can be shown like scores, though neither more nor less of them is better.
COUNTS = {
    "edges": Score("Estimated edges"),
    "true_edges": Score("True edges"),
    "nodes": Score("Nodes"),
    "var_sortability": Score("Var-sortability", most=1),
    "r2_sortability": Score("R²-sortability", most=1),
}
COLUMNS = [
    *DataKey._fields,
    *("algorithm", "status", *SCORES, *COUNTS, "told", "error", "params", "data_set", "subsample"),
]
_ABOUT = [*DATA_SET, "subsample", "true_edges", "nodes", "var_sortability", "r2_sortability"]
_FRAME = re.compile(r'^  File ".*\n(?: .*\n)*', re.MULTILINE)  # with the source under it
_PROBES = 100
# Tables of means have these columns beside their scores.
_RESERVED = (
    *("settings", "repetitions", "fits", "failed", "inapplicable", "data_sets"),
    *("x", "panel", "series"),
)


def score_table(
    results: Results, jobs: int = 1, metric: Metric | None = None, *, effects: bool = True
) -> pd.DataFrame:
    """The rows of scores.csv, with a further column for a user's `metric`.

    With more than one job the caller must know that forking is safe. `effects=False` leaves SID
    and AID empty: they are slow, and start a thread after which this process cannot fork.
    """
    fits = ordered_fits(results)
    names = [*GRAPH_SCORES, "edges", *([column_of(metric)] if metric else [])]
    size = len(fits) * len(names)
    shared = mmap(-1, 8 * size + 1)  # forked copies fill it in
    scores = np.frombuffer(shared, count=size).reshape(len(names), len(fits))

    def fill(key: DataKey, places: range) -> None:
        data_set = results.data_sets[key]
        weighted = data_set.weighted and data_set.weights_known
        scorer = Scorer(data_set.truth, effects, weighted, data_set.lags_known)
        for place in places:
            fit, found = fits[place], {}
            if fit.graph is not None:
                partly_directed = results.methods[fit.algorithm].partly_directed
                found = scorer.score(fit.graph, partly_directed, fit.order, fit.probabilities)
                for name, exact in (fit.exact_scores or {}).items():
                    found[name] = nan if exact is None else exact
                if metric:
                    found[names[-1]] = _own_value(metric, data_set, fit)
            elif fit.status in FAILED:
                found = scorer.of_failure()
            if not fit.pairs_known:
                found["confounded_f1"] = nan
            scores[:, place] = [found.get(name, nan) for name in names]

    keys, tasks, sizes, start = [], [], [], 0
    for key, group in groupby(fit.key for fit in fits):
        keys.append(key)
        sizes.append(sum(1 for _ in group))
        tasks.append(partial(fill, key, range(start, start := start + sizes[-1])))
    run_tasks(tasks, jobs)

    about = pd.DataFrame([(*key, *_about(results.data_sets[key])) for key in keys], columns=_ABOUT)
    params = {name: params_json(method.params) for name, method in results.methods.items()}
    tuned = {(t.algorithm, t.n): params_json(t.params) for t in results.tuning if t.chosen}
    table = about.loc[about.index.repeat(sizes)].reset_index(drop=True)
    table = table.assign(
        algorithm=[fit.algorithm for fit in fits],
        status=[fit.status for fit in fits],
        seconds=[nan if fit.status == "inapplicable" else fit.seconds for fit in fits],
        peak_memory=[nan if fit.peak_memory is None else fit.peak_memory for fit in fits],
        told=[results.methods[fit.algorithm].told or "" for fit in fits],
        error=[first_line(fit) for fit in fits],
        params=[tuned.get((fit.algorithm, fit.key.n), params[fit.algorithm]) for fit in fits],
    )
    table[names] = scores.T
    return table[list(dict.fromkeys([*COLUMNS, *names]))]


def _about(data_set: DataSet) -> tuple[object, ...]:
    truth = data_set.truth.without_own_past()
    sortabilities = data_set.var_sortability, data_set.r2_sortability
    return data_set.digest[:16], not data_set.weighted, len(truth.edges), truth.size, *sortabilities


def params_json(params: dict[str, Any]) -> str:
    return json.dumps(params, ensure_ascii=False) if params else ""


def column_of(metric: str | Metric) -> str:
    """The column that a metric names, or that a user's function will fill."""
    if isinstance(metric, str):
        if metric not in SCORES | COUNTS:
            raise unknown("metric", metric, SCORES | COUNTS)
        return metric
    name = getattr(metric, "__name__", "metric").strip("<>")
    if name in (*COLUMNS, *_RESERVED):
        raise InputError(f"The results already have a column '{name}'. Rename your metric.")
    return name


def own_score(metric: Metric, results: Results) -> Score:
    """How a user's metric is shown. Its good end is the one where the truth itself lies."""
    fits = [fit for fit in ordered_fits(results) if fit.graph is not None]
    gaps = []
    with suppress(InputError):  # it need not be defined for a perfect estimate
        for fit in fits[:: len(fits) // _PROBES + 1]:
            data_set = results.data_sets[fit.key]
            perfect = replace(fit, graph=data_set.truth)
            gaps.append(_call(metric, data_set, perfect) - _call(metric, data_set, fit))
    sign = any(gap > 0 for gap in gaps) - any(gap < 0 for gap in gaps)
    return Score(column_of(metric), "Your own score.", sign, least=-np.inf)


def _own_value(metric: Metric, data_set: DataSet, fit: Fit) -> float:
    """NaN if the metric reads weights, and the fit was published without them."""
    assert fit.graph is not None
    value, edges = _call(metric, data_set, fit), fit.graph.edges
    if (fit.exact_scores or {}).get("weight_error") is None or (edges["weight"] != 1).any():
        return value
    other = replace(fit, graph=Graph.from_matrix(-1e-3 * fit.graph.matrix()))
    return value if _call(metric, data_set, other) == value else nan


def _call(metric: Metric, data_set: DataSet, fit: Fit) -> float:
    assert fit.graph is not None
    estimate = fit.graph if data_set.lags_known else without_lags(fit.graph)
    try:
        value = metric(data_set.truth.matrix(), estimate.matrix())
    except (Exception, SystemExit) as error:
        problem = f"raised {type(error).__name__}: {error}"
    else:
        if isinstance(value, Real | np.bool_) and not isinf(value):
            return float(value)
        problem = f"returned {value!r:.60}, and not a finite number or NaN"
    raise InputError(
        f"For {fit.algorithm} on {fit.key.place}, the metric {column_of(metric)} {problem}"
    )


def ordered_fits(results: Results) -> list[Fit]:
    """The fits in the order of the sweep's lists, whatever order they finished in."""
    networks, models, methods = (
        {name: index for index, name in enumerate(dict.fromkeys(names))}
        for names in (
            (key.network for key in results.data_sets),
            (key.data for key in results.data_sets),
            results.methods,
        )
    )
    keys = sorted(results.data_sets, key=lambda k: (networks[k.network], models[k.data], *k[2:]))
    starts = {key: index * len(methods) for index, key in enumerate(keys)}
    return sorted(results.fits, key=lambda fit: starts[fit.key] + methods[fit.algorithm])


def message(fit: Fit) -> str:
    """What a fit without a graph said: its last exception, without the traceback above it."""
    if not fit.error:
        return ""
    return _FRAME.split(fit.error)[-1].strip()


def first_line(fit: Fit) -> str:
    return message(fit).partition("\n")[0][:200]


def told(scores: pd.DataFrame) -> "pd.Series[str]":
    """The `told` column as text: read back from scores.csv, its empty cells are NaN."""
    return scores["told"].astype("string").fillna("")


def values_of(scores: pd.DataFrame, metric: str) -> "pd.Series[float]":
    """One score as it may be compared. A crash has no time, since it would look fast."""
    values = scores[metric].astype(float)
    return values.mask(scores["status"] == "error") if metric == "seconds" else values


def distinct_fits(scores: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """These columns of a user's rows, with each fit once and what tells data sets apart.

    Rows that a user has put together may lack `data_set`, `told` and `subsample`.
    """
    for name in columns:
        if name not in scores:
            raise unknown("column", name, scores.columns)
    fit = [*DATA_SET, "algorithm"]
    wanted = dict.fromkeys([*fit, "status", "told", "subsample", "f1", *columns])
    table = scores.reindex(columns=list(wanted))
    table["data_set"] = table["data_set"].astype("string").fillna("")
    subsample = table["subsample"]
    table["subsample"] = subsample.where(subsample.notna(), table["data"] == REAL_DATA).astype(bool)
    table["told"] = told(table)
    if not (again := table.duplicated(fit).to_numpy()).any():
        return table.reset_index(drop=True)
    differs = again & ~table.round({"f1": 6}).duplicated([*fit, "status", "f1"]).to_numpy()
    if differs.any():
        row = table[differs].iloc[0]
        raise InputError(
            f"'{row['algorithm']}' has two different scores on "
            f"{DataKey(*row[list(DataKey._fields)]).place}. If these are two methods, "
            "give them different names."
        )
    return table[~again].reset_index(drop=True)
