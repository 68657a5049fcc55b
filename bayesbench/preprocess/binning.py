"""Fits cuts to a Table's numeric columns, and replaces those columns by their bins."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from bayesbench.data.table import MISSING, Schema, Table
from bayesbench.errors import BayesbenchError, check_known
from bayesbench.preprocess.cuts import METHODS, Column, Method
from bayesbench.support.kernels import kernel


def fit_cuts(
    table: Table,
    y: np.ndarray | None,
    n_classes: int,
    method: str | Method,
    bins: int,
    weights: np.ndarray | None = None,
) -> list[np.ndarray]:
    """Return ascending cuts for each numeric column. `y` holds class codes, if they are read.

    Missing and infinite values, and rows of weight zero, play no part.
    """
    if isinstance(method, str):
        check_known([method], METHODS, "There is no discretization")
        method = METHODS[method]
    if not table.numbers.shape[1]:
        return []
    if y is None and method.reads_classes:
        raise BayesbenchError("This method requires y to be passed, but the target y is None.")
    y = np.zeros(len(table), np.int32) if y is None else np.asarray(y, dtype=np.int32)
    weights = np.ones(len(table)) if weights is None else np.asarray(weights, dtype=np.float64)
    usable = np.isfinite(table.numbers.T) & (weights > 0)
    cuts = []
    for column, counted, is_whole in zip(table.numbers.T, usable, usable.all(axis=1), strict=True):
        values, rows = np.ascontiguousarray(column), slice(None) if is_whole else counted
        cuts.append(method.cut(Column(values[rows], y[rows], weights[rows], n_classes), bins))
    return cuts


def apply_cuts(table: Table, cuts: Sequence[np.ndarray]) -> Table:
    """Return the table with every column nominal. A value equal to a cut falls in the lower bin.

    >>> schema = Schema(("age",), (None,))
    >>> table = Table.from_columns(schema, [np.array([18, 19, np.nan])], 3)
    >>> binned = apply_cuts(table, [np.array([18.0])])
    >>> binned.codes.ravel().tolist(), list(binned.schema.labels[0])
    ([0, 1, -1], ['(-inf, 18]', '(18, inf)'])
    """
    if len(cuts) != table.numbers.shape[1]:
        raise ValueError(f"{len(cuts)} sets of cuts for {table.numbers.shape[1]} numeric columns.")
    if not cuts:
        return table
    old, intervals = table.schema, map(_Intervals, cuts)
    schema = Schema(old.names, tuple(next(intervals) if v is None else v for v in old.labels))
    codes = np.empty((len(table), len(old.names)), dtype=schema.code_type)
    starts = np.array([0, *accumulate(map(len, cuts))])
    flat = np.concatenate(cuts, dtype=np.float64)
    _bin(table.codes, old.nominal, table.numbers, old.numeric, flat, starts, codes)
    return Table(schema, codes, np.empty((len(table), 0)))


def cuts_by_column(schema: Schema, cuts: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Return the cuts of every column, with an empty array for a nominal one."""
    remaining = iter(cuts)
    return [next(remaining) if labels is None else np.empty(0) for labels in schema.labels]


class _Intervals(Sequence[str]):
    """The labels of a column's bins, worded only if somebody reads them."""

    def __init__(self, cuts: np.ndarray) -> None:
        self._cuts = cuts

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        edges = [f"{cut:.10g}" for cut in self._cuts]
        if len(set(edges)) < len(edges):
            edges = [repr(float(cut)) for cut in self._cuts]
        return tuple(
            f"({low}, {high}{')' if high == 'inf' else ']'}"
            for low, high in pairwise(["-inf", *edges, "inf"])
        )

    def __len__(self) -> int:
        return len(self._cuts) + 1

    def __getitem__(self, index: Any) -> Any:
        return self._labels[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Intervals):
            return NotImplemented
        return self._cuts is other._cuts or np.array_equal(self._cuts, other._cuts)

    def __hash__(self) -> int:
        return hash(tuple(self._cuts.tolist()))

    def __repr__(self) -> str:
        return repr(self._labels)


@kernel
def _bin(
    codes: np.ndarray,
    nominal: np.ndarray,
    numbers: np.ndarray,
    numeric: np.ndarray,
    cuts: np.ndarray,
    starts: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(out)):
        for i in range(len(nominal)):
            out[row, nominal[i]] = codes[row, i]
        for i in range(len(numeric)):
            value = numbers[row, i]
            low, high = starts[i], starts[i + 1]
            while high - low > 16:
                middle = (low + high) // 2
                if cuts[middle] < value:
                    low = middle + 1
                else:
                    high = middle
            # Counting the last few has no branch to mispredict.
            code = low - starts[i]
            for cut in range(low, high):
                code += cuts[np.uint64(cut)] < value
            out[row, numeric[i]] = MISSING if np.isnan(value) else code
