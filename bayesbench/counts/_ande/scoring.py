"""Matching test rows with the counts of each parent set, and summing what the sets say."""

from collections.abc import Iterator, Sequence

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
    Sums,
    add_narrow,
    add_scaled,
    add_wide,
    start_sums,
)
from bayesbench.counts._scaled import drop_exponents
from bayesbench.counts._simd import LANES
from bayesbench.support.kernels import borrowing_kernel

_FLOATS_PER_PASS = 2**22  # test rows times classes, which bounds the memory of a prediction


def sum_joints(
    frequencies: Frequencies, codes: np.ndarray, models: Models, poolings: Sequence[int] = (JOINTS,)
) -> np.ndarray:
    """By row and class, the sum over the usable sets s of P(y, x_s) times each P(x_i | y, x_s).

    Each row is divided by its total, and is NaN if it has no usable set. By other `poolings`, a
    set adds its posterior or its vote in the place of its joint. Their columns follow each other.
    """
    layout, estimates = frequencies.layout, plan_estimates(frequencies, models)
    proba = np.empty((len(codes), len(poolings), layout.n_classes))
    for part, origins, sums in _passes(frequencies, codes, models, estimates, poolings):
        for place, pooling in enumerate(poolings):
            scaled = pooling == JOINTS and not estimates.plain
            _normalise(proba[part], place, sums, pooling, origins, layout.width, scaled)
    return proba.reshape(len(codes), len(poolings) * layout.n_classes)


def log_sum_joints(frequencies: Frequencies, codes: np.ndarray, models: Models) -> np.ndarray:
    """The logarithms of the sums of `sum_joints`, undivided; -inf if a row has no usable set."""
    layout = frequencies.layout
    # Only sums with exponents keep their true scale.
    estimates = plan_estimates(frequencies, models)._replace(plain=False)
    logs = np.empty((len(codes), layout.n_classes))
    for part, origins, sums in _passes(frequencies, codes, models, estimates, [JOINTS]):
        halves = sums.floats.reshape(-1, 2, layout.width)[:, :, : layout.n_classes]
        with np.errstate(divide="ignore"):
            logs[part][origins] = np.log(halves[:, 0]) + halves[:, 1] * np.log(2)
    return logs


def _passes(
    frequencies: Frequencies,
    codes: np.ndarray,
    models: Models,
    estimates: Estimates,
    poolings: Sequence[int],
) -> Iterator[tuple[slice, np.ndarray, Sums]]:
    """For each part of the rows: where it lies, the order in which it was summed, and the sums."""
    layout = frequencies.layout
    size = max(_FLOATS_PER_PASS // layout.width, 1)
    for start in range(0, len(codes), size):
        part = slice(start, start + size)
        rows = list_rows(codes[part], layout)
        n_rows, tables = len(rows.origins), start_tables(layout, rows)
        sums = start_sums(n_rows, layout.width, poolings, estimates.plain)
        grouping = start_grouping(n_rows, models.n, len(rows.frequencies))
        batches = frequencies.batches(models.n)
        for counts in batches if models.parents is None else only_parents(batches, models.parents):
            score(sums, rows, counts, layout, estimates, grouping, tables)
        yield part, rows.origins, sums


@borrowing_kernel
def score(
    sums: Sums,
    rows: ListedRows,
    counts: CountBatch,
    layout: Layout,
    estimates: Estimates,
    grouping: Grouping,
    tables: Tables,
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
                    add_scaled(sums, rows, members, first, last, tables, estimates.run)
                elif layout.width == LANES:
                    add_narrow(sums, rows, members, first, last, tables)
                else:
                    add_wide(sums, rows, members, first, last, tables)
            group += order <= 0
            match += order >= 0


@borrowing_kernel
def _normalise(
    proba: np.ndarray,
    place: int,
    sums: Sums,
    pooling: int,
    origins: np.ndarray,
    width: int,
    scaled: bool,
) -> None:
    """Put each row's probabilities by one pooling in their `place`."""
    floats = sums.floats
    for row in range(len(proba)):
        start = row * sums.stride + sums.starts[pooling]
        if scaled:
            drop_exponents(floats, start, width)
        total = 0.0
        for label in range(proba.shape[2]):
            total += floats[np.uint64(start + label)]
        for label in range(proba.shape[2]):
            share = floats[np.uint64(start + label)] / total if total > 0 else np.nan
            proba[np.uint64(origins[row]), place, label] = share
