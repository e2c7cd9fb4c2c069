"""Opening `results.sqlite` in today's format, whichever release wrote it."""

import errno
import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import numpy as np

from ..errors import InputError

FILE_NAME = "results.sqlite"
APPLICATION_ID = int.from_bytes(b"LNGM")
FORMAT_VERSION = 4
SCRATCH = "lingam-bench-"  # begins the name of each of our temporary folders

_FORMAT_3 = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE sweeps (id INTEGER PRIMARY KEY, planned INTEGER NOT NULL, description TEXT NOT NULL);
CREATE TABLE data_sets (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, digest TEXT NOT NULL, names TEXT NOT NULL,
    truth BLOB NOT NULL, weighted INTEGER NOT NULL, var_sortability REAL, r2_sortability REAL,
    confounded TEXT);
CREATE TABLE inputs (id INTEGER PRIMARY KEY, inputs TEXT NOT NULL);
CREATE TABLE fits (
    id INTEGER PRIMARY KEY, data_set INTEGER NOT NULL, method TEXT NOT NULL, inputs INTEGER,
    status TEXT NOT NULL, seconds REAL NOT NULL, graph BLOB, partly_directed INTEGER NOT NULL,
    causal_order TEXT, probabilities BLOB, error TEXT, confounded TEXT);
CREATE INDEX fits_by_method ON fits (method, data_set);
CREATE TABLE members (
    sweep INTEGER NOT NULL, position INTEGER NOT NULL, network TEXT NOT NULL, data TEXT NOT NULL,
    n INTEGER NOT NULL, repetition INTEGER NOT NULL, algorithm TEXT NOT NULL, fit INTEGER NOT NULL,
    PRIMARY KEY (sweep, position)) WITHOUT ROWID;
"""

_FROM_FORMAT_1 = f"""
ALTER TABLE sweeps RENAME TO old_sweeps;
ALTER TABLE data_sets RENAME TO old_data_sets;
ALTER TABLE fits RENAME TO old_fits;
{_FORMAT_3}
INSERT INTO data_sets
    SELECT rowid, NULL, 'format1-' || cell || '-' || repetition, names, with_lags(truth), weighted,
           var_sortability, r2_sortability, NULL FROM old_data_sets;
INSERT INTO fits
    SELECT id, old_data_sets.rowid, method, NULL, status, seconds, with_lags(graph), 0,
           causal_order, with_lags(probabilities), error, NULL
    FROM old_fits JOIN old_data_sets USING (cell, repetition);
"""

# Format 2 took an edge with two arrowheads for an undirected one, so such fits are made again.
_FROM_FORMAT_2 = """
ALTER TABLE data_sets ADD COLUMN confounded TEXT;
ALTER TABLE fits ADD COLUMN confounded TEXT;
UPDATE data_sets SET truth = with_lags(truth);
UPDATE fits SET graph = with_lags(graph), probabilities = with_lags(probabilities),
                inputs = CASE WHEN partly_directed THEN NULL ELSE inputs END;
