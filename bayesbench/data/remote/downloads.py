"""The cache of downloads. A folder appears in it whole, and only after it was read."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, Protocol

from filelock import FileLock, Timeout

from bayesbench.data.raw_table import RawTable
from bayesbench.data.remote.network import Downloader, Unusable
from bayesbench.errors import BayesbenchError, Unavailable
from bayesbench.support.paths import cache_dir

_CHECKSUMS = "checksums.json"
# How many deadlines to wait for another process, which may make two requests and read the result.
# Without flock, the lock of one that was killed on another machine stays for ever.
_TURNS = 3


class Download(Protocol):
    service: ClassVar[str]

    @property
    def key(self) -> str:
        """Return the name of its folder in the cache."""

    @property
    def title(self) -> str:
        """Return its name in messages. Downloads of one title fail together."""

    def download(self, folder: Path, downloader: Downloader) -> None: ...


class RemoteSource(Download, Protocol):
    def read(self, folder: Path) -> RawTable: ...


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def content_digest(folder: Path) -> str:
    return checksum(folder / _CHECKSUMS)


def cached(source: Download) -> Path | None:
    """Return a download's folder, if the files there are still those that were downloaded."""
    folder = cache_dir() / "downloads" / source.key
    try:
        recorded = json.loads((folder / _CHECKSUMS).read_bytes())
        return folder if recorded == _checksums(folder) else None
    except (OSError, ValueError):
        return None


def was_downloaded(source: Download) -> bool:
    return (cache_dir() / "downloads" / source.key).exists()


def fetch(source: Download, downloader: Downloader, check: Callable[[Path], object]) -> Path:
    """Return the cached folder, downloaded if need be. `check` raises on an unfit one."""
    if folder := cached(source):
        return folder
    if downloader.offline:
        raise Unavailable(f"{source.title} is not in the cache, and the run is offline")
    if source.title not in downloader.failed:
        try:
            return _download(source, downloader, check)
        except BayesbenchError as error:
            kind = Unusable if isinstance(error, Unusable) else Unavailable
            downloader.failed[source.title] = kind(str(error).rstrip("."))
        except Timeout as error:
            downloader.failed[source.title] = Unusable(
                f"another process is still downloading it. If none is, delete {error.lock_file}"
            )
        except OSError as error:
            downloader.failed[source.title] = Unavailable(
                f"the cache {cache_dir()} cannot be written ({error.strerror}); "
                "BAYESBENCH_CACHE_DIR moves it"
            )
    failure = downloader.failed[source.title]
    reason = str(failure)
    raise type(failure)(reason if source.title in reason else f"{source.title}: {reason}")


def _download(source: Download, downloader: Downloader, check: Callable[[Path], object]) -> Path:
    root = cache_dir() / "downloads"
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / f"{source.key}.lock", timeout=_TURNS * downloader.deadline):
        if folder := cached(source):  # another process got it while this one waited
            return folder
        with tempfile.TemporaryDirectory(
            dir=root, prefix=".", ignore_cleanup_errors=True
        ) as scratch:
            fresh = Path(scratch, "fresh")
            fresh.mkdir()
            with downloader.using(source.service):
                source.download(fresh, downloader)
            check(fresh)
            (fresh / _CHECKSUMS).write_text(json.dumps(_checksums(fresh)), encoding="utf-8")
            shutil.rmtree(root / source.key, ignore_errors=True)  # a damaged copy, if any
            return fresh.rename(root / source.key)


def _checksums(folder: Path) -> dict[str, str]:
    files = (file for file in sorted(folder.iterdir()) if file.name[0] != ".")
    return {file.name: checksum(file) for file in files if file.name != _CHECKSUMS}
