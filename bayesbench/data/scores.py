"""Reads a file of scores as people save it, with each value as text."""

import math
from pathlib import Path

import pandas as pd

from bayesbench.data.raw_table import RawTable, is_number, to_number
from bayesbench.data.readers.files import read_file
from bayesbench.data.readers.untyped import AllText
from bayesbench.errors import BayesbenchError
from bayesbench.support.spreadsheet import unguard

NO_SCORE = {"", "-", "--", "---", "–", "\u2014", "−", "?", "na", "n/a", "nan", "null", "none"}
NO_SCORE |= {"missing", "/"}
_UNITS = {"_percent": 0.01, "_ms": 0.001}


def read_texts(path: Path) -> pd.DataFrame:
    """Return a file's cells as text, indexed by line. An empty cell is an empty text."""
    return texts_of(read_file(path, AllText(path=str(path))))


def texts_of(raw: RawTable) -> pd.DataFrame:
    columns = {}
    for column in (column.as_nominal() for column in raw.columns):
        labels = [*map(unguard, column.labels or ()), ""]
        columns[unguard(column.name)] = [labels[code] for code in column.values]
    return pd.DataFrame(columns, index=raw.lines, dtype=object)


def numbers(table: pd.DataFrame, column: str, path: Path) -> pd.Series:
    """Parse a column of scores, with NaN where a cell says that there is none."""

    def parse(line: object, text: str) -> float:
        if text.casefold() in NO_SCORE:
            return math.nan
        if not is_number(plain := text.replace("−", "-")):
            raise BayesbenchError(
                f"{path}, line {line}, column '{column}': '{text}' is not a number. Give the bare "
                "value, or leave the cell empty."
            )
        return to_number(plain)

    marks = table[column].str.extract("([.,])", expand=False).dropna()
    if marks.nunique() > 1:
        line = marks.index[marks == ","][0]
        raise BayesbenchError(
            f"{path}, line {line}, column '{column}': other rows have a decimal point, but this "
            "has a comma. Write numbers one way, without thousands separators."
        )
    return pd.Series([parse(*item) for item in table[column].items()], table.index, float)


def without_unit(metric: str) -> tuple[str, float]:
    """Split a name like `accuracy_percent` or `train_time_ms` into its metric and its scale."""
    for suffix, scale in _UNITS.items():
        if metric.endswith(suffix):
            return metric.removesuffix(suffix), scale
    return metric, 1.0
