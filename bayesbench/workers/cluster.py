"""Runs batches of jobs on a dask cluster.

Each dask worker runs them in supervised processes. A learner that hangs or crashes thus costs its
own job, as it does locally, and no dask worker.
"""

import hashlib
import multiprocessing
import shutil
import socket
import tempfile
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker, WorkerPlugin, as_completed, get_worker
from rich.console import Console

from bayesbench.errors import BayesbenchError
from bayesbench.usercode.snapshot import Snapshot, snapshot_file
from bayesbench.workers.executor import Events, Failed, Finished, Limits
from bayesbench.workers.job import Job
from bayesbench.workers.pool import Pool

_TICK = 0.1  # seconds
_PATIENCE = 60.0  # seconds for which a cluster that has lost all its workers may get a new one
_ROUNDS = 3  # times that dask may give up on a batch, before its jobs count as failed


class RunPlugin(WorkerPlugin):
    """Brings the staged data and code to each dask worker, also to one that joins later."""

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
        """Run the jobs, and return how each ended, in order."""
        if self._mismatch:
            raise BayesbenchError(
                f"the dask worker {get_worker().address} has another version of {self._mismatch} "
                "than this machine, so its results could differ. Install the same on both."
            )
        with self._lock:
            pool = self._idle.pop() if self._idle else Pool(1, self._limits, self._folder)
        ends: list[Finished | Failed] = []
        for events in pool.run([batch], self._folder):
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


class DaskExecutor:
    """Keeps its connection, and the processes there, for as long as the staged files stay."""

    def __init__(self, scheduler: str, limits: Limits, folder: Path, console: Console) -> None:
        self._scheduler, self._limits, self._console = scheduler, limits, console
        # The same for a resumed run, whose supplies then replace those that a killed one left.
        place = f"{socket.gethostname()} {folder.resolve()}".encode(errors="replace")
        self._name = f"bayesbench-{hashlib.sha256(place).hexdigest()[:16]}"
        self._client: Client | None = None
        self._sent: set[Path] | None = None

    def run(self, batches: list[list[Job]], data_folder: Path) -> Events:
        with self._connected(data_folder) as client:
            running: dict[Future, tuple[list[Job], int]] = {}
            ending = as_completed(loop=client.loop)

            def submit(batch: list[Job], attempt: int) -> None:
                future = client.submit(run_there, self._name, batch, pure=False)
                running[future] = batch, attempt
                ending.add(future)

            for batch in batches:
                submit(batch, 1)
            attendance = _Attendance(client, self._console)
            while running:
                if not ending.has_ready():
                    if client.status != "running":
                        raise ConnectionError("the scheduler has gone")
                    attendance.check()
                    time.sleep(_TICK)
                    yield []
                    continue
                future = next(ending)
                batch, attempt = running.pop(future)
                try:
                    ends = future.result()
                except KilledWorker:
                    if attempt < _ROUNDS:
                        submit(batch, attempt + 1)
                        continue
                    ends = [Failed(job, "the cluster's workers kept dying") for job in batch]
                yield [replace(end, job=job) for end, job in zip(ends, batch, strict=True)]

    def close(self) -> None:
        client, self._client, self._sent = self._client, None, None
        if client:
            with suppress(Exception):  # the scheduler may be gone
                if client.status == "running":
                    client.unregister_worker_plugin(self._name)
                client.close(timeout=1)

    @contextmanager
    def _connected(self, data_folder: Path) -> Iterator[Client]:
        try:
            client = self._client or Client(self._scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BayesbenchError(
                f"--scheduler: nothing answers at {self._scheduler} ({error}). Give the address "
                "that `dask scheduler` prints."
            ) from None
        self._client = client
        try:
            if (files := set(data_folder.glob("*/*"))) != self._sent:
                client.register_plugin(RunPlugin(data_folder, self._limits), name=self._name)
                self._sent = files
            if not client.nthreads():
                self._console.print("Waiting for the cluster's first worker.")
                client.wait_for_workers(1)
            yield client
        except BayesbenchError:
            raise
        except Exception as error:
            raise BayesbenchError(
                f"the cluster at {self._scheduler} failed ({type(error).__name__}: {error}). What "
                "was done is kept: see that it runs and has bayesbench, then run again to resume."
            ) from None


class _Attendance:
    """Ends a run whose workers have all gone, for which dask would wait for ever."""

    def __init__(self, client: Client, console: Console) -> None:
        self._client, self._console = client, console
        self._asked = time.monotonic()
        self._empty_since: float | None = None

    def check(self) -> None:
        if (now := time.monotonic()) - self._asked < 10 * _TICK:
            return
        self._asked = now
        if self._client.nthreads():
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = now
            self._console.print(
                f"The cluster's last worker has gone. Waiting {_PATIENCE:g} s for another."
            )
        elif now - self._empty_since > _PATIENCE:
            raise BayesbenchError(
                "the cluster's last worker has gone, and no other has joined. What was done is "
                "kept: start a worker, then run again to resume."
            )
