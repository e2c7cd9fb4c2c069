"""Sweeps from Python: `bench.run`, `bench.load_results` and `bench.load_graphs`."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import report as reports
from .analysis.scores import Metric, column_of, ordered_fits, score_table
from .config.request import Request
from .errors import InputError
from .methods.targets import load_callable
from .networks import Graph
from .store.files import locked
from .store.records import DataSet, Fit, Results
from .sweep.plan import Passed, Plan, make_plan
from .sweep.running import run_plan, worker_count
from .sweep.stored_runs import open_run


def run(
    out: str | Path | None = None,
    *,
    config: str | Path | None = None,
    config_dir: str | Path | None = None,
    simulator: str | Callable[..., Any] | None = None,
    refit: str | Sequence[str] = (),
    metric: str | Metric = "f1",
    x: str | None = None,
    style: str | None = None,
    svg: bool = False,
    report: bool = True,
    progress: bool = True,
    **keys: Any,
) -> pd.DataFrame:
    """Run or resume a sweep, as the command `run` does.

    Parameters
    ----------
    out : str or Path, optional
        The results folder; by default `results/EXPERIMENT`.
    config : str or Path, optional
        An experiment file, or the `config.yaml` of an earlier run.
    config_dir : str or Path, optional
        A folder with your `algorithm/NAME.yaml` and `experiment/NAME.yaml` files.
    simulator : callable or str, optional
        `simulator(truth, n, rng)` returns the n × p data for the p × p weights `truth`, a pair
        of the data and the weights that it used, or a `networks.Sample`.
    refit : str or list of str, optional
        The names of methods whose stored fits are ignored.
    metric : str or callable
        The score that figures, tables and tests show: a column of the scores, or a function
        `metric(truth, estimate)` of two p × p matrices, which adds a column.
    x : str, optional
        An axis to plot the score against: `n`, `nodes`, `degree`, a data setting or a
        grid's parameter.
    style : str, optional
        A matplotlib style for the figures.
    svg : bool
        Whether to write the figures as SVG too.
    report : bool
        With False, only the store is written.
    progress : bool
        Whether to show a progress bar.
    **keys
        The keys of the command. `algorithms` may also hold functions, classes and estimators,
        and `networks` may hold networkx or pgmpy graphs. Pass a dict to name them.

    Returns
    -------
    pandas.DataFrame
        The rows of `scores.csv`, one for each fit. A failed fit is a row with its `status`.

    Raises
    ------
    ValueError
        If the input cannot be used.

    Examples
    --------
    >>> import bench
    >>> scores = bench.run(
    ...     "out", algorithms=["s2", "pairwise"], networks=["asia"], sample_sizes=[200],
    ...     repetitions=3, report=False, progress=False,
    ... )
    >>> scores.groupby("algorithm").size().to_dict()
    {'pairwise': 3, 's2': 3}
    """
    passed = Passed()
    _name_objects(keys, simulator, passed)
    config_file, config_dir = (os.fspath(path) if path else None for path in (config, config_dir))
    request = Request(config_dir=config_dir, values=_plain(keys), config_file=config_file)
    view = view_of(metric, x, style, svg)
    plan = make_plan(request, passed, [refit] if isinstance(refit, str) else refit)
    folder = plan.folder(out)
    if report:
        results, _ = run_and_report(plan, folder, view, progress)
    else:
        with locked(folder):
            results = run_plan(plan, folder, progress)
    return _scores(results, view.metric)


def load_results(
    folder: str | Path, sweep: int | None = None, *, metric: str | Metric = "f1"
) -> pd.DataFrame:
    """Score a stored run, without fitting anything.

    Parameters
    ----------
    folder : str or Path
        A results folder, or the name of a published run, such as `field`.
    sweep : int, optional
        The number that `plot --list` gives an earlier sweep; by default the newest.
    metric : callable, optional
        A function `metric(truth, estimate)` of two p × p matrices, which adds a column.

    Returns
    -------
    pandas.DataFrame
        The rows of `scores.csv`, one for each fit.

    Examples
    --------
    >>> import bench
    >>> _ = bench.run(
    ...     "out", algorithms=["s2"], networks=["asia"], sample_sizes=[200], repetitions=3,
    ...     report=False, progress=False,
    ... )
    >>> bench.load_results("out")["status"].tolist()
    ['ok', 'ok', 'ok']
    """
    return _scores(open_run(folder, sweep), view_of(metric).metric)


@dataclass(frozen=True, slots=True)
class FitGraphs:
    """One fit's graphs. A matrix is built when asked for, so that any number of fits can load."""

    network: str
    data: str
    n: int
    repetition: int
    algorithm: str
    status: str
    names: tuple[str, ...] = field(repr=False)
    order: tuple[int, ...] | None = field(repr=False)
    _data_set: DataSet = field(repr=False)
    _fit: Fit = field(repr=False)

    @property
    def true_graph(self) -> Graph:
        return self._data_set.truth

    @property
    def estimated_graph(self) -> Graph | None:
        return self._fit.graph

    @property
    def probability_graph(self) -> Graph | None:
        return self._fit.probabilities

    @property
    def truth(self) -> NDArray[np.float64]:
        return self._data_set.truth.matrix()

    @property
    def estimate(self) -> NDArray[np.float64] | None:
        return self._fit.graph.matrix() if self._fit.graph else None

    @property
    def probabilities(self) -> NDArray[np.float64] | None:
        return self._fit.probabilities.matrix() if self._fit.probabilities else None


