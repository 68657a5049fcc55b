"""The steps of growing a tree, whatever chooses its tests: start, open a node, divide it.

Nodes are taken depth first. Each owns a range of `ids` and `parts`, which it sorts among its
children in place. Rows that miss the tested value form one more range, which the children share;
only a child that goes on growing makes a copy of it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.learners.trees.counting import NodeCounts, new_counts, sort_seen
from bayesbench.learners.trees.routing import copy_rows
from bayesbench.learners.trees.rows import SLACK, TreeRows, last_value_within
from bayesbench.learners.trees.tree import LEAF, Tree
from bayesbench.support.kernels import lean

NO_ROOM = -1  # returned in place of a number of nodes

# The columns of `Work.span`. Rows may be written from FREE on.
START, STOP, SHARED_START, SHARED_STOP, FREE = range(5)


class Work(NamedTuple):
    """A tree under construction. Edge e leads to node e + 1."""

    tree: Tree
    span: np.ndarray  # per node: where its rows are
    share: np.ndarray  # per node: how much it gets of the shared rows
    tag: np.ndarray  # per node: for the kernel's own use
    pending: np.ndarray  # a stack of nodes
    ids: np.ndarray  # positions among the training rows
    parts: np.ndarray  # their weights
    spare_ids: np.ndarray
    spare_parts: np.ndarray
    branch: np.ndarray  # per row of the node being divided


class Grower:
    """Holds the memory in which one tree after another is grown on the same rows."""

    def __init__(self, data: TreeRows) -> None:
        self.data = data
        self._counts = new_counts(data)
        self._work = _new_work(len(data.values), 4 * len(data.values) + data.n_classes)

    def run(self, attempt: Callable[[TreeRows, NodeCounts, Work], int]) -> Tree:
        """Call a kernel that returns its number of nodes, with more room for as long as it asks."""
        with np.errstate(over="ignore"):  # uncompiled, numpy would warn as random bits wrap
            while (n_nodes := attempt(self.data, self._counts, self._work)) == NO_ROOM:
                self._work = _new_work(len(self.data.values), 2 * len(self._work.ids))
        tree = self._work.tree
        n_entries = tree.class_start[n_nodes]
        lengths = [n_nodes] * 5 + [n_nodes - 1] * 2 + [n_nodes + 1] + [n_entries] * 2
        return Tree(*[array[:length].copy() for array, length in zip(tree, lengths, strict=True)])


def _new_work(n_rows: int, room: int) -> Work:
    def integers() -> np.ndarray:
        return np.empty(room, dtype=np.int32)

    tree = Tree(
        column=integers(),
        threshold=np.empty(room),
        weight=np.empty(room),
        edge_start=integers(),
        edge_stop=integers(),
        edge_value=integers(),
        edge_child=integers(),
        class_start=integers(),
        class_code=integers(),
        class_weight=np.empty(room),
    )
    return Work(
        tree=tree,
        span=np.empty((room, FREE + 1), dtype=np.int64),
        share=np.empty(room),
        tag=integers(),
        pending=integers(),
        ids=np.empty(room, dtype=np.uint32),
        parts=np.empty(room),
        spare_ids=np.empty(n_rows, dtype=np.uint32),
        spare_parts=np.empty(n_rows),
        branch=np.empty(n_rows, dtype=np.uint32),
    )


@lean
def plant(data: TreeRows, counts: NodeCounts, work: Work, weights: np.ndarray) -> None:
    """Make node 0, of the rows whose weight is positive, and put it at the foot of the stack."""
    tree, size = work.tree, 0
    for row in range(len(weights)):
        work.ids[size], work.parts[size] = row, weights[row]
        size += weights[row] > 0
        counts.table[data.values[row, -1]] += weights[row]
    entry, total = 0, 0.0
    for code in range(data.n_classes):
        if counts.table[code] > 0:
            tree.class_code[entry], tree.class_weight[entry] = code, counts.table[code]
            total += counts.table[code]
            counts.table[code] = 0.0
            entry += 1
    tree.class_start[0], tree.class_start[1], tree.weight[0] = 0, entry, total
    make_leaf(tree, np.int64(0))
    for field in range(FREE + 1):
        work.span[0, field] = size if field in (STOP, FREE) else 0
    work.pending[0] = work.tag[0] = 0


@lean
def make_leaf(tree: Tree, node: int) -> None:
    tree.column[node], tree.threshold[node] = LEAF, 0.0
    tree.edge_start[node] = tree.edge_stop[node] = 0


@lean
def leaf_errors(tree: Tree, node: int) -> float:
    """The weight outside the node's largest class."""
    largest = 0.0
    for entry in range(tree.class_start[node], tree.class_start[node + 1]):
        largest = max(largest, tree.class_weight[at(entry)])
    return tree.weight[node] - largest


