"""The counts F(y, x_j, x_i) of every pair of attributes, kept as the combinations seen.

A *value id* numbers the values of all the attributes, as `value_offsets` lays them out. A *run* is
the rows of one value of the parent j and one class, and has an *entry* for each id that they take.
"""

from typing import NamedTuple

import numpy as np

from bayesbench.counts._entropy_sums import by_column, sort_rows
from bayesbench.counts._naive import table_rows, value_offsets
from bayesbench.counts._training import Rows
from bayesbench.support.kernels import borrowing_kernel


class Pairs(NamedTuple):
    """The counts under one parent."""

    value_starts: np.ndarray  # value v has the runs value_starts[v]:value_starts[v + 1]
    classes: np.ndarray  # per run
    run_starts: np.ndarray  # run r has the entries run_starts[r]:run_starts[r + 1]
    value_ids: np.ndarray  # per entry
    counts: np.ndarray  # per entry


class PairProbabilities(NamedTuple):
    """Per combination (y, x_j, x_i) seen: unsmoothed, over the rows that have both attributes."""

    child: np.ndarray  # i
    of_all: np.ndarray  # P(y, x_j, x_i)
    of_class: np.ndarray  # P(y)
    of_parent: np.ndarray  # P(y, x_j)
    of_child: np.ndarray  # P(y, x_i)


def count_pairs(rows: Rows) -> list[Pairs]:
    """F(y, x_j, x_i) for every i, under each attribute j as the parent."""
    offsets = value_offsets(rows._sizes)
    value_ids = table_rows(rows._codes, offsets)
    return [
        _count_under(column, size, value_ids, offsets[-1], rows._y, rows._weights, rows._by_class)
        for column, size in zip(rows._columns, rows._sizes, strict=True)
    ]


def pair_probabilities(pairs: Pairs, n_values: np.ndarray, n_classes: int) -> PairProbabilities:
    """The probabilities of the combinations that were seen under one parent."""
    owners = np.arange(len(n_values)).repeat(n_values)
    runs = np.arange(len(pairs.classes)).repeat(np.diff(pairs.run_starts))
    children, classes = owners[pairs.value_ids], pairs.classes[runs].astype(np.int64)
    joint = pairs.counts / np.bincount(children, pairs.counts)[children]

    def margin(keys: np.ndarray) -> np.ndarray:
        return np.bincount(keys, joint)[keys]

    return PairProbabilities(
        child=children,
        of_all=joint,
        of_class=margin(children * n_classes + classes),
        of_parent=margin(runs * len(n_values) + children),
        of_child=margin(classes * len(owners) + pairs.value_ids),
    )


def mix_conditionals(
    by_parent: list[Pairs],
    codes: np.ndarray,
    weights: np.ndarray,
    pseudo_counts: np.ndarray,
    n_values: np.ndarray,
    n_classes: int,
) -> np.ndarray:
    """At `[row, i, y]`, the sum of ``weights[i, j] * P(x_i | y, x_j)`` over the known x_j.

    Smoothing adds `pseudo_counts[i]` to each count of x_i. The sum for a missing x_i means nothing.
    """
    offsets, owners = value_offsets(n_values), np.arange(len(n_values)).repeat(n_values)
    value_ids, everyone = table_rows(codes, offsets), np.arange(len(codes))
    sums = np.zeros((*codes.shape, n_classes))
    layout = value_ids, owners, pseudo_counts, n_values
    scratch = np.zeros((offsets[-1] + 1, n_classes)), np.empty(sums.shape[1:])
    for j, column in enumerate(by_column(codes)):
        shares = weights[:, j].copy()
        if shares.any():
            rows = sort_rows(everyone, column, n_values[j])[np.count_nonzero(column < 0) :]
            _add_conditionals(sums, by_parent[j], shares, rows, column, *layout, *scratch)
    return sums


