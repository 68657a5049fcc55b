"""Finds out whether a store is damaged, and reads what is left of one."""

import json
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

_PAGE = 4096


def is_damaged(path: Path) -> bool:
    """SQLite survives a kill or a full disk by itself, but not a copy that was cut short."""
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
    """The jobs before the damage, without their ids."""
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
