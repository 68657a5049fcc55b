"""The temporary folder from which workers map the datasets."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK = "bayesbench-data-", "in-use.lock"
_SETTLED = 60.0  # seconds, after which a folder's maker has surely taken its lock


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
