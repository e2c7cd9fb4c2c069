"""How often `discover` and its checks are right, as Markdown tables. Name parts to run only those.

Every data set goes through `discover` with its defaults, as a user's table would.
"""

import argparse
from collections import defaultdict

import numpy as np
import pandas as pd

from bench.discover import discover
from bench.networks import load, load_table, simulate

NETWORK = "er-10-2"
TABLES = ["sachs", "sachs-pooled", "light-tunnel", "petshop", "fmri-4", "fmri-5", "fmri-7"]
TABLES += ["syntren-1", "syntren-2", "syntren-3"]
REAL_ROWS = 1000
BENCHMARKS = ["finance-20", "finance-40", "light-tunnel", *(f"netsim-{k}" for k in range(1, 5))]
BENCHMARKS += [f"grandag-{k}" for k in range(1, 11)]
CASES = {
    "Laplace noise, 50 rows": (50, {}),
    "Laplace noise, 200 rows": (200, {}),
    "Laplace noise": (1000, {}),
    "Uniform noise": (1000, {"noise": "uniform"}),
    "Exponential noise": (1000, {"noise": "exponential"}),
    "Gaussian noise": (1000, {"noise": "gaussian"}),
    "Half the edges curved": (1000, {"curved": 0.5}),
    "Two hidden causes": (1000, {"confounders": 0.2}),
    "Half the columns censored": (1000, {"censored": 0.5}),
}
SHOWN_CHECKS = {
    "values": "Few values",
    "gaussian": "Near Gaussian",
    "parents": "Parents",
    "residuals": "Each other",
    "order": "Rows",
}


def table(header, rows):
    print(f"| {' | '.join(header)} |\n|---{'|--:' * (len(header) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def _by_family(names, algorithm, rows, scores):
    """The means of these scores, of the sure edges, and of those that are right."""
    families = defaultdict(list)
    for name in names:
        source = load_table(name)
        is_pooled = name == "sachs-pooled"  # its conditions come one after another
        frame = pd.read_csv(source.file)[: None if is_pooled else rows]
        found = discover(frame, algorithm=algorithm, truth=name, jobs=1)
        sure = found.edges["verdict"][found.edges["sure"]]
        counts = *map(found.scores.get, scores), (sure != "").sum(), (sure == "right").sum()
        families[f"{name}, all rows" if is_pooled else source.family].append(counts)
    table(
        ["Tables", *map(str.upper, scores), "Sure edges", "Of which right"],
        (
            [name, *(f"{mean:.2f}" if 0 < mean < 1 else f"{mean:.3g}" for mean in np.mean(each, 0))]
            for name, each in families.items()
        ),
    )


def real(algorithm, repetitions):
    _by_family(TABLES, algorithm, REAL_ROWS, ["f1"])


def benchmarks(algorithm, repetitions):
    _by_family(BENCHMARKS, algorithm, None, ["f1", "shd", "auroc"])


def checks(algorithm, repetitions):
    """How often each check fails, on a new random graph each time."""

    def rates(rows, model):
        fired = []
        for seed in range(repetitions):
            X = simulate(load(NETWORK, seed), rows, seed, **model).X
            found = discover(X, algorithm=algorithm, resamples=0, jobs=1)
            fired.append([bool(c.findings) for c in found.checks if c.name in SHOWN_CHECKS])
        return [f"{rate:.0%}" for rate in np.mean(fired, axis=0)]

    table(["Data", *SHOWN_CHECKS.values()], ([name, *rates(*c)] for name, c in CASES.items()))


def coverage(algorithm, repetitions):
    """How many of the intervals shown hold the true value, which is 0 for a wrong edge."""

    def shares(rows):
        held = defaultdict(list)
        for seed in range(repetitions):
            X, weights, _ = simulate(load(NETWORK, seed), rows, seed)
            found = discover(X, algorithm=algorithm, jobs=1)
            effects = np.linalg.inv(np.eye(len(weights)) - weights)
            for kind, shown, true in [
                ("weight", found.edges, weights),
                ("effect", found.total_effects, effects),
            ]:
                values = true[shown["target"].astype(int), shown["source"].astype(int)].round(12)
                held[kind] += list(
                    (shown[f"{kind}_low"] <= values) & (values <= shown[f"{kind}_high"])
                )
        return [f"{np.mean(hits):.1%}" for hits in held.values()]

    table(["Rows", "Weights", "Total effects"], ([f"{n:,}", *shares(n)] for n in (50, 200, 1000)))


def main():
    parts = {part.__name__: part for part in (real, benchmarks, checks, coverage)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--algorithm", default="annealed")
    parser.add_argument("--repetitions", type=int, default=40)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    for name in args.parts or parts:
        parts[name](args.algorithm, args.repetitions)


if __name__ == "__main__":
    main()
