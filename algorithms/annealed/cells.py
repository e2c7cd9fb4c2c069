"""Single cells given the rest of their row: which are errors, and what the unknown ones hold."""

import numpy as np
from scipy.special import expit

from ..arrays import Floats, Indices
from .graph_space import ParentLists
from .model import FittedGraph, Model
from .noise import GAUSSIAN_ENTROPY, HEAVY_TAILED, LOGISTIC, log_density
from .table import limited

_GRID = np.linspace(-1, 1, 20)
_REACH = 4.5  # deviations that a grid covers on each side
_ZOOMS = 4
_HEAVY_SHARE = 0.02  # of each noise, so that a light-tailed shape does not make errors of its tails
_ERROR_SCALE = 7.0  # deviations, of the Cauchy distribution from which an error comes
_ERROR_PSEUDOCOUNT = 0.1
_UNUSUAL_VALUE, _UNUSUAL_NOISE = 2.0, 3.0  # deviations; only a cell beyond both can be an error
_CELLS_AT_ONCE = 1000  # their grids then stay in the processor's cache


def mend_cells(model: Model, graph: ParentLists, rng: np.random.Generator) -> int:
    """Judge the cells and draw the unknown ones; returns the number newly set aside."""
    table, fitted = model.table, FittedGraph(model, graph)
    before = table.set_aside.any()
    found = _judge_cells(fitted, rng)
    if before or table.unknown.any():
        draw_cells(fitted, rng)
        model.refresh()
    return found


