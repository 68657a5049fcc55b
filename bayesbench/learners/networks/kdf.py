"""The k-dependence forest."""

from typing import Any

from bayesbench.counts import Parents, Rows
from bayesbench.counts._search import chained_order
from bayesbench.counts._structure import information_of, strongest_parents
from bayesbench.learners.networks.ensemble import NetworkEnsemble


class KDF(NetworkEnsemble):
    """The k-dependence forest: the mean posterior of a k-dependence network for each root.

    After the root, each next attribute has the highest sum of I(X_j; Y | X_p) over the X_p already
    placed (the paper's Algorithm 1). Its first parent is the placed attribute with the highest
    I(X_i; X_j | Y), and the others are the best of that parent's ancestors (Algorithm 2). Ties,
    the smoothing and the back-off are our reading, as in KDB.

    Parameters
    ----------
    k : int, default=2
        The most parents of an attribute, besides the class. 0 gives naive Bayes.
    parent_rule : {"any", "ancestors", "ancestors_literal"}, default="ancestors"
        Where the parents after the first come from: "ancestors" takes min(d, k - 1) of the first
        parent's d ancestors, as the paper's example does; "ancestors_literal" takes min(d, k) - 1,
        as its step 2(e) says; "any" takes any earlier attribute, as KDB does.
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
    networks_ : list of Network
        A member per root column, each with its `order`, `parents`, weights, `to_dot` and `draw`.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Duan and Wang (2017). K-dependence Bayesian classifier ensemble. Entropy 19.

    Examples
    --------
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1], [1, 1, 1]]
    >>> y = ["no", "no", "no", "yes", "yes"]
    >>> [network.order for network in KDF(nominal=True).fit(X, y).networks_]
    [(0, 2, 1), (1, 2, 0), (2, 0, 1)]
    """

    def __init__(
        self,
        *,
        k: int = 2,
        parent_rule: str = "ancestors",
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
        self.parent_rule = parent_rule

    def _search(self, rows: Rows) -> list[Parents]:
        gains = information_of(rows).with_class_given  # I(X_j; Y | X_p), at [p, j]
        orders = [chained_order(gains, root) for root in range(rows.n_attributes)]  # Algorithm 1
        return [strongest_parents(rows, order, self.k, self.parent_rule) for order in orders]
