"""What the baselines of other libraries share: their input, and the folds that those refuse."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import ThreadpoolController

from bayesbench.data.table import Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners.base import Learner
from bayesbench.learners.baselines.matrix import (
    as_codes,
    one_hot,
    one_hot_starts,
)
from bayesbench.preprocess.missing import fill, fit_fills

_SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler}
_MOST_COPIES = 10**7
_THREADS = ThreadpoolController()  # made once, since it searches the loaded libraries

# The common tests that do not apply to some libraries' classes.
COUNTS_ROWS = dict.fromkeys(
    [
        "test_weights_equal_repetition",
        "check_sample_weight_equivalence_on_dense_data",
        "check_sample_weight_equivalence_on_sparse_data",
    ],
    "the library's bins, least leaves or inner folds count rows, whatever they weigh",
)
FOLLOWS_COLUMNS = {"test_column_order": "the library draws and breaks ties by a column's position"}
HIDES_STEPS = {"check_non_transformer_estimators_n_iter": "`estimator_` has the count of steps"}
FITS_EVERY_ROW = {
    "check_class_weight_classifiers": "it needs min_weight_fraction_leaf, to stop a tree early"
}


class Baseline(Learner):
    """A learner that hands a matrix to a library's classifier. A subclass supplies `_estimator`.

    Attributes
    ----------
    estimator_ : classifier
        The library's fitted model. Its classes are 0, 1, ... for those that some row has, in
        declared order.
    """

    _own_scale: ClassVar[str] = "none"  # what `scale=None` stands for
    _takes_missing: ClassVar[bool] = False  # whether the library has its own rule for NaN

    scale: str | None = None
    encode: str = "one_hot"

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        """Return the library's classifier for these rows, which have two classes or more."""
        raise NotImplementedError

    def _params(self, *without: str) -> dict[str, Any]:
        """Return the parameters that the library takes under the same names."""
        # Those of the class that defines `_estimator`, since a user's subclass may add its own.
        owner = next(cls for cls in type(self).__mro__ if "_estimator" in vars(cls))
        names = owner().get_params().keys() - {"scale", "encode", "nominal", "classes", *without}
        params = {name: getattr(self, name) for name in sorted(names)}
        if isinstance(params.get("class_weight"), Mapping):
            params["class_weight"] = self._by_code(params["class_weight"])
        return params

    def _by_code(self, class_weight: Mapping[Any, float]) -> dict[int, float]:
        labels = [str(label) for label in self._declared]
        given = {str(label): weight for label, weight in class_weight.items()}
        # As in scikit-learn, further keys do no harm once every class has its own.
        if (strangers := given.keys() - labels) and not given.keys() >= set(labels):
            raise BayesbenchError(
                f"class_weight names the class '{min(strangers)}'. Name one of {', '.join(labels)}."
            )
        return {code: given.get(labels[place], 1.0) for code, place in enumerate(self._seen)}

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._seen, y = np.unique(y, return_inverse=True)
        given = None if (weights == 1).all() else weights
        self._fills, self._scaler = fit_fills(table, given), None
        X = self._unscaled(table)
        self._is_blank = np.isnan(X).all(axis=0)
        X[:, self._is_blank] = 0
        varies = np.isnan(X).any() or (X[0] != X).any()
        if len(self._seen) == 1 or not varies:  # which most libraries refuse
            self._fit_shares(y, given)
            return
        scaler = _SCALERS.get(self.scale or self._own_scale)
        self._numbers = self._places_of_numbers(table)
        if scaler and len(self._numbers):
            self._scaler = scaler(copy=False)
            weighs = has_fit_parameter(self._scaler, "sample_weight")
            keywords = {"sample_weight": given} if weighs else {}
            X[:, self._numbers] = self._scaler.fit_transform(X[:, self._numbers], **keywords)
        with _THREADS.limit(limits=1):
            self._fit_estimator(X, y, given)

    def _fit_estimator(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> None:
        estimator = self._estimator(X, y)
        if weights is None:
            self.estimator_ = estimator.fit(X, y)
        elif has_fit_parameter(estimator, "sample_weight"):
            self.estimator_ = estimator.fit(X, y, sample_weight=weights)
        elif (weights % 1 == 0).all() and weights.sum() <= _MOST_COPIES:
            rows = np.repeat(np.arange(len(y)), weights.astype(int))
            self._fit_estimator(X[rows], y[rows], None)
        else:
            raise BayesbenchError(
                f"{type(self).__name__} takes a sample_weight only as copies of a row. Give whole "
                f"numbers that add up to at most {_MOST_COPIES:,}."
            )

    def _fit_shares(self, y: np.ndarray, weights: np.ndarray | None) -> None:
        """Fit the model that gives every row the classes' shares."""
        self.estimator_ = DummyClassifier().fit(np.zeros((len(y), 1)), y, weights)

    def _places_of_numbers(self, table: Table) -> np.ndarray:
        """Return the matrix's columns but for indicators, since scaling inflates a rare one."""
        if self.encode == "codes":
            return np.arange(len(table.schema.names))
        return one_hot_starts(table.schema)[table.schema.numeric]

    def _unscaled(self, table: Table) -> np.ndarray:
        if not self._takes_missing:
            filled = fill(table, *self._fills)
            codes = table.codes if self.encode == "one_hot" else filled.codes
            table = Table(table.schema, codes, filled.numbers)
        return one_hot(table) if self.encode == "one_hot" else as_codes(table)

    def _answer(self, method: str, table: Table) -> np.ndarray:
        """Return what that method of the library's model gives for one row or more."""
        X = self._unscaled(table)
        X[:, self._is_blank] = 0
        if self._scaler:
            X[:, self._numbers] = self._scaler.transform(X[:, self._numbers])
        with _THREADS.limit(limits=1):
            return getattr(self.estimator_, method)(X)

    def _proba(self, table: Table) -> np.ndarray:
        proba = np.zeros((len(table), self.n_classes_))
        if len(table):
            proba[:, self._seen] = self._answer("predict_proba", table)
        return proba / proba.sum(axis=1, keepdims=True)  # some libraries work in float32
