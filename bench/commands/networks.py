"""`networks`: the paper's Table 1 for any networks, the real tables, or one network's edges."""

import csv
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ..errors import InputError
from ..networks import PAPER_NETWORKS, TABLES, Structure, edge_rows, load_structure, load_table
from ..store.files import spreadsheet_text

_COLUMNS = ("Network", "Nodes", "Arcs", "Mean degree", "Most parents")


def main(args: Namespace) -> int:
    """Print the table for `args.sources`, or with `args.edges` an edge list."""
    if not args.edges:
        _print_table(args.sources or PAPER_NETWORKS)
        if not args.sources:
            _print_real_tables()
    elif len(args.sources) == 1:
        _print_edges(load_structure(args.sources[0]))
    else:
        raise InputError("--edges takes one network, as in: networks alarm --edges")
    return 0


def _print_table(sources: Sequence[str]) -> None:
    rows = [_COLUMNS, *((str(source), *_figures(load_structure(source))) for source in sources)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        print(name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")


def _print_real_tables() -> None:
    print("\nReal tables")
    for credit, tables in groupby(map(load_table, TABLES), lambda table: table.credit):
        names = [table.name for table in tables]
        print(", ".join(names) if len(names) < 5 else f"{names[0]} to {names[-1]}")
        print(" ", credit)


def _figures(structure: Structure) -> tuple[str, ...]:
    nodes, arcs = len(structure.nodes), len(structure.arcs)
    most_parents = max(Counter(target for _, target in structure.arcs).values(), default=0)
    return str(nodes), str(arcs), f"{2 * arcs / nodes:.2f}", str(most_parents)


def _print_edges(structure: Structure) -> None:
    rows = [("source", "target"), *edge_rows(structure.nodes, structure.arcs)]
    cells = (map(spreadsheet_text, row) for row in rows)
    csv.writer(sys.stdout, lineterminator="\n").writerows(cells)
