"""Known graphs and data drawn from them. Names load on first use; `__init__.pyi` lists them."""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)

# The stub's other names serve the rest of the package, and may change.
__all__ = [
    "BNLEARN", "PAPER_NETWORKS", "TABLES", "DataModel", "Graph", "NetworkError", "RealTable",
    "Sample", "load", "load_reference", "load_table", "r2_sortability", "simulate",
    "var_sortability",
]  # fmt: skip
