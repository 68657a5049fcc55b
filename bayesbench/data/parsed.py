"""The cache of parsed datasets, which open in a fraction of the time that reading takes."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from bayesbench.data.dataset import Dataset, open_dataset, save_dataset
from bayesbench.support.files import safe_name
from bayesbench.support.paths import PACKAGE, cache_dir


def parsed(name: str, keys: str, content: str, build: Callable[[], Dataset]) -> Dataset:
    """Return the dataset cached for `keys`, or build and replace it if `content` has changed."""
    home = cache_dir() / "parsed" / f"{safe_name(name)}-{_digest(name + keys)}"
    folder = home / _digest(content + _reading_code())
    with suppress(OSError, ValueError, KeyError, EOFError):
        return open_dataset(folder, verify=True)
    dataset = build()
    with suppress(OSError):  # without a cache, it is only slower
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home, prefix=".") as scratch:
            save_dataset(dataset, Path(scratch, "fresh"))
            for old in home.glob("[!.]*"):
                shutil.rmtree(old, ignore_errors=True)
            Path(scratch, "fresh").rename(folder)
    return dataset


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _reading_code() -> str:
    files = [
        *sorted((PACKAGE / "data").rglob("*.py")),
        PACKAGE / "support/text.py",
        PACKAGE / "support/seeds.py",
    ]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
