"""Prediction: all the rows go down a tree together, and are sorted among the branches.

A node is thus read once, however many rows or fractions of rows pass through it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.counts._rows import distinct_rows
from bayesbench.data.table import MISSING, Table
from bayesbench.learners.trees.tree import LEAF, Tree
from bayesbench.support.kernels import lean

# The groups into which a node sorts its rows; those of its children follow.
_STRANDED, _SHARED, _CHILDREN = 0, 1, 2


class _Rows(NamedTuple):
    codes: np.ndarray  # (nominal columns, rows)
    numbers: np.ndarray  # (numeric columns, rows)
    place: np.ndarray  # per column: its row in `codes`, or the complement of that in `numbers`
    group_of: np.ndarray  # per value, from MISSING on; _STRANDED between nodes
    group: np.ndarray  # per row of the node in hand
    spare_ids: np.ndarray
    spare_parts: np.ndarray
    ends: np.ndarray  # per group
    children: np.ndarray


class Router:
    """The rows of a table, ready to be sent down any number of trees.

    With `merge`, equal rows are sent once, which pays from a few trees on.
    """

    def __init__(self, table: Table, n_classes: int, *, merge: bool = False) -> None:
        self._inverse = None
        if merge:
            bits = table.numbers.view(table.codes.dtype)
            first, inverse = distinct_rows(np.hstack([table.codes, bits]))
            if len(first) < len(table):
                table, self._inverse = table.take(first), inverse
        schema, n_rows = table.schema, len(table)
        place = np.empty(len(schema.names), dtype=np.int32)
        place[schema.nominal] = np.arange(len(schema.nominal))
        place[schema.numeric] = ~np.arange(len(schema.numeric))
        n_groups = int(schema.n_values.max(initial=2)) + 1 + _CHILDREN
        self._rows = _Rows(
            codes=np.array(table.codes.T, order="C"),
            numbers=np.array(table.numbers.T, order="C"),
            place=place,
            group_of=np.full(n_groups, _STRANDED, dtype=np.uint32),
            group=np.empty(n_rows, dtype=np.uint32),
            spare_ids=np.empty(n_rows, dtype=np.uint32),
            spare_parts=np.empty(n_rows),
            ends=np.empty(n_groups, dtype=np.int64),
            children=np.empty(n_groups, dtype=np.int64),
        )
        self._shape = n_rows, n_classes
        self._ids = np.empty(2 * n_rows, dtype=np.uint32)
        self._parts = np.empty(2 * n_rows)
        self._pending = np.empty((64 + n_groups, 7), dtype=np.int64)

    def sum_proba(self, trees: Iterable[Tree]) -> np.ndarray:
        """The sum of the trees' (rows, classes) probabilities."""
        total = np.zeros(self._shape)
        for tree in trees:
            n_pending = 0
            while n_pending := _descend(
                tree, self._rows, self._ids, self._parts, self._pending, n_pending, total
            ):
                self._ids = np.tile(self._ids, 2)
                self._parts = np.tile(self._parts, 2)
                self._pending = np.tile(self._pending, (2, 1))
        return total if self._inverse is None else total.take(self._inverse, axis=0)


