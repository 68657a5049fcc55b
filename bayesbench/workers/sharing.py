"""Lets learners that would repeat each other's work on a split do it once.

Such learners have one function as `_together`. It takes their unfitted models, the training rows
and classes, and the test rows. It returns a fitted model and what each `predict_proba` would give.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from bayesbench.usercode.reference import Reference
from bayesbench.workers.code import WorkerCode
from bayesbench.workers.fitting import Predictions, predict_together
from bayesbench.workers.fold import Fold
from bayesbench.workers.job import Job

TIMED_SPLITS = 10  # the repeats that hold so many first splits share nothing, and give the times


class Sharing:
    """Keeps the predictions that one job has made for others."""

    def __init__(self, code: WorkerCode) -> None:
        self._code = code
        self._factory = cache(self._find)
        self._ready: dict[Job, Predictions] = {}

    def predictions(
        self, job: Job, beside: Sequence[Job], fold: Fold, seed: int
    ) -> Predictions | None:
        """Return the job's predictions, or None if it shares with none of those `beside` it."""
        if job not in self._ready:
            self._ready = {}
            if others := self._siblings(job, beside):
                jobs = [job, *others]
                factories = [self._factory(each.task.learner) for each in jobs]
                found = predict_together(factories, job.task.params, fold, seed)
                self._ready = dict(zip(jobs, found, strict=True))
        return self._ready.pop(job, None)

    def _siblings(self, job: Job, beside: Sequence[Job]) -> list[Job]:
        is_timed = job.split.repeat * job.task.settings.folds < TIMED_SPLITS
        if is_timed or not beside or not (together := self._together(job)):
            return []
        return [o for o in beside if _work(o) == _work(job) and self._together(o) is together]

    def _together(self, job: Job) -> Callable[..., Any] | None:
        task = job.task
        needs_its_model = any(each.takes == "model" for each in task.scorings.values())
        if not task.learner.is_ours or task.tuning or task.input or needs_its_model:
            return None
        return getattr(self._factory(task.learner), "_together", None)

    def _find(self, learner: Reference) -> Any:
        with self._code.using(learner) as factory:
            return factory


def _work(job: Job) -> tuple[object, ...]:
    """Return all that shapes a job's predictions, but its learner."""
    task = job.task
    return job.split, task.data, task.settings, task.preparation, task.discretizer, task.params
