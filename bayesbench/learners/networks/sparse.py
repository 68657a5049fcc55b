"""A family with too many combinations of values for a table, kept as the combinations seen.

They are sorted by the parents, strongest first. Those that agree with a test row on its first
few parents are then one range, so backing off needs no storage of its own.
"""

import numpy as np

from bayesbench._jit import kernel
from bayesbench.counts._entropy_sums import sort_rows
from bayesbench.counts._smoothing import estimate


class SparseFamily:
    """The counts of `family`, which lists the parents and then the child, without padding."""

    def __init__(
        self,
        columns: np.ndarray,
        y: np.ndarray,
        weights: np.ndarray,
        family: np.ndarray,
        n_values: np.ndarray,
        by_class: np.ndarray,
    ) -> None:
        rows = by_class
        for i in family[::-1]:
            rows = sort_rows(rows, columns[i], n_values[i])
        keys, classes = columns[family].take(rows, axis=1), y[rows]
        is_new = np.ones(len(rows), dtype=bool)
        is_new[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0) | (classes[1:] != classes[:-1])
        firsts = np.flatnonzero(is_new)
        self._family, self._size = family, int(n_values[family[-1]])
        self._keys, self._classes = keys.take(firsts, axis=1), classes[firsts]
        self._counts = np.add.reduceat(weights[rows], firsts)

    def write_logs(
        self, columns: np.ndarray, terms: tuple[float, float], back_off: bool, out: np.ndarray
    ) -> None:
        """Set `out` to log P(child | parents, y), of shape (rows, classes)."""
        lows, highs = _find_ranges(columns, self._family, self._keys, back_off)
        rows = np.argsort(lows * (len(self._counts) + 1) + highs)
        seen = self._keys[-1], self._classes, self._counts
        _write_logs(columns[self._family[-1]], rows, lows, highs, *seen, self._size, *terms, out)


@kernel
def _first_above(keys: np.ndarray, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if keys[np.uint64(middle)] > value:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def _find_ranges(
    columns: np.ndarray, family: np.ndarray, keys: np.ndarray, back_off: bool
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the combinations that share its parents' values, or as many as ever met."""
    n_rows = columns.shape[1]
    lows, highs = np.zeros(n_rows, dtype=np.int64), np.zeros(n_rows, dtype=np.int64)
    for row in range(n_rows):
        low, high = np.int64(0), keys.shape[1]
        for depth in range(len(family) - 1):
            value = np.int64(columns[family[depth], row])
            start = _first_above(keys[depth], low, high, value - 1)
            stop = _first_above(keys[depth], start, high, value)
            if start == stop:
                high = high if back_off else low
                break
            low, high = start, stop
        lows[row], highs[row] = low, high
    return lows, highs


@kernel
def _write_logs(
    column: np.ndarray,
    rows: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
    values: np.ndarray,
    classes: np.ndarray,
    counts: np.ndarray,
    size: int,
    pseudocount: float,
    mass: float,
    out: np.ndarray,
) -> None:
    """`rows` brings equal ranges together, so that each is added up once."""
    n_classes = out.shape[1]
    cells = np.zeros((size + 1, n_classes))  # the last row is the total
    unobserved = np.log(1 / size)
    low = high = 0
    for row in rows:
        if lows[row] != low or highs[row] != high:
            for at in range(low, high):
                cells[values[at], classes[at]] = cells[size, classes[at]] = 0
            low, high = lows[row], highs[row]
            for at in range(low, high):
                cells[values[at], classes[at]] += counts[at]
                cells[size, classes[at]] += counts[at]
        for c in range(n_classes):
            f, total = cells[column[row], c], cells[size, c]
            out[row, c] = (
                np.log(estimate(f, total, size, pseudocount, mass)) if total else unobserved
            )
