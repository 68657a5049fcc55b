"""The SQLite file of finished jobs. It holds numbers, text and arrays: no pickles."""

import hashlib
import json
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from bayesbench.errors import BayesbenchError, NewerFormat
from bayesbench.protocols.splits import Split
from bayesbench.workers.job import (
    LABELS,
    PROBABILITIES,
    Answer,
    Job,
    Outcome,
    Provenance,
    unpack_answer,
)

FORMAT_VERSION = 1
STORE = "store.sqlite"
_ABOUT = "about"
_SCHEMA = f"""
BEGIN;
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL, size INTEGER NOT NULL,
    holds TEXT NOT NULL,   -- JSON: the names of its scores, and "labels" if it has those
    n_test INTEGER NOT NULL,
    scores TEXT NOT NULL,  -- JSON: name to number or null, and "about" how it ran
    labels BLOB,           -- zlib: the predicted classes of the test rows, in row order
    UNIQUE (task, repeat, fold, size)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
# A store that lacks this table gains it. An id is never reused, so no row outlives its job.
_PROBABILITIES = """
CREATE TABLE IF NOT EXISTS {}.probabilities (
    job INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    doubles BLOB NOT NULL  -- little-endian, test row by test row; see workers/job.py
)
"""
_INSERT_NEW = "INSERT OR IGNORE INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
_ONE_JOB = "task = ? AND repeat = ? AND fold = ? AND size = ?"
_PAGE = 4096


class JobContents(NamedTuple):
    """A stored job, without its scores."""

    holds: frozenset[str]  # the names of those, and perhaps LABELS and PROBABILITIES
    about: Provenance


@lru_cache(maxsize=256)
def _stored(holds: str, about: str | None, has_probabilities: bool) -> JobContents:
    names = json.loads(holds) + [PROBABILITIES] * has_probabilities
    return JobContents(frozenset(names), _about(json.loads(about or "{}")))


def _about(fields: dict[str, Any]) -> Provenance:
    return Provenance(**{name: fields[name] for name in Provenance._fields if name in fields})


def _as_text(scores: Mapping[str, float | None], about: Provenance) -> str:
    told = {name: value for name, value in about._asdict().items() if value}
    return json.dumps({**scores, _ABOUT: told})


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self.repair = ""  # what was done about damage, for the user

    def contents(self, task: str) -> dict[Split, JobContents]:
        columns = f"repeat, fold, size, holds, json_extract(scores, '$.{_ABOUT}')"
        columns += ", EXISTS (SELECT 1 FROM probabilities WHERE job = id)"
        rows = self._db.execute(f"SELECT {columns} FROM jobs WHERE task = ?", [task])
        return {Split(*row[:3]): _stored(*row[3:]) for row in rows}

    def predictions(self, job: Job, n_classes: int) -> Answer:
        """Return the labels of a job that holds them, and its probabilities if it has any."""
        query = "SELECT labels, doubles FROM jobs LEFT JOIN probabilities ON job = id"
        found = self._db.execute(f"{query} WHERE {_ONE_JOB}", (job.task.key, *job.split))
        labels, doubles = found.fetchone()
        return unpack_answer(labels, doubles, n_classes)

    def outcomes(self, task: str) -> dict[Split, Outcome]:
        query = "SELECT repeat, fold, size, n_test, scores, labels FROM jobs WHERE task = ?"
        outcomes = {}
        for *split, n_test, text, labels in self._db.execute(query, [task]):
            scores = json.loads(text)
            about = _about(scores.pop(_ABOUT, {}))
            outcomes[Split(*split)] = Outcome(n_test, scores, labels, about)
        return outcomes

    def revision(self, task: str) -> str:
        """Return a digest of the task's scores. Row ids would repeat in a new store."""
        query = "SELECT repeat, fold, size, scores FROM jobs WHERE task = ? ORDER BY 1, 2, 3"
        return hashlib.sha256(repr(self._db.execute(query, [task]).fetchall()).encode()).hexdigest()

    def add(self, job: Job, outcome: Outcome) -> None:
        holds = json.dumps([*outcome.scores, *([] if outcome.labels is None else [LABELS])])
        values = holds, outcome.n_test, _as_text(outcome.scores, outcome.about), outcome.labels
        added = self._db.execute(
            "INSERT OR REPLACE INTO jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (job.task.key, *job.split, *values),
        )
        if outcome.probabilities is not None:
            row = added.lastrowid, outcome.probabilities
            self._db.execute("INSERT INTO probabilities VALUES (?, ?)", row)

    def add_scores(self, job: Job, scores: Mapping[str, float | None], about: Provenance) -> None:
        """Add scores to a stored job. `about` has the files that they ran, and warnings."""
        query = f"SELECT id, holds, scores FROM jobs WHERE {_ONE_JOB}"
        number, holds, text = self._db.execute(query, (job.task.key, *job.split)).fetchone()
        held = json.loads(text)
        then = _about(held.pop(_ABOUT, {}))
        said = list(dict.fromkeys([*then.warnings, *about.warnings]))
        now = Provenance(then.versions, {**then.files, **about.files}, said)
        names = json.dumps(list(dict.fromkeys([*json.loads(holds), *scores])))
        values = names, _as_text({**held, **scores}, now), number
        self._db.execute("UPDATE jobs SET holds = ?, scores = ? WHERE id = ?", values)

    def forget(self, jobs: list[Job]) -> None:
        self._db.executemany(
            f"DELETE FROM jobs WHERE {_ONE_JOB}",
            ((job.task.key, *job.split) for job in jobs),
        )

    def adopt(self, other: "Store", tasks: Iterable[str]) -> None:
        """Copy the jobs of these tasks that another store has and this one lacks."""
        for task in tasks:
            query = "SELECT * FROM jobs LEFT JOIN probabilities ON job = id WHERE task = ?"
            for _, *row, _, doubles in other._db.execute(query, [task]):
                added = self._db.execute(_INSERT_NEW, row)
                if added.rowcount and doubles is not None:
                    values = added.lastrowid, doubles
                    self._db.execute("INSERT INTO probabilities VALUES (?, ?)", values)

    @property
    def config_file(self) -> str:
        """Return the path, from the folder, of the unnamed config that last ran here, or ""."""
        if not self._db.execute("PRAGMA table_info(config)").fetchall():
            return ""
        return "".join(file for (file,) in self._db.execute("SELECT file FROM config"))

    @config_file.setter
    def config_file(self, file: str) -> None:
        self._db.execute("CREATE TABLE IF NOT EXISTS config (file TEXT NOT NULL)")
        self._db.execute("DELETE FROM config")
        self._db.execute("INSERT INTO config VALUES (?)", [file])
        self.commit()

    def places(self, part: str) -> tuple[str, str] | None:
        """Return the config's folder and the working folder of the run that last wrote `part`.

        All three are paths from the store's folder. No manifest has them, since that is shared.
        """
        if not self._db.execute("PRAGMA table_info(places)").fetchall():
            return None
        return self._db.execute(
            "SELECT home, working FROM places WHERE part = ?", [part]
        ).fetchone()

    def note_places(self, part: str, home: str, working: str) -> None:
        if self.places(part) == (home, working):  # a run with nothing to do writes nothing
            return
        self._db.execute("CREATE TABLE IF NOT EXISTS places (part TEXT PRIMARY KEY, home, working)")
        self._db.execute("INSERT OR REPLACE INTO places VALUES (?, ?, ?)", [part, home, working])
        self.commit()

    def commit(self) -> None:
        self._db.commit()


