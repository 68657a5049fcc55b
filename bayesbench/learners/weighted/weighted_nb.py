"""Weighted naive Bayes, with weights that are given or chosen by a named method."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.learners.weighted.aiswnb import AISWNB
from bayesbench.learners.weighted.base import Weighted
from bayesbench.learners.weighted.cfswnb import CFSWNB
from bayesbench.learners.weighted.gain import GRWNB, MIWNB
from bayesbench.learners.weighted.refwnb import ReFWNB
from bayesbench.learners.weighted.rmwnb import RMWNB
from bayesbench.learners.weighted.sbc import SBC
from bayesbench.learners.weighted.treewnb import TreeWNB
from bayesbench.learners.weighted.wanbia import WANBIA

_FORMS: dict[str, type[Weighted] | type[WANBIA]] = {
    "gain_ratio": GRWNB,
    "mutual_information": MIWNB,
    "cfs": CFSWNB,
    "relieff": ReFWNB,
    "tree": TreeWNB,
    "selective": SBC,
    "random": RMWNB,
    "immune": AISWNB,
    "cll": WANBIA,
}


class WeightedNB(Weighted):
    """Weighted naive Bayes: P(y | x) is proportional to P(y) times the product of P(x_i | y)^w_i.

    A weight of 1 leaves an attribute as naive Bayes has it, and 0 removes it. A missing value is
    left out of its attribute's counts, and its factor is dropped in prediction.

    Parameters
    ----------
    weights : str, array-like of shape (n_features,), dict or Series, default=None
        A number of at least 0 for each column, in order or by name; a column that is not named
        weighs 1, as all do with None. Or a method, which is that of a named form at its defaults:
        "gain_ratio" (`GRWNB`), "mutual_information" (`MIWNB`), "cfs" (`CFSWNB`), "relieff"
        (`ReFWNB`), "tree" (`TreeWNB`), "selective" (`SBC`), "random" (`RMWNB`), "immune"
        (`AISWNB`) or "cll" (`WANBIA`).
    random_state : int, default=None
        The seed of a method that draws at random. With None, each of its fits differs.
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
    Given sun, "in" scores 2/5 * (1/3)^2 and "out" scores 3/5 * (3/4)^2, which is 32 to 243.

    >>> model = WeightedNB([2], smoothing="laplace")
    >>> model = model.fit([["sun"], ["sun"], ["rain"]], ["out", "out", "in"])
    >>> (model.predict_proba([["sun"]]) * 275).round(9).tolist()
    [[32.0, 243.0]]
    """

    def __init__(
        self,
        weights: Any = None,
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
        self.weights = weights
        self.random_state = random_state

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        if isinstance(self.weights, str):
            form = _FORMS[self.weights]()
            if hasattr(form, "random_state"):
                form.random_state = self.random_state
            form._estimate(rows, smoothing)
            return form.weights_
        if self.weights is None:
            return np.ones(rows.n_attributes)
        names, ids = self._encoder.schema.names, list(self._encoder.ids)
        if hasattr(self.weights, "keys"):
            return np.delete(_by_name(dict(self.weights), names), ids)
        if len(self.weights) != len(names):
            raise BayesbenchError(
                f"WeightedNB has {len(self.weights)} weights, but X has {len(names)} "
                "columns. Give one for each column, or a dict by name."
            )
        return np.delete(np.array(self.weights, dtype=np.float64), ids)


def _by_name(given: Mapping[Hashable, float], names: tuple[str, ...]) -> np.ndarray:
    weights = np.ones(len(names))
    for key, weight in given.items():
        if str(key) not in names:
            raise BayesbenchError(
                f"WeightedNB's weights name '{key}', which is no column. {suggest(str(key), names)}"
            )
        weights[names.index(str(key))] = weight
    return weights
