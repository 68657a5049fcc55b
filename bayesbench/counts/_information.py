"""Entropies and mutual information of nominal attributes and the class."""

from functools import cached_property

import numpy as np

from bayesbench.counts._entropy_sums import (
    TERMS,
    bitset_sums,
    by_column,
    set_bits,
    single_sums,
    sort_rows,
    sorted_sums,
)
from bayesbench.counts._naive import count_values, value_offsets
from bayesbench.counts._rows import TIE

# Bitsets cost a pair the product of its numbers of values; past these limits sorting is cheaper.
_MOST_BITSETS = 64
_MEAN_PRODUCT = 1024
_ENTRIES_PER_ROW = 16


class Information:
    """The information measures of some rows, in bits. Each is computed on first use.

    Frequencies are weighted and unsmoothed. A measure uses the rows in which all the attributes
    that it names are known, and is 0 if there are none. A measure within `TIE` of 0 is exactly 0.
    A pair of attributes costs at most time linear in the rows, however many values they have.
    Rows that all weigh 1 are counted 64 at a time, so merging duplicates first seldom pays.

    Parameters
    ----------
    codes : ndarray of shape (n_rows, n_attributes)
        A `Table`'s codes, negative where missing.
    n_values : ndarray of shape (n_attributes,)
        How many values each attribute declares.
    y : int32 ndarray of shape (n_rows,)
        The class codes.
    n_classes : int
        How many classes are declared.
    weights : float64 ndarray of shape (n_rows,)
        How many times each row counts.

    Examples
    --------
    The class is the exclusive or of two attributes: either tells nothing until the other is known.

    >>> codes = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=np.int16)
    >>> y = np.array([0, 1, 1, 0], dtype=np.int32)
    >>> information = Information(codes, np.array([2, 2]), y, 2, np.ones(4))
    >>> information.with_class.tolist(), information.with_class_given.tolist()
    ([0.0, 0.0], [[0.0, 1.0], [1.0, 0.0]])
    """

    def __init__(
        self,
        codes: np.ndarray,
        n_values: np.ndarray,
        y: np.ndarray,
        n_classes: int,
        weights: np.ndarray,
    ) -> None:
        self._codes, self._y, self._weights = codes, y, weights
        self._n_values, self._n_classes = np.asarray(n_values, dtype=np.int64), n_classes
        self._offsets = value_offsets(self._n_values)
        self._class_counts, self._counts = self._count(slice(None))

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The weight of each value of one attribute after another."""
        return self._counts.sum(axis=1)

    @cached_property
    def class_entropy(self) -> float:
        """H(Y)."""
        present = self._class_counts[self._class_counts > 0]
        shares = np.maximum(present / present.sum(), np.finfo(float).tiny)
        return float((shares * np.log2(1 / shares)).sum())

    @cached_property
    def entropy(self) -> np.ndarray:
        """H(X_i), of shape (n_attributes,)."""
        _, x, _, whole, total = self._singles
        return per_row(whole - x, total)

    @cached_property
    def with_class(self) -> np.ndarray:
        """I(X_i; Y), of shape (n_attributes,)."""
        xy, x, y, whole, total = self._singles
        return per_row((xy - x) + (whole - y), total)

    @cached_property
    def between(self) -> np.ndarray:
        """I(X_i; X_j), a symmetric matrix. Its diagonal is H(X_i)."""
        _, x, _, whole, total = self._margins
        return _mirror(per_row((self._pairs[1] - x) + (whole - x.T), total))

    @cached_property
    def between_given_class(self) -> np.ndarray:
        """I(X_i; X_j | Y), a symmetric matrix. Its diagonal is H(X_i | Y)."""
        xy, _, y, _, total = self._margins
        return _mirror(per_row((self._pairs[0] - xy) + (y - xy.T), total))

    @cached_property
    def with_class_given(self) -> np.ndarray:
        """I(X_j; Y | X_i) at `[i, j]`: the row is the condition. The diagonal is 0."""
        xy, x, _, _, total = self._margins
        return per_row((self._pairs[0] - self._pairs[1]) + (x.T - xy.T), total)

    @cached_property
    def columns(self) -> np.ndarray:
        """The codes, of shape (n_attributes, n_rows)."""
        return by_column(self._codes)

    def _count(self, rows: slice | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen = self._codes[rows], self._y[rows], self._weights[rows]
        return count_values(*chosen, self._offsets, self._n_classes)

    @cached_property
    def _unweighted(self) -> bool:
        return bool((self._weights == 1).all())

    @cached_property
    def _has_missing(self) -> np.ndarray:
        if self._codes.min(initial=0) >= 0:
            return np.zeros(len(self._n_values), dtype=bool)
        return self.columns.min(axis=1) < 0

    @cached_property
    def _singles(self) -> np.ndarray:
        return single_sums(self._counts, self._offsets, TERMS)

    @cached_property
    def _margins(self) -> np.ndarray:
        """At `[:, i, j]`, the single sums of attribute j over the rows in which i is known.

        Without missing values that is the same for every i, and one row stands for all.
        """
        margins = self._singles[:, None, :]
        if self._has_missing.any():
            margins = margins.repeat(len(self._has_missing), axis=1)
        for i in np.flatnonzero(self._has_missing):
            missing = self.columns[i] < 0
            if self._unweighted:  # whole counts subtract exactly
                counts = self._counts - self._count(missing)[1]
            else:
                counts = self._count(~missing)[1]
            margins[:, i] = single_sums(counts, self._offsets, TERMS)
        return margins

    @cached_property
    def _pairs(self) -> np.ndarray:
        """The sums over (x_i, x_j, y) and over (x_i, x_j), at `[:, i, j]`."""
        sizes = self._n_values
        sums = np.zeros((2, len(sizes), len(sizes)))
        few_entries = sizes**2 * self._n_classes <= _ENTRIES_PER_ROW * len(self._y)
        most = min(_MOST_BITSETS, _MEAN_PRODUCT / sizes.clip(1, _MOST_BITSETS).mean())
        narrow = (sizes <= most) & few_entries & self._unweighted
        if narrow.sum() > 1:
            self._add_by_bitsets(narrow, sums)
        if not narrow.all():
            self._add_by_sorting(narrow, sums)
        sums = sums + sums.transpose(0, 2, 1)
        sums.reshape(2, -1)[:, :: len(sizes) + 1] = self._singles[:2]
        return sums

    def _add_by_bitsets(self, narrow: np.ndarray, sums: np.ndarray) -> None:
        starts = value_offsets((self._n_values - ~self._has_missing) * narrow)
        words = value_offsets((self._class_counts.astype(np.int64) + 63) // 64)
        bits = np.zeros((words[-1], starts[-1] + len(narrow)), dtype=np.uint64)
        set_bits(self._codes, self._y, words * 64, starts, self._offsets, bits)
        counts = np.empty((self._n_classes + 1, len(self._counts)), dtype=np.int64)
        counts[:-1] = self._counts.T
        counts[-1] = counts[:-1].sum(axis=0)
        bitset_sums(bits, words, starts, np.flatnonzero(narrow), counts, self._offsets, TERMS, sums)

    def _add_by_sorting(self, narrow: np.ndarray, sums: np.ndarray) -> None:
        by_class = sort_rows(np.arange(len(self._y)), self._y, self._n_classes)
        done, most_values = narrow.copy(), self._n_values.max()
        for i in np.flatnonzero(~narrow):
            column = self.columns[i]
            rows = sort_rows(by_class, column, self._n_values[i])[np.count_nonzero(column < 0) :]
            values, classes = column[rows], self._y[rows]
            closes = np.ones(len(rows), dtype=bool)
            closes[:-1] = values[1:] != values[:-1]
            stops = closes.copy()
            stops[:-1] |= classes[1:] != classes[:-1]
            runs = rows, self._weights[rows], np.flatnonzero(stops) + 1, closes[stops]
            partners = np.flatnonzero(done)
            sums[:, i, partners] = sorted_sums(self.columns, partners, *runs, most_values, TERMS)
            done[i] = True


def per_row(amount: np.ndarray, total: np.ndarray) -> np.ndarray:
    """A sum over rows as a mean, which is exactly 0 within `TIE` of it or with no rows."""
    measure = amount / np.where(total > 0, total, np.inf)
    measure[measure < TIE] = 0
    return measure


def _mirror(matrix: np.ndarray) -> np.ndarray:
    """The two halves are rounded differently, and must not be told apart."""
    return np.maximum(matrix, matrix.T)
