"""Sorting rows into groups that share the values of a set of parents.

Groups come in order of the last parent's value, then the one before, with missing first and the
mode last. So the groups of training and test rows can be matched in one pass, with no keys to hash
or overflow.
"""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._ande.layout import Layout, ListedRows, read_four
from bayesbench.counts._ande.prefetch import prefetch
from bayesbench.support.kernels import borrowing_kernel

_AHEAD = 8  # members between asking for a row and reading it
CACHED_OFFSETS = 2**17  # lists no longer than this stay in the cache, and need no looking ahead


class Grouping(NamedTuple):
    """Level d groups the rows by the first d parents, so sets with one prefix share its work."""

    parents: np.ndarray  # the set that the levels now describe
    members: np.ndarray  # per level, the rows, group after group; then any rows to look ahead at
    bounds: np.ndarray  # per level, group g is members[bounds[g]:bounds[g + 1]]
    n_groups: np.ndarray  # per level
    previous: np.ndarray  # at each group's first member in the last level, its group a level up
    cursors: np.ndarray  # scratch: for each value, where its next row goes
    waiting: np.ndarray  # scratch: one group's rows that are not at the mode
    modal_ends: np.ndarray  # scratch: per group a level up, where its rows at the mode end


def start_grouping(n_rows: int, n_parents: int, n_ids: int) -> Grouping:
    """All rows in one group, with room to split them by `n_parents` attributes."""
    members = np.zeros((n_parents + 1, n_rows + 2 * _AHEAD), dtype=np.uint32)
    bounds = np.empty((n_parents + 1, n_rows + 1), dtype=np.uint32)
    members[0, :n_rows] = np.arange(n_rows, dtype=np.uint32)
    bounds[0, :2] = (0, n_rows)
    return Grouping(
        parents=np.full(n_parents, -1, dtype=np.int64),
        members=members,
        bounds=bounds,
        n_groups=np.ones(n_parents + 1, dtype=np.int64),
        previous=np.empty(n_rows, dtype=np.uint32),
        cursors=np.empty(n_ids, dtype=np.uint32),
        waiting=np.empty(n_rows, dtype=np.uint32),
        modal_ends=np.empty(n_rows + 1, dtype=np.uint32),
    )


@borrowing_kernel
def regroup(grouping: Grouping, parents: np.ndarray, rows: ListedRows, layout: Layout) -> int:
    """Group by `parents`, with a stable counting sort per changed level; return how many groups."""
    current, members, bounds, n_groups, previous, cursors, waiting, modal_ends = grouping
    columns, frequencies, first_ids = rows.columns, rows.frequencies, layout.first_ids
    changed = False
    for level in range(len(parents)):
        parent = parents[level]
        changed = changed or parent != current[level]
        if not changed:
            continue
        current[level] = parent
        if level + 1 < len(current):
            current[level + 1] = -1  # `parents` may be only a prefix
        first, last = first_ids[parent], first_ids[parent + 1]
        mode = first + 1 + layout.modes[parent]
        place = 0
        for turn in range(first, last):
            value_id = _id_in_turn(turn, mode, last)
            cursors[value_id] = place
            place += frequencies[value_id]

        # The mode's rows are most, so their cursor stays in a register. The others wait.
        column, source, target = columns[parent], members[level], members[level + 1]
        modal_value, n_modal = layout.modes[parent], np.int64(cursors[mode])
        for group in range(n_groups[level]):
            waited = 0
            for member in range(np.int64(bounds[level, group]), np.int64(bounds[level, group + 1])):
                row = source[np.uint64(member)]
                # Writing the row to both places beats an unpredictable branch.
                target[np.uint64(n_modal)] = waiting[np.uint64(waited)] = row
                modal = column[row] == modal_value
                n_modal, waited = n_modal + modal, waited + 1 - modal
            modal_ends[group] = n_modal
            _place(target, previous, cursors, waiting[:waited], column, first + 1, group)

        found, start = 0, np.uint32(0)
        for turn in range(first, last - 1):
            value_id, above = _id_in_turn(turn, mode, last), -1
            for position in range(start, cursors[value_id]):
                if previous[position] != above:
                    above = previous[position]
                    bounds[level + 1, found] = position
                    found += 1
            start = cursors[value_id]
        for group in range(n_groups[level]):
            if modal_ends[group] > start:
                bounds[level + 1, found], previous[start] = start, group
                found, start = found + 1, modal_ends[group]
        bounds[level + 1, found] = start
        n_groups[level + 1] = found
    return n_groups[len(parents)]


@borrowing_kernel
def _place(
    target: np.ndarray,
    previous: np.ndarray,
    cursors: np.ndarray,
    source: np.ndarray,
    column: np.ndarray,
    first_value: int,
    group: int,
) -> None:
    """Put some rows of one group where the cursors of their values point."""
    member = 0
    # Reading four rows before placing any spares each read a wait on the last write.
    while member + 4 <= len(source):
        four = read_four(source, member)
        values = column[four[0]], column[four[1]], column[four[2]], column[four[3]]
        places = (
            _advance(cursors, first_value + values[0]),
            _advance(cursors, first_value + values[1]),
            _advance(cursors, first_value + values[2]),
            _advance(cursors, first_value + values[3]),
        )
        for turn in range(4):
            target[places[turn]], previous[places[turn]] = four[turn], group
        member += 4
    for straggler in range(member, len(source)):
        free = _advance(cursors, first_value + column[source[straggler]])
        target[free], previous[free] = source[straggler], group


@borrowing_kernel
def rank(value: int, mode: int) -> int:
    """A key that sorts one attribute's values in the order of their groups."""
    return 2**31 - 1 if value == mode else value


@borrowing_kernel
def _id_in_turn(turn: int, mode: int, last: int) -> int:
    return mode if turn == last - 1 else turn + (turn >= mode)


@borrowing_kernel
def look_ahead(members: np.ndarray, member: int, starts: np.ndarray, offsets: np.ndarray) -> int:
    """Fetch the list of a row that is soon due, and return that row.

    A small group's rows lie far apart, so on large data each would otherwise wait for memory.
    """
    prefetch(starts, members[np.uint64(member + 2 * _AHEAD)])
    row = members[np.uint64(member + _AHEAD)]
    prefetch(offsets, starts[row])
    prefetch(offsets, starts[row + 1] - 1)
    return row


@borrowing_kernel
def _advance(cursors: np.ndarray, value_id: int) -> int:
    free = cursors[np.uint64(value_id)]
    cursors[np.uint64(value_id)] = free + 1
    return free
