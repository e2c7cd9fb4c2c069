"""Drawing one data set."""

import hashlib
import json
import random
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .. import networks
from ..config.data_models import REAL_DATA, Settings, data_model
from ..config.protocols import Protocols
from ..errors import InputError
from ..methods.in_context import TableRows
from ..methods.targets import from_source
from ..store.records import DataKey, DataSet
from .sources import Source, TableSource


def seed_of(*parts: object) -> int:
    """32 bits, which is what scikit-learn and NumPy's legacy generator accept."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4])


@dataclass(frozen=True)
class Drawn:
    sample: networks.Sample
    method_seed: int
    weighted: bool
    table_rows: TableRows | None = None  # if a real table has anything beside complete numbers
    weights_known: bool = True

    @property
    def about_rows(self) -> dict[str, Any]:
        """The groups, the targets and a table's other columns, where the data has them."""
        parts: dict[str, Any] = {"groups": self.sample.groups, "targets": self.sample.targets}
        parts["table_rows"] = self.table_rows
        return {name: part for name, part in parts.items() if part is not None}

    def record(self) -> DataSet:
        X, matrix, names = self.sample.X, self.sample.truth.summary(), self.sample.names
        sortabilities = networks.var_sortability(X, matrix), networks.r2_sortability(X, matrix)
        return DataSet(
            names, self.sample.truth, self.weighted, *sortabilities, "", self.weights_known
        )

    def tell(self, part: str | None) -> Any:
        """What a control is given of the truth. The order and the skeleton are within a row."""
        if part is None:
            return None
        arcs = self.sample.truth.matrix() != 0
        if part == "order":
            return _random_order(arcs, self.method_seed)
        return arcs | arcs.T if part == "skeleton" else int(self.sample.truth.summary().sum())


@dataclass(frozen=True)
class Sampler:
    """The data sets of a sweep."""

    seed: int | tuple[str, int]  # no seed that a user can give equals that of the tuning data
    sources: dict[str, Source]
    models: dict[str, Settings]
    simulators: dict[str, Callable[..., Any]]  # by the text that names them in `models`
    sizes: list[int]
    repetitions: int
    protocols: Protocols = field(default_factory=Protocols)

    def data_keys(self) -> list[DataKey]:
        return [
            DataKey(name, data, n, repetition)
            for name, source in self.sources.items()
            for data in ([REAL_DATA] if isinstance(source, TableSource) else self.models)
            for n in self.sizes
            if self.protocols.allow(name, data, n)
            for repetition in range(self._repetitions(source, n))
        ]

    def draw(self, key: DataKey) -> Drawn:
        source = self.sources[key.network]
        seed = seed_of(self.seed, key.network, key.n, key.repetition)
        method_seed = seed_of(seed, "method")
        if isinstance(source, TableSource):
            sample, about = _subsample(source, key.n, seed)
            return Drawn(sample, method_seed, False, about)
        graph, settings = source.graph, self.models[key.data]
        known = True
        if isinstance(graph, str):
            graph = networks.load(graph, seed_of(self.seed, key.network, key.repetition))
        try:
            sample = networks.simulate(graph, key.n, seed, data_model(settings))
            if text := settings.get("simulator"):
                given, own_seed = sample, seed_of(seed, "simulator")
                sample, known = _simulated(text, self.simulators[text], given, own_seed)
                same = np.array_equal(sample.truth.summary(), given.truth.summary())
                if not (same or isinstance(source.graph, str)):
                    raise InputError(
                        f"{text} must return as its truth the edges that it was given. Only in "
                        "place of a random graph, such as er-20-4, may it draw its own."
                    )
        except (networks.NetworkError, InputError) as error:
            raise type(error)(f"{key.network} ({key.data}): {error}") from error
        return Drawn(sample, method_seed, weighted=True, weights_known=known)

    def _repetitions(self, source: Source, n: int) -> int:
        if isinstance(source, TableSource) and n >= source.rows:
            return int(n == source.rows)  # there is one way to take every row
        return self.repetitions


