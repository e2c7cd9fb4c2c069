"""Several runs as one, and the part of another run that a new one is put beside."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from ..config.data_models import PAPER_SETTINGS
from ..config.schema import LISTS
from ..errors import InputError
from ..methods.inputs import digest
from ..networks import is_random
from ..store.records import DataKey, DataSet, Fit, MethodInfo, Results, Trial
from .sampling import Sampler


def join(runs: Mapping[str, Results]) -> Results:
    """The runs, by the names that messages call them, as one. A fit that several have counts once.

    Runs with different seeds have different data sets, which become further repetitions.
    """
    _refuse_shared_names(runs)
    _refuse_changed_data(runs)
    data_sets: dict[DataKey, DataSet] = {}
    fits: dict[tuple[DataKey, str], Fit] = {}
    owners: dict[tuple[DataKey, str], str] = {}
    without_pairs = []
    checked = _repeatable_methods(runs)
    for name, run in runs.items():
        places = _places(run.data_sets, data_sets)
        for fit in run.fits:
            place = places[fit.key]
            # A run stored before format 3 has the same data without its confounded pairs.
            if place not in data_sets or run.data_sets[fit.key].truth.confounded:
                data_sets[place] = run.data_sets[fit.key]
            first = fits.setdefault((place, fit.algorithm), replace(fit, key=place))
            owner = owners.setdefault((place, fit.algorithm), name)
            if owner != name and fit.algorithm in checked and _contradict(first, fit):
                raise InputError(
                    f"The method '{fit.algorithm}' found different graphs in {owner} and in {name} "
                    f"on {fit.key.place}, so they cannot be joined. Run both commands again, "
                    "or one of them with another name for the method."
                )
            if owner == name and not run.data_sets[fit.key].truth.confounded:
                without_pairs.append((place, fit.algorithm))
    for place, method in without_pairs:
        if data_sets[place].truth.confounded:
            fits[place, method] = replace(fits[place, method], pairs_known=False)

    methods: dict[str, MethodInfo] = {}
    versions: dict[str, dict[str, None]] = {}
    trials: dict[tuple[str, int], list[Trial]] = {}
    for run in runs.values():
        methods |= {name: info for name, info in run.methods.items() if name not in methods}
        for library, version in run.versions.items():
            versions.setdefault(library, {}).update(dict.fromkeys(version.split(", ")))
        for choice in dict.fromkeys((trial.algorithm, trial.n) for trial in run.tuning):
            trials.setdefault(choice, [t for t in run.tuning if (t.algorithm, t.n) == choice])
    return Results(
        _joined_config([run.config for run in runs.values()]),
        {library: ", ".join(found) for library, found in versions.items()},
        methods,
        data_sets,
        list(fits.values()),
        [trial for group in trials.values() for trial in group],
    )


def part_beside(
    other: Results, called: str, listed: list[str], own: Collection[str], sampler: Sampler
) -> Results:
    """Its fits on the sampler's data sets: of the listed methods that it has, or else of all.

    The methods in `own` are the user's, whatever their names.
    """
    theirs = other.config["algorithms"]
    taken = [name for name in listed if name in theirs and name not in own] or theirs
    for name in set(taken) & set(own):
        raise InputError(f"{called} has a method named '{name}' too. Give yours another name.")
    if sampler.seed != other.config["seed"]:
        raise InputError(f"{called} has seed={other.config['seed']}: another gives other data.")
    for key in (keys := set(sampler.data_keys())) - other.data_sets.keys():
        raise InputError(
            f"{called} has no data set of {key.place}. "
            "Beside another run, keys can only choose among its data sets."
        )
    methods = {name: m for name, m in other.methods.items() if (m.grid_of or name) in taken}
    fits = [fit for fit in other.fits if fit.key in keys and fit.algorithm in methods]
    narrowed = {
        "algorithms": taken,
        "methods": {name: other.config["methods"][name] for name in taken},
    }
    return Results(
        other.config | narrowed,
        other.versions,
        methods,
        {fit.key: other.data_sets[fit.key] for fit in fits},
        fits,
        [t for t in other.tuning if t.algorithm in methods and t.n in sampler.sizes],
    )


def _places(
    new: Mapping[DataKey, DataSet], known: Mapping[DataKey, DataSet]
) -> dict[DataKey, DataKey]:
    """For each new data set the key of the same known one, or else a repetition that is free."""
    alike = defaultdict(list)
    ends: Counter[tuple[Any, ...]] = Counter()
    for key, data_set in known.items():
        alike[key[:3], data_set.names].append(key)
        ends[key[:3]] = max(ends[key[:3]], key.repetition + 1)
    places = {}
    for key, data_set in new.items():
        if key in known and same_data(known[key], data_set):
            places[key] = key
            continue
        same = (k for k in alike[key[:3], data_set.names] if same_data(known[k], data_set))
        place = next(same, key._replace(repetition=max(key.repetition, ends[key[:3]])))
        places[key] = place
        ends[key[:3]] = max(ends[key[:3]], place.repetition + 1)
    return places


def _repeatable_methods(runs: Mapping[str, Results]) -> set[str]:
    """Those of the user, whose digests may miss a difference, unless their answers vary anyway."""
    names: dict[str, bool] = {}
    for run in runs.values():
        for name, info in run.methods.items():
            settings = run.config.get("methods", {}).get(info.grid_of or name, {})
            is_ours = (settings.get("target") or "").startswith("bench.")
            names[name] = names.get(name, True) and info.repeats and not is_ours
    return {name for name, repeats in names.items() if repeats}


def _contradict(one: Fit, other: Fit) -> bool:
    """Before format 3, a fit had no lags or confounded pairs, and two arrowheads were an edge."""
    if not (one.graph and other.graph) or one.graph.confounded or other.graph.confounded:
        return False
    return not np.array_equal(one.graph.summary(), other.graph.summary())


def _refuse_changed_data(runs: Mapping[str, Results]) -> None:
    single = [(name, run) for name, run in runs.items() if not run.config.get("joined")]
    for (name, run), (other_name, other) in combinations(single, 2):
        for key in run.data_sets if run.config["seed"] == other.config["seed"] else []:
            if key in other.data_sets and not same_data(run.data_sets[key], other.data_sets[key]):
                raise InputError(
                    f"{name} and {other_name} have the same seed but different data on "
                    f"{key.network} ({key.data}), n = {key.n}. A table, a simulator or NumPy's "
                    "random numbers must have changed, so they cannot be joined."
                )


def _refuse_shared_names(runs: Mapping[str, Results]) -> None:
    first: dict[str, tuple[str, object]] = {}
    for name, run in runs.items():
        for what, meaning in _meanings(run).items():
            owner, known = first.setdefault(what, (name, meaning))
            if known != meaning:
                raise InputError(
                    f"{what} is not the same in {owner} and in {name}, so they cannot be joined. "
                    "Run one of the two again under another name, or with the other's settings."
                )


def _meanings(run: Results) -> dict[str, object]:
    """What each name in a run stands for."""
    meanings: dict[str, object] = {
        f"The method '{name}'": (info.digest, info.partly_directed, info.told)
        for name, info in run.methods.items()
    }
    for name, info in run.methods.items():
        for package, code in info.packages.items():
            meanings[f"The package {package}, which '{name}' uses,"] = code
    for trial in run.tuning:
        if trial.chosen:
            choice = f"The setting chosen for '{trial.algorithm}' at n = {trial.n}"
            meanings[choice] = digest(trial.params)  # as 1 equals 1.0 and True
    for label, model in run.config["data_models"].items():
        settings = PAPER_SETTINGS | model  # an earlier release knew fewer settings
        settings["simulator"] = model.get("simulator", "").rpartition(":")[2]
        meanings[f"The data model '{label}'"] = json.loads(json.dumps(settings))
    for network, key in examples(run).items():
        if not (is_random(network) or has_feedback(run, key)):
            data_set = run.data_sets[key]
            meanings[f"The network '{network}'"] = set(data_set.names), set(arcs_of(data_set))
    return meanings


def examples(run: Results) -> dict[str, DataKey]:
    """A data set of each network; if there is one, a data set that has just the network's arcs."""
    keys = {key.network: key for key in run.data_sets}
    return keys | {key.network: key for key in run.data_sets if not has_feedback(run, key)}


