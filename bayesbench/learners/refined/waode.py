"""AODE with its parents weighted by their information about the class."""

from typing import Any, NamedTuple

import numpy as np

from bayesbench.counts import count_each
from bayesbench.counts._ande import log_sum_joints
from bayesbench.counts._cutoff import as_weights, information_terms
from bayesbench.counts._naive import value_offsets
from bayesbench.counts._rows import normalise_logs
from bayesbench.counts._smoothing import estimate
from bayesbench.data.table import Table
from bayesbench.learners.averaged.ande import Averaged
from bayesbench.learners.bayesian import BayesianClassifier


class _Weighting(NamedTuple):
    weights: np.ndarray  # w_u
    offsets: np.ndarray  # per attribute, where its values start in `unseen`
    unseen: np.ndarray  # per value: 0 if it occurred, else w_u P(y, x_u) times u's number of values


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
    smoothing, m, prior_smoothing, memory_mb, discretize, bins, nominal, classes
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
        classes: Any = None,
    ) -> None:
        # Averaged's own would store min_count, which is no parameter here.
        BayesianClassifier.__init__(
            self,
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.cutoff = cutoff
        self.memory_mb = memory_mb

    @property
    def weights_(self) -> np.ndarray:
        """The weight of each column as the parent."""
        return self._weighed().weights.copy()

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._fit(table, y, weights)
        self._weighed()

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._update(table, y, weights)
        self._cutoff = self.cutoff
        self._weighting: _Weighting | None = None

    def _weighed(self) -> _Weighting:
        if self._weighting is None:
            rows = self._training_rows()
            offsets = value_offsets(rows.n_values)
            counts = np.split(count_each(rows).to_numpy(), offsets[1:-1])  # F(x_u, y) for each u
            weights = as_weights(np.array([self._information(table) for table in counts]))
            weights = (
                weights / weights.sum() if weights.any() else np.full(len(counts), 1 / len(counts))
            )
            unseen = [w * self._unseen(table) for w, table in zip(weights, counts, strict=True)]
            # One more entry keeps the look-up of a missing value in range.
            self._weighting = _Weighting(weights, offsets, np.concatenate([*unseen, [0.0]]))
        return self._weighting

    def _information(self, counts: np.ndarray) -> float:
        """I(X_u; Y), the sum of P(x_u, y) log[P(x_u, y) / (P(x_u) P(y))]."""
        total = counts.sum() or 1.0
        joint = (counts / total).ravel()
        apart = np.outer(counts.sum(axis=1) / total, counts.sum(axis=0) / total).ravel()
        return information_terms(joint, joint, apart, self._cutoff).sum()

    def _unseen(self, counts: np.ndarray) -> np.ndarray:
        """For each x_u that never occurred, the smoothed P(y, x_u) times the number of values."""
        pseudocount, mass = self._child_terms
        floor = estimate(0.0, counts.sum(), float(counts.size or 1), pseudocount, mass)
        return floor * len(counts) * ~counts.any(axis=1)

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
