"""One row of scores for each fit of a sweep."""

from itertools import groupby
from math import nan
from operator import attrgetter

import pandas as pd

from ..records import DataKey, Fit, Results
from .graph_scores import DISTANCES, RATES, score_graph

DATA_SET = list(DataKey._fields)
METRICS = [*RATES[:3], "seconds", *RATES[3:], *DISTANCES]
_COLUMNS = [
    *DATA_SET,
    *("algorithm", "status", *METRICS, "edges", "true_edges", "nodes"),
    *("var_sortability", "r2_sortability", "told", "error"),
]


def score_table(results: Results) -> pd.DataFrame:
    """The rows of scores.csv. A failed fit has rates of 0 and no distances."""
    rows = []
    for key, fits in groupby(ordered_fits(results), attrgetter("key")):
        data_set = results.data_sets[key]
        truth = data_set.truth.matrix()
        about_data = key._asdict() | {
            "true_edges": len(data_set.truth.edges),
            "nodes": data_set.truth.size,
            "var_sortability": data_set.var_sortability,
            "r2_sortability": data_set.r2_sortability,
        }
        for fit in fits:
            method = results.methods[fit.algorithm]
            scores = dict.fromkeys(RATES, 0.0)
            if fit.graph is not None:
                scores = score_graph(
                    truth,
                    fit.graph.matrix(),
                    partly_directed=method.partly_directed,
                    order=fit.order,
                )
            if not data_set.weighted:
                scores["weight_error"] = nan
            about_fit = {"algorithm": fit.algorithm, "status": fit.status, "seconds": fit.seconds}
            rows.append(
                about_data | about_fit | scores | {"told": method.told or "", "error": cause(fit)}
            )
    return pd.DataFrame(rows, columns=_COLUMNS)


def ordered_fits(results: Results) -> list[Fit]:
    """The fits in the order of the sweep's lists, whatever order they finished in."""
    networks = {
        name: i for i, name in enumerate(dict.fromkeys(k.network for k in results.data_sets))
    }
    models = {name: i for i, name in enumerate(dict.fromkeys(k.data for k in results.data_sets))}
    methods = {name: i for i, name in enumerate(results.methods)}
    return sorted(
        results.fits,
        key=lambda fit: (
            networks[fit.key.network],
            models[fit.key.data],
            fit.key.n,
            fit.key.repetition,
            methods[fit.algorithm],
        ),
    )


def told(scores: pd.DataFrame) -> "pd.Series[str]":
    """The `told` column as text: read back from scores.csv, its empty cells are NaN."""
    return scores["told"].astype("string").fillna("")


def cause(fit: Fit) -> str:
    """The last line of a failed fit's traceback."""
    return (fit.error or "").strip().rpartition("\n")[2][:200]
