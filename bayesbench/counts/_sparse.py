"""A family with too many combinations of values for a table, kept as the combinations seen.

They are sorted by the parents, strongest first. Those that agree with a test row on its first
few parents are then one range, so backing off needs no storage of its own.
"""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._entropy_sums import sort_rows
from bayesbench.counts._smoothing import estimate
from bayesbench.support.kernels import kernel


class Seen(NamedTuple):
    """The combinations that occurred, each with a class and a count."""

    keys: np.ndarray  # (attributes of the family, combinations)
    classes: np.ndarray
    counts: np.ndarray


def count(
    columns: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    family: np.ndarray,
    n_values: np.ndarray,
    by_class: np.ndarray,
) -> Seen:
    """Count the rows that miss none of `family`. `by_class` lists the rows in class order."""
    rows = by_class
    for i in family[::-1]:
        rows = sort_rows(rows, columns[i], n_values[i])
    keys = columns[family].take(rows, axis=1)
    if keys.min(initial=0) < 0:
        known = keys.min(axis=0) >= 0
        rows, keys = rows[known], keys[:, known]
    classes = y[rows]
    is_new = np.ones(len(rows), dtype=bool)
    is_new[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0) | (classes[1:] != classes[:-1])
    firsts = np.flatnonzero(is_new)
    return Seen(keys.take(firsts, axis=1), classes[firsts], np.add.reduceat(weights[rows], firsts))


def write_logs(
    seen: Seen,
    columns: np.ndarray,
    family: np.ndarray,
    size: int,
    terms: tuple[float, float],
    back_off: bool,
    joint: tuple[float, float],
    out: np.ndarray,
) -> None:
    """Set `out`, of shape (rows, classes), to log P(child | parents, y) for `size` values.

    Unless `joint` is (0, 0), it holds the count and the number of all outcomes, and the logs are
    those of P(parents, child, y). A row that misses a value gets 0.
    """
    lows, highs = _find_ranges(columns, family, seen.keys, back_off)
    rows = np.argsort(lows * (len(seen.counts) + 1) + highs)
    lowest = columns[family].min(axis=0)
    if lowest.min(initial=0) < 0:
        rows, out[:] = rows[lowest[rows] >= 0], 0
    found = seen.keys[-1], seen.classes, seen.counts
    _write_logs(columns[family[-1]], rows, lows, highs, *found, size, *terms, *joint, out)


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
    n_joint: float,
    k_joint: float,
    out: np.ndarray,
) -> None:
    """`rows` brings equal ranges together, so that each is added up once."""
    n_classes = out.shape[1]
    sums = np.zeros((size + 1, n_classes))  # the last row is the total
    unobserved = np.log(1 / size)
    low = high = 0
    for row in rows:
        if lows[row] != low or highs[row] != high:
            for at in range(low, high):
                sums[values[at], classes[at]] = sums[size, classes[at]] = 0
            low, high = lows[row], highs[row]
            for at in range(low, high):
                sums[values[at], classes[at]] += counts[at]
                sums[size, classes[at]] += counts[at]
        for c in range(n_classes):
            f, total = sums[column[row], c], sums[size, c]
            if k_joint:
                out[row, c] = np.log(estimate(f, n_joint, k_joint, pseudocount, mass))
            elif total:
                out[row, c] = np.log(estimate(f, total, size, pseudocount, mass))
            else:
                out[row, c] = unobserved
