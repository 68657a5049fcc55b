"""AdaBoost.M1 over C4.5 trees."""

import math
from typing import Any

import numpy as np

from bayesbench.counts._rows import first_best, normalise_logs
from bayesbench.data.table import Table
from bayesbench.learners.trees.c45 import C45Learner
from bayesbench.learners.trees.growth import Grower
from bayesbench.learners.trees.routing import Router
from bayesbench.learners.trees.rows import SLACK, make_tree_rows


class Boosting(C45Learner):
    """AdaBoost.M1: each C4.5 tree is grown with more weight on the rows that the last got wrong.

    A tree with weighted training error e votes ln((1 - e) / e) for the class that it predicts, and
    the weights of its wrong rows grow by (1 - e) / e. Boosting stops at a tree whose e is 0 or at
    least 1/2, which is kept only if it is the first.

    The rest follows Weka. Rows are reweighted, not resampled, and the weights keep their sum. A
    numeric test needs enough rows, however heavy they have become. The probabilities are the
    softmax of the summed votes, but a lone tree gives its own.

    Parameters
    ----------
    n_trees : int, default=20
        The most trees.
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
    votes_ : ndarray of shape (n_trees_,)
        Each tree's vote. A first tree at which boosting stops has 1.

    References
    ----------
    Freund and Schapire (1996). Experiments with a new boosting algorithm. Proceedings of the
    Thirteenth International Conference on Machine Learning.

    Examples
    --------
    The first tree gets one row of ten wrong, so its vote is ln 9.

    >>> model = Boosting(2).fit([["sun"]] * 5 + [["rain"]] * 5, ["out"] * 4 + ["in"] * 6)
    >>> round(math.exp(model.votes_[0]), 9)
    9.0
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

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        data, weights, first = make_tree_rows(table, y, weights, self.n_classes_, sort=True)
        grower, router = Grower(data), Router(table.take(first), self.n_classes_)
        y, copies, total = y[first], weights, weights.sum()
        self._trees = []
        votes: list[float] = []
        for _ in range(self.n_trees):
            tree = self._grow(grower, weights, copies)
            wrong = first_best(router.sum_proba([tree])) != y
            error = weights[wrong].sum() / total
            if not SLACK <= error < 0.5 - SLACK:
                if not votes:
                    self._trees, votes = [tree], [1.0]
                break
            self._trees.append(tree)
            votes.append(math.log((1 - error) / error))
            # The wrong rows and the right ones each come to weigh half of the total.
            weights = weights / np.where(wrong, 2 * error, 2 * (1 - error))
            weights *= total / weights.sum()
        self.votes_ = np.array(votes)

    def _proba(self, table: Table) -> np.ndarray:
        if len(self._trees) == 1:
            return super()._proba(table)
        router = Router(table, self.n_classes_, merge=True)
        scores, rows = np.zeros((len(table), self.n_classes_)), np.arange(len(table))
        for tree, vote in zip(self._trees, self.votes_, strict=True):
            scores[rows, first_best(router.sum_proba([tree]))] += vote
        return normalise_logs(scores)
