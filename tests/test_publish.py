import importlib
import shutil
import sqlite3
import tomllib
import zlib
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import bench
from bench import cli

ROOT = Path(__file__).parents[1]
SMALL = [
    *("networks=[asia]", "sample_sizes=[50]", "repetitions=2", "tuning_repetitions=1", "jobs=1"),
    *("algorithms=[s2,pairwise]", "methods.s2.grid.alpha=[0.01,0.2]", "methods.s2.tune=true"),
]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module("publish")


def test_publishing_goes_on_from_the_published_fits(script, tmp_path, monkeypatch):
    work, published = tmp_path / "work", tmp_path / "published"
    monkeypatch.setattr(script, "WORK", work)
    monkeypatch.setattr(script, "PUBLISHED", published)
    monkeypatch.setattr("bench.sweep.stored_runs.PUBLISHED", published)
    monkeypatch.setattr("bench.report.outputs.pictures_of", lambda _: [])

    def publish(*more):
        """The scores, and the numbers of fits that were restored and that were made."""
        shutil.rmtree(work, ignore_errors=True)
        script.restore("ablation")
        assert cli.main(["run", "experiment=ablation", *SMALL, *more, "--out", str(work)]) == 0
        script.publish("ablation", [*SMALL, *more])
        with closing(sqlite3.connect(work / "results.sqlite")) as db:
            query = "SELECT sum(seconds = 0 OR exact_scores NOT NULL), count(*) FROM fits"
            restored, stored = db.execute(query).fetchone()
        return pd.read_csv(published / "ablation/scores.csv.gz"), restored, stored - restored

    first, *counts = publish()
    assert counts == [0, 6]
    assert {"auroc", "sid", "peak_memory", "absolute_weight_error"} < {*first}
    again, *counts = publish()
    assert counts == [6, 0]
    pd.testing.assert_frame_equal(again, first, rtol=0.005, atol=2e-4)
    assert publish("methods.pairwise.params.pruner=ebic")[1:] == (6, 2)
    assert len(bench.load_results("ablation")) == 4


def test_leaving_a_method_out_also_leaves_out_its_variants(script):
    assert script.methods_without("ablation", ["s2", "ica"]) == ["pairwise", "etpia"]


def test_the_wheel_stays_under_15_megabytes(script):
    layout = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    files = set()
    for package in layout["packages"]:
        parts = package.split(".")
        top = ".".join(parts[:2]) if ".".join(parts[:2]) in layout["package-dir"] else "bench"
        folder = ROOT.joinpath(layout["package-dir"][top], *parts[top.count(".") + 1 :])
        for pattern in ("*.py", *layout["package-data"].get(package, ())):
            files |= {file for file in folder.glob(pattern) if file.is_file()}
    packed = {file for file in files if file.suffix == ".xz"}
    assert 0 < sum(file.stat().st_size for file in packed) == script.packed_bytes()
    assert script.packed_bytes() <= script.MAX_PACKED_BYTES
    rest = sum(len(zlib.compress(file.read_bytes())) + 300 for file in files - packed)
    assert 2_000_000 < rest < 15_000_000 - script.MAX_PACKED_BYTES
