"""The SQLite file that keeps every fit. No fit is ever removed; docs/store.md has the format."""

import hashlib
import json
import math
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..networks import Graph
from . import packing
from .formats import FILE_NAME, open_to_read, open_to_write
from .records import DataKey, DataSet, Fit, MethodInfo, Results, Trial

_COMMIT_SECONDS = 1.0
_SETTLED = "status IN ('ok', 'inapplicable')"  # other fits are tried again
_UNKNOWN = "null"  # in place of a fit's confounded pairs


class StoredSweep(NamedTuple):
    number: int
    config: dict[str, Any]
    fits: int
    planned: int


class Member(NamedTuple):
    """A stored fit in its place in a sweep."""

    position: int
    key: DataKey
    algorithm: str
    fit: int


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._inputs: dict[str, int] = {}
        self._first_sweeps: dict[int, int] | None = None
        self._committed = time.monotonic()

    def inputs_of(self, method: str) -> dict[int, dict[str, str]]:
        """By their ids, the inputs with which a method has settled fits."""
        query = f"""SELECT id, inputs FROM inputs
                    WHERE id IN (SELECT inputs FROM fits WHERE method = ? AND {_SETTLED})"""
        return {number: json.loads(text) for number, text in self._db.execute(query, [method])}

    def settled_fit(self, data: str, method: str, inputs: set[int]) -> int | None:
        """The id of the first fit to this data set that had one of these inputs."""
        query = f"""SELECT fits.id, inputs FROM fits JOIN data_sets ON data_sets.id = data_set
                    WHERE method = ? AND key = ? AND {_SETTLED} ORDER BY fits.id"""
        rows = self._db.execute(query, [method, data]).fetchall()
        return next((number for number, used in rows if used in inputs), None)

    def sizes_of(self, method: str) -> dict[int, tuple[int, int, float]]:
        """By id, the first sweep of each of a method's fits, its graph's bytes and its seconds."""
        if self._first_sweeps is None:
            query = "SELECT fit, min(sweep) FROM members GROUP BY fit"
            self._first_sweeps = dict(self._db.execute(query))
        query = "SELECT id, ifnull(length(graph), 0), seconds FROM fits WHERE method = ?"
        rows = self._db.execute(query, [method])
        return {fit: (self._first_sweeps.get(fit, 0), size, seconds) for fit, size, seconds in rows}

    def has_two_answers(self, method: str, inputs: set[int]) -> bool:
        """Whether `add_second_answer` has shown that the method cannot repeat itself."""
        query = (
            "SELECT inputs FROM fits WHERE method = ? GROUP BY data_set, inputs HAVING count(*) > 1"
        )
        return any(used in inputs for (used,) in self._db.execute(query, [method]))

    def add_second_answer(self, first: int, fit: Fit) -> None:
        query = """SELECT data_set, method, inputs.inputs FROM fits
                   JOIN inputs ON inputs.id = fits.inputs WHERE fits.id = ?"""
        data_set, method, inputs = self._db.execute(query, [first]).fetchone()
        self.add_fit(data_set, method, inputs, fit)

    def retire(self, method: str, inputs: set[int]) -> None:
        """The method's fits that had these inputs stay in their sweeps, but are not used again."""
        query = "UPDATE fits SET inputs = NULL WHERE method = ? AND inputs = ?"
        self._db.executemany(query, [(method, number) for number in inputs])

    def fit_id(self, data_set: int, method: str) -> int | None:
        query = "SELECT id FROM fits WHERE method = ? AND data_set = ?"
        row = self._db.execute(query, [method, data_set]).fetchone()
        return row[0] if row else None

    def data_set_id(self, key: str) -> int | None:
        row = self._db.execute("SELECT id FROM data_sets WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def add_data_set(self, key: str, data: DataSet) -> int:
        truth = json.dumps(data.names), data.truth.packed, data.weighted
        sortabilities = data.var_sortability, data.r2_sortability
        rest = _pairs(data.truth), data.weights_known
        return self._insert("data_sets", key, data.digest, *truth, *sortabilities, *rest)

    def add_fit(
        self,
        data_set: int,
        method: str,
        inputs: str | None,
        fit: Fit,
        partly_directed: bool = False,
    ) -> int:
        """`inputs` are JSON. A fit without them is kept and shown, but never used again."""
        if inputs and inputs not in self._inputs:
            row = self._db.execute("SELECT id FROM inputs WHERE inputs = ?", [inputs]).fetchone()
            self._inputs[inputs] = row[0] if row else self._insert("inputs", inputs)
        estimate = (
            fit.graph and fit.graph.packed,
            partly_directed,
            fit.order and json.dumps(fit.order),
            fit.probabilities and fit.probabilities.packed,
        )
        source = data_set, method, self._inputs[inputs] if inputs else None
        pairs = _pairs(fit.graph) if fit.pairs_known else _UNKNOWN
        rest = fit.error, pairs, fit.peak_memory, fit.exact_scores and json.dumps(fit.exact_scores)
        return self._insert("fits", *source, fit.status, fit.seconds, *estimate, *rest)

    def begin(self, sweep: Results, planned: int, members: list[Member]) -> int:
        """Make this the folder's newest sweep, and return its number.

        The newest one goes on if it is the same, and none of its settled fits is outdated.
        """
        description = json.dumps(
            {
                "config": sweep.config,
                "versions": sweep.versions,
                "request": sweep.request,
                "methods": {name: asdict(info) for name, info in sweep.methods.items()},
                "tuning": [asdict(trial) for trial in sweep.tuning],
            }
        )
        newest = self._db.execute("SELECT * FROM sweeps ORDER BY id DESC").fetchone()
        if newest and newest[1:] == (planned, description):
            query = f"""SELECT position, fit FROM members JOIN fits ON fits.id = fit
                        WHERE sweep = ? AND {_SETTLED}"""
            had = set(self._db.execute(query, newest[:1]))
            if had <= {(member.position, member.fit) for member in members}:
                self.place(newest[0], (m for m in members if (m.position, m.fit) not in had))
                return int(newest[0])
        number = self._insert("sweeps", planned, description)
        self.place(number, members)
        return number

    def place(self, sweep: int, members: Iterable[Member]) -> None:
        self._db.executemany(
            "INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((sweep, position, *key, algorithm, fit) for position, key, algorithm, fit in members),
        )

    def commit_now_and_then(self) -> None:
        """A commit waits for the disk, which would cost more than a quick fit does."""
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            self._db.commit()
            self._committed = time.monotonic()

    def sweeps(self) -> list[StoredSweep]:
        query = """SELECT id, description, (SELECT count(*) FROM members WHERE sweep = id), planned
                   FROM sweeps ORDER BY id"""
        rows = self._db.execute(query)
        return [StoredSweep(number, json.loads(text)["config"], *n) for number, text, *n in rows]

    def sweep(self, number: int) -> Results:
        (text,) = self._db.execute(
            "SELECT description FROM sweeps WHERE id = ?", [number]
        ).fetchone()
        values = json.loads(text)
        values["methods"] = {name: MethodInfo(**info) for name, info in values["methods"].items()}
        values["tuning"] = [Trial(**trial) for trial in values["tuning"]]
        return self.filled(Results(**values, data_sets={}, fits=[]), self.members(number))

    def members(self, sweep: int) -> Iterator[Member]:
        rows = self._db.execute("SELECT * FROM members WHERE sweep = ? ORDER BY position", [sweep])
        return (Member(row[1], DataKey(*row[2:6]), *row[6:]) for row in rows)

    def packed(self, sweep: int, changes: Mapping[int, packing.Row]) -> bytes:
        return packing.packed(self._db, sweep, changes)

    def unpack(self, contents: bytes, with_sweep: bool) -> None:
        packing.unpack(contents, self._db, with_sweep)

    def filled(self, sweep: Results, members: Iterable[Member]) -> Results:
        """The sweep with these fits and their data sets."""
        data_sets: dict[DataKey, DataSet] = {}
        fits: list[Fit] = []
        methods = dict(sweep.methods)
        query = """SELECT data_set, status, seconds, graph, partly_directed, causal_order,
                   probabilities, error, confounded, peak_memory, exact_scores
                   FROM fits WHERE id = ?"""
        for _, key, name, number in members:
            *row, memory, exact = self._db.execute(query, [number]).fetchone()
            data, status, seconds, edges, partly_directed, order, chances, error, pairs = row
            if key not in data_sets:
                data_sets[key] = self._data_set(data)
            elif key == fits[-1].key:
                key = fits[-1].key  # one object for all its fits
            size = len(data_sets[key].names)
            graph = None if edges is None else _graph(size, edges, pairs)
            probabilities = None if chances is None else Graph(size, chances)
            order = order and tuple(json.loads(order))
            answer = graph, order, probabilities, error, pairs != _UNKNOWN
            exact = exact and json.loads(exact)
            fits.append(Fit(key, sys.intern(name), status, seconds, *answer, memory, exact))
            if partly_directed and name in methods and not methods[name].partly_directed:
                methods[name] = replace(methods[name], partly_directed=True)
        return replace(sweep, methods=methods, data_sets=data_sets, fits=fits)

    def _data_set(self, number: int) -> DataSet:
        row = self._db.execute("SELECT * FROM data_sets WHERE id = ?", [number]).fetchone()
        digest, names, truth, weighted, *sortabilities, pairs, known = row[2:]
        names = tuple(map(sys.intern, json.loads(names)))
        var, r2 = (math.nan if share is None else share for share in sortabilities)
        graph = _graph(len(names), truth, pairs)
        return DataSet(names, graph, bool(weighted), var, r2, digest, bool(known))

    def _insert(self, table: str, *values: object) -> int:
        query = f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})"
        return self._db.execute(query, values).lastrowid or 0


