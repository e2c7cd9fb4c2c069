"""A sweep's statistics, computed once for all tables, figures and pages."""

from collections import Counter
from dataclasses import asdict
from functools import cached_property

import pandas as pd

from ..analysis import compare_methods, shared_scores, summarise
from ..analysis.calibration import calibration_table
from ..analysis.graph_scores import SCORES, Score
from ..analysis.readings import judge_readings
from ..analysis.scores import (
    COUNTS,
    DATA_SET,
    PAPER_DATA,
    SETTING,
    column_of,
    own_score,
    params_json,
    score_table,
)
from ..networks import BNLEARN
from ..store.records import Results
from .view import View

_MOST_MODELS_SHOWN = 4


class Findings:
    def __init__(self, results: Results, jobs: int = 1, view: View | None = None) -> None:
        self.results, self.view = results, view or View()
        self.metric = column_of(self.view.metric)
        own = self.view.metric if callable(self.view.metric) else None
        self.scores = score_table(results, jobs, own)
        self.kinds: dict[str, Score] = SCORES | COUNTS
        if own:
            self.kinds[self.metric] = own_score(own, results)
        self.metrics = list(dict.fromkeys([*SCORES, self.metric]))
        self.plotted = [self.metric, "recall", "precision", "f1", "skeleton_f1", "seconds"]
        self.summary = summarise(self.scores, SETTING, self.metrics)
        self.by_n = summarise(
            self.scores, ["data", "n"], [*self.plotted, "summary_f1", "confounded_f1"]
        )
        self.by_network = summarise(self.scores, ["data", "network"], [self.metric])
        self.overall = summarise(self.scores, ["data"], self.metrics)
        self.comparisons = compare_methods(self.scores, self.metric)
        self.verdicts = judge_readings(self.scores, results.config)
        self.calibration = calibration_table(results)
        self.networks: list[str] = self.summary["network"].unique().tolist()
        self.models: list[str] = sorted(
            self.summary["data"].unique(), key=lambda m: m != PAPER_DATA
        )
        joined = results.config.get("joined") or results.config.get("beside")
        self.times_note = "Times come from different runs, perhaps on different machines." * bool(
            joined
        )
        self.real = set(self.scores.loc[self.scores["subsample"], "data"])
        tuned = {trial.algorithm for trial in results.tuning}
        # A tuned method stands beside the one that has its default settings.
        self.default_of = {
            name: method.base if name in tuned and method.base in results.methods else name
            for name, method in results.methods.items()
        }
        place = {name: index for index, name in enumerate(results.methods)}
        uses = Counter(method.label for method in results.methods.values())
        self.labels: dict[str, str] = {}
        for name in sorted(place, key=lambda m: (place[self.default_of[m]], m in tuned)):
            method = results.methods[name]
            self.labels[name] = (
                " ".join(method.label.split())
                + (", tuned" if name in tuned and "tuned" not in method.label.lower() else "")
                + (f" [{name}]" if uses[method.label] > 1 else "")
                + (" †" if method.told else "")
            )

    @property
    def title(self) -> str:
        """Of the score that is shown."""
        return self.kinds[self.metric].title

    @cached_property
    def tuning(self) -> pd.DataFrame:
        """The rows of tuning.csv."""
        rows = [asdict(t) | {"params": params_json(t.params)} for t in self.results.tuning]
        return pd.DataFrame(rows)

    @cached_property
    def shown(self) -> pd.DataFrame:
        """The summary's rows that get their own panels and tables.

        These are all of a network's data models if it has a few, and otherwise only the first.
        """
        place = self.summary["data"].map(self.models.index)
        of_network = place.groupby(self.summary["network"])
        few = of_network.transform("nunique") <= _MOST_MODELS_SHOWN
        return self.summary[few | (place == of_network.transform("min"))]

    @property
    def plotted_scores(self) -> pd.DataFrame:
        """Only the columns that figures need, which are cheaper to copy."""
        columns = [*DATA_SET, "algorithm", "status", "told", "subsample", *self.plotted]
        return self.scores[list(dict.fromkeys(columns))]

    def shared(self, model: str, within: list[str]) -> pd.DataFrame:
        """One data model's scores, on the data sets that the methods of each group share."""
        return shared_scores(self.of_model(self.plotted_scores, model), within)

    def merits(self, overall: pd.DataFrame) -> "pd.Series[float]":
        """Best first, from a summary that has one row for each method. More is better."""
        means = overall.set_index("algorithm")[self.metric].reindex(list(self.labels))
        return ((self.kinds[self.metric].sign or 1) * means).sort_values(
            ascending=False, kind="stable"
        )

    def model_suffix(self, model: str | None = None) -> str:
        """Names the data model at the end of a title, unless the paper's is the only one."""
        return "" if self.models == [PAPER_DATA] else f", data: {model or self.models[0]}"

    def of_model(self, summary: pd.DataFrame, model: str | None = None) -> pd.DataFrame:
        """A summary's rows for one data model; by default the paper's, or else the first."""
        return summary[summary["data"] == (model or self.models[0])]

    def captions(self, summary: pd.DataFrame, failures: bool = True) -> dict[str, str]:
        """The labels of the methods in these rows of the summary, with any caveats."""
        settings = len(summary.drop_duplicates(list(SETTING)))
        ran = summary[summary["fits"] > 0].groupby("algorithm")["fits"]
        sizes, fewest, most = ran.size(), ran.min(), ran.max()
        counts = summary.groupby("algorithm")[["failed", "inapplicable"]].sum()
        failed, inapplicable = counts["failed"], counts["inapplicable"]
        captions = {}
        for name, label in self.labels.items():
            if name not in counts.index:
                continue
            remarks = []
            if name not in sizes:
                remarks.append("does not apply")
            else:
                if fewest[name] < most.max():
                    remarks.append("–".join(map(str, sorted({fewest[name], most[name]}))) + " rep.")
                if sizes[name] < settings:
                    applies = "applies to " if inapplicable[name] else ""
                    remarks.append(f"{applies}{sizes[name]} of {settings} settings")
            if failures and failed[name]:
                remarks.append(f"{failed[name]} failed")
            captions[name] = f"{label} ({', '.join(remarks)})" if remarks else label
        return captions

    def footnote(self, rows: pd.DataFrame, metrics: list[str] | None = None) -> str:
        """Explains what these rows of a summary need, when they show these scores."""
        metrics = metrics or [self.metric]
        told = [part.replace("_", " ") for part in rows["told"].unique() if part]
        notes = [f"† Told part of the truth ({', '.join(told)})."] if told else []
        if rows["failed"].any():
            notes.append("A failed fit counts as 0 in recall, precision and F1.")
            if any(self.kinds[name].most != 1 and name != "seconds" for name in metrics):
                notes.append("It has no distances, so a mean that would need them is left out.")
        if self.real & set(rows["data"]):
            notes.append("Subsamples of a real table overlap, so they give no interval.")
        if "seconds" in metrics and self.times_note:
            notes.append(self.times_note)
        return " ".join(notes)


def networks_text(summary: pd.DataFrame) -> str:
    networks = summary["network"].unique()
    return network_title(networks[0]) if len(networks) == 1 else f"{len(networks)} networks"


def pooled_text(summary: pd.DataFrame) -> str:
    """Says which networks and sample sizes a mean is over."""
    return f"{networks_text(summary)} at n = {', '.join(map(str, sorted(set(summary['n']))))}"


def network_title(network: str) -> str:
    return network.upper() if network in BNLEARN else network
