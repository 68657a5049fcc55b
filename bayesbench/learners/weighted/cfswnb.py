"""Weights from the order of correlation-based feature selection."""

from typing import ClassVar

import numpy as np

from bayesbench._jit import kernel
from bayesbench.counts import Rows, Smoothing
from bayesbench.counts._rows import TIE
from bayesbench.counts._structure import information_of
from bayesbench.learners.weighted.base import Weighted


class CFSWNB(Weighted):
    """Naive Bayes weighted by the order in which correlation-based selection takes attributes.

    With U the symmetric uncertainty 2 I(A; B) / (H(A) + H(B)), the merit of a set S is
    sum_i U(X_i, Y) / sqrt(|S| + 2 sum_{i<j} U(X_i, X_j)). Wu et al. do not say how that gives
    weights. In our reading the attribute that gives the highest merit is added until none is left,
    and the r-th one weighs 1 / sqrt(r). Each entropy and mutual information is taken over the rows
    in which its attributes are known.

    Parameters
    ----------
    smoothing, m, prior_smoothing, discretize, bins, nominal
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
        information = information_of(rows)
        entropy = information.entropy
        relevance = _uncertainty(information.with_class, entropy + information.class_entropy)
        redundancy = _uncertainty(information.between, np.add.outer(entropy, entropy))
        return 1 / np.sqrt(_ranks(relevance, np.ascontiguousarray(redundancy)))


def _uncertainty(shared: np.ndarray, entropies: np.ndarray) -> np.ndarray:
    return 2 * shared / np.where(entropies > 0, entropies, np.inf)


@kernel
def _ranks(relevance: np.ndarray, redundancy: np.ndarray) -> np.ndarray:
    n_attributes = len(relevance)
    ranks, overlap = np.zeros(n_attributes), np.zeros(n_attributes)
    above = below = 0.0
    for rank in range(1, n_attributes + 1):
        best, top = 0, -1.0
        for i in range(n_attributes):
            merit = (above + relevance[i]) / np.sqrt(below + 1 + 2 * overlap[i])
            if ranks[i] == 0 and merit > top + TIE:
                best, top = i, merit
        ranks[best] = rank
        above += relevance[best]
        below += 1 + 2 * overlap[best]
        for i in range(n_attributes):
            overlap[i] += redundancy[best, i]
    return ranks
