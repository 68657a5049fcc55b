"""The trees of a random forest."""

from collections.abc import Iterable

import numpy as np

from bayesbench.counts._rows import TIE
from bayesbench.learners.trees.bootstrap import draw_below
from bayesbench.learners.trees.counting import (
    NodeCounts,
    collect,
    count_together,
    restore_spent,
    spend,
)
from bayesbench.learners.trees.entropy import best_cut, branch_information, n_log_n
from bayesbench.learners.trees.growth import (
    NO_ROOM,
    START,
    STOP,
    Grower,
    Work,
    divide,
    may_split,
    open_node,
    plant,
)
from bayesbench.learners.trees.rows import SLACK, TreeRows
from bayesbench.learners.trees.sorted_cut import (
    DECLINED,
    SortedRows,
    cut_by_sorting,
    new_sorted_rows,
    take_node,
)
from bayesbench.learners.trees.tree import LEAF, Tree
from bayesbench.support.kernels import lean


def grow_random_trees(
    data: TreeRows, samples: Iterable[tuple[np.ndarray, int]], n_drawn: int
) -> list[Tree]:
    """An unpruned tree per (row weights, seed). A test is the best of `n_drawn` or more columns."""
    grower, by_value, n_columns = Grower(data), new_sorted_rows(data), len(data.width)

    def grow(weights: np.ndarray, seed: int) -> Tree:
        return grower.run(
            lambda *state: _grow(*state, by_value, weights, np.arange(n_columns), n_drawn, seed)
        )

    return [grow(weights, seed) for weights, seed in samples]


@lean
def _grow(
    data: TreeRows,
    counts: NodeCounts,
    work: Work,
    by_value: SortedRows,
    weights: np.ndarray,
    deck: np.ndarray,
    n_drawn: int,
    seed: int,
) -> int:
    """Columns are dealt from `deck` by a partial shuffle. A node's tag counts spent columns."""
    tree = work.tree
    plant(data, counts, work, weights)
    n_nodes, n_pending, turn = 1, 1, 0
    while n_pending:
        n_pending -= 1
        node = np.int64(work.pending[n_pending])
        if not may_split(tree, node, 1.0):
            continue
        n_present = open_node(counts, work, node)
        if n_present == NO_ROOM:
            return NO_ROOM
        restore_spent(counts, work.tag[node])
        rows = slice(work.span[node, START], work.span[node, STOP])
        ids, parts, weight = work.ids[rows], work.parts[rows], tree.weight[node]
        information = n_log_n(weight)
        for entry in range(tree.class_start[node], tree.class_start[node + 1]):
            information -= n_log_n(tree.class_weight[entry])
        may_sort = take_node(data, counts, by_value, ids, parts, n_present, weight)

        best, best_gain, best_threshold, n_dealt = LEAF, 0.0, 0.0, 0
        while best == LEAF and n_dealt < len(deck):
            hand = deck[n_dealt : max(n_drawn, n_dealt + 1)]
            for _ in range(len(hand)):
                other = n_dealt + draw_below(seed, turn, len(deck) - n_dealt)
                deck[n_dealt], deck[other] = deck[other], deck[n_dealt]
                n_dealt += 1
                turn += 1
            count_together(data, counts, ids, parts, n_present, hand)
            for k in range(len(hand)):
                column, n_branches, threshold = hand[k], DECLINED, 0.0
                if counts.is_spent[column]:
                    continue
                if may_sort:
                    n_branches, threshold = cut_by_sorting(
                        data, counts, by_value, ids, n_present, column, TIE * weight
                    )
                if n_branches == DECLINED:
                    n_branches, threshold = _test_by_counting(
                        data, counts, ids, parts, n_present, column, TIE * weight
                    )
                if n_branches == 0:
                    continue
                known = 0.0
                for branch in range(1, n_branches + 1):
                    known += counts.totals[branch]
                remaining = branch_information(counts, n_branches, n_present, 1 / known)
                gain = (information - remaining) / weight
                if gain > SLACK and gain > best_gain + (-TIE if column < best else TIE):
                    best, best_gain, best_threshold = column, gain, threshold
        if best == LEAF:
            continue

        first = n_nodes
        n_nodes = divide(data, counts, work, node, best, best_threshold, n_nodes)
        if n_nodes == NO_ROOM:
            return NO_ROOM
        if not data.numeric[best]:
            spend(counts, best)
        for child in range(n_nodes - 1, first - 1, -1):
            work.pending[n_pending], work.tag[child] = child, counts.spent[-1]
            n_pending += 1
    return n_nodes


@lean
def _test_by_counting(
    data: TreeRows,
    counts: NodeCounts,
    ids: np.ndarray,
    parts: np.ndarray,
    n_present: int,
    column: int,
    slack: float,
) -> tuple[int, float]:
    """(the number of branches left in `counts`, the threshold). With no branches, it is no use."""
    n_seen = collect(data, counts, ids, parts, n_present, column)
    if n_seen < 2:
        spend(counts, column)
        return 0, 0.0
    if not data.numeric[column]:
        return n_seen, 0.0
    threshold, n_cuts = best_cut(data, counts, column, n_seen, n_present, 0.0, 0.0, slack)
    return 2 if n_cuts else 0, threshold
