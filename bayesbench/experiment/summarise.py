"""Combines stored jobs into the rows of summary.csv and folds.csv.gz, with notes on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from bayesbench.errors import some
from bayesbench.metrics.decomposition import bias_and_variance
from bayesbench.metrics.table import ALL_FOLDS, DECOMPOSITION, TIMES, pool
from bayesbench.planning.plan import Plan, PlannedResult
from bayesbench.protocols.splits import Split, Splitter, splitter_for
from bayesbench.storage.store import Store
from bayesbench.workers.job import (
    CHOICE,
    LIBRARIES,
    Outcome,
    Provenance,
    label_type,
    library_versions,
    unpack_labels,
)

_SHARED_TIMES = (
    "Some learners shared their work, so their times are means of the splits without that."
)


@dataclass
class SummaryTables:
    summary: list[tuple[str, str, str, float, float, int]] = field(default_factory=list)
    folds: list[tuple[str, str, int, int, str, float, int]] = field(default_factory=list)
    choices: list[tuple[str, str, int, int, str, str, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Results that ran files which their keys do not cover, so that they may not be reused.
    unkeyed: list[tuple[str, str]] = field(default_factory=list)


def summarise(plan: Plan, store: Store) -> SummaryTables:
    """Pool the stored jobs of each result that has them all. A mean over fewer would mislead."""
    tables = SummaryTables()
    lacking: dict[str, dict[str, None]] = defaultdict(dict)
    about: dict[PlannedResult, list[Provenance]] = defaultdict(list)
    for planned, results in groupby(plan.results, lambda result: result.planned):
        resampling = planned.resampling
        splitter = splitter_for(resampling.settings, planned.dataset.class_codes, resampling.given)
        for result in results:
            if result in plan.reused:
                _add_reused(tables, plan, result, splitter)
                continue
            stored = store.outcomes(result.task.key)
            for _, group in groupby(planned.resampling.splits, lambda split: split.size):
                if stored.keys() >= set(splits := list(group)):
                    outcomes = {split: stored[split] for split in splits}
                    about[result] += [outcome.about for outcome in outcomes.values()]
                    _add_choices(tables, result, outcomes)
                    for metric in _add_result(tables, plan, result, outcomes, splitter):
                        lacking[result.learner.name][metric] = None
    for learner, metrics in lacking.items():
        tables.notes.append(f"{learner} has no predict_proba, so no {', '.join(metrics)}.")
    for name, n_taken in Counter(reused.source.name for reused in plan.reused.values()).items():
        tables.notes.append(
            f"{n_taken:,} of {len(plan.results):,} results are from the results of {name}, on the "
            "same data and folds. They have no times."
        )
    tables.notes = list(dict.fromkeys([*tables.notes, *metric_notes(plan), *warning_notes(about)]))
    tables.unkeyed = [r.names for r, jobs in about.items() if any(job.files for job in jobs)]
    return tables


def _add_result(
    tables: SummaryTables,
    plan: Plan,
    result: PlannedResult,
    outcomes: dict[Split, Outcome],
    splitter: Splitter,
) -> Iterator[str]:
    """Add a result's rows, and yield the metrics that it lacks for want of probabilities."""
    names = result.names
    size = next(iter(outcomes)).size
    decomposed = {}
    if plan.stored_as.keys() & DECOMPOSITION and all(each.labels for each in outcomes.values()):
        decomposed = _decompose(outcomes, splitter, len(result.planned.dataset.classes))
    for entry in plan.config.metrics:
        metric, described = entry.name, entry.described
        scoring, stored_name, is_pooled = result.planned.metrics[metric]
        if metric in decomposed:
            tables.summary.append((*names, metric, *decomposed[metric], size))
            continue
        if any(stored_name not in outcome.scores for outcome in outcomes.values()):
            continue  # it failed, or the learner does not report it
        scored, unit = outcomes, "folds"
        if is_pooled:  # every job of a repeat holds its value
            scored = {split._replace(fold=ALL_FOLDS): each for split, each in outcomes.items()}
            unit = "repeats"
        found = ((split, outcome.scores.get(stored_name)) for split, outcome in scored.items())
        values = {split: value for split, value in found if value is not None}
        if metric in TIMES:  # further digits are noise, and would double the file
            values = {split: float(f"{value:.3g}") for split, value in values.items()}
        needs = scoring.takes
        has_proba = next(iter(outcomes.values())).scores.get("rmse") is not None
        if needs in ("probabilities", "positive_probability") and not (values or has_proba):
            yield metric
        elif len(values) < len(scored) and metric in TIMES:
            tables.notes.append(_SHARED_TIMES)
        elif len(values) < len(scored) and (values or needs != "model"):
            rest = "; its mean is over the others" if values else ""
            undefined = f"{len(scored) - len(values)} of {len(scored)} {unit}"
            tables.notes.append(f"{names[0]}: {metric} is undefined on {undefined}{rest}.")
        if values:
            rows = [scored[split].n_test for split in values]
            pooling = "folds" if is_pooled else described.pooling
            tables.summary.append(
                (*names, metric, *pool(pooling, list(values.values()), rows), size)
            )
            tables.folds += [(*names, s.repeat, s.fold, metric, v, size) for s, v in values.items()]


