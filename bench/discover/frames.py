"""Tables whose columns already have types: Parquet files and DataFrames."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from .columns import Names, choose, usable
from .limits import check_size

_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}
_KINDS = {
    "boolean": "true and false",
    "categorical": "categories",
    "complex": "complex numbers",
} | dict.fromkeys(
    ("date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"),
    "dates or times",
)


def read_parquet(path: Path) -> pd.DataFrame:
    try:
        with pq.ParquetFile(path) as file:
            check_size(file.metadata.num_rows, file.metadata.num_columns - 1)  # one may be an index
            frame: pd.DataFrame = file.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"It is not a readable Parquet file: {error}") from error
    return frame


def from_frame(
    frame: pd.DataFrame, columns: Names = None, exclude: Names = None, drop_incomplete: bool = False
) -> pd.DataFrame:
    names = [str(name) for name in frame.columns]
    numeric, others = {}, []
    for name in choose(names, columns, exclude):
        column = frame.iloc[:, names.index(name)]
        kind = pd.api.types.infer_dtype(column)
        if kind in _NUMERIC:
            numeric[name] = column.to_numpy(float, na_value=np.nan)
        else:
            others.append(f"{name!r} holds {_KINDS.get(kind, 'text')}")
    notes = [f"Left out the index {name!r}." for name in frame.index.names if name is not None]
    rows = pd.RangeIndex(1, len(frame) + 1, name="row")
    return usable(pd.DataFrame(numeric, rows), others, drop_incomplete, notes)
