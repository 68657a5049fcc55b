"""A run's presence on one dask worker: its files, and the supervised processes that run its jobs.

A learner that hangs or crashes thus costs its own job, as it does locally, and no dask worker.
"""

import multiprocessing
import shutil
import tempfile
import threading
import zlib
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker

from bayesbench.errors import BayesbenchError
from bayesbench.executors.executor import Failed, Finished, Limits
from bayesbench.executors.local import Pool
from bayesbench.jobs.job import Job
from bayesbench.usercode.snapshot import Snapshot, snapshot_file


class RunPlugin(WorkerPlugin):
    """dask gives this once to each worker, also to one that joins later."""

    def __init__(self, data_folder: Path, limits: Limits) -> None:
        self._limits = limits
        self._files = {
            f"{file.parent.name}/{file.name}": zlib.compress(file.read_bytes(), 1)
            for file in data_folder.glob("*/*")
        }

    def setup(self, worker: Any) -> None:
        multiprocessing.current_process().daemon = False  # a daemon may start no process
        self._folder = Path(tempfile.mkdtemp(prefix="bayesbench-", dir=worker.local_directory))
        for name, content in self._files.items():
            (self._folder / name).parent.mkdir(exist_ok=True)
            (self._folder / name).write_bytes(zlib.decompress(content))
        self._files = {}
        self._idle: list[Pool] = []
        self._lock, self._is_closed = threading.Lock(), False
        snapshots = map(Snapshot.read, self._folder.glob(str(snapshot_file(Path(), "*"))))
        self._mismatch = next(filter(None, map(Snapshot.mismatch, snapshots)), "")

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
                f"the dask worker {get_worker().address} has another version of {self._mismatch} "
                "than this machine, so its results could differ. Install the same on both."
            )
        with self._lock:
            pool = self._idle.pop() if self._idle else Pool(1, self._limits, self._folder)
        ends: list[Finished | Failed] = []
        for events in pool.run([batch]):
            ends += [event for event in events if isinstance(event, Finished | Failed)]
            if self._is_closed:
                break
        with self._lock:
            if not self._is_closed:
                self._idle.append(pool)
                return ends
        pool.close()
        raise InterruptedError("the run was stopped")


def run_there(name: str, batch: list[Job]) -> list[Finished | Failed]:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, RunPlugin)
    return plugin.run(batch)
