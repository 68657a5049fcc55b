"""Naive Bayes on a part of the data."""

import numpy as np

from bayesbench.counts._naive import (
    class_prior,
    conditionals,
    count_values,
    posterior,
    value_offsets,
)
from bayesbench.counts._rows import normalise_logs
from bayesbench.data.table import MISSING

# Up to about so many values, a pass over the whole table costs less than looking codes up.
_FEW_VALUES, _VALUES_PER_CODE = 2048, 16


class LocalBayes:
    """Naive Bayes on any part of the data, smoothed over the values and classes of the whole."""

    def __init__(
        self,
        n_values: np.ndarray,
        n_classes: int,
        terms: tuple[float, float],
        prior_terms: tuple[float, float],
    ) -> None:
        self._offsets = value_offsets(n_values)
        self._terms, self._prior_terms = terms, prior_terms
        self.shape = int(self._offsets[-1]), n_classes

    def count(
        self, codes: np.ndarray, y: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """F(y) and F(x_i, y)."""
        return count_values(codes, y, weights, self._offsets, self.shape[1])

    def count_sparsely(
        self, codes: np.ndarray, y: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """F(y), the flat places where F(x_i, y) is not zero, and its counts there."""
        n_classes = self.shape[1]
        if self._table_pays(codes):
            class_counts, counts = self.count(codes, y, weights)
            places = np.flatnonzero(counts)
            return class_counts, places, counts.take(places)
        rows, columns = np.nonzero(codes >= 0)
        cells = (self._offsets[columns] + codes[rows, columns]) * n_classes + y[rows]
        places, inverse = np.unique(cells, return_inverse=True)
        return np.bincount(y, weights, n_classes), places, np.bincount(inverse, weights[rows])

    def proba(
        self, class_counts: np.ndarray, counts: np.ndarray, codes: np.ndarray, ignored: list[int]
    ) -> np.ndarray:
        """The posterior without the `ignored` attributes, which are blanked in `codes`."""
        codes[:, ignored] = MISSING
        prior = class_prior(class_counts, *self._prior_terms)
        factors = conditionals(counts, self._offsets, *self._terms)
        return posterior(codes, self._offsets, prior, factors)

    def proba_sparsely(
        self,
        class_counts: np.ndarray,
        places: np.ndarray,
        counts: np.ndarray,
        codes: np.ndarray,
        ignored: list[int],
    ) -> np.ndarray:
        """`proba`, from what `count_sparsely` gives."""
        if self._table_pays(codes) or not len(places):
            table = np.zeros(self.shape)
            table.put(places, counts)
            return self.proba(class_counts, table, codes, ignored)
        codes[:, ignored] = MISSING
        offsets, n_classes = self._offsets, self.shape[1]
        # The axes are row, attribute and class.
        cells = ((offsets[:-1] + codes) * n_classes)[:, :, None] + np.arange(n_classes)
        found = places.searchsorted(cells).clip(max=len(places) - 1)
        seen = counts[found] * (places[found] == cells)
        known = np.zeros(cells.shape[1:])
        value_ids, classes = np.divmod(places, n_classes)
        np.add.at(known, (offsets.searchsorted(value_ids, "right") - 1, classes), counts)
        (pseudocount, mass), outcomes = self._terms, np.diff(offsets).clip(min=1)[:, None]
        factors = (seen + pseudocount + mass / outcomes) / (known + pseudocount * outcomes + mass)
        scores = np.log(factors).sum(axis=1, where=codes[:, :, None] >= 0)
        return normalise_logs(scores + np.log(class_prior(class_counts, *self._prior_terms)))

    def _table_pays(self, codes: np.ndarray) -> bool:
        return self.shape[0] <= _FEW_VALUES + _VALUES_PER_CODE * codes.size
