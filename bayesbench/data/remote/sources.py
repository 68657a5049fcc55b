"""The kinds of remote source. Readers are imported late: a cached dataset needs none."""

import hashlib
import json
import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import quote

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import Column, RawTable
from bayesbench.data.remote.network import Downloader, Unusable
from bayesbench.data.remote.openml_client import ask_openml
from bayesbench.errors import BayesbenchError
from bayesbench.support.files import safe_name
from bayesbench.support.text import decode, normalised

_OTHER_ENCODING = "For another encoding, download the file and name it by `path`, with `encoding`."


def facts_in(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "facts.json").read_bytes())


@dataclass(frozen=True)
class OpenML:
    service: ClassVar[str] = "OpenML"
    kind: str  # dataset, task or suite
    id: int | str
    part: str = ""  # the `name` or the `rows`, without the data

    @property
    def key(self) -> str:
        # A folder under a task's bare id may hold a learning curve's smallest sample, unmarked.
        part = self.part or "splits" * (self.kind == "task")
        return safe_name(f"openml-{self.kind}-{self.id}-{part}".rstrip("-"))

    @property
    def title(self) -> str:
        # A dataset can do without its size, but not without its name.
        return f"{'the size of ' * (self.part == 'rows')}OpenML {self.kind} {self.id}"

    def look_up(self, part: str) -> "OpenML":
        return replace(self, part=part)

    def download(self, folder: Path, downloader: Downloader) -> None:
        # Else the server of the user's own openml settings, in this process or in their file.
        server = sys.modules["openml"].config.server if "openml" in sys.modules else ""
        if base := os.environ.get("BAYESBENCH_OPENML_URL"):
            server = f"{base.rstrip('/')}/api/v1/xml"
        title = f"the name of {self.title}" if self.part == "name" else self.title
        downloader.call(title, ask_openml, self.kind, self.id, self.part, folder, server)

    def read(self, folder: Path) -> RawTable:
        raw, facts = self._read_arff(folder / "data.arff"), facts_in(folder)
        if (status := facts.get("status")) and status != "active":
            raw.notes.append(
                f"OpenML marks this version of the data as {status.replace('_', ' ')}, so it may "
                "have faults. See whether OpenML has an active one."
            )
        listed = [name for ids in facts["ids"] if ids for name in (ids, *ids.split(","))]
        raw.ids = [name for name in raw.names if name in listed]
        raw.target = facts["target"] if facts["target"] in raw.names else None
        if self.kind == "task":
            splits = np.load(folder / "splits.npy", allow_pickle=False)
            unused = len(raw.columns[0].values) - splits.shape[2]
            if unused < 0:
                raise Unusable(f"{self.title}: its splits name rows that its data lack.")
            raw.splits = np.pad(splits, ((0, 0), (0, 0), (0, unused)))
        return raw

    def _read_arff(self, file: Path) -> RawTable:
        from bayesbench.data.readers.arff import read_arff

        try:
            text, notes = decode(file.read_bytes(), self.title, _OTHER_ENCODING)
            raw = read_arff(normalised(text), self.title, None)
        except BayesbenchError as error:  # its checksum was right, so another try reads the same
            raise Unusable(str(error)) from None
        return replace(raw, notes=notes + raw.notes)


def _uci_url(path: str) -> str:
    return (os.environ.get("BAYESBENCH_UCI_URL") or "https://archive.ics.uci.edu").rstrip(
        "/"
    ) + path


def _ask_uci(id: int, folder: Path, downloader: Downloader) -> dict[str, Any]:
    downloader.get(
        _uci_url(f"/api/dataset?id={id}"), folder / "facts.json", f"the entry of UCI {id}"
    )
    try:
        reply = facts_in(folder)
        if reply["status"] != 200:
            raise BayesbenchError(f"UCI answered: {reply.get('message') or 'no such dataset'}")
        data = reply["data"]
        facts = {"name": str(data["name"]), "rows": data.get("num_instances")}
        facts["has_table"] = bool(data.get("data_url"))
        facts["variables"] = [
            (str(v["name"]), v.get("role"), v.get("type")) for v in data.get("variables") or []
        ]
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, AttributeError):
        raise BayesbenchError("UCI gave no usable answer") from None
    (folder / "facts.json").write_text(json.dumps(facts), encoding="utf-8")
    return facts


@dataclass(frozen=True)
class UciEntry:
    """What UCI says of a dataset, without the data."""

    service: ClassVar[str] = "UCI"
    id: int

    @property
    def key(self) -> str:
        return f"uci-entry-{self.id}"

    @property
    def title(self) -> str:
        return f"UCI dataset {self.id}"

    def download(self, folder: Path, downloader: Downloader) -> None:
        _ask_uci(self.id, folder, downloader)


