"""What every way of running jobs has in common: its options, and the events that it reports."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from pydantic import ByteSize, TypeAdapter, ValidationError

from bayesbench.errors import BayesbenchError, suggest
from bayesbench.workers.job import Job, Outcome

BACKENDS = ("loky", "dask")


@dataclass(frozen=True)
class Started:
    job: Job


@dataclass(frozen=True)
class Compiling:
    """The job waits for kernels that this machine has not compiled before."""

    job: Job


@dataclass(frozen=True)
class Finished:
    job: Job
    outcome: Outcome
    seconds: float


@dataclass(frozen=True)
class Failed:
    job: Job
    reason: str
    details: str = ""


Event = Started | Compiling | Finished | Failed
Events = Generator[list[Event], None, None]


class Executor(Protocol):
    def run(self, batches: list[list[Job]], data_folder: Path) -> Events:
        """Yield what has happened, several times a second, until every job has ended."""

    def close(self) -> None:
        """End the workers. A later `run` starts new ones."""


@dataclass(frozen=True)
class Limits:
    """What one job may take."""

    seconds: float | None = None
    memory: int | None = None  # resident bytes of its worker, with the processes that it starts


@dataclass(frozen=True)
class RunOptions:
    """Where jobs run, and what each may take. None of this changes a result."""

    jobs: int | None = None
    timeout: float | None = None
    memory_limit: str | int | None = None
    backend: str | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        for name, value in {"jobs": self.jobs, "timeout": self.timeout}.items():
            if value is not None and value <= 0:
                raise BayesbenchError(f"{name} must be above 0, not {value}.")
        self.limits()
        if self.backend not in (None, *BACKENDS):
            raise BayesbenchError(
                f"unknown backend '{self.backend}'. {suggest(self.backend, BACKENDS)}"
            )
        if self.backend == "dask" and not self.scheduler:
            raise BayesbenchError("--backend dask needs --scheduler, as in tcp://HOST:8786.")
        if self.backend == "loky" and self.scheduler:
            raise BayesbenchError("--scheduler goes with --backend dask. Remove one of them.")
        if self.scheduler and not find_spec("distributed"):
            raise BayesbenchError("dask is not installed. Run `pip install dask distributed`.")

    @property
    def workers(self) -> int:
        from joblib import cpu_count

        return self.jobs or cpu_count()

    def limits(self) -> Limits:
        if (size := self.memory_limit) is None:
            return Limits(self.timeout)
        with suppress(ValidationError):  # `4G` is taken as well, since schedulers write it so
            memory = TypeAdapter(ByteSize).validate_python(
                f"{size}B" if str(size).lower().endswith(("k", "m", "g", "t", "i")) else size
            )
            if memory >= 10**8:
                return Limits(self.timeout, int(memory))
        raise BayesbenchError(
            f"the memory limit is '{size}'. Write it like 4GB, and 100MB at least."
        )


def metric_failed(job: Job, stored_name: str, reason: str, details: str) -> Failed:
    return Failed(job, f"the metric {stored_name.partition('@')[0]} failed: {reason}", details)
