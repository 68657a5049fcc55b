"""The searches for an order of the attributes, and for each attribute's parents.

An order lists the attributes so that each comes after its parents. Parents have a row per
attribute, strongest first, padded with NONE. Scores within `TIE` of the best are tied.
"""

import numpy as np

from bayesbench.counts._rows import TIE
from bayesbench.support.kernels import kernel

NONE = -1
_ANY, _ANCESTORS, _LITERAL = range(3)
_RULES = {"any": _ANY, "ancestors": _ANCESTORS, "ancestors_literal": _LITERAL}


@kernel
def _take_best(scores: np.ndarray, stop: int) -> int:
    """The first of the best among the scores before `stop`, which is then struck out."""
    top = -np.inf
    for place in range(stop):
        top = max(top, scores[place])
    best = 0
    while scores[best] < top - TIE:
        best += 1
    scores[best] = -np.inf
    return best


def ranking(scores: np.ndarray) -> np.ndarray:
    """The attributes from the highest score down; the lowest position wins a tie."""
    return _rank(scores.copy())


@kernel
def _rank(scores: np.ndarray) -> np.ndarray:
    order = np.empty(len(scores), dtype=np.int64)
    for place in range(len(scores)):
        order[place] = _take_best(scores, len(scores))
    return order


@kernel
def chained_order(gains: np.ndarray, root: int) -> np.ndarray:
    """From `root` on, append the attribute j with the largest sum of `gains[placed, j]`."""
    n = len(gains)
    order, sums = np.empty(n, dtype=np.int64), np.zeros(n)
    order[0] = root
    sums[root] = -np.inf
    for place in range(1, n):
        for j in range(n):
            sums[j] += gains[order[place - 1], j]
        order[place] = _take_best(sums, n)
    return order


@kernel
def spanning_tree(strengths: np.ndarray, root: int) -> tuple[np.ndarray, np.ndarray]:
    """The order and parents of a maximum spanning tree, by Prim's method.

    A tie keeps the parent that joined first, and takes the child of the lowest position.
    """
    n = len(strengths)
    order, parents = np.empty(n, dtype=np.int64), np.empty((n, 1), dtype=np.int64)
    best = np.empty(n)
    for j in range(n):
        best[j], parents[j, 0] = strengths[root, j], root
    order[0], best[root], parents[root, 0] = root, -np.inf, NONE
    for place in range(1, n):
        joined = order[place] = _take_best(best, n)
        for j in range(n):
            if best[j] > -np.inf and strengths[joined, j] > best[j] + TIE:
                best[j], parents[j, 0] = strengths[joined, j], joined
    return order, parents


def choose_parents(strengths: np.ndarray, order: np.ndarray, k: int, rule: str) -> np.ndarray:
    """Up to `k` earlier attributes for each, by `strengths`; the earliest wins a tie.

    Under the two ancestor rules, those after the first come from the first one's ancestors.
    """
    n = len(order)
    parents = np.full((n, min(int(k), n - 1)), NONE)
    if parents.size:
        _choose(strengths, order, _RULES[rule], np.zeros((n, n), dtype=bool), parents)
    return parents


@kernel
def _choose(
    strengths: np.ndarray, order: np.ndarray, rule: int, above: np.ndarray, parents: np.ndarray
) -> None:
    """`above[p, q]` comes to tell whether place q of the order is an ancestor of place p."""
    scores = np.empty(len(order))
    for place in range(1, len(order)):
        child = order[place]
        for earlier in range(place):
            scores[earlier] = strengths[child, order[earlier]]
        first = _take_best(scores, place)
        parents[child, 0] = order[first]
        most = place
        if rule != _ANY:
            most = 0 if rule == _LITERAL else 1
            for earlier in range(place):
                if above[first, earlier]:
                    above[place, earlier] = True
                    most += 1
                else:
                    scores[earlier] = -np.inf
            above[place, first] = True
        for rank in range(1, min(most, parents.shape[1])):
            parents[child, rank] = order[_take_best(scores, place)]
