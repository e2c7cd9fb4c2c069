"""Where the data contradicts the model, which edges that touches, and so which edges are sure."""

from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from scipy.sparse.csgraph import connected_components

from .arrays import Floats, Indices, Mask
from .context.fit import ExtendedFit, settled
from .context.order import TESTED_ROWS, drifting
from .context.regression import standardised
from .dependence import Dependence
from .knowledge import Constraints

SURE = 0.9
SIGNED = 2.2  # standard errors, beyond which an interval from a few hundred draws leaves zero out
FALSE_ALARMS = 0.01  # of each dependence check, over all its pairs together
GAUSSIAN_LEVEL = 0.05
FEW_VALUES = 10
FEW_VALUES_MODELLED = 4  # for a method that has a model of two-valued columns and of ratings
# A dependence with a smaller sum of squared correlations, which only many rows can show, is found
# at true edges of real tables as often as at wrong ones.
LEAST_STRENGTH = 0.01
LEAST_STRENGTH_CURVED = 0.05  # a fitted curve is never quite the true one
FEW_ROWS = 100
MIN_TESTED_ROWS = 20
MAX_TESTED_ROWS = 10_000  # what a check misses in so many rows is too weak to matter


class Outcome(NamedTuple):
    findings: list[tuple[Any, ...]]  # names and numbers; the worst first
    touched: Mask
    untested: int = 0  # variables that have no residual


class Assessment(NamedTuple):
    """The matrices are shaped like the fit's. A check that could not be made has no outcome."""

    outcomes: dict[str, Outcome]
    directions: Any  # directed, uncertain, assumed, undirected or both ways
    direction_confidence: Floats  # of the fits or draws that join a pair; undirected counts half
    doubted: Mask  # beyond what the probability says
    sure: Mask
    own_past_directed: Mask  # for each of the table's `own_past`
    own_past_sure: Mask


def assess(
    fit: ExtendedFit, derived: dict[Any, list[Any]], known: Constraints, time_ignored: bool = False
) -> Assessment:
    """`derived` has the computed columns with their terms; `known` is about the user's columns.

    `time_ignored` says that nobody decided whether the rows are a series.
    """
    table, m, edges = fit.table, fit.table.variables, fit.edges
    roots, owners = ~np.asarray(known.allowed.any(axis=1)), table.owners[:m]
    reversible = (known.allowed.T & ~known.precedes)[np.ix_(owners, owners)]
    outcomes = check(fit, derived, reversible, time_ignored)
    unordered = (table.lags > 0) & table.presumed
    doubted = np.logical_or.reduce([edges & unordered, *(o.touched for o in outcomes.values())])
    doubted |= _cancelling(fit)
    if (fit.probabilities >= SURE).any():  # a straight edge whose weight may as well be zero
        unsigned = abs(fit.weights) < SIGNED * fit.errors
        doubted |= edges & unsigned & ~fit.curved & ~table.is_category
    if table.bias:
        scales = standardised(fit.values)[1]
        doubted |= (
            edges & (table.lags > 0) & (abs(fit.weights) * scales < table.bias * scales[:m, None])
        )
    for source, target in fit.said.get("undecided_edges_", []):
        doubted[[source, target], [target, source]] = True

    assumed = table.is_category & ~roots[table.owners]
    one_way, links = fit.probabilities[:, :m], fit.links[:, :m]
    both_ways = np.maximum(one_way + one_way.T - links, 0)
    shares = np.where(assumed | unordered, np.nan, np.ones(edges.shape))
    shares[:, :m] = np.minimum((one_way - both_ways / 2) / np.where(links, links, np.nan), 1)

    directions = np.empty(edges.shape, object)
    directions.fill("directed")  # one string, where np.full would make one for each pair
    directions[doubted | (shares < SURE)] = "uncertain"
    directions[:, assumed] = "assumed"
    both = edges[:, :m] & edges[:, :m].T
    directions[:, :m][both] = "undirected" if fit.partly_directed else "both ways"
    sure = (directions == "directed") & (fit.probabilities >= SURE)
    own = np.array([abs(edge.weight) >= table.bias for edge in table.own_past], bool)
    own &= not table.presumed
    own_sure = own & (np.array([edge.probability for edge in table.own_past]) >= SURE)
    return Assessment(outcomes, directions, shares, doubted, sure, own, own_sure)


