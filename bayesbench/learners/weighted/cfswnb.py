"""Weights from the order of correlation-based feature selection."""

from typing import ClassVar

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.learners.weighted.base import Weighted
from bayesbench.learners.weighted.cfs import cfs_ranks


class CFSWNB(Weighted):
    """Naive Bayes weighted by the order in which correlation-based selection takes attributes.

    With U the symmetric uncertainty 2 I(A; B) / (H(A) + H(B)), the merit of a set S is
    sum_i U(X_i, Y) / sqrt(|S| + 2 sum_{i<j} U(X_i, X_j)). Wu et al. do not say how that gives
    weights. In our reading the attribute that gives the highest merit is added until none is left,
    and the r-th one weighs 1 / sqrt(r). Each entropy and mutual information is taken over the rows
    in which its attributes are known.

    Parameters
    ----------
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.

    References
    ----------
    Hall (2000). Correlation-based feature selection for discrete and numeric class machine
    learning. Proceedings of the Seventeenth International Conference on Machine Learning.

    Examples
    --------
    >>> X = [["mon", "sun"], ["tue", "sun"], ["mon", "rain"], ["tue", "rain"]]
    >>> CFSWNB().fit(X, ["out", "out", "in", "in"]).weights_.round(3).tolist()
    [0.707, 1.0]
    """

    _exemptions: ClassVar = {"test_column_order": "of two equal merits, the first is taken"}

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        return 1 / np.sqrt(cfs_ranks(rows))
