"""What the paper's protocol gives under other seeds, as far as our own runs show it.

Learners share folds, so whole repeats are resampled. Datasets are split independently, so each
is resampled alone.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.stats.prediction import Interval
from bayesbench.stats.records import is_draw, t_test_signs
from bayesbench.support.seeds import frozen_stream

SIMULATED = 1000  # runs of the paper's protocol
_DECIMALS = 12  # so that the order of a sum breaks no tie


@dataclass(frozen=True, eq=False)
class DatasetRuns:
    """One metric of all learners on one dataset. The last axis of each array is the learner."""

    name: str
    mean: np.ndarray
    deviation: np.ndarray  # of one run of the paper's protocol; NaN if we ran too little to know
    ours: int  # how many repeats we have
    theirs: int  # how many make one run of the paper's
    step: float  # by how much one repeat's value can move at the least
    repeats: np.ndarray | None = None  # a row each; None for a metric that no single repeat has
    folds: np.ndarray | None = None  # by repeat and fold
    is_root: bool = False  # repeats pool as squares

    @classmethod
    def of_repeats(
        cls, name: str, repeats: np.ndarray, theirs: int, step: float, is_root: bool = False
    ) -> "DatasetRuns":
        mean = np.sqrt(np.mean(repeats**2, axis=0)) if is_root else repeats.mean(axis=0)
        spread = repeats.std(axis=0, ddof=1) if len(repeats) > 1 else mean * np.nan
        deviation = spread / math.sqrt(theirs)
        mean = mean.round(_DECIMALS)
        return cls(name, mean, deviation, len(repeats), theirs, step, repeats, None, is_root)

    @property
    def inflation(self) -> float:
        """The factor from the variance of `simulated` to that of a new run about our mean."""
        return (1 + self.theirs / self.ours) * self.ours / max(self.ours - 1, 1)

    def interval(self, learner: int, rounding: float = 0.0) -> Interval:
        """Return a new run's range. The spread is at least that of one repeat off by a step."""
        least = self.step / math.sqrt(self.ours * self.theirs)
        deviation = np.maximum(self.deviation[learner], least)
        deviation *= math.sqrt(1 + self.theirs / self.ours)
        return Interval(self.mean[learner], deviation, max(self.ours - 1, 1), rounding)

    @cached_property
    def simulated(self) -> np.ndarray:
        """The learners' scores in simulated runs of the paper's protocol, a row per run."""
        if self.repeats is None:
            # The learners' errors are taken as independent, which overstates that of a gap.
            noise = frozen_stream("runs", self.name).standard_normal((SIMULATED, len(self.mean)))
            return self.mean + self.deviation * noise
        power = 2 if self.is_root else 1
        return (self._means_of(self.repeats**power) ** (1 / power)).round(_DECIMALS)

    def tested_signs(
        self, a: int, b: int, rule: DrawRule, ratio: float, shift: float
    ) -> np.ndarray:
        """Return, per simulated run, the sign of `a` less `b` that a t-test of folds finds."""
        if self.folds is None:
            return np.full(SIMULATED, np.nan)
        gaps = self.folds[..., a] + shift - self.folds[..., b]
        parts = np.stack([~np.isnan(gaps), np.nan_to_num(gaps), np.nan_to_num(gaps) ** 2], axis=-1)
        n, total, squares = self._means_of(parts.sum(axis=1)).T * self.theirs
        return t_test_signs(n.round(), total, squares, rule, ratio)

    def _means_of(self, per_repeat: np.ndarray) -> np.ndarray:
        return _draws(self.name, self.ours, self.theirs) @ per_repeat / self.theirs


@lru_cache(maxsize=256)
def _draws(dataset: str, ours: int, theirs: int) -> np.ndarray:
    """Return how often each of our repeats enters each simulated run."""
    stream = frozen_stream("runs", dataset)
    return stream.multinomial(theirs, np.full(ours, 1 / ours), SIMULATED).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Runs:
    """One metric of a study, with its simulated runs on each dataset."""

    datasets: Mapping[str, DatasetRuns]
    learners: Sequence[str]
    lower_is_better: bool
    test_train_ratios: Mapping[str, float]

    @cached_property
    def values(self) -> pd.DataFrame:
        """The means over all our seeds, with a row per dataset and a column per learner."""
        means = [each.mean for each in self.datasets.values()]
        return pd.DataFrame(means, index=list(self.datasets), columns=list(self.learners))

    @property
    def better(self) -> int:
        """The sign of an improvement."""
        return -1 if self.lower_is_better else 1

    def position(self, learner: str) -> int:
        return self.learners.index(learner)

    def shared_by(self, learners: Sequence[str], datasets: Sequence[str] | None = None) -> "Runs":
        """Return the runs on those of the datasets where all these learners have a score."""
        names = self.values.reindex(datasets)[list(learners)].dropna().index
        return replace(self, datasets={name: self.datasets[name] for name in names})

    def knows_spread(self, learners: Sequence[str]) -> bool:
        columns = [self.position(learner) for learner in learners]
        return not any(np.isnan(each.deviation[columns]).any() for each in self.datasets.values())

    def simulated(self, learner: str) -> np.ndarray:
        """Return a learner's simulated scores, with a row per run and a column per dataset."""
        column = self.position(learner)
        return np.column_stack([each.simulated[:, column] for each in self.datasets.values()])

    def outcomes(self, a: str, b: str, rule: DrawRule, gain: float = 0.0) -> np.ndarray:
        """Return, runs by datasets, 1 where `a` wins and -1 where it loses if better by `gain`."""
        if rule.needs_folds:
            columns, shift = (self.position(a), self.position(b)), self.better * gain
            signs = [
                each.tested_signs(*columns, rule, self.test_train_ratios[name], shift)
                for name, each in self.datasets.items()
            ]
            return self.better * np.nan_to_num(np.column_stack(signs))
        first, second = self.simulated(a) + self.better * gain, self.simulated(b)
        return self.better * np.where(is_draw(first, second, rule), 0.0, np.sign(first - second))

    def interval_of_sum(
        self, parts: np.ndarray, least_variance: float | np.ndarray = 0.0
    ) -> Interval:
        """Return the range of a sum over datasets of `parts`, which is runs by datasets."""
        own = self.datasets.values()
        variances = np.maximum(parts.var(axis=0) * [each.inflation for each in own], least_variance)
        degrees = np.array([max(each.ours - 1, 1) for each in own], dtype=float)
        return Interval.of_sum(float(parts.mean(axis=0).sum()), variances, degrees)
