"""Loads the datasets that an entry of `datasets` stands for."""

import re
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.assemble import assemble
from bayesbench.data.catalog import catalog
from bayesbench.data.dataset import Dataset
from bayesbench.data.generators import DEFAULT_ROWS, generate
from bayesbench.data.listed import data_file, load_listed
from bayesbench.data.parsed import parsed
from bayesbench.data.raw_table import RawTable
from bayesbench.data.remote.downloads import cached, content_digest, fetch
from bayesbench.data.remote.network import Downloader
from bayesbench.data.remote.sources import OpenML, UciTable, facts_in
from bayesbench.errors import BayesbenchError, Unavailable, suggest
from bayesbench.support.documents import Origin
from bayesbench.support.sections import validate


@dataclass(frozen=True)
class Request:
    """One dataset of a study, named but not yet loaded."""

    name: str
    family: str  # a second name: without the number of its copy, or its id at its service
    entry: DatasetEntry
    folder: Path = Path()
    seed: int = 1
    copy: int = 1
    position: int = 0  # of its entry in the config

    @property
    def known_rows(self) -> int:
        """The number of rows if that is known without loading the data, or else 0."""
        if self.entry.sample or self.entry.dataset not in catalog():
            return 0 if self.entry.sample else self.entry.rows or 0
        return catalog()[str(self.entry.dataset)].rows


def check_entry(entry: DatasetEntry) -> None:
    if entry.dataset and entry.dataset not in catalog() and not data_file(entry.dataset):
        raise BayesbenchError(
            f"unknown dataset '{entry.dataset}'. {suggest(entry.dataset, catalog())} "
            "`bayesbench datasets list` shows the names; give a file as {path: FILE}."
        )


def expand_entry(
    entry: DatasetEntry, folder: Path, seed: int, downloader: Downloader
) -> list[Request]:
    """Return a request per dataset of an entry, asking OpenML or UCI for the name of an id."""
    check_entry(entry)
    if entry.openml_suite:
        suite = OpenML("suite", entry.openml_suite)
        try:
            tasks = facts_in(fetch(suite, downloader, facts_in))["tasks"]
        except Unavailable:
            return [Request(suite.key, suite.key, entry)]  # loading it says why
        keys = ({"openml_suite": None, "openml_task": task} for task in tasks)
        return [
            r
            for k in keys
            for r in expand_entry(entry.model_copy(update=k), folder, seed, downloader)
        ]
    family = entry.name or default_name(entry)
    if entry.copies:
        copies = range(1, entry.copies + 1)
        return [Request(f"{family}-{copy}", family, entry, folder, seed, copy) for copy in copies]
    name = entry.name or _look_up(entry, "name", downloader) or family
    return [Request(name, family, entry, folder, seed)]


def expected_rows(request: Request, downloader: Downloader) -> int:
    """Return the number of rows by the catalog or the service, or 0. No data is downloaded."""
    if request.known_rows or request.entry.sample:
        return request.known_rows
    rows = _look_up(request.entry, "rows", downloader)
    return rows if isinstance(rows, int) else 0


def _look_up(entry: DatasetEntry, part: str, downloader: Downloader) -> Any:
    if entry.openml or entry.openml_task or entry.uci:
        source = _source_by_id(entry)
        with suppress(Unavailable):
            folder = cached(source) or fetch(source.look_up(part), downloader, facts_in)
            return facts_in(folder).get(part)
    return None


def default_name(entry: DatasetEntry) -> str:
    if entry.data or entry.X:
        given = entry.data and entry.data.value
        return given.name if isinstance(given, Dataset) else "data"
    if entry.path:
        suffixes = r"(?i)(?<=.)(\.[a-z]\w*)?(\.(gz|bz2|xz|zip|z))?$"
        return re.sub(suffixes, "", Path(entry.path).name, count=1)
    if entry.generator and entry.generator not in ("tic-tac-toe", "balance-scale"):
        return f"{entry.generator}-{entry.rows or DEFAULT_ROWS}"
    ids = {"openml": entry.openml, "openml-task": entry.openml_task, "uci": entry.uci}
    by_id = (f"{service}-{id}" for service, id in ids.items() if id)
    return entry.dataset or entry.generator or next(by_id)


def load(request: Request, downloader: Downloader) -> Dataset:
    entry, name = request.entry, request.name
    if entry.dataset in catalog():
        return load_listed(catalog()[str(entry.dataset)], entry, name, downloader)
    if entry.generator:
        return assemble(generate(entry, request.seed, request.copy), [entry], name, is_known=True)
    if entry.path or entry.dataset or entry.objects:
        given = entry.data.value if entry.data else None
        is_known = isinstance(given, Dataset)  # a Dataset has its notes already
        is_open = "drop_absent_classes" not in entry.model_fields_set
        if isinstance(given, Dataset) and is_open and given.has_absent_classes:
            entry = entry.model_copy(update={"drop_absent_classes": False})  # as it was loaded
        return assemble(_read_own(request), [entry], name, is_known=is_known)
    source, folder = _fetch_by_id(entry, downloader)

    def build() -> Dataset:
        raw = source.read(folder)
        if not (raw.target or entry.target):
            raise BayesbenchError(
                f"{source.title} names no single class column. Set `target`. "
                f"{suggest('class', raw.names)}"
            )
        return assemble(raw, [entry], name, is_known=False)

    keys = entry.model_dump_json(exclude={"preprocess"}, exclude_defaults=True)
    return parsed(name, keys, content_digest(folder), build)


def _read_own(request: Request) -> RawTable:
    """Read the user's own file or object. Readers are imported late, as they are slow to import."""
    entry = request.entry
    if entry.data or entry.X:
        from bayesbench.data.readers.objects import read_objects

        raw = read_objects(entry, request.name)
    else:
        from bayesbench.data.readers.files import read_file

        path = data_file(entry.dataset) if entry.dataset else None
        raw = read_file(path or request.folder / Path(str(entry.path)).expanduser(), entry)
    if entry.test:
        from bayesbench.data.own_test import with_test_rows

        return with_test_rows(raw, entry, request.folder)
    return raw


def _source_by_id(entry: DatasetEntry) -> OpenML | UciTable:
    if entry.uci:
        return UciTable(entry.uci, entry)
    ids = {"dataset": entry.openml, "task": entry.openml_task, "suite": entry.openml_suite}
    return next(OpenML(kind, id) for kind, id in ids.items() if id)


def _fetch_by_id(entry: DatasetEntry, downloader: Downloader) -> tuple[OpenML | UciTable, Path]:
    source = _source_by_id(entry)
    check = source.check if isinstance(source, UciTable) else source.read
    try:
        return source, fetch(source, downloader, check)
    except Unavailable as error:
        raise Unavailable(f"{error}. Check the id and the network, then try again.") from None


def load_single(
    source: str | PathLike[str] | dict[str, Any] | None,
    keys: dict[str, Any],
    downloader: Downloader,
    caller: str,
) -> Dataset:
    if isinstance(source, str) and source not in catalog() and Path(source).is_file():
        source = Path(source)
    if source is not None:
        keys = (source if isinstance(source, dict) else DatasetEntry.expand(source)) | keys
    entry = validate(DatasetEntry, keys, Origin(caller))
    if entry.openml_suite or (entry.copies or 1) > 1:
        raise BayesbenchError(f"{caller}: these keys give several datasets. Ask for one at a time.")
    [request] = expand_entry(entry, Path(), 1, downloader)
    return load(request, downloader)
