"""The worker's side of a supervised process: it runs jobs and tells its parent of each."""

import gc
import os
import signal
import sys
import traceback
from multiprocessing.connection import Connection

from bayesbench.errors import describe_error


def serve(pipe: Connection, is_timed: bool, is_limited: bool) -> None:
    """Run batches for as long as the parent lives.

    This is one long task, since between two tasks loky would take a large dataset for a leak.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    os.dup2(2, 1)  # standard output is for results, whatever a learner's C code prints
    sys.stdout = sys.stderr
    try:
        pipe.send(("born", os.getpid()))
        _run_batches(pipe, is_timed, is_limited)
    except (EOFError, ConnectionError):
        os._exit(1)


def _run_batches(pipe: Connection, is_timed: bool, is_limited: bool) -> None:
    """Send one message as each job ends, and under a time-out one more as its learner starts."""
    folder, batch = pipe.recv()  # before the slow import, so that the parent is not kept waiting
    from bayesbench.support.kernels import on_compiling  # the parent never needs numba
    from bayesbench.workers.job import with_later
    from bayesbench.workers.worker import Worker

    on_compiling.append(lambda: pipe.send(("compiling",)))
    environment = dict(os.environ)
    while True:  # once for each folder, so that no study meets the code or data of another
        own = folder
        worker = Worker(own, lambda waiting: pipe.send(("waiting", waiting)) if is_timed else None)
        while folder == own:
            pipe.send(("began",))  # each later job begins as the one before it ends
            for job, later in with_later(batch):
                try:
                    # A job must not pass its limit through the work of another.
                    outcome, seconds = worker.run(job, () if is_limited else later)
                except BaseException as error:  # a learner may call exit()
                    pipe.send(("failed", describe_error(error), traceback.format_exc()))
                else:
                    pipe.send(("finished", outcome, seconds))
            folder, batch = pipe.recv()
        worker.close()
        del worker
        gc.collect()
        os.environ.clear()
        os.environ.update(environment)
