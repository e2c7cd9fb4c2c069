"""A sweep in one or two hundred bytes for each fit, as the package carries the published ones.

The file is an xz of NumPy's npz. It has the store's rows as JSON, one list for each column, and
its graphs as streams of whole numbers. Each edge that any fit of a data set has is listed once,
with a bit for each fit, and each weight as its difference from the one before.
"""

import json
import lzma
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..networks import Graph, graph_of_arrays

Row = dict[str, Any]
Numbers = NDArray[np.int64]
_Layer = tuple[Numbers, Numbers]  # a graph's cells, in rising order, and a code for each

_FINE, _COARSE = 38, 46  # bits dropped from a float's 52, which leaves four digits, or two
_STEPS = 1000  # of a probability
_LEAST_PROBABILITY = 0.05  # calibration reads none below it
_DENSE = 10  # edges per node. An unpruned graph has ten times the weights of another
_NOTHING: _Layer = np.zeros(0, np.int64), np.zeros(0, np.int64)


def packed(db: sqlite3.Connection, sweep: int, changes: Mapping[int, Row]) -> bytes:
    """A sweep, and the fits with these ids, each with new values for some of its columns.

    With `weights: False` among them, its edges all get the weight 1, as those of a dense graph do.
    """
    (header,) = _rows(db, "SELECT planned, description FROM sweeps WHERE id = ?", sweep)
    description = json.dumps(json.loads(header["description"]) | {"request": {}})
    by_data_set: dict[int, list[Row]] = defaultdict(list)
    for number, changed in changes.items():
        (fit,) = _rows(db, "SELECT * FROM fits WHERE id = ?", number)
        by_data_set[fit.pop("data_set")].append(fit | changed)

    streams, data_sets, fits = _Streams(), [], []
    for number, own in by_data_set.items():
        (data_set,) = _rows(db, "SELECT * FROM data_sets WHERE id = ?", number)
        _write_graphs(streams, data_set, own)
        data_sets.append(data_set | {"id": None, "fits": len(own)})
        fits += own
    places = {fit.pop("id"): place for place, fit in enumerate(fits)}
    query = "SELECT * FROM members WHERE sweep = ? ORDER BY position"
    members, last = _rows(db, query, sweep), 0
    for member in members:  # steps compress where rising numbers do not
        place = places[member["fit"]]
        member |= {"sweep": None, "position": None, "fit": place - last}
        last = place
    used = {fit["inputs"] for fit in fits}
    inputs = [row for row in _rows(db, "SELECT * FROM inputs") if row["id"] in used]
    for row in inputs:  # without the files of this machine, which no other has
        states = json.loads(row["inputs"]).items()
        row["inputs"] = json.dumps({k: v for k, v in states if not k.startswith("file:..")})
    tables = {"data_sets": data_sets, "fits": fits, "members": members, "inputs": inputs}
    columns = {name: _columns(rows) for name, rows in tables.items()}
    text = json.dumps(columns | {"description": description}, separators=(",", ":"))
    arrays: dict[str, Any] = streams.arrays() | {"rows": np.frombuffer(text.encode(), np.uint8)}
    np.savez(file := BytesIO(), **arrays)
    return lzma.compress(file.getvalue(), filters=[{"id": lzma.FILTER_LZMA2, "lc": 0, "pb": 0}])


def unpack(contents: bytes, db: sqlite3.Connection, with_sweep: bool) -> None:
    """Add to a store the data sets and fits that it lacks. Only a sweep needs its failed fits."""
    arrays = dict(np.load(BytesIO(lzma.decompress(contents)), allow_pickle=False))
    tables = json.loads(arrays.pop("rows").tobytes())
    streams, fits, numbers = _Streams(arrays), _from_columns(tables["fits"]), []
    inputs = {
        row["id"]: _find_or_add(db, "inputs", row | {"id": None}, "inputs")
        for row in _from_columns(tables["inputs"])
    }
    for data_set in _from_columns(tables["data_sets"]):
        own = [next(fits) for _ in range(data_set.pop("fits"))]
        _read_graphs(streams, data_set, own)
        number = _find_or_add(db, "data_sets", data_set, "key")
        for fit in own:
            fit |= {"data_set": number, "inputs": inputs.get(fit["inputs"])}
            if fit["inputs"] or with_sweep:
                numbers.append(_find_or_add(db, "fits", fit, "method", "data_set", "inputs"))
    if with_sweep:
        members, place = list(_from_columns(tables["members"])), 0
        sweep = _add(db, "sweeps", {"planned": len(members), "description": tables["description"]})
        for position, member in enumerate(members):
            place += member["fit"]
            member |= {"sweep": sweep, "position": position, "fit": numbers[place]}
            _add(db, "members", member)


