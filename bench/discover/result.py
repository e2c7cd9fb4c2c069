"""What `discover` found."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..algorithms import Knowledge
from ..errors import InputError, unknown
from ..methods.estimates import Matrix
from ..store.records import MethodInfo
from ..tables.wording import counted, listed
from . import prose
from .assumptions import Check
from .draws import Flags
from .edges import FoundGraph
from .evidence import Evidence
from .fitting import Confidence
from .questions import Question, knowledge_text, questions
from .totals import Step, Totals

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure

_MOST_POINTS = 5_000


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Discovery:
    """What `discover` found. Printing it gives the terminal's text.

    Attributes
    ----------
    summary : list of str
        The answer in a few sentences.
    edges : DataFrame
        A row for each edge, as in edges.csv.
    total_effects : DataFrame
        A row for each pair with a path, and for each lag and level, as in total_effects.csv.
    summed_effects : DataFrame
        Their sums over all lags, as in summed_effects.csv.
    levels : DataFrame
        The difference that each level of a category makes directly, as in levels.csv.
    confidences : DataFrame
        Every edge whose confidence is not exactly 0, highest first, as in confidences.csv.
    questions : list
        The few questions whose answers would settle the most directions. Each prints as text.
    knowledge_text : str
        A knowledge file with their possible answers as comments, as in knowledge.yaml.
    alternatives : DataFrame
        The edges that are not in the graph but have a confidence of 0.05 or more.
    confounded : DataFrame
        The `first` and `second` column and the `confidence` of each pair that a hidden cause
        explains best, as in confounded.csv. They are not in `edges`.
    set_aside : DataFrame
        The `row`, `column` and `value` of each cell that the model treated as an error.
    checks : list
        Each has a `title`, a `verdict`, a `message`, and `advice` if it failed.
    notes : list of str
        How the table was read, and what the model did to it.
    scores : dict or None
        The scores against `truth`, if one was given.
    names : list of str
        The p variables.
    weights : ndarray of shape (p, p)
        Entry [i, j] is the weight of j → i within a row; NaN for an edge that has none.
    lags : int
        How many earlier rows were taken into the model.
    model : estimator or None
        The fitted estimator. Its columns include any earlier rows and categories' indicators.

    Examples
    --------
    >>> from bench.discover import discover
    >>> found = discover("sachs", algorithm="pairwise", resamples=0)
    >>> found.weights.shape, found.lags
    ((11, 11), 0)
    """

    method: MethodInfo
    edges: pd.DataFrame
    checks: list[Check]
    notes: list[str]
    settings: dict[str, Any]
    truth: Flags | None
    scored: Flags | None  # the edges that were compared with the truth, whatever their lag
    scores: dict[str, float] | None
    model: Any
    confidence: Confidence
    _graph: FoundGraph
    _knowledge: Knowledge

    @property
    def names(self) -> list[str]:
        return self._graph.names

    @property
    def rows(self) -> int:
        return len(self._graph.given.frame)

    @property
    def set_aside(self) -> pd.DataFrame:
        return self._graph.set_aside

    @property
    def lags(self) -> int:
        return self._graph.fitted.table.depth

    @property
    def confounded(self) -> pd.DataFrame:
        return self._graph.confounded

    @property
    def alternatives(self) -> pd.DataFrame:
        return self._graph.alternatives

    @property
    def total_effects(self) -> pd.DataFrame:
        return self._totals.by_lag

    @property
    def summed_effects(self) -> pd.DataFrame:
        return self._totals.summed

    @property
    def levels(self) -> pd.DataFrame:
        return self._graph.levels

    @property
    def confidences(self) -> pd.DataFrame:
        return self._graph.confidences

    @cached_property
    def questions(self) -> list[Question]:
        return questions(self.edges, self.names, self._knowledge)

    @property
    def knowledge_text(self) -> str:
        return knowledge_text(self.questions, self._knowledge)

    @property
    def step(self) -> Step:
        return self._totals.step

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self._graph)

    @cached_property
    def weights(self) -> Matrix:
        within = self.edges[self.edges["lag"] == 0]
        return self._graph.matrix(within, within["weight"])

    @cached_property
    def summary(self) -> list[str]:
        size = f"{counted(len(self.names), 'column')} in {counted(self.rows, 'row')}"
        series = f" of a time series, looking {self.step.times(self.lags)} back" * bool(self.lags)
        count = counted(len(prose.links(self.edges)), "edge")
        sentences = [f"{self.method.label} found {count} among {size}{series}."]
        sentences += prose.support(self.edges) + prose.failures(self.checks, self.edges)
        if pairs := [f"{a} and {b}" for a, b, _ in self.confounded.itertuples(index=False)]:
            sentences.append(f"These pairs seem to share a hidden cause: {listed(pairs, 6)}.")
        if not getattr(self.model, "converged_", True):
            sentences.append(
                "The search did not converge, so the graph and its confidence may change with "
                "--seed. A larger --param max_sweeps=N lets it search for longer."
            )
        return sentences + list(getattr(self.model, "limits_reached_", []))

    def plot(self, source: str, target: str) -> "Figure":
        """A matplotlib figure of the data behind an edge, and of the response in a series."""
        from .plots import plot_pair

        for name in {source, target} - {*self.names}:
            raise unknown("column", str(name), self.names)

        def of_pair(table: pd.DataFrame) -> pd.DataFrame:
            return table[(table["source"] == source) & (table["target"] == target)]

        evidence = Evidence(self._graph, _MOST_POINTS)
        ends = self.names.index(source), self.names.index(target)
        response = of_pair(self.total_effects).dropna(subset="effect") if self.lags else None
        if not evidence.lags(*ends) and (response is None or response.empty):
            raise InputError(f"The graph has no edge {source!r} → {target!r}.")
        return plot_pair(evidence, *ends, response)

    def to_networkx(self) -> "nx.DiGraph[str]":
        """The graph, in which each edge has the columns of `edges` that are known for it.

        A time series gives a MultiDiGraph, since a pair can be joined at several lags.
        """
        import networkx as nx

        graph: nx.DiGraph[str] = nx.MultiDiGraph() if self.lags else nx.DiGraph()
        graph.add_nodes_from(self.names)
        for edge in self.edges.to_dict("records"):
            known = {str(key): value for key, value in edge.items() if not pd.isna(value)}
            graph.add_edge(known.pop("source"), known.pop("target"), **known)
        return graph

    def __repr__(self) -> str:
        parts = [
            [*map(prose.wrapped, self.summary)],
            [*map(prose.wrapped, self.notes)],
            prose.edge_lines(self.edges, self.confidence.meaning),
            prose.level_lines(self.levels),
            prose.check_lines(self.checks),
            prose.question_lines(self.questions),
        ]
        if self.scores:
            scores = prose.score_lines(self.scores)
            parts.append(["Against the true graph:", *(f"  {line}" for line in scores)])
        return "\n\n".join("\n".join(lines) for lines in parts if lines)
