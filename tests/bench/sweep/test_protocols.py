from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import bench
from bench.config.protocols import Protocols
from bench.config.request import Request, compose_config

STUDY = """
repetitions: 6
jobs: 1
data_models: {flat: {noise: uniform}, paper: {}}
protocols:
  First:
    networks: [asia]
    data: flat
    sample_sizes: [50]
    algorithms: [s2, pairwise]
    scores: [absolute_weight_error, f1]
    average: median
    note: Reconstructed from a sketch.
    published:
      - {method: Theirs, algorithm: s2, network: asia, n: 50, scores: {f1: "0.50"}, source: Table 1}
      - {method: <b>Other, network: asia, n: 50, scores: {f1: 0.2–0.3}, source: Figure 2}
  Second: {networks: [cancer], data: paper, sample_sizes: [60, 70], algorithms: [s2]}
"""
QUIET = {"config": "study.yaml", "report": False, "progress": False}


@pytest.fixture(autouse=True)
def study(project):
    project.write("study.yaml", STUDY)


def cells(scores):
    return Counter(scores[["network", "data", "n", "algorithm"]].itertuples(index=False))


@pytest.mark.usefixtures("no_figures")
def test_published_numbers_are_printed_beside_ours_with_their_sources(project):
    status, out, _ = project.command("run", "--config", "study.yaml", "--out", "out")
    scores = bench.load_results("out")
    first = [("asia", "flat", 50, name) for name in ("s2", "pairwise")]
    second = [("cancer", "paper", n, "s2") for n in (60, 70)]
    assert (status, cells(scores)) == (0, dict.fromkeys(first + second, 6))

    table = pd.read_csv("out/published.csv", dtype={"published": str})
    ours, other = table.dropna(subset="published").to_dict("records")
    f1 = scores.query("network == 'asia' and algorithm == 's2'")["f1"]
    assert [ours[key] for key in ("ours", "low", "high")] == pytest.approx(
        [f1.median(), f1.min(), f1.max()], abs=1e-6
    )
    assert (ours["published"], ours["source"], other["source"]) == ("0.50", "Table 1", "Figure 2")
    assert pd.isna(other["ours"])
    lines = out.splitlines()
    assert lines[2].startswith("S2") and f"{f1.median():.3f}" in lines[2]
    assert lines[3].split() == ["Theirs,", "as", "published", "[1]", "–", "0.50"]
    assert "[1] Table 1. [2] Figure 2. Reconstructed from a sketch." in " ".join(out.split())
    assert Path("out/report.html").read_text("utf-8").count("&lt;b&gt;Other, as published") == 1
    assert "Theirs" in Path("out/tables/protocols.tex").read_text("utf-8")

    beside = project.sweep("own", beside="out", networks=["asia", "cancer"], sample_sizes=[50, 70])
    own = cells(beside.query("algorithm == 'by_variance'"))
    assert {cell[:3] for cell in own} == {("asia", "flat", 50), ("cancer", "paper", 70)}


@pytest.mark.usefixtures("no_figures")
def test_a_number_is_not_quoted_for_other_data(project):
    keys = "data.scaling=iscm", "repetitions=1", "networks=[asia]"
    status, out, _ = project.command("run", "--config", "study.yaml", *keys)
    assert status == 0 and "data: flat; scaling=iscm" in out and "as published" not in out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", source: Table 1", "", "source"),
        ("source: Table 1", "source: ' '", "needs its source"),
        ("n: 50, scores: {f1: 0.2", "n: 51, scores: {f1: 0.2", "sample size 51"),
        ("data: flat", "data: flatt", "flat'"),
        ("absolute_weight_error", "frobenius", "Unknown metric"),
        ("average: median", "average: mode", "Unknown average"),
        ("repetitions: 6", "networks: [asia]\nsample_sizes: [60]", "No protocol has"),
    ],
)
def test_a_faulty_protocol_is_refused(project, old, new, message):
    project.edit("study.yaml", old, new)
    with pytest.raises(ValueError, match=message):
        bench.run("out", **QUIET)


def test_the_built_in_protocols_have_ten_repetitions_and_quote_three_papers():
    config = compose_config(Request(["experiment=protocols"]))
    protocols = Protocols(config.protocols).named
    assert config.repetitions >= 10 and "alarm" not in config.networks
    quoting = {name for name, protocol in protocols.items() if protocol.published}
    assert {"NOTEARS", "Causal Chambers", "FinanceCPT"} <= quoting
    assert all(protocol.note for protocol in protocols.values())
