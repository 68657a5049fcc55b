"""Writing files so that a reader never sees half of one."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

DRAFT = ".bayesbench-draft"  # ends the name of a file that is being written


def write_atomically(path: Path, content: bytes) -> None:
    with drafted(path) as stream:
        stream.write(content)


@contextmanager
def drafted(path: Path, make_way: Callable[[Path], None] | None = None) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is whole and `make_way` has seen it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}{DRAFT}")
    try:
        with temporary.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if make_way:
            make_way(temporary)
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def relative_path(path: Path, folder: Path) -> str:
    """Return the path as seen from the folder, or in full if it is on another drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.as_posix()


def safe_name(text: str) -> str:
    """Return a file name that stays in its folder and is legal on every system."""
    name = re.sub(r"[^\w.-]+", "-", unicodedata.normalize("NFC", text))[:60].strip(".-")
    reserved = re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name)
    return f"_{name}" if reserved or not name else name
