"""Runs that were made elsewhere: opening them, repeating them, and packing one to publish."""

import lzma
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..analysis.scores import first_line
from ..config.conf_files import PUBLISHED, read_yaml
from ..errors import InputError
from ..networks import Graph, NetworkError, is_random
from ..store.database import list_sweeps, read_results, save_results
from ..store.formats import FILE_NAME
from ..store.records import DataSet, Fit, Results
from .joining import arcs_of
from .sources import load_network, name_of

_PACKED = f"{FILE_NAME}.xz"
_DROPPED_BITS = 38  # of 52, which leaves a weight four digits


def open_run(place: str | Path, sweep: int | None = None) -> Results:
    """The results in a folder, or else those published under this experiment's name."""
    folder = Path(place).expanduser()
    published = {
        "extended" if file.parent == PUBLISHED else file.parent.name: file
        for file in PUBLISHED.rglob(_PACKED)
    }
    if (folder / FILE_NAME).exists() or folder.name != str(place):
        results = read_results(folder, sweep)
        if "graphs" not in results.config:  # the first format's config could not run again
            return replace(results, config=repeatable_config(results, folder))
        return results
    if place not in published:
        hint = f" The published runs are: {', '.join(sorted(published))}." if published else ""
        raise InputError(f"{place} holds no stored run: {FILE_NAME} is not there.{hint}")
    with TemporaryDirectory(prefix="lingam-bench-") as scratch:
        Path(scratch, FILE_NAME).write_bytes(lzma.decompress(published[str(place)].read_bytes()))
        return read_results(Path(scratch), sweep)


def completed_config(file: Path) -> dict[str, Any] | None:
    """A config.yaml of the first format names no files, so the store beside it fills them in."""
    if (file.parent / FILE_NAME).is_file():
        values = read_yaml(file)
        for sweep in reversed([] if "graphs" in values else list_sweeps(file.parent)):
            if sweep.fits and sweep.config == values:
                return open_run(file.parent.absolute(), sweep.number).config
    return None


def pack(folder: Path, target: Path) -> None:
    """Write a folder's newest sweep into `target` as `open_run` finds it among the published."""
    results = read_results(folder)
    with TemporaryDirectory(prefix="lingam-bench-") as scratch:
        save_results(
            Path(scratch), replace(results, fits=[*map(_lighter, results.fits)], request={})
        )
        packed = lzma.compress(Path(scratch, FILE_NAME).read_bytes(), preset=9)
    target.mkdir(parents=True, exist_ok=True)
    (target / _PACKED).write_bytes(packed)


def repeatable_config(results: Results, folder: Path) -> dict[str, Any]:
    """The keys that give a run's data sets again on this machine.

    A network whose file is missing or has changed is taken from the stored true graphs.
    """
    config = results.config
    examples = {key.network: data_set for key, data_set in results.data_sets.items()}
    texts = {name_of(text): text for text in config["networks"]}
    named = config.get("graphs", {})
    networks: list[str] = []
    graphs: dict[str, Any] = {}
    for name, data_set in examples.items():
        if data_set.weighted:
            source = named.get(name, texts.get(name, name))
            if not _still_gives(source, data_set, folder):
                source = {"nodes": data_set.names, "edges": arcs_of(data_set)}
            networks.append(name)
            graphs |= {} if source == name else {name: source}
    # The first format kept the tables of --table only in the command.
    tables = {name_of(table["file"]): table for table in results.request.get("tables", [])}
    sources = {"networks": networks, "graphs": graphs, "tables": tables | config["tables"]}
    return config | sources | {"jobs": None, "scheduler": None, "beside": None, "data": {}}


def _still_gives(source: Any, data_set: DataSet, folder: Path) -> bool:
    if is_random(source):
        return True
    try:
        graph: Any = load_network("", source, folder).graph
    except (NetworkError, OSError):
        return False
    return set(graph) == set(data_set.names) and set(graph.edges) == set(arcs_of(data_set))


def _lighter(fit: Fit) -> Fit:
    """With numbers that compress, and without the paths of this machine in a traceback."""
    graph, probabilities = (part and _rounded(part) for part in (fit.graph, fit.probabilities))
    return replace(fit, graph=graph, probabilities=probabilities, error=first_line(fit) or None)


def _rounded(graph: Graph) -> Graph:
    edges = graph.edges.copy()
    bits = edges["weight"].view(np.uint64) + (1 << _DROPPED_BITS - 1)
    edges["weight"] = (bits >> _DROPPED_BITS << _DROPPED_BITS).view(np.float64)
    return replace(graph, packed=edges.tobytes())
