"""Holds a folder's files to their recorded digests, in reading them and in replacing them."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import BinaryIO

from bayesbench.errors import BayesbenchError
from bayesbench.support.files import drafted

Say = Callable[[str], object]  # shows the user a line
_BINARY = (".gz", ".parquet", ".pdf", ".png")
_CURE = (
    "Restore it, or repeat the command that made the folder (`bayesbench run` or `replicate`), "
    "which rebuilds it from the store."
)


def bytes_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def has_digest(path: Path, *digests: str | None) -> bool:
    """Return whether the file exists and has one of these digests."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return any(digest in digests for digest in _digests(file, path))


def _digests(file: BinaryIO, path: Path) -> Iterator[str]:
    """Yield the file's digest, and then that of its text before git changed the line ends."""
    yield hashlib.file_digest(file, "sha256").hexdigest()[:16]  # type: ignore[call-overload]
    if path.suffix not in _BINARY:
        file.seek(0)
        yield bytes_digest(file.read().replace(b"\r\n", b"\n"))


@dataclass
class FolderReader:
    """Opens a folder's files, and refuses one that is not what the manifest `recorded`."""

    folder: Path
    recorded: Mapping[str, str]  # digests, by path within the folder
    _passed: set[object] = field(default_factory=set)  # so that a large file is digested once

    def check(self, name: str) -> None:
        with self.opened(name):
            pass

    @contextmanager
    def opened(self, name: str) -> Iterator[BinaryIO]:
        """Yield the very file that was checked, whatever replaces it meanwhile."""
        path = self.folder / name
        try:
            file = path.open("rb")
        except OSError as error:
            raise BayesbenchError(f"{path} cannot be read: {error.strerror}. {_CURE}") from None
        with file:
            status = os.fstat(file.fileno())
            state = name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            if name in self.recorded and state not in self._passed:
                if self.recorded[name] not in _digests(file, path):
                    raise BayesbenchError(
                        f"{path} is not the file that the manifest of these results records. It "
                        "was edited or damaged, a run was stopped while it wrote the folder, or a "
                        f"later run has replaced it. {_CURE} After a later run, open the results "
                        "again."
                    )
                self._passed.add(state)
                file.seek(0)
            yield file


@dataclass
class FolderWriter:
    """Writes a folder's files, and keeps aside any that is not as `recorded` when we wrote it."""

    folder: Path
    recorded: Mapping[str, str]  # digests, by path within the folder
    say: Say
    written: dict[str, str] = field(default_factory=dict)  # the digests to record next

    def write(self, name: str, content: bytes) -> None:
        self.written[name] = bytes_digest(content)
        if not has_digest(self.folder / name, self.written[name]):
            with self.drafted(name) as file:
                file.write(content)

    @contextmanager
    def drafted(self, name: str) -> Iterator[BinaryIO]:
        """Yield a file that takes that name once it is whole."""
        path = self.folder / name

        def make_way(draft: Path) -> None:
            with draft.open("rb") as file:
                self.written[name] = next(_digests(file, path))
            if path.is_file() and not has_digest(path, self.recorded.get(name), self.written[name]):
                keep_aside(path, self.say)

        with drafted(path, make_way) as file:
            yield file

    def remove(self, name: str) -> None:
        """Delete a file that is no longer needed, unless the user has made it theirs."""
        if has_digest(self.folder / name, self.recorded.get(name)):
            (self.folder / name).unlink()


def keep_aside(path: Path, say: Say, why: str = "is not as bayesbench last left it") -> None:
    """Rename a file to the first free `<name>.old-N`, and tell the user."""
    spare = (path.with_name(f"{path.name}.old-{number}") for number in count(1))
    kept = path.rename(next(each for each in spare if not os.path.lexists(each)))
    say(f"Note: {path} {why}, so it is kept as {kept.name}.")


def sealed(text: str, seal: str) -> str:
    """Return the text with its digest in a last line, for a file that no manifest records."""
    return f"{text}{seal}{bytes_digest(text.encode())[:12]}\n"


def is_seal_broken(path: Path, seal: str) -> bool:
    """Return whether there is a file that is not as `sealed` gave it."""
    if not path.exists():
        return False
    text = path.read_text("utf-8", "replace")
    return text != sealed(text.rpartition(seal)[0], seal)
