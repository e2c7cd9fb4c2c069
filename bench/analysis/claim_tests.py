"""The paired tests that a verdict is made of."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from .paired import LEVEL, holm, paired_test
from .scores import told

PAPER_SIZES = (50, 100, 200, 500)
CLAIMED_RATES = ("recall", "precision", "f1")
_READ = ("algorithm", "network", "n", "repetition", "status", "told")

_Cell = tuple[str, str, int]  # method, network, n


class Test(NamedTuple):
    """The subject minus `against`: a baseline, or the subject itself at a smaller n."""

    metric: str
    networks: str
    n: str
    against: str
    claimed: Literal["above", "below"]
    failed: int  # fits on either side
    data_sets: int
    difference: float
    low: float
    high: float
    p: float
    p_holm: float = 1.0
    finding: Literal["supports", "contradicts", "undecided"] = "undecided"


def corrected(tests: list[Test]) -> list[Test]:
    """Apply Holm's correction over these tests, and say what each one finds."""
    judged = []
    for test, p in zip(tests, holm([test.p for test in tests]), strict=True):
        test = test._replace(p_holm=float(p))
        if p < LEVEL:
            as_claimed = (test.difference > 0) == (test.claimed == "above")
            test = test._replace(finding="supports" if as_claimed else "contradicts")
        judged.append(test)
    return judged


class Evidence:
    """The scores on one data model, from the side of one method."""

    def __init__(
        self, scores: pd.DataFrame, subject: str, baselines: Sequence[str], data: str
    ) -> None:
        self.subject = subject
        self._rows: dict[_Cell, dict[int, dict[Any, Any]]] = {}
        table = scores[scores["data"] == data]
        self._has_data = not table.empty
        table = table[table["algorithm"].isin([subject, *baselines])]
        table = table[table["status"] != "inapplicable"]
        table = table.assign(told=told(table)).filter([*_READ, *CLAIMED_RATES])
        for row in table.to_dict("records"):
            setting = row["algorithm"], row["network"], row["n"]
            self._rows.setdefault(setting, {})[row["repetition"]] = row

    def lacks(self, methods: Sequence[str], networks: Sequence[str], sizes: Sequence[int]) -> str:
        """What is missing for these methods to have run at all these settings, if anything."""
        if not self._has_data:
            return "a data model that fits the paper's protocol"
        if not self._rows:
            return f"{', '.join(methods)} among the methods"
        forms = {
            "{} among the methods": methods,
            "{} among the networks": networks,
            "n = {}": sizes,
        }
        absent = []
        for (form, wanted), present in zip(
            forms.items(), zip(*self._rows, strict=True), strict=True
        ):
            if names := [str(name) for name in wanted if name not in present]:
                absent.append(form.format(", ".join(names)))
        gaps = [cell for cell in product(methods, networks, sizes) if cell not in self._rows]
        return "; ".join(absent) or "".join("{} on {} at n = {}".format(*gap) for gap in gaps[:1])

    def caveats(self, methods: Sequence[str], networks: Sequence[str], sizes: Sequence[int]) -> str:
        text = ""
        for method in methods:
            rows = [
                r for cell in product([method], networks, sizes) for r in self._rows[cell].values()
            ]
            if given := rows[0]["told"]:
                text += f" {method} is told part of the truth ({given})."
            if failed := sum(row["status"] != "ok" for row in rows):
                text += f" {failed} of {method}'s {len(rows)} fits failed and count as 0."
        return text

    def against(
        self,
        other: str,
        metric: str,
        networks: Sequence[str],
        sizes: Sequence[int],
        below: bool = False,
    ) -> Test:
        cells = [((self.subject, *at), (other, *at)) for at in product(networks, sizes)]
        names, ns = " ".join(networks), " ".join(map(str, sizes))
        return Test(
            metric, names, ns, other, "below" if below else "above", *self._test(metric, cells)
        )

    def growth(self, network: str, metric: str, smaller: int, larger: int) -> Test:
        cells = [((self.subject, network, larger), (self.subject, network, smaller))]
        return Test(
            metric, network, str(larger), f"n = {smaller}", "above", *self._test(metric, cells)
        )

    def _test(
        self, metric: str, cells: list[tuple[_Cell, _Cell]]
    ) -> tuple[int, int, float, float, float, float]:
        pairs = [
            (row, self._rows[second][repetition])
            for first, second in cells
            for repetition, row in self._rows[first].items()
            if repetition in self._rows[second]
        ]
        failed = sum(row["status"] != "ok" for pair in pairs for row in pair)
        differences = np.array([a[metric] - b[metric] for a, b in pairs], float)
        return failed, *paired_test(differences, span=1)
