"""Choose a table's columns, say how each was read, and refuse those that no method can use."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError, unknown
from ..networks import repeated
from .derived import ends_in_sums, exactly_derived, is_covariance, nearly_derived
from .kinds import Column, Floats
from .time import row_labels
from .wording import counted, listed, quoted

MIN_ROWS = 4
MAX_MAGNITUDE = 1e100  # squares of values, and ratios of units, must still be floats
NOT_DATA = (
    "It is a correlation or covariance matrix. Directions are found from the shape of the data, "
    "which such a matrix has lost: give the table of samples that it was computed from."
)
Names = Sequence[str] | None
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # would act on a terminal, and break XML
_LEAVE_OUT = "Correct them, leave them out with --exclude, or choose others with --columns."
_NOTES = {
    "two-valued": "Read as variables with two values: {}.",
    "category": "Read as categories: {}.",
    "time": "Left out as dates or times, which label the rows: {}.",
    "identifier": "Left out as labels of the rows: {}. To make one a variable, name it in "
    "--categories, or in --columns if it is a number.",
}


@dataclass(frozen=True)
class Table:
    """The variables as floats or categories, and what the rest of the source said about them."""

    frame: pd.DataFrame
    notes: list[str]
    derived: dict[str, list[str]]  # columns that others determine, but for rounding
    # The rest have an entry for each row of the source.
    kept: NDArray[np.bool_]  # whether the frame has it
    places: pd.Index  # its line in the file, or its row in the DataFrame
    time: Floats | None
    groups: NDArray[np.intp] | None  # its unit

    @property
    def with_gaps(self) -> pd.DataFrame:
        """The frame with an empty row for each that was skipped, since a series breaks there."""
        if self.kept.all():
            return self.frame
        return self.frame.set_axis(np.flatnonzero(self.kept)).reindex(range(len(self.kept)))


def choose(names: list[str], columns: Names, exclude: Names) -> list[str]:
    left_out = set(known(exclude or [], names))
    wanted = names if columns is None else dict.fromkeys(known(columns, names))
    chosen = [name for name in wanted if name not in left_out]
    if twice := [name for name in repeated(names) if name in chosen]:
        raise InputError(f"Several columns are named {quoted(twice)}. {_LEAVE_OUT}")
    if garbled := list(filter(_CONTROL.search, chosen)):
        raise InputError(f"Names hold control characters: {quoted(garbled)}. {_LEAVE_OUT}")
    return chosen


def known(entries: Sequence[str], names: list[str]) -> list[str]:
    """An entry is a name, or else names with commas between them."""
    found = []
    for entry in [entries] if isinstance(entries, str) else entries:
        found += [entry] if entry in names else [name.strip() for name in entry.split(",")]
    for name in found:
        if name not in names:
            raise unknown("column", name, names)
    return found


def checked(
    names: list[str],
    read: Callable[[str, bool], Column],
    named: bool,
    places: pd.Index,
    dates: Floats | None,
    drop_incomplete: bool,
    notes: list[str],
) -> Table:
    """The table of the columns that `read(name, is_variable)` gives.

    Numbers that the user `named` are variables. `dates` come from a column that was not chosen.
    All that is wrong with the columns goes into one message, so that one more try settles it.
    """
    columns = {name: read(name, named) for name in names}
    time, groups, found = row_labels(columns, dates)
    columns |= {} if named else found
    if time is not None:
        time = np.asarray(pd.Series(time).ffill().bfill(), np.float64)
    labels = [name for name in names if columns[name].kind in ("time", "identifier")]
    if len(names) - len(labels) < 2 or 2 < len(labels) == len(names):  # as in a table of ranks
        columns |= {name: read(name, True) for name in labels}
    problems = [f"{name!r} {c.remark}" for name, c in columns.items() if c.kind == "unusable"]
    variables = _of_kind(columns, "number", "two-valued", "category")
    numbers = list(_of_kind(columns, "number", "two-valued").values())
    if len(numbers) == len(places) > 0 and is_covariance(np.transpose(numbers)):
        raise InputError(NOT_DATA)
    notes = notes + _how_read(columns)
    if len(variables) + len(problems) < 2:
        reason = f"A graph needs two columns or more, not just {quoted(variables) or 'none'}."
        raise InputError(" ".join([reason, *notes]))

    kept, on_rows = _rows_to_keep(variables, numbers, places, drop_incomplete)
    notes += on_rows
    if not kept.all():
        variables = {name: values[kept] for name, values in variables.items()}
    if kept.sum() < MIN_ROWS:
        raise InputError(f"It has {counted(kept.sum(), 'complete row')}; {MIN_ROWS} are needed.")

    flaws = {name: _flaw(values, places[kept]) for name, values in variables.items()}
    problems += [f"{name!r} {flaw}" for name, flaw in flaws.items() if flaw]
    frame = pd.DataFrame({name: variables[name] for name, flaw in flaws.items() if not flaw})
    exact, near = _derived(frame)
    if problems or exact:
        problems += [derivation(name, on, name in exact) for name, on in (near | exact).items()]
        raise InputError(f"Columns that cannot be used: {'; '.join(problems)}. {_LEAVE_OUT}")
    return Table(frame, notes, near, kept, places, time, groups)


def _rows_to_keep(
    variables: dict[str, Floats],
    numbers: list[Floats],
    places: pd.Index,
    drop_incomplete: bool,
) -> tuple[NDArray[np.bool_], list[str]]:
    gaps = {name: pd.isna(values) for name, values in variables.items()}
    skipped = np.logical_and.reduce([np.full(len(places), bool(gaps)), *gaps.values()])
    notes = [f"Skipped as empty: {places.name} {listed(places[skipped])}."] * bool(skipped.any())
    if ends_in_sums(numbers):
        skipped[-1] = True
        notes.append(f"Skipped as totals: {places.name} {places[-1]}.")
    # A column with no values at all is refused by name, and must not take every row with it.
    gaps = {name: gap & ~skipped for name, gap in gaps.items() if not gap.all()}
    incomplete = np.logical_or.reduce([np.zeros_like(skipped), *gaps.values()])
    if not incomplete.any():
        return ~skipped, notes
    rows = f"{incomplete.sum():,} of {counted(int(np.sum(~skipped)), 'row')}"
    where = listed(f"{name!r} {_where(gap, places)}" for name, gap in gaps.items() if gap.any())
    if drop_incomplete:
        return ~skipped & ~incomplete, [*notes, f"Dropped {rows} with missing cells: {where}."]
    return ~skipped, [*notes, f"Cells are missing in {rows}: {where}."]


def derivation(name: str, sources: list[str], is_exact: bool = False) -> str:
    relation = "duplicates" if is_exact and len(sources) == 1 else "is computed from"
    return f"{name!r} {relation} {quoted(sources)}"


def _of_kind(columns: dict[str, Column], *kinds: str) -> dict[str, Floats]:
    return {
        name: c.values for name, c in columns.items() if c.kind in kinds and c.values is not None
    }


def _how_read(columns: dict[str, Column]) -> list[str]:
    def described(*kinds: str) -> list[str]:
        chosen = ((name, c.remark) for name, c in columns.items() if c.kind in kinds)
        return [f"{name!r} ({remark})" if remark else repr(name) for name, remark in chosen]

    notes = [note.format(listed(them, 50)) for k, note in _NOTES.items() if (them := described(k))]
    coded = [text for text in described("number") if text.endswith(")")]
    return notes + [f"Read as codes for a missing value: {listed(coded, 50)}."] * bool(coded)


def _where(flags: NDArray[np.bool_], places: pd.Index) -> str:
    return f"({places.name} {listed(places[flags], most=3)})"


def _flaw(values: Floats | pd.Categorical, places: pd.Index) -> str:
    if isinstance(values, pd.Categorical):
        return "is constant" * (len(values.unique()) < 2)
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    size = max(highest, -lowest)
    if np.isnan(size):
        return "is empty"
    if np.isinf(size):
        return f"is infinite {_where(np.isinf(values), places)}"
    if (filled := np.count_nonzero(~np.isnan(values))) < MIN_ROWS:
        return f"has only {counted(int(filled), 'value')}"
    if lowest == highest:
        return "is constant"
    in_range = 1 / MAX_MAGNITUDE <= size <= MAX_MAGNITUDE
    return "" if in_range else "is too large or small to compute with"


def _derived(frame: pd.DataFrame) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The columns that others determine exactly, and those that they determine but for rounding."""
    numbers = frame.select_dtypes("number")
    X, names = numbers.to_numpy(), list(numbers.columns)
    exact, near = (
        {names[column]: [names[k] for k in sources] for column, sources in find(X).items()}
        for find in (exactly_derived, nearly_derived)
    )
    # A second name for the same groups, or their number, would be taken for a category's effect.
    for category in frame.columns.difference(names):
        codes = frame[category].cat.codes.to_numpy()
        _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
        leader = first[inverse]
        for name in frame.columns.drop(category) if len(first) < len(codes) / 2 else []:
            values = frame[name].to_numpy() if name in names else frame[name].cat.codes.to_numpy()
            if category not in exact and (values == values[leader]).all():
                same = len(np.unique(values)) == len(first)
                (exact if same else near)[name] = [category]
    return exact, near
