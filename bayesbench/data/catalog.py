"""The datasets that can be asked for by name, and the mark of a copy that differs.

The facts are in the folder `datasets`.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from bayesbench.config.datasets import DatasetEntry
from bayesbench.support.paths import shipped

DIFFERS = "differs from the catalog's"  # in the note on an altered copy
_MARK = " (altered)"  # so short that a figure's shortened label keeps it


@dataclass(frozen=True)
class Listing:
    """A catalog entry: a file as it is or, with `recipe`, a variant or a generated sample."""

    name: str
    rows: int
    attributes: int  # without the class and the ids
    classes: int  # that have rows
    credit: str = ""
    about: str = ""
    outcomes: tuple[str, ...] = ()  # columns that are known only with the class
    stand_in: bool = False  # like a paper's data, but not the same
    target: str = "class"
    ids: list[str] = field(default_factory=list)
    fingerprint: str = ""
    sources: list[dict[str, Any]] = field(default_factory=list)
    by_hand: str = ""  # where no source can be read as it is: what to take from where
    recipe: dict[str, Any] = field(default_factory=dict)  # a config's dataset keys

    def entry(self) -> DatasetEntry:
        """Return its recipe as an entry. Absent classes stay unless it or the user drops them."""
        keys = self.recipe or {"dataset": self.name}
        return DatasetEntry.model_validate({"drop_absent_classes": False} | keys)

    @property
    def declares_absent_classes(self) -> bool:
        """Whether it is a file that declares a class which no row has."""
        if self.recipe or not self._columns_file.is_file():
            return False
        return len(self.columns()[self.target]) > self.classes

    def base(self) -> "Listing":
        """Return the listing of the file that a variant is made from, or else this one."""
        return catalog()[self.recipe.get("dataset", self.name)]

    def columns(self) -> dict[str, list[str] | str]:
        """Map each column of the file, in order, to its labels, "numeric" or "id"."""
        return json.loads(self._columns_file.read_text(encoding="utf-8"))

    @property
    def _columns_file(self) -> Path:
        return shipped("datasets") / "columns" / f"{self.name}.json"


@cache
def catalog() -> dict[str, Listing]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    listings = {}
    for file in ("catalog.yaml", "variants.yaml"):
        for name, facts in yaml.load((shipped("datasets") / file).read_bytes(), loader).items():
            listings[name] = Listing(name, **facts)
    return dict(sorted(listings.items()))


def is_altered(notes: Iterable[str]) -> bool:
    """Return whether a dataset with these notes has another fingerprint than the catalog's."""
    return any(DIFFERS in note for note in notes)


def marked(name: str) -> str:
    """Return the name under which an altered copy stands in results."""
    return unmarked(name) + _MARK


def unmarked(name: str) -> str:
    """Return the name by which a config or a paper knows the dataset."""
    return name.removesuffix(_MARK)
