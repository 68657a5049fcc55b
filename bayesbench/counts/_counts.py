"""How often attribute values occur with each class."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from operator import index

import numpy as np

from bayesbench.counts import _dense, _sparse
from bayesbench.counts._naive import count_values, value_offsets, widen
from bayesbench.counts._training import Rows, require
from bayesbench.errors import BayesbenchError

# A small table is always dense. A larger one must be worth its rows, and fit in their budget.
_SMALL_TABLE = 512
_ENTRIES_PER_ROW = 8
_DENSE_BUDGET = 2**24
_LARGEST_ARRAY = 2**27

Shape = tuple[int, ...]  # the number of values of every attribute of the rows, and then of classes


@dataclass(eq=False, repr=False)
class Counts:
    """F(attributes, y), as `count` gives it.

    Attributes
    ----------
    attributes : tuple of int
        The attributes that were counted.
    """

    attributes: tuple[int, ...]
    _shape: Shape
    _values: np.ndarray | _sparse.Seen  # if dense, a row per combination and a column per class

    def to_numpy(self) -> np.ndarray:
        """The counts, with an axis for each of the attributes and a last one for the class."""
        shape = array_shape(self.attributes, self._shape)
        if isinstance(self._values, np.ndarray):
            return self._values.ravel()[: prod(shape)].reshape(shape).copy()
        array = np.zeros(shape)
        array[(*self._values.keys, self._values.classes)] = self._values.counts
        return array


@dataclass(eq=False, repr=False)
class AttributeCounts:
    """F(x_i, y) for every attribute i, as `count_each` gives it.

    `earlier + later` counts both sets of rows. The later may have more values.
    """

    _shape: Shape
    _offsets: np.ndarray
    _values: np.ndarray
    _class_counts: np.ndarray

    @property
    def classes(self) -> Counts:
        """F(y), of the same rows."""
        return Counts((), self._shape, self._class_counts[None])

    def to_numpy(self) -> np.ndarray:
        """The counts, with a row for each value of one attribute after another."""
        return self._values.copy()

    def __add__(self, later: "AttributeCounts") -> "AttributeCounts":
        require(later, AttributeCounts, "These counts add to those of count_each")
        ours, theirs = self._shape, later._shape
        if (len(ours), ours[-1]) != (len(theirs), theirs[-1]) or np.greater(ours, theirs).any():
            raise BayesbenchError(
                "Counts add up only if they have the same attributes and classes, "
                "and the later ones have all the values of the earlier."
            )
        values = widen(self._values, self._offsets, later._offsets) + later._values
        class_counts = self._class_counts + later._class_counts
        return AttributeCounts(theirs, later._offsets, values, class_counts)


def count(rows: Rows, attributes: Iterable[int]) -> Counts:
    """F(attributes, y): the weight of the rows that have each combination of values and class.

    A row that misses one of the attributes is left out. A large table keeps only the
    combinations that occur, so its memory is at most that of the rows.

    Parameters
    ----------
    rows : Rows
        The rows to count.
    attributes : list of int
        Distinct column positions. With none, the counts are F(y).

    Examples
    --------
    >>> rows = Rows([[0], [0], [1], [-1]], [2], [0, 0, 1, 1], 2)
    >>> count(rows, []).to_numpy().tolist(), count(rows, [0]).to_numpy().tolist()
    ([2.0, 2.0], [[2.0, 0.0], [0.0, 1.0]])
    """
    require(rows, Rows, "count takes Rows")
    family, shape = checked_attributes(attributes, rows.n_attributes), rows._shape
    y, weights, n_classes = rows._y, rows._weights, shape[-1]
    if not family:
        return Counts((), shape, np.bincount(y, weights, n_classes).astype(np.float64)[None])
    n_combinations = prod([shape[i] or 1 for i in family])
    n_entries = n_combinations * n_classes
    what = rows._columns, y, weights, np.array(family, dtype=np.int32), rows._sizes
    if n_entries > _SMALL_TABLE:
        if n_entries > min(_ENTRIES_PER_ROW * len(y), _DENSE_BUDGET - rows._dense_entries):
            return Counts(family, shape, _sparse.count(*what, rows._by_class))
        rows._dense_entries += n_entries
    table = np.zeros((n_combinations + 1, n_classes))  # the last row takes the rows left out
    _dense.count(*what, n_entries if rows._has_missing else -1, table)
    return Counts(family, shape, table[:-1])


def count_each(rows: Rows) -> AttributeCounts:
    """`count(rows, [i])` for every attribute i, in one pass and one object: naive Bayes' counts.

    Parameters
    ----------
    rows : Rows
        The rows to count.

    Examples
    --------
    >>> count_each(Rows([[0, 0], [1, 0]], [2, 1], [0, 1], 2)).to_numpy().tolist()
    [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
    """
    require(rows, Rows, "count_each takes Rows")
    offsets = value_offsets(rows._n_values)
    classes, values = count_values(rows._codes, rows._y, rows._weights, offsets, rows.n_classes)
    return AttributeCounts(rows._shape, offsets, values, classes)


def array_shape(attributes: tuple[int, ...], shape: Shape) -> Shape:
    """The shape of a table as an array, if that is small enough to make."""
    sizes = (*(shape[i] for i in attributes), shape[-1])
    if prod(sizes) > _LARGEST_ARRAY:
        raise BayesbenchError(
            f"An array of the shape {sizes} would have over {_LARGEST_ARRAY:,} entries. "
            "Read the rows that you need with log_factor."
        )
    return sizes


def checked_attributes(attributes: Iterable[int], n_attributes: int) -> tuple[int, ...]:
    try:
        family = tuple(map(index, attributes))
    except TypeError:
        family = (-1,)
    if family and (min(family) < 0 or max(family) >= n_attributes or len({*family}) < len(family)):
        raise BayesbenchError(
            f"attributes must be a list of distinct column positions from 0 to {n_attributes - 1}, "
            f"not {attributes!r}."
        )
    return family
