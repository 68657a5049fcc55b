"""Weights from the depths at which decision trees test the attributes."""

from typing import Any, ClassVar

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.learners.weighted.base import Weighted
from bayesbench.learners.weighted.depths import sampled_depths


class TreeWNB(Weighted):
    """Naive Bayes weighted by how near the root unpruned decision trees test each attribute.

    A tree gives an attribute 1 / sqrt(d), where d is the least depth at which it is tested and
    the root has depth 1, or 0 if it is never tested. The weight is the mean over the trees. In our
    reading the trees are C4.5's, collapsed but not pruned, and are grown on the discretized
    columns. If none makes a test, the class prior decides. A row's weight is a number of copies.

    Parameters
    ----------
    n_trees : int, default=10
        The number of trees.
    sample_fraction : float, default=0.5
        The size of each tree's sample, drawn with replacement, as a fraction of the rows.
    random_state : int, default=None
        The seed. With None, every fit differs.
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.

    References
    ----------
    Hall (2007). A decision tree-based attribute weighting filter for naive Bayes. Knowledge-Based
    Systems 20.

    Examples
    --------
    >>> X = [["sun", "mon"], ["sun", "tue"], ["rain", "mon"], ["rain", "tue"]] * 20
    >>> TreeWNB(random_state=0).fit(X, ["out", "out", "in", "in"] * 20).weights_.tolist()
    [1.0, 0.0]
    """

    _exemptions: ClassVar = {"test_column_order": "rows are sorted by their columns, then drawn"}

    def __init__(
        self,
        *,
        n_trees: int = 10,
        sample_fraction: float = 0.5,
        random_state: int | None = None,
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
        self.n_trees = n_trees
        self.sample_fraction = sample_fraction
        self.random_state = random_state

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        depths = sampled_depths(rows, self.n_trees, self.sample_fraction, False, self.random_state)
        return (1 / np.sqrt(depths)).mean(axis=0)
