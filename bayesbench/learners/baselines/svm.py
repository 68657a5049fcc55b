"""Support vector machines, which give decision values and, unless asked, no probabilities."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.metaestimators import available_if

from bayesbench.data.table import Table
from bayesbench.learners.baselines.base import COUNTS_ROWS, HIDES_STEPS, Baseline

_FOLDS = 5
_NEVER = -1e30  # the decision value of a class that no row has
# The common tests are of probabilities, and so of the calibrated machine.
_CALIBRATED = {
    "test_training_row_order": "the inner folds follow the order of the rows",
    "test_column_order": "the solvers stop within a tolerance, so the order of a sum shows",
    "check_class_weight_classifiers": "calibration undoes the weights of the classes",
}


class Margin(Baseline):
    """A baseline that has `decision_function`, or with `probability` has `predict_proba`."""

    _test_params: ClassVar[Mapping[str, Any]] = {"probability": True}

    probability: bool = False

    def _calibrated(self, machine: Any, y: np.ndarray) -> Any:
        """Return the machine, within Platt's scaling if probabilities are wanted."""
        if not self.probability:
            return machine
        folds = np.empty(len(y), dtype=int)
        folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % _FOLDS
        # Every fit must see every class, so a class's only row is never left out.
        is_alone = np.bincount(y)[y] == 1
        splits = [
            (np.flatnonzero((folds != fold) | is_alone), np.flatnonzero(folds == fold))
            for fold in np.unique(folds)
        ]
        return CalibratedClassifierCV(machine, cv=splits, ensemble=False)

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return probabilities of shape (n_rows, n_classes), with columns as in `classes_`."""
        return super().predict_proba(X)

    @available_if(lambda self: self.probability)
    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Return the natural logarithms of `predict_proba`."""
        return super().predict_log_proba(X)

    def predict(self, X: Any) -> np.ndarray:
        """Return the class of each row, by the library's own rule."""
        table = self._encode(X)
        codes = self._answer("predict", table) if len(table) else np.empty(0, dtype=int)
        return self._declared[self._seen[codes]]

    @available_if(lambda self: not self.probability)
    def decision_function(self, X: Any) -> np.ndarray:
        """Return a column for each of `classes_`, or for two classes the second's values alone."""
        values = self._in_sorted_order(self._decisions(self._encode(X)))
        return values[:, 1] if self.n_classes_ == 2 else values

    def _decisions(self, table: Table) -> np.ndarray:
        values = np.full((len(table), self.n_classes_), _NEVER)
        if not len(table):
            return values
        if isinstance(self.estimator_, DummyClassifier):
            given = self._answer("predict_proba", table) - 0.5
        else:
            given = self._answer("decision_function", table)
        values[:, self._seen] = np.column_stack([-given, given]) if given.ndim == 1 else given
        return values


class SVM(Margin):
    """Support vector machine, by default with a Gaussian kernel.

    This is scikit-learn's SVC. A missing number becomes its column's mean.

    Parameters
    ----------
    C : float, default=1.0
        The inverse of the penalty's strength.
    kernel : str, default="rbf"
        "rbf", "linear", "poly" or "sigmoid".
    gamma : float or str, default="scale"
        The kernel's coefficient: a number, "scale" or "auto".
    degree : int, default=3
        The degree of the polynomial kernel.
    coef0 : float, default=0.0
        The constant of the polynomial and sigmoid kernels.
    class_weight : default=None
        "balanced", or a weight for each class by its label.
    probability : bool, default=False
        Whether to give probabilities, by Platt's scaling on five inner folds. The most probable
        class is then predicted.
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none". By default it is "standard", unless
        the study scales them.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    Cortes and Vapnik (1995). Support-vector networks. Machine Learning 20.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> SVM().fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _own_scale = "standard"
    _exemptions = COUNTS_ROWS | _CALIBRATED

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: Any = None,
        probability: bool = False,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.probability = probability
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return self._calibrated(SVC(**self._params("probability")), y)


class LinearSVM(Margin):
    """Linear support vector machine, one class against the rest.

    This is scikit-learn's LinearSVC. A missing number becomes its column's mean.

    Parameters
    ----------
    C : float, default=1.0
        The inverse of the penalty's strength.
    class_weight : default=None
        "balanced", or a weight for each class by its label.
    max_iter : int, default=10000
        The most steps of the solver. The library's 1,000 often stop short.
    probability : bool, default=False
        Whether to give probabilities, by Platt's scaling on five inner folds. The most probable
        class is then predicted.
    random_state : int, default=None
        The seed. A study sets it.
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none". By default it is "standard", unless
        the study scales them.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    Fan, Chang, Hsieh, Wang and Lin (2008). LIBLINEAR: A library for large linear classification.
    Journal of Machine Learning Research 9.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> LinearSVM(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _own_scale = "standard"
    _exemptions = COUNTS_ROWS | HIDES_STEPS | _CALIBRATED

    def __init__(
        self,
        *,
        C: float = 1.0,
        class_weight: Any = None,
        max_iter: int = 10000,
        probability: bool = False,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.probability = probability
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return self._calibrated(LinearSVC(**self._params("probability")), y)
