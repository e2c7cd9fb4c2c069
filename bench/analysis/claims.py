"""Verdicts on the paper's five claims. docs/claims.md gives the rule for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Literal

import pandas as pd

from ..config.data_models import PAPER_DATA
from ..networks import PAPER_NETWORKS
from .claim_tests import CLAIMED_RATES, PAPER_SIZES, Evidence, Test, corrected
from .paired import p_text, span_text

Outcome = Literal["holds", "fails", "inconclusive", "not tested"]

_STATEMENTS = {
    1: "S2's recall, precision and F1 rise with n on every network.",
    2: "At n = 50, S2's F1 is clearly above all three baselines'.",
    3: "On WIN95PTS, S2's F1 is clearly above all three baselines'.",
    4: "On BARLEY and some others, S2's recall is below the baselines', "
    "while its precision and F1 are far above.",
    5: "Overall, S2 does better than the three baselines.",
}


@dataclass(frozen=True)
class Verdict:
    """What a sweep says of one of the paper's claims.

    Attributes
    ----------
    claim : int
        From 1 to 5.
    statement : str
    outcome : {"holds", "fails", "inconclusive", "not tested"}
    evidence : str
        The numbers in a sentence, or what the sweep lacks for this claim.
    tests : list
        The paired tests, as the rows of verdict_tests.csv.

    Examples
    --------
    >>> import bench
    >>> from bench.analysis import judge_claims
    >>> scores = bench.run(networks=["alarm"], algorithms=["s2"], report=False, jobs=1)
    >>> verdict = judge_claims(scores)[2]
    >>> verdict.outcome, verdict.evidence
    ('not tested', 'Needs ica, pairwise, etpia among the methods; win95pts among the networks.')
    """

    claim: int
    statement: str
    outcome: Outcome
    evidence: str
    tests: list[Test]


def judge_claims(
    scores: pd.DataFrame,
    subject: str = "s2",
    baselines: Sequence[str] = ("ica", "pairwise", "etpia"),
    data: str = PAPER_DATA,
) -> list[Verdict]:
    """Judge the S2-LiNGAM paper's five claims, by the rules in docs/claims.md.

    Parameters
    ----------
    scores : DataFrame
        The rows of scores.csv.
    subject : str
        The method that stands for S2.
    baselines : sequence of str
    data : str
        The label of the data model. With the baselines, it makes the reading of the paper.

    Returns
    -------
    list of Verdict
        One for each claim.

    Examples
    --------
    >>> import pandas as pd
    >>> from bench.analysis import judge_claims
    >>> fits = [("win95pts", n, r, name, f1 + r / 1000 * (name == "s2"))
    ...         for n in (50, 100, 200, 500) for r in range(5)
    ...         for name, f1 in (("s2", 0.6), ("ica", 0.4))]
    >>> scores = pd.DataFrame(fits, columns=["network", "n", "repetition", "algorithm", "f1"])
    >>> scores = scores.assign(data="paper", status="ok", told="")
    >>> judge_claims(scores, baselines=["ica"])[2].outcome
    'holds'
    """
    evidence = Evidence(scores, subject, baselines, data)
    scopes: dict[int, tuple[Sequence[str], Sequence[int]]] = {
        1: (PAPER_NETWORKS, PAPER_SIZES),
        2: (PAPER_NETWORKS, [50]),
        3: (["win95pts"], PAPER_SIZES),
        4: (["barley"], PAPER_SIZES),
        5: (PAPER_NETWORKS, PAPER_SIZES),
    }
    verdicts = []
    for claim, (networks, sizes) in scopes.items():
        methods = [subject] if claim == 1 else [subject, *baselines]
        if lacking := evidence.lacks(methods, networks, sizes):
            verdicts.append(
                Verdict(claim, _STATEMENTS[claim], "not tested", f"Needs {lacking}.", [])
            )
            continue
        if claim == 1:
            outcome, text, tests = _rises(evidence)
        elif claim == 4:
            outcome, text, tests = _trades_recall(evidence, baselines)
        else:
            tests = corrected(
                [evidence.against(other, "f1", networks, sizes) for other in baselines]
            )
            outcome, text = _outcome(tests), _margins([tests])
        text += evidence.caveats(methods, networks, sizes)
        verdicts.append(Verdict(claim, _STATEMENTS[claim], outcome, text, tests))
    return verdicts


def _outcome(tests: Sequence[Test]) -> Outcome:
    findings = {test.finding for test in tests}
    if "contradicts" in findings:
        return "fails"
    return "holds" if findings == {"supports"} else "inconclusive"


def _rises(evidence: Evidence) -> tuple[Outcome, str, list[Test]]:
    """A curve rises if its end is above its start and no step falls; a plateau is allowed."""
    curves = list(product(PAPER_NETWORKS, CLAIMED_RATES))
    spans = [(PAPER_SIZES[0], PAPER_SIZES[-1]), *pairwise(PAPER_SIZES)]
    tests = corrected([evidence.growth(*curve, *span) for span in spans for curve in curves])
    ends, steps = tests[: len(curves)], tests[len(curves) :]
    falls = [test for test in steps if test.finding == "contradicts"]
    least = min(ends, key=lambda test: test.difference)
    text = (
        f"From n = 50 to 500, {sum(test.finding == 'supports' for test in ends)} of {len(ends)} "
        f"curves rise significantly (least: {least.metric} on {least.networks}, "
        f"{least.difference:+.3f}, {p_text(least.p_holm)}); "
        f"{len(falls)} of {len(steps)} single steps fall significantly."
    )
    return _outcome(ends + falls), text, tests


def _trades_recall(evidence: Evidence, baselines: Sequence[str]) -> tuple[Outcome, str, list[Test]]:
    """The pattern must show on BARLEY, and on at least one more of the paper's networks."""
    methods = [evidence.subject, *baselines]
    networks = [name for name in PAPER_NETWORKS if not evidence.lacks(methods, [name], PAPER_SIZES)]
    tests = corrected(
        [
            evidence.against(other, rate, [network], PAPER_SIZES, below=rate == "recall")
            for network, rate, other in product(networks, CLAIMED_RATES, baselines)
        ]
    )
    others = {name: _outcome([t for t in tests if t.networks == name]) for name in networks}
    outcome = others.pop("barley")
    alike = [name for name, found in others.items() if found == "holds"]
    if outcome != "fails" and not alike:
        ruled_out = list(others.values()).count("fails") == len(PAPER_NETWORKS) - 1
        outcome = "fails" if ruled_out else "inconclusive"
    on_barley = [
        [t for t in tests if (t.networks, t.metric) == ("barley", rate)] for rate in CLAIMED_RATES
    ]
    text = (
        f"BARLEY: {_margins(on_barley)} The whole pattern shows on "
        f"{', '.join(alike) or 'none'} of the {len(others)} other networks."
    )
    return outcome, text, tests


def _margins(groups: Sequence[Sequence[Test]]) -> str:
    """Each group holds one metric's tests against the baselines."""
    parts = []
    for tests in groups:
        ps = [p_text(test.p_holm) for test in tests]
        margins = [f"{test.difference:+.3f} against {test.against}" for test in tests]
        listed = ", ".join(f"{margin} ({p})" for margin, p in zip(margins, ps, strict=True))
        short = f"{', '.join(margins)} (each {ps[0]})"
        parts.append(
            f"{tests[0].metric.replace('f1', 'F1')} {short if len(set(ps)) == 1 else listed}"
        )
    return f"{'; '.join(parts)}; {span_text([test.data_sets for test in groups[0]])} data sets."
