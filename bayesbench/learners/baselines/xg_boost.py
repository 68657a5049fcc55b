"""XGBoost, which is optional."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from bayesbench.learners.baselines.base import FOLLOWS_COLUMNS, Baseline
from bayesbench.learners.spec import require

# Here, so that no fit is timed with the import. If it fails, `fit` says why.
with suppress(Exception):
    import xgboost  # noqa: F401

_ROUNDS = {"test_weights_equal_repetition": "they agree only to the precision of float32"}


class XGBoost(Baseline):
    """Regularized gradient-boosted trees.

    This is XGBoost's XGBClassifier. The library deals with missing numbers.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    learning_rate : float, default=0.3
        The factor on each tree's contribution.
    max_depth : int, default=6
        The greatest depth of a tree, or 0 for any.
    min_child_weight : float, default=1.0
        The least sum of second derivatives in a leaf.
    gamma : float, default=0.0
        The least gain of a split.
    subsample : float, default=1.0
        The share of the rows that each tree sees.
    colsample_bytree : float, default=1.0
        The share of the columns that each tree sees.
    reg_alpha : float, default=0.0
        The L1 penalty on the leaves' values.
    reg_lambda : float, default=1.0
        The L2 penalty on the leaves' values.
    random_state : int, default=None
        The seed. A study sets it.
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none". By default it is "none", unless the
        study scales them.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    Chen and Guestrin (2016). XGBoost: A scalable tree boosting system. KDD.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> XGBoost(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _takes_missing = True
    _test_params: ClassVar[Mapping[str, Any]] = {"n_estimators": 3}
    _exemptions = FOLLOWS_COLUMNS | _ROUNDS

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.3,
        max_depth: int = 6,
        min_child_weight: float = 1.0,
        gamma: float = 0.0,
        subsample: float = 1.0,
        colsample_bytree: float = 1.0,
        reg_alpha: float = 0.0,
        reg_lambda: float = 1.0,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_child_weight = min_child_weight
        self.gamma = gamma
        self.subsample = subsample
        self.colsample_bytree = colsample_bytree
        self.reg_alpha = reg_alpha
        self.reg_lambda = reg_lambda
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        require("xgboost", "XGBoost")
        from xgboost import XGBClassifier

        return XGBClassifier(n_jobs=1, **self._params())
