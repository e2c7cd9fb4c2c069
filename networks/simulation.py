"""Data from a graph: x = Bx + e. Inside this module variables are rows, in a causal order."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields, replace
from functools import lru_cache, partial
from itertools import combinations, pairwise
from math import ceil, log, sqrt
from numbers import Integral
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .data_model import DEPARTURES, DataModel, Stage
from .draft import Arc, Array, Draft, Timeline, remembering, signed_uniform, stream
from .errors import NetworkError, listing, suggestion
from .graph import graph_of_arrays
from .loading import Source, load, load_structure
from .sample import Sample
from .worlds import LOOP_GAIN

_Steps = dict[Stage, list[Callable[[], None]]]

_PAPER = DataModel()
# Past this multiple of its own noise, a float64 value keeps under three digits of that noise.
_MAX_GROWTH = 1e13
# Published data sets drew these from the main stream. Every other has a stream of its own.
_ON_THE_MAIN_STREAM = ("confounders", "measurement_error", "outliers")
# With these, a variable's variance does not follow from the weights and the noises' scales.
_BEYOND_THE_WEIGHTS = ("feedback", "lagged", "season", "units", "interventions", "interactions")
_LAPS = ceil(log(np.finfo(float).eps, LOOP_GAIN))  # after which only rounding is left to settle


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
        It unpacks as `X` (n × p), `adjacency_matrix` (p × p, in the units of the data) and `names`.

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
    weights = signed_uniform(model.weight_sizes, len(layout.sources), rng)
    scales = rng.uniform(*model.noise_scales, p)
    if model.weights == "given":
        weights, own_scales = _own_parameters(graph, layout)
        scales *= own_scales
    elif model.weights == "onion":
        weights, own_scales = _onion_parameters(layout, stream(seed, "onion"))
        scales *= own_scales
    arcs = list(map(Arc, layout.sources.tolist(), weights.tolist()))
    families = [arcs[family] for family in layout.families]
    draft = Draft(model, families, _timeline(model, n, families), seed)
    draft.scales, draft.rows = scales, draft.draw_noise(p, rng)
    draft.rows *= scales[:, None]
    steps = _departures(draft, model, seed, rng)
    for step in (*steps["arcs"], *steps["noises"]):
        step()

    iscm = model.scaling == "iscm"
    by_sample = iscm and any(getattr(model, name) for name in _BEYOND_THE_WEIGHTS)
    if iscm and not by_sample:
        _standardise_internally(draft)
    _propagate(draft, steps, by_sample)
    if not iscm and not np.abs(draft.rows).max() < _MAX_GROWTH * scales.min():
        raise NetworkError(
            "The values grow so large along this graph's paths that rounding swallows the noise. "
            "Use smaller weights, a sparser graph or scaling=iscm."
        )
    _record(draft, steps)
    return _sample(draft, model, layout.names, columns)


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
    families: list[slice]  # the arcs into each node


# Keyed by content, because a sweep asks many times and a graph may be edited in between.
@lru_cache(maxsize=32)
def _layout(adjacency: tuple[tuple[Any, ...], ...]) -> _Layout:
    graph = load(nx.DiGraph({node: children for node, *children in adjacency}))
    names = tuple(nx.lexicographical_topological_sort(graph))
    number = {name: index for index, name in enumerate(names)}
    arcs = sorted((number[target], number[source]) for source, target in graph.edges)
    targets, sources = np.array(arcs, dtype=np.intp).reshape(-1, 2).T
    starts = np.searchsorted(targets, np.arange(len(names) + 1)).tolist()
    return _Layout(names, sources, targets, [slice(*ends) for ends in pairwise(starts)])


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


def _onion_parameters(layout: _Layout, rng: Generator) -> tuple[Array, Array]:
    """Weights and noise scales whose correlation matrix is uniform among those of the graph.

    This is the DAG adaptation of the onion method, of Andrews and Kummerfeld.
    """
    p = len(layout.names)
    weights, scales, correlations = np.empty(len(layout.sources)), np.ones(p), np.eye(p)
    children = np.unique(layout.targets)
    # The method counts the nodes without parents first.
    for place, node in enumerate(children, start=p - len(children)):
        parents = layout.sources[family := layout.families[node]]
        explained = rng.beta(len(parents) / 2, (p - place + 1) / 2)
        direction = rng.standard_normal(len(parents))
        direction *= sqrt(explained) / np.linalg.norm(direction)
        root = np.linalg.cholesky(correlations[np.ix_(parents, parents)])
        weights[family], scales[node] = np.linalg.solve(root.T, direction), sqrt(1 - explained)
        correlations[node] = correlations[:, node] = weights[family] @ correlations[parents]
        correlations[node, node] = 1
    return weights, scales


def _timeline(model: DataModel, n: int, arcs: list[list[Arc]]) -> Timeline:
    groups = model.units or model.interventions + 1
    if n < 2 * groups:
        kind = "units" if model.units else "conditions"
        raise NetworkError(f"{groups} {kind} need two rows each, but n is {n}.")
    if not model.lagged:
        return Timeline(n, groups, 0)
    depths: list[int] = []
    for family in arcs:
        depths.append(1 + max((depths[arc.source] for arc in family), default=0))
    # A lag and a memory delay the start's traces by under five rows for each node on a path.
    return Timeline(n, groups, 100 + 5 * max(depths))


def _departures(draft: Draft, model: DataModel, seed: int, main_stream: Generator) -> _Steps:
    steps: _Steps = defaultdict(list)
    for setting in DEPARTURES:
        if size := getattr(model, name := setting.name):
            rng = main_stream if name in _ON_THE_MAIN_STREAM else stream(seed, name)
            change = partial(setting.metadata["change"], draft, size, rng)
            steps[setting.metadata["stage"]].append(change)
    return steps


def _propagate(draft: Draft, steps: _Steps, standardise: bool) -> None:
    """Turn noises into values. Not by BLAS, whose rounding varies with the processor."""
    rows, memories = list(draft.rows), draft.memories.tolist()
    on_inputs, on_value = steps["inputs"], steps["value"]
    with np.errstate(over="ignore", invalid="ignore"):  # the caller reports runaway values
        for block in draft.blocks:
            is_loop = len(block) > 1
            for node in block:
                row, arcs = rows[node], draft.arcs[node]
                if is_loop:
                    arcs = [arc for arc in arcs if arc.source not in block]
                draft.node = node
                if on_inputs:
                    draft.causes = [_carried(rows, arc) for arc in arcs]
                    for step in on_inputs:
                        step()
                    for arc, cause in zip(arcs, draft.causes, strict=True):
                        row += arc.weight * cause
                else:
                    for arc in arcs:  # most of a plain table's time, so it saves even a call
                        row += arc.weight * (_carried(rows, arc) if arc.lag else rows[arc.source])
                if draft.held:
                    draft.hold(node)
            if is_loop:
                _settle(draft, rows, block)
            else:
                for step in on_value:
                    step()
                if memories[node]:
                    _remember(draft, node)
            if standardise:
                _standardise_block(draft, block)


def _carried(rows: list[Array], arc: Arc) -> Array:
    """An arc's source, as it reaches the target."""
    return np.roll(rows[arc.source], arc.lag) if arc.lag else rows[arc.source]


