import errno
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import bench
from bench.errors import InputError

VERSION_2 = Path(__file__).with_name("store_version_2.sql")


@pytest.fixture
def full(project, monkeypatch):
    """A temporary folder in which no database can grow."""

    def connect(file, connect=sqlite3.connect, **options):
        db = connect(file, **options)
        if Path(file).is_relative_to(folder):
            db.execute("PRAGMA max_page_count = 1")
        return db

    (folder := project.folder / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(sqlite3, "connect", connect)
    return f"The temporary folder {folder} is full."


def test_a_new_run_needs_no_room_there(project, full):
    assert project.sweep()["status"].tolist() == ["ok", "ok"]


def test_check_names_it(project, full):
    project.sweep()
    status, _, said = project.command("check", "--baseline", "out")
    assert status == 2
    assert full in said


def test_opening_an_old_store_names_it(project, full, monkeypatch):
    def copy(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("out").mkdir()
    with closing(sqlite3.connect("out/results.sqlite")) as db:
        db.executescript(VERSION_2.read_text(encoding="utf-8"))
    monkeypatch.setattr(shutil, "copyfile", copy)
    with pytest.raises(InputError) as refusal:
        bench.load_results("out")
    assert full in str(refusal.value)
