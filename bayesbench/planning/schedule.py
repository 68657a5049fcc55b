"""Finds the jobs that are not yet stored, and orders them into batches."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from bayesbench.jobs.job import Job, Task
from bayesbench.learners.registry import SPECS
from bayesbench.planning.plan import Cell, Plan
from bayesbench.planning.selection import is_named
from bayesbench.protocols.splits import Slot
from bayesbench.storage.store import Store

_BATCH_SECONDS = 0.2
_BATCHES_EACH = 32


@dataclass
class Schedule:
    costs: dict[Job, float] = field(default_factory=dict)  # estimated seconds of each job to run
    cells: dict[Task, Cell] = field(default_factory=dict)  # the first cell that needs each task
    replaced: list[Job] = field(default_factory=list)  # stored, but asked to run again
    n_stored: int = 0

    def batches(self, workers: int = 1) -> list[list[Job]]:
        """Longest jobs first. Short ones go together, and so do those that share a split.

        They then share its preprocessing, but only while every worker still gets many batches.
        """
        per_split = max(_BATCH_SECONDS, sum(self.costs.values()) / (_BATCHES_EACH * workers))
        groups: dict[object, list[Job]] = defaultdict(list)
        for job in sorted(self.costs, key=lambda job: (job.slot, -self.costs[job])):
            groups[job.task.data, job.task.scheme, job.task.preparation].append(job)
        batches: list[list[Job]] = []
        for jobs in groups.values():
            total, last_slot = math.inf, None
            for job in jobs:
                total += self.costs[job]
                if total > (per_split if job.slot == last_slot else _BATCH_SECONDS):
                    batches.append([])
                    total = self.costs[job]
                batches[-1].append(job)
                last_slot = job.slot
        return sorted(batches, key=lambda batch: -max(self.costs[job] for job in batch))


def make_schedule(plans: list[Plan], store: Store, rerun: Sequence[str]) -> Schedule:
    schedule = Schedule()
    wanted: dict[Task, dict[Slot, Cell]] = defaultdict(dict)
    forced = set()
    for cell in (cell for plan in plans for cell in plan.cells if cell not in plan.reused):
        wanted[cell.task] = dict.fromkeys(cell.subject.design.slots, cell) | wanted[cell.task]
        if is_named(cell.learner, rerun):
            forced.add(cell.task)
    for task, slots in wanted.items():
        stored = store.slots_holding(task.key, set(task.extras))
        estimates: dict[tuple[Cell, int], float] = {}
        for slot, cell in slots.items():
            if slot in stored and task not in forced:
                schedule.n_stored += 1
                continue
            if slot in stored:
                schedule.replaced.append(Job(task, slot))
            schedule.cells.setdefault(task, cell)
            if (cell, slot.size) not in estimates:
                estimates[cell, slot.size] = _estimate(cell, slot)
            schedule.costs[Job(task, slot)] = estimates[cell, slot.size]
    return schedule


def _estimate(cell: Cell, slot: Slot) -> float:
    dataset = cell.subject.dataset
    n_train, n_test = cell.subject.design.sizes(slot)
    n_attributes, n_classes = len(dataset._table.schema.names), len(dataset.classes)
    overhead = 5e-4 + 5e-9 * len(dataset) * (n_attributes + 10)
    seconds = 0.05 + 1e-6 * n_train * n_attributes  # if unknown, it is taken to be slow
    if spec := SPECS.get(cell.learner.entry.learner):
        seconds = spec.cost(n_train, n_test, n_attributes, n_classes, cell.learner.params)
    tuning = cell.task.tuning
    return overhead + seconds * (1 + (len(tuning.candidates) * tuning.folds if tuning else 0))
