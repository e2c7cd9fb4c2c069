import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from bench.report import View
from bench.report.axes import along
from bench.report.findings import Findings
from bench.report.latex import escape, latex
from bench.report.means import Cell, MeansTable, Row, all_scores, by_n, by_network, ranking, tuning
from bench.store.records import MethodInfo, Trial

from ..analysis.synthetic import grid, sweep

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def best(table, column):
    return [row.method for row in table.rows if row.cells[table.columns.index(column)].best]


def compiled(tex, folder):
    document = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tex}\end{{document}}"
    )
    (folder / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    return done.stdout.decode(errors="replace")


def test_a_control_is_never_best(results):
    findings = Findings(results)
    assert best(by_n(findings, "paper"), "All") == [findings.labels["good"]]
    assert best(all_scores(findings, "paper"), "SHD") == [findings.labels["good"]]


def test_skipping_hard_settings_or_failing_earns_no_bold():
    def quality(method, key):
        return {("picky", "hard"): None, ("crashy", "hard"): "error"}.get(
            (method, key.network), 1.0 if method == "picky" else 0.6
        )

    methods = [MethodInfo(name, name) for name in ("picky", "crashy", "steady")]
    findings = Findings(sweep(quality, methods, ["easy", "hard"], [50]))
    assert best(by_network(findings, "paper"), "easy") == ["picky (1 of 2 settings)"]
    for column in ("F1", "SHD", "CPU seconds"):
        assert best(all_scores(findings, "paper"), column) == ["steady"]


def test_methods_with_one_label_are_told_apart():
    methods = [MethodInfo("a", "Mine"), MethodInfo("b", "Mine")]
    findings = Findings(sweep(lambda *_: 0.5, methods, ["x"], [50]))
    assert list(findings.labels.values()) == ["Mine [a]", "Mine [b]"]


def test_escape():
    assert escape(r"a_b \x α--é") == r"a\_b \textbackslash{}x $\alpha$-{}-\'{e}"


@needs_latex
def test_a_runs_tables_compile(run, tmp_path):
    tex = "".join(path.read_text("utf-8") for path in (run[0] / "tables").iterdir())
    assert r"{True order $^\dagger$} & 1.000{\tiny$\pm$0.000}" in tex
    assert r"\textbf{0." in tex
    assert "Output written on paper.pdf" in compiled(tex, tmp_path)


@needs_latex
def test_any_label_and_any_number_of_tables_compile(tmp_path):
    labels = ["".join(map(chr, range(start, start + 16))) for start in range(0, 0x500, 16)]
    tables = [
        MeansTable(label, [label], [Row(label, [Cell("–")], "0/1")] * 2, "")
        for label in [*labels, "*😀"]
    ]
    assert "Output written on paper.pdf" in compiled(latex(tables), tmp_path)


def test_methods_are_ranked_only_on_the_same_data_sets():
    def quality(method, key):
        return None if method == "slow" and key.repetition > 1 else float(key.repetition <= 1)

    findings = Findings(sweep(quality, [MethodInfo(m, m) for m in ("fast", "slow")], ["x"], [50]))
    assert [row.cells[0][:3:2] for row in by_n(findings, "paper").rows] == [
        ("0.500", True),
        ("(1.000)", False),
    ]
    ranked = ranking(findings, "paper")
    assert [row.cells[0] for row in ranked.rows] == [Cell("1.000", "±0.000", True)] * 2
    assert "x at n = 50, repetitions 0-1" in ranked.note


def test_a_crash_counts_zero_but_not_applying_is_marked():
    methods = [MethodInfo(name, name) for name in ("error", "inapplicable")]
    results = sweep(lambda m, key: m if key.n == 50 else 1.0, methods, ["x"], [50, 100])
    rows = by_n(Findings(results), "paper").rows
    assert [[*(cell.text for cell in row.cells), row.failed] for row in rows] == [
        ["0.000", "1.000", "0.500", "4/8"],
        ["n/a", "1.000", "(1.000)", "0/4"],
    ]


def test_a_mean_says_how_many_fits_it_rests_on():
    def sometimes(truth, estimate):
        return float("nan") if np.array_equal(truth, estimate) else 1e-5

    results = sweep(lambda _, key: float(not key.repetition), [MethodInfo("a", "A")], ["x"], [50])
    table = by_n(Findings(results, view=View(sometimes)), "paper")
    assert table.rows[0].cells == [Cell("0.0000100", "±0.0000000", False, "[3/4]")]
    assert "[3/4]" in latex([table])


def test_no_cell_reaches_past_the_scores_range():
    results = sweep(lambda _, key: float(key.repetition > 0), [MethodInfo("a", "A")], ["x"], [50])
    table = by_n(Findings(results), "paper")
    assert table.rows[0].cells[0][:2] == ("0.750", "[0.000, 1.000]")
    assert r"{\tiny\,[0.000, 1.000]}" in latex([table]) and "[a, b] The 95%" in table.note


def test_a_setting_where_no_method_applies():
    results = sweep(lambda *_: "inapplicable", [MethodInfo("a", "A")], ["x"], [50])
    assert by_n(Findings(results), "paper").rows == [
        Row("A (does not apply)", [Cell("n/a")], "0/0")
    ]


def test_a_table_has_one_number_of_decimals():
    results = sweep(lambda _, key: key.n / 100, [MethodInfo("a", "A")], ["x"], [50, 100])
    (row,) = by_n(Findings(results, view=View("shd")), "paper").rows
    assert [len(cell.text.partition(".")[2]) for cell in row.cells] == [1, 1, 1]


def test_settings_that_are_equal_as_numbers_stay_apart():
    methods = [MethodInfo("m", "M"), *grid("g", k=[1, 1.0, 2])]
    results = sweep(lambda *_: 0.5, methods, ["x"], [50], repetitions=2)
    trials = [Trial("m", 50, {"k": k}, f1, 2, 0, f1 > 0.5) for k, f1 in [(1, 0.2), (1.0, 0.9)]]
    findings = Findings(replace(results, tuning=trials))
    ((sentence, table),) = tuning(findings)
    assert sentence == "M, tuned ran with k=1.0 at n = 50, chosen from 2 settings."
    assert [(row.method, row.cells[0].text) for row in table.rows] == [
        ("k=1", "0.200"),
        ("k=1.0", "0.900"),
    ]
    assert along(findings, "k").rows["x"].tolist() == ["1", "1.0", "2"]
