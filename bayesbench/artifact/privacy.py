"""Keeps the machine's paths, and text that may quote data, out of an artifact."""

import gzip
import io
import os
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from bayesbench.artifact.archive import DAMAGE
from bayesbench.data.catalog import unmarked
from bayesbench.errors import BayesbenchError
from bayesbench.planning.reuse import shipped_results

# The first two parts of a full path, as in /home/ada or C:\Users\ada.
_PART = rb"[\w.@\x80-\xff-]+"
_PATH = re.compile(rb"(?<![\w.~])(?:(?:/%b){1,2}|[A-Za-z]:(?:[\\/]+%b){2})" % (_PART, _PART))
_ON_EVERY_MACHINE = ("/usr/", "/bin/", "/lib/", "/etc/", "/dev/", "/proc/", "/sys/")


def without_free_text(manifest: dict[str, Any], own_data: Collection[str]) -> dict[str, Any]:
    """Drop the messages of errors and warnings, and the notes on the user's own data.

    Any of them may quote a path, a variable or a row.
    """
    for failure in manifest["failures"]:
        kind = re.search(r"\b[A-Z]\w*(Error|Exception)\b", failure["reason"])
        what = "it failed" if failure["learner"] else "it was missing"
        failure["reason"] = kind[0] if kind else what
    for dataset in manifest["datasets"]:
        if unmarked(dataset["name"]) in own_data:
            dataset["notes"] = []
    notes = [
        re.sub(r"(?s)( warned on .*?\)( and [\d,]+ more)?): .*", r"\1.", n)
        for n in manifest["notes"]
    ]
    for name in set(manifest["config"].pop("reuse", [])) - shipped_results().keys():
        notes = [note.replace(f"results of {name},", "results of another study,") for note in notes]
    return manifest | {"notes": notes}


def check_no_path(name: str, content: bytes) -> None:
    """Refuse a file of the artifact that spells out a path of this machine."""
    for text in _unpacked(content):
        for found in sorted(set(_PATH.findall(text))):
            if _is_here(path := found.decode(errors="replace").rstrip(".")):
                raise BayesbenchError(
                    f"{name} would hold a path of this machine, which starts with {path}. Make it "
                    "relative or remove it, run the study again, and then pack."
                )


def _is_here(path: str) -> bool:
    if Path(path) == Path.home():
        return True
    is_own = len(Path(path).parts) > 2 and not path.startswith(_ON_EVERY_MACHINE)
    return is_own and Path(path).is_absolute() and os.path.lexists(path)


def _unpacked(content: bytes) -> Iterator[bytes]:
    """Yield some bytes and, if they are a gzip or a zip file such as a workbook, what they hold."""
    yield content
    with suppress(OSError, *DAMAGE):
        if content.startswith(b"\x1f\x8b"):
            yield gzip.decompress(content)
        elif content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from map(archive.read, archive.infolist())
