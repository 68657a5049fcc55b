"""Watches which files and environment variables a user's code reads.

An audit hook sees what is opened or listed. Python has no event for a test of whether a file
exists, or for the environment, so `os.stat` and `os.environ` are wrapped while the code runs.
"""

import os
import stat
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, Literal

from bayesbench.usercode import inputs
from bayesbench.usercode.reference import is_installed

_Reader = Literal["user", "library", "machinery"]
_Signature = tuple[int, ...]

# Modules that read on their own account, whoever calls them.
_MACHINERY = {
    *("importlib", "_frozen_importlib", "_frozen_importlib_external", "zipimport", "pkgutil"),
    *("linecache", "inspect", "tempfile", "platform", "gettext", "sysconfig", "zoneinfo"),
    *("numba", "llvmlite", "threadpoolctl", "coverage"),
}
# The modules of the standard library through which a user's code may ask for a variable.
_PASSING_ON = {"os", "collections", "_collections_abc", "posixpath", "ntpath", "pathlib"}
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/run", "/usr/lib", "/usr/share", "/lib")
_WRITES = {"os.mkdir": 0, "os.remove": 0, "os.rmdir": 0, "os.rename": 1}  # the place of the path
_UNSEEN = {
    "subprocess.Popen": "it starts a program",
    "os.system": "it starts a program",
    "ctypes.dlopen": "it loads compiled code",
    "socket.connect": "it uses the network",
    "sqlite3.connect": "it opens a database",
}
_EVENTS = {"open", "os.listdir", "os.scandir", *_WRITES, *_UNSEEN}
_stat = os.stat
_watching: list["Reads"] = []


class Reads:
    """What one piece of code has read so far. `scratch` holds the worker's own files."""

    def __init__(self, folder: Path, scratch: Path, environment: Mapping[str, str]) -> None:
        self.texts: set[str] = set()  # in which the user may have spelt out a full path
        self._folder, self._scratch, self._environment = folder, scratch, environment
        self._variables: set[str] = set()
        self._unseen: set[str] = set()
        # By each path and whether it was listed: how it stood when it was first read.
        self._paths: dict[tuple[str, bool], _Signature] = {}
        self._stamps: dict[tuple[str, bool], tuple[str, str]] = {}  # with their names
        self._opened: set[Path] = set()
        self._written: set[Path] = set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        with ExitStack() as stack:
            if not _watching:
                stack.enter_context(_wrapped())
            _watching.append(self)
            stack.callback(_watching.pop)
            yield

    def stamps(self, run: str) -> dict[str, str]:
        """Return the stamp of each input, by its name. Files are digested here, off the clock."""
        found = {inputs.UNSEEN + why: run for why in sorted(self._unseen)}
        for name in sorted(self._variables):
            found[inputs.VARIABLE + name] = inputs.stamp_of_variable(name, self._environment)
        watching, _watching[:] = _watching[:], []
        try:
            for (path, is_listed), then in list(self._paths.items()):
                if _full(path) not in self._written:
                    name, stamp = self._stamp(path, is_listed)
                    is_same = is_listed or _signature(path) == then
                    found[name] = stamp if is_same else f"{inputs.CONTENT}two versions"
        finally:
            _watching[:] = watching
        return found

    def note_variable(self, name: str) -> None:
        if not name.endswith("_THREADS") and name != "HOME":  # workers get their own *_THREADS
            self._variables.add(name)
            self.texts.add(self._environment.get(name, ""))

    def note_unseen(self, why: str) -> None:
        self._unseen.add(why)

    def note_read(self, path: str, reader: _Reader, how: str) -> None:
        if self.counts(path, reader):
            self._paths.setdefault((path, how in ("os.listdir", "os.scandir")), _signature(path))
            if how == "open" and _signature(path):
                self._opened.add(_full(path))

    def note_write(self, path: str) -> None:
        """Record a write, so that a file that the code makes, such as a log, is no input."""
        file = _full(path)
        if file in self._opened and file not in self._written:
            self.note_unseen(f"it rewrites {file.name}")
        self._written.add(file)

    def counts(self, path: str, reader: _Reader) -> bool:
        """Return whether a path is the user's file, and not one that a library keeps."""
        file = _full(path)
        homes = [str(self._scratch), *_SYSTEM]
        if reader == "machinery" or is_installed(file) or any(map(file.is_relative_to, homes)):
            return False
        if reader == "user" or any(path in text for text in self.texts if len(path) > 1):
            return True
        cache_folder = os.environ.get("BAYESBENCH_CACHE_DIR")
        if cache_folder and file.is_relative_to(cache_folder):
            return False
        own_parts = Path(os.path.relpath(file, self._folder)).parts
        return not any(part.startswith((".", "__pycache__")) and part != ".." for part in own_parts)

    def _stamp(self, path: str, is_listed: bool) -> tuple[str, str]:
        if (path, is_listed) not in self._stamps:
            name = inputs.name_of(path, self._folder, self.texts) + "/" * is_listed
            self._stamps[path, is_listed] = name, inputs.stamp_of_path(Path(path), is_listed)
        return self._stamps[path, is_listed]


