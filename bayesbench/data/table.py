"""The encoded table that readers produce and that preprocessing and learners consume."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

MISSING = -1
_KEY = "bayesbench_numeric"


@dataclass(frozen=True)
class Schema:
    """Column names, and the declared labels of each column (None for a numeric one)."""

    names: tuple[str, ...]
    labels: tuple[Sequence[Hashable] | None, ...]

    @cached_property
    def nominal(self) -> np.ndarray:
        """Positions of the nominal columns."""
        return np.flatnonzero([labels is not None for labels in self.labels])

    @cached_property
    def numeric(self) -> np.ndarray:
        """Positions of the numeric columns."""
        return np.flatnonzero([labels is None for labels in self.labels])

    @cached_property
    def n_values(self) -> np.ndarray:
        """How many labels each nominal column declares."""
        return np.array([len(v) for v in self.labels if v is not None], dtype=np.int64)

    @cached_property
    def code_type(self) -> type[np.signedinteger]:
        """One type serves nearly all data, so that each kernel is compiled once."""
        return np.int16 if self.n_values.max(initial=0) < 2**15 else np.int32


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of attributes, without the class.

    `codes` holds the nominal columns, as positions in their labels or MISSING; `numbers` holds
    the numeric ones, as float64 or NaN. Both are C-ordered, and nobody writes to them.
    """

    schema: Schema
    codes: np.ndarray
    numbers: np.ndarray

    @classmethod
    def from_columns(cls, schema: Schema, columns: Sequence[np.ndarray], n_rows: int) -> "Table":
        codes = np.empty((n_rows, len(schema.nominal)), dtype=schema.code_type)
        numbers = np.empty((n_rows, len(schema.numeric)))
        # Blocks of rows keep the strided writes within the cache.
        for start in range(0, n_rows, 16384):
            rows = slice(start, start + 16384)
            for block, positions in ((codes, schema.nominal), (numbers, schema.numeric)):
                for slot, position in enumerate(positions):
                    block[rows, slot] = columns[position][rows]
        return cls(schema, codes, numbers)

    def __len__(self) -> int:
        return len(self.codes)

    def columns(self) -> list[np.ndarray]:
        """A view of each column, in the schema's order."""
        codes, numbers = iter(self.codes.T), iter(self.numbers.T)
        return [next(numbers if labels is None else codes) for labels in self.schema.labels]

    def take(self, rows: np.ndarray) -> "Table":
        return Table(self.schema, self.codes.take(rows, axis=0), self.numbers.take(rows, axis=0))

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        parts = zip(self.schema.names, self.schema.labels, self.columns(), strict=True)
        return pd.DataFrame(
            {
                name: column if labels is None else pd.Categorical.from_codes(column, list(labels))
                for name, labels, column in parts
            },
            index=pd.RangeIndex(len(self)),
        )


def typed_frame(table: Table) -> "pd.DataFrame":
    """Return the table as a DataFrame whose `attrs` name the numeric columns.

    No type of pandas declares a column numeric, so a learner would take a few whole numbers
    for codes.
    """
    frame = table.to_frame()
    # As one text, because pandas makes a deep copy of `attrs` for every column that is read.
    frame.attrs[_KEY] = json.dumps([table.schema.names[i] for i in table.schema.numeric])
    return frame


def declared_numeric(frame: "pd.DataFrame") -> set[str]:
    """Return the numeric columns of a `typed_frame`, or of rows and columns taken from one."""
    return set(json.loads(frame.attrs.get(_KEY, "[]")))
