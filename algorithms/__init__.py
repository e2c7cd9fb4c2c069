"""Data in, graph out. Names load on first use; `__init__.pyi` lists them."""

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)

_FOR_BENCH_ALONE = [
    "NO_NOISE",
    "Constraints",
    "allows_nan",
    "prepare",
    "redundant_columns",
    "source_digest",
]
_FOR_BENCH_ALONE += ("SURE", "Assessment", "ExtendedFit", "assess", "missing_codes", "settled")
_FOR_BENCH_ALONE += ("standardised",)
_FOR_BENCH_ALONE += ("standardised", "time_order")
__all__ = [name for name in _names if name not in _FOR_BENCH_ALONE]
