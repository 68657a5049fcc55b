"""How the values of single splits combine into one."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

# As a share of all test rows, as a mean over them, as a root of pooled squares, as a plain mean,
# or not at all, because the value comes from the predicted labels of all repeats.
Pooling = Literal["counts", "rows", "root", "folds", "repeats"]
ALL_FOLDS = -1  # the fold of a pooled metric's value, which is that of a whole repeat


def pool(pooling: Pooling, values: Sequence[float], rows: Sequence[int]) -> tuple[float, float]:
    """The metric over all splits, and its standard deviation between them."""
    weighted = zip(values, rows, strict=True)
    if pooling == "counts":  # whole numbers, so that equal counts tie exactly
        value = sum(round(rate * n) for rate, n in weighted) / sum(rows)
    elif pooling == "rows":
        value = math.fsum(mean * n for mean, n in weighted) / sum(rows)
    elif pooling == "root":
        value = math.sqrt(math.fsum(root**2 * n for root, n in weighted) / sum(rows))
    else:
        value = math.fsum(values) / len(values)
    return value, float(np.std(values, ddof=1)) if len(values) > 1 else math.nan
