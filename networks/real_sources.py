"""From the files that each study published to a table and its edges. See real/NOTICE."""

import re
import warnings
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np
import pandas as pd

from .downloads import fetch

Edge = tuple[str, str, int]  # source, target and lag

# Each experiment of the light tunnel, and the column that it sets. A sensor is reached through
# its exposure time or its reference voltage.
TUNNEL_TARGETS = {
    **{f"{name}_strong": name for name in ("red", "green", "blue", "pol_1", "pol_2")},
    **{f"l_{k}_mid": f"l_{k}" for k in (11, 12, 21, 22, 31, 32)},
    **{f"t_{kind}_{k}_strong": f"{kind}_{k}" for kind in ("ir", "vis") for k in (1, 2, 3)},
    **{f"v_angle_{k}_strong": f"angle_{k}" for k in (1, 2)},
    "v_c_strong": "current",
}
_FINANCE_SETS = {"20": "20_1A", "40": "40_1_3"}


class Contents(NamedTuple):
    frame: pd.DataFrame  # the variables, and perhaps a column `condition`
    edges: list[Edge]
    targets: Mapping[str, str] | None = None  # the column that each condition sets


def shipped(file: Path, truth: Path) -> Contents:
    edges = [(source, target, 0) for source, target in pd.read_csv(truth).to_numpy()]
    return Contents(pd.read_csv(file), edges)


def _light_tunnel(kind: str) -> Contents:
    pooled = kind == "interventions"
    experiments = list(TUNNEL_TARGETS) if pooled else ["reference"]
    graph, *files = fetch("causal_chamber/dag.csv", *(f"uniform_{e}.csv" for e in experiments))
    # As text, because the parser of pandas 2 gets the last of 17 digits wrong.
    parts = [_csv(file, usecols=list(TUNNEL_TARGETS.values()), dtype=str) for file in files]
    frame = pd.concat(parts, ignore_index=True).astype(float)
    frame = frame.astype({name: int for name in frame if (frame[name] % 1 == 0).all()})
    edges = sorted((a, b, 0) for a, b in _csv(graph).to_numpy() if a in frame and b in frame)
    if not pooled:
        return Contents(frame, edges)
    frame["condition"] = np.repeat(experiments, [len(part) for part in parts])
    return Contents(frame, edges, TUNNEL_TARGETS)


def _petshop(_: str) -> Contents:
    metrics, graph = fetch("low_traffic/noissue/metrics.csv", "low_traffic/graph.csv")
    frame = _csv(metrics, header=[0, 1, 2], index_col=0)
    frame = frame.reorder_levels([1, 2, 0], axis="columns")["latency"]["Average"]
    frame = frame.loc[:, frame.notna().mean() >= 0.9].dropna()
    calls = _csv(graph, index_col=0).reindex(index=frame.columns, columns=frame.columns)
    return Contents(_six_digits(frame), _edges_of(calls.T > 0))


def _fmri(number: str) -> Contents:
    network = f"Network{number}_amp"
    scans = (f"sim-0{scan}.{network}.continuous.txt" for scan in (1, 2))
    *files, graph = fetch(*scans, f"{network}.ground.truth.graph.txt")
    parts = [_csv(file, sep="\t") for file in files]
    edges = [(a, b, 0) for a, b in re.findall(r"(\w+) --> (\w+)", graph.decode())]
    return Contents(_six_digits(pd.concat([part - part.mean() for part in parts])), edges)


def _syntren(number: str) -> Contents:
    frame, edges, _ = _from_arrays("syntren_p20.zip", "syntren", number, "g")
    return Contents(_six_digits(frame), edges)


def _grandag(number: str) -> Contents:
    return _from_arrays("data_p10_e40_n1000_GP.zip", "data_p10_e40_n1000_GP", number, "X")


def _finance(edge_count: str) -> Contents:
    stem = f"random-rels_{_FINANCE_SETS[edge_count]}"
    returns, graph = fetch(f"{stem}_returns30007000_header.csv", f"{stem}.csv")
    frame, rows = _csv(returns), _csv(graph, header=None).to_numpy().tolist()
    names = frame.columns
    return Contents(frame, [(names[cause], names[effect], lag) for cause, effect, lag in rows])


def _netsim(number: str) -> Contents:
    signals, graph = fetch(f"timeseries{number}.csv", f"sim{number}_gt_processed.csv")
    rows = _csv(graph, header=None).to_numpy()
    edges = [(f"X{cause}", f"X{effect}", 0) for effect, cause, _ in rows if cause != effect]
    return Contents(_csv(signals).add_prefix("X"), edges)


# By family. Each takes the last part of a table's name.
READERS: dict[str, Callable[[str], Contents]] = {
    "Light tunnel": _light_tunnel,
    "PetShop": _petshop,
    "fMRI": _fmri,
    "SynTReN": _syntren,
    "GraN-DAG": _grandag,
    "FinanceCPT": _finance,
    "NetSim": _netsim,
}


def _csv(contents: bytes, **options: Any) -> pd.DataFrame:
    frame: pd.DataFrame = pd.read_csv(BytesIO(contents), **options)
    return frame


def _from_arrays(file: str, folder: str, number: str, prefix: str) -> Contents:
    archive = ZipFile(BytesIO(*fetch(file)))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # saved by Python 2
        values, graph = (
            np.load(BytesIO(archive.read(f"{folder}/{kind}{number}.npy")), allow_pickle=False)
            for kind in ("data", "DAG")
        )
    names = [f"{prefix}{column}" for column in range(len(graph))]
    edges = _edges_of(pd.DataFrame(graph, names, names))
    return Contents(pd.DataFrame(values, columns=names), edges)


def _edges_of(matrix: pd.DataFrame) -> list[Edge]:
    """From a table whose rows are the sources."""
    return [(matrix.index[i], matrix.columns[j], 0) for i, j in np.argwhere(matrix.to_numpy())]


def _six_digits(frame: pd.DataFrame) -> pd.DataFrame:
    """Published scores and stored fits rest on the values as rounded here, by way of nine."""
    return frame.map(lambda value: float(f"{float(f'{value:.9g}'):.6g}"))