"""

_FROM_FORMAT_3 = f"""
PRAGMA user_version = {FORMAT_VERSION};
ALTER TABLE data_sets ADD COLUMN weights_known INTEGER NOT NULL DEFAULT 1;
ALTER TABLE fits ADD COLUMN peak_memory REAL;
ALTER TABLE fits ADD COLUMN exact_scores TEXT;
"""
# By the file's version, which is 0 for a blank one.
_UPGRADES = [to_3 + _FROM_FORMAT_3 for to_3 in (_FORMAT_3, _FROM_FORMAT_1, _FROM_FORMAT_2, "")]


@contextmanager
def open_to_read(file: Path) -> Iterator[sqlite3.Connection]:
    """An older store stays as it is: a copy of it is migrated."""
    with ExitStack() as stack:
        stack.enter_context(_naming(file))
        if not file.exists():
            db = stack.enter_context(closing(sqlite3.connect(":memory:")))
            db.executescript(_UPGRADES[0])
            yield db
            return
        if not _has_log(file):
            # Not read-only, so that SQLite can undo a commit that a kill cut short.
            db = stack.enter_context(_connect(file))
            if _version(db, file) == FORMAT_VERSION:
                db.execute("BEGIN")  # one view of a store that a run is adding to
                yield db
                return
        copy = Path(stack.enter_context(TemporaryDirectory(prefix=SCRATCH)), FILE_NAME)
        with _blaming_a_full_temporary_folder():
            for suffix in ("", "-wal"):
                if (part := file.with_name(file.name + suffix)).exists():
                    shutil.copyfile(part, copy.with_name(FILE_NAME + suffix))
            db = stack.enter_context(_up_to_date(copy, file))
        yield db


@contextmanager
def open_to_write(file: Path) -> Iterator[sqlite3.Connection]:
    is_scratch = file.parent.match(f"{SCRATCH}*") and file.parent.parent == Path(gettempdir())
    blame = _blaming_a_full_temporary_folder() if is_scratch else nullcontext()
    with _naming(file), blame, _up_to_date(file, file) as db:
        db.execute("PRAGMA cache_spill = OFF")  # the file is whole except during a commit
        yield db


@contextmanager
def _up_to_date(file: Path, shown: Path) -> Iterator[sqlite3.Connection]:
    if file.exists() and _has_log(file):
        with _connect(file) as db:
            db.execute("PRAGMA locking_mode = EXCLUSIVE")  # then the log needs no shared memory
            _version(db, shown)
            db.execute("PRAGMA journal_mode = DELETE")
        file.with_name(f"{file.name}-shm").unlink(missing_ok=True)
    with _connect(file) as db:
        if (version := _version(db, shown)) < FORMAT_VERSION:
            db.create_function("with_lags", 1, _with_lags)
            with db:
                db.executescript(f"BEGIN; {_UPGRADES[version]}")
                if version == 1:
                    _migrate_sweeps(db)
        yield db


def _with_lags(edges: bytes | None) -> bytes | None:
    """Before format 3, an edge had no two bytes for a lag between its ends and its weight."""
    if not edges:
        return edges
    old = np.frombuffer(edges, np.uint8).reshape(-1, 16)
    return np.hstack([old[:, :8], np.zeros((len(old), 2), np.uint8), old[:, 8:]]).tobytes()


def _migrate_sweeps(db: sqlite3.Connection) -> None:
    """Format 1 described a sweep by the keys of its cells and methods, not by a list of fits."""
    newest = "SELECT max(id) FROM old_fits WHERE cell = ? AND method = ? AND repetition = ?"
    for number, text in db.execute("SELECT id, layout FROM old_sweeps").fetchall():
        layout = json.loads(text)
        cells, keys = layout.pop("cells"), layout.pop("method_keys")
        for name, info in layout["methods"].items():
            info["digest"] = f"format1-{keys[name]}"
        places = [
            (cell, repetition, name)
            for cell in cells
            for repetition in range(max(cell["repetitions"].values(), default=0))
            for name, count in cell["repetitions"].items()
            if repetition < count
        ]
        description = json.dumps(layout | {"tuning": []})
        db.execute("INSERT INTO sweeps VALUES (?, ?, ?)", [number, len(places), description])
        for position, (cell, repetition, name) in enumerate(places):
            if fit := db.execute(newest, [cell["key"], keys[name], repetition]).fetchone()[0]:
                place = cell["network"], cell["data"], cell["n"], repetition, name
                row = number, position, *place, fit
                db.execute("INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    for table in "sweeps", "data_sets", "fits":
        db.execute(f"DROP TABLE old_{table}")


def _connect(file: Path) -> closing[sqlite3.Connection]:
    db = sqlite3.connect(file.absolute(), timeout=120)
    db.execute("PRAGMA temp_store = MEMORY")  # so that "full" always means the file's own disk
    return closing(db)


def _has_log(file: Path) -> bool:
    """Whether the file's header says that it has a write-ahead log, as format 1 had in a run."""
    with file.open("rb") as stream:
        return stream.read(19)[18:] == b"\2"


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, PermissionError) as error:
        raise InputError(f"Cannot use {file}: {error}.") from error


@contextmanager
def _blaming_a_full_temporary_folder() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        is_full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        if not (is_full or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)):
            raise
        raise InputError(
            f"The temporary folder {gettempdir()} is full. Make room, or set TMPDIR to another."
        ) from error


def _version(db: sqlite3.Connection, file: Path) -> int:
    """0 for a blank file. Raises unless this release can read it."""
    application, version, tables = db.execute(
        """SELECT *, (SELECT count(*) FROM sqlite_master)
           FROM pragma_application_id, pragma_user_version"""
    ).fetchone()
    if not (application or tables):
        return 0
    if application != APPLICATION_ID:
        raise InputError(f"{file} is another program's database. Choose another folder.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{file} has format {version}, from a later release. Upgrade lingam-bench."
        )
    return int(version)
