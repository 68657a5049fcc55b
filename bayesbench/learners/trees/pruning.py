"""C4.5's collapsing, and its pruning by pessimistic error with subtree raising.

The grown tree serves as a plan, which is edited while the rows are sent down it once more. What
they leave behind is the pruned tree, with the counts and branches that raising has changed.
"""

import math
from statistics import NormalDist

import numpy as np

from bayesbench.learners.trees.counting import NodeCounts
from bayesbench.learners.trees.growth import (
    FREE,
    NO_ROOM,
    Grower,
    Work,
    divide,
    leaf_errors,
    make_leaf,
    open_node,
    plant,
)
from bayesbench.learners.trees.rows import SLACK, TreeRows
from bayesbench.learners.trees.tree import LEAF, Tree
from bayesbench.support.kernels import lean

_COLLAPSE_MARGIN = 1e-3
_PRUNE_MARGIN = 0.1  # how many more estimated errors a simpler tree may make

_NONE = -1
# What a node waits for.
_FIRST_VISIT, _CHILDREN, _TRIAL = range(3)


def simplify(
    grower: Grower,
    grown: Tree,
    weights: np.ndarray,
    *,
    collapse: bool,
    prune: bool,
    raising: bool,
    confidence: float,
) -> Tree:
    """Collapse and prune a tree that `grower` grew from these weights."""
    z = -NormalDist().inv_cdf(confidence)

    def attempt(data: TreeRows, counts: NodeCounts, work: Work) -> int:
        plan = Tree(*[array.copy() for array in grown])
        if collapse:
            _collapse(plan, np.empty(len(plan.column)))
        stage, estimate = np.empty(len(work.tag), dtype=np.int8), np.empty(len(work.tag))
        settings = prune, raising, confidence, z
        return _rebuild(data, counts, work, weights, plan, stage, estimate, *settings)

    return grower.run(attempt) if collapse or prune else grown


@lean
def _collapse(plan: Tree, errors: np.ndarray) -> None:
    """Cut off the subtrees that make no fewer training errors than a leaf would."""
    for node in range(len(plan.column) - 1, -1, -1):
        errors[node] = as_leaf = leaf_errors(plan, node)
        if plan.column[node] != LEAF:
            errors[node] = 0.0
            for edge in range(plan.edge_start[node], plan.edge_stop[node]):
                errors[node] += errors[plan.edge_child[edge]]
            if errors[node] >= as_leaf - _COLLAPSE_MARGIN:
                plan.column[node] = LEAF


@lean
def _pessimistic_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """The upper confidence limit of a leaf's errors; below one error, it is interpolated."""
    if weight < SLACK:
        return 0.0
    whole = max(errors, 1.0)
    if whole + 0.5 >= weight:
        limit = max(weight, whole)
    else:
        rate = (whole + 0.5) / weight
        spread = z * math.sqrt((rate - rate * rate + z * z / (4 * weight)) / weight)
        limit = weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)
    if errors >= 1:
        return limit
    flawless = weight * (1 - confidence ** (1 / weight))
    return flawless + errors * (limit - flawless)


