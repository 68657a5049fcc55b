"""AODE with subsumption resolution."""

from typing import Any

import numpy as np

from bayesbench.counts import count_each
from bayesbench.counts._naive import value_offsets
from bayesbench.counts._rows import TIE
from bayesbench.data.table import MISSING, Table
from bayesbench.learners.averaged.ande import Averaged
from bayesbench.support.kernels import kernel


class AODEsr(Averaged):
    """AODE with subsumption resolution: a value that another value implies is left out.

    A value x_j implies x_i if it occurred more than `critical_value` times in training, and always
    with x_i. A test row that has both then loses x_i, as parent and as child. Of two values that
    imply each other, the earlier column's stays. What is left goes to `AODE`. The defaults give
    Weka's AODEsr.

    Parameters
    ----------
    critical_value : float, default=50.0
        The weight of training rows that a value must exceed before it can imply another.
    smoothing, m, prior_smoothing, min_count, memory_mb, discretize, bins, nominal, classes
        As for `AnDE`.

    Attributes
    ----------
    implications_ : list of tuple
        ``((column, value), (column, value))`` by name and label, where the first implies the
        second.
    parent_sets_, classes_, cut_points_
        As for `AnDE`.

    References
    ----------
    Zheng and Webb (2006). Efficient lazy elimination for averaged one-dependence estimators. ICML.

    Examples
    --------
    Every oak is a tree, so an oak is classified as if its kind were unknown.

    >>> X, y = [["oak", "tree"]] * 3 + [["elm", "tree"], ["ivy", "vine"]], [0, 0, 1, 1, 1]
    >>> model = AODEsr(critical_value=2).fit(X, y)
    >>> [(first[1], second[1]) for first, second in model.implications_]
    [('oak', 'tree')]
    >>> both, alone = model.predict_proba([["oak", "tree"], ["oak", None]]).tolist()
    >>> both == alone
    True
    """

    n = 1

    def __init__(
        self,
        *,
        critical_value: float = 50.0,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        min_count: float = 0.0,
        memory_mb: float = 512.0,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
        classes: Any = None,
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            min_count=min_count,
            memory_mb=memory_mb,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
            classes=classes,
        )
        self.critical_value = critical_value

    @property
    def implications_(self) -> list[tuple[tuple[str, Any], tuple[str, Any]]]:
        """The pairs of values in which the first implies the second."""
        offsets, places, implied = self._implications()
        names, labels = self.schema_.names, [values or () for values in self.schema_.labels]
        return [
            ((names[j], label), (names[i], labels[i][implied[place, i]]))
            for j in range(len(names))
            for label, place in zip(labels[j], places[offsets[j] : offsets[j + 1]], strict=True)
            if place >= 0
            for i in np.flatnonzero(implied[place] != MISSING)
            if i != j
        ]

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._fit(table, y, weights)
        self._implications()

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        super()._update(table, y, weights)
        self._limit = self.critical_value * (1 + TIE)
        self._found: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None

    def _implications(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The offsets of the values; each one's row of the third, or -1; the codes it implies."""
        if self._found is None:
            rows = self._training_rows()
            codes, offsets = rows.codes, value_offsets(rows.n_values)
            frequent = count_each(rows).to_numpy().sum(axis=1) > self._limit  # F(x_j)
            places = np.where(frequent, frequent.cumsum() - 1, -1)
            implied = np.empty((frequent.sum(), codes.shape[1]), dtype=codes.dtype)
            _find_shared(codes, offsets, places, np.zeros(len(implied), dtype=bool), implied)
            self._found = offsets, places, implied
        return self._found

    def _proba(self, table: Table) -> np.ndarray:
        kept = table.codes.copy()
        _drop_implied(table.codes, *self._implications(), kept)
        return super()._proba(Table(table.schema, kept, table.numbers))


@kernel
def _find_shared(
    codes: np.ndarray, offsets: np.ndarray, places: np.ndarray, met: np.ndarray, implied: np.ndarray
) -> None:
    """For each frequent value, the codes on which all its rows agree, and MISSING elsewhere."""
    for row in range(len(codes)):
        for j in range(codes.shape[1]):
            place = places[offsets[j] + codes[row, j]] if codes[row, j] >= 0 else -1
            if place < 0:
                continue
            if not met[place]:
                met[place] = True
                for i in range(codes.shape[1]):
                    implied[place, i] = codes[row, i]
            for i in range(codes.shape[1]):
                code = codes[row, i]
                implied[place, i] = code if implied[place, i] == code else MISSING


@kernel
def _drop_implied(
    codes: np.ndarray,
    offsets: np.ndarray,
    places: np.ndarray,
    implied: np.ndarray,
    kept: np.ndarray,
) -> None:
    """Make x_i missing in `kept` where some x_j implies it, unless that is mutual and i < j."""
    for row in range(len(codes)):
        for j in range(codes.shape[1]):
            place = places[offsets[j] + codes[row, j]] if codes[row, j] >= 0 else -1
            if place < 0:
                continue
            for i in range(codes.shape[1]):
                if implied[place, i] == codes[row, i] and codes[row, i] >= 0 and i != j:
                    back = places[offsets[i] + codes[row, i]]
                    if j < i or back < 0 or implied[back, j] != codes[row, j]:
                        kept[row, i] = MISSING
