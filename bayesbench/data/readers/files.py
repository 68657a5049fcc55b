"""Opens a file, unpacks it and hands it to the reader of its format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import RawTable
from bayesbench.data.readers.archives import unpack
from bayesbench.data.readers.arff import read_arff
from bayesbench.data.readers.c45 import read_c45
from bayesbench.data.readers.delimited import read_delimited
from bayesbench.data.readers.frame import read_parquet
from bayesbench.data.readers.libsvm import is_libsvm, read_libsvm
from bayesbench.data.readers.workbook import is_workbook, read_workbook
from bayesbench.errors import BayesbenchError, hint
from bayesbench.support.text import decode, normalised, without_fence

_PACKED = r"(\.(gz|bz2|xz|zip|z))?"


def read_file(path: Path, entry: DatasetEntry, source: str | None = None) -> RawTable:
    """Read a file in the format that its content shows. `source` is what messages call it."""
    if pair := _c45_pair(path):
        (names, names_notes), (data, notes) = (_text(_unpacked(f), str(f), entry) for f in pair)
        with _citing(notes := list(dict.fromkeys(names_notes + notes))):
            if raw := read_c45(names, str(pair[0]), _skipping(data, entry), str(pair[1])):
                return replace(raw, notes=notes + raw.notes)
        path = pair[1]  # its .names is only prose, as most are
    source = source or str(path)
    content = _unpacked(path)
    if content.startswith(b"PAR1"):
        return read_parquet(content, source, entry)
    if is_workbook(content):
        return read_workbook(content, source, entry)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise BayesbenchError(f"{source} is an old or a locked workbook. Save it as xlsx or CSV.")
    text, notes = _text(content, source, entry)
    del content
    with _citing(notes):
        if ".arff" in path.name.lower() or re.search(r"(?im)^[ \t]*@attribute\s", text[:100_000]):
            raw = read_arff(_skipping(text, entry), source, entry.target)
        elif not (entry.separator or entry.header) and is_libsvm(_skipping(text[:100_000], entry)):
            raw = read_libsvm(_skipping(text, entry), source)
        else:
            raw = read_delimited(text, source, entry)
    return replace(raw, notes=notes + raw.notes)


def _text(content: bytes, source: str, entry: DatasetEntry) -> tuple[str, list[str]]:
    cure = "Name its encoding, as in `encoding: cp1251`, or save it as UTF-8."
    text, notes = decode(content, source, cure, entry.encoding)
    # A label must equal its declaration, whichever way its accents and blanks were saved.
    return normalised(without_fence(text)), notes


def _skipping(text: str, entry: DatasetEntry) -> str:
    """Blank the lines of `skip_lines`, so that the others keep their numbers."""
    if not (skipped := set(entry.skip_lines)):
        return text
    return "\n".join("" if n in skipped else line for n, line in enumerate(text.split("\n"), 1))


@contextmanager
def _citing(notes: list[str]) -> Iterator[None]:
    """Add the notes to any error in the block, since a wrong encoding may be its cause."""
    try:
        yield
    except BayesbenchError as error:
        raise BayesbenchError("\nNote: ".join([str(error), *notes])) from None


def _c45_pair(path: Path) -> tuple[Path, Path] | None:
    """Return the .names and the data file, whichever of the two `path` is, or else None."""
    parts = re.fullmatch(rf"(?i)(.+)\.(names|data|test){_PACKED}", path.name)
    if not parts or not path.is_file():
        return None
    is_names = parts[2].lower() == "names"
    wanted = rf"(?i){re.escape(parts[1])}\.{'data' if is_names else 'names'}{_PACKED}"
    others = sorted(other for other in path.parent.iterdir() if re.fullmatch(wanted, other.name))
    if not others and is_names:
        raise BayesbenchError(f"{path}: there is no {parts[1]}.data beside it. Put it there.")
    if not others:
        return None
    return (path, others[0]) if is_names else (others[0], path)


def _unpacked(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        cure = "Paths in a config are relative to the config's folder."
        if path.parent.is_dir() and not path.exists():
            cure = hint(path.name, sorted(other.name for other in path.parent.iterdir())) or cure
        raise BayesbenchError(f"{path}: {error.strerror}. {cure}") from None
    return unpack(content, str(path))
