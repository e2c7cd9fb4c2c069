"""Telling data sets apart by what they hold."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.lib.recfunctions import repack_fields

from ..errors import InputError
from ..methods.in_context import wrapper_digest
from ..methods.inputs import digest
from ..store.records import DataKey, DataSet
from .sampling import Drawn

_MAX_KEPT_BYTES = 200_000_000  # of data sets that a later method needs; the rest are drawn again

Draw = Callable[[DataKey], Drawn]


class DataSets:
    """Draws data sets, and keys each by all that a fit of it can depend on."""

    def __init__(self, draw: Draw) -> None:
        self.keys: dict[DataKey, str] = {}
        self._draw = draw
        self._kept: dict[DataKey, Drawn] = {}
        self._kept_bytes = 0

    def take(self, key: DataKey) -> Drawn:
        if drawn := self._kept.pop(key, None):
            self._kept_bytes -= _size(drawn)
            return drawn
        drawn = self._draw(key)
        sample = drawn.sample
        contents = hashlib.sha256(repr((sample.names, drawn.method_seed, drawn.weighted)).encode())
        contents.update(np.ascontiguousarray(sample.X).data)
        contents.update(repack_fields(sample.truth.edges[["source", "target", "weight"]]).tobytes())
        if sample.truth.lags or sample.truth.confounded or drawn.about_rows:
            lags = sample.truth.edges["lag"].tolist()
            contents.update(digest([lags, sample.truth.confounded, _conditions(drawn)]).encode())
        if not drawn.weights_known:
            contents.update(b"unknown weights")
        if drawn.table_rows:  # every method then gets the table through the wrapper
            contents.update(wrapper_digest().encode())
        if self.keys.setdefault(key, found := contents.hexdigest()[:24]) != found:
            raise InputError(
                f"The data for {key.place} came out differently when drawn again. "
                "A simulator must take all its random numbers from the generator that it is given."
            )
        return drawn

    def keep(self, key: DataKey, drawn: Drawn) -> None:
        if self._kept_bytes + _size(drawn) <= _MAX_KEPT_BYTES:
            self._kept[key] = drawn
            self._kept_bytes += _size(drawn)


def _size(drawn: Drawn) -> int:
    return int(drawn.sample.X.nbytes + len(drawn.sample.truth.packed))


def _conditions(drawn: Drawn) -> list[object]:
    """The groups, targets, categories, dates and gaps as plain values, where there are any."""
    groups, targets = drawn.sample.groups, drawn.sample.targets
    found: list[object] = [] if groups is None else [groups.tolist()]
    rows = drawn.table_rows
    if rows and (rows.categories or rows.time is not None or not rows.present.all()):
        parts = rows.present, rows.time, *rows.categories.values()
        found.append([np.asarray(part).tolist() for part in parts])
    if targets is not None:
        found.append(sorted([int(group), *map(int, columns)] for group, columns in targets.items()))
    return found


def record_of(drawn: Drawn) -> DataSet:
    """Its digest is of a few rounded sums, because machines differ in the last bits of the data."""
    record, X = drawn.record(), drawn.sample.X
    rows = np.linspace(1, 2, len(X))
    sums = np.array([rows @ np.fmax(X, 0), rows @ np.fmin(X, 0)])
    mantissas, exponents = np.frexp(sums)
    truth = record.truth.without_own_past()
    arcs = truth.edges[["source", "target", "lag"] if truth.lags else ["source", "target"]].tolist()
    rounded = np.round(mantissas * 2**20).astype(int).tolist(), exponents.tolist()
    contents = [record.names, arcs, len(X), rounded, *_conditions(drawn)]
    return replace(record, digest=digest(contents)[:16])
