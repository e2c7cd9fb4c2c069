"""The rows of totals in which spreadsheets often end, and which are no samples."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .kinds import Floats
from .numbers import parse_column

COLUMNS_SEEN = 12  # the first ones are enough to tell, which spares reading a table twice
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|mean|average|median|sd|std|summe|gesamt):?")
_LEAST_SUMMED = 5


def rows_before_totals(columns: list[pa.Array | Floats]) -> int:
    """A row of totals starts with a word such as Total or Mean, or holds most columns' sums."""
    end, texts = len(columns[0]), [c for c in columns if isinstance(c, pa.Array)]
    while end > 1:
        word, cells = next(((w, c) for c in texts if (w := c[end - 1].as_py())), ("", None))
        # A word that other rows have too is a category.
        if not _TOTAL.fullmatch(word) or pc.index(cells, word).as_py() < end - 1:
            break
        end -= 1
    for mark in ".," if any("," in c[end - 1].as_py() for c in texts if end) else ".":
        numbers = (parse_column(c, mark)[0] if isinstance(c, pa.Array) else c for c in columns)
        filled = [c[:end] for c in numbers if end > _LEAST_SUMMED and 0 < abs(c[end - 1]) < np.inf]
        sums = sum(abs(np.nansum(c[:-1]) - c[-1]) <= 1e-3 * abs(c[-1]) for c in filled)
        if sums > max(len(filled) / 2, 1):
            return end - 1
    return end
