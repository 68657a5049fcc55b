"""Kernels that score the same rows under a batch of weight vectors, one vector in each lane.

`value_ids` holds each row's places in `logs`, padded to a multiple of ROWS. Scores are relative
to the first class, which therefore costs nothing. `members` is (attributes, BATCH), flattened.
"""

from math import factorial

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.counts._rows import TIE
from bayesbench.counts._simd import (
    LANES,
    Vector,
    larger,
    load,
    power_of_two,
    spread,
    store,
)
from bayesbench.support.kernels import kernel, lean

BATCH = 2 * LANES
ROWS = 4

_SERIES = tuple(1 / factorial(n) for n in range(14))
_ROUNDER = 1.5 * 2.0**52  # adding it drops a float's fraction
_LOG2_E = 1.4426950408889634
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # multiples of the first are exact


@lean
def _score_rows(
    value_ids: np.ndarray,
    row: int,
    log_prior: np.ndarray,
    logs: np.ndarray,
    members: np.ndarray,
    out: np.ndarray,
) -> None:
    """The scores of ROWS rows from `row` on, as (ROWS, classes, BATCH), summed in registers."""
    stride = len(log_prior) * BATCH
    for c in range(1, len(log_prior)):
        p0 = p1 = q0 = q1 = r0 = r1 = s0 = s1 = spread(log_prior[c])
        for i in range(value_ids.shape[1]):
            low, high = load(members, i * BATCH), load(members, i * BATCH + LANES)
            term = spread(logs[at(c), value_ids[at(row), i]])
            p0, p1 = p0 + term * low, p1 + term * high
            term = spread(logs[at(c), value_ids[at(row + 1), i]])
            q0, q1 = q0 + term * low, q1 + term * high
            term = spread(logs[at(c), value_ids[at(row + 2), i]])
            r0, r1 = r0 + term * low, r1 + term * high
            term = spread(logs[at(c), value_ids[at(row + 3), i]])
            s0, s1 = s0 + term * low, s1 + term * high
        start = c * BATCH
        store(out, start, p0)
        store(out, start + LANES, p1)
        store(out, start + stride, q0)
        store(out, start + stride + LANES, q1)
        store(out, start + 2 * stride, r0)
        store(out, start + 2 * stride + LANES, r1)
        store(out, start + 3 * stride, s0)
        store(out, start + 3 * stride + LANES, s1)


@kernel
def count_right(
    value_ids: np.ndarray,
    y: np.ndarray,
    copies: np.ndarray,
    log_prior: np.ndarray,
    logs: np.ndarray,
    members: np.ndarray,
) -> np.ndarray:
    """How many rows each member classifies rightly. A tie goes to the first class."""
    n_classes = len(log_prior)
    scores, lead, right = np.zeros(ROWS * n_classes * BATCH), np.zeros(BATCH), np.zeros(BATCH)
    for row in range(len(y)):
        if row % ROWS == 0:
            _score_rows(value_ids, row, log_prior, logs, members, scores)
        own, start = y[row], row % ROWS * n_classes * BATCH
        low = high = spread(-np.inf)
        for c in range(n_classes):
            handicap = spread(TIE if c < own else -TIE if c > own else -np.inf)
            low = larger(low, load(scores, start + c * BATCH) + handicap)
            high = larger(high, load(scores, start + c * BATCH + LANES) + handicap)
        store(lead, 0, load(scores, start + own * BATCH) - low)
        store(lead, LANES, load(scores, start + own * BATCH + LANES) - high)
        for member in range(BATCH):
            right[member] += copies[row] * (lead[member] >= 0)
    return right


@kernel(inline=True)
def _exp(x: Vector) -> Vector:
    """e ** x for x <= 0, to about 2e-16, and 0 below the normal floats."""
    x = larger(x, spread(-800.0))
    whole = (x * spread(_LOG2_E) + spread(_ROUNDER)) - spread(_ROUNDER)
    rest = (x - whole * spread(_LN2_HIGH)) - whole * spread(_LN2_LOW)
    square, even, odd = rest * rest, spread(_SERIES[12]), spread(_SERIES[13])
    for n in range(10, 0, -2):
        even, odd = even * square + spread(_SERIES[n]), odd * square + spread(_SERIES[n + 1])
    return (spread(1.0) + (rest + square * (even + odd * rest))) * power_of_two(whole)


@kernel
def posteriors(
    value_ids: np.ndarray,
    y: np.ndarray,
    log_prior: np.ndarray,
    logs: np.ndarray,
    members: np.ndarray,
    own: np.ndarray,
    totals: np.ndarray,
    proba: np.ndarray,
) -> None:
    """Fill two (rows, BATCH) arrays, such that P(y | x) of the true class is exp(own) / totals.

    Unless it is empty, `proba` gets all the probabilities, as (classes, rows, BATCH). All are flat.
    """
    n_classes = len(log_prior)
    scores, odds = np.zeros(ROWS * n_classes * BATCH), np.zeros(n_classes * LANES)
    for row in range(len(y)):
        if row % ROWS == 0:
            _score_rows(value_ids, row, log_prior, logs, members, scores)
        for half in range(0, BATCH, LANES):
            start, place = row % ROWS * n_classes * BATCH + half, row * BATCH + half
            top = total = spread(0.0)
            for c in range(1, n_classes):
                top = larger(top, load(scores, start + c * BATCH))
            for c in range(n_classes):
                term = _exp(load(scores, start + c * BATCH) - top)
                store(odds, c * LANES, term)
                total = total + term
            store(own, place, load(scores, start + y[row] * BATCH) - top)
            store(totals, place, total)
            if len(proba):
                for c in range(n_classes):
                    store(proba, c * len(own) + place, load(odds, c * LANES) / total)