class _Streams:
    """Whole numbers by name, read in the order in which they were written."""

    def __init__(self, arrays: Mapping[str, NDArray[np.uint8]] | None = None) -> None:
        self._parts: dict[str, list[Any]] = defaultdict(list)
        self._unread: dict[str, Numbers] = {}
        for name, planes in (arrays or {}).items():
            shifts = 8 * np.arange(len(planes))[:, None]
            self._unread[name] = (planes.astype(np.int64) << shifts).sum(axis=0)

    def write(self, name: str, values: Any) -> None:
        self._parts[name].append(np.asarray(values, np.int64).ravel())

    def read(self, name: str, count: int) -> Numbers:
        values, self._unread[name] = self._unread[name][:count], self._unread[name][count:]
        return values

    def arrays(self) -> dict[str, NDArray[np.uint8]]:
        """All the lowest bytes come first, then the next, as those of one rank are alike."""
        arrays = {}
        for name, parts in self._parts.items():
            values = np.concatenate(parts)
            shifts = range(0, int(values.max(initial=1)).bit_length(), 8)
            arrays[name] = np.stack([(values >> shift).astype(np.uint8) for shift in shifts])
        return arrays


def _write_graphs(streams: _Streams, data_set: Row, fits: list[Row]) -> None:
    """Take the graphs and orders out of these rows, and leave whether there were any."""
    names = json.loads(data_set["names"])
    p, data_set["names"] = len(names), sorted(names)
    streams.write("orders", np.argsort(np.argsort(names)))
    cells, weights = _cells(Graph(p, data_set.pop("truth")))
    layers, chances = [(cells, _codes(weights, _COARSE))], []
    finer = (_codes(weights, _FINE) >> 1) - (layers[0][1] >> 1 << _COARSE - _FINE)
    streams.write("finer", _folded(finer))
    for fit in fits:
        if order := json.loads(fit["causal_order"] or "[]"):
            streams.write("orders", order)
        graph, probabilities = Graph(p, fit["graph"] or b""), Graph(p, fit["probabilities"] or b"")
        fit["causal_order"], fit["graph"] = bool(order), fit["graph"] is not None
        cells, weights = _cells(graph)
        if order and len(cells) > _DENSE * p and not graph.lags:
            streams.write("dense", np.packbits(graph.summary()[np.ix_(order, order)]))
            fit["graph"], (cells, weights) = "dense", _cells(Graph(p, b""))
        weights = weights if fit.pop("weights") else np.ones(len(weights))
        layers.append((cells, _codes(weights, _COARSE)))
        fit["probabilities"] = fit["probabilities"] is not None
        if fit["probabilities"]:
            cells, values = _cells(probabilities)
            kept = values > _LEAST_PROBABILITY
            chances.append((cells[kept], (values[kept] * _STEPS).astype(np.int64)))
    _write_layers(streams, "weights", layers)
    _write_layers(streams, "chances", chances or [_NOTHING])


