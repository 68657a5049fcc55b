"""Holte's 1R, as Weka 3.6 has it."""

from typing import Any, NamedTuple

import numpy as np

from bayesbench.data.table import MISSING, Table
from bayesbench.learners.base import Learner


class _Rule(NamedTuple):
    column: int
    cuts: np.ndarray | None  # of a numeric column
    counts: np.ndarray  # by value or interval, and class. The last row is of missing values


class OneR(Learner):
    """Predicts from the one attribute whose rule errs least on the training rows.

    A rule gives each value its most frequent class, and a missing value is one more value. This
    is Weka 3.6's OneR: ties go to the first attribute and the first class, and so a value that no
    row has gets the first class. The probabilities are 0 and 1.

    Parameters
    ----------
    min_bucket : int, default=6
        The fewest rows of its own class in each interval of a numeric column, bar the last.
    nominal, classes
        As for NB.

    Attributes
    ----------
    attribute_ : str or None
        The name of the rule's column. It is None if no column could have a rule.

    References
    ----------
    Holte (1993). Very simple classification rules perform well on most commonly used datasets.
    Machine Learning 11.

    Examples
    --------
    >>> OneR().fit([["sun"], ["sun"], ["rain"]], ["out", "out", "in"]).predict([["sun"]]).tolist()
    ['out']
    """

    def __init__(self, *, min_bucket: int = 6, nominal: Any = None, classes: Any = None) -> None:
        self.min_bucket = min_bucket
        self.nominal = nominal
        self.classes = classes

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        rules = []
        for column, values in enumerate(table.columns()):
            if (labels := table.schema.labels[column]) is not None:
                rules.append(_Rule(column, None, self._count(values, len(labels), y, weights)))
            elif not np.isnan(values).all():
                rules.append(self._numeric_rule(column, values, y, weights))
        self._rule = max(rules, key=lambda rule: rule.counts.max(axis=1).sum(), default=None)
        self._majority = np.bincount(y, weights).argmax()
        self.attribute_ = table.schema.names[self._rule.column] if self._rule else None

    def _count(self, codes: np.ndarray, n: int, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        counts = np.zeros((n + 1, self.n_classes_))
        np.add.at(counts, (codes, y), weights)  # MISSING is -1, and so the last row
        return counts

    def _numeric_rule(
        self, column: int, values: np.ndarray, y: np.ndarray, weights: np.ndarray
    ) -> _Rule:
        distinct = np.unique(values[~np.isnan(values)])
        codes = np.where(np.isnan(values), MISSING, np.searchsorted(distinct, values))
        counts = self._count(codes, len(distinct), y, weights)
        # An interval grows until its class has enough rows, and the next value has another.
        starts, interval = [0], counts[0]
        for i, best in enumerate(counts[1:-1].argmax(axis=1).tolist(), start=1):
            own = interval.argmax()
            if own == best or interval[own] < self.min_bucket:
                interval = interval + counts[i]
            else:
                starts.append(i)
                interval = counts[i]
        # Weka then joins neighbours of one class, which changes no prediction.
        above = np.array(starts[1:], dtype=int)
        cuts = (distinct[above - 1] + distinct[above]) / 2
        return _Rule(column, cuts, np.add.reduceat(counts, [*starts, len(distinct)]))

    def _proba(self, table: Table) -> np.ndarray:
        predicted = np.full(len(table), self._majority)
        if rule := self._rule:
            values = table.columns()[rule.column]
            if rule.cuts is not None:
                intervals = np.searchsorted(rule.cuts, values, side="right")
                values = np.where(np.isnan(values), MISSING, intervals)
            predicted = rule.counts.argmax(axis=1)[values]
        return (predicted[:, None] == np.arange(self.n_classes_)).astype(float)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
