"""Weights from ReliefF."""

from typing import Any, ClassVar

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.learners.weighted.base import Weighted
from bayesbench.learners.weighted.relief import relief_scores


class ReFWNB(Weighted):
    """Naive Bayes weighted by ReliefF's scores.

    Every row finds its nearest other rows in each class, by the number of attributes that differ.
    An attribute gains for differing from the neighbours of another class, in proportion to that
    class's frequency, and loses for differing from those of the row's own. As in Weka, a missing
    value differs from any other by 1 - 1 / v, where the attribute has v values. Time grows with
    the square of the number of distinct rows.

    In our reading a negative score becomes 0 and the rest are not rescaled. They are often so
    small that the class prior decides, as it does in the results of Wu et al. A row's weight is a
    number of copies, so the scale of the weights matters.

    Parameters
    ----------
    n_neighbors : int, default=10
        How many neighbours a row has in each class.
    ties : {"first", "share"}, default="first"
        Of equally distant rows, the earlier is nearer, with copies placed at the first of them; or
        all share the places left, so that the order of the rows does not matter.
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.
    scores_ : ndarray of shape (n_features,)
        ReliefF's scores, from -1 to 1.

    References
    ----------
    Robnik-Šikonja and Kononenko (2003). Theoretical and empirical analysis of ReliefF and
    RReliefF. Machine Learning 53.

    Examples
    --------
    >>> X = [["sun", "mon"], ["sun", "tue"], ["rain", "mon"], ["rain", "tue"]]
    >>> model = ReFWNB().fit(X, ["out", "out", "in", "in"])
    >>> model.scores_.tolist(), model.weights_.tolist()
    ([1.0, -0.5], [1.0, 0.0])
    """

    _exemptions: ClassVar = {
        "test_training_row_order": "of two equally distant rows, the first is taken",
        "check_sample_weight_equivalence_on_dense_data": "it also shuffles the rows",
        "check_sample_weight_equivalence_on_sparse_data": "it also shuffles the rows",
    }

    def __init__(
        self,
        *,
        n_neighbors: int = 10,
        ties: str = "first",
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
        self.n_neighbors = n_neighbors
        self.ties = ties

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        self.scores_ = relief_scores(rows, self.n_neighbors, self.ties == "share")
        return np.maximum(self.scores_, 0)
