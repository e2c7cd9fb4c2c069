"""Where a sweep's data comes from: networks and real tables, loaded and checked."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from .. import algorithms, networks, tables
from ..config.conf_files import find_file
from ..config.request import Request
from ..config.schema import Config, TableSettings, checked
from ..errors import InputError, unknown
from ..methods.groups import read_groups
from ..methods.in_context import TableRows

_FILES = ("file", "truth", "groups", "targets")


@dataclass(frozen=True)
class NetworkSource:
    name: str
    graph: "nx.DiGraph[str] | str"  # or the name of a family of random graphs
    nodes: int
    text: str | None  # the name or path that gives it, if one does


@dataclass(frozen=True)
class TableSource:
    name: str
    sample: networks.Sample
    series: bool
    settings: dict[str, Any]  # empty for one of `networks.TABLES`
    table_rows: TableRows

    @property
    def nodes(self) -> int:
        return len(self.sample.names)

    @property
    def rows(self) -> int:
        return len(self.sample.X)


Source = NetworkSource | TableSource


def load_sources(config: Config, request: Request, graphs: Mapping[str, Any]) -> dict[str, Source]:
    """By name. `graphs` are networks that were passed in Python."""
    sources: dict[str, Source] = {}
    for source in _all_sources(config, request, graphs):
        if source.name.casefold() in map(str.casefold, sources):
            raise InputError(
                f"Two networks or tables are called '{source.name}'. Rename a file, "
                "or leave the built-in networks out with 'networks=[]'."
            )
        sources[source.name] = source
    if not sources:
        raise InputError("networks is empty: name at least one, or add --network FILE.")
    return sources


def source_keys(sources: Mapping[str, Source]) -> dict[str, Any]:
    """The keys of a config that give these sources again."""
    keys: dict[str, Any] = {"networks": [], "tables": {}, "graphs": {}}
    for name, source in sources.items():
        if isinstance(source, TableSource):
            keys["tables"][name] = source.settings
        elif source.text and name_of(source.text) == name:
            keys["networks"].append(source.text)
        else:
            keys["networks"].append(name)
            keys["graphs"][name] = source.text or spelt_out(source.graph)
    return keys


def spelt_out(graph: Any) -> dict[str, Any]:
    """A graph as it stands under the key `graphs`."""
    edges = [[*ends, more] if more else ends for *ends, more in graph.edges(data=True)]
    nodes = [[node, more] if more else node for node, more in graph.nodes(data=True)]
    return {"nodes": nodes, "edges": edges}


def name_of(text: str) -> str:
    """The name under which a network's name or a file is listed."""
    if text.lower() in networks.BNLEARN or networks.is_random(text):
        return text.lower()
    return Path(Path(text).name.removesuffix(".gz")).stem


def load_network(name: str, source: Any, near: Path | None = None) -> NetworkSource:
    """`source` is a name, a path, a graph, or what `spelt_out` gives."""
    if networks.is_random(source):
        return NetworkSource(name, source, len(networks.load_structure(source).nodes), source)
    if isinstance(source, str) and source.lower() not in networks.BNLEARN:
        source = find_file(source, near)
    graph = networks.load(_from_lists(name, source) if isinstance(source, dict) else source)
    return NetworkSource(name, graph, len(graph), source if isinstance(source, str) else None)


def _all_sources(config: Config, request: Request, graphs: Mapping[str, Any]) -> Iterator[Source]:
    named = {**config.graphs, **graphs}
    for text in [*config.networks, *request.networks]:
        if text in named:
            yield load_network(text, named[text], request.near)
        elif text.lower() in networks.TABLES and text.lower() not in networks.BNLEARN:
            yield _table(text, {}, None)
        else:
            yield load_network(name_of(text), text, request.near)
    for name, settings in config.tables.items():
        yield _table(str(name), settings, request.near)
    for settings in request.tables:
        yield _table(name_of(settings["file"]), settings, request.near)


def _from_lists(name: str, lists: dict[str, Any]) -> "nx.DiGraph[Any]":
    graph: nx.DiGraph[Any] = nx.DiGraph()
    try:
        graph.add_nodes_from(lists.get("nodes", []))
        graph.add_edges_from(lists["edges"])
    except (KeyError, TypeError, ValueError, nx.NetworkXError) as error:
        raise InputError(f"graphs.{name} must be a path, or {{edges: [[a, b], …]}}.") from error
    return graph


def _table(name: str, values: object, near: Path | None) -> TableSource:
    if not values:
        if name.lower() not in networks.TABLES:
            error = unknown("table", name, networks.TABLES)
            raise InputError(f"{error} A table of your own needs a file and its truth.")
        real = networks.load_table(name)
        print(f"{real.name}: {real.credit}", file=sys.stderr)
        sample = real.sample
        about = TableRows(np.ones(len(sample.X), bool), {}, None, sample.groups, True)
        return TableSource(real.name, sample, real.series, {}, about)

    settings = asdict(checked(TableSettings, values, f"tables.{name}"))
    settings |= {key: find_file(settings[key], near) for key in _FILES if settings[key]}
    options = dict(settings)
    file, truth, series = options.pop("file"), options.pop("truth"), options.pop("series")
    groups_file, targets_file = options.pop("groups"), options.pop("targets")
    read = tables.from_file(file, **options)
    frame, notes = read.frame.select_dtypes("number"), list(read.notes)
    names, whole = tuple(frame.columns), read.with_gaps
    categories = {str(k): whole[k].cat.codes.to_numpy() for k in whole if k not in names}
    if categories:
        notes.append(f"Categories are allowed for, but not scored: {', '.join(categories)}.")
    graph = tables.true_graph(truth, names, notes)
    groups, targets = read_groups(groups_file, targets_file, names, len(read.kept))
    groups = read.groups if groups is None else groups
    order = algorithms.time_order(whole, read.groups if targets else groups, read.time)
    if graph.lags:
        if series is False:
            raise InputError(f"{truth} has lags, so the rows of {file} must stay a series.")
        series = True
    elif series is None and (series := order is not None):
        notes.append("The rows look like a time series, so each subsample is a window of them.")
    for note in notes:
        print(f"{file}: {note}", file=sys.stderr)
    rows = order if series and order is not None else np.arange(len(whole))
    about = TableRows(read.kept, categories, read.time, groups).take(rows)
    rows = rows[about.present]
    X = whole[list(names)].to_numpy(float)[rows]
    sample = networks.Sample(X, graph, names, None if groups is None else groups[rows], targets)
    given = {key: value for key, value in settings.items() if value is not None}
    return TableSource(name, sample, series, given | {"series": series}, about)
