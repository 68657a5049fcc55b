"""The Bayesian tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from bayesbench.data.table import Table
from bayesbench.learners.bayesian import BayesianClassifier
from bayesbench.learners.lazy.local import LocalBayes
from bayesbench.learners.lazy.rows import make_rows, make_tables, merge_duplicates
from bayesbench.learners.lazy.splitting import best_split


@dataclass
class _Node:
    path: list[int]  # the attributes tested above
    class_counts: np.ndarray
    # F(x_i, y) without its zeros, which are most of a small leaf's table.
    places: np.ndarray
    counts: np.ndarray
    attribute: int = -1
    # By value: the child's position among the nodes, and its share of the known weight.
    branches: dict[int, tuple[int, float]] = field(default_factory=dict)


def _branch_rows(values: np.ndarray, branches: list[int]) -> Iterator[tuple[int, np.ndarray]]:
    """Each branch that gets rows, and their positions: those with its value, or with none."""
    order = values.argsort(kind="stable")
    ordered = values[order]
    missing = order[: ordered.searchsorted(0)]
    starts, stops = ordered.searchsorted(branches), ordered.searchsorted(branches, "right")
    for value, start, stop in zip(branches, starts.tolist(), stops.tolist(), strict=True):
        if stop > start or len(missing):
            yield value, np.sort(np.concatenate([order[start:stop], missing]))


class BT(BayesianClassifier):
    """A decision tree with naive Bayes at its leaves: Zheng and Webb's version of NBTree.

    A node's errors are the leave-one-out errors of naive Bayes on its rows, without the
    attributes tested above it. A split has a branch per value, and the one with the fewest errors
    in all is made if it saves enough. A row that lacks the tested value goes down every branch
    in the training proportions, as in C4.5. There is no pruning.

    The paper leaves these points open, and the readings are ours. A split needs two branches with
    rows. A branch without rows is a leaf that uses its parent's model. Posteriors are normalised
    before branches are mixed. Ties go to the first attribute and the first class. A local model
    smooths over all declared values and classes. A row that is shared out is left out, and
    charged for an error, by its share. A `sample_weight` counts copies, of which one is left out
    at a time; a row lighter than 1 is left out whole.

    Parameters
    ----------
    min_split : float, default=30
        The least weight of rows at which a node may be split.
    min_reduction : float, default=0.05
        The least fraction of a node's errors that a split must save. It must save some.
    smoothing : {"m", "laplace"}, default="m"
        For one of k outcomes, seen f times in n: (f + m / k) / (n + m), or (f + 1) / (n + k).
    m : float, default=1.0
        The weight of the m-estimate's uniform prior. Zheng and Webb use 2.
    prior_smoothing : {"m", "laplace"}, default=None
        The estimate of P(y), if it differs from `smoothing`. Zheng and Webb use Laplace's.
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
    n_leaves_ : int
        The number of leaves, those without rows included.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Kohavi (1996). Scaling up the accuracy of naive-Bayes classifiers: a decision-tree hybrid. KDD.

    Zheng and Webb (2000). Lazy learning of Bayesian rules. Machine Learning 41, section 5.1.

    Examples
    --------
    Naive Bayes cannot learn an exclusive or, but below a split on one attribute the other decides.

    >>> import pandas as pd
    >>> X = pd.DataFrame({"hall": ["up", "up", "down", "down"], "stairs": ["up", "down"] * 2})
    >>> model = BT().fit(X, ["dark", "lit", "lit", "dark"], sample_weight=[10] * 4)
    >>> print(model.to_text())
    hall = down: NB (dark 10, lit 10)
    hall = up: NB (dark 10, lit 10)
    """

    def __init__(
        self,
        *,
        min_split: float = 30,
        min_reduction: float = 0.05,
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
        self.min_split = min_split
        self.min_reduction = min_reduction

    def to_text(self) -> str:
        """The tree, a line per branch. A leaf shows the weight of each class that it has."""
        check_is_fitted(self)
        root = self._nodes[0]
        return "\n".join(self._lines(root)) if root.branches else self._describe(root)

    def measure(self, name: str, X: Any = None) -> float | None:
        """For "leaves", `n_leaves_`; else None."""
        check_is_fitted(self)
        return float(self.n_leaves_) if name == "leaves" else None

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        merged, n_values = merge_duplicates(table.codes, y, weights), table.schema.n_values
        codes, y, weights, _ = merged
        data = make_rows(merged, n_values, n_values, self.n_classes_, *self._terms())
        tables = make_tables(data)
        self._bayes = LocalBayes(n_values, self.n_classes_, *self._terms())
        self._nodes: list[_Node] = []
        self.n_leaves_ = 1

        def add_node(path: list[int], rows: np.ndarray, shares: np.ndarray) -> int:
            present = weights[rows] * shares
            counted = self._bayes.count_sparsely(codes.take(rows, axis=0), y[rows], present)
            self._nodes.append(_Node(path, *counted))
            if self._nodes[-1].class_counts.sum() >= self.min_split - data.slack:
                pending.append((self._nodes[-1], rows, shares))
            return len(self._nodes) - 1

        pending: list[tuple[_Node, np.ndarray, np.ndarray]] = []
        add_node([], np.arange(len(y)), np.ones(len(y)))
        while pending:
            node, rows, shares = pending.pop()
            free = np.array([i for i in range(len(n_values)) if i not in node.path], dtype=np.int64)
            i = best_split(data, rows, shares, free, float(self.min_reduction), tables)
            if i < 0:
                continue
            node.attribute = i
            self.n_leaves_ += int(n_values[i]) - 1
            values = codes[rows, i]
            missing = values < 0
            sizes = np.bincount(values[~missing], (weights[rows] * shares)[~missing])
            known = sizes.sum()
            for value, kept in _branch_rows(values, np.flatnonzero(sizes).tolist()):
                share = sizes[value] / known
                kept_shares = shares[kept] * np.where(missing[kept], share, 1.0)
                node.branches[value] = add_node([*node.path, i], rows[kept], kept_shares), share

    def _proba(self, table: Table) -> np.ndarray:
        codes = table.codes
        proba = np.zeros((len(codes), self.n_classes_))
        pending = [(self._nodes[0], np.arange(len(codes)), np.ones(len(codes)))]
        while pending:
            node, rows, shares = pending.pop()
            if node.branches:
                values = codes[rows, node.attribute]
                missing = values < 0
                stranded = ~missing
                for value, kept in _branch_rows(values, list(node.branches)):
                    child, share = node.branches[value]
                    stranded[kept] = False
                    kept_shares = shares[kept] * np.where(missing[kept], share, 1.0)
                    pending.append((self._nodes[child], rows[kept], kept_shares))
                rows, shares = rows[stranded], shares[stranded]
            if len(rows):
                counted = node.class_counts, node.places, node.counts
                local = self._bayes.proba_sparsely(*counted, codes[rows], node.path)
                proba[rows] += shares[:, None] * local
        return proba

    def _lines(self, node: _Node) -> Iterator[str]:
        start = "|   " * len(node.path) + self.schema_.names[node.attribute]
        for value, label in enumerate(self.schema_.labels[node.attribute] or ()):
            if value not in node.branches:
                yield f"{start} = {label}: the parent's NB"
            elif (child := self._nodes[node.branches[value][0]]).branches:
                yield f"{start} = {label}"
                yield from self._lines(child)
            else:
                yield f"{start} = {label}: {self._describe(child)}"

    def _describe(self, leaf: _Node) -> str:
        pairs = zip(self._declared, leaf.class_counts, strict=True)
        return f"NB ({', '.join(f'{label} {weight:g}' for label, weight in pairs if weight)})"
