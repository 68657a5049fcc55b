"""The lazy decision tree."""

from typing import Any

import numpy as np

from bayesbench.counts._rows import distinct_rows
from bayesbench.data.table import Table
from bayesbench.learners.base import NominalLearner
from bayesbench.learners.lazy.exclusions import make_training
from bayesbench.learners.lazy.path_search import search_paths
from bayesbench.learners.lazy.recall import Recall


class LazyTree(NominalLearner):
    """A lazy decision tree (LazyDT): for each test row, only the path that it would take.

    A test is `attribute == value`, for the test row's own value, and it also drops the
    training rows that lack the attribute. Its gain is the fall in class entropy after the
    node's classes are weighted to be equally likely. Each attribute known in the test row offers
    its best test, and all that come near the best are followed. Of their leaves, the one kept
    has the largest share of its majority class's rows in the child entered. A path ends where the
    rows are of one class or no test divides them. The probabilities are the leaf's frequencies.

    This follows LazyDT in its authors' library, MLC++, and has its defaults but for `tests`. These
    points are ours. Ties go to the first value, attribute and class. The search can be exponential,
    so it has a limit: tests are followed best first, and past `max_nodes` no node follows another
    beyond its best.

    Parameters
    ----------
    tests : {"equal", "not_equal"}, default="equal"
        As in MLC++, the gain of "equal" is divided by log2 of the attribute's number of values.
        With "not_equal", the default of MLC++, a test is `attribute != value`, for a value that
        the test row does not have. That is slower, and leans against a class that is marked by
        particular values among many, as in DNA.
    near_best : float, default=0.9
        The fraction of the best gain that a test needs to be followed.
    max_nodes : int, default=2000
        The limit for one test row, in distinct sets of rows with several classes. With 1, a single
        greedy path is followed. `measure("node_limit_rate", X)` says how often it is hit.
    discretize : {"mdl", "equal_width", "equal_frequency"}, default="mdl"
        How numeric columns are cut.
    bins : int, default=10
        The most bins that equal width and equal frequency make.
    nominal : bool, "all", or a list of names, positions or flags, default=None
        The nominal columns, where their types would say otherwise.
    classes : list, default=None
        All the classes, if some that no row has are to count, as they do in Weka.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Friedman, Kohavi and Yun (1996). Lazy decision trees. AAAI.

    Zheng and Webb (2000). Lazy learning of Bayesian rules. Machine Learning 41, section 5.1.

    Examples
    --------
    For sun, the test "is sun" leaves three rows that nothing divides.

    >>> X, y = [["sun"], ["sun"], ["sun"], ["rain"]], ["out", "out", "in", "in"]
    >>> (LazyTree().fit(X, y).predict_proba([["sun"]]) * 3).tolist()
    [[1.0, 2.0]]
    """

    def __init__(
        self,
        *,
        tests: str = "equal",
        near_best: float = 0.9,
        max_nodes: int = 2000,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(discretize=discretize, bins=bins, nominal=nominal, classes=classes)
        self.tests = tests
        self.near_best = near_best
        self.max_nodes = max_nodes

    def measure(self, name: str, X: Any) -> float | None:
        """For "node_limit_rate", the fraction of rows whose search was cut short; else None.

        It needs no search if these are the rows last predicted.
        """
        if name != "node_limit_rate":
            return None
        codes = self._encode(X).codes
        known = self._recall.get(codes)
        return self._search(codes)[1] if known is None else known

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        n_values, equal = table.schema.n_values, self.tests == "equal"
        self._data = make_training(table.codes, y, weights, n_values, self.n_classes_, equal)
        self._recall = Recall()

    def _proba(self, table: Table) -> np.ndarray:
        return self._search(table.codes)[0]

    def _search(self, codes: np.ndarray) -> tuple[np.ndarray, float]:
        """The probabilities, and the fraction of the rows that hit the limit."""
        first, inverse = distinct_rows(codes)
        max_nodes = min(int(self.max_nodes), 2**62)
        leaves, limited = search_paths(self._data, codes[first], float(self.near_best), max_nodes)
        leaves /= leaves.sum(axis=1, keepdims=True)
        return leaves[inverse], self._recall.note(codes, limited[inverse])
