"""Noise families, each with mean 0 and variance 1."""

from collections.abc import Callable
from math import sqrt

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_FAMILIES: dict[str, Callable[[np.random.Generator, tuple[int, int]], Array]] = {
    "laplace": lambda rng, shape: rng.laplace(0, sqrt(1 / 2), shape),
    "uniform": lambda rng, shape: rng.uniform(-sqrt(3), sqrt(3), shape),
    "exponential": lambda rng, shape: rng.standard_exponential(shape) - 1,
    # Five degrees of freedom are the fewest with a finite kurtosis.
    "student_t": lambda rng, shape: rng.standard_t(5, shape) * sqrt(3 / 5),
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
}
_MIXED = ("laplace", "uniform", "exponential", "student_t")


def draw_noise(family: str, count: int, n: int, rng: np.random.Generator) -> Array:
    """`count` rows of n values. With `mixed`, each row draws its own non-Gaussian family."""
    if family != "mixed":
        return _FAMILIES[family](rng, (count, n))
    choices = rng.integers(len(_MIXED), size=count)
    noise = np.empty((count, n))
    for choice, member in enumerate(_MIXED):
        rows = np.flatnonzero(choices == choice)
        noise[rows] = _FAMILIES[member](rng, (len(rows), n))
    return noise


def signed_uniform(sizes: tuple[float, float], count: int, rng: np.random.Generator) -> Array:
    """Values uniform on [-high, -low] ∪ [low, high]."""
    low, high = sizes
    draws = rng.uniform(-1, 1, count)
    return np.copysign(low + (high - low) * np.abs(draws), draws)
