"""A Dataset, a DataFrame, or scikit-learn's X and y, given from Python."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from bayesbench.config.datasets import DatasetEntry, Held
from bayesbench.data.dataset import Dataset
from bayesbench.data.raw_table import Column, RawTable
from bayesbench.data.readers.frame import id_column, read_frame, typed_column
from bayesbench.data.readers.libsvm import MAX_COLUMNS, MAX_VALUES
from bayesbench.errors import BayesbenchError


def read_objects(entry: DatasetEntry, name: str) -> RawTable:
    if entry.X and entry.y:
        raw = _read_pair(entry.X.value, entry.y.value, name, entry)
    else:
        assert entry.data
        raw = read_object(entry.data.value, name, entry)
    if isinstance(entry.groups, Held):
        values = _series(entry.groups.value, "groups", raw.n_rows, name)
        raw.groups = id_column("groups", values, name)
    return raw


def read_object(given: Any, source: str, entry: DatasetEntry) -> RawTable:
    if isinstance(given, Dataset):
        return read_dataset(given, source)
    if isinstance(given, tuple) and len(given) == 2:
        return _read_pair(given[0], given[1], source, entry)
    if isinstance(given, dict) and given.keys() == {"X", "y"}:
        return _read_pair(given["X"], given["y"], source, entry)
    return read_frame(_frame(given, source), source, entry)


def read_dataset(dataset: Dataset, source: str) -> RawTable:
    schema = dataset.table.schema
    columns = [
        Column(name, values, None if labels is None else tuple(map(str, labels)))
        for name, values, labels in zip(
            schema.names, dataset.table.columns(), schema.labels, strict=True
        )
    ]
    columns = [replace(column, reading=dataset.readings.get(column.name, "")) for column in columns]
    columns.append(Column(dataset.target, dataset.class_codes, dataset.classes))
    raw = RawTable(source, columns, target=dataset.target, notes=list(dataset.notes))
    raw.number_rows()
    raw.positive = dataset.named_positive
    raw.splits = dataset.own_splits
    if dataset.moments is not None:
        raw.order = Column("", dataset.moments.astype(np.float64))
    if dataset.own_splits is not None and dataset.own_splits.shape[:2] == (1, 1):
        raw.test_place = f"{source}, row"
    if dataset.groups is not None:
        raw.groups = Column("groups", dataset.groups.astype(np.float64))
    return raw


def _read_pair(X: Any, y: Any, source: str, entry: DatasetEntry) -> RawTable:
    frame = _frame(X, source)
    raw, classes = read_frame(frame, source, entry), _series(y, "y", len(frame), source)
    is_named = isinstance(classes.name, str)
    raw.target = str(classes.name) if is_named else entry.target or "class"
    if raw.target in raw.names:
        raise BayesbenchError(
            f"{source}: X has a column '{raw.target}', as y is called, which would give the class "
            "away. Take it out of X, or rename it."
        )
    if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series) and not X.index.equals(y.index):
        if X.index.isin(y.index).all() and y.index.isin(X.index).all():
            raise BayesbenchError(
                f"{source}: X and y have the same index in different orders. Give y.loc[X.index] "
                "to pair their rows by index, or y.to_numpy() to pair them by position."
            )
        raw.notes.append("X and y have different indexes; their rows are paired by position.")
    raw.columns.append(typed_column(raw.target, classes, source))
    return raw


def _frame(given: Any, source: str) -> pd.DataFrame:
    """Convert to a DataFrame. Unnamed columns become V1, V2, ..., as in a file with no header."""
    if isinstance(given, pd.DataFrame):
        return given
    if sparse.issparse(given):
        n_rows, width = given.shape[0], given.shape[-1]
        if width > MAX_COLUMNS or n_rows * width > MAX_VALUES:
            raise BayesbenchError(
                f"{source} has {n_rows:,} rows of {width:,} attributes, but a sparse matrix may "
                f"have {MAX_COLUMNS:,} attributes and {MAX_VALUES:,} values, zeros included. "
                "Use part of it."
            )
        given = given.toarray()
    try:
        if isinstance(given, list | tuple):
            if len({len(row) for row in given if isinstance(row, list | tuple | np.ndarray)}) > 1:
                raise ValueError("its rows differ in length")
            given = list(given)
        frame = pd.DataFrame(given)
    except (ValueError, TypeError) as error:
        raise BayesbenchError(
            f"{source} is no table ({error}). Give a row for each example, and a column for each "
            "attribute."
        ) from None
    if isinstance(frame.columns, pd.RangeIndex):
        return frame.set_axis([f"V{position + 1}" for position in frame.columns], axis=1)
    return frame


def _series(given: Any, key: str, n_rows: int, source: str) -> pd.Series:
    frame = _frame(given, f"{source}: `{key}`")
    if frame.shape != (n_rows, 1):
        raise BayesbenchError(
            f"{source}: `{key}` has {len(frame):,} rows of {frame.shape[1]} values. Give one "
            f"value for each of the {n_rows:,} rows."
        )
    is_named = isinstance(given, pd.DataFrame) or getattr(given, "name", None) is not None
    return frame.iloc[:, 0].rename(frame.columns[0] if is_named else None)
