"""One learner's differences from its rivals, over the datasets and within each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bayesbench.report.view import View
from bayesbench.report.wording import count, listing, versions_note
from bayesbench.stats.estimates import CorrelatedT, Estimate, mean_estimate
from bayesbench.stats.versions import averaged

FEW_DATASETS = 5  # fewer than these carry no conclusion about other datasets
_MOST_DETAILED = 4


@dataclass(frozen=True)
class Pairing:
    view: View
    learner: str
    differences: pd.DataFrame  # datasets by rivals: the learner's score less the rival's
    apart: pd.DataFrame  # the same with a row for each version of a dataset, and not their mean

    @classmethod
    def of(cls, view: View, learner: str | None) -> "Pairing | None":
        focus, rivals = view.focus_and_rivals(learner)
        if not rivals:
            return None
        values = view.values().replace([np.inf, -np.inf], np.nan)
        differences, apart = (
            table[rivals].rsub(table[focus], axis=0).round(12).dropna(how="all")
            for table in (averaged(values, view.counted_as), values)
        )
        differences = differences.dropna(axis=1, how="all")
        if differences.empty:
            return None
        return cls(view, focus, differences, apart[differences.columns].dropna(how="all"))

    @property
    def n_rivals(self) -> int:
        return len(self.differences.columns)

    def corrected(self, level: float) -> float:
        """Return the level at which a statement holds even of a rival picked by its scores."""
        return 1 - (1 - level) / self.n_rivals

    @property
    def better(self) -> int:
        """The sign of an improvement."""
        return -1 if self.view.metric.lower_is_better else 1

    @cached_property
    def _leads(self) -> pd.Series:
        """The learner's wins less its losses against each rival, as a share of the datasets."""
        return np.sign(self.better * self.differences).mean()

    @cached_property
    def strongest(self) -> list[str]:
        """The few rivals that are shown in detail: first the one that wins most often."""
        return list(self._leads.sort_values(kind="stable").index[:_MOST_DETAILED])

    @property
    def detailed(self) -> list[str]:
        return [rival for rival in self.differences if rival in self.strongest]

    @property
    def choice_note(self) -> str:
        if len(self.strongest) == self.n_rivals:
            return ""
        return (
            f" Of {self.n_rivals} rivals, the {len(self.strongest)} with the best "
            f"records against {self.learner} are shown."
        )

    @property
    def counting_note(self) -> str:
        """Sentences to append, on what was left out and what was counted as one."""
        shown = {self.learner, *self.differences}
        lacking = [name for name in self.view.learners if name not in shown]
        note = f" Left out for missing scores: {listing(lacking)}." * bool(lacking)
        if most := self.view.n_counted - int(self.differences.count().min()):
            note += f" A pair leaves out the datasets where it lacks a score: at most {most}."
        return note + versions_note(self.view)

    @cached_property
    def why_not_within(self) -> str | None:
        """The reason why no dataset's own splits give a distribution, or None if some do."""
        reasons = [self.view.why_not("corrected_t", [name]) for name in self.apart.index]
        if not (reasons[0] and all(reasons)):
            return None
        return reasons[0].partition(". ")[0].removesuffix(".") + "."  # a caption needs no cure

    @cached_property
    def within(self) -> dict[tuple[str, str], CorrelatedT]:
        """The distribution of the difference by rival and dataset, where the splits allow one."""
        if self.why_not_within:
            return {}
        found, view = {}, self.view
        for dataset, folds in view.folds().groupby("dataset"):
            if dataset not in self.apart.index or view.why_not("corrected_t", [dataset]):
                continue
            ratio, rivals = view.datasets[dataset].test_train_ratio, self.apart.loc[dataset]
            rivals = rivals.dropna().index
            table = folds[rivals].rsub(folds[self.learner], axis=0).to_numpy()
            for rival, gaps in zip(rivals, table.T, strict=True):
                if len(gaps := gaps[np.isfinite(gaps)]) > 1:
                    found[rival, dataset] = CorrelatedT.of(gaps, ratio)
        return found

    def mean(self, rival: str, level: float) -> Estimate:
        """Return the mean difference, with an interval over datasets, or a lone one's splits."""
        gaps = self.differences[rival].dropna()
        found = mean_estimate(gaps.to_numpy(), level)
        if len(gaps) == 1 and (test := self.within.get((rival, gaps.index[0]))):
            return Estimate(found.value, *test.interval(level))
        return found

    def opening(self, rival: str) -> str:
        """Return a finding's first words: why it is about this rival, and on how many datasets."""
        datasets = f"On {count(int(self.differences[rival].count()), 'dataset')},"
        if self.n_rivals == 1:
            return datasets
        tied = [
            name for name in self._leads.index[self._leads == self._leads[rival]] if name != rival
        ]
        return (
            f"The strongest of the {self.n_rivals} rivals, by wins and losses against "
            f"{self.learner}, is {rival}{f', tied with {listing(tied)}' * bool(tied)}. {datasets}"
        )
