"""How the network classifiers replace missing values."""

from typing import ClassVar

import numpy as np

from bayesbench.counts import Rows
from bayesbench.counts._naive import value_offsets
from bayesbench.counts._structure import information_of
from bayesbench.data.table import MISSING, Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners.bayesian import BayesianClassifier
from bayesbench.preprocess.missing import fit_means


class FillsMissing(BayesianClassifier):
    """A missing value becomes the mode or the mean, or a value of its own.

    The hooks see one only under "skip", which a subclass must add to `_missing_options`.
    """

    missing: str = "impute"
    _missing_options: ClassVar[tuple[str, ...]] = ("impute", "category")

    def _check_params(self) -> None:
        super()._check_params()
        if self.missing not in self._missing_options:  # a user's subclass has no spec to say so
            options = " | ".join(self._missing_options)
            raise BayesbenchError(
                f"{type(self).__name__}'s missing must be {options}, not {self.missing!r}."
            )

    def _fit_preparation(self, table: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self._means = None
        if self.missing == "impute" and table.numbers.size:
            self._means = fit_means(table, weights)
        super()._fit_preparation(self._with_means(table), y, weights)

    def _prepare(self, table: Table) -> Table:
        return super()._prepare(self._with_means(table))

    def _with_means(self, table: Table) -> Table:
        if self._means is None:
            return table
        numbers = np.where(np.isnan(table.numbers), self._means, table.numbers)
        return Table(table.schema, table.codes, numbers)

    def _rows(self, table: Table, y: np.ndarray, weights: np.ndarray) -> Rows:
        """Choose the code that stands for missing in each column, and fill the rows with it."""
        codes, declared = table.codes, table.schema.n_values
        n_values = np.maximum(declared, 1)
        rows = Rows._unchecked(codes, n_values, y, self.n_classes_, weights)
        frequencies = information_of(rows).frequencies
        self._fills = _modes(frequencies, value_offsets(n_values)).astype(codes.dtype)
        if self.missing == "skip" or codes.min(initial=0) != MISSING:
            return rows
        if self.missing == "category":
            has_missing = codes.min(axis=0) == MISSING
            self._fills[has_missing] = declared[has_missing]
            n_values = declared + has_missing
        return Rows._unchecked(self._filled(codes), n_values, y, self.n_classes_, weights)

    def _scores(self, codes: np.ndarray) -> np.ndarray:
        return super()._scores(self._filled(codes))

    def _filled(self, codes: np.ndarray) -> np.ndarray:
        if self.missing == "skip" or codes.min(initial=0) >= 0:
            return codes
        return np.where(codes < 0, self._fills, codes)


def _modes(counts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each attribute's commonest value; the first declared, on a tie."""
    starts = offsets[:-1]
    highest = np.maximum.reduceat(counts, starts).repeat(offsets[1:] - starts)
    candidates = np.flatnonzero(counts >= highest * (1 - 1e-12))
    return candidates[candidates.searchsorted(starts)] - starts
