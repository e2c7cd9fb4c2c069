"""Fitting a method to a user's table, in a worker unless it is ours and has no time limit."""

import pickle
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .. import algorithms
from ..errors import InputError
from ..methods.estimates import Estimate
from ..methods.in_context import TableRows
from ..methods.loading import load_ours
from ..methods.method import FitError, Method
from ..methods.targets import from_source
from .pool import Pool, check_methods
from .serving import Answer
from .worker import Job, Task, dismiss


def prepare(method: Method, progress: bool) -> None:
    """Refuse a bad target or parameter, and compile what needs it."""
    if method.ours:
        method.loaded = load_ours(method, progress, every_path=False)
    else:
        check_methods([method], progress, one_thread=False)


def fit_table(
    method: Method, table: Any, seed: int, rows: TableRows | None = None, **params: Any
) -> Estimate:
    """The estimate with its fitted model.

    Raises InputError if the method refuses the table or its answer is no graph, else FitError.
    """
    rows = rows or TableRows(np.ones(len(table), bool), {})

    def in_worker(method: Method, table: Any, **params: Any) -> Estimate | FitError:
        with Pool(1, one_thread=False) as pool:
            for answers in pool.run([_task(method, table, seed, params, with_model=True)]):
                for _, answer in answers:
                    outcome = _estimate(method, answer)
        dismiss({method.family})
        return outcome

    def remote(table: Any, **given: Any) -> Estimate:
        return _raised(in_worker(method.with_lags(0), table, **params | given))

    if not method.ours:  # its worker is spared the seconds that the wrapper's imports take
        try:
            return method.estimate(table, seed, table_rows=rows, remote=remote, **params)
        except algorithms.DataError as error:
            raise InputError(str(error)) from error
    if _stays_here(method):
        return _raised(method.fit(table, seed, table_rows=rows, **params))
    return _raised(in_worker(method, table, table_rows=rows, **params))


def _raised(outcome: Estimate | FitError) -> Estimate:
    if isinstance(outcome, FitError):
        raise InputError(str(outcome)) if outcome.refused else outcome
    return outcome


def fit_tables(
    method: Method, tables: Iterable[Any], seed: int, jobs: int, **params: Any
) -> Iterator[Estimate | FitError]:
    """One outcome for each DataFrame of numbers, as each finishes."""
    if jobs == 1 and _stays_here(method):
        yield from (method.fit(table, seed, **params) for table in tables)
        return

    def task(table: Any) -> Task:
        if "knowledge" in method.settings.params | params:  # which needs the names
            return _task(method, table, seed, params)
        # A DataFrame would make each worker import pandas.
        return _task(method, table.to_numpy(), seed, params | {"names": [*table.columns]})

    with Pool(jobs) as pool:
        for answers in pool.run(map(task, tables)):
            yield from (_estimate(method, answer) for _, answer in answers)
    dismiss({method.family})


def _stays_here(method: Method) -> bool:
    return method.ours and method.settings.timeout is None


def _task(
    method: Method, table: Any, seed: int, params: dict[str, Any], with_model: bool = False
) -> Task:
    return Task(table, seed, [Job(method, None, method.settings.timeout)], params, with_model)


def _estimate(method: Method, answer: Answer) -> Estimate | FitError:
    if answer.failure:
        return answer.failure
    assert answer.graph
    model = None
    if answer.model:
        with from_source():
            method.target.code  # noqa: B018 - the model's class must be imported first
            model = pickle.loads(answer.model)
    found = answer.graph, answer.order, answer.probabilities, model, answer.partly_directed
    return Estimate(*found, answer.in_context)
