"""Lazy Bayesian rules."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from bayesbench.counts._rows import distinct_rows
from bayesbench.data.table import Table
from bayesbench.learners.bayesian import BayesianClassifier
from bayesbench.learners.lazy.local import LocalBayes
from bayesbench.learners.lazy.recall import Recall
from bayesbench.learners.lazy.rows import make_rows, merge_duplicates
from bayesbench.learners.lazy.rule_search import grow_rules


class LBR(BayesianClassifier):
    """Lazy Bayesian rules: for each test row, naive Bayes on the training rows that match a rule.

    The rule starts empty and grows by conditions `attribute = the test row's value` (Table 1 of
    the paper). A condition qualifies if, on the rows that meet it, naive Bayes trained on those
    alone makes significantly fewer leave-one-out errors than the current model, by a one-tailed
    sign test. The one that saves the most errors is added, until none qualifies. A missing value
    meets no condition.

    The paper leaves these points open, and the readings are ours. The sign test is exact. Ties go
    to the first attribute and the first class. A condition that all the current rows meet is not
    tried. A local model smooths over all declared values and classes. A `sample_weight` counts
    copies, of which one is left out at a time; a row lighter than 1 is left out whole.

    The work is done at prediction. Rows predicted in one call share it, which is much faster than
    a call per row and gives the same answers.

    Parameters
    ----------
    significance : float, default=0.05
        The level of the sign test, at most 0.5. Higher levels give longer rules.
    smoothing : {"m", "laplace"}, default="m"
        For one of k outcomes, seen f times in n: (f + m / k) / (n + m), or (f + 1) / (n + k).
    m : float, default=1.0
        The weight of the m-estimate's uniform prior. Zheng and Webb use 2.
    prior_smoothing : {"m", "laplace"}, default=None
        The estimate of P(y), if it differs from `smoothing`. Zheng and Webb use Laplace's.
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
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Zheng and Webb (2000). Lazy learning of Bayesian rules. Machine Learning 41.

    Examples
    --------
    Naive Bayes cannot learn an exclusive or, but once one attribute is fixed the other decides.

    >>> import pandas as pd
    >>> X = pd.DataFrame({"hall": ["up", "up", "down", "down"], "stairs": ["up", "down"] * 2})
    >>> model = LBR().fit(X, ["dark", "lit", "lit", "dark"], sample_weight=[5] * 4)
    >>> model.predict(X).tolist()
    ['dark', 'lit', 'lit', 'dark']
    >>> model.rules(X[1:3])
    [{'hall': 'up'}, {'hall': 'down'}]
    >>> model.measure("rule_length", X)
    1.0
    """

    def __init__(
        self,
        *,
        significance: float = 0.05,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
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
        self.significance = significance

    def rules(self, X: Any) -> list[dict[str, Hashable]]:
        """For each row, its rule as `{column: label}`, in the order that it was built.

        A numeric column's label is its interval. An empty rule stands for plain naive Bayes.
        """
        codes = self._encode(X).codes
        steps: list[list[int]] = [[]] * len(codes)
        for used, _, tests in grow_rules(self._training, codes, self.significance):
            for test in tests:
                steps[test] = used
        names = self.schema_.names
        labels = [column or () for column in self.schema_.labels]
        return [
            {names[i]: labels[i][row[i]] for i in attributes}
            for row, attributes in zip(codes.tolist(), steps, strict=True)
        ]

    def measure(self, name: str, X: Any) -> float | None:
        """For "rule_length", the mean number of conditions over the rows of `X`; else None.

        It needs no search if these are the rows last predicted.
        """
        if name != "rule_length":
            return None
        codes = self._encode(X).codes
        known = self._recall.get(codes)
        return self._search(codes)[1] if known is None else known

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        rows, n_values = merge_duplicates(table.codes, y, weights), table.schema.n_values
        self._codes = rows[0]
        self._training = make_rows(rows, n_values, n_values, self.n_classes_, *self._terms())
        self._bayes = LocalBayes(n_values, self.n_classes_, *self._terms())
        self._recall = Recall()

    def _proba(self, table: Table) -> np.ndarray:
        return self._search(table.codes)[0]

    def _search(self, codes: np.ndarray) -> tuple[np.ndarray, float]:
        """The probabilities, and the mean length of the rules."""
        first, inverse = distinct_rows(codes)
        distinct, data = codes[first], self._training
        proba, lengths = np.empty((len(first), self.n_classes_)), np.empty(len(first))
        for used, rows, tests in grow_rules(data, distinct, self.significance):
            counts = self._bayes.count(self._codes[rows], data.y[rows], data.weights[rows])
            proba[tests] = self._bayes.proba(*counts, distinct[tests], used)
            lengths[tests] = len(used)
        return proba[inverse], self._recall.note(codes, lengths[inverse])
