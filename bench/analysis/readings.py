"""The claims under each reading of what the paper leaves open. docs/claims.md lists them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from ..config.conf_files import PUBLISHED
from ..config.data_models import PAPER_DATA, PAPER_SETTINGS
from .claims import Verdict, judge_claims

PAPER = 'Zeng, Hao, Cai and Xie, "A robust causal discovery algorithm based on LiNGAM"'
RECONSTRUCTED = "S2-LiNGAM and ETPIA are reconstructions, not their authors' code."
FACTORS = ["noise_scales", "scaling", "pruner"]

_CLASSES = {"s2": "S2LiNGAM", "ica": "ICALiNGAM", "pairwise": "PairwiseLiNGAM", "etpia": "ETPIA"}
_BASELINES = list(_CLASSES)[1:]
_PRUNERS = {
    "lasso": "baselines pruned by the lasso",
    "ebic": "baselines pruned by EBIC",
    "wald": "baselines pruned by Wald tests",
    "none": "unpruned baselines",
    "mixed": "baselines not pruned alike",
}


class Reading(NamedTuple):
    """An answer to each thing that the paper leaves open, and where a sweep holds its fits."""

    noise_scales: str
    scaling: str
    pruner: str
    changes: str  # any other way in which the four methods were set
    data: str  # the data model's label
    suffix: str  # of the baselines' names

    def __str__(self) -> str:
        answers = ", ".join(_phrase(factor, getattr(self, factor)) for factor in FACTORS)
        return f"{answers}; {self.changes}" if self.changes else answers


class Published(NamedTuple):
    """What the published run found of one claim."""

    outcomes: dict[str, str]  # by reading
    conclusion: str
    holds_under: str  # which readings, if it is some and not others

    @property
    def prevailing(self) -> str:
        """The outcome under most readings, if there is one."""
        ((outcome, count),) = Counter(self.outcomes.values()).most_common(1)
        return outcome if 2 * count > len(self.outcomes) else "inconclusive"

    @property
    def where(self) -> str:
        """A sentence, if it holds under some readings and not under others."""
        return self.holds_under and f"It holds under {self.holds_under}."

    @property
    def tally(self) -> str:
        """As in 'holds under 9 of the 12 readings, fails under 3'."""
        (first, count), *rest = Counter(self.outcomes.values()).most_common()
        share = f"{count} of the {len(self.outcomes)}" if rest else f"all {count}"
        others = (f"{outcome} under {count}" for outcome, count in rest)
        return ", ".join([f"{first} under {share} readings", *others])


@dataclass(frozen=True)
class ReadingVerdict(Verdict):
    """A verdict under one reading, beside what the published readings say of its claim."""

    reading: Reading
    published: Published

    preface: ClassVar[str] = (
        f"The paper is {PAPER}. {RECONSTRUCTED} The paper does not give its noise scales, say "
        "whether its data were standardised, or say how its baselines were pruned. A reading is "
        "one answer to each. The tests are paired t tests, with Holm's correction within a claim. "
        "Each verdict starts with what the published run found over all readings."
    )

    @property
    def stance(self) -> str:
        """How it stands to the published verdicts. Only opposite findings are a difference."""
        others = dict(self.published.outcomes)
        same_reading = others.pop(str(self.reading), "inconclusive")
        if self.outcome == "not tested":
            return ""
        if same_reading not in (self.outcome, "inconclusive"):
            lead = "This run has too few repetitions to tell. " * (self.outcome == "inconclusive")
            return f"{lead}Under the same reading, it {same_reading} in the published run."
        if self.outcome == "inconclusive":
            return "More repetitions may decide it."
        if {"holds", "fails"} <= {self.outcome, *others.values()}:
            return "Other readings differ."
        return "No other reading contradicts this."

    @property
    def other_readings(self) -> str:
        return f"In the published run, {self.published.conclusion} {self.stance}".strip()


def judge_readings(scores: pd.DataFrame, config: Mapping[str, Any]) -> list[ReadingVerdict]:
    """Five verdicts for each reading that a sweep tests; if it tests none, what it lacks."""
    published = {
        claim: Published(
            dict(zip(rows["reading"], rows["verdict"], strict=True)),
            conclusion(rows),
            _holds_under(rows),
        )
        for claim, rows in pd.read_csv(PUBLISHED / "readings" / "verdicts.csv").groupby("claim")
    }
    names = scores["algorithm"].unique().tolist()
    judged = []
    for reading in _readings(config, names):
        subject, *baselines = _methods(reading.suffix, names)
        judged.append(
            [
                ReadingVerdict(**vars(verdict), reading=reading, published=published[verdict.claim])
                for verdict in judge_claims(scores, subject, baselines, reading.data)
            ]
        )
    tested = [verdicts for verdicts in judged if any(verdict.tests for verdict in verdicts)]
    return [verdict for verdicts in tested or judged[:1] for verdict in verdicts]


def conclusion(verdicts: pd.DataFrame) -> str:
    """Under which readings one claim holds, from its rows of verdicts.csv."""
    holds, total = verdicts["verdict"] == "holds", len(verdicts)
    if holds.all():
        return f"it holds under all {total} readings."
    if not holds.any():
        failing = (verdicts["verdict"] == "fails").sum()
        return f"it holds under none of the {total} readings, and fails under {failing}."
    return f"it holds under {holds.sum()} of the {total} readings: {_holds_under(verdicts)}."


def _holds_under(verdicts: pd.DataFrame) -> str:
    """As in 'those with raw data'. Empty if the claim holds under all readings, or under none."""
    holds = verdicts["verdict"] == "holds"
    if holds.nunique() == 1:
        return ""
    ways = [
        f"{lead}{'those' if wanted.sum() > 1 else 'the one'} with "
        + ", or with ".join(_conditions(verdicts, wanted))
        for lead, wanted in (("", holds), ("all but ", ~holds))
    ]
    return min(ways, key=len)


def _conditions(verdicts: pd.DataFrame, wanted: "pd.Series[bool]") -> Iterator[str]:
    """Short lists of answers that between them pick out just the wanted readings."""
    rows = verdicts[FACTORS].to_dict("records")
    picked = {place for place, is_wanted in enumerate(wanted) if is_wanted}
    left = set(picked)
    for size in range(1, len(FACTORS) + 1):
        for factors in combinations(FACTORS, size):
            given = [tuple(row[factor] for factor in factors) for row in rows]
            for answers in dict.fromkeys(given):
                places = {place for place, own in enumerate(given) if own == answers}
                if places <= picked and places & left:
                    left -= places
                    *others, last = map(_phrase, factors, answers)
                    yield f"{', '.join(others)} and {last}" if others else last


def _phrase(factor: str, answer: Any) -> str:
    if factor == "noise_scales":
        return "equal noise scales" if answer == "equal" else f"noise scales from {answer}"
    return f"{answer} data" if factor == "scaling" else _PRUNERS.get(answer, f"pruner {answer}")


def _readings(config: Mapping[str, Any], names: list[str]) -> Iterator[Reading]:
    """The default one comes first, whether or not the sweep has it."""
    settings = config.get("methods") or {}
    suffixes = [name.removeprefix("ica") for name in names if name.startswith("ica_")]
    suffixes = [s for s in suffixes if all(name + s in settings for name in _BASELINES)]
    models: dict[str, Any] = {PAPER_DATA: {}, **config.get("data_models", {})}
    for label, model in models.items():
        if open_answers := _open_answers(model):
            for suffix in ["", *suffixes]:
                methods = {name: settings.get(name, {}) for name in _methods(suffix, names)}
                yield Reading(*open_answers, *_pruner_and_changes(methods), label, suffix)


def _open_answers(model: Mapping[str, Any]) -> tuple[str, str] | None:
    """The noise scales and the scaling, unless the model departs from what the paper states."""
    given = PAPER_SETTINGS | {k: tuple(v) if isinstance(v, list) else v for k, v in model.items()}
    (low, high), scaling = given.pop("noise_scales"), given.pop("scaling")
    if scaling not in ("raw", "standardised") or any(
        v != PAPER_SETTINGS.get(k) for k, v in given.items()
    ):
        return None
    return "equal" if low == high else f"{low:g} to {high:g}", scaling


def _methods(suffix: str, names: list[str]) -> list[str]:
    """S2, in the same variant as the baselines if the sweep has it, and then the baselines."""
    return [f"s2{suffix}" if f"s2{suffix}" in names else "s2", *(b + suffix for b in _BASELINES)]


def _pruner_and_changes(methods: Mapping[str, Mapping[str, Any]]) -> tuple[str, str]:
    pruners = {
        "mixed" if settings.get("tune") else settings.get("params", {}).get("pruner", "lasso")
        for settings in list(methods.values())[1:]
    }
    shared = pruners.pop() if len(pruners) == 1 else "mixed"
    changes = []
    for (name, settings), (role, usual) in zip(methods.items(), _CLASSES.items(), strict=True):
        params = settings.get("params", {}).items()
        own = [f"{k}={v}" for k, v in params if role == "s2" or (k, v) != ("pruner", shared)]
        if settings.get("target") not in (None, f"bench.algorithms:{usual}"):
            own.insert(0, f"the code {settings['target']}")
        if settings.get("tune"):
            own.append(f"tuned {', '.join(settings['grid'])}")
        if own:
            changes.append(f"{name} has {', '.join(own)}")
    return shared, "; ".join(changes)
