"""Each row's group, and what each group sets, as the two files that programs are given."""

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
    codes: dict[str, int] = {}
    groups = [codes.setdefault(label, len(codes)) for (label,) in _read(groups_file, "groups")]
    if len(groups) != rows:
        raise InputError(f"{groups_file} has {len(groups):,} rows, but its table has {rows:,}.")
    if not targets_file:
        return np.array(groups), None
    targets: dict[int, tuple[int, ...]] = dict.fromkeys(codes.values(), ())
    for label, name in dict.fromkeys(_read(targets_file, "targets")):
        if label not in codes:
            raise unknown(f"group in {targets_file}:", label, codes)
        if name not in names:
            raise unknown(f"column in {targets_file}:", name, names)
        targets[codes[label]] += (names.index(name),)
    return np.array(groups), targets


def _read(file: str, kind: str) -> list[tuple[str, ...]]:
    text, header = networks.read_text(Path(file).expanduser())[0].strip(), _HEADERS[kind]
    lines = text.split("\n")
    separator = next((mark for mark in networks.SEPARATORS.values() if mark in lines[0]), ",")
    rows = [tuple(map(str.strip, row)) for _, row in networks.split_lines(lines, separator)]
    if tuple(map(str.lower, rows[0])) != header:
        raise InputError(f"{file} must start with the header '{','.join(header)}'.")
    for line, row in enumerate(rows, 1):
        if len(row) != len(header) or not all(row):
            raise InputError(f"Line {line} of {file} does not fit the header '{','.join(header)}'.")
    return rows[1:]
