"""The whole path from a table to a result, in one call."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from .. import networks
from ..algorithms import Knowledge, assess
from ..config.method_settings import Catalogue
from ..errors import InputError
from ..methods.method import Method, load_method, resolve_method
from ..store.files import Outputs
from ..store.records import MethodInfo
from ..tables import Table, from_file, from_frame, true_graph
from ..tables import read_table as read_table
from ..workers.table_fits import prepare
from .assumptions import checks_of
from .edges import FoundGraph
from .fitting import bootstrap_jobs, check_method, fit, with_confidence
from .knowledge_file import read_knowledge
from .progress import Steps
from .prose import model_notes
from .result import Discovery
from .verdicts import against


def discover(
    data: Any,
    out: str | Path | None = None,
    *,
    algorithm: Any = "annealed",
    params: Mapping[str, Any] | None = None,
    config_dir: str | Path | None = None,
    knowledge: Knowledge | str | Path | None = None,
    truth: Any = None,
    lags: int | Literal["auto"] | None = None,
    resamples: int = 100,
    seed: int = 0,
    jobs: int = -1,
    progress: bool = False,
    **table_options: Any,
) -> Discovery:
    """Find the causal graph in a table, and say which of its edges to trust.

    Bad input raises a ValueError before the fit starts.

    Parameters
    ----------
    data : path, name of a real table, DataFrame or array of shape (rows, columns)
        One row is a sample, or a moment of a time series.
    out : path, optional
        The folder for the files and the page. Without it, nothing is written.
    algorithm : str, function or estimator, default "annealed"
        A method's name, "FILE.py:Name", or a method of your own.
    params : dict, optional
        The method's parameters.
    config_dir : path, optional
        The folder of your own `algorithm/NAME.yaml` files.
    knowledge : Knowledge or path, optional
        What is known about the graph beforehand.
    truth : path, name or networkx graph, optional
        A graph to score against. It may have cycles.
    lags : int or "auto", optional
        How many earlier rows may be causes. "auto" decides from the data, and is the default for
        this project's methods. Others get none by default, since they may model time themselves.
    resamples : int, default 100
        The number of bootstrap fits, for a method that gives no probabilities.
    seed : int, default 0
        The same seed gives the same result.
    jobs : int, default -1
        The number of cores to use; -1 for all, where that pays.
    progress : bool, default False
        Whether to show progress on standard error.
    **table_options
        The keywords of `read_table`.

    Returns
    -------
    Discovery

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from bench.discover import discover
    >>> dose, noise = np.random.default_rng(0).uniform(size=(2, 500))
    >>> table = pd.DataFrame({"level": 2 * dose + noise, "dose": dose})
    >>> found = discover(table, algorithm="pairwise", resamples=20)
    >>> found.edges[["source", "target", "weight", "sure"]].round(0)
      source target  weight  sure
    0   dose  level     2.0  True
    """
    _check_numbers(resamples, seed, jobs)
    with ExitStack() as stack:
        steps = stack.enter_context(Steps(3 if out is None else 5, progress))
        steps.begin("reading the table")
        table = _table(data, table_options)
        names, notes = list(table.frame.columns), list(table.notes)
        method = _method(algorithm, config_dir, params)
        if lags is not None:
            method = method.with_lags(int(lags) if isinstance(lags, Integral) else lags)
        outputs = None if out is None else Outputs(Path(out).expanduser(), kind="discover")
        if outputs:
            from .outputs import check_folder, write_tables  # drawing takes long to import
            from .page import write_page

            check_folder(outputs, [data, knowledge, truth], with_truth=truth is not None)
        if isinstance(knowledge, str | Path):
            knowledge = read_knowledge(knowledge)
        reference = None if truth is None else true_graph(truth, names, notes)
        known = (knowledge or Knowledge()).constraints(names)

        steps.begin(f"fitting {method.label}")
        prepare(method, progress)
        check_method(method, knowledge)
        if outputs:
            stack.enter_context(outputs)  # now, so that an unwritable folder costs no fit
        estimate, seconds = fit(method, table, knowledge, seed, jobs, progress)

        steps.begin("judging the edges")
        jobs = bootstrap_jobs(jobs, seconds * resamples)
        fitted, confidence = with_confidence(method, estimate, resamples, seed, jobs, steps)
        graph = FoundGraph(fitted, assess(fitted, table.derived, known, method.lags is None), table)
        edges, scored, scores = graph.edges, None, None
        if reference is not None:
            edges, scored, scores = against(reference, graph, estimate.order)
        found = Discovery(
            method=MethodInfo(method.name, method.label, fitted.partly_directed),
            edges=edges,
            checks=checks_of(graph.assessment),
            notes=notes + model_notes(graph),
            settings=_settings(data, names, method, knowledge, seed),
            truth=None if reference is None else reference.summary(),
            scored=scored,
            scores=scores,
            model=estimate.model,
            confidence=confidence,
            _graph=graph,
            _knowledge=knowledge or Knowledge(),
        )

        if outputs:
            steps.begin("adding up the effects")
            write_tables(found, outputs)
            steps.begin("drawing the pictures and the page")
            write_page(found, outputs)
    return found


def _check_numbers(resamples: int, seed: int, jobs: int) -> None:
    if resamples < 0:
        raise InputError(f"The number of resamples must be 0 or more, not {resamples}.")
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must lie between 0 and {2**32 - 1}, not {seed}.")
    if jobs < 1 and jobs != -1:
        raise InputError(f"The number of jobs must be 1 or more, or -1 for all cores, not {jobs}.")


def _method(algorithm: Any, folder: str | Path | None, params: Mapping[str, Any] | None) -> Method:
    if isinstance(algorithm, str):
        return resolve_method(algorithm, folder, params)
    is_ours = getattr(algorithm, "__module__", "").startswith("bench.algorithms.")
    if is_ours or not (callable(algorithm) or hasattr(algorithm, "fit")):
        raise InputError(
            "Give a built-in algorithm by its name, such as 'pairwise', with any parameters in "
            "`params`; or give a function or estimator of your own."
        )
    name = getattr(algorithm, "__name__", type(algorithm).__name__)
    settings = {name: {"params": dict(params or {})}}
    return load_method(name, Catalogue(inline=settings, objects={name: algorithm}))


def _table(data: Any, options: dict[str, Any]) -> Table:
    if not isinstance(data, str | Path):
        return from_frame(pd.DataFrame(data, copy=False), **options)
    if not isinstance(data, str) or data.lower() not in networks.TABLES or Path(data).is_file():
        return from_file(data, **options)
    real = networks.load_table(data.lower())
    table = from_file(real.file, **options)
    return replace(table, notes=[*table.notes, real.credit])


def _settings(
    data: Any, names: list[str], method: Method, knowledge: Knowledge | None, seed: int
) -> dict[str, Any]:
    return {
        "data": Path(data).name if isinstance(data, str | Path) else "the table",
        "columns": ", ".join(names),
        "algorithm": method.name,
        "parameters": method.settings.params or "the defaults",
        "knowledge": knowledge or "none",
        "lags": "left to the method" if method.lags is None else method.lags,
        "seed": seed,
    }
