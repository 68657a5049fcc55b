"""The worker's side of a supervised process: it runs jobs and tells its parent of each."""

import os
import signal
import sys
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from bayesbench.errors import describe_error


def serve(pipe: Connection, data_folder: Path) -> None:
    """Run batches for as long as the parent lives.

    This is one long task, since between two tasks loky would take a large dataset for a leak.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    os.dup2(2, 1)  # standard output is for results, whatever a learner's C code prints
    sys.stdout = sys.stderr
    try:
        pipe.send(("born", os.getpid()))
        _run_batches(pipe, data_folder)
    except (EOFError, ConnectionError):
        os._exit(1)


def _run_batches(pipe: Connection, data_folder: Path) -> None:
    batch = pipe.recv()  # before the slow import, so that the parent is not kept waiting
    from bayesbench.support.kernels import on_compiling  # the parent never needs numba
    from bayesbench.workers.worker import Worker

    on_compiling.append(lambda: pipe.send(("compiling",)))
    worker = Worker(data_folder, lambda waiting: pipe.send(("waiting", waiting)))
    while True:
        pipe.send(("began",))  # each later job begins as the one before it ends
        for job in batch:
            try:
                outcome, seconds = worker.run(job)
            except BaseException as error:  # a learner may call exit()
                pipe.send(("failed", describe_error(error), traceback.format_exc()))
            else:
                pipe.send(("finished", outcome, seconds))
        batch = pipe.recv()
