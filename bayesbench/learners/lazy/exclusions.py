"""The tests by which a lazy decision tree excludes training rows, and their gains.

A test is named by its value's id. A node's table has a row per class, which holds the weight
that each test `attribute != value` would drop, or that each test `attribute == value` would keep,
and then in its last place the class's weight at the node.
"""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._logarithm import vector_log
from bayesbench.counts._naive import value_offsets
from bayesbench.counts._rows import collapse, summable
from bayesbench.counts._simd import LANES, larger, load, spread, store
from bayesbench.support.kernels import kernel

GAIN_TIE = 1e-9


class Training(NamedTuple):
    """The distinct training rows."""

    value_ids: np.ndarray  # (rows, attributes), negative where missing
    columns: np.ndarray  # the same, transposed
    offsets: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    n_classes: int
    width: int  # of a row of a table
    equal: bool = False  # whether the tests are `attribute == value`


def make_training(
    codes: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    n_values: np.ndarray,
    n_classes: int,
    equal: bool = False,
) -> Training:
    """Merge duplicates, and lay the rows out for the search."""
    codes, y, weights = collapse(codes, y, weights)
    weights = summable(weights)
    offsets = value_offsets(n_values)
    value_ids = tests_of(codes, offsets)
    width = (int(offsets[-1]) // LANES + 1) * LANES
    return Training(
        value_ids, value_ids.T.copy(), offsets, y.copy(), weights, n_classes, width, equal
    )


def tests_of(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The value id of each code, or -1."""
    return np.where(codes < 0, -1, codes + offsets[:-1]).astype(np.int32)


@kernel
def add_rows(data: Training, rows: np.ndarray, sign: float, table: np.ndarray) -> None:
    """Add rows to a table, or take them out. Every test on its attribute drops a missing value."""
    value_ids, offsets = data.value_ids, data.offsets
    for j in range(len(rows)):
        row = np.uint64(rows[j])
        start, weight = data.y[row] * data.width, sign * data.weights[row]
        table[np.uint64(start + data.width - 1)] += weight
        for i in range(value_ids.shape[1]):
            if value_ids[row, i] >= 0:
                table[np.uint64(start + value_ids[row, i])] += weight
            elif not data.equal:
                for value_id in range(offsets[i], offsets[i + 1]):
                    table[np.uint64(start + value_id)] += weight


@kernel
def rank_tests(
    data: Training,
    table: np.ndarray,
    own: np.ndarray,
    near_best: float,
    work: np.ndarray,
    gains: np.ndarray,
    ranked: np.ndarray,
) -> int:
    """Put in `ranked` the attributes worth following, best first, then in its second half their
    tests. Returns how many there are. `own` has the test row's value ids.
    """
    n_attributes = len(own)
    if data.equal:
        _offer_equal(data, table, own, gains, ranked[n_attributes:])
    else:
        _offer_not_equal(data, table, own, work, gains, ranked[n_attributes:])
    best = -1.0
    for gain in gains:
        best = max(best, gain)
    n_ranked = 0
    for i in range(n_attributes):
        if gains[i] >= 0 and gains[i] >= near_best * best - GAIN_TIE:
            place = n_ranked
            while place and gains[ranked[place - 1]] < gains[i] - GAIN_TIE:
                ranked[place] = ranked[place - 1]
                place -= 1
            ranked[place] = i
            n_ranked += 1
    return n_ranked


@kernel
def _offer_equal(
    data: Training, table: np.ndarray, own: np.ndarray, gains: np.ndarray, tests: np.ndarray
) -> None:
    """Fill in each attribute's test for the row's own value, and its gain, or -1 if it has none."""
    for i in range(len(own)):
        gains[i], tests[i] = -1.0, own[i]
        if own[i] < 0:
            continue
        n_present, drops, sum_q, sum_q_log_q = 0, False, 0.0, 0.0
        for start in range(0, len(table), data.width):
            kept, total = table[start + own[i]], table[start + data.width - 1]
            n_present += total > 0
            drops |= kept < total
            if kept > 0:
                q = kept / total
                sum_q += q
                sum_q_log_q += q * np.log(q)
        n_values = data.offsets[i + 1] - data.offsets[i]
        if drops and sum_q > 0 and n_values > 1:
            gain = np.log(n_present / sum_q) + sum_q_log_q / sum_q
            gains[i] = max(gain, 0.0) / np.log2(n_values)


@kernel
def _offer_not_equal(
    data: Training,
    table: np.ndarray,
    own: np.ndarray,
    work: np.ndarray,
    gains: np.ndarray,
    tests: np.ndarray,
) -> None:
    """Fill in each attribute's best test against another value, and its gain, or -1 if none."""
    width, n_attributes = data.width, len(own)
    zero = spread(0.0)
    # With q the fraction of each class that a test keeps, `work` has three rows: the sums of q,
    # of q log q and of the weight dropped.
    for block in range(0, 3 * width, LANES):
        store(work, block, zero)
    n_present = 0
    for start in range(0, data.n_classes * width, width):
        if table[start + width - 1] > 0:
            n_present += 1
            total, scale = spread(table[start + width - 1]), spread(1 / table[start + width - 1])
            for block in range(0, width, LANES):
                dropped = load(table, start + block)
                q = (total - dropped) * scale
                store(work, block, load(work, block) + q)
                store(work, width + block, load(work, width + block) + q * vector_log(q))
                store(work, 2 * width + block, load(work, 2 * width + block) + dropped)
    most = spread(np.log(n_present))
    for block in range(0, width, LANES):
        kept = larger(load(work, block), spread(1e-300))  # a test that keeps nothing is passed over
        gain = most - vector_log(kept) + load(work, width + block) / kept
        store(work, width + block, larger(gain, zero))

    for i in range(n_attributes):
        top, test = -1.0, -1
        if own[i] >= 0:
            for value_id in range(data.offsets[i], data.offsets[i + 1]):
                splits = (work[np.uint64(value_id)] > 0) & (
                    work[np.uint64(2 * width + value_id)] > 0
                )
                value = work[np.uint64(width + value_id)]
                better = splits & (value_id != own[i]) & (value > top + GAIN_TIE)
                top, test = (value, value_id) if better else (top, test)
        gains[i], tests[i] = top, test
