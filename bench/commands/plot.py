"""`plot`: the outputs of one or more runs, from their stores alone."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from .. import report
from ..api import view_of
from ..errors import InputError
from ..store.database import list_sweeps, save_results
from ..store.files import locked
from ..store.formats import FILE_NAME
from ..sweep.joining import join
from ..sweep.running import worker_count
from ..sweep.stored_runs import open_run


def main(args: Namespace) -> int:
    first, *others = args.folders
    if others and (args.list or args.sweep is not None):
        raise InputError("--list and --sweep take one folder.")
    if args.list:
        _print_sweeps(Path(first).expanduser())
        return 0
    if others and not args.out:
        raise InputError("Say where the joined runs go: --out DIR.")
    view = view_of(args.metric, args.x, args.style, args.svg)
    runs = {place: open_run(place, args.sweep) for place in args.folders}
    results, folder = runs[first], Path(args.out or first).expanduser()
    if not (args.out or (folder / FILE_NAME).exists()):
        raise InputError(f"Say where the published run '{first}' goes: --out DIR.")
    if len(runs) > 1:
        results = join(runs)
        names = [Path(place).name for place in runs]
        results = replace(
            results, config=results.config | {"experiment": "joined", "joined": names}
        )
    networks = dict.fromkeys(key.network for key in results.data_sets)
    report.check_outputs(folder, networks, view, results)
    with locked(folder):
        if others or folder.resolve() != Path(first).expanduser().resolve():
            save_results(folder, results)
        print(report.write_outputs(results, folder, worker_count(None), view))
    return 0


def _print_sweeps(folder: Path) -> None:
    for number, config, fits, planned in list_sweeps(folder):
        count = f"{fits:,}" if fits == planned else f"{fits:,} of {planned:,}"
        print(f"{number}. {config['experiment']}: {count} fits")
        for key in ("algorithms", "networks", "tables", "data_models", "sample_sizes"):
            if config.get(key):
                print(f"   {key}: {', '.join(map(str, config[key]))}")
        print(f"   repetitions: {config['repetitions']}, seed: {config['seed']}")
