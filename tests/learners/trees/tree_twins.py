"""Slow trees, written from the definitions: recursive, with a child for every declared value.

A row is (values, class, weight), with None for a missing value. `widths` holds each column's
number of values, or None for a numeric one.
"""

import math
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np
from scipy.stats import norm

from bayesbench.support.seeds import derive_seed, frozen_stream

EPS = 1e-6


@dataclass
class Node:
    rows: list
    test: tuple | None = None  # (column, threshold or None)
    children: list = field(default_factory=list)


def weight(rows):
    return math.fsum(w for _, _, w in rows)


def by_class(rows):
    sums = {}
    for _, y, w in rows:
        sums[y] = sums.get(y, 0) + w
    return sums


def entropy(weights):
    weights = [w for w in weights if w > 0]
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights)


def gain(branches):
    rows = [row for branch in branches for row in branch]
    after = sum(weight(b) * entropy(by_class(b).values()) for b in branches) / weight(rows)
    return entropy(by_class(rows).values()) - after


def errors(rows):
    return weight(rows) - max(by_class(rows).values(), default=0)


def branch_of(values, test):
    column, threshold = test
    value = values[column]
    return value if value is None or threshold is None else int(value > threshold)


def known_branches(rows, test, widths):
    width = 2 if widths[test[0]] is None else widths[test[0]]
    return [[row for row in rows if branch_of(row[0], test) == b] for b in range(width)]


def shared_branches(rows, test, widths):
    branches = known_branches(rows, test, widths)
    known = sum(map(weight, branches))
    missing = [row for row in rows if row[0][test[0]] is None]
    return [b and b + [(x, y, w * weight(b) / known) for x, y, w in missing] for b in branches]


def neighbours(rows, column):
    return list(pairwise(sorted({x[column] for x, _, _ in rows} - {None})))


def grow(rows, widths, min_leaf, choose):
    if weight(rows) < 2 * min_leaf - EPS or errors(rows) < EPS or not (test := choose(rows)):
        return Node(rows)
    branches = shared_branches(rows, test, widths)
    return Node(rows, test, [grow(branch, widths, min_leaf, choose) for branch in branches])


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] if node.test else [node]


def proba(node, values, n_classes):
    if node.test:
        branch = branch_of(values, node.test)
        if branch is None:
            filled = [child for child in node.children if child.rows]
            parts = [weight(child.rows) * proba(child, values, n_classes) for child in filled]
            return sum(parts) / weight(node.rows)
        if node.children[branch].rows:
            return proba(node.children[branch], values, n_classes)
    sums = by_class(node.rows)
    return np.array([sums.get(y, 0) for y in range(n_classes)]) / weight(node.rows)


