"""The zip file and its index, artifact.json: writing them, and taking files out of them."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from pydantic import BaseModel, ValidationError

from bayesbench.errors import BayesbenchError, NewerFormat
from bayesbench.storage.folder import bytes_digest

FORMAT_VERSION = 1
INDEX, RESULTS, STUDIES = "artifact.json", "results", "studies"
MODULES = "modules"  # within a study's folder: the user's modules that are imported by name
MOST_BYTES, MOST_FILES = 4 * 2**30, 50_000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)  # what a bad zip file raises

Files = dict[str, bytes]  # by path, with forward slashes


class Index(BaseModel):
    """What an artifact holds. Paths are from its root, and lead to digests."""

    format_version: int = FORMAT_VERSION
    studies: list[str]
    files: dict[str, str]
    manifests: dict[str, str] = {}  # as `manifest_digest` gives them
    # The user's own files, whether or not they are among `files`.
    datasets: dict[str, str] = {}
    inputs: dict[str, str] = {}  # which their code read
    unset: list[str] = []  # the environment variables that their code asked for in vain
    requirements: dict[str, str] = {}  # versions, by distribution
    digest: str = ""  # of all the above

    def own_digest(self) -> str:
        return bytes_digest(self.model_dump_json(exclude={"digest"}).encode())

    def as_bytes(self) -> bytes:
        sealed = self.model_copy(update={"digest": self.own_digest()})
        return f"{sealed.model_dump_json(indent=1)}\n".encode()


def manifest_digest(content: bytes) -> str:
    """Return the digest of a manifest, but for the keys that `bayesbench report` writes anew."""
    with suppress(ValueError, TypeError):
        report = dict.fromkeys(("report_files", "figures", "user_outputs", "inputs"))
        content = json.dumps(json.loads(content) | report, sort_keys=True).encode()
    return bytes_digest(content)


def read_index(folder: Path, source: Path) -> Index:
    """Read the index in a folder. `source` is the artifact as the user named it."""
    try:
        index = Index.model_validate_json((folder / INDEX).read_bytes())
    except ValidationError as error:
        raise BayesbenchError(
            f"{source}: {INDEX} is damaged ({error.errors()[0]['msg']}). Get the artifact again."
        ) from None
    if index.format_version > FORMAT_VERSION:
        raise NewerFormat(
            f"{source} has format {index.format_version}, but this bayesbench reads up to "
            f"{FORMAT_VERSION}. Install the one that it carries, as its README.md says."
        )
    _check_names([*index.studies, *index.files, *index.datasets, *index.inputs], source)
    return index


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a zip file that holds nothing of when, where or by whom it was made."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def is_untouched_artifact(file: Path) -> bool:
    """Return whether it is a zip file just as `pack` wrote it."""
    with suppress(OSError, KeyError, ValueError, *DAMAGE), zipfile.ZipFile(file) as archive:
        index = Index.model_validate_json(archive.read(INDEX))
        names = set(archive.namelist()) - {INDEX}
        return {name: bytes_digest(archive.read(name)) for name in names} == index.files
    return False


def unzip(file: Path, folder: Path) -> None:
    """Unpack an archive, after refusing one that is huge or names a place outside the folder."""
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            size = sum(entry.file_size for entry in entries)  # zipfile reads no more than that
            if size > MOST_BYTES or len(entries) > MOST_FILES:
                raise BayesbenchError(
                    f"{file} would unpack to {size:,} bytes in {len(entries):,} files, and the "
                    f"limits are {MOST_BYTES:,} and {MOST_FILES:,}. If you expect that, unpack it "
                    "yourself and verify the folder."
                )
            _check_names(archive.namelist(), file)
            archive.extractall(folder)  # which makes a link a plain file
    except DAMAGE as error:
        raise BayesbenchError(
            f"{file} cannot be unpacked ({error}). Name a file that `bayesbench pack` wrote, or "
            "get it again."
        ) from None


def root_of(folder: Path) -> Path | None:
    """Return the artifact that a folder is, or that is its only one, as after zipping it anew."""
    if (folder / INDEX).is_file():
        return folder
    inner = [index.parent for index in folder.glob(f"*/{INDEX}")]
    return inner[0] if len(inner) == 1 else None


def _check_names(names: Iterable[str], source: Path) -> None:
    for name in names:
        paths = PurePosixPath(name), PureWindowsPath(name)
        if "\0" in name or any(path.anchor or ".." in path.parts for path in paths):
            raise BayesbenchError(
                f"{source} names {name!r}, which lies outside its folder. `bayesbench pack` "
                "writes no such file, so ask its author for another."
            )
