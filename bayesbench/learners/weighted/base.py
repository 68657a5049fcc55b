"""The model that the forms of weighted naive Bayes share."""

from typing import Any

import numpy as np

from bayesbench.counts import Rows, Smoothing, conditional, count_each, log_product
from bayesbench.learners.explanation import Explained
from bayesbench.support.seeds import frozen_stream, seed_of


class Weighted(Explained):
    """Scores a class by ln P(y) + sum_i w_i ln P(x_i | y). A subclass supplies `_choose`."""

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        """A weight for each attribute."""
        raise NotImplementedError

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        counts = count_each(rows)
        self._prior = conditional(counts.classes, smoothing)  # P(y)
        self._likelihoods = conditional(counts, smoothing)  # P(x_i | y), for every i
        self.weights_ = self._choose(rows, smoothing)

    def _product(self) -> list[Any]:
        return [self._prior, self._likelihoods]

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        return log_product([self._prior, self._likelihoods], codes, [1, self.weights_])


def naive_logs(rows: Rows, smoothing: Smoothing) -> tuple[np.ndarray, np.ndarray]:
    """ln P(y); and ln P(x_i | y), with a row for each value of one attribute after another."""
    counts = count_each(rows)
    prior, likelihoods = conditional(counts.classes, smoothing), conditional(counts, smoothing)
    return np.log(prior.to_numpy()), np.log(likelihoods.to_numpy())


def stream_of(random_state: int | None) -> np.random.RandomState:
    """A stream that no release of numpy changes."""
    return frozen_stream("attribute weights", seed_of(random_state))
