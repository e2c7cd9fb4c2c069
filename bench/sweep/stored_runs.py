"""Opening a stored or published run, repeating it, and packing one to publish."""

import json
from collections.abc import Iterable
from math import isnan
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..analysis.graph_scores import OF_VALUES
from ..analysis.scores import first_line, ordered_fits, score_table
from ..config.conf_files import PUBLISHED
from ..errors import InputError
from ..networks import NetworkError, is_random
from ..store.database import read_results, reading, writing
from ..store.formats import FILE_NAME, SCRATCH
from ..store.records import DataSet, Results
from .joining import arcs_of, examples, has_feedback
from .sources import load_network, name_of

PACKED = "results.npz.xz"


def open_run(place: str | Path, sweep: int | None = None) -> Results:
    """The results in a folder, or else those published under this experiment's name."""
    folder = Path(place).expanduser()
    published = {
        "extended" if file.parent == PUBLISHED else file.parent.name: file
        for file in PUBLISHED.rglob(PACKED)
    }
    if (folder / FILE_NAME).exists() or folder.name != str(place):
        return read_results(folder, sweep)
    if not (file := published.get(str(place))):
        hint = f" The published runs are: {', '.join(sorted(published))}." if published else ""
        raise InputError(f"{place} holds no stored run: {FILE_NAME} is not there.{hint}")
    with TemporaryDirectory(prefix=SCRATCH) as scratch:
        with writing(Path(scratch)) as store:
            store.unpack(file.read_bytes(), with_sweep=True)
        return read_results(Path(scratch), sweep)


def pack(folder: Path, target: Path, tuning_fits: Iterable[int] = (), weights: bool = True) -> None:
    """Write a folder's newest sweep into `target` as `open_run` finds it among the published.

    The fits that tuned it come along, by their ids, so that a run can go on from the file.
    """
    with reading(folder) as store:
        newest = store.sweeps()[-1].number
        results = store.sweep(newest)
        ids = {(member.key, member.algorithm): member.fit for member in store.members(newest)}
        scores = score_table(results, effects=False)[list(OF_VALUES)].to_numpy().tolist()
        changes: dict[int, dict[str, Any]] = {}
        for fit, values in zip(ordered_fits(results), scores, strict=True):
            exact = [None if isnan(value) else float(f"{value:.4g}") for value in values]
            changes[ids[fit.key, fit.algorithm]] = {
                "weights": weights,
                "seconds": float(f"{fit.seconds:.3g}"),
                "error": first_line(fit) or None,  # a traceback has the paths of this machine
                "exact_scores": fit.graph and json.dumps(dict(zip(OF_VALUES, exact, strict=True))),
            }
        only_f1 = {"weights": False, "seconds": 0, "causal_order": None, "probabilities": None}
        contents = store.packed(newest, dict.fromkeys(tuning_fits, only_f1) | changes)
    target.mkdir(parents=True, exist_ok=True)
    (target / PACKED).write_bytes(contents)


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
