"""Choose a table's columns, say how each was read, and leave out those that tell nothing."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError, unknown
from ..networks import repeated
from .derived import exactly_derived, holding_codes, is_covariance, nearly_derived
from .kinds import Column, Floats, of_levels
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
_VARIABLES = "number", "two-valued", "category"
_AS_CODES = "whose order the other columns do not follow; --columns keeps them numbers"
_NOTES = {
    "two-valued": "Read as variables with two values: {}.",
    "number": "Read as numbers: {}.",
    "category": "Read as categories: {}.",
    "time": "Left out as dates or times, which label the rows: {}.",
    "identifier": "Left out as free text or labels of the rows: {}. To make one a variable, name "
    "it in --categories, or in --columns if it is a number.",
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
    seconds: Floats | None  # the same, if it has a known unit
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
    time, seconds, groups, found = row_labels(columns, dates)
    columns |= {} if named else found
    if time is not None:
        time = np.asarray(pd.Series(time).ffill().bfill(), np.float64)
    labels = [name for name in names if columns[name].kind in ("time", "identifier")]
    if len(names) - len(labels) < 2 or 2 < len(labels) == len(names):  # as in a table of ranks
        telling = [name for name in labels if read(name, False).values is not None]
        enough = len(names) - len(labels) + len(telling) >= 2
        columns |= {name: read(name, True) for name in (telling if enough else labels)}
    numbers = list(_of_kind(columns, "number", "two-valued").values())
    if len(numbers) == len(places) > 0 and is_covariance(np.transpose(numbers)):
        raise InputError(NOT_DATA)
    columns = {name: _judged(column, places) for name, column in columns.items()}
    if problems := _remarks(columns, "unusable"):
        raise InputError(f"Columns that cannot be used: {problems}. {_LEAVE_OUT}")

    kept, on_rows = _rows_to_keep(_of_kind(columns, *_VARIABLES), places, drop_incomplete)
    if (rows := int(kept.sum())) < MIN_ROWS and len(_of_kind(columns, *_VARIABLES)) > 1:
        raise InputError(f"It has {counted(rows, 'complete row')}; {MIN_ROWS} are needed.")
    if not kept.all():
        for name, values in _of_kind(columns, *_VARIABLES).items():
            columns[name] = _judged(columns[name]._replace(values=values[kept]), places[kept])
    frame = pd.DataFrame(_of_kind(columns, *_VARIABLES))
    exact, near = _derived(frame) if frame.shape[1] > 1 else ({}, {})
    for name, sources in exact.items():
        columns[name] = Column("idle", remark=f"follows exactly from {quoted(sources)}")
    frame = frame.drop(columns=list(exact))
    if not named and (amounts := list(_of_kind(columns, "number", "two-valued"))):
        for name in (amounts[k] for k in holding_codes(frame[amounts].to_numpy())):
            if not columns[name].remark.startswith("'"):  # words that have an order keep it
                column = of_levels(pd.Categorical(frame[name]), True)
                columns[name] = column._replace(remark=f"{column.remark}, {_AS_CODES}")
                frame[name] = column.values
    notes = notes + _how_read(columns) + on_rows
    if frame.shape[1] < 2:
        reason = f"A graph needs two columns or more, not just {quoted(frame.columns) or 'none'}."
        raise InputError(" ".join([reason, *notes]))
    return Table(frame, notes, near, kept, places, time, seconds, groups)


def _rows_to_keep(
    variables: dict[str, Floats], places: pd.Index, drop_incomplete: bool
) -> tuple[NDArray[np.bool_], list[str]]:
    gaps = {name: pd.isna(values) for name, values in variables.items()}
    skipped = np.logical_and.reduce([np.full(len(places), bool(gaps)), *gaps.values()])
    notes = [f"Skipped as empty: {places.name} {listed(places[skipped])}."] * bool(skipped.any())
    gaps = {name: gap & ~skipped for name, gap in gaps.items()}
    incomplete = np.logical_or.reduce([np.zeros_like(skipped), *gaps.values()])
    if not incomplete.any():
        return ~skipped, notes
    rows = f"{incomplete.sum():,} of {counted(int(np.sum(~skipped)), 'row')}"
    where = listed(f"{name!r} {_where(gap, places)}" for name, gap in gaps.items() if gap.any())
    if drop_incomplete:
        return ~skipped & ~incomplete, [*notes, f"Dropped {rows} with missing cells: {where}."]
    return ~skipped, [*notes, f"Cells are missing in {rows}: {where}."]


def _of_kind(columns: dict[str, Column], *kinds: str) -> dict[str, Floats]:
    return {
        name: c.values for name, c in columns.items() if c.kind in kinds and c.values is not None
    }


def _remarks(columns: dict[str, Column], kind: str) -> str:
    return "; ".join(f"{name!r} {c.remark}" for name, c in columns.items() if c.kind == kind)


def _how_read(columns: dict[str, Column]) -> list[str]:
    notes = []
    for kind, note in _NOTES.items():
        chosen = [(name, c.remark) for name, c in columns.items() if c.kind == kind]
        if them := [f"{n!r} ({r})" if r else repr(n) for n, r in chosen if r or kind != "number"]:
            notes.append(note.format(listed(them, 50)))
    idle = _remarks(columns, "idle")
    return notes + [f"Left out, since they add nothing: {idle}."] * bool(idle)


def _where(flags: NDArray[np.bool_], places: pd.Index) -> str:
    return f"({places.name} {listed(places[flags], most=3)})"


def _judged(column: Column, places: pd.Index) -> Column:
    """A variable as it is, unless its values make it idle or unusable."""
    values = column.values
    if column.kind not in _VARIABLES or len(places) < MIN_ROWS:
        return column
    if (filled := int(np.count_nonzero(pd.notna(values)))) < MIN_ROWS:
        return Column(
            "idle", remark=f"has only {counted(filled, 'value')}" if filled else "is empty"
        )
    values = values.codes[values.codes >= 0] if column.kind == "category" else values
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isinf(size := max(highest, -lowest)):
        return Column("unusable", remark=f"is infinite {_where(np.isinf(values), places)}")
    if lowest == highest:
        return Column("idle", remark="is constant")
    if not 1 / MAX_MAGNITUDE <= size <= MAX_MAGNITUDE:
        return Column("unusable", remark="is too large or small to compute with")
    return column


def _derived(frame: pd.DataFrame) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The columns that others determine exactly, and those that they determine but for rounding."""
    numbers = frame.select_dtypes("number")
    X, names = numbers.to_numpy(), list(numbers.columns)
    exact = {names[k]: [names[j] for j in on] for k, on in exactly_derived(X).items()}
    if exact:
        names = [name for name in names if name not in exact]
        X = numbers[names].to_numpy()
    near = {names[k]: [names[j] for j in on] for k, on in nearly_derived(X).items()}
    # A second name for the same groups, or their number, would be taken for a category's effect.
    for category in frame.columns.drop(numbers.columns):
        codes = frame[category].cat.codes.to_numpy()
        _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
        if category in exact or len(first) >= len(codes) / 2:
            continue
        leader = first[inverse]
        for name in frame.columns.drop([category, *exact]):
            values = frame[name].to_numpy() if name in names else frame[name].cat.codes.to_numpy()
            if (values == values[leader]).all():
                same = len(np.unique(values)) == len(first)
                (exact if same else near)[name] = [category]
    return exact, {name: on for name, on in near.items() if not exact.keys() & {name, *on}}
