import os
import subprocess
import sys
from pathlib import Path

import bench

FIT = """
import sys
from numba.core import caching
from bench import algorithms
if sys.argv[1:] == ["nowhere to write"]:
    def refuse(self):
        raise PermissionError
    caching._CacheLocator.ensure_cache_path = refuse
algorithms.prepare(algorithms.RandomGraph(), lambda: print("compiling"))
"""


def says(cache, *arguments):
    variables = {"NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": str(Path(bench.__file__).parents[1])}
    command = [sys.executable, "-c", FIT, *arguments]
    return subprocess.check_output(command, env=os.environ | variables, text=True).split()


def test_compiles_once_and_says_so(tmp_path):
    assert says(tmp_path) == ["compiling"]
    assert says(tmp_path) == []


def test_works_with_nowhere_to_write(tmp_path):
    assert says(tmp_path, "nowhere to write") == ["compiling"]
    assert not list(tmp_path.iterdir())
