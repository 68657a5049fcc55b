"""Hidden naive Bayes."""

from typing import Any

import numpy as np

from bayesbench.counts import Rows, Smoothing, conditional, count, count_each, log_product
from bayesbench.counts._cutoff import as_weights, information_terms
from bayesbench.counts._pairs import Pairs, count_pairs, mix_conditionals, pair_probabilities
from bayesbench.data.table import MISSING
from bayesbench.learners.bayesian import BayesianClassifier

_FLOATS_PER_PASS = 2**20  # test rows times attributes times classes


class HNB(BayesianClassifier):
    """Hidden naive Bayes: each attribute has one hidden parent, a mixture of all the others.

    P(y | x) is proportional to P(y) times the product, over the attributes i, of the sum of
    W_ij P(x_i | y, x_j), where W_ij is I(X_i; X_j | Y) normalised over j. An attribute whose
    weights are all 0 takes P(x_i | y). On complete data the defaults give Weka's HNB, unless the
    cutoff makes a weight negative.

    Weka takes no missing values, so the rest is our reading. A missing x_i has no factor, and a
    missing x_j leaves both the sum and its normaliser. Each weight and each estimate uses the
    training rows in which its attributes are known.

    Parameters
    ----------
    cutoff : float, default=1e-6
        As in Weka, a term of I(X_i; X_j | Y) is skipped where P(y, x_i, x_j) P(y) or
        P(y, x_i) P(y, x_j) is under this, which takes over 1,000 rows. A sum that then falls below
        0 counts as 0, where Weka keeps it. A cutoff of 0 gives the exact information.
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `KDB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features, n_features)
        W_ij at `[i, j]`: the row is the child. A row adds up to 1, or is all 0.
    classes_, cut_points_
        As for `KDB`.

    References
    ----------
    Zhang, Jiang and Su (2005). Hidden naive Bayes. AAAI.

    Examples
    --------
    The class is the exclusive or of the first two columns, so each is the other's whole parent.

    >>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)]
    >>> HNB().fit(X, [a ^ b for a, b, _ in X]).weights_.tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 0.0]]
    """

    def __init__(
        self,
        *,
        cutoff: float = 1e-6,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.cutoff = cutoff

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        self._prior = conditional(count(rows, []), smoothing)  # P(y)
        self._naive = conditional(count_each(rows), smoothing)  # P(x_i | y)
        self._pairs = count_pairs(rows)  # F(y, x_j, x_i), smoothed when it is read
        self._n_values = np.maximum(rows.n_values, 1)
        pseudocount, mass = smoothing._terms
        self._pseudo_counts = pseudocount + mass / self._n_values

        information = np.array([self._information(pairs) for pairs in self._pairs]).T
        np.fill_diagonal(information, 0)
        totals = information.sum(axis=1, keepdims=True)
        self.weights_ = information / np.where(totals > 0, totals, 1)  # W_ij

    def _information(self, pairs: Pairs) -> np.ndarray:
        """I(X_i; X_j | Y) for each child i of one parent j.

        It is the sum of P(y, x_j, x_i) log[P(y, x_j, x_i) P(y) / (P(y, x_j) P(y, x_i))].
        """
        p = pair_probabilities(pairs, self._n_values, self.n_classes_)
        above, below = p.of_all * p.of_class, p.of_parent * p.of_child
        terms = information_terms(p.of_all, above, below, self.cutoff)
        return as_weights(np.bincount(p.child, terms, len(self._n_values)))

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        size = max(_FLOATS_PER_PASS // (codes.shape[1] * self.n_classes_), 1)
        parts = np.split(codes, range(size, len(codes), size))
        return np.concatenate([self._log_joints(part) for part in parts])

    def _log_joints(self, codes: np.ndarray) -> np.ndarray:
        """P(y) times the product over i of the sum over j of W_ij P(x_i | y, x_j).

        Where an x_j is missing the weights add up to less than 1, but alike in every class.
        """
        sizes = self._n_values, self.n_classes_
        mixtures = mix_conditionals(self._pairs, codes, self.weights_, self._pseudo_counts, *sizes)
        no_parent = mixtures[:, :, 0] == 0  # such an attribute takes P(x_i | y)
        mixtures[no_parent | (codes == MISSING)] = 1
        naive = log_product([self._prior, self._naive], np.where(no_parent, codes, MISSING))
        return naive + np.log(mixtures, out=mixtures).sum(axis=1)
