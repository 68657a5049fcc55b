"""CIDIM: control of induction by sample division."""

import numpy as np

from bayesbench.data.table import Table
from bayesbench.learners.cidim.base import CIDIMLearner


class CIDIM(CIDIMLearner):
    """A small decision tree, built on half of the rows and held in check by the other half.

    The rows are divided at random, class by class, into a construction and a control half. A
    split divides an attribute's values into groups of consecutive values. It is made only if, on
    the node's control rows, the accuracy or the mean probability of the true class rises and
    neither falls (the paper's absolute and relative indexes, equations 1 and 2).

    The paper leaves the rest open, and this is our reading:

    - Boundaries are added one at a time, each where it lowers the construction rows' class entropy
      most. The attribute whose groups leave the least entropy is the only one tried on the
      control rows. It may be split again lower down.
    - Unordered attributes are grouped too, in their declared order. Missing is one more value,
      placed last. If an attribute was never missing in training, a row that lacks it goes down
      every branch, in proportion to their weights.
    - A leaf predicts the unsmoothed class frequencies of its construction rows.
    - Of tied classes, only the first counts as correct. Equation 1 credits them all, which can
      keep a root with two equal classes from ever being split.
    - A row's weight is a number of copies, which may fall in different halves. Equal rows are
      merged, and a weight of 2.4 is then three copies of 0.8. Beyond a total weight of 2**22,
      copies grow heavier instead of more numerous.

    Parameters
    ----------
    grouping : {"entropy", "control"}, default="entropy"
        The "improvement" that a boundary must bring. With "entropy" it must lower the entropy,
        which gives about the paper's accuracies and numbers of leaves. With "control", each one
        after the first must also improve the indexes; that is often more accurate than the paper.
    random_state : int, default=None
        The seed. With None, every fit differs.
    discretize : {"mdl", "equal_width", "equal_frequency"}, default="mdl"
        How numeric columns are cut.
    bins : int, default=10
        The number of bins, unless `discretize` is "mdl".
    nominal : bool, "all", or a list of names, positions or flags, default=None
        The nominal columns, if their types do not tell.
    classes : list, default=None
        All the classes, if some that no row has are to count, as they do in Weka.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    n_leaves_ : float
        The number of leaves.

    References
    ----------
    Ramos-Jiménez, del Campo-Ávila and Morales-Bueno (2006). FE-CIDIM: fast ensemble of CIDIM
    classifiers. International Journal of Systems Science 37(13). Section 2.

    Examples
    --------
    The leaves show the weights of the construction half.

    >>> X, y = [["fog"], ["rain"], ["sun"]] * 20, ["in", "in", "out"] * 20
    >>> print(CIDIM(random_state=0).fit(X, y).to_text())
    x0 in {fog, rain}: in (20)
    x0 = sun: out (10)
    """

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        grower = self._grower(table, y, weights)
        grower.grow()
        self._trees = [grower.keep().tree]
