"""A diagnosis from end to end: the protocol, then single datasets, then the cost of a leak."""

from dataclasses import dataclass, field, replace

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

    def search(learners: list[str]) -> tuple[Outcome, pd.DataFrame, pd.DataFrame]:
        outcome = Search(subject, trials, fit, scope.halves, learners, scope.options).run()
        both = [subject.stated, outcome.best]
        whole = measure("Running the other learners and datasets.", both, subject.datasets)
        return outcome, whole[subject.stated], whole[outcome.best]

    outcome, as_stated, as_best = search(scope.searched)
    if not fit.is_good(outcome.measured[outcome.best]) and (
        other := _without_misfit(scope, fit, as_best)
    ):
        scope = other
        outcome, as_stated, as_best = search(scope.searched)
    best = outcome.best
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


def _without_misfit(scope: Scope, fit: Fit, measured: pd.DataFrame) -> Scope | None:
    """If ours of one searched learner is not the paper's, no protocol can fit with it.

    It gives way to the next cheapest. Only the datasets that choose decide which one it is.
    """
    spare = scope.learners[len(scope.searched) :]
    choosing = measured[measured.index.isin(scope.halves[0], level="dataset")]
    cells = {
        name: choosing[choosing.index.isin([name], level="learner")] for name in scope.searched
    }
    misfit = max(cells, key=lambda name: fit.median_distance(cells[name]))
    kept = [name for name in scope.searched if name != misfit]
    if not spare or not all(fit.is_good(cells[name]) for name in kept):
        return None
    note = f"Nothing fitted with {misfit} in the search, so {spare[0]} took its place."
    return replace(
        scope,
        searched=[*kept, spare[0]],
        learners=[*kept, *spare, misfit],
        notes=[*scope.notes, note],
    )


def _identified_entries(findings: list[DatasetFinding]) -> dict[str, Entry]:
    return {
        each.dataset: each.reading.entry for each in findings if each.reading and each.is_identified
    }
