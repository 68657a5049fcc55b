"""What all learners share: validation, encoding, class order and tie-breaking."""

from collections.abc import Mapping
from functools import cache
from inspect import Parameter, signature
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from bayesbench.counts._rows import first_best
from bayesbench.data.table import Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners.registry import SPECS
from bayesbench.learners.spec import LearnerSpec
from bayesbench.migrations import Versioned
from bayesbench.preprocess.binning import apply_cuts, cuts_by_column, fit_cuts
from bayesbench.preprocess.encoding import Encoder
from bayesbench.preprocess.targets import (
    as_copies,
    check_weights,
    encode_classes,
    in_type_of,
    positions_among,
    sort_order,
    without_absent,
)


class Learner(Versioned, ClassifierMixin, BaseEstimator):
    """The base of every learner. A subclass supplies `_fit` and `_proba`.

    Those hooks see a `Table`, which they must not write to, and classes as codes in declared
    order. Rows of weight zero are left out. A class or a value may have no rows, and a nominal
    column that is always missing may have no values.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes that some row has, or else those of the parameter `classes`, sorted.
    n_classes_ : int
        Their number.
    schema_ : Schema
        The columns and their values, as the hooks see them.
    left_out_ : list of str
        The columns of ids, which the hooks do not see.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` had names that are all strings.
    """

    # The common tests or scikit-learn checks that do not apply: {name: reason}.
    _exemptions: ClassVar[Mapping[str, str]] = {}
    # Parameters that keep a costly learner quick in the common tests.
    _test_params: ClassVar[Mapping[str, Any]] = {}
    # Tells the runner to pass its encoded tables, also to a user's subclass.
    _takes_tables: ClassVar[bool] = True

    # The defaults serve a subclass whose constructor takes only parameters of its own.
    nominal: Any = None
    classes: Any = None
    schema_: Schema

    def __init__(self, *, nominal: Any = None, classes: Any = None) -> None:
        self.nominal = nominal
        self.classes = classes

    @property
    def left_out_(self) -> list[str]:
        """The names of the text columns that have about a value per row."""
        return [self._encoder.schema.names[i] for i in self._encoder.ids]

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        """Learn afresh from int32 class codes and positive float64 weights."""
        raise NotImplementedError

    def _proba(self, table: Table) -> np.ndarray:
        """Normalised (rows, classes) probabilities, with the classes in declared order."""
        raise NotImplementedError

    def _log_proba(self, table: Table) -> np.ndarray:
        """Worth overriding where the logarithm outlives a probability that underflows."""
        with np.errstate(divide="ignore"):
            return np.log(self._proba(table))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the rows of `X`.

        Parameters
        ----------
        X : DataFrame, array-like or Table of shape (n_rows, n_features)
            Strings, bools and categoricals are nominal, and so is a column of a few whole numbers.
            Other numbers and dates are numeric. A text column with about a value per row is left
            out. A sparse matrix is read as its dense array.
        y : array-like of shape (n_rows,)
            The classes. A categorical's order breaks ties.
        sample_weight : array-like of shape (n_rows,), default=None
            How many times each row counts. Weights that sum to one are shares of the rows.
        """
        return self._start(X, y, sample_weight, None, is_whole=True)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities of shape (n_rows, n_classes), with columns that follow `classes_`."""
        return self._in_sorted_order(self._proba(self._encode(X)))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """The natural logarithms of `predict_proba`."""
        return self._in_sorted_order(self._log_proba(self._encode(X)))

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each row; on a tie, the one declared first."""
        best = first_best(self._proba(self._encode(X)))
        return self._declared[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict`. The classes may come in another type than in fitting."""
        self._require_fit()
        return super().score(X, in_type_of(self.classes_, y), sample_weight)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, with those that a subclass's constructor hands on as `**kwargs`."""
        cls: type = type(self)
        handed_on = {name: getattr(self, name) for name in _handed_on(cls) if name in vars(self)}
        return handed_on | super().get_params(deep)

    def _start(
        self, X: Any, y: Any, sample_weight: Any, classes: Any, is_whole: bool = False
    ) -> Self:
        self._fitted = False  # a failed fit must not leave a mix of two models in use
        self._check_params()
        # One batch cannot tell which values will recur, or which classes will come.
        self._encoder, table = Encoder.fit(X, self.nominal, finds_ids=is_whole)
        table = self._encoder.without_ids(table)
        # A Table is a fold of a study, which may lack a rare class that its dataset has.
        is_all = is_whole and not isinstance(X, Table)
        found, codes = encode_classes(y, len(table))
        if classes is None and self.classes is not None:
            classes = in_type_of(found, list(self.classes))
        if classes is not None:
            self._declared = _declare(classes, found, y)
            codes = self._recode(found, codes)
        else:
            self._declared, codes = without_absent(found, codes) if is_all else (found, codes)
        table, codes, weights = _weigh(table, codes, sample_weight, is_all)
        if not len(table):
            raise BayesbenchError("Every sample_weight is zero, so there is nothing to learn from.")

        order = sort_order(self._declared)
        self._order = None if order.tolist() == list(range(len(order))) else order
        self.classes_ = self._declared[order]
        self.n_classes_ = len(order)
        self._encoder.describe(self)
        self._fit_preparation(table, codes, weights)
        table = self._prepare(table)
        self.schema_ = table.schema
        self._fit(table, codes, weights)
        self._fitted = True
        return self

    def _fit_preparation(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        """Learn whatever `_prepare` needs."""

    def _prepare(self, table: Table) -> Table:
        """The step between the encoded input and the hooks."""
        return table

    def _encode(self, X: Any) -> Table:
        """Any input, as the hooks of a fitted learner see it."""
        self._require_fit()
        return self._prepare(
            self._encoder.without_ids(self._encoder.encode(X, type(self).__name__))
        )

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _recode(self, found: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """From positions in `found` to positions in the declared classes."""
        recoded = positions_among(found, self._declared)[codes]
        if recoded.min(initial=0) < 0:
            stranger = found[codes[recoded.argmin()]]
            raise BayesbenchError(
                f"y has the class '{stranger}', which is not among {self._declared.tolist()}. "
                "List every class in the parameter `classes`, or on the first call to partial_fit."
            )
        return recoded

    def _in_sorted_order(self, scores: np.ndarray) -> np.ndarray:
        return scores if self._order is None else scores.take(self._order, axis=1)

    def _check_params(self) -> None:
        cls: type = type(self)
        if spec := _spec_of(cls):
            for param, value in vars(self).items():
                if param in spec.params and (fault := spec.fault(param, value)):
                    raise BayesbenchError(fault)

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_fitted", False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags


class NominalLearner(Learner):
    """A learner that discretizes numeric columns by itself, so that its hooks see only codes."""

    discretize: str = "mdl"
    bins: int = 10

    def __init__(
        self, *, discretize: str = "mdl", bins: int = 10, nominal: Any = None, classes: Any = None
    ) -> None:
        self.discretize = discretize
        self.bins = bins
        self.nominal = nominal
        self.classes = classes

    @property
    def cut_points_(self) -> list[np.ndarray]:
        """One ascending array per column, empty where nothing is cut."""
        return cuts_by_column(self._encoder.schema, self._cuts)

    def _fit_preparation(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._cuts = fit_cuts(table, y, self.n_classes_, self.discretize, self.bins, weights)

    def _prepare(self, table: Table) -> Table:
        return apply_cuts(table, self._cuts)


class Incremental(Learner):
    """Adds `partial_fit` to a learner that supplies `_update`: `NB(Incremental, ...)`.

    The first batch goes to `_fit`, and the later ones to `_update`.
    """

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        """Add a batch.

        Columns may have gained values, as `schema_` already shows. New values come last, so the
        old codes keep their meaning. The batch is empty if all its weights were zero.
        """
        raise NotImplementedError

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from one more batch. Numeric columns keep the cuts of the first.

        Parameters
        ----------
        X : DataFrame, array-like or Table of shape (n_rows, n_features)
            As for `fit`. It may hold nominal values that no earlier batch had.
        y : array-like of shape (n_rows,)
            The classes of these rows.
        classes : array-like, default=None
            All the classes. The first call needs it, unless its `y` holds or declares them all,
            or the learner's parameter `classes` lists them.
        sample_weight : array-like of shape (n_rows,), default=None
            How many times each row counts. Weights that sum to one are shares of this batch.
        """
        if not self.__sklearn_is_fitted__():
            return self._start(X, y, sample_weight, classes)
        self._check_params()
        if classes is not None and set(in_type_of(self.classes_, list(classes))) != set(
            self.classes_
        ):
            raise BayesbenchError(
                f"`classes` must stay as it was on the first call: {self.classes_.tolist()}."
            )
        encoder, table = self._encoder.grow(X, type(self).__name__)
        codes = self._recode(*encode_classes(y, len(table)))
        table, codes, weights = _weigh(table, codes, sample_weight)
        # Nothing has changed so far, so a refused batch leaves the model as it was.
        self._encoder = encoder
        table = self._prepare(encoder.without_ids(table))
        self.schema_ = table.schema
        self._update(table, codes, weights)
        return self


@cache
def _handed_on(cls: type) -> tuple[str, ...]:
    """The parameters of the ancestors' constructors that `**kwargs` reaches."""
    own, *inherited = (
        list(signature(vars(ancestor)["__init__"]).parameters.values())[1:]
        for ancestor in cls.__mro__
        if "__init__" in vars(ancestor)
    )
    names: list[str] = []
    for parameters in inherited:
        if not any(parameter.kind == Parameter.VAR_KEYWORD for parameter in own):
            break
        names += [parameter.name for parameter in parameters]
        own = parameters
    return tuple(names)


@cache
def _spec_of(cls: type) -> LearnerSpec | None:
    """The spec of the class, or else of its nearest registered ancestor."""
    by_target = {spec.target: spec for spec in SPECS.values()}
    targets = (f"{ancestor.__module__}:{ancestor.__name__}" for ancestor in cls.__mro__)
    return next((by_target[target] for target in targets if target in by_target), None)


def _weigh(
    table: Table, y: np.ndarray, sample_weight: Any, is_all: bool = False
) -> tuple[Table, np.ndarray, np.ndarray]:
    weights = check_weights(sample_weight, len(table))
    if sample_weight is not None:
        weights = as_copies(weights, is_all)
    if sample_weight is None or weights.all():
        return table, y, weights
    kept = np.flatnonzero(weights)
    return table.take(kept), y[kept], weights[kept]


def _declare(classes: Any, found: np.ndarray, y: Any) -> np.ndarray:
    """`classes`, in the order that a single fit on all the batches would give them."""
    listed = encode_classes(classes, len(classes))[0]
    if getattr(y, "dtype", None) != "category":
        return listed
    places = positions_among(listed, found)
    return listed[np.where(places < 0, len(found), places).argsort(kind="stable")]
