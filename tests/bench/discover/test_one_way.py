"""`run` and `discover` fit a table in the same way."""

import numpy as np
import pandas as pd
import pytest

import bench
from bench.discover import discover

MINE = """
import numpy as np

def forwards(X):
    assert isinstance(X, np.ndarray) and not np.isnan(X).any()
    strong = np.abs(np.corrcoef(X.T)) > 0.3
    return np.where(strong & (X.var(axis=0)[:, None] > X.var(axis=0)), np.cov(X.T), 0)

def timed(X, least=0.3):
    matrices = np.zeros((2, 3, 3))
    matrices[0, 0, 2] = matrices[0, 2, 0] = np.nan
    matrices[1] = np.linalg.lstsq(X[:-1], X[1:])[0].T
    matrices[1, np.abs(matrices[1]) < least] = 0
    return matrices
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "truth.csv").write_text("source,target\na,b\nb,c\n")


def table(kind):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.laplace(size=(600, 3)), columns=list("abc"))
    if kind == "sites":
        frame["site"] = rng.choice(["north", "south", "west"], 600)
        frame[["a", "c"]] += 4.0 * (frame[["site"]] == "west").to_numpy()
        frame.b += 2 * frame.a
        frame.loc[::20, "b"] = np.nan
        return frame
    frame.b += frame.a.shift(fill_value=0)
    frame.c += frame.b
    if kind == "series":
        return frame
    frame += np.repeat(rng.normal(0, 3, (10, 3)), 60, axis=0)
    frame["day"] = np.tile(pd.date_range("2020-01-01", periods=60), 10)
    frame["shop"] = np.repeat(list("pqrstuvwxy"), 60)
    return frame.sample(frac=1, random_state=0)


def from_run(fit):
    edges, names = fit.estimated_graph.edges.tolist(), fit.names
    return {(names[source], names[target], lag): weight for source, target, lag, weight in edges}


def from_discover(found):
    edges = found.edges[found.edges.form != "category"]
    return edges.set_index(["source", "target", "lag"]).weight.to_dict()


def test_a_table_gives_one_graph_and_serial_noise_is_allowed_for():
    """In one run, since starting its workers takes most of the time."""
    expected = {"sites": {("a", "b", 0)}, "panel": {("a", "b", 1), ("b", "c", 0)}}
    for kind in expected:
        table(kind).to_csv(f"{kind}.csv", index=False)
    scores = bench.run(
        networks=["sachs"],
        data={"serial": 0.9},
        repetitions=1,
        tables={kind: {"file": f"{kind}.csv", "truth": "truth.csv"} for kind in expected},
        sample_sizes=[600],
        algorithms=["annealed", "blind", "mine"],
        methods={
            "blind": {"base": "annealed", "lags": 0, "only_data": ["serial=0.9"]},
            "mine": {"target": "mine.py:forwards", "lags": "auto", "only_data": ["real"]},
        },
        out="out",
        jobs=1,
        report=False,
    )
    f1 = scores[scores.network == "sachs"].set_index("algorithm").f1
    assert f1["annealed"] > 0.9 > 0.8 > f1["blind"]
    stored = {(fit.network, fit.algorithm): fit for fit in bench.load_graphs("out")}
    for kind, name in ("sites", "annealed"), ("panel", "annealed"), ("panel", "mine"):
        method = "mine.py:forwards" if name == "mine" else name
        found = from_discover(discover(f"{kind}.csv", algorithm=method, lags="auto", resamples=0))
        assert set(found) == expected[kind]
        assert from_run(stored[kind, name]) == pytest.approx(found, rel=0.02)


def test_a_method_from_elsewhere_gets_lags_only_if_asked():
    found = discover(table("series"), algorithm="mine.py:forwards", resamples=2, jobs=1)
    [failed] = [check for check in found.checks if check.title == "Independent rows"]
    assert found.lags == 0
    assert "The rows are a time series" in failed.message
    assert len(found.edges) and not found.edges.sure.any()


def test_a_method_s_own_lags_and_hidden_causes_are_shown():
    found = discover(table("series"), "out", algorithm="mine.py:timed", resamples=5, jobs=1)
    assert from_discover(found) == pytest.approx({("a", "b", 1): 1, ("a", "c", 1): 1}, abs=0.15)
    assert list(found.edges.confidence) == [1, 1]
    assert pd.read_csv("out/confounded.csv").to_numpy().tolist() == [["a", "c", 1]]
    assert "time series, and" not in str(found)
    with pytest.raises(ValueError, match="gives lags of its own"):
        discover(table("series"), algorithm="mine.py:timed", params={"least": 0}, lags=1)
