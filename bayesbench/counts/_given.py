"""Probability tables from a user's own estimates."""

from math import prod
from typing import Any

import numpy as np

from bayesbench.counts._counts import Counts, array_shape
from bayesbench.counts._tables import ProbabilityTable
from bayesbench.counts._training import require
from bayesbench.errors import BayesbenchError

_TOLERANCE = 1e-6  # of a sum of probabilities, which may have been computed in single precision


def probability_table(counts: Counts, probabilities: Any) -> ProbabilityTable:
    """A table of your own estimates, which serves wherever one from `conditional` or `joint` does.

    Parameters
    ----------
    counts : Counts
        From `count`. It says which attributes the table is of.
    probabilities : array-like
        Of the shape of `counts.to_numpy()`, and all above 0. They add up to 1 over the last
        attribute's values, which is the axis before the class's, or else over the whole array.

    Examples
    --------
    This adds half a row to every count.

    >>> from bayesbench.counts import Rows, count
    >>> counts = count(Rows([[0], [0], [0]], [2], [0, 0, 0], 2), [0])
    >>> added = counts.to_numpy() + 0.5
    >>> probability_table(counts, added / added.sum(axis=0)).to_numpy().round(9).tolist()
    [[0.875, 0.5], [0.125, 0.5]]
    """
    require(counts, Counts, "probability_table takes what count gives")
    family, shape = counts.attributes, counts._shape
    array = _checked(probabilities, array_shape(family, shape))
    if not family:
        return ProbabilityTable((), shape, np.log(array)[None], array)
    # An attribute without values has one place all the same, which no row reads.
    logs = np.zeros((prod(shape[i] or 1 for i in family), shape[-1]))
    logs.ravel()[: array.size] = np.log(array).ravel()
    return ProbabilityTable(family, shape, logs)


def _checked(probabilities: Any, shape: tuple[int, ...]) -> np.ndarray:
    try:
        array = np.array(probabilities, dtype=np.float64)
    except (TypeError, ValueError):
        raise BayesbenchError("probabilities must be an array of numbers.") from None
    if array.shape != shape:
        raise BayesbenchError(
            f"probabilities must have the shape of the counts, {shape}, not {array.shape}."
        )
    if not (array > 0).all():  # also catches NaN
        raise BayesbenchError(
            "probabilities must all be above 0, since their logarithms are added up. Smooth the "
            "combinations that no row has, too."
        )
    sums = [array.sum(), *([array.sum(axis=-2)] if array.ndim > 1 else [])]
    if array.size and not any(np.allclose(each, 1, rtol=0, atol=_TOLERANCE) for each in sums):
        raise BayesbenchError(
            "probabilities must add up to 1 over the last attribute's values (axis -2), or over "
            "the whole array. Divide them by their sum."
        )
    return array