def _cancelling(fit: ExtendedFit) -> Mask:
    """Edges that only undo what a column's own past carries over from an edge one lag nearer.

    A memory that lies in the column's noise leaves just these, without any later effect.
    """
    table, found = fit.table, np.zeros_like(fit.edges)
    places = {key: k for k, key in enumerate(zip(table.variable_of, table.lags, strict=True))}
    for i, k in np.argwhere(fit.edges & (table.lags > 0)):
        nearer, own = places.get((table.variable_of[k], table.lags[k] - 1)), places.get((i, 1))
        if table.variable_of[k] != i and nearer is not None and own is not None:
            carried = fit.weights[i, nearer] * fit.weights[i, own]
            found[i, k] = carried and abs(fit.weights[i, k] + carried) < 2 * fit.errors[i, k]
    return found


def check(
    fit: ExtendedFit, derived: dict[Any, list[Any]], reversible: Mask, time_ignored: bool
) -> dict[str, Outcome]:
    table, edges = fit.table, fit.edges
    m, n, names = table.variables, len(table.values), table.names
    rows = n + table.depth
    sample = np.sort(np.random.default_rng(0).permutation(n)[:MAX_TESTED_ROWS])
    X, residuals = _residuals(fit, sample)
    tested = np.count_nonzero(residuals == residuals, axis=0) >= MIN_TESTED_ROWS
    found = {}
    if tested.any():
        found["gaussian"] = _near_gaussian(fit, residuals, tested, reversible)
        found["order"] = _row_order(fit, residuals if n == len(X) else None)
        discrete = np.isin(np.arange(m), fit.said.get("discrete_columns_", []))
        tests = Dependence(residuals.T.astype(np.float32), X.T.astype(np.float32), discrete)
        found["parents"] = _on_parents(fit, tests, tested)
    if tested.sum() > 1:
        found["residuals"] = _on_each_other(tests, tested, edges, names)
    found = {name: found[name]._replace(untested=int((~tested).sum())) for name in found}
    if time_ignored and not table.depth and table.reading() in ("series", "presumed"):
        found["series"] = Outcome([()], edges)
    # Confidence falls with the rows by itself, but with very few nothing can be checked.
    few_rows = [(rows, m)] * (rows < max(FEW_ROWS, 2 * m))
    found["rows"] = Outcome(few_rows, edges & (n < MIN_TESTED_ROWS))
    found["values"] = _few_values(fit, table.values[sample, :m])
    if (shares := _shares(fit, table.values[sample, :m])).findings:
        found["shares"] = shares
    found["derived"] = _derived(derived, names[:m], edges)
    return {
        name: o._replace(touched=o.touched & edges & bool(o.findings)) for name, o in found.items()
    }


def _residuals(fit: ExtendedFit, rows: Indices) -> tuple[Floats, Floats]:
    """Standardised values and residuals; NaN where they rest on a cell that was not observed."""
    m, X, unknown = fit.table.variables, fit.values[rows], np.isnan(fit.table.values[rows])
    if "residuals_" in fit.said:
        residuals = fit.said["residuals_"][rows, :m].astype(float)
        unknown |= fit.said["set_aside_"][rows]
    else:
        filled = np.multiply(*standardised(X))
        residuals = filled[:, :m] - filled @ fit.slopes[0].T
        # A column that its parents determine exactly has only rounding noise for a residual.
        exact = residuals.std(axis=0) <= 1e-7 * filled[:, :m].std(axis=0)
        residuals[:, exact | ~settled(fit.edges)] = np.nan
    if unknown.any():
        lacking = unknown[:, :m] | (unknown.astype(np.float32) @ fit.edges.T > 0)
        X, residuals = np.where(unknown, np.nan, X), np.where(lacking, np.nan, residuals)
    return _with_gaps(X), _with_gaps(residuals)


def _with_gaps(X: Floats) -> Floats:
    Z = standardised(X)[0]
    return np.where(np.isnan(X) | ~Z.any(axis=0), np.nan, Z)


def _at_columns(marked: Mask, edges: Mask) -> Mask:
    """The edges within a row that have a marked variable at either end."""
    touched = np.zeros_like(edges)
    touched[:, : len(marked)] = marked[:, None] | marked
    return touched


def _rejected(squares: Floats, freedom: Any, least: Any) -> Indices:
    """Those χ² statistics that are strong and, with Bonferroni's correction, significant."""
    p_values, strong = np.ones(len(squares)), squares - freedom > least
    p_values[strong] = stats.chi2.sf(squares[strong], freedom[strong])
    return np.argsort(p_values, kind="stable")[: (p_values * len(p_values) < FALSE_ALARMS).sum()]


