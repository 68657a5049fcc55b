"""Puts what jobs read into a scratch folder, which workers map or a cluster is sent."""

import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from bayesbench.data.dataset import Dataset, save_dataset
from bayesbench.errors import BayesbenchError
from bayesbench.protocols.resampling import Resampling
from bayesbench.usercode.snapshot import Snapshot, snapshot_file
from bayesbench.workers.job import Task, listing_file

_PREFIX, _LOCK = "bayesbench-data-", "in-use.lock"
_SETTLED = 60.0  # seconds, after which a folder's maker has surely taken its lock
_Tasks = Iterable[tuple[Task, Dataset, Resampling | None]]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It also removes those that killed runs have left, which may hold gigabytes."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError):  # in use, or another user's
            if time.time() - lock.parent.stat().st_mtime > _SETTLED:
                with FileLock(lock, timeout=0):
                    shutil.rmtree(lock.parent, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, _LOCK)),
    ):
        yield Path(folder)


def stage(folder: Path, tasks: _Tasks, snapshots: Mapping[str, Snapshot]) -> None:
    try:
        _write(folder, tasks, snapshots)
    except OSError as error:
        raise BayesbenchError(
            f"{error.filename or folder}: the workers' copy of the data could not be written "
            f"({error.strerror or 'the disk is full'}). Free some space there, or set TMPDIR to a "
            "folder on another disk."
        ) from None


def _write(folder: Path, tasks: _Tasks, snapshots: Mapping[str, Snapshot]) -> None:
    for task, dataset, resampling in tasks:
        if not (folder / task.data).exists():
            save_dataset(dataset, folder / task.data)
        listing = listing_file(folder, task.settings)
        if listing and resampling and resampling.given is not None and not listing.exists():
            listing.parent.mkdir(exist_ok=True)
            np.save(listing, resampling.given)
        for reference in task.references().values():
            if not (file := snapshot_file(folder, reference.snapshot)).exists():
                snapshots[reference.snapshot].save(file)
