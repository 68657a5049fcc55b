"""Row-wise kernels that learners share: merging, sorting, normalising, breaking ties."""

import numpy as np

from bayesbench.support.kernels import kernel

TIE = 1e-12  # scores this close are equal

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


def distinct_rows(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`(first, inverse)`, in order of appearance, such that `codes[first][inverse]` is `codes`.

    >>> distinct_rows(np.array([[1, 0], [0, -1], [1, 0]], dtype=np.int16))
    (array([0, 1]), array([0, 1, 0]))
    """
    return _distinct(codes, np.zeros(len(codes), dtype=np.int32))


def collapse(
    codes: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Merge the rows that agree in every code and in class, adding up their weights."""
    first, inverse = _distinct(codes, y)
    if len(first) == len(codes):
        return codes, y, weights
    return codes.take(first, axis=0), y[first], np.bincount(inverse, weights)


def tuple_order(rows: np.ndarray) -> np.ndarray:
    """The order that sorts rows of unsigned integers as tuples.

    >>> tuple_order(np.array([[256, 0], [1, 7], [1, 2]], dtype=np.uint16))
    array([2, 1, 0])
    """
    # As big-endian bytes, rows compare the way their tuples do.
    keys = rows.astype(rows.dtype.newbyteorder(">"), order="C")
    return keys.view(f"S{keys.itemsize * keys.shape[1]}").ravel().argsort()


def summable(weights: np.ndarray) -> np.ndarray:
    """Round to the last bit of the total, so that every sum and difference of weights is exact.

    A count that is found by subtraction is then exactly 0 when it should be.
    """
    step = 2 * np.spacing(weights.sum())
    return np.maximum(np.rint(weights / step), 1) * step


def _distinct(codes: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    n_rows = len(codes)
    buckets = np.zeros(1 << (2 * n_rows).bit_length(), dtype=np.int32)
    first, inverse = np.empty(n_rows, dtype=np.int64), np.empty(n_rows, dtype=np.int64)
    with np.errstate(over="ignore"):  # uncompiled, numpy would warn of the hash's wrapping
        return first[: _group(codes, y, buckets, first, inverse)], inverse


@kernel
def _group(
    codes: np.ndarray, y: np.ndarray, buckets: np.ndarray, first: np.ndarray, inverse: np.ndarray
) -> int:
    """Open addressing: a bucket holds a group's number plus one. Returns the number of groups."""
    n_rows, n_columns = codes.shape
    mask = len(buckets) - 1
    # A factor for each column makes the hash a sum, whose terms need not wait for each other.
    factors, state = np.empty(n_columns, dtype=np.uint32), _MULTIPLIER
    for i in range(n_columns):
        state = (state ^ (state >> np.uint64(29))) * _MULTIPLIER
        factors[i] = state >> np.uint64(32) | np.uint64(1)
    n_groups = 0
    for row in range(n_rows):
        state = np.uint64(y[row] + 1) * _MULTIPLIER
        for i in range(n_columns):
            state += np.uint64(np.uint32(codes[row, i] + 1)) * np.uint64(factors[i])
        state = (state ^ (state >> np.uint64(32))) * _MULTIPLIER
        bucket = np.int64(state >> np.uint64(32)) & mask
        while buckets[bucket]:
            other = first[buckets[bucket] - 1]
            differs = y[other] != y[row]
            for i in range(n_columns):
                differs |= codes[other, i] != codes[row, i]
            if not differs:
                break
            bucket = (bucket + 1) & mask
        if not buckets[bucket]:
            first[n_groups] = row
            n_groups += 1
            buckets[bucket] = n_groups
        inverse[row] = buckets[bucket] - 1
    return n_groups


@kernel
def normalise_logs(scores: np.ndarray) -> np.ndarray:
    """Turn (rows, classes) natural-log scores into probabilities, in place, and return them.

    A row in which every class is impossible becomes uniform.
    """
    n_rows, n_classes = scores.shape
    for row in range(n_rows):
        top = -np.inf
        for c in range(n_classes):
            top = max(top, scores[row, c])
        total = 0.0
        for c in range(n_classes):
            scores[row, c] = 1.0 if scores[row, c] == top else np.exp(scores[row, c] - top)
            total += scores[row, c]
        for c in range(n_classes):
            scores[row, c] /= total
    return scores


def log_shares(scores: np.ndarray) -> np.ndarray:
    """The logarithms of what `normalise_logs` gives, without its underflow."""
    scores = scores - scores.max(axis=1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))


@kernel
def first_best(scores: np.ndarray) -> np.ndarray:
    """For each row, the first column that ties with the highest."""
    n_rows, n_columns = scores.shape
    best = np.empty(n_rows, dtype=np.int32)
    for row in range(n_rows):
        top = -np.inf
        for c in range(n_columns):
            top = max(top, scores[row, c])
        c = 0
        while scores[row, c] < top - TIE:
            c += 1
        best[row] = c
    return best
