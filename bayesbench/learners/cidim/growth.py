"""Grows CIDIM trees, each from its own division of the same rows."""

from typing import NamedTuple

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.counts._rows import TIE
from bayesbench.data.table import MISSING
from bayesbench.learners.cidim.cumulative import Search, make_search
from bayesbench.learners.cidim.grouping import find_split
from bayesbench.learners.cidim.halves import CONSTRUCTION, CONTROL, Halves, deal
from bayesbench.learners.trees.entropy import n_log_n
from bayesbench.learners.trees.tree import LEAF, Tree
from bayesbench.support.kernels import lean
from bayesbench.support.seeds import derive_seed, seed_of

_FIRST_ROOM = 4096  # nodes, edges and class entries


class Member(NamedTuple):
    """A tree, and how it does on the training rows of both halves."""

    tree: Tree
    error: float
    accuracy: np.ndarray  # per node: that of its majority class on the rows that reach it


class _Work(NamedTuple):
    spans: np.ndarray  # (nodes, halves, 2): each node's range in `Halves.ids`
    accuracy: np.ndarray  # per node
    class_weights: np.ndarray  # (halves, classes), of the node in hand
    group_of: np.ndarray  # per value id
    ends: np.ndarray  # per group
    spare: np.ndarray  # per row


class Grower:
    """Each `grow` replaces the tree in hand, and `keep` copies it."""

    def __init__(self, rows: Halves, grouping: str, random_state: int | None) -> None:
        self.n_grown = 0
        self._seed = seed_of(random_state)
        self._rows, self._search = rows, make_search(rows)
        self._controlled = grouping == "control"
        self._make_room(_FIRST_ROOM)

    def grow(self) -> float:
        """Grow the next tree, and return its error rate on the training rows."""
        seed = derive_seed("halves", self._seed, self.n_grown)
        self.n_grown += 1
        while True:
            with np.errstate(over="ignore"):  # uncompiled, numpy would warn of the draws' wrapping
                self._n_nodes, self._n_edges, self._error = _grow(
                    self._rows, self._search, self._work, self._tree, seed, self._controlled
                )
            if self._n_nodes:
                return self._error
            self._make_room(8 * len(self._tree.column))

    def keep(self) -> Member:
        nodes, edges = self._n_nodes, self._n_edges
        entries = self._tree.class_start[nodes]
        sizes = *[nodes] * 5, edges, edges, nodes + 1, entries, entries
        tree = Tree(*[array[:size].copy() for array, size in zip(self._tree, sizes, strict=True)])
        return Member(tree, self._error, self._work.accuracy[:nodes].copy())

    def _make_room(self, size: int) -> None:
        floats = "threshold", "weight", "class_weight"
        self._tree = Tree(*[np.zeros(size, float if f in floats else "i4") for f in Tree._fields])
        self._work = _Work(
            spans=np.empty((size, 2, 2), dtype=np.int64),
            accuracy=np.empty(size),
            class_weights=np.empty((2, len(self._rows.class_copies))),
            group_of=np.empty(self._rows.first_id[-1], dtype=np.uint32),
            ends=np.empty(len(self._search.bounds), dtype=np.uint32),
            spare=np.empty(len(self._rows.y), dtype=np.uint32),
        )


