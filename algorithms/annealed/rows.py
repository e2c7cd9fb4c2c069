"""What the model says of every row, also in a table that is too long to search on whole."""

from copy import copy
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices, Mask, Singles
from .cells import mend_cells
from .model import FittedGraph
from .table import WorkingTable

MOST_ROWS = 50_000  # that the search looks at
_MENDING_ROUNDS = 3


class Cells(NamedTuple):
    """Variables × rows."""

    completed: Floats  # in the data's units, then the hidden causes
    set_aside: Mask
    known: Mask  # neither missing nor set aside
    residuals: Singles

    @classmethod
    def of(cls, fitted: FittedGraph) -> "Cells":
        table, p = fitted.model.table, fitted.model.table.observed
        completed, residuals = table.values.copy(), fitted.residuals()[:p]
        for variable in range(p):
            completed[variable] = table.completed(variable) * table.units[variable]
        completed[:p] += table.centres[:, None]
        residuals[table.missing | table.set_aside] = residuals[fitted.binary[:p]] = np.nan
        return cls(completed, table.set_aside, ~(table.missing | table.set_aside), residuals)


def searched_rows(raw: Floats, rows: Indices, some: Indices) -> Indices:
    """`some` of the rows, with enough others to leave no column constant."""
    if len(some) == len(rows):
        return rows
    for column in raw.T:
        if not np.fmax.reduce(column[some]) > np.fmin.reduce(column[some]):
            some = np.append(some, [np.nanargmin(column), np.nanargmax(column)])
    return some


def cells_of_part(
    fitted: FittedGraph, searched: Floats, part: Floats, rng: np.random.Generator
) -> Cells:
    """Refit the graph to other rows, and mend them. `searched` holds the rows it was found on."""
    old, model, count = fitted.model.table, copy(fitted.model), part.shape[1]
    # The rows with each variable's least and greatest kept value go along, so that it varies.
    values = np.where(old.kept, old.values[: old.observed], np.nan)
    anchors = np.append(np.nanargmin(values, axis=1), np.nanargmax(values, axis=1))
    model.table = table = WorkingTable(np.hstack([part, searched[:, anchors]]), old.outlines)
    table.flexible, table.products, table.curve_terms = old.flexible, old.products, old.curve_terms
    table.set_aside[:, count:] = old.set_aside[:, anchors]
    for variable, transform in old.transforms.items():
        table.set_aside[variable] |= np.isnan(transform(table.recorded[variable]))
        table.set_aside[variable] &= ~table.missing[variable]
        table.set_transform(variable, transform)
    model.refresh()
    if len(hidden := old.values[old.observed :]):
        weights = np.linalg.lstsq(old.values[: old.observed].T, hidden.T)[0]
        table.values = np.vstack([table.values, weights.T @ table.values])
        model.refresh()
    for _ in range(_MENDING_ROUNDS if len(hidden) or not old.kept.all() else 1):
        mend_cells(model, fitted.graph, rng)
    return Cells._make(each[:, :count] for each in Cells.of(FittedGraph(model, fitted.graph)))
