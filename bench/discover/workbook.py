"""Excel workbooks."""

import re
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from ..errors import InputError, unknown
from .grid import Grid
from .limits import MAX_HEADING_LINES, MAX_WORKBOOK_BYTES, check_size
from .numbers import STORED
from .wording import quoted

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')


def read_sheet(path: Path, sheet: str | None) -> Grid:
    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise unknown("sheet", sheet, book.sheet_names)
            names = book.sheet_names if sheet is None else [sheet]
            pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            used = [page for page in pages if page.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"It is not a readable xlsx workbook: {error}.") from error
    if len(used) > 1:
        raise InputError(
            f"It has several sheets: {quoted(page.name for page in used)}. Choose one with --sheet."
        )
    rows = used[0].iter_rows() if used else []
    return Grid.from_rows((line, [*map(_as_text, row)]) for line, row in enumerate(rows, 1))


def _as_text(cell: object) -> str:
    return f"{cell!r}{STORED}" if type(cell) in (float, int) else str(cell)


def _check_extent(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray far cell could exhaust memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(f"It unpacks to more than {MAX_WORKBOOK_BYTES:,} bytes, the limit.")
        for name in archive.namelist():
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last:
                columns = sum((letter - 64) * 26**k for k, letter in enumerate(last[1][::-1]))
                check_size(max(int(last[2]) - MAX_HEADING_LINES, 0), columns - 1)
