"""What the two selective learners share."""

import numpy as np

from bayesbench.counts._rows import TIE


def first_lowest(losses: np.ndarray) -> tuple[int, int]:
    """The row and column of the lowest loss. A tie goes to the first row, then the first column."""
    place = int((losses <= np.nanmin(losses) + TIE).argmax())
    return divmod(place, losses.shape[1])