@lean
def may_split(tree: Tree, node: int, min_leaf: float) -> bool:
    """Whether the node has weight enough for two leaves, and more than one class."""
    return tree.weight[node] >= 2 * min_leaf - SLACK and leaf_errors(tree, node) >= SLACK


@lean
def open_node(counts: NodeCounts, work: Work, node: int) -> int:
    """Bring a node's rows into one range and number its classes. Returns how many, or NO_ROOM."""
    span, ids, parts = work.span, work.ids, work.parts
    start, stop, free = span[node, START], span[node, STOP], span[node, FREE]
    low, high = span[node, SHARED_START], span[node, SHARED_STOP]
    if high > low:
        end = free + stop - start + high - low
        if end > len(ids):
            return NO_ROOM
        copy_rows(ids, parts, start, stop, ids, parts, free, 1.0)
        copy_rows(ids, parts, low, high, ids, parts, free + stop - start, work.share[node])
        span[node, START], span[node, STOP], span[node, FREE] = free, end, end
        span[node, SHARED_STOP] = low
    first = work.tree.class_start[node]
    n_present = work.tree.class_start[node + 1] - first
    for c in range(n_present):
        counts.local[at(work.tree.class_code[at(first + c)])] = c
    return n_present


@lean
def divide(
    data: TreeRows,
    counts: NodeCounts,
    work: Work,
    node: int,
    column: int,
    threshold: float,
    n_nodes: int,
) -> int:
    """Give the open node a test and a leaf per value seen. Returns `n_nodes`, or NO_ROOM."""
    tree, table, seen, count = work.tree, counts.table, counts.seen, counts.n_rows
    start, stop = work.span[node, START], work.span[node, STOP]
    first = np.int64(tree.class_start[node])
    n_present = tree.class_start[node + 1] - first
    cut = last_value_within(data, column, threshold) if data.numeric[column] else 0
    last = at(data.values.shape[1] - 1)

    count[0], n_seen = 1, 0  # one too many, so that the missing value is never listed
    for i in range(stop - start):
        row = work.ids[at(start + i)]
        value = np.int64(data.values[row, at(column)])
        if cut:
            value = np.int64(value > 0) + np.int64(value > cut)
        work.branch[i] = seen[at(n_seen)] = value
        n_seen += count[at(value)] == 0
        count[at(value)] += 1
        c = counts.local[data.values[row, last]]
        table[at(value * n_present + c)] += work.parts[at(start + i)]
    sort_seen(counts, n_seen)

    entry = np.int64(tree.class_start[n_nodes])
    fits = max(n_nodes + n_seen, entry + n_seen * n_present) < len(tree.column)
    known = 0.0
    for k in range(n_seen):
        for c in range(n_present):
            known += table[at(seen[k] * n_present + c)]
    shared_start = stop - (count[0] - 1)
    count[0], filled = shared_start - start, 0
    for k in range(n_seen if fits else 0):
        child, value, own = n_nodes + k, seen[k], 0.0
        for c in range(n_present):
            own += table[at(value * n_present + c)]
        share, total = own / known, 0.0
        for c in range(n_present):
            weight = table[at(value * n_present + c)] + share * table[c]
            tree.class_code[at(entry)] = tree.class_code[at(first + c)]
            tree.class_weight[at(entry)] = weight
            entry += weight > 0
            total += weight
        make_leaf(tree, child)
        tree.weight[child], tree.class_start[child + 1] = total, entry
        tree.edge_value[child - 1], tree.edge_child[child - 1] = value - 1, child
        work.share[child] = share
        work.span[child, START] = start + filled
        count[value], filled = filled, filled + count[value]
        work.span[child, STOP], work.span[child, FREE] = start + filled, work.span[node, FREE]
        work.span[child, SHARED_START], work.span[child, SHARED_STOP] = shared_start, stop

    if fits:
        tree.column[node], tree.threshold[node] = column, threshold
        tree.edge_start[node], tree.edge_stop[node] = n_nodes - 1, n_nodes - 1 + n_seen
        for i in range(stop - start):
            target = at(count[work.branch[i]])
            count[work.branch[i]] += 1
            work.spare_ids[target] = work.ids[at(start + i)]
            work.spare_parts[target] = work.parts[at(start + i)]
        spare_ids, spare_parts = work.spare_ids, work.spare_parts
        copy_rows(spare_ids, spare_parts, 0, stop - start, work.ids, work.parts, start, 1.0)
    seen[n_seen] = 0
    for k in range(n_seen + 1):
        count[seen[k]] = 0
        for c in range(n_present):
            table[at(seen[k] * n_present + c)] = 0.0
    return n_nodes + n_seen if fits else NO_ROOM
