"""Compressed files and archives. Members are read by name, and never written to disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from bayesbench.errors import BayesbenchError, suggest

MAX_UNPACKED = 8 * 2**30
_OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGED = (
    *(OSError, EOFError, ValueError, RuntimeError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)


@contextmanager
def _watching(source: str) -> Iterator[None]:
    try:
        yield
    except BayesbenchError:
        raise
    except _DAMAGED as error:
        raise BayesbenchError(f"{source} is damaged or cut off ({error}). Get it again.") from None


def unpack(content: bytes, source: str) -> bytes:
    """Decompress by content, whatever the name says. A zip must hold one file, or a workbook."""
    with _watching(source):
        if content.startswith(b"\x1f\x9d"):
            from unlzw3 import unlzw

            return unlzw(content)
        for magic, opener in _OPENERS.items():
            if re.match(magic, content):
                return _read_limited(opener(io.BytesIO(content)), source)
        if not content.startswith(b"PK\x03\x04"):
            return content
        archive = zipfile.ZipFile(io.BytesIO(content))
        _check_size(sum(member.file_size for member in archive.infolist()), source)
        if "[Content_Types].xml" in archive.namelist():
            return content
        names = [name for name in archive.namelist() if not re.search(r"(^|/)(\.|__|$)", name)]
        if len(names) != 1:
            raise BayesbenchError(f"{source} holds {len(names)} files. Unzip it, and name one.")
        return _read_limited(archive.open(names[0]), source)


def read_member(content: bytes, member: str, source: str) -> bytes:
    """Return a file of a zip or a tar, unpacked. `a.tar.gz/b` is the file b within a.tar.gz."""
    for wanted in member.split("/"):
        with _watching(source):
            if content.startswith(b"PK"):
                zipped = zipfile.ZipFile(io.BytesIO(content))
                stream: Any = zipped.open(_find(wanted, zipped.namelist(), source))
            else:
                tarred = tarfile.open(fileobj=io.BytesIO(content))  # noqa: SIM115 (in memory)
                files = [item.name for item in tarred if item.isfile()]
                stream = tarred.extractfile(_find(wanted, files, source))
            content = unpack(_read_limited(stream, source), source)
    return content


def _find(wanted: str, names: list[str], source: str) -> str:
    """Return the shallowest member of that name, in any folder and perhaps compressed."""
    for name in sorted(names, key=lambda name: name.count("/")):
        if PurePosixPath(name).name in (wanted, f"{wanted}.Z", f"{wanted}.gz"):
            return name
    raise BayesbenchError(f"{source} holds no {wanted}. {suggest(wanted, names)}")


def _read_limited(stream: IO[bytes], source: str) -> bytes:
    unpacked = io.BytesIO()
    with stream:
        while block := stream.read(1 << 24):
            unpacked.write(block)
            _check_size(unpacked.tell(), source)
    return unpacked.getvalue()


def _check_size(size: int, source: str) -> None:
    if size > MAX_UNPACKED:
        limit = f"{MAX_UNPACKED / 2**30:g} GiB"
        raise BayesbenchError(f"{source} unpacks to more than {limit}. Use a sample of it.")
