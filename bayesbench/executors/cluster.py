"""Runs batches of jobs on a dask cluster, through joblib. This is the client's side."""

import hashlib
import socket
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from distributed import Client, KilledWorker
from joblib import Parallel, delayed
from joblib._dask import DaskDistributedBackend
from rich.console import Console

from bayesbench._source import follow_imports
from bayesbench.errors import BayesbenchError
from bayesbench.executors.executor import Event, Events, Failed, Finished, Limits
from bayesbench.executors.plugin import RunPlugin, relocated, run_there
from bayesbench.jobs.job import Job
from bayesbench.usercode.identity import identify, worker_digest
from bayesbench.usercode.reference import Reference

_ROUNDS = 3  # in a row without a finished batch, before the rest counts as failed


class _Backend(DaskDistributedBackend):
    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, sum(self.client.nthreads().values()))  # with 1, joblib would stay at home


class DaskExecutor:
    def __init__(self, scheduler: str, limits: Limits, folder: Path, console: Console) -> None:
        self._scheduler, self._limits, self._console = scheduler, limits, console
        # The same for a resumed run, whose supplies then replace those that a killed one left.
        place = f"{socket.gethostname()} {folder.resolve()}".encode(errors="replace")
        self._name = f"bayesbench-{hashlib.sha256(place).hexdigest()[:16]}"

    def run(self, batches: list[list[Job]], data_folder: Path) -> Events:
        tasks = {job.task for batch in batches for job in batch}
        references = {r for task in tasks for r in (task.learner, *task.extras.values()) if r}
        files = {f"data/{f.parent.name}/{f.name}": f for f in data_folder.glob("*/*")}
        moves: dict[Reference, Reference] = {}
        for reference in references:
            moves[reference] = _pack(reference, files)
        identities = {moves[reference]: identify(reference) for reference in references}
        packed = {name: zlib.compress(file.read_bytes(), 1) for name, file in files.items()}
        plugin = RunPlugin(packed, worker_digest(), identities, self._limits)
        sent = {task: relocated(task, moves.__getitem__) for task in tasks}

        pending, rounds = dict(enumerate(batches)), 0
        with self._connected(plugin) as client:
            while pending and rounds < _ROUNDS:
                rounds += 1
                calls = [
                    delayed(run_there)(self._name, number, [Job(sent[t], s) for t, s in batch])
                    for number, batch in pending.items()
                ]
                parallel = Parallel(
                    n_jobs=-1,
                    backend=_Backend(client=client),
                    return_as="generator_unordered",
                    batch_size=1,
                    pre_dispatch="all",
                )
                with suppress(KilledWorker):  # dask gave up on a batch, and joblib on them all
                    for number, ends in parallel(calls):
                        rounds = 0
                        yield list(map(_at_home, ends, pending.pop(number)))
        reason = "the cluster's workers kept dying"
        yield [Failed(job, reason) for batch in pending.values() for job in batch]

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


def _pack(reference: Reference, files: dict[str, Path]) -> Reference:
    """Add a user's file, with the modules beside it that it imports, and say where it will be."""
    if not reference.module.endswith(".py"):
        return reference
    file = Path(reference.module)
    home = f"code/{hashlib.sha256(bytes(file.parent)).hexdigest()[:8]}"
    files |= {
        f"{home}/{f.relative_to(file.parent).as_posix()}": f
        for f in follow_imports([file], file.parent)[0]
        if file.parent in f.parents
    }
    return reference._replace(module=f"{home}/{file.name}")


def _at_home(end: Finished | Failed, job: Job) -> Event:
    return replace(end, job=job)
