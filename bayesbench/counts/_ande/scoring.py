"""Matching test rows with the counts of each parent set, and summing what the sets say."""

from collections.abc import Iterator

import numpy as np

from bayesbench.counts._ande.batch import CountBatch, only_parents
from bayesbench.counts._ande.estimates import (
    Estimates,
    Models,
    Tables,
    estimate_group,
    plan_estimates,
    start_tables,
)
from bayesbench.counts._ande.frequencies import Frequencies
from bayesbench.counts._ande.groups import Grouping, rank, regroup, start_grouping
from bayesbench.counts._ande.layout import Layout, ListedRows, list_rows
from bayesbench.counts._ande.pooling import (
    JOINTS,
    add_narrow,
    add_scaled,
    add_wide,
)
from bayesbench.counts._scaled import NO_EXPONENT, drop_exponents
from bayesbench.counts._simd import LANES, aligned
from bayesbench.support.kernels import borrowing_kernel

_FLOATS_PER_PASS = 2**22  # test rows times classes, which bounds the memory of a prediction


def sum_joints(
    frequencies: Frequencies, codes: np.ndarray, models: Models, pooling: int = JOINTS
) -> np.ndarray:
    """By row and class, the sum over the usable sets s of P(y, x_s) times each P(x_i | y, x_s).

    Each row is divided by its total, and is NaN if it has no usable set. With `pooling`, a set
    adds its posterior or its vote in the place of its joint.
    """
    layout, estimates = frequencies.layout, plan_estimates(frequencies, models)
    scaled = pooling == JOINTS and not estimates.plain
    proba = np.empty((len(codes), layout.n_classes))
    for part, origins, sums in _passes(frequencies, codes, models, estimates, pooling):
        _normalise(proba[part], sums, origins, layout.width, scaled)
    return proba


def log_sum_joints(frequencies: Frequencies, codes: np.ndarray, models: Models) -> np.ndarray:
    """The logarithms of the sums of `sum_joints`, undivided; -inf if a row has no usable set."""
    layout = frequencies.layout
    # Only sums with exponents keep their true scale.
    estimates = plan_estimates(frequencies, models)._replace(plain=False)
    logs = np.empty((len(codes), layout.n_classes))
    for part, origins, sums in _passes(frequencies, codes, models, estimates, JOINTS):
        halves = sums.reshape(-1, 2, layout.width)[:, :, : layout.n_classes]
        with np.errstate(divide="ignore"):
            logs[part][origins] = np.log(halves[:, 0]) + halves[:, 1] * np.log(2)
    return logs


def _passes(
    frequencies: Frequencies, codes: np.ndarray, models: Models, estimates: Estimates, pooling: int
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """For each part of the rows: where it lies, the order in which it was summed, and the sums."""
    layout = frequencies.layout
    size = max(_FLOATS_PER_PASS // layout.width, 1)
    for start in range(0, len(codes), size):
        part = slice(start, start + size)
        rows = list_rows(codes[part], layout)
        n_rows, tables = len(rows.origins), start_tables(layout, rows)
        sums = start_sums(n_rows, layout.width, pooling == JOINTS and not estimates.plain)
        grouping = start_grouping(n_rows, models.n, len(rows.frequencies))
        batches = frequencies.batches(models.n)
        for counts in batches if models.parents is None else only_parents(batches, models.parents):
            score(sums, rows, counts, layout, estimates, grouping, tables, pooling)
        yield part, rows.origins, sums


def start_sums(n_rows: int, width: int, scaled: bool) -> np.ndarray:
    """Zeros by row and class. If they are `scaled`, each row's are followed by their exponents."""
    sums = aligned(n_rows * width * (1 + scaled))
    if scaled:
        sums.reshape(n_rows, 2, width)[:, 1] = NO_EXPONENT
    return sums


@borrowing_kernel
def score(
    sums: np.ndarray,
    rows: ListedRows,
    counts: CountBatch,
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
            order = 0
            for level in range(n):
                value = rows.columns[parents[level], members[bounds[group]]]
                trained, mode = counts.parent_values[match, level], layout.modes[parents[level]]
                if value != trained:
                    order = 1 if rank(value, mode) > rank(trained, mode) else -1
            first, last = np.int64(bounds[group]), np.int64(bounds[group + 1])
            if order == 0 and estimate_group(
                tables, counts, index, match, layout, estimates, rows, members[first:last]
            ):
                if not estimates.plain:
                    add_scaled(sums, rows, members, first, last, tables, pooling, estimates.run)
                elif layout.width == LANES:
                    add_narrow(sums, rows, members, first, last, tables, pooling)
                else:
                    add_wide(sums, rows, members, first, last, tables, pooling)
            group += order <= 0
            match += order >= 0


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
