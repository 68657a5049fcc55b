"""Parquet, whose columns carry their own types."""

import io

import pandas as pd
import pyarrow as pa

from bayesbench.config.datasets import DatasetEntry
from bayesbench.data.raw_table import RawTable
from bayesbench.data.readers.frame import read_frame
from bayesbench.errors import BayesbenchError


def read_parquet(content: bytes, file: str, entry: DatasetEntry) -> RawTable:
    try:
        frame = pd.read_parquet(io.BytesIO(content))
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise BayesbenchError(f"{file} is damaged or cut off ({error}). Save it again.") from None
    return read_frame(frame, file, entry)