def _add_choices(
    tables: SummaryTables, result: PlannedResult, outcomes: dict[Split, Outcome]
) -> None:
    if tuning := result.task.tuning:
        names = result.names
        for split, outcome in outcomes.items():
            chosen = tuning.candidates[int(outcome.scores[CHOICE] or 0)]
            for key, value in chosen.items():
                tables.choices.append(
                    (*names, split.repeat, split.fold, key, str(value), split.size)
                )


def _add_reused(
    tables: SummaryTables, plan: Plan, result: PlannedResult, splitter: Splitter
) -> None:
    source, there = plan.reused[result].source, plan.reused[result].names
    if there not in source.summary:
        return
    names = result.names
    wanted = [metric for metric in plan.stored_as if metric not in TIMES]
    folds = [
        (*names, row.repeat, row.fold, row.metric, row.value, getattr(row, "size", 0))
        for row in source.folds.get(there, source.results.folds[:0]).itertuples()
        if row.metric in wanted and row.repeat < plan.protocol.repeats
    ]
    tables.folds += folds
    rows = [row for row in source.summary[there].itertuples() if row.metric in wanted]
    for row in sorted(rows, key=lambda row: (getattr(row, "size", 0), wanted.index(row.metric))):
        value = row.value, row.sd
        if plan.protocol.repeats < source.repeats:
            own = {Split(fold[2], fold[3]): fold[5] for fold in folds if fold[4] == row.metric}
            if not own:
                continue
            entry = next(entry for entry in plan.config.metrics if entry.name == row.metric)
            if result.planned.metrics[entry.name].is_pooled:
                value = pool("folds", [*own.values()], [1] * len(own))
            else:
                sizes = [len(splitter.test_rows(split)) for split in own]
                value = pool(entry.described.pooling, [*own.values()], sizes)
        tables.summary.append((*names, row.metric, *value, getattr(row, "size", 0)))


def _decompose(
    outcomes: dict[Split, Outcome], splitter: Splitter, n_classes: int
) -> dict[str, tuple[float, float]]:
    """Return bias and variance. Every repeat tests the same rows: all, or one fixed test set."""
    tested = np.sort(np.concatenate([splitter.test_rows(s) for s in outcomes if s.repeat == 0]))
    places = np.empty(len(splitter.y), dtype=np.intp)
    places[tested] = np.arange(len(tested))
    predicted = np.empty((max(outcomes).repeat + 1, len(tested)), dtype=label_type(n_classes))
    for split, outcome in outcomes.items():
        rows = places[splitter.test_rows(split)]
        predicted[split.repeat, rows] = unpack_labels(outcome.labels or b"", n_classes)
    return bias_and_variance(predicted, splitter.y[tested], n_classes)


def metric_notes(plan: Plan) -> Iterator[str]:
    """Yield a note for each metric that ranks rows and that the config asks to have pooled."""
    for entry in plan.config.metrics:
        if entry.pooled and any(d.metrics[entry.name].scoring.ranks_rows for d in plan.datasets):
            yield (
                f"{entry.name} is pooled as the config asks, so it ranks rows that different "
                "models scored. That biases it downwards."
            )


def warning_notes(about_jobs: Mapping[PlannedResult, list[Provenance]]) -> Iterator[str]:
    """Yield one note for each warning of each learner, however many folds gave it."""
    texts: dict[tuple[str, str], str] = {}
    folds: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for result, jobs in about_jobs.items():
        dataset, learner = result.names
        for job in jobs:
            for pattern, text in {re.sub(r"[\d.]+", "", w): w for w in job.warnings}.items():
                texts.setdefault((learner, pattern), text)
                folds[learner, pattern][dataset] += 1
    for (learner, pattern), counts in folds.items():
        where = some([f"{name} ({n:,} fold{'s' * (n > 1)})" for name, n in counts.items()])
        yield f"{learner} warned on {where}: {texts[learner, pattern]}"


def version_note(then: Iterable[Mapping[str, str]]) -> str:
    """Return a note if stored or reused scores were made under other versions of the libraries."""
    now, recorded = library_versions(), list(then)
    changes = [
        f"{name} {' and '.join(sorted(others))} (now {now[name]})"
        for name in LIBRARIES
        if (others := {each.get(name, now[name]) for each in recorded} - {now[name]})
    ]
    if not changes:
        return ""
    return (
        f"some scores were made under {', '.join(changes)}. They are kept, although a near-tie "
        "may now fall the other way; `--rerun` replaces a learner's."
    )
