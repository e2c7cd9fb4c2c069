"""Run a method on a table, with a bootstrap if it gives no probabilities."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from ..algorithms import ExtendedFit, Knowledge
from ..errors import InputError
from ..methods.estimates import Estimate
from ..methods.in_context import TableRows
from ..methods.method import FitError, Method
from ..tables import Table
from ..tables.wording import listed
from ..workers.table_fits import fit_table, fit_tables
from .progress import Steps

_WORTH_WORKERS = 8.0  # seconds of bootstrap fits; less than this would go on starting workers


@dataclass(frozen=True)
class Confidence:
    """Where the fit's probabilities come from, and how many bootstrap fits failed."""

    meaning: str
    failures: int = 0


def check_method(method: Method, knowledge: object) -> None:
    if method.settings.told:
        raise InputError(
            f"'{method.name}' is a control that is told part of the true graph. "
            "It belongs in a sweep, and cannot discover one."
        )
    if knowledge is not None and not method.accepts("knowledge"):
        raise InputError(
            f"Method '{method.name}' cannot honour prior knowledge: it has no 'knowledge' "
            "parameter. Choose another, such as annealed or pairwise."
        )


def fit(
    method: Method, table: Table, knowledge: Knowledge | None, seed: int, jobs: int, progress: bool
) -> tuple[Estimate, float]:
    """The estimate, and the seconds that it took."""
    offered = {"progress": progress, "n_jobs": effective_n_jobs(jobs)}
    running: dict[str, Any] = {
        name: value
        for name, value in offered.items()
        if method.accepts(name) and name not in method.settings.params
    }
    running |= {} if knowledge is None else {"knowledge": knowledge}
    started = time.perf_counter()
    with warnings.catch_warnings():
        if method.ours:  # they warn of the limits that they reached, which the summary states
            warnings.simplefilter("ignore", UserWarning)
        rows = TableRows(table.kept, {}, table.time, table.groups)
        estimate = fit_table(method, table.frame, seed, rows=rows, **running)
    if estimate.in_context.knowledge is not None:
        _check_honoured(method, estimate.in_context)
    return estimate, time.perf_counter() - started


def bootstrap_jobs(jobs: int, seconds: float) -> int:
    """For a bootstrap that would take so long in one process."""
    return 1 if jobs == -1 and seconds < _WORTH_WORKERS else int(effective_n_jobs(jobs))


def with_confidence(
    method: Method, estimate: Estimate, resamples: int, seed: int, jobs: int, steps: Steps
) -> tuple[ExtendedFit, Confidence]:
    fitted: ExtendedFit = estimate.in_context
    if estimate.probabilities is not None:
        return fitted, Confidence("the method's own estimate")
    if not resamples:
        return fitted, Confidence("not measured")
    known = {} if fitted.knowledge is None else {"knowledge": fitted.knowledge}
    tables = (fitted.given.take(rows) for rows in fitted.resamples(resamples, seed))
    outcomes, failed = fit_tables(method.with_lags(0), tables, seed, jobs, **known), 0

    def graphs() -> Iterator[Any]:
        nonlocal failed
        for outcome in steps.counted(outcomes, "Bootstrap", resamples):
            if isinstance(outcome, FitError):
                failed += 1
            else:
                yield outcome.graph.matrices(), outcome.graph.confounded

    counted = fitted.with_counts(graphs(), resamples)
    meaning = f"the share of {resamples:,} bootstrap fits that agree"
    meaning += ", each on blocks of successive rows" * bool(fitted.table.depth)
    meaning += f"; {failed:,} of them failed, and count as having no edges" * bool(failed)
    return counted, Confidence(meaning, failed)


def _check_honoured(method: Method, fitted: ExtendedFit) -> None:
    """Taking a `knowledge` parameter does not prove that a user's method obeys it."""
    names = fitted.table.names[: fitted.table.variables]
    rules = fitted.knowledge.constraints(names)
    if (broken := np.where(fitted.edges[:, : len(names)], ~rules.allowed, rules.required)).any():
        edges = listed(f"{names[j]} → {names[i]}" for i, j in np.argwhere(broken))
        raise InputError(f"Method '{method.name}' did not honour the knowledge about {edges}.")
