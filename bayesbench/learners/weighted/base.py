"""The model that all forms of weighted naive Bayes share."""

import numpy as np

from bayesbench.counts._rows import log_shares, normalise_logs
from bayesbench.data.table import Table
from bayesbench.learners.smoothed import Smoothed
from bayesbench.learners.weighted.training import Training, add_logs


class Weighted(Smoothed):
    """Scores a class by ln P(y) + sum_i w_i ln P(x_i | y). A subclass supplies `_choose`."""

    def _choose(self, training: Training) -> np.ndarray:
        """A weight for each attribute."""
        raise NotImplementedError

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        training = Training(table, y, weights, self.n_classes_, *self._terms())
        self.weights_ = self._choose(training)
        self._offsets, self._log_prior = training.offsets, training.log_prior
        self._logs = training.weighted_logs(self.weights_)

    def _proba(self, table: Table) -> np.ndarray:
        return normalise_logs(add_logs(table.codes, self._offsets, self._log_prior, self._logs))

    def _log_proba(self, table: Table) -> np.ndarray:
        return log_shares(add_logs(table.codes, self._offsets, self._log_prior, self._logs))
