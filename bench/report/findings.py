"""A sweep's statistics, computed once for all tables, figures and pages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cached_property

import pandas as pd

from ..analysis import compare_methods, shared_scores, summarise
from ..analysis.calibration import calibration_table
from ..analysis.graph_scores import SCORES, Score
from ..analysis.paired import span_text
from ..analysis.published import published_table
from ..analysis.readings import judge_readings
from ..analysis.scores import (
    COUNTS,
    DATA_SET,
    SETTING,
    column_of,
    own_score,
    params_json,
    score_table,
)
from ..config.data_models import PAPER_DATA
from ..config.method_settings import runs_users_code
from ..config.protocols import Protocols
from ..networks import BNLEARN
from ..store.records import Results
from .view import View

_MOST_MODELS_SHOWN = 4
_CROWD = 60  # more methods than this are neither all paired nor all drawn
_FEW = 5  # of a crowd's methods, or of a grid's settings


class Findings:
    def __init__(
        self,
        results: Results,
        jobs: int = 1,
        view: View | None = None,
        scores: pd.DataFrame | None = None,
    ) -> None:
        """`scores` are those of the results, if they are known already."""
        self.results, self.view = results, view or View()
        self.metric = column_of(self.view.metric)
        own = self.view.metric if callable(self.view.metric) else None
        self.scores = score_table(results, jobs, own) if scores is None else scores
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
        self.verdicts = judge_readings(self.scores, results.config)
        self.calibration = calibration_table(results)
        self.protocols = Protocols(results.config.get("protocols"))
        self.published = published_table(self.scores, self.protocols)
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
        self.ranked_by = self.metric if self.kinds[self.metric].sign else "f1"
        self.grids = self._ranked_grids()
        self.best_settings = {
            names[0]: f" [best of {len(names):,}]"
            for names in self.grids.values()
            if len(names) > 1 and names[0] in self._merit
        }
        self.left_out = ""  # says which methods are not drawn
        place = {name: index for index, name in enumerate(results.methods)}
        uses = Counter(method.label for method in results.methods.values())
        self.labels: dict[str, str] = {}
        for name in sorted(place, key=lambda m: (place[self.default_of[m]], m in tuned)):
            method = results.methods[name]
            self.labels[name] = (
                " ".join(method.label.split())
                + (", tuned" if name in tuned and "tuned" not in method.label.lower() else "")
                + (f" [{name}]" if uses[method.label] > 1 else "")
                + self.best_settings.get(name, "")
                + (" †" if method.told else "")
            )

    @cached_property
    def _merit(self) -> dict[str, tuple[int, float]]:
        """For each method that has a mean: how many fits it rests on, and how good it is."""
        metric, sign = self.ranked_by, self.kinds[self.ranked_by].sign
        rows = summarise(self.scores, [], [metric])[["algorithm", "fits", metric]].dropna()
        return {name: (fits, sign * mean) for name, fits, mean in rows.itertuples(index=False)}

    def best_first(self, names: Iterable[str]) -> list[str]:
        """Over the whole run. A method gains nothing by skipping data sets."""
        return sorted(names, key=lambda name: self._merit.get(name, (0, 0)), reverse=True)

    def _ranked_grids(self) -> dict[str, list[str]]:
        """The settings of each grid, best first."""
        grids: dict[str, list[str]] = {}
        for name, method in self.results.methods.items():
            if method.grid_of:
                grids.setdefault(method.grid_of, []).append(name)
        return {grid: self.best_first(names) for grid, names in grids.items()}

    def leading(self, settings: int) -> list[str]:
        """The methods, with only this many of each grid's best settings."""
        others = {name for names in self.grids.values() for name in names[settings:]}
        return [name for name in self.labels if name not in others]

    @property
    def crowded(self) -> bool:
        return len(self.labels) > _CROWD

    @cached_property
    def subjects(self) -> list[str]:
        """The best few of the methods whose code is the user's. A grid counts once."""
        settings = self.results.config.get("methods") or {}

        def is_own(name: str) -> bool:
            return runs_users_code(settings.get(self.results.methods[name].grid_of or name, {}))

        return self.best_first(filter(is_own, self.leading(1)))[:_FEW]

    @cached_property
    def compared_with(self) -> list[str] | None:
        """In a crowd, the methods that every other is tested against."""
        return [*self.subjects, *self.best_first(self.leading(1))[:_FEW]] if self.crowded else None

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return compare_methods(self.scores, self.metric, self.compared_with)

    @cached_property
    def drawn(self) -> "Findings":
        """For pictures that give each method a place: in a crowd, a few settings of each grid."""
        methods = {name: self.results.methods[name] for name in self.leading(_FEW)}
        if not self.crowded or len(methods) == len(self.labels):
            return self
        fits = [fit for fit in self.results.fits if fit.algorithm in methods]
        scores = self.scores[self.scores["algorithm"].isin(methods)]
        few = Findings(replace(self.results, methods=methods, fits=fits), 1, self.view, scores)
        few.labels = {name: self.labels[name] for name in methods}
        few.left_out = f"Only the {_FEW} best settings of a grid are drawn."
        return few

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
        most_of_all = most.max()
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
                if fewest[name] < most_of_all:
                    remarks.append(span_text([fewest[name], most[name]], "–") + " rep.")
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
        if not self.best_settings.keys().isdisjoint(rows["algorithm"]):
            notes.append(
                f"A grid's best setting has the best {self.kinds[self.ranked_by].title} over this "
                "whole run, and so its score is optimistic."
            )
        if self.left_out:
            notes.append(self.left_out)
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
    return f"{networks_text(summary)} at {sizes_text(summary)}"


def sizes_text(summary: pd.DataFrame) -> str:
    return f"n = {', '.join(map(str, sorted(set(summary['n']))))}"


def network_title(network: str) -> str:
    return network.upper() if network in BNLEARN else network