def _read_graphs(streams: _Streams, data_set: Row, fits: list[Row]) -> None:
    p = len(names := data_set["names"])
    data_set["names"] = json.dumps([names[place] for place in streams.read("orders", p)])
    (cells, codes), *layers = _read_layers(streams, "weights", 1 + len(fits))
    sizes = (codes >> 1 << _COARSE - _FINE) + _unfolded(streams.read("finer", len(codes)))
    data_set["truth"] = _edges(p, cells, _weights(sizes << 1 | codes & 1, _FINE))
    chances = iter(_read_layers(streams, "chances", sum(f["probabilities"] for f in fits) or 1))
    for fit, (cells, codes) in zip(fits, layers, strict=True):
        order = streams.read("orders", p if fit["causal_order"] else 0)
        fit["causal_order"] = json.dumps(order.tolist()) if len(order) else None
        if fit["graph"] == "dense":
            bits, place = streams.read("dense", -(-p * p // 8)).astype(np.uint8), order.argsort()
            arcs = np.unpackbits(bits, count=p * p).reshape(p, p)[np.ix_(place, place)]
            fit["graph"] = Graph.from_matrix(arcs).packed
        else:
            fit["graph"] = _edges(p, cells, _weights(codes, _COARSE)) if fit["graph"] else None
        if fit["probabilities"]:
            cells, steps = next(chances)
            # The middle of its step, so that none crosses the end of a bin.
            fit["probabilities"] = _edges(p, cells, np.minimum((steps + 0.5) / _STEPS, 1))
        else:
            fit["probabilities"] = None


def _write_layers(streams: _Streams, name: str, layers: Sequence[_Layer]) -> None:
    union = np.unique(np.concatenate([cells for cells, _ in layers]))
    table = np.zeros((len(union), len(layers)), np.int64)
    for column, (cells, codes) in enumerate(layers):
        table[np.searchsorted(union, cells), column] = codes
    codes, is_first = table[table > 0], _firsts(table > 0)
    streams.write(f"{name} count", len(union))
    streams.write(f"{name} cells", np.diff(union, prepend=0))
    streams.write(f"{name} present", np.packbits(table > 0, axis=1))
    streams.write(f"{name} first", codes[is_first])
    streams.write(f"{name} steps", _folded(np.diff(codes, prepend=0)[~is_first]))


def _read_layers(streams: _Streams, name: str, count: int) -> list[_Layer]:
    (size,), width = streams.read(f"{name} count", 1), -(-count // 8)
    union = streams.read(f"{name} cells", size).cumsum()
    bits = streams.read(f"{name} present", size * width).astype(np.uint8).reshape(size, width)
    present = np.unpackbits(bits, axis=1, count=count) > 0
    is_first = _firsts(present)
    steps = np.empty(len(is_first), np.int64)
    steps[is_first] = streams.read(f"{name} first", size)
    steps[~is_first] = _unfolded(streams.read(f"{name} steps", len(steps) - size))
    table = np.zeros(present.shape, np.int64)
    table[present] = steps
    table = table.cumsum(axis=1)
    return [(union[has], codes[has]) for has, codes in zip(present.T, table.T, strict=True)]


def _firsts(present: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(present.cumsum(axis=1)[present] == 1)


def _cells(graph: Graph) -> tuple[Numbers, NDArray[np.float64]]:
    edges, p = graph.edges, graph.size
    cells = (edges["lag"].astype(np.int64) * p + edges["target"]) * p + edges["source"]
    return np.sort(cells), edges["weight"][cells.argsort()]


def _edges(p: int, cells: Numbers, weights: NDArray[np.float64]) -> bytes:
    return graph_of_arrays(p, cells % p, cells // p % p, cells // p**2, weights, ()).packed


def _codes(weights: NDArray[np.float64], dropped: int) -> Numbers:
    """A weight's rounded size, as its leading bits, and then its sign."""
    sizes = np.abs(weights).view(np.int64) + (1 << dropped - 1) >> dropped
    return np.asarray(np.maximum(sizes, 1) << 1 | (weights < 0))


def _weights(codes: Numbers, dropped: int) -> NDArray[np.float64]:
    return np.asarray((codes >> 1 << dropped).view(np.float64) * (1 - 2 * (codes & 1)))


def _folded(signed: Numbers) -> Numbers:
    """0, -1, 1, -2 as 0, 1, 2, 3."""
    return signed << 1 ^ signed >> 63


def _unfolded(folded: Numbers) -> Numbers:
    return folded >> 1 ^ -(folded & 1)


def _rows(db: sqlite3.Connection, query: str, *values: object) -> list[Row]:
    cursor = db.execute(query, values)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def _columns(rows: list[Row]) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for first in rows[:1] for name in first}


def _from_columns(columns: Mapping[str, Iterable[Any]]) -> Iterator[Row]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _find_or_add(db: sqlite3.Connection, table: str, row: Row, *identity: str) -> int:
    query = f"SELECT id FROM {table} WHERE {' AND '.join(f'{name} = :{name}' for name in identity)}"
    found = db.execute(query, row).fetchone()
    return int(found[0]) if found else _add(db, table, row)


def _add(db: sqlite3.Connection, table: str, row: Row) -> int:
    query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return db.execute(query, [*row.values()]).lastrowid or 0
