"""The rows and estimates from which attribute weights are chosen."""

from typing import Self

import numpy as np

from bayesbench._jit import kernel
from bayesbench._random import frozen_stream, seed_of
from bayesbench.counts._naive import class_prior, conditionals, count_values, value_offsets
from bayesbench.counts._rows import collapse, tuple_order
from bayesbench.data.table import Table

Terms = tuple[float, float]


class Training:
    """Rows, how many copies of each there are, and the naive Bayes tables that they give.

    `counts` and `logs`, which is ln P(x_i | y), have a row per value and a column per class.
    """

    def __init__(
        self,
        table: Table,
        y: np.ndarray,
        copies: np.ndarray,
        n_classes: int,
        terms: Terms,
        prior_terms: Terms,
    ) -> None:
        self.table, self.codes, self.y, self.copies = table, table.codes, y, copies
        self.n_values, self.n_classes = table.schema.n_values, n_classes
        self.n_attributes = len(self.n_values)
        self.offsets = value_offsets(self.n_values)
        self.class_counts, self.counts = count_values(
            self.codes, y, copies, self.offsets, n_classes
        )
        self.log_prior = np.log(class_prior(self.class_counts, *prior_terms))
        self.logs = np.log(conditionals(self.counts, self.offsets, *terms))
        self._smoothing = terms, prior_terms

    def with_copies(self, copies: np.ndarray) -> Self:
        """The same rows, counted differently. Some may have no copies."""
        return type(self)(self.table, self.y, copies, self.n_classes, *self._smoothing)

    def merged(self, *, sort: bool = False) -> Self:
        """The distinct rows. `sort` frees what is done with them from the order of the input."""
        codes, y, copies = collapse(self.codes, self.y, self.copies)
        if sort:
            order = tuple_order(np.column_stack([y, codes + 1]).astype(np.uint32))
            codes, y, copies = codes.take(order, axis=0), y[order], copies[order]
        table = Table(self.table.schema, codes, np.empty((len(y), 0)))
        return type(self)(table, y, copies, self.n_classes, *self._smoothing)

    def weighted_logs(self, weights: np.ndarray) -> np.ndarray:
        """w_i ln P(x_i | y)."""
        return self.logs * weights.repeat(self.n_values)[:, None]


def stream_of(random_state: int | None) -> np.random.RandomState:
    """A stream that no release of numpy changes."""
    return frozen_stream("attribute weights", seed_of(random_state))


@kernel
def add_logs(
    codes: np.ndarray, offsets: np.ndarray, log_prior: np.ndarray, logs: np.ndarray
) -> np.ndarray:
    """The log prior plus the `logs` of a row's known values, of shape (rows, classes)."""
    n_classes = len(log_prior)
    scores = np.empty((len(codes), n_classes))
    values = np.empty(codes.shape[1], dtype=np.uint64)
    for row in range(len(codes)):
        n_known = 0
        for i in range(codes.shape[1]):
            values[np.uint64(n_known)] = offsets[i] + codes[row, i]
            n_known += codes[row, i] >= 0
        for c in range(n_classes):
            scores[row, c] = log_prior[c]
        # Four values at a time: a quarter of the stores, and a shorter chain of sums.
        for j in range(0, n_known - 3, 4):
            p, q, r, s = values[j], values[j + 1], values[j + 2], values[j + 3]
            for c in range(n_classes):
                scores[row, c] += (logs[p, c] + logs[q, c]) + (logs[r, c] + logs[s, c])
        for j in range(n_known - n_known % 4, n_known):
            p = values[j]
            for c in range(n_classes):
                scores[row, c] += logs[p, c]
    return scores
