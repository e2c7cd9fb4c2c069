"""A fit as tables in the user's terms: its edges, their total effects, and what the model did."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms import Assessment, ExtendedFit
from ..methods.estimates import Matrix
from ..tables import Table
from ..tables.wording import counted, listed, quoted
from .assumptions import CHECKS
from .effects import RUNNER_UP, TAIL, Draws, draw_weights, effects, interval

_KEY = ["source", "target", "lag"]
_COLUMNS = "source target weight confidence direction lag link_confidence direction_confidence"
_COLUMNS += " weight_low weight_high sure failed_checks form"


@dataclass(frozen=True)
class FoundGraph:
    fitted: ExtendedFit
    assessment: Assessment

    @property
    def names(self) -> list[str]:
        return self.fitted.table.sources

    @cached_property
    def edges(self) -> pd.DataFrame:
        fitted, table, judged = self.fitted, self.fitted.table, self.assessment
        at = targets, sources = np.nonzero(fitted.edges & (table.owners >= 0))
        ends = np.full((2, *fitted.edges.shape), np.nan)
        ends[:, self._draws.targets, self._draws.sources] = interval(self._draws.weights)
        is_category, weights = table.is_category[sources], fitted.weights[at]
        weight, low, high = np.where(is_category, np.nan, [weights, *ends[:, targets, sources]])
        curved = set(fitted.said.get("curved_edges_", []))
        pairs = list(zip(sources.tolist(), targets.tolist(), strict=True))
        marks = [
            (CHECKS[k].title, judged.outcomes[k].touched) for k in CHECKS if k in judged.outcomes
        ]
        columns = self._ends(targets, sources) | {
            "weight": weight,
            "confidence": fitted.probabilities[at],
            "direction": judged.directions[at],
            "link_confidence": fitted.links[at],
            "direction_confidence": judged.direction_confidence[at],
            "weight_low": low,
            "weight_high": high,
            "sure": judged.sure[at],
            "failed_checks": [
                "; ".join(dict.fromkeys(mark for mark, touched in marks if touched[i, j]))
                for j, i in pairs
            ],
            "form": np.where(is_category, "category", [_form(pair in curved) for pair in pairs]),
        }
        edges = pd.DataFrame(columns, columns=_COLUMNS.split())
        if table.own_past:
            edges = pd.concat([edges, self._own_past()]) if len(edges) else self._own_past()
        return _ranked(edges)

    @cached_property
    def alternatives(self) -> pd.DataFrame:
        values = self.fitted.probabilities
        at = np.nonzero((values >= RUNNER_UP) & (self.fitted.table.owners >= 0))
        likely = _ranked(pd.DataFrame(self._ends(*at) | {"confidence": values[at]}))
        shown = pd.MultiIndex.from_frame(likely[_KEY]).isin(
            pd.MultiIndex.from_frame(self.edges[_KEY])
        )
        return likely.loc[~shown, ["source", "target", "confidence", "lag"]].reset_index(drop=True)

    @cached_property
    def confounded(self) -> pd.DataFrame:
        names, chances = self.fitted.table.names, self.fitted.confounded_probabilities
        rows = [(names[i], names[j], chances[i, j]) for i, j in self.fitted.confounded]
        pairs = pd.DataFrame(rows, columns=["first", "second", "confidence"])
        return pairs.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def total_effects(self) -> pd.DataFrame:
        table, m = self.fitted.table, self.fitted.table.variables
        used = np.flatnonzero(~table.is_category)
        columns = np.full((table.lags.max() + 1, m), -1)
        columns[table.lags[used], table.variable_of[used]] = used
        found = effects(self.fitted.weights, self.assessment.sure, self._draws, columns)
        sources, later = np.nonzero(found.has_path.T)
        names = np.array(table.names, object)
        return pd.DataFrame(
            {
                "source": names[sources],
                "target": names[later % m],
                "effect": found.values[later, sources],
                "lag": later // m,
                "effect_low": found.low[later, sources],
                "effect_high": found.high[later, sources],
                "sure": found.sure[later, sources],
            }
        )

    def matrix(self, edges: pd.DataFrame, values: Any) -> Matrix:
        """The rows of `edges` as a matrix over the names, in which [i, j] belongs to j → i."""
        matrix = np.zeros((len(self.names),) * 2)
        matrix[self.positions(edges)] = values
        return matrix

    def positions(self, edges: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Of each row's target and source among the names."""
        find = pd.Index(self.names).get_indexer
        return find(pd.Index(edges["target"])), find(pd.Index(edges["source"]))

    def _ends(self, targets: np.ndarray, sources: np.ndarray) -> dict[str, Any]:
        table = self.fitted.table
        names = np.array(self.names, object)[table.owners]
        return {"source": names[sources], "target": names[targets], "lag": table.lags[sources]}

    @cached_property
    def _draws(self) -> Draws:
        fitted, chances = self.fitted, self.fitted.probabilities
        chances = np.where(self.assessment.doubted, np.minimum(chances, 0.5), chances)
        return draw_weights(fitted.weights, chances, fitted.errors, fitted.values)

    def _own_past(self) -> pd.DataFrame:
        table = self.fitted.table
        past, presumed = pd.DataFrame(table.own_past), table.presumed
        names, margin = [table.names[k] for k in past["variable"]], 1.96 * past["error"]
        ends = past["weight"] - margin, past["weight"] + margin
        doubtful = (past["probability"] < 1 - TAIL) | ~self.assessment.own_past_directed
        return past.assign(
            source=names,
            target=names,
            confidence=past["probability"],
            direction=np.where(self.assessment.own_past_directed, "directed", "uncertain"),
            link_confidence=past["probability"],
            direction_confidence=np.nan if presumed else 1.0,
            weight_low=ends[0].mask(doubtful & (ends[0] > 0), 0),
            weight_high=ends[1].mask(doubtful & (ends[1] < 0), 0),
            sure=self.assessment.own_past_sure,
            failed_checks="",
            form="linear",
        )[_COLUMNS.split()]


