"""The base of the learners that estimate probabilities from counts."""

from typing import Any

import numpy as np

from bayesbench.counts._rows import log_shares, normalise_logs
from bayesbench.counts._smoothing import smoothing_terms
from bayesbench.counts._tables import Smoothing
from bayesbench.counts._training import Rows
from bayesbench.data.table import Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners.base import NominalLearner
from bayesbench.learners.specs import BAYESIAN


class BayesianClassifier(NominalLearner):
    """A classifier by Bayes' rule. A subclass supplies `_estimate` and `_joint_log_likelihood`.

    This base checks and encodes the input, cuts numeric columns, normalises, and breaks ties.
    A missing value reaches both hooks as the code -1, and so does one that training never saw.
    A subclass may supply `_fit` and `_proba` instead, as for any `NominalLearner`.

    Parameters
    ----------
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`. A subclass whose constructor leaves one out has its default.

    Examples
    --------
    >>> from bayesbench.counts import conditional, count, log_product
    >>> class FirstColumn(BayesianClassifier):
    ...     def _estimate(self, rows, smoothing):
    ...         self.tables_ = [conditional(count(rows, family), smoothing) for family in ([], [0])]
    ...
    ...     def _joint_log_likelihood(self, codes):
    ...         return log_product(self.tables_, codes)
    >>> FirstColumn().fit([["sun"], ["rain"]], ["out", "in"]).predict_proba([["sun"]]).round(9)
    array([[0.25, 0.75]])
    """

    smoothing: str = "m"
    m: float = 1.0
    prior_smoothing: str | None = None

    def __init__(
        self,
        *,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(discretize=discretize, bins=bins, nominal=nominal, classes=classes)
        self.smoothing = smoothing
        self.m = m
        self.prior_smoothing = prior_smoothing

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        """Learn afresh from the training rows, and keep the result in attributes."""
        raise NotImplementedError(f"{type(self).__name__} must define _estimate(rows, smoothing).")

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        """ln P(y, x), up to a constant for each row, of shape (rows, classes in declared order)."""
        raise NotImplementedError(
            f"{type(self).__name__} must define _joint_log_likelihood(codes)."
        )

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._estimate(self._rows(table, y, weights), self._smoothing())

    def _proba(self, table: Table) -> np.ndarray:
        return normalise_logs(self._scores(table.codes))

    def _log_proba(self, table: Table) -> np.ndarray:
        if not self._overrides(BayesianClassifier, "_joint_log_likelihood"):
            return super()._log_proba(table)
        scores = self._scores(table.codes)
        scores[np.isneginf(scores).all(axis=1)] = 0  # no class is possible, so none is preferred
        return log_shares(scores)

    def _scores(self, codes: np.ndarray) -> np.ndarray:
        """What the subclass's hook gives, checked, and copied so that it can be overwritten."""
        scores = np.array(self._joint_log_likelihood(codes), dtype=np.float64, order="C")
        hook, shape = f"{type(self).__name__}._joint_log_likelihood", (len(codes), self.n_classes_)
        if scores.shape != shape:
            raise BayesbenchError(
                f"{hook} must return the shape (rows, classes), here {shape}, not {scores.shape}."
            )
        if not scores.max(initial=0) < np.inf:
            raise BayesbenchError(f"{hook} returned NaN or infinity. Only -inf has a meaning.")
        return scores

    def _rows(self, table: Table, y: np.ndarray, weights: np.ndarray) -> Rows:
        return Rows._unchecked(table.codes, table.schema.n_values, y, self.n_classes_, weights)

    def _smoothing(self) -> Smoothing:
        return Smoothing(self.smoothing, self.m, self.prior_smoothing)

    def _terms(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The smoothing terms of the attributes, and those of the prior."""
        prior = self.prior_smoothing or self.smoothing
        return smoothing_terms(self.smoothing, self.m), smoothing_terms(prior, self.m)

    def _overrides(self, base: type, hook: str) -> bool:
        return getattr(type(self), hook) is not getattr(base, hook)

    def _check_params(self) -> None:
        super()._check_params()
        # A user's learner has no spec. One with its own `_fit` may read these names as it likes.
        if not self._overrides(BayesianClassifier, "_fit"):
            for param, rule in BAYESIAN.items():
                if not rule.accepts(value := getattr(self, param)):
                    raise BayesbenchError(
                        f"{type(self).__name__}'s {param} must be {rule.wording}, not {value!r}."
                    )
