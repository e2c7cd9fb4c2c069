"""The work that scripts/speed.py times: fits, `discover` and commands, of any version."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import lingam
import numpy as np
import pandas as pd
from timing import (
    Timer,
    Timing,
    call,
    interleaved,
    python,
)

from bench import algorithms
from bench.analysis import score_graph
from bench.networks import Graph, Sample, load, simulate

SEED = 4242  # used for nothing else

options = argparse.Namespace()


def draw(network: str, n: int, **model: Any) -> Sample:
    return simulate(load(network, SEED), n, SEED + n, **model)


def measure(*timers: Timer) -> list[Timing]:
    return interleaved(timers, options.patience)


def fit(estimator: Any, sample: Sample) -> Timer:
    algorithms.prepare(estimator)
    return call(lambda: estimator.fit(sample.X).adjacency_matrix_)


_FIT = """
import json, sys, time
import numpy as np
from bench import algorithms
estimator, X = getattr(algorithms, sys.argv[1])(), np.load(sys.argv[2])
algorithms.prepare(estimator)
start = time.process_time()
matrix = estimator.fit(X).adjacency_matrix_
print(json.dumps([time.process_time() - start, np.flatnonzero(matrix).tolist()]))
"""


def fit_apart(kind: type, sample: Sample, code: Path) -> Timer:
    """A fit in a process of its own, for its memory or for another version's code."""
    np.save(file := scratch() / "X.npy", sample.X)

    def timer() -> Timing:
        used = python("-c", _FIT, kind.__name__, file, code=code)
        seconds, edges = json.loads(used.result)
        matrix = np.zeros_like(sample.adjacency_matrix)
        matrix.flat[edges] = 1
        return replace(used, seconds=seconds, result=matrix)

    return timer


_DISCOVER = """
import json, sys, time
import pandas as pd
from bench import algorithms
from bench.discover import discover
tables = [pd.read_csv(file) for file in sys.argv[2:]]
algorithms.prepare(algorithms.AnnealedLiNGAM())
discover("sachs")  # for the imports
cpu, clock = time.process_time(), time.perf_counter()
edges = [discover(table, jobs=int(sys.argv[1])).edges for table in tables][0]
cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
print(json.dumps([cpu, edges[["source", "target", "lag"]].to_numpy().tolist(), clock]))
"""


def discover_apart(tables: list[pd.DataFrame], code: Path, jobs: int = 1) -> Timer:
    """The result is the first table's edges."""
    files = [scratch() / "X.csv" for _ in tables]
    for table, file in zip(tables, files, strict=True):
        table.to_csv(file, index=False)
    return lambda: Timing(*json.loads(python("-c", _DISCOVER, jobs, *files, code=code).result))


def command(*arguments: object, **settings: Any) -> Timer:
    """A command, with a new output folder each time if its last argument is --out."""
    out = arguments[-1] == "--out"
    return lambda: python("-m", "bench", *arguments, *[scratch() / "out"] * out, **settings)


def scratch() -> Path:
    return Path(mkdtemp(dir=options.scratch))


def lingam_direct(X: np.ndarray) -> Timer:
    """Its first step, which weighs p(p - 1) pairs, scaled up to all steps. Pruning is left out."""
    p = X.shape[1]
    first_step = call(lingam.DirectLiNGAM()._search_causal_order, X, np.arange(p))
    return lambda: first_step().times((p + 1) / 3)


def with_f1(timing: Timing, sample: Sample, partly_directed: bool = False) -> Timing:
    scores = score_graph(sample.truth, timing.result, partly_directed=partly_directed)
    return replace(timing, f1=scores["f1"])


def with_edges_f1(timing: Timing, sample: Sample) -> Timing:
    """For (source, target, lag) from `discover`, where the columns' names are their places."""
    edges = [(int(source), int(target), lag, 1) for source, target, lag in timing.result]
    return with_f1(replace(timing, result=Graph.from_edges(len(sample.names), edges)), sample)