def _pairs(graph: Graph | None) -> str | None:
    return json.dumps(graph.confounded) if graph and graph.confounded else None


def _graph(size: int, edges: bytes, pairs: str | None) -> Graph:
    return Graph(size, edges, tuple((a, b) for a, b in json.loads(pairs) or ()) if pairs else ())


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """A folder without a store reads as an empty one."""
    with open_to_read(folder / FILE_NAME) as db:
        yield Store(db)


@contextmanager
def writing(folder: Path) -> Iterator[Store]:
    """The caller holds the folder's lock. What was added is kept, however the block ends."""
    with open_to_write(folder / FILE_NAME) as db:
        try:
            yield Store(db)
        finally:
            db.commit()


def list_sweeps(folder: Path) -> list[StoredSweep]:
    """All sweeps that were ever started in a folder, oldest first."""
    with _stored_run(folder) as store:
        return store.sweeps()


def read_results(folder: Path, sweep: int | None = None) -> Results:
    """The sweep with this number, or else the newest that has fits."""
    with _stored_run(folder) as store:
        sweeps = {found.number: found for found in store.sweeps() if found.fits}
        if not sweeps:
            raise InputError(
                f"The run in {folder} has no fits yet. Start it again to compute them."
            )
        if (chosen := sweeps.get(max(sweeps) if sweep is None else sweep)) is None:
            numbers = ", ".join(map(str, sweeps))
            raise InputError(f"{folder} has no sweep {sweep} with fits. Choose from {numbers}.")
        results = store.sweep(chosen.number)
    if chosen.fits < chosen.planned:
        note = (
            f"The run in {folder} is unfinished: it has {chosen.fits:,} of {chosen.planned:,} fits."
        )
        others = " `plot --list` shows the folder's other sweeps." if len(sweeps) > 1 else ""
        print(note + others, file=sys.stderr)
    return results


def save_results(folder: Path, results: Results) -> None:
    """Store any results as the folder's newest sweep. The caller holds the folder's lock."""
    with writing(folder) as store:
        ids = {}
        for key, data in results.data_sets.items():
            contents = _contents(data)
            ids[key] = store.data_set_id(contents) or store.add_data_set(contents, data)
        members = []
        for position, fit in enumerate(results.fits):
            place = ids[fit.key], _contents(fit)
            number = store.fit_id(*place) or store.add_fit(*place, None, fit)
            members.append(Member(position, fit.key, fit.algorithm, number))
        store.begin(results, len(members), members)


def _contents(record: DataSet | Fit) -> str:
    """A key under which saving the same record again adds nothing."""
    return hashlib.sha256(repr(record).encode()).hexdigest()[:24]


@contextmanager
def _stored_run(folder: Path) -> Iterator[Store]:
    if not (file := folder / FILE_NAME).is_file():
        raise InputError(f"{folder} holds no stored run: {FILE_NAME} is not there.")
    try:
        with reading(folder) as store:
            yield store
    except InputError:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file} is damaged: {error!r}") from error
