import sys

import pytest

from bench.workers.memory import Samples, Use

HUNGRY = """
import numpy as np

def f(X):
    np.ones(len(X) * 10**6 // 8)  # a megabyte for each row, freed at once
    return np.zeros((8, 8))
"""
PROGRAM = """
import sys, time
held = b"x" * 80_000_000
time.sleep(0.3)
open(sys.argv[2], "w").close()
"""


def test_a_fit_is_charged_for_its_own_peak_whatever_came_before(project):
    project.write("hungry.py", HUNGRY)
    scores = project.sweep(algorithms=["hungry.py:f"], sample_sizes=[120, 20, 3], repetitions=3)
    assert scores["peak_memory"].tolist() == pytest.approx(scores["n"].tolist(), abs=3.5)


def test_a_program_counts(project):
    project.write("program.py", PROGRAM)
    command = [sys.executable, "program.py", "{data}", "{graph}"]
    scores = project.sweep(algorithms=["p"], methods={"p": {"command": command}}, repetitions=1)
    assert 80 < scores["peak_memory"][0] < 120


def test_samples_stand_in_where_an_earlier_fit_has_set_the_high_water_mark():
    samples, megabyte = Samples(1), 10**6
    for size in 150, 400, 120:
        samples.add({1: 5 * megabyte, 2: size * megabyte})  # a launcher, and the worker
    use = Use(2, before=100 * megabyte, peak=110 * megabyte)
    assert samples.megabytes(use, is_a_program=False) == 300
    assert samples.megabytes(use, is_a_program=False) == 10
    assert samples.megabytes(use, is_a_program=True) is None
