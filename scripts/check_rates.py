"""How often each of discover's assumption checks fires on simulated data, as a Markdown table.

Each data set comes from a new random graph, and is checked against the graph that the method
finds in it, as a user's table would be.
"""

import argparse

import numpy as np

from bench.discover import discover
from bench.networks import load, simulate

NETWORK = "er-10-2"


def linear(rows, seed, **model):
    return simulate(load(NETWORK, seed), rows, seed, **model)


def one_curved_edge(rows, seed):
    """A parent's effect on a node without children gains a quadratic part of half its size."""
    X, weights, _ = linear(rows, seed)
    edges = weights != 0
    child = np.flatnonzero(edges.any(axis=1) & ~edges.any(axis=0))[0]
    parent = np.flatnonzero(edges[child])[0]
    square = X[:, parent] ** 2
    X[:, child] += 0.5 * weights[child, parent] * X[:, parent].std() * square / square.std()
    return X


def one_rating_scale(rows, seed):
    X = linear(rows, seed).X
    X[:, 0] = np.digitize(X[:, 0] / X[:, 0].std(), [-1.5, -0.5, 0.5, 1.5])
    return X


def drawn_with(**model):
    return lambda rows, seed: linear(rows, seed, **model).X


CASES = [
    ("Laplace noise", 50, drawn_with()),
    ("Laplace noise", 200, drawn_with()),
    ("Laplace noise", 1000, drawn_with()),
    ("Laplace noise", 10000, drawn_with()),
    ("Uniform noise", 1000, drawn_with(noise="uniform")),
    ("Exponential noise", 1000, drawn_with(noise="exponential")),
    ("Student-t noise", 1000, drawn_with(noise="student_t")),
    ("Gaussian noise", 1000, drawn_with(noise="gaussian")),
    ("One curved edge", 1000, one_curved_edge),
    ("Two hidden causes", 1000, drawn_with(confounders=0.2)),
    ("Two hidden causes", 10000, drawn_with(confounders=0.2)),
    ("One five-point scale", 1000, one_rating_scale),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algorithm", default="annealed")
    parser.add_argument("--repetitions", type=int, default=100)
    args = parser.parse_args()
    print("| Data | Rows | Too few rows | Few values | Near Gaussian | Parents | Each other |")
    print("|---" + "|--:" * 6 + "|")
    for label, rows, draw in CASES:
        results = (
            discover(draw(rows, seed), algorithm=args.algorithm, resamples=0, seed=seed, jobs=1)
            for seed in range(args.repetitions)
        )
        fired = [[bool(check.findings) for check in found.checks] for found in results]
        rates = " | ".join(f"{rate:.0%}" for rate in np.mean(fired, axis=0))
        print(f"| {label} | {rows:,} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
