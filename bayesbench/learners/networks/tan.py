"""Tree-augmented naive Bayes."""

from typing import Any, ClassVar

import numpy as np

from bayesbench.counts import (
    Counts,
    Rows,
    Smoothing,
    conditional,
    conditional_mutual_information,
    count,
    log_product,
    maximum_spanning_tree,
)
from bayesbench.learners import Explained, NetworkClassifier


class TAN(NetworkClassifier, Explained):
    """Tree-augmented naive Bayes: each attribute but the first has one other as a parent.

    The arcs form a spanning tree of the greatest total I(X_i; X_j | Y). The source leaves the root
    and ties open. Ours grows from the first column; a tie keeps the parent that joined first and
    takes the leftmost child; arcs of weight 0 stay. The default smoothing is our choice too.

    With `shrinkage` or `missing="skip"` every table is held whole, so an attribute's values times
    its parent's times the classes may be at most 134,217,728.

    Parameters
    ----------
    shrinkage : float, default=0.0
        The source's N0, for which it takes 5. Above 0, a value seen f times in n has the estimate
        (f + N0 P(x_i)) / (n + N0), and `smoothing` applies only to P(x_i) and P(y).
    back_off : bool, default=False
        If the parent's value never occurred in training, use P(x_i | y). Otherwise the factor is
        the same for every class.
    missing : {"impute", "category", "skip"}, default="impute"
        Replace a missing value by the training mode (or mean, before cutting), or count it as one
        more value. A column that had none in training takes its mode either way. "skip" leaves it
        out of the counts and drops its factor; a child of it takes P(x_i | y).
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
    classes : list, default=None
        All the classes, if some that no row has are to count, as they do in Weka.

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
    _missing_options = ("impute", "category", "skip")

    def __init__(
        self,
        *,
        shrinkage: float = 0.0,
        back_off: bool = False,
        missing: str = "impute",
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            back_off=back_off,
            missing=missing,
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.shrinkage = shrinkage

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        parents = maximum_spanning_tree(conditional_mutual_information(rows), root=0)
        self._keep_structure(rows, parents)
        self._tables = [conditional(count(rows, []), smoothing)]  # P(y)
        self._arrays = {}
        for child, its_parents in enumerate(parents):  # P(x_i | its parent, y)
            family = (*its_parents, child)
            if self.shrinkage or self.missing == "skip":
                self._arrays[family] = self._logs(rows, family, smoothing)
            else:
                counts = count(rows, family)
                self._tables.append(conditional(counts, smoothing, back_off=self.back_off))

    def _logs(self, rows: Rows, family: tuple[int, ...], smoothing: Smoothing) -> np.ndarray:
        """ln P(x_i | its parent, y). Code -1, a missing value, reads an axis's extra last place."""
        alone = count(rows, family[-1:])
        marginal = _marginal(alone, smoothing) if self.shrinkage else 0.0

        def logs_of(counts: Counts) -> np.ndarray:
            if self.shrinkage:
                shrunk = counts.to_numpy() + self.shrinkage * marginal
                table = shrunk / shrunk.sum(axis=-2, keepdims=True)
            else:
                table = conditional(counts, smoothing).to_numpy()
            return np.pad(np.log(table), [(0, 1)] * len(counts.attributes) + [(0, 0)])

        if len(family) == 1:
            return logs_of(alone)
        counts = count(rows, family)
        logs = logs_of(counts)
        logs[-1] = logs_of(alone)
        if self.back_off:
            logs[:-1][~counts.to_numpy().any(axis=(1, 2))] = logs[-1]
        return logs

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        return log_product(self._product(), codes)

    def _product(self) -> list[Any]:
        return [*self._tables, *self._arrays.items()]


def _marginal(counts: Counts, smoothing: Smoothing) -> np.ndarray:
    """P(x_i) from F(x_i, y), as the estimate for a row of each value, all of one class."""
    weights = counts.to_numpy().sum(axis=1)
    values = np.arange(len(weights))
    rows = Rows(values[:, None], [len(values)], 0 * values, 1, weights)
    return conditional(count(rows, [0]), smoothing).to_numpy()
