"""What a claim is held to: the record that the paper prints, and the datasets that are in doubt."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from bayesbench.config.draw import DrawRule
from bayesbench.config.paper import Claim, RecordClaim
from bayesbench.papers.replication.cells import names_in, why_data_differ
from bayesbench.papers.replication.paper import Paper
from bayesbench.papers.replication.rulings import RecordTerms, Ruling, size
from bayesbench.papers.replication.simulation import Runs
from bayesbench.report.view import View
from bayesbench.report.wording import count
from bayesbench.stats.records import Record, Scores, outcomes, record


def doubtful_datasets(paper: Paper, view: View) -> list[str]:
    """Return the claim's datasets that are not, or may not be, the paper's versions."""
    unsure = names_in(paper.spec.unsure, view.results.facts.dataset_names).values()
    return [
        name
        for name, facts in view.datasets.items()
        if why_data_differ(paper, facts) or name in unsure or facts.group in unsure
    ]


def lacking_datasets(paper: Paper, claim: Claim, view: View) -> list[str]:
    """Return the paper's datasets that the claim may cover, and that the study does not have."""
    facts = view.results.facts
    had = {*facts.dataset_names, *(dataset.group for dataset in facts.datasets)}
    had |= set(claim.subset.without if claim.subset else ())
    names = names_in(paper.spec.not_comparable, facts.dataset_names).values()
    return [] if claim.datasets else [name for name in names if name not in had]


@dataclass(frozen=True)
class PrintedRecord:
    """A claim's record, as the paper prints it and as its cells give it."""

    paper: Paper
    claim: RecordClaim
    metric: str  # under the name that the printed cells have
    view: View
    runs: Runs

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The pair's printed scores on each dataset that has both, by our names if possible."""
        cells = self.paper.cells
        cells = cells[(cells["study"] == self.claim.study) & (cells["metric"] == self.metric)]
        names = names_in(cells["dataset"], self.view.results.facts.dataset_names)
        cells = cells.assign(dataset=cells["dataset"].map(names))
        values = cells.pivot_table("value", "dataset", "learner", "first")
        return values.reindex(columns=self.claim.pair).dropna()

    def terms(self, draw: str | None, tails: str) -> RecordTerms:
        """Return the terms of a ruling, by another draw rule than the paper's if one is given."""
        rule = DrawRule.parse(self.claim.draw or draw or self.paper.spec.draw)
        whole = self._on_all or self._printed
        others = {
            name: self._outcomes.get(name, math.nan)
            for name in self.runs.datasets
            if why_data_differ(self.paper, self.view.datasets[name])
        }
        return RecordTerms(
            (self.claim.pair[0], self.claim.pair[1]),
            rule,
            tails,
            self._on_ours(rule) or self._printed,
            whole.lead if whole and self._printed else 1,
            others,
            self.claim.significant,
            whole,
        )

    def conceding(self, terms: RecordTerms, doubtful: Collection[str]) -> RecordTerms:
        """Give the paper its own outcome on each dataset that is in doubt, or else a win."""
        lead, had = terms.lead or 1, self.runs.datasets
        unscored = [name for name in self.view.datasets if name in self.cells.index]
        lacking = lacking_datasets(self.paper, self.claim, self.view)
        lacking += [name for name in unscored if name not in had]
        unnamed = (size(self._printed) if self._printed else 0) - len(had) - len(lacking)
        lacking += [f"unnamed {number}" for number in range(unnamed)]
        conceded = {name: self._outcomes.get(name, lead) for name in doubtful if name in had}
        # A subset may not hold a dataset that we lack, so a loss there is not counted.
        conceded |= {name: lead * max(lead * self._outcomes.get(name, lead), 0) for name in lacking}
        return replace(terms, conceded=conceded)

    def explain(self, ruling: Ruling, terms: RecordTerms) -> Ruling:
        """Note a misprint, and say where the record that we compare with comes from."""
        printed, on_all, on_ours = self._printed, self._on_all, self._on_ours(terms.rule)
        if printed and on_all and on_all != printed:
            note = f"Printed as {printed}, but the paper's own cells give {on_all}."
            ruling = replace(ruling, misprint=True, notes=(note, *ruling.notes))
        if on_ours and on_ours != on_all:
            ruling = ruling.noting(
                (f"The paper's whole record is {terms.whole}. " if terms.whole else "")
                + f"We count from its table on the {count(size(on_ours), 'dataset')} that we "
                "compare."
            )
        if on_ours and on_ours != printed:
            return replace(ruling, printed=f"{ruling.printed}, counted from its table")
        return ruling

    @cached_property
    def _rule(self) -> DrawRule:
        return DrawRule.parse(self.claim.draw or self.paper.spec.draw)

    @cached_property
    def _printed(self) -> Record | None:
        return Record(*map(int, self.claim.printed.split("/"))) if self.claim.printed else None

    @cached_property
    def _outcomes(self) -> dict[str, float]:
        """The paper's outcome by dataset; empty for a test over folds, which cells cannot give."""
        if self._rule.needs_folds:
            return {}
        scores = Scores(self.cells, self.runs.lower_is_better)
        return dict(outcomes(scores, self.claim.pair[0], self.claim.pair[1], self._rule))

    def _count(self, datasets: Collection[str]) -> Record | None:
        """Count the record from the cells, if they cover these datasets and all of ours."""
        if not self._outcomes.keys() >= self.runs.datasets.keys():
            return None
        scores = Scores(self.cells[self.cells.index.isin(datasets)], self.runs.lower_is_better)
        return record(scores, self.claim.pair[0], self.claim.pair[1], self._rule)

    @cached_property
    def _on_all(self) -> Record | None:
        """The record of the paper's cells, unless its subset may hold datasets that we lack."""
        lacking = self.cells.index.difference(self.view.results.facts.dataset_names)
        if self.claim.datasets:
            return self._count(self.view.datasets)
        if self.claim.subset and len(lacking):
            return None
        return self._count([*self.view.datasets, *lacking])

    def _on_ours(self, rule: DrawRule) -> Record | None:
        found = self._count(self.runs.datasets)
        # A recount of a part is not what the paper printed, so it is not held to another rule.
        return found if rule == self._rule or found == self._on_all else None
