"""The terms of mutual information as Weka's WAODE and HNB sum them."""

import numpy as np

from bayesbench.counts._rows import TIE


def information_terms(
    joint: np.ndarray, above: np.ndarray, below: np.ndarray, cutoff: float
) -> np.ndarray:
    """``joint * log2(above / below)``, and 0 where `above` or `below` is under the cutoff."""
    smaller = np.minimum(above, below)
    kept = (smaller >= cutoff) & (smaller > 0)
    return joint * np.log2(np.divide(above, below, out=np.ones(len(kept)), where=kept))


def as_weights(sums: np.ndarray) -> np.ndarray:
    """Rounding noise becomes 0, and so does a sum that the cutoff has made negative."""
    return np.where(sums < TIE, 0.0, sums)
