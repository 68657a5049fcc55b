"""Runs what the store lacks of some plans, and returns their scores."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.console import Console

from bayesbench.experiment.progress import Forecast, show_progress
from bayesbench.experiment.summarise import summarise
from bayesbench.planning.plan import Plan
from bayesbench.planning.preflight import check_outside_code
from bayesbench.planning.schedule import Schedule, make_schedule
from bayesbench.storage.results import FOLDS, SUMMARY, as_frame
from bayesbench.storage.store import Store
from bayesbench.workers.executor import (
    Compiling,
    Events,
    Executor,
    Failed,
    Finished,
    Started,
    metric_failed,
)
from bayesbench.workers.staging import scratch_folder, stage

if TYPE_CHECKING:
    import pandas as pd

_COMMIT_EVERY = 0.25  # seconds; a commit waits for the disk, and a job may take a millisecond


@dataclass(frozen=True)
class Scored:
    """One plan's `summary` and `folds`, with the columns that a results folder has."""

    summary: "pd.DataFrame"
    folds: "pd.DataFrame"
    failures: list[Failed]


def score(
    plans: list[Plan],
    store: Store,
    executor: Executor,
    workers: int,
    console: Console,
    rerun: Sequence[str] = (),
) -> list[Scored]:
    """Run what the store lacks. The plans must be from one `Planner`."""
    schedule = make_schedule(plans, store, rerun)
    check_outside_code(plans, set(schedule.results))
    failures = run_schedule(schedule, store, executor, workers, console)
    return [scored(plan, store, failures) for plan in plans]


def scored(plan: Plan, store: Store, failures: list[Failed]) -> Scored:
    tables, has_sizes = summarise(plan, store), plan.protocol.has_sizes
    tasks = {result.task for result in plan.results}
    return Scored(
        as_frame(SUMMARY, tables.summary, has_sizes),
        as_frame(FOLDS, tables.folds, has_sizes),
        [failure for failure in failures if failure.job.task in tasks],
    )


def run_schedule(
    schedule: Schedule, store: Store, executor: Executor, workers: int, console: Console
) -> list[Failed]:
    if not schedule.results:
        return []
    store.forget(schedule.replaced)
    failures = []
    with scratch_folder() as folder:
        tasks = [(t, r.planned.dataset, r.planned.resampling) for t, r in schedule.results.items()]
        stage(folder, tasks, schedule.code.snapshots)
        if schedule.costs:
            stream = executor.run(schedule.batches(workers), folder)
            failures += _collect(stream, schedule, store, Forecast(schedule, workers), console)
        if schedule.to_score:
            from bayesbench.experiment.rescoring import score_kept  # it imports numba

            failures += score_kept(schedule, store, folder)
    return failures


def _collect(
    stream: Events, schedule: Schedule, store: Store, forecast: Forecast, console: Console
) -> list[Failed]:
    failures = []
    committed = 0.0
    with closing(stream), show_progress(console, forecast) as display:
        for events in stream:
            for event in events:
                match event:
                    case Started():
                        forecast.start(event.job)
                    case Compiling():
                        forecast.compiling.add(event.job)
                    case Finished():
                        failures += _keep(event, schedule, store)
                        forecast.end(event.job, event.seconds)
                    case Failed():
                        failures.append(event)
                        forecast.end(event.job, None)
            if time.monotonic() - committed > _COMMIT_EVERY:
                store.commit()
                committed = time.monotonic()
            display.refresh()
    store.commit()
    return failures


def _keep(event: Finished, schedule: Schedule, store: Store) -> list[Failed]:
    """Stores the job if its code can be trusted, and returns what failed of it."""
    job, outcome = event.job, event.outcome
    if file := schedule.code.changed_file(job.task, outcome.about):
        return [Failed(job, f"{file} changed during the run, or differs on the worker. Run again")]
    store.add(job, outcome)
    return [metric_failed(job, name, *error) for name, error in outcome.errors.items()]
