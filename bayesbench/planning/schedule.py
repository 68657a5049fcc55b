"""Finds the jobs that are not yet stored, and orders them into batches."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.planning.code import StudyCode
from bayesbench.planning.plan import Plan, PlannedResult
from bayesbench.planning.selection import is_named
from bayesbench.protocols.splits import Split
from bayesbench.storage.store import JobContents, Store
from bayesbench.workers.job import KEPT, POOLED, Job, Task

_BATCH_SECONDS = 0.2
_BATCHES_EACH = 32


@dataclass
class Schedule:
    code: StudyCode
    costs: dict[Job, float] = field(default_factory=dict)  # estimated seconds of each job to run
    results: dict[Task, PlannedResult] = field(default_factory=dict)  # the first to need each
    replaced: list[Job] = field(default_factory=list)  # stored, but asked to run again
    causes: dict[Task, str] = field(default_factory=dict)  # why a task's stored jobs are replaced
    # The extras that a task's stored jobs do not hold.
    lacking: dict[Task, set[str]] = field(default_factory=lambda: defaultdict(set))
    versions: list[Mapping[str, str]] = field(default_factory=list)  # that made the stored jobs
    # All the splits of each task that gets some score from kept predictions, after the jobs.
    to_score: dict[Task, list[Split]] = field(default_factory=dict)
    n_stored: int = 0
    n_rescored: int = 0  # of those stored, the jobs that get such a score

    def batches(self, workers: int = 1) -> list[list[Job]]:
        """Group short jobs into blocks of splits and learners, and return the longest first.

        A split's jobs share its preprocessing, while that leaves every worker many batches.
        """
        per_split = max(_BATCH_SECONDS, sum(self.costs.values()) / (_BATCHES_EACH * workers))
        groups: dict[object, list[Job]] = defaultdict(list)
        # Our costliest learner has the most to compile, so it comes first on its split.
        for job in sorted(
            self.costs, key=lambda job: (job.split, not job.task.learner.is_ours, -self.costs[job])
        ):
            groups[job.task.data, job.task.settings, job.task.preparation].append(job)
        batches: list[list[Job]] = []
        for jobs in groups.values():
            total, last_split = math.inf, None
            for job in jobs:
                total += self.costs[job]
                if total > (per_split if job.split == last_split else _BATCH_SECONDS):
                    batches.append([])
                    total = self.costs[job]
                batches[-1].append(job)
                last_split = job.split
        batches.sort(key=lambda batch: -max(self.costs[job] for job in batch))
        # Workers that begin with different learners compile different kernels, side by side.
        for batch in batches[1:workers:2]:
            batch.reverse()
        return batches


def make_schedule(plans: list[Plan], store: Store, rerun: Sequence[str] = ()) -> Schedule:
    schedule = Schedule(plans[0].code)
    wanted: dict[Task, dict[Split, PlannedResult]] = defaultdict(dict)
    forced = set()
    for plan in plans:
        for result in (result for result in plan.results if result not in plan.reused):
            splits = dict.fromkeys(result.planned.resampling.splits, result)
            wanted[result.task] = splits | wanted[result.task]
            if is_named(result.learner, rerun):
                forced.add(result.task)
    for task, splits in wanted.items():
        _add_task(schedule, task, splits, store.contents(task.key), task in forced)
    return schedule


def _add_task(
    schedule: Schedule,
    task: Task,
    splits: dict[Split, PlannedResult],
    stored: dict[Split, JobContents],
    is_forced: bool,
) -> None:
    estimates: dict[tuple[PlannedResult, int], float] = {}
    is_pooled, is_scored = any(name.startswith(POOLED) for name in task.extras), False
    for split, result in splits.items():
        if job := stored.get(split):
            changed = schedule.code.changed_file(task, job.about)
            if is_forced or changed:
                schedule.causes[task] = f"{changed} changed" if changed else "--rerun asks for it"
                schedule.replaced.append(Job(task, split))
            elif lacking := {name for name in task.extras if _needs_a_fit(name, job)}:
                schedule.lacking[task] |= lacking
            else:
                schedule.n_stored += 1
                if task.extras.keys() - job.holds:
                    schedule.n_rescored += 1
                    schedule.results.setdefault(task, result)
                    is_scored = True
                if job.about.versions not in schedule.versions:
                    schedule.versions.append(job.about.versions)
                continue
        schedule.results.setdefault(task, result)
        if (result, split.size) not in estimates:
            estimates[result, split.size] = estimate(result, split)
        schedule.costs[Job(task, split)] = estimates[result, split.size]
    if is_scored or (is_pooled and task in schedule.results):
        schedule.to_score[task] = list(splits)


def _needs_a_fit(extra: str, job: JobContents) -> bool:
    if extra in job.holds or extra.startswith(POOLED):  # what that needs is an extra too
        return False
    is_of_model = extra in METRICS and METRICS[extra].needs == "model"
    return is_of_model or not job.holds >= KEPT


def estimate(result: PlannedResult, split: Split) -> float:
    dataset = result.planned.dataset
    n_train, n_test = result.planned.resampling.sizes(split)
    n_attributes, n_classes = len(dataset.table.schema.names), len(dataset.classes)
    overhead = 5e-4 + 5e-9 * len(dataset) * (n_attributes + 10)
    seconds = 0.05 + 1e-6 * n_train * n_attributes  # if unknown, it is taken to be slow
    if spec := SPECS.get(result.learner.entry.learner):
        seconds = spec.cost(n_train, n_test, n_attributes, n_classes, result.learner.params)
    tuning = result.task.tuning
    return overhead + seconds * (1 + (len(tuning.candidates) * tuning.folds if tuning else 0))