def _few_values(fit: ExtendedFit, X: Floats) -> Outcome:
    """Each finding has the number of values, or else the share of the commonest."""
    findings: dict[int, tuple[Any, ...]] = {}
    names, modelled = fit.table.names, fit.said.get("discrete_columns_")
    few = FEW_VALUES if modelled is None else FEW_VALUES_MODELLED
    for k in sorted({*range(X.shape[1])} - {*(modelled or [])}):
        counts = np.unique_counts(X[~np.isnan(X[:, k]), k]).counts
        if len(counts) <= min(few, len(X) // 2):
            findings[k] = names[k], len(counts)
        elif 2 * counts.max() > counts.sum():
            findings[k] = names[k], counts.max() / counts.sum()
    marked = np.isin(np.arange(X.shape[1]), list(findings))
    return Outcome(list(findings.values()), _at_columns(marked, fit.edges))


def _shares(fit: ExtendedFit, X: Floats) -> Outcome:
    """Parts of one whole push each other down, although none acts on another.

    No row of them passes 1 or 100, although their largest values together would.
    """
    m, touched = X.shape[1], np.zeros_like(fit.edges)
    positive = np.nanmin(X, axis=0, initial=np.inf) >= 0
    rivals = (fit.weights[:, :m] < 0) & np.outer(positive, positive)
    if not rivals.any():
        return Outcome([], touched)
    findings, (_, group) = [], connected_components(rivals, directed=False)
    for members in (group == k for k in np.flatnonzero(np.bincount(group) > 1)):
        most, unbound = np.nansum(X[:, members], axis=1).max(), np.nanmax(X[:, members], 0).sum()
        if any(most < 1.001 * whole < unbound for whole in (1, 100)):
            findings.append(([fit.table.names[k] for k in np.flatnonzero(members)],))
            touched[:, :m] |= np.outer(members, members)
    return Outcome(findings, touched)


def _derived(derived: dict[Any, list[Any]], names: list[Any], edges: Mask) -> Outcome:
    touched = _at_columns(np.isin(names, list(derived)), edges)
    for name, sources in derived.items():
        involved = np.isin(names, [name, *sources])
        touched[:, : len(names)] |= np.outer(involved, involved)
    return Outcome(list(derived.items()), touched)


def _near_gaussian(fit: ExtendedFit, residuals: Floats, tested: Mask, reversible: Mask) -> Outcome:
    """One non-Gaussian end is enough to orient an edge, and so is a curve, a lag or knowledge."""
    gaussian, touched, names = tested.copy(), np.zeros_like(fit.edges), fit.table.names
    test = stats.normaltest(residuals[:, tested], nan_policy="omit")
    gaussian[tested] = test.pvalue > GAUSSIAN_LEVEL
    touched[:, : len(touched)] = np.outer(gaussian, gaussian) & reversible
    touched &= fit.edges & ~fit.curved
    return Outcome([(names[j], names[i]) for i, j in np.argwhere(touched)], touched)


def _row_order(fit: ExtendedFit, residuals: Floats | None) -> Outcome:
    """A drift left in one residual can be what links it to any other column that drifts."""
    if residuals is None:  # those of a sample are not successive
        residuals = _residuals(fit, np.arange(TESTED_ROWS))[1]
    table, touched = fit.table, fit.edges
    if (left := drifting(residuals, table.values, table.line)).any():
        drifts = drifting(table.values, table.values, table.line)
        touched &= np.outer(drifts[: len(left)], drifts)
        touched &= _at_columns(left, touched) | left[:, None]
    return Outcome([(table.names[k],) for k in np.flatnonzero(left)], touched)


def _on_parents(fit: ExtendedFit, tests: Dependence, tested: Mask) -> Outcome:
    names, touched = fit.table.names, np.zeros_like(fit.edges)
    at = children, parents = np.nonzero(fit.edges & tested[:, None] & ~fit.table.is_category)
    squares = np.square(tests.on_parents(children, parents, wary=True)).sum(axis=(1, 2))
    least = np.where(fit.curved[at], LEAST_STRENGTH_CURVED, LEAST_STRENGTH) * tests.n
    failed = np.transpose(at)[_rejected(squares, tests.freedom(children, parents), least)]
    touched[*failed.T] = True
    return Outcome([(names[source], names[target]) for target, source in failed], touched)


def _on_each_other(tests: Dependence, tested: Mask, edges: Mask, names: list[Any]) -> Outcome:
    at, (squares, freedom) = np.nonzero(np.triu(np.outer(tested, tested), 1)), tests.on_each_other()
    first, second = np.array(at)[:, _rejected(squares[at], freedom[at], LEAST_STRENGTH * tests.n)]
    touched = np.zeros_like(edges)
    touched[first, second] = touched[second, first] = True
    return Outcome([(names[i], names[j]) for i, j in zip(first, second, strict=True)], touched)
