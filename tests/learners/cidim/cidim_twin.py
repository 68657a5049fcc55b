"""CIDIM and its ensembles, written plainly. A row is (values, class, weight)."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np

from bayesbench.support.seeds import derive_seed

MISSING = -1


def split_mix(seed):
    """Uniform numbers in [0, 1)."""
    while True:
        seed = bits = (seed + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield ((bits ^ bits >> 31) >> 11) / 2**53


def halves(rows, seed):
    merged = Counter()
    for values, y, weight in rows:
        merged[y, values] += weight
    copies = [
        (values, y, weight / math.ceil(weight))
        for (y, values), weight in sorted(merged.items())
        for _ in range(math.ceil(weight))
    ]
    stream, construction, control = split_mix(seed), [], []
    for y in sorted({row[1] for row in rows}):
        places = [i for i, row in enumerate(copies) if row[1] == y]
        wanted = sum(i % 2 == 0 for i in places)  # what dealing alternately would give
        for done, i in enumerate(places):
            chosen = int(next(stream) * (len(places) - done)) < wanted
            (construction if chosen else control).append(copies[i])
            wanted -= chosen
    return construction, control


def weight_of(rows):
    return sum(row[2] for row in rows)


def first_best(scores):
    return next(i for i, score in enumerate(scores) if score >= max(scores) - 1e-12)


def within(rows, column, group):
    return [row for row in rows if row[0][column] in group]


@dataclass
class Node:
    proba: list
    weight: float
    accuracy: float
    column: int = -1
    branches: list = field(default_factory=list)  # (values, child)

    def leaves(self):
        return [leaf for _, child in self.branches for leaf in child.leaves()] or [self]

    def predict(self, values, by_rule=False):
        if not self.branches:
            return np.array(self.proba) * (self.accuracy if by_rule else 1)
        for group, child in self.branches:
            if values[self.column] in group:
                return child.predict(values, by_rule)
        return sum(c.weight / self.weight * c.predict(values, by_rule) for _, c in self.branches)


class Twin:
    def __init__(self, codes, y, weights, n_values, n_classes, grouping):
        self.rows = list(zip(map(tuple, codes.tolist()), y.tolist(), weights.tolist(), strict=True))
        self.n_classes, self.grouping = n_classes, grouping
        self.values = [
            [*range(n)] + [MISSING] * (MISSING in codes[:, i]) for i, n in enumerate(n_values)
        ]

    def frequencies(self, rows):
        totals = [0.0] * self.n_classes
        for _, y, weight in rows:
            totals[y] += weight
        return [total / sum(totals) for total in totals]

    def entropy(self, rows, column, groups):
        parts = [part for group in groups if (part := within(rows, column, group))]
        return -sum(
            weight_of(part) * sum(p * math.log2(p) for p in self.frequencies(part) if p)
            for part in parts
        ) / weight_of(rows)

    def indexes(self, construction, control, column, groups):
        absolute = relative = 0.0
        for group in groups:
            proba = self.frequencies(within(construction, column, group))
            for _, y, weight in within(control, column, group):
                absolute += weight * (y == first_best(proba))
                relative += weight * proba[y]
        return np.array([absolute, relative]) / weight_of(control)

    def improves(self, construction, control, column, old, new):
        before, after = (self.indexes(construction, control, column, g) for g in (old, new))
        return (after > before + 1e-9).any() and not (after < before - 1e-9).any()

    def groups(self, construction, control, column):
        values, cuts = self.values[column], []

        def runs(cuts):
            return [values[a:b] for a, b in pairwise([0, *sorted(cuts), len(values)])]

        while True:
            options = [cuts] + [[*cuts, c] for c in range(1, len(values)) if c not in cuts]
            best = options[
                first_best([-self.entropy(construction, column, runs(o)) for o in options])
            ]
            if best == cuts:
                return runs(cuts)
            tested = self.grouping == "control" and cuts
            if tested and not self.improves(construction, control, column, runs(cuts), runs(best)):
                return runs(cuts)
            cuts = best

    def grow(self, construction, control):
        proba, both = self.frequencies(construction), construction + control
        wrong = weight_of([row for row in both if row[1] != first_best(proba)])
        node = Node(proba, weight_of(construction), 1 - wrong / weight_of(both))
        if not control or len({row[1] for row in construction}) == 1:
            return node
        options = [self.groups(construction, control, i) for i in range(len(self.values))]
        column = first_best([-self.entropy(construction, i, g) for i, g in enumerate(options)])
        if self.improves(construction, control, column, [self.values[column]], options[column]):
            node.column = column
            for group in options[column]:
                parts = within(construction, column, group), within(control, column, group)
                node.branches.append((group, self.grow(*parts)))
        return node

    def trees(self, seed):
        for number in count():
            yield self.grow(*halves(self.rows, derive_seed("halves", seed, number)))

    def error(self, tree):
        wrong = [row for row in self.rows if first_best(tree.predict(row[0])) != row[1]]
        return weight_of(wrong) / weight_of(self.rows)

    def ensemble(self, seed, n_trees, attempts, factor):
        """(the trees kept, the number grown), by Algorithm 3."""
        source = self.trees(seed)
        kept = [next(source) for _ in range(math.ceil(n_trees / 2))]
        grown, failed = len(kept), 0
        while failed < attempts:
            worst = first_best([self.error(tree) for tree in kept])
            new, grown = next(source), grown + 1
            if self.error(new) < factor * self.error(kept[worst]) - 1e-12:
                failed = 0
                kept.append(new)
                if len(kept) > n_trees:
                    del kept[worst]
            else:
                failed += 1
        return kept, grown

    def vote(self, trees, test_codes, voting):
        weights = [1 - self.error(tree) if voting == "tree" else 1 for tree in trees]
        total = sum(
            weight * np.array([tree.predict(row, voting == "rule") for row in test_codes.tolist()])
            for weight, tree in zip(weights, trees, strict=True)
        )
        return total / total.sum(axis=1, keepdims=True)
