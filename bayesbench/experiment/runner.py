"""Runs the jobs that a store lacks. Every command that fits a learner does it through here."""

import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from filelock import FileLock
from rich.console import Console

from bayesbench.data.dataset import save_dataset
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError
from bayesbench.experiment.progress import Forecast, show_progress
from bayesbench.experiment.summarise import summarise
from bayesbench.planning.code import StudyCode
from bayesbench.planning.plan import Plan
from bayesbench.planning.preflight import check_outside_code
from bayesbench.planning.schedule import Schedule, make_schedule
from bayesbench.storage.results import FOLDS, SUMMARY, as_frame
from bayesbench.storage.store import Store, open_store
from bayesbench.support.console import message_console
from bayesbench.usercode.snapshot import snapshot_file
from bayesbench.workers.executor import (
    Compiling,
    Events,
    Executor,
    Failed,
    Finished,
    RunOptions,
    Started,
    metric_failed,
)
from bayesbench.workers.job import listing_file
from bayesbench.workers.pool import Pool

if TYPE_CHECKING:
    import pandas as pd

_COMMIT_EVERY = 0.25  # seconds; a commit waits for the disk, and a job may take a millisecond
_PREFIX, _LOCK = "bayesbench-data-", "in-use.lock"
_SETTLED = 60.0  # seconds, after which a folder's maker has surely taken its lock


@dataclass(frozen=True)
class Scored:
    """One plan's `summary` and `folds`, with the columns that a results folder has."""

    summary: "pd.DataFrame"
    folds: "pd.DataFrame"
    failures: list[Failed]


class Runner:
    """Owns what the studies of one command share: console, downloader, staged data and workers.

    Workers start with the first job and last until its `with` block ends. An `executor` takes
    the place of the one that the options describe.
    """

    def __init__(
        self,
        options: RunOptions | None = None,
        offline: bool = False,
        quiet: bool = False,
        executor: Executor | None = None,
    ) -> None:
        self.options, self.console = options or RunOptions(), message_console(quiet)
        self.downloader = Downloader(self.console, offline)
        self._executor, self._cleanup = executor, ExitStack()
        self._said: set[str] = set()
        self._staged: tuple[StudyCode, Path] | None = None

    def __enter__(self) -> Self:
        self._cleanup.enter_context(self.downloader)
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            self._end_workers()

    def note(self, text: str, heading: str = "Note") -> None:
        """Print a note, unless the user has seen it already."""
        if text not in self._said:
            self._said.add(text)
            self.console.print(f"{heading}: {text}")

    @contextmanager
    def storing_in(self, folder: Path) -> Iterator[Store]:
        """Lock the folder's store, which `score` and `run` use within this block."""
        with open_store(folder, to_write=True) as self._store, ExitStack() as stack:
            if self._store.repair:
                self.note(self._store.repair)
            if address := self.options.scheduler:  # a cluster knows a run by its locked folder
                from bayesbench.workers.cluster import DaskExecutor

                self._executor = DaskExecutor(address, self.options.limits(), folder, self.console)
                stack.callback(self._executor.close)
            yield self._store

    def score(self, plans: list[Plan], rerun: Sequence[str] = ()) -> list[Scored]:
        """Run what the store lacks of one `Planner`'s plans, and return the scores of each."""
        failures = self.run(checked_schedule(plans, self._store, rerun))
        return [scored(plan, self._store, failures) for plan in plans]

    def run(self, schedule: Schedule) -> list[Failed]:
        """Run the schedule's jobs into the store, and return those that failed."""
        if not schedule.results:
            return []
        store, workers, failures = self._store, self.options.workers, []
        store.forget(schedule.replaced)
        folder = self._folder_for(schedule.code)
        _stage(schedule, folder)
        if schedule.costs:
            self._executor = self._executor or Pool(workers, self.options.limits(), self._scratch)
            stream = self._executor.run(schedule.batches(workers), folder)
            failures += _collect(stream, schedule, store, Forecast(schedule, workers), self.console)
        if schedule.to_score:
            from bayesbench.experiment.rescoring import score_kept  # it imports numba

            failures += score_kept(schedule, store, folder)
        return failures

    @cached_property
    def _scratch(self) -> Path:
        return self._cleanup.enter_context(scratch_folder())

    def _folder_for(self, code: StudyCode) -> Path:
        """Return the folder of this study's data and code. In a new one, a worker starts afresh."""
        if self._staged:
            earlier, folder = self._staged
            if earlier is code:
                return folder
            shutil.rmtree(folder, ignore_errors=True)
            # A user's code may have changed its process, which must not reach a study without it.
            users = {name for name, s in earlier.snapshots.items() if s.sources or s.pickled}
            if users - code.snapshots.keys():
                self._end_workers()
        self._staged = code, Path(tempfile.mkdtemp(dir=self._scratch))
        return self._staged[1]

    def _end_workers(self) -> None:
        if self._executor:
            self._executor.close()


def checked_schedule(plans: list[Plan], store: Store, rerun: Sequence[str]) -> Schedule:
    """Return the jobs that the store lacks, after importing the outside code that they run."""
    schedule = make_schedule(plans, store, rerun)
    check_outside_code(plans, set(schedule.results))
    return schedule


def scored(plan: Plan, store: Store, failures: list[Failed]) -> Scored:
    tables, has_sizes = summarise(plan, store), plan.protocol.has_sizes
    tasks = {result.task for result in plan.results}
    return Scored(
        as_frame(SUMMARY, tables.summary, has_sizes),
        as_frame(FOLDS, tables.folds, has_sizes),
        [failure for failure in failures if failure.job.task in tasks],
    )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder, after removing those of killed runs, which may hold gigabytes."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError):  # in use, or another user's
            if time.time() - lock.parent.stat().st_mtime > _SETTLED:
                with FileLock(lock, timeout=0):
                    shutil.rmtree(lock.parent, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, _LOCK)),
    ):
        yield Path(folder)


def _stage(schedule: Schedule, folder: Path) -> None:
    """Write what the jobs read and the folder still lacks. Workers map it, or are sent it."""
    try:
        for task, result in schedule.results.items():
            if not (folder / task.data).exists():
                save_dataset(result.planned.dataset, folder / task.data)
            listing, given = listing_file(folder, task.settings), result.planned.resampling.given
            if listing and given is not None and not listing.exists():
                listing.parent.mkdir(exist_ok=True)
                np.save(listing, given)
            for reference in task.references().values():
                if not (file := snapshot_file(folder, reference.snapshot)).exists():
                    schedule.code.snapshots[reference.snapshot].save(file)
    except OSError as error:
        raise BayesbenchError(
            f"{error.filename or folder}: the workers' copy of the data could not be written "
            f"({error.strerror or 'the disk is full'}). Free some space there, or set TMPDIR to a "
            "folder on another disk."
        ) from None


def _collect(
    stream: Events, schedule: Schedule, store: Store, forecast: Forecast, console: Console
) -> list[Failed]:
    """Store each job as it ends, show the progress, and return the failures."""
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
    """Store the job if its code can be trusted, and return what failed of it."""
    job, outcome = event.job, event.outcome
    if file := schedule.code.changed_file(job.task, outcome.about):
        return [Failed(job, f"{file} changed during the run, or differs on the worker. Run again")]
    store.add(job, outcome)
    return [metric_failed(job, name, *error) for name, error in outcome.errors.items()]
