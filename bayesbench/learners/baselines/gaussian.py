"""Naive Bayes with normal distributions, as Weka or as scikit-learn has it."""

from typing import Any

import numpy as np
from scipy.special import ndtr, softmax
from sklearn import naive_bayes

from bayesbench.data.table import MISSING, Table
from bayesbench.learners.baselines.base import Baseline

# Weka's constants.
_PRECISION_OF_A_CONSTANT = 0.01
_LEAST_FACTOR = 1e-75


class GaussianNB(Baseline):
    """Naive Bayes with a normal distribution for each numeric attribute and class.

    By default this is Weka 3.6's NaiveBayes. Nominal columns and the class have Laplace's
    estimate, and missing values are skipped. A number is rounded to its column's precision, the
    mean gap between the distinct training values, and its factor is the mass of that interval.
    No standard deviation is below a sixth of the precision.

    Parameters
    ----------
    reading : {"weka", "scikit-learn"}, default="weka"
        "scikit-learn" is that library's GaussianNB, to which every column is a number. A missing
        number then becomes its column's mean. The next three parameters are for it alone.
    var_smoothing : float, default=1e-9
        The share of the largest variance that is added to each.
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none", which is the default.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    John and Langley (1995). Estimating continuous distributions in Bayesian classifiers. UAI.

    Examples
    --------
    >>> X, y = [[1.5], [2.5], [7.5], [8.5]], ["in", "in", "out", "out"]
    >>> GaussianNB().fit(X, y).predict([[7.2]]).tolist()
    ['out']
    """

    def __init__(
        self,
        *,
        reading: str = "weka",
        var_smoothing: float = 1e-9,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.reading = reading
        self.var_smoothing = var_smoothing
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return naive_bayes.GaussianNB(var_smoothing=self.var_smoothing)

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        if self.reading != "weka":
            super()._fit(table, y, weights)
            return
        self._log_prior = np.log(np.bincount(y, weights, self.n_classes_) + 1)
        self._columns = [
            _Normal(values, y, weights, self.n_classes_)
            if labels is None
            else _Counts(values, y, weights, self.n_classes_, len(labels))
            for values, labels in zip(table.columns(), table.schema.labels, strict=True)
        ]

    def _proba(self, table: Table) -> np.ndarray:
        if self.reading != "weka":
            return super()._proba(table)
        scores = np.tile(self._log_prior, (len(table), 1))
        for column, values in zip(self._columns, table.columns(), strict=True):
            scores += np.log(np.maximum(column.factors(values), _LEAST_FACTOR))
        return softmax(scores, axis=1)


class _Counts:
    """A nominal column's distribution in each class."""

    def __init__(
        self, codes: np.ndarray, y: np.ndarray, weights: np.ndarray, n_classes: int, n_values: int
    ) -> None:
        self._table = np.ones((n_values + 1, n_classes))  # the last row is of missing values
        known = codes != MISSING
        np.add.at(self._table, (codes[known], y[known]), weights[known])
        self._table[:-1] /= self._table[:-1].sum(axis=0)

    def factors(self, codes: np.ndarray) -> np.ndarray:
        """Return P(value | class) by row and class, and 1 for a missing value."""
        return self._table[codes]


class _Normal:
    """A numeric column's distribution in each class."""

    def __init__(
        self, values: np.ndarray, y: np.ndarray, weights: np.ndarray, n_classes: int
    ) -> None:
        known = ~np.isnan(values)
        values, y, weights = values[known], y[known], weights[known]
        gaps = np.diff(np.unique(values))
        # Summed in Weka's order, since the last bit decides how a value halfway is rounded.
        self._precision = gaps.cumsum()[-1] / len(gaps) if len(gaps) else _PRECISION_OF_A_CONSTANT
        steps = np.rint(values / self._precision)  # the unit of the mean and the deviation too
        shares = weights / np.bincount(y, weights, n_classes)[y]
        self._mean = np.bincount(y, shares * steps, n_classes)
        variance = np.bincount(y, shares * (steps - self._mean[y]) ** 2, n_classes)
        self._deviation = np.maximum(np.sqrt(variance), 1 / 6)

    def factors(self, values: np.ndarray) -> np.ndarray:
        """Return P(value | class) by row and class, and 1 for a missing value."""
        offsets = np.rint(values / self._precision)[:, None] - self._mean
        mass = ndtr((offsets + 0.5) / self._deviation) - ndtr((offsets - 0.5) / self._deviation)
        return np.where(np.isnan(values)[:, None], 1, mass)
