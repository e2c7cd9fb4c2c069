"""The shapes that a noise can have. Each has mean 0 and variance 1."""

from collections.abc import Callable, Sequence
from functools import partial
from math import pi, sqrt
from string import ascii_lowercase

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .errors import NetworkError, suggestion

Noise = Callable[[Generator, tuple[int, int]], NDArray[np.float64]]

NOISES: dict[str, Noise] = {
    "laplace": lambda rng, shape: rng.laplace(0, sqrt(1 / 2), shape),
    "uniform": lambda rng, shape: rng.uniform(-sqrt(3), sqrt(3), shape),
    "exponential": lambda rng, shape: rng.standard_exponential(shape) - 1,
    # Five degrees of freedom are the fewest with a finite kurtosis.
    "student_t": lambda rng, shape: rng.standard_t(5, shape) * sqrt(3 / 5),
    "gumbel": lambda rng, shape: (rng.gumbel(size=shape) - np.euler_gamma) * sqrt(6) / pi,
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
}


def _peaks(
    odds: Sequence[float],
    means: Sequence[float],
    deviations: Sequence[float] | float,
    rng: Generator,
    shape: tuple[int, int],
    peak: Noise = NOISES["gaussian"],
) -> NDArray[np.float64]:
    shares = np.divide(odds, sum(odds))
    centres, widths = np.subtract(means, shares @ means), np.broadcast_to(deviations, len(odds))
    chosen = rng.choice(len(odds), shape, p=shares)
    values: NDArray[np.float64] = centres[chosen] + widths[chosen] * peak(rng, shape)
    return values / sqrt(shares @ (centres**2 + widths**2))


# The shapes a to r of Bach and Jordan (2002), Kernel independent component analysis, JMLR 3, with
# the parameters that `icasamp` of the R package ica gives them.
_BACH_JORDAN: list[Noise] = [
    lambda rng, shape: rng.standard_t(3, shape) / sqrt(3),
    *(NOISES[name] for name in ("laplace", "uniform", "student_t", "exponential")),
    partial(_peaks, (1, 1), (-1, 1), 0.5, peak=NOISES["laplace"]),
    *(partial(_peaks, (1, 1), (-0.5, 0.5), width) for width in (0.15, 0.4, 0.5)),
    partial(_peaks, (1, 3), (-0.5, 0.5), 0.15),
    *(partial(_peaks, (1, 2), (-0.7, 0.5), width) for width in (0.4, 0.5)),
    partial(_peaks, (1, 2, 2, 1), (-1, -0.33, 0.33, 1), 0.16),
    partial(_peaks, (1, 2, 2, 1), (-1, -0.2, 0.2, 1), (0.2, 0.3, 0.3, 0.2)),
    partial(_peaks, (1, 2, 2, 1), (-0.7, -0.2, 0.2, 0.7), (0.2, 0.3, 0.3, 0.2)),
    partial(_peaks, (1, 1, 2, 1), (-1, 0.3, -0.3, 1.1), 0.2),
    partial(_peaks, (1, 3, 2, 0.5), (-1, -0.2, 0.3, 1), (0.2, 0.3, 0.2, 0.2)),
    partial(_peaks, (1, 2, 2, 1), (-0.8, -0.2, 0.2, 0.5), (0.22, 0.3, 0.3, 0.2)),
]
_NAMED = {name: [noise] for name, noise in NOISES.items()} | {
    "mixed": [NOISES[name] for name in ("laplace", "uniform", "exponential", "student_t")],
    "bach_jordan": _BACH_JORDAN,
}
_SHAPES = _NAMED | {
    f"bach_jordan_{letter}": [noise]
    for letter, noise in zip(ascii_lowercase, _BACH_JORDAN, strict=False)
}


def shapes_of(noise: object) -> list[Noise]:
    """Those from which each node draws its own, for a name or for names joined by +."""
    names = [name.strip() for name in str(noise).split("+")]
    for name in names:
        if name not in _SHAPES:
            raise NetworkError(f"Unknown noise '{name}'. {suggestion(name, _NAMED)}")
    return [shape for name in names for shape in _SHAPES[name]]
