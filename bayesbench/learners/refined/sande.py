"""Selective AnDE."""

from typing import Any

import numpy as np

from bayesbench.counts import Rows, Smoothing, mutual_information
from bayesbench.counts._ande import Models, count_parent_sets, sum_joints
from bayesbench.counts._ande.nested import ande_losses
from bayesbench.counts._search import ranking
from bayesbench.data.table import Table
from bayesbench.learners.averaged.ande import back_off
from bayesbench.learners.bayesian import BayesianClassifier
from bayesbench.learners.refined.selection import first_lowest


class SAnDE(BayesianClassifier):
    """Selective AnDE: leave-one-out chooses which attributes are parents and which are children.

    The attributes are ordered by I(X_i; Y), from the highest. Model (r, s) is `AnDE` over the sets
    of n parents among the first r, with the first s as children. The one with the lowest mean of
    (1 - P(y | x))^2 over the training rows, each left out of the counts in turn, then predicts.

    For n = 1 this follows Petal, Webb's C++ program. We did not consult the papers, so the rest is
    our reading. r runs from n and s from 1, and neither bounds the other. A tie goes to the smaller
    r, and then to the smaller s. A row with no usable set backs off as in `AnDE`, within the same
    parents and children, both when it is left out and in prediction. Every training row is scored,
    where the 2017 paper's method takes a sample.

    Parameters
    ----------
    n : {1, 2}, default=1
        The number of parents in a set.
    smoothing, m, prior_smoothing, memory_mb, discretize, bins, nominal, classes
        As for `AnDE`.

    Attributes
    ----------
    parents_ : tuple of int
        The columns chosen as parents, from the highest I(X_i; Y) down.
    children_ : tuple of int
        The columns chosen as children, in the same order.
    losses_ : ndarray of shape (n_features, n_features)
        The loss of model (r, s) at `[r - 1, s - 1]`, and NaN where r is too small for a set.
    classes_, cut_points_
        As for `AnDE`.

    Notes
    -----
    A sample weight counts as repetition. So leaving a row out takes 1 from each count that it
    fed, down to 0 at the least, and not its whole weight. Fitting takes time in proportion to the
    rows, the classes, and the attributes to the power n + 1.

    References
    ----------
    Chen, Martinez and Webb (2014). Highly scalable attribute selection for averaged one-dependence
    estimators. PAKDD.

    Chen, Martinez, Webb and Wang (2017). Sample-based attribute selective AnDE for large data.
    IEEE Transactions on Knowledge and Data Engineering.

    Examples
    --------
    The class is the exclusive or of the first two columns. One parent and its child tell it.

    >>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)] * 5
    >>> model = SAnDE().fit(X, [a ^ b for a, b, _ in X])
    >>> model.parents_, model.children_
    ((0,), (0, 1))
    """

    def __init__(
        self,
        n: int = 1,
        *,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        memory_mb: float = 512.0,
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
        self.n = n
        self.memory_mb = memory_mb

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        n = min(int(self.n), rows.n_attributes)
        self._child_terms, self._prior_terms = smoothing._terms, smoothing._prior_terms
        order = ranking(mutual_information(rows))
        ranked = _with_attributes(rows, order)

        uncounted = count_parent_sets(ranked, n, memory_mb=0)
        models = Models(n, self._child_terms, self._child_terms)
        self.losses_ = ande_losses(uncounted, models, self._prior_terms)
        self.losses_[: n - 1] = np.nan
        r, s = (place + 1 for place in first_lowest(self.losses_))
        self.parents_, self.children_ = tuple(order[:r].tolist()), tuple(order[:s].tolist())

        self._used = order[: max(r, s)]
        chosen = _with_attributes(ranked, np.arange(max(r, s)))
        self._frequencies = count_parent_sets(chosen, n, self.memory_mb)

    def _proba(self, table: Table) -> np.ndarray:
        return back_off(self._posterior, table.codes.take(self._used, axis=1), self._frequencies.n)

    def _posterior(self, codes: np.ndarray, n: int) -> np.ndarray:
        """AnDE's sum, over the sets among the first r attributes, with the first s as children."""
        ranks = np.arange(len(self._used))
        models = Models(
            n,
            child_smoothing=self._child_terms,
            joint_smoothing=self._child_terms if n else self._prior_terms,
            parents=ranks < len(self.parents_),
            children=ranks < len(self.children_),
        )
        return sum_joints(self._frequencies, codes, models)


def _with_attributes(rows: Rows, attributes: np.ndarray) -> Rows:
    """The distinct rows of these attributes alone, in this order."""
    codes, n_values = rows.codes.take(attributes, axis=1), rows.n_values[attributes]
    return Rows(codes, n_values, rows.y, rows.n_classes, rows.weights).merged()