def has_feedback(run: Results, key: DataKey) -> bool:
    return bool(run.config["data_models"].get(key.data, {}).get("feedback"))


def arcs_of(data_set: DataSet) -> list[tuple[str, str]]:
    """Whatever their lags."""
    names = data_set.names
    return [(names[j], names[i]) for i, j in np.argwhere(data_set.truth.summary()).tolist()]


def same_data(one: DataSet, other: DataSet) -> bool:
    if not any(data_set.digest.startswith("format1-") for data_set in (one, other)):
        return one.digest == other.digest
    # The first format kept no digest of the values, so all that it did keep has to agree.
    kept = [
        np.array([*d.truth.edges["weight"], d.var_sortability, d.r2_sortability])
        for d in (one, other)
    ]
    return arcs_of(one) == arcs_of(other) and np.allclose(kept[0], kept[1], equal_nan=True)


def _joined_config(configs: list[dict[str, Any]]) -> dict[str, Any]:
    """The first run's keys, with the others' added to its lists."""
    joined = dict(configs[0])
    for key in LISTS:
        joined[key] = list(dict.fromkeys(item for config in configs for item in config[key]))
    for key in ("data_models", "methods", "tables", "graphs", "protocols"):
        joined[key] = {}
        for config in configs:
            joined[key] |= {k: v for k, v in config.get(key, {}).items() if k not in joined[key]}
    figure = next((config["figure"] for config in configs if config["figure"]), None)
    repetitions = max(config["repetitions"] for config in configs)
    return joined | {"figure": figure, "repetitions": repetitions}
