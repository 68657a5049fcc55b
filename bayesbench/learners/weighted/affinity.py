"""How well weight vectors do on some rows, from 0 to 1."""

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.counts._naive import table_rows, value_offsets
from bayesbench.learners.weighted.base import naive_logs
from bayesbench.learners.weighted.batch import BATCH, ROWS, count_right, posteriors
from bayesbench.learners.weighted.ranking import pairs_ranked_right


class Affinity:
    """Scores the `held` rows, which must be in class order, with the tables of the `counted`."""

    def __init__(self, measure: str, counted: Rows, held: Rows, smoothing: Smoothing) -> None:
        log_prior, logs = naive_logs(counted, smoothing)
        self._y, self._copies, n_rows = held.y, held.weights, len(held)
        self._total = self._copies.sum()
        self._measure = measure
        self._log_prior = log_prior - log_prior[0]
        # A missing value, and a row of padding, read a last column of zeros.
        blank = len(logs)
        self._logs = np.zeros((held.n_classes, blank + 1))
        self._logs[:, :blank] = logs.T - logs[:, 0]
        self._value_ids = np.full((n_rows + -n_rows % ROWS, held.n_attributes), blank, np.uint32)
        self._value_ids[:n_rows] = table_rows(held.codes, value_offsets(held.n_values))

        self._own, self._totals = np.empty((2, n_rows * BATCH))
        self._proba = np.empty((held.n_classes if measure == "auc" else 0, n_rows, BATCH))
        class_counts = np.bincount(self._y, self._copies)
        self._starts = value_offsets(np.bincount(self._y))
        self._n_present = np.count_nonzero(class_counts)
        self._shares_of_class = self._copies / class_counts[self._y]

    def __call__(self, population: np.ndarray) -> np.ndarray:
        """The affinity of each row of `population`."""
        score = {"accuracy": self._accuracy, "auc": self._auc, "cll": self._cll}[self._measure]
        scores = np.empty(len(population))
        members = np.zeros((population.shape[1], BATCH))
        for first in range(0, len(population), BATCH):
            batch = population[first : first + BATCH]
            members[:, : len(batch)] = batch.T
            scores[first : first + BATCH] = score(members.ravel(), len(batch))
        return scores

    def _accuracy(self, members: np.ndarray, n_used: int) -> np.ndarray:
        model = self._log_prior, self._logs, members
        return count_right(self._value_ids, self._y, self._copies, *model)[:n_used] / self._total

    def _cll(self, members: np.ndarray, n_used: int) -> np.ndarray:
        self._predict(members)
        logs = (self._own - np.log(self._totals)).reshape(-1, BATCH)
        return np.exp(np.einsum("r,rm->m", self._copies, logs)[:n_used] / self._total)

    def _auc(self, members: np.ndarray, n_used: int) -> np.ndarray:
        if self._n_present < 2:
            return np.full(n_used, 0.5)
        self._predict(members)
        right = pairs_ranked_right(self._proba, n_used, self._starts, self._shares_of_class)
        return right / (self._n_present * (self._n_present - 1))

    def _predict(self, members: np.ndarray) -> None:
        model = self._log_prior, self._logs, members
        posteriors(self._value_ids, self._y, *model, self._own, self._totals, self._proba.ravel())
