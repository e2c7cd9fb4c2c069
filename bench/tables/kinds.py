"""What a column is: a number, a two-valued variable, a category, or a label of the rows."""

import re
import warnings
from contextlib import suppress
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

from ..algorithms import missing_codes
from .numbers import MISSING, are_whole, is_number, parse_column, shown
from .scales import ranks_of
from .wording import counted, listed

Floats = NDArray[np.float64]
Kind = Literal["number", "two-valued", "category", "time", "identifier", "idle", "unusable"]

MAX_CATEGORIES = 50
ROWS_PER_CATEGORY = 3
_STRAY_TEXT = 0.05  # less text than this among numbers is a slip, not a category
MIN_COUNTED_ROWS = 10  # fewer whole numbers can be consecutive by chance
YEARS = (1500, 2200)
_HEAD = 100  # rows that rule most kinds out, which spares reading a long column

_TRUTH = dict.fromkeys(("no", "n", "false", "f", "0"), 0.0)
_TRUTH |= dict.fromkeys(("yes", "y", "true", "t", "1"), 1.0)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{1,2}:\d\d|(1[89]|20)\d\d[-/ ]?(q\d|[-/mw]\d\d)$"
    rf"|(\d\d?[-. ]*)?{_MONTH}[-., ]+\d",
    re.IGNORECASE,
)
# A number with a bound, a unit, or an accountant's sign: (5) or 5-.
_DRESSED = re.compile(
    r"[<>≤≥~$€£¥]\s*[-+]?[\d.,]+|[-+]?[\d.,]+(\s*[%°$€£]\w?| \S+|[a-zµ/*]+|-)|\([\d.,]+\)"
)
_ID_NAME = re.compile(
    r"(?i:((.*[ _.])?id|(p|s|u|hh|pat|subj|case|user)id|subject|patient|participant|respondent)"
    r"([ _.]?(id|no|nr|num|number))?|(case|record|serial|seq)[ _.]?(no|nr|num|number)|seqn"
    r"|row[ _.]?names?)|.*[a-z]I[dD]"
)
_ROW_NAME = re.compile(r"(?i)index|row|obs|case|no\.?|nr\.?|number|#")
TIME_NAME = re.compile(
    r"(?i)(t|time|date|year|quarter|month|week|day|hour|minute|second|step|period|wave|visit)s?"
    r"([ _(\[].*)?"
).fullmatch
_DATE_NAME = re.compile(r"(?i)(.*[ _.])?(date|datetime|timestamp)")
_EVEN = 1.2  # more than the longest month over the shortest
_FEW_WORDS = 5  # more different ones among numbers are no slips


class Column(NamedTuple):
    """`values` are floats, or a Categorical for a category or an identifier that repeats.

    A time's values put the rows in order. They are None where a label has nothing to offer.
    An idle column is left out, and an unusable one is refused. The `remark` says why.
    """

    kind: Kind
    values: Any = None
    remark: str = ""
    is_dates: bool = False  # the values are then seconds since the first


def from_numbers(name: str, values: Floats, is_category: bool, is_variable: bool) -> Column:
    """`is_category` and `is_variable` are the user's word, which overrides the signs."""
    if is_category:
        return of_levels(pd.Categorical(values), is_category)
    head = values[:_HEAD][np.isfinite(values[:_HEAD])]
    if not is_variable and len(head) and (label := _numeric_label(name, values, head)):
        return label
    codes = missing_codes(values)
    remark = listed(f"{c:.15g} = missing in {counted(np.sum(values == c), 'cell')}" for c in codes)
    values = np.where(np.isin(values, codes), np.nan, values) if codes else values
    few = len(np.unique(head)) <= 3 and len(np.unique(values[~np.isnan(values)])) == 2
    return Column("two-valued" if few else "number", values, remark)


def from_cells(
    name: str, cells: pa.Array, mark: str, places: pd.Index, is_category: bool, is_variable: bool
) -> Column:
    """The same for text, in which `mark` is the decimal mark and `places` names each row."""
    values, text = parse_column(cells, mark)
    if not text.any():
        return from_numbers(name, values, is_category, is_variable)
    words = cells.filter(text)[:_HEAD].to_pylist()
    numbers = int(np.count_nonzero(~np.isnan(values)))
    if not is_category and text.sum() > numbers and _most(_DATE.match, words):
        return Column("time", _times(cells), is_dates=True)
    column = of_levels(levels := _levels(cells), is_category)
    if column.kind == "identifier":
        slips = numbers >= text.sum() or _most(_DRESSED.fullmatch, words)
        slips = slips and not _ID_NAME.fullmatch(name) and not _are_codes(levels, words, values)
    else:
        slips = text.sum() < _STRAY_TEXT * numbers or sum(map(is_number, levels.categories)) > 5
    if slips and not is_category:
        place = f"{places.name} {places[int(text.argmax())]}"
        return Column("unusable", remark=f"holds text ({words[0][:40]!r} on {place})")
    return column


def _are_codes(levels: "pd.Categorical[Any]", words: list[str], values: Floats) -> bool:
    """Whole numbers among codes such as AB 300, or numbering groups of rows of which one is 12A."""
    if (values % 1 > 0).any() or _most(_DRESSED.fullmatch, words):
        return False
    count = len(levels.categories)
    in_groups = int(np.count_nonzero(np.diff(levels.codes))) < count <= len(levels) / 2
    return _most(re.compile(r"\d").search, words) and (in_groups or len({*words}) > _FEW_WORDS)


