"""`export`: a sweep's data sets and their true graphs, for tools outside Python."""

import re
from argparse import Namespace
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from ..config.schema import refuse_repeats
from ..networks import edge_rows
from ..store.files import Outputs, write_csv
from ..store.records import DataKey, DataSet
from ..sweep.plan import plan_data
from .run import request_from


def main(args: Namespace) -> int:
    sampler = plan_data(request_from(args))
    stems = {key: _stem(key) for key in sampler.data_keys()}
    refuse_repeats("the exported file names", map(str.casefold, stems.values()))
    files = {key: (f"{stem}.csv", f"{stem}.truth.csv") for key, stem in stems.items()}
    outputs = Outputs(Path(args.out).expanduser(), kind="data")
    outputs.check(["index.csv", *(name for pair in files.values() for name in pair)])
    index = []
    with outputs:
        for key, (data_file, truth_file) in tqdm(files.items(), unit="data set", disable=None):
            drawn = sampler.draw(key)
            record = drawn.record()
            write_csv(outputs.path(data_file), pd.DataFrame(drawn.sample.X, columns=record.names))
            write_csv(outputs.path(truth_file), _edge_list(record))
            index.append(
                (*key, data_file, truth_file, record.var_sortability, record.r2_sortability)
            )
        columns = [*DataKey._fields, "data_file", "truth_file", "var_sortability", "r2_sortability"]
        write_csv(outputs.path("index.csv"), pd.DataFrame(index, columns=columns))
    print(f"Wrote {len(index):,} data sets, listed in {outputs.folder / 'index.csv'}.")
    return 0


def _stem(key: DataKey) -> str:
    network, data = (re.sub(r"[^\w.=-]+|^\.+", "_", text) for text in (key.network, key.data))
    return f"{network}/{data}/n{key.n}_r{key.repetition}"


def _edge_list(record: DataSet) -> pd.DataFrame:
    """As `--network` and `--truth` read it."""
    names = record.names
    weights = {(names[a], names[b]): weight for a, b, _, weight in record.truth.edges.tolist()}
    rows = [(*row, weights.get(row)) for row in edge_rows(sorted(names), sorted(weights))]
    table = pd.DataFrame(rows, columns=["source", "target", "weight"])
    return table if record.weighted else table.drop(columns="weight")
