from dataclasses import replace

import pytest

from bench.networks import Graph
from bench.report import write_outputs
from bench.store.records import MethodInfo

from ..analysis.synthetic import TRACEBACK, sweep


@pytest.fixture(scope="session")
def results():
    """Every kind of method, with names that are code in HTML, LaTeX, mathtext and spreadsheets."""
    methods = [
        MethodInfo("oracle", "True order", told="order"),
        MethodInfo("good", "</script><img src=x onerror=alert(1)> $\\x^$"),
        MethodInfo("=slow", "[S2], α = 1% & é_温#~", partly_directed=True),
        MethodInfo("flaky", "Flaky"),
    ]

    def quality(method, key):
        if method == "=slow" and key.repetition > 1:
            return None
        if method == "flaky" and key.n == 50:
            return "error"
        return {"oracle": 1.0, "good": 0.8}.get(method, 0.3)

    results = sweep(quality, methods, ["alarm", "../Overview"], [50, 100])
    fits = [
        replace(fit, probabilities=Graph.from_matrix(fit.graph.matrix()))
        if fit.algorithm == "good"
        else fit
        for fit in results.fits
    ]
    failed = [index for index, fit in enumerate(fits) if fit.status == "error"]
    for index in failed[-3:]:  # another cause, of the same type and with the same last line
        fits[index] = replace(fits[index], error=TRACEBACK.replace("n <=", "NaN in X.\nn <="))
    return replace(results, fits=fits)


@pytest.fixture(scope="session")
def run(results, tmp_path_factory):
    """The output folder and the closing text."""
    folder = tmp_path_factory.mktemp("run")
    return folder, write_outputs(results, folder)
