"""AODE with its parents weighted by their information about the class."""

from typing import Any, NamedTuple

import numpy as np

from bayesbench.counts._ande import log_sum_joints
from bayesbench.counts._cutoff import as_weights, information_terms
from bayesbench.counts._naive import count_values, value_offsets
from bayesbench.counts._rows import normalise_logs
from bayesbench.data.table import Table
from bayesbench.learners.averaged.ande import Averaged
from bayesbench.learners.smoothed import Smoothed


class _Weighting(NamedTuple):
    shares: np.ndarray  # per attribute
    offsets: np.ndarray
    # Per value, 0 if it occurred. Otherwise its share of P(y, x_u), times its number of values.
    unseen: np.ndarray


class WAODE(Averaged):
    """Weightily averaged one-dependence estimators: each parent counts for I(X_u; Y).

    P(y | x) is proportional to the sum, over the parents u, of I(X_u; Y) P(y, x_u) times the
    product of P(x_i | y, x_u). The estimates are those of `AODE`, but a parent's value need not
    have occurred in training. On complete data the defaults give Weka's WAODE.

    Weka takes no missing values, so the rest is our reading. A missing value is neither parent nor
    child, and a weight uses the rows in which its attribute is known. If all the weights are 0,
    they become equal. A row with no known parent of positive weight goes to naive Bayes.

    Parameters
    ----------
    cutoff : float, default=1e-6
        As in Weka, a term of I(X_u; Y) is skipped where P(x_u, y) or P(x_u) P(y) is under this. A
        sum that then falls below 0 counts as 0. A cutoff of 0 gives the exact information.
    smoothing, m, prior_smoothing, memory_mb, discretize, bins, nominal
        As for `AnDE`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column as the parent. They add up to 1.
    parent_sets_, classes_, cut_points_
        As for `AnDE`.

    References
    ----------
    Jiang and Zhang (2006). Weightily averaged one-dependence estimators. PRICAI.

    Examples
    --------
    The first column gives the class away, and the second says nothing of it.

    >>> WAODE().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1]).weights_.tolist()
    [1.0, 0.0]
    """

    n = 1
    min_count = 0.0

    def __init__(
        self,
        *,
        cutoff: float = 1e-6,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        memory_mb: float = 512.0,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
    ) -> None:
        # Averaged's own would store min_count, which is no parameter here.
        Smoothed.__init__(
            self,
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
        )
        self.cutoff = cutoff
        self.memory_mb = memory_mb

    @property
    def weights_(self) -> np.ndarray:
        """The weight of each column as the parent."""
        return self._weighed().shares.copy()

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._fit(table, y, weights)
        self._weighed()

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._update(table, y, weights)
        self._cutoff = self.cutoff
        self._weighting: _Weighting | None = None

    def _weighed(self) -> _Weighting:
        if self._weighting is None:
            frequencies, n_classes = self._counted(), self.n_classes_
            n_values = frequencies.layout.n_values
            offsets = value_offsets(n_values)
            _, counts = count_values(*frequencies.rows, offsets, n_classes)
            owners = np.arange(len(n_values)).repeat(n_values)
            by_class, by_value = np.add.reduceat(counts, offsets[:-1]), counts.sum(axis=1)
            known = by_class.sum(axis=1)

            values, classes = counts.nonzero()
            of, total = owners[values], known[owners[values]]
            joint = counts[values, classes] / total
            apart = (by_value[values] / total) * (by_class[of, classes] / total)
            terms = information_terms(joint, joint, apart, self._cutoff)
            shares = as_weights(np.bincount(of, terms, len(n_values)))
            shares = shares / shares.sum() if shares.any() else np.ones(len(known)) / len(known)

            pseudocount, mass = self._child_terms
            gains = pseudocount + mass / (n_classes * n_values)
            floors = gains / (known + gains * n_classes * n_values)
            unseen = (shares * floors * n_values)[owners] * (by_value == 0)
            self._weighting = _Weighting(shares, offsets, unseen)
        return self._weighting

    def _posterior(self, codes: np.ndarray, n: int) -> np.ndarray:
        """The sum over the parents u of w_u P(y, x_u) times each P(x_i | y, x_u), normalised."""
        if n == 0:
            return super()._posterior(codes, n)
        frequencies, (weights, offsets, unseen) = self._counted(), self._weighed()
        models = self._models(1)._replace(weights=weights, parents=weights > 0)
        logs = log_sum_joints(frequencies, codes, models)  # the parents whose values occurred

        # Under an unseen value every child is uniform, so all classes gain the same amount.
        known = codes >= 0
        gains = (unseen[offsets[:-1] + codes] * known).sum(axis=1)
        if len(rows := np.flatnonzero(gains)):
            log_uniform = -(known[rows] * np.log(frequencies.layout.n_values)).sum(axis=1)
            logs[rows] = np.logaddexp(logs[rows], (np.log(gains[rows]) + log_uniform)[:, None])

        proba = normalise_logs(logs)
        proba[~known[:, weights > 0].any(axis=1)] = np.nan  # these rows back off
        return proba
