"""Run a method on a design, and find how sure each edge is."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from tqdm import tqdm

from ..algorithms import Constraints, Knowledge
from ..errors import InputError
from ..methods.estimates import Estimate
from ..methods.method import FitError, Method
from ..tables.series import Indices
from ..tables.wording import listed
from ..workers.table_fits import fit_table, fit_tables
from .design import TREND, Design
from .regression import Flags, Matrix, least_squares, residuals_on, select

_IN_STAGES = (
    "The method was given what categories and earlier rows leave unexplained. Their own edges, "
    "with their confidence, come from regressions."
)
_WORTH_WORKERS = 8.0  # seconds of bootstrap fits; less than this would go on starting workers


@dataclass(frozen=True)
class Confidence:
    """`values[i, j]` belongs to j → i and `links[i, j]` to either way; NaN if not measured."""

    values: Matrix
    links: Matrix
    meaning: str
    failures: int = 0


@dataclass(frozen=True)
class TableFit:
    """Each matrix has a row for each of the design's variables, and a column for each column."""

    estimate: Estimate
    weights: Matrix  # NaN where an open direction hides one
    confidence: Confidence
    values: Matrix  # the design's, with any gaps filled in
    gram: Matrix  # their centred products
    notes: list[str]
    is_annealed: bool

    def offered(self, attribute: str, default: Any = None) -> Any:
        """What Annealed-LiNGAM says of its fit. Other models may mean something else by a name."""
        return getattr(self.estimate.model, attribute, default) if self.is_annealed else default


@dataclass(frozen=True, kw_only=True)
class _ByColumn(Knowledge):
    """Knowledge that was matched to the table, so that no wildcard catches a context column."""

    matched: Constraints

    def constraints(self, names: object) -> Constraints:
        return self.matched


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


def constraints_on(design: Design, names: list[str], knowledge: Knowledge | None) -> Constraints:
    """What is forbidden is so at every lag, and what is required is so within a row."""
    known = (knowledge or Knowledge()).constraints(names)
    m, owners = design.variables, design.owners
    categories = np.setdiff1d(np.arange(len(names)), owners[:m])
    for row, source in np.argwhere(known.required[categories]):
        raise InputError(
            f"{names[source]!r} → {names[categories[row]]!r} is required, but a category can only "
            "be a cause. Give it two values, or numbers in the order of its values."
        )
    if knowledge is None and not design.has_context:
        return known
    grid = np.ix_(owners, owners)
    is_variable = np.arange(len(owners)) < m
    allowed = known.allowed[grid] | (owners[:, None] == owners) & (design.lags > 0)
    allowed = (allowed | (owners == TREND)) & is_variable[:, None]
    required = known.required[grid] & allowed & (design.lags == 0) & (owners != TREND)
    precedes = known.precedes[grid] & np.outer(is_variable, is_variable)
    return Constraints(allowed, required, precedes | required)


def fit(
    method: Method,
    design: Design,
    knowledge: Knowledge | None,
    rules: Constraints,
    resamples: int,
    seed: int,
    jobs: int,
    progress: bool,
) -> TableFit:
    """Annealed-LiNGAM conditions on the context. Other methods get what it leaves unexplained."""
    m, X = design.variables, design.values
    is_annealed = method.ours and method.target.name == "AnnealedLiNGAM"
    in_stages = design.has_context and not is_annealed
    given = residuals_on(X[:, :m], X[:, m:]) if in_stages else X
    size = given.shape[1]
    table = pd.DataFrame(given, columns=design.names[:size], copy=False)
    own_rules = Constraints(*(matrix[:size, :size] for matrix in vars(rules).values()))
    if size > m or (knowledge and design.has_context):
        knowledge = _ByColumn(**vars(knowledge or Knowledge()), matched=own_rules)
    known = {} if knowledge is None else {"knowledge": knowledge}

    started = time.perf_counter()
    with warnings.catch_warnings():
        if is_annealed:  # it warns of the limits that it reached, which the summary states
            warnings.simplefilter("ignore", UserWarning)
        try:
            estimate = _fit_once(method, table, seed, jobs, progress, known)
        except InputError as error:  # about a table that may no longer be the user's own
            changes = [*design.notes, *[_IN_STAGES] * in_stages]
            raise InputError(" ".join([str(error), *changes])) from error
    seconds = time.perf_counter() - started
    if known:
        _check_honoured(method, estimate.matrix, own_rules, design.names)
    if estimate.probabilities is not None:
        values = estimate.probabilities.matrix()
        links = np.minimum(values + values.T, 1)
        links = estimate.model.link_probabilities_ if is_annealed else links
        confidence = Confidence(values[:m], links[:m], "the posterior probability")
    elif resamples:
        jobs = 1 if jobs == -1 and seconds * resamples < _WORTH_WORKERS else jobs
        tables = (table.take(rows) for rows in resampled(design, resamples, seed))
        outcomes = fit_tables(method, tables, seed, effective_n_jobs(jobs), **known)
        confidence = _bootstrap(
            tqdm(outcomes, "Bootstrap", resamples, leave=False, disable=not progress), design
        )
    else:
        unknown = np.full((m, size), np.nan)
        confidence = Confidence(unknown, unknown, "not measured")

    X = estimate.model.completed_ if is_annealed else X
    centred = np.nan_to_num(X - np.nanmean(X, axis=0), copy=False)
    gram = centred.T @ centred
    weights, notes = estimate.matrix[:m], []
    edges = weights != 0
    unweighted = estimate.partly_directed or np.array_equal(weights, edges)
    if unweighted and edges.any():
        notes.append("The method gives no weights, so they are fitted by least squares.")
    fitted = TableFit(estimate, weights, confidence, X, gram, notes, is_annealed)
    if in_stages:
        return _with_context(fitted, rules, unweighted)
    return replace(fitted, weights=least_squares(gram, edges)) if unweighted else fitted


