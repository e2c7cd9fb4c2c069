"""Which columns say when each row was recorded, and of which unit."""

import re
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .kinds import TIME_NAME, YEARS, Column, Floats, is_in_order
from .numbers import are_whole

_DAY = 86_400
SECONDS = {"year": 365.25 * _DAY, "quarter": 91.31 * _DAY, "month": 30.44 * _DAY}
SECONDS |= {"week": 7 * _DAY, "day": _DAY, "hour": 3_600, "minute": 60, "second": 1}
_CALENDAR = {"year": "year|yr", "quarter": "quarter|qtr", "month": "month|mo?nth|mon?"}
_CALENDAR |= {"week": "week", "day": "day", "hour": "hour|hr", "minute": "minute"}
_PARTS = "|".join(f"(?P<{part}>{spellings})" for part, spellings in _CALENDAR.items())
_PART_NAME = re.compile(rf"(?i)(?:{_PARTS})(?: ?[(\[].*)?")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_DISTINCT = 0.9  # of the rows; a clock that is put back repeats an hour
_FULL = 0.5  # of the rows that a panel's units and times could make
_LEAST_TIMES, _LEAST_ROWS = 4, 20  # for a time that only its pattern shows
_FEW_UNITS = 5  # so few may be treatments, and stay in the graph

Times = dict[Any, Floats]  # by the names of the columns that make each


class RowLabels(NamedTuple):
    time: Floats | None = None
    seconds: Floats | None = None  # the same, if dates or the columns' names give it a unit
    groups: Any = None  # each row's unit
    columns: dict[str, Column] = {}  # noqa: RUF012 - those that turned out to be labels


def row_labels(columns: dict[str, Column], dates: Floats | None) -> RowLabels:
    """`dates` come from a column that was not chosen. An empty row gets the labels before it."""
    gaps = (np.isnan(c.values) for c in columns.values() if c.kind in ("number", "two-valued"))
    filled = ~np.logical_and.reduce([*gaps])
    if np.all(filled) or not np.any(filled):
        return _of_filled_rows(columns, dates)
    some = {
        n: c if c.values is None else c._replace(values=c.values[filled])
        for n, c in columns.items()
    }
    *parts, labels = _of_filled_rows(some, None if dates is None else dates[filled])
    rows = np.maximum(np.cumsum(filled) - 1, 0)
    time, seconds, groups = (None if part is None else part[rows] for part in parts)
    return RowLabels(time, seconds, groups, labels)


def _of_filled_rows(columns: dict[str, Column], dates: Floats | None) -> RowLabels:
    whole = {name: c.values for name, c in columns.items() if _is_whole(c)}
    levels = {n: c.values.codes for n, c in columns.items() if isinstance(c.values, pd.Categorical)}
    times: Times = {
        (n,): c.values for n, c in columns.items() if c.kind == "time" and c.values is not None
    }
    times |= {} if dates is None else {(): dates}
    for name in [n for n, c in columns.items() if c.kind == "category"]:
        words = [word.lower()[:3] for word in columns[name].values.categories]
        for known in _MONTHS, ["q1", "q2", "q3", "q4"]:
            if set(words) <= set(known) and levels[name].min() >= 0:
                whole[name] = np.array([known.index(word) + 1.0 for word in words])[levels[name]]
    dated = {key: times[key] for key in times if all(columns[name].is_dates for name in key)}
    calendars, seconds = _calendars(whole, times, dated)
    for name, column in columns.items():
        if column.kind in ("number", "time") and not column.is_dates and (part := _part_of(name)):
            seconds.setdefault((name,), column.values * SECONDS[part])
    seconds |= dated
    for names, time in (calendars | times).items():
        is_dense = len(time) > _FULL * np.ptp(time) or is_in_order(time)
        if len(pd.unique(time)) > _DISTINCT * len(time) and (names in times or is_dense):
            return RowLabels(
                time, seconds.get(names), None, {name: Column("time") for name in names}
            )

    units = {name: pd.factorize(values)[0] for name, values in (whole | levels).items()}
    units = {name: codes for name, codes in units.items() if 0 < codes.max() < len(codes) / 1.5}
    blocked = [
        name for name in units if np.count_nonzero(np.diff(units[name])) == units[name].max()
    ]
    named = {(n,): c.values for n, c in columns.items() if c.kind == "number" and TIME_NAME(n)}
    pairs = list(product((calendars | times | named).items(), units))
    # Without a name to go by, one of the two must fill the table block by block.
    unnamed = [
        (((time,), whole[time]), unit)
        for first, second in product(blocked, units)
        for unit, time in ((first, second), (second, first))
        if time in whole and time in units and len(whole[time]) >= _LEAST_ROWS
        if _FULL <= len(units[unit]) / (units[unit].max() + 1) / (units[time].max() + 1) <= 1
        if unit == first or units[unit].max() >= _FEW_UNITS
        if _is_clock(whole[time], units[unit]) and (unit in levels or _is_numbering(whole[unit]))
    ]
    pairs += sorted(unnamed, key=lambda pair: not YEARS[0] < pair[0][1].min() < YEARS[1])
    for (names, time), unit in pairs:
        if unit not in names and _is_panel(time, units[unit]):
            labels = {name: Column("time") for name in names}
            if units[unit].max() >= _FEW_UNITS:
                labels[unit] = Column("identifier")
            return RowLabels(time, seconds.get(names), units[unit], labels)
    groups = [units[name] for name in blocked if columns[name].kind == "identifier"]
    key = next(iter(times), None)
    return RowLabels(times.get(key), seconds.get(key), max(groups, key=np.max, default=None))


