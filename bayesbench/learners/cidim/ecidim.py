"""E-CIDIM: an ensemble of CIDIM trees, in which better trees replace worse ones."""

from typing import Any

import numpy as np

from bayesbench.counts._rows import TIE
from bayesbench.data.table import Table
from bayesbench.learners.cidim.base import CIDIMLearner
from bayesbench.learners.cidim.growth import Member
from bayesbench.learners.trees.routing import Router
from bayesbench.learners.trees.tree import Tree


class ECIDIM(CIDIMLearner):
    """CIDIM trees, each grown from its own random halves of the same rows.

    It starts with half of `n_trees`, rounded up. A further tree joins if its error rate is below
    that of the worst member, which leaves if there are then too many. Growth stops when `attempts`
    trees in a row have failed to join.

    The paper does not say on which rows a tree is judged, nor what the weight of a rule is. Our
    reading: error rates are those on all the training rows, of both halves; the worst of equals is
    the oldest; a rule's weight is its leaf's accuracy on the training rows that reach it. See
    `CIDIM` for the trees.

    Parameters
    ----------
    n_trees : int, default=20
        The most trees that are kept.
    attempts : int, default=5
        The number of consecutive failures that ends the search. With 0, the first trees are all.
    voting : {"uniform", "tree", "rule"}, default="uniform"
        The trees' probabilities are averaged with equal weights, or weighted by each tree's
        accuracy, or by that of the leaf that the row reaches.
    grouping, random_state, discretize, bins, nominal, classes
        As for `CIDIM`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    n_trees_ : int
        The number of trees kept. `to_text(i)` prints one; they are numbered from the oldest.
    n_grown_ : int
        The number of trees grown, whether kept or not.
    tree_errors_ : ndarray of shape (n_trees_,)
        Each kept tree's error rate on the training rows.
    n_leaves_ : float
        The mean number of leaves per tree.

    References
    ----------
    Ramos-Jiménez, del Campo-Ávila and Morales-Bueno (2006). FE-CIDIM: fast ensemble of CIDIM
    classifiers. International Journal of Systems Science 37(13). Algorithm 2.

    Examples
    --------
    The first ten trees make no error, so the next five all fail.

    >>> model = ECIDIM(random_state=0).fit([["sun"], ["rain"]] * 20, ["out", "in"] * 20)
    >>> model.n_trees_, model.n_grown_, model.predict_proba([["sun"]]).tolist()
    (10, 15, [[0.0, 1.0]])
    """

    def __init__(
        self,
        n_trees: int = 20,
        *,
        attempts: int = 5,
        voting: str = "uniform",
        grouping: str = "entropy",
        random_state: int | None = None,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            grouping=grouping,
            random_state=random_state,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.n_trees = n_trees
        self.attempts = attempts
        self.voting = voting

    def _error_to_beat(self, worst: float) -> float:
        return worst

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        grower = self._grower(table, y, weights)
        members = []
        for _ in range((self.n_trees + 1) // 2):
            grower.grow()
            members.append(grower.keep())
        failures = 0
        while failures < self.attempts:
            worst = max([member.error for member in members])
            if grower.grow() < self._error_to_beat(worst) - TIE:
                failures = 0
                if len(members) == self.n_trees:
                    del members[next(i for i, m in enumerate(members) if m.error >= worst - TIE)]
                members.append(grower.keep())
            else:
                failures += 1
        self.n_grown_ = grower.n_grown
        self.tree_errors_ = np.array([member.error for member in members])
        self._trees = [member.tree for member in members]
        self._voters = [self._voter(member) for member in members]

    def _voter(self, member: Member) -> Tree:
        """The tree, with each node's prediction scaled by the weight of its vote."""
        tree = member.tree
        if self.voting == "uniform":
            return tree
        by_rule = self.voting == "rule"
        scale = member.accuracy.repeat(np.diff(tree.class_start)) if by_rule else 1 - member.error
        return tree._replace(class_weight=tree.class_weight * scale)

    def _proba(self, table: Table) -> np.ndarray:
        total = Router(table, self.n_classes_, merge=len(self._voters) > 2).sum_proba(self._voters)
        total /= total.sum(axis=1, keepdims=True)
        return total
