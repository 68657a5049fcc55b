"""Takes a user's X apart into columns, and tells the nominal ones from the numeric."""

from collections.abc import Sequence
from math import prod
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import issparse

from bayesbench.data.readers.text_column import days_since_1970
from bayesbench.data.table import Table, typed_frame
from bayesbench.errors import BayesbenchError, suggest

Column: TypeAlias = np.ndarray | pd.Series

_NUMBERS = {"integer", "floating", "mixed-integer-float", "integer-na", "decimal"}
_DATES = {"datetime64", "datetime", "date"}
_DURATIONS = {"timedelta64", "timedelta"}
_MOST_SPARSE_CELLS = 50_000_000  # 400 MB as float64, and encoding makes a copy
# Whole numbers are codes if they take at most this many values. scripts/whole_numbers.py chose it.
MOST_CODES = 10
# Text is an id if it has at least this many values, and this many for each row that has one.
_LEAST_IDS, _IDS_PER_ROW = 20, 0.9


class Codes(np.ndarray):
    """An array that declares its columns nominal: each holds codes from 0, or NaN for missing."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # What is computed from codes is plain numbers.
        plain = np.asarray(array)
        return plain[()] if return_scalar else plain


def as_matrix(X: Any) -> np.ndarray | pd.DataFrame:
    """Return a DataFrame or a 2-D array with the content of X."""
    if isinstance(X, Table):
        return typed_frame(X)
    if isinstance(X, pd.DataFrame):
        if X.columns.has_duplicates:
            twice = X.columns[X.columns.duplicated()][0]
            raise BayesbenchError(f"X has two columns named '{twice}'. Rename one.")
        return X
    if type(X) is not np.ndarray:
        X = _as_array(X)
    if X.ndim != 2:
        raise BayesbenchError(
            f"X must have rows and columns, but has shape {X.shape}. Reshape your data: "
            "reshape(-1, 1) makes one column, and reshape(1, -1) one row."
        )
    return X


def _as_array(X: Any) -> np.ndarray:
    if issparse(X):
        if prod(map(int, X.shape)) > _MOST_SPARSE_CELLS:
            raise BayesbenchError(
                f"Sparse input is made dense, up to {_MOST_SPARSE_CELLS:,} cells, but X has shape "
                f"{X.shape}. Select fewer columns, pass the rows in batches, or pass X.toarray() "
                "if memory allows."
            )
        return X.toarray()
    if isinstance(X, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(X), np.nan, X.data.astype(object))
    try:
        array = np.asarray(X)
    except ValueError:
        raise BayesbenchError("The rows of X differ in length.") from None
    # Beside a string, numpy would turn numbers and NaN into text.
    return np.asarray(X, dtype=object) if array.dtype.kind in "US" else array


def split_columns(X: np.ndarray | pd.DataFrame, names: Sequence[str]) -> list[Column]:
    """Return the columns of X, each of a type that can be encoded."""
    columns = list(X.T) if isinstance(X, np.ndarray) else [column for _, column in X.items()]
    for name, column in zip(names, columns, strict=True):
        if column.dtype.kind == "c":
            raise BayesbenchError(f"Complex data not supported, as in column '{name}'.")
    # numpy alone would give its dates back as integers or as objects, by their unit.
    return [pd.Series(column) if column.dtype.kind in "mM" else column for column in columns]


def holds_numbers(column: Column) -> bool:
    """Return whether a column holds plain numbers, of any type."""
    if column.dtype == object:
        return _content(column) in _NUMBERS
    return column.dtype.kind in "iuf"


def holds_times(column: Column) -> bool:
    """Return whether a column holds dates or durations."""
    if column.dtype == object:
        return _content(column) in _DATES | _DURATIONS
    return column.dtype.kind in "mM"


def are_codes(numbers: np.ndarray) -> bool:
    """Return whether numbers of no declared type are codes, rather than measurements.

    Examples
    --------
    >>> are_codes(np.array([-1, 0, np.nan, 1])), are_codes(np.array([0, 0.5]))
    (True, False)
    """
    # The first rows rule out most measurements, which saves a pass over all of them.
    for part in (numbers[:256], numbers):
        values = pd.unique(part[~np.isnan(part)])
        if len(values) > MOST_CODES or (values % 1).any():
            return False
    # In a handful of rows any column has few values, but those of measurements do not recur.
    never_recur = 3 < len(values) == np.count_nonzero(~np.isnan(numbers))
    return len(values) > 0 and not never_recur


def holds_ids(column: Column) -> bool:
    """Return whether a column is text with about a value per row, from which nothing recurs."""
    if len(column) < _LEAST_IDS or _content(column) != "string":
        return False
    known = column[~pd.isna(column)]
    return len(pd.unique(known)) >= max(_LEAST_IDS, _IDS_PER_ROW * len(known))


def _content(column: Column) -> str:
    """Return pandas' name for the type of the values that are not missing."""
    return infer_dtype(column[~pd.isna(column)] if column.dtype == object else column)


