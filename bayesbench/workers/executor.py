"""What every way of running jobs has in common."""

import re
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bayesbench.errors import BayesbenchError
from bayesbench.workers.job import Job, Outcome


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


@dataclass(frozen=True)
class Limits:
    """What one job may take."""

    seconds: float | None = None
    memory: int | None = None  # resident bytes of its worker, with the processes that it starts


def parse_size(size: str | int) -> int:
    """Bytes, from a number of them or from a text such as "4GB" or "512 MiB"."""
    parts = re.fullmatch(r"(?i)(\d+\.?\d*) *(?:([kmgt])(i?))?b?", str(size).strip())
    if parts:
        power = " kmgt".index((parts[2] or " ").lower())
        if (total := int(float(parts[1]) * (1024 if parts[3] else 1000) ** power)) >= 10**8:
            return total
    raise BayesbenchError(f"the memory limit is '{size}'. Write it like 4GB, and 100MB at least.")


def metric_failed(job: Job, stored_name: str, reason: str, details: str) -> Failed:
    return Failed(job, f"the metric {stored_name.partition('@')[0]} failed: {reason}", details)
