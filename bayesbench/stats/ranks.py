"""Tests on ranks over datasets, as Demšar (2006) recommends them."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

_DECIMALS = 12  # so that rounding errors break no tie
_MOST_PERMUTED = 13  # differences; up to here scipy tries every choice of signs, which is slow


def ranks_within(values: pd.DataFrame, lower_is_better: bool) -> pd.DataFrame:
    """Rank the learners in each complete row. The best has rank 1, and ties share their ranks."""
    return values.dropna().round(_DECIMALS).rank(axis=1, ascending=lower_is_better)


def mean_ranks(values: pd.DataFrame, lower_is_better: bool) -> pd.Series:
    return ranks_within(values, lower_is_better).mean()


@dataclass(frozen=True)
class Friedman:
    ranks: pd.Series  # mean ranks, best first
    n_datasets: int
    statistic: float
    p: float

    @property
    def _standard_error(self) -> float:
        """The standard error for the studentized range of the mean ranks."""
        k = len(self.ranks)
        return math.sqrt(k * (k + 1) / (12 * self.n_datasets))

    def critical_difference(self, alpha: float) -> float:
        """Return the least gap in mean rank that Nemenyi's test finds."""
        from scipy.stats import studentized_range

        quantile = studentized_range.ppf(1 - alpha, len(self.ranks), np.inf)
        return float(quantile * self._standard_error)

    def nemenyi(self, a: str, b: str) -> float:
        from scipy.stats import studentized_range

        gap = abs(self.ranks[a] - self.ranks[b]) / self._standard_error
        return float(min(1.0, studentized_range.sf(gap, len(self.ranks), np.inf)))

    def groups(self, alpha: float) -> list[tuple[int, int]]:
        """Return the first and last places of each longest run of learners not separated."""
        ranks = self.ranks.to_numpy()
        if self.p > alpha:
            return [(0, len(ranks) - 1)]
        ends = np.searchsorted(ranks, ranks + self.critical_difference(alpha)) - 1
        return [
            (first, int(last))
            for first, last in enumerate(ends)
            if last > first and (first == 0 or last > ends[first - 1])
        ]


def friedman(values: pd.DataFrame, lower_is_better: bool) -> Friedman:
    """Test whether the learners' ranks differ, on the complete rows. There must be such a row."""
    from scipy.stats import binomtest, chi2, friedmanchisquare

    complete = values.dropna().round(_DECIMALS)
    ranks = mean_ranks(complete, lower_is_better).sort_values(kind="stable")
    columns = complete.to_numpy().T
    if (columns == columns[0]).all():
        statistic = 0.0
    elif len(columns) == 2:  # scipy refuses two learners
        signs = np.sign(columns[0] - columns[1])
        games = int(np.count_nonzero(signs))
        # It is then the sign test, of which chi-squared finds too much on few datasets.
        p = binomtest(int(np.count_nonzero(signs > 0)), games).pvalue
        return Friedman(ranks, len(complete), signs.sum() ** 2 / games, float(p))
    else:
        statistic = friedmanchisquare(*columns).statistic
    return Friedman(ranks, len(complete), statistic, float(chi2.sf(statistic, len(columns) - 1)))


def wilcoxon(first: pd.Series, second: pd.Series) -> tuple[float, float, float]:
    """Return the rank sums where `first` is higher and lower, and the two-tailed p. Ties drop."""
    from scipy import stats

    differences = (first - second).dropna().round(_DECIMALS)
    differences = differences[differences != 0]
    if differences.empty:
        return 0.0, 0.0, 1.0
    ranks = differences.abs().rank()
    higher, lower = ranks[differences > 0].sum(), ranks[differences < 0].sum()
    if len(ranks) <= _MOST_PERMUTED:
        return higher, lower, _exact_p(ranks.to_numpy(), min(higher, lower))
    return higher, lower, float(stats.wilcoxon(differences.to_numpy()).pvalue)


def _exact_p(ranks: np.ndarray, smaller_sum: float) -> float:
    """Return twice the share of all choices of signs that give so small a rank sum."""
    sums = np.zeros(1)
    for rank in ranks:
        sums = np.concatenate([sums, sums + rank])
    return min(1.0, 2 * float(np.mean(sums <= smaller_sum)))


def holm(p_values: list[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    stepped = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)].tolist()


def cliques(ranks: pd.Series, differing: Collection[frozenset[str]]) -> list[tuple[int, int]]:
    """Return the first and last places of each longest run of ranks in which no pair differs.

    A bar that reaches a rank covers every learner there, so a run takes all of them or none.
    """
    values, names = ranks.round(_DECIMALS).to_numpy(), list(ranks.index)
    edges = [*np.flatnonzero(np.diff(values, prepend=-np.inf)).tolist(), len(names)]
    found: list[tuple[int, int]] = []
    for first in edges[:-1]:
        last = first
        for end in (edge for edge in edges if edge > first):
            if any(frozenset(pair) in differing for pair in combinations(names[first:end], 2)):
                break
            last = end - 1
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found


def pareto_front(*costs: np.ndarray) -> list[int]:
    """Return the positions of the points that no other matches in every cost and beats in one."""
    points = np.column_stack(costs).round(_DECIMALS)
    return [
        place
        for place, point in enumerate(points)
        if not ((points <= point).all(axis=1) & (points < point).any(axis=1)).any()
    ]
