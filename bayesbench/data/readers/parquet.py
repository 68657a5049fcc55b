"""Parquet, whose columns carry their own types."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import Column, RawTable, folded, label_order, number_label
from bayesbench.data.readers.dates import days_since_1970
from bayesbench.errors import BayesbenchError


def read_parquet(content: bytes, file: str, entry: DatasetEntry) -> RawTable:
    try:
        frame = pd.read_parquet(io.BytesIO(content))
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise BayesbenchError(f"{file} is damaged or cut off ({error}). Save it again.") from None
    raw = RawTable(file, [])
    for name, values in frame.items():
        if folded(str(name)) in map(folded, entry.drop):
            raw.left_out[str(name)] = "named by `drop`"
        else:
            raw.columns.append(_column(str(name), values, file))
    return raw


def _column(name: str, values: pd.Series, file: str) -> Column:
    if isinstance(values.dtype, pd.CategoricalDtype):
        declared = values.cat.categories
        labels = tuple(number_label(v) if isinstance(v, float) else str(v) for v in declared)
        return Column(name, values.cat.codes.to_numpy(np.int32), labels)
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind in ("integer", "floating", "decimal", "mixed-integer-float", "empty"):
        return Column(name, values.to_numpy(np.float64, na_value=np.nan))
    if kind in ("datetime64", "datetime", "date"):
        return Column(name, days_since_1970(values), reading="dates, as days since 1970")
    if kind not in ("string", "boolean"):
        raise BayesbenchError(
            f"{file}, column '{name}': it holds neither numbers, dates nor text. "
            "List it under `drop`."
        )
    codes, distinct = pd.factorize(values)
    names = [str(value) for value in distinct]
    return Column(name, codes, ()).relabel(names, label_order(set(names)))
