"""The leave-one-out loss of every KDB that a larger one holds.

Each training row keeps a joint per number of parents, which gains a factor with each attribute.
It is held as mantissas and powers of two, class by class, so no number of attributes underflows it.
"""

import numpy as np

from bayesbench.counts._entropy_sums import by_column, sort_rows
from bayesbench.counts._held_out import ALONE
from bayesbench.counts._scaled import NO_EXPONENT, rescaled
from bayesbench.counts._search import NONE
from bayesbench.counts._simd import (
    LANES,
    aligned,
    larger,
    largest,
    load,
    one_hot,
    power_of_two,
    spread,
    store,
    summed,
)
from bayesbench.support.kernels import borrowing_kernel


def kdb_losses(
    codes: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    n_values: np.ndarray,
    n_classes: int,
    order: np.ndarray,
    parents: np.ndarray,
    terms: tuple[float, float],
    prior_terms: tuple[float, float],
    exact: bool,
) -> np.ndarray:
    """The mean of (1 - P(y | x))^2 with k parents and the first s attributes, at `[k, s]`.

    `codes` has no missing value. If `exact`, parents need only another row with their own values.
    """
    n_rows, k, width = len(y), parents.shape[1], -(-n_classes // LANES) * LANES
    columns, losses = by_column(codes), np.empty((k + 1, len(order) + 1))

    held = np.maximum(np.bincount(y, weights, n_classes) - np.eye(n_classes), 0)
    factors, vector = aligned(n_rows * width), aligned(LANES)
    priors = held + prior_terms[0] + prior_terms[1] / n_classes
    factors.reshape(n_rows, width)[:, :n_classes] = priors[y]
    joints = aligned((k + 1) * n_rows * 2 * width).reshape(k + 1, -1)
    by_class = joints.reshape(k + 1, n_rows, 2, width)
    by_class[:, :, 0, :n_classes], by_class[:, :, 1, n_classes:] = 1, NO_EXPONENT
    for depth in range(k + 1):
        losses[depth, 0] = _multiply(joints[depth], factors, y, weights, width, vector)

    table, sizes = aligned((n_values.max() + 1) * width), np.zeros(n_values.max())
    support = (ALONE, 0.0) if exact else (0.0, ALONE)
    for s, child in enumerate(order, 1):
        rows, groups = np.arange(n_rows), np.zeros(n_rows, dtype=np.int64)
        pseudo = terms[0] + terms[1] / n_values[child]
        for depth in range(k + 1):
            parent = parents[child, depth - 1] if depth else NONE
            if parent != NONE:
                rows = sort_rows(rows, columns[parent], n_values[parent])
                _split(groups, rows, columns[parent])
            if parent != NONE or not depth:
                # A row without the support keeps the factors of fewer parents.
                limits = support if depth else (0.0, 0.0)
                grouped = rows, groups, columns[child], y, weights
                _estimate(factors, *grouped, pseudo, n_values[child], *limits, table, sizes, width)
            losses[depth, s] = _multiply(joints[depth], factors, y, weights, width, vector)
    return losses / weights.sum()


@borrowing_kernel
def _split(groups: np.ndarray, rows: np.ndarray, column: np.ndarray) -> None:
    """Number the groups afresh, once `rows` has been sorted by one more column."""
    number, group, value = -1, -1, -1
    for row in rows:
        number += groups[row] != group or column[row] != value
        group, value = groups[row], column[row]
        groups[row] = number


@borrowing_kernel
def _estimate(
    factors: np.ndarray,
    rows: np.ndarray,
    groups: np.ndarray,
    column: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    pseudo: float,
    n_values: int,
    group_limit: float,
    value_limit: float,
    table: np.ndarray,
    sizes: np.ndarray,
    width: int,
) -> None:
    """Set P(x_i | y, parents), without the row, where its group and its value pass the limits."""
    totals, mass, first = n_values * width, pseudo * n_values, 0
    while first < len(rows):
        stop, size = first, 0.0
        while stop < len(rows) and groups[rows[stop]] == groups[rows[first]]:
            row = rows[stop]
            table[column[row] * width + y[row]] += weights[row]
            table[totals + y[row]] += weights[row]
            sizes[column[row]] += weights[row]
            size += weights[row]
            stop += 1
        for at in range(first, stop):
            row = rows[at]
            if size > group_limit and sizes[column[row]] > value_limit:
                offset, own = column[row] * width, y[row]
                for lane in range(0, width, LANES):
                    count = load(table, offset + lane) + spread(pseudo)
                    total = load(table, totals + lane) + spread(mass)
                    store(factors, row * width + lane, count / total)
                held = max(table[offset + own] - 1, 0.0) + pseudo
                factors[row * width + own] = held / (max(table[totals + own] - 1, 0.0) + mass)
        for at in range(first, stop):
            row = rows[at]
            table[column[row] * width + y[row]] = table[totals + y[row]] = sizes[column[row]] = 0
        first = stop


@borrowing_kernel
def _multiply(
    joints: np.ndarray,
    factors: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    width: int,
    out: np.ndarray,
) -> float:
    """Multiply each row's joints by its factors, and return the weighted sum of the losses."""
    loss = spread(0.0)
    for row in range(len(y)):
        start, top = row * 2 * width, spread(NO_EXPONENT)
        for lane in range(0, width, LANES):
            product = load(joints, start + lane) * load(factors, row * width + lane)
            product, exponent = rescaled(product, load(joints, start + width + lane))
            store(joints, start + lane, product)
            store(joints, start + width + lane, exponent)
            top = larger(top, exponent)
        top, total, own = largest(top), spread(0.0), spread(0.0)
        for lane in range(0, width, LANES):
            scale = power_of_two(load(joints, start + width + lane) - top)
            joint = load(joints, start + lane) * scale
            total, own = total + joint, own + joint * one_hot(y[row] - lane)
        miss = spread(1.0) - summed(own) / summed(total)
        loss = loss + spread(weights[row]) * miss * miss
    store(out, 0, loss)
    return out[0]
