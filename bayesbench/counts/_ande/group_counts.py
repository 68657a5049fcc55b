"""Counting one group of rows into a child table, and emptying that into entries."""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._ande.groups import CACHED_OFFSETS, Grouping, look_ahead
from bayesbench.counts._ande.layout import STEP, Layout, ListedRows, read_four
from bayesbench.counts._ande.packing import FULL_WORDS, SMALL_LIMIT, store_full, store_small
from bayesbench.counts._ande.prefetch import prefetch
from bayesbench.counts._rows import summable
from bayesbench.counts._simd import LANES, any_nonzero, load, spread, store
from bayesbench.support.kernels import borrowing_kernel, kernel

_MOST_SCANNED_VALUES = 128


class TrainingRows(NamedTuple):
    """The training rows, with their classes and weights in the same order."""

    rows: ListedRows
    classes: np.ndarray
    weights: np.ndarray
    small_limit: float  # a group that weighs less than this is packed small
    sparse: np.ndarray  # the attributes with so many values that a group holds few of them
    scanned: np.ndarray  # the offsets of the totals, and of the other attributes' values that occur


def training_rows(
    rows: ListedRows, y: np.ndarray, weights: np.ndarray, layout: Layout
) -> TrainingRows:
    """`y` and `weights` come in the order of the input to `rows`."""
    whole = (weights == np.rint(weights)).all()
    sparse = layout.n_values > _MOST_SCANNED_VALUES
    seen = rows.frequencies > 0
    seen[STEP:] &= ~sparse.repeat(layout.n_values + 1)
    seen[layout.first_ids[:-1] + 1 + layout.modes] = False
    seen[0] = True
    return TrainingRows(
        rows=rows,
        classes=y[rows.origins].astype(np.uint32),
        weights=summable(weights)[rows.origins],
        small_limit=float(SMALL_LIMIT if whole else 0),
        scanned=(seen.repeat(layout.width // LANES).nonzero()[0] * LANES).astype(np.uint32),
        sparse=sparse.nonzero()[0],
    )


@borrowing_kernel
def count_level(
    tables: np.ndarray,
    size: int,
    grouping: Grouping,
    level: int,
    training: TrainingRows,
    width: int,
) -> None:
    """Count each group of one level into a table of its own."""
    members, bounds = grouping.members[level], grouping.bounds[level]
    for group in range(grouping.n_groups[level]):
        table = tables[group * size : (group + 1) * size]
        for offset in range(size):
            table[offset] = 0.0
        count_group(
            table, members, np.int64(bounds[group]), np.int64(bounds[group + 1]), training, width
        )


@borrowing_kernel
def count_group(
    table: np.ndarray,
    members: np.ndarray,
    first: int,
    last: int,
    training: TrainingRows,
    width: int,
) -> int:
    """Add the rows `members[first:last]` to a table, and return how many values they list."""
    rows, classes, weights = training.rows, training.classes, training.weights
    starts, offsets = rows.starts, rows.offsets
    n_listed = 0
    for member in range(first, last):
        if len(offsets) > CACHED_OFFSETS:
            due = look_ahead(members, member, starts, offsets)
            prefetch(classes, due)
            prefetch(weights, due)
        row = members[np.uint64(member)]
        label, weight = classes[row], weights[row]
        item, stop = starts[row], starts[np.uint64(row + 1)]
        n_listed += stop - item
        table[label] += weight
        while item < stop:
            one, two, three, four = read_four(offsets, item)
            one, two, three, four = one + label, two + label, three + label, four + label
            # A row's values differ, so all four reads can come before the writes.
            table[one], table[two], table[three], table[four] = (
                table[one] + weight,
                table[two] + weight,
                table[three] + weight,
                table[four] + weight,
            )
            item += STEP
    for offset in range(width, STEP * width, LANES):
        store(table, offset, spread(0.0))  # what the padding gathered
    return n_listed


@borrowing_kernel
def collect(
    table: np.ndarray,
    offsets: np.ndarray,
    found: np.ndarray,
    members: np.ndarray,
    n_listed: int,
    training: TrainingRows,
    layout: Layout,
) -> int:
    """Empty the table of these rows into entries, and return their number.

    It scans the table, or retraces the rows where that is shorter.
    """
    rows, width, n_found = training.rows, layout.width, 0
    scanning = len(training.scanned) <= n_listed
    for item in range(len(training.scanned) if scanning else width // LANES):
        n_found = _move(table, training.scanned[item], offsets, found, n_found)
    if not scanning:
        for member in range(len(members)):
            row = members[member]
            lane = training.classes[row] // LANES * LANES
            for item in range(rows.starts[row], rows.starts[row + 1]):
                n_found = _move(
                    table, rows.offsets[np.uint64(item)] + lane, offsets, found, n_found
                )
        return n_found
    for place in range(len(training.sparse)):
        attribute = training.sparse[place]
        first, last = layout.first_ids[attribute], layout.first_ids[attribute + 1]
        if (last - first) * width <= 2 * LANES * len(members):
            for offset in range(first * width, last * width, LANES):
                n_found = _move(table, offset, offsets, found, n_found)
        else:
            for member in range(len(members)):
                row = members[member]
                value_id = first + 1 + rows.columns[attribute, row]
                offset = value_id * width + training.classes[row] // LANES * LANES
                n_found = _move(table, offset, offsets, found, n_found)
    return n_found


@kernel(inline=True)
def _move(
    table: np.ndarray, offset: int, offsets: np.ndarray, found: np.ndarray, n_found: int
) -> int:
    """Vectors that are all 0 are written and then overwritten, which beats a branch."""
    vector = load(table, offset)
    offsets[np.uint64(n_found)] = offset
    store(found, n_found * LANES, vector)
    store(table, offset, spread(0.0))
    return n_found + any_nonzero(vector)


@borrowing_kernel
def pack(words: np.ndarray, start: int, found: np.ndarray, n_found: int, small: bool) -> int:
    """Write a group's counts from `start` on, and return where they end."""
    if small:
        for entry in range(n_found):
            store_small(words, start + entry * LANES, load(found, entry * LANES))
        return start + n_found * LANES
    for entry in range(n_found):
        store_full(words, start + entry * FULL_WORDS, load(found, entry * LANES))
    return start + n_found * FULL_WORDS