@contextmanager
def open_store(folder: Path, *, to_write: bool) -> Iterator[Store]:
    """Open a folder's store: locked to write, or leaving no trace to read."""
    path = folder / STORE
    if not to_write:
        with _explained(path), _connected(path if _is_intact(path) else None, False) as store:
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
        with _connected(path, True) as store:
            if damaged:
                store._db.executemany(_INSERT_NEW, intact_rows(damaged))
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
def _connected(path: Path | None, to_write: bool) -> Iterator[Store]:
    # The default journal, not WAL, which fails on the network disks of clusters.
    with closing(sqlite3.connect(path or ":memory:")) as connection:
        if connection.execute("PRAGMA user_version").fetchone()[0] == 0:
            connection.executescript(_SCHEMA)
        if not connection.execute("PRAGMA table_info(probabilities)").fetchall():
            connection.execute(_PROBABILITIES.format("main" if to_write else "temp"))
        connection.execute("PRAGMA foreign_keys = ON")
        yield Store(connection)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise BayesbenchError(
            f"{path}: {error}. Check the disk's space and permissions, then run again to resume."
        ) from None


def is_damaged(path: Path) -> bool:
    """Return whether the file is corrupt, as a copy that was cut short is."""
    try:
        with closing(sqlite3.connect(path)) as db:
            [verdict] = db.execute("PRAGMA quick_check(1)").fetchone()
            [page] = db.execute("PRAGMA page_size").fetchone()
    except sqlite3.OperationalError:
        raise  # the disk's fault, not the file's
    except sqlite3.DatabaseError:
        return True
    return verdict != "ok" or path.stat().st_size % page != 0


def intact_rows(path: Path) -> Iterator[tuple[Any, ...]]:
    """Yield the jobs before the damage, without their ids."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(path, folder))
        with copy.open("r+b") as file:  # half a page would be read as if it ended in zeros
            file.truncate(path.stat().st_size // _PAGE * _PAGE)
        with closing(sqlite3.connect(copy)) as db, suppress(sqlite3.Error, UnicodeDecodeError):
            db.execute("PRAGMA writable_schema = ON")  # reads a file shorter than its header says
            for _, *row in db.execute("SELECT * FROM jobs"):
                with suppress(ValueError, TypeError, zlib.error):
                    *_, holds, _, scores, labels = row
                    json.loads(holds), json.loads(scores), labels and zlib.decompress(labels)
                    yield tuple(row)
