"""A diagnosis from end to end: the protocol, then single datasets, then the cost of a leak."""

from dataclasses import dataclass, field

import pandas as pd

from bayesbench.diagnosis.choices import Candidate
from bayesbench.diagnosis.fit import Fit
from bayesbench.diagnosis.leak import Leak, leak_of
from bayesbench.diagnosis.readings import DatasetFinding, DatasetSearch
from bayesbench.diagnosis.scope import Scope
from bayesbench.diagnosis.search import FINAL_SPLITS, Outcome, Search
from bayesbench.diagnosis.subject import Entry, Subject
from bayesbench.diagnosis.trials import Trials, repeats_for
from bayesbench.preprocess.preparation import NO_CUTS

_LEARNERS_PER_READING = 4


@dataclass(frozen=True)
class Diagnosis:
    subject: Subject
    scope: Scope
    fit: Fit
    outcome: Outcome
    fits: bool  # whether even the best protocol does
    # Every affordable cell: under the stated protocol, and under the best with its readings.
    as_stated: pd.DataFrame
    as_best: pd.DataFrame
    datasets: list[DatasetFinding] = field(default_factory=list)
    leak: Leak | None = None

    @property
    def best(self) -> Candidate:
        return self.outcome.best

    @property
    def identified(self) -> set[str]:
        return self.outcome.identified if self.fits else set()

    @property
    def entries(self) -> dict[str, Entry]:
        """Every dataset, under its identified reading if it has one."""
        return self.subject.datasets | _identified_entries(self.datasets)


def diagnose(subject: Subject, scope: Scope, trials: Trials) -> Diagnosis:
    steps = pd.Series({name: 1 / len(dataset) for name, dataset in scope.loaded.items()})
    fit = Fit(subject.cells["value"], subject.repeats, steps)

    def measure(
        what: str, candidates: list[Candidate], entries: dict[str, Entry]
    ) -> dict[Candidate, pd.DataFrame]:
        datasets = [entries[name] for name in scope.loaded]
        studies = {
            each: subject.study(
                each, datasets, scope.learners, repeats_for(FINAL_SPLITS, each.folds)
            )
            for each in candidates
        }
        return trials.measure(what, studies)

    outcome = Search(subject, trials, fit, scope.halves, scope.searched, scope.options).run()
    best = outcome.best
    whole = measure(
        "Running the other learners and datasets.", [subject.stated, best], subject.datasets
    )
    as_stated, as_best = whole[subject.stated], whole[best]
    if not fit.is_good(outcome.measured[best]):
        return Diagnosis(subject, scope, fit, outcome, False, as_stated, as_best)

    cheap = as_best[as_best.index.isin(scope.learners[:_LEARNERS_PER_READING], level="learner")]
    datasets = DatasetSearch(subject, trials, fit, cheap).run(best, scope.loaded, scope.searched[0])
    entries, leak = subject.datasets | _identified_entries(datasets), None
    if best.fit_on == "all" and (best.discretizer != NO_CUTS or best.missing == "impute"):
        sound = best.changed(fit_on="train")
        runs = measure("Running it without the test rows in preprocessing.", [best, sound], entries)
        as_best, leak = runs[best], leak_of(runs[best], runs[sound], subject.table.metric)
    elif entries != subject.datasets:
        as_best = measure("Running the datasets as they fit.", [best], entries)[best]
    for finding in datasets:
        if (
            finding.is_identified and finding.reading and finding.reading.is_sample
        ):  # another sample has other scores
            as_best = as_best.drop(finding.dataset, level="dataset")
    return Diagnosis(subject, scope, fit, outcome, True, as_stated, as_best, datasets, leak)


def _identified_entries(findings: list[DatasetFinding]) -> dict[str, Entry]:
    return {
        each.dataset: each.reading.entry for each in findings if each.reading and each.is_identified
    }
