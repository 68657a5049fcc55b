"""Selective KDB."""

from typing import Any

import numpy as np

from bayesbench.counts import (
    Rows,
    Smoothing,
    conditional,
    conditional_mutual_information,
    count,
    log_product,
    mutual_information,
)
from bayesbench.counts._nested_kdb import kdb_losses
from bayesbench.counts._search import NONE, choose_parents, ranking
from bayesbench.counts._structure import as_parents
from bayesbench.learners.bayesian import BayesianClassifier
from bayesbench.learners.networks.base import NetworkClassifier
from bayesbench.learners.refined.selection import first_lowest


class SKDB(NetworkClassifier):
    """Selective KDB: leave-one-out chooses how many parents and how many attributes to keep.

    The order and the parents are those of `KDB` with `k` parents. That network holds a smaller one
    for each number of strongest parents, from 0, and each number of first attributes, from 0. The
    one with the lowest mean of (1 - P(y | x))^2 over the training rows, each left out of the counts
    in turn, then predicts as `KDB` does. A tie goes to fewer parents, and then to fewer attributes.
    The loss, the ties and the default back-off follow Petal, Webb's C++ program.

    Parameters
    ----------
    k : int, default=5
        The most parents of an attribute that are tried, besides the class.
    exact_leave_one_out : bool, default=False
        By default, a row that is left out backs off to fewer parents until another row has the
        same values of the parents and of the attribute. If true, the parents' values are enough,
        as they are in prediction.
    missing, smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `KDB`.

    Attributes
    ----------
    k_ : int
        The chosen number of parents.
    attributes_ : tuple of int
        The chosen columns, from the highest I(X_i; Y) down. With none, the prior predicts.
    losses_ : ndarray of shape (min(k + 1, n_features), n_features + 1)
        The loss with j parents and s attributes, at `[j, s]`.
    network_ : Network
        The chosen network. Its `order` leaves out the columns that were not chosen.
    classes_, cut_points_
        As for `KDB`.

    Notes
    -----
    A sample weight counts as repetition. So leaving a row out takes 1 from each count that it
    fed, down to 0 at the least, and not its whole weight. Fitting holds 2k + 3 floats for each
    distinct row and class.

    References
    ----------
    Martinez, Webb, Chen and Zaidi (2016). Scalable learning of Bayesian network classifiers.
    Journal of Machine Learning Research 17.

    Examples
    --------
    The class is the exclusive or of the first two columns, which takes one parent and no more.

    >>> X = [[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)] * 5
    >>> model = SKDB().fit(X, [a ^ b for a, b, _ in X])
    >>> model.k_, model.attributes_
    (1, (0, 1))
    """

    back_off = True

    def __init__(
        self,
        *,
        k: int = 5,
        exact_leave_one_out: bool = False,
        missing: str = "impute",
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        # NetworkLearner's own would store back_off, which is no parameter here.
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
        self.k = k
        self.exact_leave_one_out = exact_leave_one_out
        self.missing = missing

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        order = ranking(mutual_information(rows))
        parents = choose_parents(conditional_mutual_information(rows), order, self.k, "any")

        merged = rows.merged()
        # Copies, since the kernels are compiled for arrays that can be written to.
        data = merged.codes.copy(), merged.y.copy(), merged.weights.copy(), merged.n_values.copy()
        settings = *self._terms(), bool(self.exact_leave_one_out)
        self.losses_ = kdb_losses(*data, rows.n_classes, order, parents, *settings)
        self.k_, n_kept = first_lowest(self.losses_)
        self.attributes_ = tuple(order[:n_kept].tolist())

        parents[order[n_kept:]] = NONE
        chosen = as_parents(order[:n_kept], parents[:, : self.k_])
        self._keep_structure(rows, chosen)
        families = [[], *([*chosen[child], child] for child in sorted(self.attributes_))]
        self._tables = [
            conditional(count(merged, family), smoothing, back_off=True) for family in families
        ]

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        return log_product(self._tables, codes)
