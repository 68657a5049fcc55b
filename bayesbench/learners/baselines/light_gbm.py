"""LightGBM, which is optional."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from bayesbench.learners.baselines.base import COUNTS_ROWS, FOLLOWS_COLUMNS, Baseline
from bayesbench.learners.spec import require

# Here, so that no fit is timed with the import. If it fails, `fit` says why.
with suppress(Exception):
    import lightgbm  # noqa: F401


class LightGBM(Baseline):
    """Gradient-boosted trees, grown leaf by leaf.

    This is LightGBM's LGBMClassifier. The library deals with missing numbers.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    learning_rate : float, default=0.1
        The factor on each tree's contribution.
    num_leaves : int, default=31
        The most leaves of a tree.
    max_depth : int, default=-1
        The greatest depth of a tree, or -1 for any.
    min_child_samples : int, default=20
        The fewest rows in a leaf.
    subsample : float, default=1.0
        The share of the rows that each tree sees.
    colsample_bytree : float, default=1.0
        The share of the columns that each tree sees.
    reg_alpha : float, default=0.0
        The L1 penalty on the leaves' values.
    reg_lambda : float, default=0.0
        The L2 penalty on the leaves' values.
    class_weight : default=None
        "balanced", or a weight for each class by its label.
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
    Ke, Meng, Finley, Wang, Chen, Ma, Ye and Liu (2017). LightGBM: A highly efficient gradient
    boosting decision tree. NIPS.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> LightGBM(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _takes_missing = True
    _test_params: ClassVar[Mapping[str, Any]] = {
        "n_estimators": 3,
        "learning_rate": 0.5,
        "min_child_samples": 3,
    }
    _exemptions = COUNTS_ROWS | FOLLOWS_COLUMNS

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        num_leaves: int = 31,
        max_depth: int = -1,
        min_child_samples: int = 20,
        subsample: float = 1.0,
        colsample_bytree: float = 1.0,
        reg_alpha: float = 0.0,
        reg_lambda: float = 0.0,
        class_weight: Any = None,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.num_leaves = num_leaves
        self.max_depth = max_depth
        self.min_child_samples = min_child_samples
        self.subsample = subsample
        self.colsample_bytree = colsample_bytree
        self.reg_alpha = reg_alpha
        self.reg_lambda = reg_lambda
        self.class_weight = class_weight
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        require("lightgbm", "LightGBM")
        from lightgbm import LGBMClassifier

        return LGBMClassifier(
            subsample_freq=int(self.subsample < 1),  # without which `subsample` does nothing
            deterministic=True,
            force_col_wise=True,  # or else a timing picks the method
            n_jobs=1,
            verbose=-1,
            **self._params(),
        )