def resampled(design: Design, resamples: int, seed: int) -> Iterator[Indices]:
    """The rows of each resample. A series is drawn in blocks that keep their order."""
    n = len(design.values)
    length = max(round(n ** (1 / 3)), 2 * design.depth) if design.depth else 1
    for index in range(resamples):
        starts = np.random.default_rng((seed, index)).integers(n, size=-(-n // length))
        yield (starts[:, None] + np.arange(length)).ravel()[:n] % n


def _fit_once(
    method: Method, table: pd.DataFrame, seed: int, jobs: int, progress: bool, known: dict[str, Any]
) -> Estimate:
    offered = {"progress": progress, "n_jobs": effective_n_jobs(jobs)}
    running = {
        name: value
        for name, value in offered.items()
        if method.accepts(name) and name not in method.settings.params
    }
    timed = progress and not method.ours  # ours show their own progress
    shape = "{desc} is running: {elapsed}"
    with tqdm(
        desc=method.label, bar_format=shape, delay=1, leave=False, disable=not timed
    ) as clock:
        return fit_table(method, table, seed, clock.update, **known, **running)


def _bootstrap(outcomes: "tqdm[Estimate | FitError]", design: Design) -> Confidence:
    counts, links = np.zeros((2, design.variables, design.variables))
    fits = failures = 0
    for outcome in outcomes:
        fits += 1
        if isinstance(outcome, Exception):
            failures += 1
        else:
            edges = outcome.matrix != 0
            counts += edges
            links += edges | edges.T
    meaning = f"the share of {fits:,} bootstrap fits that agree"
    if design.depth:
        meaning += ", each on blocks of successive rows"
    if failures:
        meaning += f"; {failures:,} of them failed, and count as having no edges"
    return Confidence(counts / fits, links / fits, meaning, failures)


def _with_context(fitted: TableFit, rules: Constraints, unweighted: bool) -> TableFit:
    """Choose each variable's causes in the context, beside the parents that the method found."""
    m, size = len(fitted.weights), len(fitted.gram)
    edges: Flags = np.pad(fitted.weights != 0, ((0, 0), (0, size - m))) | rules.required[:m]
    probabilities = rules.required[:m].astype(float)
    for node in range(m):
        given = np.flatnonzero(edges[node]).tolist()
        free = m + np.flatnonzero(rules.allowed[node, m:] & ~edges[node, m:])
        found = select(fitted.gram, len(fitted.values), node, given, free.tolist())
        edges[node, found.chosen], probabilities[node, found.chosen] = True, found.probabilities
    weights = least_squares(fitted.gram, edges)
    if not unweighted:
        weights[:, :m] = fitted.weights
    within = fitted.confidence
    values, links = (np.hstack([x, probabilities[:, m:]]) for x in (within.values, within.links))
    confidence = replace(within, values=values, links=links)
    return replace(
        fitted, weights=weights, confidence=confidence, notes=[*fitted.notes, _IN_STAGES]
    )


def _check_honoured(method: Method, matrix: Matrix, rules: Constraints, names: list[str]) -> None:
    """Taking a `knowledge` parameter does not prove that a user's method obeys it."""
    broken = np.where(matrix != 0, ~rules.allowed, rules.required)
    if broken.any():
        edges = listed(
            f"{names[source]} → {names[target]}" for target, source in np.argwhere(broken)
        )
        raise InputError(f"Method '{method.name}' did not honour the knowledge about {edges}.")
