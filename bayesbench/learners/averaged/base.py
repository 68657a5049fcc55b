"""What the averaged learners share: their rows, their counts, and backing off."""

from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from bayesbench.counts._rows import collapse, distinct_rows
from bayesbench.data.table import Table
from bayesbench.learners.averaged.estimates import Estimates, plan_estimates
from bayesbench.learners.averaged.frequencies import Frequencies
from bayesbench.learners.averaged.pooling import JOINTS
from bayesbench.learners.averaged.scoring import back_off, posterior
from bayesbench.learners.base import Incremental
from bayesbench.learners.smoothed import Smoothed

_SLOTS_PER_PASS = 2**22  # test rows times classes, which bounds the memory of a prediction


class Averaged(Incremental, Smoothed):
    """AnDE, for the `n` that a subclass fixes or takes as a parameter."""

    n: int
    _pooling: ClassVar[int] = JOINTS

    def __init__(
        self,
        *,
        smoothing: str = "m",
        m: float = 1.0,
        prior_smoothing: str | None = None,
        min_count: float = 0.0,
        memory_mb: float = 512.0,
        discretize: str = "mdl",
        bins: int = 10,
        nominal: Any = None,
    ) -> None:
        super().__init__(
            smoothing=smoothing,
            m=m,
            prior_smoothing=prior_smoothing,
            discretize=discretize,
            bins=bins,
            nominal=nominal,
        )
        self.min_count = min_count
        self.memory_mb = memory_mb

    @property
    def parent_sets_(self) -> list[tuple[int, ...]]:
        """The parents of each model in the average, as column positions."""
        return list(combinations(range(self.n_features_in_), self._depth))

    def _fit(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._batches: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._update(table, y, weights)
        self._counted()

    def _update(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        batch = collapse(table.codes, y, weights)
        if batch[0] is table.codes:  # they may be the caller's own arrays
            batch = table.codes.copy(), y.copy(), weights.copy()
        self._batches = [*self._batches, batch]
        # Merging only when the rows have doubled keeps the cost of a long stream linear.
        if sum(len(codes) for codes, _, _ in self._batches) > 2 * len(self._batches[0][0]):
            self._batches = [self._merged()]
        self._frequencies: Frequencies | None = None
        self._depth = min(int(self.n), table.codes.shape[1])
        self._child_terms, self._prior_terms = self._terms()
        self._min_count = self.min_count

    def _merged(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if len(self._batches) == 1:
            return self._batches[0]
        return collapse(*(np.concatenate(parts) for parts in zip(*self._batches, strict=True)))

    def _counted(self) -> Frequencies:
        if self._frequencies is None:
            rows = self._merged()
            self._batches = [rows]
            self._frequencies = Frequencies(
                *rows, self.schema_.n_values, self.n_classes_, self._depth, self.memory_mb * 1e6
            )
        return self._frequencies

    def _proba(self, table: Table) -> np.ndarray:
        first, inverse = distinct_rows(table.codes)
        proba = np.empty((len(first), self.n_classes_))
        size = max(_SLOTS_PER_PASS // self._counted().layout.width, 1)
        for start in range(0, len(first), size):
            part = slice(start, start + size)
            self._fill(proba[part], table.codes.take(first[part], axis=0))
        return proba if len(first) == len(table) else proba.take(inverse, axis=0)

    def _fill(self, proba: np.ndarray, codes: np.ndarray) -> None:
        back_off(proba, codes, self._depth, self._posterior)

    def _posterior(self, codes: np.ndarray, n: int) -> np.ndarray:
        frequencies = self._counted()
        counts = frequencies.batches(n)
        return posterior(codes, counts, frequencies.layout, self._estimates(n), self._pooling)

    def _estimates(self, n: int) -> Estimates:
        frequencies = self._counted()
        return plan_estimates(
            frequencies.layout,
            frequencies.total_weight,
            self._child_terms,
            self._child_terms if n else self._prior_terms,
            self._min_count,
        )
