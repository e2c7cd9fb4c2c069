"""`export`: a sweep's data sets and their true graphs, for tools outside Python."""

import re
from argparse import Namespace
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from ..config.schema import refuse_repeats
from ..methods.groups import ABOUT_ROWS, group_files
from ..networks import edge_rows
from ..store.files import Outputs, write_csv
from ..store.records import DataKey, DataSet
from ..sweep.plan import plan_data
from .run import request_from


def main(args: Namespace) -> int:
    sampler = plan_data(request_from(args))
    stems = {key: _stem(key) for key in sampler.data_keys()}
    refuse_repeats("the exported file names", map(str.casefold, stems.values()))
    outputs = Outputs(Path(args.out).expanduser(), kind="data")
    ends = ["", ".truth", *(f".{name}" for name in ABOUT_ROWS)]
    outputs.check(["index.csv", *(f"{stem}{end}.csv" for stem in stems.values() for end in ends)])
    index = []
    with outputs:
        for key, stem in tqdm(stems.items(), unit="data set", disable=None):
            drawn = sampler.draw(key)
            record, sample = drawn.record(), drawn.sample
            tables = {"data": pd.DataFrame(sample.X, columns=record.names)}
            tables["truth"] = _edge_list(record)
            for name, rows in group_files(record.names, sample.groups, sample.targets).items():
                tables[name] = pd.DataFrame(rows[1:], columns=rows[0])
            row = key._asdict() | dict.fromkeys(("data_file", "truth_file"))
            row |= {name: getattr(record, name) for name in ("var_sortability", "r2_sortability")}
            for name, table in tables.items():
                row[f"{name}_file"] = file = f"{stem}{'' if name == 'data' else f'.{name}'}.csv"
                write_csv(outputs.path(file), table)
            index.append(row)
        write_csv(outputs.path("index.csv"), pd.DataFrame(index))
    print(f"Wrote {len(index):,} data sets, listed in {outputs.folder / 'index.csv'}.")
    return 0


def _stem(key: DataKey) -> str:
    network, data = (re.sub(r"[^\w.=-]+|^\.+", "_", text) for text in (key.network, key.data))
    return f"{network}/{data}/n{key.n}_r{key.repetition}"


def _edge_list(record: DataSet) -> pd.DataFrame:
    """As `--truth` reads it. A confounded pair has no target, lest a tool take it for an edge."""
    names, truth = record.names, record.truth
    edges = sorted((names[a], names[b], weight, lag) for a, b, lag, weight in truth.edges.tolist())
    arcs = [edge[:2] for edge in edges]
    lone = [(*row, None, None) for row in edge_rows(sorted(names), arcs)[len(arcs) :]]
    pairs = sorted(sorted((names[a], names[b])) for a, b in truth.confounded)
    rows = [*((*row, "") for row in edges + lone), *((a, "", None, None, b) for a, b in pairs)]
    wanted = {"weight": record.weighted, "lag": truth.lags, "confounded_with": pairs}
    table = pd.DataFrame(rows, columns=["source", "target", *wanted]).astype({"lag": "Int64"})
    return table.drop(columns=[name for name, is_wanted in wanted.items() if not is_wanted])
