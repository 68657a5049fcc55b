"""A labelled dataset, and its form on disk."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bayesbench.data.table import Schema, Table, typed_frame

if TYPE_CHECKING:
    import pandas as pd

_POSITIVE_NAMES = ("1", "+1", "1.0", "true", "yes", "positive")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A DataFrame `X` of attributes and a Series `y` of classes. Nominals are categoricals."""

    name: str
    table: Table
    class_codes: np.ndarray  # int32 positions in `classes`
    classes: tuple[str, ...]  # in declared order
    target: str
    notes: tuple[str, ...] = ()  # what a user should be told, once
    readings: dict[str, str] = field(default_factory=dict)  # how each source column was read
    # Its own splits, from `test` or OpenML: [repeat, fold, row] is TRAIN, TEST or 0 for neither.
    own_splits: np.ndarray | None = None
    groups: np.ndarray | None = None  # each row's group, numbered from 0 as they appear
    moments: np.ndarray | None = None  # each row's rank by `order_by`, from 0; ties share one
    named_positive: str | None = None  # if the key `positive` names it

    def __len__(self) -> int:
        return len(self.class_codes)

    def __repr__(self) -> str:
        shape = f"{len(self):,} rows, {len(self.table.schema.names)} attributes"
        return f"<Dataset {self.name}: {shape}, {len(self.classes)} classes>"

    @cached_property
    def X(self) -> "pd.DataFrame":
        return typed_frame(self.table)

    @cached_property
    def y(self) -> "pd.Series":
        import pandas as pd

        return pd.Series(
            pd.Categorical.from_codes(self.class_codes, list(self.classes)), name=self.target
        )

    @cached_property
    def positive(self) -> str | None:
        """The label of the positive class, or None unless exactly two classes have rows.

        Unless the key `positive` names it, it is the one called 1, true, yes or positive, or else
        the rarer, and of equals the second.
        """
        counts = np.bincount(self.class_codes)
        rows = {self.classes[code]: counts[code] for code in np.flatnonzero(counts)}
        if len(rows) != 2:
            return None
        if self.named_positive in rows:
            return self.named_positive
        called_so = [label for label in rows if label.casefold() in _POSITIVE_NAMES]
        return min(reversed(called_so or list(rows)), key=lambda label: int(rows[label]))

    @property
    def has_absent_classes(self) -> bool:
        return int(np.count_nonzero(np.bincount(self.class_codes))) < len(self.classes)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the content: column names, labels and values, whatever the file format."""
        table = self.table
        header = [table.schema.names, table.schema.labels, self.classes]
        digest = hashlib.sha256(json.dumps(header).encode())
        for array in _arrays(self).values():
            for start in range(0, len(array), 100_000):
                part = array[start : start + 100_000]
                if part.dtype.kind == "f":  # one NaN, and one zero
                    part = np.where(np.isnan(part), np.inf, part + 0.0)
                digest.update(part.astype(part.dtype.newbyteorder("<"), copy=False).tobytes())
        return digest.hexdigest()[:32]


def _arrays(dataset: Dataset) -> dict[str, np.ndarray]:
    arrays = {
        "codes": dataset.table.codes,
        "numbers": dataset.table.numbers,
        "y": dataset.class_codes,
    }
    optional = {"splits": dataset.own_splits, "groups": dataset.groups, "moments": dataset.moments}
    return arrays | {name: array for name, array in optional.items() if array is not None}


def save_dataset(dataset: Dataset, folder: Path) -> None:
    """Write a dataset as plain arrays, which other processes can map into memory."""
    folder.mkdir(parents=True, exist_ok=True)
    table = dataset.table
    for name, array in _arrays(dataset).items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    header = {
        "name": dataset.name,
        "names": table.schema.names,
        "labels": table.schema.labels,
        "classes": dataset.classes,
        "target": dataset.target,
        "notes": dataset.notes,
        "readings": dataset.readings,
        "positive": dataset.named_positive,
        "fingerprint": dataset.fingerprint,
    }
    (folder / "header.json").write_text(json.dumps(header), encoding="utf-8")


def open_dataset(folder: Path, *, verify: bool = False) -> Dataset:
    header = json.loads((folder / "header.json").read_text(encoding="utf-8"))
    # Copy-on-write, because numba would compile each kernel again for read-only arrays.
    arrays = {
        file.stem: np.asarray(np.load(file, mmap_mode="c", allow_pickle=False))
        for file in folder.glob("*.npy")
    }
    labels = tuple(None if labels is None else tuple(labels) for labels in header["labels"])
    dataset = Dataset(
        header["name"],
        Table(Schema(tuple(header["names"]), labels), arrays["codes"], arrays["numbers"]),
        arrays["y"],
        tuple(header["classes"]),
        header["target"],
        tuple(header["notes"]),
        header["readings"],
        arrays.get("splits"),
        arrays.get("groups"),
        arrays.get("moments"),
        header.get("positive"),
    )
    if verify and dataset.fingerprint != header["fingerprint"]:
        raise ValueError(f"{folder} is damaged")
    return dataset
