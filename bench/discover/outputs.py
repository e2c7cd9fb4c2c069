"""The files of a result."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import networkx as nx
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ..errors import InputError
from ..store.files import Outputs, spreadsheet_text, write_csv
from .page import PICTURES
from .result import Discovery

_ALWAYS = [
    "edges.csv",
    "total_effects.csv",
    "summed_effects.csv",
    "levels.csv",
    "confidences.csv",
    "set_aside.csv",
    "confounded.csv",
    "report.html",
    "graph.dot",
    "graph.graphml",
]
_ALWAYS += [f"graph.{suffix}" for suffix in PICTURES]
_WITH_TRUTH = ["scores.csv", *(f"difference.{suffix}" for suffix in PICTURES)]


def check_folder(outputs: Outputs, inputs: Iterable[object], with_truth: bool) -> None:
    """Refuse, before the fit, a folder in which writing would destroy a user's file."""
    files = [Path(given).expanduser() for given in inputs if isinstance(given, str | Path)]
    for written in (outputs.folder / name for name in _ALWAYS + _WITH_TRUTH):
        if written.exists() and any(file.exists() and file.samefile(written) for file in files):
            raise InputError(f"{written} is an input, and would be replaced. Choose another --out.")
    outputs.check(_ALWAYS + _WITH_TRUTH * with_truth)


def write_tables(found: Discovery, outputs: Outputs) -> None:
    """All files but the pictures and the page."""
    write_csv(outputs.path("edges.csv"), found.edges)
    write_csv(outputs.path("total_effects.csv"), found.total_effects)
    _write_confidences(outputs.path("confidences.csv"), found.confidences)
    if found.lags:
        write_csv(outputs.path("summed_effects.csv"), found.summed_effects)
    if len(found.levels):
        write_csv(outputs.path("levels.csv"), found.levels)
    with suppress(InputError):  # the file is the user's once it has been edited
        outputs.check(["knowledge.yaml"])
        outputs.write_text("knowledge.yaml", found.knowledge_text)
    if len(found.set_aside):
        write_csv(outputs.path("set_aside.csv"), found.set_aside)
    if len(found.confounded):
        write_csv(outputs.path("confounded.csv"), found.confounded)
    graph = found.to_networkx()
    nx.write_graphml(graph, outputs.path("graph.graphml"), named_key_ids=True)
    outputs.write_text("graph.dot", _dot(graph))
    if found.truth is not None:
        write_csv(outputs.path("scores.csv"), pd.DataFrame([found.scores]))


def _write_confidences(path: Path, table: pd.DataFrame) -> None:
    """It can have millions of rows, over which pandas would take ten times as long."""
    safe = {end: table[end].map(spreadsheet_text) for end in ("source", "target")}
    csv.write_csv(pa.Table.from_pandas(table.assign(**safe), preserve_index=False), path)


def _dot(graph: "nx.DiGraph[str]") -> str:
    """Written here because pydot and graphviz take names for ports, HTML or escapes."""
    lines = ["digraph {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    for name in graph:
        escaped = f" [label={_quoted(name.replace('&', '&amp;'))}]" if "&" in name else ""
        lines.append(f"  {_quoted(name)}{escaped};")
    for source, target, edge in graph.edges(data=True):
        if edge["direction"] == "undirected" and source > target:
            continue
        label = [f"{edge['weight']:.3g}"] if "weight" in edge else []
        label += [f"lag {edge['lag']}"] * bool(edge["lag"])
        # Graphviz has its own meaning for `weight`, and refuses negative ones.
        attributes = {
            "label": ", ".join(label) or None,
            "lag": edge["lag"] or None,
            "coefficient": edge.get("weight"),
            "confidence": edge.get("confidence"),
            "style": "dashed" if edge["direction"] in ("uncertain", "assumed") else None,
            "dir": "none" if edge["direction"] == "undirected" else None,
        }
        pairs = ", ".join(f'{key}="{text}"' for key, text in attributes.items() if text is not None)
        lines.append(f"  {_quoted(source)} -> {_quoted(target)} [{pairs}];")
    return "\n".join([*lines, "}", ""])


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
