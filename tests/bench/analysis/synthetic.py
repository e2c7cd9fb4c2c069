"""Sweeps whose methods are the truth, damaged by a chosen amount."""

from itertools import product

import numpy as np

from bench.networks import PAPER_NETWORKS, Graph
from bench.store.records import DataKey, DataSet, Fit, MethodInfo, Results

PAPER_METHODS = [MethodInfo(name, name.upper()) for name in ("s2", "ica", "pairwise", "etpia")]
TRACEBACK = 'Traceback (most recent call last):\n  File "mine.py", line 3\nValueError: n <= p'


def matrix(size, *edges):
    """From (source, target) pairs."""
    weights = np.zeros((size, size))
    for source, target in edges:
        weights[target, source] = 0.5
    return weights


def random_dag(size, seed=0):
    rng = np.random.default_rng(seed)
    return np.tril(rng.random((size, size)) < 3 / size, -1)


def damaged(truth, quality, rng):
    """Keeps about this share of the edges, reverses some of the rest, and adds wrong ones."""
    luck = rng.random(truth.shape)
    estimate = truth * (luck < quality) + (truth * (luck > (2 + quality) / 3)).T
    stray = rng.random(truth.shape) < 0.6 * (1 - quality) / len(truth)
    return estimate + 0.3 * (np.tril(stray, -1) & (truth + truth.T == 0))


def sweep(
    quality,
    methods=PAPER_METHODS,
    networks=PAPER_NETWORKS,
    sizes=(50, 100, 200, 500),
    models=("paper",),
    repetitions=4,
    structure=lambda network: random_dag(12),
    seed=0,
    **config,
):
    """`quality(method, key)` is a share of right edges, a status, or None for not run."""
    rng = np.random.default_rng(seed)
    data_sets, fits = {}, []
    for network in networks:
        edges = structure(network)
        for key in map(DataKey._make, product([network], models, sizes, range(repetitions))):
            shuffle = rng.permutation(len(edges))
            truth = (edges * rng.uniform(0.5, 1, edges.shape))[np.ix_(shuffle, shuffle)]
            names = tuple(f"X{node}" for node in shuffle)
            data_sets[key] = DataSet(
                names,
                Graph.from_matrix(truth),
                key.data != "real",
                0.9,
                0.6,
                f"{seed}-{len(data_sets)}",
            )
            for index, method in enumerate(methods):
                outcome = quality(method.name, key)
                seconds = 1e-5 * key.n * (1 + index) ** 2 * len(edges) / 12 * rng.uniform(0.8, 1.2)
                if isinstance(outcome, str):
                    fits.append(
                        Fit(
                            key,
                            method.name,
                            outcome,
                            seconds,
                            error=TRACEBACK,
                        )
                    )
                elif outcome is not None:
                    graph = Graph.from_matrix(damaged(truth, outcome, rng))
                    order = tuple(np.argsort(shuffle).tolist())
                    fits.append(Fit(key, method.name, "ok", seconds, graph, order))
    by_name = {method.name: method for method in methods}
    return Results({"experiment": "test", **config}, {"numpy": "2.0"}, by_name, data_sets, fits)


def grid(name, **values):
    """The settings of a method's grid."""
    settings = [dict(zip(values, row, strict=True)) for row in product(*values.values())]
    texts = [", ".join(f"{key}={value}" for key, value in own.items()) for own in settings]
    return [
        MethodInfo(f"{name}[{text}]", f"{name.upper()} ({text})", grid_of=name, params=own)
        for text, own in zip(texts, settings, strict=True)
    ]
