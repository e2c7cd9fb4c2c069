"""Data from a graph: x = Bx + e. Inside this module variables are rows, in a causal order."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields, replace
from functools import lru_cache, partial
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .data_model import (
    FLAWS,
    PAPER_WEIGHTS,
    Array,
    DataModel,
    Draft,
    Stage,
    draw_noise,
    signed_uniform,
)
from .errors import NetworkError, listing, suggestion
from .graph import Graph
from .loading import Source, load, load_structure
from .sample import Sample

_Steps = dict[Stage, list[Callable[[], None]]]

_PAPER = DataModel()
# Past this multiple of its own noise, a float64 value keeps under three digits of that noise.
_MAX_GROWTH = 1e13
# Published data sets drew these from the main stream. Every other flaw has a stream of its own,
# so that turning it on changes nothing else.
_ON_THE_MAIN_STREAM = ("confounders", "measurement_error", "outliers")


def simulate(
    graph: Source, n: int, seed: int = 0, model: DataModel = _PAPER, **model_fields: Any
) -> Sample:
    """Draw weights and n rows of data, and shuffle the columns.

    Parameters
    ----------
    graph : str, path or graph
        Anything that `load` takes.
    n : int
        The number of rows.
    seed : int
    model : DataModel
        By default the paper's.
    **model_fields
        Replace fields of `model`.

    Returns
    -------
    Sample
        `X` (n × p), `adjacency_matrix` (p × p, in the units of the data) and `names`.

    Examples
    --------
    >>> simulate("alarm", n=100, seed=1, noise="uniform", curved=0.5).X.shape
    (100, 37)
    """
    model = _with_fields(model, model_fields)
    for name, value, least in (("n", n, 2), ("seed", seed, 0)):
        if not isinstance(value, Integral) or value < least:
            raise NetworkError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    graph = graph if type(graph) is nx.DiGraph else load(graph, seed)
    layout = _layout(tuple((node, *children) for node, children in graph.adjacency()))
    p = len(layout.names)

    # The order of the draws lets data models with one seed share columns, weights and noise.
    rng = np.random.default_rng(seed)
    columns = rng.permutation(p)
    sizes = PAPER_WEIGHTS if model.weights == "given" else model.weights
    weights = signed_uniform(sizes, len(layout.sources), rng)
    scales = rng.uniform(*model.noise_scales, p)
    if model.weights == "given":
        weights, own_scales = _own_parameters(graph, layout)
        scales *= own_scales
    rows = draw_noise(model.noise, p, n, rng)
    rows *= scales[:, None]
    draft = Draft(model, rows)
    steps = _flaws(draft, seed, rng)
    for step in steps["noises"]:
        step()

    if model.scaling == "iscm":
        weights = _standardise_internally(layout, weights, draft, scales)
    _propagate(layout, weights, draft, steps)
    if model.scaling != "iscm" and not np.abs(rows).max() < _MAX_GROWTH * scales.min():
        raise NetworkError(
            "The values grow so large along this graph's paths that rounding swallows the noise. "
            "Use smaller weights, a sparser graph or scaling=iscm."
        )
    _record(draft, steps)
    weights = weights * draft.units[layout.targets] / draft.units[layout.sources]
    if model.scaling == "standardised":
        deviations = rows.std(axis=1)
        rows = (rows - rows.mean(axis=1, keepdims=True)) / deviations[:, None]
        weights = weights * deviations[layout.sources] / deviations[layout.targets]
    if draft.missing is not None:
        rows[draft.missing] = np.nan

    column_of = np.argsort(columns)
    matrix = np.zeros((p, p))
    matrix[column_of[layout.targets], column_of[layout.sources]] = weights
    names = tuple(layout.names[node] for node in columns.tolist())
    return Sample(np.ascontiguousarray(rows[columns].T), Graph.from_matrix(matrix), names)


def _with_fields(model: DataModel, changes: dict[str, Any]) -> DataModel:
    if not changes:
        return model
    valid = [field.name for field in fields(model)]
    for name in changes:
        if name not in valid:
            raise NetworkError(f"Unknown data setting '{name}'. {suggestion(name, valid)}")
    return replace(model, **changes)


class _Layout(NamedTuple):
    """Nodes in a causal order and arcs sorted by target, whatever order the source had."""

    names: tuple[str, ...]
    sources: NDArray[np.intp]
    targets: NDArray[np.intp]
    families: list[range]  # the arcs into each node


# Keyed by content, because a sweep asks many times and a graph may be edited in between.
@lru_cache(maxsize=32)
def _layout(adjacency: tuple[tuple[Any, ...], ...]) -> _Layout:
    graph = load(nx.DiGraph({node: children for node, *children in adjacency}))
    names = tuple(nx.lexicographical_topological_sort(graph))
    number = {name: index for index, name in enumerate(names)}
    arcs = sorted((number[target], number[source]) for source, target in graph.edges)
    targets, sources = np.array(arcs, dtype=np.intp).reshape(-1, 2).T
    starts = np.searchsorted(targets, np.arange(len(names) + 1)).tolist()
    return _Layout(names, sources, targets, [range(*ends) for ends in pairwise(starts)])


def _own_parameters(graph: "nx.Graph[Any]", layout: _Layout) -> tuple[Array, Array]:
    """The network's weights, and its noise scales, which are 1 where it gives none."""
    structure, names = load_structure(graph), layout.names
    if bare := [f"{a} -> {b}" for (a, b), weight in structure.arcs.items() if not weight]:
        raise NetworkError(
            f"weights=given needs one non-zero weight for each arc, and there is none for "
            f"{listing(bare)}. Use a Gaussian network such as ecoli70, or an edge list with the "
            "column 'weight'."
        )
    if silent := [node for node, scale in structure.noise_scales.items() if scale <= 0]:
        raise NetworkError(f"weights=given needs a positive noise scale for {listing(silent)}.")
    arcs = zip(layout.sources, layout.targets, strict=True)
    weights = [structure.arcs[names[source], names[target]] for source, target in arcs]
    return np.array(weights), np.array([structure.noise_scales.get(name, 1.0) for name in names])


