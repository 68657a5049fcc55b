"""Puts what jobs read into one folder, from which workers map it or a cluster is sent it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from bayesbench.data.dataset import Dataset, save_dataset
from bayesbench.errors import BayesbenchError
from bayesbench.jobs.job import Task, listing_file
from bayesbench.protocols.resampling import Resampling
from bayesbench.usercode.snapshot import Snapshot, snapshot_file

_Tasks = Iterable[tuple[Task, Dataset, Resampling | None]]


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
