"""From a name, a file or a graph object to a checked graph."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import MAX_MEGABYTES, NetworkError, listing, suggestion
from .formats import parse
from .real_tables import TABLES, load_table
from .structure import Structure, number
from .text import read_text

if TYPE_CHECKING:
    import networkx as nx

    from .graph import Graph

Source: TypeAlias = "str | os.PathLike[str] | nx.Graph[Any]"

PAPER_NETWORKS = ("alarm", "mildew", "barley", "hepar2", "win95pts", "hailfinder")
_GAUSSIAN = ("arth150", "ecoli70", "magic-irri", "magic-niab")
BNLEARN = (
    "alarm", "andes", "asia", "barley", "cancer", "child", "diabetes", "earthquake",
    "hailfinder", "hepar2", "insurance", "link", "mildew", "munin", "munin1", "munin2",
    "munin3", "munin4", "pathfinder", "pigs", "sachs", "survey", "water", "win95pts", *_GAUSSIAN,
)  # fmt: skip
_RANDOM_NAME = re.compile(r"(er|sf)-(\d{1,9})-(\d{1,9}(?:\.\d+)?)", re.IGNORECASE)


def load(source: Source, seed: int = 0) -> nx.DiGraph[str]:
    """Load a network to simulate from.

    Parameters
    ----------
    source : str, path or graph
        A bnlearn name such as `alarm`; `er-50-4` or `sf-50-4` (kind, nodes, mean degree); the
        path of a network file; or a networkx or pgmpy graph.
    seed : int
        Draws the graph, if it is a random one.

    Returns
    -------
    networkx.DiGraph
        A new graph, with text for node names. Where the source gives them, edges have the
        attribute `weight` and nodes have `noise_scale`.

    Raises
    ------
    NetworkError
        Unless the source is a whole DAG.

    Examples
    --------
    >>> sorted(load("asia").predecessors("either"))
    ['lung', 'tub']
    """
    return _to_networkx(load_structure(source, seed))


def load_reference(source: Source) -> nx.DiGraph[str]:
    """Load a graph to score against, which may have cycles.

    Parameters
    ----------
    source : str, path or graph
        As for `load`, or one of `TABLES`.

    Returns
    -------
    networkx.DiGraph
        Without self-loops. Its `graph["notes"]` lists sentences on how the source was read,
        and `graph["confounded"]` the pairs that share a hidden cause. If any edge has a lag, each
        has the attribute `lags`, a tuple of those at which it acts.

    Examples
    --------
    >>> graph = load_reference("sachs")
    >>> graph.has_edge("Raf", "Mek")
    True
    """
    if isinstance(source, str) and source.lower() in TABLES:
        source = load_table(source).truth
    structure = _read(source, 0, Structure.make_reference)
    graph = _to_networkx(structure)
    graph.graph.update(notes=list(structure.notes), confounded=list(structure.confounded))
    for a, b, lag in sorted(structure.edges()) if structure.lagged else ():
        if a != b:
            graph.add_edge(a, b, lags=(*graph.get_edge_data(a, b, {}).get("lags", ()), lag))
    return graph


def load_structure(source: Source, seed: int = 0) -> Structure:
    """As `load`, but without the import of networkx. The result may be shared: do not edit it."""
    structure = _read(source, seed, Structure.check_dag)
    for note in structure.notes:
        logging.getLogger(__name__).warning(note)
    return structure


def read_graph(path: Path, columns: Sequence[str]) -> Graph:
    """A program's estimate as it stands, with the weight 1 where it gives none.

    The data's `columns` stand in for the header that a table may lack. An empty file has no
    edges, cycles are kept, and an edge without a direction is listed both ways.
    """
    from .graph import Graph

    text, _ = read_text(path, max_megabytes=MAX_MEGABYTES)
    structure = parse(text, columns) if text.strip() else Structure()
    edges, place = structure.edges(), {name: column for column, name in enumerate(columns)}
    named = set(structure.nodes).union(*(edge[:2] for edge in edges), *structure.confounded)
    if strays := sorted(named.difference(columns)):
        raise NetworkError(f"The graph has nodes that are not columns: {listing(strays)}.")
    return Graph.from_edges(
        len(columns),
        ((place[a], place[b], lag, 1 if w is None else w) for (a, b, lag), w in edges.items()),
        ((place[a], place[b]) for a, b in structure.confounded),
    )


def is_random(name: object) -> bool:
    """Whether this names a family such as `er-50-4`, whose graph depends on the seed."""
    return isinstance(name, str) and _RANDOM_NAME.fullmatch(name) is not None


def _read(source: Source, seed: int, check: Callable[[Structure], None]) -> Structure:
    if isinstance(source, os.PathLike):
        return _from_file(Path(source), check)
    if not isinstance(source, str):
        check(structure := _from_graph(source))
        return structure
    if source.lower() in BNLEARN:
        return _built_in(source.lower())
    if family := _RANDOM_NAME.fullmatch(source):
        from .random_graphs import random_dag

        return random_dag(family[1].lower(), int(family[2]), float(family[3]), seed)
    if "." in source or os.sep in source or os.path.isfile(source):  # noqa: PTH113 - never raises
        return _from_file(Path(source), check)
    if source.lower() in TABLES:
        raise NetworkError(f"'{source}' is a real table, not a network to simulate from.")
    tables = TABLES if check is Structure.make_reference else ()
    raise NetworkError(
        f"Unknown network '{source}'. "
        f"{suggestion(source, (*BNLEARN, *tables, 'er-50-4', 'sf-50-4'))} "
        "Give a bnlearn name, er-NODES-DEGREE, sf-NODES-DEGREE or a file."
    )


@cache
def _built_in(name: str) -> Structure:
    file = f"{name}.{'json' if name in _GAUSSIAN else 'bif'}.gz"
    return parse(read_text(Path(__file__).parent / "bnlearn" / file, encoding="utf-8")[0])


def _from_file(path: Path, check: Callable[[Structure], None]) -> Structure:
    text, notes = read_text(path.expanduser(), max_megabytes=MAX_MEGABYTES)
    try:
        check(structure := parse(text))
    except NetworkError as error:
        raise NetworkError(f"{path}: {error}") from None
    structure.notes += [f"{path}: {note}" for note in notes]
    return structure


def _from_graph(graph: nx.Graph[Any]) -> Structure:
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise NetworkError(
            f"A network is a name, a path or a networkx or pgmpy graph, not {type(graph).__name__}."
        )
    structure = Structure([str(node) for node in graph])
    # pgmpy's partly directed graphs hold an undirected edge as two arcs.
    undirected = set(getattr(graph, "undirected_edges", ()))
    # Only pgmpy's linear Gaussian tables have a beta: the intercept, then a weight for each parent.
    linear = [cpd for cpd in getattr(graph, "cpds", ()) if hasattr(cpd, "beta")]
    weights = {
        (parent, cpd.variable): {"weight": weight}
        for cpd in linear
        for parent, weight in zip(cpd.evidence, cpd.beta[1:], strict=True)
    }
    for source, target, attributes in graph.edges(data=True):
        if not graph.is_directed() or (source, target) in undirected:
            attributes = {"directed": False}
        attributes = attributes | weights.get((source, target), {})
        for lag in attributes.get("lags") or [attributes.get("lag")]:
            structure.add_edge(str(source), str(target), attributes | {"lag": lag})
    structure.confounded += [(str(a), str(b)) for a, b in graph.graph.get("confounded", ())]
    scales = dict(graph.nodes(data="noise_scale")) | {cpd.variable: cpd.std for cpd in linear}
    for node, scale in scales.items():
        if (value := number(str(scale))) is not None:
            structure.noise_scales[str(node)] = value
    return structure


def _to_networkx(structure: Structure) -> nx.DiGraph[str]:
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(structure.nodes)
    graph.add_edges_from(
        (*arc, {} if weight is None else {"weight": weight})
        for arc, weight in structure.arcs.items()
    )
    nx.set_node_attributes(graph, structure.noise_scales, "noise_scale")
    return graph
