"""How many jobs a replication has left, and roughly how long they will take."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from bayesbench._paths import shipped
from bayesbench.config.metrics import TIMES
from bayesbench.experiment.workflow import StudyRun
from bayesbench.storage.results import MANIFEST, open_results

_OVERHEAD = 1.25  # preprocessing and scoring, as a factor on the learners' own time
_PER_JOB = 0.001  # seconds


def forecast(paper: str, runs: Mapping[str, StudyRun]) -> Iterator[tuple[str, int, float]]:
    """(study, jobs, CPU seconds). A job that two studies share runs in the first."""
    seen: set[object] = set()
    for study, run in runs.items():
        schedule = run.preview()
        measured = _shipped_seconds(shipped("results") / paper / study) if schedule.costs else {}
        seconds = [
            # A learning curve's sizes share a cell, so one measured time would not serve.
            cost if job.slot.size else measured.get(schedule.cells[job.task].recipe, cost)
            for job, cost in schedule.costs.items()
            if (job.task.key, job.slot) not in seen
        ]
        for cell in (cell for plan in run.plans for cell in plan.cells):
            seen.update((cell.task.key, slot) for slot in cell.subject.design.slots)
        yield study, len(seconds), sum(seconds)


def _shipped_seconds(folder: Path) -> dict[str, float]:
    """Of one job of each cell, in our own run. That is a better guide than a cost model."""
    if not (folder / MANIFEST).is_file():
        return {}
    results = open_results(folder)
    times = results.summary[results.summary["metric"].isin(TIMES)]
    cells = results.manifest["cells"]
    return {
        cells[dataset][learner]: _PER_JOB + _OVERHEAD * seconds
        for (dataset, learner), seconds in times.groupby(["dataset", "learner"])["value"]
        .sum()
        .items()
        if learner in cells.get(dataset, {})
    }
