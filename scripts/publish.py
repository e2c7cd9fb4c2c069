"""Refresh results/published/, and the tables that the docs take from it.

All experiments share one store, results/work/, which starts from the published fits. So only what
has changed is fitted, and the script resumes. It needs the extras `rivals` and `dagma`, and for
real tables a network or LINGAM_BENCH_DATA.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import tables

from bench.config.conf_files import BUILT_IN, PUBLISHED
from bench.config.method_settings import Catalogue
from bench.config.request import Request, compose_config
from bench.store.database import writing
from bench.store.files import locked
from bench.sweep import tuning
from bench.sweep.execution import stored_fits
from bench.sweep.plan import make_plan
from bench.sweep.stored_runs import PACKED, pack

WORK = tables.ROOT / "results" / "work"
# The readings come first, because the verdicts of every other run quote theirs.
FIRST = ["readings", "extended"]
EXPERIMENTS = FIRST + sorted(
    {file.stem for file in (BUILT_IN / "experiment").glob("*.yaml")} - {*FIRST, "paper"}
)
# Weights are half of a packed run. These two only vary methods that `extended` has with theirs.
WITHOUT_WEIGHTS = ("readings", "ablation")
MAX_PACKED_BYTES = 12_000_000  # the rest of the wheel takes under 3 of its 15 MB


def folder_of(experiment: str) -> Path:
    return PUBLISHED if experiment == "extended" else PUBLISHED / experiment


def restore(experiment: str) -> None:
    if (file := folder_of(experiment) / PACKED).exists():
        with locked(WORK), writing(WORK) as store:
            store.unpack(file.read_bytes(), with_sweep=False)


def methods_without(experiment: str, left_out: list[str]) -> list[str]:
    """The experiment's methods, but for those that run the same code as one that is left out."""
    config = compose_config(Request([f"experiment={experiment}"]))
    catalogue = Catalogue(None, config.methods)
    targets = {catalogue.settings(name).target for name in left_out}
    return [name for name in config.algorithms if catalogue.settings(name).target not in targets]


def run(experiment: str, keys: list[str]) -> None:
    command = [sys.executable, "-m", "bench", "run", f"experiment={experiment}", *keys]
    (WORK / "scores.csv").unlink(missing_ok=True)
    status = subprocess.run([*command, "--out", str(WORK)], check=False).returncode
    # Status 1 means that some fits failed, which is a result. A crash leaves no scores.
    if status not in (0, 1) or not (WORK / "scores.csv").exists():
        sys.exit(f"experiment={experiment} did not finish, so nothing of it was published.")


def copy(folder: Path, *patterns: str) -> None:
    for pattern in patterns:
        for outdated in folder.glob(pattern):
            outdated.unlink()
        for file in WORK.glob(pattern):
            target = folder / file.relative_to(WORK)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)


def publish(experiment: str, keys: list[str]) -> None:
    folder = folder_of(experiment)
    sampler, tried = tuning.fits_to_make(
        make_plan(Request([f"experiment={experiment}", *keys])), []
    )
    pack(WORK, folder, stored_fits(tried, sampler.draw, WORK), experiment not in WITHOUT_WEIGHTS)
    copy(folder, "*.yaml", "calibration.csv", "tuning.csv", "published.csv")
    if experiment == "extended":
        named = ["scores", "summary", "comparisons", "verdicts", "verdict_tests"]
        copy(folder, *(f"{name}.csv" for name in named), "*.txt", "*.html", "figures/*", "tables/*")
    else:
        figure = compose_config(Request([f"experiment={experiment}"])).figure
        copy(folder, f"figures/{figure}.png")
        pd.read_csv(WORK / "scores.csv", low_memory=False).drop(columns="error").round(4).to_csv(
            folder / "scores.csv.gz", index=False, compression={"method": "gzip", "mtime": 0}
        )
    if experiment == "readings":  # without what it quotes from the results that it replaces
        verdicts = pd.read_csv(WORK / "verdicts.csv").drop(columns="other_readings")
        verdicts.to_csv(folder / "verdicts.csv", index=False)


def packed_bytes() -> int:
    return sum(file.stat().st_size for file in PUBLISHED.rglob("results.*.xz"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", help=f"default: {' '.join(EXPERIMENTS)}")
    parser.add_argument("--jobs", type=int, help="default: all cores")
    parser.add_argument(
        "--without",
        action="append",
        metavar="METHOD",
        help="make the fits of all other methods, and publish nothing yet",
    )
    args = parser.parse_args()
    if unknown := set(args.experiments) - set(EXPERIMENTS):
        parser.error(f"'{unknown.pop()}' is not one of {', '.join(EXPERIMENTS)}")
    keys = [f"jobs={args.jobs}"] * bool(args.jobs)
    for experiment in sorted(args.experiments or EXPERIMENTS, key=EXPERIMENTS.index):
        start = time.monotonic()
        restore(experiment)
        if args.without:
            others = methods_without(experiment, args.without)
            run(experiment, [*keys, f"algorithms=[{','.join(others)}]"])
        else:
            run(experiment, keys)
            publish(experiment, keys)
        print(f"Finished {experiment} in {time.monotonic() - start:.0f} s.", flush=True)
    if not args.without:
        tables.main()
        if (size := packed_bytes()) > MAX_PACKED_BYTES:
            sys.exit(f"The packed runs take {size:,} bytes: add an experiment to WITHOUT_WEIGHTS.")


if __name__ == "__main__":
    main()
