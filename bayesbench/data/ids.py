"""Finds the columns that number or name the rows, and so give away any order of the classes."""

import re

import numpy as np

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import DATES, Column, RawTable, folded
from bayesbench.errors import BayesbenchError

_FEWEST_ROWS = 10  # in fewer, any column may have a value per row
_FEWEST_COUNTED = 20  # for a column that only its values mark as a counter
_ID_NAME = r"(.* )?(id|uuid|rowid|identifier)|id .*|index|idx|row( (no|nr|num|number))?"
_SERIAL_NAME = r"(.* )?(index|key|no|nr|num|number)"  # which a measurement may have too


def leave_out_ids(raw: RawTable, entry: DatasetEntry) -> None:
    """Leave out what must be an id, and refuse what may be one if it also predicts the class."""
    named = [*entry.numeric, *entry.nominal, *entry.labels, *entry.arranging_columns]
    meant = set(map(folded, named))
    training = np.flatnonzero(~raw.in_test_set)  # a test file may count from 1 again
    y = raw.columns[raw.find(str(raw.target), "target")].values[training]
    for whole in list(raw.columns):
        if whole.name == raw.target or folded(whole.name) in meant:
            continue
        column = whole.take(training) if raw.test_place else whole
        if not has_a_value_per_row(column):
            continue
        if _is_id(column):
            raw.columns.remove(whole)
            raw.left_out[column.name] = "an id; `keep_ids` keeps it"
            raw.notes.append(f"column '{column.name}' is left out as an id; `keep_ids` keeps it.")
        elif _may_be_id(column) and _come_in_runs(y[np.argsort(column.values, kind="stable")]):
            raise BayesbenchError(
                f"{raw.source}, column '{column.name}': it numbers the rows as an id does, and "
                "the classes follow it. List it under `drop` if it is an id, or under `numeric` "
                "if it is a measurement."
            )
    if len(raw.columns) < 2:
        raise BayesbenchError(
            f"{raw.source}: every attribute is an id, with a value for each row. Add another, or "
            "set `keep_ids: true`."
        )


def has_a_value_per_row(column: Column) -> bool:
    """Return whether nearly every row has a label or a whole number of its own."""
    least = 0.95 * len(column.values)
    if len(column.values) < _FEWEST_ROWS or column.reading == DATES:
        return False
    if column.labels is not None and len(column.labels) <= least:
        return False
    values = column.values[~column.is_missing]
    if column.labels is None and not (np.isfinite(values).all() and (values % 1 == 0).all()):
        return False
    return len(np.unique(values)) > least


def _is_id(column: Column) -> bool:
    if column.labels is not None or _is_called(column, _ID_NAME):
        return True
    if _is_called(column, _SERIAL_NAME) and _is_dense(column):
        return True
    values = column.values
    counts_rows = values[0] in (0, 1) and _is_dense(column) and _ascends(column)
    return bool(counts_rows) and len(values) >= _FEWEST_COUNTED


def _may_be_id(column: Column) -> bool:
    return _is_dense(column) or (_is_called(column, _SERIAL_NAME) and _ascends(column))


def _is_called(column: Column, pattern: str) -> bool:
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", column.name)
    return re.fullmatch(pattern, folded(words)) is not None


def _is_dense(column: Column) -> bool:
    return bool(np.ptp(column.values[~column.is_missing]) < 1.1 * len(column.values))


def _ascends(column: Column) -> bool:
    return bool((np.diff(column.values[~column.is_missing]) > 0).all())


def _come_in_runs(y: np.ndarray) -> bool:
    """Return whether neighbours share their class by four deviations more than chance gives."""
    chance, pairs = np.sum((np.unique(y, return_counts=True)[1] / len(y)) ** 2), len(y) - 1
    alike = np.count_nonzero(y[1:] == y[:-1])
    return bool(alike > pairs * chance + 4 * np.sqrt(pairs * chance * (1 - chance)))
