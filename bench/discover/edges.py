"""A fit as tables in the user's terms."""

from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..algorithms import Assessment, ExtendedFit, settled
from ..methods.estimates import Matrix
from ..tables import Table
from .assumptions import CHECKS
from .curves import Curve, fit_curves
from .draws import RUNNER_UP, Draws, Flags, draw_alone, draw_weights, interval
from .short_units import corrections

_KEY = ["source", "target", "lag"]
_COLUMNS = "source target weight confidence direction lag link_confidence direction_confidence"
_COLUMNS += " weight_low weight_high sure failed_checks form shape"


class Terms(NamedTuple):
    """The fit's matrices, in which a category that has an edge has one for each of its levels."""

    weights: Matrix
    errors: Matrix
    probabilities: Matrix
    sure: Flags


@dataclass(frozen=True)
class FoundGraph:
    fitted: ExtendedFit
    assessment: Assessment
    given: Table

    @property
    def names(self) -> list[str]:
        return self.fitted.table.sources

    @cached_property
    def edges(self) -> pd.DataFrame:
        fitted, table, judged = self.fitted, self.fitted.table, self.assessment
        at = targets, sources = np.nonzero(fitted.edges & (table.owners >= 0))
        ends = self._intervals
        is_category, weights = table.is_category[sources], self.terms.weights[at]
        weight, low, high = np.where(is_category, np.nan, [weights, *ends[:, targets, sources]])
        pairs = list(zip(sources.tolist(), targets.tolist(), strict=True))
        curves = [self.curved.get((i, j)) for j, i in pairs]
        forms = ["curved" if curve else "linear" for curve in curves]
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
            "form": np.where(is_category, "category", forms),
            "shape": [curve.shape if curve else "" for curve in curves],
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
    def hidden_causes(self) -> list[list[int]]:
        """For each, the positions among the names of the columns that it acts on."""
        fitted, owners = self.fitted, self.fitted.table.owners
        groups = [set(columns) for columns in fitted.said.get("hidden_causes_", [])]
        pairs = [{*pair} for pair in fitted.confounded if not any({*pair} <= g for g in groups)]
        return [sorted({*owners[list(columns)].tolist()} - {-1}) for columns in groups + pairs]

    @cached_property
    def confidences(self) -> pd.DataFrame:
        fitted, table = self.fitted, self.fitted.table
        chances = table.by_lag(fitted.probabilities, "probability")
        links = table.by_lag(fitted.links, "probability")
        links[0] = np.maximum(links[0], links[0].T)
        possible = chances != 0  # most pairs of a large table are never joined
        np.fill_diagonal(possible[0], False)
        ranked = np.flatnonzero(possible)[np.argsort(-chances[possible], kind="stable")]
        at = lags, targets, sources = np.unravel_index(ranked, chances.shape)
        ends = {"source": sources, "target": targets}
        columns = {end: pd.Categorical.from_codes(ends[end], pd.Index(self.names)) for end in ends}
        return pd.DataFrame(
            columns | {"lag": lags, "confidence": chances[at], "link_confidence": links[at]}
        )

    @cached_property
    def set_aside(self) -> pd.DataFrame:
        """The cells that the model treated as errors. `row` is the line of a text file or sheet."""
        table, fitted = self.given, self.fitted
        flags = fitted.said.get("set_aside_", np.zeros((0, 0), bool))
        rows, variables = np.nonzero(flags[:, : fitted.table.variables])
        rows, columns = fitted.table.line.order[rows], fitted.table.owners[variables]
        values, frame = np.empty(len(rows), object), table.with_gaps
        for column in np.unique(columns):
            values[columns == column] = frame.iloc[:, column].to_numpy()[rows[columns == column]]
        cells = {"row": table.places[rows], "column": table.frame.columns[columns], "value": values}
        return pd.DataFrame(cells).infer_objects()  # an outcome's cells may be words

    @cached_property
    def levels(self) -> pd.DataFrame:
        table, weights = self.fitted.table, self.terms.weights
        at = targets, sources = np.nonzero((weights != 0) & table.is_category & (table.owners >= 0))
        ends, (low, high) = self._ends(*at), self._intervals[:, targets, sources]
        columns = {"source": ends["source"], "target": ends["target"]}
        columns |= {"level": self.level_names[0][sources], "baseline": self.level_names[1][sources]}
        return pd.DataFrame(
            columns | {"weight": weights[at], "weight_low": low, "weight_high": high}
        )

    @cached_property
    def level_names(self) -> np.ndarray:
        """For each column of a category, its level and the one that it is compared with."""
        table = self.fitted.table
        names = np.full((2, len(table.names)), "", object)
        for owner in np.unique(table.owners[table.is_category & (table.owners >= 0)]):
            columns, name = np.flatnonzero(table.owners == owner), self.names[owner]
            rows = table.line.order[~table.values[:, columns].any(axis=1)]
            baseline = self.given.with_gaps[name].iloc[rows].value_counts(dropna=False).idxmax()
            names[0, columns] = [table.names[k].removeprefix(f"{name} = ") for k in columns]
            names[1, columns] = "missing" if pd.isna(baseline) else str(baseline)
        return names

    @cached_property
    def terms(self) -> Terms:
        (weights, errors, chances, sure), table = self._as_fitted, self.fitted.table
        if not table.bias:
            return self._as_fitted
        # The correction grows with the weight, so it stretches an error too.
        errors = errors * (1 + table.bias * (table.lags > 0))
        return Terms(weights + self.shifts[0] * (weights != 0), errors, chances, sure)

    @cached_property
    def shifts(self) -> tuple[Matrix, Matrix]:
        """What a panel's short units took from the weights, and from those of the own past."""
        is_settled = settled(self.fitted.edges)[:, None]
        return corrections(self.fitted, np.where(is_settled, self._as_fitted.weights, 0))

    @cached_property
    def own_past_weights(self) -> Matrix:
        weights: Matrix = np.array([edge.weight for edge in self.fitted.table.own_past])
        return weights + self.shifts[1]

    @cached_property
    def _as_fitted(self) -> Terms:
        fitted, table, edges = self.fitted, self.fitted.table, self.fitted.edges
        terms = Terms(fitted.weights, fitted.errors, fitted.probabilities, self.assessment.sure)
        if not (edges & table.is_category).any():
            return terms
        weights, errors, chances, sure = terms = deepcopy(terms)
        whole = edges.copy()
        for owner in np.unique(table.owners[table.is_category]):
            columns = table.owners == owner
            for matrix in whole, chances, sure:
                matrix[:, columns] = matrix[:, columns].max(axis=1, keepdims=True)
        grown = (whole != edges).any(axis=1) & (2 * whole.sum(axis=1) < len(table.values))
        before, after = (replace(fitted, found=e * grown[:, None]).slopes for e in (edges, whole))
        at = whole & table.is_category & grown[:, None]
        weights[at] += (after[0] - before[0])[at]
        errors[at] = after[1][at]
        return terms

    @cached_property
    def curved(self) -> dict[tuple[int, int], Curve]:
        """By target and source, the edges that the estimator took to be curved."""
        said = self.fitted.said.get("curved_edges_", [])
        said = [(i, j) for j, i in said if self.fitted.edges[i, j]]
        curves = {target: self.curves(target) for target in {target for target, _ in said}}
        return {(i, j): curves[i][j] for i, j in said if not self.fitted.table.is_category[j]}

    def curves(self, target: int) -> dict[int, Curve]:
        """What each of its causes adds to a variable. A transformed column bends its edges too."""
        fitted, weights = self.fitted, self.terms.weights[target]
        parents, transformed = np.flatnonzero(weights), list(fitted.said.get("transforms_", {}))
        curved = [j for j, i in fitted.said.get("curved_edges_", []) if i == target]
        bent = np.isin(parents, curved + transformed) | (target in transformed)
        X = fitted.values[:, parents]
        if bent.any():
            curves = fit_curves(fitted.values[:, target], X, bent)
        else:
            slopes = fitted.slopes[0, target] if np.isnan(weights).any() else weights
            ranges = np.transpose([np.nanmin(X, axis=0), np.nanmax(X, axis=0)])
            curves = [
                Curve(ends, ends * slopes[k]) for k, ends in zip(parents, ranges, strict=True)
            ]
        return dict(zip(parents.tolist(), curves, strict=True))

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
    def draws(self) -> Draws:
        """A sure edge is taken to be there, so that its interval agrees with its being sure."""
        weights, errors, chances, sure = self.terms
        chances = np.where(self.assessment.doubted, np.minimum(chances, 0.5), chances)
        draws = draw_weights(weights, np.where(sure, 1, chances), errors, self.fitted.values)
        firm = np.flatnonzero(self.assessment.sure[draws.targets, draws.sources])
        low, high = interval(draws.weights[firm])
        # A runner-up that would take its place is ruled out with that.
        firm = firm[(low <= 0) & (high >= 0)]
        at, count = (draws.targets[firm], draws.sources[firm]), draws.weights.shape[1]
        draws.weights[firm] = draw_alone(weights[at], errors[at], np.ones(len(firm)), count)
        return draws

    @cached_property
    def own_past_draws(self) -> Matrix:
        errors, found = np.array(self.fitted.table.own_past).T[3:]
        chances = np.minimum(found, np.where(self.assessment.own_past_directed, 1, 0.5))
        chances[self.assessment.own_past_sure] = 1
        errors *= 1 + self.fitted.table.bias
        return draw_alone(self.own_past_weights, errors, chances, self.draws.weights.shape[1])

    @cached_property
    def _intervals(self) -> Matrix:
        ends = np.full((2, *self.fitted.found.shape), np.nan)
        ends[:, self.draws.targets, self.draws.sources] = interval(self.draws.weights)
        return ends

    def _own_past(self) -> pd.DataFrame:
        table = self.fitted.table
        past, presumed = pd.DataFrame(table.own_past), table.presumed
        names, ends = [table.names[k] for k in past["variable"]], interval(self.own_past_draws)
        return past.assign(
            source=names,
            target=names,
            weight=self.own_past_weights,
            confidence=past["probability"],
            direction=np.where(self.assessment.own_past_directed, "directed", "uncertain"),
            link_confidence=past["probability"],
            direction_confidence=np.nan if presumed else 1.0,
            weight_low=ends[0],
            weight_high=ends[1],
            sure=self.assessment.own_past_sure,
            failed_checks="",
            form="linear",
            shape="",
        )[_COLUMNS.split()]


def _ranked(edges: pd.DataFrame) -> pd.DataFrame:
    """The most confident first. A category's edge is that of its most confident indicator."""
    sources, targets, lags, confidence = (edges[key].to_numpy() for key in [*_KEY, "confidence"])
    order = np.lexsort((-confidence, sources == targets))
    first: dict[tuple[str, str, int], int] = {}
    for row in order.tolist():
        first.setdefault((sources[row], targets[row], lags[row]), row)
    return edges.take(list(first.values())).reset_index(drop=True)
