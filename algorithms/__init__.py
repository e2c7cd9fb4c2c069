"""Data in, graph out. Names load on first use; `__init__.pyi` lists them."""

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)

_FOR_BENCH_ALONE = [
    "NO_NOISE", "SURE", "Assessment", "ExtendedFit", "allows_nan", "assess", "missing_codes",
    "prepare", "redundant_columns", "settled", "source_digest", "standardised", "time_order",
]  # fmt: skip
__all__ = [name for name in _names if name not in _FOR_BENCH_ALONE]
