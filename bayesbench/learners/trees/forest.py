"""Random forests with multiway nominal splits."""

from copy import copy
from typing import Any, ClassVar

import numpy as np

from bayesbench.data.table import Table
from bayesbench.learners.trees.base import TreeLearner
from bayesbench.learners.trees.bootstrap import bootstraps
from bayesbench.learners.trees.random_tree import grow_random_trees
from bayesbench.learners.trees.rows import make_tree_rows


class _Forest(TreeLearner):
    _exemptions: ClassVar = {"test_column_order": "columns are drawn by their position"}

    def __init__(
        self,
        *,
        max_features: int | None = None,
        random_state: int | None = None,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(nominal=nominal, classes=classes)
        self.max_features = max_features
        self.random_state = random_state

    def _size(self) -> int:
        raise NotImplementedError

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        n_columns = len(table.schema.names)
        n_drawn = int(min(self.max_features or (n_columns + 1).bit_length(), n_columns))
        data, weights, _ = make_tree_rows(table, y, weights, self.n_classes_, sort=True)
        samples = bootstraps(weights, self._size(), self.random_state)
        self._trees = grow_random_trees(data, samples, n_drawn)


def _grown_together(
    forests: list[_Forest], X: Table, y: Any, X_test: Table
) -> tuple[_Forest, list[np.ndarray]]:
    """Grow the largest forest alone. With the same seed, each smaller one is its first trees."""
    largest = max(forests, key=lambda forest: forest._size()).fit(X, y)
    parts = [copy(largest) for _ in forests]
    for part, forest in zip(parts, forests, strict=True):
        part._trees = largest._trees[: forest._size()]
    return largest, [part.predict_proba(X_test) for part in parts]


class RandomForest(_Forest):
    """A random forest as Weka grew it in 2009: a nominal test has a branch for every value.

    Each tree is grown, unpruned, on a bootstrap sample. A node draws `max_features` attributes,
    and then more until one has an information gain. The highest gain wins, and on a tie the first
    column. Numbers are cut at midpoints. A node is a leaf if it is pure, weighs under 2, or has
    no gain. A row that misses the tested value is shared among the branches by their weights,
    also when a test is scored. An empty branch predicts as its parent. The forest averages the
    trees' unsmoothed class frequencies.

    The papers that this replicates give only the number of trees, so the rest is our reading of
    Weka. One difference is known: a number equal to a threshold goes below it here, and above it in
    Weka. A row's weight is a number of copies: a sample has as many rows as the weights add up to.
    scikit-learn's forest, which splits in two on ordered codes, is a different learner.

    Parameters
    ----------
    n_trees : int, default=100
        The number of trees.
    max_features : int, default=None
        How many attributes a node draws at least. None is floor(log2(a + 1)) + 1, of a.
    random_state : int, default=None
        The seed. With None, every fit differs.
    nominal : bool, "all", or a list of names, positions or flags, default=None
        The nominal columns, where their types would say otherwise.
    classes : list, default=None
        All the classes, if some that no row has are to count, as they do in Weka.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    n_trees_ : int
        The number of trees.
    n_leaves_ : float
        The mean number of leaves per tree, counting empty branches.

    References
    ----------
    Breiman (2001). Random forests. Machine Learning 45.

    Examples
    --------
    >>> X, y = [["sun"], ["rain"]] * 20, ["out", "in"] * 20
    >>> RandomForest(n_trees=5, random_state=0).fit(X, y).predict_proba([["sun"]]).tolist()
    [[0.0, 1.0]]
    """

    _test_params: ClassVar = {"n_trees": 8}

    def __init__(
        self,
        n_trees: int = 100,
        *,
        max_features: int | None = None,
        random_state: int | None = None,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            max_features=max_features, random_state=random_state, nominal=nominal, classes=classes
        )
        self.n_trees = n_trees

    def _size(self) -> int:
        return self.n_trees


class RF10(_Forest):
    """A `RandomForest` of 10 trees.

    Parameters
    ----------
    max_features, random_state, nominal, classes
        As for `RandomForest`.

    References
    ----------
    Breiman (2001). Random forests. Machine Learning 45.

    Examples
    --------
    >>> RF10().fit([["sun", "hot"], ["rain", "hot"]], ["out", "in"]).n_trees_
    10
    """

    _together = staticmethod(_grown_together)

    def _size(self) -> int:
        return 10


class RF100(_Forest):
    """A `RandomForest` of 100 trees.

    Parameters
    ----------
    max_features, random_state, nominal, classes
        As for `RandomForest`.

    References
    ----------
    Breiman (2001). Random forests. Machine Learning 45.

    Examples
    --------
    >>> RF100().fit([["sun", "hot"], ["rain", "hot"]], ["out", "in"]).n_trees_
    100
    """

    _together = staticmethod(_grown_together)

    def _size(self) -> int:
        return 100


class RFn(_Forest):
    """A `RandomForest` with as many trees as there are attributes, or classes.

    Parameters
    ----------
    one_per : {"attribute", "class"}, default="attribute"
        What has a tree each. Duan and Wang say attributes, but their printed errors fit classes.
    max_features, random_state, nominal, classes
        As for `RandomForest`.

    References
    ----------
    Breiman (2001). Random forests. Machine Learning 45.

    Examples
    --------
    >>> RFn().fit([["sun", "hot"], ["rain", "hot"]], ["out", "in"]).n_trees_
    2
    """

    def __init__(
        self,
        *,
        one_per: str = "attribute",
        max_features: int | None = None,
        random_state: int | None = None,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            max_features=max_features, random_state=random_state, nominal=nominal, classes=classes
        )
        self.one_per = one_per

    def _size(self) -> int:
        return self.n_classes_ if self.one_per == "class" else len(self.schema_.names)
