"""Wins, draws and losses between two learners, and the sign test."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import comb

import numpy as np
import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.errors import BayesbenchError
from bayesbench.stats.versions import averaged, by_majority

_SLACK = 1e-12  # so that 0.31 - 0.30 counts as 0.01


@dataclass(frozen=True)
class Scores:
    """One metric of some learners on some datasets."""

    values: pd.DataFrame  # a row per dataset, a column per learner; NaN where there is none
    lower_is_better: bool
    folds: pd.DataFrame | None = None  # the same, with a row per (dataset, repeat, fold)
    test_train_ratios: Mapping[str, float] = field(default_factory=dict)
    # The name that the versions of one dataset share. A record counts them once.
    counted_as: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Record:
    win: int
    draw: int
    loss: int
    left_out: int = 0  # datasets on which one of the two has no score

    def __str__(self) -> str:
        return f"{self.win}/{self.draw}/{self.loss}"

    @property
    def lead(self) -> int:
        """The leader: 1 if the first learner wins more often, -1 if the second does, else 0."""
        return (self.win > self.loss) - (self.win < self.loss)

    def p_of_leader(self, tails: str) -> float:
        """Return the sign test's p as papers print it: one tail is for whichever is ahead."""
        return (self if self.lead >= 0 else Record(self.loss, self.draw, self.win)).p_value(tails)

    def p_value(self, tails: str = "two") -> float:
        """Return the exact sign test's p, without draws. One tail asks if wins are likelier."""
        games = self.win + self.loss
        least = self.win if tails == "one" else max(self.win, self.loss)
        tail = sum(comb(games, wins) for wins in range(least, games + 1)) / 2**games
        return tail if tails == "one" else min(1.0, 2 * tail)


def outcomes(scores: Scores, a: str, b: str, rule: DrawRule) -> pd.Series:
    """Return for each dataset 1 if `a` wins, -1 if it loses, 0 for a draw, NaN without scores."""
    first, second = scores.values[a].to_numpy(float), scores.values[b].to_numpy(float)
    if rule.needs_folds:
        signs = np.array([_tested_sign(scores, name, a, b, rule) for name in scores.values.index])
    else:
        signs = np.where(is_draw(first, second, rule), 0.0, np.sign(first - second))
    signs = np.where(np.isnan(first - second), np.nan, signs)
    return pd.Series(0.0 - signs if scores.lower_is_better else signs, index=scores.values.index)


def counted_outcomes(scores: Scores, a: str, b: str, rule: DrawRule) -> pd.Series:
    """Return the `outcomes`, with a single one for the versions of a dataset."""
    if rule.needs_folds:  # versions have no folds in common, so each is tested alone
        return by_majority(outcomes(scores, a, b, rule), scores.counted_as, 0.0)
    if scores.counted_as:
        scores = replace(scores, values=averaged(scores.values, scores.counted_as))
    return outcomes(scores, a, b, rule)


def record(scores: Scores, a: str, b: str, rule: DrawRule) -> Record:
    games = counted_outcomes(scores, a, b, rule).to_numpy()
    win, draw, loss = (int(np.count_nonzero(games == result)) for result in (1, 0, -1))
    return Record(win, draw, loss, len(games) - win - draw - loss)


def ratio(scores: Scores, a: str, b: str) -> pd.Series:
    """Divide a's score by b's on each dataset. Two zeros give 1, and b's zero alone gives NaN."""
    first, second = scores.values[a], scores.values[b]
    return (first / second.where(second != 0)).mask(first == second, 1.0)


def is_draw(first: np.ndarray, second: np.ndarray, rule: DrawRule) -> np.ndarray:
    if rule.kind == "decimals" and first.ndim > 1:  # simulated runs, which nobody prints
        return first.round(int(rule.amount)) == second.round(int(rule.amount))
    if rule.kind == "decimals":  # Python's rounding, which is that of the printed tables
        pairs = zip(first.tolist(), second.tolist(), strict=True)
        return np.array(
            [round(x, int(rule.amount)) == round(y, int(rule.amount)) for x, y in pairs]
        )
    larger = np.maximum(abs(first), abs(second))
    margin = rule.amount * larger if rule.kind == "relative" else rule.amount
    return abs(first - second) <= margin + _SLACK * larger


def _tested_sign(scores: Scores, dataset: str, a: str, b: str, rule: DrawRule) -> float:
    if scores.folds is None or dataset not in scores.folds.index:
        return np.nan
    folds = scores.folds.loc[dataset]
    differences = (folds[a] - folds[b]).dropna()
    if len(differences) < 2:
        return np.nan
    if rule.kind == "5x2cv":
        if differences.groupby("repeat").size().tolist() != [2] * 5:
            return np.nan
        p = combined_f_test(differences.sort_index().to_numpy().reshape(5, 2))
    else:
        ratio = scores.test_train_ratios[dataset] if rule.kind == "corrected_t_test" else 0.0
        p = paired_t_test(differences.to_numpy(), ratio) / (2 if rule.one_tailed else 1)
    mean = differences.mean()
    return float(np.sign(mean)) if p <= rule.amount and abs(mean) > _SLACK else 0.0


def combined_f_test(differences: np.ndarray) -> float:
    """Return the p of Alpaydin's (1999) test, from five repeats by two folds."""
    from scipy.special import fdtrc

    squares, variances = (differences**2).sum(), differences.var(axis=1, ddof=1).sum()
    if variances <= _SLACK**2:
        return 1.0 if squares <= _SLACK**2 else 0.0
    return float(fdtrc(10, 5, squares / (2 * variances)))


def t_test_signs(
    n: np.ndarray, total: np.ndarray, squares: np.ndarray, rule: DrawRule, test_train_ratio: float
) -> np.ndarray:
    """Return the signs that many t-tests find, from their differences' count, sum and squares."""
    from scipy.special import stdtrit

    if rule.kind == "5x2cv":
        raise BayesbenchError("a paper's records cannot be judged under the draw rule 5x2cv.")
    ratio = test_train_ratio if rule.kind == "corrected_t_test" else 0.0
    counts, places = np.unique(n, return_inverse=True)
    critical = stdtrit(counts - 1, 1 - rule.amount / (1 if rule.one_tailed else 2))[places]
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = total / n
        error = np.sqrt(np.maximum(squares - total * mean, 0) / (n - 1) * (1 / n + ratio))
        return np.where(abs(mean) > np.maximum(critical * error, _SLACK), np.sign(mean), 0.0)


def paired_t_test(differences: np.ndarray, test_train_ratio: float = 0.0) -> float:
    """Return the two-tailed p. A ratio above 0 gives Nadeau and Bengio's (2003) correction."""
    from scipy.special import stdtr

    mean, spread, n = differences.mean(), differences.std(ddof=1), len(differences)
    if spread <= _SLACK:
        return 1.0 if abs(mean) <= _SLACK else 0.0
    return float(2 * stdtr(n - 1, -abs(mean) / (spread * np.sqrt(1 / n + test_train_ratio))))
