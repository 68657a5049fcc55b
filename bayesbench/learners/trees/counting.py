"""Class weights by value, for the candidate columns of one node.

Only the classes present at the node have a place, and only the values seen there get a branch.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.learners.trees.rows import TreeRows
from bayesbench.support.kernels import lean

_NARROW = 256  # the widest column that is counted along with others
ALONE = -1
_RADIX_BITS = 8


class NodeCounts(NamedTuple):
    """Scratch space. `table` and `n_rows` are all zero between uses."""

    local: np.ndarray  # per class: its number among those present
    table: np.ndarray
    n_rows: np.ndarray  # per value
    offset: np.ndarray  # per column: where `count_together` put it in `table`, or ALONE
    together: np.ndarray  # (columns, 2): the columns being counted, and their offsets
    # What `collect` leaves. Branch 0 is the missing value's, and branch k + 1 that of seen[k].
    seen: np.ndarray
    by_branch: np.ndarray  # flat: (branches, classes present)
    totals: np.ndarray  # per branch
    sides: np.ndarray  # (4, classes), for the search for a cut
    spare: np.ndarray
    digits: np.ndarray
    # The columns found constant on the way to the node, as flags and as a stack.
    is_spent: np.ndarray
    spent: np.ndarray


def new_counts(data: TreeRows) -> NodeCounts:
    n_columns, n_classes = len(data.width), data.n_classes
    widest = int(data.width.max(initial=3))
    n_branches = min(widest, len(data.values) + 1) + 2
    narrow = int(data.width[data.width <= _NARROW].sum())
    return NodeCounts(
        local=np.zeros(n_classes, dtype=np.int64),
        table=np.zeros((narrow + widest) * n_classes),
        n_rows=np.zeros(widest, dtype=np.int64),
        offset=np.empty(n_columns, dtype=np.int64),
        together=np.empty((n_columns, 2), dtype=np.uint64),
        seen=np.empty(n_branches, dtype=np.int64),
        by_branch=np.empty(n_branches * n_classes),
        totals=np.empty(n_branches),
        sides=np.empty((4, n_classes)),
        spare=np.empty(n_branches, dtype=np.int64),
        digits=np.empty(1 << _RADIX_BITS, dtype=np.int64),
        is_spent=np.zeros(n_columns, dtype=np.bool_),
        spent=np.zeros(n_columns + 1, dtype=np.int64),
    )


@lean
def restore_spent(counts: NodeCounts, n_spent: int) -> None:
    """Go back to when this many columns were spent. The stack's last item is its height."""
    for k in range(n_spent, counts.spent[-1]):
        counts.is_spent[counts.spent[k]] = False
    counts.spent[-1] = n_spent


@lean
def spend(counts: NodeCounts, column: int) -> None:
    """Note that a column cannot divide this node's descendants."""
    counts.spent[counts.spent[-1]] = column
    counts.spent[-1] += 1
    counts.is_spent[column] = True


@lean
def count_together(
    data: TreeRows,
    counts: NodeCounts,
    ids: np.ndarray,
    parts: np.ndarray,
    n_present: int,
    columns: np.ndarray,
) -> None:
    """Count, in one pass, those `columns` that have few values for so many rows.

    A row is then fetched once, and additions to different columns do not wait for each other.
    `collect` must follow for every column that is not spent.
    """
    together, n_together = counts.together, 0
    filled = len(counts.n_rows) * n_present  # the start is kept for a column counted alone
    limit = min(4 + len(ids) // 2, _NARROW)
    for k in range(len(columns)):
        column = at(columns[k])
        counts.offset[column] = ALONE
        if not counts.is_spent[column] and data.width[column] <= limit:
            together[n_together, 0] = column
            together[n_together, 1] = counts.offset[column] = filled
            filled += data.width[column] * n_present
            n_together += 1
    last = at(data.values.shape[1] - 1)
    for i in range(len(ids) if n_together else 0):
        row, part = ids[i], parts[i]
        c = at(counts.local[data.values[row, last]])
        for k in range(n_together):
            value = at(data.values[row, together[k, 0]])
            counts.table[together[k, 1] + value * at(n_present) + c] += part


@lean
def collect(
    data: TreeRows,
    counts: NodeCounts,
    ids: np.ndarray,
    parts: np.ndarray,
    n_present: int,
    column: int,
) -> int:
    """Fill `seen`, `by_branch` and `totals` for a column, and return how many values were seen.

    A numeric column's come in ascending order.
    """
    table, seen, count = counts.table, counts.seen, counts.n_rows
    offset, n_listed = counts.offset[column], data.width[column] - 1
    alone = offset == ALONE
    if alone:
        last = at(data.values.shape[1] - 1)
        offset, n_listed, count[0] = 0, 0, 1
        for i in range(len(ids)):
            value: Any = np.int64(data.values[ids[i], at(column)])
            seen[at(n_listed)] = value
            n_listed += count[at(value)] == 0
            count[at(value)] = 1
            table[at(value * n_present + counts.local[data.values[ids[i], last]])] += parts[i]
        if data.numeric[column]:
            sort_seen(counts, n_listed)

    n_branches = 0
    for k in range(n_listed + 1):
        value = seen[at(k - 1)] if alone and k else k
        count[at(value)], total = 0, 0.0
        for c in range(n_present):
            source = at(offset + value * n_present + c)
            weight, table[source] = table[source], 0.0
            counts.by_branch[at(n_branches * n_present + c)] = weight
            total += weight
        counts.totals[at(n_branches)] = total
        if k:
            seen[at(n_branches - 1)] = value
        n_branches += (total > 0) | (k == 0)
    return n_branches - 1


@lean
def sort_seen(counts: NodeCounts, n_seen: int) -> None:
    """Sort by insertion if there are few, and otherwise digit by digit."""
    seen, spare, digits = counts.seen, counts.spare, counts.digits
    if n_seen <= 40:
        for k in range(1, n_seen):
            value, place = seen[k], k
            while place and seen[at(place - 1)] > value:
                seen[at(place)] = seen[at(place - 1)]
                place -= 1
            seen[at(place)] = value
        return
    shift, mask = 0, len(digits) - 1
    while (len(counts.n_rows) - 1) >> shift:
        for digit in range(len(digits)):
            digits[digit] = 0
        for k in range(n_seen):
            spare[k] = seen[k]
            digits[at(seen[k] >> shift & mask)] += 1
        filled = 0
        for digit in range(len(digits)):
            digits[digit], filled = filled, filled + digits[digit]
        for k in range(n_seen):
            target = at(spare[k] >> shift & mask)
            seen[at(digits[target])] = spare[k]
            digits[target] += 1
        shift += _RADIX_BITS
