"""k nearest neighbours."""

from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from bayesbench.learners.baselines.base import Baseline


class KNN(Baseline):
    """k nearest neighbours.

    This is scikit-learn's KNeighborsClassifier. A missing number becomes its column's mean.

    Parameters
    ----------
    k : int, default=5
        The number of neighbours, or all the rows if they are fewer.
    weights : str, default="uniform"
        "distance" weighs a vote by the inverse of the distance.
    p : float, default=2.0
        The power of the Minkowski distance: 1 is Manhattan, and 2 is Euclidean.
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none". By default it is "standard", unless
        the study scales them.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    Cover and Hart (1967). Nearest neighbor pattern classification. IEEE Transactions on Information
    Theory 13.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> KNN().fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _own_scale = "standard"

    def __init__(
        self,
        *,
        k: int = 5,
        weights: str = "uniform",
        p: float = 2.0,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.k = k
        self.weights = weights
        self.p = p
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return KNeighborsClassifier(min(self.k, len(y)), **self._params("k"))
