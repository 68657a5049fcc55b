"""Selective AnDE."""

from typing import Any

import numpy as np

from bayesbench.counts._information import Information
from bayesbench.counts._rows import collapse
from bayesbench.data.table import Table
from bayesbench.learners.averaged.cells import plan_layout
from bayesbench.learners.averaged.estimates import Estimates, plan_estimates
from bayesbench.learners.averaged.frequencies import Frequencies
from bayesbench.learners.averaged.pooling import JOINTS
from bayesbench.learners.averaged.scoring import back_off, posterior
from bayesbench.learners.networks.search import ranking
from bayesbench.learners.refined.nested_ande import ande_losses
from bayesbench.learners.refined.parent_sets import only_parents
from bayesbench.learners.refined.selection import first_lowest
from bayesbench.learners.smoothed import Smoothed

_SLOTS_PER_PASS = 2**22  # test rows times classes, which bounds the memory of a prediction
_SWAMPING = 2.0**60  # a count vanishes when it is added to this many times itself


class SAnDE(Smoothed):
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
    smoothing, m, prior_smoothing, memory_mb, discretize, bins, nominal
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
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
        )
        self.n = n
        self.memory_mb = memory_mb

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        n_values, n_classes = np.maximum(table.schema.n_values, 1), self.n_classes_
        n = min(int(self.n), len(n_values))
        terms, self._prior_terms = self._terms()
        self._child_terms = terms
        order = ranking(Information(table.codes, n_values, y, n_classes, weights).with_class)
        codes, y, weights = collapse(table.codes.take(order, axis=1), y.copy(), weights.copy())
        n_values = n_values[order]

        layout = plan_layout(codes, n_values, n_classes)
        estimates = plan_estimates(layout, weights.sum(), terms, terms, 0)
        settings = n, estimates, self._prior_terms
        self.losses_ = ande_losses(codes, y, weights, n_values, n_classes, *settings)
        self.losses_[: n - 1] = np.nan
        r, s = (place + 1 for place in first_lowest(self.losses_))
        self.parents_, self.children_ = tuple(order[:r].tolist()), tuple(order[:s].tolist())

        self._used = order[: max(r, s)]
        rows = collapse(np.ascontiguousarray(codes[:, : max(r, s)]), y, weights)
        budget = self.memory_mb * 1e6
        self._frequencies = Frequencies(*rows, n_values[: max(r, s)], n_classes, n, budget)

    def _proba(self, table: Table) -> np.ndarray:
        frequencies, codes = self._frequencies, table.codes.take(self._used, axis=1)
        proba = np.empty((len(codes), self.n_classes_))
        size = max(_SLOTS_PER_PASS // frequencies.layout.width, 1)
        for start in range(0, len(codes), size):
            part = slice(start, start + size)
            back_off(proba[part], codes[part], frequencies.n, self._posterior)
        return proba

    def _posterior(self, codes: np.ndarray, n: int) -> np.ndarray:
        allowed = np.arange(len(self._used)) < len(self.parents_)
        counts = only_parents(self._frequencies.batches(n), allowed)
        return posterior(codes, counts, self._frequencies.layout, self._estimates(n), JOINTS)

    def _estimates(self, n: int) -> Estimates:
        layout, total = self._frequencies.layout, self._frequencies.total_weight
        joint_terms = self._child_terms if n else self._prior_terms
        estimates = plan_estimates(layout, total, self._child_terms, joint_terms, 0)
        # A parent that is no child is smoothed until its factor is 1 / v. The sets that have it as
        # a parent take that factor as their share, so that it cancels.
        rest = slice(len(self.children_), None)
        estimates.pseudo_counts[rest] = total * _SWAMPING
        estimates.shares[rest] = 1 / layout.n_values[rest]
        return estimates