def _is_whole(column: Column) -> bool:
    if column.kind not in ("number", "two-valued", "time") or column.values is None:
        return False
    return are_whole(column.values) and bool(np.isfinite(column.values).all())


def _part_of(name: str) -> str | None:
    """The part of a calendar that a column is named after."""
    found = _PART_NAME.fullmatch(name)
    return found.lastgroup if found else None


def _calendars(whole: dict[str, Floats], times: Times, dated: Times) -> tuple[Times, Times]:
    """The moments that columns such as year, month and day make together, also below a date.

    They come in steps that skip any hours or months without rows, and in seconds.
    """
    given = {_part_of(name): name for name in whole}
    parts = {part: given[part] for part in _CALENDAR if part in given}
    names, values = tuple(parts.values()), {part: whole[name] for part, name in parts.items()}
    if "month" in values:
        values.pop("quarter", None)
        if "day" in values and values["day"].max() > 7:
            months = 12 * (values.pop("year", 1972) - 1970) + values.pop("month") - 1
            first = months.astype(int).astype("M8[M]").astype("M8[D]").astype(float)
            values["day"] = first + values["day"]
            values.pop("week", None)

    def elapsed(some: dict[str, Floats]) -> Any:
        return sum(SECONDS[part] * counts for part, counts in some.items())

    found: dict[Any, list[Floats]] = {names: list(values.values())} if len(names) > 1 else {}
    seconds = dict.fromkeys(found, elapsed(values))
    clock = {part: values[part] for part in values if SECONDS[part] < _DAY}
    for key, time in times.items() if clock else ():
        days = np.unique_inverse(time).inverse_indices.astype(float)
        found[*key, *names] = [days, *clock.values()]
        seconds |= {(*key, *names): time + elapsed(clock)} if key in dated else {}
    moments = {}
    for key, (time, *finer) in found.items():
        for part in finer:
            distinct = np.unique(part)
            time = time * (np.ptp(part) + np.diff(distinct).min(initial=np.ptp(part) + 1)) + part
        moments[key] = time / np.diff(np.unique(time)).min(initial=np.inf)
    return moments, seconds


def _is_panel(time: Floats, units: Any) -> bool:
    """Whether the units share most of their times, and none has one twice."""
    moments, times = pd.factorize(time)
    full = 1.5 * len(times) < len(time) >= _FULL * (units.max() + 1) * len(times)
    return bool(full and moments.min() >= 0 and pd.Index(units * len(time) + moments).is_unique)


def _is_clock(time: Floats, units: Any) -> bool:
    """Whether it rises within each unit, mostly by one and the same step."""
    order = np.argsort(units, kind="stable")
    steps = np.diff(time[order])[np.diff(units[order]) == 0]
    is_even = len(steps) and steps.min() > 0 and np.mean(steps == np.median(steps)) > 0.8
    return bool(is_even and len(np.unique(time)) >= _LEAST_TIMES)


def _is_numbering(values: Floats) -> bool:
    """Whether they tell units apart, rather than measure a setting in a few round steps."""
    distinct = np.unique(values)
    return bool(np.diff(distinct).min() == 1 or len(distinct) > _LEAST_ROWS)
