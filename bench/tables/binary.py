"""Tables that are not text: Excel workbooks, and Parquet, Stata, SPSS, SAS and NumPy files."""

import re
import struct
import zipfile
from datetime import timedelta
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..errors import InputError, unknown
from ..networks import batched
from .grid import MAX_CELLS, MAX_HEADING_LINES, MAX_MEGABYTES, MAX_ROWS, Grid, check_size
from .numbers import STORED
from .wording import quoted

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')


_OTHER_FORMATS = {
    "an old Excel workbook": ".xls .xlsb",
    "an OpenDocument or Numbers workbook": ".ods .numbers",
    "an R data file": ".rds .rda .rdata",
    "a MATLAB file": ".mat",
    "an HDF5 or NetCDF file": ".h5 .hdf5 .h5ad .nc",
    "a Feather file": ".feather .arrow",
    "a pickle": ".pkl .pickle",
    "an archive": ".npz .zip .7z .tar .bz2 .xz .zst",
    "a database": ".sqlite .db .mdb .accdb",
    "a document": ".pdf .doc .docx",
}


def read_typed(path: Path) -> pd.DataFrame | None:
    """The table in a format that stores each column's type; None for text and workbooks."""
    suffix = path.suffix.lower()
    for name, suffixes in _OTHER_FORMATS.items():
        if suffix in suffixes.split():
            raise InputError(f"It is {name}, which is not read. Save the table as CSV or xlsx.")
    readers = {
        ".parquet": ("Parquet", _read_parquet),
        ".pq": ("Parquet", _read_parquet),
        ".dta": ("Stata", _read_stata),
        ".npy": ("NumPy", _read_array),
        **dict.fromkeys((".sav", ".zsav", ".por"), ("SPSS", _read_spss_or_sas)),
        **dict.fromkeys((".sas7bdat", ".xpt"), ("SAS", _read_spss_or_sas)),
    }
    if suffix not in readers:
        return None
    name, read = readers[suffix]
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise InputError(f"It holds more than the limit of {MAX_MEGABYTES} MB.")
    try:
        return read(path)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, EOFError, struct.error) as error:
        raise InputError(f"It is not a readable {name} file: {error}") from error


def read_sheet(path: Path, sheet: str | None) -> tuple[Grid, list[str]]:
    """The cells of the given sheet or the only visible one with numbers, and a note on others."""
    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise unknown("sheet", sheet, book.sheet_names)
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            names = shown if sheet is None else [sheet]
            pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            used = [page for page in pages if page.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"It is not a readable xlsx workbook: {error}.") from error
    tables = [page for page in used if any(map(_is_number, chain.from_iterable(page.iter_rows())))]
    tables = tables or used
    if len(tables) > 1:
        sheets = quoted(page.name for page in tables)
        raise InputError(f"It has several sheets: {sheets}. Choose one with --sheet.")
    rows = tables[0].iter_rows() if tables else []
    grid = Grid.from_batches(batched(enumerate(([*map(_as_text, row)] for row in rows), 1)))
    return grid, [f"Read sheet {tables[0].name!r}, the only one with numbers."] if used[1:] else []


def _is_number(cell: object) -> bool:
    return type(cell) in (float, int, timedelta)


def _as_text(cell: object) -> str:
    cell = cell.total_seconds() if isinstance(cell, timedelta) else cell
    return f"{cell!r}{STORED}" if _is_number(cell) else str(cell)


def _check_extent(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray far cell could exhaust memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_MEGABYTES * 2**20:
            raise InputError(f"It unpacks to more than the limit of {MAX_MEGABYTES} MB.")
        for name in archive.namelist():
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last:
                columns = sum((letter - 64) * 26**k for k, letter in enumerate(last[1][::-1]))
                check_size(max(int(last[2]) - MAX_HEADING_LINES, 0), columns - 1)


def _read_parquet(path: Path) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        check_size(file.metadata.num_rows, file.metadata.num_columns - 1)  # one may be an index
        table = file.read()
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            column.validate(full=True)
        except pa.ArrowInvalid as error:
            raise InputError(f"Column {name!r} holds bytes that are not UTF-8 text.") from error
    frame: pd.DataFrame = table.to_pandas()
    return frame


def _read_stata(path: Path) -> pd.DataFrame:
    """As codes, like SPSS and SAS files: the wording of value labels must not change a graph."""
    return pd.read_stata(path, convert_categoricals=False)


def _read_spss_or_sas(path: Path) -> pd.DataFrame:
    import pyreadstat

    suffix = path.suffix.lower()[1:]
    read = getattr(pyreadstat, "read_" + {"zsav": "sav", "xpt": "xport"}.get(suffix, suffix))
    try:
        about = read(path, metadataonly=True)[1]
        check_size(about.number_rows or 0, about.number_columns)
        most = min(MAX_ROWS, MAX_CELLS // max(about.number_columns, 1))  # not all state their rows
        frame: pd.DataFrame = read(path, row_limit=most + 1)[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(error) from error
    check_size(*frame.shape)
    return frame


def _read_array(path: Path) -> pd.DataFrame:
    array = np.lib.format.open_memmap(path, mode="r")  # which never unpickles
    if array.ndim != (1 if array.dtype.names else 2):
        raise InputError(f"It holds an array of shape {array.shape}, not rows and columns.")
    width = len(array.dtype.names or ()) or array.shape[1]
    check_size(len(array), width)
    names = array.dtype.names or [f"x{k}" for k in range(1, width + 1)]
    return pd.DataFrame(np.array(array, array.dtype.newbyteorder("=")), columns=names)