def _full(path: str) -> Path:
    return Path(os.path.normpath(Path(path).absolute()))


def _signature(path: str) -> _Signature:
    try:
        status = _stat(path)
    except (OSError, ValueError):
        return ()
    return (0,) if stat.S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns)


@contextmanager
def _wrapped() -> Iterator[None]:
    _add_hook()
    plain = type(os.environ)
    os.stat, os.environ.__class__ = _watched_stat, _WatchedEnvironment
    try:
        yield
    finally:
        os.stat, os.environ.__class__ = _stat, plain


@cache
def _add_hook() -> None:
    """Install the audit hook that sees reads. This runs once, since a hook cannot be removed."""
    sys.addaudithook(_on_event)
    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if _stat in able:
            able.add(_watched_stat)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watching or event not in _EVENTS:
        return
    reads, reader = _watching[-1], _reader(sys._getframe(1))
    place = arguments[_WRITES.get(event, 0)]
    path = _text("." if place is None else place)
    if event == "sqlite3.connect":
        if path and ":memory:" not in path and reads.counts(path, reader):
            reads.note_unseen(_UNSEEN[event])
    elif event in _UNSEEN:
        if reader == "user" or (reader == "library" and event == "socket.connect"):
            reads.note_unseen(_UNSEEN[event])
    elif not path:
        return
    elif event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT)):
        if event != "os.mkdir" or not _signature(path):
            reads.note_write(path)
    else:
        reads.note_read(path, reader, event)


def _watched_stat(path: Any, **options: Any) -> os.stat_result:
    if _watching and (text := _text(path)) and options.get("dir_fd") is None:
        reader = _reader(sys._getframe(1))
        # A library goes on to open a file that is there, and that is seen.
        if reader == "user" or (reader == "library" and not _signature(text)):
            _watching[-1].note_read(text, reader, "stat")
    return _stat(path, **options)


class _WatchedEnvironment(type(os.environ)):  # type: ignore[misc]
    def __getitem__(self, name: str) -> str:
        if _watching and _is_asked_by_user(sys._getframe(1)):
            _watching[-1].note_variable(name)
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[str]:
        if _watching and _is_asked_by_user(sys._getframe(1)):
            _watching[-1].note_unseen("it goes through the whole environment")
        return super().__iter__()


def _text(path: Any) -> str:
    """Return a path as text, or "" for a file descriptor."""
    return os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else ""


def _callers(frame: FrameType | None) -> Iterator[tuple[str, str]]:
    """Yield the package of each caller, the nearest first, and whose code that is."""
    while frame:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        yield package, _owner(frame.f_code.co_filename)
        frame = frame.f_back


@cache
def _owner(file: str) -> str:
    path = Path(file)
    is_pythons = path.is_relative_to(sysconfig.get_path("stdlib")) or file.startswith("<frozen")
    if is_pythons and not {"site-packages", "dist-packages"} & set(path.parts):
        return "python"
    # Compiled code gives a path within its package, as if it were the user's.
    return "library" if is_installed(path) or path.suffix in (".pyx", ".pxi") else "user"


def _reader(frame: FrameType) -> _Reader:
    """Return on whose account a file is read, from the calls since the user's last one."""
    reader: _Reader = "user"
    for package, owner in _callers(frame):
        if owner == "user":
            break
        if package in _MACHINERY:
            return "machinery"
        if package == "bayesbench" and reader == "user":
            return "machinery"
        if owner == "library":
            reader = "library"
    return reader


def _is_asked_by_user(frame: FrameType) -> bool:
    owners = (owner for package, owner in _callers(frame) if package not in _PASSING_ON)
    return next(owners, "") == "user"
