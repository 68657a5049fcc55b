"""How many jobs a replication has left, and roughly how long they will take."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from bayesbench.experiment.workflow import StudyRun
from bayesbench.metrics.table import TIMES
from bayesbench.storage.manifest import MANIFEST
from bayesbench.storage.results import open_results
from bayesbench.support.paths import shipped

_OVERHEAD = 1.25  # preprocessing and scoring, as a factor on the learners' own time
_PER_JOB = 0.001  # seconds


def forecast(paper: str, runs: Mapping[str, StudyRun]) -> Iterator[tuple[str, int, float]]:
    """(study, jobs, CPU seconds). A job that two studies share runs in the first."""
    seen: set[object] = set()
    for study, run in runs.items():
        schedule = run.preview()
        measured = _shipped_seconds(shipped("results") / paper / study) if schedule.costs else {}
        seconds = [
            # A learning curve's sizes share a result, so one measured time would not serve.
            cost if job.split.size else measured.get(schedule.results[job.task].key, cost)
            for job, cost in schedule.costs.items()
            if (job.task.key, job.split) not in seen
        ]
        for result in (result for plan in run.all_plans for result in plan.results):
            seen.update((result.task.key, split) for split in result.planned.resampling.splits)
        yield study, len(seconds), sum(seconds)


def _shipped_seconds(folder: Path) -> dict[str, float]:
    """Of one job of each result, in our own run. That is a better guide than a cost model."""
    if not (folder / MANIFEST).is_file():
        return {}
    results = open_results(folder)
    times = results.summary[results.summary["metric"].isin(TIMES)]
    keys = results.facts.result_keys
    return {
        keys[dataset][learner]: _PER_JOB + _OVERHEAD * seconds
        for (dataset, learner), seconds in times.groupby(["dataset", "learner"])["value"]
        .sum()
        .items()
        if learner in keys.get(dataset, {})
    }
