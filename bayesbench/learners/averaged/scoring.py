"""Matching test rows with the counts of each parent set, and summing what the sets say."""

from collections.abc import Callable, Iterable

import numpy as np

from bayesbench._jit import borrowing_kernel
from bayesbench.counts._simd import LANES, aligned
from bayesbench.learners.averaged.cells import Layout, Rows, list_rows
from bayesbench.learners.averaged.counts import Counts
from bayesbench.learners.averaged.estimates import Estimates, Tables, estimate_group, start_tables
from bayesbench.learners.averaged.groups import Grouping, rank, regroup, start_grouping
from bayesbench.learners.averaged.pooling import (
    JOINTS,
    NO_EXPONENT,
    add_narrow,
    add_scaled,
    add_wide,
    drop_exponents,
)
from bayesbench.learners.averaged.sweep import start_shelf, sweep


def posterior(
    codes: np.ndarray, batches: Iterable[Counts], layout: Layout, estimates: Estimates, pooling: int
) -> np.ndarray:
    """Each row's sums, normalised; NaN where no parent set is usable."""
    rows = list_rows(codes, layout)
    scaled = pooling == JOINTS and not estimates.plain
    sums = start_sums(len(codes), layout.width, scaled)
    tables, grouping = start_tables(layout, rows), None
    for counts in batches:
        if grouping is None:
            n = counts.parent_sets.shape[1]
            grouping = start_grouping(len(codes), n, len(rows.frequencies))
        if estimates.plain and (shelf := start_shelf(counts, layout, rows)):
            sweep(sums, rows, counts, layout, estimates, grouping, tables, pooling, shelf)
        else:
            score(sums, rows, counts, layout, estimates, grouping, tables, pooling)
    proba = np.empty((len(codes), layout.n_classes))
    _normalise(proba, sums, rows.origins, layout.width, scaled)
    return proba


def back_off(
    proba: np.ndarray,
    codes: np.ndarray,
    depth: int,
    posterior_with: Callable[[np.ndarray, int], np.ndarray],
) -> None:
    """Equation 12: fill each row of `proba` with as many parents as it can have, up to `depth`."""
    waiting = np.arange(len(codes))
    for n in range(depth, -1, -1):
        proba[waiting] = found = posterior_with(codes, n)
        unserved = np.isnan(found[:, 0])
        if not unserved.any():
            break
        waiting, codes = waiting[unserved], codes[unserved]


def start_sums(n_rows: int, width: int, scaled: bool) -> np.ndarray:
    """Zeros by row and class. If they are `scaled`, each row's are followed by their exponents."""
    sums = aligned(n_rows * width * (1 + scaled))
    if scaled:
        sums.reshape(n_rows, 2, width)[:, 1] = NO_EXPONENT
    return sums


@borrowing_kernel
def score(
    sums: np.ndarray,
    rows: Rows,
    counts: Counts,
    layout: Layout,
    estimates: Estimates,
    grouping: Grouping,
    tables: Tables,
    pooling: int,
) -> None:
    """Match each group of test rows with its training group, and add to their `sums`."""
    n = counts.parent_sets.shape[1]
    members, bounds = grouping.members[n], grouping.bounds[n]
    for index in range(len(counts.parent_sets)):
        parents = counts.parent_sets[index]
        n_groups = regroup(grouping, parents, rows, layout)
        group, match = 0, counts.set_starts[index]
        while group < n_groups and match < counts.set_starts[index + 1]:
            gap = 0
            for level in range(n):
                value = rows.columns[parents[level], members[bounds[group]]]
                trained, mode = counts.parent_values[match, level], layout.modes[parents[level]]
                if value != trained:
                    gap = 1 if rank(value, mode) > rank(trained, mode) else -1
            first, last = np.int64(bounds[group]), np.int64(bounds[group + 1])
            if gap == 0 and estimate_group(
                tables, counts, index, match, layout, estimates, rows, members[first:last]
            ):
                if not estimates.plain:
                    add_scaled(sums, rows, members, first, last, tables, pooling, estimates.run)
                elif layout.width == LANES:
                    add_narrow(sums, rows, members, first, last, tables, pooling)
                else:
                    add_wide(sums, rows, members, first, last, tables, pooling)
            group += gap <= 0
            match += gap >= 0


@borrowing_kernel
def _normalise(
    proba: np.ndarray, sums: np.ndarray, origins: np.ndarray, width: int, scaled: bool
) -> None:
    """Put each row's probabilities in its place."""
    for row in range(len(proba)):
        start = row * width * (1 + scaled)
        if scaled:
            drop_exponents(sums, start, width)
        total = 0.0
        for label in range(proba.shape[1]):
            total += sums[np.uint64(start + label)]
        for label in range(proba.shape[1]):
            share = sums[np.uint64(start + label)] / total if total > 0 else np.nan
            proba[np.uint64(origins[row]), label] = share
