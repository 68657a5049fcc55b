"""Diagnoses a table: the protocol, then single datasets, then the cost of a leak."""

from dataclasses import dataclass, field, replace
from itertools import combinations

import pandas as pd

from bayesbench.config.draw import DEFAULT_DRAW, DrawRule
from bayesbench.metrics.table import METRICS
from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.readings import DatasetFinding, DatasetSearch
from bayesbench.papers.diagnosis.scope import SearchBudget
from bayesbench.papers.diagnosis.search import FINAL_SPLITS, GoodnessOfFit, Outcome, Search
from bayesbench.papers.diagnosis.subject import Entry, MatchedTable
from bayesbench.papers.diagnosis.trials import Trials, repeats_for
from bayesbench.papers.replication.conclusions import Gap, sign_of_record
from bayesbench.preprocess.preparation import NO_CUTS
from bayesbench.stats.records import Record, Scores, record

_LEARNERS_PER_READING = 4


@dataclass(frozen=True)
class Leak:
    gains: dict[str, Gap]  # for each learner, in the mean over the datasets
    largest: tuple[str, str, float]  # the dataset, the learner and the gain
    changed: list[tuple[str, str, Record, Record]]  # two learners; their record with it and without
    n_pairs: int


def leak_of(leaky: pd.DataFrame, sound: pd.DataFrame, metric: str) -> Leak:
    """Compare two runs on the same folds, in their scores and in the verdicts of sign tests."""
    lower = METRICS[metric].lower_is_better
    before, after = (run["mean"].xs(metric, level="metric").unstack() for run in (leaky, sound))
    gains = (after - before) if lower else (before - after)
    by_cell = gains.stack().dropna()
    pairs = list(combinations(before.columns, 2))

    rule, changed = DrawRule.parse(DEFAULT_DRAW), []
    for a, b in pairs:
        first, second = (record(Scores(run, lower), a, b, rule) for run in (before, after))
        if sign_of_record(first, "two") != sign_of_record(second, "two"):
            changed.append((a, b, first, second))
    means = {
        str(name): Gap.of(own.dropna().to_numpy()) for name, own in gains.items() if own.count()
    }
    return Leak(means, (*by_cell.idxmax(), by_cell.max()), changed, len(pairs))


@dataclass(frozen=True)
class Diagnosis:
    subject: MatchedTable
    scope: SearchBudget
    fit: GoodnessOfFit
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
        """Return every dataset, under its identified reading if it has one."""
        return self.subject.datasets | _identified_entries(self.datasets)


def diagnose(subject: MatchedTable, scope: SearchBudget, trials: Trials) -> Diagnosis:
    steps = pd.Series({name: 1 / len(dataset) for name, dataset in scope.loaded.items()})
    fit = GoodnessOfFit(subject.cells["value"], subject.repeats, steps)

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


def _without_misfit(
    scope: SearchBudget, fit: GoodnessOfFit, measured: pd.DataFrame
) -> SearchBudget | None:
    """Replace the one searched learner that does not fit by the next cheapest, or return None.

    If ours is not the paper's, no protocol can fit. Only the datasets that choose have a say.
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
