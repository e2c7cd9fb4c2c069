"""Several scores in one folder."""

from dataclasses import replace

import pytest

from bench.errors import InputError
from bench.report import View, check_outputs, outputs, write_outputs
from bench.report.figures.selection import Picture

from ..analysis.synthetic import PAPER_METHODS, sweep
from .test_outputs import files

FEW, MORE = (sweep(lambda *_: 0.5, PAPER_METHODS[:2], ["x"], [50], repetitions=k) for k in (2, 3))


def slips(truth, estimate):
    return ((truth != 0) != (estimate != 0)).sum()


@pytest.fixture(autouse=True)
def quick_figures(monkeypatch):
    """Each holds what it would show."""

    def write(picture, findings, paths):
        for path in paths:
            path.write_text(f"{picture.name} {findings.metric} {len(findings.scores)}")

    monkeypatch.setattr(Picture, "write", write)
    monkeypatch.setattr(outputs, "report_page", lambda findings, *_: findings.metric)


def for_papers(folder):
    return {name: content for name, content in files(folder).items() if "/" in name}


@pytest.mark.parametrize("first", ["f1", slips])
def test_another_score_changes_no_figure_or_table(tmp_path, first):
    write_outputs(FEW, tmp_path, view=View(first, x="nodes", svg=True))
    before = for_papers(tmp_path)
    text = write_outputs(FEW, tmp_path, view=View("shd", x="nodes"))
    after = for_papers(tmp_path)
    assert before.items() < after.items() and "figures/overview.svg" in before
    assert all("/shd-" in name for name in after.keys() - before.keys())
    assert {"tables/shd-by-n.tex", "figures/shd-by-nodes.pdf"} < after.keys()
    assert after["figures/shd-overview.pdf"] == b"overview shd 4" and "start with shd-" in text
    assert (tmp_path / "report.html").read_text() == "shd"
    write_outputs(FEW, tmp_path, view=View(first))
    assert for_papers(tmp_path) == after


def test_new_fits_reach_the_files_of_every_score(tmp_path):
    for folder, results in ("old", FEW), ("new", MORE):
        write_outputs(results, tmp_path / folder, view=View(x="nodes", svg=True))
        write_outputs(results, tmp_path / folder, view=View("shd"))
    write_outputs(MORE, tmp_path / "old", view=View("shd"))
    assert files(tmp_path / "old") == files(tmp_path / "new")


def test_what_cannot_follow_new_fits_is_removed(tmp_path):
    write_outputs(FEW, tmp_path / "old", view=View(slips))
    other = sweep(lambda *_: 0.5, networks=["y"], sizes=[50])
    assert "Those of slips showed other fits" in write_outputs(other, tmp_path / "old")
    write_outputs(other, tmp_path / "new")
    assert files(tmp_path / "old") == files(tmp_path / "new")


@pytest.mark.parametrize("results", [FEW, MORE])
def test_an_edited_table_of_another_score_stays_and_stops_nothing(tmp_path, results):
    write_outputs(FEW, tmp_path)
    (edited := tmp_path / "tables/f1-by-n.tex").write_text("mine")
    check_outputs(tmp_path, ["x"], View("shd"), replace(results, fits=[]))
    write_outputs(results, tmp_path, view=View("shd"))
    assert edited.read_text() == "mine" and (tmp_path / "tables/f1-by-network.tex").exists()
    with pytest.raises(InputError, match="Move it"):
        write_outputs(results, tmp_path)
