"""The counts F(y, x_j, x_i) of one parent j and every child i, kept as the combinations seen.

A *cell* is one value of one attribute, numbered as `value_offsets` lays them out. A *run* is the
rows of one value of the parent and one class, and has an *entry* for each cell that they take.
"""

from typing import NamedTuple

import numpy as np

from bayesbench._jit import borrowing_kernel
from bayesbench.counts._entropy_sums import sort_rows
from bayesbench.learners.refined.cutoff import information_terms


class Pairs(NamedTuple):
    value_starts: np.ndarray  # value v has the runs value_starts[v]:value_starts[v + 1]
    classes: np.ndarray  # per run
    run_starts: np.ndarray  # run r has the entries run_starts[r]:run_starts[r + 1]
    cells: np.ndarray  # per entry
    counts: np.ndarray  # per entry


def count_pairs(
    column: np.ndarray,
    n_values: int,
    cells: np.ndarray,
    n_cells: int,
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
    room = np.minimum(np.diff(bounds) * cells.shape[1], n_cells).sum()
    pairs = Pairs(
        value_starts=values[bounds[:-1]].searchsorted(np.arange(n_values + 1)),
        classes=classes[bounds[:-1]],
        run_starts=np.zeros(len(bounds), dtype=np.int64),
        cells=np.empty(room, dtype=np.uint32),
        counts=np.empty(room),
    )
    _count(pairs, rows, bounds, cells, weights, np.zeros(n_cells + 1))
    used = pairs.run_starts[-1]
    return pairs._replace(cells=pairs.cells[:used].copy(), counts=pairs.counts[:used].copy())


@borrowing_kernel
def _count(
    pairs: Pairs,
    rows: np.ndarray,
    bounds: np.ndarray,
    cells: np.ndarray,
    weights: np.ndarray,
    tally: np.ndarray,
) -> None:
    n_attributes, n_cells, n_entries = cells.shape[1], len(tally) - 1, 0
    for run in range(len(bounds) - 1):
        first, stop = bounds[run], bounds[run + 1]
        for at in range(first, stop):
            row = np.uint64(rows[at])
            weight = weights[row]
            for i in range(n_attributes):
                tally[cells[row, i]] += weight
        tally[n_cells] = 0
        # Look through all the cells, or through the run's own where those are fewer.
        n_own = (stop - first) * n_attributes
        for item in range(min(n_own, n_cells)):
            cell = item
            if n_own < n_cells:
                cell = cells[rows[first + item // n_attributes], item % n_attributes]
            if tally[cell] > 0:
                pairs.cells[n_entries], pairs.counts[n_entries] = cell, tally[cell]
                tally[cell] = 0
                n_entries += 1
        pairs.run_starts[run + 1] = n_entries


def information_given_class(
    pairs: Pairs, owners: np.ndarray, n_attributes: int, n_classes: int, cutoff: float
) -> np.ndarray:
    """I(X_i; X_j | Y) for each child i, over the rows in which both are known."""
    runs = np.arange(len(pairs.classes)).repeat(np.diff(pairs.run_starts))
    children, classes = owners[pairs.cells], pairs.classes[runs].astype(np.int64)
    joint = pairs.counts / np.bincount(children, pairs.counts)[children]

    def margin(keys: np.ndarray) -> np.ndarray:
        return np.bincount(keys, joint)[keys]

    above = joint * margin(children * n_classes + classes)
    below = margin(runs * n_attributes + children) * margin(classes * len(owners) + pairs.cells)
    return np.bincount(children, information_terms(joint, above, below, cutoff), n_attributes)


@borrowing_kernel
def add_conditionals(
    sums: np.ndarray,
    pairs: Pairs,
    shares: np.ndarray,
    rows: np.ndarray,
    column: np.ndarray,
    cells: np.ndarray,
    owners: np.ndarray,
    pseudo_counts: np.ndarray,
    n_values: np.ndarray,
    table: np.ndarray,
    scales: np.ndarray,
) -> None:
    """Add ``shares[i] * P(x_i | y, x_j)`` to `sums[row, i, y]`, for `rows` sorted by `column`.

    `table` is scratch by cell and class, and comes and goes empty. `scales` is by child and class.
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
                table[pairs.cells[entry], pairs.classes[run]] = pairs.counts[entry]
                scales[owners[pairs.cells[entry]], pairs.classes[run]] += pairs.counts[entry]
        for i in range(n_attributes):
            for c in range(n_classes):
                scales[i, c] = shares[i] / scales[i, c]

        while first < len(rows) and column[rows[first]] == value:
            row = np.uint64(rows[first])
            for i in range(n_attributes):
                cell, pseudo = cells[row, i], pseudo_counts[i]
                for c in range(n_classes):
                    sums[row, i, c] += (table[cell, c] + pseudo) * scales[i, c]
            first += 1
        for run in range(runs[0], runs[1]):
            for entry in range(pairs.run_starts[run], pairs.run_starts[run + 1]):
                table[pairs.cells[entry], pairs.classes[run]] = 0
