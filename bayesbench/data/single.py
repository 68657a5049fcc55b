"""Loads one dataset outside any study."""

from os import PathLike
from pathlib import Path
from typing import Any

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.catalog import catalog
from bayesbench.data.dataset import Dataset
from bayesbench.data.load import expand_entry, load
from bayesbench.data.remote.network import Downloader
from bayesbench.errors import BayesbenchError
from bayesbench.support.documents import Origin
from bayesbench.support.sections import validate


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
