"""Refresh results/published/, and the tables that the docs take from it.

All experiments share one store, results/work/, so each fit is made once and the script resumes.
It needs the extras `rivals` and `dagma`, and for `real` a network or LINGAM_BENCH_DATA.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import tables

from bench.config.conf_files import PUBLISHED
from bench.sweep.stored_runs import pack

WORK = tables.ROOT / "results" / "work"
# The readings come first, because the verdicts of every other run quote theirs.
EXPERIMENTS = [
    "readings",
    "extended",
    "ablation",
    "field",
    "robustness",
    "series",
    "hidden",
    "scaling",
    "real",
]
PACKED = ["extended", "field"]  # with their graphs, for `run --beside`
KEPT_COLUMNS = [
    "network", "data", "n", "repetition", "algorithm", "status", "told", "params", "recall",
    "precision", "f1", "skeleton_f1", "summary_f1", "confounded_f1", "seconds",
]  # fmt: skip


def run(experiment: str, jobs: int | None) -> None:
    command = [sys.executable, "-m", "bench", "run", f"experiment={experiment}", "--out", str(WORK)]
    (WORK / "scores.csv").unlink(missing_ok=True)
    status = subprocess.run(command + [f"jobs={jobs}"] * bool(jobs), check=False).returncode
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


def publish(experiment: str) -> None:
    folder = PUBLISHED if experiment == "extended" else PUBLISHED / experiment
    if experiment == "extended":
        named = ["scores", "summary", "comparisons", "verdicts", "verdict_tests", "calibration"]
        copy(folder, *(f"{name}.csv" for name in named))
        copy(folder, "*.yaml", "*.txt", "*.html", "figures/*", "tables/*")
    else:
        shutil.rmtree(folder, ignore_errors=True)
        copy(folder, "*.yaml", f"figures/{experiment}.png")
        pd.read_csv(WORK / "scores.csv", usecols=KEPT_COLUMNS).round(4).to_csv(
            folder / "scores.csv.gz", index=False, compression={"method": "gzip", "mtime": 0}
        )
    if experiment == "readings":  # without what it quotes from the results that it replaces
        verdicts = pd.read_csv(WORK / "verdicts.csv").drop(columns="other_readings")
        verdicts.to_csv(folder / "verdicts.csv", index=False)
    if experiment in PACKED:
        pack(WORK, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", help=f"default: {' '.join(EXPERIMENTS)}")
    parser.add_argument("--jobs", type=int, help="default: all cores")
    args = parser.parse_args()
    if unknown := set(args.experiments) - set(EXPERIMENTS):
        parser.error(f"'{unknown.pop()}' is not one of {', '.join(EXPERIMENTS)}")
    for experiment in sorted(args.experiments or EXPERIMENTS, key=EXPERIMENTS.index):
        start = time.monotonic()
        run(experiment, args.jobs)
        publish(experiment)
        print(f"Published {experiment} in {time.monotonic() - start:.0f} s.", flush=True)
    tables.main()


if __name__ == "__main__":
    main()
