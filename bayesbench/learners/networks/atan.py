"""Averaged tree-augmented naive Bayes."""

from bayesbench.counts import Parents, Rows, conditional_mutual_information, maximum_spanning_tree
from bayesbench.learners.networks.ensemble import NetworkEnsemble


class ATAN(NetworkEnsemble):
    """Averaged TAN: the mean posterior of a TAN for each choice of root.

    In our reading all members direct the one tree that TAN finds, so they differ only through
    smoothing. Growing a tree from each root could give another only where weights tie.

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
    Jiang, Cai, Wang and Zhang (2012). Improving tree augmented naive Bayes for class probability
    estimation. Knowledge-Based Systems 26.

    Duan and Wang (2017). K-dependence Bayesian classifier ensemble. Entropy 19.

    Examples
    --------
    >>> X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], ["same", "no", "no", "same"]
    >>> [network.parents for network in ATAN().fit(X, y).networks_]
    [((), (0,)), ((1,), ())]
    """

    def _search(self, rows: Rows) -> list[Parents]:
        tree = maximum_spanning_tree(conditional_mutual_information(rows), root=0)
        return [_rerooted(tree, root) for root in range(rows.n_attributes)]


def _rerooted(tree: Parents, root: int) -> Parents:
    """The same tree with its arcs pointing away from `root`: only those above it turn round."""
    turned, path = Parents(tree), [root]
    turned[root] = ()
    while tree[path[-1]]:
        (parent,) = tree[path[-1]]
        turned[parent] = (path[-1],)
        path.append(parent)
    turned.order = tuple(dict.fromkeys([*path, *tree.order]))
    return turned
