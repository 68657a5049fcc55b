"""A run's presence on one dask worker: its files, and the supervised processes that run its jobs.

A learner that hangs or crashes thus costs its own job, as it does locally, and no dask worker.
"""

import multiprocessing
import shutil
import tempfile
import threading
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker

from bayesbench.errors import BayesbenchError
from bayesbench.executors.executor import Failed, Finished, Limits, Started
from bayesbench.executors.local import Pool
from bayesbench.jobs.job import Job, Task
from bayesbench.usercode.identity import identify, worker_digest
from bayesbench.usercode.reference import Reference


def relocated(task: Task, move: Callable[[Reference], Reference]) -> Task:
    extras = {name: function and move(function) for name, function in task.extras.items()}
    return replace(task, learner=move(task.learner), extras=extras)


class RunPlugin(WorkerPlugin):
    """dask gives this once to each worker, also to one that joins later."""

    def __init__(
        self,
        files: dict[str, bytes],
        worker_digest: str,
        identities: dict[Reference, dict[str, str]],
        limits: Limits,
    ) -> None:
        self._files, self._worker_digest, self._identities = files, worker_digest, identities
        self._limits = limits

    def setup(self, worker: Any) -> None:
        multiprocessing.current_process().daemon = False  # a daemon may start no process
        self._folder = Path(tempfile.mkdtemp(prefix="bayesbench-", dir=worker.local_directory))
        for name, content in self._files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(zlib.decompress(content))
        self._files = {}
        self._idle: list[Pool] = []
        self._lock, self._is_closed = threading.Lock(), False
        self._mismatch = self._find_mismatch()

    def teardown(self, worker: Any) -> None:
        with self._lock:
            self._is_closed = True
        for pool in self._idle:
            pool.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def run(self, batch: list[Job]) -> list[Finished | Failed]:
        """The end of each job, in order."""
        if self._mismatch:
            raise BayesbenchError(
                f"the dask worker {get_worker().address} has another {self._mismatch} than this "
                "machine, so its results could differ. Install the same versions on both."
            )
        with self._lock:
            pool = self._idle.pop() if self._idle else Pool(1, self._limits, self._folder / "data")
        ends: list[Finished | Failed] = []
        for events in pool.run(
            [[Job(relocated(task, self._here), split) for task, split in batch]]
        ):
            ends += [event for event in events if not isinstance(event, Started)]
            if self._is_closed:
                break
        with self._lock:
            if not self._is_closed:
                self._idle.append(pool)
                return ends
        pool.close()
        raise InterruptedError("the run was stopped")

    def _here(self, reference: Reference) -> Reference:
        if not reference.module.endswith(".py"):
            return reference
        return reference._replace(module=str(self._folder / reference.module))

    def _find_mismatch(self) -> str:
        if worker_digest() != self._worker_digest:
            return "bayesbench"
        for reference, wanted in self._identities.items():
            found = identify(self._here(reference))
            for part in wanted:
                if found.get(part) != wanted[part]:
                    return f"version of {reference.attribute if part == 'code' else part}"
        return ""


def run_there(name: str, number: int, batch: list[Job]) -> tuple[int, list[Finished | Failed]]:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, RunPlugin)
    return number, plugin.run(batch)
