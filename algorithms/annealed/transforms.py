"""The rising functions that can make a variable linear. Each is NaN outside its domain."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Floats


@dataclass(frozen=True)
class Power:
    """A power of the distance from an origin below (side 1) or above (side −1); 0 is the log."""

    side: int
    origin: float
    power: float

    def __call__(self, x: Floats) -> Floats:
        distance = _positive(self.side * (x - self.origin))
        return self.side * (distance**self.power if self.power else np.log(distance))

    def log_slope(self, x: Floats) -> Floats:
        return np.log(self.power or 1) + (self.power - 1) * np.log(abs(x - self.origin))  # type: ignore[no-any-return]

    def inverse(self, y: Floats) -> Floats:
        y = self.side * y
        return self.origin + self.side * (y ** (1 / self.power) if self.power else np.exp(y))

    def formula(self, centre: float, unit: float) -> str:
        """In the data's units, where x = centre + unit · the table's value."""
        distance = _distance(self.side, centre + unit * self.origin)
        formula = f"({distance})^{self.power:.2g}" if self.power else f"log({distance})"
        return formula if self.side > 0 else f"-{formula}"


@dataclass(frozen=True)
class Asinh:
    """Draws both tails in."""

    origin: float
    width: float

    def __call__(self, x: Floats) -> Floats:
        return np.arcsinh((x - self.origin) / self.width)

    def log_slope(self, x: Floats) -> Floats:
        return -np.log(np.hypot(x - self.origin, self.width))

    def inverse(self, y: Floats) -> Floats:
        return self.origin + self.width * np.sinh(y)

    def formula(self, centre: float, unit: float) -> str:
        return f"asinh(({_distance(1, centre + unit * self.origin)}) / {unit * self.width:.4g})"


@dataclass(frozen=True)
class Logit:
    """For a share, or a response that saturates between two bounds."""

    low: float
    high: float

    def __call__(self, x: Floats) -> Floats:
        return np.log(_positive(x - self.low) / _positive(self.high - x))

    def log_slope(self, x: Floats) -> Floats:
        return np.log((self.high - self.low) / (x - self.low) / (self.high - x))

    def inverse(self, y: Floats) -> Floats:
        return self.low + (self.high - self.low) * expit(y)  # type: ignore[no-any-return]

    def formula(self, centre: float, unit: float) -> str:
        low, high = centre + unit * self.low, centre + unit * self.high
        return f"log(({_distance(1, low)}) / ({_distance(-1, high)}))"


Transform = Power | Asinh | Logit


def _positive(x: Floats) -> Floats:
    return np.where(x > 0, x, np.nan)


def _distance(side: int, origin: float) -> str:
    return f"x {'-' if origin > 0 else '+'} {abs(origin):.6g}" if side > 0 else f"{origin:.6g} - x"
