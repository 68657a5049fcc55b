"""Naive Bayes on a part of the data."""

import numpy as np

from bayesbench.counts._naive import (
    class_prior,
    conditionals,
    count_values,
    posterior,
    value_offsets,
)
from bayesbench.data.table import MISSING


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

    def proba(
        self, class_counts: np.ndarray, counts: np.ndarray, codes: np.ndarray, ignored: list[int]
    ) -> np.ndarray:
        """The posterior without the `ignored` attributes, which are blanked in `codes`."""
        codes[:, ignored] = MISSING
        prior = class_prior(class_counts, *self._prior_terms)
        factors = conditionals(counts, self._offsets, *self._terms)
        return posterior(codes, self._offsets, prior, factors)
