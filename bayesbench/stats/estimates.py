"""Estimates a difference between learners: confidence intervals and Bayesian tests.

A Bayesian test takes gains, which are differences with the sign of an improvement, and a rope: the
largest gain that does not matter in practice.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayesbench.support.seeds import frozen_stream

SAMPLES = 20_000
_PRIOR = 0.5  # the weight of one imagined dataset without a difference
_DECIMALS = 12  # so that rounding errors move nothing across the rope's edge
RESAMPLES = 10_000


class Chances(NamedTuple):
    better: float
    equal: float
    worse: float


def signed_rank_posterior(gains: np.ndarray, rope: float) -> np.ndarray:
    """Sample the shares of pairs of datasets whose mean gain is above, in and below the rope."""
    gains = np.concatenate([[0.0], sorted(gains, key=lambda gain: (abs(gain), gain))])
    sums, weights = np.add.outer(gains, gains), _weights(len(gains))

    def share(side: int) -> np.ndarray:
        beyond = np.heaviside((side * sums - 2 * rope).round(_DECIMALS), 0.5)
        return np.einsum("ij,ij->i", weights @ beyond, weights)

    above, below = share(1), share(-1)
    return np.column_stack([above, 1 - above - below, below])


def most_probable(posterior: np.ndarray) -> Chances:
    """Return how often each of the three shares is the largest."""
    return Chances(*np.bincount(posterior.argmax(axis=1), minlength=3) / len(posterior))


@lru_cache(maxsize=2)
def _weights(n: int) -> np.ndarray:
    return frozen_stream("signed rank").dirichlet([_PRIOR] + [1.0] * (n - 1), SAMPLES)


@dataclass(frozen=True)
class CorrelatedT:
    """Student's distribution of the mean over one dataset's splits, whose training rows overlap.

    It is the posterior of the correlated t-test, and gives Nadeau and Bengio's interval too.
    """

    mean: float
    scale: float
    degrees: int

    @classmethod
    def of(cls, values: np.ndarray, test_train_ratio: float) -> "CorrelatedT":
        scale = values.std(ddof=1) * np.sqrt(1 / len(values) + test_train_ratio)
        return cls(float(values.mean()), round(float(scale), _DECIMALS), len(values) - 1)

    def chances(self, rope: float) -> Chances:
        from scipy.special import stdtr

        beyond = np.array([self.mean - rope, -self.mean - rope]).round(_DECIMALS)
        better, worse = stdtr(self.degrees, beyond / self.scale) if self.scale else beyond > 0
        return Chances(float(better), max(0.0, 1.0 - better - worse), float(worse))

    def interval(self, level: float) -> tuple[float, float]:
        from scipy.special import stdtrit

        reach = float(stdtrit(self.degrees, (1 + level) / 2)) * self.scale
        return self.mean - reach, self.mean + reach


class Estimate(NamedTuple):
    value: float
    low: float = math.nan  # where there are too few datasets
    high: float = math.nan


def mean_estimate(values: np.ndarray, level: float) -> Estimate:
    """Return the mean, with Student's interval."""
    if len(values) < 2:
        return Estimate(float(values.mean()))
    return Estimate(float(values.mean()), *CorrelatedT.of(values, 0.0).interval(level))


def median_estimate(values: np.ndarray, level: float) -> Estimate:
    """Return the median, with the sign test's interval, which holds for any distribution."""
    from scipy.special import bdtr

    ordered, n = np.sort(values), len(values)
    depth = np.count_nonzero(bdtr(np.arange(n), n, 0.5) <= (1 - level) / 2)
    ends = (ordered[depth - 1], ordered[n - depth]) if depth else ()
    return Estimate(float(np.median(values)), *ends)


def resampled_means(table: np.ndarray) -> np.ndarray:
    """Return the columns' means in each bootstrap sample of the rows."""
    n = len(table)
    return frozen_stream("bootstrap").multinomial(n, np.full(n, 1 / n), RESAMPLES) @ table / n


def middle(samples: np.ndarray, level: float) -> np.ndarray:
    """Return the ends of each column's percentile interval. Both are values that occur."""
    tail = (1 - level) / 2
    return np.stack(
        [
            np.quantile(samples, tail, axis=0, method="lower"),
            np.quantile(samples, 1 - tail, axis=0, method="higher"),
        ]
    )
