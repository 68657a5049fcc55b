"""The second question: is a conclusion true? Seeds are averaged, and datasets are the sample."""

import math
from dataclasses import dataclass

import numpy as np

from bayesbench.config.draw import DrawRule
from bayesbench.papers.replication.reproducibility import least_shift
from bayesbench.papers.replication.simulation import Runs
from bayesbench.stats.prediction import POWER_80, Interval, quantile
from bayesbench.stats.records import Record, Scores, record

HOLDS, AGREES, UNDECIDED, WEAKER, REVERSED = "holds", "agrees", "undecided", "weaker", "reversed"
VERDICTS = (HOLDS, AGREES, UNDECIDED, WEAKER, REVERSED)
ADVERSE = (REVERSED, WEAKER)  # the harsher first
NOT_JUDGED = "not judged"
ALPHA = 0.05


@dataclass(frozen=True)
class Gap:
    """The mean lead of one learner over another, with its standard error."""

    mean: float
    error: float  # NaN if it cannot be known
    degrees: int

    @classmethod
    def of(cls, gains: np.ndarray, overlap: float = 0.0) -> "Gap":
        """Average the gains. `overlap` is Nadeau and Bengio's correction, for folds."""
        n = len(gains)
        error = gains.std(ddof=1) * math.sqrt(1 / n + overlap) if n > 1 else math.nan
        return cls(float(gains.mean()), error, max(n - 1, 1))

    @classmethod
    def between(cls, runs: Runs, a: str, b: str) -> "Gap":
        """Average over the datasets or, for a claim about a single one, over its folds."""
        [(name, first), *others] = runs.datasets.items()
        if others or first.folds is None:
            return cls.of(runs.better * (runs.values[a] - runs.values[b]).to_numpy())
        folds = first.folds[:1] if (first.folds == first.folds[:1]).all() else first.folds
        gains = runs.better * (folds[..., runs.position(a)] - folds[..., runs.position(b)])
        return cls.of(gains[~np.isnan(gains)], runs.test_train_ratios[name])

    def reach(self, tails: str = "two") -> float:
        return quantile(self.degrees, 1 - ALPHA * (2 if tails == "one" else 1)) * self.error

    def sign(self, tails: str) -> int:
        """Return the gap's sign if significant, else 0. Against the claim, two tails are used."""
        return int(self.mean > self.reach(tails) + 1e-12) - int(self.mean < -self.reach() - 1e-12)

    def p_value(self, null: float = 0.0) -> float:
        """Return the two-tailed p for the hypothesis that the true gap is `null`."""
        return _two_tailed(abs(self.mean - null), self.error, self.degrees)

    def detectable(self, tails: str) -> float:
        return self.reach(tails) + POWER_80 * self.error


def p_of_figure(interval: Interval, printed: float) -> float:
    """Return the two-tailed p that one more run of the protocol would give this figure."""
    distance = abs(printed - interval.centre) - interval.widening
    return _two_tailed(distance, interval.deviation, interval.degrees)


def _two_tailed(distance: float, error: float, degrees: float) -> float:
    from scipy.special import stdtr

    if distance <= 0 or math.isnan(error):
        return 1.0
    return float(2 * stdtr(degrees, -distance / error)) if error else 0.0


def sign_of_record(found: Record, tails: str) -> int:
    """Return 1 or -1 if the sign test finds a lead, else 0. The second's takes two tails."""
    is_significant = found.p_of_leader(tails if found.lead > 0 else "two") <= ALPHA
    return found.lead if is_significant else 0


def least_significant_gain(runs: Runs, a: str, b: str, rule: DrawRule, tails: str) -> float:
    """Return the least median gain at which gaps as scattered as ours would pass the sign test."""
    level = runs.values[[a, b]].copy()
    level[a] -= (level[a] - level[b]).median()

    def is_found(gain: float) -> bool:
        shifted = level.assign(**{a: level[a] + runs.better * gain})
        return sign_of_record(record(Scores(shifted, runs.lower_is_better), a, b, rule), tails) > 0

    return least_shift(runs, is_found)
