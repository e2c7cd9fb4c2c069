from dataclasses import asdict
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml

from bench.analysis import readings
from bench.analysis.readings import FACTORS, Reading, conclusion, judge_readings
from bench.networks import DataModel
from bench.report.csv_files import verdict_files
from bench.report.templating import render
from bench.report.terminal import verdict_text

METHODS = ["s2", "ica", "pairwise", "etpia"]
DEFAULT = "equal noise scales, raw data, baselines pruned by the lasso"


def sweep(models=("paper",), methods=METHODS):
    """WIN95PTS alone, which tests claim 3. S2 leads, except against a plain ETPIA on `paper`."""
    rows = product(models, [50, 100, 200, 500], range(4), methods)
    table = pd.DataFrame(rows, columns=["data", "n", "repetition", "algorithm"])
    lead = table["algorithm"].str.startswith("s2") + 2 * (
        (table["algorithm"] == "etpia") & (table["data"] == "paper")
    )
    f1 = 0.4 + 0.1 * lead + np.random.default_rng(0).normal(0, 0.01, len(table))
    return table.assign(network="win95pts", status="ok", told="", f1=f1)


def page(verdicts):
    macros = {"head": lambda *_: "", "difference": lambda _: "", "labels": {}}
    macros["fold"] = lambda *_, caller: caller()
    return render("verdicts.html", findings=SimpleNamespace(verdicts=verdicts), **macros)


def third(scores, **config):
    return {str(v.reading): v.outcome for v in judge_readings(scores, config) if v.claim == 3}


def outcomes(holds):
    rows = product(["equal", "0.5 to 1.5"], ["raw", "standardised"], ["lasso", "wald", "none"])
    table = pd.DataFrame(rows, columns=FACTORS)
    return table.assign(verdict=np.where(table.eval(holds), "holds", "fails"))


def test_every_data_model_that_fits_the_protocol_is_judged_and_no_other():
    models = {
        "paper": {},
        "mine": {"noise_scales": [1, 3], "scaling": "standardised"},
        "uniform": {"noise": "uniform"},
        "iscm": {"scaling": "iscm"},
        "weak": {"weights": [0.1, 1]},
        "outliers": {"outliers": 0.01, "scaling": "standardised"},
    }
    resolved = {label: asdict(DataModel(**model)) for label, model in models.items()}
    resolved["own simulator"] = resolved["paper"] | {"simulator": "mine.py:draw"}
    assert third(sweep(resolved), data_models=resolved) == {
        DEFAULT: "fails",
        "noise scales from 1 to 3, standardised data, baselines pruned by the lasso": "holds",
    }


def test_baselines_that_share_a_suffix_are_another_reading():
    others = {f"{name}_all": {"params": {"pruner": "none"}} for name in METHODS[1:]}
    others["ica_alone"] = {"params": {"pruner": "wald"}}
    assert third(sweep(methods=[*METHODS, *others]), methods=others) == {
        DEFAULT: "fails",
        "equal noise scales, raw data, unpruned baselines": "holds",
    }


@pytest.mark.parametrize(
    ("methods", "ending"),
    [
        ({"s2": {"params": {"alpha": 0.2}}}, "the lasso; s2 has alpha=0.2"),
        ({"etpia": {"params": {"pruner": "ebic"}}}, "not pruned alike; etpia has pruner=ebic"),
        ({"ica": {"target": "mine.py:ICA"}}, "the lasso; ica has the code mine.py:ICA"),
        ({"s2": {"grid": {"alpha": [0.1, 0.2]}, "tune": True}}, "the lasso; s2 has tuned alpha"),
    ],
)
def test_a_changed_method_is_named_in_the_reading(methods, ending):
    [reading] = third(sweep(), methods=methods)
    assert reading.endswith(ending)


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        ("pruner != ''", "it holds under all 12 readings."),
        ("pruner == ''", "it holds under none of the 12 readings, and fails under 12."),
        ("pruner != 'lasso'", ": all but those with baselines pruned by the lasso."),
        (
            "scaling == 'raw' and noise_scales == 'equal' and pruner == 'none'",
            ": the one with equal noise scales, raw data and unpruned baselines.",
        ),
        (
            "scaling == 'standardised' or pruner == 'none'",
            "8 of the 12 readings: those with standardised data, or with unpruned baselines.",
        ),
        (
            "scaling != 'raw' or noise_scales != 'equal'",
            "9 of the 12 readings: all but those with equal noise scales and raw data.",
        ),
    ],
)
def test_a_conclusion_says_what_the_claim_depends_on(holds, expected):
    assert conclusion(outcomes(holds)).endswith(expected)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    def write(table):
        table["reading"] = [str(Reading(*row, "", "", "")) for row in table[FACTORS].to_numpy()]
        (tmp_path / "readings").mkdir()
        claims = [table.assign(claim=claim) for claim in range(1, 6)]
        pd.concat(claims).to_csv(tmp_path / "readings" / "verdicts.csv")
        monkeypatch.setattr(readings, "PUBLISHED", tmp_path)

    return write


