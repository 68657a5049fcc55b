"""Logistic regression and linear discriminant analysis."""

from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from bayesbench.learners.baselines.base import HIDES_STEPS, Baseline


class Logistic(Baseline):
    """Multinomial logistic regression with a ridge penalty.

    This is scikit-learn's LogisticRegression. A missing number becomes its column's mean.

    Parameters
    ----------
    C : float, default=1.0
        The inverse of the penalty's strength.
    class_weight : default=None
        "balanced", or a weight for each class by its label.
    max_iter : int, default=1000
        The most steps of the solver. The library's 100 often stop short.
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none". By default it is "standard", unless
        the study scales them.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    Le Cessie and van Houwelingen (1992). Ridge estimators in logistic regression. Applied
    Statistics 41.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> Logistic().fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _own_scale = "standard"
    _exemptions = HIDES_STEPS

    def __init__(
        self,
        *,
        C: float = 1.0,
        class_weight: Any = None,
        max_iter: int = 1000,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return LogisticRegression(**self._params())


class LDA(Baseline):
    """Linear discriminant analysis.

    This is scikit-learn's LinearDiscriminantAnalysis. A missing number becomes its column's mean.

    Parameters
    ----------
    shrinkage : float or str, default=None
        How far the covariance shrinks to a diagonal: 0 to 1, or "auto" for Ledoit and Wolf's
        estimate. With any, the solver is "lsqr" in place of "svd".
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none". By default it is "standard", unless
        the study scales them.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    Fisher (1936). The use of multiple measurements in taxonomic problems. Annals of Eugenics 7.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> LDA().fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _own_scale = "standard"

    def __init__(
        self,
        *,
        shrinkage: float | str | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.shrinkage = shrinkage
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        first_rows = np.unique(y, return_index=True)[1]
        if np.array_equal(X, X[first_rows[y]]):
            # No class has any spread, so there is no covariance, and the nearest mean decides.
            return KNeighborsClassifier(1)
        solver = "svd" if self.shrinkage is None else "lsqr"
        return LinearDiscriminantAnalysis(solver=solver, **self._params())
