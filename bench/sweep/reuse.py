"""Whether stored fits still say what a method does now, and whether it stays the same in a run."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..methods.inputs import ABSENT, WRITTEN, Inputs, is_script, state
from ..methods.method import Method
from ..networks import Graph
from ..store.records import DataKey, Fit

_SHARE, _MOST = 0.02, 10  # of the stored time, and of fits, that the repeats may take
# Settings, programs and libraries outside the working folder, in which machines may differ.
_MACHINES_OWN = re.compile(r"file:\.\..*([\\/](etc[\\/].*|[^.\\/]+)|\.(so[.\d]*|dylib|dll|exe))")


class EditWatch:
    """Keeps two versions of a user's file out of one sweep."""

    def __init__(self) -> None:
        self._first: Inputs = {}
        self._outputs: set[str] = set()
        self._differing: set[str] = set()

    def expect(self, inputs: Inputs) -> None:
        """Those of stored fits that the run uses."""
        self._first = inputs | self._first

    def agrees(self, method: Method, inputs: Inputs) -> bool:
        """Whether a fit had the files that this machine had at first. If not, `close` decides."""
        self._outputs |= {name for name, found in inputs.items() if found == WRITTEN}
        loaded, differing = method.loaded.inputs if method.loaded else {}, set()
        for name, found in inputs.items():
            if name.startswith("file:") and not _MACHINES_OWN.fullmatch(name):
                if name not in self._first:
                    here = loaded.get(name) or state(name, str(method.target.folder), [])
                    self._first[name] = found if here == ABSENT else here
                differing |= {name} if found != self._first[name] else set()
        self._differing |= differing
        if any(map(is_script, differing)):
            self.close()
        return not differing - self._outputs

    def close(self) -> None:
        """Only now is it known that no worker has written such a file itself."""
        for name in sorted(self._differing - self._outputs):
            raise InputError(
                f"{name.removeprefix('file:')} changed during the run, or a worker has another "
                "copy of it. To keep two versions from being mixed, the run has stopped. "
                "The same command goes on."
            )


@dataclass
class Trust:
    """What one run has decided about stored fits, from its tuning on. The sets hold keys."""

    ignored: set[str] = field(default_factory=set)  # until a new fit replaces the stored ones
    checked: set[str] = field(default_factory=set)
    unrepeatable: set[str] = field(default_factory=set)
    edits: EditWatch = field(default_factory=EditWatch)


class Stored(NamedTuple):
    """A fit that a run would use again."""

    number: int
    key: DataKey
    method: Method
    sweep: int  # the first that had it
    size: int  # of its graph
    seconds: float


class Verdict(NamedTuple):
    """A stored fit that did not come out again."""

    has_changed: bool  # or else the method cannot repeat itself
    stored: Stored
    now: Fit


def repeat(
    stored: list[Stored], read: Callable[[Stored], Fit], fit: Callable[[list[Stored]], list[Fit]]
) -> Verdict | None:
    """Make a few of one method's fits again. Each call of `fit` has processes of its own."""
    chosen = list(_few(stored))
    for one, now in zip(chosen, fit(chosen), strict=True):
        # A fit stays valid when the time limit is lowered.
        if now.status == "timeout" or _same(then := read(one), now):
            continue
        # After another fit, so that whatever the method carries from fit to fit shows.
        other = min(stored, key=lambda other: (other is one, other.seconds))
        again = fit([one] if other is one else [other, one])[-1]
        if now.graph and again.graph and not _same(now, again):
            return Verdict(False, one, now)
        if not _same(then, again):
            return Verdict(True, one, now)
    return None


def _few(stored: list[Stored]) -> Iterator[Stored]:
    """Old fits are the likeliest to be stale, and a change shows best where there are many edges.

    Every setting, network, data model and n has its turn before any has a second.
    """
    turns: Counter[object] = Counter()

    def turn(one: Stored) -> int:
        turns[cell := (one.method.key, one.key[:3])] += 1
        return turns[cell]

    first, *others = sorted(sorted(stored, key=lambda one: (one.sweep, -one.size)), key=turn)
    yield first
    seconds, places = _SHARE * sum(one.seconds for one in stored) - first.seconds, _MOST - 1
    for one in others:
        if places and 0 < one.seconds <= seconds:
            seconds, places = seconds - one.seconds, places - 1
            yield one


def _same(one: Fit, other: Fit) -> bool:
    if one.exact_scores and one.graph and other.graph:  # it was rounded to be published
        return _same_edges(one.graph, other.graph)
    graphs = _close(one.graph, other.graph) and _close(one.probabilities, other.probabilities)
    return graphs and (one.status, one.order) == (other.status, other.order)


def _close(one: Graph | None, other: Graph | None) -> bool:
    """Machines and threads differ in the last digits of a weight."""
    if one is None or other is None:
        return one is other
    weights = one.edges["weight"], other.edges["weight"]
    return _same_edges(one, other) and np.allclose(*weights, rtol=1e-4, atol=1e-6)


def _same_edges(one: Graph, other: Graph) -> bool:
    ends = ["source", "target", "lag"]
    return one.confounded == other.confounded and np.array_equal(one.edges[ends], other.edges[ends])
