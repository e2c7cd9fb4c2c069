"""The evidence for the page's edges, packed small for evidence.js to draw."""

from base64 import b64encode
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from ..methods.estimates import Matrix
from .evidence import Evidence
from .result import Discovery

_MOST_POINTS, _MOST_CELLS = 1_000, 450_000  # a cell takes under three bytes
_MOST_ASIDE = 10_000
_MOST_LAGS = 15_000  # of all responses together
_MISSING = 2**16 - 1


def packed_evidence(found: Discovery, edges: pd.DataFrame, effects: pd.DataFrame) -> dict[str, Any]:
    """Each column is there once, however many edges it has."""
    graph = found._graph
    pairs = list(
        dict.fromkeys(zip(*(at.tolist() for at in graph.positions(edges)[::-1]), strict=True))
    )
    count = len({*zip(edges["source"], edges["lag"], strict=True)}) + 2 * edges["target"].nunique()
    evidence = Evidence(graph, min(_MOST_POINTS, _MOST_CELLS // max(count, 1)))
    fits: dict[str, list[Any]] = defaultdict(list)
    causes, targets = set(), set()
    for source, target in pairs:
        for lag in evidence.lags(source, target):
            knots, heights, _ = evidence.effect(target).fits[source, lag]
            fits[f"{source},{target}"].append([lag, _rounded(knots), _rounded(heights)])
            causes |= {(source, lag), (target, 0)}
            targets.add(target)
    columns = {}
    for position, lag in sorted(causes):
        label, values, aside, levels = evidence.cause(position, lag)
        rows = np.flatnonzero(~np.isnan(aside))[: _MOST_ASIDE // len(causes) + 1]
        cells = dict(zip(rows.tolist(), aside[rows].tolist(), strict=True))
        columns[f"{position},{lag}"] = _packed(label, values) | {"aside": cells, "levels": levels}
    return {
        "rows": len(graph.fitted.values),
        "step": found.step,
        "fits": fits,
        "columns": columns,
        "residuals": {target: _packed(*evidence.effect(target)[:2]) for target in sorted(targets)},
        "responses": _responses(found, pd.concat([edges, effects])) if found.lags else {},
    }


def _responses(found: Discovery, wanted: pd.DataFrame) -> dict[str, list[Any]]:
    """For each pair and level: its lags, effects and intervals. Earlier pairs come first."""
    table, position = found.total_effects, {name: k for k, name in enumerate(found.names)}
    table = table[np.isfinite(table["effect"])]
    numbers = table[["lag", "effect", "effect_low", "effect_high"]].to_numpy()
    levels, baselines = table["level"].to_numpy(), table["baseline"].to_numpy()
    rows_of: dict[Any, Any] = table.groupby(["source", "target"], sort=False).indices
    responses, room = {}, _MOST_LAGS
    for source, target in dict.fromkeys(zip(wanted["source"], wanted["target"], strict=True)):
        if (rows := rows_of.get((source, target))) is not None and len(rows) <= room:
            room -= len(rows)
            responses[f"{position[source]},{position[target]}"] = [
                [
                    level,
                    baselines[rows[0]],
                    [_rounded(r, 3) for r in numbers[rows[levels[rows] == level]]],
                ]
                for level in dict.fromkeys(levels[rows])
            ]
    return responses


def _packed(label: str, values: Matrix) -> dict[str, Any]:
    """As 16-bit steps above the least value."""
    known = values[~np.isnan(values)]
    least, step = (known.min(), np.ptp(known) / (_MISSING - 1)) if len(known) else (0, 0)
    codes = np.nan_to_num(np.round((values - least) / (step or 1)), nan=_MISSING).astype("<u2")
    return {"label": label, "least": least, "step": step, "codes": b64encode(codes.data).decode()}


def _rounded(values: Matrix, digits: int = 9) -> list[float | None]:
    return [float(f"{x:.{digits}g}") if np.isfinite(x) else None for x in values.tolist()]
