"""scikit-learn's tree, and its ensembles of trees."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
)
from sklearn.tree import DecisionTreeClassifier

from bayesbench.learners.baselines.base import (
    COUNTS_ROWS,
    FITS_EVERY_ROW,
    FOLLOWS_COLUMNS,
    HIDES_STEPS,
    Baseline,
)


class CART(Baseline):
    """A binary decision tree, by default unpruned.

    This is scikit-learn's DecisionTreeClassifier. The library deals with missing numbers.

    Parameters
    ----------
    criterion : str, default="gini"
        What a split lowers.
    max_depth : int, default=None
        The greatest depth of a tree.
    min_samples_split : int, default=2
        The fewest rows that are split.
    min_samples_leaf : int, default=1
        The fewest rows in a leaf.
    max_features : default=None
        How many columns a split tries: a count, a share, "sqrt", "log2", or None for all.
    ccp_alpha : float, default=0.0
        The cost of a leaf in cost-complexity pruning.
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
    Breiman, Friedman, Olshen and Stone (1984). Classification and Regression Trees. Wadsworth.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> CART(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _takes_missing = True
    _exemptions = FOLLOWS_COLUMNS | FITS_EVERY_ROW

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: Any = None,
        ccp_alpha: float = 0.0,
        class_weight: Any = None,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.ccp_alpha = ccp_alpha
        self.class_weight = class_weight
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return DecisionTreeClassifier(**self._params())


class AdaBoost(Baseline):
    """Multi-class AdaBoost (SAMME), by default of stumps.

    This is scikit-learn's AdaBoostClassifier. A missing number becomes its column's mean.

    Parameters
    ----------
    n_estimators : int, default=50
        The number of trees.
    learning_rate : float, default=1.0
        The factor on each tree's contribution.
    max_depth : int, default=1
        The greatest depth of a tree.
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
    Zhu, Zou, Rosset and Hastie (2009). Multi-class AdaBoost. Statistics and Its Interface 2.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> AdaBoost(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _test_params: ClassVar[Mapping[str, Any]] = {"n_estimators": 4}

    def __init__(
        self,
        *,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        max_depth: int | None = 1,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        tree = DecisionTreeClassifier(max_depth=self.max_depth)
        return AdaBoostClassifier(tree, **self._params("max_depth"))

    def _fit_estimator(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> None:
        try:
            super()._fit_estimator(X, y, weights)
        except ValueError as error:
            if "worse than random" not in str(error):
                raise
            self._fit_shares(y, weights)  # not even the first tree beats chance, as on parity


class ExtraTrees(Baseline):
    """Extremely randomized trees.

    This is scikit-learn's ExtraTreesClassifier. The library deals with missing numbers.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    criterion : str, default="gini"
        What a split lowers.
    max_depth : int, default=None
        The greatest depth of a tree.
    min_samples_split : int, default=2
        The fewest rows that are split.
    min_samples_leaf : int, default=1
        The fewest rows in a leaf.
    max_features : default="sqrt"
        How many columns a split tries: a count, a share, "sqrt", "log2", or None for all.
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
    Geurts, Ernst and Wehenkel (2006). Extremely randomized trees. Machine Learning 63.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> ExtraTrees(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _takes_missing = True
    _test_params: ClassVar[Mapping[str, Any]] = {"n_estimators": 3}
    _exemptions = FOLLOWS_COLUMNS | FITS_EVERY_ROW

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: Any = "sqrt",
        class_weight: Any = None,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.class_weight = class_weight
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return ExtraTreesClassifier(**self._params())


class HistGB(Baseline):
    """Gradient-boosted trees on histograms.

    This is scikit-learn's HistGradientBoostingClassifier. The library deals with missing numbers.

    Parameters
    ----------
    learning_rate : float, default=0.1
        The factor on each tree's contribution.
    max_iter : int, default=100
        The number of rounds.
    max_leaf_nodes : int, default=31
        The most leaves of a tree.
    max_depth : int, default=None
        The greatest depth of a tree.
    min_samples_leaf : int, default=20
        The fewest rows in a leaf.
    l2_regularization : float, default=0.0
        The L2 penalty on the leaves' values.
    max_features : float, default=1.0
        The share of the columns that a split tries.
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
    Friedman (2001). Greedy function approximation: A gradient boosting machine. Annals of
    Statistics 29.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> HistGB(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _takes_missing = True
    _test_params: ClassVar[Mapping[str, Any]] = {
        "max_iter": 3,
        "learning_rate": 0.5,
        "min_samples_leaf": 3,
    }
    _exemptions = COUNTS_ROWS | FOLLOWS_COLUMNS | HIDES_STEPS

    def __init__(
        self,
        *,
        learning_rate: float = 0.1,
        max_iter: int = 100,
        max_leaf_nodes: int | None = 31,
        max_depth: int | None = None,
        min_samples_leaf: int = 20,
        l2_regularization: float = 0.0,
        max_features: float = 1.0,
        class_weight: Any = None,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.max_leaf_nodes = max_leaf_nodes
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.l2_regularization = l2_regularization
        self.max_features = max_features
        self.class_weight = class_weight
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        params = self._params() | {"max_features": float(self.max_features)}
        # The library's early stopping would fail on a class with one row.
        return HistGradientBoostingClassifier(early_stopping=False, **params)
