"""The keys that say how a dataset's rows belong together: `groups` and `order_by`."""

import warnings

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import Column, RawTable, folded
from bayesbench.errors import BayesbenchError


def set_aside(raw: RawTable, entry: DatasetEntry) -> None:
    """Takes both columns before `drop` may remove them. That of the groups is no attribute."""
    if entry.order_by:
        position = _find(raw, entry.order_by, "order_by")
        raw.order = _as_moments(raw.columns[position], raw, entry)
        if folded(entry.order_by) not in map(folded, [*entry.nominal, *entry.labels]):
            raw.columns[position] = raw.order
    if isinstance(entry.groups, str):
        raw.groups = raw.columns.pop(_find(raw, entry.groups, "groups"))
        raw.left_out[raw.groups.name] = "named by `groups`"


def arrange(raw: RawTable) -> None:
    """Sorts the rows, of which equal ones keep their order. A test set stays at the end."""
    for column, key in ((raw.groups, "groups"), (raw.order, "order_by")):
        if column and (missing := column.is_missing).any():
            raise BayesbenchError(
                f"{raw.locate(int(missing.argmax()))}, column '{column.name}': `{key}` needs a "
                f"value in every row, and {missing.sum():,} of {raw.n_rows:,} have none. Fill "
                "them in, or leave those rows out."
            )
    if order := raw.order:
        raw.keep_rows(np.lexsort((moments_of(order), raw.in_test_set)))
        if order.name in raw.names:
            raw.notes.append(
                f"the rows are sorted by '{order.name}', which is still an attribute; `drop` "
                "leaves it out."
            )


def moments_of(order: Column) -> np.ndarray:
    """Return each row's rank in time, from 0. Rows of exactly the same time share one."""
    exact = np.column_stack([order.values, order.rest_or_zeros()])
    rows = np.lexsort(exact.T[::-1])
    is_later = (exact[rows[1:]] != exact[rows[:-1]]).any(axis=1)
    moments = np.zeros(len(rows), dtype=np.int32)
    moments[rows[1:]] = np.cumsum(is_later)
    return moments


def _find(raw: RawTable, name: str, key: str) -> int:
    position = raw.find(name, key)
    if raw.names[position] == raw.target:
        raise BayesbenchError(
            f"{raw.source}: `{key}` names the class, '{name}'. Name another, or set `target`."
        )
    return position


def _as_moments(column: Column, raw: RawTable, entry: DatasetEntry) -> Column:
    """Labels are read as numbers or dates. Their alphabetical order would not be that of time."""
    if column.labels is None:
        return column
    import pyarrow as pa  # slow to import

    from bayesbench.data.readers.dates import parse_dates
    from bayesbench.data.readers.inference import ColumnReader
    from bayesbench.data.readers.text_column import NUMBER, TextColumn

    codes = np.where(column.is_missing, len(column.labels), column.values.astype(np.int32))
    texts = TextColumn.of(pa.array([*column.labels, ""], pa.string()).take(codes))
    reader = ColumnReader(raw, entry, [texts])
    if reader.holds_numbers(texts):
        return reader.infer(column.name, texts, must_be_numeric=True)
    formats = _likely_formats(texts.texts())
    if dates := reader.dates(column.name, texts, formats):
        return dates
    tried = [entry.date_format] if entry.date_format else formats
    fits = [~np.isnan(parse_dates(texts.texts(), each)) for each in tried]
    best = max([*fits, texts.matching(NUMBER)], key=np.sum)
    row = texts.first_row(~best & ~texts.among(reader.markers))
    raise BayesbenchError(
        f"{raw.locate(row)}, column '{column.name}': `order_by` needs numbers, or dates in one "
        f"format, and cannot place {texts.text_at(row)[:60]!r}. Correct it, or set `date_format`, "
        'such as "%d/%m/%y %H:%M".'
    )


def _likely_formats(texts: list[str]) -> list[str]:
    from pandas.tseries.api import guess_datetime_format

    with warnings.catch_warnings(action="ignore"):  # that a day cannot come first
        guesses = [
            guess_datetime_format(text, dayfirst=day_first and not text[:4].isdigit())
            for text in texts[:20]
            for day_first in (True, False)
        ]
    return [guess for guess in dict.fromkeys(guesses) if guess and "%Y" in guess]
