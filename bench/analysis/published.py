"""Our scores on other papers' protocols, with the numbers that they published."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..config.protocols import Protocol, Protocols, Published
from .scores import SETTING
from .summary import summarise

_COLUMNS = [
    *("protocol", *SETTING, "score", "average", "algorithm", "ours", "low", "high"),
    *("fits", "failed", "published_method", "published", "source"),
]


def published_table(scores: pd.DataFrame, protocols: Protocols) -> pd.DataFrame:
    """The rows of published.csv: one for each protocol, setting, score and method.

    A published number shares the row of the method that it is compared with, if that was run.
    """
    rows: list[dict[str, Any]] = []
    for name, protocol in protocols.named.items():
        summary = summarise(scores, SETTING, protocol.scores, median=protocol.average == "median")
        for setting, own in summary.groupby(list(SETTING), sort=False):
            place: dict[str, Any] = dict(zip(SETTING, setting, strict=True))
            if name in protocols.having(*place.values()):
                about = place | {"protocol": name, "average": protocol.average}
                rows += [about | row for row in _rows(protocol, own, **place)]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"fits": "Int64", "failed": "Int64"})


def _rows(
    protocol: Protocol, summary: pd.DataFrame, network: str, data: str, n: int
) -> Iterator[dict[str, Any]]:
    place = network, data, n
    entries = [e for e in protocol.published if (e.network, protocol.data, e.n) == place]
    for score in protocol.scores:
        waiting = [entry for entry in entries if score in entry.scores]
        for row in summary.to_dict("records"):
            ours = {"ours": row[score], "low": row[f"{score}_low"], "high": row[f"{score}_high"]}
            ours |= {"score": score} | {key: row[key] for key in ("algorithm", "fits", "failed")}
            matched = [entry for entry in waiting if entry.algorithm == row["algorithm"]]
            waiting = [entry for entry in waiting if entry not in matched]
            yield from [ours | _theirs(entry, score) for entry in matched] or [ours]
        yield from (_theirs(entry, score) for entry in waiting)


def _theirs(entry: Published, score: str) -> dict[str, Any]:
    number = {"published_method": entry.method, "published": entry.scores[score]}
    return number | {"score": score, "source": entry.source}
