"""Scores plans and returns frames. It writes to the store alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.console import Console

from bayesbench.experiment.runner import run_schedule
from bayesbench.experiment.summarise import summarise
from bayesbench.planning.plan import Plan
from bayesbench.planning.preflight import check_outside_code
from bayesbench.planning.schedule import make_schedule
from bayesbench.storage.results import FOLDS, SUMMARY, as_frame
from bayesbench.storage.store import Store
from bayesbench.workers.executor import Executor, Failed

if TYPE_CHECKING:
    import pandas as pd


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
