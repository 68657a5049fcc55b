"""Naive Bayes."""

import numpy as np

from bayesbench.counts._naive import (
    add_counts,
    class_prior,
    conditionals,
    log_joint,
    posterior,
    value_offsets,
    widen,
)
from bayesbench.counts._rows import log_shares
from bayesbench.data.table import Table
from bayesbench.learners.base import Incremental
from bayesbench.learners.smoothed import Smoothed


class NB(Incremental, Smoothed):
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

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._offsets = value_offsets(table.schema.n_values)
        self._class_counts = np.zeros(self.n_classes_)
        self._counts = np.zeros((self._offsets[-1], self.n_classes_))
        self._learn(table, y, weights)

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        offsets = value_offsets(table.schema.n_values)
        self._counts = widen(self._counts, self._offsets, offsets)
        self._class_counts = self._class_counts.copy()  # a memory-mapped model's is read-only
        self._offsets = offsets
        self._learn(table, y, weights)

    def _learn(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        add_counts(table.codes, y, weights, self._offsets, self._class_counts, self._counts)
        terms, prior_terms = self._terms()
        self._prior = class_prior(self._class_counts, *prior_terms)
        self._factors = conditionals(self._counts, self._offsets, *terms)

    def _proba(self, table: Table) -> np.ndarray:
        return posterior(table.codes, self._offsets, self._prior, self._factors)

    def _log_proba(self, table: Table) -> np.ndarray:
        return log_shares(log_joint(table.codes, self._offsets, self._prior, self._factors))
