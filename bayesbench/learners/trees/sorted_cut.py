"""The best cut of a numeric column, found by sorting a node's rows and moving them across it.

Where nearly every row has a value of its own, this is quicker than a table of values by classes.
It takes whole weights and known values only, and finds the cut that `entropy.best_cut` would.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.learners.trees.counting import ALONE, NodeCounts, spend
from bayesbench.learners.trees.entropy import midpoint
from bayesbench.learners.trees.rows import TreeRows
from bayesbench.support.kernels import lean

DECLINED = -1  # returned in place of a number of branches

_ROWS_PER_CELL = 4  # from which a table of values by classes is quicker
_FEW = 32  # rows, which are sorted by comparing each with all
_DIGIT_BITS = 10
_PLACE_BITS = 32  # a key is a row's value, then its place in the node
_PLACE = (1 << _PLACE_BITS) - 1
_WEIGHT_PER_ROW = 4  # the mean weight up to which n log n is tabulated


class SortedRows(NamedTuple):
    """Scratch space."""

    n_log_n: np.ndarray
    classes: np.ndarray  # per row of the node: its number among the classes present
    weights: np.ndarray  # per row of the node
    left: np.ndarray  # per class
    total: np.ndarray  # per class
    keys: np.ndarray
    spare: np.ndarray  # each pass of a sort moves the keys from one of the two to the other
    digits: np.ndarray


def new_sorted_rows(data: TreeRows) -> SortedRows:
    n_rows = len(data.values) if data.numeric.any() else 0
    whole = np.arange(_WEIGHT_PER_ROW * n_rows)
    return SortedRows(
        n_log_n=whole * np.log2(np.maximum(whole, 1)),
        classes=np.empty(n_rows, dtype=np.uint32),
        weights=np.empty(n_rows, dtype=np.uint32),
        left=np.empty(data.n_classes, dtype=np.uint64),
        total=np.empty(data.n_classes, dtype=np.uint64),
        keys=np.empty(n_rows + _FEW, dtype=np.int64),
        spare=np.empty(n_rows + _FEW, dtype=np.int64),
        digits=np.empty(1 << _DIGIT_BITS, dtype=np.uint32),
    )


@lean
def take_node(
    data: TreeRows,
    counts: NodeCounts,
    rows: SortedRows,
    ids: np.ndarray,
    parts: np.ndarray,
    n_present: int,
    weight: float,
) -> bool:
    """Note the open node's classes and weights. Returns whether `cut_by_sorting` can take them."""
    if weight >= len(rows.n_log_n):
        return False
    for c in range(n_present):
        rows.total[c] = 0
    last, are_whole = at(data.values.shape[1] - 1), True
    for i in range(len(ids)):
        label, whole = at(counts.local[data.values[ids[i], last]]), np.int64(parts[i])
        rows.classes[i], rows.weights[i] = label, whole
        rows.total[label] += at(whole)
        are_whole &= whole == parts[i]
    return are_whole


