"""The flaws of real tables. Each is named by its field of `DataModel`, and changes a `Draft`."""

from collections.abc import Callable
from math import sqrt

import numpy as np
from numpy.random import Generator

from .draft import Array, Draft, remembering, signed_uniform, standardised

# Of a standardised parent: saturating, with a threshold, U-shaped, with an optimum, and waving.
_CURVES: tuple[Callable[[Array], Array], ...] = (
    lambda z: np.arctan(2 * z),
    lambda z: np.logaddexp(0, 3 * z),
    lambda z: np.hypot(z, 0.5),
    lambda z: np.exp(-z * z / 2),
    lambda z: np.sin(2 * z),
)


def serial(draft: Draft, correlation: float, rng: Generator) -> None:
    for run in draft.timeline.runs:
        noises = draft.rows[:, run]
        noises[:, 1:] *= sqrt(1 - correlation**2)  # keeps the variance the same in every row
        noises[:] = remembering(noises, correlation)


def confounders(draft: Draft, per_node: float, rng: Generator) -> None:
    p = len(draft.rows)
    for _ in range(max(1, round(per_node * p)) if p > 1 else 0):
        draft.add_hidden_cause(rng.choice(p, 2, replace=False), rng)


def common_cause(draft: Draft, chance: float, rng: Generator) -> None:
    draft.add_hidden_cause(np.array(draft.pick(chance, rng), np.intp), rng)


def spreading(draft: Draft, chance: float, rng: Generator) -> None:
    if draft.causes and rng.random() < chance:
        parent = standardised(draft.causes[rng.integers(len(draft.causes))])
        size = 4 ** np.tanh(parent / 2)  # from a quarter to four times the usual
        draft.rows[draft.node] *= size / np.sqrt(np.mean(size**2))


def curved(draft: Draft, chance: float, rng: Generator) -> None:
    for index, cause in enumerate(draft.causes):
        # No curve can be seen in two values, and an even one would cut the arc.
        if rng.random() < chance and len(np.unique(cause)) > 2:
            curve = _CURVES[rng.integers(len(_CURVES))]
            draft.causes[index] = cause.std() * standardised(curve(standardised(cause)))


def binary(draft: Draft, chance: float, rng: Generator) -> None:
    if rng.random() < chance:
        values = draft.rows[draft.node]
        draft.make_discrete(values > np.quantile(values, rng.uniform(0.25, 0.75)))


def measurement_error(draft: Draft, share: float, rng: Generator) -> None:
    sizes = sqrt(share / (1 - share)) * draft.deviations * draft.continuous
    draft.rows += sizes[:, None] * rng.standard_normal(draft.rows.shape)


def ratings(draft: Draft, chance: float, rng: Generator) -> None:
    for node in draft.pick(chance, rng):
        draft.recode(node, np.clip(np.round(3 + 1.2 * standardised(draft.rows[node])), 1, 5))
        draft.continuous[node] = False


def skewed(draft: Draft, chance: float, rng: Generator) -> None:
    for node in draft.pick(chance, rng):
        draft.recode(node, np.exp(rng.uniform(0.5, 1.25) * standardised(draft.rows[node])))


def censored(draft: Draft, chance: float, rng: Generator) -> None:
    for node in draft.pick(chance, rng):
        share = rng.uniform(0.1, 0.3)
        limits = np.quantile(draft.rows[node], (share, 1) if rng.random() < 0.5 else (0, 1 - share))
        draft.rows[node] = np.clip(draft.rows[node], *limits)


def outliers(draft: Draft, chance: float, rng: Generator) -> None:
    nodes, cases = draft.pick_cells(chance, rng)
    draft.rows[nodes, cases] += signed_uniform((5, 10), len(nodes), rng) * draft.deviations[nodes]


def typos(draft: Draft, chance: float, rng: Generator) -> None:
    # A slipped mark matters most in measurements that lie well above zero.
    centred = draft.continuous & (draft.rows.min(axis=1) < 0)
    draft.rows += (centred * rng.uniform(4, 8, len(centred)) * draft.deviations)[:, None]
    nodes, cases = draft.pick_cells(chance, rng)
    draft.rows[nodes, cases] *= 10.0 ** rng.choice([-1, 1, 2], len(nodes))


def missing(draft: Draft, chance: float, rng: Generator) -> None:
    draft.missing = rng.random(draft.rows.shape) < chance
