"""Weighted naive Bayes and its weightings, written plainly from their equations."""

from collections import Counter
from itertools import combinations, permutations
from math import ceil, floor, log, log2, sqrt

import numpy as np

from tests.learners.tables import random_case


def case_of(seed, **shape):
    """Odd seeds have fractional weights, and every third declares a first class with no rows."""
    case = random_case(seed, **{"n_classes": 2 + seed % 3, **shape})
    if seed % 2 == 0:
        case = case._replace(weights=np.ones(len(case.y)))
    if seed % 3 == 0:
        n_classes = case.n_classes + 1
        target = type(case.target).from_codes(case.y + 1, list(range(n_classes)))
        case = case._replace(y=case.y + 1, target=target, n_classes=n_classes)
    return case


def fit(model, case):
    return model.fit(case.train, case.target, sample_weight=case.weights)


def log_terms(case, rows, smoothing="m", m=1.0, prior_smoothing=None):
    """ln P(y), and ln P(x_i | y) as (rows, attributes, classes), which is 0 where missing."""

    def estimate(f, n, k, method):
        return log((f + 1) / (n + k) if method == "laplace" else (f + m / k) / (n + m))

    w, k = case.weights, case.n_classes
    method = prior_smoothing or smoothing
    prior = np.array([estimate(w[case.y == c].sum(), w.sum(), k, method) for c in range(k)])
    terms = np.zeros((*rows.shape, k))
    for r, i, c in np.ndindex(terms.shape):
        if rows[r, i] >= 0:
            known = (case.y == c) & (case.codes[:, i] >= 0)
            f = w[known & (case.codes[:, i] == rows[r, i])].sum()
            terms[r, i, c] = estimate(f, w[known].sum(), case.n_values[i], smoothing)
    return prior, terms


