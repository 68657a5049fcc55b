"""The training rows in the form that trees grow on, prepared once for a whole ensemble."""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._rows import distinct_rows, tuple_order
from bayesbench.data.table import Table
from bayesbench.support.kernels import lean

SLACK = 1e-6  # weights and gains this close are equal, as in Weka


class TreeRows(NamedTuple):
    """Distinct rows of small integers.

    A value is 0 where it is missing, and otherwise one more than a nominal code, or than a
    number's rank among the distinct numbers (the levels) of its column.
    """

    values: np.ndarray  # (rows, columns + 1): the last column is the class code
    width: np.ndarray  # per column: one more than its largest value
    numeric: np.ndarray  # per column
    level_start: np.ndarray  # per column: levels[level_start + value] is that value's number
    levels: np.ndarray
    n_classes: int


def make_tree_rows(
    table: Table, y: np.ndarray, weights: np.ndarray, n_classes: int, *, sort: bool = False
) -> tuple[TreeRows, np.ndarray, np.ndarray]:
    """(the distinct rows, their summed weights, their positions in the table).

    `sort` orders them, so that a random draw does not depend on the order of the input.
    """
    schema = table.schema
    width = np.empty(len(schema.names), dtype=np.int64)
    width[schema.nominal] = schema.n_values + 1
    level_start = np.zeros_like(width)
    levels, ranks, n_levels = [np.zeros(1)], [], 0
    for column, numbers in zip(schema.numeric, table.numbers.T, strict=True):
        distinct, rank = np.unique(numbers, return_inverse=True)
        levels.append(distinct[~np.isnan(distinct)])
        ranks.append(np.where(rank < len(levels[-1]), rank + 1, 0).astype(np.uint32))
        width[column], level_start[column] = len(levels[-1]) + 1, n_levels
        n_levels += len(levels[-1])

    kind = np.uint16 if max(width.max(), n_classes) <= 2**16 else np.uint32
    values = np.empty((len(table), len(width) + 1), dtype=kind)
    values[:, schema.nominal if ranks else slice(-1)] = table.codes + 1
    for column, ranked in zip(schema.numeric, ranks, strict=True):
        values[:, column] = ranked
    values[:, -1] = y

    first, inverse = distinct_rows(values.view(np.int16))
    weights = np.bincount(inverse, weights)
    if sort:
        order = tuple_order(values.take(first, axis=0))
        first, weights = first[order], weights[order]
    numeric = np.zeros(len(width), dtype=np.bool_)
    numeric[schema.numeric] = True
    values = values.take(first, axis=0)
    data = TreeRows(values, width, numeric, level_start, np.concatenate(levels), n_classes)
    return data, weights, first


@lean
def last_value_within(data: TreeRows, column: int, limit: float) -> int:
    """The highest value of a numeric column whose number is at most `limit`."""
    low, high = 0, data.width[column]
    while high - low > 1:
        middle = (low + high) // 2
        if data.levels[data.level_start[column] + middle] <= limit:
            low = middle
        else:
            high = middle
    return low
