"""Tree-augmented naive Bayes."""

from collections.abc import Mapping
from typing import Any, ClassVar

from bayesbench.counts._information import Information
from bayesbench.counts._search import spanning_tree
from bayesbench.learners.networks.base import SingleNetwork, Structure


class TAN(SingleNetwork):
    """Tree-augmented naive Bayes: each attribute but the first has one other as a parent.

    The arcs form a spanning tree of the greatest total I(X_i; X_j | Y). The source leaves the root
    and ties open. Ours grows from the first column; a tie keeps the parent that joined first and
    takes the leftmost child; arcs of weight 0 stay. The smoothing is our choice too.

    Parameters
    ----------
    back_off : bool, default=False
        If the parent's value never occurred in training, use P(x_i | y). Otherwise the factor is
        the same for every class.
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
    Friedman, Geiger and Goldszmidt (1997). Bayesian network classifiers. Machine Learning 29.

    Examples
    --------
    Only the last factor tells the classes apart. Given "a" and "a", it is 1/3 against 2/3.

    >>> X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], ["same", "no", "no", "same"]
    >>> model = TAN(smoothing="laplace").fit(X, y)
    >>> model.network_.arcs
    [('x0', 'x1', 1.0)]
    >>> (model.predict_proba([["a", "a"]]) * 3).round(9).tolist()
    [[1.0, 2.0]]
    """

    _exemptions: ClassVar[Mapping[str, str]] = {
        "test_column_order": "the first column is the root, and smoothing depends on the root"
    }

    def __init__(
        self,
        *,
        back_off: bool = False,
        missing: str = "impute",
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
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
        )

    def _search(self, information: Information) -> list[Structure]:
        return [spanning_tree(information.between_given_class, 0)]
