"""Growing an unpruned C4.5 tree."""

import math

import numpy as np

from bayesbench.learners.trees.counting import (
    NodeCounts,
    collect,
    count_together,
    restore_spent,
    spend,
)
from bayesbench.learners.trees.entropy import (
    best_cut,
    branch_information,
    known_information,
    n_log_n,
)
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
from bayesbench.learners.trees.rows import SLACK, TreeRows, last_value_within
from bayesbench.learners.trees.tree import LEAF, Tree
from bayesbench.support.kernels import lean

_MANY_VALUES = 0.3  # per training row
_MIN_GAP = 1e-5  # between the numbers on either side of a cut
_GAIN_MARGIN = 1e-3  # how far below the average a gain may be

# The columns of a node's scores.
_GAIN, _RATIO, _THRESHOLD = range(3)


def grow_by_gain_ratio(
    grower: Grower, weights: np.ndarray, copies: np.ndarray, min_leaf: float
) -> Tree:
    """The full tree, neither collapsed nor pruned, of the rows whose weight is positive.

    `copies` says how many rows each stands for, which boosting makes differ from its weight.
    """
    data = grower.data
    averaged = data.numeric | (data.width - 1 < _MANY_VALUES * weights.sum() - SLACK)
    if not averaged.any():
        averaged = ~averaged
    columns, scores = np.arange(len(averaged)), np.empty((len(averaged), 3))
    given = weights, copies, min_leaf, averaged, columns, scores
    tree = grower.run(lambda *state: _grow(*state, *given))
    if data.numeric.any():
        _move_thresholds(data, tree, weights, np.zeros(len(data.levels), dtype=np.bool_))
    return tree


@lean
def _grow(
    data: TreeRows,
    counts: NodeCounts,
    work: Work,
    weights: np.ndarray,
    copies: np.ndarray,
    min_leaf: float,
    averaged: np.ndarray,
    columns: np.ndarray,
    scores: np.ndarray,
) -> int:
    """A node's tag is the number of columns spent above it."""
    plant(data, counts, work, weights)
    n_nodes = n_pending = 1
    while n_pending:
        n_pending -= 1
        node = np.int64(work.pending[n_pending])
        if not may_split(work.tree, node, min_leaf):
            continue
        n_present = open_node(counts, work, node)
        if n_present == NO_ROOM:
            return NO_ROOM
        restore_spent(counts, work.tag[node])
        rows = slice(work.span[node, START], work.span[node, STOP])
        ids, parts, weight = work.ids[rows], work.parts[rows], work.tree.weight[node]
        count_together(data, counts, ids, parts, n_present, columns)
        for column in range(len(columns)):
            scores[column, _GAIN] = np.nan
            if not counts.is_spent[column]:
                n_seen = collect(data, counts, ids, parts, n_present, column)
                if n_seen < 2:
                    spend(counts, column)
                else:
                    _score(
                        data,
                        counts,
                        ids,
                        copies,
                        column,
                        n_seen,
                        n_present,
                        weight,
                        min_leaf,
                        scores,
                    )
        best = _choose(scores, averaged)
        if best == LEAF:
            continue

        first = n_nodes
        n_nodes = divide(data, counts, work, node, best, scores[best, _THRESHOLD], n_nodes)
        if n_nodes == NO_ROOM:
            return NO_ROOM
        for child in range(n_nodes - 1, first - 1, -1):
            work.pending[n_pending], work.tag[child] = child, counts.spent[-1]
            n_pending += 1
    return n_nodes


@lean
def _score(
    data: TreeRows,
    counts: NodeCounts,
    ids: np.ndarray,
    copies: np.ndarray,
    column: int,
    n_seen: int,
    n_present: int,
    weight: float,
    min_leaf: float,
    scores: np.ndarray,
) -> None:
    """Score the column just collected, unless it offers no valid test."""
    known, information = known_information(counts, n_seen, n_present)
    threshold = penalty = 0.0
    if data.numeric[column]:
        min_side = 0.1 * known / data.n_classes
        min_side = min_leaf if min_side <= min_leaf + SLACK else min(min_side, 25.0)
        lacking, i = 2 * min_side - SLACK, 0  # J48 wants enough rows, as well as enough weight
        while lacking > 0 and i < len(ids):
            lacking -= copies[ids[i]] if data.values[ids[i], column] else 0.0
            i += 1
        if lacking > 0:
            return
        threshold, n_cuts = best_cut(
            data, counts, column, n_seen, n_present, min_side, _MIN_GAP, SLACK * weight
        )
        if n_cuts == 0:
            return
        n_seen, penalty = 2, math.log2(float(n_cuts))
    else:
        n_heavy = 0
        for branch in range(1, n_seen + 1):
            n_heavy += counts.totals[branch] >= min_leaf - SLACK
        if n_heavy < 2:
            return
    gain = (information - branch_information(counts, n_seen, n_present, 0.0) - penalty) / weight
    if data.numeric[column] and gain <= SLACK:
        return
    split = n_log_n(weight)
    for branch in range(n_seen + 1):
        split -= n_log_n(counts.totals[branch])
    scores[column, _GAIN], scores[column, _THRESHOLD] = gain, threshold
    scores[column, _RATIO] = gain * weight / split if split > SLACK else 0.0


@lean
def _choose(scores: np.ndarray, averaged: np.ndarray) -> int:
    """The first column with the best ratio, of those that gain about the average or more."""
    total, n_valid = 0.0, 0
    for column in range(len(scores)):
        if averaged[column] and not np.isnan(scores[column, _GAIN]):
            total += scores[column, _GAIN]
            n_valid += 1
    best, best_ratio = LEAF, 0.0
    for column in range(len(scores) if n_valid else 0):
        enough = scores[column, _GAIN] >= total / n_valid - _GAIN_MARGIN
        if enough and scores[column, _RATIO] > best_ratio + SLACK:
            best, best_ratio = column, scores[column, _RATIO]
    return best


@lean
def _move_thresholds(data: TreeRows, tree: Tree, weights: np.ndarray, occurs: np.ndarray) -> None:
    """Lower each midpoint to a number that occurs in the rows of this tree."""
    for row in range(len(weights)):
        for column in range(len(data.width) if weights[row] > 0 else 0):
            if data.numeric[column] and data.values[row, column]:
                occurs[data.level_start[column] + data.values[row, column]] = True
    for node in range(len(tree.column)):
        tested = np.int64(tree.column[node])
        if tested != LEAF and data.numeric[tested]:
            limit = tree.threshold[node] + SLACK
            level = data.level_start[tested] + last_value_within(data, tested, limit)
            while not occurs[level]:
                level -= 1
            tree.threshold[node] = data.levels[level]
