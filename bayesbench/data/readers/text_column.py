"""Columns of text, held as their distinct values, and their reading as numbers or dates."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bayesbench.data.raw_table import Column

_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class TextColumn:
    """A column whose row r is `distinct[index[r]]`, so that rules run once per distinct text."""

    distinct: pa.Array
    index: np.ndarray

    @classmethod
    def of(cls, texts: pa.Array | pa.ChunkedArray) -> "TextColumn":
        encoded = pc.dictionary_encode(texts)
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        small = np.int16 if len(encoded.dictionary) < 2**15 else np.int32
        return cls(encoded.dictionary, encoded.indices.to_numpy().astype(small))

    def texts(self) -> list[str]:
        return self.distinct.to_pylist()

    def text_at(self, row: int) -> str:
        return self.distinct[int(self.index[row])].as_py()

    def map(self, change: Callable[[str], str]) -> "TextColumn":
        return self.merged(pa.array(map(change, self.texts()), pa.string()))

    def merged(self, changed: pa.Array) -> "TextColumn":
        """Return the column with its distinct texts replaced by `changed`, merging equals."""
        again = TextColumn.of(changed)
        return TextColumn(again.distinct, again.index[self.index])

    def take(self, rows: np.ndarray) -> "TextColumn":
        used, index = np.unique(self.index[rows], return_inverse=True)
        return TextColumn(self.distinct.take(used), index.astype(self.index.dtype))

    def among(self, texts: Iterable[str]) -> np.ndarray:
        """Return a mask of the distinct texts that are among `texts`."""
        found = pc.is_in(self.distinct, pa.array(list(texts), pa.string()))
        return found.to_numpy(zero_copy_only=False)

    def matching(self, pattern: str) -> np.ndarray:
        """Return a mask of the distinct texts that fit the pattern from end to end."""
        found = pc.match_substring_regex(self.distinct, f"^(?:{pattern})$")
        return found.to_numpy(zero_copy_only=False)

    def first_row(self, chosen: np.ndarray) -> int:
        """Return the first row whose distinct text is in the mask `chosen`."""
        return int(np.argmax(chosen[self.index]))

    def as_labels(self, name: str, names: Sequence[str | None], labels: Sequence[str]) -> Column:
        return Column(name, self.index, ()).relabel(names, labels)

    def as_numbers(self, is_number: np.ndarray) -> np.ndarray:
        """Return the rows' values, correctly rounded, and NaN where the text is no number."""
        values = np.full(len(self.distinct), np.nan)
        numbers = self.distinct.filter(pa.array(is_number, pa.bool_()))
        values[is_number] = pc.cast(pc.utf8_ltrim(numbers, "+"), pa.float64()).to_numpy()
        return values[self.index]

    def rest_of_numbers(self) -> np.ndarray:
        """Return what `as_numbers` rounds away in each row. Each text must be a finite number."""
        lost = [Decimal(text) - Decimal(float(text)) for text in self.texts()]
        return np.array(lost, dtype=float)[self.index]


NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"


def split_lines(lines: Sequence[str], separator: str, width: int) -> list[TextColumn] | None:
    """Split at every separator, quoted or not. None unless each line has `width` fields."""
    if not lines:
        return None
    names = [str(position) for position in range(width)]
    blocks = []
    for start in range(0, len(lines), 100_000):
        body = ("\n" + "\n".join(lines[start : start + 100_000])).encode()
        try:
            blocks.append(
                pyarrow.csv.read_csv(
                    pa.BufferReader(body),
                    pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 24),
                    pyarrow.csv.ParseOptions(delimiter=separator, quote_char=False),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
                )
            )
        except pa.ArrowInvalid:
            return None
    table = pa.concat_tables(blocks)
    columns = [TextColumn.of(column) for column in table.columns]
    return [column.merged(pc.utf8_trim_whitespace(column.distinct)) for column in columns]


def from_rows(rows: Iterable[Sequence[str]], width: int) -> list[TextColumn]:
    chunks: list[list[pa.Array]] = [[pa.array([], pa.string())] for _ in range(width)]
    rows = iter(rows)
    while block := list(itertools.islice(rows, 20_000)):
        for chunk, texts in zip(chunks, zip(*block, strict=True), strict=True):
            chunk.append(pa.array(texts, pa.string()))
    return [TextColumn.of(pa.concat_arrays(chunk)) for chunk in chunks]


def days_since_1970(moments: "pd.Series | pd.DatetimeIndex") -> np.ndarray:
    return _since_1970(moments) / _DAY


def rest_of_days(moments: "pd.Series | pd.DatetimeIndex") -> np.ndarray:
    """Return what `days_since_1970` rounds away, which is up to a microsecond, in days."""
    spans = _since_1970(moments)
    with np.errstate(invalid="ignore"):  # of missing dates
        return (spans % _DAY) / _DAY - (spans / _DAY - spans // _DAY)


def _since_1970(moments: "pd.Series | pd.DatetimeIndex") -> np.ndarray:
    stamps = pd.DatetimeIndex(pd.to_datetime(moments, utc=True)).tz_localize(None).to_numpy()
    return stamps - np.datetime64("1970-01-01")


def as_moments(texts: Sequence[str], date_format: str) -> pd.DatetimeIndex:
    return pd.to_datetime(list(texts), format=date_format, errors="coerce", utc=True)


def parse_dates(texts: Sequence[str], date_format: str) -> np.ndarray:
    """Return each text as days since 1970, or NaN where it does not fit the format."""
    try:
        parsed = as_moments(texts, date_format)
    except (ValueError, re.error):
        return np.full(len(texts), np.nan)
    return days_since_1970(parsed)
