"""One tree of a random forest."""

import numpy as np

from bayesbench._jit import lean
from bayesbench.counts._rows import TIE
from bayesbench.learners.trees.bootstrap import draw_below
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
from bayesbench.learners.trees.sample import SLACK, Sample
from bayesbench.learners.trees.tally import Tally, collect, count_together, restore_spent, spend
from bayesbench.learners.trees.tree import LEAF, Tree


def grow_random_tree(grower: Grower, weights: np.ndarray, n_drawn: int, seed: int) -> Tree:
    """An unpruned tree that chooses each test among at least `n_drawn` random columns."""
    n_columns = len(grower.sample.width)
    return grower.run(lambda *state: _grow(*state, weights, np.arange(n_columns), n_drawn, seed))


@lean
def _grow(
    sample: Sample,
    tally: Tally,
    work: Work,
    weights: np.ndarray,
    deck: np.ndarray,
    n_drawn: int,
    seed: int,
) -> int:
    """Columns are dealt from `deck` by a partial shuffle. A node's mark counts spent columns."""
    tree = work.tree
    plant(sample, tally, work, weights)
    n_nodes, n_pending, turn = 1, 1, 0
    while n_pending:
        n_pending -= 1
        node = np.int64(work.pending[n_pending])
        if not may_split(tree, node, 1.0):
            continue
        n_present = open_node(tally, work, node)
        if n_present == NO_ROOM:
            return NO_ROOM
        restore_spent(tally, work.mark[node])
        rows = slice(work.span[node, START], work.span[node, STOP])
        ids, parts, weight = work.ids[rows], work.parts[rows], tree.weight[node]
        information = n_log_n(weight)
        for entry in range(tree.class_start[node], tree.class_start[node + 1]):
            information -= n_log_n(tree.class_weight[entry])

        best, best_gain, best_threshold, n_dealt = LEAF, 0.0, 0.0, 0
        while best == LEAF and n_dealt < len(deck):
            hand = deck[n_dealt : max(n_drawn, n_dealt + 1)]
            for _ in range(len(hand)):
                other = n_dealt + draw_below(seed, turn, len(deck) - n_dealt)
                deck[n_dealt], deck[other] = deck[other], deck[n_dealt]
                n_dealt += 1
                turn += 1
            count_together(sample, tally, ids, parts, n_present, hand)
            for k in range(len(hand)):
                column, threshold = hand[k], 0.0
                if tally.is_spent[column]:
                    continue
                n_seen = collect(sample, tally, ids, parts, n_present, column)
                if n_seen < 2:
                    spend(tally, column)
                    continue
                if sample.numeric[column]:
                    threshold, n_cuts = best_cut(
                        sample, tally, column, n_seen, n_present, 0.0, 0.0, TIE * weight
                    )
                    if n_cuts == 0:
                        continue
                    n_seen = 2
                known = 0.0
                for line in range(1, n_seen + 1):
                    known += tally.totals[line]
                remaining = branch_information(tally, n_seen, n_present, 1 / known)
                gain = (information - remaining) / weight
                if gain > SLACK and gain > best_gain + (-TIE if column < best else TIE):
                    best, best_gain, best_threshold = column, gain, threshold
        if best == LEAF:
            continue

        first = n_nodes
        n_nodes = divide(sample, tally, work, node, best, best_threshold, n_nodes)
        if n_nodes == NO_ROOM:
            return NO_ROOM
        if not sample.numeric[best]:
            spend(tally, best)
        for child in range(n_nodes - 1, first - 1, -1):
            work.pending[n_pending], work.mark[child] = child, tally.spent[-1]
            n_pending += 1
    return n_nodes
