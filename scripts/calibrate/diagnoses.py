"""Diagnoses planted tables, and counts how often the search is right."""

import sys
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
from bayesbench.papers.diagnosis.choices import DEFAULTS, Candidate, split
from bayesbench.papers.diagnosis.diagnosis import diagnose
from bayesbench.papers.diagnosis.stated import stated_in
from bayesbench.papers.diagnosis.subject import subject_of
from bayesbench.papers.diagnosis.table import PrintedTable
from bayesbench.planning.selection import Selection
from bayesbench.support.paths import cache_dir
from bayesbench.workers.executor import RunOptions
from scripts.calibrate import by_scikit_learn
from scripts.calibrate.planted import (
    GAUSSIAN,
    LEAKY,
    OURS,
    OUTSIDE,
    SCIKIT_LEARN,
    WEKA,
    Plant,
    draw,
    print_tables,
    study_of,
)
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
# These seed the tables. Tune the search on other series, and report on a new one.
SERIES, BASELINES_SERIES = "fresh", "third"
TABLES = {OURS: 32, WEKA: 8, LEAKY: 4, GAUSSIAN: 2} | dict.fromkeys(OUTSIDE, 2)
BY_SCIKIT_LEARN = 21
_CHECKED = 3  # protocols that are also run as real jobs
_PRINTERS = {OURS: OURS, LEAKY: OURS, WEKA: WEKA, GAUSSIAN: WEKA, SCIKIT_LEARN: SCIKIT_LEARN}
_OF_TABLES = {
    False: ("missing", "smoothing", "folds", "stratified"),
    True: ("shuffle", "kind", "resample"),
}
_OF_COLUMNS = ("learner", "k", "scale", "encode")


@dataclass(frozen=True)
class Finding:
    kind: str
    truth: Candidate
    start: Candidate
    best: Candidate
    identified: set[str]
    fits: dict[str, bool]  # by column


@contextmanager
def open_trials(name: str) -> Iterator[QuickTrials]:
    with (
        Runner(RunOptions(1), quiet=True) as runner,
        runner.storing_in(cache_dir() / "calibration" / name),
    ):
        yield QuickTrials(runner)


def finding_of(plant: Plant, printed: pd.Series, trials: QuickTrials) -> Finding:
    """Diagnose a table whose rows have the catalog's own names."""
    cells = printed.rename("value").reset_index().assign(sd=float("nan"))
    names = {name: name for name in cells["dataset"]}
    stated = None
    if plant.stated:
        config = load_config({"learners": ["NB"]} | plant.stated | {"datasets": [*names]})
        stated = stated_in(config, {"datasets", "learners"} - (plant.stated.keys() & {"learners"}))
    subject = subject_of(PrintedTable("planted", cells, METRIC), stated, None, names, Selection())
    found = diagnose(subject, trials, Selection())
    truth = subject.space.candidate(DEFAULTS | plant.truth)
    fits = {title: each.fit.fits for title, each in found.columns.items()}
    print(".", end="", file=sys.stderr, flush=True)
    return Finding(plant.kind, truth, subject.space.start, found.best, found.identified, fits)


def marks(finding: Finding) -> Iterator[tuple[str, bool]]:
    """Yield each question that a table bears on, and its answer. What does not fit is not right."""
    truth, best, fits = finding.truth, finding.best, any(finding.fits.values())
    right = {choice for choice in best if fits and best[choice] == truth.get(choice)}
    for each in finding.fits.values():
        yield "A column fits", each
    for choice in finding.identified:
        yield "An `identified` choice is wrong", choice not in right
        if best[choice] != finding.start.get(choice):
            yield "An `identified` departure is wrong", choice not in right
    question = "A leak is found" if truth.is_leaky else "A sound table is given a leak"
    yield question, fits and best.is_leaky
    if "discretizer" in truth:
        yield "The discretizer is right", "discretizer" in right
        yield "The discretizer is `identified`", "discretizer" in finding.identified
    if "bins" in truth:
        yield "The bins are right too", {"discretizer", "bins"} <= right
        yield "`fit_on` is right, without MDL", "fit_on" in right
    for choice in truth:
        column, name = split(choice)
        asked = _OF_COLUMNS if column else _OF_TABLES[finding.kind == SCIKIT_LEARN]
        if name in asked and (not column or finding.kind == SCIKIT_LEARN):
            yield f"`{name}` is right", choice in right


def share(answers: list[bool]) -> str:
    """With Wilson's 95% interval."""
    if not answers:
        return ""
    yes, n = sum(answers), len(answers)
    low, high = binomtest(yes, n).proportion_ci(method="wilson")
    return f"{yes} of {n}: {yes / n:.0%} ({low:.0%} to {high:.0%})"


def within_the_search(findings: list[Finding]) -> list[list[str]]:
    printers = list(dict.fromkeys(_PRINTERS.values()))
    answers: dict[str, dict[str, list[bool]]] = defaultdict(lambda: {each: [] for each in printers})
    for finding in (each for each in findings if each.kind not in OUTSIDE):
        for question, answer in marks(finding):
            answers[question][_PRINTERS[finding.kind]].append(answer)
    rows = [
        [
            question,
            share([answer for each in own.values() for answer in each]),
            *(f"{sum(each)} of {len(each)}" * bool(each) for each in own.values()),
        ]
        for question, own in answers.items()
    ]
    return [["", "All tables", *printers], *sorted(rows)]


def outside_the_search(findings: list[Finding]) -> list[list[str]]:
    rows = [
        [
            kind,
            share(
                [not fits for each in findings if each.kind == kind for fits in each.fits.values()]
            ),
        ]
        for kind in OUTSIDE
    ]
    return [["Protocol", "Columns that nothing fits"], *rows]


def _datasets() -> list[Dataset]:
    return [bayesbench.load_dataset(name, drop_absent_classes=False) for name in DATASETS]


def of_counting_learners(series: str, tables: dict[str, int]) -> Iterator[Finding]:
    datasets = _datasets()
    plants = [draw(series, kind, number) for kind, n in tables.items() for number in range(n)]
    with open_trials("counting") as trials:
        for plant in plants[:_CHECKED]:
            trials.check(study_of(plant.truth, 2, datasets))
        for plant, printed in print_tables(plants, datasets, trials).items():
            yield finding_of(plant, printed, trials)


def of_baselines(series: str, n_tables: int) -> Iterator[Finding]:
    datasets = [each for each in _datasets() if each.name not in by_scikit_learn.LEFT_OUT]
    with open_trials("baselines") as trials:
        for number in range(n_tables):
            plant = by_scikit_learn.draw(series, number)
            yield finding_of(plant, by_scikit_learn.print_table(plant, datasets), trials)


def diagnose_all() -> list[Finding]:
    return [*of_counting_learners(SERIES, TABLES), *of_baselines(BASELINES_SERIES, BY_SCIKIT_LEARN)]
