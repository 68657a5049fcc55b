"""Families whose every combination of values has a row in one table of log probabilities.

A family is a row of attributes: the parents, strongest first, then the child. A negative item is
padding. Its combinations are numbered with the child as the last digit, from the family's item of
`starts`. The table has a column per class. Codes come a row per attribute, with none missing.
"""

import numpy as np

from bayesbench._jit import kernel
from bayesbench.counts._simd import LANES, load, store
from bayesbench.counts._smoothing import estimate

SPARE_ROWS = LANES - 1  # the table ends with these, since lanes are read past a row's end

_BLOCK = 512  # rows located at a time, so that their places stay in the cache


@kernel
def _locate(
    columns: np.ndarray,
    first: int,
    family: np.ndarray,
    n_values: np.ndarray,
    start: int,
    n_classes: int,
    places: np.ndarray,
) -> None:
    """Find as many rows, from `first`, as there are `places`, in the flattened table."""
    for row in range(len(places)):
        places[row] = 0
    for i in family[:-1]:
        if i >= 0:
            size, column = np.uint32(n_values[i]), columns[i, first:]
            for row in range(len(places)):
                places[row] = places[row] * size + np.uint32(column[row])
    size, column = np.uint32(n_values[family[-1]]), columns[family[-1], first:]
    for row in range(len(places)):
        places[row] = (places[row] * size + np.uint32(column[row]) + start) * n_classes


@kernel
def count(
    columns: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    families: np.ndarray,
    n_values: np.ndarray,
    starts: np.ndarray,
    table: np.ndarray,
) -> None:
    """Add the rows to each family's part of the table.

    Families take turns four at a time, since rows in the same cell would wait for each other.
    """
    cells, n_classes = table.reshape(-1), table.shape[1]
    buffer = np.empty((4, _BLOCK), dtype=np.uint32)
    for f in range(0, len(families), 4):
        n_families = min(4, len(families) - f)
        for first in range(0, len(y), _BLOCK):
            classes, amounts = y[first : first + _BLOCK], weights[first:]
            for turn in range(n_families):
                family, places = families[f + turn], buffer[turn, : len(classes)]
                _locate(columns, first, family, n_values, starts[f + turn], n_classes, places)
            for row in range(len(classes)):
                label, weight = np.uint32(classes[row]), amounts[row]
                for turn in range(4):
                    if turn < n_families:
                        cells[buffer[turn, row] + label] += weight


