"""Scoring four parent sets in each pass over the test rows, where the sets have few groups.

All the groups' probabilities are then worked out first, and each row picks its own. The rows need
no sorting by the last parent, and a row's list is read once for the four sets. Every product and
sum is formed in the order of `scoring.score`, so the two agree to the last bit.
"""

from typing import NamedTuple

import numpy as np

from bayesbench._jit import borrowing_kernel, lean
from bayesbench.counts._simd import LANES, Lanes, aligned, load, store
from bayesbench.learners.averaged.cells import STEP, Layout, Rows, read_four
from bayesbench.learners.averaged.counts import Counts
from bayesbench.learners.averaged.estimates import Estimates, Tables, estimate_group
from bayesbench.learners.averaged.groups import Grouping, regroup
from bayesbench.learners.averaged.pooling import JOINTS, pool, product, say

_SETS = 4
_MOST_KEYS = 2**16 // _SETS
_MOST_SLOTS = 2**18  # more would spill from the cache
_LEAST_ROWS_PER_GROUP = 32  # with fewer, many groups would be estimated for no row


class Shelf(NamedTuple):
    """The groups of four sets. The first table, with joints of 0, stands for unusable groups."""

    tables: np.ndarray  # per group, its modal joint and then its ratios, as in `Tables`
    keys: np.ndarray  # per set and row: the set, then its parents' cells, as digits of one number
    places: np.ndarray  # per key, where its table starts
    joints: np.ndarray  # scratch: per set, one row's


def start_shelf(counts: Counts, layout: Layout, rows: Rows) -> Shelf | None:
    """Room to sweep these rows with this batch, unless that would not pay."""
    n_sets, n_rows = len(counts.parent_sets), len(rows.origins)
    starts = counts.set_starts
    if n_sets < _SETS or (starts[-1] - starts[0]) * _LEAST_ROWS_PER_GROUP > n_sets * n_rows:
        return None
    n_keys = (layout.n_values + 1.0)[counts.parent_sets].prod(axis=1).max()
    n_tables = 1 + int((starts[_SETS:] - starts[:-_SETS]).max())
    room = n_tables * (2 * layout.width + len(layout.owners))
    if n_keys > _MOST_KEYS or room > _MOST_SLOTS:
        return None
    tables = aligned(room, 1.0)
    tables[: layout.width] = 0.0
    return Shelf(
        tables=tables,
        keys=np.zeros((_SETS, n_rows), dtype=np.uint16),
        places=np.zeros(_SETS * int(n_keys), dtype=np.uint32),
        joints=aligned(_SETS * layout.width),
    )


@borrowing_kernel
def sweep(
    sums: np.ndarray,
    rows: Rows,
    counts: Counts,
    layout: Layout,
    estimates: Estimates,
    grouping: Grouping,
    tables: Tables,
    pooling: int,
    shelf: Shelf,
) -> None:
    """Add what each set says to the rows' `sums`. The joints must be plain."""
    n_sets, n = counts.parent_sets.shape
    width, n_keys = layout.width, len(shelf.places) // _SETS
    size, members = 2 * width + len(layout.owners), grouping.members[n - 1, : len(rows.origins)]
    for first in range(0, n_sets, _SETS):
        # Rows that share the earlier parents pick among few tables, which then stay in the cache.
        regroup(grouping, counts.parent_sets[first, :-1], rows, layout)
        for key in range(len(shelf.places)):
            shelf.places[key] = 0
        place = size
        for index in range(first, min(first + _SETS, n_sets)):
            parents, lowest = counts.parent_sets[index], (index - first) * n_keys
            _write_keys(shelf.keys[index - first], lowest, parents, rows.columns, layout.n_values)
            for group in range(counts.set_starts[index], counts.set_starts[index + 1]):
                own = Tables(shelf.tables[place + 2 * width :], shelf.tables[place:], *tables[2:])
                if estimate_group(own, counts, index, group, layout, estimates, rows, members):
                    key = 0
                    for level in range(n):
                        digit = counts.parent_values[group, level] + 1
                        key = key * (layout.n_values[parents[level]] + 1) + digit
                    shelf.places[lowest + key], place = place, place + size
        if width == LANES:
            _add_narrow(sums, rows, members, shelf, pooling)
        else:
            _add_wide(sums, rows, members, shelf, width, pooling)


@borrowing_kernel
def _write_keys(
    keys: np.ndarray, lowest: int, parents: np.ndarray, columns: np.ndarray, n_values: np.ndarray
) -> None:
    for level in range(len(parents)):
        column, base = columns[parents[level]], n_values[parents[level]] + 1 if level else 0
        shift = 1 + (lowest if level == len(parents) - 1 else 0)
        for row in range(len(keys)):
            keys[row] = keys[row] * base + column[row] + shift


@borrowing_kernel
def _add_narrow(
    sums: np.ndarray, rows: Rows, members: np.ndarray, shelf: Shelf, pooling: int
) -> None:
    for member in range(len(members)):
        row = members[member]
        places = _pick(shelf, row)
        joints = _joints(shelf, places, rows, row, LANES, 0)
        total = load(sums, row * LANES)
        if pooling == JOINTS:
            total = total + joints[0] + joints[1] + joints[2] + joints[3]
        else:
            for turn in range(_SETS):
                if places[turn]:
                    total = total + say(joints[turn], pooling)
        store(sums, row * LANES, total)


@borrowing_kernel
def _add_wide(
    sums: np.ndarray,
    rows: Rows,
    members: np.ndarray,
    shelf: Shelf,
    width: int,
    pooling: int,
) -> None:
    for member in range(len(members)):
        row = members[member]
        places, lane = _pick(shelf, row), 0
        while lane < width:
            joints, at = _joints(shelf, places, rows, row, width, lane), row * width + lane
            if pooling == JOINTS:
                store(sums, at, load(sums, at) + joints[0] + joints[1] + joints[2] + joints[3])
            else:
                for turn in range(_SETS):
                    store(shelf.joints, turn * width + lane, joints[turn])
            lane += LANES
        if pooling != JOINTS:
            for turn in range(_SETS):
                if places[turn]:
                    pool(sums, row * width, shelf.joints[turn * width :], width, pooling)


@lean
def _pick(shelf: Shelf, row: int) -> tuple[int, int, int, int]:
    keys, places = shelf.keys, shelf.places
    return places[keys[0, row]], places[keys[1, row]], places[keys[2, row]], places[keys[3, row]]


@lean
def _joints(
    shelf: Shelf,
    places: tuple[int, int, int, int],
    rows: Rows,
    row: int,
    width: int,
    lane: int,
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """One row's joints under each of the four sets, for the classes from `lane` on."""
    tables, ratios = shelf.tables, 2 * width + lane
    a, b = load(tables, places[0] + lane), load(tables, places[1] + lane)
    c, d = load(tables, places[2] + lane), load(tables, places[3] + lane)
    item, last = rows.starts[row], rows.starts[np.uint64(row + 1)]
    while item < last:
        cells = read_four(rows.slots, item)
        a = a * product(tables, cells, places[0] + ratios)
        b = b * product(tables, cells, places[1] + ratios)
        c = c * product(tables, cells, places[2] + ratios)
        d = d * product(tables, cells, places[3] + ratios)
        item += STEP
    return a, b, c, d
