"""The first question: could the paper's protocol have printed this figure?"""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayesbench.config.draw import DrawRule
from bayesbench.papers.replication.simulation import Runs
from bayesbench.stats.prediction import POWER, Interval

# Where all our runs agree, it is taken that one run in ten would still differ on one dataset.
_RARE = 0.1
_STEPS = (1, 1.5, 2, 3, 4, 5, 7)  # of the shifts that are tried, in each decade


@dataclass(frozen=True, eq=False)
class Expectation:
    """The distribution of one statistic of the paper's protocol under our seeds."""

    label: str
    simulated: np.ndarray  # its value in each run
    interval: Interval
    null: float | None = 0.0  # its value if there is no effect
    decimals: int = 0
    # The least gain for the first learner, on every dataset, that would fall outside the interval.
    detectable: Callable[[], float] = lambda: math.nan
    bounds: tuple[float, float] = (-math.inf, math.inf)

    @property
    def range(self) -> tuple[float, float]:
        low, high = np.clip([self.interval.low, self.interval.high], *self.bounds)
        return (low, high) if self.decimals else (math.ceil(low - 1e-9), math.floor(high + 1e-9))

    def text(self, form: str = "[{}, {}]") -> str:
        return form.format(*(f"{end:z.{self.decimals}f}" for end in self.range))


def expect_record(
    runs: Runs,
    pair: tuple[str, str],
    rule: DrawRule,
    others: Mapping[str, float] | None = None,
    lead: int = 1,
) -> Expectation:
    """Simulate the wins less the losses of a pair.

    `others` are datasets whose data are not the paper's, each with the paper's own outcome there,
    or NaN if that is unknown. `lead` is -1 if the second learner is the one to be flattered.
    """
    given = np.array([(others or {}).get(name, np.inf) for name in runs.datasets])

    def outcomes(gain: float) -> np.ndarray:
        return np.where(np.isfinite(given), given, runs.outcomes(*pair, rule, lead * gain))

    parts, n = outcomes(0.0), len(runs.datasets)
    # An unknown outcome may be any; one that turns moves the record by two.
    interval = runs.interval_of_sum(parts, np.isnan(given) * 1.0).at_least(2 * _RARE**0.5)
    return Expectation(
        "wins minus losses",
        parts.sum(axis=1),
        interval,
        detectable=lambda: _least_caught(runs, interval, lambda gain: outcomes(gain).sum(axis=1)),
        bounds=(-n, n),
    )


def expect_ratio(runs: Runs, pair: tuple[str, str], rounding: float) -> Expectation:
    """Simulate the mean over datasets of the first learner's score over the second's."""
    first, second = map(runs.simulated, pair)

    def parts(gain: float) -> np.ndarray:
        shifted = np.maximum(first + runs.better * gain, 0)
        ratios = np.where(shifted == second, 1.0, shifted / np.where(second == 0, np.nan, second))
        return np.nan_to_num(ratios / np.isfinite(ratios).sum(axis=1, keepdims=True))

    interval = replace(runs.interval_of_sum(parts(0.0)), widening=rounding)
    return Expectation(
        "mean ratio",
        parts(0.0).sum(axis=1),
        interval,
        1.0,
        3,
        lambda: _least_caught(runs, interval, lambda gain: parts(gain).sum(axis=1)),
    )


def expect_zeros(runs: Runs, learner: str) -> Expectation:
    """Simulate the number of datasets on which the learner's value is 0."""
    parts, n = (runs.simulated(learner) == 0).astype(float), len(runs.datasets)
    interval = runs.interval_of_sum(parts).at_least(_RARE**0.5)
    return Expectation("datasets with 0", parts.sum(axis=1), interval, None, bounds=(0, n))


def expect_gap(runs: Runs, gains: np.ndarray, label: str) -> Expectation:
    """Return the expectation of the mean over datasets of `gains`, which is runs by datasets."""
    parts = gains / gains.shape[1]
    return Expectation(label, parts.sum(axis=1), runs.interval_of_sum(parts), decimals=4)


def least_shift(runs: Runs, is_enough: Callable[[float], bool]) -> float:
    """Return the least round number that is enough, up to above a typical score, or else NaN."""
    typical = np.nanmax([np.nanmedian(np.abs(runs.values)), 1e-3])
    top = math.ceil(math.log10(typical))
    tried = [float(f"{step}e{decade}") for decade in range(top - 4, top) for step in _STEPS]
    place = bisect_left(tried, True, key=is_enough)
    return tried[place] if place < len(tried) else math.nan


def _least_caught(
    runs: Runs, interval: Interval, statistic: Callable[[float], np.ndarray]
) -> float:
    return least_shift(runs, lambda gain: interval.holds(statistic(gain)).mean() <= 1 - POWER)
