"""Which of a sweep's fits are stored and still hold, and which must be made."""

import json
from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ..analysis.scores import FAILED
from ..methods.inputs import WRITTEN, Inputs, digest
from ..methods.method import FitError, Method
from ..store.database import Member, Store
from ..store.records import DataKey, Fit, Results
from ..workers.serving import Answer
from ..workers.worker import Job, Task, dismiss
from .data_sets import DataSets, Draw, record_of
from .reuse import Stored, Trust, repeat
from .sampling import Drawn

Place = tuple[DataKey, str]  # a data set, and the key of a method


class Planned(NamedTuple):
    """One fit of a sweep. In place of a method there may be the reason why it does not apply."""

    key: DataKey
    algorithm: str
    method: Method | str

    @property
    def method_key(self) -> str:
        return digest(self.method) if isinstance(self.method, str) else self.method.key


class _Inputs(NamedTuple):
    """Those of the last answer."""

    found: Inputs | None
    text: str  # as they are stored
    agrees: bool  # with the files that the run began with


class Ledger:
    """Which of the planned fits are stored, and what is needed to make the others."""

    def __init__(self, planned: list[Planned], draw: Draw, store: Store, trust: Trust) -> None:
        self.members: list[Member] = []
        self.notes: dict[str, None] = {}  # for the user, on what is fitted again and why
        # Two names for one setting share a fit, so each missing fit has a list of positions.
        self.missing: dict[Place, list[int]] = {}
        self._planned, self._data = planned, DataSets(draw)
        self._ids: dict[DataKey, int] = {}
        self._trust = trust
        self._inputs = _Inputs(None, "", True)
        self._valid: dict[str, set[int]] = {}  # by a method's key, the inputs that still hold
        valid = self._valid
        for key, group in groupby(enumerate(planned), lambda entry: entry[1].key):
            drawn, before = None, len(self.missing)
            for position, fit in group:
                if (method := fit.method_key) not in valid:
                    valid[method] = self._valid_inputs(fit, store)
                found = None
                if valid[method] and method not in trust.ignored:
                    drawn = drawn or self._data.take(key)  # only now, as drawing takes time
                    found = store.settled_fit(self._data.keys[key], method, valid[method])
                if found:
                    self.members.append(Member(position, key, fit.algorithm, found))
                else:
                    self.missing.setdefault((key, method), []).append(position)
            if drawn and len(self.missing) > before:
                self._data.keep(key, drawn)
        self.unchecked = self._stored_by_family(store)

    def check(
        self,
        store: Store,
        timeout: float | None,
        answer_anew: Callable[[Iterator[Task]], dict[Place, Answer]],
    ) -> dict[Place, Answer]:
        """Repeat a few fits of each user's method, and count all as missing if it has changed.

        Returns the answers that need not be made once more.
        """
        answers: dict[Place, Answer] = {}

        def read(one: Stored) -> Fit:
            blank = Results({}, {}, {}, {}, [])
            return store.filled(blank, [Member(0, one.key, "", one.number)]).fits[0]

        def fit(chosen: list[Stored]) -> list[Fit]:
            if any((one.key, one.method.key) in answers for one in chosen):
                dismiss({chosen[0].method.family})
            tasks = (self._task(store, one.key, [one.method], timeout) for one in chosen)
            answers.update(answer_anew(tasks))
            return [_fit(one.key, "", answers[one.key, one.method.key]) for one in chosen]

        for stored in self.unchecked.values():
            keys, verdict = {one.method.key for one in stored}, None
            self._trust.checked |= keys
            is_known = any(store.has_two_answers(key, self._valid[key]) for key in keys)
            if not (is_known or (verdict := repeat(stored, read, fit))):
                continue
            one = verdict.stored if verdict else stored[0]
            if verdict and verdict.has_changed:
                self._distrust(keys)
                note = f"is fitted again, because it now answers differently on {one.key.place}."
            else:
                if verdict:
                    store.add_second_answer(one.number, verdict.now)
                self._trust.unrepeatable |= keys
                note = (
                    "cannot repeat itself: it gave two answers for the same data and seed. Its "
                    f"stored fits are used unchecked, unless you add --refit {one.method.name}."
                )
            self.notes[f"{one.method.label} {note}"] = None
        return {place: answer for place, answer in answers.items() if place in self.missing}

    def inapplicable(self, store: Store) -> Iterator[tuple[Place, Answer]]:
        for place, positions in self.missing.items():
            if isinstance(reason := self._planned[positions[0]].method, str):
                if place[0] not in self._ids:
                    self._data.keep(place[0], self._draw(store, place[0]))
                yield place, Answer(0.0, FitError(reason, "inapplicable"), inputs={})

    def tasks(self, store: Store, timeout: float | None, made: Container[Place]) -> Iterator[Task]:
        """One family after another, as each has processes of its own. Within one by repetition,
        so that the bar's estimate holds and a run cut short is balanced."""
        families: dict[str, dict[DataKey, list[Method]]] = {}
        for place, positions in self.missing.items():
            method = self._planned[positions[0]].method
            if isinstance(method, Method) and place not in made:
                families.setdefault(method.family, {}).setdefault(place[0], []).append(method)
        uses = Counter(key for family in families.values() for key in family)
        for family in families.values():
            for key in sorted(family, key=lambda key: key.repetition):
                uses[key] -= 1
                yield self._task(store, key, family[key], timeout, keep=bool(uses[key]))

    def keep(self, store: Store, place: Place, answer: Answer) -> tuple[Fit, list[Member], bool]:
        """Store an answer. The last part says whether it had the files that the run began with."""
        key, method = place
        names = {position: self._planned[position].algorithm for position in self.missing[place]}
        fit, code = _fit(key, names[min(names)], answer), self._planned[min(names)].method
        if answer.inputs is not self._inputs.found:  # most fits have the very same ones
            found = answer.inputs or {}
            read = {name: state for name, state in found.items() if state != WRITTEN}
            agrees = isinstance(code, str) or self._trust.edits.agrees(code, found)
            self._inputs = _Inputs(answer.inputs, json.dumps(read, sort_keys=True), agrees)
        inputs = None if fit.status in FAILED else self._inputs.text
        # Not before, so that a method that is broken for a while costs no stored fit.
        if inputs and method in self._trust.ignored:
            self._trust.ignored.remove(method)
            self._trust.checked.add(method)
            store.retire(method, self._valid[method])
        number = store.add_fit(self._ids[key], method, inputs, fit, answer.partly_directed)
        members = [Member(position, key, name, number) for position, name in names.items()]
        self.members += members
        return fit, members, self._inputs.agrees

    def _distrust(self, keys: set[str]) -> None:
        self._trust.ignored |= keys
        members, self.members = self.members, []
        for member in members:
            if (key := self._planned[member.position].method_key) in keys:
                self.missing.setdefault((member.key, key), []).append(member.position)
            else:
                self.members.append(member)

    def _task(
        self,
        store: Store,
        key: DataKey,
        methods: list[Method],
        timeout: float | None,
        keep: bool = False,
    ) -> Task:
        drawn, jobs = self._draw(store, key), []
        if keep:
            self._data.keep(key, drawn)
        for method in methods:
            limit = method.time_limit(timeout)
            jobs.append(Job(method, drawn.tell(method.settings.told), limit, (key, method.key)))
        return Task(drawn.sample.X, drawn.method_seed, jobs, drawn.about_rows)

    def _stored_by_family(self, store: Store) -> dict[str, list[Stored]]:
        """The fits that would be used again, of the user's methods that are not yet checked."""
        sizes_of, found = cache(store.sizes_of), dict[str, list[Stored]]()
        for member in {member.fit: member for member in self.members}.values():
            method = self._planned[member.position].method
            if isinstance(method, str) or method.target.built_in:
                continue
            if method.key not in self._trust.checked:
                sizes = sizes_of(method.key)[member.fit]
                stored = Stored(member.fit, member.key, method, *sizes)
                found.setdefault(method.family, []).append(stored)
        return found

    def _draw(self, store: Store, key: DataKey) -> Drawn:
        drawn = self._data.take(key)
        if key not in self._ids:
            contents = self._data.keys[key]
            found = store.data_set_id(contents)
            self._ids[key] = found or store.add_data_set(contents, record_of(drawn))
        return drawn

    def _valid_inputs(self, fit: Planned, store: Store) -> set[int]:
        stored = store.inputs_of(fit.method_key)
        if isinstance(method := fit.method, str):
            return set(stored)
        changes = {number: method.changed_input(inputs) for number, inputs in stored.items()}
        if changes and all(changes.values()):
            label = str(changes[max(changes)])
            what = "its code" if label == "built-in" else label.rpartition(":")[2]
            self.notes[f"{method.label} is fitted again, because {what} has changed."] = None
        valid = {number for number, changed in changes.items() if not changed}
        for number in valid:
            self._trust.edits.expect(stored[number])
        return valid


def _fit(key: DataKey, name: str, answer: Answer) -> Fit:
    failure, estimate = answer.failure, (answer.graph, answer.order, answer.probabilities)
    if failure:
        return Fit(key, name, failure.status, answer.seconds, error=failure.details)
    return Fit(key, name, "ok", answer.seconds, *estimate, peak_memory=answer.peak_memory)
