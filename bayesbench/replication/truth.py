"""The second question: is a conclusion true? Seeds are averaged, and datasets are the sample."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from bayesbench.config.draw import DrawRule
from bayesbench.replication.expectation import shifts
from bayesbench.replication.runs import Runs
from bayesbench.stats.prediction import POWER_80, quantile
from bayesbench.stats.records import Record, Scores, record

HOLDS, WEAKER, REVERSED, UNDECIDED = "holds", "weaker", "reversed", "undecided"
NOT_JUDGED = "not judged"
ALPHA = 0.05


@dataclass(frozen=True)
class Gap:
    """By how much one learner is better than another, in the mean."""

    mean: float
    error: float  # NaN if it cannot be known
    degrees: int

    @classmethod
    def of(cls, gains: np.ndarray, overlap: float = 0.0) -> "Gap":
        """`overlap` is Nadeau and Bengio's correction, for gains from folds of one dataset."""
        n = len(gains)
        error = gains.std(ddof=1) * math.sqrt(1 / n + overlap) if n > 1 else math.nan
        return cls(float(gains.mean()), error, max(n - 1, 1))

    @classmethod
    def between(cls, runs: Runs, a: str, b: str) -> "Gap":
        """Over the datasets. A claim about a single dataset has only its rows to go by."""
        [(name, first), *others] = runs.datasets.items()
        if others or first.folds is None:
            return cls.of(runs.better * (runs.values[a] - runs.values[b]).to_numpy())
        folds = first.folds[:1] if (first.folds == first.folds[:1]).all() else first.folds
        gains = runs.better * (folds[..., runs.position(a)] - folds[..., runs.position(b)])
        return cls.of(gains[~np.isnan(gains)], runs.test_train_ratios[name])

    def reach(self, tails: str = "two") -> float:
        return quantile(self.degrees, 1 - ALPHA * (2 if tails == "one" else 1)) * self.error

    def sign(self, tails: str) -> int:
        """1 or -1 if it is significant. The opposite of a claim always takes a two-tailed test."""
        return int(self.mean > self.reach(tails) + 1e-12) - int(self.mean < -self.reach() - 1e-12)

    def detectable(self, tails: str) -> float:
        return self.reach(tails) + POWER_80 * self.error


def sign_of_record(found: Record, tails: str) -> int:
    """As `Gap.sign`, by the sign test."""
    is_significant = found.p_of_leader(tails if found.lead > 0 else "two") <= ALPHA
    return found.lead if is_significant else 0


def least_significant_gain(runs: Runs, a: str, b: str, rule: DrawRule, tails: str) -> float:
    """The least median gain at which gaps as scattered as ours would pass the sign test."""
    level = runs.values[[a, b]].copy()
    level[a] -= (level[a] - level[b]).median()

    def is_found(gain: float) -> bool:
        shifted = level.assign(**{a: level[a] + runs.better * gain})
        return sign_of_record(record(Scores(shifted, runs.lower_is_better), a, b, rule), tails) > 0

    tried = shifts(runs)
    place = bisect_left(tried, True, key=is_found)
    return tried[place] if place < len(tried) else math.nan


def of_lead(sign: int, is_overstated: bool) -> str:
    """An effect that we cannot confirm is weaker only if we can rule out the printed one."""
    return {1: HOLDS, -1: REVERSED}.get(sign, WEAKER if is_overstated else UNDECIDED)


def of_order(steps: list[int], ends: int) -> str:
    """From the signs between neighbours, and that between the first learner and the last."""
    if all(step > 0 for step in steps):
        return HOLDS
    if min(steps) < 0:
        return WEAKER if ends > 0 else REVERSED
    return REVERSED if ends < 0 else UNDECIDED


def of_equivalence(gap: Gap, margin: float) -> str:
    """Two one-sided tests: the claim holds if the gap is significantly within the margin."""
    if abs(gap.mean) + gap.reach("one") < margin:
        return HOLDS
    if abs(gap.mean) - gap.reach() > margin:
        return REVERSED
    return WEAKER if gap.sign("two") and abs(gap.mean) > margin else UNDECIDED
