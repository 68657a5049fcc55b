"""Named columns as a source gives them, before one is chosen as the class."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bayesbench.data.table import MISSING
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.protocols.splits import TEST

DATES = "dates, as days since 1970"  # a column's reading


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: np.ndarray  # floats, or positions in `labels`
    labels: tuple[str, ...] | None = None
    reading: str = ""  # what was unusual in reading it
    # What rounding to a float took from each value, where `order_by` may need it to break ties.
    rest: np.ndarray | None = None

    @property
    def is_missing(self) -> np.ndarray:
        return np.isnan(self.values) if self.labels is None else self.values == MISSING

    def take(self, rows: np.ndarray) -> "Column":
        rest = None if self.rest is None else self.rest[rows]
        return replace(self, values=self.values[rows], rest=rest)

    def relabel(self, new_names: Sequence[str | None], labels: Sequence[str]) -> "Column":
        """Rename each label (None makes it missing), and declare `labels` as the new order."""
        position = {label: code for code, label in enumerate(labels)}
        codes = [MISSING if name is None else position[name] for name in new_names]
        lookup = np.array([*codes, MISSING], dtype=np.int16 if len(labels) < 2**15 else np.int32)
        return replace(self, values=lookup[self.values], labels=tuple(labels))

    def as_nominal(self) -> "Column":
        if self.labels is not None:
            return self
        distinct = np.unique(self.values[~self.is_missing])
        codes = np.where(self.is_missing, MISSING, np.searchsorted(distinct, self.values))
        return Column(self.name, codes.astype(np.int32), tuple(map(number_label, distinct)))

    def as_numeric(self) -> "Column":
        """Return the column as numbers, or raise ValueError with a label that is not one."""
        if self.labels is None:
            return self
        for label in self.labels:
            if not is_number(label):
                raise ValueError(label)
        values = np.array([*map(to_number, self.labels), np.nan])
        return Column(self.name, values[self.values])


@dataclass(eq=False)
class RawTable:
    source: str  # how messages name it
    columns: list[Column]
    lines: np.ndarray | None = None  # of each row in the file
    target: str | None = None  # the class, if the source says which it is
    notes: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # column name: why
    ids: list[str] = field(default_factory=list)  # the columns that the source marks as ids
    splits: np.ndarray | None = None  # as in Dataset
    class_markers: list[str] = field(default_factory=list)  # classes read as missing, unasked
    is_sparse: bool = False  # the format leaves out columns of zeros
    unit: str = "line"  # what `lines` counts
    test_place: str = ""  # the source and the unit of the rows from `test`
    groups: Column | None = None
    order: Column | None = None  # each row's time
    positive: str | None = None  # the class that the key `positive` names

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def in_test_set(self) -> np.ndarray:
        """A mask of the rows that come from `test`."""
        if self.test_place and self.splits is not None:
            return self.splits[0, 0] == TEST
        return np.zeros(self.n_rows, dtype=bool)

    def copy(self) -> "RawTable":
        return replace(
            self, columns=list(self.columns), notes=list(self.notes), left_out=dict(self.left_out)
        )

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, name: str, key: str) -> int:
        return find_column(name, self.names, self.source, key)

    def number_rows(self) -> None:
        """Record each row's number, so that a message still finds it after rows have moved."""
        if self.lines is None:
            self.lines, self.unit = np.arange(1, self.n_rows + 1), "row"

    def keep_rows(self, rows: np.ndarray) -> None:
        self.number_rows()
        self.groups, self.order = (c and c.take(rows) for c in (self.groups, self.order))
        self.columns = [column.take(rows) for column in self.columns]
        self.lines = None if self.lines is None else self.lines[rows]
        self.splits = None if self.splits is None else self.splits[:, :, rows]

    def locate(self, row: int) -> str:
        if self.lines is None:
            return f"{self.source}, row {row + 1}"
        is_test = self.test_place and self.in_test_set[row]
        return f"{self.test_place if is_test else f'{self.source}, {self.unit}'} {self.lines[row]}"


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_column(name: str, names: Sequence[str], source: str, key: str) -> int:
    """Return the position of the column that the config key names, in any letter case."""
    if name in names:
        return names.index(name)
    matches = [position for position, other in enumerate(names) if folded(other) == folded(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        alike = " and ".join(f"'{names[position]}'" for position in matches)
        raise BayesbenchError(f"{source}: `{key}: {name}` fits {alike}. Spell it exactly.")
    hint = suggest(name, names)
    if name.isdecimal() and 1 <= float(name) <= len(names):
        hint = f"Give its name: counted from 1, column {name} is '{names[int(name) - 1]}'."
    raise BayesbenchError(f"{source}: `{key}` names no column '{name}'. {hint}")


def declared_target(classes: Sequence[str], source: str) -> str | None:
    """Return the column that a file marks as its class, or None. Several are refused."""
    if len(classes) > 1:
        raise BayesbenchError(
            f"{source} declares several classes: {', '.join(classes)}. Set `target` to one, and "
            "list the others under `drop`."
        )
    return classes[0] if classes else None


def default_target(names: Sequence[str]) -> str:
    """Return the column called `class`, or else the last."""
    return next((name for name in reversed(names) if folded(name) == "class"), names[-1])


def is_number(text: str) -> bool:
    return re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text) is not None


def to_number(text: str) -> float:
    """Return the value of a text that `is_number`, with a decimal point or comma."""
    return float(text.replace(",", "."))


def number_label(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def label_order(labels: set[str]) -> list[str]:
    """Sort labels for a file that declares no order: numbers by value, then text."""

    def key(label: str) -> tuple[float, str]:
        return (float(label) if re.fullmatch(r"-?\d+(\.\d+)?", label) else np.inf, label)

    return sorted(labels, key=key)
