"""Diagnoses planted tables, and counts how often the search is right."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pandas as pd
from scipy.stats import binomtest

import bayesbench
from bayesbench.config.study import load_config
from bayesbench.data.dataset import Dataset
from bayesbench.experiment.runner import Runner
from bayesbench.papers.diagnosis.choices import Candidate
from bayesbench.papers.diagnosis.scope import scope_of
from bayesbench.papers.diagnosis.search import GoodnessOfFit, Outcome, Search
from bayesbench.papers.diagnosis.subject import subject_of
from bayesbench.papers.diagnosis.table import PrintedTable
from bayesbench.planning.selection import Selection
from bayesbench.support.paths import cache_dir
from bayesbench.workers.executor import RunOptions
from scripts.calibrate.planted import OURS, OUTSIDE, WEKA, Plant, draw, print_tables, study_of
from scripts.calibrate.quick_trials import METRIC, QuickTrials

DATASETS = [
    "balance-scale",
    "breast-cancer",
    "breast-w",
    "credit-a",
    "diabetes",
    "echocardiogram",
    "ecoli",
    "glass",
    "haberman",
    "heart-c",
    "heart-h",
    "heart-statlog",
    "hepatitis",
    "iris",
    "labor",
    "liver-disorders",
    "lymph",
    "new-thyroid",
    "vehicle",
    "vote",
    "wine",
    "zoo",
]
SERIES = "fresh"  # seeds the tables; tune the search on another, and report on a new one
TABLES = {OURS: 32, WEKA: 8} | dict.fromkeys(OUTSIDE, 2)
_CHECKED = 3  # protocols that are also run as real jobs


@dataclass(frozen=True)
class Finding:
    plant: Plant
    outcome: Outcome
    fits: bool


@contextmanager
def open_trials(datasets: list[Dataset]) -> Iterator[QuickTrials]:
    folder = cache_dir() / "calibration" / "diagnoses"
    with Runner(RunOptions(1), quiet=True) as runner, runner.storing_in(folder):
        yield QuickTrials(runner, datasets)


def diagnose(
    plant: Plant, printed: pd.Series, datasets: list[Dataset], trials: QuickTrials
) -> Finding:
    cells = printed.rename("value").reset_index().assign(sd=float("nan"))
    config = load_config(study_of(plant.stated, plant.repeats, datasets)) if plant.stated else None
    subject = subject_of(PrintedTable("planted", cells, METRIC), config, None, {}, Selection())
    scope = scope_of(subject, trials, None)
    steps = pd.Series({name: 1 / len(dataset) for name, dataset in scope.loaded.items()})
    fit = GoodnessOfFit(subject.cells["value"], subject.repeats, steps)
    outcome = Search(subject, trials, fit, scope.halves, scope.searched, scope.options).run()
    return Finding(plant, outcome, fit.is_good(outcome.measured[outcome.best]))


def _is_leak(candidate: Candidate) -> bool:
    return (candidate.discretizer, candidate.fit_on) == ("mdl", "all")


def marks(finding: Finding) -> Iterator[tuple[str, bool]]:
    """Each question that a table bears on, with its answer. What does not fit is not right."""
    truth, best, fits = finding.plant.truth, finding.outcome.best, finding.fits
    wrong = best.differences(truth)
    has_discretizer = fits and "discretizer" not in wrong
    yield "A protocol fits", fits
    yield "The discretizer is right", has_discretizer
    if truth.bins:
        yield "The bins are right too", has_discretizer and "bins" not in wrong
        yield "`fit_on` is right, without MDL", fits and "fit_on" not in wrong
    if _is_leak(truth):
        yield "A leak is found", fits and _is_leak(best)
    else:
        yield "No leak is found where there is none", not (fits and _is_leak(best))
    for choice in ("missing", "smoothing", "folds", "stratified"):
        yield f"`{choice}` is right", fits and choice not in wrong
    identified = finding.outcome.identified if fits else set()
    yield "The discretizer is `identified`", "discretizer" in identified
    for choice in identified:
        yield "An `identified` choice is wrong", choice in wrong


def share(answers: list[bool]) -> str:
    """With Wilson's 95% interval."""
    if not answers:
        return ""
    yes, n = sum(answers), len(answers)
    low, high = binomtest(yes, n).proportion_ci(method="wilson")
    return f"{yes} of {n}: {yes / n:.0%} ({low:.0%} to {high:.0%})"


def within_the_search(findings: list[Finding]) -> list[list[str]]:
    answers: dict[str, dict[str, list[bool]]] = defaultdict(lambda: {OURS: [], WEKA: []})
    for finding in (each for each in findings if each.plant.kind not in OUTSIDE):
        for question, answer in marks(finding):
            answers[question][finding.plant.kind].append(answer)
    rows = [
        [question, share(own[OURS] + own[WEKA]), share(own[WEKA])]
        for question, own in answers.items()
    ]
    return [["", "All tables", "Those printed by Weka"], *sorted(rows, reverse=True)]


def outside_the_search(findings: list[Finding]) -> list[list[str]]:
    groups = {kind: [kind] for kind in OUTSIDE} | {"All": OUTSIDE}
    rows = [
        [title, share([not each.fits for each in findings if each.plant.kind in kinds])]
        for title, kinds in groups.items()
    ]
    return [["Protocol", "Nothing fits"], *rows]


def diagnose_all() -> list[Finding]:
    datasets = [bayesbench.load_dataset(name, drop_absent_classes=False) for name in DATASETS]
    plants = [draw(SERIES, kind, number) for kind, n in TABLES.items() for number in range(n)]
    with open_trials(datasets) as trials:
        for plant in plants[:_CHECKED]:
            trials.check(study_of(plant.truth, 2, datasets))
        tables = print_tables(plants, datasets, trials)
        return [diagnose(plant, printed, datasets, trials) for plant, printed in tables.items()]
