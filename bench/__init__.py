"""Benchmarks of linear non-Gaussian causal discovery with few samples."""

from pathlib import Path
from typing import TYPE_CHECKING

__version__ = "0.6.0"

# In a checkout, algorithms/, networks/ and conf/ lie beside this package instead of inside it.
if not Path(__file__).with_name("conf").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

if TYPE_CHECKING:
    from .api import load_graphs, load_results, run

__all__ = ["load_graphs", "load_results", "run"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'bench' has no attribute '{name}'")
    from . import api

    return getattr(api, name)
