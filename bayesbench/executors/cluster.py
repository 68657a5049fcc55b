"""Runs batches of jobs on a dask cluster. This is the client's side."""

import hashlib
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from distributed import Client, Future, KilledWorker, as_completed
from rich.console import Console

from bayesbench.errors import BayesbenchError
from bayesbench.executors.executor import Events, Failed, Limits
from bayesbench.executors.plugin import RunPlugin, run_there
from bayesbench.jobs.job import Job

_TICK = 0.1  # seconds
_PATIENCE = 60.0  # seconds for which a cluster that has lost all its workers may get a new one
_ROUNDS = 3  # times that dask may give up on a batch, before its jobs count as failed


class DaskExecutor:
    def __init__(self, scheduler: str, limits: Limits, folder: Path, console: Console) -> None:
        self._scheduler, self._limits, self._console = scheduler, limits, console
        # The same for a resumed run, whose supplies then replace those that a killed one left.
        place = f"{socket.gethostname()} {folder.resolve()}".encode(errors="replace")
        self._name = f"bayesbench-{hashlib.sha256(place).hexdigest()[:16]}"

    def run(self, batches: list[list[Job]], data_folder: Path) -> Events:
        with self._connected(RunPlugin(data_folder, self._limits)) as client:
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

    @contextmanager
    def _connected(self, plugin: RunPlugin) -> Iterator[Client]:
        try:
            client = Client(self._scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BayesbenchError(
                f"--scheduler: nothing answers at {self._scheduler} ({error}). Give the address "
                "that `dask scheduler` prints."
            ) from None
        try:
            client.register_plugin(plugin, name=self._name)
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
        finally:
            with suppress(Exception):  # the scheduler may be gone
                if client.status == "running":
                    client.unregister_worker_plugin(self._name)
                client.close(timeout=1)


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