@lean
def _grow(
    rows: Halves, search: Search, work: _Work, tree: Tree, seed: int, controlled: bool
) -> tuple[int, int, float]:
    """(nodes, edges, error rate), or no nodes if `tree` is too small. Growth is breadth first."""
    spans, room, n_classes = work.spans, len(tree.column), len(rows.class_copies)
    spans[0, CONSTRUCTION, 0] = spans[0, CONTROL, 0] = 0
    spans[0, CONSTRUCTION, 1], spans[0, CONTROL, 1] = deal(rows, seed)
    node = n_edges = int(np.int64(0))  # a literal would have each helper compiled a second time
    n_nodes = node + 1
    wrong = total = 0.0
    while node < n_nodes:
        if max(n_nodes, n_edges, tree.class_start[node]) + n_classes + len(work.ends) >= room:
            return 0, 0, 0.0
        n_places, control_weight, missed = _describe(rows, search, work, tree, node)
        column, n_groups = LEAF, 0
        if n_places > 1 and control_weight > 0:
            span = spans[node, 0, 0], spans[node, 0, 1], spans[node, 1, 0], spans[node, 1, 1]
            whole = n_log_n(tree.weight[node])
            for entry in range(tree.class_start[node], tree.class_start[node + 1]):
                whole -= n_log_n(tree.class_weight[entry])
            column, n_groups = find_split(
                rows, search, span, n_places, whole, tree.weight[node], control_weight, controlled
            )
        tree.column[node], tree.edge_start[node] = column, n_edges
        if column == LEAF:
            wrong += missed
            total += tree.weight[node] + control_weight
        else:
            first, group = rows.first_id[column], 0
            for value_id in range(first, rows.first_id[column + 1]):
                group += value_id == search.bounds[group]
                work.group_of[value_id] = group
                value = value_id - first
                tree.edge_value[n_edges] = value if value < rows.n_values[column] else MISSING
                tree.edge_child[n_edges] = n_nodes + group
                n_edges += 1
            for half in range(2):
                _partition(rows, work, half, node, column, n_nodes, n_groups)
            n_nodes += n_groups
        tree.edge_stop[node] = n_edges
        node += 1
    return n_nodes, n_edges, wrong / total


@lean
def _describe(
    rows: Halves, search: Search, work: _Work, tree: Tree, node: int
) -> tuple[int, float, float]:
    """Record a node's classes. Returns (their number, control weight, weight it gets wrong)."""
    weights, n_classes = work.class_weights, len(rows.class_copies)
    for half in range(2):
        for c in range(n_classes):
            weights[half, c] = 0.0
        for i in range(work.spans[node, half, 0], work.spans[node, half, 1]):
            row = rows.ids[half, at(i)]
            weights[half, rows.y[row]] += rows.weights[half, row]
    first, n_places = tree.class_start[node], 0
    weight = control_weight = 0.0
    for c in range(n_classes):
        tree.class_code[at(first + n_places)] = c
        tree.class_weight[at(first + n_places)] = weights[CONSTRUCTION, c]
        search.place[c] = n_places
        n_places += weights[CONSTRUCTION, c] > 0
        weight += weights[CONSTRUCTION, c]
        control_weight += weights[CONTROL, c]
    tree.weight[node], tree.class_start[node + 1] = weight, first + n_places

    majority, largest, missed = 0, 0.0, 0.0
    for c in range(n_classes):
        if weights[CONSTRUCTION, c] == 0:
            search.place[c] = n_places
        elif weights[CONSTRUCTION, c] > largest + TIE * weight:
            majority, largest = c, weights[CONSTRUCTION, c]
    for c in range(n_classes):
        missed += (c != majority) * (weights[CONSTRUCTION, c] + weights[CONTROL, c])
    work.accuracy[node] = (largest + weights[CONTROL, majority]) / (weight + control_weight)
    return n_places, control_weight, missed


@lean
def _partition(
    rows: Halves, work: _Work, half: int, node: int, column: int, first_child: int, n_groups: int
) -> None:
    """Sort one half of a node's rows by group, and give each child its range."""
    start, stop, ends = work.spans[node, half, 0], work.spans[node, half, 1], work.ends
    for group in range(n_groups):
        ends[group] = 0
    for i in range(start, stop):
        row = work.spare[at(i)] = rows.ids[half, at(i)]
        ends[work.group_of[rows.value_ids[row, at(column)]]] += 1
    filled = start
    for group in range(n_groups):
        work.spans[first_child + group, half, 0] = filled
        ends[group], filled = filled, filled + ends[group]
        work.spans[first_child + group, half, 1] = filled
    for i in range(start, stop):
        row = work.spare[at(i)]
        target = work.group_of[rows.value_ids[row, at(column)]]
        rows.ids[half, ends[target]] = row
        ends[target] += 1
