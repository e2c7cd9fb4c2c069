from pathlib import Path

import numpy as np
import pytest

import bench
from bench.analysis.calibration import calibration_table
from bench.analysis.scores import score_table
from bench.store.database import read_results, writing
from bench.sweep.stored_runs import PACKED, open_run, pack

ODD = """
import numpy as np

class Odd:
    def fit(self, X):
        if len(X) == 60:
            raise ValueError("no answer")
        rng, p = np.random.default_rng(len(X)), X.shape[1]
        chances = rng.random((2, p, p)).round(2) * (1 - np.eye(p))
        sizes = rng.normal(size=chances.shape) * 10.0 ** rng.integers(-50, 50, chances.shape)
        self.adjacency_matrices_ = np.tril(sizes * (chances > 0.8), -1)
        self.edge_probabilities_, self.confounded_pairs_ = chances, [(0, 2)]
"""


@pytest.fixture
def published(project, monkeypatch):
    monkeypatch.setattr("bench.sweep.stored_runs.PUBLISHED", project.folder / "published")

    def pack_and_open(**options):
        pack(Path("out"), Path("published/run"), **options)
        return open_run("run")

    return pack_and_open


def test_a_packed_run_keeps_its_edges_and_scores(project, published):
    project.write("odd.py", ODD)
    project.sweep(
        algorithms=["s2", "full", "odd.py:Odd"],
        methods={"full": {"base": "pairwise", "params": {"pruner": "none"}}},
        networks=["asia", "er-24-2"],
        sample_sizes=[50, 60],
        data_models={"paper": {}, "hidden": {"lagged": 0.5, "confounders": 0.2}},
    )
    before, after = read_results(Path("out")), published()
    old, new = score_table(before), score_table(after)
    rounded = ["seconds", "weight_error", "absolute_weight_error", "auroc", "auprc"]
    assert new.drop(columns=rounded).equals(old.drop(columns=rounded))
    assert np.allclose(new[rounded], old[rounded], rtol=0.005, equal_nan=True)
    old, new = calibration_table(before), calibration_table(after)
    assert new[["pairs", "sure", "sure_wrong"]].equals(old[["pairs", "sure", "sure_wrong"]])
    assert np.allclose(new["ece"], old["ece"], atol=1e-3, equal_nan=True)
    for key, data_set in before.data_sets.items():
        assert after.data_sets[key].names == data_set.names
        assert np.allclose(
            after.data_sets[key].truth.matrices(), data_set.truth.matrices(), 1e-4, 0
        )
    for then, now in zip(before.fits, after.fits, strict=True):
        assert (now.key, now.order, now.status) == (then.key, then.order, then.status)
        if then.graph:
            is_dense = len(then.graph.edges) > 240 and not then.graph.lags
            weights = then.graph.matrices() != 0 if is_dense else then.graph.matrices()
            assert np.allclose(now.graph.matrices(), weights, 0.008, 0)


def test_an_own_score_of_weights_is_empty_where_they_were_left_out(project, published):
    def arcs(truth, estimate):
        return np.count_nonzero(estimate)

    def size(truth, estimate):
        return abs(estimate).sum()

    scores = project.sweep(algorithms=["pairwise"])
    published(weights=False)
    assert bench.load_results("run", metric=arcs)["arcs"].equals(scores["edges"])
    assert bench.load_results("run", metric=size)["size"].isna().all()
    published()
    assert bench.load_results("run", metric=size)["size"].notna().all()


def test_a_rounded_fit_passes_for_the_answer_that_a_method_gives_again(project, published):
    project.sweep(repetitions=4)
    published()
    project.calls()
    Path("new").mkdir()
    for _ in range(2):
        with writing(Path("new")) as store:
            store.unpack(Path("published/run", PACKED).read_bytes(), with_sweep=False)
    project.sweep("new", repetitions=4)
    assert len(project.calls()) == 1
    assert all(fit.exact_scores for fit in read_results(Path("new")).fits)


def test_a_fit_takes_about_a_hundred_bytes(project, published):
    """At this rate, the 25,000 fits of `robustness` take 3 MB."""
    methods = ["s2", "pairwise", "etpia", "var_sort", "r2_sort"]
    project.sweep(algorithms=methods, networks=["child"], sample_sizes=[100, 500], repetitions=20)
    fits = len(published().fits)
    assert Path("published/run", PACKED).stat().st_size < 130 * fits
