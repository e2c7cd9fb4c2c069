"""Each unit's own levels, which would link any two columns that differ between the units."""

import numpy as np

from ..arrays import Floats
from .timeline import Timeline, unit_means


def without_levels(X: Floats, traits: Floats, line: Timeline) -> Floats:
    varies = np.nanmax(abs(X - unit_means(X, line.units)), axis=0) > 1e-9
    return X - (unit_means(X, line.units) - np.nanmean(X, axis=0)) * varies