@lean
def cut_by_sorting(
    data: TreeRows,
    counts: NodeCounts,
    rows: SortedRows,
    ids: np.ndarray,
    n_present: int,
    column: int,
    slack: float,
) -> tuple[int, float]:
    """(2 branches, left as `best_cut` leaves them, and the threshold), or 0 if no cut gains."""
    n_rows, low, high = len(ids), data.width[column], 0
    is_dense = n_rows > _ROWS_PER_CELL * data.width[column] * n_present
    if not data.numeric[column] or counts.offset[column] != ALONE or is_dense:
        return DECLINED, 0.0
    for i in range(n_rows):
        value = int(np.int64(data.values[ids[i], at(column)]))
        rows.keys[i] = value << _PLACE_BITS | i
        low, high = min(low, value), max(high, value)
    if low == 0:  # a value is missing
        return DECLINED, 0.0
    if low == high:
        spend(counts, column)
        return 0, 0.0
    n_passes = _sort_few(rows, n_rows) if n_rows <= _FEW else _sort_many(rows, n_rows, low, high)
    keys = rows.spare if n_passes % 2 else rows.keys
    n_left = _rows_below_best_cut(rows, keys, n_rows, n_present, slack)
    if n_left == 0:
        return 0, 0.0

    for c in range(n_present):
        rows.left[c] = 0
    for i in range(n_left):
        place = at(keys[i] & _PLACE)
        rows.left[rows.classes[place]] += rows.weights[place]
    counts.totals[1] = counts.totals[2] = 0.0
    for c in range(n_present):
        below, above = rows.left[c], rows.total[c] - rows.left[c]
        counts.by_branch[c] = 0.0
        counts.by_branch[n_present + c], counts.by_branch[2 * n_present + c] = below, above
        counts.totals[1] += below
        counts.totals[2] += above
    return 2, midpoint(data, column, keys[n_left - 1] >> _PLACE_BITS, keys[n_left] >> _PLACE_BITS)


@lean
def _rows_below_best_cut(
    rows: SortedRows, keys: np.ndarray, n_rows: int, n_present: int, slack: float
) -> int:
    """0 if no cut gains. A cut must beat the best so far by `slack`."""
    n_log_n, total, terms = rows.n_log_n, at(0), 0.0
    for c in range(n_present):
        rows.left[c] = 0
        total += rows.total[c]
        terms += n_log_n[rows.total[c]]
    to_beat, best, left = n_log_n[total] - terms - slack, 0, at(0)
    for i in range(n_rows - 1):
        place = at(keys[i] & _PLACE)
        c, weight = rows.classes[place], at(rows.weights[place])
        below = rows.left[c]
        above = rows.total[c] - below
        rows.left[c] = below + weight
        left += weight
        terms += (n_log_n[below + weight] - n_log_n[below]) + (
            n_log_n[above - weight] - n_log_n[above]
        )
        information = n_log_n[left] + n_log_n[total - left] - terms
        is_best = (information < to_beat) & (keys[i] ^ keys[at(i + 1)] > _PLACE)
        to_beat = information - slack if is_best else to_beat
        best = i + 1 if is_best else best
    return best


@lean
def _sort_few(rows: SortedRows, n_rows: int) -> int:
    """One pass: a key goes after all smaller ones, and counting those takes no branch."""
    keys = rows.keys
    for i in range(n_rows, _FEW):
        keys[at(i)] = np.iinfo(np.int64).max
    for i in range(n_rows):
        key, n_smaller = keys[i], 0
        for other in range(_FEW):
            n_smaller += keys[other] < key
        rows.spare[at(n_smaller)] = key
    return 1


@lean
def _sort_many(rows: SortedRows, n_rows: int, low: int, high: int) -> int:
    """A radix sort with about as many digits as rows. Returns how many passes it took."""
    keys, spare, digits = rows.keys, rows.spare, rows.digits
    n_bits, most = _bit_length(high - low), min(_bit_length(n_rows), _DIGIT_BITS)
    n_passes = -(-n_bits // most)
    step = -(-n_bits // n_passes)
    origin, mask = low << _PLACE_BITS, (1 << step) - 1
    for turn in range(n_passes):
        shift = _PLACE_BITS + turn * step
        for digit in range(mask + 1):
            digits[digit] = 0
        for i in range(n_rows):
            digits[at((keys[i] - origin) >> shift & mask)] += 1
        filled = 0
        for digit in range(mask + 1):
            digits[digit], filled = filled, filled + digits[digit]
        for i in range(n_rows):
            key = keys[i]
            target = at((key - origin) >> shift & mask)
            spare[digits[target]] = key
            digits[target] += 1
        keys, spare = spare, keys
    return n_passes


@lean
def _bit_length(number: int) -> int:
    n_bits = 0
    while number >> n_bits:
        n_bits += 1
    return n_bits
