import os
import re
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import bench
from bench.algorithms.kernels.jit import kernel

KERNEL = """
from bench.algorithms.kernels.jit import kernel
from .callee import value

@kernel
def answer():
    return value()
"""
CALLEE = """
from bench.algorithms.kernels.jit import inner

@inner
def value():
    return {}
"""
CALL = "from own.caller import answer; print(answer(), len(answer.stats.cache_hits))"


def python(*arguments, folder=None, **variables):
    variables["PYTHONPATH"] = str(Path(bench.__file__).parents[1])
    command = [sys.executable, "-B", *arguments]
    return subprocess.check_output(
        command, cwd=folder, env=os.environ | variables, text=True, stderr=subprocess.STDOUT
    )


@pytest.mark.parametrize("writable", [True, False])
def test_code_is_kept_only_while_all_its_sources_stay_the_same(tmp_path, writable):
    (package := tmp_path / "own").mkdir()
    (package / "caller.py").write_text(KERNEL)
    if not writable:
        (tmp_path / "cache").touch()  # no folder can be made below a file, even by root

    def call(value):
        (package / "callee.py").write_text(CALLEE.format(value))
        return python("-c", CALL, folder=tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")).split()

    assert call(1) == ["1", "0"]
    if writable:
        (package / "unrelated.py").write_text("x = 1")
        assert call(1) == ["1", "1"]
    assert call(2) == ["2", "0"]
    assert not list(package.rglob("*.nb?"))


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def add(x):
        return x + 1234567

    def call(x):
        compiled = kernel(add)
        return compiled(x), len(compiled.stats.cache_hits)

    assert call(0) == (1234567, 0)
    (index,), (code,) = tmp_path.rglob("*.nbi"), tmp_path.rglob("*.nbc")
    for file, damage in [
        (index, lambda _: b""),
        (index, lambda whole: whole[:-20]),
        (code, lambda _: b""),
        (code, lambda whole: bytes(len(whole))),
        (code, lambda whole: whole.replace((1234567).to_bytes(4, sys.byteorder), bytes(4))),
    ]:
        file.write_bytes(damage(file.read_bytes()))
        assert [call(0), call(0)] == [(1234567, 0), (1234567, 1)]

    # An index that names another signature's code, as after two processes saved at once.
    for_integers = index.read_bytes()
    index.unlink()
    assert call(0.5) == (1234567.5, 0)
    index.write_bytes(for_integers)
    assert call(0) == (1234567, 0)


def test_compiling_shows_progress_only_the_first_time(tmp_path):
    code = "from bench.algorithms import RandomGraph, prepare; prepare(RandomGraph(), True)"
    first, second = (python("-c", code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert re.search(r"Compiling.* [1-9]\d* functions", first)
    assert not second


FITS = """
from bench.algorithms import PairwiseLiNGAM, S2LiNGAM
from bench.networks import load, simulate
for n in (30, 100, 3000):
    X = simulate(load("alarm"), n, seed=n).X
    for model in (PairwiseLiNGAM().fit(X), S2LiNGAM().fit(X)):
        print(model.causal_order_, model.to_networkx().edges)
"""


def test_a_processor_without_wide_vectors_gives_the_same_graphs(capsys):
    exec(FITS, {})
    assert python("-c", FITS, NUMBA_CPU_NAME="generic") == capsys.readouterr().out