def splitmix(seed):
    """Uniform numbers in [0, 1)."""
    for turn in count(1):
        z = (seed + turn * 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield ((z ^ z >> 31) >> 11) / 2**53


def samples(rows, n_trees, seed):
    """Bootstrap samples of the sorted rows, in which a missing value comes first."""
    sums = {}
    for x, y, w in rows:
        sums[x, y] = sums.get((x, y), 0) + w
    keys = sorted(sums, key=lambda key: ([-math.inf if v is None else v for v in key[0]], key[1]))
    stream = frozen_stream("bootstrap", seed)
    for tree in range(n_trees):
        if all(w % 1 == 0 for w in sums.values()):
            urn = [key for key in keys for _ in range(int(sums[key]))]
            uniform = splitmix(derive_seed("bootstrap", seed, tree))
            yield [(*urn[int(next(uniform) * len(urn))], 1) for _ in urn]
        else:
            shares = [sums[key] / weight(rows) for key in keys]
            counts = stream.multinomial(round(weight(rows)), shares)
            yield [(*key, 1) for key, n in zip(keys, counts, strict=True) for _ in range(n)]


def random_tree(rows, widths, n_drawn, seed):
    deck, uniform = list(range(len(widths))), splitmix(seed)

    def offer(rows, column):
        if widths[column] is None:
            tests = [(column, (low + high) / 2) for low, high in neighbours(rows, column)]
        else:
            tests = [(column, None)] if neighbours(rows, column) else []
        if not tests:
            return 0, None
        gains = [gain(known_branches(rows, test, widths)) for test in tests]
        test = next(t for t, g in zip(tests, gains, strict=True) if g > max(gains) - 1e-12)
        return gain(shared_branches(rows, test, widths)), test

    def choose(rows):
        offers = []
        for i in range(len(deck)):
            j = i + int(next(uniform) * (len(deck) - i))
            deck[i], deck[j] = deck[j], deck[i]
            offers.append(offer(rows, deck[i]))
            best = max(g for g, _ in offers)
            if len(offers) >= n_drawn and best > EPS:
                return min(test for g, test in offers if g > best - 1e-12)
        return None

    return grow(rows, widths, 1, choose)


def forest(rows, widths, n_trees, seed, max_features=None):
    n_drawn = min(max_features or int(math.log2(len(widths) + 1)) + 1, len(widths))
    return [
        random_tree(sample, widths, n_drawn, derive_seed("tree", seed, tree))
        for tree, sample in enumerate(samples(rows, n_trees, seed))
    ]


def c45_offer(rows, column, everything, widths, n_classes, min_leaf, copies):
    """(gain, gain ratio, test), or None if the column has no valid test."""
    total = weight(rows)
    known = weight([row for row in rows if row[0][column] is not None])
    if widths[column] is None:
        least = 0.1 * known / n_classes
        least = min_leaf if least <= min_leaf + EPS else min(least, 25)
        present = {x for x, _, _ in rows if x[column] is not None}
        if copies and weight([row for row in copies if row[0] in present]) < 2 * least - EPS:
            return None
        best, middle, n_cuts = 0, None, 0
        for low, high in neighbours(rows, column):
            sides = known_branches(rows, (column, low), widths)
            if low + 1e-5 < high and min(map(weight, sides)) >= least - EPS:
                n_cuts += 1
                if (gained := known / total * gain(sides)) > best + EPS:
                    best, middle = gained, (low + high) / 2
        if middle is None or (best := best - math.log2(n_cuts) / total) <= EPS:
            return None
        numbers = {x[column] for x, _, _ in everything} - {None}
        test = column, max(number for number in numbers if number <= middle + EPS)
    else:
        test = column, None
        branches = known_branches(rows, test, widths)
        if sum(weight(branch) >= min_leaf - EPS for branch in branches) < 2:
            return None
        best = known / total * gain(branches)
    split = entropy([*map(weight, known_branches(rows, test, widths)), total - known])
    return best, best / split, test


def added_errors(n, e, confidence):
    if e < 1:
        none = n * (1 - confidence ** (1 / n))
        return none + e * (added_errors(n, 1, confidence) - none)
    if e + 0.5 >= n:
        return max(n - e, 0)
    f, z = (e + 0.5) / n, norm.isf(confidence)
    root = math.sqrt(f / n - f**2 / n + z**2 / (4 * n**2))
    return n * (f + z**2 / (2 * n) + z * root) / (1 + z**2 / n) - e


def c45(
    rows,
    widths,
    n_classes,
    min_leaf=2,
    collapse=True,
    prune=True,
    confidence=0.25,
    subtree_raising=True,
    copies=None,
):
    """`copies` are the rows as they weighed before boosting."""
    averaged = [i for i, v in enumerate(widths) if v is None or v < 0.3 * weight(rows) - EPS]
    averaged = averaged or range(len(widths))

    def choose(here):
        offers = [
            c45_offer(here, i, rows, widths, n_classes, min_leaf, copies)
            for i in range(len(widths))
        ]
        gains = [offers[i][0] for i in averaged if offers[i]]
        best, chosen = 0, None
        for gained, ratio, test in filter(None, offers if gains else []):
            if gained >= np.mean(gains) - 1e-3 and ratio > best + EPS:
                best, chosen = ratio, test
        return chosen

    def collapsed(node):
        if sum(errors(leaf.rows) for leaf in leaves(node)) >= errors(node.rows) - 1e-3:
            return Node(node.rows)
        return Node(node.rows, node.test, [collapsed(child) for child in node.children])

    def estimate(node):
        sizes = [(weight(leaf.rows), errors(leaf.rows)) for leaf in leaves(node)]
        return sum(e + added_errors(n, e, confidence) for n, e in sizes if n >= EPS)

    def refilled(node, here):
        if not node.test:
            return Node(here)
        branches = shared_branches(here, node.test, widths)
        return Node(here, node.test, list(map(refilled, node.children, branches)))

    def pruned(node):
        if not node.test:
            return node
        node = Node(node.rows, node.test, [pruned(child) for child in node.children])
        most = max(weight(child.rows) for child in node.children)
        heaviest = [child for child in node.children if weight(child.rows) >= most - EPS][-1]
        raised = refilled(heaviest, node.rows)
        as_raised = estimate(raised) if subtree_raising else math.inf
        if estimate(Node(node.rows)) <= min(estimate(node), as_raised) + 0.1 + EPS:
            return Node(node.rows)
        return pruned(raised) if as_raised <= estimate(node) + 0.1 + EPS else node

    tree = grow(rows, widths, min_leaf, choose)
    tree = collapsed(tree) if collapse else tree
    return pruned(tree) if prune else tree


def verdict(tree, values, n_classes):
    p = proba(tree, values, n_classes)
    return int(np.argmax(p > p.max() - 1e-12))


def boost(rows, widths, n_classes, n_trees, **options):
    """(trees, votes)"""
    trees, votes, copies, total = [], [], rows, weight(rows)
    while len(trees) < n_trees:
        tree = c45(rows, widths, n_classes, copies=copies, **options)
        wrong = [verdict(tree, x, n_classes) != y for x, y, _ in rows]
        e = weight([row for row, bad in zip(rows, wrong, strict=True) if bad]) / total
        if e < EPS or e >= 0.5 - EPS:
            return (trees, votes) if trees else ([tree], [1])
        trees.append(tree)
        votes.append(math.log((1 - e) / e))
        rows = [
            (x, y, w * (1 - e) / e if bad else w)
            for (x, y, w), bad in zip(rows, wrong, strict=True)
        ]
        scale = total / weight(rows)
        rows = [(x, y, w * scale) for x, y, w in rows]
    return trees, votes
