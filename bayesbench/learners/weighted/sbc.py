"""Selective naive Bayes: every weight is 0 or 1."""

from typing import Any, ClassVar

import numpy as np

from bayesbench.counts import Rows, Smoothing
from bayesbench.counts._naive import table_rows, value_offsets
from bayesbench.counts._rows import TIE
from bayesbench.learners.weighted.base import Weighted, naive_logs
from bayesbench.learners.weighted.cfs import cfs_subset
from bayesbench.learners.weighted.depths import sampled_depths
from bayesbench.support.kernels import kernel


class SBC(Weighted):
    """The selective Bayesian classifier: naive Bayes on a subset of the attributes.

    Wu et al. cite Langley and Sage's forward selection, but describe a filter of bagged decision
    trees. Their printed accuracies fit neither, but correlation-based selection. The default
    follows the description, and its numbers are our reading. So is keeping every attribute when
    the trees or the correlations select none. A row's weight is a number of copies.

    Parameters
    ----------
    selection : {"trees", "forward", "cfs"}, default="trees"
        "trees" keeps the attributes that any of some C4.5 trees tests near its root. "forward"
        starts from none, and adds the one that gives the best training accuracy for as long as
        that does not fall; of equally good ones it takes the first. "cfs" adds attributes in the
        order of `CFSWNB` while the merit rises. Then, from the most correlated with the class down,
        it adds each that is no more correlated with a kept one than with the class. Only "trees"
        uses the next five.
    n_trees : int, default=5
        The number of trees.
    sample_fraction : float, default=0.1
        The size of each tree's sample, drawn with replacement, as a fraction of the rows.
    max_depth : int, default=3
        The deepest level whose tests count. The root is level 1.
    prune : bool, default=False
        Whether the trees are pruned.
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
    Langley and Sage (1994). Induction of selective Bayesian classifiers. Proceedings of the Tenth
    Conference on Uncertainty in Artificial Intelligence.

    Wu, Pan, Zhu, Cai, Zhang and Zhang (2015). Self-adaptive attribute weighting for naive Bayes
    classification. Expert Systems with Applications 42.

    Examples
    --------
    >>> X = [["sun", "mon"], ["sun", "tue"], ["rain", "mon"], ["rain", "tue"]] * 50
    >>> SBC(random_state=0).fit(X, ["out", "out", "in", "in"] * 50).weights_.tolist()
    [1.0, 0.0]
    """

    _exemptions: ClassVar = {"test_column_order": "rows are sorted by their columns, then drawn"}

    def __init__(
        self,
        *,
        selection: str = "trees",
        n_trees: int = 5,
        sample_fraction: float = 0.1,
        max_depth: int = 3,
        prune: bool = False,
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
        self.selection = selection
        self.n_trees = n_trees
        self.sample_fraction = sample_fraction
        self.max_depth = max_depth
        self.prune = prune
        self.random_state = random_state

    def _choose(self, rows: Rows, smoothing: Smoothing) -> np.ndarray:
        if self.selection == "forward":
            return _select_forward(rows.merged(), smoothing)
        if self.selection == "cfs":
            kept = cfs_subset(rows)
        else:
            depths = sampled_depths(
                rows, self.n_trees, self.sample_fraction, self.prune, self.random_state
            )
            kept = depths.min(axis=0) <= self.max_depth
        return kept.astype(np.float64) if kept.any() else np.ones(len(kept))


def _select_forward(rows: Rows, smoothing: Smoothing) -> np.ndarray:
    log_prior, logs = naive_logs(rows, smoothing)
    # A missing value reads a last row of zeros.
    logs = np.vstack([logs, np.zeros(rows.n_classes)])
    value_ids = table_rows(rows.codes, value_offsets(rows.n_values))
    shares = rows.weights / rows.weights.sum()
    scores = np.tile(log_prior, (len(value_ids), 1))
    all_missing = np.full((len(value_ids), 1), len(logs) - 1, dtype=value_ids.dtype)
    accuracy = _accuracies(scores, all_missing, logs, rows.y, shares)[0]
    chosen = np.zeros(rows.n_attributes)
    while len(left := np.flatnonzero(chosen == 0)):
        accuracies = _accuracies(scores, value_ids.take(left, axis=1), logs, rows.y, shares)
        best = (accuracies >= accuracies.max() - TIE).argmax()
        if accuracies[best] < accuracy - TIE:
            break
        accuracy, chosen[left[best]] = accuracies[best], 1
        scores += logs.take(value_ids[:, left[best]], axis=0)
    return chosen


@kernel
def _accuracies(
    scores: np.ndarray, value_ids: np.ndarray, logs: np.ndarray, y: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """The accuracy with each column of `value_ids` in turn added to the scores."""
    accuracies = np.zeros(value_ids.shape[1])
    for row in range(len(value_ids)):
        own = y[row]
        for i in range(value_ids.shape[1]):
            value_id = value_ids[row, i]
            score, n_ahead = scores[row, own] + logs[value_id, own], 0
            for c in range(scores.shape[1]):
                n_ahead += scores[row, c] + logs[value_id, c] - score > (-TIE if c < own else TIE)
            accuracies[i] += shares[row] * (n_ahead == 0)
    return accuracies
