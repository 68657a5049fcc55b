"""The most frequent class."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from bayesbench.data.table import Table
from bayesbench.learners.base import Learner


class Majority(Learner):
    """Predicts the most frequent class, and gives the classes' shares as probabilities.

    This is scikit-learn's DummyClassifier. Weka calls it ZeroR, and adds one to each count.

    Parameters
    ----------
    nominal, classes
        As for NB.

    References
    ----------
    Witten and Frank (2005). Data Mining: Practical Machine Learning Tools and Techniques. Morgan
    Kaufmann.

    Examples
    --------
    >>> Majority().fit([["sun"]] * 4, ["out", "out", "out", "in"]).predict_proba([["rain"]])
    array([[0.25, 0.75]])
    """

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        model = DummyClassifier().fit(table.codes, y, weights)
        self._shares = np.zeros(self.n_classes_)
        self._shares[model.classes_] = model.class_prior_

    def _proba(self, table: Table) -> np.ndarray:
        return np.tile(self._shares, (len(table), 1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
