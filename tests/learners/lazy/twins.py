"""Slow, plain versions of the five learners. Naive Bayes is in exact fractions, so ties are ties.

An example is `(x, y, weight, unit)`: a tuple with None for missing, a class, its weight, and the
part of that weight which is left out to test it. An attribute is a tuple of columns.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb, log2, prod

from scipy.stats import beta


def plain(codes):
    return [tuple(None if v < 0 else v for v in row) for row in codes.tolist()]


def examples(case, weights=None):
    weights = [1] * len(case.y) if weights is None else [Fraction(w) for w in weights.tolist()]
    rows = zip(plain(case.codes), case.y.tolist(), weights, strict=True)
    return [(x, y, w, min(w, 1)) for x, y, w in rows]


def value(x, attribute):
    parts = tuple(x[i] for i in attribute)
    return None if None in parts else parts


class Bayes:
    def __init__(self, case, smoothing="m", m=1, prior_smoothing=None):
        self.n_values, self.n_classes = case.n_values, case.n_classes
        self.smoothing, self.prior_smoothing = smoothing, prior_smoothing or smoothing
        self.m = Fraction(m)
        self.attributes = [(i,) for i in range(len(case.n_values))]

    def estimate(self, f, n, k, smoothing):
        return Fraction(f + 1, n + k) if smoothing == "laplace" else (f + self.m / k) / (n + self.m)

    def count(self, data, attributes):
        counts = Counter()
        for x, y, weight, _ in data:
            counts["all"] += weight
            counts[y] += weight
            for a in attributes:
                if value(x, a) is not None:
                    counts[y, a] += weight
                    counts[y, a, value(x, a)] += weight
        return counts

    def scores(self, counts, attributes, x):
        return [
            self.estimate(counts[c], counts["all"], self.n_classes, self.prior_smoothing)
            * prod(
                self.estimate(
                    counts[c, a, value(x, a)],
                    counts[c, a],
                    prod(self.n_values[i] for i in a),
                    self.smoothing,
                )
                for a in attributes
                if value(x, a) is not None
            )
            for c in range(self.n_classes)
        ]

    def proba(self, data, attributes, x):
        scores = self.scores(self.count(data, attributes), attributes, x)
        return [float(score / sum(scores)) for score in scores]

    def wrong(self, data, attributes):
        counts, flags = self.count(data, attributes), []
        for x, y, _, unit in data:
            left_out = self.count([(x, y, unit, unit)], attributes)
            counts.subtract(left_out)
            scores = self.scores(counts, attributes, x)
            counts.update(left_out)
            flags.append(scores.index(max(scores)) != y)
        return flags

    def errors(self, data, attributes):
        return sum(e[2] for e, bad in zip(data, self.wrong(data, attributes), strict=True) if bad)


def sign_test(fixed, broken):
    if fixed == 0:
        return 1
    if fixed % 1 or broken % 1:
        return beta.cdf(0.5, float(fixed), float(broken) + 1)
    n = int(fixed + broken)
    return Fraction(sum(comb(n, k) for k in range(int(broken) + 1)), 2**n)


def lbr(bayes, data, x, significance):
    """The probabilities and the rule's columns for one row, as in the paper's Table 1."""
    attributes, rule = bayes.attributes, []
    while True:
        wrong, best = bayes.wrong(data, attributes), None
        for (i,) in attributes:
            inside = [j for j, e in enumerate(data) if e[0][i] == x[i]]
            if x[i] is None or len(inside) in (0, len(data)):
                continue
            subset, rest = [data[j] for j in inside], [a for a in attributes if a != (i,)]
            after = dict(enumerate(wrong))
            after.update(zip(inside, bayes.wrong(subset, rest), strict=True))
            errors = sum(e[2] for j, e in enumerate(data) if after[j])
            fixed = sum(e[2] for j, e in enumerate(data) if wrong[j] and not after[j])
            broken = sum(e[2] for j, e in enumerate(data) if after[j] and not wrong[j])
            if sign_test(fixed, broken) < significance and (best is None or errors < best[0]):
                best = errors, i, subset, rest
        if best is None:
            return bayes.proba(data, attributes, x), rule
        _, i, data, attributes = best
        rule.append(i)


def branches(data, i):
    """{value: (share, examples)}, with the examples that lack column i shared out."""
    known = [e for e in data if e[0][i] is not None]
    found = {}
    for v in {e[0][i] for e in known}:
        own = [e for e in known if e[0][i] == v]
        share = Fraction(sum(e[2] for e in own), sum(e[2] for e in known))
        shared = [(x, y, w * share, u * share) for x, y, w, u in data if x[i] is None]
        found[v] = share, own + shared
    return found


class Tree:
    def __init__(self, bayes, data, attributes, min_split, min_reduction):
        self.bayes, self.data, self.attributes = bayes, data, attributes
        self.children, self.leaves = {}, 1
        if sum(e[2] for e in data) < min_split:
            return
        unsplit, splits = bayes.errors(data, attributes), []
        for (i,) in attributes:
            parts, rest = branches(data, i), [a for a in attributes if a != (i,)]
            if len(parts) > 1:
                errors = sum(bayes.errors(part, rest) for _, part in parts.values())
                splits.append((errors, i, parts, rest))
        if not splits:
            return
        errors, self.column, parts, rest = min(splits)
        if errors < unsplit and unsplit - errors >= Fraction(str(min_reduction)) * unsplit:
            for v, (share, part) in parts.items():
                self.children[v] = share, Tree(bayes, part, rest, min_split, min_reduction)
            empty = bayes.n_values[self.column] - len(parts)
            self.leaves = empty + sum(child.leaves for _, child in self.children.values())

    def proba(self, x):
        if self.children and x[self.column] is None:
            parts = [[s * p for p in child.proba(x)] for s, child in self.children.values()]
            return [sum(column) for column in zip(*parts, strict=True)]
        if self.children and x[self.column] in self.children:
            return self.children[x[self.column]][1].proba(x)
        return self.bayes.proba(self.data, self.attributes, x)


def backward(bayes, data, joins):
    """The attributes that BSE or BSEJ ends with."""
    current = bayes.attributes
    while True:
        options = [current] + [[a for a in current if a != gone] for gone in current]
        for g, h in combinations(current, 2) if joins else ():
            options.append([tuple(sorted(g + h)) if a == g else a for a in current if a != h])
        best = min(options, key=lambda option: bayes.errors(data, option))
        if best is current:
            return current
        current = best


def lazy_tree(case, data, x, near_best, max_nodes, equal):
    """The probabilities for one row, and whether the limit cut the search short."""
    outcomes, limited = {}, False

    def classes(rows):
        counts = [0] * case.n_classes
        for j in rows:
            counts[data[j][1]] += data[j][2]
        return counts

    def search(rows):
        nonlocal limited
        counts = classes(rows)
        n_present = sum(count > 0 for count in counts)
        if n_present == 1:
            return counts
        if rows in outcomes:
            return outcomes[rows]
        outcomes[rows] = counts
        offers = []
        for i, n_values in enumerate(case.n_values):
            tests = []
            for v in range(n_values):
                passing = {v} if equal else set(range(n_values)) - {v}
                child = tuple(j for j in rows if data[j][0][i] in passing)
                if x[i] in passing and n_values > 1 and 0 < len(child) < len(rows):
                    q = [Fraction(a, b) for a, b in zip(classes(child), counts, strict=True) if a]
                    gain = log2(n_present) + sum(p / sum(q) * log2(p / sum(q)) for p in q)
                    gain /= log2(n_values) if equal else 1
                    tests.append((-round(gain, 11), i, v, child))
            offers += sorted(tests)[:1]
        paths = []
        for loss, i, _, child in sorted(offers):
            if loss > near_best * min(offers)[0] + 1e-9:
                break
            if paths and len(outcomes) >= max_nodes:
                limited = True
                break
            leaf = search(child)
            paths.append((-Fraction(max(leaf), classes(child)[leaf.index(max(leaf))]), i, leaf))
        if paths:
            outcomes[rows] = min(paths)[2]
        return outcomes[rows]

    leaf = search(tuple(range(len(data))))
    return [float(count / sum(leaf)) for count in leaf], limited
