"""Naive Bayes after backward sequential elimination, with or without joining."""

from math import prod
from typing import ClassVar

import numpy as np

from bayesbench.counts._naive import (
    class_prior,
    count_values,
    posterior,
    value_offsets,
)
from bayesbench.counts._rows import distinct_rows
from bayesbench.data.table import MISSING, Table
from bayesbench.learners.bayesian import BayesianClassifier
from bayesbench.learners.lazy.moves import best_move
from bayesbench.learners.lazy.rows import make_rows, merge_duplicates


class _Join:
    """Some columns as one attribute, with a code for each combination seen in training."""

    def __init__(self, columns: list[int], codes: np.ndarray, n_values: np.ndarray) -> None:
        self.columns = columns
        self.n_values = prod(float(n_values[i]) for i in columns)
        if len(columns) == 1:
            self.n_codes = int(n_values[columns[0]])
        else:
            parts = codes.take(columns, axis=1)
            parts = parts[(parts >= 0).all(axis=1)]
            self._seen = parts[distinct_rows(parts)[0]]
            self.n_codes = len(self._seen) + 1  # the last stands for any unseen combination

    def encode(self, codes: np.ndarray) -> np.ndarray:
        if len(self.columns) == 1:
            return codes[:, self.columns[0]]
        parts, n_seen = codes.take(self.columns, axis=1), len(self._seen)
        found = distinct_rows(np.concatenate([self._seen, parts]))[1][n_seen:]
        return np.where((parts >= 0).all(axis=1), np.minimum(found, n_seen), MISSING)


class _Backward(BayesianClassifier):
    """The greedy search, and naive Bayes on what it leaves."""

    _may_join: ClassVar[bool]

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        codes, y, weights, units = merge_duplicates(table.codes, y, weights)
        declared, (terms, prior_terms) = table.schema.n_values, self._terms()
        joins = [_Join([i], codes, declared) for i in range(len(declared))]
        current = np.full((len(y), len(joins) + 1), MISSING, dtype=np.int32)
        current[:, :-1] = codes
        while True:
            n_codes = np.array([*(join.n_codes for join in joins), 0])
            n_values = np.array([*(join.n_values for join in joins), 1.0])
            rows = current, y, weights, units
            data = make_rows(rows, n_codes, n_values, self.n_classes_, terms, prior_terms)
            move = best_move(data, n_values, terms, self._may_join)
            if move is None:
                break
            kept, gone = move
            if gone == len(joins):
                gone = kept
            else:
                joins[kept] = _Join(
                    sorted(joins[kept].columns + joins[gone].columns), codes, declared
                )
                current[:, kept] = joins[kept].encode(codes)
            del joins[gone]
            current = np.delete(current, gone, axis=1)

        self._joins = joins
        self._offsets = offsets = value_offsets(n_codes[:-1])
        class_counts, counts = count_values(
            self._recoded(codes), y, weights, offsets, self.n_classes_
        )
        self._prior = class_prior(class_counts, *prior_terms)
        for i in range(len(joins)):
            block = counts[offsets[i] : offsets[i + 1]]
            block[:] = (block + data.pseudo[i]) / (block.sum(axis=0) + data.pseudo_total[i])
        self._factors = counts

    def _proba(self, table: Table) -> np.ndarray:
        return posterior(self._recoded(table.codes), self._offsets, self._prior, self._factors)

    def _recoded(self, codes: np.ndarray) -> np.ndarray:
        narrow = all(join.n_codes < 2**15 for join in self._joins)
        recoded = np.empty((len(codes), len(self._joins)), dtype=np.int16 if narrow else np.int32)
        for i, join in enumerate(self._joins):
            recoded[:, i] = join.encode(codes)
        return recoded


class BSE(_Backward):
    """Selective naive Bayes, by backward sequential elimination.

    Starting from all attributes, it deletes the one without which naive Bayes makes the fewest
    leave-one-out errors, for as long as that strictly lowers them.

    The papers leave these points open, and the readings are ours. Ties go to the first attribute
    and the first class. Every attribute may be deleted, which leaves the prior. A `sample_weight`
    counts copies, of which one is left out at a time; a row lighter than 1 is left out whole.

    Parameters
    ----------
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
    attributes_ : list of str
        The names of the columns kept, in their order.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Pazzani (1996). Constructive induction of Cartesian product attributes. ISIS.

    Zheng and Webb (2000). Lazy learning of Bayesian rules. Machine Learning 41, section 5.1.

    Examples
    --------
    Counted twice, the weaker clue outvotes the stronger one in the last two rows.

    >>> import pandas as pd
    >>> X = pd.DataFrame({"weak": list("abba"), "copy": list("abba"), "strong": list("abab")})
    >>> BSE(m=8).fit(X, list("abab"), sample_weight=[20, 20, 2, 2]).attributes_
    ['copy', 'strong']
    """

    _may_join = False

    @property
    def attributes_(self) -> list[str]:
        return [self.schema_.names[join.columns[0]] for join in self._joins]


class BSEJ(_Backward):
    """Naive Bayes after backward sequential elimination and joining.

    Starting from all attributes, each step deletes one, or replaces two by their Cartesian
    product. It takes the step after which naive Bayes makes the fewest leave-one-out errors, for
    as long as that strictly lowers them. A join may be joined again, or deleted whole.

    The papers leave these points open, and the readings are ours. Ties go to a deletion, then to
    the first attributes; a join stands where its first column did. A join is missing if any part
    is, and is smoothed over all combinations of its parts' values, though only those seen are
    stored. A `sample_weight` counts copies, of which one is left out at a time; a row lighter
    than 1 is left out whole.

    Parameters
    ----------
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
    attributes_ : list of tuple of str
        The final attributes, each as the names of its columns: one, or several if it is a join.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    cut_points_ : list of ndarray
        One array per column, empty where nothing is cut.

    References
    ----------
    Pazzani (1996). Constructive induction of Cartesian product attributes. ISIS.

    Zheng and Webb (2000). Lazy learning of Bayesian rules. Machine Learning 41, section 5.1.

    Examples
    --------
    Naive Bayes cannot learn an exclusive or until its two attributes are one.

    >>> import pandas as pd
    >>> X = pd.DataFrame({"hall": ["up", "up", "down", "down"], "stairs": ["up", "down"] * 2})
    >>> BSEJ().fit(X, ["dark", "lit", "lit", "dark"], sample_weight=[5] * 4).attributes_
    [('hall', 'stairs')]
    """

    _may_join = True

    @property
    def attributes_(self) -> list[tuple[str, ...]]:
        return [tuple(self.schema_.names[i] for i in join.columns) for join in self._joins]