@dataclass(frozen=True)
class UciTable(UciEntry):
    """The table that UCI's API offers for many datasets, with a header and the columns' roles."""

    entry: DatasetEntry

    @property
    def key(self) -> str:
        return f"uci-table-{self.id}"

    def download(self, folder: Path, downloader: Downloader) -> None:
        if not _ask_uci(self.id, folder, downloader)["has_table"]:
            raise BayesbenchError("UCI offers no table of it; download it, and name it by `path`")
        downloader.get(
            _uci_url(f"/static/public/{self.id}/data.csv"), folder / "data.csv", self.title
        )

    def look_up(self, _part: str) -> UciEntry:
        return UciEntry(self.id)

    def check(self, folder: Path) -> None:
        """Refuse a table that did not arrive whole. How it is read is the user's to settle."""
        names = [name for name, _, _ in facts_in(folder)["variables"]]
        self._read(folder, DatasetEntry(path="download", nominal=names, header=1))

    def read(self, folder: Path) -> RawTable:
        facts, entry = facts_in(folder), self.entry
        roles = {name: role for name, role, _ in facts["variables"]}
        targets = [name for name, role in roles.items() if role == "Target"]
        if len(targets) > 1 and not entry.target:
            raise BayesbenchError(
                f"{self.title} has several targets. Set `target` to one of: {', '.join(targets)}."
            )
        nominal = [
            name
            for name, role, kind in facts["variables"]
            if (kind in ("Categorical", "Binary") or role != "Feature")
            and name not in entry.numeric
        ]
        keys = {"nominal": [*nominal, *entry.nominal], "header": 1}
        raw = self._read(
            folder,
            entry.model_copy(update=keys | {"target": entry.target or next(iter(targets), None)}),
        )
        # The other targets go too: as attributes they would give the answer away.
        raw.ids = [name for name in raw.names if roles.get(name, "Feature") != "Feature"]
        if facts["rows"] not in (None, rows := len(raw.columns[0].values)):
            raw.notes.append(f"UCI lists {facts['rows']} rows, but its table has {rows}.")
        return raw

    def _read(self, folder: Path, entry: DatasetEntry) -> RawTable:
        from bayesbench.data.readers.files import read_file

        return read_file(folder / "data.csv", entry, self.title)


@dataclass(frozen=True)
class UciArchive:
    """The donated files, which have no header. Their rows are joined in the order given."""

    service: ClassVar[str] = "UCI"
    id: int
    files: tuple[str, ...]
    width: int
    title_lines: int = 0

    @property
    def key(self) -> str:
        return f"uci-zip-{self.id}"

    @property
    def title(self) -> str:
        return f"UCI archive {self.id}"

    def download(self, folder: Path, downloader: Downloader) -> None:
        slug = re.sub(r"[^a-z0-9]+", "+", _ask_uci(self.id, folder, downloader)["name"].lower())
        url = _uci_url(f"/static/public/{self.id}/{slug.strip('+')}.zip")
        downloader.get(url, folder / "data.zip", self.title)

    def read(self, folder: Path) -> RawTable:
        from bayesbench.data.readers.archives import read_member
        from bayesbench.data.readers.delimited import read_delimited

        content = (folder / "data.zip").read_bytes()
        parts = []
        for file in self.files:
            text, _ = decode(read_member(content, file, self.title), self.title, "", "latin-1")
            parts.append(re.sub(r"\|.*", "", text.split("\n", self.title_lines)[-1]))
        # Every column as text: the catalog knows which are numbers.
        columns = [f"V{number}" for number in range(1, self.width + 1)]
        entry = DatasetEntry(path="download", header=0, nominal=columns, missing_values=["?"])
        return read_delimited("\n".join(parts), self.title, entry)


@dataclass(frozen=True)
class PublicFiles:
    """Files in a repository on GitHub, whose rows are joined."""

    service: ClassVar[str] = "GitHub"
    repository: str
    revision: str
    files: tuple[str, ...]
    header: int | None = None
    member: str = ""  # the table, where each file is an archive of several
    title_lines: int = 0

    @property
    def key(self) -> str:
        digest = hashlib.sha256(repr((self.repository, self.revision, self.files)).encode())
        return safe_name(f"file-{digest.hexdigest()[:8]}-{Path(self.files[0]).name}")

    @property
    def title(self) -> str:
        return f"{self.repository} {' and '.join(self.files)}"

    def download(self, folder: Path, downloader: Downloader) -> None:
        base = os.environ.get("BAYESBENCH_GITHUB_URL") or "https://raw.githubusercontent.com"
        for file in self.files:
            url = f"{base.rstrip('/')}/{self.repository}/{self.revision}/{quote(file)}"
            downloader.get(url, folder / Path(file).name, f"{self.repository} {file}")

    def read(self, folder: Path) -> RawTable:
        first, *others = (self._read_one(folder / Path(file).name) for file in self.files)
        for other in others:
            if len(other.columns) != len(first.columns):
                raise BayesbenchError(f"{self.title} differ in their columns.")
            first = RawTable(self.title, list(map(_joined, first.columns, other.columns)))
        return first

    def _read_one(self, file: Path) -> RawTable:
        from bayesbench.data.readers.archives import read_member
        from bayesbench.data.readers.delimited import read_delimited
        from bayesbench.data.readers.files import read_file

        titles = list(range(1, self.title_lines + 1))
        entry = DatasetEntry(path="download", header=self.header, skip_lines=titles)
        if not self.member:
            return read_file(file, entry, self.title)
        content = read_member(file.read_bytes(), self.member, self.title)
        text, _ = decode(content, self.title, _OTHER_ENCODING)
        return read_delimited(normalised(text), self.title, entry)


def _joined(upper: Column, lower: Column) -> Column:
    parts = upper.as_nominal(), lower.as_nominal()
    labels = list(dict.fromkeys(label for part in parts for label in part.labels or ()))
    values = [part.relabel(part.labels or (), labels).values for part in parts]
    return Column(upper.name, np.concatenate(values), tuple(labels))