def _settle(draft: Draft, rows: list[Array], loop: list[int]) -> None:
    """Go round a loop until its equations hold. A memory could make it run away."""
    draft.memories[loop] = 0
    from_outside = draft.rows[loop]
    for _ in range(_LAPS):
        for node, values in zip(loop, from_outside, strict=True):
            arcs = (arc for arc in draft.arcs[node] if arc.source in loop)
            rows[node][:] = values + sum(arc.weight * _carried(rows, arc) for arc in arcs)
            draft.hold(node)


def _remember(draft: Draft, node: int) -> None:
    if draft.continuous[node]:
        draft.rows[node] = remembering(draft.rows[node], draft.memories[node])
        draft.hold(node)
    else:
        draft.memories[node] = 0


def _standardise_block(draft: Draft, block: list[int]) -> None:
    """Scale finished nodes, and the arcs into them, so that their sample variance is 1."""
    deviations = {node: float(draft.rows[node].std() or 1) for node in block}
    for node, deviation in deviations.items():
        draft.rows[node] /= deviation
        for arc in draft.arcs[node]:
            arc.weight *= deviations.get(arc.source, 1) / deviation


def _standardise_internally(draft: Draft) -> None:
    """Scale each node's noise and weights so that its population variance is 1 (an iSCM)."""
    # Each variable in terms of independent unit noises: the norm of a row is its deviation.
    mixing = np.column_stack([np.diag(draft.scales), *draft.loadings])
    deviations = np.empty(len(mixing))
    for node, (row, arcs) in enumerate(zip(mixing, draft.arcs, strict=True)):
        for arc in arcs:
            row += arc.weight * mixing[arc.source]
        deviations[node] = deviation = sqrt((row * row).sum())
        row /= deviation
        for arc in arcs:
            arc.weight /= deviation
    draft.rows /= deviations[:, None]


def _record(draft: Draft, steps: _Steps) -> None:
    """Write discrete values as such, and add the flaws that do not pass on to a node's children."""
    for node, codes in draft.codes.items():
        draft.recode(node, codes)
    if draft.timeline.burn_in:
        draft.rows = draft.rows.compress(draft.timeline.times >= 0, axis=1)
    if steps["table"]:
        draft.deviations = draft.rows.std(axis=1)
    for step in steps["table"]:
        step()


def _sample(
    draft: Draft, model: DataModel, names: tuple[str, ...], columns: NDArray[np.intp]
) -> Sample:
    """The table and its truth in the data's units, with node `columns[k]` as column k."""
    rows, column_of = draft.rows, columns.argsort()
    arcs = [arc for family in draft.arcs for arc in family]
    sources = np.array([arc.source for arc in arcs], np.intp)
    targets = np.arange(len(rows)).repeat(list(map(len, draft.arcs)))
    weights = np.array([arc.weight for arc in arcs]) * draft.units[targets] / draft.units[sources]
    if model.scaling == "standardised":
        deviations = rows.std(axis=1)
        deviations[deviations == 0] = 1  # a few counts can all be the same
        rows = (rows - rows.mean(axis=1, keepdims=True)) / deviations[:, None]
        weights = weights * deviations[sources] / deviations[targets]
    if draft.missing is not None:
        rows[draft.missing] = np.nan

    lags = np.zeros(len(arcs), np.intp)
    if model.lagged:  # each node also has an edge from its own last value
        nodes = np.arange(len(rows))
        sources, targets = np.append(sources, nodes), np.append(targets, nodes)
        lags = np.array([arc.lag for arc in arcs] + [1] * len(rows))
        weights = np.append(weights, draft.memories)
    reached = (column_of[loadings != 0].tolist() for loadings in draft.loadings)
    confounded = (pair for members in reached for pair in combinations(members, 2))
    timeline, set_columns = draft.timeline, column_of[draft.targets].tolist()
    return Sample(
        rows.take(columns, 0).T.copy(),
        graph_of_arrays(
            len(rows), column_of[sources], column_of[targets], lags, weights, confounded
        ),
        tuple([names[node] for node in columns.tolist()]),
        timeline.groups[timeline.times >= 0] if model.units or model.interventions else None,
        dict(enumerate([(), *zip(set_columns)])) if model.interventions else None,
    )
