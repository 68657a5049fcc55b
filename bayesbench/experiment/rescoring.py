"""Scores kept predictions, without a fit: pooled metrics, and those added since a job ran."""

import traceback
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bayesbench.errors import describe_error
from bayesbench.planning.schedule import Schedule
from bayesbench.protocols.splits import Split, splitter_for
from bayesbench.storage.store import Store
from bayesbench.workers.code import WorkerCode
from bayesbench.workers.executor import Failed, metric_failed
from bayesbench.workers.job import KEPT, POOLED, Job, Provenance, Task, joined
from bayesbench.workers.scoring import score
from bayesbench.workers.worker import warning_lines


def score_kept(schedule: Schedule, store: Store, data_folder: Path) -> list[Failed]:
    """Store the lacking scores, with users' metrics from `data_folder`, and return the failures."""
    code, failures = WorkerCode(data_folder), []
    for task in schedule.to_score:
        scorer = _Scorer(task, schedule, store, code)
        for splits, names in _lacking(task, schedule, store):
            failures += scorer.add(splits, names)
        store.commit()
    return failures


def _lacking(
    task: Task, schedule: Schedule, store: Store
) -> Iterator[tuple[list[Split], set[str]]]:
    """Yield splits whose rows are scored together, and the scores that they lack.

    Every job of a repeat holds its pooled scores. So if one is replaced, they are made again.
    """
    stored = store.contents(task.key)
    pooled = {name for name in task.extras if name.startswith(POOLED)}
    kept = KEPT & task.extras.keys()
    repeats: dict[tuple[int, int], list[Split]] = defaultdict(list)
    for split in sorted(schedule.to_score[task]):
        repeats[split.repeat, split.size].append(split)
        if Job(task, split) not in schedule.costs and (
            names := task.extras.keys() - pooled - stored[split].holds
        ):
            yield [split], names
    for splits in repeats.values():
        is_whole = all(split in stored and kept <= stored[split].holds for split in splits)
        if is_whole and (names := {n for s in splits for n in pooled - stored[s].holds}):
            yield splits, names


class _Scorer:
    def __init__(self, task: Task, schedule: Schedule, store: Store, code: WorkerCode) -> None:
        planned = schedule.results[task].planned
        resampling = planned.resampling
        self._task, self._store, self._code = task, store, code
        self._classes = planned.dataset.classes
        self._splitter = splitter_for(
            resampling.settings, planned.dataset.class_codes, resampling.given
        )

    def add(self, splits: list[Split], names: set[str]) -> list[Failed]:
        task = self._task
        kept = [self._store.predictions(Job(task, split), len(self._classes)) for split in splits]
        rows = np.concatenate([self._splitter.test_rows(split) for split in splits])
        y, answer = self._splitter.y[rows], joined(kept)
        scores, files, failures = {}, {}, []
        with warnings.catch_warnings(record=True) as seen:
            for name in sorted(names):
                scoring = task.scorings[name]
                try:
                    scores[name] = score(scoring, y, answer, self._classes, self._code)
                except (Exception, SystemExit) as error:  # the other metrics still hold
                    reason, details = describe_error(error), traceback.format_exc()
                    failures += [metric_failed(Job(task, s), name, reason, details) for s in splits]
                else:
                    if scoring.function and (unkeyed := self._code.unkeyed_files(scoring.function)):
                        files[name] = unkeyed
        about = Provenance(files=files, warnings=warning_lines(seen))
        for split in splits:
            self._store.add_scores(Job(task, split), scores, about)
        return failures
