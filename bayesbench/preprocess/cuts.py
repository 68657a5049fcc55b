"""The ways to cut one numeric column, and their table of names.

Configs read the table, so the kernels are imported only when something is cut.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Column(NamedTuple):
    """A numeric column's finite values, with the class code and the positive weight of each."""

    values: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    n_classes: int


class Method(NamedTuple):
    cut: Callable[[Column, int], np.ndarray]  # from a column and the number of bins
    wording: str = ""  # for a report
    takes_bins: bool = True
    reads_classes: bool = False


def equal_width(values: np.ndarray, bins: int) -> np.ndarray:
    """Return cuts that divide the range evenly, or none if the column is constant.

    >>> equal_width(np.array([0.0, 1.0, 9.0]), 3).tolist()
    [3.0, 6.0]
    """
    low, high = float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))
    if not low < high:
        return np.empty(0)
    steps = np.arange(1, bins)
    if high - low == np.inf:
        return low * (1 - steps / bins) + high * (steps / bins)
    # This order of operations is Weka's; another can move a value across a cut.
    return np.unique(low + (high - low) / bins * steps)


def equal_frequency(values: np.ndarray, weights: np.ndarray, bins: int) -> np.ndarray:
    """Return cuts that give the bins about equal weight, as Weka's do. Fewer bins may result.

    >>> equal_frequency(np.array([1.0, 2, 3, 4, 5, 60]), np.ones(6), 3).tolist()
    [2.5, 4.5]
    """
    from bayesbench.preprocess.cut_search import find_frequency_cuts, midpoints

    order = values.argsort()
    values, weights = values[order], weights[order]
    is_cut = np.zeros(len(values), dtype=np.bool_)
    find_frequency_cuts(values, weights, float(weights.sum()), int(bins), is_cut)
    return midpoints(values, is_cut)


def mdl(values: np.ndarray, y: np.ndarray, weights: np.ndarray, n_classes: int) -> np.ndarray:
    """Return the cuts of Fayyad and Irani (1993). A weight counts as that many rows.

    >>> mdl(np.arange(8.0), np.repeat(np.int32([0, 1]), 4), np.ones(8), 2).tolist()
    [3.5]
    """
    from bayesbench.preprocess.cut_search import mdl_cuts

    order = values.argsort()
    return mdl_cuts(values[order], y[order], weights[order], np.empty((4, n_classes)))


METHODS = {
    "mdl": Method(
        lambda column, _: mdl(*column), "MDL discretization", takes_bins=False, reads_classes=True
    ),
    "equal_width": Method(
        lambda column, bins: equal_width(column.values, bins), "{bins} equal-width bins"
    ),
    "equal_frequency": Method(
        lambda c, bins: equal_frequency(c.values, c.weights, bins), "{bins} equal-frequency bins"
    ),
}