@pytest.mark.parametrize(
    ("holds", "lead", "stance"),
    [
        ("pruner == ''", "fails under all 12 readings", "No other reading contradicts this."),
        ("index > 0", "holds under 11 of the 12 readings, fails under 1", "Other readings differ."),
    ],
)
def test_a_verdict_leads_with_all_readings_and_names_what_it_rests_on(holds, lead, stance, publish):
    publish(outcomes(holds))
    verdicts = judge_readings(sweep(), {})
    row = verdict_files(verdicts)["verdicts.csv"].iloc[2]
    shown = " ".join(verdict_text(verdicts).split()), page(verdicts)
    for text in shown:
        assert ("It holds under all but the one with equal" in text) == lead.startswith("holds")
        assert text.lower().index(f"3. {lead}") < text.index("In this run: fails.")
    for text in (*shown, " ".join(map(str, row))):
        for part in (stance, DEFAULT, "Zeng, Hao, Cai and Xie", "ETPIA are reconstructions"):
            assert part in text


@pytest.mark.parametrize(
    ("config", "stance"),
    [
        ({}, "This run has too few repetitions to tell. Under the same reading, it holds in"),
        ({"methods": {"s2": {"params": {"alpha": 0.2}}}}, "More repetitions may decide it."),
    ],
)
def test_too_few_repetitions_are_no_difference_between_readings(config, stance, publish):
    publish(outcomes("pruner != ''"))
    verdict = judge_readings(sweep().query("repetition == 0").assign(f1=0.5), config)[2]
    assert verdict.outcome == "inconclusive" and verdict.stance.startswith(stance)
    assert "differ" not in verdict.other_readings


def test_an_undecided_reading_does_not_differ(publish):
    publish(outcomes("pruner == 'none'").replace("holds", "inconclusive"))
    assert judge_readings(sweep(), {})[2].stance == "No other reading contradicts this."


def test_each_of_several_readings_is_shown_with_its_own_outcomes():
    models = {"paper": {}, "scaled": {"scaling": "standardised"}}
    verdicts = judge_readings(sweep(models), {"data_models": models})
    for text in (verdict_text(verdicts).lower(), page(verdicts)):
        _, raw, standardised = text.lower().split("reading: ")
        assert raw.startswith(DEFAULT) and "3. fails" in raw
        assert "standardised data" in standardised and "3. holds" in standardised


def test_a_sweep_that_tests_nothing_says_what_it_lacks():
    verdicts = judge_readings(sweep(methods=["mine"]), {})
    assert [verdict.outcome for verdict in verdicts] == ["not tested"] * 5
    assert verdict_text(verdicts) == ""
    assert verdicts[4].evidence == "Needs s2, ica, pairwise, etpia among the methods."


def test_the_shipped_verdicts_follow_from_the_published_scores():
    folder = readings.PUBLISHED / "readings"
    config = yaml.safe_load((folder / "config.yaml").read_text("utf-8"))
    verdicts = judge_readings(pd.read_csv(folder / "scores.csv.gz"), config)
    shipped = pd.read_csv(folder / "verdicts.csv")[["reading", "claim", "verdict"]]
    assert [[str(v.reading), v.claim, v.outcome] for v in verdicts] == shipped.to_numpy().tolist()
    assert shipped["reading"].nunique() == 12
