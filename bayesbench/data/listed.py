"""Gets a dataset of the catalog, with its listed names and labels, from the first exact source."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.assemble import assemble
from bayesbench.data.catalog import DIFFERS, Listing, is_altered
from bayesbench.data.dataset import Dataset
from bayesbench.data.generators import generate
from bayesbench.data.parsed import parsed
from bayesbench.data.raw_table import Column, RawTable, folded, is_number, number_label
from bayesbench.data.remote.downloads import (
    RemoteSource,
    cached,
    checksum,
    content_digest,
    fetch,
    was_downloaded,
)
from bayesbench.data.remote.network import Downloader
from bayesbench.data.remote.sources import OpenML, PublicFiles, UciArchive
from bayesbench.errors import BayesbenchError, Unavailable

_CELL_SHAPES = [
    *("radius", "texture", "perimeter", "area", "smoothness", "compactness", "concavity"),
    *("concave points", "symmetry", "fractal dimension"),
]
_WINE = [
    *("alcohol", "malic_acid", "ash", "alcalinity_of_ash", "magnesium", "total_phenols"),
    *("flavanoids", "nonflavanoid_phenols", "proanthocyanins", "color_intensity", "hue"),
    *("od280/od315_of_diluted_wines", "proline"),
]
_NAMES = {
    "iris.csv": [f"{a} {b} (cm)" for a in ("sepal", "petal") for b in ("length", "width")],
    "wine_data.csv": _WINE,
    "breast_cancer.csv": [
        form.format(shape) for form in ("mean {}", "{} error", "worst {}") for shape in _CELL_SHAPES
    ],
    "digits.csv.gz": [f"pixel_{row}_{column}" for row in range(8) for column in range(8)],
}


@dataclass(frozen=True)
class Copy:
    """A dataset that is at hand, and not yet read."""

    place: str
    content: Callable[[], str]  # a digest
    read: Callable[[], RawTable]
    source: str = ""  # of a download


def load_listed(
    listing: Listing, entry: DatasetEntry, name: str, downloader: Downloader
) -> Dataset:
    base = listing.base()
    if copy := _local_copy(base):
        return _load_copy(copy, listing, entry, name)
    sources = list(enumerate(remote_sources(base)))
    inexact, reasons = {}, []
    for rank, (source, hints) in sorted(sources, key=lambda each: not was_downloaded(each[1][0])):
        try:
            folder = fetch(source, downloader, partial(read_remote, source, base, hints))
            dataset = _load_copy(_downloaded(source, folder, base, hints), listing, entry, name)
        except Unavailable as error:
            reasons.append(str(error))
            continue
        if not is_altered(dataset.notes):
            return dataset
        inexact[rank] = dataset
    if inexact:
        return inexact[min(inexact)]
    raise _missing(base, reasons, downloader.offline)


def _load_copy(copy: Copy, listing: Listing, entry: DatasetEntry, name: str) -> Dataset:
    base = listing.base()
    recipes = [entry] if listing is base else [listing.entry(), entry]
    keep_ids = any(recipe.keep_ids for recipe in recipes)
    recipes = [recipe.model_copy(update={"keep_ids": keep_ids}) for recipe in recipes]
    named = {folded(n) for r in recipes for n in (r.target or "", *r.drop, *r.nominal, *r.numeric)}
    if outcomes := [column for column in base.outcomes if folded(column) not in named]:
        recipes[0] = recipes[0].model_copy(update={"drop": [*recipes[0].drop, *outcomes]})
    keys = [
        r.model_dump(exclude={"name", "dataset", "preprocess"}, exclude_defaults=True)
        for r in recipes
    ]

    def build() -> Dataset:
        raw = copy.read()
        # The catalog's fingerprint is that of the file, with every class that it declares.
        as_declared = DatasetEntry(dataset=base.name, drop_absent_classes=False)
        dataset = plain = assemble(raw, [as_declared], name, is_known=True)
        has_recipe = any(each.keys() - {"drop_absent_classes"} for each in keys)
        if has_recipe or plain.has_absent_classes:
            dataset = assemble(raw, recipes, name, is_known=True)
        notes = [f"'{column}' is left out, since it is an outcome too." for column in outcomes]
        if plain.fingerprint != base.fingerprint:
            notes.append(
                f"its fingerprint, {plain.fingerprint[:12]}, {DIFFERS}, "
                f"{base.fingerprint[:12]}. The shape is right, but some values or their order "
                "are not the same, so results may differ from the published ones."
            )
        return replace(dataset, notes=(*dataset.notes, *notes))

    columns = base.columns() if remote_sources(base) else None
    asked = repr((base.name, keys, copy.source))
    return parsed(name, asked, repr((copy.content(), base, columns)), build)


def data_file(name: str) -> Path | None:
    if not (folder := os.environ.get("BAYESBENCH_DATA_DIR")):
        return None
    files = (Path(folder).expanduser() / f"{name}{suffix}" for suffix in (".arff.gz", ".arff"))
    return next((file for file in files if file.is_file()), None)


def copy_at_hand(listing: Listing) -> Copy | None:
    if copy := _local_copy(listing):
        return copy
    for source, hints in remote_sources(listing):
        if folder := cached(source):
            return _downloaded(source, folder, listing, hints)
    return None


def _local_copy(listing: Listing) -> Copy | None:
    """Return a copy from BAYESBENCH_DATA_DIR, a generator or scikit-learn, or else None."""
    if file := data_file(listing.name):
        return Copy("data folder", lambda: checksum(file), lambda: _read_local(file, listing))
    first = listing.recipe or next(iter(listing.sources), {})
    if "generator" in first:
        return Copy("generated", str, lambda: generate(DatasetEntry.model_validate(first), 1, 1))
    if "bundled" in first:
        path = bundled_file(first["bundled"])
        return Copy("bundled", lambda: checksum(path), lambda: read_bundled(path))
    return None


def has_damaged_copy(listing: Listing) -> bool:
    return any(
        was_downloaded(source) and not cached(source) for source, _ in remote_sources(listing)
    )


def remote_sources(listing: Listing) -> list[tuple[RemoteSource, dict[str, Any]]]:
    sources: list[tuple[RemoteSource, dict[str, Any]]] = []
    for hints in listing.sources:
        files = tuple(hints.get("files", ()))
        if "openml" in hints:
            sources.append((OpenML("dataset", hints["openml"]), hints))
        elif "uci" in hints:
            width = listing.attributes + len(listing.ids) + 1 + hints.get("leading_ids", 0)
            sources.append(
                (UciArchive(hints["uci"], files, width, hints.get("title_lines", 0)), hints)
            )
        elif "github" in hints:
            revision = hints.get("revision", "HEAD")
            layout = hints.get("header"), hints.get("member", ""), hints.get("title_lines", 0)
            sources.append((PublicFiles(hints["github"], revision, files, *layout), hints))
    return sources


def _missing(listing: Listing, reasons: list[str], offline: bool) -> Unavailable:
    if listing.by_hand:
        return Unavailable(
            f"it cannot be downloaded. {listing.by_hand} Save that as {listing.name}.arff in the "
            "folder that BAYESBENCH_DATA_DIR names."
        )
    why = "; ".join(reasons)
    if offline:
        why = (
            "its cached copy is damaged" if has_damaged_copy(listing) else "it is not in the cache"
        )
    return Unavailable(
        f"{why}. Run `bayesbench datasets fetch {listing.name}` where there is a network, or put "
        f"{listing.name}.arff.gz in the folder that BAYESBENCH_DATA_DIR names."
    )


def _downloaded(
    source: RemoteSource, folder: Path, listing: Listing, hints: dict[str, Any]
) -> Copy:
    def read() -> RawTable:
        try:
            return read_remote(source, listing, hints, folder)
        except BayesbenchError as error:  # fetched by its id, it was never held against the listing
            raise Unavailable(str(error).rstrip(".")) from None

    return Copy("cache", lambda: content_digest(folder), read, source.key)


def read_remote(
    source: RemoteSource, listing: Listing, hints: dict[str, Any], folder: Path
) -> RawTable:
    raw = conform(source.read(folder), listing, hints)
    check_shape(raw, listing)
    if moved := hints.get("leading_test_rows"):
        raw.columns = [replace(c, values=np.roll(c.values, -moved)) for c in raw.columns]
    return raw


def _read_local(file: Path, listing: Listing) -> RawTable:
    from bayesbench.data.readers.files import read_file

    raw = read_file(file, DatasetEntry(path=str(file)))
    try:
        raw = conform(raw, listing, {})
    except (BayesbenchError, FileNotFoundError):
        # The user put this file here, so other labels only change its fingerprint.
        raw.target, raw.ids = listing.target, [n for n in listing.ids if n in raw.names]
    try:
        check_shape(raw, listing)
    except BayesbenchError as error:
        raise BayesbenchError(f"{error} Replace the file, or name it by `path`.") from None
    return raw


def conform(raw: RawTable, listing: Listing, hints: dict[str, Any]) -> RawTable:
    """Match a source to its listing, by the `hints` that say how its file is laid out."""
    wanted = listing.columns()
    columns = raw.columns[hints.get("leading_ids", 0) :]
    if classes := hints.get("class_flags"):
        flags = columns[-len(classes) :]
        columns = [*columns[: -len(classes)], _flagged_class(flags, classes, raw.source)]
    if len(columns) == len(wanted) - len(listing.ids):  # the source has dropped the ids
        wanted = {name: kind for name, kind in wanted.items() if kind != "id"}
    if len(columns) != len(wanted):
        raise BayesbenchError(
            f"{raw.source} has {len(columns)} columns, but {listing.name} has {len(wanted)}."
        )
    by_name = {_bare(column.name): column for column in columns}
    if len(by_name) == len(wanted) and by_name.keys() == set(map(_bare, wanted)):
        columns = [by_name[_bare(name)] for name in wanted]
    elif place := 1 if hints.get("class_first") else hints.get("class_at"):
        columns.append(columns.pop(place - 1))
    result = replace(raw, columns=[], target=listing.target, notes=[], left_out={})
    result.ids = [name for name in listing.ids if name in wanted]
    for column, (name, kind) in zip(columns, wanted.items(), strict=True):
        renames = hints.get("labels", {}).get(name) or hints.get("labels", {}).get("*", {})
        try:
            result.columns.append(_as_declared(replace(column, name=name), kind, renames))
        except ValueError as label:
            raise BayesbenchError(
                f"{raw.source} has the value '{label}' in column '{name}', but "
                f"{listing.name} has not."
            ) from None
    return result


def _flagged_class(flags: list[Column], classes: list[str], source: str) -> Column:
    """Return the class that is spelt as one column of 0 and 1 for each of `classes`."""
    with suppress(ValueError):  # a flag that is no number
        marks = np.column_stack([flag.as_numeric().values for flag in flags])
        if np.isin(marks, (0, 1)).all() and (marks.sum(axis=1) == 1).all():
            return Column("class", marks.argmax(axis=1).astype(np.int16), tuple(classes))
    raise BayesbenchError(f"{source} does not mark one of {len(classes)} classes in each row.")


def check_shape(raw: RawTable, listing: Listing) -> None:
    target = raw.columns[raw.find(listing.target, "target")]
    classes = len(np.unique(target.values[~target.is_missing]))
    found = len(target.values), len(raw.columns) - len(raw.ids) - 1, classes
    if found != (listing.rows, listing.attributes, listing.classes):
        raise BayesbenchError(
            f"{raw.source} has {found[0]:,} rows, {found[1]} attributes and {found[2]} classes, "
            f"but {listing.name} has {listing.rows:,}, {listing.attributes} and {listing.classes}."
        )


def _bare(name: str) -> str:
    return re.sub(r"[\s_.:]|(?<=[a-z])-(?=[a-z])", "", name.casefold())


def _spelling(label: str) -> str:
    """Return a form of the label that ignores padding, capitals and a final period."""
    label = label.strip().removesuffix(".")
    return number_label(float(label)) if is_number(label) and "," not in label else _bare(label)


def _as_declared(column: Column, kind: list[str] | str, renames: dict[str, str]) -> Column:
    if kind == "id":
        return column.as_nominal()
    if kind == "numeric":
        if column.labels is None:
            return column
        names = [None if label.strip() == "?" else label.strip() for label in column.labels]
        return column.relabel(names, list(dict.fromkeys(filter(None, names)))).as_numeric()
    column = column.as_nominal()
    by_spelling = {_spelling(label): label for label in kind}
    used = set(np.unique(column.values).tolist())
    names = []
    for code, label in enumerate(column.labels or ()):
        label = renames.get(label, label)
        names.append(label if label in kind else by_spelling.get(_spelling(label)))
        if names[-1] is None and code in used and label.strip() != "?":
            raise ValueError(label)
    result = column.relabel(names, kind)
    if (
        filler := renames.get("?")
    ) and filler in kind:  # the catalog has a label where the source has none
        return replace(
            result, values=np.where(result.is_missing, kind.index(filler), result.values)
        )
    return result


def bundled_file(name: str) -> Path:
    spec = find_spec("sklearn")
    assert spec and spec.origin
    return Path(spec.origin).parent / "datasets" / "data" / name


def read_bundled(path: Path) -> RawTable:
    file = path.name
    if path.suffix == ".gz":
        values, classes = np.loadtxt(path, delimiter=","), [str(digit) for digit in range(10)]
    else:  # the first line holds the shape, then the class names
        values = np.loadtxt(path, delimiter=",", skiprows=1)
        classes = path.read_text(encoding="utf-8").splitlines()[0].split(",")[2:]
    columns = [Column(name, v) for name, v in zip(_NAMES[file], values.T[:-1], strict=True)]
    return RawTable(
        file, [*columns, Column("class", values[:, -1].astype(np.int16), tuple(classes))]
    )
