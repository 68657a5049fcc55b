"""Chooses the datasets and learners that a search can afford, and lists what it leaves untried."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from bayesbench.data.catalog import catalog
from bayesbench.data.dataset import Dataset
from bayesbench.errors import BayesbenchError
from bayesbench.papers.diagnosis.choices import OPTIONS
from bayesbench.papers.diagnosis.search import FINAL_SPLITS
from bayesbench.papers.diagnosis.subject import MatchedTable, takes
from bayesbench.papers.diagnosis.trials import Trials
from bayesbench.planning.schedule import estimate
from bayesbench.preprocess.preparation import NO_CUTS
from bayesbench.report.wording import listing

MAX_ROWS = 25_000  # of a dataset that is run at all, unless --max-rows says otherwise
FEWEST_DATASETS = 2  # one to choose on, and one to confirm on
_SEARCHED_DATASETS, _SEARCHED_LEARNERS = 30, 2
_SEARCHED_ROWS = 5_000
_SECONDS = 30.0  # of estimated CPU time, for all further learners under one protocol


@dataclass(frozen=True)
class SearchBudget:
    loaded: dict[str, Dataset]  # all that are run, smallest first
    halves: tuple[list[str], list[str]]  # that choose, and that confirm
    searched: list[str]  # learners, cheapest first
    learners: list[str]  # all that are run, likewise
    options: dict[str, tuple[Any, ...]]
    untried: list[str]  # sentences
    notes: list[str]


def scope_of(subject: MatchedTable, trials: Trials, max_rows: int | None) -> SearchBudget:
    limit = max_rows or MAX_ROWS
    large = [
        name for name in subject.datasets if name in catalog() and catalog()[name].rows > limit
    ]
    entries = [entry for name, entry in subject.datasets.items() if name not in large]
    stated = subject.study(subject.stated, entries, [*subject.learners], 1)
    plan = trials.plan(stated) if entries else None
    planned = sorted(plan.datasets if plan else [], key=lambda each: len(each.dataset))
    large += [each.dataset.name for each in planned if len(each.dataset) > limit]
    loaded = {each.dataset.name: each.dataset for each in planned if len(each.dataset) <= limit}
    unavailable = plan.unavailable if plan else {}
    untried = [f"{name} could not be had: {why}" for name, why in unavailable.items()]
    if plan is None or len(loaded) < FEWEST_DATASETS:
        raise BayesbenchError(
            f"{subject.table.title}: a diagnosis needs {FEWEST_DATASETS} datasets of up to "
            f"{limit:,} rows, and has {len(loaded)}. Use --map or --max-rows. {' '.join(untried)}"
        )
    costs: dict[str, float] = defaultdict(float)
    for result in plan.results:
        if result.planned.dataset.name in loaded:
            seconds = estimate(result, result.planned.resampling.splits[0]) * FINAL_SPLITS
            costs[result.learner.name] += seconds
    ranked = sorted(costs, key=costs.__getitem__)
    searched, further = ranked[:_SEARCHED_LEARNERS], ranked[_SEARCHED_LEARNERS:]
    spent = accumulate(costs[name] for name in further)
    affordable = [name for name, total in zip(further, spent, strict=True) if total <= _SECONDS]
    if large:
        untried.append(
            f"Datasets of over {limit:,} rows: {listing(large)}. `--max-rows` moves that."
        )
    if slow := further[len(affordable) :]:
        untried.append(f"The slower learners: {listing(slow)}. `--learners` chooses them.")
    notes = [
        f"The table gives {name} {rows:,} rows, and ours has {len(loaded[name]):,}."
        for name, rows in subject.sizes.items()
        if name in loaded and rows != len(loaded[name])
    ]
    options = _options(subject, searched)
    return SearchBudget(
        loaded, _halves(loaded), searched, searched + affordable, options, untried, notes
    )


def _halves(loaded: dict[str, Dataset]) -> tuple[list[str], list[str]]:
    """Deal the datasets into two halves, alike in size and in numbers to cut, blind to scores."""
    small = [name for name, dataset in loaded.items() if len(dataset) <= _SEARCHED_ROWS]
    names = (small if len(small) >= 10 else list(loaded))[:_SEARCHED_DATASETS]
    names.sort(key=lambda name: not len(loaded[name].table.schema.numeric))
    return names[::2], names[1::2]


def _options(subject: MatchedTable, learners: list[str]) -> dict[str, tuple[Any, ...]]:
    given = (subject.stated, *subject.variants.values())
    options = {
        choice: tuple(dict.fromkeys([*values, *filter(None, (getattr(c, choice) for c in given))]))
        for choice, values in OPTIONS.items()
    }
    entries = [subject.learners[name] for name in learners]
    if not all(takes(entry, "discretize") for entry in entries):
        options["discretizer"] = tuple(dict.fromkeys([*options["discretizer"], NO_CUTS]))
    if not any(takes(entry, "smoothing") for entry in entries):
        del options["smoothing"]
    return options
