"""The table that the chains see: transformed, completed, and with any hidden causes as columns."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Indices, Mask
from ..codes import missing_codes
from ..kernels.lanes import padded
from ..scaling import inverse_or_zero, standardise
from .families import SPREAD_TERMS, Regressors
from .transforms import Transform

_FENCE = 1.3  # times the way from the median to the 5% or 95% point, beyond that point
_TIES = 0.1  # the chance that two rows agree, from which a lopsided variable is discrete
_RARE_TIES = 0.003  # and up to which they cannot pass for peaks of a density
_MOST_REDRAWN = 1000  # rows, beyond which a hidden cause is drawn only once
_HIDDEN_LAGS = (2, 3)  # the least and the most rows after which a hidden series may act
_MANY_VALUES = 20  # distinct ones, from which a variable is taken to be measured
_PILE = 0.03  # of the rows: so many at one end, where other values hardly repeat, are censored
_MOST_CENSORED = 0.7
_FORETOLD = 0.6  # a correlation
_CENSORED_REACH = 6.0  # deviations from the mean
_KNOTS = (0.5, 0.15, 0.85, 0.03, 0.97, 0.33, 0.67)  # quantiles, in the order of their use
_KNEE = 0.3  # deviations over which a curve term bends
_REACH = 2.5  # deviations
_TERM_RIDGE = 1e-6  # the terms of a variable with few values are collinear


class Outlines(NamedTuple):
    """What is known of a variable, or of each, before any graph. NaN stands for none."""

    centre: Any
    unit: Any
    low: Any  # the fences, beyond which a cell is set aside at first
    high: Any
    floor: Any  # the values at which it is censored
    ceiling: Any
    pile: Any  # its commonest value, if that is common
    codes: Any  # two values that stand for a missing one
    discrete: Any  # whether its values pile up near one end, as counts do
    untied: Any  # whether they hardly repeat


class Series(NamedTuple):
    """For each variable of a table whose rows are in the order of time."""

    originals: Indices  # the variable of which it is an earlier value, or else itself
    lags: Indices  # how many rows earlier


class WorkingTable:
    """Variables are rows here. `values` is what the model explains, standardised by `design`.

    A recorded value is centres + units · `recorded`. A kept cell's entry in `values` is its
    transformed record, less `shifts` and over `scales`; the other cells are drawn.
    """

    def __init__(
        self, recorded: Floats, outlines: Outlines | None = None, series: Series | None = None
    ) -> None:
        self.observed, self.n = recorded.shape
        alone = Series(np.arange(self.observed), np.zeros(self.observed, np.int64))
        self.originals, self.lags = series or alone
        # Up to which a hidden cause may act. If there are any, the rows are in the order of time.
        self.hidden_lags = int(np.clip(self.lags.max(), *_HIDDEN_LAGS)) if series else 0
        self.corrections: Floats | None = None
        self.missing: Mask = np.isnan(recorded)
        self.outlines = outlines or _outlines(recorded, self.originals)
        (
            self.centres,
            self.units,
            low,
            high,
            self._floors,
            self._ceilings,
            pile,
            codes,
            self.discrete,
            self._untied,
        ) = self.outlines
        self.coded: Mask = (recorded == codes[:, :1]) | (recorded == codes[:, 1:])
        self.piled: Mask = (recorded == pile[:, None]) & ~self.coded  # and so never an error
        self.set_aside: Mask = (
            (recorded < low[:, None]) | (recorded > high[:, None])
        ) & ~self.piled | self.coded
        self.censored: Mask = (recorded == self._floors[:, None]) | (
            recorded == self._ceilings[:, None]
        )
        self.mostly_constant: Mask = self.piled.mean(axis=1) > 0.5
        self.set_aside[self.mostly_constant] &= self.coded[self.mostly_constant]
        recorded -= self.centres[:, None]
        recorded /= self.units[:, None]
        self.recorded = recorded
        self.values = np.where(self.missing | self.set_aside, 0, recorded)
        self._give_back_foretold()
        self.shifts, self.scales = np.zeros(self.observed), np.ones(self.observed)
        self.transforms: dict[int, Transform] = {}
        self.flexible: Indices = np.zeros(0, np.int64)  # the variables that have terms
        self.products: Indices = np.zeros((0, 2), np.int64)  # the pairs of those that may interact
        self.curve_terms = 3 if self.n < 250 else 5 if self.n < 2000 else 7

    def _give_back_foretold(self) -> None:
        """Errors fall anywhere. Far-out cells that another variable foretells are its effects."""
        far = self.set_aside & ~self.coded
        if len(some := np.flatnonzero(far.sum(axis=1) > 2)):
            flags, others = far[some].astype(np.float32), self.values.astype(np.float32)
            standardise(flags), standardise(others)
            shared = abs(flags @ others.T) / self.n
            shared[np.arange(len(some)), some] = 0
            for variable in some[shared.max(axis=1) > _FORETOLD]:
                self.set_aside[variable] = self.coded[variable]
                self.values[variable, far[variable]] = self.recorded[variable, far[variable]]

    @property
    def kept(self) -> Mask:
        return ~(self.missing | self.set_aside | self.censored)

    @property
    def unknown(self) -> Mask:
        """The cells that are drawn given their row. A hidden series also depends on other rows."""
        unknown = np.full(self.values.shape, not self.hidden_lags and self.n < _MOST_REDRAWN)
        unknown[: self.observed] = ~self.kept
        return unknown

    def on_model_scale(self, variables: Indices, rows: Indices) -> Floats:
        """What `values` would hold for these cells if they were kept."""
        values = self.recorded[variables, rows]
        for variable in self.transforms.keys() & set(variables.tolist()):
            values[variables == variable] = self.transforms[variable](values[variables == variable])
        return (values - self.shifts[variables]) / self.scales[variables]

    def completed(self, variable: int) -> Floats:
        """A variable's records, with the drawn cells brought to the same scale."""
        record, drawn = (
            self.recorded[variable].copy(),
            self.missing[variable] | self.set_aside[variable],
        )
        values = self.values[variable, drawn] * self.scales[variable] + self.shifts[variable]
        if transform := self.transforms.get(variable):
            values = transform.inverse(values.clip(*transform(_ends(record[~drawn]))))
        record[drawn] = values
        return record  # type: ignore[no-any-return]

    def formula(self, variable: int) -> str | None:
        if transform := self.transforms.get(variable):
            return transform.formula(self.centres[variable], self.units[variable])
        bounds = ("below", self._floors[variable]), ("above", self._ceilings[variable])
        sides = [f"{side} {bound:.6g}" for side, bound in bounds if not np.isnan(bound)]
        return f"censored {' and '.join(sides)}" if sides else None

    def bounds(self, variables: Indices, rows: Indices) -> tuple[Floats, Floats]:
        """What an unknown cell lies between: the kept values' ends, or past one if censored."""
        low, high = self.lowest[variables], self.highest[variables]
        at = np.minimum(variables, self.observed - 1), rows
        side = np.sign(self.recorded[at]) * (self.censored[at] & (variables < self.observed))
        return (
            np.where(side > 0, high, np.where(side < 0, -_CENSORED_REACH, low)),
            np.where(side < 0, low, np.where(side > 0, _CENSORED_REACH, high)),
        )

    def correct(self, variables: Indices, changes: Floats) -> None:
        """Take out what the chains have no model of: errors of measurement, and feedback."""
        self.corrections = np.zeros((self.observed, self.n))
        self.corrections[variables] = changes * self.scales[variables, None]
        self.values[variables] += changes

    def set_transform(self, variable: int, transform: Transform | None) -> None:
        record, kept = self.completed(variable), self.kept[variable]
        record = record.clip(*_ends(record[kept]))
        self.transforms.pop(variable, None)
        if transform:
            self.transforms[variable], record = transform, transform(record)
        self.values[variable], self.shifts[variable], self.scales[variable] = record, 0, 1

    def design(self) -> Regressors:
        """Standardise the values, and make the regressors of the family scores from them."""
        values, p, n, flexible = self.values, len(self.values), self.n, self.flexible
        means, spreads = standardise(values)
        self.shifts += self.scales * means[: self.observed]
        self.scales *= spreads[: self.observed]
        kept, shown = self.kept, values[: self.observed]
        self.lowest, self.highest = values.min(axis=1), values.max(axis=1)
        low = self.lowest[: self.observed] = np.where(kept, shown, np.inf).min(axis=1)
        high = self.highest[: self.observed] = np.where(kept, shown, -np.inf).max(axis=1)
        binary = np.zeros(p, bool)
        binary[: self.observed] = (~kept | (shown == low[:, None]) | (shown == high[:, None])).all(
            1
        )

        width = self.curve_terms + SPREAD_TERMS
        blocks = np.full(p, -1)
        blocks[flexible] = p + width * np.arange(len(flexible))
        if len(flexible):
            places = (np.array(_KNOTS[: self.curve_terms]) * n).astype(int)
            self._knots = np.sort(values[flexible], axis=1)[:, places]
            self._term_means = np.zeros((len(flexible), width))
            self._term_factors = np.ones((len(flexible), width))
            terms = self.terms(np.arange(len(flexible)), values[flexible])
            self._term_means, spreads = standardise(terms)
            self._term_factors = inverse_or_zero(spreads)
            products = limited(values[self.products]).prod(axis=1)
            self.product_factors = inverse_or_zero(standardise(products)[1])
            values = np.vstack([values, terms.reshape(-1, n), products])
        rows = np.arange(len(values) - len(self.products), len(values))
        return design_of(
            values,
            blocks,
            self.curve_terms * bool(len(flexible)),
            np.column_stack([self.products, rows]),
            binary | np.pad(self.discrete, (0, p - self.observed)),
            binary,
            np.pad(self._untied, (0, p - self.observed)),
        )

    def terms(self, which: Indices, values: Floats) -> Floats:
        """The terms of the variables flexible[which] at these values: variables × terms × values.

        A curve term is a hyperbola, which bends at its knot and is straight far from it.
        """
        knots, near = self._knots[which], limited(values)
        curves = np.sqrt((values[:, None] - knots[..., None]) ** 2 + _KNEE**2)
        terms = np.concatenate([curves, near[:, None], abs(near)[:, None]], axis=1)
        terms -= self._term_means[which, :, None]
        terms *= self._term_factors[which, :, None]
        return terms.astype(float, copy=False)


