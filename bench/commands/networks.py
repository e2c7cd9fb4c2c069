"""`networks`: the paper's Table 1 for any networks, or one network's edges."""

import csv
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from ..errors import InputError
from ..files import spreadsheet_text
from ..networks import PAPER_NETWORKS, Structure, load_structure

_COLUMNS = ("Network", "Nodes", "Arcs", "Mean degree", "Most parents")


def main(args: Namespace) -> int:
    """Print the table for `args.networks`, or with `args.edges` an edge list."""
    if not args.edges:
        _print_table(args.networks or PAPER_NETWORKS)
    elif len(args.networks) == 1:
        _print_edges(load_structure(args.networks[0]))
    else:
        raise InputError("--edges takes one network, as in: networks alarm --edges")
    return 0


def _print_table(sources: Sequence[str]) -> None:
    rows = [_COLUMNS, *((str(source), *_figures(load_structure(source))) for source in sources)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        print(name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")


def _figures(structure: Structure) -> tuple[str, ...]:
    nodes, arcs = map(len, structure)
    most_parents = max(Counter(target for _, target in structure.arcs).values(), default=0)
    return str(nodes), str(arcs), f"{2 * arcs / nodes:.2f}", str(most_parents)


def _print_edges(structure: Structure) -> None:
    joined = {node for arc in structure.arcs for node in arc}
    isolated = [(node, "") for node in structure.nodes if node not in joined]
    rows = [("source", "target"), *structure.arcs, *isolated]
    csv.writer(sys.stdout, lineterminator="\n").writerows(
        map(spreadsheet_text, row) for row in rows
    )
