import re
import shlex
import subprocess
import sys
from pathlib import Path
from shutil import which

import pytest

import bench
from bench.errors import InputError

PROGRAM = """
import csv, sys, time
from rule import PARENT
data, graph, seed, text = sys.argv[1:]
header, *rows = csv.reader(open(data))
open("calls.log", "a").write(f"{seed}\\n")
open("text", "w").write(text)
if len(rows) == 60: sys.exit("Singular matrix.")
if len(rows) == 70: time.sleep(600)
if len(rows) == 80: sys.exit()
if len(rows) == 90: header[0] = "stranger"
open(graph, "w").write("from,to\\n" + "".join(f"{header[0]},{name}\\n" for name in header[PARENT:]))
"""
TEXT = "$(touch pwned); `id` {data} 'é'"


@pytest.fixture
def sweep(project):
    project.write("my program.py", PROGRAM)
    project.write("rule.py", "PARENT = 1")

    def run(out="out", settings=None, **keys):
        command = [sys.executable, "-B", "my program.py", "{data}", "{graph}", "{seed}", "{text}"]
        methods = {"star": {"command": command, "params": {"text": TEXT}} | (settings or {})}
        return project.sweep(out, algorithms=["star"], methods=methods, **keys)

    return run


def test_a_program_is_seeded_and_cached_and_gets_text_as_it_is(project, sweep):
    assert sweep()["edges"].tolist() == [7, 7]
    seeds = project.calls()
    assert len(set(seeds)) == 2
    assert Path("text").read_text() == TEXT
    assert not Path("pwned").exists()
    sweep()
    assert len(project.calls()) == 1
    project.write("rule.py", "PARENT = 8")
    assert sweep()[["status", "edges"]].values.tolist() == [["ok", 0]] * 2
    assert project.calls() == seeds


def test_settings_edited_while_a_program_runs_are_not_taken_for_its_output(project):
    project.write("graph.txt", "from,to\nX1,X2\n")
    project.write("copy.sh", 'cp graph.txt "$2"; echo from,to > graph.txt')
    keys = {"methods": {"copy": {"command": ["sh", "copy.sh", "{data}", "{graph}"]}}}
    found = [project.sweep(algorithms=["copy"], repetitions=1, **keys)["edges"][0] for _ in "ab"]
    assert found == [1, 0]


def test_each_failure_of_a_program_costs_one_fit(sweep):
    scores = sweep(sample_sizes=[50, 60, 70, 80, 90], repetitions=1, timeout=2)
    assert scores["status"].tolist() == ["ok", "error", "timeout", "error", "error"]
    causes = ["Singular matrix", "time limit", "wrote nothing", "stranger"]
    for error, cause in zip(scores["error"][1:], causes, strict=True):
        assert cause in error


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (
            ["no-such-program", "{data}", "{graph}", "{text}"],
            "no-such-program, which was not found",
        ),
        (["cat", "{data}", "{text}"], 'needs "{graph}"'),
        (["cat", "{data}", "{graph}", "{txet}"], "Did you mean 'txet'"),
    ],
)
def test_a_bad_command_is_refused_before_any_fit(sweep, command, message):
    with pytest.raises(InputError, match=message):
        sweep(settings={"command": command})
    assert not Path("out").exists()


def test_the_manuals_example_in_r(project):
    if not which("Rscript") or subprocess.call(["Rscript", "-e", "library(bnlearn)"]):
        pytest.skip("needs R with bnlearn")
    page = (Path(bench.__file__).parents[1] / "docs/own-method.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"<!-- file: (\S+) -->\n```\w+\n(.*?)```", page, re.S):
        project.write(name, text)
    command = re.search(r"python -m bench (run [^`]*\[hc\][^`]*)```", page)[1]
    assert project.command(*shlex.split(command.replace("\\\n", "")))[0] == 0
    scores = bench.load_results("results/hc")
    assert scores["status"].tolist() == ["ok", "ok"]
    assert scores["f1"].min() > 0.4  # a random graph with as many edges scores below 0.1
