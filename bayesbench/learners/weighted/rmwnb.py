"""Random weights, as a control."""

from typing import Any, ClassVar

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.learners.weighted.base import Weighted, stream_of


class RMWNB(Weighted):
    """Naive Bayes with weights drawn uniformly from (0, 1]: what no search at all achieves.

    In our reading the weights are drawn anew at every fit.

    Parameters
    ----------
    random_state : int, default=None
        The seed. With None, every fit differs.
    smoothing, m, prior_smoothing, discretize, bins, nominal, classes
        As for `NB`.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        The weight of each column.

    References
    ----------
    Wu, Pan, Zhu, Cai, Zhang and Zhang (2015). Self-adaptive attribute weighting for naive Bayes
    classification. Expert Systems with Applications 42.

    Examples
    --------
    >>> model = RMWNB(random_state=0).fit([["sun"], ["rain"]], ["out", "in"])
    >>> bool(0 < model.weights_[0] <= 1), model.predict([["sun"]]).tolist()
    (True, ['out'])
    """

    _exemptions: ClassVar = {"test_column_order": "weights are drawn in the order of the columns"}

    def __init__(
        self,
        *,
        random_state: int | None = None,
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
        self.random_state = random_state

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        return 1 - stream_of(self.random_state).random_sample(rows.n_attributes)
