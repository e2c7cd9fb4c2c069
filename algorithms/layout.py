"""Which of a table's columns are variables, and what the others are."""

from dataclasses import dataclass

from .arrays import Indices
from .knowledge import Constraints


@dataclass(frozen=True)
class Layout:
    """The first `variables` columns are to be explained. The others can only be causes.

    An estimator whose `fit` has the parameter `layout` conditions on those others itself.
    """

    variables: int
    owners: Indices  # by column: the variable whose value it holds, now or earlier; else -1
    lags: Indices  # by column: how many rows earlier that value is
    constraints: Constraints  # over all the columns, with the user's knowledge in them
    runs: Indices | None = None  # in a series: neighbouring rows with equal entries follow on
