"""The k-dependence Bayesian classifier."""

from typing import Any

import numpy as np

from bayesbench.counts import Parents, Rows, Smoothing, conditional, count, kdb_parents, log_product
from bayesbench.learners.explanation import Explained
from bayesbench.learners.networks.base import NetworkClassifier


class KDB(NetworkClassifier, Explained):
    """The k-dependence Bayesian classifier: each attribute has up to k others as parents.

    The attributes are ordered by I(X_i; Y), from the highest. Each takes the k earlier ones with
    the highest I(X_i; X_j | Y), with no threshold. Ties, which go to the earlier attribute, the
    smoothing and the back-off are our reading. Memory follows the combinations of values that
    occur, so k may be large.

    Parameters
    ----------
    k : int, default=2
        The most parents of an attribute, besides the class. 0 gives naive Bayes.
    back_off : bool, default=True
        If the parents' values never occurred together in training, drop parents from the weakest
        until they did. Otherwise the factor is the same for every class.
    missing : {"impute", "category"}, default="impute"
        Replace a missing value by the training mode (or mean, before cutting), or count it as one
        more value. A column that had none in training takes its mode either way.
    smoothing : {"m", "laplace"}, default="m"
        For one of v outcomes, seen f times in n: (f + m / v) / (n + m), or (f + 1) / (n + v).
    m : float, default=1.0
        The weight of the m-estimate's uniform prior.
    prior_smoothing : {"m", "laplace"}, default=None
        The estimate of P(y), if it differs from `smoothing`.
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
    network_ : Network
        The `order`, the `parents` and their weights. `to_dot()` exports it; `draw()` draws it.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Sahami (1996). Learning limited dependence Bayesian classifiers. Proceedings of KDD-96.

    Examples
    --------
    Naive Bayes cannot learn whether two attributes agree. One parent is enough.

    >>> X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], ["same", "no", "no", "same"]
    >>> [KDB(k=k).fit(X, y).score(X, y) for k in (0, 1)]
    [0.5, 1.0]
    """

    def __init__(
        self,
        *,
        k: int = 2,
        back_off: bool = True,
        missing: str = "impute",
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            back_off=back_off,
            missing=missing,
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.k = k

    def _search(self, rows: Rows) -> Parents:
        return kdb_parents(rows, self.k)

    def _estimate(self, rows: Rows, smoothing: Smoothing) -> None:
        parents = self._search(rows)
        self._keep_structure(rows, parents)
        families = [[], *([*its_parents, child] for child, its_parents in enumerate(parents))]
        self._tables = [  # P(y), and each P(x_i | its parents, y)
            conditional(count(rows, family), smoothing, back_off=self.back_off)
            for family in families
        ]

    def _joint_log_likelihood(self, codes: np.ndarray) -> np.ndarray:
        return log_product(self._tables, codes)

    def _product(self) -> list[Any]:
        return self._tables
