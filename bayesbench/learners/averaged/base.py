"""A learner that keeps its distinct training rows, so that it can count them at any time."""

import numpy as np

from bayesbench.counts import Rows
from bayesbench.counts._rows import collapse
from bayesbench.data.table import Table
from bayesbench.learners.base import Incremental
from bayesbench.learners.bayesian import BayesianClassifier


class KeepsRows(Incremental, BayesianClassifier):
    """Gathers the rows of `fit` and of each `partial_fit`, which `_training_rows` then gives."""

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._batches: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._update(table, y, weights)

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        batch = collapse(table.codes, y, weights)
        if batch[0] is table.codes:  # they may be the caller's own arrays
            batch = table.codes.copy(), y.copy(), weights.copy()
        self._batches = [*self._batches, batch]
        # Merging only when the rows have doubled keeps the cost of a long stream linear.
        if sum(len(codes) for codes, _, _ in self._batches) > 2 * len(self._batches[0][0]):
            self._training_rows()

    def _training_rows(self) -> Rows:
        """The distinct rows so far, each with the summed weight of its copies."""
        if len(self._batches) > 1:
            parts = zip(*self._batches, strict=True)
            self._batches = [collapse(*(np.concatenate(part) for part in parts))]
        codes, y, weights = self._batches[0]
        return Rows._unchecked(codes, self.schema_.n_values, y, self.n_classes_, weights)