def posterior(model, weights):
    prior, terms = model
    scores = prior + sum(weight * terms[:, i] for i, weight in enumerate(weights))
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def affinity(measure, proba, y, copies):
    if measure == "accuracy":
        predicted = (proba >= proba.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
        return np.average(predicted == y, weights=copies)
    if measure == "cll":
        return np.exp(np.average(np.log(proba[np.arange(len(y)), y]), weights=copies))
    areas = []
    for i, j in permutations(set(y[copies > 0]), 2):
        wins = (np.sign(np.subtract.outer(proba[y == i, i], proba[y == j, i])) + 1) / 2
        areas.append(np.average(wins, weights=np.outer(copies[y == i], copies[y == j])))
    return np.mean(areas) if areas else 0.5


def entropy(counts):
    total = sum(counts)
    return -sum(f / total * log2(f / total) for f in counts if f > 0)


def gain_and_ratio(case, i):
    column, w = case.codes[:, i], case.weights
    table = np.zeros((case.n_values[i], case.n_classes))
    for code, c, weight in zip(column, case.y, w, strict=True):
        for value in range(case.n_values[i]):
            frequency = w[column == value].sum() / w[column >= 0].sum()
            table[value, c] += weight * (frequency if code < 0 else code == value)
    split = entropy(table.sum(axis=1))
    gain = split + entropy(table.sum(axis=0)) - entropy(table.ravel())
    return gain, gain / split


def cfs_search(case):
    """The greedy order, and the two measures that it rests on."""

    def joint(columns, among):
        counts = Counter()
        for row in range(len(case.y)):
            if all(column[row] >= 0 for column in among):
                counts[tuple(column[row] for column in columns)] += case.weights[row]
        return entropy(counts.values())

    def uncertainty(a, b):
        shared = joint([a], [a, b]) + joint([b], [a, b]) - joint([a, b], [a, b])
        return 2 * shared / (joint([a], [a]) + joint([b], [b]))

    def merit(subset):
        columns = [case.codes[:, i] for i in subset]
        overlap = sum(uncertainty(a, b) for a, b in combinations(columns, 2))
        return sum(uncertainty(a, case.y) for a in columns) / sqrt(len(subset) + 2 * overlap)

    order, attributes = [], range(len(case.n_values))
    for _ in attributes:
        order.append(
            max((i for i in attributes if i not in order), key=lambda i: merit([*order, i]))
        )
    return order, merit, uncertainty


def cfs_weights(case):
    order, _, _ = cfs_search(case)
    return [1 / sqrt(order.index(i) + 1) for i in sorted(order)]


def cfs_selection(case):
    order, merit, uncertainty = cfs_search(case)
    kept, columns = order[:1], case.codes.T
    while kept != order and merit(order[: len(kept) + 1]) > merit(kept):
        kept = order[: len(kept) + 1]
    for i in sorted(order, key=lambda i: -uncertainty(columns[i], case.y)):
        relevance = uncertainty(columns[i], case.y)
        if all(uncertainty(columns[i], columns[j]) <= relevance for j in kept):
            kept = [*kept, i]
    return [i in kept for i in sorted(order)]


def distinct(case):
    """{(class, codes...): copies}, in order of appearance."""
    rows = Counter()
    for c, codes, weight in zip(case.y, case.codes.tolist(), case.weights, strict=True):
        rows[(c, *codes)] += weight
    return rows


def differences(codes, row, n_values):
    return np.where((codes < 0) | (row < 0), 1 - 1 / np.array(n_values), codes != row)


def relieff(case, k, ties):
    rows = distinct(case)
    table, copies = np.array(list(rows)), np.array(list(rows.values()))
    y, codes = table[:, 0], table[:, 1:]
    prior = np.bincount(y, copies) / copies.sum()
    scores = np.zeros(codes.shape[1])
    for r in range(len(y)):
        apart = differences(codes, codes[r], case.n_values)
        distances = apart.sum(axis=1).round(9)
        offered = copies.copy()
        offered[r] = max(offered[r] - 1, 0)
        for c in set(y):
            taken = np.zeros(len(y))
            for distance in sorted(set(distances[y == c])):
                tied = np.flatnonzero((y == c) & (distances == distance) & (offered > 0))
                for group in [tied] if ties == "share" and len(tied) else tied[:, None]:
                    taken[group] = offered[group] * min((k - taken.sum()) / offered[group].sum(), 1)
            if taken.any():
                factor = -1 if c == y[r] else prior[c] / (1 - prior[y[r]])
                scores += copies[r] * factor * (taken @ apart) / taken.sum()
    return scores / copies.sum()


def relieff_range(codes, y, n_values, k=10):
    """The least and the most that each score can be, however ties in distance are broken."""
    prior = np.bincount(y) / len(y)
    bounds = np.zeros((2, codes.shape[1]))
    for r in range(len(y)):
        apart = differences(codes, codes[r], n_values)
        distances = apart.sum(axis=1).round(9)
        for c in set(y):
            rows = np.flatnonzero((y == c) & (np.arange(len(y)) != r))
            if n := min(k, len(rows)):
                limit = np.sort(distances[rows])[n - 1]
                sure = apart[rows[distances[rows] < limit]]
                tied = np.sort(apart[rows[distances[rows] == limit]], axis=0)
                ends = [sure.sum(0) + part[: n - len(sure)].sum(0) for part in (tied, tied[::-1])]
                factor = -1 if c == y[r] else prior[c] / (1 - prior[y[r]])
                bounds += np.sort(factor * np.array(ends) / n, axis=0)
    return bounds / len(y)


def forward_selection(case):
    model = log_terms(case, case.codes)
    chosen = np.zeros(len(case.n_values))

    def accuracy(weights):
        return round(affinity("accuracy", posterior(model, weights), case.y, case.weights), 12)

    while not chosen.all():
        best = max((chosen + one for one in np.eye(len(chosen))[chosen == 0]), key=accuracy)
        if accuracy(best) < accuracy(chosen):
            break
        chosen = best
    return chosen


def immune_search(case, stream, params):
    """(weights, history). Every member is mutated and scored, one at a time."""
    rows = sorted(distinct(case).items())
    table, copies = np.array([row for row, _ in rows]), np.array([w for _, w in rows])
    y, codes = table[:, 0], table[:, 1:]
    counted = held = copies
    if share := params["holdout"]:
        pieces = [r for r in range(len(y)) for _ in range(ceil(copies[r]))]
        held = np.zeros(len(y))
        for place, r in enumerate(sorted(stream.permutation(pieces), key=lambda r: y[r])):
            if floor((place + 1) * share + 0.5) > floor(place * share + 0.5):
                held[r] += copies[r] / ceil(copies[r])
        counted = copies - held
    model = log_terms(case._replace(codes=codes, y=y, weights=counted), codes)

    def f(w):
        return round(affinity(params["affinity"], posterior(model, w), y, held), 12)

    size = params["population"]
    members = [1 - stream.random_sample(codes.shape[1]) for _ in range(size)]
    history = [max(map(f, members))]
    for _ in range(params["generations"]):
        best = max(members, key=f)
        by_affinity = sorted(range(size), key=lambda n: f(members[n]))
        for n in by_affinity[: floor(params["clone_factor"] * size + 0.5)]:
            members[n] = best
        for n, w in enumerate(members):
            z = stream.standard_normal(len(w)) if (w != best).any() else 1
            step = 1 - f(w) if params["step"] == "adaptive" else params["step"]
            mutant = np.clip(w + step * z * (best - w), 0, 1)
            if f(mutant) > f(w):
                members[n] = mutant
        history.append(max(map(f, members)))
        if params["threshold"] is not None and history[-1] - history[-2] < params["threshold"]:
            break
    return max(members, key=f), history