def _flaws(draft: Draft, seed: int, main_stream: np.random.Generator) -> _Steps:
    steps: _Steps = defaultdict(list)
    for flaw in FLAWS:
        if size := getattr(draft.model, flaw.name):
            shared = flaw.name in _ON_THE_MAIN_STREAM
            rng = main_stream if shared else np.random.default_rng([seed, *flaw.name.encode()])
            steps[flaw.metadata["stage"]].append(partial(flaw.metadata["change"], draft, size, rng))
    return steps


def _propagate(layout: _Layout, weights: Array, draft: Draft, steps: _Steps) -> None:
    """Turn noises into values. Not by BLAS, whose rounding varies with the processor."""
    row, sources, weight = list(draft.rows), layout.sources.tolist(), weights.tolist()
    with np.errstate(over="ignore", invalid="ignore"):  # the caller reports runaway values
        for node, arcs in enumerate(layout.families):
            draft.node, draft.causes = node, [row[sources[arc]] for arc in arcs]
            for step in steps["inputs"]:
                step()
            for arc, cause in enumerate(draft.causes, arcs.start):
                row[node] += weight[arc] * cause
            for step in steps["value"]:
                step()


def _standardise_internally(layout: _Layout, weights: Array, draft: Draft, scales: Array) -> Array:
    """Scale each node's noise and weights so that its population variance is 1 (an iSCM)."""
    # Each variable in terms of independent unit noises: the norm of a row is its deviation.
    mixing = np.column_stack([np.diag(scales), *draft.loadings])
    deviations = np.empty(len(scales))
    for node, row in enumerate(mixing):
        for arc in layout.families[node]:
            row += weights[arc] * mixing[layout.sources[arc]]
        deviations[node] = np.sqrt((row * row).sum())
        row /= deviations[node]
    draft.rows /= deviations[:, None]
    return weights / deviations[layout.targets]


def _record(draft: Draft, steps: _Steps) -> None:
    """Write two values as 0 and 1, and add the flaws that do not pass on to a node's children."""
    for node in np.flatnonzero(~draft.continuous).tolist():
        draft.recode(node, draft.rows[node] > 0)
    if steps["table"]:
        draft.deviations = draft.rows.std(axis=1)
    for step in steps["table"]:
        step()
