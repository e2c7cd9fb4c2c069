"""Numbers such as −999 that stand for a missing value."""

import re

import numpy as np

from .arrays import Floats

_NINES = re.compile(r"-?9{2,}(\.9+)?|-9|-1|-9{2,}8")
_MANY_VALUES = 20  # distinct ones, from which a column is taken to be measured
_MOST_CODED = 0.35  # of the rows; a commoner value that is no row of nines is the column's own


def missing_codes(column: Floats) -> list[float]:
    """The lowest or highest value, if it is repeated and lies far from all others. Never zero."""
    codes, rest = [], column[np.isfinite(column)]
    for extreme in (np.min, np.max) if len(rest) else ():
        code = float(extreme(rest))
        others = rest[rest != code]
        count = len(rest) - len(others)
        if not code or count < 2 or not len(others) or not (span := np.ptp(others)):
            continue
        gap = np.abs(others - code).min()
        if _NINES.fullmatch(f"{code:.15g}"):
            is_code = gap > 2 * span or (code <= -99 and (gap > span or others.min() >= 0))
        else:
            is_code = gap > 3 * span and 2 < count < _MOST_CODED * len(rest)
            is_code = is_code and len(np.unique(others)) > _MANY_VALUES
        if is_code:
            codes.append(code)
            rest = others
    return codes
