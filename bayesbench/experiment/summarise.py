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
from bayesbench.planning.plan import Cell, Plan
from bayesbench.protocols.splits import Slot, Splitter
from bayesbench.storage.store import Store


@dataclass
class Digest:
    summary: list[tuple[str, str, str, float, float, int]] = field(default_factory=list)
    folds: list[tuple[str, str, int, int, str, float, int]] = field(default_factory=list)
    choices: list[tuple[str, str, int, int, str, str, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def summarise(plan: Plan, store: Store) -> Digest:
    """A cell that lacks any of its jobs gets no value: a mean over the rest would mislead."""
    digest = Digest()
    lacking: dict[str, dict[str, None]] = defaultdict(dict)
    for subject, cells in groupby(plan.cells, lambda cell: cell.subject):
        splitter = Splitter(subject.design.scheme, subject.dataset._y, subject.dataset._splits)
        for cell in cells:
            if cell in plan.reused:
                _add_reused(digest, plan, cell, splitter)
                continue
            stored = store.outcomes(cell.task.key)
            done = store.slots_holding(cell.task.key, set(cell.task.extras))
            for _, group in groupby(subject.design.slots, lambda slot: slot.size):
                if done.issuperset(slots := list(group)):
                    outcomes = {slot: stored[slot] for slot in slots}
                    _add_choices(digest, cell, outcomes)
                    for metric in _add_cell(digest, plan, cell, outcomes, splitter):
                        lacking[cell.learner.name][metric] = None
    for learner, metrics in lacking.items():
        digest.notes.append(f"{learner} has no predict_proba, so no {', '.join(metrics)}.")
    for name, cells_taken in Counter(reused.source.name for reused in plan.reused.values()).items():
        digest.notes.append(
            f"{cells_taken:,} of {len(plan.cells):,} cells are from the results of {name}, on the "
            "same data and folds. They have no times."
        )
    digest.notes = list(dict.fromkeys(digest.notes))
    return digest


def _add_cell(
    digest: Digest, plan: Plan, cell: Cell, outcomes: dict[Slot, Outcome], splitter: Splitter
) -> Iterator[str]:
    """Yields the metrics that are lacking for want of probabilities."""
    names = cell.subject.dataset.name, cell.learner.name
    size = next(iter(outcomes)).size
    decomposed = {}
    if plan.stored_as.keys() & DECOMPOSITION:
        decomposed = _decompose(outcomes, splitter, len(cell.subject.dataset.classes))
    for metric, stored_name in plan.stored_as.items():
        if metric in decomposed:
            digest.summary.append((*names, metric, *decomposed[metric], size))
            continue
        found = ((slot, outcome.scores.get(stored_name)) for slot, outcome in outcomes.items())
        values = {slot: value for slot, value in found if value is not None}
        if metric in TIMES:  # further digits are noise, and would double the file
            values = {slot: float(f"{value:.3g}") for slot, value in values.items()}
        needs = METRICS[metric].needs if metric in METRICS else "labels"
        if needs == "probabilities" and next(iter(outcomes.values())).scores["rmse"] is None:
            yield metric
        elif len(values) < len(outcomes) and (values or needs != "model"):
            rest = "; its mean is over the others" if values else ""
            undefined = f"{len(outcomes) - len(values)} of {len(outcomes)} folds"
            digest.notes.append(f"{names[0]}: {metric} is undefined on {undefined}{rest}.")
        if values:
            rows = [outcomes[slot].n_test for slot in values]
            digest.summary.append(
                (*names, metric, *pool(metric, list(values.values()), rows), size)
            )
            digest.folds += [(*names, s.repeat, s.fold, metric, v, size) for s, v in values.items()]


def _add_choices(digest: Digest, cell: Cell, outcomes: dict[Slot, Outcome]) -> None:
    if tuning := cell.task.tuning:
        names = cell.subject.dataset.name, cell.learner.name
        for slot, outcome in outcomes.items():
            chosen = tuning.candidates[int(outcome.scores[CHOICE] or 0)]
            for key, value in chosen.items():
                digest.choices.append((*names, slot.repeat, slot.fold, key, str(value), slot.size))


def _add_reused(digest: Digest, plan: Plan, cell: Cell, splitter: Splitter) -> None:
    source, there = plan.reused[cell].source, plan.reused[cell].names
    if there not in source.summary:
        return
    names = cell.subject.dataset.name, cell.learner.name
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
            own = {Slot(fold[2], fold[3]): fold[5] for fold in folds if fold[4] == row.metric}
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
    outcomes: dict[Slot, Outcome], splitter: Splitter, n_classes: int
) -> dict[str, tuple[float, float]]:
    is_fixed = splitter.scheme.kind == "fixed_test"
    y = splitter.y[splitter.test_rows(Slot(0))] if is_fixed else splitter.y
    predicted = np.empty((max(outcomes).repeat + 1, len(y)), dtype=label_type(n_classes))
    for slot, outcome in outcomes.items():
        rows = slice(None) if is_fixed else splitter.test_rows(slot)
        predicted[slot.repeat, rows] = unpack_labels(outcome.labels or b"", n_classes)
    return bias_and_variance(predicted, y, n_classes)
