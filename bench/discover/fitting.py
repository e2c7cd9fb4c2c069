"""Run a method on a table, with a bootstrap if it gives no probabilities."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from tqdm import tqdm

from ..algorithms import ExtendedFit, Knowledge
from ..errors import InputError
from ..methods.estimates import Estimate
from ..methods.in_context import TableRows
from ..methods.method import FitError, Method
from ..tables import Table
from ..tables.wording import listed
from ..workers.table_fits import fit_table, fit_tables

_WORTH_WORKERS = 8.0  # seconds of bootstrap fits; less than this would go on starting workers


@dataclass(frozen=True)
class Confidence:
    """Where the fit's probabilities come from, and how many bootstrap fits failed."""

    meaning: str
    failures: int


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
    method: Method,
    table: Table,
    knowledge: Knowledge | None,
    resamples: int,
    seed: int,
    jobs: int,
    progress: bool,
) -> tuple[Estimate, ExtendedFit, Confidence]:
    offered = {"progress": progress, "n_jobs": effective_n_jobs(jobs)}
    running: dict[str, Any] = {
        name: value
        for name, value in offered.items()
        if method.accepts(name) and name not in method.settings.params
    }
    started, timed = time.perf_counter(), progress and not method.ours  # ours show their progress
    shape = "{desc} is running: {elapsed}"
    clock = tqdm(desc=method.label, bar_format=shape, delay=1, leave=False, disable=not timed)
    with clock, warnings.catch_warnings():
        if method.ours:  # they warn of the limits that they reached, which the summary states
            warnings.simplefilter("ignore", UserWarning)
        running |= {} if knowledge is None else {"knowledge": knowledge}
        rows = TableRows(table.kept, {}, table.time, table.groups)
        estimate = fit_table(method, table.frame, seed, clock.update, rows, **running)
    fitted: ExtendedFit = estimate.in_context
    seconds, failed = time.perf_counter() - started, []
    known = {} if fitted.knowledge is None else {"knowledge": fitted.knowledge}
    if known:
        _check_honoured(method, fitted)
    meaning = "not measured" if estimate.probabilities is None else "the method's own estimate"
    if estimate.probabilities is None and resamples:
        jobs = 1 if jobs == -1 and seconds * resamples < _WORTH_WORKERS else jobs
        tables = (fitted.given.take(rows) for rows in fitted.resamples(resamples, seed))
        outcomes = fit_tables(method.with_lags(0), tables, seed, effective_n_jobs(jobs), **known)

        def graphs() -> Iterator[Any]:
            for outcome in tqdm(outcomes, "Bootstrap", resamples, False, disable=not progress):
                if isinstance(outcome, FitError):
                    failed.append(outcome)
                else:
                    yield outcome.graph.matrices(), outcome.graph.confounded

        fitted = fitted.with_counts(graphs(), resamples)
        meaning = f"the share of {resamples:,} bootstrap fits that agree"
        meaning += ", each on blocks of successive rows" * bool(fitted.table.depth)
        meaning += f"; {len(failed):,} of them failed, and count as having no edges" * bool(failed)
    return estimate, fitted, Confidence(meaning, len(failed))


def _check_honoured(method: Method, fitted: ExtendedFit) -> None:
    """Taking a `knowledge` parameter does not prove that a user's method obeys it."""
    names = fitted.table.names[: fitted.table.variables]
    rules = fitted.knowledge.constraints(names)
    if (broken := np.where(fitted.edges[:, : len(names)], ~rules.allowed, rules.required)).any():
        edges = listed(f"{names[j]} → {names[i]}" for i, j in np.argwhere(broken))
        raise InputError(f"Method '{method.name}' did not honour the knowledge about {edges}.")
