"""A method that is a program: the data goes out as a CSV file, and the graph comes back as one."""

import csv
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from .. import networks
from ..errors import InputError, unknown
from .estimates import OutputError
from .groups import ABOUT_ROWS, Targets, group_files

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ERROR = re.compile(r"[\w.]*(error|exception)", re.IGNORECASE)
_MAX_OUTPUT = 4000  # bytes of a failed program's output that are kept


class ProgramError(RuntimeError):
    """A program gave no graph. The first line holds the likely cause; its output follows."""

    def __init__(self, what: str, output: str) -> None:
        lines = output.splitlines()
        start = max((i for i, line in enumerate(lines) if _ERROR.match(line)), default=-1)
        cause = " ".join(" ".join(lines[start:]).split())[:300]
        super().__init__(f"{what}: {cause}\n{output}" if output else f"{what}.")


def check_command(name: str, command: Sequence[str], params: Mapping[str, Any]) -> None:
    used = {key for word in command for key in _PLACEHOLDER.findall(word)}
    if missing := [f'"{{{key}}}"' for key in ("data", "graph") if key not in used]:
        raise InputError(f"The command of '{name}' needs {' and '.join(missing)} among its words.")
    for key in params.keys() - used:
        raise unknown(f"parameter of {name}:", key, used - {"data", "graph", "seed", *ABOUT_ROWS})
    if not which(command[0]):
        raise InputError(f"Method '{name}' needs the program {command[0]}, which was not found.")


def warm_up_reader() -> None:
    """So that the first fit is not charged for its imports."""
    with TemporaryDirectory() as folder:
        Path(folder, "graph.csv").write_text("from,to\na,b\n", encoding="utf-8")
        networks.read_graph(Path(folder, "graph.csv"), ["a", "b"])


def run_program(
    command: Sequence[str],
    params: Mapping[str, Any],
    X: Any,
    names: Sequence[Any],
    seed: int,
    groups: Any,
    targets: Targets | None,
) -> networks.Graph:
    numbered = isinstance(names, range)
    header = [f"X{name + 1}" if numbered else str(name) for name in names]
    # On Windows, a child that the program left running keeps the log from being removed.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        data, graph, log = (Path(folder, name) for name in ("data.csv", "graph.csv", "log"))
        _write(data, chain([header], (row.tolist() for row in np.asarray(X))))
        files = dict.fromkeys(ABOUT_ROWS, "")
        for name, rows in group_files(header, groups, targets).items():
            _write(file := Path(folder, f"{name}.csv"), rows)
            files[name] = str(file)
        # R's and Java's seeds are signed 32-bit numbers.
        values = {"seed": seed % 2**31, **files, **params, "data": data, "graph": graph}
        words = [_PLACEHOLDER.sub(lambda m: str(values.get(m[1], m[0])), w) for w in command]
        # By itself, Windows would pass over the `python` of a virtual environment, and any .bat.
        words[0] = which(words[0]) or words[0]
        with log.open("w+b") as output:
            status = subprocess.call(words, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            output.seek(max(0, log.stat().st_size - _MAX_OUTPUT))
            said = output.read().decode(errors="replace").strip()
        if status:
            raise ProgramError(f"{Path(command[0]).name} ended with status {status}", said)
        if not graph.is_file():
            raise ProgramError(f"{Path(command[0]).name} wrote nothing to {{graph}}", said)
        try:
            return networks.read_graph(graph, header)
        except networks.NetworkError as error:
            raise OutputError(str(error).replace(str(graph), "The program's graph")) from None


def _write(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)
    except OSError as error:
        raise InputError(f"Cannot write the temporary file {path}: {error.strerror}.") from error
