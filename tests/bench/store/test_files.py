import csv
import json
import re
from pathlib import Path

import pandas as pd
import pytest

from bench.errors import InputError
from bench.store.files import Outputs, write_csv


def write(folder, files, kind="outputs"):
    with Outputs(folder, kind) as outputs:
        for name, text in files.items():
            outputs.write_text(name, text)


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".json"]
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_replaces_and_removes_only_its_own_files(tmp_path):
    write(tmp_path, {"a": "1", "figures/b": "1", "edited": "1"})
    write(tmp_path, {"export": "1"}, kind="data")
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "edited").write_text("mine")
    write(tmp_path, {"a": "2"})
    assert contents(tmp_path) == {"a": "2", "notes": "mine", "edited": "mine", "export": "1"}


@pytest.mark.parametrize(("name", "reason"), [("b", "was not written"), ("a", "was changed")])
def test_refuses_to_overwrite_a_users_work(tmp_path, name, reason):
    write(tmp_path, {"a": "1"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=reason):
        Outputs(tmp_path).check([name])
    with pytest.raises(InputError, match=reason):
        write(tmp_path, {"a": "2", "b": "2"})
    assert contents(tmp_path) == before


def test_a_file_that_is_open_elsewhere_is_named_and_replaced_later(tmp_path, monkeypatch):
    def as_on_windows(source, target, replace=Path.replace):
        if target.name == "b":
            raise PermissionError(13, "Access is denied", str(source), None, str(target))
        replace(source, target)

    write(tmp_path, {"a": "1", "b": "1"})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        with pytest.raises(InputError, match=re.escape(f"{tmp_path / 'b'}: Access is denied. Cl")):
            write(tmp_path, {"a": "2", "b": "2"})
    write(tmp_path, {"a": "3", "b": "3"})
    assert contents(tmp_path) == {"a": "3", "b": "3"}


def test_a_failed_block_changes_nothing(tmp_path):
    write(tmp_path, {"a": "1"})
    with pytest.raises(RuntimeError), Outputs(tmp_path) as outputs:
        outputs.write_text("a", "2")
        raise RuntimeError
    assert contents(tmp_path) == {"a": "1"}


def test_an_interrupted_move_blocks_no_later_run(tmp_path, monkeypatch):
    write(tmp_path, {"a": "1", "b": "1"})
    replace = Path.replace

    def stop_at_b(self, target):
        if target.name == "b":
            raise KeyboardInterrupt
        return replace(self, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_at_b)
        write(tmp_path, {"a": "2", "b": "2"})
    assert contents(tmp_path) == {"a": "2", "b": "1"}
    write(tmp_path, {"a": "3", "b": "3"})
    assert contents(tmp_path) == {"a": "3", "b": "3"}


def test_a_file_where_a_folder_belongs(tmp_path):
    (tmp_path / "figures").write_text("mine")
    with pytest.raises(InputError, match="a folder is needed"):
        write(tmp_path, {"figures/a": "1"})
    with pytest.raises(InputError, match="a folder is needed"):
        write(tmp_path / "figures", {"a": "1"})


def test_a_manifest_reaches_nothing_outside_its_folder(tmp_path):
    write(tmp_path, {"a": "1"})
    digests = json.loads((tmp_path / ".outputs.json").read_text())["files"]["a"]
    (tmp_path / "run").mkdir()
    (tmp_path / "run/.outputs.json").write_text(json.dumps({"files": {"../a": digests}}))
    write(tmp_path / "run", {"b": "2"})
    assert contents(tmp_path) == {"a": "1", "run/b": "2"}


def test_csv_holds_no_formula_and_keeps_numbers(tmp_path):
    table = pd.DataFrame({"=h": ["=1+1", " @x", "é,a"], "w": [-0.5, 1, 2]})
    write_csv(tmp_path / "t.csv", table)
    assert list(csv.reader((tmp_path / "t.csv").read_text("utf-8").splitlines())) == [
        ["'=h", "w"],
        ["'=1+1", "-0.5"],
        ["' @x", "1.0"],
        ["é,a", "2.0"],
    ]


def test_a_line_break_in_a_name_starts_no_row(tmp_path):
    write_csv(tmp_path / "t.csv", pd.DataFrame({"name": ["a\r=1"], "w": [1]}))
    with (tmp_path / "t.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [["name", "w"], ["a\n=1", "1"]]