@kernel
def _to_logs(
    cells: np.ndarray, size: int, shorter: np.ndarray, fan: int, pseudocount: float, mass: float
) -> None:
    """Turn counts into log P(child | parents, y), for a child of `size` values.

    Parent values that never occurred take the logs of `shorter`, unless it is empty. That table
    lacks the last parent, which has `fan` values.
    """
    n_classes = cells.shape[1]
    unobserved = np.log(1 / size)
    for context in range(len(cells) // size):
        first = context * size
        seen = False
        for c in range(n_classes):
            total = 0.0
            for value in range(first, first + size):
                total += cells[value, c]
            seen |= total > 0
            rare = np.log(estimate(0.0, total, size, pseudocount, mass)) if total else unobserved
            for value in range(first, first + size):
                f = cells[value, c]
                cells[value, c] = np.log(estimate(f, total, size, pseudocount, mass)) if f else rare
        if len(shorter) and not seen:
            for value in range(size):
                for c in range(n_classes):
                    cells[first + value, c] = shorter[context // fan * size + value, c]


@kernel
def smooth(
    families: np.ndarray,
    n_values: np.ndarray,
    starts: np.ndarray,
    table: np.ndarray,
    pseudocount: float,
    mass: float,
    back_off: bool,
) -> None:
    """Turn each family's counts into logs. Every parent must have at least two values."""
    n_classes = table.shape[1]
    fans = np.empty(families.shape[1], dtype=np.int64)
    for f in range(len(families)):
        size = n_values[families[f, -1]]
        depth = 0
        for i in families[f, :-1]:
            if back_off and i >= 0:
                fans[depth] = n_values[i]
                depth += 1
        # The tables for ever fewer parents follow each other. Each is at most half the last.
        cells = table[starts[f] : starts[f + 1]]
        spare = np.zeros((len(cells) if depth else 0, n_classes))
        longer, used = cells, 0
        for level in range(depth - 1, -1, -1):
            shorter = spare[used : used + len(longer) // fans[level]]
            for context in range(len(longer) // size):
                target = context // fans[level] * size
                for value in range(size):
                    for c in range(n_classes):
                        shorter[target + value, c] += longer[context * size + value, c]
            longer, used = shorter, used + len(shorter)
        shorter, length, fan = spare[:0], size, np.int64(1)
        for level in range(depth):
            longer = spare[used - length : used]
            _to_logs(longer, size, shorter, fan, pseudocount, mass)
            shorter, used, fan = longer, used - length, fans[level]
            length *= fan
        _to_logs(cells, size, shorter, fan, pseudocount, mass)


@kernel
def sum_logs(
    columns: np.ndarray,
    first: int,
    families: np.ndarray,
    n_values: np.ndarray,
    starts: np.ndarray,
    table: np.ndarray,
    initial: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Set the (rows, classes) `scores` to `initial` plus the logs of the rows from `first`."""
    cells, n_classes = table.reshape(-1), table.shape[1]
    width = -(-n_classes // LANES) * LANES
    padded, sums = np.zeros(width), np.empty(_BLOCK * width)
    for c in range(n_classes):
        padded[c] = initial[c]
    # Not quite a power of two apart, which would crowd the families into few lines of the cache.
    places = np.zeros((len(families), _BLOCK + 16), dtype=np.uint32)
    for done in range(0, len(scores), _BLOCK):
        block = scores[done : done + _BLOCK]
        for f in range(len(families)):
            found = places[f, : len(block)]
            _locate(columns, first + done, families[f], n_values, starts[f], n_classes, found)
        for row in range(0, len(block), 4):  # four sums, so that none waits for its last term
            for lane in range(0, width, LANES):
                one = two = three = four = load(padded, lane)
                for f in range(len(families)):
                    one = one + load(cells, places[f, np.uint64(row)] + lane)
                    two = two + load(cells, places[f, np.uint64(row + 1)] + lane)
                    three = three + load(cells, places[f, np.uint64(row + 2)] + lane)
                    four = four + load(cells, places[f, np.uint64(row + 3)] + lane)
                for turn, total in enumerate((one, two, three, four)):
                    store(sums, (row + turn) * width + lane, total)
        for row in range(len(block)):
            for c in range(n_classes):
                block[row, c] = sums[np.uint64(row * width + c)]


@kernel
def add_logs(
    columns: np.ndarray,
    first: int,
    families: np.ndarray,
    n_values: np.ndarray,
    starts: np.ndarray,
    table: np.ndarray,
    ready: np.ndarray,
    users: np.ndarray,
    user_starts: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add each family's logs, for the rows from `first`, to the rows of `scores` that use it.

    A row of `scores` is a flattened (rows, classes) block. After `families` come those whose logs
    are `ready`, flattened in the same way.
    """
    cells, n_classes, length = table.reshape(-1), table.shape[1], scores.shape[1]
    places, gathered = np.empty(length // n_classes, dtype=np.uint32), np.empty(length + LANES)
    for f in range(len(user_starts) - 1):
        if user_starts[f] == user_starts[f + 1]:
            continue
        if f < len(families):
            _locate(columns, first, families[f], n_values, starts[f], n_classes, places)
            # Each row overwrites the lanes that the one before wrote past its end.
            for lane in range((n_classes - 1) // LANES * LANES, -1, -LANES):
                for row in range(len(places)):
                    store(gathered, row * n_classes + lane, load(cells, places[row] + lane))
        else:
            for item in range(length):
                gathered[item] = ready[f - len(families), np.uint64(first * n_classes + item)]
        for user in users[user_starts[f] : user_starts[f + 1]]:
            for item in range(length):
                scores[user, item] += gathered[item]
