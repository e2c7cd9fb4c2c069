"""Each row's group, and what each group sets, as the two files that programs are given."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import networks
from ..errors import InputError, unknown

Targets = Mapping[int, tuple[int, ...]]

_HEADERS = {"groups": ("group",), "targets": ("group", "target")}
ABOUT_ROWS = tuple(_HEADERS)  # what a method may ask for beside the data


def group_files(
    names: Sequence[str], groups: Any, targets: Targets | None
) -> dict[str, list[tuple[Any, ...]]]:
    """The rows of the files `groups` and `targets`, for those that the data has."""
    files: dict[str, list[tuple[Any, ...]]] = {}
    if groups is not None:
        files["groups"] = list(zip(np.asarray(groups).tolist()))
    if targets is not None:
        files["targets"] = [(group, names[i]) for group, part in targets.items() for i in part]
    return {name: [_HEADERS[name], *rows] for name, rows in files.items()}


def read_groups(
    groups_file: str | None, targets_file: str | None, names: Sequence[str], rows: int
) -> tuple[NDArray[np.intp] | None, Targets | None]:
    """For a table with these columns and so many rows. Groups are numbered as they first occur."""
    if not groups_file:
        if targets_file:
            raise InputError(f"{targets_file} needs a file of groups beside it.")
        return None, None
    from ..tables.kinds import folded  # labels count as one where a table's categories would

    codes: dict[str, int] = {}
    labels = (folded(label) for (label,) in _read(groups_file, "groups"))
    groups = [codes.setdefault(label, len(codes)) for label in labels]
    if len(groups) != rows:
        raise InputError(f"{groups_file} has {len(groups):,} rows, but its table has {rows:,}.")
    if not targets_file:
        return np.array(groups), None
    targets: dict[int, tuple[int, ...]] = dict.fromkeys(codes.values(), ())
    pairs = ((folded(label), name) for label, name in _read(targets_file, "targets"))
    for label, name in dict.fromkeys(pairs):
        if label not in codes:
            raise unknown(f"group in {targets_file}:", label, codes)
        if name not in names:
            raise unknown(f"column in {targets_file}:", name, names)
        targets[codes[label]] += (names.index(name),)
    return np.array(groups), targets


def _read(file: str, kind: str) -> list[tuple[str, ...]]:
    """The cells under the header's names, wherever they stand among titles and other columns."""
    from ..tables.binary import read_sheet, read_typed  # only here, as no worker needs Arrow
    from ..tables.grid import MAX_HEADING_LINES, text_grid
    from ..tables.numbers import shown

    path, header = Path(file).expanduser(), _HEADERS[kind]
    try:
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            grid = read_sheet(path, None)[0]
        else:
            frame = read_typed(path)
            text = networks.read_text(path)[0] if frame is None else frame.to_csv(index=False)
            grid = text_grid(text, _separator(text.split("\n")[:MAX_HEADING_LINES], header))[0]
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    rows = (_titles(grid.row(index)) for index in range(min(len(grid), MAX_HEADING_LINES)))
    at, titles = next(((k, row) for k, row in enumerate(rows) if {*header} <= {*row}), (0, []))
    if not titles or any(titles.count(name) > 1 for name in header):
        raise InputError(f"{file} must have a header that names '{','.join(header)}' once.")
    columns = (grid.column(titles.index(name), at + 1).to_pylist() for name in header)
    found = [tuple(map(shown, row)) for row in zip(*columns, strict=True)]
    for index, row in enumerate(found, at + 1):
        is_long = grid.widths[index] > len(titles) and any(grid.row(index)[len(titles) :])
        if is_long or not all(row):
            raise InputError(f"Line {grid.lines[index]} of {file} does not fit its header.")
    return found


def _separator(lines: list[str], header: tuple[str, ...]) -> str:
    """The one that parts the header's names. The labels below may hold any of the others."""
    for name in ("comma", "tab", "semicolon", "bar", "space"):
        mark = r"\s" if name == "space" else re.escape(networks.SEPARATORS[name])
        if any({*header} <= {*_titles(re.split(mark, line))} for line in lines):
            return name
    return "comma"


def _titles(cells: list[str]) -> list[str]:
    return [cell.strip('#" ').lower() for cell in cells]
