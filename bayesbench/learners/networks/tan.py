"""Tree-augmented naive Bayes."""

from typing import ClassVar

import numpy as np

from bayesbench.counts import (
    Rows,
    Smoothing,
    conditional,
    conditional_mutual_information,
    count,
    log_product,
    maximum_spanning_tree,
)
from bayesbench.learners import NetworkClassifier


class TAN(NetworkClassifier):
    """Tree-augmented naive Bayes: each attribute but the first has one other as a parent.

    The arcs form a spanning tree of the greatest total I(X_i; X_j | Y). The source leaves the root
    and ties open. Ours grows from the first column; a tie keeps the parent that joined first and
    takes the leftmost child; arcs of weight 0 stay. The smoothing is our choice too.

    Parameters
    ----------
    back_off : bool, default=False
        If the parent's value never occurred in training, use P(x_i | y). Otherwise the factor is
        the same for every class.
    missing : {"impute", "category"}, default="impute"
        Replace a missing value by the training mode (or mean, before cutting), or count it as one
        more value. A column that had none in training takes its mode either way.
    smoothing : {"m", "laplace"}, default="m"
        For one of v outcomes, seen f times in n: (f + m / v) / (n + m), or (f + 1) / (n + v).
    m : float, default=1.0
        The weight of the m-estimate's uniform prior.
    prior_smoothing : {"m", "laplace"}, default=None
        The estimate of P(y), if it differs from `smoothing`.
    discretize : {"mdl", "equal_width", "equal_frequency"}, default="mdl"
        How numeric columns are cut.
    bins : int, default=10
        The most bins that equal width and equal frequency make.
    nominal : bool, "all", or a list of names, positions or flags, default=None
        The nominal columns, where their types would say otherwise.

    Attributes
    ----------
    network_ : Network
        The `order`, the `parents` and their weights. `to_dot()` exports it; `draw()` draws it.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Friedman, Geiger and Goldszmidt (1997). Bayesian network classifiers. Machine Learning 29.

    Examples
    --------
    Only the last factor tells the classes apart. Given "a" and "a", it is 1/3 against 2/3.

    >>> X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], ["same", "no", "no", "same"]
    >>> model = TAN(smoothing="laplace").fit(X, y)
    >>> model.network_.arcs
    [('x0', 'x1', 1.0)]
    >>> (model.predict_proba([["a", "a"]]) * 3).round(9).tolist()
    [[1.0, 2.0]]
    """

    _exemptions: ClassVar = {
        "test_column_order": "the first column is the root, and smoothing depends on the root"
    }

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        parents = maximum_spanning_tree(conditional_mutual_information(rows), root=0)
        self._keep_structure(rows, parents)
        self._tables = [conditional(count(rows, []), smoothing)]  # P(y)
        for child, its_parents in enumerate(parents):  # P(x_i | its parent, y)
            counts = count(rows, [*its_parents, child])
            self._tables.append(conditional(counts, smoothing, back_off=self.back_off))

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        return log_product(self._tables, codes)
