"""A multilayer perceptron."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from sklearn.neural_network import MLPClassifier

from bayesbench.learners.baselines.base import FOLLOWS_COLUMNS, HIDES_STEPS, Baseline


class MLP(Baseline):
    """A multilayer perceptron, trained by Adam.

    This is scikit-learn's MLPClassifier. A missing number becomes its column's mean.

    Parameters
    ----------
    hidden_layer_sizes : default=(100,)
        The units of the hidden layer, or a list with those of each.
    activation : str, default="relu"
        "relu", "tanh", "logistic" or "identity".
    alpha : float, default=0.0001
        The strength of the L2 penalty.
    learning_rate_init : float, default=0.001
        Adam's step size.
    max_iter : int, default=1000
        The most epochs. The library's 200 stop short on small data.
    random_state : int, default=None
        The seed. A study sets it.
    scale : str, default=None
        How numbers are scaled: "standard", "minmax" or "none". By default it is "standard", unless
        the study scales them.
    encode : str, default="one_hot"
        How nominal columns become numbers: "one_hot", or "codes" for their labels' positions.
    nominal, classes
        As for NB.

    References
    ----------
    Rumelhart, Hinton and Williams (1986). Learning representations by back-propagating errors.
    Nature 323.

    Examples
    --------
    >>> X, y = [["sun", 21.5], ["rain", None]] * 30, ["out", "in"] * 30
    >>> MLP(random_state=0).fit(X, y).predict([["sun", 21.5]]).tolist()
    ['out']
    """

    _own_scale = "standard"
    _test_params: ClassVar[Mapping[str, Any]] = {
        "hidden_layer_sizes": 8,
        "learning_rate_init": 0.1,
        "max_iter": 15,
    }
    _exemptions = FOLLOWS_COLUMNS | HIDES_STEPS

    def __init__(
        self,
        *,
        hidden_layer_sizes: Any = (100,),
        activation: str = "relu",
        alpha: float = 0.0001,
        learning_rate_init: float = 0.001,
        max_iter: int = 1000,
        random_state: int | None = None,
        scale: str | None = None,
        encode: str = "one_hot",
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.alpha = alpha
        self.learning_rate_init = learning_rate_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.scale = scale
        self.encode = encode
        self.nominal = nominal
        self.classes = classes

    def _estimator(self, X: np.ndarray, y: np.ndarray) -> Any:
        return MLPClassifier(**self._params())
