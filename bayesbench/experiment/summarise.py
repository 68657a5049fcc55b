"""Combines stored jobs into the rows of summary.csv and folds.csv.gz."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from bayesbench.config.metrics import DECOMPOSITION, METRICS, TIMES
from bayesbench.jobs.job import CHOICE, Outcome
from bayesbench.jobs.labels import label_type, unpack_labels
from bayesbench.metrics.decomposition import bias_and_variance
from bayesbench.planning.plan import Plan, Result
from bayesbench.protocols.splits import Split, Splitter
from bayesbench.storage.store import Store


@dataclass
class SummaryTables:
    summary: list[tuple[str, str, str, float, float, int]] = field(default_factory=list)
    folds: list[tuple[str, str, int, int, str, float, int]] = field(default_factory=list)
    choices: list[tuple[str, str, int, int, str, str, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def summarise(plan: Plan, store: Store) -> SummaryTables:
    """A result that lacks any of its jobs gets no value: a mean over the rest would mislead."""
    digest = SummaryTables()
    lacking: dict[str, dict[str, None]] = defaultdict(dict)
    for planned, results in groupby(plan.results, lambda result: result.planned):
        splitter = Splitter(
            planned.resampling.settings, planned.dataset._y, planned.dataset._splits
        )
        for result in results:
            if result in plan.reused:
                _add_reused(digest, plan, result, splitter)
                continue
            stored = store.outcomes(result.task.key)
            done = store.splits_holding(result.task.key, set(result.task.extras))
            for _, group in groupby(planned.resampling.splits, lambda split: split.size):
                if done.issuperset(splits := list(group)):
                    outcomes = {split: stored[split] for split in splits}
                    _add_choices(digest, result, outcomes)
                    for metric in _add_result(digest, plan, result, outcomes, splitter):
                        lacking[result.learner.name][metric] = None
    for learner, metrics in lacking.items():
        digest.notes.append(f"{learner} has no predict_proba, so no {', '.join(metrics)}.")
    for name, n_taken in Counter(reused.source.name for reused in plan.reused.values()).items():
        digest.notes.append(
            f"{n_taken:,} of {len(plan.results):,} results are from the results of {name}, on the "
            "same data and folds. They have no times."
        )
    digest.notes = list(dict.fromkeys(digest.notes))
    return digest


def _add_result(
    digest: SummaryTables,
    plan: Plan,
    result: Result,
    outcomes: dict[Split, Outcome],
    splitter: Splitter,
) -> Iterator[str]:
    """Yields the metrics that are lacking for want of probabilities."""
    names = result.planned.dataset.name, result.learner.name
    size = next(iter(outcomes)).size
    decomposed = {}
    if plan.stored_as.keys() & DECOMPOSITION:
        decomposed = _decompose(outcomes, splitter, len(result.planned.dataset.classes))
    for metric, stored_name in plan.stored_as.items():
        if metric in decomposed:
            digest.summary.append((*names, metric, *decomposed[metric], size))
            continue
        found = ((split, outcome.scores.get(stored_name)) for split, outcome in outcomes.items())
        values = {split: value for split, value in found if value is not None}
        if metric in TIMES:  # further digits are noise, and would double the file
            values = {split: float(f"{value:.3g}") for split, value in values.items()}
        needs = METRICS[metric].needs if metric in METRICS else "labels"
        if needs == "probabilities" and next(iter(outcomes.values())).scores["rmse"] is None:
            yield metric
        elif len(values) < len(outcomes) and (values or needs != "model"):
            rest = "; its mean is over the others" if values else ""
            undefined = f"{len(outcomes) - len(values)} of {len(outcomes)} folds"
            digest.notes.append(f"{names[0]}: {metric} is undefined on {undefined}{rest}.")
        if values:
            rows = [outcomes[split].n_test for split in values]
            digest.summary.append(
                (*names, metric, *pool(metric, list(values.values()), rows), size)
            )
            digest.folds += [(*names, s.repeat, s.fold, metric, v, size) for s, v in values.items()]


def _add_choices(digest: SummaryTables, result: Result, outcomes: dict[Split, Outcome]) -> None:
    if tuning := result.task.tuning:
        names = result.planned.dataset.name, result.learner.name
        for split, outcome in outcomes.items():
            chosen = tuning.candidates[int(outcome.scores[CHOICE] or 0)]
            for key, value in chosen.items():
                digest.choices.append(
                    (*names, split.repeat, split.fold, key, str(value), split.size)
                )


def _add_reused(digest: SummaryTables, plan: Plan, result: Result, splitter: Splitter) -> None:
    source, there = plan.reused[result].source, plan.reused[result].names
    if there not in source.summary:
        return
    names = result.planned.dataset.name, result.learner.name
    wanted = [metric for metric in plan.stored_as if metric not in TIMES]
    folds = [
        (*names, row.repeat, row.fold, row.metric, row.value, getattr(row, "size", 0))
        for row in source.folds.get(there, source.results.folds[:0]).itertuples()
        if row.metric in wanted and row.repeat < plan.protocol.repeats
    ]
    digest.folds += folds
    rows = [row for row in source.summary[there].itertuples() if row.metric in wanted]
    for row in sorted(rows, key=lambda row: (getattr(row, "size", 0), wanted.index(row.metric))):
        value = row.value, row.sd
        if plan.protocol.repeats < source.repeats:
            own = {Split(fold[2], fold[3]): fold[5] for fold in folds if fold[4] == row.metric}
            if not own:
                continue
            value = pool(row.metric, [*own.values()], [len(splitter.test_rows(s)) for s in own])
        digest.summary.append((*names, row.metric, *value, getattr(row, "size", 0)))


def pool(metric: str, values: list[float], rows: list[int]) -> tuple[float, float]:
    """The metric over all folds, and its standard deviation between them."""
    pooling = METRICS[metric].pooling if metric in METRICS else "folds"
    weighted = zip(values, rows, strict=True)
    if metric in ("zero_one_loss", "accuracy"):  # whole counts, so that equal counts tie exactly
        value = sum(round(rate * n) for rate, n in weighted) / sum(rows)
    elif pooling == "rows":
        value = math.fsum(mean * n for mean, n in weighted) / sum(rows)
    elif pooling == "root":
        value = math.sqrt(math.fsum(root**2 * n for root, n in weighted) / sum(rows))
    else:
        value = math.fsum(values) / len(values)
    return value, float(np.std(values, ddof=1)) if len(values) > 1 else math.nan


def _decompose(
    outcomes: dict[Split, Outcome], splitter: Splitter, n_classes: int
) -> dict[str, tuple[float, float]]:
    is_fixed = splitter.settings.kind == "fixed_test"
    y = splitter.y[splitter.test_rows(Split(0))] if is_fixed else splitter.y
    predicted = np.empty((max(outcomes).repeat + 1, len(y)), dtype=label_type(n_classes))
    for split, outcome in outcomes.items():
        rows = slice(None) if is_fixed else splitter.test_rows(split)
        predicted[split.repeat, rows] = unpack_labels(outcome.labels or b"", n_classes)
    return bias_and_variance(predicted, y, n_classes)