def times_in(cells: pa.Array) -> Floats | None:
    """The times in a column that is no variable, if it holds dates."""
    return _times(cells) if _most(_DATE.match, cells[:_HEAD].to_pylist()) else None


def _most(matches: Any, words: list[str]) -> bool:
    return 2 * sum(bool(matches(word)) for word in words) > len(words)


def _numeric_label(name: str, values: Floats, head: Floats) -> Column | None:
    timed, whole = TIME_NAME(name), are_whole(head)
    if _DATE_NAME.fullmatch(name):
        return Column("time", values)
    if not (timed or whole):
        return None
    known = values[~np.isnan(values)]
    steps = np.diff(np.sort(known)) if len(np.unique(head)) == len(head) else np.zeros(1)
    if timed and steps.min(initial=1) > 0 and np.allclose(steps, steps[:1], rtol=0.01, atol=0):
        return Column("time", values)
    if not whole:
        return None
    counts_rows = len(known) >= MIN_COUNTED_ROWS and (steps == 1).all()
    if _ID_NAME.fullmatch(name) and not (counts_rows and name.lower().startswith("row")):
        column = of_levels(pd.Categorical(values), False)
        if column.kind in ("category", "identifier"):
            return column
    if counts_rows or (_ROW_NAME.fullmatch(name) and (np.diff(known) > 0).all()):
        return Column("time", values) if YEARS[0] < known.min() < YEARS[1] else Column("identifier")
    return None


def _levels(cells: pa.Array) -> "pd.Categorical[Any]":
    encoded = pc.dictionary_encode(cells)
    words = [" ".join(shown(word).split()) for word in encoded.dictionary.to_pylist()]
    # Among words, "none" is a treatment and "-" the opposite of "+".
    missing = set(MISSING) - {"none"} - ({"-"} if "+" in words else set())
    spelling: dict[str, str] = {}
    levels = [None if w.lower() in missing else spelling.setdefault(folded(w), w) for w in words]
    return pd.Categorical(levels).take(encoded.indices.to_numpy())


def folded(word: str) -> str:
    """Letter case tells only genotypes such as AA and Aa apart."""
    return (
        word
        if len(word) == 2 and len(set(word.lower())) == 1
        else normalize("NFKC", word).casefold().rstrip(".")
    )


def of_levels(values: "pd.Categorical[Any]", is_category: bool) -> Column:
    levels = list(map(_shown_level, values.categories))
    if len(levels) < 2:
        return Column("idle", remark="is constant" if levels else "is empty")
    filled = int(np.count_nonzero(values.codes >= 0))
    most = filled if is_category else min(MAX_CATEGORIES, filled // ROWS_PER_CATEGORY)
    words = list(map(folded, levels))
    coding: list[Any] = [_TRUTH.get(word) for word in words]
    if set(coding) != {0, 1} and len(levels) == 2:
        coding = ranks_of(*words) or [0, 1]
    elif set(coding) != {0, 1}:
        ranks = None if is_category or len(levels) > MAX_CATEGORIES else ranks_of(*words)
        coding = [rank + 1 for rank in ranks or []]
    if coding:
        remark = listed(
            f"{w[:40]!r} = {k:.0f}" for k, w in sorted(zip(coding, levels, strict=True))
        )
        kind: Kind = "number" if max(coding) > 1 else "two-valued"
        return Column(kind, np.array([*coding, np.nan])[values.codes], remark)
    if len(levels) <= most:
        return Column("category", values.rename_categories(_shown_level), f"{len(levels)} values")
    return Column("identifier", values if len(levels) <= filled / 2 else None)


def _shown_level(level: object) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def _times(cells: pa.Array) -> Floats | None:
    """None unless every cell is a date or missing, and the order of day and month is plain."""
    encoded = pc.dictionary_encode(cells)
    dates = ["" if date.lower() in MISSING else date for date in encoded.dictionary.to_pylist()]
    sample = next(filter(None, dates))
    with warnings.catch_warnings(action="ignore"):  # about `dayfirst`, which is tried both ways
        forms = {guess_datetime_format(sample, dayfirst=first) for first in (False, True)}
    forms |= {f"%{a}{s}%{b}{s}%y" for s in "/.-" for a, b in ("dm", "md")} | {"%d-%b-%y", "%b-%y"}
    readings = []
    for form in ["ISO8601", *sorted(filter(None, forms))]:
        with suppress(ValueError):
            times = pd.to_datetime(dates, format=form, utc=True)
            elapsed = pd.Series((times - times.min()).total_seconds())
            readings.append(elapsed.take(encoded.indices.to_numpy()).ffill().bfill().to_numpy())
            if form == "ISO8601":
                break
    if len(readings) > 1:  # 01/02/2024 reads both ways, but dates come in order or in even steps
        even = [t for t in readings if _unevenness(t) == _EVEN]
        readings = even if len(even) == 1 else list(filter(is_in_order, readings))
    return min(readings, key=_unevenness, default=None)


def is_in_order(times: Floats) -> bool:
    steps = np.diff(times)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _unevenness(times: Floats) -> float:
    """The longest step from one of the times to the next, over the shortest; at least _EVEN."""
    steps = np.diff(np.unique(times))
    return max(float(steps.max(initial=0) / steps.min(initial=np.inf)), _EVEN)
