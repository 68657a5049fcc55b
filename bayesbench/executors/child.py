"""The worker's side of a supervised process: it runs jobs and tells its parent of each."""

import math
import os
import shutil
import signal
import sys
import threading
import time
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from bayesbench.jobs.job import Job

_this_worker: dict[str, Any] = {}


def start(pipe: Connection, data_folder: Path) -> None:
    from joblib.externals.loky import process_executor

    # loky would take a large dataset for a leak, and restart the worker after every batch.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    sys.stdout = sys.stderr  # standard output is for results
    threading.Thread(target=_exit_with, args=(os.getppid(), data_folder), daemon=True).start()
    _this_worker.update(pipe=pipe, data_folder=data_folder)
    pipe.send(("born", os.getpid()))


def _exit_with(parent: int, data_folder: Path) -> None:
    # An orphan gets a new parent on most systems, but keeps the old number on Windows.
    while os.getppid() == parent and psutil.pid_exists(parent):
        time.sleep(0.3)
    shutil.rmtree(data_folder, ignore_errors=True)  # the parent's scratch copy
    os._exit(1)


def run_batch(batch: list[Job]) -> None:
    from bayesbench.jobs.worker import Worker  # the parent never needs numba

    pipe = _this_worker["pipe"]
    if "worker" not in _this_worker:
        _this_worker["worker"] = Worker(
            _this_worker["data_folder"], lambda waiting: pipe.send(("waiting", waiting))
        )
    for job in batch:
        pipe.send(("waiting", True))
        try:
            outcome, seconds = _this_worker["worker"].run(job)
        except BaseException as error:  # a learner may call exit()
            pipe.send(("failed", f"{type(error).__name__}: {error}", traceback.format_exc()))
        else:
            pipe.send(("finished", outcome, seconds))