@lean
def _rebuild(
    data: TreeRows,
    counts: NodeCounts,
    work: Work,
    weights: np.ndarray,
    plan: Tree,
    stage: np.ndarray,
    estimate: np.ndarray,
    prune: bool,
    raising: bool,
    confidence: float,
    z: float,
) -> int:
    """A node's tag is the node of the plan that it follows, or _NONE for a new branch.

    To try raising, a copy of the node follows the plan of its heaviest child. A node's
    descendants are always the last nodes made, so lowering `n_nodes` discards them.
    """
    tree, follows, pending = work.tree, work.tag, work.pending
    plant(data, counts, work, weights)
    stage[0] = _FIRST_VISIT
    n_nodes, n_pending, trial = 1, 1, _NONE
    while n_pending:
        node = np.int64(pending[n_pending - 1])
        model = np.int64(follows[node])
        first, stop = tree.edge_start[node] + 1, tree.edge_stop[node] + 1  # its children
        as_leaf = _pessimistic_errors(tree.weight[node], leaf_errors(tree, node), confidence, z)
        if model == _NONE or plan.column[model] == LEAF:
            estimate[node] = as_leaf
            n_pending -= 1
        elif stage[node] == _FIRST_VISIT:
            if open_node(counts, work, node) == NO_ROOM:
                return NO_ROOM
            first, column = n_nodes, np.int64(plan.column[model])
            n_nodes = divide(data, counts, work, node, column, plan.threshold[model], n_nodes)
            if n_nodes == NO_ROOM:
                return NO_ROOM
            stage[node] = _CHILDREN
            _match_branches(tree, node, plan, model, follows)
            for child in range(first, n_nodes):
                pending[n_pending], stage[child] = child, _FIRST_VISIT
                n_pending += 1
        elif stage[node] == _CHILDREN:
            estimate[node], heaviest = 0.0, first
            for child in range(first, stop):
                estimate[node] += estimate[child]
                if tree.weight[child] >= tree.weight[heaviest] - SLACK:
                    heaviest = child
            stage[node] = _TRIAL
            if trial != _NONE or not prune:
                n_pending -= 1
            elif raising:
                trial, n_nodes = n_nodes, _copy_node(work, node, n_nodes)
                if n_nodes == NO_ROOM:
                    return NO_ROOM
                follows[trial], stage[trial] = follows[heaviest], _FIRST_VISIT
                pending[n_pending] = trial
                n_pending += 1
        else:
            as_raised, heir = np.inf, _NONE
            if raising:
                as_raised, heir, n_nodes, trial = estimate[trial], follows[trial], trial, _NONE
            if as_leaf <= min(estimate[node], as_raised) + _PRUNE_MARGIN + SLACK:
                plan.column[model] = LEAF
            elif as_raised <= estimate[node] + _PRUNE_MARGIN + SLACK:
                plan.column[model], plan.threshold[model] = plan.column[heir], plan.threshold[heir]
                plan.edge_start[model] = plan.edge_start[heir]
                plan.edge_stop[model] = plan.edge_stop[heir]
            else:
                n_pending -= 1
                continue
            make_leaf(tree, node)
            n_nodes, stage[node] = first, _FIRST_VISIT
    return n_nodes


@lean
def _match_branches(tree: Tree, node: int, plan: Tree, model: int, follows: np.ndarray) -> None:
    """Both lists of edges ascend by value."""
    planned, stop = np.int64(plan.edge_start[model]), plan.edge_stop[model]
    for edge in range(tree.edge_start[node], tree.edge_stop[node]):
        while planned < stop and plan.edge_value[planned] < tree.edge_value[edge]:
            planned += 1
        found = planned < stop and plan.edge_value[planned] == tree.edge_value[edge]
        follows[tree.edge_child[edge]] = plan.edge_child[planned] if found else _NONE


@lean
def _copy_node(work: Work, node: int, n_nodes: int) -> int:
    """Add a leaf with the rows of an open node. Returns the new `n_nodes`, or NO_ROOM."""
    tree = work.tree
    source, target = tree.class_start[node], tree.class_start[n_nodes]
    n_present = tree.class_start[node + 1] - source
    if max(n_nodes + 1, target + n_present) >= len(tree.column):
        return NO_ROOM
    for c in range(n_present):
        tree.class_code[target + c] = tree.class_code[source + c]
        tree.class_weight[target + c] = tree.class_weight[source + c]
    tree.class_start[n_nodes + 1], tree.weight[n_nodes] = target + n_present, tree.weight[node]
    make_leaf(tree, n_nodes)
    for field in range(FREE + 1):
        work.span[n_nodes, field] = work.span[node, field]
    return n_nodes + 1
