"""TAN, ATAN, KDB, KDBS and KDF as their papers state them, row by row."""

import math
from collections import Counter
from functools import cache


def first_best(candidates, score):
    top = max(map(score, candidates))
    return next(candidate for candidate in candidates if score(candidate) >= top - 1e-12)


class Twin:
    def __init__(self, name, case, weights, *, missing="impute", **params):
        self.n_values, self.n_classes = list(case.n_values), case.n_classes
        self.attributes = range(len(self.n_values))
        self.weights, self.params = list(weights), params
        self.back_off = params.get("back_off", "TAN" not in name)
        self.fills = []
        for i in self.attributes:
            column = case.codes[:, i].tolist()
            if missing == "skip":
                self.fills.append(-1)
            elif missing == "category" and -1 in column:
                self.fills.append(self.n_values[i])
                self.n_values[i] += 1
            else:
                counts = Counter()
                for value, weight in zip(column, weights, strict=True):
                    counts[value] += weight
                self.fills.append(first_best(range(self.n_values[i]), counts.__getitem__))
        # The class is item -1 of a row.
        self.rows = [[*self.fill(x), y] for x, y in zip(case.codes, case.y.tolist(), strict=True)]
        self.counts = cache(self._counts)
        self.information = cache(self._information)
        self.members = getattr(self, name.lower())()

    def fill(self, x):
        return [int(v) if v >= 0 else fill for v, fill in zip(x, self.fills, strict=True)]

    def _counts(self, items):
        counts = Counter()
        for row, weight in zip(self.rows, self.weights, strict=True):
            if all(row[i] >= 0 for i in items):
                counts[tuple(row[i] for i in items)] += weight
        return counts

    def count(self, row, *items):
        return self.counts(items)[tuple(row[i] for i in items)]

    def _information(self, a, b, *given):
        counts = self.counts((a, b, *given))
        with_a, with_b, with_neither = Counter(), Counter(), Counter()
        for (u, v, *rest), f in counts.items():
            with_a[u, *rest] += f
            with_b[v, *rest] += f
            with_neither[*rest,] += f
        total = 0
        for (u, v, *rest), f in counts.items():
            total += f * math.log2(f * with_neither[*rest,] / (with_a[u, *rest] * with_b[v, *rest]))
        return total / (counts.total() or 1)

    def count_known(self, row, child, *items):
        """The count among the rows that do not miss `child`."""
        if self.fills[child] >= 0:
            return self.count(row, *items)
        counts, values = self.counts((child, *items)), [row[i] for i in items]
        return sum(counts[v, *values] for v in range(self.n_values[child]))

    # A member is {attribute: its parents}, in the order in which the attributes were added.

    def tan(self):
        tree = {0: []}
        while len(tree) < len(self.attributes):
            arcs = [(child, p) for child in self.attributes if child not in tree for p in tree]
            child, parent = first_best(arcs, lambda arc: self.information(*arc, -1))
            tree[child] = [parent]
        return [tree]

    def atan(self):
        edges = [{child, *parents} for child, parents in self.tan()[0].items() if parents]
        members = []
        for root in self.attributes:
            tree = {root: []}
            while len(tree) < len(self.attributes):
                edge = next(edge for edge in edges if len(edge & tree.keys()) == 1)
                tree[(edge - tree.keys()).pop()] = list(edge & tree.keys())
            members.append(tree)
        return members

    def kdb(self):
        order = self.extend([], lambda order, j: self.information(j, -1))
        return [self.connect(order, "any")]

    def kdbs(self):
        root = first_best(self.attributes, lambda j: self.information(j, -1))
        order = self.extend([root], self.sum_cmi)
        return [self.connect(order, self.params.get("parent_rule", "any"))]

    def kdf(self):
        rule = self.params.get("parent_rule", "ancestors")
        return [self.connect(self.extend([root], self.sum_cmi), rule) for root in self.attributes]

    def sum_cmi(self, order, j):
        return sum(self.information(j, -1, placed) for placed in order)

    def extend(self, order, score):
        while rest := [j for j in self.attributes if j not in order]:
            order.append(first_best(rest, lambda j: score(order, j)))
        return order

    def connect(self, order, rule):
        k, network = self.params.get("k", 2), {}

        def ancestors(i):
            return {a for parent in network[i] for a in {parent} | ancestors(parent)}

        for child in order:
            parents, pool, most = [], list(network), k
            while pool and len(parents) < most:
                parents.append(first_best(pool, lambda j, i=child: self.information(i, j, -1)))
                pool.remove(parents[-1])
                if len(parents) == 1 and rule != "any":
                    pool = [j for j in pool if j in ancestors(parents[0])]
                    most = min(len(pool), k) if rule == "ancestors_literal" else k
            network[child] = parents
        return network

    def estimate(self, f, n, outcomes, smoothing=None):
        if (smoothing or self.params.get("smoothing")) == "laplace":
            return (f + 1) / (n + outcomes)
        m = self.params.get("m", 1)
        return (f + m / outcomes) / (n + m)

    def factor(self, row, child, parents):
        while self.back_off and parents and not self.count_known(row, child, *parents):
            parents = parents[:-1]
        f, n = self.count(row, child, *parents, -1), self.count_known(row, child, *parents, -1)
        outcomes = self.n_values[child]
        if n0 := self.params.get("shrinkage"):
            marginal = self.estimate(self.count(row, child), self.count_known(row, child), outcomes)
            return (f + n0 * marginal) / (n + n0)
        return self.estimate(f, n, outcomes)

    def posterior(self, network, x):
        joints = []
        for y in range(self.n_classes):
            row = [*self.fill(x), y]
            smoothing = self.params.get("prior_smoothing")
            joint = self.estimate(self.count(row, -1), self.count(row), self.n_classes, smoothing)
            for child, parents in network.items():
                if row[child] >= 0:
                    joint *= self.factor(row, child, [i for i in parents if row[i] >= 0])
            joints.append(joint)
        return [joint / sum(joints) for joint in joints]

    def proba(self, X):
        rows = ([self.posterior(member, x) for member in self.members] for x in X)
        return [[sum(p) / len(p) for p in zip(*row, strict=True)] for row in rows]

    def avg_cmi(self):
        arcs = [(i, j) for member in self.members for i in member for j in member[i]]
        return sum(self.information(i, j, -1) for i, j in arcs) / max(len(arcs), 1)

    def diversity(self, X):
        total, n = 0, len(self.members)
        for x in X:
            posteriors = [self.posterior(member, x) for member in self.members]
            votes = Counter(first_best(range(len(p)), p.__getitem__) for p in posteriors)
            total -= sum(count / n * math.log2(count / n) for count in votes.values())
        return total / len(X)
