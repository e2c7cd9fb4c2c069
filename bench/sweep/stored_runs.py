"""Opening a stored or published run, repeating it, and packing one to publish."""

import lzma
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..analysis.scores import first_line
from ..config.conf_files import PUBLISHED
from ..errors import InputError
from ..networks import Graph, NetworkError, is_random
from ..store.database import read_results, save_results
from ..store.formats import FILE_NAME
from ..store.records import DataSet, Fit, Results
from .joining import arcs_of, examples, has_feedback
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
        return read_results(folder, sweep)
    if place not in published:
        hint = f" The published runs are: {', '.join(sorted(published))}." if published else ""
        raise InputError(f"{place} holds no stored run: {FILE_NAME} is not there.{hint}")
    with TemporaryDirectory(prefix="lingam-bench-") as scratch:
        Path(scratch, FILE_NAME).write_bytes(lzma.decompress(published[str(place)].read_bytes()))
        return read_results(Path(scratch), sweep)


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
    texts = {name_of(text): text for text in config["networks"]}
    named = config.get("graphs", {})
    networks: list[str] = []
    graphs: dict[str, Any] = {}
    for name, key in examples(results).items():
        if (data_set := results.data_sets[key]).weighted:
            source, looped = named.get(name, texts.get(name, name)), has_feedback(results, key)
            if not _still_gives(source, data_set, folder, looped):
                if looped:
                    raise InputError(
                        f"The network '{name}' is missing or has changed, and the run's true "
                        "graphs cannot stand in for it, because feedback has added to them."
                    )
                source = {"nodes": data_set.names, "edges": arcs_of(data_set)}
            networks.append(name)
            graphs |= {} if source == name else {name: source}
    sources = {"networks": networks, "graphs": graphs}
    return config | sources | {"jobs": None, "scheduler": None, "beside": None, "data": {}}


def _still_gives(source: Any, data_set: DataSet, folder: Path, looped: bool) -> bool:
    if is_random(source):
        return True
    try:
        graph: Any = load_network("", source, folder).graph
    except (NetworkError, OSError):
        return False
    edges, drawn = set(graph.edges), set(arcs_of(data_set))
    return set(graph) == set(data_set.names) and (edges <= drawn if looped else edges == drawn)


def _lighter(fit: Fit) -> Fit:
    """With numbers that compress, and without the paths of this machine in a traceback."""
    graph, probabilities = (part and _rounded(part) for part in (fit.graph, fit.probabilities))
    return replace(fit, graph=graph, probabilities=probabilities, error=first_line(fit) or None)


def _rounded(graph: Graph) -> Graph:
    edges = graph.edges.copy()
    bits = edges["weight"].view(np.uint64) + (1 << _DROPPED_BITS - 1)
    edges["weight"] = (bits >> _DROPPED_BITS << _DROPPED_BITS).view(np.float64)
    return replace(graph, packed=edges.tobytes())
