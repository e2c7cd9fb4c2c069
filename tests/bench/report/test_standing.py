"""The user's method against its rivals, and a grid's best setting."""

import pandas as pd
import pytest
from scipy import stats

from bench.report import View, write_outputs
from bench.report.axes import along
from bench.report.findings import Findings
from bench.report.standing import standings
from bench.store.records import MethodInfo

from ..analysis.synthetic import grid, sweep

OWN = {"mine": {"target": "mine.py:f"}, "s2": {"target": "bench.algorithms:S2LiNGAM"}}
S2, MINE, TOLD = MethodInfo("s2", "S2"), MethodInfo("mine", "Mine"), MethodInfo("t", "T", told="x")


def run_of(quality, methods, **settings):
    results = sweep(quality, methods, ["x"], **{"sizes": [50, 100, 200]} | settings)
    results.config["methods"] = OWN
    return results


def good_with_few_rows(method, key):
    return 1.0 if method == "t" else 0.9 if (method == "mine") == (key.n == 50) else 0.2


@pytest.mark.parametrize("metric", ["f1", "shd"])
@pytest.mark.parametrize("methods", [[S2, TOLD, MINE], [MINE, TOLD, S2]])
def test_a_win_at_one_size_is_not_lost_in_a_loss_overall(metric, methods):
    findings = Findings(run_of(good_with_few_rows, methods, repetitions=12), view=View(metric))
    (standing,) = standings(findings)
    assert standing.sentence == (
        f"Rank of Mine by {metric.upper()}: 1 of 2 at n = 50, 2 of 2 at n = 100, "
        "2 of 2 at n = 200, 2 of 2 over all n."
    )
    (row,) = (row for row in standing.table.rows if row.method == "S2")
    assert [cell.finding for cell in row.cells[:3]] == ["better", "worse", "worse"]
    few = findings.scores.query("n == 50").groupby("algorithm")[metric]
    mine, s2 = (few.get_group(name).to_numpy() for name in ("mine", "s2"))
    shown = [row.cells[0].text, *row.cells[0].interval.strip("[]").split(",")]
    expected = (mine - s2).mean(), *stats.ttest_rel(mine, s2).confidence_interval()
    assert [*map(float, shown)] == pytest.approx(expected, abs=0.06 if metric == "shd" else 5e-4)


def test_the_standing_reaches_the_terminal_the_page_and_latex(tmp_path, no_figures):
    text = write_outputs(run_of(good_with_few_rows, [S2, MINE], repetitions=8), tmp_path)
    page, tex = (
        (tmp_path / n).read_text("utf-8") for n in ("report.html", "tables/f1-standing.tex")
    )
    assert all("Rank of Mine by F1: 1 of 2 at n = 50" in shown for shown in (text, page))
    assert all("better" in shown and "worse" in shown for shown in (text, page, tex))


def test_subsamples_are_ranked_but_not_tested():
    (standing,) = standings(Findings(run_of(good_with_few_rows, [S2, MINE], models=["real"])))
    assert "1 of 2 at n = 50" in standing.sentence
    assert not any(cell.p or cell.interval for cell in standing.table.rows[1].cells)


def test_a_tie_is_called_one_and_crashing_earns_no_rank_by_a_distance():
    results = run_of(lambda m, key: "error" if (m, key.n) == ("mine", 100) else 1.0, [S2, MINE])
    (standing,) = standings(Findings(results, view=View("shd")))
    assert [c.text for c in standing.table.rows[0].cells] == ["joint 1 of 2", "–"] * 2


@pytest.mark.parametrize(
    ("methods", "metric"), [([S2, TOLD], "f1"), ([MINE], "f1"), ([MINE, S2], "edges")]
)
def test_a_standing_needs_an_own_method_a_rival_and_a_good_end(methods, metric):
    assert not list(standings(Findings(run_of(lambda *_: 0.5, methods), view=View(metric))))


def grid_run(values):
    methods = [*grid("mine", a=range(values), b=range(10)), S2]
    return run_of(
        lambda m, _: 1.0 if m == "mine[a=3, b=4]" else 0.3, methods, sizes=[50], repetitions=2
    )


def test_a_grid_is_ranked_by_its_best_setting_which_is_marked():
    findings = Findings(grid_run(4), view=View("shd"))
    best = "MINE (a=3, b=4) [best of 40]"
    assert [label for label in findings.labels.values() if "best" in label] == [best]
    assert [s.sentence for s in standings(findings)] == [
        f"Rank of {best} by SHD: 1 of 2 at n = 50."
    ]
    assert len(findings.comparisons.query("n == 'all'")) == 41 * 40 / 2


def test_a_large_grid_is_neither_all_paired_nor_all_drawn(tmp_path, no_figures):
    write_outputs(results := grid_run(20), tmp_path)
    pairs = pd.read_csv(tmp_path / "comparisons.csv").query("n == 'all'")
    assert len(pairs) == 200 + 199  # each method against the grid's best and against S2
    assert (tmp_path / "report.html").stat().st_size < 201 * 2000
    assert len(pd.read_csv(tmp_path / "summary.csv")) == 201
    findings = Findings(results)
    assert (
        len(findings.drawn.labels) == 6
        and "MINE (a=3, b=4) [best of 200]" in findings.drawn.labels.values()
    )
    axis = along(findings, "b")
    assert "MINE (a=3)" in axis.captions and len(axis.rows) == 10 * len(axis.captions) <= 50