def _count_under(
    column: np.ndarray,
    n_values: int,
    value_ids: np.ndarray,
    n_ids: int,
    y: np.ndarray,
    weights: np.ndarray,
    by_class: np.ndarray,
) -> Pairs:
    """The counts under the parent `column`. `by_class` lists the rows in the order of `y`."""
    rows = sort_rows(by_class, column, n_values)[np.count_nonzero(column < 0) :]
    values, classes = column[rows], y[rows]
    is_new = np.ones(len(rows) + 1, dtype=bool)
    is_new[1:-1] = (values[1:] != values[:-1]) | (classes[1:] != classes[:-1])
    bounds = np.flatnonzero(is_new)
    room = np.minimum(np.diff(bounds) * value_ids.shape[1], n_ids).sum()
    pairs = Pairs(
        value_starts=values[bounds[:-1]].searchsorted(np.arange(n_values + 1)),
        classes=classes[bounds[:-1]],
        run_starts=np.zeros(len(bounds), dtype=np.int64),
        value_ids=np.empty(room, dtype=np.uint32),
        counts=np.empty(room),
    )
    _count(pairs, rows, bounds, value_ids, weights, np.zeros(n_ids + 1))
    used = pairs.run_starts[-1]
    return pairs._replace(
        value_ids=pairs.value_ids[:used].copy(), counts=pairs.counts[:used].copy()
    )


@borrowing_kernel
def _count(
    pairs: Pairs,
    rows: np.ndarray,
    bounds: np.ndarray,
    value_ids: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    n_attributes, n_ids, n_entries = value_ids.shape[1], len(totals) - 1, 0
    for run in range(len(bounds) - 1):
        first, stop = bounds[run], bounds[run + 1]
        for at in range(first, stop):
            row = np.uint64(rows[at])
            weight = weights[row]
            for i in range(n_attributes):
                totals[value_ids[row, i]] += weight
        totals[n_ids] = 0
        # Look through all the values, or through the run's own where those are fewer.
        n_own = (stop - first) * n_attributes
        for item in range(min(n_own, n_ids)):
            value_id = item
            if n_own < n_ids:
                value_id = value_ids[rows[first + item // n_attributes], item % n_attributes]
            if totals[value_id] > 0:
                pairs.value_ids[n_entries], pairs.counts[n_entries] = value_id, totals[value_id]
                totals[value_id] = 0
                n_entries += 1
        pairs.run_starts[run + 1] = n_entries


@borrowing_kernel
def _add_conditionals(
    sums: np.ndarray,
    pairs: Pairs,
    shares: np.ndarray,
    rows: np.ndarray,
    column: np.ndarray,
    value_ids: np.ndarray,
    owners: np.ndarray,
    pseudo_counts: np.ndarray,
    n_values: np.ndarray,
    table: np.ndarray,
    scales: np.ndarray,
) -> None:
    """Add ``shares[i] * P(x_i | y, x_j)`` to `sums[row, i, y]`, for `rows` sorted by `column`.

    `table`, by value id and class, comes and goes empty. `scales` is scratch by child and class.
    """
    n_attributes, n_classes = scales.shape
    first = 0
    while first < len(rows):
        value = column[rows[first]]
        runs = pairs.value_starts[value], pairs.value_starts[value + 1]
        for i in range(n_attributes):
            for c in range(n_classes):
                scales[i, c] = pseudo_counts[i] * n_values[i]
        for run in range(runs[0], runs[1]):
            for entry in range(pairs.run_starts[run], pairs.run_starts[run + 1]):
                table[pairs.value_ids[entry], pairs.classes[run]] = pairs.counts[entry]
                scales[owners[pairs.value_ids[entry]], pairs.classes[run]] += pairs.counts[entry]
        for i in range(n_attributes):
            for c in range(n_classes):
                scales[i, c] = shares[i] / scales[i, c]

        while first < len(rows) and column[rows[first]] == value:
            row = np.uint64(rows[first])
            for i in range(n_attributes):
                value_id, pseudo = value_ids[row, i], pseudo_counts[i]
                for c in range(n_classes):
                    sums[row, i, c] += (table[value_id, c] + pseudo) * scales[i, c]
            first += 1
        for run in range(runs[0], runs[1]):
            for entry in range(pairs.run_starts[run], pairs.run_starts[run + 1]):
                table[pairs.value_ids[entry], pairs.classes[run]] = 0
