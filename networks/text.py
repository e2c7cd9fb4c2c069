"""A user's file as text, and delimited text as cells, for graph files and tables alike."""

import csv
import gzip
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from .errors import NetworkError

Batch = tuple[Sequence[int], Any]  # line numbers, and a pyarrow list array of each line's cells

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_MAX_LINE_LENGTH = 1_000_000
_BATCH_ROWS = 1024  # few enough that a table's cells never all exist as Python strings
_GZIP_MAGIC = b"\x1f\x8b"
_UTF_8 = ("ascii", "utf-8", "utf-8-sig")
_ENCODINGS = (*_UTF_8, "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("gb18030", "big5", "cp932", "cp949", *(f"cp{page}" for page in range(1250, 1257)))
_PLAIN = re.compile(rb"(?<=[\s -~]{4})[\s -~]+(?=[\s -~]{4})")  # the middle of a run of ASCII
_CELL = re.compile(r'[^\r\n\t,;|"]{1,60}')
# The apostrophe that keeps a spreadsheet from running a name such as +dose as a formula.
_GUARD = re.compile(r"'(?=\s*[=+\-@]|\t)")


def read_text(
    path: str | os.PathLike[str], *, max_megabytes: int = 1024, encoding: str | None = None
) -> tuple[str, list[str]]:
    """The text of a file, gzipped or not, and a note if it was found not to be UTF-8.

    The text has Unix line ends and no byte order mark. The size limit applies after unpacking.
    """
    data = _read_bytes(Path(path), max_megabytes)
    found = encoding or _encoding_of(data)
    if found is None:
        raise NetworkError(f"{path} is not a text file.")
    try:
        text = data.decode(found)
    except (LookupError, UnicodeError) as error:
        raise NetworkError(f"{path} is not in the encoding {found}: save it as UTF-8.") from error
    if "\0" in text:
        raise NetworkError(f"{path} holds null characters, so it is damaged or not text.")
    notes = []
    if not encoding and found not in _UTF_8:  # no detector tells all code pages apart
        cells = dict.fromkeys(_CELL.findall(text, 0, 100_000))
        names = ", ".join(islice((repr(c) for c in cells if not c.isascii()), 5))
        gives = f", which gives {names}" * bool(names)
        notes.append(f"Read the text as {found}{gives}. If that is wrong, save the file as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), notes


def split_lines(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. A space stands for any run of spaces and tabs."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    ended = (line + "\n" for line in [*lines, ""])  # only an open quotation reads on to the last
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if line > len(lines):
                return
            if reader.line_num > len(lines):
                raise csv.Error("a quotation mark is never closed")
            yield line, [cell[1:] if "'" in cell and _GUARD.match(cell) else cell for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise NetworkError(f"Line {line} cannot be split into cells: {error}.") from error


def split_text(text: str, separator: str) -> Iterator[Batch]:
    """The rows of `split_lines` in batches, for tables of millions of cells."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lines = text.split("\n")
    if max(map(len, lines)) > _MAX_LINE_LENGTH:
        raise NetworkError(f"A line has more than the limit of {_MAX_LINE_LENGTH:,} characters.")
    # Below the last quotation mark or guard a plain split is right, and several times as fast.
    last = max(text.rfind('"'), max((mark.start() for mark in _GUARD.finditer(text)), default=-1))
    plain = text.count("\n", 0, last) + 1 if last >= 0 else 0
    yield from batched(split_lines(lines[:plain], separator))
    for start in range(plain, len(lines), _BATCH_ROWS):
        batch = pa.array(lines[start : start + _BATCH_ROWS], pa.large_string())
        if separator == " ":
            rows = pc.ascii_split_whitespace(pc.utf8_trim_whitespace(batch))
        else:
            rows = pc.split_pattern(batch, separator)
        yield range(start + 1, start + 1 + len(batch)), rows


def batched(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Batch]:
    """Batches from pairs of a line number and that line's cells."""
    import pyarrow as pa

    while batch := list(islice(rows, _BATCH_ROWS)):
        numbers, cells = zip(*batch, strict=True)
        yield numbers, pa.array(cells, pa.list_(pa.large_string()))


def _encoding_of(data: bytes) -> str | None:
    import chardet

    # Numbers and English would drown the few letters that tell one code page from another.
    # Whole fours are cut, so that UTF-16 and UTF-32 stay in step.
    words = _PLAIN.sub(lambda run: b" " * (4 + (run.end() - run.start()) % 4), data, count=10_000)
    return chardet.detect(
        words,
        include_encodings=_ENCODINGS + _CODE_PAGES,
        max_bytes=len(words) + 1,
        compat_names=False,
    )["encoding"]


def _read_bytes(path: Path, max_megabytes: int) -> bytes:
    limit = max_megabytes * 2**20
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(_GZIP_MAGIC)
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(limit + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise NetworkError(f"{path} is a damaged or cut-off gzip file: {error}.") from None
    except OSError as error:
        raise NetworkError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise NetworkError(f"{path} holds more than the limit of {max_megabytes:,} MB.")
    return data
