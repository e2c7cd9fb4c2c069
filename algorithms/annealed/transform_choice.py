"""Choosing the scale on which each variable is linear: a logarithm, a power, or as recorded."""

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..scaling import standardise
from .families import fit_families
from .graph_space import ParentLists
from .model import Model
from .table import design_of
from .transforms import Asinh, Logit, Power, Transform

_MOST_ROWS = 2000  # that the choice looks at
_LEAST_VALUES = 10  # distinct ones; fewer are levels, whose spacing the likelihood cannot judge
# By power: how far the origin lies beyond the last value, in ways from there to the median.
_OFFSETS = {
    0.0: tuple(2.0**k for k in range(-7, 3)),
    1 / 3: (0.003, 0.03, 0.2),
    0.5: (0.003, 0.03, 0.2),
}
_ASINH_WIDTHS = (0.03, 0.1, 0.3)  # in the table's units
_LOGIT_MARGINS = (0.001, 0.01, 0.05)  # as shares of the range
_SKEWED = 2.3  # standard errors of the deciles' skewness
_LEAST_SKEW = 0.12
_LEAST_GAIN = 0.03  # nats a row: less only makes up for a noise shape that is not quite right
_PRICE = 4.0  # nats, beside the odds against a transform


def skewed_variables(model: Model) -> Mask:
    table = model.table
    ordered = np.sort(table.values[: table.observed, :: -(-table.n // _MOST_ROWS)], axis=1)
    n = ordered.shape[1]
    low, middle, high = ordered[:, [n // 10, n // 2, n - 1 - n // 10]].T
    return abs(high + low - 2 * middle) > (high - low) * max(_SKEWED / np.sqrt(n), _LEAST_SKEW)  # type: ignore[no-any-return]


def choose_transforms(model: Model, graph: ParentLists, variables: Indices) -> int:
    """Give each variable the scale that fits its family and its children's best.

    The likelihood includes the Jacobian. Returns how many variables gained or lost a transform.
    """
    table, before = model.table, set(model.table.transforms)
    children, parents = graph.edges()
    for variable in variables.tolist():
        rows = np.flatnonzero(~(table.missing[variable] | table.set_aside[variable]))
        record, current = table.recorded[variable, rows], table.transforms.get(variable)
        if table.censored[variable].any() or not (
            options := _candidates(record, table.discrete[variable])
        ):
            continue
        if current and current not in options:
            options.append(current)
        step = -(-len(rows) // _MOST_ROWS)
        rows, record = rows[::step], record[::step]
        versions = np.array([record, *(option(record) for option in options)])
        scores = np.array([0, *(option.log_slope(record).sum() for option in options)])
        scores -= len(rows) * np.log(standardise(versions)[1])
        scores *= not table.discrete[variable]  # it has no density, so only straightness counts
        scores += _fit_versions(
            model, graph, variable, children[parents == variable], rows, versions
        )
        others = len(table.transforms) - bool(current)
        scores[1:] -= (
            _PRICE
            + _LEAST_GAIN * len(rows) * (not table.discrete[variable])
            + max(np.log((table.observed - others) / (others + 0.3)), 0)
        )
        if (best := [None, *options][np.nanargmax(scores)]) != current:
            table.set_transform(variable, best)
    model.refresh()
    return len(before ^ table.transforms.keys())


def _candidates(record: Floats, discrete: bool) -> list[Transform]:
    ordered = np.sort(record)
    if np.count_nonzero(np.diff(ordered)) + 1 < (3 if discrete else _LEAST_VALUES):
        return []
    low, middle, high = ordered[[0, len(ordered) // 2, -1]].tolist()
    if discrete:
        side, end = (1, low) if ordered.mean() > middle else (-1, high)
        step = float(abs(ordered - end)[ordered != end].min())
        return [Power(side, end - side * step * k, 0.0) for k in (1, 4)]
    below, above = map(_least_offset, (ordered, ordered[::-1]))
    side, end, nearest = (1, low, below) if ordered.mean() > middle else (-1, high, above)
    options: list[Transform] = [
        Power(side, end - side * max(share * abs(middle - end), nearest), power)
        for power, shares in _OFFSETS.items()
        for share in shares
    ]
    options += [Asinh(middle, width) for width in _ASINH_WIDTHS]
    margins = [share * (high - low) for share in _LOGIT_MARGINS]
    options += [Logit(low - max(margin, below), high + max(margin, above)) for margin in margins]
    return list(dict.fromkeys(options))


def _least_offset(ordered: Floats) -> float:
    """An origin right beside a pile of equal first values would make their density infinite."""
    pile = int(np.count_nonzero(ordered == ordered[0]))
    return float(abs(ordered[min(2 * pile, len(ordered) - 1)] - ordered[0]) / 4)


def _fit_versions(
    model: Model,
    graph: ParentLists,
    variable: int,
    children: Indices,
    rows: Indices,
    versions: Floats,
) -> Floats:
    """The score of the variable's family and its children's, with each version in its place."""
    design, nodes, count = model.design, np.append(variable, children), len(versions)
    sizes = graph.sizes[nodes]
    families = graph.families[nodes, : sizes.max() + 1]
    families = np.where(np.arange(families.shape[1]) <= sizes[:, None], families, variable)
    members, local = np.unique(families, return_inverse=True)
    owners = model.owners()
    terms = model.p + np.flatnonzero(np.isin(owners[model.p :], members))
    regressors = np.vstack(
        [model.table.values[np.ix_(members, rows)], versions, design.rows[np.ix_(terms, rows)]]
    )
    standardise(regressors)
    members = np.append(members, [variable] * count)
    first_terms = len(members) + np.searchsorted(terms, design.blocks[members])
    blocks = np.where(design.blocks[members] < 0, -1, first_terms)
    places = np.arange(len(members) - count, len(members))[:, None, None]
    families = np.where(families == variable, places, local).reshape(-1, families.shape[1])
    pairs = np.array(
        [
            (a, b, len(members) + np.searchsorted(terms, row))
            for first, second, row in design.products.tolist()
            for a in np.flatnonzero(members == first)
            for b in np.flatnonzero(members == second)
        ],
        np.int64,
    )
    kinds = design.discrete[members], design.binary[members]
    small = design_of(regressors, blocks, design.curve_terms, pairs.reshape(-1, 3), *kinds)
    scores = fit_families(small, model.prices(), families, np.tile(sizes, count)).scores
    return scores.reshape(count, -1).sum(axis=1)  # type: ignore[no-any-return]
