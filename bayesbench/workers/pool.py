"""Runs batches of jobs on supervised processes of this machine.

Every worker is a joblib (loky) pool of one, since a pool gives up all its work when one of its
processes dies or has to be killed.
"""

import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import wait
from pathlib import Path

import psutil

from bayesbench.workers import child, guard
from bayesbench.workers.executor import (
    Compiling,
    Event,
    Events,
    Failed,
    Finished,
    Limits,
    Started,
)
from bayesbench.workers.job import Job

_THREAD_LIMITS = dict.fromkeys(
    [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")]
    + ["VECLIB_MAXIMUM_THREADS"],
    "1",
)
_TICK = 0.1  # seconds
_NAP, _MANY = 0.01, 12  # seconds, and the jobs that outlast them
_ASLEEP = 2.0  # a longer gap between two looks means that the machine slept


class Pool:
    """Workers that are started as needed, replaced when lost, and kept until it is closed.

    If this process is killed, the workers end and the folder `scratch` is removed.
    """

    def __init__(self, size: int, limits: Limits, scratch: Path) -> None:
        self._size, self._limits, self._scratch = size, limits, scratch
        self._members: list[_Process] = []

    def run(self, batches: list[list[Job]], data_folder: Path) -> Events:
        try:
            yield from self._run(deque(batches), data_folder)
        except BaseException:
            self.close()  # or the next call would get what is left of these jobs
            raise

    def _run(self, waiting: deque[list[Job]], data_folder: Path) -> Events:
        members = self._members
        while waiting or any(process.jobs for process in members):
            for process in members:
                if waiting and not process.jobs:
                    process.give(waiting.popleft(), data_folder)
            while waiting and len(members) < self._size:
                members.append(_Process(self._scratch, self._limits))
                members[-1].give(waiting.popleft(), data_folder)
            # Waking for each of many short jobs would take a fifth of a core from the workers.
            if min(len(process.jobs) or _MANY for process in members) >= _MANY:
                time.sleep(_NAP)
            wait([process.pipe for process in members], _TICK)
            events = [event for process in members for event in process.events()]
            for process in [process for process in members if process.is_lost]:
                members.remove(process)
                if process.jobs:
                    waiting.appendleft(list(process.jobs))
                process.stop()
            yield events

    def close(self) -> None:
        while self._members:
            self._members.pop().stop()


class _Process:
    """The parent's side of one worker."""

    def __init__(self, scratch: Path, limits: Limits) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.pipe, self._far_end = Pipe()
        self._pool = ProcessPoolExecutor(1, env=_THREAD_LIMITS)
        is_timed, is_limited = bool(limits.seconds), limits != Limits()
        self._future = self._pool.submit(child.serve, self._far_end, is_timed, is_limited)
        self._scratch = self._data_folder = scratch
        self._guard: subprocess.Popen[bytes] | None = None
        self._limits = limits
        self.jobs: deque[Job] = deque()
        self.is_lost = False
        self._pid: int | None = None
        self._is_fresh, self._has_started, self._is_running = True, False, False
        self._spent = 0.0
        self._looked = self._weighed = time.monotonic()

    def give(self, batch: list[Job], data_folder: Path) -> None:
        self._data_folder = data_folder
        self.jobs.extend(batch)
        if self._pid is not None:  # else when it is born, since a full pipe would block
            self._send_jobs()

    def events(self) -> Iterator[Event]:
        if self.is_lost:
            return
        now = time.monotonic()
        self._spent += min(now - self._looked, _ASLEEP) * self._is_running
        self._looked = now
        # Asked first, so that all that a dead worker sent is read before it is blamed.
        death = self._future.exception() if self.jobs and self._future.done() else None
        try:
            yield from self._messages()
        except (EOFError, OSError):  # perhaps in the middle of a message
            self.is_lost = True
            with suppress(TimeoutError):
                death = self._future.exception(1.0)
        if not self.jobs:
            return
        if death or self.is_lost:
            self.is_lost = True
            if self._has_started or self._is_fresh:
                yield Failed(self._end_job(), "the worker process died", str(death or ""))
        elif (seconds := self._limits.seconds) and self._spent > seconds:
            self.is_lost = True
            yield Failed(self._end_job(), f"it ran past the time-out of {seconds:g} s")
        elif (memory := self._limits.memory) and self._resident_bytes() > memory:
            self.is_lost = True
            if self._is_fresh:  # else an earlier job may hold the memory, so it is tried afresh
                yield Failed(self._end_job(), f"it passed the memory limit of {memory / 1e9:g} GB")

    def stop(self) -> None:
        if self._guard:
            self._guard.kill()
            self._guard.communicate()
        # Killed even when idle: it has nothing to save, and a learner's thread could hold it up.
        self._pool.shutdown(wait=True, kill_workers=True)
        self.pipe.close()
        self._far_end.close()

    def _send_jobs(self) -> None:
        try:
            self.pipe.send((self._data_folder, list(self.jobs)))
        except OSError:  # it died while idle, for which no job is to blame
            self.is_lost = True

    def _messages(self) -> Iterator[Event]:
        while self.pipe.poll():
            kind, *content = self.pipe.recv()
            if kind == "born":
                [self._pid] = content
                self._far_end.close()  # so that its death ends a read
                self._guard = _start_guard(content[0], self._scratch)
                self._send_jobs()
            elif kind == "waiting":
                self._is_running = not content[0]
            elif kind == "compiling":
                yield Compiling(self.jobs[0])
            else:
                if kind != "began":
                    yield (Finished if kind == "finished" else Failed)(self._end_job(), *content)
                if self.jobs:
                    self._has_started = True
                    yield Started(self.jobs[0])

    def _resident_bytes(self) -> int:
        if self._pid is None or self._looked - self._weighed < _TICK:
            return 0
        self._weighed = self._looked
        try:
            process = psutil.Process(self._pid)
            return sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
        except psutil.Error:
            return 0

    def _end_job(self) -> Job:
        self._spent, self._is_running, self._has_started, self._is_fresh = 0.0, False, False, False
        return self.jobs.popleft()


def _start_guard(worker: int, scratch: Path) -> subprocess.Popen[bytes]:
    line = [sys.executable, "-P", guard.__file__, str(worker), str(scratch)]
    silent = subprocess.DEVNULL
    # In a session of its own, so that Ctrl-C does not reach it.
    return subprocess.Popen(
        line, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True
    )
