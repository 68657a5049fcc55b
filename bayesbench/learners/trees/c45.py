"""C4.5, release 8."""

from typing import Any, ClassVar

import numpy as np

from bayesbench.data.table import Table
from bayesbench.learners.trees.base import TreeLearner
from bayesbench.learners.trees.gain_ratio import grow_by_gain_ratio
from bayesbench.learners.trees.growth import Grower
from bayesbench.learners.trees.pruning import simplify
from bayesbench.learners.trees.rows import make_tree_rows
from bayesbench.learners.trees.tree import Tree


def grow_c45(
    grower: Grower,
    weights: np.ndarray,
    copies: np.ndarray | None = None,
    *,
    min_leaf: float = 2,
    collapse: bool = True,
    prune: bool = True,
    confidence: float = 0.25,
    subtree_raising: bool = True,
) -> Tree:
    """One tree, from a weight for each row of the grower's data. Some weights may be 0.

    `copies` is how many rows each stands for, if not its weight.
    """
    return simplify(
        grower,
        grow_by_gain_ratio(grower, weights, weights if copies is None else copies, float(min_leaf)),
        weights,
        collapse=bool(collapse),
        prune=bool(prune),
        raising=bool(subtree_raising),
        confidence=float(confidence),
    )


class C45Learner(TreeLearner):
    """A learner that grows one or more C4.5 trees, and takes their parameters."""

    _exemptions: ClassVar = {"test_column_order": "of two equally good tests, the first is taken"}

    def __init__(
        self,
        *,
        min_leaf: float = 2,
        collapse: bool = True,
        prune: bool = True,
        confidence: float = 0.25,
        subtree_raising: bool = True,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(nominal=nominal, classes=classes)
        self.min_leaf = min_leaf
        self.collapse = collapse
        self.prune = prune
        self.confidence = confidence
        self.subtree_raising = subtree_raising

    def _grow(self, grower: Grower, weights: np.ndarray, copies: np.ndarray | None = None) -> Tree:
        return grow_c45(
            grower,
            weights,
            copies,
            min_leaf=self.min_leaf,
            collapse=self.collapse,
            prune=self.prune,
            confidence=self.confidence,
            subtree_raising=self.subtree_raising,
        )


class C45(C45Learner):
    """The C4.5 decision tree, release 8, as Weka's J48 has it.

    Of the tests whose information gain is at least the average, a node takes the one with the
    highest gain ratio. A nominal test has a branch for every value. A numeric one has a threshold
    that occurs in the training data, and its gain pays for the number of cuts tried. A row that
    misses the tested value is shared among the branches by their weights. Leaves give unsmoothed
    class frequencies, and an empty leaf gives its parent's.

    A row's weight is a number of copies, so the scale of the weights matters to `min_leaf` and to
    pruning. That is our reading also in two checks where J48 counts rows whatever they weigh:
    whether a numeric test has rows enough, and whether an attribute has too many values to enter
    the average gain. A number is compared with a threshold exactly, where J48 allows 1e-6.

    Parameters
    ----------
    min_leaf : float, default=2
        The weight that at least two branches of a test must have.
    collapse : bool, default=True
        Whether a subtree that does not lower the training errors becomes a leaf.
    prune : bool, default=True
        Whether to prune by a pessimistic estimate of the errors.
    confidence : float, default=0.25
        The confidence level of that estimate, at most 0.5. A lower one prunes more.
    subtree_raising : bool, default=True
        Whether pruning may replace a node by its heaviest child.
    nominal : bool, "all", or a list of names, positions or flags, default=None
        The nominal columns, where their types would say otherwise.
    classes : list, default=None
        All the classes, if some that no row has are to count, as they do in Weka.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    n_leaves_ : float
        The number of leaves, counting empty branches.

    References
    ----------
    Quinlan (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.

    Quinlan (1996). Improved use of continuous attributes in C4.5. Journal of Artificial
    Intelligence Research 4.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"heat": [5, 8, 9, 12, 20, 22, 25, 30]})
    >>> model = C45().fit(X, ["in"] * 4 + ["out"] * 4)
    >>> print(model.to_text())
    heat <= 12: in (4)
    heat > 12: out (4)
    >>> model.predict_proba(pd.DataFrame({"heat": [13, None]})).tolist()
    [[0.0, 1.0], [0.5, 0.5]]
    """

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        data, weights, _ = make_tree_rows(table, y, weights, self.n_classes_)
        self._trees = [self._grow(Grower(data), weights)]
