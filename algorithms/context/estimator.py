"""Any estimator, on a table that has time, units, categories or incomplete rows."""

import inspect
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from ..arrays import Floats
from ..data import DataError
from ..knowledge import Knowledge
from ..tags import allows_nan
from .categories import Role, roles_in
from .fit import ExtendedFit
from .regression import residuals_on
from .table import ExtendedTable, Lags, extended

_IN_STAGES = (
    "The method was given what categories and earlier rows leave unexplained. Their own edges, "
    "with their confidence, come from regressions."
)
# Read only from an estimator that takes a layout: others may mean something else by these names.
_ACCOUNT = (
    "completed_ set_aside_ residuals_ weight_errors_ curved_edges_ transforms_ hidden_causes_"
    " discrete_columns_ feedback_edges_ measurement_error_"
)


class InContext(BaseEstimator):  # type: ignore[misc]
    """Gives any estimator lags, trends, seasons, units, categories and incomplete rows.

    It decides whether the rows are a series, and takes out trends, seasons and each unit's own
    levels. An estimator whose `fit` has the parameter `layout` is then given the earlier rows and
    the categories as further columns. Any other gets what those leave unexplained. Independent
    rows of numbers reach the estimator untouched. A category that the data or the knowledge show
    to be an outcome becomes a variable.

    Parameters
    ----------
    estimator : estimator
        A copy of it is fitted. Its `knowledge` may name categories too.
    lags : int, "auto" or None, default "auto"
        How many earlier rows may be causes. With 0 or None, nothing is done about time or units
        but to put the rows in order.

    Attributes
    ----------
    adjacency_matrices_ : array of shape (lags + 1, p, p)
        Entry [k, i, j] is the weight of j → i at lag k, with a column's own past on the diagonal.
        A category's weight is the largest difference that one of its values makes.
    adjacency_matrix_ : array of shape (p, p)
        The first of them, for the edges within a row.
    edge_probabilities_ : array of shape (lags + 1, p, p), or None
        Their probabilities, if the estimator gives any.
    causal_order_ : list of int, or None
        The columns, causes first.
    confounded_pairs_ : list of (int, int)
        The pairs of columns that the estimator takes to share a hidden cause.
    confounded_probabilities_ : array of shape (p, p), or None
        The probability of that, for each pair.
    estimator_ : estimator
        The fitted copy.
    notes_ : list of str
        What was decided and done.

    Examples
    --------
    >>> import numpy as np
    >>> from bench.algorithms import InContext, PairwiseLiNGAM
    >>> X = np.random.default_rng(0).laplace(size=(500, 2))
    >>> X[1:, 1] += 2 * X[:-1, 0]
    >>> InContext(PairwiseLiNGAM()).fit(X).adjacency_matrices_[1].round()
    array([[0., 0.],
           [2., 0.]])
    """

    def __init__(self, estimator: Any, lags: Lags = "auto") -> None:
        self.estimator = estimator
        self.lags = lags

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = True
        return tags

    def fit(self, X: Any, groups: Any = None, targets: Any = None, time: Any = None) -> Self:
        """Find the graph in an array or DataFrame, which may have NaN and `category` columns.

        `groups` has each row's unit, and `time` its date or moment. With `targets`, which maps
        each group to the positions of the columns that it sets, the groups are conditions.
        """
        lags = self.lags
        if lags not in ("auto", None) and not (isinstance(lags, int | np.integer) and lags >= 0):
            raise DataError(f"The number of lags must be 0 or more, or 'auto', not {lags!r}.")
        self.estimator_ = model = deepcopy(self.estimator)
        asks = getattr(model, "fit_parameters", None) or _parameters(type(model).fit)
        units = groups if targets is None else None
        conditions = None if targets is None or "groups" in asks else groups
        knowledge = getattr(model, "knowledge", None)
        knowledge = knowledge if isinstance(knowledge, Knowledge) else None
        X, roles, notes = roles_in(X, knowledge, units)
        table = extended(X, lags, units, conditions, time, allows_nan(model)).noted(*notes)
        hints: dict[str, Any] = {}
        if "groups" in asks:
            hints["groups"] = None if groups is None else np.asarray(groups)[table.line.order]
        if "targets" in asks:
            places = {owner: k for k, owner in enumerate(table.owners[: table.variables].tolist())}
            moved = {group: tuple(map(places.get, some)) for group, some in (targets or {}).items()}
            hints["targets"] = moved or None
        self.fit_ = self._fit(X, table, knowledge, roles, "layout" in asks, hints).with_doubts(
            roles
        )
        self._describe(self.fit_)
        return self

    def _fit(
        self,
        X: Any,
        table: ExtendedTable,
        knowledge: Any,
        roles: dict[int, Role],
        takes_layout: bool,
        hints: Any,
    ) -> ExtendedFit:
        model, m, in_stages = self.estimator_, table.variables, False
        if roles or not table.untouched:
            known = (knowledge or Knowledge()).constraints(table.sources)
            for outcome in (k for k in roles if roles[k].kind == "outcome"):
                at = roles[outcome].causes, outcome
                known.allowed[at] = known.required[at]
            layout = table.layout(known)
            values, in_stages = table.values, len(table.names) > m and not takes_layout
            if knowledge is not None:
                knowledge = None if takes_layout else _about(knowledge, table.names[:m])
                model.knowledge = knowledge
            if takes_layout:
                hints["layout"] = layout
            if in_stages:
                values = residuals_on(values[:, :m], values[:, m:])
                table = table.noted(_IN_STAGES)
            X = _like(X, values, table.names)
        try:
            model.fit(X, **hints)
        except DataError as error:  # about a table that may no longer be the user's own
            raise type(error)(" ".join([str(error), *table.notes])) from error

        matrices = getattr(model, "adjacency_matrices_", None)
        matrices = np.array([model.adjacency_matrix_] if matrices is None else matrices, float)
        pairs = np.argwhere(np.triu(np.isnan(matrices[0]))).tolist()
        pairs += getattr(model, "confounded_pairs_", None) or []
        if len(matrices) > 1:
            if table.depth:
                raise DataError("The method gives lags of its own, so it must not be given any.")
            table = table.with_earlier_rows(len(matrices) - 1)

        def laid_out(by_lag: Any, rest: float) -> Floats:
            """With `rest` for the lagged columns of which the estimator said nothing."""
            by_lag = np.reshape(by_lag, (-1, *matrices.shape[1:]))[: len(matrices), :m]
            if by_lag.shape[2] == len(table.names):
                return by_lag[0]  # type: ignore[no-any-return]
            known = (table.lags < len(by_lag)) & ~table.is_category
            return np.where(known, by_lag[table.lags * known, :, table.variable_of].T, rest)

        def measured(name: str) -> Any:
            value = getattr(model, name, None)
            return np.full(matrices.shape, np.nan) if value is None else value

        said = ["undecided_edges_", *_ACCOUNT.split() * takes_layout]
        fit = ExtendedFit(
            table,
            X,
            knowledge,
            laid_out(np.where(np.isnan(matrices), 0, matrices), 0),
            laid_out(measured("edge_probabilities_"), 0),
            sorted({(min(pair), max(pair)) for pair in pairs if max(pair) < m}),
            laid_out(measured("confounded_probabilities_"), 0)[:, :m],
            bool(getattr(model, "partly_directed", False)),
            {name: getattr(model, name) for name in said if hasattr(model, name)},
        )
        return fit.with_context(layout.constraints) if in_stages else fit

    def _describe(self, fit: ExtendedFit) -> None:
        table, m = fit.table, fit.table.variables
        p, owners = len(table.sources), table.owners[:m].tolist()
        self.adjacency_matrices_ = table.by_lag(fit.found, "weight")
        self.adjacency_matrix_ = self.adjacency_matrices_[0]
        self.edge_probabilities_ = None
        if not np.isnan(fit.probabilities[0, 0]):
            self.edge_probabilities_ = table.by_lag(fit.probabilities, "probability")
        self.causal_order_ = order = getattr(self.estimator_, "causal_order_", None)
        if order is not None:
            self.causal_order_ = sorted({*range(p)} - {*owners}) + [
                owners[k] for k in order if k < m
            ]
        self.confounded_pairs_ = [(owners[i], owners[j]) for i, j in fit.confounded]
        self.confounded_probabilities_ = None
        if not np.isnan(fit.confounded_probabilities[0, 0]):
            self.confounded_probabilities_ = np.zeros((p, p))
            self.confounded_probabilities_[np.ix_(owners, owners)] = fit.confounded_probabilities
        self.notes_ = list(table.notes)


@lru_cache
def _parameters(fit: Any) -> Any:
    return inspect.signature(fit).parameters


def _like(X: Any, values: Floats, names: list[Any]) -> Any:
    if not hasattr(X, "columns"):
        return values
    import pandas as pd

    return pd.DataFrame(values, columns=names[: values.shape[1]], copy=False)


def _about(knowledge: Knowledge, variables: list[Any]) -> Knowledge:
    """Without what it says of categories alone."""

    def is_variable(name: Any) -> bool:
        with suppress(DataError):
            return bool(Knowledge(sinks=[name]).constraints(variables))
        return False

    return replace(
        knowledge,
        required=[edge for edge in knowledge.required if all(map(is_variable, edge))],
        forbidden=[edge for edge in knowledge.forbidden if all(map(is_variable, edge))],
        tiers=[list(filter(is_variable, tier)) for tier in knowledge.tiers],
        exogenous=list(filter(is_variable, knowledge.exogenous)),
        sinks=list(filter(is_variable, knowledge.sinks)),
    )
