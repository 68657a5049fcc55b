"""KDB with the attribute order of the k-dependence forest."""

from typing import Any

from bayesbench.counts import Parents, Rows, mutual_information
from bayesbench.counts._search import chained_order, ranking
from bayesbench.counts._structure import information_of, strongest_parents
from bayesbench.learners.networks.kdb import KDB


class KDBS(KDB):
    """KDB with the attributes in the order that KDF gives them.

    The first is KDB's: the one with the highest I(X_i; Y). Each next one has the highest sum of
    I(X_j; Y | X_p) over the X_p already placed. Parents are chosen as in KDB. Ties, the smoothing
    and the back-off are our reading, as there.

    Parameters
    ----------
    k : int, default=2
        The most parents of an attribute, besides the class. 0 gives naive Bayes.
    parent_rule : {"any", "ancestors", "ancestors_literal"}, default="any"
        Where the parents after the first come from: any earlier attribute, or as in KDF.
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
    Duan and Wang (2017). K-dependence Bayesian classifier ensemble. Entropy 19.

    Examples
    --------
    The second column repeats the first, so it tells nothing more and goes last.

    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1], [1, 1, 1]]
    >>> y = ["no", "no", "no", "yes", "yes"]
    >>> KDBS(nominal=True).fit(X, y).network_.order
    (0, 2, 1)
    """

    def __init__(
        self,
        *,
        k: int = 2,
        parent_rule: str = "any",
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
            k=k,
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
        self.parent_rule = parent_rule

    def _search(self, rows: Rows) -> Parents:
        gains = information_of(rows).with_class_given  # I(X_j; Y | X_p), at [p, j]
        order = chained_order(gains, ranking(mutual_information(rows))[0])
        return strongest_parents(rows, order, self.k, self.parent_rule)
