"""Benchmarks of linear non-Gaussian causal discovery with few samples."""

import os

_here = os.path.dirname(__file__)  # noqa: PTH120 - pathlib would slow every start

# In a checkout, algorithms/, networks/ and conf/ lie beside this package instead of inside it.
if not os.path.isdir(f"{_here}/conf"):  # noqa: PTH112
    __path__.append(os.path.dirname(_here))  # noqa: PTH120
