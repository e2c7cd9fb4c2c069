"""Benchmarks of linear non-Gaussian causal discovery with few samples."""

import os

_here = os.path.dirname(__file__)  # noqa: PTH120 - pathlib would slow every start

# In a checkout, algorithms/, networks/ and conf/ lie beside this package instead of inside it.
if not os.path.isdir(f"{_here}/conf"):  # noqa: PTH112
    __path__.append(os.path.dirname(_here))  # noqa: PTH120

TYPE_CHECKING = False  # as typing's, without the import
if TYPE_CHECKING:
    from .api import load_results, run

__all__ = ["load_results", "run"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'bench' has no attribute '{name}'")
    from . import api

    return getattr(api, name)
