"""Averaged n-dependence estimators. The equations are those of Webb et al. (2012)."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from bayesbench.counts._ande import JOINTS, Frequencies, Models, count_parent_sets, sum_joints
from bayesbench.counts._rows import distinct_rows
from bayesbench.data.table import Table
from bayesbench.learners.averaged.base import KeepsRows


def back_off(
    posterior: Callable[[np.ndarray, int], np.ndarray], codes: np.ndarray, n: int
) -> np.ndarray:
    """Equation 12: a row with no usable set of n parents takes the estimate with n - 1."""
    proba = posterior(codes, n)
    no_usable_set = np.isnan(proba[:, 0])
    if n > 0 and no_usable_set.any():
        proba[no_usable_set] = back_off(posterior, codes[no_usable_set], n - 1)
    return proba


class Averaged(KeepsRows):
    """AnDE, for the `n` that a subclass fixes or takes as a parameter."""

    n: int
    _pooling = JOINTS  # what each model adds to the sum

    def __init__(
        self,
        *,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        min_count: float = 0.0,
        memory_mb: float = 512.0,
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
        self.min_count = min_count
        self.memory_mb = memory_mb

    @property
    def parent_sets_(self) -> list[tuple[int, ...]]:
        """The parents of each model in the average, as column positions."""
        return list(combinations(range(len(self.schema_.names)), self._depth))

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._fit(table, y, weights)
        self._counted()

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._update(table, y, weights)
        self._frequencies: Frequencies | None = None
        self._depth = min(int(self.n), table.codes.shape[1])
        self._child_terms, self._prior_terms = self._terms()
        self._min_count = self.min_count

    def _counted(self) -> Frequencies:
        """F(y, x_s) and F(y, x_s, x_i), for every set s of n parents and every child i."""
        if self._frequencies is None:
            self._frequencies = count_parent_sets(
                self._training_rows(), self._depth, self.memory_mb
            )
        return self._frequencies

    def _models(self, n: int) -> Models:
        """A model per set s of n parents: P(y, x_s) times the product of P(x_i | y, x_s)."""
        # With no parents, P(y, x_s) is the prior of naive Bayes.
        joint_smoothing = self._child_terms if n else self._prior_terms
        return Models(n, self._child_terms, joint_smoothing, self._min_count)

    def _posterior(self, codes: np.ndarray, n: int) -> np.ndarray:
        """P(y | x) is proportional to the sum of the models whose x_s occurred in training."""
        return sum_joints(self._counted(), codes, self._models(n), [self._pooling])

    def _proba(self, table: Table) -> np.ndarray:
        first, inverse = distinct_rows(table.codes)
        proba = back_off(self._posterior, table.codes.take(first, axis=0), self._depth)
        return proba if len(first) == len(table) else proba.take(inverse, axis=0)


def pooled_together(
    models: list[Averaged], X: Table, y: Any, X_test: Table
) -> tuple[Averaged, list[np.ndarray]]:
    """Fit and predict once for learners that differ only in how they pool their models."""
    fitted, poolings = models[0].fit(X, y), [each._pooling for each in models]
    codes = fitted._encode(X_test).codes
    first, inverse = distinct_rows(codes)
    proba = back_off(
        lambda rows, n: sum_joints(fitted._counted(), rows, fitted._models(n), poolings),
        codes.take(first, axis=0),
        fitted._depth,
    )
    return fitted, [fitted._in_sorted_order(p[inverse]) for p in np.hsplit(proba, len(models))]


class AnDE(Averaged):
    """Averaged n-dependence estimators: the mean of all models with n parents for every attribute.

    P(y | x) is proportional to the sum, over the sets s of n attributes, of P(y, x_s) times the
    product of P(x_i | y, x_s) for each i outside s (equations 12 and 13 of the paper). A set is
    used if the row has all its values and they occurred together in training. A row with no such
    set backs off to n - 1, and in the end to naive Bayes. P(y, x_s) is one joint estimate, and
    each total leaves out the rows that miss an attribute of its term, as in Weka.

    Parameters
    ----------
    n : int, default=1
        The number of parents. 0 is naive Bayes; more than there are attributes means all of them.
    smoothing : {"m", "laplace"}, default="m"
        For one of k outcomes, seen f times in t: (f + m / k) / (t + m), or (f + 1) / (t + k).
    m : float, default=1.0
        The weight of the m-estimate's uniform prior.
    prior_smoothing : {"m", "laplace"}, default=None
        The estimate of P(y), if it differs from `smoothing`. Only naive Bayes has that term.
    min_count : float, default=0.0
        The least weight, over all classes, that the parents' values need besides occurring.
    memory_mb : float, default=512.0
        The megabytes of counts that `fit` may store. It affects time, and never the result.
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
    parent_sets_ : list of tuple
        The parents of each model in the average, as column positions.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    Notes
    -----
    The model keeps its distinct training rows, and counts only the combinations of values that
    occur. Counts past `memory_mb`, and those for backing off, are made afresh by each call that
    predicts, which moves their cost from training time to test time. After a second
    `partial_fit`, counting waits for the next prediction.

    References
    ----------
    Webb, Boughton, Zheng, Ting and Salem (2012). Learning by extrapolation from marginal to
    full-multivariate probability distributions: decreasingly naive Bayesian classification.
    Machine Learning 86.

    Examples
    --------
    With both attributes as parents only P(y, x) is left: (1 + 1) / (3 + 8) for "in", and
    (0 + 1) / (3 + 8) for "out".

    >>> X = [["sun", "hot"], ["sun", "mild"], ["rain", "mild"]]
    >>> model = AnDE(n=2, smoothing="laplace").fit(X, ["out", "out", "in"])
    >>> (model.predict_proba([["rain", "mild"]]) * 3).round(9).tolist()
    [[2.0, 1.0]]
    """

    def __init__(
        self,
        n: int = 1,
        *,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        min_count: float = 0.0,
        memory_mb: float = 512.0,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            min_count=min_count,
            memory_mb=memory_mb,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.n = n


class AODE(Averaged):
    """Averaged one-dependence estimators: `AnDE` with n = 1.

    It equals Weka's AODE with `smoothing="laplace"`, and ``AODE -M`` by default.

    Parameters
    ----------
    smoothing, m, prior_smoothing, min_count, memory_mb, discretize, bins, nominal, classes
        As for `AnDE`.

    References
    ----------
    Webb, Boughton and Wang (2005). Not so naive Bayes: aggregating one-dependence estimators.
    Machine Learning 58.

    Examples
    --------
    With "sun" and then "mild" as the parent, "in" scores 1/7 * 1/2 + 2/7 * 1/3 and "out" scores
    3/7 * 1/2 + 2/7 * 2/3, which is 7 to 17.

    >>> X = [["sun", "hot"], ["sun", "mild"], ["rain", "mild"]]
    >>> model = AODE(smoothing="laplace").fit(X, ["out", "out", "in"])
    >>> (model.predict_proba([["sun", "mild"]]) * 24).round(9).tolist()
    [[7.0, 17.0]]
    """

    n = 1


class A2DE(Averaged):
    """Averaged two-dependence estimators: `AnDE` with n = 2.

    Parameters
    ----------
    smoothing, m, prior_smoothing, min_count, memory_mb, discretize, bins, nominal, classes
        As for `AnDE`.

    References
    ----------
    Webb, Boughton, Zheng, Ting and Salem (2012). Machine Learning 86.

    Examples
    --------
    One pair of parents learns exclusive or: the row's class scores 1 + 1, and the other 0 + 1.

    >>> model = A2DE(smoothing="laplace").fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    >>> (model.predict_proba([[0, 1]]) * 3).round(9).tolist()
    [[1.0, 2.0]]
    """

    n = 2
    _together = staticmethod(pooled_together)


class A3DE(Averaged):
    """Averaged three-dependence estimators: `AnDE` with n = 3.

    Parameters
    ----------
    smoothing, m, prior_smoothing, min_count, memory_mb, discretize, bins, nominal, classes
        As for `AnDE`.

    References
    ----------
    Webb, Boughton, Zheng, Ting and Salem (2012). Machine Learning 86.

    Examples
    --------
    The triple (0, 0, 1) never occurred, but the pair of the first two did, in class 0 alone.
    Backing off to it, class 0 scores 2 * 1/3 and class 1 scores 1 * 1/2, which is 4 to 3.

    >>> model = A3DE(smoothing="laplace").fit([[0, 0, 0], [1, 1, 1]], [0, 1])
    >>> (model.predict_proba([[0, 0, 1]]) * 7).round(9).tolist()
    [[4.0, 3.0]]
    """

    n = 3
