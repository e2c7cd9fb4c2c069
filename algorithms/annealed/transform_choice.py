"""Choosing the scale on which each variable is linear: a logarithm, a power, or as recorded."""

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..scaling import standardise
from .families import Prices, fit_families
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
_FINALISTS = 3
_PRICE = 4.0  # nats, beside the odds against a transform


def skewed_variables(model: Model) -> Mask:
    table = model.table
    ordered = np.sort(table.values[: table.observed, :: -(-table.n // _MOST_ROWS)], axis=1)
    n = ordered.shape[1]
    low, middle, high = ordered[:, [n // 10, n // 2, n - 1 - n // 10]].T
    return abs(high + low - 2 * middle) > (high - low) * max(_SKEWED / np.sqrt(n), _LEAST_SKEW)  # type: ignore[no-any-return]


def choose_transforms(model: Model, graph: ParentLists, variables: Indices) -> int:
    """Give each variable, with its earlier values, the scale that fits their families best.

    Returns how many variables gained or lost a transform.
    """
    table, before = model.table, model.table.transforms.copy()
    for variable in np.unique(table.originals[variables]).tolist():
        if not table.censored[variable].any():
            copies = np.flatnonzero(table.originals == variable)
            if (best := _best_transform(model, graph, variable)) != table.transforms.get(variable):
                for each in copies.tolist():
                    table.set_transform(each, best)
    if before != table.transforms:
        model.refresh()
    return len(set(table.originals[[*before.keys() ^ table.transforms.keys()]]))


def _best_transform(model: Model, graph: ParentLists, variable: int) -> Transform | None:
    """By the likelihood with the Jacobian. Only the best by the Gaussian score get the full one."""
    table, current = model.table, model.table.transforms.get(variable)
    copies, discrete = np.flatnonzero(table.originals == variable), table.discrete[variable]
    copies = copies[np.argsort(table.lags[copies])]
    known = ~(table.missing[copies] | table.set_aside[copies])
    values = table.recorded[copies][known]
    if not (found := _candidates(table.recorded[variable, known[0]], values, discrete)):
        return current
    options = [*dict.fromkeys([None, current, *found])]
    rows = np.flatnonzero(known[0])[:: -(-known[0].sum() // _MOST_ROWS)]
    records = np.array([table.completed(each)[rows] for each in copies.tolist()])
    records = records.clip(values.min(), values.max())
    versions = np.array([option(records) if option else records for option in options])
    scores = np.array([each.log_slope(records[0]).sum() if each else 0 for each in options])
    scores -= len(rows) * np.log(standardise(versions)[1][:, 0])
    scores *= not discrete  # it has no density, so only straightness counts
    transformed = set(table.originals[[*table.transforms]]) - {variable}
    others, columns = len(transformed), np.count_nonzero(table.lags == 0)
    scores[1:] -= _PRICE + _LEAST_GAIN * len(rows) * (not discrete)
    scores[1:] -= max(np.log((columns - others) / (others + 0.3)), 0)

    trial, prices = _Trial(model, graph, copies, rows, versions), model.prices(rough=True)
    rough = scores + trial.scores(prices._replace(spread=np.inf), np.arange(len(options)))
    finalists = np.union1d([0, options.index(current)], np.argsort(-rough)[:_FINALISTS])
    exact = scores[finalists] + trial.scores(model.prices(), finalists)
    return options[int(finalists[np.nanargmax(exact)])]


def _candidates(record: Floats, values: Floats, discrete: bool) -> list[Transform]:
    """Each is defined for all the `values`."""
    ordered = np.sort(record)
    ordered[[0, -1]] = values.min(), values.max()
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


class _Trial:
    """A variable's family and those of its copies' children, with versions in the copies' places.

    `versions` is versions × copies × rows, and the first copy is the variable itself.
    """

    def __init__(
        self, model: Model, graph: ParentLists, copies: Indices, rows: Indices, versions: Floats
    ) -> None:
        design, (children, parents), count = model.design, graph.edges(), len(versions)
        nodes = np.union1d(copies[0], children[np.isin(parents, copies)])
        self._sizes = sizes = graph.sizes[nodes]
        families = graph.families[nodes, : sizes.max() + 1]
        families = np.where(np.arange(families.shape[1]) <= sizes[:, None], families, copies[0])
        members, local = np.unique(families, return_inverse=True)
        versions, copies = versions[:, used := np.isin(copies, members)], copies[used]
        terms = model.p + np.flatnonzero(np.isin(model.owners()[model.p :], members))
        own, bends = model.table.values[np.ix_(members, rows)], design.rows[np.ix_(terms, rows)]
        standardise(regressors := np.vstack([own, *versions, bends]))
        places = np.tile(np.arange(len(members)), (count, 1))
        of_versions = len(members) + np.arange(count * len(copies)).reshape(count, -1)
        places[:, np.searchsorted(members, copies)] = of_versions
        self._families = places[:, local]
        members = np.append(members, np.tile(copies, count))
        first_terms = len(members) + np.searchsorted(terms, design.blocks[members])
        blocks = np.where(design.blocks[members] < 0, -1, first_terms)
        pairs = [
            (*pair, len(members) + np.searchsorted(terms, product[2]))
            for product in design.products[np.isin(design.products[:, :2], members).all(axis=1)]
            for pair in np.unique(
                places[:, np.searchsorted(members[: len(own)], product[:2])], axis=0
            )
        ]
        kinds = design.discrete[members], design.binary[members], design.untied[members]
        products = np.array(pairs, np.int64).reshape(-1, 3)
        self._design = design_of(regressors, blocks, design.curve_terms, products, *kinds)

    def scores(self, prices: Prices, versions: Indices) -> Floats:
        families = np.concatenate(self._families[versions])
        fits = fit_families(self._design, prices, families, np.tile(self._sizes, len(versions)))
        return fits.scores.reshape(len(versions), -1).sum(axis=1)  # type: ignore[no-any-return]
