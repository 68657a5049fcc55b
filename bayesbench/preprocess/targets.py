"""Checks and encodes the classes and the row weights that a user passes to `fit`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import DataConversionWarning

from bayesbench.errors import BayesbenchError
from bayesbench.preprocess._labels import match_labels

_MOST_WEIGHT = 1e100  # so that a product of a few counts cannot overflow
_MISSING_CLASS = "y has missing values (NaN or None). Drop the rows whose class is unknown."
# Shares that were held as float32, or printed to six decimals, miss one by a little.
_SHARES_TOLERANCE = 1e-4


def encode_classes(y: Any, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the classes in declared order, and each row's int32 position among them.

    Only a categorical declares an order; any other classes are sorted.
    """
    if y is None:
        raise BayesbenchError("Fitting requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        _warn_of_column()
        y = y.iloc[:, 0]
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        y = getattr(y, "array", y)
        classes, codes = np.asarray(y.categories), y.codes
        if codes.min(initial=0) < 0:
            raise BayesbenchError(_MISSING_CLASS)
    else:
        classes, codes = _sorted_classes(_as_vector(y))
    if len(codes) != n_rows:
        raise BayesbenchError(f"X has {n_rows} rows, but y has {len(codes)}.")
    return classes, codes.astype(np.int32)


def sort_order(classes: np.ndarray) -> np.ndarray:
    """Return the positions that sort the classes."""
    try:
        return classes.argsort()
    except TypeError:
        raise BayesbenchError(
            "The classes in y mix types that cannot be sorted. Make them all text or all numbers."
        ) from None


def positions_among(classes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Return where each of `classes` stands in `known`, or -1. Types may differ: 1 is "1"."""
    places = {label: place for place, label in enumerate(known.tolist())}
    matched = match_labels(classes.tolist(), known.tolist(), "y")
    return np.array([places.get(label, -1) for label in matched], dtype=np.int32)


def in_type_of(known: np.ndarray, y: Any) -> Any:
    """Return y, with its classes written as they are in `known`."""
    codes, found = pd.factorize(np.asarray(y).ravel())
    matched = match_labels(found.tolist(), known.tolist(), "y")
    if matched == found.tolist() or codes.min() < 0:
        return y
    return np.array(matched)[codes].reshape(np.shape(y))


def without_absent(classes: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the classes that some row has, and each row's position among those."""
    present = np.bincount(codes, minlength=len(classes)) > 0
    if present.all():
        return classes, codes
    return classes[present], (present.cumsum(dtype=np.int32) - 1)[codes]


def as_copies(weights: np.ndarray, is_all: bool = False) -> np.ndarray:
    """Return the weights as copies of rows. Those that sum to one are shares of the rows.

    If these are all the training rows, so are weights by which ten or more rows would count as
    fewer than two. Shares become such when they are rounded, or when a fold takes some of them.

    Examples
    --------
    >>> as_copies(np.array([0.75, 0.25, 0])).tolist()
    [1.5, 0.5, 0.0]
    """
    total = weights.sum()
    are_light = is_all and total < 2 and np.count_nonzero(weights) >= 10
    if abs(total - 1) > _SHARES_TOLERANCE and not are_light:
        return weights
    relative = weights / weights.max()  # so that equal shares become exactly one copy each
    return relative * (np.count_nonzero(weights) / relative.sum())


def check_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """Return a fresh float64 array with a weight for each row."""
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = np.asarray(sample_weight).astype(np.float64)
    except (TypeError, ValueError):
        raise BayesbenchError("sample_weight must hold numbers.") from None
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise BayesbenchError(f"sample_weight has shape {weights.shape}, but X has {n_rows} rows.")
    if not np.isfinite(weights.sum()) or weights.min(initial=0) < 0:
        raise BayesbenchError("sample_weight must be finite and not negative.")
    if weights.sum() > _MOST_WEIGHT:
        raise BayesbenchError(
            f"sample_weight adds up to {weights.sum():.3g}, and the limit is {_MOST_WEIGHT:g}. "
            "A weight counts copies of its row, so scale the weights down."
        )
    return weights


def _warn_of_column() -> None:
    message = "A column-vector y was passed when a 1d array was expected. It is read as one."
    warnings.warn(message, DataConversionWarning, stacklevel=2)


def _as_vector(y: Any) -> np.ndarray:
    values = np.asarray(y)
    # numpy would make the text "nan" of a NaN in a list of strings.
    if isinstance(y, list | tuple) and pd.isna(np.array(y, dtype=object)).any():
        raise BayesbenchError(_MISSING_CLASS)
    if values.ndim == 2 and values.shape[1] == 1:
        _warn_of_column()
        values = values[:, 0]
    if values.ndim != 1:
        raise BayesbenchError(f"y should be a 1d array of classes, but has shape {values.shape}.")
    return values


def _sorted_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if y.dtype.kind in "iu" and len(y) and y.min() >= 0 and y.max() < 4096:
        small = y.astype(np.intp)
        present = np.bincount(small) > 0
        return present.nonzero()[0].astype(y.dtype), (present.cumsum() - 1)[small]
    codes, classes = pd.factorize(y)
    if codes.min(initial=0) < 0:
        raise BayesbenchError(_MISSING_CLASS)
    if any(isinstance(c, float | complex) and not _is_whole(c) for c in classes.tolist()):
        raise BayesbenchError(
            "Unknown label type: continuous. y must hold classes; if these numbers are classes, "
            "pass them as a categorical."
        )
    order = sort_order(classes)
    return classes[order].astype(y.dtype), order.argsort()[codes]


def _is_whole(value: complex) -> bool:
    return isinstance(value, float) and value.is_integer()
