"""Information, in bits times weight, of the branches that `counting.collect` leaves."""

import math

import numpy as np
from numpy import uint64 as at  # an unsigned index is not checked for counting from the end

from bayesbench.learners.trees.counting import NodeCounts
from bayesbench.learners.trees.rows import SLACK, TreeRows
from bayesbench.support.kernels import lean

_TABULATED = 2048
_N_LOG_N = np.array([0.0] + [n * math.log2(n) for n in range(1, _TABULATED)])

# The rows of `NodeCounts.sides`: class weights, and their n log n.
_LEFT, _RIGHT, _LEFT_TERM, _RIGHT_TERM = range(4)


@lean
def n_log_n(weight: float) -> float:
    if not weight > 0:  # a difference may round below 0, and that of huge weights far below
        return 0.0
    whole = int(min(weight, _TABULATED - 1.0))
    return _N_LOG_N[at(whole)] if whole == weight else weight * math.log2(weight)


@lean
def known_information(counts: NodeCounts, n_seen: int, n_present: int) -> tuple[float, float]:
    """(weight, information) of the rows whose value is known. Their class weights go in _RIGHT."""
    known = terms = 0.0
    for c in range(n_present):
        weight = 0.0
        for branch in range(1, n_seen + 1):
            weight += counts.by_branch[at(branch * n_present + c)]
        counts.sides[_RIGHT, c], counts.sides[_RIGHT_TERM, c] = weight, n_log_n(weight)
        known += weight
        terms += counts.sides[_RIGHT_TERM, c]
    return known, n_log_n(known) - terms


@lean
def branch_information(counts: NodeCounts, n_seen: int, n_present: int, spread: float) -> float:
    """The sum over the branches. Each takes `spread` times its own weight of the missing rows."""
    information = 0.0
    for branch in range(1, n_seen + 1):
        share = spread * counts.totals[branch]
        total = terms = largest = 0.0
        for c in range(n_present):
            weight = counts.by_branch[at(branch * n_present + c)] + share * counts.by_branch[c]
            total += weight
            largest = max(largest, weight)
        if largest < total:  # a pure branch needs no logarithm
            for c in range(n_present):
                terms += n_log_n(
                    counts.by_branch[at(branch * n_present + c)] + share * counts.by_branch[c]
                )
            information += n_log_n(total) - terms
    return information


@lean
def best_cut(
    data: TreeRows,
    counts: NodeCounts,
    column: int,
    n_seen: int,
    n_present: int,
    min_side: float,
    min_gap: float,
    slack: float,
) -> tuple[float, int]:
    """(the midpoint that gains most, the number of cuts allowed), or no cuts if none gains.

    A cut needs `min_side` of weight on each side and more than `min_gap` between its neighbours,
    and must beat the best so far by `slack`. The branches are then merged into its two.
    """
    by_branch, sides, seen = counts.by_branch, counts.sides, counts.seen
    levels, origin = data.levels, data.level_start[column]
    known, least = known_information(counts, n_seen, n_present)
    terms = n_log_n(known) - least
    for c in range(n_present):
        sides[_LEFT, c] = sides[_LEFT_TERM, c] = 0.0
    left, best, n_cuts = 0.0, 0, 0
    for branch in range(1, n_seen):
        left += counts.totals[branch]
        for c in range(n_present):
            weight = by_branch[at(branch * n_present + c)]
            if weight > 0:
                terms -= sides[_LEFT_TERM, c] + sides[_RIGHT_TERM, c]
                sides[_LEFT, c] += weight
                sides[_RIGHT, c] -= weight
                sides[_LEFT_TERM, c] = n_log_n(sides[_LEFT, c])
                sides[_RIGHT_TERM, c] = n_log_n(sides[_RIGHT, c])
                terms += sides[_LEFT_TERM, c] + sides[_RIGHT_TERM, c]
        if min(left, known - left) < min_side - SLACK:
            continue
        if levels[at(origin + seen[at(branch - 1)])] + min_gap < levels[at(origin + seen[branch])]:
            n_cuts += 1
            information = n_log_n(left) + n_log_n(known - left) - terms
            if information < least - slack:
                least, best = information, branch
    if best == 0:
        return 0.0, 0

    counts.totals[1] = counts.totals[2] = 0.0
    for c in range(n_present):
        below = above = 0.0
        for branch in range(1, best + 1):
            below += by_branch[at(branch * n_present + c)]
        for branch in range(best + 1, n_seen + 1):
            above += by_branch[at(branch * n_present + c)]
        by_branch[n_present + c], by_branch[2 * n_present + c] = below, above
        counts.totals[1] += below
        counts.totals[2] += above
    return midpoint(data, column, seen[best - 1], seen[best]), n_cuts


@lean
def midpoint(data: TreeRows, column: int, below: int, above: int) -> float:
    """The threshold between two values of a numeric column."""
    origin = data.level_start[column]
    low, high = data.levels[origin + below], data.levels[origin + above]
    middle = low / 2 + high / 2
    return middle if middle < high else low
