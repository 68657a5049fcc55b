"""Means and medians over datasets, with their intervals."""

import math
from typing import NamedTuple

import numpy as np

from bayesbench.stats.bayesian import CorrelatedT
from bayesbench.support.seeds import frozen_stream

RESAMPLES = 10_000


class Estimate(NamedTuple):
    value: float
    low: float = math.nan  # where there are too few datasets
    high: float = math.nan


def mean_estimate(values: np.ndarray, level: float) -> Estimate:
    """With Student's interval."""
    if len(values) < 2:
        return Estimate(float(values.mean()))
    return Estimate(float(values.mean()), *CorrelatedT.of(values, 0.0).interval(level))


def median_estimate(values: np.ndarray, level: float) -> Estimate:
    """With the interval of the sign test, which holds for any distribution."""
    from scipy.special import bdtr

    ordered, n = np.sort(values), len(values)
    depth = np.count_nonzero(bdtr(np.arange(n), n, 0.5) <= (1 - level) / 2)
    ends = (ordered[depth - 1], ordered[n - depth]) if depth else ()
    return Estimate(float(np.median(values)), *ends)


def resampled_means(table: np.ndarray) -> np.ndarray:
    """The columns' means in each bootstrap sample of the rows."""
    n = len(table)
    return frozen_stream("bootstrap").multinomial(n, np.full(n, 1 / n), RESAMPLES) @ table / n


def middle(samples: np.ndarray, level: float) -> np.ndarray:
    """The ends of each column's percentile interval. Both are values that occur."""
    tail = (1 - level) / 2
    return np.stack(
        [
            np.quantile(samples, tail, axis=0, method="lower"),
            np.quantile(samples, 1 - tail, axis=0, method="higher"),
        ]
    )