def as_numbers(column: Column, name: str) -> np.ndarray:
    """Return the column as float64, with NaN for missing. Dates and durations become days."""
    try:
        if column.dtype.kind in "iufb" and isinstance(column.dtype, np.dtype):
            numbers = np.asarray(column, dtype=np.float64)
        elif (content := _content(column)) in _DATES:
            numbers = days_since_1970(pd.Series(column))
        elif content in _DURATIONS:
            numbers = np.asarray(pd.to_timedelta(pd.Series(column)) / pd.Timedelta(days=1))
        else:
            values = np.asarray(column, dtype=object)
            numbers = np.where(pd.isna(values), np.nan, values).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise BayesbenchError(
            f"Column '{name}' is taken as numeric, but holds something else ({error}). "
            "If it is nominal, list it in `nominal`."
        ) from None
    if np.isinf(numbers).any():
        raise BayesbenchError(f"Column '{name}' holds infinity. Use NaN for a missing value.")
    return numbers


def factorize(column: Column, name: str) -> tuple[np.ndarray, list[Any]]:
    """Return codes, with -1 for missing, and their values: as declared, or else sorted."""
    if isinstance(column, pd.Series) and isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.dtype.categories.tolist()
    try:
        codes, uniques = pd.factorize(column)
    except TypeError as error:
        raise TypeError(
            f"Column '{name}': each argument must be a string, a bool or a number ({error})."
        ) from None
    # So that 2.0 and 2 are one label, and look it.
    seen: list[Any] = [
        int(v) if isinstance(v, float) and v.is_integer() else v for v in uniques.tolist()
    ]
    if seen and all(isinstance(value, bool | np.bool_) for value in seen):
        values = [False, True]
    else:
        try:
            values = sorted(seen)
        except TypeError:
            values = sorted(seen, key=repr)
    return translate(codes, seen, values), values


def translate(codes: np.ndarray, values: Sequence[Any], labels: Sequence[Any]) -> np.ndarray:
    """Return a map from positions in `values` to positions in `labels`, or -1."""
    places = {label: place for place, label in enumerate(labels)}
    # The last entry is where a code of -1 lands.
    return np.array([*(places.get(value, -1) for value in values), -1], dtype=np.int32)[codes]


def nominal_mask(nominal: Any, names: Sequence[str]) -> list[bool]:
    """Return, for each column, whether `nominal` names it."""
    if isinstance(nominal, bool | np.bool_ | str):
        return [bool(nominal)] * len(names)
    items = list(nominal)
    if is_mask(items):
        if len(items) != len(names):
            raise BayesbenchError(
                f"`nominal` has {len(items)} flags, but X has {len(names)} columns."
            )
        return [bool(item) for item in items]
    mask = [False] * len(names)
    for item in items:
        if isinstance(item, Integral):
            if not -len(names) <= int(item) < len(names):
                raise BayesbenchError(
                    f"`nominal` lists position {item}, but X has {len(names)} columns."
                )
            mask[int(item)] = True
        elif item in names:
            mask[names.index(item)] = True
        else:
            raise BayesbenchError(
                f"`nominal` lists '{item}', which is not a column of X. {suggest(item, names)}"
            )
    return mask


def is_mask(nominal: Any) -> bool:
    """Return whether `nominal` has a verdict on every column, rather than listing some."""
    if isinstance(nominal, bool | np.bool_ | str):
        return True
    return len(nominal) > 0 and all(isinstance(item, bool | np.bool_) for item in nominal)