@lean
def _descend(
    tree: Tree,
    rows: _Rows,
    ids: np.ndarray,
    parts: np.ndarray,
    pending: np.ndarray,
    n_pending: int,
    total: np.ndarray,
) -> int:
    """Add a tree's probabilities. Out of room, it returns the `n_pending` to resume with.

    `parts` says how much of each row in `ids` is there. A pending node has a range of its own in
    them, a range that it shares with its siblings, and the place from which they are free.
    """
    if n_pending == 0:
        for row in range(len(total)):
            ids[row], parts[row] = row, 1.0
        _push(pending, n_pending, 0, 0, 0, len(total), 0, 0, len(total))
        n_pending = 1
    while n_pending:
        node, parent, start, stop, shared_start, shared_stop, free = pending[n_pending - 1]
        n_edges = tree.edge_stop[node] - tree.edge_start[node]
        size = stop - start + shared_stop - shared_start
        if n_pending + n_edges > len(pending) or free + size > len(ids):
            return n_pending
        n_pending -= 1
        share = tree.weight[node] / tree.weight[parent]
        if tree.column[node] == LEAF:
            _credit(tree, node, ids, parts, start, stop, 1.0, total)
            _credit(tree, node, ids, parts, shared_start, shared_stop, share, total)
            continue
        if shared_stop > shared_start:
            copy_rows(ids, parts, start, stop, ids, parts, free, 1.0)
            copy_rows(ids, parts, shared_start, shared_stop, ids, parts, free + stop - start, share)
            start, stop, free = free, free + size, free + size

        n_groups = _sort_rows(tree, node, rows, ids, parts, start, stop)
        shared_start, shared_stop = start + rows.ends[_STRANDED], start + rows.ends[_SHARED]
        _credit(tree, node, ids, parts, start, shared_start, 1.0, total)
        for group in range(_CHILDREN, n_groups):
            low, high = start + rows.ends[group - 1], start + rows.ends[group]
            child = rows.children[group]
            _push(pending, n_pending, child, node, low, high, shared_start, shared_stop, free)
            n_pending += (high > low) | (shared_stop > shared_start)
    return 0


@lean
def _push(pending: np.ndarray, depth: int, *fields: int) -> None:
    for i in range(len(fields)):
        pending[depth, i] = fields[i]


@lean
def _sort_rows(
    tree: Tree, node: int, rows: _Rows, ids: np.ndarray, parts: np.ndarray, start: int, stop: int
) -> int:
    """Sort a node's rows by group, in place. Fills `ends` and `children`; returns their length."""
    group_of, ends = rows.group_of, rows.ends
    group_of[0] = _SHARED
    ends[_STRANDED] = ends[_SHARED] = 0
    n_groups, previous = _CHILDREN, -1
    for edge in range(tree.edge_start[node], tree.edge_stop[node]):
        child = tree.edge_child[edge]
        if child != previous and tree.weight[child] > 0:
            rows.children[n_groups], ends[n_groups], previous = child, 0, child
            n_groups += 1
        group_of[tree.edge_value[edge] - MISSING] = n_groups - 1 if child == previous else _STRANDED

    place, threshold = rows.place[tree.column[node]], tree.threshold[node]
    for i in range(stop - start):
        row = ids[at(start + i)]
        if place >= 0:
            value = np.int64(rows.codes[place, row])
        else:
            number = rows.numbers[~place, row]
            value = np.int64(number > threshold) - np.int64(np.isnan(number))
        group = group_of[at(value - MISSING)]
        rows.group[i] = group
        ends[group] += 1
    for edge in range(tree.edge_start[node], tree.edge_stop[node]):
        group_of[tree.edge_value[edge] - MISSING] = _STRANDED

    filled = 0
    for g in range(n_groups):
        ends[g], filled = filled, filled + ends[g]
    for i in range(stop - start):
        target = at(ends[rows.group[i]])
        ends[rows.group[i]] += 1
        rows.spare_ids[target], rows.spare_parts[target] = ids[at(start + i)], parts[at(start + i)]
    copy_rows(rows.spare_ids, rows.spare_parts, 0, stop - start, ids, parts, start, 1.0)
    return n_groups


@lean
def copy_rows(
    ids: np.ndarray,
    parts: np.ndarray,
    start: int,
    stop: int,
    new_ids: np.ndarray,
    new_parts: np.ndarray,
    new_start: int,
    share: float,
) -> None:
    """Copy a range of rows, scaling their weights."""
    for i in range(stop - start):
        new_ids[at(new_start + i)] = ids[at(start + i)]
        new_parts[at(new_start + i)] = parts[at(start + i)] * share


@lean
def _credit(
    tree: Tree,
    node: int,
    ids: np.ndarray,
    parts: np.ndarray,
    start: int,
    stop: int,
    share: float,
    total: np.ndarray,
) -> None:
    if start == stop:
        return
    for entry in range(tree.class_start[node], tree.class_start[node + 1]):
        code = at(tree.class_code[entry])
        probability = share * tree.class_weight[entry] / tree.weight[node]
        for i in range(start, stop):
            total[ids[at(i)], code] += parts[at(i)] * probability