def load_graphs(folder: str | Path, sweep: int | None = None) -> list[FitGraphs]:
    """Get the true and the estimated graph of each fit of a stored run.

    Parameters
    ----------
    folder : str or Path
        A results folder, or the name of a published run, such as `field`.
    sweep : int, optional
        The number that `plot --list` gives an earlier sweep; by default the newest.

    Returns
    -------
    list
        An item for each row of `load_results`, in the same order. It has that row's `network`,
        `data`, `n`, `repetition`, `algorithm` and `status`; the p `names` of the columns; the
        p × p matrices `truth`, `estimate` and `probabilities`, in which `[i, j]` is j → i within
        a row; the same three with their lags and confounded pairs, each as a `networks.Graph`, in
        `true_graph`, `estimated_graph` and `probability_graph`; and the causal `order`. What a
        method did not give, as after a failure, is None.

    Examples
    --------
    >>> import bench
    >>> _ = bench.run(
    ...     "out", algorithms=["s2"], networks=["asia"], sample_sizes=[200], repetitions=3,
    ...     report=False, progress=False,
    ... )
    >>> first = bench.load_graphs("out")[0]
    >>> first.algorithm, first.truth.shape, first.estimate.shape
    ('s2', (8, 8), (8, 8))
    """
    results = open_run(folder, sweep)
    return [
        FitGraphs(*fit.key, fit.algorithm, fit.status, data_set.names, fit.order, data_set, fit)
        for fit in ordered_fits(results)
        for data_set in [results.data_sets[fit.key]]
    ]


def view_of(
    metric: str | Metric, x: str | None = None, style: str | None = None, svg: bool = False
) -> reports.View:
    if isinstance(metric, str) and (":" in metric or metric.endswith(".py")):
        metric = load_callable(metric)
    column_of(metric)  # so that a dry run refuses an unknown one too
    return reports.View(metric, x, style, svg)


def run_and_report(
    plan: Plan, folder: Path, view: reports.View, progress: bool = True
) -> tuple[Results, str]:
    """The results, and the terminal's closing text."""
    reports.check_outputs(folder, list(plan.sampler.sources), view, plan.header())
    with locked(folder):
        results = run_plan(plan, folder, progress)
        return results, reports.write_outputs(results, folder, worker_count(plan.config.jobs), view)


def _scores(results: Results, metric: str | Metric) -> pd.DataFrame:
    return score_table(results, metric=metric if callable(metric) else None)


def _name_objects(keys: dict[str, Any], simulator: Any, passed: Passed) -> None:
    """Leave names in `keys`, and move the objects that they stand for into `passed`."""
    if "networks" in keys:
        keys["networks"] = _names(keys["networks"], passed.graphs)
        paths = {name: os.fspath(g) for name, g in passed.graphs.items() if isinstance(g, Path)}
        passed.graphs.update(paths)
    methods: dict[str, Any] = {}
    if "algorithms" in keys:
        keys["algorithms"] = _names(keys["algorithms"], methods)
    given = keys["methods"] = _plain(keys.get("methods", {}))
    for name, method in methods.items():
        if isinstance(method, str):
            if method != name:
                given[name] = {"target" if ":" in method else "base": method} | given.get(name, {})
        elif type(method).__module__.startswith("bench.algorithms."):
            settings = given.get(name, {})
            params = {"params": _params(name, method) | settings.get("params", {})}
            given[name] = (
                {"target": f"bench.algorithms:{type(method).__name__}"} | settings | params
            )
        else:
            passed.methods[name] = method
    if callable(simulator):
        simulator = f"python:{_names([simulator], passed.simulators)[0]}"
    if simulator:
        keys["data"] = {**keys.get("data", {}), "simulator": simulator}


def _names(items: Any, passed: dict[str, Any]) -> list[str]:
    """Puts whatever is not a name or a path into `passed`, under the name that is returned."""
    if isinstance(items, Mapping):
        passed |= items
        return list(items)
    names = []
    for item in items if isinstance(items, Sequence) and not isinstance(items, str) else [items]:
        if isinstance(item, str | os.PathLike):
            names.append(os.fspath(item))
            continue
        name = getattr(item, "__name__", None) or getattr(item, "name", None) or type(item).__name__
        if name in passed:
            raise InputError(f"Two items are called '{name}'. Pass a dict to name them.")
        passed[name] = item
        names.append(name)
    return names


def _params(name: str, estimator: Any) -> dict[str, Any]:
    params = dict(estimator.get_params(deep=False))
    if params.get("random_state") is None:
        params.pop("random_state", None)  # so that each data set brings its own
    for key, value in params.items():
        if not isinstance(value, str | int | float | np.number | None):
            raise InputError(
                f"{name}'s {key} is no number or text, so it cannot be stored as a setting. "
                "Pass a function that builds and fits the estimator instead."
            )
    return params


def _plain(value: Any) -> Any:
    """As YAML would give it."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return value
