"""Run as a script beside each worker, to end it and its subprocesses if the parent is killed.

A thread in the worker could not do that while a learner's C code holds the interpreter's lock.
"""

import sys

if __name__ == "__main__":
    sys.stdin.read()  # returns when the parent's end of the pipe closes

    import shutil
    from contextlib import suppress

    import psutil

    with suppress(psutil.Error):
        worker = psutil.Process(int(sys.argv[1]))
        for process in (worker, *worker.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()
    shutil.rmtree(sys.argv[2], ignore_errors=True)  # the parent's scratch copy of the data