def _judge_cells(fitted: FittedGraph, rng: np.random.Generator) -> int:
    """Set aside the cells that their rows contradict, and give back the others.

    A heavy-tailed noise shows in the variable's children; an error does not. The share of errors
    is estimated. Returns the number of cells newly set aside.
    """
    table, binary = fitted.model.table, fitted.binary
    p, before = table.observed, table.set_aside
    unusual = (abs(table.values[:p]) > _UNUSUAL_VALUE) & (
        abs(fitted.residuals()[:p]) > _UNUSUAL_NOISE
    )
    variables, rows = np.nonzero(
        before | unusual & table.kept & ~table.piled & ~table.mostly_constant[:, None]
    )
    if not len(variables):
        return 0
    recorded = table.on_model_scale(variables, rows)
    # Outside a transform's domain it is NaN.
    possible = (abs(recorded) < 1e15) & ~table.coded[variables, rows]
    recorded = np.where(possible, recorded, table.values[variables, rows])
    log_factors, replacements = np.empty(len(rows)), np.empty(len(rows))

    def weigh(cells: Indices) -> None:
        at, value = (variables[cells], rows[cells]), recorded[cells]
        replacements[cells], log_mass = _draw(fitted, *at, rng)
        as_error = log_mass - np.log(np.pi * _ERROR_SCALE * (1 + (value / _ERROR_SCALE) ** 2))
        log_factors[cells] = as_error - _log_conditional(fitted, *at, value[:, None])[:, 0]
        # A two-valued variable's family knows nothing of a third value, so its noise stands in.
        third = binary[at[0]]
        log_factors[cells[third]] += np.log1p(value[third] ** 4)

    # Cells are judged with the rest of their row as recorded: a real extreme comes in company.
    _assign(fitted, variables, rows, recorded)
    errors, share = ~possible, 0.01
    for cells in np.array_split(np.arange(len(rows)), len(rows) // _CELLS_AT_ONCE + 1):
        weigh(cells)
    for _ in range(30):
        expected = expit(log_factors + np.log(share)).sum()
        share = (expected + _ERROR_PSEUDOCOUNT) / table.missing.size
    # One error makes its neighbours look wrong too, so each row loses its worst cell first.
    while len(open_ := np.flatnonzero(~errors & (log_factors > -np.log(share)))):
        open_ = open_[np.argsort(-log_factors[open_])]
        worst = open_[np.unique(rows[open_], return_index=True)[1]]
        errors[worst] = True
        _assign(fitted, variables[worst], rows[worst], replacements[worst])
        if len(others := np.setdiff1d(open_, worst)):
            weigh(others)
    table.set_aside = np.zeros_like(before)
    table.set_aside[variables[errors], rows[errors]] = True
    return int(np.count_nonzero(table.set_aside & ~before))


def draw_cells(fitted: FittedGraph, rng: np.random.Generator) -> None:
    """One Gibbs sweep over the cells that are missing, set aside or hidden."""
    table = fitted.model.table
    rows, variables = np.nonzero(table.unknown.T)
    turns = np.arange(len(rows)) - np.searchsorted(rows, rows)  # one cell of each row at a time
    by_turn = np.argsort(turns, kind="stable")
    cuts = np.union1d(np.cumsum(np.bincount(turns)), np.arange(0, len(rows), _CELLS_AT_ONCE))
    for cells in np.split(by_turn, cuts)[1:-1]:
        at = variables[cells], rows[cells]
        _assign(fitted, *at, _draw(fitted, *at, rng)[0])


def redraw_hidden(model: Model, graph: ParentLists, rng: np.random.Generator) -> float:
    """Draw each hidden cause anew; returns the draws' log density above a Gaussian's."""
    fitted, rows, density = FittedGraph(model, graph), np.arange(model.table.n), 0.0
    for cause in range(model.table.observed, model.p):
        at = np.full(len(rows), cause), rows
        values, log_masses = _draw(fitted, *at, rng)
        density += (_log_conditional(fitted, *at, values[:, None])[:, 0] - log_masses).sum()
        density += len(rows) * (GAUSSIAN_ENTROPY + np.log(values.std()))
        _assign(fitted, *at, values)
    model.refresh()
    return density


def _draw(
    fitted: FittedGraph, variables: Indices, rows: Indices, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """A draw for each cell, and the log of its density's integral, from a grid that zooms in."""
    table, binary = fitted.model.table, fitted.binary[variables]
    lowest, highest = table.bounds(variables, rows)
    centres = fitted.means[variables, rows].clip(lowest, highest)
    reaches = _REACH * np.exp(fitted.log_scales[variables, rows].astype(float))
    draws, log_masses, cells = np.empty(len(rows)), np.empty(len(rows)), np.arange(len(rows))
    for _ in range(_ZOOMS):
        low = np.maximum(centres - reaches, lowest[cells])
        high = np.minimum(centres + reaches, highest[cells])
        steps, two = (high - low) / len(_GRID), binary[cells]
        grid = low[:, None] + steps[:, None] * (np.arange(len(_GRID)) + rng.random((len(low), 1)))
        grid[two] = np.where(_GRID > 0, highest[cells[two], None], lowest[cells[two], None])
        steps[two] = 2 / len(_GRID)
        log_weights = _log_conditional(fitted, variables[cells], rows[cells], grid)
        peaks = log_weights.max(axis=1)
        weights = np.exp(log_weights - peaks[:, None])
        weights /= (totals := weights.sum(axis=1))[:, None]
        chosen = (weights.cumsum(axis=1)[:, :-1] < rng.random((len(low), 1))).sum(axis=1)
        draws[cells] = grid[np.arange(len(low)), chosen]
        log_masses[cells] = peaks + np.log(totals * steps)
        centres = (weights * grid).sum(axis=1)
        spreads = np.sqrt((weights * (grid - centres[:, None]) ** 2).sum(axis=1))
        coarse = (spreads < 0.7 * steps) & ~two
        cells, centres, reaches = cells[coarse], centres[coarse], (3 * spreads + steps)[coarse]
        if not len(cells):
            break
    return draws, log_masses


def _log_conditional(
    fitted: FittedGraph, variables: Indices, rows: Indices, grid: Floats
) -> Floats:
    """For each cell and value: the log density of its own family and its children's, summed."""
    cells, children, mean_changes, scale_changes = _effects(fitted, variables, rows, grid)
    at = children, rows[cells]
    owners = np.concatenate([variables, children])
    own_means, own_scales = (
        np.broadcast_to(part[variables, rows][:, None], grid.shape)
        for part in (fitted.means, fitted.log_scales)
    )
    values = np.vstack(
        [grid, np.broadcast_to(fitted.model.table.values[at][:, None], mean_changes.shape)]
    )
    means = np.vstack([own_means, fitted.means[at][:, None] + mean_changes])
    log_scales = np.vstack([own_scales, fitted.log_scales[at][:, None] + scale_changes])
    residuals = ((values - means) * np.exp(-log_scales)).clip(-1e15, 1e15)
    heavy = np.log(_HEAVY_SHARE) + log_density(HEAVY_TAILED, residuals)
    densities = np.empty_like(residuals)
    for shape in np.unique(shapes := fitted.shapes[owners]):
        its = shapes == shape
        if shape == LOGISTIC:
            densities[its] = log_density(shape, np.sign(values[its]) * means[its])
        else:
            own, floor = log_density(shape, residuals[its].clip(-100, 100)), heavy[its]
            densities[its] = floor + np.log1p(np.exp(own - floor)) * (abs(residuals[its]) < 100)
            densities[its] -= log_scales[its]
    totals = densities[: len(grid)]
    if len(cells):
        with_children, starts = np.unique(cells, return_index=True)
        totals[with_children] += np.add.reduceat(densities[len(grid) :], starts)
    return totals  # type: ignore[no-any-return]


def _effects(
    fitted: FittedGraph, variables: Indices, rows: Indices, grid: Floats
) -> tuple[Indices, Indices, Floats, Floats]:
    """Each pair of a cell and a child, and how the child's mean and log scale would change."""
    table = fitted.model.table
    counts = fitted.out_degrees[variables]
    cells = np.repeat(np.arange(len(rows)), counts)
    edges = (
        np.arange(len(cells)) + (fitted.first_edges[variables] - counts.cumsum() + counts)[cells]
    )
    now = table.values[variables, rows][cells, None]
    means = fitted.edge_weights[edges, :1] * (grid[cells] - now)
    scales = np.zeros_like(means)
    weights, rates = fitted.edge_weights[edges, 1:], fitted.edge_rates[edges, 1:]
    if len(bent := np.flatnonzero(weights.any(axis=1) | rates.any(axis=1))):
        which = np.searchsorted(table.flexible, variables[cells[bent]])
        changes = table.terms(which, grid[cells[bent]]) - table.terms(which, now[bent])
        means[bent] += np.einsum("et,etg->eg", weights[bent], changes)
        scales[bent] = np.einsum("et,etg->eg", rates[bent], changes)
    children = fitted.edge_children[edges]
    for child, pair, weight in zip(*fitted.interactions, strict=True):
        for own, other in (table.products[pair], table.products[pair, ::-1]):
            at = np.flatnonzero((children == child) & (variables[cells] == own))
            slopes = (
                weight * table.product_factors[pair] * limited(table.values[other, rows[cells[at]]])
            )
            means[at] += slopes[:, None] * (limited(grid[cells[at]]) - limited(now[at]))
    return cells, children, means, scales


def _assign(fitted: FittedGraph, variables: Indices, rows: Indices, values: Floats) -> None:
    cells, children, means, scales = _effects(fitted, variables, rows, values[:, None])
    np.add.at(fitted.means, (children, rows[cells]), means[:, 0])
    np.add.at(fitted.log_scales, (children, rows[cells]), scales[:, 0])
    fitted.model.table.values[variables, rows] = values
