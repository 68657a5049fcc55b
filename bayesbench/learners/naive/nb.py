"""Naive Bayes."""

from typing import Any

import numpy as np

from bayesbench.counts import AttributeCounts, Rows, Smoothing, conditional, count_each, log_product
from bayesbench.counts._products import naive_posterior
from bayesbench.data.table import Table
from bayesbench.learners.base import Incremental
from bayesbench.learners.explanation import Explained


class NB(Incremental, Explained):
    """Naive Bayes: P(y | x) is proportional to P(y) times the product of the P(x_i | y).

    A missing value is left out of its attribute's counts, and its factor is dropped in
    prediction. With `smoothing="laplace"` this is Weka's NaiveBayes on nominal data.

    Parameters
    ----------
    smoothing : {"m", "laplace"}, default="m"
        For one of k outcomes, seen f times in n: (f + m / k) / (n + m), or (f + 1) / (n + k).
    m : float, default=1.0
        The weight of the m-estimate's uniform prior.
    prior_smoothing : {"m", "laplace"}, default=None
        The estimate of P(y), if it differs from `smoothing`.
    discretize : {"mdl", "equal_width", "equal_frequency"}, default="mdl"
        How numeric columns are cut.
    bins : int, default=10
        The most bins that equal width and equal frequency make.
    nominal : bool, "all", or a list of names, positions or flags, default=None
        The nominal columns, where their types would say otherwise.
    classes : list, default=None
        All the classes, if some that no row has are to count, as they do in Weka.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Duda and Hart (1973). Pattern Classification and Scene Analysis. Wiley.

    Examples
    --------
    Given sun, "in" scores 2/5 * 1/3 and "out" scores 3/5 * 3/4, which is 8 to 27.

    >>> model = NB(smoothing="laplace").fit([["sun"], ["sun"], ["rain"]], ["out", "out", "in"])
    >>> (model.predict_proba([["sun"]]) * 35).round(9).tolist()
    [[8.0, 27.0]]
    """

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        self._smooth(count_each(rows), smoothing)

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._smooth(self._counts + count_each(self._rows(table, y, weights)), self._smoothing())

    def _smooth(self, counts: AttributeCounts, smoothing: Smoothing) -> None:
        self._counts = counts
        self._prior = conditional(counts.classes, smoothing)  # P(y)
        self._likelihoods = conditional(counts, smoothing)  # P(x_i | y), for every i

    def _product(self) -> list[Any]:
        return [self._prior, self._likelihoods]

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        return log_product([self._prior, self._likelihoods], codes)

    def _proba(self, table: Table) -> np.ndarray:
        if self._overrides(NB, "_joint_log_likelihood"):
            return super()._proba(table)
        return naive_posterior(self._prior, self._likelihoods, table.codes)  # the same, sooner
