"""Reads a DataFrame or a Parquet file, whose columns carry their own types."""

import io
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import DATES, Column, RawTable, folded, label_order, number_label
from bayesbench.data.readers.text_column import days_since_1970, rest_of_days
from bayesbench.errors import BayesbenchError


def read_frame(frame: pd.DataFrame, source: str, entry: DatasetEntry) -> RawTable:
    for name, uses in Counter(map(str, frame.columns)).items():
        if uses > 1:
            raise BayesbenchError(f"{source}: two columns are called '{name}'. Rename one.")
    raw = RawTable(source, [])
    unread = set(map(folded, entry.drop)) - set(map(folded, entry.arranging_columns))
    for key, values in frame.items():
        if folded(name := str(key)) in unread:
            raw.left_out[name] = "named by `drop`"
        elif isinstance(entry.groups, str) and folded(name) == folded(entry.groups):
            raw.columns.append(id_column(name, values, source))
        elif entry.order_by and folded(name) == folded(entry.order_by):
            raw.columns.append(_with_rest(typed_column(name, values, source), values))
        else:
            raw.columns.append(typed_column(name, values, source))
    return raw


def _with_rest(column: Column, given: pd.Series) -> Column:
    """Add to a column, as `rest`, what floats lost of long whole numbers or of nanoseconds."""
    if column.reading == DATES:
        return replace(column, rest=rest_of_days(given))
    if pd.api.types.infer_dtype(given) == "integer" and not column.is_missing.any():
        pairs = zip(given, column.values, strict=True)
        return replace(column, rest=np.array([int(a) - int(b) for a, b in pairs], dtype=float))
    return column


def id_column(name: str, values: pd.Series, source: str) -> Column:
    """Read a column of ids, with whole numbers as labels, since floats would merge long ones."""
    if pd.api.types.infer_dtype(values, skipna=True) in ("integer", "mixed-integer"):
        return _labels(name, values)
    return typed_column(name, values, source)


def typed_column(name: str, values: pd.Series, source: str) -> Column:
    if isinstance(values.dtype, pd.CategoricalDtype):
        declared = values.cat.categories
        labels = tuple(number_label(v) if isinstance(v, float) else str(v) for v in declared)
        return Column(name, values.cat.codes.to_numpy(np.int32), labels)
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind in ("integer", "floating", "decimal", "mixed-integer-float", "integer-na", "empty"):
        return Column(name, values.to_numpy(np.float64, na_value=np.nan))
    if kind in ("datetime64", "datetime", "date"):
        return Column(name, days_since_1970(values), reading=DATES)
    if kind not in ("string", "boolean"):
        is_mixed = kind.startswith("mixed") and any(isinstance(v, str) for v in values)
        what = "text among other values" if is_mixed else "neither numbers, dates nor text"
        cure = "Give it one type, or list" if is_mixed else "List"
        raise BayesbenchError(
            f"{source}, column '{name}': it holds {what}. {cure} it under `drop`."
        )
    return _labels(name, values)


def _labels(name: str, values: pd.Series) -> Column:
    codes, distinct = pd.factorize(values)
    names = [str(value) for value in distinct]
    return Column(name, codes, ()).relabel(names, label_order(set(names)))


def read_parquet(content: bytes, file: str, entry: DatasetEntry) -> RawTable:
    try:
        frame = pd.read_parquet(io.BytesIO(content))
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise BayesbenchError(f"{file} is damaged or cut off ({error}). Save it again.") from None
    return read_frame(frame, file, entry)
