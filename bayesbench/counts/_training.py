"""The training rows that the toolkit counts, and the checks that keep its kernels in bounds."""

from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np

from bayesbench.counts._entropy_sums import by_column, sort_rows
from bayesbench.counts._information import Information
from bayesbench.counts._naive import code_range
from bayesbench.counts._rows import collapse, tuple_order
from bayesbench.errors import BayesbenchError

_MOST_VALUES = 2**31 - 1


class Rows:
    """Training rows of nominal attributes. `BayesianClassifier` hands these to `_estimate`.

    Each parameter is also an attribute, and cannot be written to.

    Parameters
    ----------
    codes : array-like of int, of shape (n_rows, n_attributes)
        Each value as a number from 0, or -1 if it is missing.
    n_values : array-like of int, of shape (n_attributes,)
        How many values each attribute has.
    y : array-like of int, of shape (n_rows,)
        Each class as a number from 0.
    n_classes : int
        How many classes there are.
    weights : array-like of shape (n_rows,), default=None
        How many times each row counts. Rows of weight 0 are left out.

    Examples
    --------
    >>> rows = Rows([[0, 1], [0, 1], [1, -1]], [2, 2], [0, 0, 1], 2)
    >>> len(rows), rows.n_attributes, rows.merged().weights.tolist()
    (3, 2, [2.0, 1.0])
    """

    def __init__(
        self, codes: Any, n_values: Any, y: Any, n_classes: int, weights: Any = None
    ) -> None:
        n_values, y = _integers(n_values, "n_values", 1), _integers(y, "y", 1)
        if ((n_values < 0) | (n_values > _MOST_VALUES)).any():
            raise BayesbenchError(f"n_values must lie between 0 and {_MOST_VALUES}.")
        n_values = n_values.astype(np.int64)
        codes = np.maximum(checked_codes(codes, n_values)[0], -1)
        if not isinstance(n_classes, Integral) or not 1 <= n_classes <= _MOST_VALUES:
            raise BayesbenchError(f"n_classes must be a whole number above 0, not {n_classes!r}.")
        if len(y) != len(codes) or ((y < 0) | (y >= n_classes)).any():
            raise BayesbenchError(
                f"y must hold a class from 0 to {n_classes - 1} for each of the {len(codes)} rows."
            )
        weights = _checked_weights(np.ones(len(y)) if weights is None else weights, len(y))
        kept = weights > 0
        self._set(codes[kept], n_values, y[kept].astype(np.int32), int(n_classes), weights[kept])

    @classmethod
    def _unchecked(cls, *parts: Any) -> Self:
        """Rows from the constructor's five arguments, already of the types that kernels take."""
        rows = cls.__new__(cls)
        rows._set(*parts)
        return rows

    def _set(
        self,
        codes: np.ndarray,
        n_values: np.ndarray,
        y: np.ndarray,
        n_classes: int,
        weights: np.ndarray,
    ) -> None:
        self._codes, self._n_values, self._y, self._weights = codes, n_values, y, weights
        self._n_classes = n_classes
        self._shape: tuple[int, ...] = (*n_values.tolist(), n_classes)
        self._sizes = np.maximum(n_values, 1)  # in a table, an attribute with no values has one
        self._dense_entries = 0  # how much of the budget for dense tables has been spent

    @property
    def codes(self) -> np.ndarray:
        return _read_only(self._codes)

    @property
    def n_values(self) -> np.ndarray:
        return _read_only(self._n_values)

    @property
    def y(self) -> np.ndarray:
        return _read_only(self._y)

    @property
    def weights(self) -> np.ndarray:
        return _read_only(self._weights)

    @property
    def n_classes(self) -> int:
        return self._n_classes

    @property
    def n_attributes(self) -> int:
        return len(self._n_values)

    def __len__(self) -> int:
        return len(self._y)

    def merged(self, *, sort: bool = False) -> Self:
        """The distinct rows, each with the sum of its copies' weights.

        They keep the order of their first copies. With `sort` they are ordered by class and then
        by value, so that nothing done with them depends on the order of the input.
        """
        codes, y, weights = collapse(self._codes, self._y, self._weights)
        if sort:
            order = tuple_order(np.column_stack([y, codes + 1]).astype(np.uint32))
            codes, y, weights = codes.take(order, axis=0), y[order], weights[order]
        return self._unchecked(codes, self._n_values, y, self._n_classes, weights)

    def with_weights(self, weights: Any) -> Self:
        """The same rows with other weights. Those of weight 0 are left out."""
        weights = _checked_weights(weights, len(self))
        kept = np.flatnonzero(weights)
        codes, y = self._codes.take(kept, axis=0), self._y[kept]
        return self._unchecked(codes, self._n_values, y, self._n_classes, weights[kept])

    @cached_property
    def _information(self) -> Information:
        return Information(self._codes, self._sizes, self._y, self._n_classes, self._weights)

    @cached_property
    def _columns(self) -> np.ndarray:
        return by_column(self._codes)

    @cached_property
    def _has_missing(self) -> bool:
        return bool(self._codes.min(initial=0) < 0)

    @cached_property
    def _by_class(self) -> np.ndarray:
        return sort_rows(np.arange(len(self)), self._y, self._n_classes)


def require(value: object, kinds: Any, wanted: str) -> None:
    """Refuse an argument of another type. `wanted` is a sentence without its end."""
    if not isinstance(value, kinds):
        raise BayesbenchError(f"{wanted}, not {type(value).__name__}.")


def checked_codes(codes: Any, n_values: np.ndarray) -> tuple[np.ndarray, bool]:
    """The codes as kernels take them, and whether any is missing."""
    given = codes = _integers(codes, "codes", 2)
    if codes.shape[1] != len(n_values):
        raise BayesbenchError(
            f"codes must have a column for each of the {len(n_values)} attributes, "
            f"not {codes.shape[1]}."
        )
    code_type = np.int16 if n_values.max(initial=0) < 2**15 else np.int32
    if codes.dtype != code_type:  # clipped, so that no code wraps round into the range
        codes = codes.astype(np.float64).clip(-1, np.iinfo(code_type).max)
    codes = np.require(codes, code_type, ("C", "W"))
    has_missing, too_high = code_range(codes, n_values)
    if too_high:
        row, i = np.argwhere(codes >= n_values)[0]
        raise BayesbenchError(
            f"codes[{row}, {i}] is {given[row, i]}, but attribute {i} has {n_values[i]} values. "
            "Codes count from 0, and -1 stands for a missing or unseen value."
        )
    return codes, bool(has_missing)


def _integers(values: Any, name: str, ndim: int) -> np.ndarray:
    array = np.asarray(values)
    if array.ndim != ndim or (array.size and array.dtype.kind not in "iu"):
        raise BayesbenchError(
            f"{name} must be a {ndim}-dimensional array of integers, "
            f"not one of {array.dtype} with the shape {array.shape}."
        )
    return array


def _checked_weights(weights: Any, n_rows: int) -> np.ndarray:
    array = np.asarray(weights, dtype=np.float64)
    if array.shape != (n_rows,) or not (np.isfinite(array) & (array >= 0)).all():
        raise BayesbenchError(f"weights must be {n_rows} finite numbers of at least 0, one a row.")
    return array


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