def _form(curved: bool) -> str:
    return "curved" if curved else "linear"


def _ranked(edges: pd.DataFrame) -> pd.DataFrame:
    """The most confident first. A category's edge is that of its most confident indicator."""
    sources, targets, lags, confidence = (edges[key].to_numpy() for key in [*_KEY, "confidence"])
    order = np.lexsort((-confidence, sources == targets))
    first: dict[tuple[str, str, int], int] = {}
    for row in order.tolist():
        first.setdefault((sources[row], targets[row], lags[row]), row)
    return edges.take(list(first.values())).reset_index(drop=True)


def set_aside(table: Table, fitted: ExtendedFit) -> pd.DataFrame:
    """The cells that the model treated as errors. `row` is the line of a text file or sheet."""
    flags = fitted.said.get("set_aside_", np.zeros((0, 0), bool))
    rows, variables = np.nonzero(flags[:, : fitted.table.variables])
    rows, columns = fitted.table.line.order[rows], fitted.table.owners[variables]
    values, frame = np.empty(len(rows)), table.with_gaps
    for column in np.unique(columns):
        values[columns == column] = frame.iloc[:, column].to_numpy()[rows[columns == column]]
    cells = {"row": table.places[rows], "column": table.frame.columns[columns], "value": values}
    return pd.DataFrame(cells)


def model_notes(fitted: ExtendedFit, cells: pd.DataFrame, place: str) -> list[str]:
    """What the model did to the data, beyond fitting straight lines."""
    names, notes = fitted.table.names, list(fitted.table.notes)
    if fitted.is_unweighted:
        notes.append("The method gives no weights, so they are fitted by least squares.")
    if len(cells):
        shown = (f"{c!r} on {place} {r} ({v:.6g})" for r, c, v in cells.itertuples(index=False))
        notes.append(f"Set aside {counted(len(cells), 'cell')} as errors: {listed(shown, 6)}.")
    transforms = fitted.said.get("transforms_", {})
    if transforms := {k: form for k, form in transforms.items() if k < fitted.table.variables}:
        forms = listed(f"{names[column]!r} as {form}" for column, form in transforms.items())
        notes.append(f"The model takes {forms}. Their weights are average slopes.")
    if curved := fitted.said.get("curved_edges_"):
        pairs = listed(f"{names[source]} → {names[target]}" for source, target in curved)
        notes.append(f"These edges are curved, and their weights are average slopes: {pairs}.")
    return notes + [
        f"These columns seem to share a hidden cause: {quoted(names[k] for k in columns)}."
        for columns in fitted.said.get("hidden_causes_", [])
    ]
