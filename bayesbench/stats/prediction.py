"""The range in which one more run of a protocol falls, given our own runs."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

LEVEL = 0.99
POWER = 0.8  # a shift counts as caught if this share of runs with it falls outside the range
POWER_80 = 0.84  # deviations by which a shift must pass a limit, to be caught that often


@cache
def quantile(degrees: float, level: float = LEVEL) -> float:
    """Return the quantile of Student's t that bounds a two-sided interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + level) / 2))


@dataclass(frozen=True)
class Interval:
    centre: float
    deviation: float  # of one more run about the centre, which is itself an estimate
    degrees: float
    widening: float = 0.0  # for the rounding of a printed value

    @classmethod
    def of_sum(cls, centre: float, variances: np.ndarray, degrees: np.ndarray) -> Self:
        """Return the interval of a sum of independent parts, with Welch-Satterthwaite degrees."""
        total = float(variances.sum())
        pooled = total**2 / (variances**2 / degrees).sum() if total else degrees.max()
        return cls(centre, total**0.5, round(float(pooled), 1))

    def at_least(self, deviation: float) -> Self:
        return replace(self, deviation=max(self.deviation, deviation))

    @property
    def reach(self) -> float:
        return quantile(self.degrees) * self.deviation + self.widening

    @property
    def low(self) -> float:
        return self.centre - self.reach

    @property
    def high(self) -> float:
        return self.centre + self.reach

    def holds(self, value: float | np.ndarray) -> np.ndarray:
        return np.abs(value - self.centre) <= self.reach + 1e-12
