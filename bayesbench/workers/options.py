"""Where jobs run, and what each may take. None of this changes a result."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from rich.console import Console

from bayesbench.errors import BayesbenchError, suggest
from bayesbench.workers.executor import Executor, Limits, parse_size

BACKENDS = ("loky", "dask")


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    timeout: float | None = None
    memory_limit: str | int | None = None
    backend: str | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        self._limits()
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

    def executor(self, folder: Path, console: Console) -> Executor:
        if self.scheduler:
            from bayesbench.workers.cluster import DaskExecutor

            return DaskExecutor(self.scheduler, self._limits(), folder, console)
        from bayesbench.workers.pool import LocalExecutor

        return LocalExecutor(self.workers, self._limits())

    def _limits(self) -> Limits:
        memory = None if self.memory_limit is None else parse_size(self.memory_limit)
        return Limits(self.timeout, memory)
