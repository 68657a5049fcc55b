"""Weights from what each attribute alone tells of the class: MIWNB and GRWNB."""

import numpy as np

from bayesbench.counts import Rows, Smoothing, count, count_each
from bayesbench.counts._entropy_sums import TERMS, single_sums
from bayesbench.counts._information import per_row
from bayesbench.counts._naive import value_offsets
from bayesbench.learners.weighted.base import Weighted


class MIWNB(Weighted):
    """Naive Bayes weighted by each attribute's mutual information with the class.

    Wu et al. give no formula. In our reading the weights are scaled to a mean of 1, and are all 1
    if no attribute is informative. As in Weka's information gain, a row that misses a value is
    shared among the values in proportion to their frequencies.

    Parameters
    ----------
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.
    scores_ : ndarray of shape (n_features,)
        I(X_i; Y), in bits.

    References
    ----------
    Wu, Pan, Zhu, Cai, Zhang and Zhang (2015). Self-adaptive attribute weighting for naive Bayes
    classification. Expert Systems with Applications 42.

    Examples
    --------
    >>> X = [["sun", "mon"], ["sun", "tue"], ["rain", "mon"], ["rain", "tue"]]
    >>> MIWNB().fit(X, ["out", "out", "in", "in"]).weights_.tolist()
    [2.0, 0.0]
    """

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        self.scores_ = _gain_and_entropy(rows)[0]
        return _with_mean_one(self.scores_)


class GRWNB(Weighted):
    """Naive Bayes weighted by each attribute's gain ratio, scaled to a mean of 1.

    In our reading a constant attribute has a ratio of 0, and the weights are all 1 if no attribute
    is informative. As in Weka's gain ratio, a row that misses a value is shared among the values
    in proportion to their frequencies.

    Parameters
    ----------
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.
    scores_ : ndarray of shape (n_features,)
        I(X_i; Y) / H(X_i).

    References
    ----------
    Zhang and Sheng (2004). Learning weighted naive Bayes with accurate ranking. Proceedings of
    the Fourth IEEE International Conference on Data Mining.

    Examples
    --------
    Both columns tell the class, but the second spends two bits on it.

    >>> X = [["sun", "mon"], ["sun", "tue"], ["rain", "wed"], ["rain", "thu"]]
    >>> GRWNB().fit(X, ["out", "out", "in", "in"]).scores_.tolist()
    [1.0, 0.5]
    """

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        gain, entropy = _gain_and_entropy(rows)
        self.scores_ = gain / np.where(entropy > 0, entropy, np.inf)
        return _with_mean_one(self.scores_)


def _gain_and_entropy(rows: Rows) -> np.ndarray:
    """I(X_i; Y) and H(X_i), with the rows that miss a value shared among the values."""
    counts, offsets = count_each(rows).to_numpy(), value_offsets(rows.n_values)
    if rows.codes.min() < 0:
        class_counts = count(rows, []).to_numpy()
        for i in np.flatnonzero(rows.codes.min(axis=0) < 0):
            block = counts[offsets[i] : offsets[i + 1]]
            if known := block.sum():
                missing = np.maximum(class_counts - block.sum(axis=0), 0)
                block += np.outer(block.sum(axis=1) / known, missing)
    xy, x, y, whole, total = single_sums(counts, offsets, TERMS)
    return per_row(np.array([(xy - x) + (whole - y), whole - x]), total)


def _with_mean_one(scores: np.ndarray) -> np.ndarray:
    return scores / scores.mean() if scores.any() else np.ones(len(scores))
