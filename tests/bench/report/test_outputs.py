import pickle
import re
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
import yaml

from bench.errors import InputError
from bench.networks import load_table
from bench.report import View, check_outputs, write_outputs
from bench.report.view import figure_names
from bench.store.records import MethodInfo, Trial
from bench.workers.forking import ONE_THREAD

from ..analysis.synthetic import grid, sweep


def files(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_files_of_a_run(run, results):
    folder, _ = run
    stems = (
        "alarm",
        "_Overview",
        "overview",
        "box",
        "accuracy-time",
        "critical-difference",
        "reliability",
    )
    figures = {f"{stem}.{suffix}" for stem in stems for suffix in ("png", "pdf")}
    assert set(files(folder / "figures")) == figures
    assert yaml.safe_load((folder / "config.yaml").read_text()) == results.config
    assert yaml.safe_load((folder / "versions.yaml").read_text()) == results.versions
    scores, summary = (pd.read_csv(folder / name) for name in ("scores.csv", "summary.csv"))
    assert len(scores) == len(results.fits) == summary["fits"].sum()
    assert summary["failed"].sum() == (scores["status"] == "error").sum() == 8
    assert set(scores["algorithm"]) == {"oracle", "good", "'=slow", "flaky"}
    assert set(summary.loc[summary["told"] == "order", "algorithm"]) == {"oracle"}
    means = scores.groupby(["network", "n", "algorithm"], sort=False)["f1"].mean()
    assert summary["f1"].tolist() == pytest.approx(means.tolist(), abs=1e-6)
    assert pd.read_csv(folder / "verdicts.csv")["verdict"].tolist() == ["not tested"] * 5


def test_closing_text_marks_controls_failures_and_fewer_repetitions(run):
    folder, text = run
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[2] == "True order † 1.000 ±0.000 1.000 ±0.000 1.000 ±0.000 0/16"
    assert "(2 rep.)" in lines[4]
    assert lines[5].startswith("Flaky 0.000") and lines[5].endswith(" 8/16")
    assert str(folder / "report.html") in text


@pytest.mark.usefixtures("no_figures")
def test_closing_text_gives_the_verdicts(tmp_path):
    results = sweep(lambda method, _: 0.3 if method == "s2" else 0.9, networks=["win95pts"])
    text = write_outputs(results, tmp_path)
    *_, third, _, fifth = re.split(r"\n(?=\d\. )", text)
    assert re.match(r"3\. [A-Z ]+ \d+ (OF THE 12 )?READINGS", third) and "this run: fails." in third
    assert "In this run: not tested." in fifth
    assert pd.read_csv(tmp_path / "verdict_tests.csv")["finding"].tolist() == ["contradicts"] * 3


def test_another_process_with_two_jobs_writes_the_same_bytes(run, results, tmp_path, monkeypatch):
    for name, value in ONE_THREAD.items():
        monkeypatch.setenv(name, value)
    code = (
        "import pickle, sys; from bench.report import write_outputs; "
        "write_outputs(pickle.load(sys.stdin.buffer), sys.argv[1], jobs=2)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], input=pickle.dumps(results), check=True)
    assert files(tmp_path) == files(run[0])


def test_the_early_check_knows_every_output(run, tmp_path):
    for index, name in enumerate(files(run[0])):
        path = tmp_path / str(index) / name
        path.parent.mkdir(parents=True)
        path.write_text("mine")
        with pytest.raises(InputError, match="Move it"):
            check_outputs(tmp_path / str(index), ["alarm", "../Overview"])


@pytest.mark.parametrize("outcome", ["error", 0.0])
def test_a_single_fit_is_reported_whatever_became_of_it(tmp_path, outcome):
    results = sweep(lambda *_: outcome, [MethodInfo("a", "A")], ["x"], [50], repetitions=1)
    instant = replace(results, fits=[replace(results.fits[0], seconds=0)])
    row = write_outputs(instant, tmp_path).splitlines()[2]
    assert row.split() == ["A", "0.000", "1/1" if outcome == "error" else "0/1"]


def test_no_fits(results, tmp_path):
    with pytest.raises(InputError, match="no finished fit"):
        write_outputs(replace(results, fits=[]), tmp_path)


def test_figure_names_never_collide():
    names = figure_names(["Overview", "a/b", "a_b", "A_B", "..", "données"])
    assert names == ["Overview-2", "a_b", "a_b-2", "A_B-3", "network", "données"]


def test_a_users_metric_a_grid_tuning_and_svg_reach_every_output(tmp_path):
    def slips(truth, estimate):
        return ((truth != 0) != (estimate != 0)).sum()

    methods = [*grid("a", alpha=[0.1, 0.2]), MethodInfo("b", "B")]
    results = sweep(lambda m, _: 1.0 if m == "b" else 0.4, methods, ["x"], [50])
    trials = [Trial("b", 50, {"k": k}, k / 10, 6, 0, k == 2) for k in (1, 2)]
    text = write_outputs(replace(results, tuning=trials), tmp_path, view=View(slips, svg=True))
    assert text.startswith("slips by network")
    assert "B, tuned ran with k=2 at n = 50, chosen from 2 settings." in text
    assert "F1 on the data sets for tuning" in (tmp_path / "report.html").read_text("utf-8")
    for name in "scores.csv", "summary.csv":
        table = pd.read_csv(tmp_path / name)
        assert table["params"].unique().tolist() == ['{"alpha": 0.1}', '{"alpha": 0.2}', '{"k": 2}']
        assert table["slips"].iloc[-1] == 0 < table["slips"].iloc[0]
    assert pd.read_csv(tmp_path / "tuning.csv")["chosen"].tolist() == [False, True]
    assert set(pd.read_csv(tmp_path / "comparisons.csv")["metric"]) == {"slips"}
    assert r"{B, tuned} & \textbf{0.0}" in (tmp_path / "tables/slips-by-n.tex").read_text()
    assert "alpha = 0.2" in (tmp_path / "tables/slips-by-alpha.tex").read_text()
    assert "<svg" in (tmp_path / "figures/slips-by-alpha.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("view", "complaint"),
    [
        (View("cpdag_sdh"), "Did you mean 'cpdag_shd'"),
        (View(x="node"), "Did you mean 'nodes'"),
        (View(style="gplot"), "Did you mean 'ggplot'"),
        (View(style="absent.mplstyle"), "Cannot read the style file"),
    ],
)
def test_a_bad_view_is_refused_before_any_fit(results, tmp_path, view, complaint):
    with pytest.raises(InputError, match=complaint):
        check_outputs(tmp_path, [], view, replace(results, fits=[]))


def test_the_report_credits_others_tables_but_not_a_file_of_the_same_name(tmp_path, no_figures):
    tables = {"finance-20": {}, "finance-40": {}, "petshop": {"file": "petshop.csv"}}
    results = sweep(
        lambda *_: 0.5, networks=tables, sizes=[50], models=["real"], repetitions=1, tables=tables
    )
    write_outputs(results, tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert f"finance-20, finance-40.</b> {load_table('finance-20').credit}" in page
    assert load_table("petshop").citation not in page
