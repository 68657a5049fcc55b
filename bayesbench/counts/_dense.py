"""Families whose every combination of values has a row in one table of log probabilities.

A family is a row of attributes: the parents, strongest first, then the child. A negative item is
padding. Its combinations are numbered with the child as the last digit, from the family's item of
`starts`. The table has a column per class. Codes come a row per attribute. If some are missing,
`nowhere` is the place to which a row that misses one of a family goes; otherwise it is negative.
"""

import numpy as np

from bayesbench.counts._simd import LANES, load, store
from bayesbench.counts._smoothing import estimate
from bayesbench.support.kernels import kernel

SPARE_ROWS = LANES  # zeros that end a table: `nowhere`, and room for a vector to be read past it

_BLOCK = 512  # rows located at a time, so that their places stay in the cache


@kernel
def _locate(
    columns: np.ndarray,
    first: int,
    family: np.ndarray,
    n_values: np.ndarray,
    start: int,
    n_classes: int,
    nowhere: int,
    places: np.ndarray,
) -> None:
    """Find as many rows, from `first`, as there are `places`, in the flattened table."""
    for row in range(len(places)):
        places[row] = 0
    for i in family:
        if i >= 0:
            size, column = np.uint32(n_values[i]), columns[i, first:]
            for row in range(len(places)):
                places[row] = places[row] * size + np.uint32(max(column[row], 0))
    for row in range(len(places)):
        places[row] = (places[row] + start) * n_classes
    for i in family:
        if i >= 0 and nowhere >= 0:
            for row in range(len(places)):
                if columns[i, first + row] < 0:
                    places[row] = nowhere


@kernel
def count(
    columns: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    family: np.ndarray,
    n_values: np.ndarray,
    nowhere: int,
    table: np.ndarray,
) -> None:
    """Add the rows to one family's table."""
    entries, buffer = table.reshape(-1), np.empty(_BLOCK, dtype=np.uint32)
    for first in range(0, len(y), _BLOCK):
        classes, amounts = y[first : first + _BLOCK], weights[first:]
        places = buffer[: len(classes)]
        _locate(columns, first, family, n_values, np.int64(0), table.shape[1], nowhere, places)
        for row in range(len(classes)):
            entries[places[row] + np.uint32(classes[row])] += amounts[row]


@kernel
def _to_logs(
    entries: np.ndarray, size: int, shorter: np.ndarray, fan: int, pseudocount: float, mass: float
) -> None:
    """Turn counts into log P(child | parents, y), for a child of `size` values.

    Parent values that never occurred take the logs of `shorter`, unless it is empty. That table
    lacks the last parent, which has `fan` values.
    """
    n_classes = entries.shape[1]
    unobserved = np.log(1 / size)
    for context in range(len(entries) // size):
        first = context * size
        seen = False
        for c in range(n_classes):
            total = 0.0
            for value in range(first, first + size):
                total += entries[value, c]
            seen |= total > 0
            rare = np.log(estimate(0.0, total, size, pseudocount, mass)) if total else unobserved
            for value in range(first, first + size):
                f = entries[value, c]
                entries[value, c] = (
                    np.log(estimate(f, total, size, pseudocount, mass)) if f else rare
                )
        if len(shorter) and not seen:
            for value in range(size):
                for c in range(n_classes):
                    entries[first + value, c] = shorter[context // fan * size + value, c]


@kernel
def smooth(
    entries: np.ndarray, size: int, fans: np.ndarray, pseudocount: float, mass: float
) -> None:
    """Turn one family's counts into logs, for a child of `size` values.

    To back off, `fans` has the number of values of each parent that has at least two.
    """
    n_classes, depth = entries.shape[1], len(fans)
    # The tables for ever fewer parents follow each other. Each is at most half the last.
    spare = np.zeros((len(entries) if depth else 0, n_classes))
    longer, used = entries, 0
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
    _to_logs(entries, size, shorter, fan, pseudocount, mass)


@kernel
def sum_logs(
    columns: np.ndarray,
    first: int,
    families: np.ndarray,
    n_values: np.ndarray,
    starts: np.ndarray,
    table: np.ndarray,
    nowhere: int,
    initial: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Set the (rows, classes) `scores` to `initial` plus the logs of the rows from `first`."""
    entries, n_classes = table.reshape(-1), table.shape[1]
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
            _locate(
                columns, first + done, families[f], n_values, starts[f], n_classes, nowhere, found
            )
        for row in range(0, len(block), 4):  # four sums, so that none waits for its last term
            for lane in range(0, width, LANES):
                one = two = three = four = load(padded, lane)
                for f in range(len(families)):
                    one = one + load(entries, places[f, np.uint64(row)] + lane)
                    two = two + load(entries, places[f, np.uint64(row + 1)] + lane)
                    three = three + load(entries, places[f, np.uint64(row + 2)] + lane)
                    four = four + load(entries, places[f, np.uint64(row + 3)] + lane)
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
    nowhere: int,
    ready: np.ndarray,
    users: np.ndarray,
    user_starts: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add each family's logs, for the rows from `first`, to the rows of `scores` that use it.

    A row of `scores` is a flattened (rows, classes) block. After `families` come those whose logs
    are `ready`, flattened in the same way.
    """
    entries, n_classes, length = table.reshape(-1), table.shape[1], scores.shape[1]
    places, gathered = np.empty(length // n_classes, dtype=np.uint32), np.empty(length + LANES)
    for f in range(len(user_starts) - 1):
        if user_starts[f] == user_starts[f + 1]:
            continue
        if f < len(families):
            _locate(columns, first, families[f], n_values, starts[f], n_classes, nowhere, places)
            # Each row overwrites the lanes that the one before wrote past its end.
            for lane in range((n_classes - 1) // LANES * LANES, -1, -LANES):
                for row in range(len(places)):
                    store(gathered, row * n_classes + lane, load(entries, places[row] + lane))
        else:
            for item in range(length):
                gathered[item] = ready[f - len(families), np.uint64(first * n_classes + item)]
        for user in users[user_starts[f] : user_starts[f + 1]]:
            for item in range(length):
                scores[user, item] += gathered[item]
