"""Bagging of C4.5 trees."""

from typing import Any

import numpy as np

from bayesbench.data.table import Table
from bayesbench.learners.trees.bootstrap import bootstraps
from bayesbench.learners.trees.c45 import C45Learner
from bayesbench.learners.trees.growth import Grower
from bayesbench.learners.trees.rows import make_tree_rows


class Bagging(C45Learner):
    """C4.5 trees, each grown on a bootstrap sample.

    As in Weka, the trees' class frequencies are averaged; Breiman counts votes. A row's weight is
    a number of copies: a sample has as many rows as the weights add up to.

    Parameters
    ----------
    n_trees : int, default=20
        The number of trees.
    random_state : int, default=None
        The seed. With None, every fit differs.
    min_leaf, collapse, prune, confidence, subtree_raising, nominal, classes
        As for `C45`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    n_trees_ : int
        The number of trees kept.
    n_leaves_ : float
        The mean number of leaves per tree, counting empty branches.

    References
    ----------
    Breiman (1996). Bagging predictors. Machine Learning 24.

    Examples
    --------
    >>> model = Bagging(random_state=0).fit([["sun"], ["rain"]] * 20, ["out", "in"] * 20)
    >>> model.predict_proba([["sun"]]).tolist(), model.n_leaves_
    ([[0.0, 1.0]], 2.0)
    """

    def __init__(
        self,
        n_trees: int = 20,
        *,
        min_leaf: float = 2,
        collapse: bool = True,
        prune: bool = True,
        confidence: float = 0.25,
        subtree_raising: bool = True,
        random_state: int | None = None,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            min_leaf=min_leaf,
            collapse=collapse,
            prune=prune,
            confidence=confidence,
            subtree_raising=subtree_raising,
            nominal=nominal,
            classes=classes,
        )
        self.n_trees = n_trees
        self.random_state = random_state

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        data, weights, _ = make_tree_rows(table, y, weights, self.n_classes_, sort=True)
        grower = Grower(data)
        samples = bootstraps(weights, self.n_trees, self.random_state)
        self._trees = [self._grow(grower, counts) for counts, _ in samples]
