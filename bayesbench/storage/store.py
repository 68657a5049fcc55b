"""The SQLite file of finished jobs. It holds numbers, text and compressed labels: no pickles."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from bayesbench.errors import BayesbenchError, NewerFormat
from bayesbench.jobs.job import LABELS, Job, Outcome
from bayesbench.protocols.splits import Split
from bayesbench.storage.salvage import intact_rows, is_damaged

FORMAT_VERSION = 1
STORE = "store.sqlite"
_SCHEMA = f"""
BEGIN;
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL, size INTEGER NOT NULL,
    holds TEXT NOT NULL,   -- JSON: the names of its scores, and "labels" if it has those
    n_test INTEGER NOT NULL,
    scores TEXT NOT NULL,  -- JSON: name to number or null
    labels BLOB,           -- zlib: the predicted classes of the test rows, in row order
    UNIQUE (task, repeat, fold, size)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@lru_cache(maxsize=64)
def _names(holds: str) -> frozenset[str]:
    return frozenset(json.loads(holds))


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self.repair = ""  # what was done about damage, for the user

    def contents(self, task: str) -> dict[Split, frozenset[str]]:
        """What each stored job of a task holds: the names of its scores, and perhaps LABELS."""
        rows = self._db.execute("SELECT repeat, fold, size, holds FROM jobs WHERE task = ?", [task])
        return {Split(*split): _names(holds) for *split, holds in rows}

    def outcomes(self, task: str) -> dict[Split, Outcome]:
        rows = self._db.execute(
            "SELECT repeat, fold, size, n_test, scores, labels FROM jobs WHERE task = ?", [task]
        )
        return {Split(*row[:3]): Outcome(row[3], json.loads(row[4]), row[5]) for row in rows}

    def revision(self, task: str) -> tuple[int, int]:
        """Changes whenever a job of the task is stored or forgotten."""
        query = "SELECT count(*), coalesce(max(id), 0) FROM jobs WHERE task = ?"
        return self._db.execute(query, [task]).fetchone()

    def add(self, job: Job, outcome: Outcome) -> None:
        holds = json.dumps([*outcome.scores, *([] if outcome.labels is None else [LABELS])])
        values = holds, outcome.n_test, json.dumps(outcome.scores), outcome.labels
        self._db.execute(
            "INSERT OR REPLACE INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (job.task.key, *job.split, *values),
        )

    def forget(self, jobs: list[Job]) -> None:
        self._db.executemany(
            "DELETE FROM jobs WHERE task = ? AND repeat = ? AND fold = ? AND size = ?",
            ((job.task.key, *job.split) for job in jobs),
        )

    def adopt(self, other: "Store", tasks: Iterable[str]) -> None:
        """Copy the jobs of these tasks that another store has and this one lacks."""
        for task in tasks:
            rows = other._db.execute("SELECT * FROM jobs WHERE task = ?", [task])
            self._insert(row[1:] for row in rows)

    def _insert(self, rows: Iterable[tuple[object, ...]]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows
        )

    def commit(self) -> None:
        self._db.commit()


@contextmanager
def open_store(folder: Path, *, to_write: bool) -> Iterator[Store]:
    """A writer has the folder to itself. A reader leaves no trace, even where there is no store."""
    path = folder / STORE
    if not to_write:
        with _explained(path), _connected(path if _is_intact(path) else None) as store:
            yield store
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "store.sqlite.lock", timeout=0).acquire()
    except Timeout:
        raise BayesbenchError(
            f"another run is using {folder}. Wait for it to end, or choose another `--out`."
        ) from None
    except OSError as error:
        raise BayesbenchError(f"{folder}: {error.strerror}. Choose another `--out`.") from None
    with lock, _explained(path):
        damaged = None
        if path.exists() and not _is_intact(path):
            aside = (path.with_name(f"{STORE}.damaged-{number}") for number in count(1))
            damaged = path.rename(next(name for name in aside if not name.exists()))
        with _connected(path) as store:
            if damaged:
                store._insert(intact_rows(damaged))
                store.repair = (
                    f"{path} was damaged, and is now {damaged.name}. Its intact jobs are kept."
                )
            try:
                yield store
            finally:
                store.commit()


def _is_intact(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        header = file.read(64)
    # From the header, since a newer format must be left alone even if it cannot be opened.
    version = int.from_bytes(header[60:64]) if header.startswith(b"SQLite format 3") else 0
    if version > FORMAT_VERSION:
        raise NewerFormat(
            f"{path} has format {version}, but this bayesbench reads up to {FORMAT_VERSION}. "
            "Upgrade bayesbench, or choose another `--out`."
        )
    return not is_damaged(path)


@contextmanager
def _connected(path: Path | None) -> Iterator[Store]:
    # The default journal, not WAL, which fails on the network disks of clusters.
    with closing(sqlite3.connect(path or ":memory:")) as connection:
        if connection.execute("PRAGMA user_version").fetchone()[0] == 0:
            connection.executescript(_SCHEMA)
        yield Store(connection)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise BayesbenchError(
            f"{path}: {error}. Check the disk's space and permissions, then run again to resume."
        ) from None
