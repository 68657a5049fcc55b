"""Shows a model that is one product of probability tables: the tables, and their part in a row."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bayesbench.counts import AttributeTables, ProbabilityTable, log_factor
from bayesbench.errors import BayesbenchError, suggest
from bayesbench.learners.bayesian import BayesianClassifier

if TYPE_CHECKING:
    import pandas as pd

PRIOR, MISSING_VALUE = "(prior)", "(missing)"
MAX_CELLS = 10_000_000


class Factor(NamedTuple):
    """P(the last of a family | the others, y), or P(y) if the family is empty."""

    family: tuple[int, ...]
    n_values: tuple[int, ...]
    logs: Callable[[np.ndarray], np.ndarray]  # from the family's codes to (rows, classes)
    power: float = 1.0


def _table_factor(table: ProbabilityTable) -> Factor:
    def logs(codes: np.ndarray) -> np.ndarray:
        rows = np.zeros((len(codes), len(table._shape) - 1), dtype=codes.dtype)
        rows[:, table.attributes] = codes
        return log_factor(table, rows)

    return Factor(table.attributes, tuple(table._shape[i] for i in table.attributes), logs)


def _array_factor(family: tuple[int, ...], logs: np.ndarray, power: float = 1.0) -> Factor:
    """Each of the family's axes ends in a place for the missing value, which code -1 reads."""
    n_values = tuple(length - 1 for length in logs.shape[:-1])
    return Factor(family, n_values, lambda codes: logs[tuple(codes.T)], power)


class Explained(BayesianClassifier):
    """A `BayesianClassifier` with `probability_tables` and `explain`, from its `_product`."""

    def _product(self) -> list[Any]:
        """P(y) and each attribute's table, as `conditional` gave them.

        The tables from `count_each` are raised to `weights_`, if the learner has that. A table of
        one's own is a pair: its attributes, and its logarithms with an axis for each and one for
        the class. An attribute's axis has one more place, for the missing value.
        """
        raise NotImplementedError(f"{type(self).__name__} must define _product().")

    def _factors(self) -> Iterator[Factor]:
        for table in self._product():
            if isinstance(table, ProbabilityTable):
                yield _table_factor(table)
            elif isinstance(table, AttributeTables):
                each = np.split(table._logs, table._offsets[1:-1])
                powers = getattr(self, "weights_", np.ones(len(each)))
                for i, logs in enumerate(each):
                    yield _array_factor((i,), np.pad(logs, [(0, 1), (0, 0)]), powers[i])
            else:
                yield _array_factor(*table)

    def _filled(self, codes: np.ndarray) -> np.ndarray:
        return codes

    def probability_tables(
        self, attributes: Iterable[str] | None = None
    ) -> dict[str, "pd.DataFrame"]:
        """P(x_i | its parents, y) by the attribute's name, and P(y) under "(prior)".

        A table has a column for each class, and a row for each combination of the parents' values
        and its own. It holds the probabilities before any attribute weight is applied.

        Parameters
        ----------
        attributes : list of str, default=None
            The tables to give; by default, all. One of over ten million cells is refused.
        """
        self._require_fit()
        factors = {self._name_of(factor): factor for factor in self._factors()}
        wanted = [attributes] if isinstance(attributes, str) else attributes
        names = list(factors if wanted is None else map(str, wanted))
        for name in names:
            if name not in factors:
                raise BayesbenchError(f"There is no table of '{name}'. {suggest(name, factors)}")
        return {name: self._frame_of(factors[name]) for name in names}

    def explain(self, X: Any, classes: Any = None) -> "pd.DataFrame":
        """Each attribute's share of each row's log odds, ln P(one class | x) / P(another | x).

        There is a column for the prior and one for each attribute, and a row sums to its log odds.
        The index names the row and both classes. In a network, an attribute's share is that of its
        own table, given its parents' values.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_features)
            The rows to explain.
        classes : pair of classes, default=None
            The odds are those of the first against the second. By default they are those of
            `classes_[1]` if there are two classes, and otherwise those of each row's predicted
            class against the runner-up.
        """
        import pandas as pd

        codes = self._encode(X).codes
        scores, filled, factors = self._scores(codes), self._filled(codes), [*self._factors()]
        rows, (first, second) = np.arange(len(codes)), self._opposed(scores, classes)
        shares = np.zeros((len(codes), len(factors)))
        for column, factor in enumerate(factors):
            logs = factor.logs(filled[:, factor.family])
            shares[:, column] = factor.power * (logs[rows, first] - logs[rows, second])
        if not np.allclose(shares.sum(axis=1), scores[rows, first] - scores[rows, second]):
            raise BayesbenchError(
                f"{type(self).__name__} scores a row by more than the product of its tables, so "
                "`explain` cannot share out its log odds."
            )
        labels = X.index.to_flat_index() if isinstance(X, pd.DataFrame) else rows
        index = pd.MultiIndex.from_arrays(
            [labels, self._declared[first], self._declared[second]],
            names=["row", "class", "against"],
        )
        return pd.DataFrame(shares, index, [self._name_of(factor) for factor in factors])

    def _opposed(self, scores: np.ndarray, classes: Any) -> np.ndarray:
        """For each row, the codes of the two classes."""
        declared = self._declared.tolist()
        if len(declared) < 2:
            raise BayesbenchError("There are no odds to explain, since training had one class.")
        if classes is None and len(declared) > 2:
            return np.argsort(-scores, axis=1, kind="stable")[:, :2].T
        pair = self.classes_[::-1] if classes is None else classes
        if np.ndim(pair) != 1 or len(pair) != 2 or any(each not in declared for each in pair):
            raise BayesbenchError(f"`classes` must be two of {declared}, not {classes!r}.")
        return np.repeat([[declared.index(each)] for each in pair], len(scores), axis=1)

    def _name_of(self, factor: Factor) -> str:
        return self.schema_.names[factor.family[-1]] if factor.family else PRIOR

    def _frame_of(self, factor: Factor) -> "pd.DataFrame":
        import pandas as pd

        n_rows = math.prod(factor.n_values)
        if (cells := n_rows * self.n_classes_) > MAX_CELLS:
            raise BayesbenchError(
                f"The table of '{self._name_of(factor)}' has {cells:,} cells, and the limit is "
                f"{MAX_CELLS:,}. Ask for others with `attributes`, or lower k."
            )
        codes = np.indices(factor.n_values, self.schema_.code_type)
        logs = factor.logs(codes.reshape(len(factor.family), n_rows).T)
        values = {
            self.schema_.names[i]: [*(self.schema_.labels[i] or ()), MISSING_VALUE][:n]
            for i, n in zip(factor.family, factor.n_values, strict=True)
        }
        index = pd.MultiIndex.from_product(values.values(), names=list(values)) if values else None
        return pd.DataFrame(
            self._in_sorted_order(np.exp(logs)),
            index.get_level_values(0) if index is not None and index.nlevels == 1 else index,
            pd.Index(self.classes_, name="class"),
        )