def limited(values: NDArray[Any]) -> NDArray[Any]:
    """A far-out value changes a spread or a product no further."""
    return values.clip(-_REACH, _REACH)


def design_of(regressors: Floats, blocks: Indices, *others: Any) -> Regressors:
    """From standardised rows: one for each entry of `blocks`, then the terms."""
    count, n = regressors.shape
    gram, terms = regressors @ regressors.T, np.arange(len(blocks), count)
    gram /= n
    gram[terms, terms] = 1 + _TERM_RIDGE
    rows = padded(np.broadcast_to(1.0, (count + 1, n)))
    rows[:-1, :n] = regressors
    return Regressors(n, rows, gram, blocks, *others)


def _ends(values: Floats) -> Floats:
    return np.array([values.min(), values.max()])


def _outlines(recorded: Floats, originals: Indices) -> Outlines:
    """A variable's earlier values share its outline, so that one transform suits them all."""
    distinct, places = np.unique_inverse(originals)
    each = (_outline(recorded[variable]) for variable in distinct)
    return Outlines._make(np.array(part)[places] for part in zip(*each, strict=True))


def _outline(record: Floats) -> Outlines:
    """It rests on the distinct values, so that no pile of zeros rules."""
    distinct, counts = np.unique(record[~np.isnan(record)], return_counts=True)
    codes = missing_codes(record) if max(counts[0], counts[-1]) > 1 else []
    if codes:
        counts, distinct = counts[own := ~np.isin(distinct, codes)], distinct[own]
    shares, least_pile, last = counts / counts.sum(), max(_PILE, 4 / counts.sum()), len(counts) - 1
    tail = min(round(0.05 * last + 0.3), last // 4)
    low, middle, high = distinct[tail], distinct[last // 2], distinct[last - tail]
    ways = np.maximum([middle - low, high - middle], (high - low) / 8)
    fences, bounds = (low - _FENCE * ways[0], high + _FENCE * ways[1]), [np.nan, np.nan]
    median = distinct[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
    pile = distinct[shares.argmax()] if shares.max() >= least_pile else np.nan
    for end, near, beside in ((0, low, shares[1:6]), (-1, high, shares[-6:-1])):
        piled = least_pile <= shares[end] < _MOST_CENSORED and last > _MANY_VALUES
        # A pile far from the rest, or before a long tail, is the variable's own.
        adjoins = abs(distinct[end] - near) < ways[end] / 2 and ways[-1 - end] < 4 * ways[end]
        if piled and adjoins and shares[end] > 4 * beside.mean():
            bounds[end], shares[end] = distinct[end], 0
    shorter, longer = sorted([median - distinct[0], distinct[-1] - median])
    ties = shares @ shares - 1 / counts.sum()
    discrete = ties > _TIES and longer > 2 * shorter
    (low, high), (floor, ceiling), unit = fences, bounds, high - low
    codes = [*codes, np.nan, np.nan][:2]
    return Outlines(
        middle, unit, low, high, floor, ceiling, pile, codes, discrete, ties < _RARE_TIES
    )