def _simulated(
    text: str, simulator: Callable[..., Any], sample: networks.Sample, seed: int
) -> tuple[networks.Sample, bool]:
    """The sample, and whether its truth is the simulator's own."""
    truth, rng = sample.truth.matrix(), np.random.default_rng(seed)
    callers = random.getstate(), np.random.get_state()
    try:
        random.seed(seed)  # for simulators that use the global generators after all
        np.random.seed(seed)
        with from_source():
            made = simulator(truth, len(sample.X), rng)
            if isinstance(made, tuple) and len(made) == 2:  # a table has at least three rows
                made = networks.Sample(made[0], made[1], sample.names)
            X = np.asarray(made.X if isinstance(made, networks.Sample) else made)
    except (Exception, SystemExit) as error:
        theirs = error.__traceback__ and error.__traceback__.tb_next
        frames = traceback.format_exception(type(error), error, theirs)
        raise InputError(f"{text} failed.\n{''.join(frames).rstrip()}") from error
    finally:
        random.setstate(callers[0])
        np.random.set_state(callers[1])
    if X.shape != sample.X.shape or X.dtype.kind not in "biuf":
        raise InputError(
            f"{text} must return numbers in the shape {sample.X.shape}, a row for each case, "
            f"not {X.dtype} in the shape {X.shape}."
        )
    if np.isinf(X).any() or np.isnan(X).all(axis=0).any():
        raise InputError(f"{text} returned infinity, or a column that is all NaN.")
    if has_truth := isinstance(made, networks.Sample):
        sample = _with_truth_of(text, made, sample)
    return replace(sample, X=np.array(X, float, order="C")), has_truth


def _with_truth_of(text: str, made: networks.Sample, given: networks.Sample) -> networks.Sample:
    truth: Any = made.truth
    p, columns = len(given.names), range(len(given.names))
    is_matrix = isinstance(truth, np.ndarray) and truth.dtype.kind in "biuf" and truth.ndim <= 3
    if is_matrix and truth.shape[-2:] == (p, p):
        truth = networks.Graph.from_matrix(truth)
    if not (
        isinstance(truth, networks.Graph)
        and truth.size == p
        and np.isfinite(truth.edges["weight"]).all()
        and not truth.matrix().diagonal().any()
    ):
        raise InputError(
            f"{text} must return as its truth a {p} × {p} array of weights, or a Graph, "
            "without self-loops, NaN or infinity."
        )
    groups = None if made.groups is None else np.asarray(made.groups)
    if groups is not None and (groups.shape != given.X.shape[:1] or groups.dtype.kind not in "iu"):
        raise InputError(f"{text} must return as its groups a whole number for each row.")
    if any(column not in columns for part in (made.targets or {}).values() for column in part):
        raise InputError(f"{text} must return as its targets numbers of columns, from 0.")
    return replace(given, truth=truth, groups=groups, targets=made.targets)


def _subsample(table: TableSource, n: int, seed: int) -> tuple[networks.Sample, TableRows | None]:
    X, names, groups = table.sample.X, table.sample.names, table.sample.groups
    rng = np.random.default_rng(seed)
    if table.series:
        rows = rng.integers(len(X) - n + 1) + np.arange(n)
    else:
        rows = rng.choice(len(X), n, replace=False)
        rows = np.sort(rows) if n == len(X) else rows
    places = np.flatnonzero(table.table_rows.present)[rows]
    if table.series or n == len(X):
        about = table.table_rows.take(np.arange(places[0], places[-1] + 1))
    else:
        about = table.table_rows.take(places)._replace(time=None)
    is_plain = about.time is None and groups is None and not about.categories
    is_plain = is_plain and about.present.all() and not np.isnan(X[rows]).any()
    columns = rng.permutation(len(names))
    place, targets = np.argsort(columns).tolist(), table.sample.targets
    sample = networks.Sample(
        X[np.ix_(rows, columns)],
        table.sample.truth.reordered(columns),
        tuple(names[column] for column in columns),
        None if groups is None else groups[rows],
        targets and {group: tuple(place[i] for i in part) for group, part in targets.items()},
    )
    return sample, None if is_plain else about


def _random_order(arcs: Any, seed: int) -> list[int]:
    """Each next node is any of those whose parents are placed, or in a cycle, that lack fewest."""
    rng = np.random.default_rng(seed)
    waiting = arcs.sum(axis=1).astype(float)
    order = []
    for _ in range(len(arcs)):
        order.append(node := int(rng.choice(np.flatnonzero(waiting == waiting.min()))))
        waiting -= arcs[:, node]
        waiting[node] = np.inf
    return order
