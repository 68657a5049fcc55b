"""The probability tables of one or more networks over the same attributes."""

from collections.abc import Iterator

import numpy as np

from bayesbench.counts._entropy_sums import by_column, sort_rows
from bayesbench.counts._naive import value_offsets
from bayesbench.counts._rows import collapse, distinct_rows
from bayesbench.counts._search import NONE
from bayesbench.learners.networks import dense
from bayesbench.learners.networks.sparse import SparseFamily

# A small table is always dense. A larger one must be worth its rows, and fit in the budget.
_SMALL_TABLE = 512
_CELLS_PER_ROW = 8
_DENSE_BUDGET = 2**24
# How many floats to work on at a time: the sparse families' logs, and the members' scores.
_SPARSE_BLOCK = 2**23
_SCORE_BLOCK = 2**16
_LEAST_ROWS = 32


class Committee:
    """Networks that share a table wherever they give an attribute the same parents.

    Parameters
    ----------
    parents : ndarray of shape (n_members, n_attributes, k)
        Each attribute's parents, strongest first, padded with NONE.
    n_values : ndarray of shape (n_attributes,)
        Each is at least 1.
    prior : ndarray of shape (n_classes,)
        P(y).
    terms : tuple
        The tables' smoothing, from `smoothing_terms`.
    back_off : bool
        Whether to drop the weakest parents while their values never occurred together.
    """

    def __init__(
        self,
        parents: np.ndarray,
        n_values: np.ndarray,
        prior: np.ndarray,
        terms: tuple[float, float],
        back_off: bool,
    ) -> None:
        self.n_members = len(parents)
        self._n_values, self._log_prior = n_values, np.log(prior)
        self._terms, self._back_off = terms, bool(back_off)
        self._families, self._used = _distinct_families(parents, n_values)

    def fit(self, codes: np.ndarray, y: np.ndarray, weights: np.ndarray) -> "Committee":
        """Count the rows, which have no missing value."""
        n_classes, n_values = len(self._log_prior), self._n_values
        if len(self._families) > 3 * len(n_values):  # enough passes to repay the merging
            codes, y, weights = collapse(codes, y, weights)
        columns = by_column(codes)

        # Floats, since a product of sizes can overflow any integer.
        with np.errstate(over="ignore"):
            sizes = np.where(self._families == NONE, 1.0, n_values[self._families]).prod(axis=1)
            by_size = np.argsort(sizes, kind="stable")
            cells = sizes[by_size] * n_classes
            affordable = (cells <= _CELLS_PER_ROW * len(y)) & (cells.cumsum() <= _DENSE_BUDGET)
        n_dense = int(np.count_nonzero(affordable | (cells <= _SMALL_TABLE)))
        self._list_users(self._used[by_size], n_dense)

        self._dense = self._families[by_size[:n_dense]]
        self._starts = value_offsets(sizes[by_size[:n_dense]].astype(np.int64))
        self._table = np.zeros((self._starts[-1] + dense.SPARE_ROWS, n_classes))
        layout = self._dense, n_values, self._starts, self._table
        dense.count(columns, y, weights, *layout)
        dense.smooth(*layout, *self._terms, self._back_off)

        self._sparse = []
        if n_dense < len(by_size):
            by_class = sort_rows(np.arange(len(y)), y, n_classes)
            self._sparse = [
                SparseFamily(columns, y, weights, family[family != NONE], n_values, by_class)
                for family in self._families[by_size[n_dense:]]
            ]
        return self

    def log_joints(self, codes: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """Blocks of rows, each with its log P(y, x) of shape (members, rows, classes)."""
        n_classes, n_members = len(self._log_prior), self.n_members
        step = max(_SCORE_BLOCK // ((n_members + 3) * n_classes), _LEAST_ROWS)
        stride = max(_SPARSE_BLOCK // (max(len(self._sparse), 1) * n_classes), _LEAST_ROWS)
        layout = self._dense, self._n_values, self._starts, self._table
        common = self._dense[self._common], self._n_values, self._starts[self._common], self._table
        for start in range(0, len(codes), stride):
            columns = by_column(codes[start : start + stride])
            n_rows = columns.shape[1]
            ready = np.empty((len(self._sparse), n_rows * n_classes))
            for family, out in zip(self._sparse, ready, strict=True):
                family.write_logs(columns, self._terms, self._back_off, out.reshape(n_rows, -1))
            for first in range(0, n_rows, step):
                length = min(step, n_rows - first)
                flat = np.zeros((n_members + 1, length * n_classes))
                scores = flat.reshape(n_members + 1, length, n_classes)
                dense.sum_logs(columns, first, *common, self._log_prior, scores[-1])
                dense.add_logs(columns, first, *layout, ready, self._users, self._user_starts, flat)
                scores[:-1] += scores[-1]
                yield slice(start + first, start + first + length), scores[:-1]

    def _list_users(self, used: np.ndarray, n_dense: int) -> None:
        """A family of every member is added once, to one more row of scores that all then add.

        The dense ones among them start that row off, and so have no users.
        """
        common = used.all(axis=1, keepdims=True)
        self._common = np.flatnonzero(used[:n_dense].all(axis=1))
        used = np.concatenate([used & ~common, common], axis=1)
        used[self._common] = False
        self._users = np.flatnonzero(used) % used.shape[1]
        self._user_starts = value_offsets(used.sum(axis=1))


def _distinct_families(parents: np.ndarray, n_values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The families, and for each whether each member has it."""
    n_members, n_attributes, k = parents.shape
    families = np.empty((n_members, n_attributes, k + 1), dtype=np.int32)
    # An arc to or from an attribute of one value changes no probability.
    varies = n_values > 1
    families[:, :, :k] = np.where(varies[parents] & varies[:, None], parents, NONE)
    families[:, :, k] = np.arange(n_attributes)
    if n_members == 1:
        return families[0], np.ones((n_attributes, 1), dtype=bool)
    families = families.reshape(-1, k + 1)
    first, inverse = distinct_rows(families)
    used = np.zeros((len(first), n_members), dtype=bool)
    used[inverse, np.arange(n_members).repeat(n_attributes)] = True
    return families[first], used
